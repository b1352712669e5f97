//! Which resource of one plan is which of another: by URN, then by alias.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde_json::Value as Json;

use crate::plan::{Plan, PlannedResource, marker};
use crate::schema::token;

/// For each resource of `new`, its place in `old`.
pub fn pair(old: &Plan, new: &Plan) -> Vec<Option<usize>> {
    let mut pairing = Pairing::new(old, new);

    let mut unclaimed: HashMap<Urn, usize> = HashMap::default();
    for (place, resource) in old.resources.iter().enumerate() {
        unclaimed.insert(Urn::of(resource, &pairing.old_types), place);
    }

    for (place, resource) in new.resources.iter().enumerate() {
        pairing.old_places[place] = unclaimed.remove(&Urn::of(resource, &pairing.new_types));
    }

    // A parent comes before its children, which inherit its aliases.
    for (place, resource) in new.resources.iter().enumerate() {
        if pairing.old_places[place].is_none() {
            pairing.old_places[place] = pairing.former_urns(resource).iter().find_map(|urn| unclaimed.remove(urn));
        }
    }
    pairing.old_places
}

/// Two plans, and what has been paired so far.
struct Pairing<'a> {
    old: &'a Plan,
    new: &'a Plan,
    old_types: TypesByKey<'a>,
    new_types: TypesByKey<'a>,
    new_places: HashMap<&'a str, usize>,
    new_keys_by_name: HashMap<&'a str, &'a str>,
    /// For each resource of `new`, its place in `old`.
    old_places: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn new(old: &'a Plan, new: &'a Plan) -> Self {
        Self {
            old,
            new,
            old_types: qualified_types(old),
            new_types: qualified_types(new),
            new_places: new.places(),
            new_keys_by_name: new.resources.iter().map(|resource| (&*resource.name, &*resource.key)).collect(),
            old_places: vec![None; new.resources.len()],
        }
    }

    /// The URNs that `resource` may have had, by the aliases of its parent, its schema and its options.
    fn former_urns(&self, resource: &PlannedResource) -> Vec<Urn> {
        let parent_types = resource.parent.as_deref().and_then(|parent| self.former_types(parent));

        let mut names = vec![resource.name.clone()];
        if let Some(inherited) = self.inherited_name(resource) {
            names.push(inherited);
        }
        let mut tokens = vec![resource.token.as_str()];
        if let Some((_, member)) = &resource.schema {
            tokens.extend(member.aliases.iter().map(|alias| &**alias));
        }

        let mut urns = Vec::new();
        for token in tokens {
            for name in &names {
                urns.push(Urn { types: qualify(parent_types, token), name: name.clone() });
            }
        }
        for alias in resource.list_option("aliases") {
            urns.push(self.alias_urn(alias, resource, parent_types));
        }
        urns
    }

    /// A name that starts with the parent's follows the parent's rename.
    fn inherited_name(&self, resource: &PlannedResource) -> Option<String> {
        let parent_key = resource.parent.as_deref()?;
        let old_parent = self.former_self(parent_key)?;
        let new_parent = &self.new.resources[self.new_places[parent_key]];

        let suffix = resource.name.strip_prefix(&new_parent.name)?;
        Some(format!("{}{suffix}", old_parent.name))
    }

    /// An alias is a whole URN, or the parts in which the old one differs from the resource's own.
    fn alias_urn(&self, alias: &Json, resource: &PlannedResource, parent_types: Option<&str>) -> Urn {
        // `text` is what is known of a partly unknown string.
        let written = alias.as_str().or(alias["urn"].as_str()).or(alias["text"].as_str());
        if let Some(urn) = written.and_then(Urn::parse) {
            return urn;
        }

        let parent_types = self.alias_parent_types(alias, parent_types);
        let token = alias["type"].as_str().unwrap_or(&resource.token);
        let name = alias["name"].as_str().unwrap_or(&resource.name);
        Urn { types: qualify(parent_types.as_deref(), token), name: name.to_owned() }
    }

    fn alias_parent_types(&self, alias: &Json, own_parent_types: Option<&str>) -> Option<String> {
        if alias["noParent"] == true {
            return None;
        }

        let parent = &alias["parent"];
        if let Some(urn) = parent.as_str() {
            // The stack is the parent of all, and no URN names its type.
            let types = Urn::parse(urn)?.types;
            return if types == "pulumi:pulumi:stack" { None } else { Some(types) };
        }
        if let Some(("$resource", Json::String(name))) = marker(parent) {
            let key = self.new_keys_by_name.get(name.as_str())?;
            return self.former_types(key).map(str::to_owned);
        }
        own_parent_types.map(str::to_owned)
    }

    /// The old resource that is paired with the new one at `key`.
    fn former_self(&self, key: &str) -> Option<&PlannedResource> {
        let old_place = self.old_places[*self.new_places.get(key)?]?;
        Some(&self.old.resources[old_place])
    }

    /// The types that the new resource at `key` had, or its present ones if it has no pair.
    fn former_types(&self, key: &str) -> Option<&str> {
        match self.former_self(key) {
            Some(old) => Some(&self.old_types[old.key.as_str()]),
            None => self.new_types.get(key).map(String::as_str),
        }
    }
}

/// A URN within one stack.
#[derive(PartialEq, Eq, Hash)]
struct Urn {
    /// From the topmost parent down: see [`qualify`].
    types: String,
    name: String,
}

impl Urn {
    fn of(resource: &PlannedResource, types: &TypesByKey) -> Self {
        Self { types: types[resource.key.as_str()].clone(), name: resource.name.clone() }
    }

    /// Reads `urn:pulumi:STACK::PROJECT::TYPES::NAME`.
    fn parse(urn: &str) -> Option<Self> {
        let parts: Vec<&str> = urn.strip_prefix("urn:pulumi:")?.splitn(4, "::").collect();
        let [_stack, _project, tokens, name] = parts[..] else { return None };

        let mut types: Option<String> = None;
        for token in tokens.split('$') {
            types = Some(qualify(types.as_deref(), token));
        }
        Some(Self { types: types?, name: name.to_owned() })
    }
}

/// The `types` of each resource's URN.
type TypesByKey<'a> = HashMap<&'a str, String>;

fn qualified_types(plan: &Plan) -> TypesByKey<'_> {
    let mut types = TypesByKey::default();
    for resource in &plan.resources {
        let parent_types = resource.parent.as_deref().and_then(|parent| types.get(parent));
        let qualified = qualify(parent_types.map(String::as_str), &resource.token);
        types.insert(&resource.key, qualified);
    }
    types
}

/// Joins a type to its parents'. Its spellings are made alike, since a plan made without the schema has the short one.
fn qualify(parent_types: Option<&str>, token: &str) -> String {
    // A chain of parents can be very long, and only has to be told from other chains.
    const LONGEST_KEPT: usize = 512;

    let own = token::short(token).to_ascii_lowercase();
    match parent_types {
        Some(parents) if parents.len() > LONGEST_KEPT => format!("{:x}${own}", FixedState::default().hash_one(parents)),
        Some(parents) => format!("{parents}${own}"),
        None => own,
    }
}
