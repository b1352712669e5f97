//! What safe fixes must not do to a project: bring a new error, or change a value that they do not correct.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use crate::analysis::{Value, ValueKind};
use crate::base::names::squash;
use crate::base::{Span, Text};
use crate::diagnostics::{Diagnostic, Severity, Topic};
use crate::driver::check::Checked;
use crate::syntax::source::{Source, Sources};

#[derive(Default)]
pub struct Harm {
    places: Vec<Place>,
}

impl Harm {
    pub fn is_none(&self) -> bool {
        self.places.is_empty()
    }

    pub fn add(&mut self, before: &Snapshot, after: &Snapshot, corrected: &HashSet<Place>) {
        for (error, count) in &after.errors {
            if before.errors.get(error).is_none_or(|earlier| earlier < count) {
                self.places.push(error.place.clone());
            }
        }

        let holds_correction: HashSet<Place> = corrected.iter().flat_map(Place::outwards).collect();
        for (slot, old_values) in &before.values {
            let Some(new_values) = after.values.get(slot) else { continue };
            let changed = old_values.iter().zip(new_values).filter(|(old, new)| differ(old, new));
            let origins = changed.map(|(old, _)| Place::of(before.sources.get(old.origin().file), old.origin()));
            self.places.extend(origins.filter(|origin| !holds_correction.contains(origin)));
        }
    }

    /// The suspects, which are the nearest fixes at or above each place that is harmed, and the others.
    pub fn sort_out(&self, fixes: &[Identity]) -> (Vec<Identity>, Vec<Identity>) {
        let fixed: HashSet<&Place> = fixes.iter().map(|fix| &fix.place).collect();
        let nearest = |harmed: &Place| harmed.outwards().find(|place| fixed.contains(place));
        let suspected: HashSet<Place> = self.places.iter().filter_map(nearest).collect();
        fixes.iter().cloned().partition(|fix| suspected.contains(&fix.place))
    }
}

/// Whether both are known scalars, and not the same. An error often leaves a value unknown until it is fixed.
fn differ(old: &Value, new: &Value) -> bool {
    let (Some(old), Some(new)) = (old.reveal(), new.reveal()) else { return false };
    old != new
}

/// A project's errors, and the scalars that it sends.
pub struct Snapshot {
    errors: HashMap<Identity, usize>,
    values: HashMap<Slot, Vec<Value>>,
    sources: Sources,
}

/// Where a value is sent.
#[derive(PartialEq, Eq, Hash)]
struct Slot {
    declaration: Text,
    stack: Option<usize>,
    user: Option<Text>,
    path: String,
}

impl Snapshot {
    pub fn of(checked: &Checked) -> Self {
        let mut errors = HashMap::default();
        // A breach of a house rule that a fix brings to light is not the fix's doing.
        let is_error =
            |each: &&Diagnostic| each.finding.severity == Severity::Error && each.finding.rule.topic != Topic::House;
        for diagnostic in checked.verdict.diagnostics.iter().filter(is_error) {
            *errors.entry(Identity::of(diagnostic)).or_default() += 1;
        }

        let mut values = HashMap::<_, Vec<_>>::default();
        for outcome in checked.analysis.outcomes_with_uses() {
            for sink in &outcome.evaluated.sinks {
                for part in sink.parts.iter().filter(|part| is_scalar(&part.value)) {
                    let slot = Slot {
                        declaration: outcome.declaration.name.clone(),
                        stack: outcome.stack,
                        user: outcome.user.map(|user| user.key.clone()),
                        path: sink.path(part),
                    };
                    values.entry(slot).or_default().push(part.value.clone());
                }
            }
        }
        Self { errors, values, sources: checked.project.sources.clone() }
    }
}

fn is_scalar(value: &Value) -> bool {
    matches!(value.kind, ValueKind::String(_) | ValueKind::Number(_) | ValueKind::Bool(_))
}

/// A finding, as it is known before and after safe fixes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    rule: &'static str,
    place: Place,
}

impl Identity {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let finding = &diagnostic.finding;
        Self { rule: finding.rule.name, place: Place::of(diagnostic.source(), finding.span) }
    }
}

/// A node, by a path that a change of casing or quotes leaves as it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    file: PathBuf,
    node: String,
}

impl Place {
    pub fn of(source: &Source, span: Span) -> Self {
        let node = source.root().map(|root| root.path_to(span)).unwrap_or_default();
        Self { file: source.path.clone(), node: squash(&node) }
    }

    /// This place, and then each that holds it.
    fn outwards(&self) -> impl Iterator<Item = Self> {
        let ends = self.node.rmatch_indices(['.', '[']).map(|(end, _)| end);
        let ends = [self.node.len()].into_iter().chain(ends);
        ends.map(|end| Self { file: self.file.clone(), node: self.node[..end].to_owned() })
    }
}
