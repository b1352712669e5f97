//! How two plans differ. This compares programs, not the cloud's state.

use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{Plan, Resource, identity, marker};
use crate::schema::{Schemas, Type};
use crate::syntax::interpolation::{Accessor, parse_path};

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

pub fn compare(old: &Plan, new: &Plan, schemas: &dyn Schemas) -> Difference {
    let pairs = identity::pair(old, new);
    let mut difference = Difference { outputs: changes(&old.outputs, &new.outputs, &[]), ..Difference::default() };
    let calls = |plan: &Plan| {
        plan.invokes
            .iter()
            .map(|call| {
                (call.node.clone(), serde_json::json!({"function": call.function, "arguments": call.arguments}))
            })
            .collect()
    };
    difference.invokes = changes(&calls(old), &calls(new), &[]);
    for change in &mut difference.invokes {
        change.path = change.steps[1..]
            .iter()
            .fold(change.steps[0].name().map_or(String::new(), |node| node.to_string()), |path, step| {
                step.after(&path)
            });
    }
    let mut is_kept = vec![false; old.resources.len()];
    pairs.iter().flatten().for_each(|&place| is_kept[place] = true);
    let gone: Vec<&Resource> =
        old.resources.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(resource, _)| resource).collect();
    let mut likenesses = Likenesses::new(&gone);
    let mut has_marks = HashMap::default();
    for (resource, was) in new.resources.iter().zip(&pairs) {
        let Some(was) = was.map(|place| &old.resources[place]) else {
            let warning = likenesses.take(resource).map(|was| renamed(was, resource));
            difference.resources.push(ResourceChange {
                warnings: warning.into_iter().collect(),
                ..change(Action::Create, resource, changes(&Map::new(), &resource.inputs, &[]))
            });
            continue;
        };
        let package = resource.schema.as_ref().map(|(package, _)| package);
        let is_marked = || {
            package.is_some_and(|package| {
                *has_marks.entry(std::sync::Arc::as_ptr(package)).or_insert_with(|| package.marks_replacements())
            })
        };
        match update(was, resource, schemas, is_marked) {
            Some(change) => difference.resources.push(change),
            None => difference.unchanged += 1,
        }
    }
    let protected = protected_keys(old);
    for resource in gone {
        let warning = match () {
            () if resource.read.is_some() => Some("it was only read, so nothing is deleted in the cloud"),
            () if protected.contains(resource.key.as_str()) => {
                Some("it is protected: the deployment fails until `protect: false` has been deployed")
            }
            () => (resource.options.get("retainOnDelete") == Some(&Json::Bool(true)))
                .then_some("it has `retainOnDelete`, so it stays in the cloud"),
        };
        difference.resources.push(ResourceChange {
            warnings: warning.map(str::to_owned).into_iter().collect(),
            ..change(Action::Delete, resource, Vec::new())
        });
    }
    difference
}

fn change(action: Action, resource: &Resource, changes: Vec<PathChange>) -> ResourceChange {
    let (key, name, token) = (resource.key.clone(), resource.name.clone(), resource.token.clone());
    ResourceChange { action, key, name, token, changes, replacement_unknown: false, warnings: Vec::new() }
}

fn update(
    was: &Resource,
    resource: &Resource,
    schemas: &dyn Schemas,
    is_marked: impl FnOnce() -> bool,
) -> Option<ResourceChange> {
    let listed = |option: &str, change: &PathChange| {
        let patterns =
            resource.options.get(option).and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str);
        patterns.into_iter().any(|pattern| covers(pattern, &change.steps, option == "replaceOnChanges"))
    };
    let mut inputs = changes(&was.inputs, &resource.inputs, &[]);
    inputs.retain(|change| !listed("ignoreChanges", change));
    for change in &mut inputs {
        let by_schema = resource
            .schema
            .as_ref()
            .is_some_and(|(_, member)| replaces(&Type::Object(member.inputs.clone()), &change.steps, schemas));
        change.replaces = resource.read.is_none() && (by_schema || listed("replaceOnChanges", change));
    }
    let changes_inputs = !inputs.is_empty() && resource.read.is_none();
    let mut others = changes(&was.options, &resource.options, &[Accessor::of("options")]);
    others.iter_mut().for_each(|change| {
        change.replaces =
            change.steps[1] == Accessor::of("replacementTrigger") && !change.old.is_null() && !change.new.is_null()
    });
    let identity = |each: &Resource| {
        [("name".to_owned(), each.name.as_str().into()), ("id".to_owned(), each.read.clone().into())]
            .into_iter()
            .collect()
    };
    others.extend(changes(&identity(was), &identity(resource), &[Accessor::of("resource")]));
    let changes_provider = others.iter().any(|change| change.path == "options.provider");
    inputs.extend(others);
    let action = if inputs.iter().any(|change| change.replaces) { Action::Replace } else { Action::Update };
    let replacement_unknown = action == Action::Update && (changes_provider || (changes_inputs && !is_marked()));
    let is_blocked = action == Action::Replace && was.options.get("protect") == Some(&Json::Bool(true));
    let warnings = is_blocked.then(|| "it is protected, so a replacement fails".to_owned()).into_iter().collect();
    (!inputs.is_empty()).then(|| ResourceChange { replacement_unknown, warnings, ..change(action, resource, inputs) })
}

