//! The values of resource and invoke options.

mod lineage;

pub use lineage::Lineage;

use super::evaluator::Evaluator;
use super::{Fact, Value, ValueKind};
use crate::base::Span;
use crate::program::language::{self, Keyword, Takes};
use crate::program::{Expr, ExprKind, Options};
use crate::schema::Type;
use crate::schema::token::PROVIDER_PREFIX;

/// What the runtime wants as an option's value, or as one item of it.
#[derive(Clone, Copy, PartialEq)]
pub enum OptionWants {
    Bool,
    Id,
    Resource,
    Provider,
    ListOfResources,
    ResourceItem,
    ProviderItem,
    MappingOfStrings,
    StringField,
    ListOfAliases,
    AliasItem,
}

impl Evaluator<'_> {
    pub fn options(&mut self, options: &Options) -> Vec<(&'static Keyword, Value)> {
        let mut values = Vec::new();
        for &(option, key, ref expr) in &options.0 {
            let value = self.expr(expr);
            let value = self.afford(value, key);
            if let Some((parts, wants)) = demands(option.takes, &value) {
                for part in parts.into_iter().filter(|part| !wants.is_met_by(part)) {
                    let is_whole_block = part.span == value.span && value.is_collection();
                    let span = if value.has_travelled() {
                        value.span
                    } else if is_whole_block || part.span.is_empty() {
                        key
                    } else {
                        part.span
                    };
                    let part = part.clone().inheriting(value.handover());
                    self.facts.push(Fact::BadOption { option, span, value: part, wants });
                }
            }
            values.push((option, value));
        }
        values
    }

    pub fn read_id(&mut self, id: &Expr) -> Value {
        let value = self.expr(id);
        let ty = value.static_type().resolve(self.inputs.schemas);
        let is_blank = value.is_null() || value.string().is_some_and(|id| id.is_empty());
        let is_text = matches!(ty, Type::Any | Type::String | Type::Union(_) | Type::Enum(_));
        if !is_text || (is_blank && !value.is_guessed()) {
            let option = language::GET.find("id").expect("`get` has an `id`");
            let wants = OptionWants::Id;
            self.facts.push(Fact::BadOption { option, span: value.span, value: value.clone(), wants });
        }
        value
    }
}

/// Takes out the aliases that the runtime passes over, and gives their places. It looks only at a list that is written
/// out, and in that at plain strings and at mappings that are written out.
pub(super) fn drop_ignored_aliases(written: &Expr, aliases: &mut Value) -> Vec<Span> {
    if !matches!(written.kind, ExprKind::List(_)) {
        let is_lost = !aliases.items().is_empty() || aliases.ty().is_some_and(|ty| matches!(ty, Type::List(_)));
        aliases.kind = ValueKind::list(Vec::new());
        return if is_lost { vec![written.span] } else { Vec::new() };
    }

    let mut kept = Vec::new();
    let mut ignored = Vec::new();
    for (item, alias) in written.items().iter().zip(aliases.items()) {
        let is_computed_mapping =
            matches!(alias.kind, ValueKind::Object(_)) && !matches!(item.kind, ExprKind::Object { .. });
        if is_computed_mapping || alias.read_from().is_some() {
            ignored.push(item.span);
        } else {
            kept.push(alias.clone());
        }
    }
    aliases.kind = ValueKind::list(kept);
    ignored
}

/// The parts of an option's value that the runtime looks at, and what it wants of each.
fn demands(takes: Takes, value: &Value) -> Option<(Vec<&Value>, OptionWants)> {
    let whole = |wants| Some((vec![value], wants));
    let each = |wants| Some((value.children().collect(), wants));
    match (takes, &value.kind) {
        (Takes::Bool, _) => whole(OptionWants::Bool),
        (Takes::Resource, _) => whole(OptionWants::Resource),
        (Takes::Provider, _) => whole(OptionWants::Provider),
        (Takes::Resources, ValueKind::List(_)) => each(OptionWants::ResourceItem),
        (Takes::Providers, ValueKind::List(_)) => each(OptionWants::ProviderItem),
        (Takes::Resources | Takes::Providers, _) => whole(OptionWants::ListOfResources),
        (Takes::StringMap | Takes::Timeouts, ValueKind::Object(_)) => each(OptionWants::StringField),
        (Takes::StringMap, _) => whole(OptionWants::MappingOfStrings),
        (Takes::Aliases, ValueKind::List(_)) => each(OptionWants::AliasItem),
        (Takes::Aliases, ValueKind::Null) => None,
        (Takes::Aliases, _) => whole(OptionWants::ListOfAliases),
        _ => None,
    }
}

impl OptionWants {
    fn is_met_by(self, value: &Value) -> bool {
        // Options are needed before anything is deployed, so no output will do.
        if value.read_from().is_some() && self != Self::AliasItem {
            return false;
        }
        match (self, &value.kind) {
            (_, ValueKind::Unknown(_)) => true,
            (Self::Bool, ValueKind::Bool(_)) => true,
            (Self::StringField | Self::AliasItem, ValueKind::String(_)) => true,
            (Self::AliasItem, ValueKind::Object(_)) => true,
            (Self::Resource | Self::ResourceItem, ValueKind::Resource(_)) => true,
            (Self::Provider | Self::ProviderItem, ValueKind::Resource(handle)) => {
                handle.token.starts_with(PROVIDER_PREFIX) || handle.token.is_empty()
            }
            _ => false,
        }
    }
}
