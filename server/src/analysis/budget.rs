//! Counts what evaluation builds, so that it stops at a limit and not when memory runs out.

use super::evaluator::Evaluator;
use super::{Evaluated, Fact, Failure, SentPart, Value};
use crate::base::{Span, limits};

/// These are about the bytes that each takes.
const DECLARATION_WEIGHT: usize = 1024;
const PART_WEIGHT: usize = size_of::<SentPart>();
const FACT_WEIGHT: usize = size_of::<Fact>();
/// With the finding that is made of it.
const FAULT_WEIGHT: usize = 2048;
/// The allocator rounds a larger block up, to as much as twice its size.
const LARGE_BLOCK: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    /// The size of all that one run has built and sent, with its references written out.
    spent: usize,
    /// The memory that this run and those before it hold.
    held: usize,
    /// The size of the trees that have been made of JSON in strings.
    documents: usize,
    is_exhausted: bool,
}

impl Budget {
    /// What is left for the run after this one.
    pub fn for_next_run(self) -> Self {
        Self { spent: 0, ..self }
    }

    /// Whether a limit has been passed, and that has been reported.
    pub fn is_exhausted(self) -> bool {
        self.is_exhausted
    }

    pub fn held(self) -> usize {
        self.held
    }

    fn spend(&mut self, size: usize) {
        self.spent = self.spent.saturating_add(size);
    }

    pub fn hold(&mut self, bytes: usize) {
        let reserved = if bytes > LARGE_BLOCK { bytes.saturating_mul(2) } else { bytes };
        self.held = self.held.saturating_add(reserved);
    }

    /// Whether there is room for one more document. They only help the rules, so they never stop a run.
    pub fn admit_document(&mut self, size: usize) -> bool {
        let has_room = self.documents + size <= limits::DOCUMENT_BYTES;
        if has_room {
            self.documents += size;
        }
        has_room
    }

    /// The limit that has been passed. It is given once.
    pub fn take_failure(&mut self) -> Option<Failure> {
        let failure = if self.is_exhausted {
            return None;
        } else if self.spent > limits::PROGRAM_BYTES {
            Failure::ProgramTooLarge
        } else if self.held > limits::ANALYSIS_BYTES {
            Failure::AnalysisTooLarge
        } else {
            return None;
        };
        self.is_exhausted = true;
        Some(failure)
    }
}

impl Evaluator<'_> {
    /// Refuses a value that is over a limit.
    pub fn admit(&mut self, value: Value) -> Value {
        let summary = value.summary();
        let opening = Span { end: value.span.start + 1, ..value.span };
        if summary.size > limits::VALUE_BYTES {
            self.fail(opening, Failure::ValueTooLarge)
        } else if summary.depth > limits::VALUE_NESTING {
            self.fail(opening, Failure::ValueTooDeep)
        } else if value.is_from_config() && !self.spend(summary.size, value.span) {
            // A stack's value is built anew each time that it is read.
            Value::faulty(value.span)
        } else {
            self.withhold_if_flagged(value)
        }
    }

    /// The value, if its size is within what is left of the limits.
    pub fn afford(&mut self, value: Value, site: Span) -> Value {
        if self.count(value.summary().size, site) { value } else { Value::faulty(value.span) }
    }

    /// Counts something new of this size against the limits, and says whether it may be built.
    pub fn spend(&mut self, size: usize, span: Span) -> bool {
        if size <= limits::VALUE_BYTES {
            self.budget.hold(size);
        }
        self.count(size, span)
    }

    /// As [`Self::spend`], for what is shared and so takes no more memory.
    pub fn count(&mut self, size: usize, span: Span) -> bool {
        if size > limits::VALUE_BYTES {
            self.fail(span, Failure::ValueTooLarge);
            return false;
        }

        self.budget.spend(size);
        if let Some(failure) = self.budget.take_failure() {
            self.fail(span, failure);
        }
        !self.budget.is_exhausted()
    }
}

/// What a declaration's result holds besides its values.
pub fn weight(result: &Evaluated) -> usize {
    let mut weight = DECLARATION_WEIGHT;
    for fact in &result.facts {
        weight += if matches!(fact, Fact::Interpolated(_) | Fact::OutputRead(_)) { FACT_WEIGHT } else { FAULT_WEIGHT };
    }
    for part in result.sinks.iter().flat_map(|sink| &sink.parts) {
        weight += if part.is_faulty() { FAULT_WEIGHT } else { PART_WEIGHT };
    }

    // These grow with each component that the resource is in.
    let names = result.instance.as_ref().map_or(0, |instance| instance.handle.key.len() + instance.handle.name.len());
    weight + names
}
