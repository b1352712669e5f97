//! How two versions of a stack differ, and what the engine would do about it.

mod changes;
mod effects;
mod identity;
mod node;
mod path_set;
mod providers;
mod renames;
mod replacement;
mod settings;
mod side;
mod steps;
mod urn_types;
mod values;

use foldhash::HashSet;

pub use self::changes::{Action, Certainty, Difference, Gravity, PathChange, ResourceChange, Uncertain};
pub use self::effects::{Export, Upstream};
use self::effects::{Fate, Progress, Suspicion};
use self::identity::Pairs;
use self::node::{Fields, Node};
use self::path_set::PathSet;
use self::renames::Renames;
use self::side::{Indexed, Resource};
pub use self::side::{Origin, Side};
use self::steps::{Step, StepFinder};
use self::values::{Doubt, Walk};
use crate::base::wording;
use crate::schema::{Schemas, token};

pub fn compare(old: &Side, new: &Side, schemas: &dyn Schemas, upstream: Upstream) -> Difference {
    let (old, new) = (&Indexed::new(old), &Indexed::new(new));
    let pairs = &Pairs::find(old, new);
    let mut progress = Progress::new(old, new, pairs, upstream);

    let settings = settings::compare(&mut progress);
    if old.side.origin == Origin::SavedPlan {
        progress.changed_functions = changed_functions_of(&progress);
    }

    let mut comparison = Comparison {
        renames: Renames::guess(old, new, pairs),
        steps: StepFinder::new(schemas),
        general_doubt: settings.doubt,
        difference: Difference {
            settings: settings.changes,
            warnings: [settings.warnings, old.side.caveats.clone()].concat(),
            renames_project: settings.renames_project,
            ..Difference::default()
        },
    };
    for place in 0..new.side.resources.len() {
        let fate = comparison.add_new(&progress, place);
        if new.at(place).is_provider()
            && matches!(&fate, Fate::Kept { changed_inputs, .. } if !changed_inputs.is_empty())
        {
            progress.reconfigured.insert(new.at(place).package().to_owned());
        }
        progress.fates.push(fate);
    }
    for place in (0..old.side.resources.len()).filter(|&place| pairs.later[place].is_none()) {
        comparison.add_removed(&progress, place);
    }
    comparison.finish(&progress)
}

struct Comparison<'a> {
    renames: Renames<'a>,
    steps: StepFinder<'a>,
    /// Why any resource may change.
    general_doubt: Option<String>,
    difference: Difference,
}

