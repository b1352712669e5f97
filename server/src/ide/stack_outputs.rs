//! A stack's outputs and the references that read them, across the projects of a repository.

use std::path::PathBuf;
use std::sync::Arc;

use super::View;
use super::components::output_named;
use super::rename::{RenameError, check_spelling};
use crate::analysis::{Exports, OutputRead};
use crate::base::{Span, Text};
use crate::program::{Body, Declaration, Project};
use crate::syntax::source::Source;

/// An output of a program.
pub struct StackOutput {
    manifest: PathBuf,
    name: Text,
    /// The occurrence that was asked about.
    pub span: Span,
    pub declaration: Place,
}

/// A span in whichever project.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl StackOutput {
    /// The one that is declared or read at a place.
    pub fn at(view: &View, at: Span) -> Option<Self> {
        let found = view.declaration_at(at)?;
        let Declaration { name, key, body, .. } = found.declaration;
        if matches!(body, Body::Output(_)) && key.contains(at) && found.template.component.is_none() {
            let declaration = Place::of(view.project(), *key);
            return Some(Self {
                manifest: view.project().manifest.clone(),
                name: name.clone(),
                span: *key,
                declaration,
            });
        }

        let read = view.evaluated(found)?.output_reads().find(|read| read.is_written_out && read.span.contains(at))?;
        let declaration = Place { source: read.stack.source.clone(), span: read.stack.outputs.field(&read.name)?.key };
        Some(Self { manifest: read.stack.manifest.clone(), name: read.name.clone(), span: read.span, declaration })
    }

    /// Where the projects of the repository read it, in any of their stacks.
    pub fn reads(&self, view: &View) -> Vec<Place> {
        self.search(view).reads
    }

    /// The places that a rename to `new` rewrites.
    pub fn rename(&self, view: &View, new: &str) -> Result<Vec<Place>, RenameError> {
        if *self.name == *new {
            return Ok(Vec::new());
        }
        check_spelling(new)?;

        let project = view.neighbours.project(&self.manifest).ok_or(RenameError::NotASymbol)?;
        if project.program.as_ref().is_some_and(|program| output_named(program, new).is_some()) {
            return Err(RenameError::Taken(new.into()));
        }

        let Search { mut reads, obstacle } = self.search(view);
        reads.push(self.declaration.clone());
        obstacle.map_or(Ok(reads), Err)
    }

    fn search(&self, view: &View) -> Search {
        let mut search = Search::default();
        for (project, mut reads) in view.neighbours.readers_of(&self.manifest) {
            if project.templates().any(|template| !project.sources.get(template.file).is_sound()) {
                search.obstacle = Some(RenameError::SyntaxErrors);
            }

            reads.sort_by_key(|read| read.span);
            for in_all_stacks in reads.chunk_by(|left, right| left.span == right.span) {
                let is_of_it = |read: &OutputRead| read.stack.manifest == self.manifest && read.name == self.name;
                if !in_all_stacks.iter().any(is_of_it) {
                    continue;
                }
                if !in_all_stacks.iter().all(|read| read.is_written_out && is_of_it(read)) {
                    search.obstacle = Some(RenameError::IndirectRead(project.name.clone()));
                }
                search.reads.push(Place::of(&project, in_all_stacks[0].span));
            }
        }

        Place::keep_each_once(&mut search.reads);
        search
    }
}

#[derive(Default)]
struct Search {
    reads: Vec<Place>,
    /// Why a rename would break a reader.
    obstacle: Option<RenameError>,
}

impl Place {
    pub(super) fn of(project: &Project, span: Span) -> Self {
        Self { source: project.sources.get(span.file).clone(), span }
    }

    /// A place in a component comes with each project that loads it.
    pub(super) fn keep_each_once(places: &mut Vec<Self>) {
        fn key(place: &Place) -> impl Ord {
            (&place.source.path, place.span.start)
        }
        places.sort_by(|left, right| key(left).cmp(&key(right)));
        places.dedup_by(|left, right| key(left) == key(right));
    }
}

/// Where the output that is read at a place is declared, or the program of the stack that is named there.
pub fn definition(view: &View, at: Span) -> Option<Place> {
    if let Some(output) = StackOutput::at(view, at) {
        return Some(output.declaration);
    }
    let (_, stack) = stack_named_at(view, at).filter(|_| view.reference_at(at).is_none())?;
    Some(Place { source: stack.source.clone(), span: Span::default() })
}

/// The name of a stack reference at a place, and what that stack exports.
pub(super) fn stack_named_at<'a>(view: &View<'a>, at: Span) -> Option<(Span, &'a Exports)> {
    let evaluated = view.evaluated(view.declaration_at(at)?)?;
    let reference = evaluated.stack_references().find(|reference| reference.site().contains(at))?;
    Some((reference.site(), reference.exports()?))
}
