//! A program or component, and what it declares.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::language::Keyword;
use super::{Call, ConfigKey, Expr, Invoke, Literal, PackageUse, Packages, Reference, config_name};
use crate::base::{FileId, Span, Text};
use crate::schema::MemberKind;
use crate::schema::request::{package_of, parse_version};

/// A program, or one component of a plugin.
#[derive(Default)]
pub struct Template {
    pub file: FileId,
    pub component: Option<Literal>,
    pub description: Option<Text>,
    /// The namespace of its own config keys.
    pub project: Text,
    /// The folder of its file.
    pub folder: PathBuf,
    pub packages: Arc<Packages>,
    /// In the order of the source.
    pub declarations: Vec<Declaration>,
    /// Indices of declarations, each after those that it depends on.
    pub order: Vec<usize>,
    pub names: HashMap<Text, usize>,
    /// By package.
    pub default_providers: HashMap<Text, usize>,
}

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
    pub get_id: Option<Expr>,
    pub get_state: Option<Expr>,
    /// Keys that a resource does not have. They may be its properties, written in the wrong place.
    pub strays: Vec<Literal>,
    /// A reported fault may be why something is missing.
    pub is_partial: bool,
}

#[derive(Debug, Default)]
pub struct Options(pub Vec<(&'static Keyword, Span, Expr)>);

pub enum Target {
    Pulumi,
    Declaration(usize),
    /// Only a stack could supply this key.
    Outside(Text),
}

impl Options {
    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.0.iter().find(|(word, ..)| word.name == name).map(|(.., value)| value)
    }

    pub fn string(&self, name: &str) -> Option<&Text> {
        self.get(name)?.string()
    }
}

impl Resource {
    pub fn is_read(&self) -> bool {
        self.get_id.is_some() || self.get_state.is_some()
    }

    /// For a provider resource, its package.
    pub fn provides(&self) -> Option<&str> {
        self.token.as_ref()?.text.strip_prefix("pulumi:providers:")
    }
}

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

impl Template {
    pub fn resolve(&self, name: &str) -> Target {
        if name == "pulumi" {
            return Target::Pulumi;
        }
        if let Some(&index) = self.names.get(name) {
            return Target::Declaration(index);
        }
        let key = config_name(name, &self.project);
        match self.names.get(&key) {
            Some(&index) if self.declarations[index].config().is_some() => Target::Declaration(index),
            _ => Target::Outside(key),
        }
    }

    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        if let Target::Declaration(index) = self.resolve(name) { Some(&self.declarations[index]) } else { None }
    }

    pub fn config_keys(&self) -> impl Iterator<Item = (&Declaration, &ConfigKey)> {
        let live = self.declarations.iter().filter(|declaration| !declaration.is_shadowed);
        live.filter_map(|declaration| Some((declaration, declaration.config()?)))
    }

    pub fn references(&self) -> impl Iterator<Item = &Arc<Reference>> {
        self.declarations.iter().flat_map(|declaration| &declaration.references)
    }

    /// Every resource and invoke that names a token.
    pub fn token_uses(&self) -> impl Iterator<Item = TokenUse<'_>> {
        self.declarations.iter().filter(|declaration| !declaration.is_shadowed).flat_map(|declaration| {
            let own = declaration.resource().and_then(TokenUse::of_resource);
            own.into_iter().chain(declaration.invokes.iter().map(|invoke| TokenUse::of_invoke(invoke)))
        })
    }

    /// The provider resource that serves a resource or invoke, if the program has one.
    pub fn provider_of(&self, node: TokenUse) -> Option<&Declaration> {
        let package = package_of(&node.token.text);
        match node.options.get("provider") {
            Some(explicit) => self.declaration(explicit.bare_reference()?),
            None => Some(&self.declarations[*self.default_providers.get(package).filter(|_| node.takes_default)?]),
        }
        .filter(|provider| provider.resource().and_then(Resource::provides) == Some(package))
    }

    /// The package, and the version of it, that a resource or invoke is deployed with.
    pub fn package_for(&self, node: TokenUse) -> PackageUse {
        let provider = self.provider_of(node).and_then(Declaration::resource).map(|provider| &provider.options);
        let option = |name| node.options.string(name).or_else(|| provider?.string(name));
        let mut used = self.packages.find(package_of(&node.token.text));
        let request = &mut used.request;
        // With parameters, the option gives the version of the base plugin.
        if let Some(version) = option("version").and_then(|text| parse_version(text)).filter(|_| request.base.is_none())
        {
            request.version = Some(version);
        }
        if let Some(url) = option("pluginDownloadURL") {
            request.download_url = Some(url.to_string());
        }
        used
    }
}

/// What decides the package of a resource or invoke.
#[derive(Clone, Copy)]
pub struct TokenUse<'a> {
    pub token: &'a Literal,
    pub options: &'a Options,
    pub kind: MemberKind,
    pub takes_default: bool,
}

impl<'a> TokenUse<'a> {
    pub fn of_resource(resource: &'a Resource) -> Option<Self> {
        let takes_default = resource.provides().is_none();
        Some(Self {
            token: resource.token.as_ref()?,
            options: &resource.options,
            kind: MemberKind::Resource,
            takes_default,
        })
    }

    pub fn of_invoke(invoke: &'a Invoke) -> Self {
        Self {
            token: &invoke.token,
            options: &invoke.options,
            kind: MemberKind::Function,
            takes_default: invoke.is_variable,
        }
    }
}
