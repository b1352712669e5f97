//! The vocabulary of Pulumi YAML: sections, fields, options and built-ins, each with a line of help.

mod builtins;
mod records;

pub use builtins::{BUILTIN_PREFIX, BUILTINS, Builtin, has_builtin_prefix, is_foreign_function, short_invoke};
pub use records::*;

/// A mapping whose keys the language fixes.
#[derive(Debug)]
pub struct Record {
    /// As it reads in a sentence.
    pub title: &'static str,
    pub keywords: &'static [Keyword],
}

/// One key of a [`Record`].
#[derive(Debug)]
pub struct Keyword {
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
}

/// The kind of value that a keyword takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Anything,
    Mapping,
    /// The runtime reads these three as written, so `${...}` cannot stand in them.
    LiteralBool,
    LiteralString,
    LiteralStrings,
    Bool,
    StringMap,
    Resource,
    Resources,
    Provider,
    Providers,
    Aliases,
    Timeouts,
}

impl Record {
    /// The runtime ignores case in these keys.
    pub fn find(&self, key: &str) -> Option<&'static Keyword> {
        self.keywords.iter().find(|keyword| keyword.name.eq_ignore_ascii_case(key))
    }

    /// For the few records in which case matters.
    pub fn has_exactly(&self, key: &str) -> bool {
        self.names().any(|name| name == key)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.keywords.iter().map(|keyword| keyword.name)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.title == other.title
    }
}
