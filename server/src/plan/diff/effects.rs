//! What the changes so far do to a value that reads them, though its own text stays the same.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::changes::{Certainty, path_of};
use super::identity::Pairs;
use super::node::Node;
use super::path_set::PathSet;
use super::side::{Indexed, Origin, Resource};
use crate::analysis::Read;
use crate::knowledge::providers;
use crate::schema::request::package_of;
use crate::syntax::interpolation::Accessor;

/// Whether what is read of another stack changes too, with at least this certainty.
pub type Upstream<'a> = &'a dyn Fn(Export, Certainty) -> bool;

#[derive(Clone, Copy)]
pub struct Export<'a> {
    /// Its name, as a reference gives it.
    pub stack: &'a str,
    /// `None` where all the outputs are read together.
    pub output: Option<&'a str>,
}

/// Two sides, and what is known of their difference so far.
pub struct Progress<'a> {
    pub old: &'a Indexed<'a>,
    pub new: &'a Indexed<'a>,
    pub pairs: &'a Pairs,
    pub upstream: Upstream<'a>,
    /// Of the new resources that have been compared, by place.
    pub fates: Vec<Fate>,
    /// How the default of a config key changes, in words.
    pub changed_defaults: HashMap<String, String>,
    /// The packages of the providers whose config changes, in the stack or in a provider resource.
    pub reconfigured: BTreeSet<String>,
    /// The short tokens of the functions whose calls differ from a saved plan's.
    pub changed_functions: HashSet<String>,
}

pub enum Fate {
    Created,
    Replaced,
    /// It is read with another id, or from another stack.
    Reread,
    Kept {
        changed_inputs: PathSet,
        suspicion: Suspicion,
    },
}

/// What may happen to a resource besides its known changes. The mildest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    None,
    Update,
    /// Any of its outputs may change.
    Replacement,
}

/// Each comes with its reason.
pub enum Effect {
    Changes(String),
    MayChange(String),
}

impl<'a> Progress<'a> {
    pub fn new(old: &'a Indexed<'a>, new: &'a Indexed<'a>, pairs: &'a Pairs, upstream: Upstream<'a>) -> Self {
        Self {
            old,
            new,
            pairs,
            upstream,
            fates: Vec::new(),
            changed_defaults: HashMap::default(),
            reconfigured: BTreeSet::new(),
            changed_functions: HashSet::default(),
        }
    }

