//! Holds a value against the type that takes it, part by part.

use std::sync::Arc;

use foldhash::HashMap;

use super::assignable::{Assignability, Clash};
use super::{FieldValue, Secrecy, SnakeCase, StringPiece, Value, ValueKind, go};
use crate::base::{Span, Text, names};
use crate::schema::{EnumType, ObjectType, Property, Schemas, Type, Union};
use crate::syntax::interpolation::Accessor;

/// A key that a member of a union does not have weighs most against it, since keys tell the members apart.
const STRANGER_WEIGHT: usize = 100;

/// Takes `value` apart. `owner` is where a fault of the whole is reported.
pub fn take_apart(
    value: &Value,
    expected: &Type,
    owner: Span,
    strictness: Strictness,
    schemas: &dyn Schemas,
) -> Vec<SentPart> {
    let mut walk = Walk { schemas, strictness, parts: Vec::new(), chosen: HashMap::default() };
    walk.visit(SentPart::whole(value, expected, owner));

    // The parts are kept, and shrinking in place would give none of the spare room back.
    let mut parts = Vec::with_capacity(walk.parts.len());
    parts.append(&mut walk.parts);
    parts
}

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
    /// The required property that is not set, and that its unknown key seems to be meant as.
    pub stands_for: Option<Arc<Property>>,
}

#[derive(Clone)]
pub enum Fit {
    Fits,
    Mismatch(Clash),
    NotInEnum(Arc<EnumType>),
    /// The object type has no such key.
    Stranger(Arc<ObjectType>, Hint),
    /// Required properties that no key is even an attempt at.
    Lacks(Vec<Arc<Property>>),
    /// It is required, but null, which the engine drops.
    Blank,
    /// Its key is either spelling of a name left in snake_case.
    SnakeCase(SnakeCase),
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
    /// As `Unchecked`, and the provider parses text that it is given for a number or a boolean.
    Parsed,
    /// Any field may be left out.
    Partial,
}

impl SentPart {
    fn whole(value: &Value, expected: &Type, owner: Span) -> Self {
        Self {
            parent: None,
            step: None,
            key: None,
            site: value.site(Some(owner)),
            is_carried: false,
            value: value.clone(),
            expected: expected.clone(),
            property: None,
            secrecy: value.secrecy,
            fit: Fit::Fits,
            stands_for: None,
        }
    }

    /// An item or field of this part, which is at `index` among the parts.
    fn child(&self, index: usize, step: Accessor, key: Option<Span>, value: &Value) -> Self {
        let is_carried = self.is_carried || self.value.has_travelled();
        let expected = if let Type::List(item) | Type::Map(item) = &self.expected { item } else { &Type::Any };
        Self {
            parent: Some(index),
            step: Some(step),
            key,
            site: if is_carried { self.site } else { value.site(key) },
            is_carried,
            secrecy: self.secrecy.max(value.secrecy),
            ..Self::whole(value, expected, self.site)
        }
    }

    pub fn name(&self) -> Option<&Text> {
        self.step.as_ref()?.name()
    }

    /// Where to report its key.
    pub fn key_site(&self) -> Span {
        match self.key {
            Some(key) if !self.is_carried => key,
            _ => self.site,
        }
    }

    pub fn is_faulty(&self) -> bool {
        !matches!(self.fit, Fit::Fits | Fit::SnakeCase(_))
    }
}

impl Hint {
    fn property(&self) -> Option<&Text> {
        match self {
            Self::Miscased(name) | Self::Near(name) | Self::Below(name) => Some(name),
            Self::Above | Self::None => None,
        }
    }
}

impl Strictness {
    fn demands(self, property: &Property) -> bool {
        match self {
            Self::Engine => property.is_required,
            Self::Unchecked | Self::Parsed => provider_needs(property),
            Self::Partial => false,
        }
    }
}

fn provider_needs(property: &Property) -> bool {
    property.is_required && !property.has_default && property.constant.is_none()
}

struct Walk<'a> {
    schemas: &'a dyn Schemas,
    strictness: Strictness,
    parts: Vec<SentPart>,
    /// The member that suits each collection, by the addresses of the collection and the union. Without this, unions
    /// within unions would take exponential time.
    chosen: HashMap<(*const (), *const Union), Type>,
}

