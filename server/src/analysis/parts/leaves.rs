//! Whether a scalar, or a value with a type of its own, fits the type that takes it.

use super::walk::Walk;
use super::{Fit, Strictness};
use crate::analysis::{Assignability, Clash, StringPiece, Value, go};
use crate::schema::{EnumType, Type};

impl Walk<'_> {
    pub fn leaf(&self, value: &Value, expected: &Type) -> Result<(), Fit> {
        let Type::Union(_) = expected else { return self.leaf_as(value, expected) };

        // Being outside an enum says more than being of the wrong kind.
        let rank = |fit: &Result<(), Fit>| (fit.is_err(), !matches!(fit, Err(Fit::NotInEnum(_))));
        let alternatives = expected.alternatives(self.schemas);
        alternatives.iter().map(|alternative| self.leaf_as(value, alternative)).min_by_key(rank).unwrap_or(Ok(()))
    }

    fn leaf_as(&self, value: &Value, expected: &Type) -> Result<(), Fit> {
        // The engine does not look inside structured config, and providers read such strings.
        if value.is_from_config() && value.string().is_some_and(|text| spells(text, expected)) {
            return Ok(());
        }
        let strictness = self.strictness_for(value);
        if strictness == Strictness::Parsed && cannot_be_parsed(value, expected) {
            return Err(Fit::Mismatch(Clash::Kind(String::new())));
        }
        Assignability::new(self.schemas, strictness).assign(&value.static_type(), expected).map_err(Fit::Mismatch)?;
        match expected {
            Type::Enum(values) if value.ty().is_none() && !is_member(value, values) => {
                Err(Fit::NotInEnum(values.clone()))
            }
            _ => Ok(()),
        }
    }

    /// To the engine's checker, another stack's output may be of any type.
    pub fn strictness_for(&self, value: &Value) -> Strictness {
        let is_exported = value.export().is_some() && self.strictness != Strictness::Partial;
        if is_exported { Strictness::Parsed } else { self.strictness }
    }
}

/// Whether text reads as the number or boolean that is expected.
fn spells(text: &str, expected: &Type) -> bool {
    match expected {
        Type::Integer | Type::Number => !text.starts_with('0') && text.parse::<f64>().is_ok(),
        Type::Bool => go::parse_bool(text).is_some(),
        _ => false,
    }
}

/// Whether it is text that, by what is known of it, no provider could read as the number or boolean that is expected.
fn cannot_be_parsed(value: &Value, expected: &Type) -> bool {
    let is_word = |piece: &StringPiece| matches!(piece, StringPiece::Text(text) if text.contains(char::is_alphabetic));
    match (expected, value.string()) {
        (Type::Bool, Some(text)) => go::parse_bool(text).is_none(),
        (Type::Integer | Type::Number, Some(text)) => !text.parse().is_ok_and(f64::is_finite),
        (Type::Integer | Type::Number, None) => value.pieces().is_some_and(|pieces| pieces.iter().any(is_word)),
        _ => false,
    }
}

fn is_member(value: &Value, values: &EnumType) -> bool {
    let Some(given) = value.reveal().filter(|given| !given.is_null()) else { return true };
    let given = go::printed(&given);
    values
        .values
        .iter()
        .any(|(member, _)| member.as_str().map_or_else(|| go::printed(member) == given, |text| text == given))
}
