//! The few declarations that it takes to judge those around an edit.

use crate::base::Span;
use crate::program::{Body, Project, Template, TokenUse};

#[derive(PartialEq)]
pub struct Focus {
    /// The whole lines of the declarations that are judged.
    pub place: Span,
    /// By the program's declarations, whether each is evaluated.
    needed: Vec<bool>,
}

impl Focus {
    /// `None` if the edit is not among the program's declarations.
    pub fn around(edited: Span, project: &Project) -> Option<Self> {
        let program = project.program.as_deref()?;
        let place = lines_around(edited, program, project)?;

        let mut needed: Vec<bool> = program.declarations.iter().map(|each| each.span.overlaps(place)).collect();
        add_users(&mut needed, program);
        add_dependencies(&mut needed, program);
        add_other_uses_of_components(&mut needed, program);
        Some(Self { place, needed })
    }

    /// Whether a finding there is one to judge.
    pub fn holds(&self, span: Span) -> bool {
        span.file == self.place.file && self.place.range().contains(&(span.start as usize))
    }

    pub(super) fn needs(&self, declaration: usize) -> bool {
        self.needed[declaration]
    }
}

/// From the declaration in which the edit starts, up to the one after that in which it ends.
fn lines_around(edited: Span, program: &Template, project: &Project) -> Option<Span> {
    let source = project.sources.get(edited.file);
    let in_file = program.declarations.iter().filter(|each| each.span.file == edited.file);
    let starts = in_file.map(|each| each.span.start);

    let first_line = source.line_at(edited.start);
    let last_line = source.line_at(edited.end);
    let first = starts.clone().filter(|&start| start as usize <= first_line.end).max()?;
    let next = starts.filter(|&start| start as usize > last_line.end).min();
    let end = next.map_or(source.text.len(), |next| source.line_at(next).start);
    Some(Span::new(edited.file, source.line_at(first).start..end))
}

/// A value of a variable or a config key is judged where it is sent, and may be a secret by that.
fn add_users(needed: &mut [bool], program: &Template) {
    let passes_on = |index: usize| !matches!(program.declarations[index].body, Body::Resource(_));
    for &index in &program.order {
        needed[index] |= program.declarations[index].dependencies.iter().any(|&used| needed[used] && passes_on(used));
    }
}

fn add_dependencies(needed: &mut [bool], program: &Template) {
    for &index in program.order.iter().rev() {
        if needed[index] {
            for &used in &program.declarations[index].dependencies {
                needed[used] = true;
            }
        }
    }
}

/// Whether a component or its caller is to blame depends on all its uses.
fn add_other_uses_of_components(needed: &mut [bool], program: &Template) {
    let is_use = |index: &usize| {
        let token_use = program.declarations[*index].resource().and_then(TokenUse::of_resource);
        token_use.is_some_and(|token_use| program.package_for(token_use).plugin.is_some())
    };
    if !(0..needed.len()).any(|index| needed[index] && is_use(&index)) {
        return;
    }

    for index in (0..needed.len()).filter(is_use) {
        needed[index] = true;
    }
    add_dependencies(needed, program);
}
