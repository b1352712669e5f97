//! What is known of a value besides its content. Most values have none of this, so it is kept apart.

use std::sync::Arc;

use super::{Attribute, Handle, Value, ValueKind};
use crate::analysis::Export;
use crate::base::{Span, Text};
use crate::program::Reference;
use crate::schema::secrets::NestedSecret;
use crate::schema::{Binding, Type};

#[derive(Clone, Default)]
pub(super) struct Annotations {
    schema_type: Option<SchemaType>,
    read_from: Option<Attribute>,
    dropped_secrets: Option<Arc<DroppedSecrets>>,
    exposes: Option<Attribute>,
    document: Option<Value>,
    handover: Option<Arc<Handover>>,
    export: Option<Arc<Export>>,
    is_go_integer: bool,
}

/// A type that a schema or declaration gives, rather than the content. An unknown always has one.
#[derive(Clone)]
pub struct SchemaType {
    pub ty: Type,
    pub binding: Option<Arc<Binding>>,
    pub certainty: Certainty,
    /// Whether a field on the way to the value is optional.
    pub may_be_absent: bool,
}

/// How far the content of a value with a [`SchemaType`] can be trusted.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// A guess that an output echoes the input of its name.
    Guess,
    /// A mock's or a function's true answer.
    Answer,
}

/// The secrets that the runtime drops when an output object is read whole.
pub struct DroppedSecrets {
    /// The reference that read it, and the type that it had there.
    pub reference: Arc<Reference>,
    pub read_type: Type,
    /// Empty if the value is itself one of them.
    pub secrets: Arc<[NestedSecret]>,
    pub is_certain: bool,
}

/// How a value entered a component.
pub struct Handover {
    /// The key of the resource that uses the component.
    pub user: Text,
    /// What the caller wrote, and where to report a fault in it.
    pub given: Span,
    pub site: Span,
    /// The input's declaration.
    pub input: Span,
    /// Whether the input is declared as a number or a boolean, so that the caller cannot give text.
    pub refuses_text: bool,
    /// How the caller got it, if that is a component too.
    pub before: Option<Arc<Handover>>,
}

impl SchemaType {
    pub fn of(ty: Type) -> Self {
        Self { ty, binding: None, certainty: Certainty::Guess, may_be_absent: false }
    }
}

impl Handover {
    /// Whether it leads into this use of a component, or into one that holds it.
    pub fn leads_into(&self, user: &Handle) -> bool {
        user.key.strip_prefix(&*self.user).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl Value {
    fn annotate(mut self, change: impl FnOnce(&mut Annotations)) -> Self {
        change(Arc::make_mut(self.annotations.get_or_insert_default()));
        self
    }

    pub fn schema_type(&self) -> Option<&SchemaType> {
        self.annotations.as_ref()?.schema_type.as_ref()
    }

    pub fn with_type(self, schema_type: SchemaType) -> Self {
        self.annotate(|all| all.schema_type = Some(schema_type))
    }

    pub fn ty(&self) -> Option<&Type> {
        self.schema_type().map(|schema_type| &schema_type.ty)
    }

    /// Whether its content is only what a provider will probably answer.
    pub fn is_guessed(&self) -> bool {
        self.schema_type().is_some_and(|schema_type| schema_type.certainty == Certainty::Guess)
    }

    /// The package whose schema describes it.
    pub fn binding(&self) -> Option<&Arc<Binding>> {
        match &self.kind {
            ValueKind::Resource(handle) => handle.binding.as_ref(),
            _ => self.schema_type()?.binding.as_ref(),
        }
    }

    /// The output of a resource or function that it is, whether or not its content is known.
    pub fn read_from(&self) -> Option<&Attribute> {
        self.annotations.as_ref()?.read_from.as_ref()
    }

    pub fn with_read_from(self, read_from: Option<Attribute>) -> Self {
        self.annotate(|all| all.read_from = read_from)
    }

    /// What it waits for, else what it is read from.
    pub fn attribute(&self) -> Option<&Attribute> {
        self.as_unknown().map(|unknown| &unknown.awaits).or(self.read_from())
    }

    /// What it is in the stack that exports it, if it is read from one of the repository.
    pub fn export(&self) -> Option<&Export> {
        self.annotations.as_ref()?.export.as_deref()
    }

    pub fn with_export(self, export: Export) -> Self {
        self.annotate(|all| all.export = Some(Arc::new(export)))
    }

    pub fn dropped_secrets(&self) -> Option<&Arc<DroppedSecrets>> {
        self.annotations.as_ref()?.dropped_secrets.as_ref()
    }

    pub fn with_dropped_secrets(self, dropped: Option<Arc<DroppedSecrets>>) -> Self {
        self.annotate(|all| all.dropped_secrets = dropped)
    }

    /// A function's secret output that it is, or is made from.
    pub fn exposes(&self) -> Option<&Attribute> {
        self.annotations.as_ref()?.exposes.as_ref()
    }

    pub fn with_exposure(self, exposes: Option<Attribute>) -> Self {
        if exposes.is_none() && self.exposes().is_none() {
            return self;
        }
        self.annotate(|all| all.exposes = exposes)
    }

    /// For a string that holds JSON, the tree that it encodes, with the places of its parts.
    pub fn document(&self) -> Option<&Self> {
        self.annotations.as_ref()?.document.as_ref()
    }

    pub fn with_document(self, document: Self) -> Self {
        self.annotate(|all| all.document = Some(document))
    }

    /// The same value in another encoding: as secret as before, but no longer a document or an output as it stands.
    pub fn recoded(self, text: Text, span: Span) -> Self {
        let mut recoded = self.via(span);
        recoded.kind = ValueKind::String(text);
        if recoded.annotations.is_none() {
            return recoded;
        }
        recoded.annotate(|all| (all.document, all.read_from, all.export) = (None, None, None))
    }

    /// Whether the runtime holds it as an integer, not a float. What has been sent anywhere comes back as a float.
    pub fn is_go_integer(&self) -> bool {
        self.annotations
            .as_ref()
            .is_some_and(|all| all.is_go_integer && all.read_from.is_none() && all.handover.is_none())
    }

    pub fn into_go_integer(self) -> Self {
        self.annotate(|all| all.is_go_integer = true)
    }

    pub fn handover(&self) -> Option<&Arc<Handover>> {
        self.annotations.as_ref()?.handover.as_ref()
    }

    /// Its own handover, else that of the first part of it that has one.
    pub fn handover_within(&self) -> Option<&Arc<Handover>> {
        self.handover().or_else(|| self.children().find(|child| child.summary().has_handover)?.handover_within())
    }

    pub fn with_handover(self, handover: Arc<Handover>) -> Self {
        self.annotate(|all| all.handover = Some(handover))
    }

    /// Notes that it is a part of, or made from, what came by `handover`.
    pub fn inheriting(self, handover: Option<&Arc<Handover>>) -> Self {
        match handover {
            Some(handover) if self.handover().is_none() => self.with_handover(handover.clone()),
            _ => self,
        }
    }
}
