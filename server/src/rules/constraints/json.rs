//! JSON in strings that does not parse.

use super::constrained;
use crate::knowledge::constraints::{Demand, Format};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    for (object, constraints) in constrained(context) {
        for constraint in constraints.iter().filter(|constraint| !constraint.path.is_empty()) {
            for sent in object.select(constraint.path).into_iter().flat_map(|sent| sent.each()) {
                if let Demand::Format(format @ (Format::Json | Format::JsonOrYaml)) = constraint.terms().demand
                    && sent.text().is_some_and(|text| !text.is_empty() && !format.accepts(&text))
                {
                    report.about_value(sent, format!("{} is not valid JSON", sent.title()));
                }
            }
        }
    }
}
