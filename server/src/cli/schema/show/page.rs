//! What `pulint schema show` prints of a member, a type or a field.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::base::wording::printable;
use crate::base::{Text, names};
use crate::cli::output::without_escapes;
use crate::cli::terminal;
use crate::knowledge::constraints;
use crate::schema::{Member, MemberKind, ObjectType, Package, Property, Schemas, Type, docs, token};

/// `path` leads to one of its inputs, else to an output. If it is empty, the page is of the whole.
pub fn of_member(member: &Member, path: &[&str], package: &Package, schemas: &dyn Schemas) -> Result<String> {
    if !path.is_empty() {
        let shapes = [vec![Type::Object(member.inputs.clone())], member.outputs.shapes(schemas)].concat();
        return of_field(&member.token, shapes, path, package, schemas);
    }

    let mut text = heading(&member.token, member.noun(), package) + &describe_member(member);
    // A local component has no version, and no page in the registry.
    if package.version.is_some() || !member.is_component {
        text += &format!("\n{}\n", docs::registry_url(&member.token));
    }
    Ok(text)
}

pub fn of_type(token: &str, ty: &Type, path: &[&str], package: &Package, schemas: &dyn Schemas) -> Result<String> {
    if !path.is_empty() {
        return of_field(token, ty.shapes(schemas), path, package, schemas);
    }
    Ok(heading(token, "type", package) + &describe_type(ty))
}

fn of_field(
    token: &str,
    mut shapes: Vec<Type>,
    path: &[&str],
    package: &Package,
    schemas: &dyn Schemas,
) -> Result<String> {
    let mut place = token::short(token);
    let mut text = String::new();
    for name in path {
        let property = field(&place, &shapes, name)?;
        place = format!("{place}.{}", property.name);
        text = format!(
            "{} ({}, {})\n",
            terminal::bold(&printable(&place)),
            kind_of(&property),
            printable(&package.title())
        );
        text += &notes(property.deprecation.as_deref(), property.description.as_deref());
        text.extend(constraints::describe(&property).iter().map(|demand| format!("  - {demand}\n")));
        shapes = property.ty.shapes(schemas);
    }

    for shape in &shapes {
        text += &match shape {
            Type::Object(object) => fields(&format!("Fields of {}", printable(&shape.to_string())), object),
            _ => format!("\n{}\n{}", terminal::bold("Values"), describe_type(shape)),
        };
    }
    Ok(text)
}

/// Terraform's spelling of the name will do, and an index after it is passed over.
fn field(place: &str, shapes: &[Type], written: &str) -> Result<Arc<Property>> {
    let name = written.split('[').next().unwrap_or(written);
    let mut properties = Vec::new();
    for shape in shapes {
        if let Type::Object(object) = shape {
            properties.extend(&object.properties);
        }
    }

    let exact = properties.iter().find(|property| *property.name == *name);
    if let Some(&found) =
        exact.or_else(|| properties.iter().find(|each| names::squash(&each.name) == names::squash(name)))
    {
        return Ok(found.clone());
    }
    match names::nearest(name, properties.iter().map(|property| &*property.name)) {
        Some(near) => bail!("`{place}` has no `{name}`; did you mean `{near}`?"),
        None => bail!("`{place}` has no `{name}`"),
    }
}

pub fn heading(token: &str, noun: &str, package: &Package) -> String {
    format!("{} ({noun}, {})\n", terminal::bold(&printable(&token::short(token))), printable(&package.title()))
}

fn notes(deprecation: Option<&str>, description: Option<&str>) -> String {
    let mut text = String::new();
    if let Some(advice) = deprecation {
        text += &format!("\nDeprecated: {}\n", without_escapes(advice));
    }
    if let Some(description) = description {
        text += &format!("\n{}\n", without_escapes(&docs::clean(description)));
    }
    text
}

fn describe_member(member: &Member) -> String {
    let mut text = notes(member.deprecation.as_deref(), member.description.as_deref());
    if let Some(example) = member.description.as_deref().and_then(docs::example) {
        text += &format!("\n{}\n```yaml\n{}\n```\n", terminal::bold("Example"), without_escapes(&example));
    }

    let title = if member.kind == MemberKind::Function { "Arguments" } else { "Inputs" };
    text += &fields(title, &member.inputs);
    match member.output_fields() {
        Some(outputs) => text += &fields("Outputs", outputs),
        None => text += &format!("\nReturns {}\n", printable(&member.outputs.to_string())),
    }
    text
}

fn describe_type(ty: &Type) -> String {
    match ty {
        Type::Object(object) => fields("Fields", object),
        Type::Enum(choices) => {
            let line = |(value, about): &(serde_json::Value, Option<Text>)| {
                format!("  {}\n{}", printable(&value.to_string()), summary(about.as_deref()))
            };
            choices.values.iter().map(line).collect()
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
        text += &format!("  {name} ({})\n{}", kind_of(property), summary(property.description.as_deref()));
        for demand in constraints::describe(property) {
            text += &format!("      - {demand}\n");
        }
    }
    text
}

/// Its type and its marks.
fn kind_of(property: &Property) -> String {
    let marks: String = property.marks().map(|mark| format!(", {mark}")).collect();
    format!("{}{marks}", printable(&property.ty.to_string()))
}

fn summary(description: Option<&str>) -> String {
    let summary = description.map(docs::summary).unwrap_or_default();
    if summary.is_empty() { summary } else { format!("      {}\n", printable(&summary)) }
}
