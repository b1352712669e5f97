//! Which resources are deployed side by side.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::Part;
use crate::diagnostics::Finding;
use crate::knowledge::matching::{self, Matches, POD_MAKERS, Place};
use crate::rules::{Context, Resource};

/// The resources of the program or of one use of a component, in one stack.
pub struct Scope<'s, 'a> {
    /// `None` if they are the same in all.
    stack: Option<usize>,
    pub resources: Vec<&'s Known<'a>>,
}

/// A resource, with what is known of its package.
pub struct Known<'a> {
    pub resource: Resource<'a>,
    pub kind: &'a str,
    pub matches: &'static Matches,
}

pub fn known_resources<'a>(context: &'a Context) -> Vec<Known<'a>> {
    let known = |resource: Resource<'a>| {
        Some(Known { resource, matches: matching::of(&resource.member.token)?, kind: resource.kind() })
    };
    context.resources().filter_map(known).collect()
}

pub fn of<'s, 'a>(known: &'s [Known<'a>]) -> Vec<Scope<'s, 'a>> {
    let mut groups: BTreeMap<_, Vec<&Known>> = BTreeMap::new();
    for each in known {
        let outcome = each.resource.inputs.outcome;
        groups.entry((outcome.template.file, outcome.user.map(|user| &*user.key))).or_default().push(each);
    }

    let mut scopes = Vec::new();
    for group in groups.into_values() {
        let stacks: BTreeSet<usize> = group.iter().filter_map(|each| each.stack()).collect();
        for &stack in &stacks {
            let resources = group.iter().copied().filter(|each| each.stack().is_none_or(|own| own == stack));
            scopes.push(Scope { stack: Some(stack), resources: resources.collect() });
        }
        if stacks.is_empty() {
            scopes.push(Scope { stack: None, resources: group });
        }
    }
    scopes
}

/// Whether some resource makes pods that are not spelt out beside the rest.
pub fn has_unseen_pods(context: &Context) -> bool {
    context.instances().any(|(_, instance)| {
        instance.expansion.is_some() || POD_MAKERS.iter().any(|start| instance.handle.token.starts_with(start))
    })
}

impl Scope<'_, '_> {
    /// A resource that is the same in all stacks may be wrong in only some, by what stands beside it.
    pub fn confine(&self, finding: &mut Finding) {
        if finding.stacks.is_empty() {
            finding.in_stack(self.stack);
        }
    }
}

impl<'a> Known<'a> {
    pub fn inputs(&self) -> Part<'a> {
        Part::from(self.resource.inputs)
    }

    pub fn name(&self) -> &'a str {
        &self.resource.inputs.outcome.declaration.name
    }

    /// The objects that a row of knowledge is about.
    pub fn holders(&self, places: &[Place], holders: &[&str]) -> Vec<Part<'a>> {
        let Some(place) = places.iter().find(|place| place.kind == self.kind) else { return Vec::new() };
        let starts = self.inputs().find(&[place.path]).parts;
        starts.into_iter().flat_map(|start| start.find(holders).parts).collect()
    }

    fn stack(&self) -> Option<usize> {
        self.resource.inputs.outcome.stack
    }
}
