//! The keywords that look at one scalar or one size.

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, Validator};
use serde_json::{Value as Json, json};

#[derive(Clone, Copy, PartialEq)]
pub enum JsonKind {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
    Above(f64),
    Below(f64),
}

/// `pattern`, `format` or `multipleOf`, which the validator decides.
pub struct ScalarTest {
    pub keyword: &'static str,
    pub argument: Json,
    validator: Validator,
}

impl JsonKind {
    pub(super) const BY_NAME: [(&str, Self); 7] = [
        ("string", Self::String),
        ("number", Self::Number),
        ("integer", Self::Integer),
        ("boolean", Self::Boolean),
        ("array", Self::Array),
        ("object", Self::Object),
        ("null", Self::Null),
    ];

    pub fn includes(self, scalar: &Json) -> bool {
        match self {
            Self::Null => scalar.is_null(),
            Self::Boolean => scalar.is_boolean(),
            Self::Integer => scalar.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Number => scalar.is_number(),
            Self::String => scalar.is_string(),
            Self::Array | Self::Object => false,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "a list",
            Self::Object => "a mapping",
        }
    }
}

impl Bound {
    pub fn allows(self, number: f64) -> bool {
        match self {
            Self::AtLeast(bound) => number >= bound,
            Self::AtMost(bound) => number <= bound,
            Self::Above(bound) => number > bound,
            Self::Below(bound) => number < bound,
        }
    }

    pub fn in_words(self) -> String {
        match self {
            Self::AtLeast(bound) => format!("at least {bound}"),
            Self::AtMost(bound) => format!("at most {bound}"),
            Self::Above(bound) => format!("more than {bound}"),
            Self::Below(bound) => format!("less than {bound}"),
        }
    }
}

impl ScalarTest {
    /// `None` if the keyword cannot take this argument.
    pub(super) fn new(keyword: &'static str, argument: Json) -> Option<Self> {
        let options = jsonschema::options()
            .with_draft(Draft::Draft202012)
            .should_validate_formats(true)
            .should_ignore_unknown_formats(false);
        let validator = options.build(&json!({keyword: argument})).ok()?;
        Some(Self { keyword, argument, validator })
    }

    /// `None` if a pattern takes too long on it.
    pub fn accepts(&self, scalar: &Json) -> Option<bool> {
        match self.validator.validate(scalar) {
            Ok(()) => Some(true),
            Err(error) if matches!(error.kind(), ValidationErrorKind::BacktrackLimitExceeded { .. }) => None,
            Err(_) => Some(false),
        }
    }
}
