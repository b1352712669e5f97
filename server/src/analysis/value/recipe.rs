//! How an unknown is computed, so that two versions of a program can tell whether theirs are the same.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Attribute, StringPiece, Supplier, Value, ValueKind};
use crate::base::Text;
use crate::syntax::interpolation::Accessor;

/// Each link of a chain of calls holds the reads of those before it, so they need a bound.
const MOST_READS: usize = 256;

/// It is made from secrets too, and must never be shown.
pub struct Recipe {
    /// Of all but which resources are read, since a rename changes their names.
    pub digest: u64,
    pub reads: Vec<Read>,
    /// How many steps of its attribute's path the digest covers.
    steps: usize,
}

/// Something that can change a value while the value's own text stays the same.
#[derive(Clone, PartialEq)]
pub enum Read {
    /// By the resource's key. With no path it is the resource itself.
    Output {
        resource: Text,
        path: Vec<Accessor>,
    },
    Config(Text),
    /// By its short token.
    Function(Text),
    /// By `fn::stackReference`.
    Export {
        stack: Text,
        output: Text,
    },
    /// What is lost to an error, or to a limit.
    Lost,
}

impl Attribute {
    /// All that decides it.
    pub fn trace(&self) -> Recipe {
        let mut tracer = Tracer::default();
        tracer.attribute(self);
        tracer.finish(self)
    }

    /// Notes that it stands for what `operation` makes of `operands`.
    pub fn computed<'a>(mut self, operation: &str, operands: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut tracer = Tracer::default();
        operation.hash(&mut tracer.hasher);
        if let (Supplier::Function(function), None) = (&self.of, &self.recipe) {
            tracer.read(&Read::Function(function.clone()));
        }
        let operands = Vec::from_iter(operands);
        if let (Supplier::Stack(stack), None, [_, output]) = (&self.of, &self.recipe, &operands[..])
            && let Some(output) = output.string()
        {
            tracer.read(&Read::Export { stack: stack.clone(), output: output.clone() });
        }
        for operand in operands {
            tracer.value(operand);
        }
        self.recipe = Some(Arc::new(tracer.finish(&self)));
        self
    }

    /// Keeps how `other` is computed, where this is only another name for it.
    pub fn standing_for(mut self, other: &Self) -> Self {
        if other.recipe.is_some() {
            self.recipe = Some(Arc::new(Recipe { steps: self.path.len(), ..other.trace() }));
        }
        self
    }
}

impl Value {
    /// As [`Attribute::computed`], for an unknown whose pieces do not tell that already.
    pub fn computed<'a>(mut self, operation: &str, operands: impl IntoIterator<Item = &'a Self>) -> Self {
        if let ValueKind::Unknown(unknown) = &mut self.kind
            && unknown.pieces.is_none()
        {
            let awaits = unknown.awaits.clone().computed(operation, operands);
            Arc::make_mut(unknown).awaits = awaits;
        }
        self
    }
}

#[derive(Default)]
struct Tracer {
    hasher: DefaultHasher,
    reads: Vec<Read>,
}

impl Tracer {
    fn finish(self, attribute: &Attribute) -> Recipe {
        Recipe { digest: self.hasher.finish(), reads: self.reads, steps: attribute.path.len() }
    }

    fn value(&mut self, value: &Value) {
        std::mem::discriminant(&value.kind).hash(&mut self.hasher);
        match &value.kind {
            ValueKind::Null => {}
            ValueKind::Bool(truth) => truth.hash(&mut self.hasher),
            ValueKind::Number(number) => number.to_bits().hash(&mut self.hasher),
            ValueKind::String(text) => text.hash(&mut self.hasher),
            ValueKind::List(list) => {
                list.items.len().hash(&mut self.hasher);
                for item in list.items.iter() {
                    self.value(item);
                }
            }
            ValueKind::Object(object) => {
                let mut fields = Vec::from_iter(object.fields.iter());
                fields.sort_by_key(|field| &field.name);
                fields.len().hash(&mut self.hasher);
                for field in fields {
                    field.name.hash(&mut self.hasher);
                    self.value(&field.value);
                }
            }
            ValueKind::Blob(builtin, argument) => {
                builtin.name().hash(&mut self.hasher);
                self.value(argument);
            }
            ValueKind::Resource(handle) => self.read(&Read::Output { resource: handle.key.clone(), path: Vec::new() }),
            ValueKind::Unknown(unknown) => match &unknown.pieces {
                Some(pieces) => pieces.iter().for_each(|piece| self.piece(piece)),
                None => self.gap(&unknown.awaits, 0),
            },
        }
    }

    fn piece(&mut self, piece: &StringPiece) {
        match piece {
            StringPiece::Text(text) => text.hash(&mut self.hasher),
            StringPiece::Gap { awaits: Some(awaits), escapes } => self.gap(awaits, *escapes),
            StringPiece::Gap { awaits: None, .. } => self.read(&Read::Lost),
        }
    }

    fn gap(&mut self, awaits: &Attribute, escapes: usize) {
        escapes.hash(&mut self.hasher);
        self.attribute(awaits);
    }

    fn attribute(&mut self, attribute: &Attribute) {
        if let Some(recipe) = &attribute.recipe {
            recipe.digest.hash(&mut self.hasher);
            for read in &recipe.reads {
                self.read(read);
            }
            return self.path(&attribute.path[recipe.steps..]);
        }

        match &attribute.of {
            Supplier::Resource(handle) => {
                self.read(&Read::Output { resource: handle.key.clone(), path: attribute.path.clone() });
            }
            Supplier::EncryptedConfig { ciphertext, .. } => ciphertext.hash(&mut self.hasher),
            Supplier::Config(key) => {
                key.hash(&mut self.hasher);
                self.read(&Read::Config(key.clone()));
            }
            Supplier::Fault | Supplier::Cycle(_) | Supplier::UnreadableFile | Supplier::JsonWithSecrets => {
                self.read(&Read::Lost);
            }
            _ => attribute.to_string().hash(&mut self.hasher),
        }
        self.path(&attribute.path);
    }

    /// `.name` and `["name"]` are one step.
    fn path(&mut self, path: &[Accessor]) {
        for step in path {
            match step {
                Accessor::Name(name) | Accessor::Quoted(name) => name.hash(&mut self.hasher),
                Accessor::Index(index) => index.hash(&mut self.hasher),
            }
        }
    }

    fn read(&mut self, read: &Read) {
        let is_new = !self.reads.contains(read);
        let read = if is_new && self.reads.len() >= MOST_READS { &Read::Lost } else { read };

        let place = self.reads.iter().position(|earlier| earlier == read).unwrap_or(self.reads.len());
        if place == self.reads.len() {
            self.reads.push(read.clone());
        }
        place.hash(&mut self.hasher);
    }
}
