//! What evaluation finds out. The rules decide what of it to report, and in which words.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Handle, SentPart, Value};
use crate::base::{Span, Text};
use crate::program::language::{Builtin, Keyword};
use crate::program::{Invoke, Literal, Segment};
use crate::schema::{Binding, Lookup, Member, MemberKind, ObjectType, Type};

pub struct Evaluated {
    pub value: Value,
    pub facts: Vec<Fact>,
    pub sinks: Vec<Sink>,
    pub instance: Option<Arc<Instance>>,
}

pub enum Fact {
    /// `segment` cannot be read from `receiver`, which is written `before`.
    Missed {
        receiver: Value,
        before: String,
        segment: Segment,
        miss: Miss,
        is_whole: bool,
    },
    /// Either spelling of a name that the schema leaves in snake_case.
    SnakeCase {
        span: Span,
        name: Text,
        is_camel: bool,
        is_refused: bool,
        binding: Option<Arc<Binding>>,
    },
    /// A value that is turned into text inside a string.
    Interpolated(Value),
    /// An object that lost its secrets, written as JSON.
    Serialized(Value),
    BadArgument {
        builtin: Builtin,
        value: Value,
        expected: &'static str,
    },
    BadOption {
        word: &'static Keyword,
        span: Span,
        value: Value,
        expected: &'static str,
    },
    MissingFile {
        span: Span,
        path: PathBuf,
        is_chart: bool,
        has_folder: bool,
    },
    Failed {
        span: Span,
        failure: Failure,
    },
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
    ComponentsTooDeep,
}

/// A place where values leave the program.
pub struct Sink {
    pub kind: SinkKind,
    pub subject: Option<Subject>,
    /// Every part of what is sent, the whole first.
    pub parts: Vec<SentPart>,
}

#[derive(Clone)]
pub enum SinkKind {
    Resource,
    Invoke(Arc<Invoke>),
    Output,
}

/// The resource type or function that a token names.
#[derive(Clone)]
pub struct Subject {
    pub token: Literal,
    pub kind: MemberKind,
    /// `None` for a malformed token.
    pub binding: Option<Arc<Binding>>,
    /// `None` with no schema to look in.
    pub lookup: Option<Lookup>,
    pub plugin: Option<usize>,
}

/// A resource as the engine would register it.
pub struct Instance {
    pub handle: Arc<Handle>,
    pub inputs: Value,
    pub options: Vec<(&'static Keyword, Value)>,
    /// The id, for a resource that is read and not created.
    pub read: Option<Value>,
    pub parent: Option<Text>,
    pub mock: Option<Value>,
    /// For a component written in YAML: its own run, and its outputs.
    pub expansion: Option<(super::Run, Value)>,
}

impl Subject {
    pub fn member(&self) -> Option<&Arc<Member>> {
        if let Some(Lookup::Found(member)) = &self.lookup { Some(member) } else { None }
    }

    pub fn is_unchecked(&self) -> bool {
        self.binding.is_some() && matches!(self.lookup, None | Some(Lookup::Damaged(_)))
    }
}

impl Sink {
    pub fn member(&self) -> Option<&Arc<Member>> {
        self.subject.as_ref()?.member()
    }

    pub fn binding(&self) -> Option<&Arc<Binding>> {
        self.subject.as_ref()?.binding.as_ref()
    }

    pub fn is_output(&self) -> bool {
        matches!(self.kind, SinkKind::Output)
    }

    /// What is sent, as a whole.
    pub fn value(&self) -> &Value {
        &self.parts[0].value
    }

    /// The part itself, then the parts that hold it.
    pub fn ancestry<'a>(&'a self, part: &'a SentPart) -> impl Iterator<Item = &'a SentPart> {
        std::iter::successors(Some(part), |part| part.parent.map(|parent| &self.parts[parent]))
    }

    /// The part's path from the top, as in `ingress[0].toPort`.
    pub fn path(&self, part: &SentPart) -> String {
        let steps: Vec<_> = self.ancestry(part).filter_map(|part| part.step.as_ref()).collect();
        steps.iter().rev().fold(String::new(), |path, step| step.after(&path))
    }
}
