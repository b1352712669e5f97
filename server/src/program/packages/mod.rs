//! The packages that a project declares: `packages:`, `plugins:` and the files that `pulumi install` writes.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::base::{FileId, names};
use crate::files::{self, FileKind, Files};
use crate::schema::request::{Origin, PackageRequest, parse_version};
use crate::syntax::Node;
use crate::syntax::source::Source;

/// How many files and folders are looked through for declarations; `sdks` comes first.
const SEARCHED: usize = 500;

#[derive(Default)]
pub struct Packages {
    by_name: HashMap<String, PackageUse>,
    /// Entries for git and local packages, under each name that their tokens might use.
    by_guess: Vec<(String, Origin)>,
}

#[derive(Clone, Default)]
pub struct PackageUse {
    pub request: PackageRequest,
    /// Packages that add tokens to this one's namespace.
    pub extensions: Vec<PackageRequest>,
    /// For components written in YAML, their place in [`super::Project::plugins`].
    pub plugin: Option<usize>,
    /// Whether the project says where the plugin comes from.
    pub has_source: bool,
}

/// Loads the YAML components in a folder, if it has any, and gives their package's name and place.
pub type LoadPlugin<'a> = dyn FnMut(&Path) -> Option<(String, usize)> + 'a;

impl Packages {
    pub fn read(
        manifest: Option<&Node>,
        folder: &Path,
        program_folder: &Path,
        files: &dyn Files,
        load_plugin: &mut LoadPlugin,
    ) -> Self {
        let mut packages = Self::default();
        let section = |name| manifest.and_then(|manifest| manifest.get(name));
        for entry in section("packages").map_or(&[][..], Node::entries) {
            packages.add_entry(entry.name(), &entry.value, folder, files, load_plugin);
        }
        for provider in section("plugins").and_then(|plugins| plugins.get("providers")).map_or(&[][..], Node::items) {
            if let (Some(name), Some(path)) = (provider.get_string("name"), provider.get_string("path")) {
                packages.add_local(name, files::normalize(&folder.join(&**path)), load_plugin);
            }
        }
        for declaration in find_declarations(program_folder, files) {
            packages.add_declaration(&declaration);
        }
        packages
    }

