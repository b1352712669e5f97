//! Holds a value against the type that takes it, part by part.

use std::sync::Arc;

use super::assignable::{Clash, Comparison};
use super::{Derivation, FieldValue, Secrecy, Value, ValueKind, go};
use crate::base::{Span, Text, names};
use crate::schema::{EnumType, ObjectType, Property, Schemas, Type};
use crate::syntax::interpolation::Accessor;

/// How many parts may be made and thrown away while members of unions are tried.
const TRIALS: usize = 200_000;
/// A larger value that came through a variable is not taken apart where any value will do.
const UNTYPED_BYTES: usize = 64 * 1024;

/// One part of what is sent.
#[derive(Clone)]
pub struct SentPart {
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
pub fn take_apart(
    value: &Value,
    expected: &Type,
    owner: Span,
    strictness: Strictness,
    schemas: &dyn Schemas,
) -> Vec<SentPart> {
    let mut walk = Walk { schemas, strictness, parts: Vec::new(), trials: TRIALS };
    let whole = SentPart {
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
    walk.parts
}

fn site(value: &Value, key: Option<Span>) -> Span {
    let is_block = value.is_collection() && !value.has_travelled();
    let first_key = || value.fields().first().map(|field| field.key);
    if is_block || value.span.is_empty() { key.or_else(first_key).unwrap_or(value.span) } else { value.span }
}

impl SentPart {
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
    parts: Vec<SentPart>,
    trials: usize,
}

impl Walk<'_> {
    fn visit(&mut self, mut part: SentPart) {
        part.expected = part.expected.resolve(self.schemas);
        if part.value.is_collection() && part.value.typed.is_none() {
            return self.collection(part);
        }
        if let Err(fit) = self.leaf(&part.value, &part.expected) {
            part.fit = fit;
        }
        self.parts.push(part);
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

    fn collection(&mut self, mut part: SentPart) {
        let is_list = matches!(part.value.kind, ValueKind::List(_));
        let mut candidates = part.expected.alternatives(self.schemas);
        candidates.retain(|candidate| match candidate {
            Type::Any => true,
            Type::List(_) => is_list,
            Type::Map(_) | Type::Object(_) => !is_list,
            _ => false,
        });
        if let Some(chosen) = discriminated(&part, &candidates) {
            candidates = vec![chosen];
        }
        if candidates.len() > 1 {
            let best = candidates
                .iter()
                .filter_map(|candidate| Some((self.trial(&part, candidate)?, candidate)))
                .min_by_key(|(faults, _)| *faults);
            candidates = vec![best.map_or(Type::Any, |(_, candidate)| candidate.clone())];
            if self.trials == 0 {
                candidates = vec![Type::Any];
            }
        }
        match candidates.pop() {
            Some(candidate) => part.expected = candidate,
            None => {
                part.fit = Fit::Mismatch(Clash::Kind(String::new()));
                return self.parts.push(part);
            }
        }
        self.descend(part);
    }

    /// How badly the value fits one member of a union; strangers weigh most, since they tell the members apart.
    fn trial(&mut self, part: &SentPart, candidate: &Type) -> Option<usize> {
        let start = Some(self.parts.len()).filter(|_| self.trials > 0)?;
        self.descend(SentPart { expected: candidate.clone(), ..part.clone() });
        self.trials = self.trials.saturating_sub(self.parts.len() - start);
        let weight = |tried: SentPart| match tried.fit {
            Fit::Stranger(_, Hint::None | Hint::Above) if tried.parent == Some(start) => 100,
            Fit::Lacks(ref properties) => properties.len(),
            _ => usize::from(tried.is_faulty()),
        };
        Some(self.parts.drain(start..).map(weight).sum())
    }

    fn descend(&mut self, part: SentPart) {
        let (index, value, expected) = (self.parts.len(), part.value.clone(), part.expected.clone());
        let is_carried = part.is_carried || value.has_travelled();
        let (outer_site, secrecy) = (part.site, part.secrecy);
        self.parts.push(part);
        let summary = value.summary();
        if is_carried && matches!(expected, Type::Any) && summary.size > UNTYPED_BYTES && !summary.has_loss {
            return;
        }
        let child = |step, key: Option<Span>, value: &Value, expected: &Type| SentPart {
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
            let mut part = child(Accessor::of(&field.name), Some(field.key), &field.value, item_type);
            if let Type::Object(object) = &expected {
                meant.extend(self.identify(&mut part, field, object, &value));
            }
            self.visit(part);
        }
        if let (Type::Object(object), ValueKind::Object(given)) = (&expected, &value.kind)
            && !given.is_open
        {
            let is_lacking = |property: &&Arc<Property>| {
                self.demands(property) && value.get(&property.name).is_none() && !meant.contains(&property.name)
            };
            let lacking: Vec<_> = object.properties.iter().filter(is_lacking).cloned().collect();
            if !lacking.is_empty() && !self.parts[index].is_faulty() {
                self.parts[index].fit = Fit::Lacks(lacking);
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

    /// Gives the part its property, and returns the one that it stands for if that is spelt otherwise.
    fn identify(
        &self,
        part: &mut SentPart,
        field: &FieldValue,
        object: &Arc<ObjectType>,
        siblings: &Value,
    ) -> Option<Text> {
        let exact = object.property(&field.name);
        if let Some(property) = exact.or_else(|| object.snake_case_twin(&field.name)) {
            if object.is_left_in_snake_case(&property.name) {
                part.fit = Fit::SnakeCase {
                    is_camel: exact.is_none(),
                    is_refused: exact.is_none() && self.strictness == Strictness::Engine,
                };
            }
            (part.expected, part.property) = (property.ty.clone(), Some(property.clone()));
            return exact.is_none().then(|| property.name.clone());
        }
        let hint = self.hint(part, &field.name, object, siblings);
        part.fit = Fit::Stranger(object.clone(), hint.clone());
        if let Hint::Miscased(name) | Hint::Near(name) | Hint::Below(name) = hint { Some(name) } else { None }
    }

    fn hint(&self, part: &SentPart, name: &str, object: &ObjectType, siblings: &Value) -> Hint {
        if let Some(right) = object.names().find(|right| names::same_but_for_casing(right, name)) {
            return Hint::Miscased(right.into());
        }
        let absent = object.names().filter(|other| siblings.get(other).is_none());
        let holds_it = |ty: &Type| ty.fields(self.schemas).iter().any(|inner| inner.property(name).is_some());
        let below = || object.properties.iter().find(|property| !property.ty.is_scalar() && holds_it(&property.ty));
        let holder = part.parent.and_then(|parent| self.parts[parent].parent);
        let mut outer =
            std::iter::successors(holder, |&outer| self.parts[outer].parent).map(|outer| &self.parts[outer].expected);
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
    let Some(text) = value.string().filter(|_| matches!(value.derivation, Derivation::Config(_))) else { return false };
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
fn discriminated(part: &SentPart, candidates: &[Type]) -> Option<Type> {
    let Type::Union(union) = &part.expected else { return None };
    let (tag, mapping) = union.discriminator.as_ref()?;
    let written = part.value.get(tag)?.string()?;
    let token = mapping.iter().find(|(value, _)| value == written).map(|(_, token)| token);
    let is_it = |object: &ObjectType| match token {
        Some(token) => object.token == *token,
        None => object
            .property(tag)
            .is_some_and(|tag| tag.constant.as_ref().and_then(|constant| constant.as_str()) == Some(written)),
    };
    candidates.iter().find(|candidate| matches!(candidate, Type::Object(object) if is_it(object))).cloned()
}
