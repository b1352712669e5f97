//! Constraints in words, for hover and `schema show`.

use std::fmt;

use super::{Bounds, Constraint, Demand, Terms};
use crate::base::wording;
use crate::schema::Property;

/// A sentence for each constraint on a property, with its source.
pub fn describe(property: &Property) -> Vec<String> {
    let mut sentences: Vec<String> = Vec::new();
    let mut has_whole_list = false;
    for constraint in super::of(&property.owner).iter().filter(|constraint| constraint.concerns(&property.name)) {
        let terms = constraint.terms();
        let Some(demand) = demand(terms) else { continue };
        let claim = format!("{demand}{} (", condition(terms));

        // A table that is written by hand repeats some of a generated one, for other major versions.
        let is_needless = has_whole_list && matches!(terms.demand, Demand::Known(_));
        if !is_needless && !sentences.iter().any(|earlier| earlier.starts_with(&claim)) {
            sentences.push(format!("{claim}{}).", constraint.table.source()));
        }
        has_whole_list |= matches!(terms.demand, Demand::Enum(_) | Demand::EnumAnyCase(_));
    }
    sentences
}

impl Constraint {
    fn concerns(&self, name: &str) -> bool {
        if !self.path.is_empty() {
            return self.path == name;
        }
        let (Demand::AtLeastOneOf(paths) | Demand::ExactlyOneOf(paths)) = &self.terms().demand else { return false };
        paths.iter().any(|path| path == name)
    }
}

/// `None` for what only corrects mistakes.
fn demand(terms: &Terms) -> Option<String> {
    let all = |values: &[String]| values.iter().map(|value| format!("`{value}`")).collect::<Vec<_>>().join(", ");
    Some(match &terms.demand {
        _ if terms.remarks.shape.is_some() => return None,
        Demand::Instead(_) | Demand::Text(false) => return None,
        Demand::Text(true) => "A number or boolean must be in quotes".into(),
        Demand::Enum(values) => format!("One of {}", all(values)),
        Demand::EnumAnyCase(values) => format!("One of {}, in any case", all(values)),
        Demand::Known(values) => format!("Such as {}", wording::list(values, "or")),
        Demand::Retired(values) => format!("No longer {}", wording::list(values.keys(), "or")),
        Demand::Range(bounds) => format!("Must be {bounds}"),
        Demand::Length(bounds) => format!("Must be {bounds} characters long"),
        Demand::Items(bounds) => format!("Must have {bounds} items"),
        Demand::Format(format) => format!("Must be {}", format.noun()),
        Demand::Pattern(pattern) => format!("Must match `{}`", pattern.source),
        Demand::NotAbove(other) => format!("Must not be above `{other}`"),
        Demand::Conflicts(others) if others.is_empty() => "Cannot be set".into(),
        Demand::Conflicts(others) => format!("Cannot be set with {}", wording::list(others, "or")),
        Demand::Requires(others) => format!("Needs {}", wording::list(others, "and")),
        Demand::AtLeastOneOf(paths) => format!("Set at least one of {}", all(paths)),
        Demand::ExactlyOneOf(paths) => format!("Set exactly one of {}", all(paths)),
    })
}

/// As in ", while `type` is `NodePort`". Empty if it always holds.
pub fn condition(terms: &Terms) -> String {
    let mut clauses = Vec::new();
    for (path, values) in &terms.remarks.when {
        let mut states = wording::list(values.iter().flatten(), "or");
        if values.contains(&None) {
            states += if states.is_empty() { "not set" } else { " or not set" };
        }
        clauses.push(format!("`{path}` is {states}"));
    }
    if clauses.is_empty() { String::new() } else { format!(", while {}", clauses.join(" and ")) }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.least, self.most) {
            (Some(least), Some(most)) if least == most => write!(f, "{least}"),
            (Some(least), Some(most)) => write!(f, "from {least} to {most}"),
            (Some(least), None) => write!(f, "at least {least}"),
            (None, Some(most)) => write!(f, "at most {most}"),
            (None, None) => f.write_str("any number"),
        }
    }
}
