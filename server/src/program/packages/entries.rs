//! The entries of `packages:` and `plugins:` in a manifest.

use std::path::{Path, PathBuf};

use super::{GuessedName, LoadPlugin, Packages};
use crate::files::{self, Files};
use crate::schema::request::{Origin, parse_version};
use crate::syntax::Node;

impl Packages {
    pub(super) fn add_packages_section(
        &mut self,
        manifest: &Node,
        folder: &Path,
        files: &dyn Files,
        load_plugin: &mut LoadPlugin,
    ) {
        let Some(section) = manifest.get("packages") else { return };
        for entry in section.entries() {
            let Some(spec) = PackageSpec::read(&entry.value) else { continue };
            match spec.local_path(folder, files) {
                Some(path) => self.add_local(entry.name(), path, load_plugin),
                None => self.add_remote(entry.name(), &spec),
            }
        }
    }

    pub(super) fn add_plugins_section(&mut self, manifest: &Node, folder: &Path, load_plugin: &mut LoadPlugin) {
        let Some(providers) = manifest.get("plugins").and_then(|plugins| plugins.get("providers")) else { return };
        for provider in providers.items() {
            let Some(name) = provider.get_string("name") else { continue };
            let Some(path) = provider.get_string("path") else { continue };
            self.add_local(name, files::normalize(&folder.join(&**path)), load_plugin);
        }
    }

    fn add_local(&mut self, key: &str, path: PathBuf, load_plugin: &mut LoadPlugin) {
        let plugin = load_plugin(&path);
        if plugin.is_none() {
            self.guess_names(key, files::file_name(&path), &Origin::Local(path.clone()));
        }

        let package = self.find_or_add(plugin.as_ref().map_or(key, |plugin| &plugin.name));
        package.has_source = true;
        package.plugin = plugin.map(|plugin| plugin.index);
        package.request.command_arguments = vec![path.display().to_string()];
        package.request.origin = Origin::Local(path);
    }

    fn add_remote(&mut self, key: &str, spec: &PackageSpec) {
        let origin = spec.origin();
        if origin == Origin::Git {
            self.guess_names(key, spec.last_segment(), &origin);
        }

        // Such a package is generated, so its source does not give its name.
        let is_generated = origin == Origin::Git || spec.is_parameterized();
        let package = self.find_or_add(if is_generated { key } else { spec.last_segment() });
        package.has_source = true;

        let request = &mut package.request;
        request.origin = origin;
        request.download_url = spec.download_url.map(str::to_owned);
        if spec.is_parameterized() {
            // The parameters are the wrapped provider, then its version.
            request.version = parse_version(spec.parameters.get(1).copied().unwrap_or_default());
            request.base = Some(spec.last_segment().to_owned());
        } else {
            request.version = parse_version(spec.version);
            request.base = None;
        }
        if is_generated {
            request.command_arguments = spec.command_arguments();
        }
    }

    /// A package's true name is known only to its code, and need not be its key.
    fn guess_names(&mut self, key: &str, last_segment: &str, origin: &Origin) {
        let repository = last_segment.trim_end_matches(".git");
        for name in [key, repository, repository.trim_start_matches("component-")] {
            self.guesses.push(GuessedName { name: name.to_owned(), origin: origin.clone() });
        }
    }
}

/// A value under `packages:`, which is `SOURCE@VERSION` or a mapping.
struct PackageSpec<'a> {
    source: &'a str,
    /// Empty if none is given.
    version: &'a str,
    parameters: Vec<&'a str>,
    download_url: Option<&'a str>,
}

impl<'a> PackageSpec<'a> {
    fn read(node: &'a Node) -> Option<Self> {
        let written: &str = node.string().or(node.get_string("source"))?;
        let (source, version_in_source) = match written.rsplit_once('@') {
            // In `git@host:owner/name`, what follows the `@` is no version.
            Some((source, version)) if !version.contains([':', '/']) => (source, version),
            _ => (written, ""),
        };

        let parameters = node.get("parameters").map_or(&[][..], Node::items);
        Some(Self {
            source,
            version: node.get("version").and_then(scalar_text).unwrap_or(version_in_source),
            parameters: parameters.iter().filter_map(scalar_text).collect(),
            download_url: node.get_string("pluginDownloadURL").map(|url| &**url),
        })
    }

    fn local_path(&self, folder: &Path, files: &dyn Files) -> Option<PathBuf> {
        let path = files::normalize(&folder.join(self.source));
        let is_local =
            self.source.starts_with(['.', '/']) || (self.source.contains('/') && files.kind(&path).is_some());
        if is_local { Some(path) } else { None }
    }

    fn origin(&self) -> Origin {
        let segments: Vec<&str> = self.source.split('/').collect();
        match segments[..] {
            [host, _, ..] if host.contains(['.', ':']) => Origin::Git,
            [.., publisher, _] if !self.is_parameterized() => Origin::Publisher(publisher.to_owned()),
            _ => Origin::Registry,
        }
    }

    fn last_segment(&self) -> &'a str {
        self.source.rsplit_once('/').map_or(self.source, |(_, last)| last)
    }

    fn is_parameterized(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// How the package is named to `pulumi package`.
    fn command_arguments(&self) -> Vec<String> {
        let Self { source, version, .. } = *self;
        let mut arguments = vec![if version.is_empty() { source.to_owned() } else { format!("{source}@{version}") }];
        arguments.extend(self.parameters.iter().copied().map(str::to_owned));
        arguments
    }
}

fn scalar_text(node: &Node) -> Option<&str> {
    Some(&node.scalar()?.text)
}
