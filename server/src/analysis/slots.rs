//! Holds a value against the type that takes it, part by part.

use std::sync::Arc;

use super::assignable::{Clash, Comparison};
use super::{FieldValue, Kind, Secrecy, Source, Value, go};
use crate::base::{Span, Text, names};
use crate::schema::{EnumType, ObjectType, Property, Schemas, Type};
use crate::syntax::interpolation::Accessor;

/// How many slots may be made and thrown away while members of unions are tried.
const TRIALS: usize = 200_000;
/// A larger value that came through a variable is not taken apart where any value will do.
const UNTYPED_BYTES: usize = 64 * 1024;

/// One part of what is sent.
#[derive(Clone)]
pub struct Slot {
    pub parent: Option<usize>,
    pub step: Option<Accessor>,
    /// Its key, wherever that is written.
    pub key: Option<Span>,
    /// Where to report the value: on it, on the key that owns its block, or on the reference that brought it.
    pub site: Span,
    /// Whether it is a part of something that a reference brought, so that `site` is that reference.
    pub is_carried: bool,
    pub value: Value,
    /// Resolved; of a union, the member that suits it.
    pub expected: Type,
    pub property: Option<Arc<Property>>,
    /// Its own, or that of anything that holds it.
    pub secrecy: Secrecy,
    pub fit: Fit,
}

#[derive(Clone)]
pub enum Fit {
    Fits,
    Mismatch(Clash),
    NotInEnum(Arc<EnumType>),
    /// The object type has no such key.
    Stranger(Arc<ObjectType>, Hint),
    Lacks(Vec<Arc<Property>>),
    /// Its key is either spelling of a name left in snake_case.
    SnakeCase {
        is_camel: bool,
        is_refused: bool,
    },
}

/// What a key that the type does not have may have been meant as.
#[derive(Clone, PartialEq)]
pub enum Hint {
    Miscased(Text),
    Near(Text),
    /// It belongs under this property.
    Below(Text),
    /// It belongs to the object that holds this one.
    Above,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// The engine checks this value, and demands every required field.
    Engine,
    /// Only the provider checks it, and that fills in defaults.
    Unchecked,
    /// Any field may be left out.
    Partial,
}

/// Takes `value` apart. `owner` is where a fault of the whole is reported.
pub fn slots(value: &Value, expected: &Type, owner: Span, strictness: Strictness, schemas: &dyn Schemas) -> Vec<Slot> {
    let mut walk = Walk { schemas, strictness, slots: Vec::new(), trials: TRIALS };
    let whole = Slot {
        parent: None,
        step: None,
        key: None,
        site: site(value, Some(owner)),
        is_carried: false,
        value: value.clone(),
        expected: expected.clone(),
        property: None,
        secrecy: value.secrecy,
        fit: Fit::Fits,
    };
    walk.visit(whole);
    walk.slots
}

fn site(value: &Value, key: Option<Span>) -> Span {
    let is_block = value.is_collection() && !value.has_travelled();
    let first_key = || value.fields().first().map(|field| field.key);
    if is_block || value.span.is_empty() { key.or_else(first_key).unwrap_or(value.span) } else { value.span }
}

impl Slot {
    pub fn name(&self) -> Option<&Text> {
        self.step.as_ref()?.name()
    }

    /// Where to report its key.
    pub fn key_site(&self) -> Span {
        self.key.filter(|_| !self.is_carried).unwrap_or(self.site)
    }

    pub fn is_faulty(&self) -> bool {
        !matches!(self.fit, Fit::Fits | Fit::SnakeCase { .. })
    }
}

struct Walk<'a> {
    schemas: &'a dyn Schemas,
    strictness: Strictness,
    slots: Vec<Slot>,
    trials: usize,
}

