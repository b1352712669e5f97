//! Syntax to declarations: the sections of a program or component.

mod expr;
mod resource;

use std::sync::Arc;

use super::language::{self, Keyword, Record};
use super::{Area, Body, Call, Declaration, Invoke, Literal, LoadProblem, Reference, config_name};
use crate::base::{Span, Text};
use crate::syntax::{Entry, Node, NodeKind};

/// Gathers declarations, and the problems met on the way.
pub struct Lowering<'a> {
    pub problems: &'a mut Vec<LoadProblem>,
    pub project: Text,
    pub declarations: Vec<Declaration>,
    /// These three belong to the declaration that is being lowered.
    pub references: Vec<Arc<Reference>>,
    pub invokes: Vec<Arc<Invoke>>,
    pub calls: Vec<Arc<Call>>,
}

pub type Fields<'n> = Vec<(&'static Keyword, &'n Entry)>;

/// A scalar's text, and its span without quotes.
pub fn literal(node: &Node) -> Literal {
    match node.scalar() {
        Some(scalar) => Literal { text: scalar.text.clone(), span: scalar.locate(node.span, 0..scalar.text.len()) },
        None => Literal { text: Text::default(), span: node.span },
    }
}

/// Where to report a wrong value: on a scalar itself, else on the key that owns it.
pub fn blame(entry: &Entry) -> Span {
    if entry.value.scalar().is_some() && !entry.value.span.is_empty() { entry.value.span } else { entry.key.span }
}

impl<'a> Lowering<'a> {
    pub fn new(problems: &'a mut Vec<LoadProblem>, project: Text) -> Self {
        Self { problems, project, declarations: vec![], references: vec![], invokes: vec![], calls: vec![] }
    }

    /// Lowers the sections among `fields`. `config` is left to the caller when the CLI reads it too.
    pub fn sections(&mut self, fields: &Fields, with_config: bool) {
        for &(word, section) in fields {
            match word.name {
                "config" if !with_config => {}
                "config" | "configuration" | "inputs" => {
                    for entry in self.mapping(section, Area::Structure) {
                        let key = self.runtime_config_key(entry, word.name == "inputs");
                        self.declare(entry, Body::Config(Box::new(key)));
                    }
                }
                "variables" => {
                    for entry in self.mapping(section, Area::Structure) {
                        let value = self.variable(&entry.value);
                        self.declare(entry, Body::Variable(value));
                    }
                }
                "outputs" => {
                    for entry in self.mapping(section, Area::Structure) {
                        let value = self.expr(&entry.value);
                        self.declare(entry, Body::Output(value));
                    }
                }
                "resources" => self.resources(section),
                "pulumi" => {
                    for (_, entry) in self.record(section, &language::SETTINGS, Area::Structure) {
                        let value = self.expr(&entry.value);
                        self.declare(entry, Body::Setting(value));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn declare(&mut self, entry: &Entry, body: Body) {
        let Literal { text, span: key } = literal(&entry.key);
        self.declarations.push(Declaration {
            name: if matches!(body, Body::Config(_)) { config_name(&text, &self.project) } else { text },
            key,
            span: entry.span(),
            body,
            references: std::mem::take(&mut self.references),
            invokes: std::mem::take(&mut self.invokes),
            calls: std::mem::take(&mut self.calls),
            dependencies: Vec::new(),
            varies: false,
            is_shadowed: false,
        });
    }

    /// The usable entries of a value that must be a mapping.
    pub fn mapping<'n>(&mut self, owner: &'n Entry, area: Area) -> Vec<&'n Entry> {
        if owner.value.mapping().is_none() {
            self.misshapen(owner, area, "a mapping");
        }
        self.usable_entries(&owner.value)
    }

    pub fn usable_entries<'n>(&mut self, node: &'n Node) -> Vec<&'n Entry> {
        node.entries().iter().filter(|entry| self.accepts_key(entry)).collect()
    }

    fn accepts_key(&mut self, entry: &Entry) -> bool {
        if entry.name() == "<<" || matches!(entry.key.kind, NodeKind::Alias(_)) {
            self.problems.push(LoadProblem::Alias(entry.key.span));
            return false;
        }
        if entry.key.string().is_none() {
            self.problems.push(LoadProblem::KeyNotString(entry.key.span));
        }
        entry.key.scalar().is_some()
    }

    pub fn record<'n>(&mut self, owner: &'n Entry, record: &'static Record, area: Area) -> Fields<'n> {
        let entries = self.mapping(owner, area);
        self.fields(entries, record)
    }

    pub fn fields<'n>(&mut self, entries: Vec<&'n Entry>, record: &'static Record) -> Fields<'n> {
        let mut fields = Vec::with_capacity(entries.len());
        for entry in entries {
            match record.find(entry.name()) {
                Some(word) => {
                    if word.name != entry.name() {
                        self.problems.push(LoadProblem::Miscased { written: literal(&entry.key), right: word.name });
                    }
                    fields.push((word, entry));
                }
                None => self.problems.push(LoadProblem::UnknownField { field: literal(&entry.key), record }),
            }
        }
        fields
    }

    /// Reports a value of the wrong shape, unless something else is wrong with it.
    pub fn misshapen(&mut self, owner: &Entry, area: Area, expected: &'static str) {
        match owner.value.kind {
            NodeKind::Broken => {}
            NodeKind::Alias(_) => self.problems.push(LoadProblem::Alias(owner.value.span)),
            _ => self.problems.push(LoadProblem::Shape {
                span: blame(owner),
                area,
                subject: format!("`{}`", owner.name()),
                expected,
            }),
        }
    }

    /// A string in which the runtime does not allow `${...}`.
    pub fn literal_string(&mut self, entry: &Entry, area: Area) -> Option<Literal> {
        let value = self.expr(&entry.value);
        match (value.string(), &value.kind) {
            (Some(text), _) => return Some(Literal { text: text.clone(), span: literal(&entry.value).span }),
            (None, super::ExprKind::Invalid) => {}
            (None, _) if entry.value.string().is_some() => self.misshapen(entry, area, "written out, with no `${...}`"),
            (None, _) => self.misshapen(entry, area, "a string"),
        }
        None
    }

    pub fn literal_bool(&mut self, entry: &Entry, area: Area) -> Option<bool> {
        let value = entry.value.boolean();
        if value.is_none() && !matches!(self.expr(&entry.value).kind, super::ExprKind::Invalid) {
            self.misshapen(entry, area, "`true` or `false`, written out");
        }
        value
    }
}
