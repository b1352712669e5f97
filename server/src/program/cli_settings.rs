//! The config keys of the namespace `pulumi`, which the CLI reads for itself.

use super::{Area, LoadProblem, is_secure};
use crate::base::Span;
use crate::syntax::{Entry, Node, NodeKind};

/// Notes what the CLI refuses in the value of the key `name`, which is written at `key`.
pub fn check(name: &str, key: Span, value: &Node, problems: &mut Vec<LoadProblem>) {
    if is_secure(value) || value.is_broken() {
        return;
    }

    let mut setting = Setting { name, key, problems };
    match name {
        "pulumi:autonaming" => setting.autonaming(value),
        "pulumi:disable-default-providers" => setting.package_names(value),
        _ => {}
    }
}

struct Setting<'a> {
    name: &'a str,
    key: Span,
    problems: &'a mut Vec<LoadProblem>,
}

/// What a part of `pulumi:autonaming` applies to.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Stack,
    Provider,
    Resource,
}

impl Setting<'_> {
    fn package_names(&mut self, value: &Node) {
        let is_list = match value.string() {
            Some(text) => text.is_empty() || serde_json::from_str::<Option<Vec<String>>>(text).is_ok(),
            None => value.is_null() || (value.is_list() && value.items().iter().all(may_be_string)),
        };
        if !is_list {
            self.refuse_whole("a list of packages' names, such as `[aws]` or `[\"*\"]`");
        }
    }

    fn autonaming(&mut self, value: &Node) {
        if value.mapping().is_none() {
            self.refuse_whole("a mapping, such as `{mode: verbatim}`");
        }
        self.naming(value, Scope::Stack);
    }

    fn naming(&mut self, naming: &Node, scope: Scope) {
        for entry in naming.entries() {
            let value = &entry.value;
            match (entry.name().to_ascii_lowercase().as_str(), scope) {
                ("mode" | "pattern" | "enforce", _) if value.is_null() || value.is_broken() => {}
                ("mode", _) if field(naming, "pattern").is_some() || field(naming, "enforce").is_some() => {
                    self.refuse_key(entry, "left out where there is a `pattern` or `enforce`");
                }
                ("mode", _) if !value.string().is_some_and(|mode| is_mode(mode)) => {
                    self.refuse(entry, "`default`, `verbatim` or `disabled`");
                }
                ("pattern", _) if !may_be_string(value) => self.refuse(entry, "a string"),
                ("enforce", _) if value.boolean().is_none() => self.refuse(entry, "`true` or `false`"),
                ("enforce", _) if field(naming, "pattern").or(field(naming, "mode")).is_none() => {
                    self.refuse_key(entry, "given a `pattern` beside it");
                }
                ("mode" | "pattern" | "enforce", _) => {}
                ("providers", Scope::Stack) => self.namings(entry, Scope::Provider),
                ("resources", Scope::Provider) => self.namings(entry, Scope::Resource),
                (_, Scope::Stack) => self.refuse_key(entry, "one of `mode`, `pattern`, `enforce` and `providers`"),
                (_, Scope::Provider) => self.refuse_key(entry, "one of `mode`, `pattern`, `enforce` and `resources`"),
                (_, Scope::Resource) => self.refuse_key(entry, "one of `mode`, `pattern` and `enforce`"),
            }
        }
    }

    /// A mapping from providers or resource types to how they are named.
    fn namings(&mut self, section: &Entry, scope: Scope) {
        if !may_be_mapping(&section.value) {
            self.refuse(section, "a mapping");
        }
        for entry in section.value.entries() {
            let is_blank = entry.value.is_null() || entry.value.mapping().is_some_and(|map| map.entries.is_empty());
            if !may_be_mapping(&entry.value) || (is_blank && scope == Scope::Resource) {
                self.refuse(entry, "a mapping with a `mode` or a `pattern`");
            }
            self.naming(&entry.value, scope);
        }
    }

    fn refuse_whole(&mut self, expected: &'static str) {
        self.problems.push(LoadProblem::shape_of_key(self.key, Area::Project, self.name, expected));
    }

    fn refuse(&mut self, entry: &Entry, expected: &'static str) {
        self.problems.push(LoadProblem::shape_of_key(entry.blame(), Area::Project, entry.name(), expected));
    }

    fn refuse_key(&mut self, entry: &Entry, expected: &'static str) {
        self.problems.push(LoadProblem::shape_of_key(entry.key.span, Area::Project, entry.name(), expected));
    }
}

/// Go's JSON decoder ignores the case of a field, and takes null for nothing.
fn field<'a>(naming: &'a Node, name: &str) -> Option<&'a Entry> {
    naming.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(name) && !entry.value.is_null())
}

fn is_mode(name: &str) -> bool {
    matches!(name, "default" | "verbatim" | "disabled")
}

fn may_be_string(node: &Node) -> bool {
    node.string().is_some() || node.is_broken()
}

fn may_be_mapping(node: &Node) -> bool {
    node.is_null() || matches!(node.kind, NodeKind::Map(_) | NodeKind::Broken)
}
