//! Which lines of the tables bear on which objects. Several rules ask, so it is worked out once.

use crate::analysis::Value;
use crate::knowledge::constraints::{self, Constraint};
use crate::rules::{Context, Resource, Sent};

/// It holds places and not references, since the context keeps it beside what it refers to.
pub struct ConstrainedObject {
    outcome: usize,
    part: usize,
    constraints: Vec<&'static Constraint>,
}

/// Each object in a resource's inputs, with the constraints on itself and on the keys that it sets.
pub fn constrained<'a>(context: &'a Context) -> impl Iterator<Item = (Sent<'a>, &'a [&'static Constraint])> {
    context.constrained.get_or_init(|| find(context)).iter().filter_map(|object| {
        let inputs = Resource::of(&context.outcomes[object.outcome])?.inputs;
        Some((Sent { part: &inputs.sink.parts[object.part], ..inputs }, &object.constraints[..]))
    })
}

fn find(context: &Context) -> Vec<ConstrainedObject> {
    let mut found = Vec::new();
    for (outcome, resource) in context.outcomes.iter().map(Resource::of).enumerate() {
        let Some(Resource { inputs, .. }) = resource else { continue };
        for (place, part) in inputs.sink.parts.iter().enumerate() {
            let Some(ty) = (Sent { part, ..inputs }).object() else { continue };
            let constraints = constraints::of(&ty.owner).iter().filter(|each| bears_on(each, &part.value)).collect();
            found.push(ConstrainedObject { outcome, part: place, constraints });
        }
    }
    found
}

fn bears_on(constraint: &Constraint, object: &Value) -> bool {
    matches!(constraint.first_key, "" | "*") || object.get(constraint.first_key).is_some()
}
