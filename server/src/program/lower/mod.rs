//! Syntax trees to declarations. Each file adds the methods for one part of the language to [`Lowering`].

mod builtin;
mod config;
mod expr;
mod file;
mod invoke;
mod options;
mod resource;
mod shape;

use std::sync::Arc;

use shape::KnownField;
pub use shape::literal;

use super::{Area, Body, Call, Declaration, Invoke, Literal, LoadProblem, Reference, config_name, language};
use crate::base::Text;
use crate::syntax::Entry;

/// Gathers declarations, and the problems met on the way.
pub struct Lowering<'a> {
    problems: &'a mut Vec<LoadProblem>,
    project: Text,
    declarations: Vec<Declaration>,
    mentions: Mentions,
}

/// What has been met inside the declaration that is being lowered.
#[derive(Default)]
struct Mentions {
    references: Vec<Arc<Reference>>,
    invokes: Vec<Arc<Invoke>>,
    calls: Vec<Arc<Call>>,
}

impl<'a> Lowering<'a> {
    pub fn new(problems: &'a mut Vec<LoadProblem>, project: Text) -> Self {
        Self { problems, project, declarations: Vec::new(), mentions: Mentions::default() }
    }

    pub fn finish(self) -> Vec<Declaration> {
        self.declarations
    }

    /// Declares what is in the sections of a program or component.
    fn sections(&mut self, fields: &[KnownField]) {
        for &KnownField { keyword, entry: section } in fields {
            match keyword.name {
                "config" | "configuration" => self.declare_each(section, Self::runtime_config_key),
                "inputs" => self.declare_each(section, Self::component_input),
                "variables" => self.declare_each(section, |this, entry| Body::Variable(this.variable(&entry.value))),
                "outputs" => self.declare_each(section, |this, entry| Body::Output(this.expr(&entry.value))),
                "resources" => self.resources(section),
                "pulumi" => self.settings(section),
                _ => {}
            }
        }
    }

    fn settings(&mut self, section: &Entry) {
        for field in self.record(section, &language::SETTINGS, Area::Structure) {
            let value = self.expr(&field.entry.value);
            self.declare(field.entry, Body::Setting(value));
        }
    }

    fn declare_each(&mut self, section: &Entry, lower_body: fn(&mut Self, &Entry) -> Body) {
        for entry in self.mapping(section, Area::Structure) {
            let body = lower_body(self, entry);
            self.declare(entry, body);
        }
    }

    /// Ends a declaration, and gives it all that was mentioned since the last one.
    fn declare(&mut self, entry: &Entry, body: Body) {
        let Literal { text, span: key } = literal(&entry.key);
        let name = if matches!(body, Body::Config(_)) { config_name(&text, &self.project) } else { text };
        let Mentions { references, invokes, calls } = std::mem::take(&mut self.mentions);

        self.declarations.push(Declaration {
            name,
            key,
            span: entry.span(),
            body,
            references,
            invokes,
            calls,
            dependencies: Vec::new(),
            varies: false,
            is_shadowed: false,
        });
    }
}
