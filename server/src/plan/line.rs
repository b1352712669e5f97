//! A line of a plan or of a difference, with what a terminal or an editor needs to colour it and to link it.

use serde::Serialize;

const INDENT: &str = "    ";

#[derive(Default)]
pub struct Line {
    pub depth: usize,
    /// Empty for a blank line.
    pub parts: Vec<Part>,
    pub subject: Option<Subject>,
}

#[derive(Serialize)]
pub struct Part {
    pub kind: PartKind,
    pub text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PartKind {
    Plain,
    Title,
    Create,
    Read,
    Update,
    Replace,
    Delete,
    Warning,
    Error,
    Name,
    Value,
    Unknown,
    Secret,
}

/// What a line is about: something that is declared, and the keys and indices that lead into it.
#[derive(Clone)]
pub struct Subject {
    pub owner: Owner,
    pub path: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    /// By its key.
    Resource(String),
    /// By its path in the program.
    Invoke(String),
    Output(String),
}

/// Colours a text by its sign: `+`, `-`, `~` or `!`.
pub type Paint = fn(char, &str) -> String;

pub fn render(lines: &[Line], paint: Paint) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str(&line.indent());
        for part in &line.parts {
            match part.kind.sign() {
                Some(sign) => text.push_str(&paint(sign, &part.text)),
                None => text.push_str(&part.text),
            }
        }
        text.push('\n');
    }
    text
}

impl Line {
    pub fn new(depth: usize, kind: PartKind, text: impl Into<String>) -> Self {
        Self { depth, ..Self::default() }.and(kind, text)
    }

    pub fn and(mut self, kind: PartKind, text: impl Into<String>) -> Self {
        self.parts.push(Part { kind, text: text.into() });
        self
    }

    pub fn about(self, subject: Option<Subject>) -> Self {
        Self { subject, ..self }
    }

    pub fn indent(&self) -> String {
        INDENT.repeat(self.depth)
    }
}

impl PartKind {
    pub fn of_sign(sign: char) -> Self {
        match sign {
            '+' => Self::Create,
            '>' => Self::Read,
            '~' => Self::Update,
            '!' => Self::Replace,
            '-' => Self::Delete,
            _ => Self::Plain,
        }
    }

    fn sign(self) -> Option<char> {
        match self {
            Self::Create => Some('+'),
            Self::Update => Some('~'),
            Self::Replace | Self::Warning => Some('!'),
            Self::Delete => Some('-'),
            _ => None,
        }
    }
}

impl Subject {
    pub fn new(owner: Owner) -> Self {
        Self { owner, path: Vec::new() }
    }

    pub fn then(&self, step: impl Into<String>) -> Self {
        let mut longer = self.clone();
        longer.path.push(step.into());
        longer
    }
}
