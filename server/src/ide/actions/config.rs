//! Declaring a config key, and setting one in a stack.

use foldhash::HashMap;
use serde_json::{Value as Json, json};

use super::action;
use super::sections::Section;
use crate::base::Span;
use crate::diagnostics::Fix;
use crate::ide::View;
use crate::ide::view::ReferenceAt;
use crate::program::{DeclaredType, Stack, Target, is_config_key};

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
    let edit = Section { source, owner: source.root()?, name: "config" }.add(empty_settings(view, &[name]))?;
    Some(action(format!("Set `{name}` in stack {}", stack.name), edit))
}

/// The keys as a stack file writes them, each with an empty value of its declared type.
pub fn empty_settings(view: &View, names: &[&str]) -> Json {
    let mut types = HashMap::default();
    for (declaration, key) in view.project().program.iter().flat_map(|program| program.config_keys()) {
        types.extend(declaration.stack_keys().map(|name| (&**name, key.declared.as_ref())));
    }

    let empty = |name: &str| match types.get(name).copied().flatten() {
        Some(DeclaredType::Integer | DeclaredType::Number) => json!(0),
        Some(DeclaredType::Boolean) => json!(false),
        Some(DeclaredType::List(_)) => json!([]),
        Some(DeclaredType::Object) => json!({}),
        Some(DeclaredType::String) | None => json!(""),
    };
    names.iter().map(|name| (view.stack_key(name), empty(name))).collect()
}
