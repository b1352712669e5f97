//! A program or component: its declarations, and what names and tokens mean in it.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::{ConfigKey, Declaration, Invoke, Literal, Options, PackageUse, Packages, Reference, Resource, config_name};
use crate::base::{FileId, Text};
use crate::schema::MemberKind;
use crate::schema::request::{package_of, parse_version};

/// A program, or one component of a plugin.
#[derive(Default)]
pub struct Template {
    pub file: FileId,
    /// Its name, if it is a component.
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
    /// The declaration that each name refers to.
    pub names: HashMap<Text, usize>,
    /// By package.
    pub default_providers: HashMap<Text, usize>,
}

/// What the first name in a `${...}` refers to.
pub enum Target {
    Pulumi,
    Declaration(usize),
    /// Only a stack could supply this key.
    Outside(Text),
}

/// The options that choose among the plugins of a package.
#[derive(PartialEq, Eq, Hash)]
pub struct PluginOptions {
    version: Option<Text>,
    download_url: Option<Text>,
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
        let Target::Declaration(index) = self.resolve(name) else { return None };
        Some(&self.declarations[index])
    }

    pub fn config_keys(&self) -> impl Iterator<Item = (&Declaration, &ConfigKey)> {
        self.evaluated_declarations().filter_map(|declaration| Some((declaration, declaration.config()?)))
    }

    pub fn references(&self) -> impl Iterator<Item = &Arc<Reference>> {
        self.declarations.iter().flat_map(|declaration| &declaration.references)
    }

    /// Every resource and invoke that names a token.
    pub fn token_uses(&self) -> impl Iterator<Item = TokenUse<'_>> {
        self.evaluated_declarations().flat_map(|declaration| {
            let resource = declaration.resource().and_then(TokenUse::of_resource);
            let invokes = declaration.invokes.iter().map(|invoke| TokenUse::of_invoke(invoke));
            resource.into_iter().chain(invokes)
        })
    }

    /// The provider resource that serves a resource or invoke, if the program has one.
    pub fn provider_of(&self, token_use: TokenUse) -> Option<&Declaration> {
        let package = package_of(&token_use.token.text);
        let provider = match token_use.options.get("provider") {
            Some(explicit) => self.declaration(explicit.bare_reference()?)?,
            // The runtime does not apply `defaultProvider` inside a component.
            None if self.component.is_some() => return None,
            None if token_use.takes_default => &self.declarations[*self.default_providers.get(package)?],
            None => return None,
        };

        if provider.resource()?.provides()? != package {
            return None;
        }
        Some(provider)
    }

    /// The package, and the version of it, that a resource or invoke is deployed with.
    pub fn package_for(&self, token_use: TokenUse) -> PackageUse {
        let PluginOptions { version, download_url } = self.plugin_options(token_use);
        let mut package = self.packages.find(package_of(&token_use.token.text));

        // With parameters, the option gives the version of the base plugin.
        if package.request.base.is_none()
            && let Some(version) = version.and_then(|text| parse_version(&text))
        {
            package.request.version = Some(version);
        }
        if let Some(url) = download_url {
            package.request.download_url = Some(url.to_string());
        }
        package
    }

    /// A resource's or invoke's own, else those of its provider.
    pub fn plugin_options(&self, token_use: TokenUse) -> PluginOptions {
        let provider = self.provider_of(token_use).and_then(Declaration::resource);
        let option = |name| token_use.options.string(name).or_else(|| provider?.options.string(name)).cloned();
        PluginOptions { version: option("version"), download_url: option("pluginDownloadURL") }
    }

    fn evaluated_declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| !declaration.is_shadowed)
    }
}

/// What decides the package of a resource or invoke.
#[derive(Clone, Copy)]
pub struct TokenUse<'a> {
    pub token: &'a Literal,
    pub options: &'a Options,
    pub kind: MemberKind,
    /// Whether a `defaultProvider` serves it when it names no provider.
    pub takes_default: bool,
}

impl<'a> TokenUse<'a> {
    pub fn of_resource(resource: &'a Resource) -> Option<Self> {
        Some(Self {
            token: resource.token.as_ref()?,
            options: &resource.options,
            kind: MemberKind::Resource,
            takes_default: resource.provides().is_none(),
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
