//! Finds the packages and tokens that answer what was typed.

use std::sync::Arc;

use super::token::TokenForm;
use super::{Completer, Item, ItemKind};
use crate::ide::fuzzy::{self, Score};
use crate::schema::request::package_of;
use crate::schema::{MemberKind, Package};

/// More than a list can show. The editor asks again at each keystroke.
const MOST_TOKENS: usize = 80;

pub(super) struct TokenSearch<'a> {
    form: TokenForm,
    /// What was typed of the token itself.
    pub typed: &'a str,
    /// The packages that the project uses.
    pub in_use: Vec<String>,
    /// Those, and every other that needs no download, in order.
    pub known: Vec<String>,
    /// `aws:vpc` for `awsvpc`, since accepting a package leaves its colon out.
    with_colon: Option<String>,
}

pub(super) struct TokenMatch<'a> {
    /// In its short form, unless the long one is being typed.
    pub token: &'a str,
    /// `None` for a provider.
    pub package: Option<&'a Arc<Package>>,
    score: Score,
    is_package_unused: bool,
}

impl<'a> TokenSearch<'a> {
    pub fn new(completer: &Completer<'a>, form: TokenForm) -> Self {
        let in_use = completer.walker.packages.in_use();
        let mut known = [in_use.clone(), completer.view.schemas.names_at_hand(), vec!["pulumi".into()]].concat();
        known.sort();
        known.dedup();

        let typed = &completer.cursor.typed[form.prefix().len()..];
        let split = |name: &String| Some(format!("{name}:{}", typed.strip_prefix(name.as_str())?));
        let with_colon = known.iter().rev().find_map(split).filter(|_| !typed.contains(':'));
        Self { form, typed, in_use, known, with_colon }
    }

    pub fn provider_tokens(&self) -> Vec<String> {
        if self.form.kind() != MemberKind::Resource {
            return Vec::new();
        }
        self.known.iter().filter(|name| *name != "pulumi").map(|name| format!("pulumi:providers:{name}")).collect()
    }

    /// The packages' names, until one is typed out.
    pub fn package_items(&self) -> Vec<Item> {
        if self.typed.contains(':') {
            return Vec::new();
        }

        let mut items = Vec::new();
        for name in self.known.iter().filter(|name| name.starts_with(self.typed) && *name != self.typed) {
            let mut item = Item::new(format!("{}{name}:", self.form.prefix()), ItemKind::Package);
            // A value that ends in a colon does not parse.
            if matches!(self.form, TokenForm::Value(_)) {
                item.text.clone_from(name);
            }
            items.push(Item { detail: "package".into(), leads_on: true, ..item });
        }
        items
    }

    /// For each package that was not searched, an item that searches it for what was typed.
    pub fn further_searches(&self, searched: &[Arc<Package>]) -> Vec<Item> {
        if self.typed.is_empty() || !self.typed.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Vec::new();
        }

        let left_out = self.known.iter().filter(|name| searched.iter().all(|package| *package.name != ***name));
        let search = |name: &String| Item {
            detail: format!("search {name}"),
            leads_on: true,
            ..Item::new(format!("{name}:{}", self.typed), ItemKind::Package)
        };
        if matches!(self.form, TokenForm::Value(_)) { left_out.map(search).collect() } else { Vec::new() }
    }

    /// The tokens that best answer what was typed, in order.
    pub fn best<'t>(&self, packages: &'t [Arc<Package>], providers: &'t [String]) -> Vec<TokenMatch<'t>> {
        let mut found = Vec::new();
        for package in packages {
            let try_match = |token| self.try_match(token, Some(package));
            if self.typed.contains('/') || self.typed.contains(":index") {
                found.extend(package.tokens(self.form.kind()).filter_map(try_match));
            } else {
                found.extend(package.short_tokens(self.form.kind()).iter().map(String::as_str).filter_map(try_match));
            }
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
        let as_typed = fuzzy::score(self.typed, token)?;
        let with_colon = self.with_colon.as_ref().and_then(|typed| fuzzy::score(typed, token));
        let score = with_colon.map_or(as_typed, |score| score.min(as_typed));
        let is_package_unused = !self.in_use.iter().any(|name| name == package_of(token));
        Some(TokenMatch { token, package, score, is_package_unused })
    }
}