impl Walk<'_> {
    fn visit(&mut self, mut part: SentPart) {
        part.expected = part.expected.resolve(self.schemas);
        let is_written_out = part.value.is_collection() && part.value.ty().is_none();
        if !is_written_out {
            if let Err(fit) = self.leaf(&part.value, &part.expected) {
                part.fit = fit;
            }
            // A resource whose `properties` come to null is never registered.
            let is_all_null = part.parent.is_none() && part.value.is_null() && part.value.ty().is_none();
            if is_all_null && self.strictness == Strictness::Engine && matches!(part.expected, Type::Object(_)) {
                part.fit = Fit::Mismatch(Clash::Kind(String::new()));
            }
            self.parts.push(part);
            return;
        }

        match self.choose(&part) {
            Some(expected) => self.descend(SentPart { expected, ..part }),
            None => self.parts.push(SentPart { fit: Fit::Mismatch(Clash::Kind(String::new())), ..part }),
        }
    }

    fn leaf(&self, value: &Value, expected: &Type) -> Result<(), Fit> {
        let Type::Union(_) = expected else { return self.leaf_as(value, expected) };

        // Being outside an enum says more than being of the wrong kind.
        let rank = |fit: &Result<(), Fit>| (fit.is_err(), !matches!(fit, Err(Fit::NotInEnum(_))));
        let alternatives = expected.alternatives(self.schemas);
        alternatives.iter().map(|alternative| self.leaf_as(value, alternative)).min_by_key(rank).unwrap_or(Ok(()))
    }

    fn leaf_as(&self, value: &Value, expected: &Type) -> Result<(), Fit> {
        // The engine does not look inside structured config, and providers read such strings.
        if value.is_from_config() && value.string().is_some_and(|text| spells(text, expected)) {
            return Ok(());
        }
        let strictness = self.strictness_for(value);
        if strictness == Strictness::Parsed && cannot_be_parsed(value, expected) {
            return Err(Fit::Mismatch(Clash::Kind(String::new())));
        }
        Assignability::new(self.schemas, strictness).assign(&value.static_type(), expected).map_err(Fit::Mismatch)?;
        match expected {
            Type::Enum(values) if value.ty().is_none() && !is_member(value, values) => {
                Err(Fit::NotInEnum(values.clone()))
            }
            _ => Ok(()),
        }
    }

    /// To the engine's checker, another stack's output may be of any type.
    fn strictness_for(&self, value: &Value) -> Strictness {
        let is_exported = value.export().is_some() && self.strictness != Strictness::Partial;
        if is_exported { Strictness::Parsed } else { self.strictness }
    }

    /// The type that a list or object is held against; of a union, the member that suits it best.
    fn choose(&mut self, part: &SentPart) -> Option<Type> {
        let (address, is_list) = match &part.value.kind {
            ValueKind::List(list) => (Arc::as_ptr(list).cast(), true),
            ValueKind::Object(object) => (Arc::as_ptr(object).cast(), false),
            _ => return None,
        };
        let mut candidates = part.expected.alternatives(self.schemas);
        candidates.retain(|candidate| match candidate {
            Type::Any => true,
            Type::List(_) => is_list,
            Type::Map(_) | Type::Object(_) => !is_list,
            _ => false,
        });
        let (Type::Union(union), 2..) = (&part.expected, candidates.len()) else { return candidates.pop() };

        let key = (address, Arc::as_ptr(union));
        if let Some(chosen) = self.chosen.get(&key).or_else(|| discriminated(&part.value, union, &candidates)) {
            return Some(chosen.clone());
        }
        let best = candidates.into_iter().min_by_key(|candidate| self.badness(part, candidate))?;
        self.chosen.insert(key, best.clone());
        Some(best)
    }

    /// How badly the value fits one member of a union.
    fn badness(&mut self, part: &SentPart, candidate: &Type) -> usize {
        let start = self.parts.len();
        self.descend(SentPart { expected: candidate.clone(), ..part.clone() });

        let weight = |tried: SentPart| match &tried.fit {
            Fit::Stranger(_, Hint::None | Hint::Above) if tried.parent == Some(start) => STRANGER_WEIGHT,
            Fit::Lacks(properties) => properties.len(),
            _ => usize::from(tried.is_faulty()),
        };
        self.parts.drain(start..).map(weight).sum()
    }

    fn descend(&mut self, part: SentPart) {
        let index = self.parts.len();
        self.parts.push(part.clone());

        for (place, item) in (0..).zip(part.value.items()) {
            self.visit(part.child(index, Accessor::Index(place), None, item));
        }

        let mut attempted = Vec::new();
        for field in part.value.fields() {
            let mut child = part.child(index, Accessor::of(&field.name), Some(field.key), &field.value);
            if let Type::Object(object) = &part.expected {
                attempted.extend(self.identify(&mut child, field, object, &part.value));
            }
            self.visit(child);
        }

        let Type::Object(object) = &part.expected else { return };
        let is_lacking =
            |property: &&Arc<Property>| self.lacks(&part.value, property) && !attempted.contains(&property.name);
        let lacking: Vec<_> = object.properties.iter().filter(is_lacking).cloned().collect();
        if !lacking.is_empty() && !part.is_faulty() {
            self.parts[index].fit = Fit::Lacks(lacking);
        }
    }

    fn lacks(&self, object: &Value, property: &Property) -> bool {
        self.strictness_for(object).demands(property)
            && !object.is_open_object()
            && object.get(&property.name).is_none()
    }

    /// Gives the part its property. If its key is not that of a property, returns the name that it is an attempt at.
    fn identify(
        &self,
        part: &mut SentPart,
        field: &FieldValue,
        object: &Arc<ObjectType>,
        siblings: &Value,
    ) -> Option<Text> {
        let Some(property) = object.property(&field.name).or_else(|| object.snake_case_twin(&field.name)) else {
            let hint = self.hint(part, &field.name, object, siblings);
            let meant = hint.property().cloned();
            let property = meant.as_ref().and_then(|name| object.property(name));
            part.stands_for = property.filter(|property| self.lacks(siblings, property)).cloned();
            part.fit = Fit::Stranger(object.clone(), hint);
            return meant;
        };

        part.expected = property.ty.clone();
        part.property = Some(property.clone());
        if property.name == field.name {
            if object.is_left_in_snake_case(&property.name) {
                part.fit = Fit::SnakeCase(SnakeCase::AsInSchema);
            }
            let is_blank = field.value.is_null() && field.value.ty().is_none();
            if is_blank && self.strictness != Strictness::Partial && provider_needs(property) {
                part.fit = Fit::Blank;
            }
            return None;
        }
        let is_checked = self.strictness == Strictness::Engine;
        part.fit = Fit::SnakeCase(if is_checked { SnakeCase::CamelRefused } else { SnakeCase::CamelUnchecked });
        Some(property.name.clone())
    }

    fn hint(&self, part: &SentPart, name: &str, object: &ObjectType, siblings: &Value) -> Hint {
        if let Some(right) = object.names().find(|right| names::same_but_for_casing(right, name)) {
            return Hint::Miscased(right.into());
        }
        let absent = object.names().filter(|other| siblings.get(other).is_none());
        if let Some(near) = names::nearest(name, absent.clone()) {
            return Hint::Near(near.into());
        }

        let holds_it = |ty: &Type| ty.fields(self.schemas).iter().any(|inner| inner.property(name).is_some());
        if let Some(below) = object.properties.iter().find(|below| !below.ty.is_scalar() && holds_it(&below.ty)) {
            return Hint::Below(below.name.clone());
        }
        let holders = std::iter::successors(part.parent, |&holder| self.parts[holder].parent);
        let mut outer_types = holders.skip(1).map(|holder| &self.parts[holder].expected);
        if outer_types.find(|ty| matches!(ty, Type::Object(_))).is_some_and(holds_it) {
            return Hint::Above;
        }

        names::related(name, absent).map_or(Hint::None, |near| Hint::Near(near.into()))
    }
}

