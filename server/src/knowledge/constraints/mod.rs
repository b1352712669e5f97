//! What providers and clouds demand of values, beyond their schemas. `schemas/constraints/README.md` has the format.

mod formats;
mod tables;
mod wording;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex::Regex;
use serde::{Deserialize, Deserializer};

pub use formats::Format;
pub use tables::{Table, of};
pub use wording::{condition, describe};

/// One line of a table. What it says is decoded when it is first asked for.
pub struct Constraint {
    /// The way from the object to the property, as in `spec.type`. Lists are passed through. Empty for the object.
    pub path: &'static str,
    /// The first step of that way.
    pub first_key: &'static str,
    pub table: &'static Table,
    kind: &'static str,
    text: &'static str,
    decoded: OnceLock<Terms>,
}

pub struct Terms {
    pub demand: Demand,
    pub remarks: Remarks,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Demand {
    Enum(Vec<String>),
    EnumAnyCase(Vec<String>),
    /// Some of the values. Only a slip for one of them is wrong.
    Known(Vec<String>),
    /// Wrong values, each with the one that is meant.
    Instead(BTreeMap<String, String>),
    /// Values that are no longer taken, each with its successor.
    Retired(BTreeMap<String, String>),
    Range(Bounds),
    Length(Bounds),
    Items(Bounds),
    /// Whether a number or boolean is refused where the schema says string. Most providers convert one.
    Text(bool),
    Format(Format),
    Pattern(Pattern),
    /// The rest name other paths from the same object.
    NotAbove(String),
    Conflicts(Vec<String>),
    Requires(Vec<String>),
    AtLeastOneOf(Vec<String>),
    ExactlyOneOf(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Remarks {
    /// It holds only while each of these paths has one of its values. `None` stands for a path that is not set.
    pub when: BTreeMap<String, Vec<Option<String>>>,
    /// It holds only for a text that matches, which tells an attempt at a form from another form.
    pub shape: Option<Pattern>,
    /// What to write.
    pub help: Option<String>,
    /// Whether the fact is so settled that breaking it is an error. Otherwise its kind decides.
    pub settled: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(from = "[Option<f64>; 2]")]
pub struct Bounds {
    pub least: Option<f64>,
    pub most: Option<f64>,
}

/// A regular expression. Compiling one is slow, so that waits for its first use.
pub struct Pattern {
    pub source: String,
    compiled: OnceLock<Regex>,
}

impl Constraint {
    pub fn terms(&self) -> &Terms {
        self.decoded.get_or_init(|| self.table.decode(self.kind, self.text).expect("a test decodes every line"))
    }

    /// Whether it is about which inputs are set, and not about their values. This decodes nothing.
    pub fn relates_inputs(&self) -> bool {
        matches!(self.kind, "conflicts" | "requires" | "at-least-one-of" | "exactly-one-of")
    }

    /// Whether it is about the value of a property. This decodes nothing.
    pub fn is_on_values(&self) -> bool {
        !self.path.is_empty() && !self.relates_inputs()
    }
}

impl Demand {
    /// The values that may be offered.
    pub fn values(&self) -> &[String] {
        match self {
            Self::Enum(values) | Self::EnumAnyCase(values) | Self::Known(values) => values,
            _ => &[],
        }
    }
}

impl Bounds {
    pub fn contain(self, number: f64) -> bool {
        self.least.is_none_or(|least| least <= number) && self.most.is_none_or(|most| number <= most)
    }
}

impl From<[Option<f64>; 2]> for Bounds {
    fn from([least, most]: [Option<f64>; 2]) -> Self {
        Self { least, most }
    }
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.compiled.get_or_init(|| Regex::new(&self.source).expect("a test compiles every pattern")).is_match(text)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { source: String::deserialize(deserializer)?, compiled: OnceLock::new() })
    }
}
