//! Completion of packages, and of resource and function tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::shape::Shape;
use super::{Completer, Completions, Item, ItemKind};
use crate::ide::Docs;
use crate::ide::fuzzy::{self, Score};
use crate::schema::request::package_of;
use crate::schema::{Member, MemberKind, Package, SchemaAtHand};

/// More than a list can show. The editor asks again at each keystroke.
const MOST_TOKENS: usize = 80;

/// Schemas of this size in all are indexed in less time than a keystroke takes.
const TRIFLING_BYTES: u64 = 64 * 1024;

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
        let packages = self.packages_to_search(&search);
        let providers = search.provider_tokens();

        let mut items = search.package_items();
        items.extend(search.best(&packages, &providers).iter().map(|candidate| self.token_item(candidate, form)));
        Completions { chosen_for: Some(self.cursor.typed.clone()), ..self.offer(items) }
    }

    /// The package that the typed text names; else those in use, and the others that need no indexing.
    fn packages_to_search(&self, search: &TokenSearch) -> Vec<Arc<Package>> {
        let schemas = self.view.schemas;
        let bound = |name: &str| self.walker.packages.binding(name).package().cloned();
        if let Some((written, _)) = search.typed.split_once(':')
            && search.known.iter().any(|name| name == written)
        {
            return bound(written).into_iter().collect();
        }

        let mut packages: Vec<_> = search.in_use.iter().filter_map(|name| bound(name)).collect();
        if search.typed.is_empty() {
            return packages;
        }

        let costs = indexing_costs(schemas.inventory());
        let is_trifling = search.in_use.is_empty() && costs.values().sum::<u64>() <= TRIFLING_BYTES;
        for name in search.known.iter().filter(|name| !search.in_use.contains(name)) {
            match costs.get(name) {
                None => packages.extend(bound(name)),
                Some(&cost) if cost == 0 || is_trifling || search.typed.starts_with(name) => {
                    packages.extend(schemas.at_hand(name, None));
                }
                Some(_) => {}
            }
        }
        packages
    }

    fn token_item(&self, candidate: &TokenMatch, form: TokenForm) -> Item {
        let kind = if form.kind() == MemberKind::Function { ItemKind::Function } else { ItemKind::Resource };
        let mut item = Item::new(format!("{}{}", form.prefix(), candidate.token), kind);
        let member = candidate.package.and_then(|package| package.member(candidate.token, form.kind()).found());
        if let (Some(package), Some(member)) = (candidate.package, &member) {
            item.detail = package.title();
            item.is_deprecated = member.deprecation.is_some();
            item.docs = Some(Docs::Member { member: member.clone(), package: package.clone() });
        }

        let member = member.filter(|member| !member.inputs.properties.is_empty());
        match (form, member) {
            (TokenForm::ShortInvoke, Some(member)) => self.as_key(item, &Shape::of_inputs(&member, self.view.schemas)),
            (TokenForm::ShortInvoke, None) => self.as_key(item, &Shape::Fixed("{}")),
            (TokenForm::Value(_), Some(member)) => self.with_inputs(item, &member),
            (TokenForm::Value(_), None) => item,
        }
    }

    /// A token with a section for its inputs after it, unless the program has one already.
    fn with_inputs(&self, item: Item, member: &Member) -> Item {
        let section = if member.kind == MemberKind::Function { "arguments" } else { "properties" };
        if !self.is_absent(section) || !self.is_absent("get") {
            return item;
        }
        // Many a function is called with no arguments, but few resources have no inputs.
        if member.kind == MemberKind::Function && !member.inputs.properties.iter().any(|input| input.is_required) {
            return item;
        }
        self.with_next_entry(item, section, &Shape::of_inputs(member, self.view.schemas))
    }
}

/// By package, how much must be read to index its newest schema.
fn indexing_costs(mut inventory: Vec<SchemaAtHand>) -> BTreeMap<String, u64> {
    // Of two with one version, the first is the one that is opened.
    inventory.reverse();
    inventory.sort_by(|left, right| left.version.cmp(&right.version));
    inventory.into_iter().map(|schema| (schema.name, schema.bytes_to_index)).collect()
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
    /// In its short form, unless the long one is being typed.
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

    /// The tokens that best answer what was typed, in order.
    fn best<'t>(&self, packages: &'t [Arc<Package>], providers: &'t [String]) -> Vec<TokenMatch<'t>> {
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
        let score = fuzzy::score(self.typed, token)?;
        let is_package_unused = !self.in_use.iter().any(|name| name == package_of(token));
        Some(TokenMatch { token, package, score, is_package_unused })
    }
}
