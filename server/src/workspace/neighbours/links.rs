//! Which stacks a stack refers to. No name depends on a schema or on another stack, so this needs neither.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use semver::Version;

use super::names::Named;
use super::{Neighbours, StackId};
use crate::analysis::{self, Inputs, OtherStacks, Referent, Scenario};
use crate::program::Project;
use crate::schema::request::PackageRequest;
use crate::schema::{Binding, Choice, Package, Schemas, Unavailable};

#[derive(Default)]
pub(super) struct Links {
    pub stacks: Vec<StackId>,
    /// The projects that its references nearly name.
    pub slips: Vec<PathBuf>,
}

impl Neighbours<'_> {
    pub(super) fn links(&self, id: &StackId) -> Arc<Links> {
        self.memory.links.get_or_compute(id.clone(), || {
            let Some(project) = self.project(&id.manifest).filter(|project| project.has_stack_reference()) else {
                return Arc::default();
            };
            let recorder = Recorder { neighbours: self, links: RefCell::default() };
            analysis::analyze(Inputs {
                project: &project,
                schemas: &NoSchemas,
                files: self.files,
                others: &recorder,
                stacks: id.place_in(&project).as_slice(),
                scenario: &Scenario::default(),
                withheld: &[],
            });
            Arc::new(recorder.links.into_inner())
        })
    }
}

struct Recorder<'a> {
    neighbours: &'a Neighbours<'a>,
    links: RefCell<Links>,
}

impl OtherStacks for Recorder<'_> {
    fn find(&self, name: &str, project: &Project, stack: Option<&str>) -> Referent {
        match self.neighbours.resolve(name, project, stack) {
            Some(Named::Stack(id)) => self.links.borrow_mut().stacks.push(id),
            Some(Named::Slip(slip)) => self.links.borrow_mut().slips.push(slip.manifest),
            None => {}
        }
        Referent::Unknown
    }
}

pub(super) struct NoSchemas;

impl Schemas for NoSchemas {
    fn obtain(&self, request: &PackageRequest) -> Arc<Binding> {
        Arc::new(Binding {
            request: request.clone(),
            outcome: Err(Unavailable::Pending),
            choice: Choice::Exact,
            found_in: None,
            publisher: None,
            is_provisional: false,
        })
    }

    fn at_hand(&self, _: &str, _: Option<&Version>) -> Option<Arc<Package>> {
        None
    }

    fn names_at_hand(&self) -> Vec<String> {
        Vec::new()
    }
}
