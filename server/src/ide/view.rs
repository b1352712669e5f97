//! A checked project, and what stands at each place of it.

use std::sync::Arc;

use crate::base::{FileId, Span};
use crate::driver::check::Checked;
use crate::files::Files;
use crate::program::{Declaration, Project, Reference, Segment, Template};
use crate::schema::Schemas;
use crate::syntax::ChunkCache;
use crate::syntax::source::Source;
use crate::workspace::Neighbours;

/// A checked project, as the editor looks at it.
pub struct View<'a> {
    pub checked: &'a Checked,
    pub schemas: &'a dyn Schemas,
    pub files: &'a dyn Files,
    pub neighbours: &'a Neighbours<'a>,
    pub chunks: &'a ChunkCache,
    /// The stack whose values are shown.
    pub stack: Option<usize>,
}

/// A declaration, with the program or component that it is in.
#[derive(Clone, Copy)]
pub(super) struct DeclarationIn<'a> {
    pub template: &'a Arc<Template>,
    pub declaration: &'a Declaration,
}

/// The `${...}` at a place.
pub(super) struct ReferenceAt<'a> {
    pub template: &'a Arc<Template>,
    pub reference: &'a Reference,
    /// Its path up to the place, with the segment there. Empty on the reference's root.
    pub path_so_far: &'a [Segment],
}

impl<'a> View<'a> {
    pub fn project(&self) -> &'a Project {
        &self.checked.project
    }

    pub fn source(&self, file: FileId) -> &'a Source {
        self.project().sources.get(file)
    }

    /// A config key's name as a stack file writes it: in the project's namespace, unless it has another.
    pub(super) fn stack_key(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { format!("{}:{name}", self.project().name) }
    }

    /// The component that holds a place, else the program.
    pub(super) fn template_at(&self, at: Span) -> Option<&'a Arc<Template>> {
        let starts_before = |template: &Template| {
            template.component.as_ref().is_some_and(|name| name.span.file == at.file && name.span.start <= at.start)
        };
        let mut components = self.project().plugins.iter().flat_map(|plugin| &plugin.components);
        components.rfind(|component| starts_before(component)).or(self.project().program.as_ref())
    }

    pub(super) fn declaration_at(&self, at: Span) -> Option<DeclarationIn<'a>> {
        let template = self.template_at(at)?;

        // Spans sort by their starts first, so this comes after all that start at the place or before it.
        let bound = Span { end: u32::MAX, ..at };
        let started = template.declarations.partition_point(|declaration| declaration.span <= bound);
        let declaration = template.declarations[..started].last()?;
        if !declaration.span.contains(at) {
            return None;
        }
        Some(DeclarationIn { template, declaration })
    }

    pub(super) fn reference_at(&self, at: Span) -> Option<ReferenceAt<'a>> {
        let DeclarationIn { template, declaration } = self.declaration_at(at)?;
        let reference = declaration.references.iter().rfind(|reference| reference.span.contains(at))?;
        let started = reference.path.iter().take_while(|segment| segment.span.start <= at.start).count();
        Some(ReferenceAt { template, reference, path_so_far: &reference.path[..started] })
    }

    pub(super) fn declarations_in(&self, file: FileId) -> Vec<DeclarationIn<'a>> {
        let mut found = Vec::new();
        for template in self.project().templates() {
            let in_file = template.declarations.iter().filter(|declaration| declaration.key.file == file);
            found.extend(in_file.map(|declaration| DeclarationIn { template, declaration }));
        }
        found
    }
}
