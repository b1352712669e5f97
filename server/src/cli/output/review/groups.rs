//! Stacks with the same change, so that it is told once.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::driver::diff::{StackReview, Standing};
use crate::plan::diff::{Action, Difference};
use crate::plan::text::{changes, plain};

/// What stands for a stack's name, where stacks' changes differ only in that.
pub const PLACEHOLDER: &str = "<stack>";

pub struct Group<'a> {
    /// At least one. The first speaks for all.
    members: Vec<&'a StackReview>,
    /// The first one's name, if each has its own in that place.
    own_name: Option<&'a str>,
}

/// In the order of their first members.
pub fn of(stacks: &[StackReview]) -> Vec<Group<'_>> {
    let exact: Vec<String> = stacks.iter().map(|stack| changes(&stack.difference, plain)).collect();
    let general: Vec<Option<String>> = stacks.iter().zip(&exact).map(|(stack, text)| general(stack, text)).collect();

    let mut names = HashMap::<_, BTreeSet<_>>::default();
    for (stack, text) in stacks.iter().zip(&general) {
        names.entry((stack.standing, text)).or_default().insert(&stack.stack);
    }

    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::default();
    for ((stack, exact), general) in stacks.iter().zip(&exact).zip(&general) {
        let shared = general.as_ref().filter(|_| names[&(stack.standing, general)].len() > 1);
        let key = (stack.standing, shared.is_some(), shared.unwrap_or(exact));
        let place = *places.entry(key).or_insert_with(|| {
            groups.push(Group { members: Vec::new(), own_name: shared.and(stack.stack.as_deref()) });
            groups.len() - 1
        });
        groups[place].members.push(stack);
    }
    groups
}

/// The text with the placeholder for the stack's name, if it has that and can be had back from it.
fn general(stack: &StackReview, text: &str) -> Option<String> {
    let general = without_name(text, stack.stack.as_deref()?);
    (general != text && !text.contains(PLACEHOLDER)).then_some(general)
}

fn without_name(text: &str, name: &str) -> String {
    let mut general = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(name) {
        let end = start + name.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            general.extend([&text[copied..start], PLACEHOLDER]);
            copied = end;
        }
    }
    general + &text[copied..]
}

impl<'a> Group<'a> {
    pub fn difference(&self) -> &'a Difference {
        &self.members[0].difference
    }

    pub fn standing(&self) -> Standing {
        self.members[0].standing
    }

    pub fn tally(&self, action: Action) -> usize {
        self.difference().count(action)
    }

    pub fn has_placeholder(&self) -> bool {
        self.own_name.is_some()
    }

    /// A text about [`Self::difference`], as it holds for every member.
    pub fn tell(&self, text: &str) -> String {
        self.own_name.map_or_else(|| text.to_owned(), |name| without_name(text, name))
    }

    /// A member of each project, with the names of that project's stacks.
    pub fn projects(&self) -> Vec<(&'a StackReview, Vec<&'a str>)> {
        let runs = self.members.chunk_by(|left, right| left.folder == right.folder && left.project == right.project);
        runs.map(|run| (run[0], run.iter().filter_map(|member| member.stack.as_deref()).collect())).collect()
    }
}
