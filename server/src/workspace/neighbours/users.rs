//! The projects that use a component.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Neighbours;
use crate::base::FileId;
use crate::files;
use crate::program::locate::PLUGIN_FILE;
use crate::program::{Project, Template};
use crate::syntax::Node;
use crate::syntax::source::{Source, decode_text};

#[derive(Default)]
pub struct Users {
    /// Those that load its plugin, which is one of them.
    pub projects: Vec<Arc<Project>>,
    /// A manifest that leads to uses which cannot be seen: in another language or repository, or past a syntax error.
    pub unseen: Option<PathBuf>,
}

impl Neighbours<'_> {
    /// `component` is one of those that `around` has loaded.
    pub fn users_of(&self, around: &Project, component: &Template) -> Users {
        let mut users = Users::default();
        let Some(plugin) = around.plugins.iter().find(|plugin| plugin.folder == component.folder) else { return users };
        let own = plugin.folder.join(PLUGIN_FILE);
        let top = self.top_of(&plugin.folder);
        if top != self.top_of(files::parent(&around.manifest)) {
            users.unseen = Some(own.clone());
        }

        let mut manifests = BTreeSet::from([own]);
        manifests.extend(self.dependents(&manifests));
        manifests.insert(around.manifest.clone());
        let index = self.index(&top);
        let all = index.projects.keys().chain(&index.plugins);
        let declaring: BTreeSet<&PathBuf> = all.filter(|manifest| self.may_declare(manifest, &plugin.name)).collect();
        manifests.extend(declaring.iter().copied().cloned());

        for manifest in manifests {
            let has_namesake = |project: &Arc<Project>| project.plugins.iter().any(|other| other.name == plugin.name);
            match self.project(&manifest).filter(has_namesake) {
                Some(project) if project.plugin_at(&plugin.folder, self.files).is_some() => {
                    users.projects.push(project)
                }
                None if declaring.contains(&manifest) => users.unseen = Some(manifest),
                _ => {}
            }
        }
        users
    }

    /// Whether a manifest, in whatever language, may declare a package of this name.
    fn may_declare(&self, manifest: &Path, package: &str) -> bool {
        let bytes = self.files.read(manifest).unwrap_or_default();
        if !decode_text(&bytes).contains(package) {
            return false;
        }

        let source = Source::new(manifest, Ok(bytes), FileId::default(), None);
        let Some(root) = source.root().filter(|_| source.is_sound()) else { return true };
        let providers = root.get("plugins").and_then(|plugins| plugins.get("providers")).map(Node::items);
        root.get("packages").is_some_and(|packages| packages.entry(package).is_some())
            || providers
                .unwrap_or_default()
                .iter()
                .any(|each| each.get_string("name").is_some_and(|name| **name == *package))
    }
}
