//! The entries of `packages:` and `plugins:` in a manifest.

use std::path::PathBuf;

use semver::Version;

use super::{GuessedName, LoadPlugin, Packages};
use crate::files::{self, Files};
use crate::program::locate::PLUGIN_FILE;
use crate::schema::publisher::TERRAFORM_PROVIDER;
use crate::schema::request::{Origin, PackageRequest, Parameters, parse_version};
use crate::syntax::Node;

/// The folders from which the paths in a manifest may start. They differ for a plugin's manifest.
pub struct PathBases {
    pub project: PathBuf,
    pub manifest: PathBuf,
}

impl PathBases {
    /// Where the CLI looks, unless the author must have meant the path from the manifest.
    pub fn locate(&self, written: &str, files: &dyn Files) -> PathBuf {
        let of_project = self.of_project(written);
        let of_manifest = files::normalize(&self.manifest.join(written));
        let is_only_one = files.kind(&of_project).is_some() && files.kind(&of_manifest).is_none();
        if is_only_one || files.is_file(&of_project.join(PLUGIN_FILE)) { of_project } else { of_manifest }
    }

    pub fn of_project(&self, written: &str) -> PathBuf {
        files::normalize(&self.project.join(written))
    }
}

impl Packages {
    pub(super) fn add_packages_section(
        &mut self,
        manifest: &Node,
        bases: &PathBases,
        files: &dyn Files,
        load_plugin: &mut LoadPlugin,
    ) {
        let Some(section) = manifest.get("packages") else { return };
        for entry in section.entries() {
            let Some(spec) = PackageSpec::read(&entry.value) else { continue };
            match spec.local_path(bases, files) {
                Some(path) => self.add_local(entry.name(), path, load_plugin),
                None => self.add_remote(entry.name(), &spec),
            }
        }
    }

    pub(super) fn add_plugins_section(
        &mut self,
        manifest: &Node,
        bases: &PathBases,
        files: &dyn Files,
        load_plugin: &mut LoadPlugin,
    ) {
        let Some(providers) = manifest.get("plugins").and_then(|plugins| plugins.get("providers")) else { return };
        for provider in providers.items() {
            let Some(name) = provider.get_string("name") else { continue };
            let Some(path) = provider.get_string("path") else { continue };
            self.add_local(name, bases.locate(path, files), load_plugin);
        }
    }

    fn add_local(&mut self, key: &str, path: PathBuf, load_plugin: &mut LoadPlugin) {
        let plugin = load_plugin(&path);
        if plugin.as_ref().is_none_or(|plugin| *plugin.name != *key) {
            self.guess_names(key, files::file_name(&path), &Origin::Local(path.clone()));
        }

        let package = self.find_or_add(plugin.as_ref().map_or(key, |plugin| &plugin.name));
        package.set_local(path, plugin.map(|plugin| plugin.index));
    }

    fn add_remote(&mut self, key: &str, spec: &PackageSpec) {
        let origin = spec.origin();
        let is_in_git = matches!(origin, Origin::Git(_));
        if is_in_git {
            self.guess_names(key, spec.last_segment(), &origin);
        }

        // Such a package is generated, so its source does not give its name.
        let is_generated = is_in_git || spec.is_parameterized();
        self.add_named(if is_generated { key } else { spec.last_segment() }, spec);
        if let Some(name) = spec.bridged_name() {
            self.add_named(name, spec);
        }
    }

    fn add_named(&mut self, name: &str, spec: &PackageSpec) {
        let package = self.find_or_add(name);
        package.has_source = true;
        package.request = PackageRequest {
            version: spec.package_version(),
            download_url: spec.download_url.map(str::to_owned),
            origin: spec.origin(),
            ..PackageRequest::named(name)
        };

        let request = &mut package.request;
        if spec.is_parameterized() {
            request.base = Some(spec.last_segment().to_owned());
            request.parameters = Parameters::Written(spec.parameters.iter().copied().map(str::to_owned).collect());
        }
        if spec.is_parameterized() || request.origin != Origin::Registry {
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
        let (source, version_in_source) = split_version(written);

        let parameters = node.get("parameters").map_or(&[][..], Node::items);
        Some(Self {
            source,
            version: node.get("version").and_then(scalar_text).unwrap_or(version_in_source),
            parameters: parameters.iter().filter_map(scalar_text).collect(),
            download_url: node.get_string("pluginDownloadURL").map(|url| &**url),
        })
    }

    fn local_path(&self, bases: &PathBases, files: &dyn Files) -> Option<PathBuf> {
        let path = bases.locate(self.source, files);
        let is_local =
            is_surely_path(self.source) || (self.source.contains(['/', '\\']) && files.kind(&path).is_some());
        if is_local { Some(path) } else { None }
    }

    fn origin(&self) -> Origin {
        let segments: Vec<&str> = self.source.split('/').collect();
        match segments[..] {
            [host, _, ..] if host.contains(['.', ':']) => Origin::Git(self.source.to_owned()),
            // The source is then that of the base plugin.
            _ if self.is_parameterized() => Origin::Registry,
            [.., source, name, _] => Origin::Publisher { source: Some(source.to_owned()), name: name.to_owned() },
            [name, _] => Origin::Publisher { source: None, name: name.to_owned() },
            _ => Origin::Registry,
        }
    }

    /// With parameters, `version` is the base plugin's. Only Terraform's plugins take the package's as their second.
    fn package_version(&self) -> Option<Version> {
        if !self.is_parameterized() {
            return parse_version(self.version);
        }
        if !matches!(self.last_segment(), TERRAFORM_PROVIDER | "terraform-module") {
            return None;
        }
        parse_version(self.parameters.get(1)?)
    }

    /// The name in a Terraform provider's tokens, whatever its key, unless a further parameter renames it.
    fn bridged_name(&self) -> Option<&'a str> {
        let ([address] | [address, _]) = self.parameters[..] else { return None };
        let is_renamed = self.parameters.iter().any(|parameter| parameter.starts_with('-'));
        if self.last_segment() != TERRAFORM_PROVIDER || is_renamed || is_surely_path(address) {
            return None;
        }
        address.rsplit('/').next()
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

/// The two parts of `SOURCE@VERSION`; the second may be empty.
pub fn split_version(written: &str) -> (&str, &str) {
    match written.rsplit_once('@') {
        // In `git@host:owner/name`, what follows the `@` is no version.
        Some((source, version)) if !version.contains([':', '/', '\\']) => (source, version),
        _ => (written, ""),
    }
}

/// Windows' forms count everywhere, so that a project gets the same findings on every system.
fn is_surely_path(source: &str) -> bool {
    let has_drive = matches!(source.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    has_drive || source.starts_with(['.', '/', '\\'])
}

fn scalar_text(node: &Node) -> Option<&str> {
    Some(&node.scalar()?.text)
}
