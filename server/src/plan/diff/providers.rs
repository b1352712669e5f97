//! What a change of a provider's config or version does to its resources.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::PathChange;
use super::effects::Progress;
use super::node::Node;
use super::side::{Indexed, Resource};
use super::values::Walk;
use crate::base::wording;
use crate::knowledge::providers::{self, Moves};
use crate::plan::marker;
use crate::schema::{MemberKind, token};

#[derive(Default)]
pub struct Providers {
    /// By package, and the keys of the old and the new provider resource.
    known: HashMap<(String, Option<String>, Option<String>), ConfigChange>,
}

struct ConfigChange {
    /// Their paths start at `provider`.
    changes: Vec<PathChange>,
    doubt: Option<String>,
}

/// What its provider does to one resource.
#[derive(Default)]
pub struct Impact {
    /// The changes of config that make it anew elsewhere.
    pub moves: Vec<PathChange>,
    pub doubt: Option<String>,
}

impl Providers {
    pub fn impact(&mut self, progress: &Progress, old: &Resource, new: &Resource) -> Impact {
        if new.is_provider() || new.is_expanded || new.is_stack_reference() || progress.old.side.settings.is_none() {
            return Impact::default();
        }

        let package = new.package();
        let providers = (package.to_owned(), old.provider.clone(), new.provider.clone());
        let config = self.known.entry(providers).or_insert_with(|| config_change(progress, old, new));

        let moves = config.changes.iter().filter(|change| moves(change, old, new));
        let moves = moves.map(|change| PathChange { replaces: true, ..change.clone() }).collect();
        let doubt = config.doubt.clone().or_else(|| version_doubt(progress, package));
        Impact { moves, doubt: doubt.or_else(|| wrapper_doubt(progress, new)) }
    }
}

fn config_change(progress: &Progress, old: &Resource, new: &Resource) -> ConfigChange {
    let mut walk = Walk::new(progress);
    walk.under(&["provider"], &config(progress.old, old), &config(progress.new, new));

    let mut keys: Vec<&str> = walk.changes.iter().filter_map(|change| change.name_at(1)).collect();
    keys.dedup();
    let doubt = if walk.changes.is_empty() {
        walk.doubts.first().map(|doubt| format!("its provider may change: {}", doubt.reason))
    } else {
        let keys = if keys.is_empty() { String::new() } else { format!(" in {}", wording::list(keys, "and")) };
        Some(format!("its provider's config changes{keys}, with an effect that only the provider knows"))
    };
    ConfigChange { changes: walk.changes, doubt }
}

/// A provider resource has its inputs, and the stack's own provider has the keys in its namespace.
fn config(side: &Indexed, resource: &Resource) -> Node {
    if let Some(provider) = resource.provider.as_deref().and_then(|key| side.get(key)) {
        return provider.inputs.clone();
    }
    let keys = side.side.setting("config").into_iter().flat_map(Node::fields);
    let own = |name: &str| name.strip_prefix(resource.package())?.strip_prefix(':').map(str::to_owned);
    Node::map(keys.filter_map(|(name, value)| Some((own(name)?, value.clone()))))
}

/// A value that is not set may come from the machine, and may be the same as the one that is.
fn moves(change: &PathChange, old: &Resource, new: &Resource) -> bool {
    let is_known = |value: &Json| !value.is_null() && marker(value).is_none();
    let Some(key) = change.name_at(1).filter(|_| is_known(&change.old) && is_known(&change.new)) else { return false };

    let package = new.schema.as_ref().map(|(package, _)| package);
    let provider = package.and_then(|own| own.member(&token::of_provider(&own.name), MemberKind::Resource).found());
    if provider.is_some_and(|provider| provider.inputs.property(key).is_some_and(|property| property.replaces)) {
        return true;
    }

    let major = package.and_then(|package| Some(package.version.as_ref()?.major));
    match providers::moved_by_config(new.package(), major, key) {
        Some(Moves::All) => true,
        Some(Moves::Defaulted) => {
            let has_input = new.member().is_none_or(|member| member.inputs.property(key).is_some());
            has_input && old.inputs.get(key).is_null() && new.inputs.get(key).is_null()
        }
        None => false,
    }
}

fn version_doubt(progress: &Progress, package: &str) -> Option<String> {
    let [old, new] = [progress.old, progress.new].map(|each| each.side.setting("versions")?.get(package).as_str());
    if old == new { None } else { Some(format!("the version of `{package}` changes")) }
}

/// A component whose children cannot be seen makes them with other packages' providers.
fn wrapper_doubt(progress: &Progress, resource: &Resource) -> Option<String> {
    let package = progress.reconfigured.first().filter(|_| resource.is_component())?;
    Some(format!("a provider of `{package}` changes, and its children cannot be seen"))
}
