//! What evaluation finds out. The rules decide what of it to report, and in which words.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Instance, OptionWants, PathUse, Sink, Value, Wants};
use crate::base::{Span, Text};
use crate::program::Segment;
use crate::program::language::{Builtin, Keyword};
use crate::schema::{Binding, ObjectType, Type};

/// The result of one declaration.
pub struct Evaluated {
    pub value: Value,
    pub facts: Vec<Fact>,
    pub sinks: Vec<Sink>,
    pub instance: Option<Arc<Instance>>,
    /// Whether it can differ between stacks, itself or in a component that it uses.
    pub varies: bool,
}

pub enum Fact {
    Missed(Missed),
    SnakeCase {
        span: Span,
        name: Text,
        spelling: SnakeCase,
        binding: Option<Arc<Binding>>,
    },
    /// A value that is turned into text inside a string.
    Interpolated(Value),
    /// An object that lost its secrets, written as JSON.
    Serialized(Value),
    BadArgument {
        builtin: Builtin,
        value: Value,
        wants: Wants,
    },
    BadOption {
        option: &'static Keyword,
        span: Span,
        value: Value,
        wants: OptionWants,
    },
    MissingFile(MissingFile),
    UnreadFile(UnreadFile),
    /// JSON in a string that has too many parts to be looked into.
    DocumentTooLarge(Span),
    Failed {
        span: Span,
        failure: Failure,
        /// The value that it fails on.
        cause: Option<Value>,
    },
}

/// `segment` cannot be read from `receiver`.
pub struct Missed {
    pub receiver: Value,
    /// The receiver as it is written.
    pub before: String,
    pub segment: Segment,
    pub miss: Miss,
    /// Whether the reference is a whole string, which the engine's checker looks at.
    pub is_whole: bool,
}

pub enum Miss {
    /// The object or resource has no such field.
    NotInType(Arc<ObjectType>),
    NotInValue,
    /// It is the wrong kind of value for this kind of access.
    WrongKind(Type),
    /// The engine's checker takes `["name"]` only on a map.
    NeedsDot,
}

/// How a program spells a name that a bridged schema leaves in snake_case.
#[derive(Clone, Copy, PartialEq)]
pub enum SnakeCase {
    AsInSchema,
    /// As the provider does, where the engine does not check it.
    CamelUnchecked,
    /// As the provider does, where the engine checks it.
    CamelRefused,
}

pub struct MissingFile {
    pub written: Value,
    pub path: PathBuf,
    pub used_as: PathUse,
    pub has_folder: bool,
    /// A name in that folder which may be meant.
    pub near: Option<String>,
}

/// A file that a built-in or function reads, but pulint could not.
pub struct UnreadFile {
    pub written: Value,
    pub path: PathBuf,
    pub cause: io::Error,
}

#[derive(Clone)]
pub enum Failure {
    OutOfRange {
        index: i64,
        length: usize,
    },
    FractionalIndex,
    NotBase64,
    NotText,
    NotSingle(usize),
    NotJson,
    KeyNotString,
    /// A function of `std` or `str`, and why it fails.
    Function(Text, &'static str),
    ValueTooLarge,
    ValueTooDeep,
    ProgramTooLarge,
    AnalysisTooLarge,
    ComponentsTooDeep,
}

impl Missed {
    /// The name that was read; empty for an index.
    pub fn name(&self) -> &str {
        self.segment.accessor.name().map_or("", |name| name)
    }

    /// The names that could have been read.
    pub fn candidates(&self) -> Vec<&str> {
        /// Comparing each miss with every field of a huge object would take quadratic time.
        const MOST: usize = 500;

        let own: &[&str] = match self.receiver.static_type() {
            Type::Resource(member) if member.is_component => &["urn"],
            Type::Resource(_) => &["id", "urn"],
            _ => &[],
        };
        match &self.miss {
            Miss::NotInType(object) => object.names().chain(own.iter().copied()).collect(),
            Miss::NotInValue => self.receiver.fields().iter().take(MOST).map(|field| &*field.name).collect(),
            Miss::WrongKind(_) | Miss::NeedsDot => Vec::new(),
        }
    }
}
