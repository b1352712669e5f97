//! Evaluation on demand, for the editor.

use super::{Access, Receiver};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::{Catalog, Inputs, Run, Value};
use crate::base::{Span, Text};
use crate::program::{Expr, Segment};

/// Reads any `${...}` at the end of a run.
pub struct Probe<'a>(Evaluator<'a>);

impl<'a> Probe<'a> {
    pub fn new(inputs: Inputs<'a>, catalog: &'a Catalog, run: &'a Run) -> Self {
        let mut evaluator = Evaluator::new(inputs, catalog, &run.template, run.stack);
        evaluator.results.clone_from(&run.results);
        Self(evaluator)
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Value {
        self.0.expr(expr)
    }

    pub fn read(&mut self, root: &Text, path: &[Segment]) -> Receiver {
        let mut receiver = Receiver { value: self.0.root(root, Span::default()), property: None };
        for segment in path {
            receiver =
                self.0.step(&receiver.value, Access { segment, next: None, before: &String::new, is_whole: false });
        }
        receiver
    }
}
