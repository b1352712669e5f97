//! The value that a refactoring is about, and a name for it.

use std::sync::Arc;

use crate::base::{Span, names};
use crate::ide::View;
use crate::ide::rename::check_spelling;
use crate::ide::view::DeclarationIn;
use crate::program::{Body, Declaration, Project, Target, Template, language};
use crate::syntax::edit::Cutting;
use crate::syntax::source::Source;
use crate::syntax::{Node, Step};

pub struct Site<'a> {
    pub template: &'a Template,
    pub declaration: &'a Declaration,
    pub source: &'a Source,
    pub value: &'a Node,
    pub cutting: Cutting<'a>,
    /// The nearest key above it in the declaration, but for those of built-ins.
    key: Option<&'a str>,
}

impl<'a> Site<'a> {
    /// The smallest value that holds a selection. A key stands for its value, and a built-in's for the call.
    pub fn at(view: &View<'a>, selection: Span) -> Option<Self> {
        let source = view.source(selection.file);
        let at = trimmed(source, selection)?;
        let DeclarationIn { template, declaration } = view.declaration_at(at)?;

        let mut steps = source.steps_to(at);
        if let Step::Entry(_, entry) = steps.last()?
            && at.start <= entry.key.span.end
            && language::has_builtin_prefix(entry.name())
        {
            steps.pop();
        }
        let step = *steps.last()?;
        let value = step.node();
        if !source.is_sound() || value.is_null() || value.anchor.is_some() || !is_expression(declaration, value.span) {
            return None;
        }

        let inner = steps.iter().rev().take_while(|step| step.span().start > declaration.key.end);
        let key = inner.filter_map(|step| step.key()).find(|key| !language::has_builtin_prefix(key));
        Some(Self { template, declaration, source, value, cutting: Cutting::new(source, step), key })
    }

    pub fn holds_secret(&self, view: &View) -> bool {
        let redactor = &view.checked.verdict.redactor;
        redactor.covers(self.value.span) || redactor.finds_in(self.text())
    }

    /// Whether it has no `${...}` and no call.
    pub fn is_constant(&self) -> bool {
        let Declaration { references, calls, invokes, .. } = self.declaration;
        let references = references.iter().map(|reference| reference.span);
        let calls = calls.iter().map(|call| call.key).chain(invokes.iter().map(|invoke| invoke.key));
        !references.chain(calls).any(|span| self.value.span.contains(span))
    }

    pub fn text(&self) -> &'a str {
        &self.source.text[self.value.span.range()]
    }

    /// A name that means nothing yet, here or in the config of the projects that use this component.
    pub fn free_name(&self, view: &View, users: &[Arc<Project>]) -> String {
        let is_taken = |name: &str| {
            let is_in_user = |user: &Arc<Project>| {
                is_in_stacks(user, name) || user.program.as_ref().is_some_and(|program| is_used(program, name))
            };
            is_used(self.template, name) || is_in_stacks(view.project(), name) || users.iter().any(is_in_user)
        };

        let stem = self.stem();
        let mut name = stem.clone();
        let mut number = 1;
        while is_taken(&name) {
            number += 1;
            name = format!("{stem}{number}");
        }
        name
    }

    /// The declaration's name and the key's, as in `siteTags`.
    fn stem(&self) -> String {
        let phrase = format!("{} {}", self.declaration.name, self.key.unwrap_or("value"));
        let words: Vec<&str> =
            phrase.split(|found: char| !found.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = names::camel_case(&words.join("_"));
        if words.len() > 1 && check_spelling(&stem).is_ok() { stem } else { "extracted".into() }
    }
}

fn trimmed(source: &Source, selection: Span) -> Option<Span> {
    let text = source.text.get(selection.range())?;
    let start = selection.end as usize - text.trim_start().len();
    Some(selection.at(start..start + text.trim().len()))
}

/// Whether the place lies where the language evaluates `${...}`. The whole of `properties` is left alone.
fn is_expression(declaration: &Declaration, span: Span) -> bool {
    match &declaration.body {
        Body::Variable(expr) | Body::Output(expr) => expr.span.contains(span),
        Body::Resource(resource) => {
            let fields = resource.properties.iter().chain(&resource.get_state).flat_map(|object| object.fields());
            let options = resource.options.0.iter().map(|(.., value)| value);
            fields.map(|field| &field.value).chain(options).chain(&resource.get_id).any(|expr| expr.span.contains(span))
        }
        Body::Config(_) | Body::Setting(_) => false,
    }
}

/// A reference to a name that is not declared counts, since a declaration would capture it.
fn is_used(template: &Template, name: &str) -> bool {
    let reads_it = |root: &str| matches!(template.resolve(root), Target::Outside(key) if *key == *name);
    template.declarations.iter().any(|each| each.is_named() && each.stack_keys().any(|key| **key == *name))
        || template.references().any(|reference| reads_it(&reference.root.text))
}

fn is_in_stacks(project: &Project, name: &str) -> bool {
    project.stacks.iter().any(|stack| stack.get(name).is_some())
}
