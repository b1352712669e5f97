//! From a reference's name to a stack of the repository.

use std::path::PathBuf;

use super::Neighbours;
use super::index::Index;
use crate::analysis::{NamePart, NameSlip};
use crate::base::{Text, names};
use crate::program::{Project, Stack};

/// How a name shows these when they are not known. Any other gap may hold a `/`.
const ORGANIZATION: &str = "${pulumi.organization}";
const STACK: &str = "${pulumi.stack}";

/// A stack of the repository.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct StackId {
    pub manifest: PathBuf,
    /// `None` for whichever stack of the project.
    pub stack: Option<Text>,
}

pub(super) enum Named {
    Stack(StackId),
    Slip(NameSlip),
}

impl Neighbours<'_> {
    /// The stack that a reference leads to, when `stack` of `project` reads it. `name` is as it was evaluated, with
    /// `${...}` for what is not known.
    pub fn stack_named(&self, name: &str, project: &Project, stack: Option<&str>) -> Option<StackId> {
        if let Named::Stack(found) = self.resolve(name, project, stack)? { Some(found) } else { None }
    }

    pub(super) fn resolve(&self, name: &str, from: &Project, own_stack: Option<&str>) -> Option<Named> {
        let index = self.index_around(from);
        let is_one_part = |part: &str| !has_gap(part) || [ORGANIZATION, STACK].contains(&part);
        let (project, stack) = match name.split('/').collect::<Vec<_>>()[..] {
            [_, project, stack] => (project, stack),
            [first, stack] if is_one_part(first) && is_one_part(stack) => {
                // To Pulumi the first part is an organization, and the stack is one of this project.
                let may_be_own = own_stack != Some(stack) && has_stack(from, stack);
                match index.named(first) {
                    [] if may_be_own => (&*from.name, stack),
                    [_] if !may_be_own || *first == *from.name => (first, stack),
                    _ => return None,
                }
            }
            [stack] if !has_gap(stack) => (&*from.name, stack),
            _ => return None,
        };

        let named = match index.named(project) {
            [] if !has_gap(project) => self.project_slip(&index, project, stack, from)?,
            [manifest] => stack_of(&*self.project(manifest)?, stack)?,
            _ => return None,
        };
        let is_doubtful = match &named {
            // It is the reader's last deployment, or its namesake in another organization.
            Named::Stack(id) => id.manifest == from.manifest && id.stack.as_deref() == own_stack,
            // A reader that has stacks of both names tells them apart.
            Named::Slip(NameSlip { part, written, right, .. }) => {
                *part == NamePart::Stack && has_stack(from, written) && has_stack(from, right)
            }
        };
        (!is_doubtful).then_some(named)
    }

    /// It takes a project that has the stack too, or any other repository's would seem a slip.
    fn project_slip(&self, index: &Index, written: &str, stack: &str, from: &Project) -> Option<Named> {
        let candidates = index.names_like(written).into_iter();
        let mut near = candidates.filter(|name| **name != from.name && names::is_slip(written, name));
        near.find_map(|name| {
            let [manifest] = index.named(name) else { return None };
            let project = self.project(manifest)?;
            (has_gap(stack) || has_stack(&project, stack)).then(|| slip(NamePart::Project, written, name, &project))
        })
    }
}

fn stack_of(project: &Project, written: &str) -> Option<Named> {
    let stack = stacks(project).find(|name| ***name == *written);
    if stack.is_some() || has_gap(written) {
        return Some(Named::Stack(StackId { manifest: project.manifest.clone(), stack: stack.cloned() }));
    }
    let right = stacks(project).find(|name| names::is_slip(written, name))?;
    Some(slip(NamePart::Stack, written, right, project))
}

/// The names of a project's stacks, but for its models.
pub(super) fn stacks(project: &Project) -> impl Iterator<Item = &Text> {
    project.stacks.iter().filter(|stack| !Stack::is_model(stack)).map(|stack| &stack.name)
}

fn has_stack(project: &Project, name: &str) -> bool {
    stacks(project).any(|stack| **stack == *name)
}

fn slip(part: NamePart, written: &str, right: &Text, project: &Project) -> Named {
    Named::Slip(NameSlip {
        part,
        written: written.into(),
        right: right.clone(),
        project: project.name.clone(),
        manifest: project.manifest.clone(),
    })
}

fn has_gap(part: &str) -> bool {
    part.contains("${")
}
