//! The schemas that count at a place: a program may use one package in several versions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::View;
use super::view::DeclarationIn;
use crate::base::Span;
use crate::program::{PackageUse, Packages, Template, TokenUse, config_name};
use crate::schema::request::package_of;
use crate::schema::{Binding, Member, MemberKind, ObjectType, Property, token};

pub struct PackagesAt<'a> {
    view: &'a View<'a>,
    template: Option<&'a Arc<Template>>,
    at: Span,
}

impl<'a> PackagesAt<'a> {
    pub fn new(view: &'a View<'a>, at: Span) -> Self {
        Self { view, template: view.template_at(at), at }
    }

    /// The package of a token, in the version that the declaration at this place uses.
    pub fn binding(&self, token: &str) -> Arc<Binding> {
        let used = self.use_of(package_of(token));
        self.view.checked.analysis.catalog.binding(&used, self.view.schemas)
    }

    pub fn member(&self, token: &str, kind: MemberKind) -> Option<Arc<Member>> {
        if !token::is_well_formed(token) {
            return None;
        }
        self.binding(token).package()?.member(token, kind).found()
    }

    /// The names of the packages that the project uses or declares. The token being typed does not count.
    pub fn in_use(&self) -> Vec<String> {
        let Some(template) = self.template else { return Vec::new() };

        let mut names: BTreeSet<&str> = template.packages.names().collect();
        for TokenUse { token, .. } in template.token_uses() {
            if token.text.contains(':') && !token.span.contains(self.at) {
                names.insert(package_of(&token.text));
            }
        }
        names.into_iter().map(str::to_owned).collect()
    }

    /// What a stack file may set for a package.
    pub fn settings(&self, package: &str) -> Option<Arc<ObjectType>> {
        self.binding(package).package()?.config()
    }

    /// The setting that a stack file's key names, as `aws:region` does.
    pub fn setting(&self, key: &str) -> Option<Arc<Property>> {
        let name = config_name(key, &self.view.project().name);
        let (package, setting) = name.split_once(':')?;
        if !self.in_use().iter().any(|used| used == package) {
            return None;
        }
        self.settings(package)?.property(setting).cloned()
    }

    /// How the declaration at this place uses a package; failing that, how the rest of its template does.
    fn use_of(&self, package: &str) -> PackageUse {
        let Some(template) = self.template else { return Packages::default().find(package) };

        let mut nearest_first = self.own_token_uses().into_iter().chain(template.token_uses());
        match nearest_first.find(|each| package_of(&each.token.text) == package) {
            Some(token_use) => template.package_for(token_use),
            None => template.packages.find(package),
        }
    }

    fn own_token_uses(&self) -> Vec<TokenUse<'a>> {
        let Some(DeclarationIn { declaration, .. }) = self.view.declaration_at(self.at) else { return Vec::new() };
        let of_resource = declaration.resource().and_then(TokenUse::of_resource);
        let of_invokes = declaration.invokes.iter().map(|invoke| TokenUse::of_invoke(invoke));
        of_resource.into_iter().chain(of_invokes).collect()
    }
}
