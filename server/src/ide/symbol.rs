//! The things that have names, and every place where each is named.

use std::sync::Arc;

use super::View;
use super::view::{DeclarationIn, ReferenceAt};
use crate::base::{Span, Text};
use crate::program::{Declaration, Target, Template};

/// A config key, variable or resource.
pub struct Symbol<'a> {
    pub template: &'a Arc<Template>,
    pub name: Text,
    /// The occurrence that was asked about.
    pub span: Span,
}

pub struct Occurrence {
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Declaration,
    StackKey,
    Reference,
}

impl<'a> Symbol<'a> {
    pub fn at(view: &View<'a>, at: Span) -> Option<Self> {
        if let Some(ReferenceAt { template, reference, .. }) = view.reference_at(at) {
            let name = true_name(template, &reference.root.text)?;
            return Some(Self { template, name, span: reference.root.span });
        }
        if let Some(DeclarationIn { template, declaration }) = view.declaration_at(at)
            && declaration.is_named()
            && declaration.key.contains(at)
        {
            return Some(Self { template, name: declaration.name.clone(), span: declaration.key });
        }
        Self::in_stack_file(view, at)
    }

    fn in_stack_file(view: &View<'a>, at: Span) -> Option<Self> {
        let template = view.template_at(at)?;
        let mut entries = view.project().stacks.iter().flat_map(|stack| &stack.entries);
        let entry = entries.find(|entry| entry.key.span.contains(at))?;

        // A config key may go by another name in the stack files.
        let name = match template.config_keys().find(|(_, key)| key.stack_name.as_ref() == Some(&entry.name)) {
            Some((declaration, _)) => &declaration.name,
            None => &entry.name,
        };
        Some(Self { template, name: name.clone(), span: entry.key.span })
    }

    /// `None` for a key that only stack files have.
    pub fn declaration(&self) -> Option<&'a Declaration> {
        self.template.declaration(&self.name)
    }

    /// Its declarations, then its keys in stack files, then the references to it.
    pub fn occurrences(&self, view: &View) -> Vec<Occurrence> {
        let mut found = Vec::new();
        for declaration in &self.template.declarations {
            if declaration.is_named() && declaration.name == self.name {
                found.push(Occurrence { span: declaration.key, role: Role::Declaration });
            }
        }

        for stack in view.project().stacks_of(self.template) {
            let entry = match self.declaration() {
                Some(declaration) => stack.entry_for(declaration),
                None => stack.get(&self.name),
            };
            if let Some(entry) = entry {
                found.push(Occurrence { span: entry.key.span, role: Role::StackKey });
                found.extend(entry.overridden_key.map(|span| Occurrence { span, role: Role::StackKey }));
            }
        }

        for reference in self.template.references() {
            if self.is_meant_by(&reference.root.text) {
                found.push(Occurrence { span: reference.root.span, role: Role::Reference });
            }
        }
        found
    }

    fn is_meant_by(&self, written: &str) -> bool {
        written.ends_with(&*self.name) && true_name(self.template, written).as_ref() == Some(&self.name)
    }
}

/// The name that a reference's root stands for, which it may write with the project's namespace.
fn true_name(template: &Template, written: &str) -> Option<Text> {
    match template.resolve(written) {
        Target::Declaration(index) => Some(template.declarations[index].name.clone()),
        Target::Outside(key) => Some(key),
        Target::Pulumi => None,
    }
}
