//! Which resource of one side is which of the other, as the engine decides it: by URN, then by alias.

use foldhash::HashMap;

use super::node::Node;
use super::side::{Indexed, Origin, Resource};
use super::urn_types::{Chain, Chains, STACK, Spellings};
use crate::analysis::state::Urn;
use crate::schema::token;

pub struct Pairs {
    /// For each new resource, its place among the old; and the reverse.
    pub former: Vec<Option<usize>>,
    pub later: Vec<Option<usize>>,
    /// What went wrong with the aliases of a new resource that has no pair, by its place.
    pub mishaps: HashMap<usize, Mishap>,
    old_chains: Vec<Chain>,
    new_chains: Vec<Chain>,
}

pub enum Mishap {
    /// The alias names an old resource that the new one at this place has or claims. The engine stops.
    Taken(usize),
    /// It would hold if it had this token in full.
    Misspelt(String),
    /// It would hold if it did not name another project or stack.
    Elsewhere,
    Unknown,
}

impl Pairs {
    pub fn find(old: &Indexed, new: &Indexed) -> Self {
        let mut chains = Chains::default();
        let pairs = Self {
            former: vec![None; new.side.resources.len()],
            later: vec![None; old.side.resources.len()],
            mishaps: HashMap::default(),
            old_chains: chains.of_side(old),
            new_chains: chains.of_side(new),
        };
        let old_urns = old.side.resources.iter().enumerate();
        let old_urns = old_urns.map(|(place, each)| ((pairs.old_chains[place], each.name.clone()), place)).collect();

        let mut pairing = Pairing { old, new, chains, old_urns, spellings: Spellings::new(old, new), pairs };
        pairing.by_urn();
        pairing.by_alias();
        pairing.pairs
    }

    /// Whether the parents of two resources give them the same types in their URNs.
    pub fn have_like_parents(&self, old_parent: Option<usize>, new_parent: Option<usize>) -> bool {
        old_parent.map(|place| self.old_chains[place]) == new_parent.map(|place| self.new_chains[place])
    }

    /// Whether the new resource at `place` is an old one under another URN.
    pub fn is_renamed(&self, old: &Indexed, new: &Indexed, place: usize) -> bool {
        self.former[place].is_some_and(|former| {
            self.old_chains[former] != self.new_chains[place] || old.at(former).name != new.at(place).name
        })
    }
}

struct Pairing<'a> {
    old: &'a Indexed<'a>,
    new: &'a Indexed<'a>,
    chains: Chains,
    /// The places of the old resources, by their types and names.
    old_urns: HashMap<(Chain, String), usize>,
    spellings: Spellings<'a>,
    pairs: Pairs,
}

/// An alias with its gaps filled in from the resource.
struct Alias {
    parent: Chain,
    token: String,
    name: String,
    /// Why it names nothing in the engine, though it may look right.
    flaw: Option<Flaw>,
}

#[derive(Clone)]
enum Flaw {
    Misspelt(String),
    Elsewhere,
}

