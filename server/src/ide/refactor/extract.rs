//! Extracting a value to a variable, or to a config key that has it as its default.

use serde_json::{Value as Json, json};

use super::Refactoring;
use super::proof::Behaviour;
use super::site::Site;
use crate::analysis::is_retyped;
use crate::ide::View;
use crate::ide::actions::sections::Section;
use crate::program::Body;
use crate::program::language::Builtin;
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;

pub fn offers(view: &View, site: &Site) -> Vec<Refactoring> {
    let candidates: Vec<_> = [to_variable(view, site), to_config(view, site)].into_iter().flatten().collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let Some(before) = Behaviour::after(view, &[]) else { return Vec::new() };

    let mut offers = Vec::new();
    for Candidate { title, edits, adds } in candidates {
        if Behaviour::after(view, &edits).is_some_and(|after| after.keeps(&before, adds)) {
            offers.push(Refactoring::in_project(view, title, edits));
        }
    }
    offers
}

struct Candidate {
    title: String,
    edits: Vec<Edit>,
    adds: Addition,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Addition {
    Variable,
    ConfigKey,
}

fn to_variable(view: &View, site: &Site) -> Option<Candidate> {
    if matches!(&site.declaration.body, Body::Variable(whole) if whole.span == site.value.span) {
        return None;
    }
    let name = site.free_name(view, &[]);
    let section = Section::of_variables(view.project(), site.template)?;
    let edits = move_value(site, &section, &name, |value| json!({ &name: value }))?;
    Some(Candidate { title: format!("Extract to variable `{name}`"), edits, adds: Addition::Variable })
}

fn to_config(view: &View, site: &Site) -> Option<Candidate> {
    // The CLI supplies a default as it is written, so it would not undo `$$`.
    if !site.is_constant() || site.text().contains("$$") {
        return None;
    }
    if site.template.component.is_some() {
        return to_input(view, site);
    }

    // The runtime guesses a type from a config value's text, but leaves the strings in an object alone.
    let needs_object = site.value.string().is_some_and(|text| is_retyped(text));
    let name = site.free_name(view, &[]);
    let reference = if needs_object { format!("{name}.value") } else { name.clone() };
    let fields = |value: Json| {
        let default = if needs_object { json!({"value": value}) } else { value };
        let mut key = if needs_object { json!({"type": "object"}) } else { declared_type(&site.value.to_json()) };
        key["default"] = default;
        json!({ &name: key })
    };

    let edits = move_value(site, &Section::of_config(view.project(), site.template)?, &reference, fields)?;
    Some(Candidate { title: format!("Extract to config key `{name}`"), edits, adds: Addition::ConfigKey })
}

/// The runtime takes only a string, an integer or a boolean for an input's default, and no such integer as an index.
fn to_input(view: &View, site: &Site) -> Option<Candidate> {
    let value = site.value.to_json();
    let mut selects = site.declaration.calls.iter().filter(|call| call.builtin == Builtin::Select);
    let is_index = selects.any(|call| call.arguments.first().is_some_and(|index| index.span == site.value.span));
    if is_index || !(value.is_string() || value.is_i64() || value.is_boolean()) {
        return None;
    }

    let users = view.neighbours.users_of(view.project(), site.template).projects;
    let name = site.free_name(view, &users);
    let fields = |default: Json| {
        let mut input = declared_type(&value);
        input["default"] = default;
        json!({ &name: input })
    };
    let edits = move_value(site, &Section::of_config(view.project(), site.template)?, &name, fields)?;
    Some(Candidate { title: format!("Extract to input `{name}`"), edits, adds: Addition::ConfigKey })
}

/// `fields` makes the new declaration around a value, which must come last in it.
fn move_value(site: &Site, section: &Section, reference: &str, fields: impl Fn(Json) -> Json) -> Option<Vec<Edit>> {
    let grafted = site.cutting.graft(section.source, &section.add(fields(Json::Null))?);
    let wanted = fields(site.value.to_json());
    let grafted = grafted.filter(|edit| declares(section.source, edit, &wanted));
    let declaration = grafted.or_else(|| section.add(wanted))?;

    let mut edits = vec![declaration, site.cutting.replace_with(&format!("${{{reference}}}"))];
    edits.sort_by_key(|edit| edit.span);
    Some(edits)
}

/// Whether the edit adds just this one field. A block scalar's text can change with the lines that follow it.
fn declares(source: &Source, addition: &Edit, field: &Json) -> bool {
    let added = || {
        let (name, value) = field.as_object()?.iter().next()?;
        let key = addition.span.start as usize + addition.text.find(&format!("{name}:"))?;
        let edited = source.with_text(&edit::apply(&source.text, [addition])?, addition.span.file);
        Some(edited.steps_to(addition.span.at(key..key + name.len())).last()?.node().to_json() == *value)
    };
    added() == Some(true)
}

/// The CLI has no type for a fraction, nor for a list that is empty or mixed.
fn declared_type(value: &Json) -> Json {
    match value {
        Json::String(_) => json!({"type": "string"}),
        Json::Bool(_) => json!({"type": "boolean"}),
        Json::Number(number) if number.is_i64() => json!({"type": "integer"}),
        Json::Object(_) => json!({"type": "object"}),
        Json::Array(items) if let Some(first) = items.first() => {
            let item = declared_type(first);
            let is_uniform = item.get("type").is_some() && items.iter().all(|other| declared_type(other) == item);
            if is_uniform { json!({"type": "array", "items": item}) } else { json!({}) }
        }
        _ => json!({}),
    }
}