impl Walk<'_> {
    fn visit(&mut self, mut slot: Slot) {
        slot.expected = slot.expected.resolve(self.schemas);
        if slot.value.is_collection() && slot.value.typed.is_none() {
            return self.collection(slot);
        }
        if let Err(fit) = self.leaf(&slot.value, &slot.expected) {
            slot.fit = fit;
        }
        self.slots.push(slot);
    }

    fn leaf(&self, value: &Value, expected: &Type) -> Result<(), Fit> {
        let comparison = Comparison { schemas: self.schemas, minds_fields: self.strictness == Strictness::Engine };
        let fit = |alternative: &Type| {
            if is_lenient(value, alternative) {
                return Ok(());
            }
            comparison.assign(&value.static_type(), alternative).map_err(Fit::Mismatch)?;
            match alternative {
                Type::Enum(values) if value.typed.is_none() && !is_member(value, values) => {
                    Err(Fit::NotInEnum(values.clone()))
                }
                _ => Ok(()),
            }
        };
        let Type::Union(_) = expected else { return fit(expected) };
        let fits = expected.alternatives(self.schemas).iter().map(fit).collect::<Vec<_>>();
        fits.into_iter().min_by_key(|fit| (fit.is_err(), !matches!(fit, Err(Fit::NotInEnum(_))))).unwrap_or(Ok(()))
    }

    fn collection(&mut self, mut slot: Slot) {
        let is_list = matches!(slot.value.kind, Kind::List(_));
        let mut candidates = slot.expected.alternatives(self.schemas);
        candidates.retain(|candidate| match candidate {
            Type::Any => true,
            Type::List(_) => is_list,
            Type::Map(_) | Type::Object(_) => !is_list,
            _ => false,
        });
        if let Some(chosen) = discriminated(&slot, &candidates) {
            candidates = vec![chosen];
        }
        if candidates.len() > 1 {
            let best = candidates
                .iter()
                .filter_map(|candidate| Some((self.trial(&slot, candidate)?, candidate)))
                .min_by_key(|(faults, _)| *faults);
            candidates = vec![best.map_or(Type::Any, |(_, candidate)| candidate.clone())];
            if self.trials == 0 {
                candidates = vec![Type::Any];
            }
        }
        match candidates.pop() {
            Some(candidate) => slot.expected = candidate,
            None => {
                slot.fit = Fit::Mismatch(Clash::Kind(String::new()));
                return self.slots.push(slot);
            }
        }
        self.descend(slot);
    }

    /// How badly the value fits one member of a union; strangers weigh most, since they tell the members apart.
    fn trial(&mut self, slot: &Slot, candidate: &Type) -> Option<usize> {
        let start = Some(self.slots.len()).filter(|_| self.trials > 0)?;
        self.descend(Slot { expected: candidate.clone(), ..slot.clone() });
        self.trials = self.trials.saturating_sub(self.slots.len() - start);
        let weight = |tried: Slot| match tried.fit {
            Fit::Stranger(_, Hint::None | Hint::Above) if tried.parent == Some(start) => 100,
            Fit::Lacks(ref properties) => properties.len(),
            _ => usize::from(tried.is_faulty()),
        };
        Some(self.slots.drain(start..).map(weight).sum())
    }

    fn descend(&mut self, slot: Slot) {
        let (index, value, expected) = (self.slots.len(), slot.value.clone(), slot.expected.clone());
        let is_carried = slot.is_carried || value.has_travelled();
        let (outer_site, secrecy) = (slot.site, slot.secrecy);
        self.slots.push(slot);
        let summary = value.summary();
        if is_carried && matches!(expected, Type::Any) && summary.size > UNTYPED_BYTES && !summary.has_loss {
            return;
        }
        let child = |step, key: Option<Span>, value: &Value, expected: &Type| Slot {
            parent: Some(index),
            step: Some(step),
            key,
            site: if is_carried { outer_site } else { site(value, key) },
            is_carried,
            value: value.clone(),
            expected: expected.clone(),
            property: None,
            secrecy: secrecy.max(value.secrecy),
            fit: Fit::Fits,
        };
        let item_type = if let Type::List(item) | Type::Map(item) = &expected { item } else { &Type::Any };
        for (place, item) in (0..).zip(value.items()) {
            self.visit(child(Accessor::Index(place), None, item, item_type));
        }
        let mut meant = Vec::new();
        for field in value.fields() {
            let mut slot = child(Accessor::of(&field.name), Some(field.key), &field.value, item_type);
            if let Type::Object(object) = &expected {
                meant.extend(self.identify(&mut slot, field, object, &value));
            }
            self.visit(slot);
        }
        if let (Type::Object(object), Kind::Object(given)) = (&expected, &value.kind)
            && !given.is_open
        {
            let is_lacking = |property: &&Arc<Property>| {
                self.demands(property) && value.get(&property.name).is_none() && !meant.contains(&property.name)
            };
            let lacking: Vec<_> = object.properties.iter().filter(is_lacking).cloned().collect();
            if !lacking.is_empty() && !self.slots[index].is_faulty() {
                self.slots[index].fit = Fit::Lacks(lacking);
            }
        }
    }

    fn demands(&self, property: &Property) -> bool {
        property.is_required
            && match self.strictness {
                Strictness::Engine => true,
                Strictness::Unchecked => !property.has_default && property.constant.is_none(),
                Strictness::Partial => false,
            }
    }

    /// Gives the slot its property, and returns the one that it stands for if that is spelt otherwise.
    fn identify(
        &self,
        slot: &mut Slot,
        field: &FieldValue,
        object: &Arc<ObjectType>,
        siblings: &Value,
    ) -> Option<Text> {
        let exact = object.property(&field.name);
        if let Some(property) = exact.or_else(|| object.snake_case_twin(&field.name)) {
            if object.is_left_in_snake_case(&property.name) {
                slot.fit = Fit::SnakeCase {
                    is_camel: exact.is_none(),
                    is_refused: exact.is_none() && self.strictness == Strictness::Engine,
                };
            }
            (slot.expected, slot.property) = (property.ty.clone(), Some(property.clone()));
            return exact.is_none().then(|| property.name.clone());
        }
        let hint = self.hint(slot, &field.name, object, siblings);
        slot.fit = Fit::Stranger(object.clone(), hint.clone());
        if let Hint::Miscased(name) | Hint::Near(name) | Hint::Below(name) = hint { Some(name) } else { None }
    }

    fn hint(&self, slot: &Slot, name: &str, object: &ObjectType, siblings: &Value) -> Hint {
        if let Some(right) = object.names().find(|right| names::same_but_for_casing(right, name)) {
            return Hint::Miscased(right.into());
        }
        let absent = object.names().filter(|other| siblings.get(other).is_none());
        let holds_it = |ty: &Type| ty.fields(self.schemas).iter().any(|inner| inner.property(name).is_some());
        let below = || object.properties.iter().find(|property| !property.ty.is_scalar() && holds_it(&property.ty));
        let holder = slot.parent.and_then(|parent| self.slots[parent].parent);
        let mut outer =
            std::iter::successors(holder, |&outer| self.slots[outer].parent).map(|outer| &self.slots[outer].expected);
        let is_above = outer.find(|ty| matches!(ty, Type::Object(_))).is_some_and(holds_it);
        match names::nearest(name, absent.clone()) {
            Some(near) => Hint::Near(near.into()),
            None => match below() {
                Some(property) => Hint::Below(property.name.clone()),
                None if is_above => Hint::Above,
                None => names::related(name, absent).map_or(Hint::None, |near| Hint::Near(near.into())),
            },
        }
    }
}