impl Comparison<'_> {
    /// Takes in the resource at `place` of the new side.
    fn add_new(&mut self, progress: &Progress, place: usize) -> Fate {
        let resource = progress.new.at(place);
        let former = progress.pairs.former[place];
        let old = former.map(|former| progress.old.at(former));
        if resource.is_read() && old.is_none_or(Resource::is_read) {
            return self.add_read(progress, old, Some(resource));
        }

        let Some(former) = former else {
            let mut walk = Walk::new(progress);
            walk.has_predecessor = false;
            walk.under(&[], &Node::Map(Fields::default()), &resource.inputs);
            for change in &mut walk.changes {
                change.is_of_input = true;
            }
            let is_imported = resource.imported_id().is_some() && !resource.is_component();
            if is_imported {
                walk.under(&["options", "import"], &Node::Null, resource.option("import"));
            }

            let action = if is_imported { Action::Import } else { Action::Create };
            let mut creation = ResourceChange::new(action, resource, walk.changes);
            creation.warnings.extend(self.renames.warning(place));
            self.difference.resources.push(creation);
            return Fate::Created;
        };

        let Step { change, doubt, fate } = self.steps.between(progress, former, place);
        match (change, doubt.or_else(|| self.general_doubt.clone())) {
            (Some(mut change), Some(reason)) if change.is_of_state_alone() && change.warnings.is_empty() => {
                change.warn_of_more(&reason);
                self.difference.resources.push(change);
            }
            (Some(change), _) => self.difference.resources.push(change),
            (None, Some(reason)) => self.difference.uncertain.push(Uncertain::new(resource, reason)),
            (None, None) => self.difference.unchanged += 1,
        }
        fate
    }

    fn add_removed(&mut self, progress: &Progress, place: usize) {
        let resource = progress.old.at(place);
        if resource.is_read() {
            self.add_read(progress, Some(resource), None);
            return;
        }

        if let Some(component) = opaque_owner(progress, resource) {
            let reason = format!("what the component `{}` now makes cannot be seen", component.key);
            self.difference.uncertain.push(Uncertain::new(resource, reason));
            return;
        }

        let mut deletion = ResourceChange::new(Action::Delete, resource, Vec::new());
        let inherited = progress.old.inherited[place];
        if inherited.is_protected {
            let warning = "it is protected: the deployment fails until `protect: false` has been deployed";
            deletion.warnings.push(warning.into());
        } else if inherited.is_retained {
            deletion.warnings.push("it has `retainOnDelete`, so it stays in the cloud".into());
        }
        if let Some(successor) = self.renames.successor(place) {
            deletion.warnings.push(format!("an alias on `{}` may keep it: see there", successor.key));
        }
        self.difference.resources.push(deletion);
    }

    /// Takes in a resource that the stack only looks at, on each side that has it.
    fn add_read(&mut self, progress: &Progress, old: Option<&Resource>, new: Option<&Resource>) -> Fate {
        // A state does not record what a read was given besides its id.
        let is_by_id = progress.old.side.origin == Origin::State && old.is_some_and(|old| old.inputs.is_null());
        let what = |resource: &Resource| {
            let id = resource.read.iter().map(|id| ("id", id.clone()));
            let inputs = resource.inputs.fields().iter().filter(|(name, _)| !is_by_id && *name != "id");
            Node::map(id.chain(inputs.map(|(name, input)| (name.as_str(), input.clone()))))
        };
        let key = new.or(old).map_or("", |resource| &resource.key);
        let mut walk = Walk::new(progress);
        walk.under(&[key], &old.map(what).unwrap_or_default(), &new.map(what).unwrap_or_default());

        let Some((old, new)) = old.zip(new).filter(|_| walk.changes.is_empty()) else {
            self.difference.reads.extend(walk.changes);
            return if old.is_some() { Fate::Reread } else { Fate::Created };
        };

        let doubt = walk.doubts.into_iter().next().map(|doubt| doubt.reason);
        let Some(reason) = doubt.or_else(|| self.steps.provider_doubt(progress, old, new)) else {
            self.difference.unchanged += 1;
            return Fate::Kept { changed_inputs: PathSet::default(), suspicion: Suspicion::None };
        };
        self.difference.uncertain.push(Uncertain::new(new, reason));
        Fate::Kept { changed_inputs: PathSet::default(), suspicion: Suspicion::Replacement }
    }

    fn finish(self, progress: &Progress) -> Difference {
        let mut difference = self.difference;
        difference.resources.sort_by_key(|change| change.action.min(Action::Import));
        difference.invokes = invoke_changes(progress);

        let mut walk = Walk::new(progress);
        walk.fields(&progress.old.side.outputs, &progress.new.side.outputs);
        difference.outputs = walk.changes;
        difference.outputs.extend(walk.secrecy_changes);
        difference.doubted_outputs = walk.doubts.iter().filter_map(Doubt::root).map(str::to_owned).collect();
        if !difference.doubted_outputs.is_empty() && !difference.is_empty() {
            let doubted = wording::list(&difference.doubted_outputs, "and");
            difference.warnings.push(format!("these outputs may change too: {doubted}"));
        }

        let unknown = difference.resources.iter().filter(|change| change.replacement_unknown);
        let unknown = wording::list(unknown.map(|change| &change.key), "and");
        if !unknown.is_empty() {
            difference.warnings.push(format!(
                "for each update of {unknown}, whether that replaces it is unknown, and so whether what reads it changes"
            ));
        }
        difference
    }
}

/// The component that made an old resource, if it is still there and its children are no longer known.
fn opaque_owner<'a>(progress: &Progress<'a>, resource: &Resource) -> Option<&'a Resource> {
    let mut place = progress.old.place(resource.component.as_deref()?)?;
    // The owners of a damaged state or plan may form a cycle, but an owner comes before what it makes.
    while progress.pairs.later[place].is_none() {
        let owner = progress.old.place(progress.old.at(place).component.as_deref()?)?;
        place = Some(owner).filter(|&owner| owner < place)?;
    }
    Some(progress.new.at(progress.pairs.later[place]?)).filter(|now| !now.is_expanded)
}

fn invoke_changes(progress: &Progress) -> Vec<PathChange> {
    // A state does not record calls.
    if progress.old.side.origin == Origin::State {
        return Vec::new();
    }
    let mut walk = Walk::new(progress);
    walk.fields(&progress.old.side.invokes, &progress.new.side.invokes);

    // A call is named by a path, so that is not quoted as another name with dots would be.
    for change in &mut walk.changes {
        if let Some(call) = change.name_at(0) {
            change.path = format!("{call}{}", &change.path[changes::path_of(&change.steps[..1]).len()..]);
        }
    }
    walk.changes
}

/// A saved plan does not say which call a value is from, only of which function.
fn changed_functions_of(progress: &Progress) -> HashSet<String> {
    let changes = invoke_changes(progress);
    let changed: HashSet<&str> = changes.iter().filter_map(|change| change.name_at(0)).collect();
    let calls = progress.new.side.invokes.iter().filter(|(path, _)| changed.contains(path.as_str()));
    calls.filter_map(|(_, call)| call.get("function").as_str()).map(token::short).collect()
}
