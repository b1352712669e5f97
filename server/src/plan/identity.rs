//! Which resource of one plan is which of another: by URN, then by alias.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::{Plan, Resource, marker};
use crate::schema::token;

/// A URN within one stack: the types from the topmost parent down, and the name.
type Urn = (String, String);

/// For each resource of `new`, its place in `old`.
pub fn pair(old: &Plan, new: &Plan) -> Vec<Option<usize>> {
    let (old_types, new_types) = (qualified_types(old), qualified_types(new));
    let urn = |resource: &Resource, types: &HashMap<&str, String>| {
        (types[resource.key.as_str()].clone(), resource.name.clone())
    };
    let mut unclaimed: HashMap<Urn, usize> =
        old.resources.iter().map(|resource| urn(resource, &old_types)).zip(0..).collect();
    let mut pairs: Vec<Option<usize>> =
        new.resources.iter().map(|resource| unclaimed.remove(&urn(resource, &new_types))).collect();
    let places: HashMap<&str, usize> = new.resources.iter().map(|resource| resource.key.as_str()).zip(0..).collect();
    let by_name: HashMap<&str, &str> =
        new.resources.iter().map(|resource| (resource.name.as_str(), resource.key.as_str())).collect();
    // A parent comes before its children, which inherit its aliases.
    for (place, resource) in new.resources.iter().enumerate() {
        if pairs[place].is_some() {
            continue;
        }
        let former = |key: &str| pairs[*places.get(key)?].map(|was| &old.resources[was]);
        let former_types = |key: &str| {
            former(key).map_or_else(|| new_types.get(key).cloned(), |was| Some(old_types[was.key.as_str()].clone()))
        };
        let parent = resource.parent.as_deref();
        let parent_types = parent.and_then(former_types);
        let inherited = parent.and_then(|key| {
            Some(format!("{}{}", former(key)?.name, resource.name.strip_prefix(&new.resources[places[key]].name)?))
        });
        let own_types = std::iter::once(&*resource.token)
            .chain(resource.schema.iter().flat_map(|(_, member)| member.aliases.iter().map(|alias| &**alias)));
        let mut candidates: Vec<Urn> = Vec::new();
        for own in own_types {
            candidates.extend(
                std::iter::once(&resource.name)
                    .chain(&inherited)
                    .map(|name| (qualify(parent_types.as_deref(), own), name.clone())),
            );
        }
        for alias in resource.options.get("aliases").and_then(Json::as_array).into_iter().flatten() {
            let parent_types = match (&alias["parent"], marker(&alias["parent"])) {
                _ if alias["noParent"] == true => None,
                (Json::String(urn), _) => {
                    parse(urn).map(|(types, _)| types).filter(|types| types != "pulumi:pulumi:stack")
                }
                (_, Some(("$resource", Json::String(name)))) => {
                    by_name.get(name.as_str()).and_then(|key| former_types(key))
                }
                _ => parent_types.clone(),
            };
            let spelt_out = (
                qualify(parent_types.as_deref(), alias["type"].as_str().unwrap_or(&resource.token)),
                alias["name"].as_str().unwrap_or(&resource.name).to_owned(),
            );
            candidates.push(
                alias
                    .as_str()
                    .or(alias["urn"].as_str())
                    .or(alias["text"].as_str())
                    .and_then(parse)
                    .unwrap_or(spelt_out),
            );
        }
        pairs[place] = candidates.iter().find_map(|candidate| unclaimed.remove(candidate));
    }
    pairs
}

/// Spellings of a type are made alike, since a plan made without the schema has the short one.
fn qualify(parent: Option<&str>, own: &str) -> String {
    let own = token::short(own).to_ascii_lowercase();
    match parent {
        // A chain of parents can be very long, and only has to be told from other chains.
        Some(parent) if parent.len() > 512 => {
            format!("{:x}${own}", std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), parent))
        }
        Some(parent) => format!("{parent}${own}"),
        None => own,
    }
}

fn qualified_types(plan: &Plan) -> HashMap<&str, String> {
    let mut types = HashMap::<&str, String>::default();
    for resource in &plan.resources {
        let qualified = qualify(
            resource.parent.as_deref().and_then(|parent| types.get(parent)).map(String::as_str),
            &resource.token,
        );
        types.insert(&resource.key, qualified);
    }
    types
}

fn parse(urn: &str) -> Option<Urn> {
    let [_, _, types, name] = urn.strip_prefix("urn:pulumi:")?.splitn(4, "::").collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((
        types.split('$').fold(None, |parent: Option<String>, own| Some(qualify(parent.as_deref(), own)))?,
        name.to_owned(),
    ))
}
