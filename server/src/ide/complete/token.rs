//! Completion of packages, and of resource and function tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::search::{TokenMatch, TokenSearch};
use super::shape::Shape;
use super::{Completer, Completions, Item, ItemKind};
use crate::ide::Docs;
use crate::program::language::BUILTIN_PREFIX;
use crate::schema::{Member, MemberKind, Package, SchemaAtHand};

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
    pub fn kind(self) -> MemberKind {
        match self {
            Self::Value(kind) => kind,
            Self::ShortInvoke => MemberKind::Function,
        }
    }

    pub fn prefix(self) -> &'static str {
        match self {
            Self::Value(_) => "",
            Self::ShortInvoke => BUILTIN_PREFIX,
        }
    }
}

impl Completer<'_> {
    pub(super) fn tokens(&self, form: TokenForm) -> Completions {
        let search = TokenSearch::new(self, form);
        let packages = self.packages_to_search(&search);
        let providers = search.provider_tokens();

        let best = search.best(&packages, &providers);
        let mut items: Vec<Item> = best.iter().map(|candidate| self.token_item(candidate, form)).collect();

        // Once a package's name is typed out, its tokens are wanted before longer names.
        let place = if search.known.iter().any(|name| name == search.typed) { items.len() } else { 0 };
        items.splice(place..place, search.package_items());
        if search.in_use.is_empty() && items.iter().all(|item| item.docs.is_none() && item.kind != ItemKind::Package) {
            items.splice(0..0, search.further_searches(&packages));
        }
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
