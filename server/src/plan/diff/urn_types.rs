//! The types in URNs.

use foldhash::{HashMap, HashSet};

use super::side::Indexed;
use crate::schema::token::loose;

/// A number that stands for the types in a URN, from the topmost parent down.
pub type Chain = usize;

/// The chain of the stack, which is the parent of all, and which no URN names.
pub const STACK: Chain = 0;

#[derive(Default)]
pub struct Chains {
    by_last_link: HashMap<(Chain, String), Chain>,
}

impl Chains {
    pub fn of_side(&mut self, side: &Indexed) -> Vec<Chain> {
        let mut chains: Vec<Chain> = Vec::new();
        for resource in &side.side.resources {
            let parent = side.parent_place(resource).and_then(|parent| chains.get(parent).copied());
            chains.push(self.extend(parent.unwrap_or(STACK), &resource.token));
        }
        chains
    }

    pub fn extend(&mut self, parent: Chain, token: &str) -> Chain {
        let next = self.by_last_link.len() + 1;
        *self.by_last_link.entry((parent, loose(token))).or_insert(next)
    }
}

/// The tokens that are known as the engine has them. It does not resolve those of an alias.
pub struct Spellings<'a> {
    exact: HashSet<&'a str>,
    by_loose: HashMap<String, &'a str>,
}

impl<'a> Spellings<'a> {
    pub fn new(old: &Indexed<'a>, new: &Indexed<'a>) -> Self {
        let resources = old.side.resources.iter().chain(&new.side.resources);
        let resolved = resources.filter(|resource| resource.schema.is_some() || resource.token.contains('/'));
        let exact: HashSet<&str> = resolved.map(|resource| resource.token.as_str()).collect();
        Self { by_loose: exact.iter().map(|&token| (loose(token), token)).collect(), exact }
    }

    /// The right spelling, if `written` is another.
    pub fn correct(&self, written: &str) -> Option<&'a str> {
        self.by_loose.get(&loose(written)).copied().filter(|_| !self.exact.contains(written))
    }
}
