//! Values that are not known before a deployment, and strings that are known in part.

use std::fmt;
use std::sync::Arc;

use super::{Attribute, VALUE_WEIGHT, Value, ValueKind};
use crate::analysis::go;

#[derive(Clone)]
pub struct Unknown {
    /// The first thing that it waits for.
    pub awaits: Attribute,
    /// For a string that is partly known.
    pub pieces: Option<Arc<Pieces>>,
}

/// A string as its known text and the gaps in it.
#[derive(Default)]
pub struct Pieces {
    pieces: Vec<StringPiece>,
    size: usize,
}

#[derive(Clone)]
pub enum StringPiece {
    Text(String),
    Gap {
        /// `None` for a resource or an asset, which prints as the runtime's own data.
        awaits: Option<Attribute>,
        /// How many times what fills it is escaped as a JSON string.
        escapes: usize,
    },
}

impl Unknown {
    pub(super) fn size(&self) -> usize {
        self.pieces.as_ref().map_or(0, |pieces| pieces.size)
    }

    /// All that it is known to wait for.
    pub fn awaited(&self) -> impl Iterator<Item = &Attribute> {
        let in_gaps = self.pieces.iter().flat_map(|pieces| pieces.iter()).filter_map(|piece| match piece {
            StringPiece::Gap { awaits, .. } => awaits.as_ref(),
            StringPiece::Text(_) => None,
        });
        std::iter::once(&self.awaits).chain(in_gaps)
    }
}

impl Pieces {
    pub fn iter(&self) -> impl Iterator<Item = &StringPiece> {
        self.pieces.iter()
    }

    pub fn push_text(&mut self, text: &str) {
        self.size += text.len();
        match self.pieces.last_mut() {
            Some(StringPiece::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push(StringPiece::Text(text.to_owned())),
        }
    }

    /// Appends a value whose text is not known: its own pieces, else one gap.
    pub fn push_unknown(&mut self, value: &Value) {
        match value.pieces() {
            Some(inner) => inner.iter().for_each(|piece| self.push(piece.clone())),
            None => self.push(StringPiece::Gap { awaits: value.waits_for().cloned(), escapes: 0 }),
        }
    }

    /// Appends `inner` as a JSON string.
    pub fn push_quoted(&mut self, inner: &Self) {
        self.push_text("\"");
        for piece in inner.iter() {
            self.push(match piece {
                StringPiece::Text(text) => StringPiece::Text(escape(text)),
                StringPiece::Gap { awaits, escapes } => {
                    StringPiece::Gap { awaits: awaits.clone(), escapes: escapes + 1 }
                }
            });
        }
        self.push_text("\"");
    }

    fn push(&mut self, piece: StringPiece) {
        match piece {
            StringPiece::Text(text) => self.push_text(&text),
            StringPiece::Gap { .. } => {
                self.size += VALUE_WEIGHT;
                self.pieces.push(piece);
            }
        }
    }

    /// The whole text, if there is no gap.
    pub fn known_text(&self) -> Option<&str> {
        match &self.pieces[..] {
            [] => Some(""),
            [StringPiece::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The bytes that JSON's escapes would add to the known text.
    pub fn escape_bytes(&self) -> usize {
        self.iter().map(|piece| if let StringPiece::Text(text) = piece { go::escape_bytes(text) } else { 0 }).sum()
    }
}

/// The text, with `${...}` for each gap.
impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in self.iter() {
            match piece {
                StringPiece::Text(text) => f.write_str(text)?,
                StringPiece::Gap { awaits, escapes } => {
                    let name = gap_label(awaits.as_ref());
                    write!(f, "${{{}}}", escaped(&name, *escapes))?;
                }
            }
        }
        Ok(())
    }
}

/// What a plan writes between `${` and `}` for a gap.
pub fn gap_label(awaits: Option<&Attribute>) -> String {
    awaits.map_or("an object".into(), Attribute::to_string)
}

/// `text` as it stands in a JSON string that lies `times` deep.
pub fn escaped(text: &str, times: usize) -> String {
    (0..times).fold(text.to_owned(), |text, _| escape(&text))
}

/// `text` as it stands between the quotes of a JSON string.
fn escape(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

impl ValueKind {
    pub fn unknown(awaits: Attribute) -> Self {
        Self::Unknown(Arc::new(Unknown { awaits, pieces: None }))
    }
}

impl Value {
    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let ValueKind::Unknown(unknown) = &self.kind { Some(unknown) } else { None }
    }

    pub fn is_unknown(&self) -> bool {
        self.as_unknown().is_some()
    }

    pub fn pieces(&self) -> Option<&Pieces> {
        self.as_unknown()?.pieces.as_deref()
    }

    /// The first thing that it, or a part of it, waits for.
    pub fn waits_for(&self) -> Option<&Attribute> {
        match &self.kind {
            ValueKind::Unknown(unknown) => Some(&unknown.awaits),
            ValueKind::Blob(_, argument) => argument.waits_for(),
            _ => self.children().find(|child| child.summary().has_unknown)?.waits_for(),
        }
    }
}
