//! A project as the Pulumi CLI and the YAML runtime read it. Nothing here knows provider schemas.

mod cli_settings;
mod config;
mod declaration;
mod environment;
mod expr;
mod graph;
pub mod language;
mod load;
pub mod locate;
mod lower;
mod manifest;
mod packages;
mod problem;
mod stack;
mod template;
mod version_range;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use config::{ConfigKey, DeclaredType, KeyForm};
pub use declaration::{Body, Declaration, Options, Resource};
pub use expr::{Call, Expr, ExprKind, Field, Invoke, Literal, Part, Reference, Segment};
pub use load::load;
pub use packages::{PackageUse, Packages, RequestDefaults};
pub use problem::{Area, LoadProblem, SkipReason};
pub use stack::{Stack, StackEntry, bare_key, config_name, config_path, is_config_key, is_secure};
pub use template::{PluginOptions, Target, Template, TokenUse};
pub use version_range::{VERSION_RANGE, is_version_range};

use crate::base::{Span, Text};
use crate::files::Files;
use crate::syntax::source::Sources;

/// A program with its stacks, or a plugin, and everything that was read for it.
#[derive(Default)]
pub struct Project {
    /// `Pulumi.yaml` or `PulumiPlugin.yaml`, or another spelling of one.
    pub manifest: PathBuf,
    /// The top of the repository, else the manifest's folder.
    pub root: PathBuf,
    pub name: Text,
    /// Whether `pulumi new` is meant to copy it, and fill in `${PROJECT}` and `${DESCRIPTION}`.
    pub is_template: bool,
    pub sources: Sources,
    pub program: Option<Arc<Template>>,
    /// The packages of YAML components that it is, or uses.
    pub plugins: Vec<Plugin>,
    pub stacks: Vec<Stack>,
    pub problems: Vec<LoadProblem>,
}

/// A folder of components written in YAML.
#[derive(Default)]
pub struct Plugin {
    pub name: Text,
    pub folder: PathBuf,
    pub components: Vec<Arc<Template>>,
    pub repeated_fields: Vec<RepeatedField>,
    /// Whether a file that could not be read may declare more.
    is_partial: bool,
}

/// A field such as `name`, in a second file of a plugin.
pub struct RepeatedField {
    pub later: Literal,
    pub first: Span,
}

impl Project {
    /// The inputs of every component.
    pub fn component_inputs(&self) -> impl Iterator<Item = (&Declaration, &ConfigKey)> {
        self.plugins.iter().flat_map(|plugin| &plugin.components).flat_map(|component| component.config_keys())
    }

    pub fn templates(&self) -> impl Iterator<Item = &Arc<Template>> {
        let components = self.plugins.iter().flat_map(|plugin| &plugin.components);
        self.program.iter().chain(components)
    }

    /// The plugin in a folder, by whichever path it was reached.
    pub fn plugin_at(&self, folder: &Path, files: &dyn Files) -> Option<&Plugin> {
        let real = files.real_path(folder);
        let is_there =
            |plugin: &&Plugin| plugin.folder == folder || (real.is_some() && files.real_path(&plugin.folder) == real);
        self.plugins.iter().find(is_there)
    }

    /// The stacks that can supply config to `template`.
    pub fn stacks_of(&self, template: &Template) -> &[Stack] {
        if template.component.is_some() { &[] } else { &self.stacks }
    }
}
