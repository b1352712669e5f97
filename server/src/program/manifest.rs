//! What the CLI makes of the project file, before any program runs.

use super::lower::literal;
use super::{Area, LoadProblem, VERSION_RANGE, is_version_range};
use crate::syntax::{Entry, Mapping, Node, NodeKind, expand_aliases, validation};

/// The sections that only the runtime reads.
pub const PROGRAM_SECTIONS: [&str; 5] = ["resources", "variables", "outputs", "configuration", "components"];

/// The part of the project file that the CLI reads, validated and with its aliases written out.
pub fn read(root: &Node, problems: &mut Vec<LoadProblem>) -> Node {
    let settings = without_program(root);
    problems.extend(validation::PROJECT.violations(&settings).into_iter().map(LoadProblem::Refused));

    if let Some(mapping) = root.mapping() {
        check_name(&settings, problems);
        check_stack_folder(&settings, problems);
        check_required_version(&settings, problems);
        check_runtime(&settings, mapping, problems);
    }
    settings
}

/// The runtime's name, from `runtime: NAME` or `runtime: {name: NAME}`.
pub fn runtime(root: &Node) -> Option<&Node> {
    let runtime = root.get("runtime")?;
    let name = runtime.get("name").unwrap_or(runtime);
    if name.string().is_some() { Some(name) } else { None }
}

/// Whether a runtime's name is `yaml`, or an attempt at it.
pub fn means_yaml(runtime: &Node) -> bool {
    runtime.string().is_some_and(|name| strsim::osa_distance(&name.trim().to_lowercase(), "yaml") <= 1)
}

/// `text` as `pulumi new` would leave it when it copies a template.
pub fn without_placeholders(text: &str) -> String {
    text.replace("${PROJECT}", "project").replace("${DESCRIPTION}", "description")
}

fn without_program(root: &Node) -> Node {
    let Some(mapping) = root.mapping() else { return root.clone() };

    let entries = mapping.entries.iter().filter(|entry| !PROGRAM_SECTIONS.contains(&entry.name())).cloned().collect();
    let (settings, _) = expand_aliases(&Node::new(root.span, NodeKind::Map(Mapping { entries, ..*mapping })));
    settings
}

fn check_name(settings: &Node, problems: &mut Vec<LoadProblem>) {
    let Some(entry) = settings.entry("name") else { return };
    let Some(written) = entry.value.string() else { return };

    let name = without_placeholders(written);
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
    if name.len() > 100 || !name.bytes().all(is_allowed) {
        problems.push(wrong_value(entry, "at most 100 letters, digits, `-`, `_` and `.`"));
    }
}

fn check_stack_folder(settings: &Node, problems: &mut Vec<LoadProblem>) {
    let Some(config) = settings.entry("config") else { return };
    if config.value.string().is_some() && settings.get("stackConfigDir").is_some() {
        let expected = "a mapping: as a string it is the old spelling of `stackConfigDir`, which is set too";
        problems.push(wrong_value(config, expected));
    }
}

pub(super) fn check_required_version(settings: &Node, problems: &mut Vec<LoadProblem>) {
    let Some(entry) = settings.entry("requiredPulumiVersion") else { return };
    let is_range = match &entry.value.kind {
        NodeKind::Scalar(scalar) => entry.value.is_null() || is_version_range(&scalar.text),
        kind => matches!(kind, NodeKind::Broken),
    };
    if !is_range {
        problems.push(wrong_value(entry, VERSION_RANGE));
    }
}

/// `written` is the whole file, the program's sections included.
fn check_runtime(settings: &Node, written: &Mapping, problems: &mut Vec<LoadProblem>) {
    let Some(entry) = settings.entry("runtime") else {
        if !written.damaged {
            let span = written.entries.first().map_or(settings.span, |first| first.key.span);
            problems.push(LoadProblem::shape(span, Area::Project, "the project", "given `runtime: yaml`"));
        }
        return;
    };

    if runtime(settings).is_some_and(|name| &*literal(name).text != "yaml") {
        problems.push(wrong_value(entry, "exactly `yaml`"));
    }
}

fn wrong_value(entry: &Entry, expected: &'static str) -> LoadProblem {
    LoadProblem::shape_of_key(entry.blame(), Area::Project, entry.name(), expected)
}
