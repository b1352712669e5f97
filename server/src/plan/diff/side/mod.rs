//! One version of a stack, as a comparison sees it.

mod contents;
mod program;
mod recalled;
mod saved;
mod settings;
mod state;
mod state_settings;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::node::{Fields, Node};
use super::path_set::PathSet;
use crate::plan::PlannedResource;
use crate::schema::request::package_of;
use crate::schema::{Member, Package, token};

/// It holds secrets, and is never printed. The default is a stack that does not exist.
#[derive(Default)]
pub struct Side {
    pub(super) origin: Origin,
    pub(super) stack: Option<String>,
    /// Each comes after its parent, and after what it reads.
    pub(super) resources: Vec<Resource>,
    pub(super) outputs: Fields,
    /// By their paths in the program: `{function, arguments}`.
    pub(super) invokes: Fields,
    /// `{project, environment, config, defaults, versions}`, or `None` if the side does not tell.
    pub(super) settings: Option<Node>,
    /// What it tells, or cannot tell, beyond its values.
    pub(super) caveats: Vec<String>,
    /// The digests that a saved plan may hold, by the path that the program gives.
    contents: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Program,
    SavedPlan,
    /// What a deployment recorded, where nothing is unknown.
    State,
}

#[derive(Default)]
pub struct Resource {
    pub key: String,
    pub name: String,
    pub token: String,
    /// The keys of its parent, of its provider resource, and of the YAML component whose child it is.
    pub parent: Option<String>,
    pub provider: Option<String>,
    pub component: Option<String>,
    pub inputs: Node,
    pub options: Node,
    /// The id, for a resource that is read and not created.
    pub read: Option<Node>,
    /// What a state or a mock says that it has, with its `id`.
    pub outputs: Node,
    /// The keys of the resources that it reads or depends on.
    pub dependencies: Vec<String>,
    pub schema: Option<(Arc<Package>, Arc<Member>)>,
    /// Whether it is a component whose children are in the side too.
    pub is_expanded: bool,
    /// Read from the options when they are first asked for.
    ignored_paths: OnceLock<PathSet>,
    replacing_paths: OnceLock<PathSet>,
}

/// The options that a child has from its parent, unless it sets them.
#[derive(Clone, Copy, Default)]
pub struct Inherited<'a> {
    pub is_protected: bool,
    pub is_retained: bool,
    pub deleted_with: Option<&'a str>,
}

/// A side, with what is looked up in it.
pub struct Indexed<'a> {
    pub side: &'a Side,
    places: HashMap<&'a str, usize>,
    /// By place.
    pub inherited: Vec<Inherited<'a>>,
}

impl Side {
    pub(super) fn setting(&self, name: &str) -> Option<&Node> {
        Some(self.settings.as_ref()?.get(name))
    }

    pub(super) fn project(&self) -> Option<&str> {
        self.setting("project")?.as_str()
    }
}

impl Resource {
    /// With the identity and the relations that a plan gives it, and no values yet.
    fn placed_as(planned: &PlannedResource) -> Self {
        Self {
            key: planned.key.clone(),
            name: planned.name.clone(),
            token: planned.token.clone(),
            parent: planned.parent.clone(),
            provider: planned.provider.clone(),
            dependencies: planned.dependencies.clone(),
            ..Self::default()
        }
    }

    pub fn option(&self, name: &str) -> &Node {
        self.options.get(name)
    }

    pub fn ignored_paths(&self) -> &PathSet {
        self.ignored_paths.get_or_init(|| PathSet::of_option(self.option("ignoreChanges")))
    }

    pub fn replacing_paths(&self) -> &PathSet {
        self.replacing_paths.get_or_init(|| PathSet::of_option(self.option("replaceOnChanges")))
    }

    pub fn package(&self) -> &str {
        package_of(&self.token)
    }

    pub fn member(&self) -> Option<&Member> {
        self.schema.as_ref().map(|(_, member)| &**member)
    }

    /// Whether the stack only looks at it.
    pub fn is_read(&self) -> bool {
        self.read.is_some() || self.is_stack_reference()
    }

    pub fn is_stack_reference(&self) -> bool {
        token::is_same(&self.token, token::STACK_REFERENCE)
    }

    pub fn is_provider(&self) -> bool {
        self.token.starts_with(token::PROVIDER_PREFIX)
    }

    pub fn is_component(&self) -> bool {
        self.is_expanded || self.member().is_some_and(|member| member.is_component)
    }

    /// The id that it is known to have.
    pub fn id(&self) -> Option<&str> {
        self.outputs.get("id").as_str().or(self.imported_id())
    }

    pub fn imported_id(&self) -> Option<&str> {
        self.option("import").as_str().filter(|id| !id.is_empty())
    }
}

impl<'a> Indexed<'a> {
    pub fn new(side: &'a Side) -> Self {
        let mut indexed = Self { side, places: HashMap::default(), inherited: Vec::new() };
        for (place, resource) in side.resources.iter().enumerate() {
            let parent = indexed.parent_place(resource).map(|parent| indexed.inherited[parent]).unwrap_or_default();
            indexed.inherited.push(Inherited {
                is_protected: resource.option("protect").as_bool().unwrap_or(parent.is_protected),
                is_retained: resource.option("retainOnDelete").as_bool().unwrap_or(parent.is_retained),
                deleted_with: resource.option("deletedWith").resource_key().or(parent.deleted_with),
            });
            indexed.places.insert(&resource.key, place);
        }
        indexed
    }

    pub fn at(&self, place: usize) -> &'a Resource {
        &self.side.resources[place]
    }

    pub fn place(&self, key: &str) -> Option<usize> {
        self.places.get(key).copied()
    }

    pub fn get(&self, key: &str) -> Option<&'a Resource> {
        Some(self.at(self.place(key)?))
    }

    pub fn parent_place(&self, resource: &Resource) -> Option<usize> {
        self.place(resource.parent.as_deref()?)
    }
}