impl Pairing<'_> {
    fn by_urn(&mut self) {
        for (place, resource) in self.new.side.resources.iter().enumerate() {
            let urn = (self.pairs.new_chains[place], resource.name.clone());
            // In a faulty program two resources may have one URN.
            let has_urn = |&old: &usize| self.pairs.old_chains[old] == urn.0 && self.old.at(old).name == urn.1;
            let former = self.old.place(&resource.key).filter(has_urn).or_else(|| self.old_urns.get(&urn).copied());
            if let Some(former) = former.filter(|&former| self.pairs.later[former].is_none()) {
                self.join(former, place);
            }
        }
    }

    /// A parent comes before its children, which inherit its alias.
    fn by_alias(&mut self) {
        for place in 0..self.new.side.resources.len() {
            if self.pairs.former[place].is_some() {
                continue;
            }
            for Alias { parent, token, name, flaw } in self.aliases(place) {
                let Some(&former) = self.old_urns.get(&(self.chains.extend(parent, &token), name)) else { continue };
                match (flaw, self.pairs.later[former]) {
                    (Some(_), Some(_)) => {}
                    (Some(Flaw::Misspelt(right)), None) => {
                        _ = self.pairs.mishaps.insert(place, Mishap::Misspelt(right))
                    }
                    (Some(Flaw::Elsewhere), None) => _ = self.pairs.mishaps.insert(place, Mishap::Elsewhere),
                    (None, Some(holder)) => {
                        self.pairs.mishaps.insert(place, Mishap::Taken(holder));
                        break;
                    }
                    (None, None) => {
                        self.join(former, place);
                        break;
                    }
                }
            }
        }
    }

    fn join(&mut self, former: usize, place: usize) {
        self.pairs.former[place] = Some(former);
        self.pairs.later[former] = Some(place);
        self.pairs.mishaps.remove(&place);
    }

    /// In the order in which the engine tries them.
    fn aliases(&mut self, place: usize) -> Vec<Alias> {
        let resource = self.new.at(place);
        let parent_place = self.new.parent_place(resource);
        let parent = parent_place.map_or(STACK, |parent| self.pairs.new_chains[parent]);
        let own = |token: &str, name: &str| Alias { parent, token: token.into(), name: name.into(), flaw: None };

        let mut aliases = Vec::new();
        if !resource.is_read() {
            for written in resource.option("aliases").items() {
                match self.written_alias(written, own(&resource.token, &resource.name)) {
                    Some(alias) => aliases.push(alias),
                    None => _ = self.pairs.mishaps.insert(place, Mishap::Unknown),
                }
            }
            aliases.extend(self.unprefixed_name(resource).map(|name| own(&resource.token, name)));
            let former_tokens = resource.member().into_iter().flat_map(|member| &member.aliases);
            aliases.extend(former_tokens.map(|token| own(token, &resource.name)));
        }

        let Some(parent_place) = parent_place.filter(|&parent| self.pairs.is_renamed(self.old, self.new, parent))
        else {
            return aliases;
        };
        let Some(former_parent) = self.pairs.former[parent_place] else { return aliases };
        let inherit = |alias: &Alias| Alias {
            parent: self.pairs.old_chains[former_parent],
            token: alias.token.clone(),
            name: inherited_name(&alias.name, self.old.at(former_parent), self.new.at(parent_place)),
            flaw: alias.flaw.clone(),
        };
        let itself = own(&resource.token, &resource.name);
        let inherited: Vec<Alias> = [&itself].into_iter().chain(&aliases).map(inherit).collect();
        aliases.extend(inherited);
        aliases
    }

    /// Before pulumi-yaml 1.33 a component's child was not named after the component, so it has that name as an alias.
    fn unprefixed_name<'r>(&self, child: &'r Resource) -> Option<&'r str> {
        let component = self.new.get(child.component.as_deref()?)?;
        child.name.strip_prefix(&component.name)?.strip_prefix('-').filter(|_| self.old.side.origin == Origin::State)
    }

    /// A whole URN, or the parts in which the old one differs from the resource's own. `None` if it is not known.
    fn written_alias(&mut self, written: &Node, mut alias: Alias) -> Option<Alias> {
        let urn = if written.fields().is_empty() { written } else { written.get("urn") };
        if !urn.is_null() {
            return self.parse(urn.sketch()?);
        }

        for (field, value) in written.fields() {
            match field.as_str() {
                _ if value.as_str() == Some("") => {}
                "name" => alias.name = value.as_str()?.to_owned(),
                "type" => {
                    alias.token = value.as_str()?.to_owned();
                    alias.flaw = alias.flaw.or(self.misspelling(&alias.token));
                }
                "noParent" if value.as_bool()? => alias.parent = STACK,
                "parent" => alias.parent = self.chain_of_parent(value)?,
                "project" if is_other(value.as_str(), self.project()) => alias.flaw = Some(Flaw::Elsewhere),
                "stack" if is_other(value.as_str(), self.stack()) => alias.flaw = Some(Flaw::Elsewhere),
                _ => {}
            }
        }
        Some(alias)
    }

    /// A parent that is itself renamed stands for what it was.
    fn chain_of_parent(&mut self, parent: &Node) -> Option<Chain> {
        if let Some(key) = parent.resource_key().or_else(|| parent.urn_owner()) {
            let place = self.new.place(key)?;
            return Some(
                self.pairs.former[place].map_or(self.pairs.new_chains[place], |old| self.pairs.old_chains[old]),
            );
        }
        let urn = self.parse(parent.sketch()?)?;
        Some(if urn.token == token::STACK { STACK } else { self.chains.extend(urn.parent, &urn.token) })
    }

    /// `None` if it is no URN, or its types or name are not known.
    fn parse(&mut self, urn: &str) -> Option<Alias> {
        let Urn { stack, project, types, name } = Urn::parse(urn)?;
        if types.contains("${") || name.contains("${") {
            return None;
        }

        let tokens: Vec<&str> = types.split('$').collect();
        let (token, parents) = tokens.split_last()?;
        let parent = parents.iter().fold(STACK, |chain, token| self.chains.extend(chain, token));

        let is_elsewhere = is_other(Some(stack), self.stack()) || is_other(Some(project), self.project());
        let misspelling = tokens.iter().find_map(|token| self.misspelling(token));
        let flaw = if is_elsewhere { Some(Flaw::Elsewhere) } else { misspelling };
        Some(Alias { parent, token: (*token).to_owned(), name: name.to_owned(), flaw })
    }

    fn misspelling(&self, token: &str) -> Option<Flaw> {
        Some(Flaw::Misspelt(self.spellings.correct(token)?.to_owned()))
    }

    fn project(&self) -> Option<&str> {
        self.old.side.project().or(self.new.side.project())
    }

    fn stack(&self) -> Option<&str> {
        self.old.side.stack.as_deref().or(self.new.side.stack.as_deref())
    }
}

/// Whether both are known, and differ.
fn is_other(written: Option<&str>, own: Option<&str>) -> bool {
    written.zip(own).is_some_and(|(written, own)| written != own && !written.contains("${"))
}

/// A name that starts with the parent's follows the parent's rename.
pub fn inherited_name(name: &str, old_parent: &Resource, new_parent: &Resource) -> String {
    match name.strip_prefix(&new_parent.name) {
        Some(rest) => format!("{}{rest}", old_parent.name),
        None => name.to_owned(),
    }
}