/// The engine does not look inside structured config, and providers read such strings.
fn is_lenient(value: &Value, expected: &Type) -> bool {
    let Some(text) = value.string().filter(|_| matches!(value.source, Source::Config(_))) else { return false };
    match expected {
        Type::Integer | Type::Number => !text.starts_with('0') && text.parse::<f64>().is_ok(),
        Type::Bool => go::parse_bool(text).is_some(),
        _ => false,
    }
}

fn is_member(value: &Value, values: &EnumType) -> bool {
    let text = |json: &serde_json::Value| {
        let mut text = String::new();
        go::print(json, &mut text);
        text
    };
    value
        .reveal()
        .filter(|given| !given.is_null())
        .is_none_or(|given| values.values.iter().any(|(member, _)| text(member) == text(&given)))
}

/// The member of a union that the value names by its discriminator.
fn discriminated(slot: &Slot, candidates: &[Type]) -> Option<Type> {
    let Type::Union(union) = &slot.expected else { return None };
    let (tag, mapping) = union.discriminator.as_ref()?;
    let written = slot.value.get(tag)?.string()?;
    let token = mapping.iter().find(|(value, _)| value == written).map(|(_, token)| token);
    let is_it = |object: &ObjectType| match token {
        Some(token) => object.token == *token,
        None => object
            .property(tag)
            .is_some_and(|tag| tag.constant.as_ref().and_then(|constant| constant.as_str()) == Some(written)),
    };
    candidates.iter().find(|candidate| matches!(candidate, Type::Object(object) if is_it(object))).cloned()
}
