//! Definitions and references.

use std::sync::Arc;

use super::View;
use crate::base::{Span, Text};
use crate::program::{Body, Declaration, Target, Template};
use crate::schema::token;

/// A config key, variable or resource.
pub struct Symbol<'a> {
    pub template: &'a Arc<Template>,
    pub name: Text,
    /// The occurrence that was asked about.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Declaration,
    StackKey,
    Reference,
}

pub fn symbol_at<'a>(view: &View<'a>, at: Span) -> Option<Symbol<'a>> {
    let template = view.template_at(at)?;
    let stored =
        || view.project().stacks.iter().flat_map(|stack| &stack.entries).find(|entry| entry.key.span.contains(at));
    let (name, span) = match (view.reference_at(at), view.declaration_at(at)) {
        (Some((_, reference, _)), _) => (true_name(template, &reference.root.text)?, reference.root.span),
        (_, Some((_, declaration))) if declaration.is_named() && declaration.key.contains(at) => {
            (declaration.name.clone(), declaration.key)
        }
        _ => {
            let entry = stored()?;
            let renamed = template.config_keys().find(|(_, key)| key.stack_name.as_ref() == Some(&entry.name));
            (renamed.map_or(&entry.name, |(declaration, _)| &declaration.name).clone(), entry.key.span)
        }
    };
    Some(Symbol { template, name, span })
}

fn true_name(template: &Template, written: &str) -> Option<Text> {
    match template.resolve(written) {
        Target::Declaration(index) => Some(template.declarations[index].name.clone()),
        Target::Outside(key) => Some(key),
        Target::Pulumi => None,
    }
}

impl<'a> Symbol<'a> {
    pub fn declaration(&self) -> Option<&'a Declaration> {
        self.template.declaration(&self.name)
    }

    pub fn occurrences(&self, view: &View) -> Vec<(Span, Role)> {
        let declared = self
            .template
            .declarations
            .iter()
            .filter(|each| each.is_named() && each.name == self.name)
            .map(|each| (each.key, Role::Declaration));
        let stored = view.project().stacks_of(self.template).iter().filter_map(|stack| match self.declaration() {
            Some(declaration) => stack.entry_for(declaration),
            None => stack.get(&self.name),
        });
        let is_it = |written: &str| {
            written.ends_with(&*self.name) && true_name(self.template, written).as_ref() == Some(&self.name)
        };
        let read = self
            .template
            .references()
            .filter(|reference| is_it(&reference.root.text))
            .map(|reference| (reference.root.span, Role::Reference));
        declared.chain(stored.map(|entry| (entry.key.span, Role::StackKey))).chain(read).collect()
    }
}

/// For config, that is its declaration and each stack's key.
pub fn definitions(view: &View, at: Span) -> Vec<Span> {
    if let Some(place) = field_definition(view, at).or_else(|| component_definition(view, at)) {
        return vec![place];
    }
    let all = symbol_at(view, at).map(|symbol| symbol.occurrences(view)).unwrap_or_default();
    let is_stored = all.iter().any(|(span, role)| *role == Role::StackKey && span.contains(at));
    all.into_iter()
        .filter(|&(_, role)| role == Role::Declaration || (role == Role::StackKey && !is_stored))
        .map(|(span, _)| span)
        .collect()
}

/// The key of a written object, or a component's output, that a segment reads.
fn field_definition(view: &View, at: Span) -> Option<Span> {
    let (template, reference, segments) = view.reference_at(at)?;
    let (last, before) = reference.path[..segments].split_last()?;
    let (receiver, name) = (view.probe(template)?.read(&reference.root.text, before).value, last.accessor.name()?);
    match &receiver.kind {
        crate::analysis::ValueKind::Resource(handle) => {
            member_of(component(view, &handle.token)?, name, |body| matches!(body, Body::Output(_)))
        }
        _ => receiver.field(name).map(|field| field.key).filter(|key| !key.is_empty()),
    }
}

/// The YAML component that a resource's type names, or the input that one of its properties sets.
fn component_definition(view: &View, at: Span) -> Option<Span> {
    let resource = view.declaration_at(at)?.1.resource()?;
    let token = resource.token.as_ref()?;
    let component = component(view, &token.text)?;
    if token.span.contains(at) {
        return Some(component.component.as_ref()?.span);
    }
    let property = resource.properties.as_ref()?.fields().iter().find(|field| field.key.span.contains(at))?;
    member_of(component, property.key.string()?, |body| matches!(body, Body::Config(_)))
}

fn component<'a>(view: &View<'a>, written: &str) -> Option<&'a Arc<Template>> {
    let plugin =
        view.project().plugins.iter().find(|plugin| *plugin.name == *crate::schema::request::package_of(written))?;
    plugin
        .components
        .iter()
        .find(|each| each.component.as_ref().is_some_and(|name| name.text.eq_ignore_ascii_case(token::name(written))))
}

fn member_of(component: &Template, name: &str, is_kind: fn(&Body) -> bool) -> Option<Span> {
    component.declarations.iter().find(|each| is_kind(&each.body) && *each.name == *name).map(|each| each.key)
}
