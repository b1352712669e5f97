//! How two plans differ. This compares programs, not the cloud's state.

mod identity;
mod renames;
mod steps;
mod values;

use foldhash::HashSet;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use self::renames::RenameFinder;
use self::steps::UpdateFinder;
use super::{Plan, PlannedResource};
use crate::schema::Schemas;
use crate::syntax::interpolation::Accessor;

pub fn compare(old: &Plan, new: &Plan, schemas: &dyn Schemas) -> Difference {
    let mut difference = Difference {
        outputs: values::changes(&old.outputs, &new.outputs),
        invokes: invoke_changes(old, new),
        ..Difference::default()
    };

    let old_places = identity::pair(old, new);
    let deleted = unpaired(old, &old_places);

    let mut updates = UpdateFinder::new(schemas);
    let mut renames = RenameFinder::new(&deleted);
    for (resource, &old_place) in new.resources.iter().zip(&old_places) {
        let Some(old_place) = old_place else {
            difference.resources.push(creation(resource, &mut renames));
            continue;
        };
        match updates.between(&old.resources[old_place], resource) {
            Some(change) => difference.resources.push(change),
            None => difference.unchanged += 1,
        }
    }

    let protected = protected_keys(old);
    for resource in deleted {
        difference.resources.push(deletion(resource, &protected));
    }
    difference
}

#[derive(Default, Serialize)]
pub struct Difference {
    pub resources: Vec<ResourceChange>,
    pub outputs: Vec<PathChange>,
    pub invokes: Vec<PathChange>,
    pub unchanged: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Replace,
    Delete,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceChange {
    pub action: Action,
    pub key: String,
    pub name: String,
    #[serde(rename = "type")]
    pub token: String,
    pub changes: Vec<PathChange>,
    /// For an update: whether the schema fails to say which changes replace the resource.
    pub replacement_unknown: bool,
    /// What deserves a second look.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct PathChange {
    pub path: String,
    pub old: Json,
    pub new: Json,
    pub replaces: bool,
    #[serde(skip)]
    steps: Vec<Accessor>,
}

impl ResourceChange {
    fn new(action: Action, resource: &PlannedResource, changes: Vec<PathChange>) -> Self {
        Self {
            action,
            key: resource.key.clone(),
            name: resource.name.clone(),
            token: resource.token.clone(),
            changes,
            replacement_unknown: false,
            warnings: Vec::new(),
        }
    }
}

fn invoke_changes(old: &Plan, new: &Plan) -> Vec<PathChange> {
    let mut changes = values::changes(&invokes_by_node(old), &invokes_by_node(new));

    // A node is itself a path, so it is not quoted as another name with dots would be.
    for change in &mut changes {
        let Some((node, rest)) = change.steps.split_first() else { continue };
        change.path = node.name().map(ToString::to_string).unwrap_or_default();
        for step in rest {
            step.append_to(&mut change.path);
        }
    }
    changes
}

fn invokes_by_node(plan: &Plan) -> Map<String, Json> {
    let mut by_node = Map::new();
    for call in &plan.invokes {
        by_node.insert(call.node.clone(), json!({"function": call.function, "arguments": call.arguments}));
    }
    by_node
}

/// The resources of `old` that are at none of `places`.
fn unpaired<'a>(old: &'a Plan, places: &[Option<usize>]) -> Vec<&'a PlannedResource> {
    let kept: HashSet<usize> = places.iter().flatten().copied().collect();
    (0..old.resources.len()).filter(|place| !kept.contains(place)).map(|place| &old.resources[place]).collect()
}

fn creation(resource: &PlannedResource, renames: &mut RenameFinder) -> ResourceChange {
    let mut change = ResourceChange::new(Action::Create, resource, values::changes(&Map::new(), &resource.inputs));
    if let Some(old) = renames.take_likeliest(resource) {
        change.warnings.push(renames::warning(old, resource));
    }
    change
}

fn deletion(resource: &PlannedResource, protected: &HashSet<&str>) -> ResourceChange {
    let mut change = ResourceChange::new(Action::Delete, resource, Vec::new());
    if resource.read.is_some() {
        change.warnings.push("it was only read, so nothing is deleted in the cloud".into());
    } else if protected.contains(resource.key.as_str()) {
        change.warnings.push("it is protected: the deployment fails until `protect: false` has been deployed".into());
    } else if resource.bool_option("retainOnDelete") == Some(true) {
        change.warnings.push("it has `retainOnDelete`, so it stays in the cloud".into());
    }
    change
}

/// A child inherits `protect`.
fn protected_keys(plan: &Plan) -> HashSet<&str> {
    let mut protected = HashSet::default();
    for resource in &plan.resources {
        let has_protected_parent = resource.parent.as_deref().is_some_and(|parent| protected.contains(parent));
        if resource.bool_option("protect").unwrap_or(has_protected_parent) {
            protected.insert(resource.key.as_str());
        }
    }
    protected
}
