//! What the engine does with a resource that both sides have.

use serde_json::Value as Json;

use super::changes::{Action, PathChange, ResourceChange, path_of};
use super::effects::{Fate, Progress, Suspicion};
use super::node::Node;
use super::path_set::PathSet;
use super::providers::Providers;
use super::replacement::{Marks, renaming_change};
use super::side::{Origin, Resource};
use super::values::{Doubt, Walk};
use crate::plan::markers;
use crate::schema::Schemas;
use crate::syntax::interpolation::Accessor;

const TRIGGER: &str = "replacementTrigger";

pub struct StepFinder<'a> {
    marks: Marks<'a>,
    providers: Providers,
}

pub struct Step {
    /// `None` if nothing is known to change.
    pub change: Option<ResourceChange>,
    /// Why it may change in a way that `change` does not tell.
    pub doubt: Option<String>,
    pub fate: Fate,
}

/// The two versions of one resource, and their places.
#[derive(Clone, Copy)]
struct Pair<'a> {
    progress: &'a Progress<'a>,
    old: &'a Resource,
    new: &'a Resource,
    old_place: usize,
    new_place: usize,
}

impl<'a> StepFinder<'a> {
    pub fn new(schemas: &'a dyn Schemas) -> Self {
        Self { marks: Marks::new(schemas), providers: Providers::default() }
    }

    pub fn between(&mut self, progress: &Progress, old_place: usize, new_place: usize) -> Step {
        let (old, new) = (progress.old.at(old_place), progress.new.at(new_place));
        let pair = Pair { progress, old, new, old_place, new_place };

        let Walk { mut changes, secrecy_changes, doubts, .. } = pair.input_changes();
        let changed_inputs = PathSet::of(changes.iter().map(|change| &change.steps[..]));
        for change in &mut changes {
            change.is_of_input = true;
            change.replaces = !new.is_expanded && self.marks.replaces(new, change);
        }
        let is_unmarked = !changes.is_empty() && !new.is_expanded && !new.is_provider() && !self.marks.are_known(new);

        let impact = self.providers.impact(progress, old, new);
        let (options, trigger_doubt) = pair.option_changes();
        let of_provider = impact.doubt.or_else(|| pair.unseen_provider_switch(&options));
        let of_name = renaming_change(new, &changes).filter(|_| is_unmarked);
        let of_name = of_name.map(|change| format!("a cloud can seldom change `{}` in place", change.path));
        let misgiving = match of_name.or(trigger_doubt) {
            Some(reason) => Some((Suspicion::Replacement, reason)),
            None => self.input_misgiving(new, doubts).or_else(|| Some((Suspicion::Update, pair.dependency_doubt()?))),
        };

        changes.extend(impact.moves);
        changes.extend(options);
        changes.extend(pair.replacements_of_others());
        changes.extend(pair.identity_changes());
        changes.extend(secrecy_changes.into_iter().map(of_state_alone));
        if changes.iter().any(|change| change.replaces) {
            let mut replacement = ResourceChange::new(Action::Replace, new, changes);
            replacement.warnings = pair.replacement_warnings();
            return Step { change: Some(replacement), doubt: None, fate: Fate::Replaced };
        }

        let mildest = if of_provider.is_some() { Suspicion::Update } else { Suspicion::None };
        let suspicion = misgiving.as_ref().map_or(mildest, |(suspicion, _)| *suspicion);
        let fate = Fate::Kept { changed_inputs, suspicion };
        if changes.is_empty() {
            return Step { change: None, doubt: misgiving.map(|(_, reason)| reason).or(of_provider), fate };
        }

        let mut update = ResourceChange::new(Action::Update, new, changes);
        update.replacement_unknown = is_unmarked || of_provider.is_some() || suspicion == Suspicion::Replacement;
        match misgiving {
            Some((Suspicion::Replacement, reason)) => update.warnings.push(format!("it may be replaced: {reason}")),
            Some((_, reason)) => update.warn_of_more(&reason),
            None => {}
        }
        Step { change: Some(update), doubt: of_provider, fate }
    }

    /// What its provider's change does to a resource that is only read.
    pub fn provider_doubt(&mut self, progress: &Progress, old: &Resource, new: &Resource) -> Option<String> {
        self.providers.impact(progress, old, new).doubt
    }

    /// The gravest of the doubts about a resource's inputs, with its reason.
    fn input_misgiving(&self, resource: &Resource, doubts: Vec<Doubt>) -> Option<(Suspicion, String)> {
        let any_value = Json::Bool(true);
        match doubts.iter().find(|doubt| self.marks.is_marked(resource, &doubt.steps, &any_value)) {
            Some(Doubt { steps, reason }) => {
                Some((Suspicion::Replacement, format!("{reason}; another `{}` replaces it", path_of(steps))))
            }
            None => Some((Suspicion::Update, doubts.into_iter().next()?.reason)),
        }
    }
}

/// Moves a change of an input among those for which no provider is called.
fn of_state_alone(change: PathChange) -> PathChange {
    let steps = [Accessor::of("resource"), Accessor::of("inputs")].to_vec();
    PathChange { path: format!("resource.inputs.{}", change.path), steps, ..change }
}

impl<'a> Pair<'a> {
    fn input_changes(self) -> Walk<'a> {
        let mut walk = Walk::new(self.progress);
        let is_unrecorded = self.progress.old.side.origin == Origin::State && self.old.inputs.is_null();
        // What is only read has no inputs that could change.
        if self.old.is_read() || self.new.is_read() || is_unrecorded {
            return walk;
        }

