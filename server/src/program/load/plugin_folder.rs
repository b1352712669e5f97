//! The files of a plugin. The runtime merges every `.yaml` file in its folder, whatever the file is for.

use std::path::Path;

use super::bystander::{breaks_plugin, is_bystander};
use super::{Loader, OpenFile};
use crate::base::FileId;
use crate::files::FileKind;
use crate::program::locate::PLUGIN_FILE;
use crate::program::lower::literal;
use crate::program::{Area, LoadProblem, RepeatedField, manifest};
use crate::schema::request::parse_version;
use crate::syntax::source::Source;
use crate::syntax::{Entry, Node};

/// The fields that only one of the files may have.
pub(super) const SINGLE_FIELDS: [&str; 3] = ["name", "description", "namespace"];

const MOVED_OUT: &str =
    "moved out of the plugin's folder, since the runtime takes every `.yaml` file there for a part of it";

pub struct PluginFiles {
    /// The manifest, then the files that may declare more components.
    pub declaring: Vec<OpenFile>,
    /// Those that have no components, but name or describe the plugin.
    describing: Vec<OpenFile>,
}

impl Loader<'_> {
    pub(super) fn open_plugin_files(&mut self, manifest: &OpenFile, folder: &Path) -> PluginFiles {
        let mut opened = PluginFiles { declaring: vec![manifest.clone()], describing: Vec::new() };
        if manifest.is_skipped {
            return opened;
        }

        let listing = self.files.list(folder);
        let mut names: Vec<&str> = listing.iter().map(|(name, _)| name.as_str()).collect();
        names.retain(|name| name.ends_with(".yaml") && self.files.kind(&folder.join(name)) != Some(FileKind::Folder));
        names.sort_unstable();

        // A project in the folder is one mistake, which is reported where the plugin is used.
        let holds_project = self.holds_project(folder);
        for &name in &names {
            let is_of_project = name.starts_with("Pulumi.") || name == "Main.yaml";
            if name == PLUGIN_FILE || (holds_project && is_of_project) {
                continue;
            }

            let path = folder.join(name);
            let bytes = match self.files.read(&path) {
                Ok(bytes) => bytes,
                Err(cause) => {
                    opened.declaring.push(self.open_skipped(&path, cause));
                    continue;
                }
            };

            // A bystander joins the sources only if it matters to the plugin.
            let source = Source::new(&path, Ok(bytes), FileId::default(), self.cache);
            if !is_bystander(&source) {
                opened.declaring.push(self.open(&path));
            } else if breaks_plugin(&source, name == names[0]) {
                let file = self.open(&path);
                self.refuse(file.start(), "this file", MOVED_OUT);
            } else if describes_plugin(&source) {
                opened.describing.push(self.open(&path));
            }
        }
        opened
    }

    pub(super) fn holds_project(&self, folder: &Path) -> bool {
        self.files.is_file(&folder.join("Pulumi.yaml"))
    }

    /// Checks what a file says of the plugin as a whole.
    pub(super) fn check_plugin_header(&mut self, root: &Node) {
        for name in SINGLE_FIELDS {
            self.check_plain_string(root, name);
        }
        self.check_plain_string(root, "version");
    }

    /// Checks what the CLI reads of the manifest.
    pub(super) fn check_plugin_manifest(&mut self, manifest: &OpenFile) {
        let Some(root) = manifest.source.root() else { return };
        match manifest::runtime(root) {
            None if manifest.is_sound() => self.refuse(manifest.start(), "the plugin", "given `runtime: yaml`"),
            Some(runtime) if &*literal(runtime).text != "yaml" => {
                self.refuse(runtime.span, "`runtime`", "exactly `yaml`");
            }
            _ => {}
        }

        manifest::check_required_version(root, &mut self.project.problems);
        if let Some(version) = root.get("version")
            && let Some(text) = version.string().filter(|text| !text.is_empty() && !is_computed(text))
            && parse_version(text).is_none()
        {
            self.refuse(version.span, "`version`", "a version such as `1.0.0`");
        }
    }

    pub(super) fn check_plain_string(&mut self, owner: &Node, name: &str) {
        let Some(entry) = owner.entry_in_any_case(name) else { return };
        let expected = match entry.value.string() {
            Some(text) if is_computed(text) => "written out, with no `${...}`",
            None if !entry.value.is_broken() => "a string",
            _ => return,
        };
        self.project.problems.push(LoadProblem::shape_of_key(entry.blame(), Area::Structure, name, expected));
    }
}

impl PluginFiles {
    /// The entries with this key, the manifest's first.
    pub fn fields<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Entry> {
        let files = self.declaring.iter().chain(&self.describing);
        files.filter_map(move |file| file.source.root()?.entry_in_any_case(name))
    }

    pub fn repeated_fields(&self) -> Vec<RepeatedField> {
        let mut repeated = Vec::new();
        for name in SINGLE_FIELDS {
            let mut entries = self.fields(name);
            let Some(first) = entries.next() else { continue };
            repeated.extend(entries.map(|later| RepeatedField { later: literal(&later.key), first: first.key.span }));
        }
        repeated
    }
}

fn describes_plugin(source: &Source) -> bool {
    let Some(root) = source.root() else { return false };
    source.is_sound() && SINGLE_FIELDS.iter().any(|name| root.entry_in_any_case(name).is_some())
}

pub(super) fn is_computed(text: &str) -> bool {
    manifest::without_placeholders(text).replace("$$", "").contains("${")
}
