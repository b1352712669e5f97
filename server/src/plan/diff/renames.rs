//! Guesses that a new resource is a deleted one under another URN, and gives the alias that keeps it.

use foldhash::HashMap;

use super::identity::{Mishap, Pairs, inherited_name};
use super::side::{Indexed, Resource};
use crate::schema::token::loose;
use crate::syntax::{Layout, scalar};

pub struct Renames<'a> {
    old: &'a Indexed<'a>,
    new: &'a Indexed<'a>,
    pairs: &'a Pairs,
    /// From the place of a new resource to that of the old one that it seems to be, and the reverse.
    former: HashMap<usize, usize>,
    later: HashMap<usize, usize>,
    /// How many times each YAML component is used, by its token.
    uses: HashMap<&'a str, usize>,
}

/// Something that two resources have in common if they are the same thing.
type Likeness = fn(&Resource) -> [String; 2];

/// The closest first.
const LIKENESSES: [Likeness; 6] = [
    |each| [loose(&each.token), each.key.clone()],
    |each| [loose(&each.token), each.name.clone()],
    |each| [loose(&each.token), sorted_inputs(each)],
    // A move into a component, or out of one, that takes the resource's key.
    |each| [loose(&each.token), each.component.clone().unwrap_or_else(|| each.key.clone())],
    |each| [each.package().to_owned(), each.key.clone()],
    |each| [loose(&each.token), input_names(each)],
];

impl<'a> Renames<'a> {
    pub fn guess(old: &'a Indexed, new: &'a Indexed, pairs: &'a Pairs) -> Self {
        let mut renames =
            Self { old, new, pairs, former: HashMap::default(), later: HashMap::default(), uses: HashMap::default() };
        for component in new.side.resources.iter().filter(|resource| resource.is_expanded) {
            *renames.uses.entry(&component.token).or_default() += 1;
        }

        let deleted = unpaired(old, &pairs.later);
        let created = if deleted.is_empty() { Vec::new() } else { unpaired(new, &pairs.former) };
        for likeness in LIKENESSES {
            let mut candidates = HashMap::<[String; 2], Vec<usize>>::default();
            for &place in deleted.iter().rev().filter(|place| !renames.later.contains_key(place)) {
                candidates.entry(likeness(old.at(place))).or_default().push(place);
            }
            for &place in &created {
                if !renames.former.contains_key(&place)
                    && let Some(former) = candidates.get_mut(&likeness(new.at(place))).and_then(Vec::pop)
                {
                    renames.former.insert(place, former);
                    renames.later.insert(former, place);
                }
            }
        }
        renames
    }

    /// The new resource that the deleted one at `place` seems to be.
    pub fn successor(&self, place: usize) -> Option<&'a Resource> {
        Some(self.new.at(*self.later.get(&place)?))
    }

    /// What there is to say of the identity of the created resource at `place`.
    pub fn warning(&self, place: usize) -> Option<String> {
        match self.pairs.mishaps.get(&place) {
            Some(Mishap::Taken(holder)) => {
                let holder = &self.new.at(*holder).key;
                return Some(format!("its alias names what `{holder}` is too, so the deployment fails"));
            }
            Some(Mishap::Misspelt(token)) => {
                return Some(format!("its alias names nothing, since the engine needs the type in full: `{token}`"));
            }
            Some(Mishap::Elsewhere) => {
                return Some("its alias names nothing: it is of another project or stack".into());
            }
            Some(Mishap::Unknown) if self.former.contains_key(&place) => {
                return Some("one of its aliases cannot be evaluated here; that may keep a deleted resource".into());
            }
            Some(Mishap::Unknown) | None => {}
        }

        let former = *self.former.get(&place)?;
        let name = &self.old.at(former).name;
        Some(format!(
            "this looks like `{name}` renamed or moved without an alias, which is a delete and a create; {}",
            self.advice(former, place)
        ))
    }

    fn advice(&self, former: usize, place: usize) -> String {
        let (old, new) = (self.old.at(former), self.new.at(place));
        let (old_parent, new_parent) = (self.old.parent_place(old), self.new.parent_place(new));

        if let (Some(old_parent), Some(new_parent)) = (old_parent, new_parent)
            && self.former.get(&new_parent) == Some(&old_parent)
            && loose(&old.token) == loose(&new.token)
            && inherited_name(&new.name, self.old.at(old_parent), self.new.at(new_parent)) == old.name
        {
            return format!("the alias that keeps its parent `{}` keeps it too", self.new.at(new_parent).key);
        }

        let alias = self.alias(old, new);
        let Some(component) = new.component.as_deref().and_then(|key| self.new.get(key)) else {
            return format!("to keep it, list `{alias}` under `options.aliases`");
        };
        let child = &new.key[component.key.len() + 1..];
        let advice = format!("to keep it, list `{alias}` under `options.aliases` of `{child}`, inside the component");
        if self.uses.get(component.token.as_str()).is_some_and(|&uses| uses > 1) {
            return format!("{advice}; the component has other uses, so take what differs from an input");
        }
        advice
    }

    /// As it is written in YAML.
    fn alias(&self, old: &Resource, new: &Resource) -> String {
        let (old_parent, new_parent) = (self.old.parent_place(old), self.new.parent_place(new));
        let has_like_parent = self.pairs.have_like_parents(old_parent, new_parent);
        if old_parent.is_some() && !has_like_parent {
            return self.urn(old);
        }

        let mut fields = Vec::new();
        if old.name != new.name {
            fields.push(format!("name: {}", scalar::write(&old.name, Layout::Flow)));
        }
        if loose(&old.token) != loose(&new.token) {
            fields.push(format!("type: {}", scalar::write(&old.token, Layout::Flow)));
        }
        if !has_like_parent {
            fields.push("noParent: true".to_owned());
        }
        if let [only] = &fields[..] { only.clone() } else { format!("{{{}}}", fields.join(", ")) }
    }

    fn urn(&self, old: &Resource) -> String {
        // A saved plan could name a resource as its own ancestor.
        let lineage = std::iter::successors(Some(old), |each| self.old.get(each.parent.as_deref()?));
        let mut types: Vec<&str> = lineage.take(self.old.side.resources.len()).map(|each| &*each.token).collect();
        types.reverse();
        format!("urn:pulumi:${{pulumi.stack}}::${{pulumi.project}}::{}::{}", types.join("$"), old.name)
    }
}

/// The places of the managed resources that have no pair.
fn unpaired(side: &Indexed, pairs: &[Option<usize>]) -> Vec<usize> {
    (0..pairs.len()).filter(|&place| pairs[place].is_none() && !side.at(place).is_read()).collect()
}

fn sorted_inputs(resource: &Resource) -> String {
    let mut inputs = resource.inputs.shown();
    inputs.sort_all_objects();
    inputs.to_string()
}

fn input_names(resource: &Resource) -> String {
    let mut names: Vec<&str> = resource.inputs.fields().keys().map(String::as_str).collect();
    names.sort_unstable();
    names.join(" ")
}
