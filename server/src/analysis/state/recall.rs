//! The recorded outputs of a resource that still hold, now that the program may have changed.

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::identity::Claimant;
use super::{Datum, Record};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::{Derivation, Extent, FieldValue, Handle, Secrecy, StringPiece, Supplier, Value, ValueKind, go};
use crate::base::Span;
use crate::knowledge::providers;
use crate::program::language::Keyword;
use crate::schema::{Type, token};

/// A resource as the program has it now.
pub struct Present<'a> {
    pub handle: &'a Handle,
    pub inputs: &'a Value,
    pub options: &'a [(&'static Keyword, Value)],
    /// The id, for a resource that is read.
    pub read: Option<&'a Value>,
    /// Whether it is a component written in YAML, whose outputs are evaluated.
    pub is_expanded: bool,
    pub span: Span,
}

impl Evaluator<'_> {
    /// Its outputs as a mock, if there is a state that has it, and it will not be replaced.
    pub(in crate::analysis) fn recall(&self, present: &Present) -> Option<Value> {
        let state = self.inputs.scenario.mocks.state.as_ref().filter(|_| self.is_run_by_program())?;
        let component = self.caller.map(|caller| caller.handle);
        let parent = match present.option("parent") {
            Some(parent) => Some(&**parent.resource()?),
            None => component,
        };
        let aliases = present.option("aliases").map_or(&[][..], Value::items);
        let claimant = Claimant { handle: present.handle, parent, component, aliases };
        let identity = present.handle.identity.get_or_init(|| state.identify(&claimant));

        let record = &state.records[identity.record?];
        let mut outputs = if present.is_expanded { Vec::new() } else { present.lasting_outputs(record)? };
        if !identity.is_renamed {
            outputs.push(present.field("urn", present.value(&Datum::Scalar(record.urn.as_str().into()))));
        }
        Some(present.object(outputs))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    Unsure,
    Changed,
}

impl Present<'_> {
    /// `None` if another resource takes the record's place.
    fn lasting_outputs(&self, record: &Record) -> Option<Vec<FieldValue>> {
        let is_ignored = self.listed_in("ignoreChanges");
        let changed = changed_fields(&record.inputs, self.inputs);
        let changed: Vec<&str> = changed.into_iter().filter(|name| !is_ignored(name)).collect();
        if self.is_another(record, &changed) {
            return None;
        }

        let inputs = by_name(&record.inputs);
        let mut outputs = Vec::new();
        for (name, output) in record.outputs.iter().filter(|(name, _)| name != "id" && name != "urn") {
            let is_outdated = name == "tagsAll" && changed.contains(&"tags")
                || (!changed.is_empty() && providers::follows_updates(&record.token, name));
            let value = match self.inputs.get(name) {
                None if is_outdated => None,
                _ if is_ignored(name) => Some(self.value(output)),
                now => self.lasting(output, inputs.get(name.as_str()).copied(), now),
            };
            outputs.extend(value.map(|value| self.field(name, value)));
        }
        if !matches!(record.id, Datum::Null) {
            outputs.push(self.field("id", self.value(&record.id)));
        }
        Some(outputs)
    }

    fn is_another(&self, record: &Record, changed: &[&str]) -> bool {
        if &*self.handle.token == token::STACK_REFERENCE {
            return changed.contains(&"name");
        }
        if let Some(id) = self.read {
            return likeness(&record.id, id) == Likeness::Changed;
        }

        let is_listed = self.listed_in("replaceOnChanges");
        let is_marked = |name: &str| {
            let property = self.handle.member.as_ref().and_then(|member| member.inputs.property(name));
            property.is_some_and(|property| property.replaces) || is_listed(name)
        };
        let is_triggered = self.option("replacementTrigger").is_some_and(|trigger| {
            !matches!(record.trigger, Datum::Null) && likeness(&record.trigger, trigger) == Likeness::Changed
        });
        record.is_tainted || record.is_read || is_triggered || changed.iter().any(|name| is_marked(name))
    }

    /// What holds of an output, given what the input of its name was and is. With `None`, the input speaks for it.
    fn lasting(&self, output: &Datum, before: Option<&Datum>, now: Option<&Value>) -> Option<Value> {
        let Some(now) = now.filter(|now| !now.is_null()) else {
            return before.is_none_or(|before| matches!(before, Datum::Added(_))).then(|| self.value(output));
        };
        if before.is_some_and(|before| likeness(before, now) == Likeness::Same) {
            return Some(self.value(output).with_secrecy(now.summary().secrecy.max(self.inputs.secrecy)));
        }

        // What the provider has put beside the program's fields stays.
        let (Datum::Map(recorded), ValueKind::Object(_)) = (output, &now.kind) else { return None };
        let before = by_name(before.map_or(&[][..], |before| before.content().fields()));
        let mut fields = Vec::new();
        for (name, part) in recorded {
            let present = now.get(name);
            let value = self.lasting(part, before.get(name.as_str()).copied(), present);
            fields.extend(value.or_else(|| present.cloned()).map(|value| self.field(name, value)));
        }
        let recorded = by_name(recorded);
        fields.extend(now.fields().iter().filter(|field| !recorded.contains_key(&*field.name)).cloned());
        Some(self.object(fields).with_secrecy(now.secrecy.max(self.inputs.secrecy)))
    }

    /// What the state marks as secret stays unknown, so that nothing can uncover it.
    fn value(&self, datum: &Datum) -> Value {
        let unknown = || Value::unknown(Type::Any, Supplier::ProviderAnswer, self.span);
        match datum {
            Datum::Null => Value::new(ValueKind::Null, self.span, Derivation::External),
            Datum::Scalar(scalar) => Value::from_json(scalar, self.span, &Derivation::External),
            Datum::List(items) => {
                let items = items.iter().map(|item| self.value(item)).collect();
                Value::new(ValueKind::list(items), self.span, Derivation::External)
            }
            Datum::Map(fields) => {
                self.object(fields.iter().map(|(name, field)| self.field(name, self.value(field))).collect())
            }
            Datum::Secret(_) => unknown().with_secrecy(Secrecy::Secret),
            Datum::Withheld(inner) => self.value(inner).with_secrecy(Secrecy::Withheld),
            Datum::Added(inner) => self.value(inner),
            Datum::Resource(_) | Datum::Blob { .. } | Datum::Opaque => unknown(),
        }
    }

    fn object(&self, fields: Vec<FieldValue>) -> Value {
        Value::new(ValueKind::object(fields, Extent::Open), self.span, Derivation::External)
    }

    fn field(&self, name: &str, value: Value) -> FieldValue {
        FieldValue { name: name.into(), key: self.span, value }
    }

    fn option(&self, name: &str) -> Option<&Value> {
        self.options.iter().find(|(option, _)| option.name == name).map(|(_, value)| value)
    }

    /// Tells whether an option's paths name a whole input.
    fn listed_in(&self, option: &str) -> impl Fn(&str) -> bool {
        let paths = self.option(option).into_iter().flat_map(Value::items).filter_map(Value::string);
        let paths: HashSet<&str> = paths.map(|path| &**path).collect();
        move |input| paths.contains(input) || paths.contains("*")
    }
}

