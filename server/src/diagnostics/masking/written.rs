//! The secret places that a file's tree shows.

use super::Places;
use crate::base::{FileId, Span, names};
use crate::knowledge::credentials::{SECRET_SECTIONS, is_password_name};
use crate::program::language::{self, Builtin};
use crate::program::{Stack, bare_key};
use crate::schema::request::package_of;
use crate::syntax::source::Source;
use crate::syntax::{Entry, Node, NodeKind, ScalarValue, Style};

/// How deep a section of declarations can be, as in `components.Site.inputs`.
const SECTION_DEPTH: usize = 3;

pub(super) fn find(places: &mut Places, file: FileId, source: &Source) {
    if let Some(root) = source.root() {
        let is_stack = places.is_stack_file(file);
        Walk { places, is_stack }.node(root, "", 0);
    }
}

/// An inline environment's secret key may take its value from elsewhere in the file.
pub(super) fn find_in_environment(places: &mut Places, stack: &Stack) {
    for entry in &stack.entries {
        if is_password_name(&entry.key.text) || places.is_secret_key(&entry.name) {
            hide_given(places, &entry.value);
        } else {
            Walk { places, is_stack: true }.node(&entry.value, "", SECTION_DEPTH + 1);
        }
    }
}

/// Hides all that is written out below a node.
pub(super) fn hide_all(places: &mut Places, node: &Node) {
    hide(places, node, Reach::Everything);
}

/// Hides what is written out as the value of a secret input.
pub(super) fn hide_given(places: &mut Places, node: &Node) {
    hide(places, node, Reach::NotLookups);
}

struct Walk<'a, 'p> {
    places: &'a mut Places<'p>,
    is_stack: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Everything,
    /// What is passed to a provider's function only says which secret to look up.
    NotLookups,
}

impl Walk<'_, '_> {
    /// `key` is the one that owns the node.
    fn node(&mut self, node: &Node, key: &str, depth: usize) {
        if node.string().is_some_and(|text| self.places.known.texts.contains(text)) {
            hide_all(self.places, node);
        }
        for item in node.items() {
            self.node(item, "", depth + 1);
        }

        let is_section =
            |names: &[&str]| depth <= SECTION_DEPTH && names.iter().any(|name| name.eq_ignore_ascii_case(key));
        let names_things = is_section(&["resources", "components", "packages"]);
        let declares_keys = !self.is_stack && is_section(&["config", "configuration", "inputs"]);
        for (place, entry) in node.entries().iter().enumerate() {
            let is_declaration = (names_things || declares_keys) && entry.value.mapping().is_some();
            if declares_keys {
                self.declaration(entry);
            }
            if !is_declaration && let Some(reach) = self.secret_below(entry, node) {
                hide(self.places, &entry.value, reach);
                hide_after_commas(self.places, &entry.value, &node.entries()[place + 1..]);
                continue;
            }
            self.node(&entry.value, entry.name(), depth + 1);
        }
    }

    fn secret_below(&self, entry: &Entry, holder: &Node) -> Option<Reach> {
        let key = entry.name();
        if matches!(key, "secure" | "$secret") || is_attempt_at_secret(key) {
            return Some(Reach::Everything);
        }

        // A pair such as `{name: DB_PASSWORD, value: ...}` is named by its other half.
        let name = if key == "value" { holder.get_string("name").map_or(key, |name| name) } else { key };
        if is_password_name(name) || SECRET_SECTIONS.contains(&key) || (self.is_stack && self.places.is_secret_key(key))
        {
            return Some(Reach::NotLookups);
        }
        None
    }

    /// A config key or an input. Its type and description are no secret.
    fn declaration(&mut self, entry: &Entry) {
        let body = &entry.value;
        let is_marked = body.get("secret").is_some_and(|mark| mark.boolean() != Some(false));
        // A secret's default that is indented too little passes for a key.
        let is_marked = is_marked || (entry.name() == "default" && !self.places.known.keys.is_empty());
        if !is_marked && !is_password_name(entry.name()) && !self.places.known.keys.contains(bare_key(entry.name())) {
            return;
        }

        // A value from the command line is placed at its key.
        let key = &entry.key;
        self.places.values.extend(key.scalar().map(|name| name.locate(key.span, 0..name.text.len())));
        if body.mapping().is_none() {
            hide_all(self.places, body);
        }
        for field in body.entries().iter().filter(|field| !describes_a_key(field.name())) {
            hide_all(self.places, &field.value);
        }
    }
}

