//! Rename, across a program and its stack files.

use serde_json::json;

use super::View;
use super::symbol::{Occurrence, Role, Symbol};
use crate::base::{Span, Text};
use crate::program::{Declaration, Resource, is_config_key};
use crate::schema::token::STACK_REFERENCE;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{ScalarValue, scalar};

pub fn rename(view: &View, at: Span, new: &str) -> Result<Vec<Edit>, RenameError> {
    let symbol = prepare(view, at)?;
    if *symbol.name == *new {
        return Ok(Vec::new());
    }
    check_new_name(view, &symbol, new)?;

    let mut edits = replace_occurrences(view, &symbol, new);
    if let Some(declaration) = symbol.declaration()
        && let Some(resource) = declaration.resource()
    {
        let kept = keep_identity(view, declaration, resource).ok_or(RenameError::ResourceWithoutType)?;
        edits.extend(kept);
    }

    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
    Ok(edits)
}

/// Why a rename is refused.
#[derive(Debug, thiserror::Error)]
pub enum RenameError {
    #[error("only a config key, variable, resource, input or output can be renamed")]
    NotASymbol,
    #[error("`{0}` belongs to another namespace, which decides its name")]
    OtherNamespace(Text),
    #[error("the component may have users that cannot be edited from here: see `{0}`")]
    UnseenUser(String),
    #[error("`{declaration}` in `{project}` uses the component whole, or by a computed or shared name; edit it first")]
    IndirectUse { project: Text, declaration: Text },
    #[error(
        "`{project}` leaves this input out, so its config key `{key}` may set it; give it under `properties` first"
    )]
    InputFromConfig { project: Text, key: String },
    #[error("the runtime gives `{0}` a meaning of its own, which a rename would change")]
    BuiltInOutput(&'static str),
    #[error("an environment may supply this key, and cannot be renamed from here")]
    FromEnvironment,
    #[error("mend the syntax errors first: they may hide a use of this name")]
    SyntaxErrors,
    #[error("`{0}` cannot be a name: use letters, digits, `-` and `_`, and start with a letter")]
    InvalidName(String),
    #[error("the name `{0}` is taken")]
    Taken(String),
    #[error("the name `{name}` is taken by a {noun}")]
    Declared { name: String, noun: &'static str },
    #[error("the resource needs a `type` before it can be renamed")]
    ResourceWithoutType,
    #[error("`{0}` reads this output by a computed name, or from a project that depends on the stack; edit it first")]
    IndirectRead(Text),
    #[error("save or reopen the files that show an error at their start: their text here is out of date")]
    OutOfStep,
}

/// The symbol at a place, if it can be renamed. Its span is the part that would change.
pub fn prepare<'a>(view: &View<'a>, at: Span) -> Result<Symbol<'a>, RenameError> {
    let symbol = Symbol::at(view, at).filter(|symbol| symbol.span.contains(at)).ok_or(RenameError::NotASymbol)?;
    if symbol.name.contains(':') {
        return Err(RenameError::OtherNamespace(symbol.name));
    }

    let is_config = symbol.declaration().is_none_or(|declaration| declaration.config().is_some());
    if is_config {
        check_config_key(view, &symbol)?;
    }
    if !view.source(symbol.template.file).is_sound() {
        return Err(RenameError::SyntaxErrors);
    }

    let span = own_part(view, symbol.span, &symbol.name).unwrap_or(symbol.span);
    Ok(Symbol { span, ..symbol })
}

/// A config key can be renamed only if every place that sets it can be seen.
fn check_config_key(view: &View, symbol: &Symbol) -> Result<(), RenameError> {
    let project = view.project();
    if symbol.template.component.is_some() {
        return Err(RenameError::NotASymbol);
    }
    if project.stacks.iter().any(|stack| stack.has_environment && stack.get(&symbol.name).is_none()) {
        return Err(RenameError::FromEnvironment);
    }
    if project.stacks_of(symbol.template).iter().any(|stack| !view.source(stack.file).is_sound()) {
        return Err(RenameError::SyntaxErrors);
    }
    Ok(())
}

pub(super) fn check_spelling(new: &str) -> Result<(), RenameError> {
    if new.contains([':', '/']) || !is_config_key(new) || scalar::resolve(new) != ScalarValue::String {
        return Err(RenameError::InvalidName(new.into()));
    }
    Ok(())
}

pub(super) fn check_new_name(view: &View, symbol: &Symbol, new: &str) -> Result<(), RenameError> {
    check_spelling(new)?;

    let namesake = Symbol { name: new.into(), ..*symbol };
    if new != "pulumi" && namesake.occurrences(view).is_empty() {
        return Ok(());
    }
    Err(match namesake.declaration() {
        Some(declaration) => RenameError::Declared { name: new.into(), noun: declaration.noun() },
        None => RenameError::Taken(new.into()),
    })
}

fn replace_occurrences(view: &View, symbol: &Symbol, new: &str) -> Vec<Edit> {
    let has_stack_name = symbol.declaration().and_then(Declaration::config).is_some_and(|key| key.stack_name.is_some());

    let mut edits = Vec::new();
    for Occurrence { span, role } in symbol.occurrences(view) {
        match own_part(view, span, &symbol.name) {
            Some(own) => edits.push(Edit::new(own, new)),
            // The stack files know the key by another name, which stays.
            None if role == Role::StackKey && has_stack_name => {}
            None => edits.push(Edit::new(span, new)),
        }
    }
    edits
}

/// The name without the project's namespace before it.
fn own_part(view: &View, span: Span, name: &str) -> Option<Span> {
    let before = view.project().sources.text(span).strip_suffix(name)?;
    if !before.is_empty() && !before.ends_with(':') {
        return None;
    }
    Some(Span { start: span.start + before.len() as u32, ..span })
}

/// The key is the resource's name unless `name:` gives one, and a new name would destroy the resource.
fn keep_identity(view: &View, declaration: &Declaration, resource: &Resource) -> Option<Vec<Edit>> {
    let source = view.source(declaration.key.file);
    let body = source.steps_to(declaration.key).last()?.node();
    let token = resource.token.as_ref()?;
    let old = &*declaration.name;
    let mut edits = Vec::new();
    let mut new_fields = serde_json::Map::new();

    match body.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case("name")) {
        Some(empty) if resource.name.is_none() => edits.push(Edit::new(empty.value.span, json!(old).to_string())),
        Some(_) => {}
        None => {
            new_fields.insert("name".into(), old.into());
        }
    }

    // A stack reference also takes the stack that it reads from its key.
    if &*token.text == STACK_REFERENCE {
        let stack = json!({"name": old});
        if let Some(properties) = body.entry("properties") {
            if properties.value.get("name").is_none()
                && let Some(edit) = edit::add_fields(source, Some(properties), &properties.value, &stack)
            {
                edits.push(edit);
            }
        } else {
            new_fields.insert("properties".into(), stack);
        }
    }

    if !new_fields.is_empty() {
        let type_entry = body.entries().iter().find(|entry| entry.value.span.contains(token.span))?;
        edits.push(edit::add_fields_after(source, body, type_entry, &new_fields.into()));
    }
    Some(edits)
}