/// The names of the fields that are certain to differ.
fn changed_fields<'a>(before: &'a [(String, Datum)], now: &'a Value) -> Vec<&'a str> {
    let changed = field_likenesses(before, now).into_iter().filter(|(_, found)| *found == Likeness::Changed);
    changed.map(|(name, _)| name).collect()
}

fn field_likenesses<'a>(before: &'a [(String, Datum)], now: &'a Value) -> Vec<(&'a str, Likeness)> {
    let mut before = by_name(before);
    let mut found = Vec::new();
    for field in now.fields().iter().filter(|field| !field.value.is_null()) {
        let earlier = before.remove(&*field.name);
        found.push((&*field.name, earlier.map_or(Likeness::Changed, |earlier| likeness(earlier, &field.value))));
    }
    let removed = before.into_iter().filter(|(_, earlier)| !matches!(earlier, Datum::Added(_)));
    found.extend(removed.map(|(name, _)| (name, Likeness::Changed)));
    found
}

fn likeness(before: &Datum, now: &Value) -> Likeness {
    let verdict = |is_same| if is_same { Likeness::Same } else { Likeness::Changed };
    let worst = |all: Vec<Likeness>| all.into_iter().max().unwrap_or(Likeness::Same);
    match (before.content(), &now.kind) {
        (Datum::Secret(_) | Datum::Opaque, _) | (_, ValueKind::Resource(_) | ValueKind::Blob(..)) => Likeness::Unsure,
        (before, ValueKind::Unknown(_)) if is_certainly_not(before, now) => Likeness::Changed,
        (_, ValueKind::Unknown(_)) => Likeness::Unsure,
        (Datum::Null, ValueKind::Null) => Likeness::Same,
        (Datum::Map(before), ValueKind::Object(_)) => {
            worst(field_likenesses(before, now).into_iter().map(|(_, found)| found).collect())
        }
        (Datum::List(before), ValueKind::List(_)) if before.len() == now.items().len() => {
            worst(before.iter().zip(now.items()).map(|(before, now)| likeness(before, now)).collect())
        }
        (Datum::Scalar(before), _) => now.reveal().map_or(Likeness::Unsure, |now| verdict(reads_alike(before, &now))),
        _ => Likeness::Changed,
    }
}

/// Whether an unknown has text that the recorded value lacks, or reads the id of a resource that is yet to be made.
fn is_certainly_not(before: &Datum, now: &Value) -> bool {
    let mut pieces = now.pieces().into_iter().flat_map(|pieces| pieces.iter());
    let lacks_text = before.as_str().is_some_and(|before| {
        pieces.any(|piece| matches!(piece, StringPiece::Text(text) if !before.contains(text.as_str())))
    });

    let mut awaited = now.as_unknown().into_iter().flat_map(|unknown| unknown.awaited());
    lacks_text
        || awaited.any(|attribute| {
            let is_id = attribute.path.first().and_then(|step| step.name()).is_some_and(|name| &**name == "id");
            is_id && attribute.resource().is_some_and(|resource| !resource.is_read) && now.secrecy == Secrecy::Public
        })
}

/// Whether two values are the same to a provider, which turns one into text, or text into one, to suit its schema.
pub fn reads_alike(recorded: &Json, written: &Json) -> bool {
    match (recorded, written) {
        (Json::Number(recorded), Json::Number(written)) => recorded.as_f64() == written.as_f64(),
        (Json::String(_), Json::String(_)) => recorded == written,
        (Json::String(text), other) | (other, Json::String(text)) => {
            *text == go::printed(other) || serde_json::from_str::<Json>(text).is_ok_and(|parsed| parsed == *other)
        }
        _ => recorded == written,
    }
}

fn by_name(fields: &[(String, Datum)]) -> HashMap<&str, &Datum> {
    fields.iter().map(|(name, field)| (name.as_str(), field)).collect()
}
