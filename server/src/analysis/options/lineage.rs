//! What a resource has from its parents: the types in its URN, and providers.

use std::rc::Rc;

use foldhash::HashMap;

use crate::analysis::{Handle, Instance, Run, Value};
use crate::program::Declaration;
use crate::schema::request::package_of;
use crate::schema::token;

pub struct Lineage<'a> {
    pub instance: &'a Instance,
    pub declaration: &'a Declaration,
    /// For a component's child, the declaration in the run's own template that it comes from.
    pub outermost_user: Option<&'a Declaration>,
    /// A number that stands for the chain of types in its URN. `None` if a parent or type is not known.
    pub chain: Option<usize>,
    providers: Rc<Providers<'a>>,
}

/// The providers that a resource has, and hands down.
#[derive(Clone, Default)]
struct Providers<'a> {
    by_package: HashMap<&'a str, &'a Handle>,
    /// Whether there may be more, which cannot be seen.
    is_open: bool,
}

impl<'a> Lineage<'a> {
    /// The provider resource that serves it, if it is not left to the stack's default provider.
    pub fn provider(&self) -> Option<&'a Handle> {
        self.provider_for(package_of(&self.instance.handle.token))
    }

    pub fn provider_for(&self, package: &str) -> Option<&'a Handle> {
        self.providers.by_package.get(package).copied()
    }

    /// All that it has, for its own package or for its children's.
    pub fn providers(&self) -> impl Iterator<Item = &'a Handle> {
        self.providers.by_package.values().copied()
    }

    /// Whether it is certain to have no provider resource for a package.
    pub fn lacks_provider_for(&self, package: &str) -> bool {
        !self.providers.is_open && self.provider_for(package).is_none()
    }
}

impl Run {
    /// Its resources and its components' children, each after its parent.
    pub fn lineages(&self) -> Vec<Lineage<'_>> {
        let mut family = Family::default();
        family.add_all(self, None);
        family.lineages
    }
}

#[derive(Default)]
struct Family<'a> {
    lineages: Vec<Lineage<'a>>,
    /// Places in `lineages`.
    by_key: HashMap<&'a str, usize>,
    /// By the parent's chain and the resource's own type. Chain 0 is the stack's.
    chains: HashMap<(usize, &'a str), usize>,
}

impl<'a> Family<'a> {
    fn add_all(&mut self, run: &'a Run, outermost_user: Option<&'a Declaration>) {
        for &index in &run.template.order {
            let Some(instance) = run.instance(index) else { continue };
            let declaration = &run.template.declarations[index];

            let parent =
                instance.parent.as_deref().and_then(|key| self.by_key.get(key)).map(|&place| &self.lineages[place]);
            let is_parent_unknown = instance.option("parent").is_some_and(|parent| parent.resource().is_none());
            let inherited = match parent {
                _ if is_parent_unknown => Rc::new(Providers { is_open: true, ..Providers::default() }),
                Some(parent) => parent.providers.clone(),
                // A component on its own gets whatever its user has.
                None => Rc::new(Providers { is_open: run.template.component.is_some(), ..Providers::default() }),
            };
            let parent_chain = if is_parent_unknown { None } else { parent.map_or(Some(0), |parent| parent.chain) };

            let chain = parent_chain.and_then(|parent_chain| self.chain(parent_chain, &instance.handle));
            let providers = with_own_providers(inherited, instance);
            self.by_key.insert(&instance.handle.key, self.lineages.len());
            self.lineages.push(Lineage { instance, declaration, outermost_user, chain, providers });

            if let Some(expansion) = &instance.expansion {
                self.add_all(&expansion.run, outermost_user.or(Some(declaration)));
            }
        }
    }

    fn chain(&mut self, parent_chain: usize, handle: &'a Handle) -> Option<usize> {
        if handle.token.is_empty() {
            return None;
        }
        let next = self.chains.len() + 1;
        Some(*self.chains.entry((parent_chain, &handle.token)).or_insert(next))
    }
}

/// A `provider` of another package does not serve the resource, but its children inherit it all the same.
fn with_own_providers<'a>(mut providers: Rc<Providers<'a>>, instance: &'a Instance) -> Rc<Providers<'a>> {
    let listed = instance.option("providers").map_or(&[][..], |list| match list.items() {
        [] if !list.is_collection() => std::slice::from_ref(list),
        items => items,
    });
    let given = listed.iter().chain(instance.option("provider")).map(Value::resource);

    for provider in given.chain(instance.default_provider.iter().map(Some)) {
        let own = Rc::make_mut(&mut providers);
        match provider.and_then(|handle| Some((handle.token.strip_prefix(token::PROVIDER_PREFIX)?, &**handle))) {
            Some((package, handle)) => {
                own.by_package.insert(package, handle);
            }
            None => own.is_open = true,
        }
    }
    providers
}
