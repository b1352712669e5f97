//! Package declarations: the files that `pulumi install` writes, which the runtime finds anywhere below the program.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use memchr::memmem;
use semver::Version;

use super::Packages;
use crate::base::FileId;
use crate::files::{FileKind, Files};
use crate::program::{Area, LoadProblem};
use crate::schema::request::{Origin, PackageRequest, Parameters, parse_version};
use crate::syntax::source::Source;
use crate::syntax::{Node, ScalarValue};

/// The key that makes a YAML file a package declaration.
const MARKER: &str = "packageDeclarationVersion";

pub struct PackageDeclaration {
    pub path: PathBuf,
    pub root: Node,
}

/// Every declaration in or below `program_folder`.
pub fn find(program_folder: &Path, files: &dyn Files) -> Vec<PackageDeclaration> {
    let sdks = program_folder.join("sdks");
    let mut found = Vec::new();

    let mut folders = VecDeque::from([program_folder.to_owned()]);
    while let Some(folder) = folders.pop_front() {
        for (name, kind) in files.list(&folder).iter() {
            if belongs_to_other_tool(name) {
                continue;
            }

            if *kind == FileKind::Folder {
                let path = folder.join(name);
                if path.starts_with(&sdks) { folders.push_front(path) } else { folders.push_back(path) }
            } else if may_be_declaration(name)
                && let Some(root) = read(&folder.join(name), files)
            {
                found.push(PackageDeclaration { path: folder.join(name), root });
            }
        }
    }
    found
}

/// Such folders can be huge, and `pulumi install` writes nothing there.
fn belongs_to_other_tool(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "node_modules" | "venv" | "target")
}

fn may_be_declaration(file_name: &str) -> bool {
    file_name.ends_with(".yaml") && !file_name.starts_with("Pulumi.") && file_name != "Main.yaml"
}

fn read(path: &Path, files: &dyn Files) -> Option<Node> {
    let bytes = files.read(path).ok()?;
    // Most files are something else, and need not be parsed to see it.
    memmem::find(&bytes, MARKER.as_bytes())?;

    let root = Source::new(path, Ok(bytes), FileId::default(), None).document.root?;
    // The runtime passes over any other version of the format.
    if matches!(root.get(MARKER)?.scalar()?.value, ScalarValue::Integer(1)) { Some(root) } else { None }
}

/// The first reason for which the runtime refuses a declaration, and with it the program.
pub fn declaration_problem(declaration: &Node) -> Option<LoadProblem> {
    if declaration.mapping()?.damaged {
        return None;
    }
    if text(declaration, "name").is_none() {
        let marker = declaration.entry(MARKER)?.key.span;
        return Some(LoadProblem::shape(marker, Area::Project, "a package declaration", "given a `name`"));
    }

    let section = |name| declaration.entry(name).filter(|entry| entry.value.mapping().is_some());
    let parameters = match (section("parameterization"), section("extension")) {
        (Some(_), Some(extension)) => {
            let expected = "left out, since there is a `parameterization`";
            return Some(LoadProblem::shape_of_key(extension.key.span, Area::Project, "extension", expected));
        }
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => return version_problem(declaration),
    };

    if text(&parameters.value, "name").is_none() || text(&parameters.value, "version").is_none() {
        let expected = "given a `name` and a `version`";
        return Some(LoadProblem::shape_of_key(parameters.key.span, Area::Project, parameters.name(), expected));
    }
    value_problem(&parameters.value)
        .or_else(|| version_problem(&parameters.value))
        .or_else(|| version_problem(declaration))
}

fn version_problem(owner: &Node) -> Option<LoadProblem> {
    if Version::parse(text(owner, "version")?).is_ok() {
        return None;
    }
    let expected = "three numbers such as `1.2.0`, with no `v`";
    Some(LoadProblem::shape_of_key(owner.entry("version")?.blame(), Area::Project, "version", expected))
}

fn value_problem(parameters: &Node) -> Option<LoadProblem> {
    // Go skips line breaks.
    if BASE64_STANDARD.decode(text(parameters, "value")?.replace(['\n', '\r'], "")).is_ok() {
        return None;
    }
    Some(LoadProblem::shape_of_key(parameters.entry("value")?.blame(), Area::Project, "value", "base64"))
}

impl Packages {
    /// What a declaration says takes the place of what the manifest says.
    pub(super) fn add_declaration(&mut self, declaration: &Node) {
        let Some(plugin) = text(declaration, "name") else { return };
        let url = text(declaration, "downloadUrl");
        let parameterization = declaration.get("parameterization").filter(|node| node.mapping().is_some());
        // With parameters, the top level describes only the plugin that serves the package.
        let identity = parameterization.unwrap_or(declaration);

        let package = self.find_or_add(text(identity, "name").unwrap_or_default());
        // `pulumi install` writes a git address for a component in the registry too.
        let is_named_in_manifest = package.has_source;
        package.has_source |= url.is_some() || parameterization.is_some();

        let request = &mut package.request;
        if let Some(url) = url {
            if url.starts_with("git://") && !is_named_in_manifest {
                request.origin = Origin::Git(url.to_owned());
            }
            request.download_url = Some(url.to_owned());
        }
        if let Some(version) = version(identity) {
            request.version = Some(version);
        }
        request.base = if parameterization.is_some() { Some(plugin.to_owned()) } else { None };
        match parameterization {
            None => request.parameters = Parameters::None,
            Some(node) if request.parameters == Parameters::None => request.parameters = parameters(node),
            // Those in the manifest say the same, and give the package one identity before and after `pulumi install`.
            Some(_) => {}
        }

        if let Some(extension) = extension(declaration, plugin) {
            package.extensions.push(extension);
        }
    }
}

fn extension(declaration: &Node, plugin: &str) -> Option<PackageRequest> {
    let extension = declaration.get("extension")?;
    Some(PackageRequest {
        name: text(extension, "name")?.to_owned(),
        version: version(extension),
        base: Some(plugin.to_owned()),
        parameters: parameters(extension),
        ..PackageRequest::default()
    })
}

fn parameters(node: &Node) -> Parameters {
    Parameters::Encoded(text(node, "value").unwrap_or_default().to_owned())
}

fn version(node: &Node) -> Option<Version> {
    parse_version(text(node, "version")?)
}

/// The scalar under `key`, unless it is empty.
fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    let value = node.get(key)?;
    let text = &value.scalar()?.text;
    if text.is_empty() || value.is_null() { None } else { Some(text) }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use semver::Version;

    use crate::files::Disk;
    use crate::program::load;

    #[test]
    fn a_declaration_is_found_however_many_files_stand_before_it() {
        let project = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = project.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("Pulumi.yaml", "name: shop\nruntime: yaml\n");
        for number in 0..600 {
            write(&format!("charts/{number}/values.yaml"), "replicas: 1\n");
        }
        write("vendor/locks/widgets/widgets.yaml", "packageDeclarationVersion: 1\nname: widgets\nversion: 1.2.3\n");

        let program = load(&project.path().join("Pulumi.yaml"), &Disk, None).unwrap().program.unwrap();

        assert_eq!(program.packages.find("widgets").request.version, Some(Version::new(1, 2, 3)));
    }
}
