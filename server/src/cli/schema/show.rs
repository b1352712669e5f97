//! `pulint schema show`.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{exact, request, split_version};
use crate::base::wording::printable;
use crate::cli::args::SchemaSources;
use crate::cli::output::without_escapes;
use crate::cli::{Status, report_troubles, terminal, working_folder};
use crate::files::Disk;
use crate::knowledge::constraints;
use crate::schema::request::package_of;
use crate::schema::{Member, MemberKind, ObjectType, Package, Schemas, Type, docs, token};

pub fn run(argument: &str, sources: &SchemaSources) -> Result<Status> {
    let (written, version) = split_version(argument);
    ensure!(token::is_well_formed(written), "`{written}` is not a token; give one such as `aws:s3:Bucket`");

    let workspace = sources.workspace()?;
    let surroundings = workspace.surroundings(&working_folder()?, &Disk)?;
    let binding = surroundings.resolver.obtain(&request(package_of(written), version)?);
    terminal::print(&describe(written, exact(&binding)?)?)?;

    report_troubles(&workspace.store, &[]);
    Ok(Status::Clean)
}

fn describe(written: &str, package: &Arc<Package>) -> Result<String> {
    if let Some(member) = MemberKind::BOTH.into_iter().find_map(|kind| package.member(written, kind).found()) {
        return Ok(heading(&member.token, member.noun(), package) + &describe_member(&member));
    }
    if let Some(ty) = token::spellings(written).iter().find_map(|spelling| package.named_type(spelling)) {
        return Ok(heading(written, "type", package) + &describe_type(&ty));
    }

    match MemberKind::BOTH.into_iter().find_map(|kind| token::nearest(written, package.tokens(kind))) {
        Some(near) => bail!("{} has no `{written}`; did you mean `{}`?", package.title(), token::short(near)),
        None => bail!("{} has no `{written}`", package.title()),
    }
}

fn heading(token: &str, noun: &str, package: &Package) -> String {
    format!("{} ({noun}, {})\n", terminal::bold(&printable(&token::short(token))), printable(&package.title()))
}

fn describe_member(member: &Member) -> String {
    let mut text = String::new();
    if let Some(advice) = &member.deprecation {
        text += &format!("\nDeprecated: {}\n", without_escapes(advice));
    }
    if let Some(description) = &member.description {
        text += &format!("\n{}\n", without_escapes(&docs::clean(description)));
    }

    let title = if member.kind == MemberKind::Function { "Arguments" } else { "Inputs" };
    text += &fields(title, &member.inputs);
    match member.output_fields() {
        Some(outputs) => text += &fields("Outputs", outputs),
        None => text += &format!("\nReturns {}\n", printable(&member.outputs.to_string())),
    }

    text + &format!("\n{}\n", docs::registry_url(&member.token))
}

fn describe_type(ty: &Type) -> String {
    match ty {
        Type::Object(object) => fields("Fields", object),
        Type::Enum(choices) => {
            choices.values.iter().map(|(value, _)| format!("  {}\n", printable(&value.to_string()))).collect()
        }
        other => format!("  {other}\n"),
    }
}

/// The required ones come first.
fn fields(title: &str, object: &ObjectType) -> String {
    let title = terminal::bold(title);
    if object.properties.is_empty() {
        return format!("\n{title}: none\n");
    }

    let mut properties: Vec<_> = object.properties.iter().collect();
    properties.sort_by_key(|property| !property.is_required);

    let mut text = format!("\n{title}\n");
    for property in properties {
        let name = terminal::bold(&printable(&property.name));
        let marks: String = property.marks().map(|mark| format!(", {mark}")).collect();
        text += &format!("  {name} ({}{marks})\n", printable(&property.ty.to_string()));

        let summary = property.description.as_deref().map(docs::summary).unwrap_or_default();
        if !summary.is_empty() {
            text += &format!("      {}\n", printable(&summary));
        }
        for demand in constraints::describe(property) {
            text += &format!("      - {demand}\n");
        }
    }
    text
}
