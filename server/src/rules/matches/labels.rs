//! The labels of a pod or a selector.

use std::borrow::Cow;

use foldhash::HashMap;

use super::parts::Part;
use crate::base::names;

#[derive(Default)]
pub struct Labels<'a> {
    pub all: Vec<Label<'a>>,
    /// The first place in `all` of each key.
    by_key: HashMap<Cow<'a, str>, usize>,
    /// Whether there can be no other keys.
    is_whole: bool,
}

pub struct Label<'a> {
    pub key: Cow<'a, str>,
    /// `None` if it is not known.
    value: Option<Cow<'a, str>>,
    pub part: Part<'a>,
}

/// How near some labels are to the one that they lack of a selector, the nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Slip,
    /// They have its value under another key, or the rest of the selector.
    Partial,
    SameKey,
}

impl<'a> Labels<'a> {
    pub fn at(holder: Part<'a>, path: &str) -> Self {
        let found = holder.find(&[&format!("{path}.#")]);
        let label = |part: Part<'a>| Some(Label { key: part.name()?, value: part.text(), part });
        let all: Vec<Label> = found.parts.into_iter().filter_map(label).collect();
        let by_key = all.iter().enumerate().rev().map(|(place, label)| (label.key.clone(), place)).collect();
        Self { all, by_key, is_whole: found.is_whole }
    }

    pub fn are_known(&self) -> bool {
        self.is_whole && self.all.iter().all(|label| label.value.is_some())
    }

    pub fn get(&self, key: &str) -> Option<&Label<'a>> {
        self.by_key.get(key).map(|&place| &self.all[place])
    }

    /// What a selector asks for that is certainly not here.
    pub fn lacks<'s, 'w>(&self, selector: &'s Labels<'w>) -> Vec<&'s Label<'w>> {
        let is_lacking = |wanted: &&Label| match self.get(&wanted.key) {
            Some(label) => label.value.is_some() && wanted.value.is_some() && label.value != wanted.value,
            None => self.is_whole && wanted.value.is_some(),
        };
        selector.all.iter().filter(is_lacking).collect()
    }

    /// The label with the same value under another key.
    pub fn stand_in_for(&self, wanted: &Label) -> Option<&Label<'a>> {
        let alike = self.all.iter().filter(|label| label.value == wanted.value);
        alike.min_by_key(|label| !names::is_slip(&wanted.key, &label.key))
    }

    pub fn nearness(&self, wanted: &Label, selector: &Labels) -> Option<Nearness> {
        let has_the_rest = selector.all.len() > 1;
        if let Some(label) = self.get(&wanted.key) {
            if names::is_slip(wanted.value.as_deref()?, label.value.as_deref()?) {
                return Some(Nearness::Slip);
            }
            return Some(if has_the_rest { Nearness::Partial } else { Nearness::SameKey });
        }

        match self.stand_in_for(wanted) {
            Some(label) if names::is_slip(&wanted.key, &label.key) => Some(Nearness::Slip),
            None if !has_the_rest => None,
            _ => Some(Nearness::Partial),
        }
    }
}

impl<'a> Label<'a> {
    pub fn pair(&self) -> Option<(Cow<'a, str>, Cow<'a, str>)> {
        Some((self.key.clone(), self.value.clone()?))
    }
}