        walk.aligns_lists = !self.new.ignored_paths().has_index() && !self.new.replacing_paths().has_index();
        walk.ignored = Some(self.new.ignored_paths());
        walk.under(&[], &self.old.inputs, &self.new.inputs);
        walk
    }

    /// With the reason why the trigger may change.
    fn option_changes(self) -> (Vec<PathChange>, Option<String>) {
        let mut walk = Walk::new(self.progress);
        let (old_trigger, new_trigger) = (self.old.option(TRIGGER), self.new.option(TRIGGER));
        walk.under(&["options", TRIGGER], old_trigger, new_trigger);
        for change in &mut walk.changes {
            // Adding or removing a trigger replaces nothing.
            change.replaces = !old_trigger.is_null() && !new_trigger.is_null();
        }
        let doubt = walk.doubts.first().map(|doubt| format!("{}; another trigger replaces it", doubt.reason));

        // A state's side lists the options that it can tell of.
        let is_state = self.progress.old.side.origin == Origin::State;
        let is_told = |name: &str| !is_state || self.old.options.fields().contains_key(name);
        let [old, new] = [self.old, self.new].map(|each| each.options.only(|name| name != TRIGGER && is_told(name)));
        walk.follows_reads = false;
        walk.under(&["options"], &old, &new);

        if self.imports_another() {
            for change in walk.changes.iter_mut().filter(|change| change.name_at(1) == Some("import")) {
                change.replaces = true;
            }
        }
        (walk.changes, doubt)
    }

    /// Another provider, whose config cannot be held against the first's.
    fn unseen_provider_switch(self, options: &[PathChange]) -> Option<String> {
        let has_unseen_children = self.new.is_component() && !self.new.is_expanded;
        let switches = options.iter().any(|change| matches!(change.name_at(1), Some("provider" | "providers")));
        let is_unseen = has_unseen_children || self.progress.old.side.settings.is_none();
        if switches && is_unseen { Some("it gets another provider".into()) } else { None }
    }

    /// An id that is not known to be the resource's own counts as another's.
    fn imports_another(self) -> bool {
        let Some(id) = self.new.imported_id().filter(|_| !self.new.is_component()) else { return false };
        self.old.imported_id() != Some(id) && self.old.id() != Some(id)
    }

    fn replacements_of_others(self) -> Vec<PathChange> {
        let listed = self.new.option("replaceWith").items().iter().filter_map(Node::resource_key);
        let deleted_with = self.progress.new.inherited[self.new_place].deleted_with;
        let named = listed.map(|key| ("replaceWith", key)).chain(deleted_with.map(|key| ("deletedWith", key)));

        let mut changes = Vec::new();
        for (option, key) in named.filter(|(_, key)| self.progress.is_replaced(key)) {
            let Some(other) = self.progress.new.get(key) else { continue };
            let shown = markers::resource(&other.name);
            let steps = vec![Accessor::of("options"), Accessor::of(option)];
            let note = Some(format!("`{key}` is replaced"));
            changes.push(PathChange { replaces: true, ..PathChange::new(steps, shown.clone(), shown, note) });
        }
        changes
    }

    /// Its name, and whether it is read or managed.
    fn identity_changes(self) -> Vec<PathChange> {
        let mut walk = Walk::new(self.progress);
        walk.under(&["resource", "name"], &Node::text(&self.old.name), &Node::text(&self.new.name));

        let renames = walk.changes.len();
        let [old, new] = [self.old, self.new].map(|each| each.read.clone().unwrap_or_default());
        walk.under(&["resource", "id"], &old, &new);
        let is_let_go = self.old.id().is_some() && self.old.id() == new.as_str();
        for change in &mut walk.changes[renames..] {
            change.replaces = !is_let_go;
        }
        walk.changes
    }

    /// What is known of a replaced resource, from a mock or from its own inputs, does not show as waiting for it.
    fn dependency_doubt(self) -> Option<String> {
        for key in self.new.dependencies.iter().filter(|key| self.progress.is_replaced(key)) {
            let Some(other) = self.progress.new.get(key) else { continue };
            if other.option("deleteBeforeReplace").as_bool() == Some(true) {
                return Some(format!("it depends on `{key}`, which is deleted before its replacement is made"));
            }
            if !other.outputs.is_null() {
                return Some(format!("it depends on `{key}`, which is replaced, so that its mock no longer holds"));
            }
        }
        None
    }

    fn replacement_warnings(self) -> Vec<String> {
        let old = self.progress.old.inherited[self.old_place];
        let new = self.progress.new.inherited[self.new_place];
        let is_id_known = self.progress.old.side.origin == Origin::State || self.old.id().is_some();
        let unless = if is_id_known { "" } else { ", unless that id is its own" };

        let warning = if self.old.is_read() {
            "it was only read, so what it read stays as it is".to_owned()
        } else if self.new.is_read() {
            format!("it is now read by an id, so what was made before is deleted{unless}")
        } else if self.imports_another() {
            format!("it now imports an id, so what was there before is deleted{unless}")
        } else if old.is_protected && new.is_protected {
            "it is protected, so a replacement fails".to_owned()
        } else if self.new.imported_id().is_some() {
            "it still has `import`, so a replacement fails".to_owned()
        } else if old.is_retained {
            "it has `retainOnDelete`, so the old one stays in the cloud".to_owned()
        } else if self.new.option("deleteBeforeReplace").as_bool() == Some(true) {
            "it is deleted before its replacement is made".to_owned()
        } else {
            return Vec::new();
        };
        vec![warning]
    }
}
