//! Components written in YAML, and the resources that use them.

use std::sync::Arc;

use super::View;
use super::view::ReferenceAt;
use crate::base::Span;
use crate::files::Files;
use crate::program::{Body, Declaration, Plugin, Project, Resource, Template};
use crate::schema::request::package_of;
use crate::schema::token;

/// A resource whose type is a component.
pub(super) struct Use<'a> {
    pub template: &'a Template,
    pub declaration: &'a Declaration,
    pub resource: &'a Resource,
}

/// The name of the component that is meant at a place: by a resource's type or key, or by a reference to the resource.
pub fn component_at(view: &View, at: Span) -> Option<Span> {
    let declaration = match view.reference_at(at) {
        Some(ReferenceAt { template, reference, path_so_far: [] }) => template.declaration(&reference.root.text)?,
        _ => {
            let declaration = view.declaration_at(at)?.declaration;
            let token = declaration.resource()?.token.as_ref()?;
            Some(declaration).filter(|_| declaration.key.contains(at) || token.span.contains(at))?
        }
    };
    Some(component_of(view.project(), declaration)?.component.as_ref()?.span)
}

/// The component that a resource's type names.
pub(super) fn component_of<'a>(project: &'a Project, declaration: &Declaration) -> Option<&'a Arc<Template>> {
    component_named(project, &declaration.resource()?.token.as_ref()?.text)
}

pub(super) fn component_named<'a>(project: &'a Project, written: &str) -> Option<&'a Arc<Template>> {
    let plugin = project.plugins.iter().find(|plugin| *plugin.name == *package_of(written))?;
    find(plugin, token::name(written))
}

/// The uses in one project of a component that another may have loaded.
pub(super) fn uses_in<'a>(project: &'a Project, component: &Template, files: &dyn Files) -> Vec<Use<'a>> {
    let plugin = project.plugin_at(&component.folder, files);
    let Some(own) = plugin.and_then(|plugin| find(plugin, &component.component.as_ref()?.text)) else {
        return Vec::new();
    };

    let mut uses = Vec::new();
    for template in project.templates() {
        for declaration in &template.declarations {
            if let Some(resource) = declaration.resource()
                && component_of(project, declaration).is_some_and(|used| Arc::ptr_eq(used, own))
            {
                uses.push(Use { template, declaration, resource });
            }
        }
    }
    uses
}

pub(super) fn input_named<'a>(component: &'a Template, name: &str) -> Option<&'a Declaration> {
    component.declaration(name).filter(|declaration| declaration.config().is_some())
}

pub(super) fn output_named<'a>(template: &'a Template, name: &str) -> Option<&'a Declaration> {
    template.declarations.iter().find(|each| matches!(each.body, Body::Output(_)) && *each.name == *name)
}

fn find<'a>(plugin: &'a Plugin, wanted: &str) -> Option<&'a Arc<Template>> {
    let is_it =
        |template: &Template| template.component.as_ref().is_some_and(|name| name.text.eq_ignore_ascii_case(wanted));
    plugin.components.iter().find(|template| is_it(template))
}
