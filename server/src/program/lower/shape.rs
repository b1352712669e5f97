//! Reads a value that must have a certain shape, and reports it if it has another.

use super::Lowering;
use crate::base::Text;
use crate::program::language::{Keyword, Record};
use crate::program::{Area, ExprKind, Literal, LoadProblem};
use crate::syntax::{Entry, Node, NodeKind};

/// An entry whose key is one of its record's keywords.
#[derive(Clone, Copy)]
pub struct KnownField<'n> {
    pub keyword: &'static Keyword,
    pub entry: &'n Entry,
}

impl Lowering<'_> {
    /// The fields of a value that must be a mapping with the keys of `record`.
    pub(super) fn record<'n>(&mut self, owner: &'n Entry, record: &'static Record, area: Area) -> Vec<KnownField<'n>> {
        if owner.value.mapping().is_none() {
            self.misshapen(owner, area, "a mapping");
        }
        self.known_fields(&owner.value, record)
    }

    /// As [`Self::record`], but a node that is no mapping just has no fields.
    pub(super) fn known_fields<'n>(&mut self, node: &'n Node, record: &'static Record) -> Vec<KnownField<'n>> {
        let entries = self.usable_entries(node);
        let mut fields = Vec::with_capacity(entries.len());
        for entry in entries {
            let Some(keyword) = record.find(entry.name()) else {
                self.problems.push(LoadProblem::UnknownField { field: literal(&entry.key), record });
                continue;
            };
            if keyword.name != entry.name() {
                self.problems.push(LoadProblem::Miscased { written: literal(&entry.key), right: keyword.name });
            }
            fields.push(KnownField { keyword, entry });
        }
        fields
    }

    /// The usable entries of a value that must be a mapping.
    pub(super) fn mapping<'n>(&mut self, owner: &'n Entry, area: Area) -> Vec<&'n Entry> {
        if owner.value.mapping().is_none() {
            self.misshapen(owner, area, "a mapping");
        }
        self.usable_entries(&owner.value)
    }

    /// The entries whose keys can be read as names.
    pub(super) fn usable_entries<'n>(&mut self, node: &'n Node) -> Vec<&'n Entry> {
        let mut usable = Vec::with_capacity(node.entries().len());
        for entry in node.entries() {
            if entry.name() == "<<" || matches!(entry.key.kind, NodeKind::Alias(_)) {
                self.problems.push(LoadProblem::Alias(entry.key.span));
                continue;
            }

            if entry.key.string().is_none() {
                self.problems.push(LoadProblem::KeyNotString(entry.key.span));
            }
            if entry.key.scalar().is_some() {
                usable.push(entry);
            }
        }
        usable
    }

    /// A string in which the runtime does not allow `${...}`.
    pub(super) fn literal_string(&mut self, entry: &Entry, area: Area) -> Option<Literal> {
        match self.expr(&entry.value).kind {
            ExprKind::String(text) => return Some(Literal { text, span: literal(&entry.value).span }),
            ExprKind::Invalid => {}
            _ if entry.value.string().is_some() => self.misshapen(entry, area, "written out, with no `${...}`"),
            _ => self.misshapen(entry, area, "a string"),
        }
        None
    }

    pub(super) fn literal_bool(&mut self, entry: &Entry, area: Area) -> Option<bool> {
        let value = entry.value.boolean();
        if value.is_none() && !matches!(self.expr(&entry.value).kind, ExprKind::Invalid) {
            self.misshapen(entry, area, "`true` or `false`, written out");
        }
        value
    }

    /// Reports a value of the wrong shape, unless something else is wrong with it.
    pub(super) fn misshapen(&mut self, owner: &Entry, area: Area, expected: &'static str) {
        match owner.value.kind {
            NodeKind::Broken => {}
            NodeKind::Alias(_) => self.problems.push(LoadProblem::Alias(owner.value.span)),
            _ => self.problems.push(LoadProblem::shape_of_key(owner.blame(), area, owner.name(), expected)),
        }
    }
}

/// A scalar's text, and its span without quotes.
pub fn literal(node: &Node) -> Literal {
    match node.scalar() {
        Some(scalar) => Literal { text: scalar.text.clone(), span: scalar.locate(node.span, 0..scalar.text.len()) },
        None => Literal { text: Text::default(), span: node.span },
    }
}

/// Whether a value that should be a mapping may hold more than the `read` entries that could be used.
pub fn is_read_in_part(node: &Node, read: usize) -> bool {
    node.mapping().is_none_or(|mapping| mapping.damaged || mapping.entries.len() > read)
}

/// The entries whose keys `record` does not have.
pub fn strays<'n>(node: &'n Node, record: &'static Record) -> impl Iterator<Item = &'n Entry> {
    node.entries().iter().filter(move |entry| record.find(entry.name()).is_none())
}
