//! Paths into a resource's inputs: those that change, or those of `ignoreChanges` or `replaceOnChanges`.

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::node::Node;
use crate::base::Text;
use crate::plan::marker;
use crate::syntax::interpolation::{Accessor, parse_path};

/// A tree of their steps, so that a question takes no longer for there being many.
#[derive(Default)]
pub struct PathSet {
    /// From a fork, by a step, to the next fork.
    steps: HashMap<(Fork, Step), Fork>,
    /// Where a path ends.
    ends: HashSet<Fork>,
}

type Fork = usize;

const ROOT: Fork = 0;

#[derive(PartialEq, Eq, Hash)]
enum Step {
    Name(Text),
    Index(i64),
    Any,
}

/// Where a path lies, as seen from those of a set.
#[derive(PartialEq)]
enum Place {
    Within,
    Above,
    Apart,
}

impl PathSet {
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a [Accessor]>) -> Self {
        let mut set = Self::default();
        for path in paths {
            set.insert(path.iter().map(Step::exactly));
        }
        set
    }

    /// Those that an option lists. In them, `*` stands for any one step.
    pub fn of_option(option: &Node) -> Self {
        let mut set = Self::default();
        for text in option.items().iter().filter_map(Node::as_str) {
            if let Ok(path) = parse_path(&text.replace("[*]", ".*")) {
                set.insert(path.iter().map(|(step, _)| Step::in_pattern(step)));
            }
        }
        set
    }

    fn insert(&mut self, path: impl Iterator<Item = Step>) {
        let mut fork = ROOT;
        for step in path {
            let unused = self.steps.len() + 1;
            fork = *self.steps.entry((fork, step)).or_insert(unused);
        }
        self.ends.insert(fork);
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn has_index(&self) -> bool {
        self.steps.keys().any(|(_, step)| matches!(step, Step::Index(_)))
    }

    /// Whether `path` is one of them, or lies inside one.
    pub fn holds(&self, path: &[Accessor]) -> bool {
        self.place_of(path) == Place::Within
    }

    /// Whether one of them holds `path`, or is held by it.
    pub fn overlaps(&self, path: &[Accessor]) -> bool {
        self.place_of(path) != Place::Apart
    }

    /// Whether the engine takes a change at `path` for a change of one of them. A `value` that cannot be seen into may
    /// hold one.
    pub fn matches(&self, path: &[Accessor], value: &Json) -> bool {
        if marker(value).is_some() { self.overlaps(path) } else { self.holds(path) }
    }

    fn place_of(&self, path: &[Accessor]) -> Place {
        if self.is_empty() {
            return Place::Apart;
        }

        let mut forks = vec![ROOT];
        let mut rest = path.iter();
        while !forks.is_empty() {
            if forks.iter().any(|fork| self.ends.contains(fork)) {
                return Place::Within;
            }
            let Some(step) = rest.next() else { return Place::Above };
            let ways = forks.iter().flat_map(|&fork| [(fork, Step::exactly(step)), (fork, Step::Any)]);
            forks = ways.filter_map(|way| self.steps.get(&way).copied()).collect();
        }
        Place::Apart
    }
}

impl Step {
    fn exactly(step: &Accessor) -> Self {
        match step {
            Accessor::Name(name) | Accessor::Quoted(name) => Self::Name(name.clone()),
            Accessor::Index(index) => Self::Index(*index),
        }
    }

    fn in_pattern(step: &Accessor) -> Self {
        if step.name().is_some_and(|name| &**name == "*") { Self::Any } else { Self::exactly(step) }
    }
}
