//! What is wrong with a project whatever the schemas say. The rules word these.

use std::io;
use std::path::PathBuf;

use super::Literal;
use super::language::Record;
use crate::base::Span;
use crate::syntax::interpolation::Malformed;
use crate::syntax::validation::Violation;

pub enum LoadProblem {
    /// `subject` must be `expected`.
    Shape {
        span: Span,
        area: Area,
        subject: String,
        expected: &'static str,
    },
    /// The CLI refuses the project file or a stack file.
    Refused(Violation),
    Alias(Span),
    /// An alias, where those are allowed, that is undefined or expands too far.
    BadAlias(Span),
    KeyNotString(Span),
    NoType(Literal),
    /// A resource's field, indented as if it were a resource; `owner` is the one before it.
    Outdented {
        field: Literal,
        owner: Literal,
    },
    UnknownField {
        field: Literal,
        record: &'static Record,
    },
    /// The engine reads it as `right`.
    Miscased {
        written: Literal,
        right: &'static str,
    },
    UnknownBuiltin(Literal),
    /// A built-in with other keys beside it, which makes it plain data.
    CrowdedBuiltin {
        key: Literal,
        sibling: Literal,
    },
    Malformed {
        span: Span,
        fault: Malformed,
    },
    /// `first` is `None` for the reserved name `pulumi`.
    DuplicateName {
        later: Literal,
        first: Option<(Span, &'static str)>,
    },
    /// The members in the order of their references, from the first in the source.
    Cycle(Vec<Literal>),
    Compiler(Span),
    /// The project file is input to a templating tool, as its name shows.
    ForeignTemplate(Span),
    /// A section of the project file that is not run, since another file holds the program.
    IgnoredSection {
        section: Literal,
        program: String,
    },
    /// A file or folder that is not read, though it belongs to the project or seems to.
    Skipped {
        span: Span,
        path: PathBuf,
        reason: SkipReason,
    },
    /// The folder of a local package is not there, and nothing suggests that a build makes it.
    MissingPackage {
        span: Span,
        path: PathBuf,
        near: Option<String>,
    },
    /// A plugin's own package, whose `folder` is not where its path leads from the project, as the CLI follows it.
    PathFromPlugin {
        name: Literal,
        span: Span,
        folder: PathBuf,
    },
    /// A config value in JSON that has too many parts to be evaluated.
    ConfigTooLarge(Span),
}

pub enum SkipReason {
    Unreadable(io::Error),
    /// As [`Self::Unreadable`], in the search for package declarations.
    NotSearched(io::Error),
    BrokenLink,
    /// The folder or binary of a local package is not there.
    Missing,
    /// Pulumi reads this file in its place.
    Superseded(PathBuf),
}

impl LoadProblem {
    pub(super) fn shape(span: Span, area: Area, subject: impl Into<String>, expected: &'static str) -> Self {
        Self::Shape { span, area, subject: subject.into(), expected }
    }

    /// A [`Self::Shape`] whose subject is the key `name`.
    pub(super) fn shape_of_key(span: Span, area: Area, name: &str, expected: &'static str) -> Self {
        Self::shape(span, area, format!("`{name}`"), expected)
    }
}

/// The part of the language in which something has the wrong shape.
#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    Project,
    Structure,
    Builtin,
    Option,
}
