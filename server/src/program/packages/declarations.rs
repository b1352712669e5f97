//! Package declarations: the files that `pulumi install` writes, which the runtime finds anywhere below the program.

use std::collections::VecDeque;
use std::path::Path;

use memchr::memmem;
use semver::Version;

use super::Packages;
use crate::base::FileId;
use crate::files::{FileKind, Files};
use crate::schema::request::{Origin, PackageRequest, Parameters, parse_version};
use crate::syntax::Node;
use crate::syntax::source::Source;

/// The key that makes a YAML file a package declaration.
const MARKER: &str = "packageDeclarationVersion";

/// Every declaration in or below `program_folder`.
pub fn find(program_folder: &Path, files: &dyn Files) -> Vec<Node> {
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
                && let Some(declaration) = read(&folder.join(name), files)
            {
                found.push(declaration);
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
    if root.get(MARKER).is_some() { Some(root) } else { None }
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
    let text = &node.get(key)?.scalar()?.text;
    if text.is_empty() { None } else { Some(text) }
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
