//! What a state tells of the settings: the project's name, and its default providers' config and versions.

use std::collections::{BTreeMap, BTreeSet};

use super::Side;
use super::state::Reader;
use crate::analysis::state::{Datum, Record, State};
use crate::base::wording;
use crate::knowledge::providers;
use crate::plan::diff::node::Node;
use crate::schema::{MemberKind, Property, token};

/// The inputs that the engine gives a provider.
pub(super) const NAMES_PLUGIN: [&str; 2] = ["version", "pluginDownloadURL"];

/// What it does not tell is taken to be as it is `now`.
pub(super) fn add(side: &mut Side, state: &State, now: &Side, reader: &Reader) {
    let (Some(owner), Some(present)) = (&state.owner, &now.settings) else { return };
    let providers: Vec<&Record> = state.records.iter().filter(|record| record.is_default_provider()).collect();

    let mut sections = Vec::new();
    for (name, section) in present.fields() {
        let recorded = match name.as_str() {
            "project" => Node::text(&owner.project),
            "config" => config(&providers, section, now, reader, &mut side.caveats),
            "versions" => versions(&providers, section),
            _ => section.clone(),
        };
        sections.push((name, recorded));
    }
    side.settings = Some(Node::map(sections));
}

fn config(providers: &[&Record], present: &Node, now: &Side, reader: &Reader, caveats: &mut Vec<String>) -> Node {
    let mut packages = BTreeSet::new();
    let mut recorded: BTreeMap<String, &Datum> = BTreeMap::new();
    for provider in providers {
        // The built-in provider is not given the keys in its namespace.
        let Some(package) = provider.provided_package().filter(|package| *package != "pulumi") else { continue };
        packages.insert(package);
        recorded.extend(provider.inputs.iter().map(|(name, value)| (format!("{package}:{name}"), value)));
    }

    let mut config = Vec::new();
    let mut uncompared = Vec::new();
    for (key, value) in present.fields() {
        let is_of_provider = key.split_once(':').is_some_and(|(package, _)| packages.contains(package));
        let earlier = match recorded.remove(key) {
            Some(earlier) if value.is_null() || value.holds_encrypted() || matches!(earlier, Datum::Secret(None)) => {
                uncompared.push(key.clone());
                value.clone()
            }
            Some(earlier) => reader.beside(earlier, value),
            None if is_of_provider && !is_filled_in(key, &[]) => Node::Null,
            None => value.clone(),
        };
        config.push((key, earlier));
    }
    if !uncompared.is_empty() {
        let keys = wording::list(uncompared, "and");
        caveats.push(format!("what is encrypted or comes from an environment is not compared: {keys}"));
    }

    let schemas = with_defaults(now);
    recorded.retain(|key, value| !matches!(value, Datum::Added(_)) && !is_filled_in(key, &schemas));
    if !recorded.is_empty() {
        let keys = wording::list(recorded.keys(), "and");
        caveats.push(format!(
            "the state has config that the stack's files do not set, which changes \
             unless an environment or the machine still gives it: {keys}"
        ));
    }
    Node::map(config)
}

/// The keys, such as `aws:skipRegionValidation`, to which the providers in use give a value of their own.
fn with_defaults(now: &Side) -> Vec<String> {
    let schemas = now.resources.iter().filter_map(|resource| resource.schema.as_ref());
    let packages: BTreeMap<&str, _> = schemas.map(|(package, _)| (&*package.name, package)).collect();

    let mut keys = Vec::new();
    for (name, package) in packages {
        let Some(provider) = package.member(&token::of_provider(name), MemberKind::Resource).found() else { continue };
        let defaulted = provider.inputs.properties.iter().filter(|property| is_harmless_default(name, property));
        keys.extend(defaulted.map(|property| format!("{name}:{}", property.name)));
    }
    keys
}

/// Whether a provider fills in a setting by itself, and where its resources are does not depend on that.
pub(super) fn is_harmless_default(package: &str, setting: &Property) -> bool {
    setting.has_default && providers::moved_by_config(package, setting.owner.major, &setting.name).is_none()
}

fn is_filled_in(key: &str, with_defaults: &[String]) -> bool {
    key.split_once(':').is_some_and(|(_, name)| NAMES_PLUGIN.contains(&name))
        || with_defaults.iter().any(|own| own == key)
}

/// Only a package that is pinned now is known to change its version.
fn versions(providers: &[&Record], present: &Node) -> Node {
    let earlier = |package: &str, pinned: &Node| {
        let own = providers.iter().filter(|provider| provider.provided_package() == Some(package));
        let inputs = own.flat_map(|provider| &provider.inputs).filter(|(name, _)| name == "version");
        let versions: BTreeSet<&str> = inputs.filter_map(|(_, version)| version.as_str()).collect();

        let is_among = pinned.as_str().is_some_and(|pins| pins.split(", ").all(|pin| versions.contains(pin)));
        if is_among || versions.is_empty() { pinned.clone() } else { Node::text(&Vec::from_iter(versions).join(", ")) }
    };
    Node::map(present.fields().iter().map(|(package, pinned)| (package, earlier(package, pinned))))
}
