//! What a program or component declares: config keys, variables, resources and outputs.

use std::sync::Arc;

use super::language::Keyword;
use super::{Call, ConfigKey, Expr, Invoke, Literal, Reference};
use crate::base::{Span, Text};
use crate::schema::token;

pub struct Declaration {
    /// For a config key, without the project's namespace.
    pub name: Text,
    /// The key without its quotes.
    pub key: Span,
    pub span: Span,
    pub body: Body,
    pub references: Vec<Arc<Reference>>,
    pub invokes: Vec<Arc<Invoke>>,
    pub calls: Vec<Arc<Call>>,
    /// Indices of the declarations that must be evaluated first.
    pub dependencies: Vec<usize>,
    /// Whether its value can differ between stacks.
    pub varies: bool,
    /// The engine never evaluates it, since something else has its name.
    pub is_shadowed: bool,
}

pub enum Body {
    Config(Box<ConfigKey>),
    Variable(Expr),
    Resource(Box<Resource>),
    Output(Expr),
    /// `pulumi.requiredVersion`
    Setting(Expr),
}

#[derive(Default)]
pub struct Resource {
    pub token: Option<Literal>,
    pub name: Option<Literal>,
    pub is_default_provider: bool,
    pub properties: Option<Expr>,
    pub options: Options,
    pub get_key: Option<Span>,
    pub get_id: Option<Expr>,
    pub get_state: Option<Expr>,
    /// Keys that a resource does not have. They may be its properties, written in the wrong place.
    pub strays: Vec<Literal>,
    /// A reported fault may be why something is missing.
    pub is_partial: bool,
}

/// Each option with the span of its key, and its value.
#[derive(Debug, Default)]
pub struct Options(pub Vec<(&'static Keyword, Span, Expr)>);

impl Declaration {
    pub fn resource(&self) -> Option<&Resource> {
        if let Body::Resource(resource) = &self.body { Some(resource) } else { None }
    }

    pub fn config(&self) -> Option<&ConfigKey> {
        if let Body::Config(key) = &self.body { Some(key) } else { None }
    }

    /// The keys by which a stack can set it, in the order that the engine tries them.
    pub fn stack_keys(&self) -> impl Iterator<Item = &Text> {
        std::iter::once(&self.name).chain(self.config().and_then(|key| key.stack_name.as_ref()))
    }

    /// Whether `${...}` can refer to it.
    pub fn is_named(&self) -> bool {
        !matches!(self.body, Body::Output(_) | Body::Setting(_))
    }

    pub fn noun(&self) -> &'static str {
        match self.body {
            Body::Config(_) => "config key",
            Body::Variable(_) => "variable",
            Body::Resource(_) => "resource",
            Body::Output(_) => "output",
            Body::Setting(_) => "setting",
        }
    }
}

impl Resource {
    pub fn is_read(&self) -> bool {
        self.get_id.is_some() || self.get_state.is_some()
    }

    pub fn is_stack_reference(&self) -> bool {
        self.token.as_ref().is_some_and(|token| &*token.text == token::STACK_REFERENCE)
    }

    /// For a provider resource, its package.
    pub fn provides(&self) -> Option<&str> {
        self.token.as_ref()?.text.strip_prefix(token::PROVIDER_PREFIX)
    }
}

impl Options {
    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.0.iter().find(|(keyword, ..)| keyword.name == name).map(|(.., value)| value)
    }

    pub fn string(&self, name: &str) -> Option<&Text> {
        self.get(name)?.string()
    }
}
