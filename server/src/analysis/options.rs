//! The values of resource and invoke options.

use super::evaluator::Evaluator;
use super::{Fact, Provenance, Value, ValueKind};
use crate::base::Span;
use crate::program::language::{self, Keyword, Takes};
use crate::program::{Expr, Options};
use crate::schema::Type;

impl Evaluator<'_> {
    pub fn options(&mut self, options: &Options) -> Vec<(&'static Keyword, Value)> {
        let option = |&(word, key, ref expr): &(&'static Keyword, Span, Expr)| {
            let value = self.expr(expr);
            let value = if self.spend(value.summary().size, key) { value } else { Value::faulty(key) };
            for (misfit, expected) in misfits(word.takes, &value) {
                let is_block = misfit.span == value.span && value.is_collection() && !value.has_travelled();
                let span = if value.has_travelled() {
                    value.span
                } else if is_block || misfit.span.is_empty() {
                    key
                } else {
                    misfit.span
                };
                self.facts.push(Fact::BadOption { word, span, value: misfit.clone(), expected });
            }
            (word, value)
        };
        options.0.iter().map(option).collect()
    }

    pub fn read_id(&mut self, id: &Expr) -> Value {
        let value = self.expr(id);
        if !matches!(
            value.static_type().resolve(self.inputs.schemas),
            Type::Any | Type::String | Type::Union(_) | Type::Enum(_)
        ) {
            self.facts.push(Fact::BadOption {
                word: &language::GET.keywords[0],
                span: value.span,
                value: value.clone(),
                expected: "a string",
            });
        }
        value
    }
}

/// The parts of an option's value that the runtime refuses, each with what it wants there.
fn misfits(takes: Takes, value: &Value) -> Vec<(&Value, &'static str)> {
    let is_string = |value: &Value| value.string().is_some();
    let is_resource = |value: &Value| matches!(value.kind, ValueKind::Resource(_));
    let is_provider = |value: &Value| matches!(&value.kind, ValueKind::Resource(handle) if handle.token.starts_with("pulumi:providers:") || handle.token.is_empty());
    let is_list = matches!(value.kind, ValueKind::List(_));
    let is_object = matches!(value.kind, ValueKind::Object(_));
    type Test<'a> = &'a dyn Fn(&Value) -> bool;
    let (parts, fits, expected): (Vec<&Value>, Test, _) = match takes {
        Takes::Bool => (vec![value], &|value| matches!(value.kind, ValueKind::Bool(_)), "`true` or `false`"),
        Takes::Resource => (vec![value], &is_resource, "a resource"),
        Takes::Provider => (vec![value], &is_provider, "a provider resource"),
        Takes::Resources if is_list => (value.children().collect(), &is_resource, "resources"),
        Takes::Providers if is_list => (value.children().collect(), &is_provider, "provider resources"),
        Takes::Resources | Takes::Providers => (vec![value], &|_| false, "a list of resources"),
        Takes::StringMap | Takes::Timeouts if is_object => (value.children().collect(), &is_string, "strings"),
        Takes::StringMap => (vec![value], &|_| false, "a mapping of strings"),
        Takes::Aliases if is_list => {
            let is_wrong = |alias: &&Value| {
                !matches!(alias.kind, ValueKind::String(_) | ValueKind::Object(_) | ValueKind::Unknown(_))
            };
            return value
                .children()
                .filter(is_wrong)
                .map(|alias| (alias, "URNs, or mappings such as `name: old`"))
                .collect();
        }
        Takes::Aliases => (vec![value], &|_| false, "a list"),
        _ => return Vec::new(),
    };
    // Options are needed before anything is deployed, so no output will do.
    let is_wrong = |part: &&Value| part.provenance() != Provenance::Other || !(part.is_unknown() || fits(part));
    parts.into_iter().filter(is_wrong).map(|part| (part, expected)).collect()
}