fn is_attempt_at_secret(key: &str) -> bool {
    let Some((prefix, name)) = key.split_at_checked("fn::".len()) else { return false };
    prefix.eq_ignore_ascii_case("fn::")
        && Builtin::find(key).is_none_or(|builtin| builtin == Builtin::Secret)
        && names::is_slip(name, "secret")
}

/// In `{password: ab,cd}` the rest of the password passes for a key.
fn hide_after_commas(places: &mut Places, secret: &Node, later: &[Entry]) {
    let mut end = secret.span.end;
    for entry in later {
        if entry.key.span.start != end + 1 || !hide_lone_key(places, entry) {
            return;
        }
        end = entry.key.span.end;
    }
}

/// Hides a key that has no colon, and says whether it is one.
fn hide_lone_key(places: &mut Places, entry: &Entry) -> bool {
    let key = entry.key.span;
    let after = &places.project.sources.get(key.file).text[key.end as usize..];
    if after.trim_start().starts_with(':') {
        return false;
    }
    places.hide(key);
    places.names.push(entry.name().into());
    true
}

/// Hides what is anchored under the name that an alias gives.
fn hide_anchored(places: &mut Places, alias: Span, name: &str) {
    let Some(root) = places.project.sources.get(alias.file).root() else { return };
    if !places.anchors.insert((alias.file, name.into())) {
        return;
    }
    let mut nodes = vec![root];
    while let Some(node) = nodes.pop() {
        if node.anchor.as_deref().is_some_and(|anchor| **anchor == *name) {
            hide_given(places, node);
        }
        nodes.extend(node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)));
    }
}

pub(super) fn describes_a_key(field: &str) -> bool {
    matches!(field, "type" | "items" | "secret" | "description" | "name")
}

fn hide(places: &mut Places, node: &Node, reach: Reach) {
    match &node.kind {
        NodeKind::Scalar(scalar) if matches!(scalar.value, ScalarValue::Null | ScalarValue::Bool(_)) => {}
        NodeKind::Scalar(scalar) if scalar.style == Style::Block => {
            places.hide(scalar.locate(node.span, 0..scalar.text.len()));
        }
        NodeKind::Scalar(scalar) if matches!(&*scalar.text, "true" | "false") => {}
        NodeKind::Scalar(_) | NodeKind::Broken => places.hide(node.span),
        NodeKind::Alias(name) => {
            places.hide(node.span);
            hide_anchored(places, node.span, name);
        }
        NodeKind::List { items, .. } => {
            for item in items {
                hide(places, item, reach);
            }
        }
        NodeKind::Map(mapping) => {
            for entry in &mapping.entries {
                hide_entry(places, entry, reach);
            }
        }
    }
}

fn hide_entry(places: &mut Places, entry: &Entry, reach: Reach) {
    hide_lone_key(places, entry);

    let is_passed_on = |function: &str| reach == Reach::Everything || matches!(package_of(function), "std" | "str");
    let secret = match (Builtin::find(entry.name()), language::short_invoke(entry.name())) {
        // A path only says where the secret is.
        (Some(builtin), _) if builtin.takes_path() => None,
        (Some(Builtin::Secret), _) => return hide_all(places, &entry.value),
        (Some(Builtin::Invoke), _) if entry.value.get_string("function").is_none_or(|token| is_passed_on(token)) => {
            entry.value.get("arguments")
        }
        (Some(Builtin::Invoke), _) => None,
        (None, Some(token)) if !is_passed_on(token) => None,
        _ => Some(&entry.value),
    };

    if let Some(node) = secret {
        hide(places, node, reach);
    }
    // The rest is not secret for standing here, but may be for its own keys.
    if secret.is_none_or(|node| node.span != entry.value.span) {
        Walk { places, is_stack: false }.node(&entry.value, "", SECTION_DEPTH + 1);
    }
}
