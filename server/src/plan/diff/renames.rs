//! Guesses that a new resource is a deleted one under another name.

use foldhash::HashMap;
use serde_json::Value as Json;

use crate::plan::PlannedResource;

pub struct RenameFinder<'a> {
    deleted: &'a [&'a PlannedResource],
    /// Places in `deleted`, the last first.
    by_likeness: HashMap<Likeness, Vec<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> RenameFinder<'a> {
    pub fn new(deleted: &'a [&'a PlannedResource]) -> Self {
        let mut by_likeness: HashMap<Likeness, Vec<usize>> = HashMap::default();
        for (place, resource) in deleted.iter().enumerate().rev() {
            if resource.read.is_some() {
                continue;
            }
            for likeness in Likeness::all_of(resource) {
                by_likeness.entry(likeness).or_default().push(place);
            }
        }
        Self { deleted, by_likeness, is_taken: vec![false; deleted.len()] }
    }

    /// The deleted resource that is most like `created`. Each is given out once.
    pub fn take_likeliest(&mut self, created: &PlannedResource) -> Option<&'a PlannedResource> {
        for likeness in Likeness::all_of(created) {
            let Some(places) = self.by_likeness.get_mut(&likeness) else { continue };
            while let Some(place) = places.pop() {
                if !self.is_taken[place] {
                    self.is_taken[place] = true;
                    return Some(self.deleted[place]);
                }
            }
        }
        None
    }
}

pub fn warning(old: &PlannedResource, new: &PlannedResource) -> String {
    let name = &old.name;
    let alias = if *name == new.name { "its old `parent` or `type`".to_owned() } else { format!("`name: {name}`") };
    format!(
        "this looks like `{name}` renamed or moved without an alias, which is a delete and a create; \
         to keep it, list {alias} under `options.aliases`"
    )
}

/// Something that two resources have in common if they are the same thing.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Key(String),
    Name { token: String, name: String },
    Inputs { token: String, json: String },
    InputNames { token: String, names: Vec<String> },
}

impl Likeness {
    /// The closest first.
    fn all_of(resource: &PlannedResource) -> [Self; 4] {
        let token = &resource.token;
        let mut inputs = resource.inputs.clone();
        inputs.sort_keys();
        let names = inputs.keys().cloned().collect();

        [
            Self::Key(resource.key.clone()),
            Self::Name { token: token.clone(), name: resource.name.clone() },
            Self::Inputs { token: token.clone(), json: Json::from(inputs).to_string() },
            Self::InputNames { token: token.clone(), names },
        ]
    }
}
