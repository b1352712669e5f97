//! The known names that resources take, and where each must be unique.

use std::sync::Arc;

use foldhash::HashMap;

use super::naming_of;
use crate::analysis::{Handle, Instance, Value};
use crate::base::Span;
use crate::knowledge::naming::{Naming, Uniqueness};
use crate::rules::{Context, Presence, Resource, Sent};

/// How many ancestors are asked for a provider, so that a long chain of parents costs no more than a short one.
const ANCESTORS: usize = 32;

pub struct Claim<'a> {
    pub resource: Resource<'a>,
    pub name: Sent<'a>,
    pub naming: &'static Naming,
}

/// What only one resource can have.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    pub root: Root,
    pub cloud: &'static str,
    pub noun: &'static str,
    scope: Vec<String>,
    pub name: String,
}

/// What is being evaluated. A component on its own shares no stack with the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    Program,
    /// By the place of its name.
    Component(Span),
}

/// Each resource whose name and scope are known.
pub fn all<'a>(context: &'a Context) -> Vec<(Slot, Claim<'a>)> {
    let claims: Vec<Claim> = context.resources().filter_map(Claim::of).collect();
    if claims.is_empty() {
        return Vec::new();
    }

    let tree = ResourceTree::new(context);
    claims.into_iter().filter_map(|claim| Some((claim.slot(&tree)?, claim))).collect()
}

impl<'a> Claim<'a> {
    fn of(resource: Resource<'a>) -> Option<Self> {
        let naming = naming_of(resource)?;
        let Presence::Set(name) = resource.inputs.presence(naming.input) else { return None };
        Some(Self { resource, name, naming })
    }

    pub fn stack(&self) -> Option<usize> {
        self.name.outcome.stack
    }

    fn slot(&self, tree: &ResourceTree) -> Option<Slot> {
        let Naming { cloud, noun, .. } = *self.naming;
        let text = self.name.text()?;
        let name = if self.naming.is_caseless { text.to_lowercase() } else { text.into_owned() };
        let root = *tree.roots.get(&Arc::as_ptr(&self.resource.instance.handle))?;

        let mut scope = Vec::new();
        if self.naming.uniqueness == Uniqueness::Scope {
            scope.push(self.resource.member.token.split(':').next()?.to_owned());
            scope.push(tree.provider(root, self.resource.instance)?);
            for path in self.naming.scope.iter().filter(|path| **path != self.naming.input) {
                scope.push(self.place(path)?);
            }
        }
        Some(Slot { root, cloud, noun, scope, name })
    }

    fn place(&self, path: &str) -> Option<String> {
        let inputs = self.resource.inputs;
        if matches!(inputs.presence(path), Presence::Unset) {
            return Some(String::new());
        }
        identity(inputs.select(path).first()?.value())
    }
}

/// A text that two values share only if they are the same.
fn identity(value: &Value) -> Option<String> {
    if let Some(text) = value.string() {
        return Some(format!("text {text}"));
    }
    if let Some(handle) = value.resource() {
        return Some(format!("resource {}", handle.key));
    }
    let attribute = value.read_from()?;
    Some(format!("output {} {attribute}", attribute.resource()?.key))
}

struct ResourceTree<'a> {
    roots: HashMap<*const Handle, Root>,
    by_key: HashMap<(Root, &'a str), &'a Instance>,
}

impl<'a> ResourceTree<'a> {
    fn new(context: &'a Context) -> Self {
        let mut tree = Self { roots: HashMap::default(), by_key: HashMap::default() };
        // A component's user comes before its children.
        for (outcome, instance) in context.instances() {
            let root = match (outcome.user, &outcome.template.component) {
                (Some(user), _) => tree.roots.get(&Arc::as_ptr(user)).copied(),
                (None, Some(name)) => Some(Root::Component(name.span)),
                (None, None) => Some(Root::Program),
            };
            let Some(root) = root else { continue };
            tree.roots.insert(Arc::as_ptr(&instance.handle), root);
            tree.by_key.insert((root, &instance.handle.key), instance);
        }
        tree
    }

    /// The providers that a resource and its ancestors name. Two resources with the same have one provider.
    fn provider(&self, root: Root, instance: &Instance) -> Option<String> {
        let mut named = Vec::new();
        let mut at = instance;
        for _ in 0..ANCESTORS {
            for option in [at.option("provider"), at.option("providers")].into_iter().flatten() {
                let providers = if option.is_collection() { option.children().collect() } else { vec![option] };
                for provider in providers {
                    named.push(&*provider.resource()?.key);
                }
            }

            let Some(parent) = &at.parent else { return Some(named.join(" ")) };
            at = self.by_key.get(&(root, &**parent))?;
        }
        None
    }
}