    pub fn find(&self, name: &str) -> PackageUse {
        self.by_name.get(name).cloned().unwrap_or_else(|| {
            let guess = self.by_guess.iter().find(|(guess, _)| names::same_but_for_casing(guess, name));
            let origin = guess.map_or(Origin::Registry, |(_, origin)| origin.clone());
            PackageUse {
                has_source: guess.is_some(),
                request: PackageRequest { origin, ..PackageRequest::named(name) },
                ..PackageUse::default()
            }
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    fn entry(&mut self, name: &str) -> &mut PackageUse {
        let found = self.find(name);
        self.by_name.entry(name.to_owned()).or_insert(found)
    }

    fn add_entry(&mut self, key: &str, spec: &Node, folder: &Path, files: &dyn Files, load_plugin: &mut LoadPlugin) {
        let Some(written) = spec.string().or(spec.get_string("source")) else { return };
        let split = written.rsplit_once('@').filter(|(_, version)| !version.contains([':', '/']));
        let (source, version) = split.unwrap_or((written, ""));
        let version = spec.get("version").and_then(Node::scalar).map_or(version, |version| &version.text);
        let parameters = spec.get("parameters").map_or(&[][..], Node::items);
        let parameters: Vec<String> =
            parameters.iter().filter_map(|node| Some(node.scalar()?.text.to_string())).collect();
        let path = files::normalize(&folder.join(source));
        let parts: Vec<&str> = source.split('/').collect();
        if source.starts_with(['.', '/']) || (parts.len() > 1 && files.kind(&path).is_some()) {
            return self.add_local(key, path, load_plugin);
        }
        let last = parts[parts.len() - 1];
        let origin = match parts[..] {
            [host, _, ..] if host.contains(['.', ':']) => Origin::Git,
            [.., publisher, _] if parameters.is_empty() => Origin::Publisher(publisher.to_owned()),
            _ => Origin::Registry,
        };
        if origin == Origin::Git {
            self.guess_names(key, last, &origin);
        }
        let is_parameterized = !parameters.is_empty();
        let used = self.entry(if origin == Origin::Git || is_parameterized { key } else { last });
        used.has_source = true;
        used.request.origin = origin;
        used.request.download_url = spec.get_string("pluginDownloadURL").map(|url| url.to_string());
        used.request.version =
            parse_version(if is_parameterized { parameters.get(1).map_or("", String::as_str) } else { version });
        used.request.base = is_parameterized.then(|| last.to_owned());
        if is_parameterized || used.request.origin == Origin::Git {
            let source = if version.is_empty() { source.to_owned() } else { format!("{source}@{version}") };
            used.request.command_arguments = std::iter::once(source).chain(parameters).collect();
        }
    }

    fn add_local(&mut self, key: &str, path: PathBuf, load_plugin: &mut LoadPlugin) {
        let plugin = load_plugin(&path);
        if plugin.is_none() {
            self.guess_names(key, files::file_name(&path), &Origin::Local(path.clone()));
        }
        let used = self.entry(plugin.as_ref().map_or(key, |(name, _)| name));
        used.request.command_arguments = vec![path.display().to_string()];
        (used.request.origin, used.plugin, used.has_source) =
            (Origin::Local(path), plugin.map(|(_, place)| place), true);
    }

    /// A package's true name is known only to its code, and need not be its key.
    fn guess_names(&mut self, key: &str, last_segment: &str, origin: &Origin) {
        let last = last_segment.trim_end_matches(".git");
        for name in [key, last, last.trim_start_matches("component-")] {
            self.by_guess.push((name.to_owned(), origin.clone()));
        }
    }

    fn add_declaration(&mut self, declaration: &Node) {
        let text = |node: &Node, key| {
            node.get(key).and_then(Node::scalar).map(|scalar| scalar.text.to_string()).filter(|text| !text.is_empty())
        };
        let version = |node: &Node| parse_version(&text(node, "version")?);
        let Some(plugin) = text(declaration, "name") else { return };
        let parameterization = declaration.get("parameterization").filter(|node| node.mapping().is_some());
        let own = parameterization.unwrap_or(declaration);
        let used = self.entry(&text(own, "name").unwrap_or_default());
        let url = text(declaration, "downloadUrl");
        if url.as_ref().is_some_and(|url| url.starts_with("git://")) && used.request.is_published() {
            used.request.origin = Origin::Git;
        }
        used.has_source |= url.is_some() || parameterization.is_some();
        used.request.version = version(own).or(used.request.version.take());
        used.request.download_url = url.or(used.request.download_url.take());
        used.request.base = parameterization.map(|_| plugin.clone());
        if let Some(extension) = declaration.get("extension")
            && let Some(name) = text(extension, "name")
        {
            used.extensions.push(PackageRequest {
                name,
                version: version(extension),
                base: Some(plugin),
                ..PackageRequest::default()
            });
        }
    }
}

fn find_declarations(folder: &Path, files: &dyn Files) -> Vec<Node> {
    let (mut queue, mut found, mut searched) = (VecDeque::from([folder.to_owned()]), Vec::new(), 0);
    let sdks = folder.join("sdks");
    while let Some(current) = queue.pop_front() {
        let is_usual = current.starts_with(&sdks) || current == folder;
        for (name, kind) in files.list(&current).iter() {
            let path = current.join(name);
            let is_skipped = name.starts_with('.') || matches!(name.as_str(), "node_modules" | "venv" | "target");
            if is_skipped || (!is_usual && searched > SEARCHED) {
                continue;
            }
            if *kind == FileKind::Folder {
                searched += 1;
                if path.starts_with(&sdks) { queue.push_front(path) } else { queue.push_back(path) }
            } else if name.ends_with(".yaml") && !name.starts_with("Pulumi.") && name != "Main.yaml" {
                searched += 1;
                let Ok(bytes) = files.read(&path) else { continue };
                if memchr::memmem::find(&bytes, b"packageDeclarationVersion").is_some() {
                    let root = Source::new(&path, Ok(bytes), FileId::default(), None).document.root;
                    found.extend(root.filter(|root| root.get("packageDeclarationVersion").is_some()));
                }
            }
        }
    }
    found
}
