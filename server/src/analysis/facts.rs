//! What evaluation finds out. The rules decide what of it to report, and in which words.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::{
    Instance, Missed, OptionWants, OutputRead, OutputSource, PathUse, Sink, SnakeCase, StackReference, Value, Wants,
};
use crate::base::{Span, Text};
use crate::program::language::{Builtin, Keyword};
use crate::schema::Binding;

/// The result of one declaration.
pub struct Evaluated {
    pub value: Value,
    pub facts: Vec<Fact>,
    pub sinks: Vec<Sink>,
    pub instance: Option<Arc<Instance>>,
    /// Whether it can differ between stacks, itself or in a component that it uses.
    pub varies: bool,
    /// Why the runtime holds its value as an output, if it does.
    pub output: Option<OutputSource>,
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
    /// What the runtime holds as an output, given to a built-in that does not wait for one.
    UnawaitedArgument {
        builtin: Builtin,
        value: Value,
    },
    BadOption {
        option: &'static Keyword,
        span: Span,
        value: Value,
        wants: OptionWants,
    },
    /// A config value that a component takes for an input, whose type it does not fit.
    InputMisconfigured(Span),
    /// An index of `fn::select` that the runtime holds as an integer, where it wants a float.
    IntegerIndex(Value),
    StackReference(StackReference),
    OutputRead(OutputRead),
    MissingFile(MissingFile),
    /// A path that starts at the home folder, in a way that only a shell understands.
    HomePath(Value),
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
    /// A built-in or a function of `std` or `str`, and why it fails.
    Function(Text, &'static str),
    ValueTooLarge,
    ValueTooDeep,
    ProgramTooLarge,
    AnalysisTooLarge,
    ComponentsTooDeep,
}
