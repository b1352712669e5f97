//! The paths of `ignoreChanges` and `replaceOnChanges`.

use serde_json::Value as Json;

use super::node::Node;
use super::side::Resource;
use crate::plan::marker;
use crate::syntax::interpolation::{Accessor, parse_path};

/// A path in which `*` stands for any one step.
pub struct Pattern {
    steps: Vec<Accessor>,
}

impl Pattern {
    pub fn all_in<'r>(resource: &'r Resource, option: &str) -> impl Iterator<Item = Self> + use<'r> {
        resource.option(option).items().iter().filter_map(Node::as_str).filter_map(Self::parse)
    }

    fn parse(text: &str) -> Option<Self> {
        let path = parse_path(&text.replace("[*]", ".*")).ok()?;
        Some(Self { steps: path.into_iter().map(|(step, _)| step).collect() })
    }

    pub fn has_index(&self) -> bool {
        self.steps.iter().any(|step| step.name().is_none())
    }

    /// Whether `path` is what the pattern names, or lies inside it.
    pub fn holds(&self, path: &[Accessor]) -> bool {
        self.steps.len() <= path.len() && self.overlaps(path)
    }

    /// Whether either of the two holds the other.
    pub fn overlaps(&self, path: &[Accessor]) -> bool {
        self.steps.iter().zip(path).all(|(wanted, step)| is_step(wanted, step))
    }

    /// Whether the engine takes a change at `path` for one of what the pattern names. A `value` that cannot be seen into
    /// may hold that.
    pub fn matches(&self, path: &[Accessor], value: &Json) -> bool {
        self.holds(path) || (marker(value).is_some() && self.overlaps(path))
    }
}

fn is_step(wanted: &Accessor, step: &Accessor) -> bool {
    match wanted.name() {
        Some(name) => &**name == "*" || Some(name) == step.name(),
        None => wanted == step,
    }
}
