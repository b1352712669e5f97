//! Declaring a config key, and setting one in a stack.

use serde_json::{Value as Json, json};

use super::action;
use crate::base::Span;
use crate::diagnostics::Fix;
use crate::ide::View;
use crate::ide::view::ReferenceAt;
use crate::program::{Stack, Target, is_config_key};
use crate::syntax::Node;
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;

/// Declares the name that the reference at a place reads. In a component, that makes it an input.
pub fn declare(view: &View, at: Span) -> Option<Fix> {
    let ReferenceAt { template, reference, .. } = view.reference_at(at)?;
    let Target::Outside(name) = template.resolve(&reference.root.text) else { return None };
    if !is_config_key(&name) || name.contains(':') {
        return None;
    }

    let fields = json!({ &*name: {"type": "string"} });
    let edit = match &template.component {
        Some(component) => {
            let source = view.source(at.file);
            let body = source.steps_to(component.span).last()?.node();
            add_to_section(source, body, "inputs", fields)?
        }
        None => {
            let project = view.project();
            let manifest = view.source(project.sources.find(&project.manifest)?);
            add_to_section(manifest, manifest.root()?, "config", fields)?
        }
    };
    Some(action(format!("Declare `{name}` as a config key"), edit))
}

/// Adds a key, with an empty value, to a stack that is known to lack it.
pub fn set_in_stack(view: &View, stack: &Stack, name: &str) -> Option<Fix> {
    if stack.get(name).is_some() || stack.is_open() {
        return None;
    }

    let source = view.source(stack.file);
    let edit = add_to_section(source, source.root()?, "config", json!({ view.stack_key(name): "" }))?;
    Some(action(format!("Set `{name}` in stack {}", stack.name), edit))
}

/// A section that is missing goes before the program's own sections.
fn add_to_section(source: &Source, mapping: &Node, section: &str, fields: Json) -> Option<Edit> {
    if let Some(entry) = mapping.entry(section) {
        return edit::add_fields(source, Some(entry), &entry.value, &fields);
    }

    let entries = mapping.entries();
    let heading = entries.iter().take_while(|entry| !matches!(entry.name(), "variables" | "resources" | "outputs"));
    let previous = heading.last().or(entries.last())?;
    Some(edit::add_fields_after(source, mapping, previous, &json!({ section: fields })))
}
