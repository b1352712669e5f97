//! Stack references: which stack each names, and what that exports.

mod exports;
mod reading;

use std::path::PathBuf;
use std::sync::Arc;

pub use exports::{Export, ExportedResource, Exports};
pub use reading::OutputRead;

use super::evaluator::Evaluator;
use super::{Derivation, Evaluated, Fact, Instance, Secrecy, Value, ValueKind};
use crate::base::{Span, Text};
use crate::program::language::Builtin;
use crate::program::{Declaration, Expr, ExprKind, Field, Project, Resource};

/// The stacks that a program can refer to.
pub trait OtherStacks {
    /// `name` has `${...}` for each part that is not known. `stack` is that of `project` which reads it.
    fn find(&self, name: &str, project: &Project, stack: Option<&str>) -> Referent;
}

/// For a project that has nothing around it.
pub struct NoOtherStacks;

/// What a reference's name leads to.
#[derive(Clone)]
pub enum Referent {
    Stack(Arc<Exports>),
    Slip(NameSlip),
    Unknown,
}

/// A part of a name that is nearly that of a project, or of one of its stacks.
#[derive(Clone)]
pub struct NameSlip {
    pub part: NamePart,
    pub written: Text,
    pub right: Text,
    /// The project that seems to be meant, and its file.
    pub project: Text,
    pub manifest: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NamePart {
    Project,
    Stack,
}

/// A `StackReference` resource, or a call of `fn::stackReference`.
pub struct StackReference {
    pub name: Value,
    pub referent: Referent,
}

impl OtherStacks for NoOtherStacks {
    fn find(&self, _: &str, _: &Project, _: Option<&str>) -> Referent {
        Referent::Unknown
    }
}

impl Evaluator<'_> {
    /// Notes which stack a resource reads, if it is a stack reference.
    pub fn note_stack_reference(&mut self, declaration: &Declaration, resource: &Resource, instance: &Instance) {
        if !resource.is_stack_reference() {
            return;
        }
        if resource.properties.as_ref().is_none_or(lacks_name) {
            let key = Value::new(ValueKind::String(declaration.name.clone()), declaration.key, Derivation::Literal);
            self.refer_to(&key);
        } else if let Some(name) = instance.inputs.get("name") {
            self.refer_to(name);
        }
    }

    fn refer_to(&mut self, name: &Value) -> Option<Arc<Exports>> {
        let reference = StackReference { name: name.clone(), referent: self.referent(name) };
        let exports = reference.exports().cloned();
        self.facts.push(Fact::StackReference(reference));
        exports
    }

    fn referent(&mut self, name: &Value) -> Referent {
        let text = name.string().map(ToString::to_string).or_else(|| name.pieces().map(ToString::to_string));
        let Some(text) = text.filter(|_| name.secrecy == Secrecy::Public) else { return Referent::Unknown };

        // What a short name means depends on who reads it.
        let slashes = text.matches('/').count();
        if slashes < 2 && !self.is_run_by_program() {
            return Referent::Unknown;
        }
        self.varies |= slashes < 2 || text.split('/').nth(1) == Some(&*self.inputs.project.name);

        self.inputs.others.find(&text, self.inputs.project, self.stack_name().map(|name| &**name))
    }
}

fn lacks_name(properties: &Expr) -> bool {
    let is_another = |field: &Field| field.key.string().is_some_and(|key| &**key != "name");
    matches!(&properties.kind, ExprKind::Object { fields, partial: false } if fields.iter().all(is_another))
}

impl StackReference {
    pub fn exports(&self) -> Option<&Arc<Exports>> {
        if let Referent::Stack(exports) = &self.referent { Some(exports) } else { None }
    }

    /// Where its name is given.
    pub fn site(&self) -> Span {
        self.name.span
    }
}

impl Evaluated {
    pub fn stack_references(&self) -> impl DoubleEndedIterator<Item = &StackReference> {
        self.facts.iter().filter_map(|fact| if let Fact::StackReference(found) = fact { Some(found) } else { None })
    }

    pub fn output_reads(&self) -> impl Iterator<Item = &OutputRead> {
        self.facts.iter().filter_map(|fact| if let Fact::OutputRead(read) = fact { Some(read) } else { None })
    }
}

impl Project {
    /// Whether its program, or a component that it has loaded, holds a stack reference.
    pub fn has_stack_reference(&self) -> bool {
        self.templates().flat_map(|template| &template.declarations).any(|declaration| {
            declaration.resource().is_some_and(Resource::is_stack_reference)
                || declaration.calls.iter().any(|call| call.builtin == Builtin::StackReference)
        })
    }
}
