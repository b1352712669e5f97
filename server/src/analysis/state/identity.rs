//! Which record of a state is that of a resource: by its URN, then by its aliases.

use foldhash::HashMap;

use super::{Record, State, Urn};
use crate::analysis::{Handle, Value};
use crate::schema::token::{self, loose};

/// A number that stands for the types in a URN, from the topmost parent down.
type Chain = usize;

/// The chain of the stack, which is the parent of all, and which no URN names.
const STACK: Chain = 0;

/// Where a resource of the program stands in a state.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    /// `None` if no record has its types.
    chain: Option<Chain>,
    pub(super) record: Option<usize>,
    /// Whether the record is under another URN.
    pub(super) is_renamed: bool,
}

/// The records by their URNs, whatever the project and the stack.
#[derive(Default)]
pub(super) struct Urns {
    /// By the parent's chain, and a type in a spelling that needs no schema.
    chains: HashMap<(Chain, String), Chain>,
    places: HashMap<(Chain, String), usize>,
    /// By place.
    chain_of_record: Vec<Chain>,
}

impl Urns {
    pub(super) fn of(records: &[Record]) -> Self {
        let mut urns = Self::default();
        for (place, record) in records.iter().enumerate() {
            let mut chain = STACK;
            for token in Urn::parse(&record.urn).into_iter().flat_map(|urn| urn.types.split('$')) {
                let next = urns.chains.len() + 1;
                chain = *urns.chains.entry((chain, loose(token))).or_insert(next);
            }
            urns.chain_of_record.push(chain);
            urns.places.insert((chain, record.name.clone()), place);
        }
        urns
    }

    fn extend(&self, parent: Chain, token: &str) -> Option<Chain> {
        self.chains.get(&(parent, loose(token))).copied()
    }

    fn find(&self, parent: Chain, token: &str, name: &str) -> Option<usize> {
        self.places.get(&(self.extend(parent, token)?, name.to_owned())).copied()
    }

    fn chain_of_urn(&self, urn: &Urn) -> Option<Chain> {
        let mut tokens = urn.types.split('$').filter(|token| *token != token::STACK);
        tokens.try_fold(STACK, |chain, token| self.extend(chain, token))
    }
}

/// A resource of the program, with what decides its URN.
pub(super) struct Claimant<'a> {
    pub handle: &'a Handle,
    pub parent: Option<&'a Handle>,
    /// The YAML component whose child it is.
    pub component: Option<&'a Handle>,
    pub aliases: &'a [Value],
}

impl State {
    pub(super) fn identify(&self, claimant: &Claimant) -> Identity {
        let Handle { token, name, .. } = claimant.handle;
        let parent = claimant.parent.map_or(Some(STACK), |parent| parent.identity.get()?.chain);
        let chain = parent.and_then(|parent| self.urns.extend(parent, token));
        match parent.and_then(|parent| self.urns.find(parent, token, name)) {
            Some(own) => Identity { chain, record: Some(own), is_renamed: false },
            None => Identity { chain, record: self.by_alias(claimant, parent), is_renamed: true },
        }
    }

    fn by_alias(&self, claimant: &Claimant, parent: Option<Chain>) -> Option<usize> {
        let Claimant { handle, aliases, .. } = claimant;
        // A parent's alias holds for its children, and a name that starts with the parent's follows it.
        let former_parent = claimant.parent.and_then(|parent| Some((parent, parent.identity.get()?.record?)));
        let below_parent = |token: &str, name: &str| {
            parent.and_then(|parent| self.urns.find(parent, token, name)).or_else(|| {
                let (parent, place) = former_parent?;
                let inherited = name.strip_prefix(&*parent.name).map(|rest| self.records[place].name.clone() + rest);
                self.urns.find(self.urns.chain_of_record[place], token, inherited.as_deref().unwrap_or(name))
            })
        };

        let mut former_tokens = handle.member.iter().flat_map(|member| &member.aliases);
        // Before pulumi-yaml 1.33 a component's child was not named after the component.
        let unprefixed = claimant.component.and_then(|user| handle.name.strip_prefix(&*user.name)?.strip_prefix('-'));
        aliases
            .iter()
            .find_map(|alias| self.by_written_alias(alias, handle, &below_parent))
            .or_else(|| below_parent(&handle.token, &handle.name))
            .or_else(|| below_parent(&handle.token, unprefixed?))
            .or_else(|| former_tokens.find_map(|token| below_parent(token, &handle.name)))
    }

    /// An alias is a whole URN, or the parts in which the old one differs. The engine takes its type as it is written.
    fn by_written_alias(
        &self,
        alias: &Value,
        handle: &Handle,
        below_parent: &dyn Fn(&str, &str) -> Option<usize>,
    ) -> Option<usize> {
        if alias.fields().is_empty() || alias.get("urn").is_some() {
            let urn = Urn::parse(alias.get("urn").unwrap_or(alias).string()?)?;
            let place = *self.urns.places.get(&(self.urns.chain_of_urn(&urn)?, urn.name.to_owned()))?;
            return Some(place).filter(|&place| self.records[place].token == urn.token());
        }

        let name = alias.get("name").map_or(Some(&handle.name), Value::string)?;
        let token = alias.get("type").map_or(Some(&handle.token), Value::string)?;
        let place = match alias.get("parent") {
            _ if alias.get("noParent").and_then(Value::reveal).is_some_and(|flag| flag == true) => {
                self.urns.find(STACK, token, name)
            }
            Some(parent) => self.urns.find(self.chain_of_parent(parent)?, token, name),
            None => below_parent(token, name),
        };
        place.filter(|&place| alias.get("type").is_none() || self.records[place].token == **token)
    }

    fn chain_of_parent(&self, parent: &Value) -> Option<Chain> {
        let Some(handle) = parent.resource().or_else(|| parent.read_from()?.resource()) else {
            return self.urns.chain_of_urn(&Urn::parse(parent.string()?)?);
        };
        let identity = handle.identity.get()?;
        identity.record.map(|place| self.urns.chain_of_record[place]).or(identity.chain)
    }
}
