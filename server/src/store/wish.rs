//! A version that the user asks for on the command line.

use std::fmt;
use std::str::FromStr;

use semver::Version;

use crate::schema::request::{is_package_name, parse_version};

/// `aws@6.83.4`, or `aws@6` for the newest 6.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub name: String,
    /// What is left out is 0.
    pub(super) lowest: Version,
    precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Precision {
    Major,
    Minor,
    Exact,
}

#[derive(Debug, thiserror::Error)]
pub enum BadWish {
    #[error("write a package as NAME@VERSION, such as `aws@6` or `aws@6.83.4`")]
    Form,
    #[error("`{0}` is not a version; write `6` for the newest 6, or a whole one such as `6.83.4`")]
    Version(String),
}

impl Wish {
    pub(super) fn exact(&self) -> Option<&Version> {
        (self.precision == Precision::Exact).then_some(&self.lowest)
    }

    pub(super) fn admits(&self, version: &Version) -> bool {
        match self.precision {
            Precision::Major => version.major == self.lowest.major,
            Precision::Minor => version.major == self.lowest.major && version.minor == self.lowest.minor,
            Precision::Exact => *version == self.lowest,
        }
    }
}

impl FromStr for Wish {
    type Err = BadWish;

    fn from_str(text: &str) -> Result<Self, BadWish> {
        let (name, version) = text.split_once('@').filter(|(name, _)| is_package_name(name)).ok_or(BadWish::Form)?;
        let lowest = parse_version(version).ok_or_else(|| BadWish::Version(version.to_owned()))?;
        let precision = match version.matches('.').count() {
            0 => Precision::Major,
            1 => Precision::Minor,
            _ => Precision::Exact,
        };
        Ok(Self { name: name.to_owned(), lowest, precision })
    }
}

impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, lowest, precision } = self;
        match precision {
            Precision::Major => write!(f, "{name}@{}", lowest.major),
            Precision::Minor => write!(f, "{name}@{}.{}", lowest.major, lowest.minor),
            Precision::Exact => write!(f, "{name}@{lowest}"),
        }
    }
}
