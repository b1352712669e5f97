//! Declaring a config key, and setting one in a stack.

use serde_json::json;

use super::action;
use super::sections::Section;
use crate::base::Span;
use crate::diagnostics::Fix;
use crate::ide::View;
use crate::ide::view::ReferenceAt;
use crate::program::{Stack, Target, is_config_key};

/// Declares the name that the reference at a place reads. In a component, that makes it an input.
pub fn declare(view: &View, at: Span) -> Option<Fix> {
    let ReferenceAt { template, reference, .. } = view.reference_at(at)?;
    let Target::Outside(name) = template.resolve(&reference.root.text) else { return None };
    if !is_config_key(&name) || name.contains(':') {
        return None;
    }

    let fields = json!({ &*name: {"type": "string"} });
    let edit = Section::of_config(view.project(), template)?.add(fields)?;
    Some(action(format!("Declare `{name}` as a config key"), edit))
}

/// Adds a key, with an empty value, to a stack that is known to lack it.
pub fn set_in_stack(view: &View, stack: &Stack, name: &str) -> Option<Fix> {
    if stack.get(name).is_some() || stack.is_open() {
        return None;
    }

    let source = view.source(stack.file);
    let edit = Section { source, owner: source.root()?, name: "config" }.add(json!({ view.stack_key(name): "" }))?;
    Some(action(format!("Set `{name}` in stack {}", stack.name), edit))
}