    /// The strongest effect of `reads`, which are the new side's.
    pub fn effect<'r>(&self, reads: impl IntoIterator<Item = &'r Read>) -> Option<Effect> {
        let mut doubt = None;
        for effect in reads.into_iter().filter_map(|read| self.effect_of(read)) {
            if let Effect::Changes(_) = effect {
                return Some(effect);
            }
            doubt = doubt.or(Some(effect));
        }
        doubt
    }

    fn effect_of(&self, read: &Read) -> Option<Effect> {
        match read {
            Read::Output { resource, path } => self.effect_of_output(self.new.place(resource)?, path),
            Read::Config(key) => self.changed_defaults.get(&**key).cloned().map(Effect::Changes),
            Read::Function(function) if self.changed_functions.contains(&**function) => {
                Some(Effect::MayChange(format!("a call of `{function}` changes")))
            }
            Read::Function(function) if self.reconfigured.contains(package_of(function)) => {
                Some(Effect::MayChange(format!("it reads `{function}`, whose provider changes")))
            }
            Read::Function(_) => None,
            Read::Export { stack, output } => self.effect_of_export(Export { stack, output: Some(output) }),
            Read::Lost => {
                Some(Effect::MayChange("an error, a limit or an unreadable file leaves a value unknown".into()))
            }
        }
    }

    fn effect_of_output(&self, place: usize, path: &[Accessor]) -> Option<Effect> {
        let resource = self.new.at(place);
        let key = &resource.key;
        let output = path.first().and_then(Accessor::name).map(|name| &**name);
        let changes = |what: &str| Some(Effect::Changes(format!("`{key}` {what}")));
        let may_change = |what: &str| {
            let read = if path.is_empty() { key.clone() } else { format!("{key}.{}", path_of(path)) };
            Some(Effect::MayChange(format!("it reads `{read}`, and `{key}` {what}")))
        };

        match (self.fates.get(place)?, output) {
            (Fate::Created, _) => changes("is new"),
            (_, Some("urn")) if self.pairs.is_renamed(self.old, self.new, place) => changes("has another URN"),
            (_, Some("urn")) => None,
            (Fate::Reread, _) => changes("reads something else"),
            (Fate::Replaced, None | Some("id")) => changes("is replaced"),
            (Fate::Replaced, _) => may_change("is replaced"),
            (Fate::Kept { .. }, Some("outputs")) if resource.is_stack_reference() => {
                let output = path.get(1).and_then(Accessor::name).map(|name| &**name);
                self.effect_of_export(Export { stack: resource.inputs.get("name").sketch()?, output })
            }
            (Fate::Kept { .. }, _) if resource.is_stack_reference() => None,
            (Fate::Kept { changed_inputs, .. }, Some(output)) if changed_inputs.overlaps(path) => {
                changes(&format!("gets another `{output}`"))
            }
            (Fate::Kept { changed_inputs, .. }, _)
                if outer_list(path).is_some_and(|list| changed_inputs.overlaps(list)) =>
            {
                may_change("may have another item there")
            }
            (Fate::Kept { suspicion: Suspicion::Replacement, .. }, _) if resource.is_read() => may_change("may change"),
            (Fate::Kept { suspicion: Suspicion::Replacement, .. }, _) => may_change("may be replaced"),
            (Fate::Kept { changed_inputs, suspicion: Suspicion::None }, _) if changed_inputs.is_empty() => None,
            (Fate::Kept { .. }, _) if resource.is_component() || resource.is_provider() => may_change("may be updated"),
            (Fate::Kept { .. }, Some(output)) if providers::follows_updates(&resource.token, output) => {
                may_change("may be updated")
            }
            (Fate::Kept { .. }, _) => None,
        }
    }

    fn effect_of_export(&self, export: Export) -> Option<Effect> {
        if !(self.upstream)(export, Certainty::Perhaps) {
            return None;
        }
        let what = export.output.map_or("an output".to_owned(), |output| format!("`{output}`"));
        if (self.upstream)(export, Certainty::Surely) {
            return Some(Effect::Changes(format!("{what} changes in `{}`", export.stack)));
        }
        Some(Effect::MayChange(format!("{what} may change in `{}`", export.stack)))
    }

    /// The old resource that the new one at `key` is.
    pub fn former(&self, key: &str) -> Option<&Resource> {
        Some(self.old.at(self.pairs.former[self.new.place(key)?]?))
    }

    pub fn is_same_resource(&self, old_key: &str, new_key: &str) -> bool {
        match self.former(new_key) {
            Some(former) => former.key == old_key,
            // A resource with no type is in neither side.
            None => old_key == new_key && self.old.get(old_key).is_none() && self.new.get(new_key).is_none(),
        }
    }

    pub fn is_replaced(&self, key: &str) -> bool {
        matches!(self.new.place(key).and_then(|place| self.fates.get(place)), Some(Fate::Replaced))
    }

    /// What an output of a new resource was: as a state recorded it, or the input that it keeps by `ignoreChanges`.
    pub fn earlier_output(&self, key: &str, path: &[Accessor]) -> Option<&Node> {
        let former = self.former(key)?;
        if self.old.side.origin == Origin::State {
            return Some(former.outputs.at(path)).filter(|output| !output.is_null() && !path.is_empty());
        }
        kept_input(self.new.get(key)?, former, path)
    }
}

/// The way to the first list that `path` leads into.
fn outer_list(path: &[Accessor]) -> Option<&[Accessor]> {
    Some(&path[..path.iter().position(|step| step.name().is_none())?])
}

/// An input of `former`, if `resource` ignores changes in it.
pub fn kept_input<'a>(resource: &Resource, former: &'a Resource, path: &[Accessor]) -> Option<&'a Node> {
    let is_ignored = resource.ignored_paths().overlaps(path.get(..1)?);
    Some(former.inputs.at(path)).filter(|input| is_ignored && !input.is_null())
}
