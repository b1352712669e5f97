//! A resource's options as the engine has them: its own, and those of its parents.

use foldhash::HashMap;

use super::datum::{Content, Datum};
use super::verdict::{Breach, Complaint};
use crate::analysis::{Derivation, Lineage, Run, Value, ValueKind};
use crate::base::FileId;
use crate::rules::Context;
use crate::schema::request::package_of;
use crate::syntax::interpolation::Accessor;

/// A child that does not set one of these has its parent's.
const HANDED_DOWN: [&str; 3] = ["protect", "retainOnDelete", "deletedWith"];

/// The value of each of [`HANDED_DOWN`] in a resource, its own or not.
pub type Inherited = [Option<Value>; HANDED_DOWN.len()];

/// One for each of `lineages`.
pub fn inheritances(run: &Run, lineages: &[Lineage]) -> Vec<Inherited> {
    let mut all: Vec<Inherited> = Vec::new();
    let mut by_key = HashMap::<&str, usize>::default();
    for Lineage { instance, declaration, .. } in lineages {
        let parent = instance.parent.as_deref().and_then(|key| by_key.get(key));
        // A component on its own gets whatever its user has.
        let is_unseen = instance.option("parent").is_some_and(|parent| parent.resource().is_none())
            || (parent.is_none() && run.template.component.is_some());

        let value = |place: usize| match instance.option(HANDED_DOWN[place]) {
            Some(own) if !own.is_null() => Some(own.clone()),
            _ if is_unseen => Some(Value::faulty(declaration.key)),
            _ => all[*parent?][place].clone(),
        };
        let inherited = std::array::from_fn(value);
        by_key.insert(&instance.handle.key, all.len());
        all.push(inherited);
    }
    all
}

/// A resource among the options is its key in the program.
pub fn as_datum<'a>(lineage: &Lineage, inherited: &Inherited, context: &Context) -> Datum<'a> {
    let Lineage { instance, declaration, .. } = lineage;
    let literal = |kind| Value::new(kind, declaration.key, Derivation::Literal);
    let mut whole = Datum::whole(&literal(ValueKind::empty_object()), declaration.key);

    let mut fields = Vec::new();
    for (option, key, _) in declaration.resource().iter().flat_map(|resource| &resource.options.0) {
        if let Some(value) = instance.option(option.name).filter(|value| !value.is_null()) {
            fields.push((option.name, whole.part(Accessor::of(option.name), Some(*key), value, None, context)));
        }
    }
    for (name, value) in HANDED_DOWN.into_iter().zip(inherited) {
        // The parent's value is what has to change.
        fields.extend(value.iter().map(|value| (name, whole.part(Accessor::of(name), None, value, None, context))));
    }

    let provider = match lineage.provider() {
        Some(provider) => Some(literal(ValueKind::String(provider.key.clone()))),
        None if lineage.lacks_provider_for(package_of(&instance.handle.token)) => None,
        None => Some(Value::faulty(declaration.key)),
    };
    let parent = match &instance.parent {
        Some(parent) => Some(literal(ValueKind::String(parent.clone()))),
        None if is_in_component(declaration.key.file, context) => Some(Value::faulty(declaration.key)),
        None => None,
    };
    for (name, value) in [("provider", provider), ("parent", parent)] {
        fields.extend(value.map(|value| (name, whole.supplied_field(name, &value, context))));
    }

    if let Content::Object(object) = &mut whole.content {
        for (name, field) in fields {
            object.insert(name, field);
        }
    }
    whole
}

fn is_in_component(file: FileId, context: &Context) -> bool {
    context.project.program.as_ref().is_none_or(|program| program.file != file)
}

/// Whether a component's child lacks only what it would inherit, had the caller set it.
pub fn is_for_caller_to_set(breach: &Breach) -> bool {
    let Complaint::Lacks(names) = &breach.complaint else { return false };
    breach.at.is_whole() && names.iter().all(|name| HANDED_DOWN.contains(name) || *name == "provider")
}
