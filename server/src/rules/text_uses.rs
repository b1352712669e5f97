//! Numbers, booleans and dates that are used as text.

use crate::analysis::{Fact, Outcome, Value, ValueKind, go};
use crate::base::Span;
use crate::knowledge::constraints::Demand;
use crate::knowledge::providers;
use crate::rules::constraints::constrained;
use crate::rules::{Context, Sent};
use crate::schema::Type;

/// A scalar that is used as a string, and the text that it turns into there.
pub struct TextUse<'a> {
    pub outcome: &'a Outcome<'a>,
    pub value: &'a Value,
    pub site: Span,
    pub text: String,
    /// Whether this is its only use, so that a fix to it changes nothing else.
    pub is_written_in_place: bool,
}

pub fn text_uses<'a>(context: &'a Context) -> Vec<TextUse<'a>> {
    let mut uses = Vec::new();
    for sent in context.sent().filter(|sent| matches!(sent.part.expected, Type::String)) {
        let Some(text) = as_text(&sent.part.value, |number| number.to_string()) else { continue };
        let is_written_in_place = sent.is_written_in_place();
        uses.push(TextUse {
            outcome: sent.outcome,
            value: &sent.part.value,
            site: sent.part.site,
            text,
            is_written_in_place,
        });
    }
    for (outcome, fact) in context.facts() {
        let Fact::Interpolated(value) = fact else { continue };
        let Some(text) = as_text(value, go::float) else { continue };
        uses.push(TextUse { outcome, value, site: value.span, text, is_written_in_place: false });
    }
    uses
}

fn as_text(value: &Value, print: fn(f64) -> String) -> Option<String> {
    match &value.kind {
        ValueKind::Number(number) => Some(print(*number)),
        ValueKind::Bool(value) => Some(value.to_string()),
        // A date in a stack file, as the CLI prints it.
        ValueKind::String(text) if text.ends_with(" UTC") => Some(text.to_string()),
        _ => None,
    }
}

/// Whether it is a number or boolean in a map of strings, where nothing converts it.
pub fn is_in_string_map(sent: Sent) -> bool {
    is_scalar_for_string(sent)
        && sent.parent().is_some_and(|map| matches!(map.part.expected, Type::Map(_)) && !holds_quantities(map))
}

/// The numbers and booleans that are given for a field, or an item of one, that the API refuses unless it is text.
pub fn in_text_fields<'a>(context: &'a Context) -> Vec<Sent<'a>> {
    let mut found = Vec::new();
    for (object, constraints) in constrained(context) {
        for constraint in constraints.iter().filter(|constraint| constraint.is_on_values()) {
            if matches!(constraint.terms().demand, Demand::Text(true)) {
                let selected = object.select(constraint.path).into_iter().flat_map(Sent::each);
                found.extend(selected.filter(|sent| is_scalar_for_string(*sent)));
            }
        }
    }
    found
}

fn is_scalar_for_string(sent: Sent) -> bool {
    let value = &sent.part.value;
    matches!(value.kind, ValueKind::Number(_) | ValueKind::Bool(_))
        && matches!(sent.part.expected, Type::String)
        && value.ty().is_none()
}

fn holds_quantities(map: Sent) -> bool {
    let (Some(binding), Some(name)) = (map.sink.binding(), map.part.name()) else { return false };
    providers::holds_quantities(&binding.request.name, name)
}