/// Whether text reads as the number or boolean that is expected.
fn spells(text: &str, expected: &Type) -> bool {
    match expected {
        Type::Integer | Type::Number => !text.starts_with('0') && text.parse::<f64>().is_ok(),
        Type::Bool => go::parse_bool(text).is_some(),
        _ => false,
    }
}

/// Whether it is text that, by what is known of it, no provider could read as the number or boolean that is expected.
fn cannot_be_parsed(value: &Value, expected: &Type) -> bool {
    let is_word = |piece: &StringPiece| matches!(piece, StringPiece::Text(text) if text.contains(char::is_alphabetic));
    match (expected, value.string()) {
        (Type::Bool, Some(text)) => go::parse_bool(text).is_none(),
        (Type::Integer | Type::Number, Some(text)) => !text.parse().is_ok_and(f64::is_finite),
        (Type::Integer | Type::Number, None) => value.pieces().is_some_and(|pieces| pieces.iter().any(is_word)),
        _ => false,
    }
}

fn is_member(value: &Value, values: &EnumType) -> bool {
    let Some(given) = value.reveal().filter(|given| !given.is_null()) else { return true };
    let given = go::printed(&given);
    values
        .values
        .iter()
        .any(|(member, _)| member.as_str().map_or_else(|| go::printed(member) == given, |text| text == given))
}

/// The member of a union that the value names by its discriminator.
fn discriminated<'a>(value: &Value, union: &Union, candidates: &'a [Type]) -> Option<&'a Type> {
    let (tag, mapping) = union.discriminator.as_ref()?;
    let written = value.get(tag)?.string()?;
    let token = mapping.iter().find(|(value, _)| value == written).map(|(_, token)| token);

    let is_it = |object: &ObjectType| match token {
        Some(token) => object.token == *token,
        None => object.property(tag).and_then(|tag| tag.constant.as_ref()?.as_str()) == Some(written),
    };
    candidates.iter().find(|candidate| matches!(candidate, Type::Object(object) if is_it(object)))
}
