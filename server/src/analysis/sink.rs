//! The places where values leave a program.

use std::sync::Arc;

use super::{SentPart, Subject, Value};
use crate::program::Invoke;
use crate::schema::{Binding, Member};

pub struct Sink {
    pub kind: SinkKind,
    pub subject: Option<Subject>,
    /// Every part of what is sent, the whole first.
    pub parts: Vec<SentPart>,
}

#[derive(Clone)]
pub enum SinkKind {
    Resource,
    Invoke(Arc<Invoke>),
    Output,
}

impl Sink {
    pub fn member(&self) -> Option<&Arc<Member>> {
        self.subject.as_ref()?.member()
    }

    pub fn binding(&self) -> Option<&Arc<Binding>> {
        self.subject.as_ref()?.binding.as_ref()
    }

    pub fn is_output(&self) -> bool {
        matches!(self.kind, SinkKind::Output)
    }

    /// What is sent, as a whole.
    pub fn value(&self) -> &Value {
        &self.parts[0].value
    }

    /// The part itself, then the parts that hold it.
    pub fn ancestry<'a>(&'a self, part: &'a SentPart) -> impl Iterator<Item = &'a SentPart> {
        std::iter::successors(Some(part), |part| part.parent.map(|parent| &self.parts[parent]))
    }

    /// The part's path from the top, as in `ingress[0].toPort`.
    pub fn path(&self, part: &SentPart) -> String {
        let steps: Vec<_> = self.ancestry(part).filter_map(|part| part.step.as_ref()).collect();
        let mut path = String::new();
        for step in steps.iter().rev() {
            step.append_to(&mut path);
        }
        path
    }
}
