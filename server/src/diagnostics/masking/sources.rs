//! The secret places that a reference in another leads to: variables, and the values of config keys.

use foldhash::HashSet;

use super::redactor::is_unmistakable;
use super::{Places, written};
use crate::base::Span;
use crate::program::{Body, Declaration, Project, Reference, Template};
use crate::syntax::{Node, Step};

/// Follows the references that stand in secret places, and those that stand where they lead.
pub(super) fn find(places: &mut Places) {
    let project = places.project;
    let mut followed = HashSet::default();
    while let Some(span) = places.leads.pop() {
        let Some((template, reference)) = reference_at(project, span) else { continue };
        let Some(declaration) = template.declaration(&reference.root.text) else { continue };
        if !followed.insert(span) {
            continue;
        }

        for node in written_values(project, declaration).into_iter().filter_map(|node| along_path(node, reference)) {
            // A piece of a secret may be a host's or a stack's name, from which much else is made.
            if reference.is_whole || node.string().is_some_and(|text| is_unmistakable(text)) {
                written::hide_given(places, node);
            }
        }
    }
}

pub(super) fn reference_at(project: &Project, span: Span) -> Option<(&Template, &Reference)> {
    project.templates().find_map(|template| {
        let holder = template.declarations.partition_point(|declaration| declaration.key <= span).checked_sub(1)?;
        let reference = template.declarations[holder].references.iter().find(|each| each.span == span)?;
        Some((&**template, &**reference))
    })
}

fn written_values<'a>(project: &'a Project, declaration: &Declaration) -> Vec<&'a Node> {
    let steps = project.sources.get(declaration.key.file).steps_to(declaration.key);
    let Some(Step::Entry(_, entry)) = steps.last() else { return Vec::new() };

    match declaration.body {
        Body::Variable(_) => vec![&entry.value],
        Body::Config(_) => {
            let short_form = Some(&entry.value).filter(|body| body.mapping().is_none());
            let default = entry.value.get("default").or(entry.value.get("value")).or(short_form);
            let in_stacks = project.stacks.iter().filter_map(|stack| stack.entry_for(declaration));
            in_stacks.map(|entry| &entry.value).chain(default).collect()
        }
        _ => Vec::new(),
    }
}

fn along_path<'a>(node: &'a Node, reference: &Reference) -> Option<&'a Node> {
    reference.path.iter().try_fold(node, |node, segment| node.get(segment.accessor.name()?))
}
