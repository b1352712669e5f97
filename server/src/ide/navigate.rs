//! Go to definition.

use super::View;
use super::components::{component_named, input_named, output_named};
use super::symbol::{Role, Symbol};
use super::view::ReferenceAt;
use crate::analysis::ValueKind;
use crate::base::Span;

/// For config, that is its declaration and each stack's key.
pub fn definitions(view: &View, at: Span) -> Vec<Span> {
    if let Some(place) = field_definition(view, at).or_else(|| component_definition(view, at)) {
        return vec![place];
    }
    let Some(symbol) = Symbol::at(view, at) else { return Vec::new() };

    let mut occurrences = symbol.occurrences(view);
    let is_on_stack_key = occurrences.iter().any(|each| each.role == Role::StackKey && each.span.contains(at));
    occurrences.retain(|each| match each.role {
        Role::Declaration => true,
        Role::StackKey => !is_on_stack_key,
        Role::Reference => false,
    });
    occurrences.into_iter().map(|each| each.span).collect()
}

/// The key of a written object, or a component's output, that a segment reads.
fn field_definition(view: &View, at: Span) -> Option<Span> {
    let ReferenceAt { template, reference, path_so_far } = view.reference_at(at)?;
    let (segment, before) = path_so_far.split_last()?;
    let name = segment.accessor.name()?;
    let receiver = view.probe(template)?.read(&reference.root.text, before).value;

    if let ValueKind::Resource(handle) = &receiver.kind {
        let component = component_named(view.project(), &handle.token)?;
        return Some(output_named(component, name)?.key);
    }
    receiver.field(name).map(|field| field.key).filter(|key| !key.is_empty())
}

/// The YAML component that a resource's type names, or the input that one of its properties sets.
fn component_definition(view: &View, at: Span) -> Option<Span> {
    let resource = view.declaration_at(at)?.declaration.resource()?;
    let token = resource.token.as_ref()?;
    let component = component_named(view.project(), &token.text)?;
    if token.span.contains(at) {
        return Some(component.component.as_ref()?.span);
    }

    let property = resource.properties.as_ref()?.fields().iter().find(|field| field.key.span.contains(at))?;
    Some(input_named(component, property.key.string()?)?.key)
}
