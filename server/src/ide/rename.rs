//! Rename, across a program and its stack files.

use serde_json::json;

use super::View;
use super::navigate::{Role, Symbol, symbol_at};
use crate::base::Span;
use crate::program::{Declaration, Resource};
use crate::syntax::edit::{self, Edit};
use crate::syntax::{ScalarValue, scalar};

/// The name at a place and its span, or why it cannot be renamed.
pub fn prepare<'a>(view: &View<'a>, at: Span) -> Result<Symbol<'a>, String> {
    let symbol = symbol_at(view, at)
        .filter(|symbol| symbol.span.contains(at))
        .ok_or("only a config key, variable or resource can be renamed")?;
    let template = symbol.template;
    let stacks = view.project().stacks_of(template).iter().map(|stack| stack.file);
    let is_config = symbol.declaration().is_none_or(|declaration| declaration.config().is_some());
    if symbol.name.contains(':') {
        Err(format!("`{}` belongs to another namespace, which decides its name", symbol.name))
    } else if template.component.is_some() && is_config {
        Err("an input is part of the component's interface, and programs elsewhere may set it".into())
    } else if is_config
        && view.project().stacks.iter().any(|stack| stack.has_environment && stack.get(&symbol.name).is_none())
    {
        Err("an environment may supply this key, and cannot be renamed from here".into())
    } else if !stacks.filter(|_| is_config).chain([template.file]).all(|file| view.source(file).is_sound()) {
        Err("mend the syntax errors first: they may hide a use of this name".into())
    } else {
        Ok(Symbol { span: own_part(view, symbol.span, &symbol.name).unwrap_or(symbol.span), ..symbol })
    }
}

/// The name without the project's namespace before it.
fn own_part(view: &View, span: Span, name: &str) -> Option<Span> {
    let before = view.project().sources.text(span).strip_suffix(name)?;
    (before.is_empty() || before.ends_with(':')).then(|| Span { start: span.start + before.len() as u32, ..span })
}

pub fn rename(view: &View, at: Span, new: &str) -> Result<Vec<Edit>, String> {
    let symbol = prepare(view, at)?;
    if *symbol.name == *new {
        return Ok(Vec::new());
    }
    if new.contains([':', '/']) || !crate::program::is_config_key(new) || scalar::resolve(new) != ScalarValue::String {
        return Err(format!("`{new}` cannot be a name: use letters, digits, `-` and `_`, and start with a letter"));
    }
    let rival = Symbol { name: new.into(), ..symbol };
    if new == "pulumi" || !rival.occurrences(view).is_empty() {
        return Err(format!(
            "the name `{new}` is taken{}",
            rival.declaration().map(|holder| format!(" by a {}", holder.noun())).unwrap_or_default()
        ));
    }
    let has_stack_name = symbol.declaration().and_then(Declaration::config).is_some_and(|key| key.stack_name.is_some());
    let edit = |(span, role): (Span, Role)| match own_part(view, span, &symbol.name) {
        Some(own) => Some(Edit::new(own, new)),
        None if role == Role::StackKey && has_stack_name => None,
        None => Some(Edit::new(span, new)),
    };
    let mut edits: Vec<Edit> = symbol.occurrences(view).into_iter().filter_map(edit).collect();
    if let Some((declaration, resource)) =
        symbol.declaration().and_then(|declaration| Some((declaration, declaration.resource()?)))
    {
        edits.extend(
            keep_identity(view, declaration, resource).ok_or("the resource needs a `type` before it can be renamed")?,
        );
    }
    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
    Ok(edits)
}

/// The key is the resource's name unless `name:` gives one, and a new name would destroy the resource.
fn keep_identity(view: &View, declaration: &Declaration, resource: &Resource) -> Option<Vec<Edit>> {
    let (source, token, old) = (view.source(declaration.key.file), resource.token.as_ref()?, &*declaration.name);
    let body = source.steps_to(declaration.key).last()?.node();
    let mut fields = serde_json::Map::new();
    let mut edits = Vec::new();
    match body.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case("name")) {
        Some(empty) if resource.name.is_none() => edits.push(Edit::new(empty.value.span, json!(old).to_string())),
        Some(_) => {}
        None => drop(fields.insert("name".into(), old.into())),
    }
    // A stack reference also takes the stack that it reads from its key.
    match body.entry("properties").filter(|_| &*token.text == "pulumi:pulumi:StackReference") {
        Some(given) if given.value.get("name").is_none() => {
            edits.extend(edit::add_fields(source, Some(given), &given.value, &json!({"name": old})))
        }
        None if &*token.text == "pulumi:pulumi:StackReference" => {
            drop(fields.insert("properties".into(), json!({"name": old})))
        }
        _ => {}
    }
    if !fields.is_empty() {
        let typed = body.entries().iter().find(|entry| entry.value.span.contains(token.span))?;
        edits.push(edit::add_fields_after(source, body, typed, &fields.into()));
    }
    Some(edits)
}
