//! Completion of packages, and of resource and function tokens.

use std::sync::Arc;

use super::keys::ValuePlace;
use super::{Completer, Completions, Item, ItemKind};
use crate::ide::Docs;
use crate::ide::fuzzy::{self, Score};
use crate::schema::request::package_of;
use crate::schema::{MemberKind, Package};

/// More than a list can show. The editor asks again at each keystroke.
const MOST_TOKENS: usize = 80;

/// How the token at the cursor is written.
#[derive(Clone, Copy)]
pub(super) enum TokenForm {
    /// As the value of `type` or `function`.
    Value(MemberKind),
    /// As a key, after `fn::`.
    ShortInvoke,
}

impl TokenForm {
    fn kind(self) -> MemberKind {
        match self {
            Self::Value(kind) => kind,
            Self::ShortInvoke => MemberKind::Function,
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Value(_) => "",
            Self::ShortInvoke => "fn::",
        }
    }
}

impl Completer<'_> {
    pub(super) fn tokens(&self, form: TokenForm) -> Completions {
        let search = TokenSearch::new(self, form);
        let packages = self.schemas_of(search.packages_to_search());
        let providers = search.provider_tokens();

        let mut items = search.package_items();
        for candidate in search.best(&packages, &providers) {
            let item = self.token_item(&candidate, form);
            items.push(match form {
                TokenForm::Value(_) => item,
                TokenForm::ShortInvoke => self.with_colon(item, ValuePlace::Below),
            });
        }
        Completions { chosen_for: Some(self.cursor.typed.clone()), ..self.offer(items) }
    }

    fn schemas_of(&self, names: &[String]) -> Vec<Arc<Package>> {
        names.iter().filter_map(|name| self.walker.packages.binding(name).package().cloned()).collect()
    }

    fn token_item(&self, candidate: &TokenMatch, form: TokenForm) -> Item {
        let kind = if form.kind() == MemberKind::Function { ItemKind::Function } else { ItemKind::Resource };
        let item = Item::new(format!("{}{}", form.prefix(), candidate.token), kind);
        let Some(package) = candidate.package else { return item };
        let Some(member) = package.member(candidate.token, form.kind()).found() else { return item };

        Item {
            detail: package.title(),
            is_deprecated: member.deprecation.is_some(),
            snippet: self.with_required_inputs(&item.label, &member, form),
            docs: Some(Docs::Member { member, package: package.clone() }),
            ..item
        }
    }
}

struct TokenSearch<'a> {
    form: TokenForm,
    /// What was typed of the token itself.
    typed: &'a str,
    /// The packages that the project uses.
    in_use: Vec<String>,
    /// Those, and every other that needs no download, in order.
    known: Vec<String>,
}

struct TokenMatch<'a> {
    /// In its short form.
    token: &'a str,
    /// `None` for a provider.
    package: Option<&'a Arc<Package>>,
    score: Score,
    is_package_unused: bool,
}

impl<'a> TokenSearch<'a> {
    fn new(completer: &Completer<'a>, form: TokenForm) -> Self {
        let in_use = completer.walker.packages.in_use();
        let mut known = [in_use.clone(), completer.view.schemas.names_at_hand(), vec!["pulumi".into()]].concat();
        known.sort();
        known.dedup();
        Self { form, typed: &completer.cursor.typed[form.prefix().len()..], in_use, known }
    }

    fn packages_to_search(&self) -> &[String] {
        if let Some((written, _)) = self.typed.split_once(':')
            && let Some(name) = self.known.iter().find(|name| *name == written)
        {
            return std::slice::from_ref(name);
        }
        if self.typed.is_empty() { &self.in_use } else { &self.known }
    }

    fn provider_tokens(&self) -> Vec<String> {
        if self.form.kind() != MemberKind::Resource {
            return Vec::new();
        }
        self.known.iter().filter(|name| *name != "pulumi").map(|name| format!("pulumi:providers:{name}")).collect()
    }

    /// The packages' names, until one is typed out.
    fn package_items(&self) -> Vec<Item> {
        if self.typed.contains(':') {
            return Vec::new();
        }

        let mut items = Vec::new();
        for name in self.known.iter().filter(|name| name.starts_with(self.typed)) {
            let label = format!("{}{name}:", self.form.prefix());
            items.push(Item { detail: "package".into(), ..Item::new(label, ItemKind::Package) });
        }
        items
    }

    /// The tokens that best answer what was typed, in order.
    fn best<'t>(&self, packages: &'t [Arc<Package>], providers: &'t [String]) -> Vec<TokenMatch<'t>> {
        let mut found = Vec::new();
        for package in packages {
            let tokens = package.short_tokens(self.form.kind());
            found.extend(tokens.iter().filter_map(|token| self.try_match(token, Some(package))));
        }
        found.extend(providers.iter().filter_map(|token| self.try_match(token, None)));

        // A provider has thousands of tokens, so only those that are kept are sorted.
        let rank = |each: &TokenMatch<'t>| (each.score, each.is_package_unused, each.token.len(), each.token);
        if found.len() > MOST_TOKENS {
            found.select_nth_unstable_by_key(MOST_TOKENS, rank);
            found.truncate(MOST_TOKENS);
        }
        found.sort_by_key(rank);
        found
    }

    fn try_match<'t>(&self, token: &'t str, package: Option<&'t Arc<Package>>) -> Option<TokenMatch<'t>> {
        let score = fuzzy::score(self.typed, token)?;
        let is_package_unused = !self.in_use.iter().any(|name| name == package_of(token));
        Some(TokenMatch { token, package, score, is_package_unused })
    }
}
