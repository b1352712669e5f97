//! Goes down through a value and its type together, and chooses among the members of unions.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Fit, Hint, SentPart, Strictness};
use crate::analysis::{Clash, Value, ValueKind};
use crate::base::Span;
use crate::schema::{ObjectType, Property, Schemas, Type, Union};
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

pub(super) struct Walk<'a> {
    pub schemas: &'a dyn Schemas,
    pub strictness: Strictness,
    pub parts: Vec<SentPart>,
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
        self.parts[index].descendants = (self.parts.len() - index - 1) as u32;

        let Type::Object(object) = &part.expected else { return };
        let is_lacking =
            |property: &&Arc<Property>| self.lacks(&part.value, property) && !attempted.contains(&property.name);
        let lacking: Vec<_> = object.properties.iter().filter(is_lacking).cloned().collect();
        if !lacking.is_empty() && !part.is_faulty() {
            self.parts[index].fit = Fit::Lacks(lacking);
        }
    }

    pub fn lacks(&self, object: &Value, property: &Property) -> bool {
        self.strictness_for(object).demands(property)
            && !object.is_open_object()
            && object.get(&property.name).is_none()
    }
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
