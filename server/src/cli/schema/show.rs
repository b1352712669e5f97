//! `pulint schema show`.

use std::fmt::Write;

use crate::base::wording::printable;
use crate::cli::args::SchemaSources;
use crate::cli::{Outcome, Status, schema, terminal, working_folder};
use crate::files::Disk;
use crate::schema::request::package_of;
use crate::schema::{MemberKind, ObjectType, Schemas, Type, docs, token};

pub fn run(argument: &str, sources: &SchemaSources) -> Outcome {
    let (written, version) =
        argument.split_once('@').map_or((argument, None), |(token, version)| (token, Some(version)));
    if !token::is_well_formed(written) {
        return Err(format!("`{written}` is not a token; give one such as `aws:s3:Bucket`"));
    }
    let surroundings = sources.workspace()?.surroundings(&working_folder()?, &Disk)?;
    let binding = surroundings.resolver.obtain(&schema::request(package_of(written), version)?);
    let package = schema::exact(&binding)?;
    let mut out = String::new();
    let heading = |token: &str, noun: &str| {
        format!("{} ({noun}, {})\n", terminal::bold(&printable(&token::short(token))), printable(&package.title()))
    };
    if let Some(member) = MemberKind::BOTH.into_iter().find_map(|kind| package.member(written, kind).found()) {
        out += &heading(&member.token, member.noun());
        let description = member
            .deprecation
            .iter()
            .map(|advice| format!("Deprecated: {advice}"))
            .chain(member.description.as_deref().map(docs::clean));
        description.for_each(|text| out.extend(["\n", &crate::cli::output::without_escapes(&text), "\n"]));
        fields(&mut out, if member.kind == MemberKind::Function { "Arguments" } else { "Inputs" }, &member.inputs);
        match member.output_fields() {
            Some(outputs) => fields(&mut out, "Outputs", outputs),
            None => out += &format!("\nReturns {}\n", printable(&member.outputs.to_string())),
        }
        let _ = writeln!(out, "\n{}", docs::registry_url(&member.token));
    } else if let Some(ty) = token::spellings(written).iter().find_map(|spelling| package.named_type(spelling)) {
        out += &heading(written, "type");
        match ty {
            Type::Object(object) => fields(&mut out, "Fields", &object),
            Type::Enum(values) => {
                values.values.iter().for_each(|(value, _)| out += &format!("  {}\n", printable(&value.to_string())))
            }
            other => out += &format!("  {other}\n"),
        }
    } else {
        let near = MemberKind::BOTH.into_iter().find_map(|kind| token::nearest(written, package.tokens(kind)));
        let hint = near.map(|near| format!("; did you mean `{}`?", token::short(near))).unwrap_or_default();
        return Err(format!("{} has no `{written}`{hint}", package.title()));
    }
    terminal::print(&out).map(|()| Status::Clean)
}

fn fields(out: &mut String, title: &str, object: &ObjectType) {
    let _ = writeln!(out, "\n{}{}", terminal::bold(title), if object.properties.is_empty() { ": none" } else { "" });
    let mut properties: Vec<_> = object.properties.iter().collect();
    properties.sort_by_key(|property| !property.is_required);
    for property in properties {
        let marks: String = property.marks().map(|mark| format!(", {mark}")).collect();
        let _ = writeln!(
            out,
            "  {} ({}{marks})",
            terminal::bold(&printable(&property.name)),
            printable(&property.ty.to_string())
        );
        if let Some(summary) = property.description.as_deref().map(docs::summary).filter(|summary| !summary.is_empty())
        {
            let _ = writeln!(out, "      {}", printable(&summary));
        }
    }
}