fn renamed(was: &Resource, resource: &Resource) -> String {
    let cure = if was.name == resource.name {
        "its old `parent` or `type`".to_owned()
    } else {
        format!("`name: {}`", was.name)
    };
    format!(
        "this looks like `{}` renamed or moved without an alias, which is a delete and a create; to keep it, list {cure} under `options.aliases`",
        was.name
    )
}

/// Deleted resources, under each likeness by which a new one may be the same thing, the closest first.
struct Likenesses<'a> {
    gone: &'a [&'a Resource],
    by_likeness: HashMap<String, Vec<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Likenesses<'a> {
    fn new(gone: &'a [&'a Resource]) -> Self {
        let mut by_likeness = HashMap::<_, Vec<_>>::default();
        for (place, resource) in gone.iter().enumerate().rev().filter(|(_, resource)| resource.read.is_none()) {
            Self::of(resource).into_iter().for_each(|likeness| by_likeness.entry(likeness).or_default().push(place));
        }
        Self { gone, by_likeness, is_taken: vec![false; gone.len()] }
    }

    fn of(resource: &Resource) -> Vec<String> {
        let (token, mut inputs) = (&resource.token, resource.inputs.clone());
        inputs.sort_keys();
        let names: Vec<&String> = inputs.keys().collect();
        vec![
            format!("key {}", resource.key),
            format!("name {token} {}", resource.name),
            format!("inputs {token} {}", Json::from(inputs.clone())),
            format!("shape {token} {names:?}"),
        ]
    }

    fn take(&mut self, resource: &Resource) -> Option<&'a Resource> {
        let place = Self::of(resource).iter().find_map(|likeness| {
            let places = self.by_likeness.get_mut(likeness)?;
            std::iter::from_fn(|| places.pop()).find(|&place| !self.is_taken[place])
        })?;
        self.is_taken[place] = true;
        Some(self.gone[place])
    }
}

/// A child inherits `protect`.
fn protected_keys(plan: &Plan) -> foldhash::HashSet<&str> {
    let mut protected = foldhash::HashSet::default();
    for resource in &plan.resources {
        let inherits = || resource.parent.as_deref().is_some_and(|parent| protected.contains(parent));
        if resource.options.get("protect").and_then(Json::as_bool).unwrap_or_else(inherits) {
            protected.insert(resource.key.as_str());
        }
    }
    protected
}

fn changes(old: &Map<String, Json>, new: &Map<String, Json>, prefix: &[Accessor]) -> Vec<PathChange> {
    let mut found = Vec::new();
    fields(old, new, &mut prefix.to_vec(), &mut found);
    found
}

fn fields(old: &Map<String, Json>, new: &Map<String, Json>, steps: &mut Vec<Accessor>, found: &mut Vec<PathChange>) {
    for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
        steps.push(Accessor::of(name));
        values(old.get(name).unwrap_or(&Json::Null), new.get(name).unwrap_or(&Json::Null), steps, found);
        steps.pop();
    }
}

fn values(old: &Json, new: &Json, steps: &mut Vec<Accessor>, found: &mut Vec<PathChange>) {
    match (old, new) {
        _ if old == new || (old.is_number() && old.as_f64() == new.as_f64()) => {}
        (Json::Object(before), Json::Object(after)) if marker(old).is_none() && marker(new).is_none() => {
            fields(before, after, steps, found)
        }
        (Json::Array(before), Json::Array(after)) => {
            for index in 0..before.len().max(after.len()) {
                steps.push(Accessor::Index(index as i64));
                values(&old[index], &new[index], steps, found);
                steps.pop();
            }
        }
        _ => {
            let path = steps.iter().fold(String::new(), |path, step| step.after(&path));
            found.push(PathChange {
                path,
                old: without_fingerprints(old),
                new: without_fingerprints(new),
                replaces: false,
                steps: steps.clone(),
            });
        }
    }
}

fn without_fingerprints(value: &Json) -> Json {
    match value {
        Json::Array(items) => items.iter().map(without_fingerprints).collect(),
        Json::Object(fields) => {
            let kept = fields.iter().filter(|(name, _)| *name != "fingerprint" || marker(value).is_none());
            kept.map(|(name, field)| (name.as_str(), without_fingerprints(field))).collect()
        }
        other => other.clone(),
    }
}

/// Whether a path of an option takes in a change. With `from_above`, so does a change to something that holds it.
fn covers(pattern: &str, steps: &[Accessor], from_above: bool) -> bool {
    let is_alike = |((wanted, _), step): (&(Accessor, _), &Accessor)| {
        wanted == step || wanted.name().is_some_and(|name| &**name == "*" || Some(name) == step.name())
    };
    parse_path(&pattern.replace("[*]", ".*"))
        .is_ok_and(|path| (from_above || path.len() <= steps.len()) && path.iter().zip(steps).all(is_alike))
}

fn replaces(ty: &Type, steps: &[Accessor], schemas: &dyn Schemas) -> bool {
    let Some((step, rest)) = steps.split_first() else { return false };
    ty.alternatives(schemas).iter().any(|ty| match ty {
        Type::List(item) | Type::Map(item) => replaces(item, rest, schemas),
        Type::Object(object) => step
            .name()
            .and_then(|name| object.property(name))
            .is_some_and(|property| property.replaces || replaces(&property.ty, rest, schemas)),
        _ => false,
    })
}
