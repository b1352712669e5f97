//! What the CLI makes of the project file, before any program runs.

use super::lower::{blame, literal};
use super::{Area, LoadProblem};
use crate::syntax::{Entry, Mapping, Node, NodeKind, expand_aliases, validation};

/// The sections that only the runtime reads.
pub const PROGRAM_SECTIONS: [&str; 5] = ["resources", "variables", "outputs", "configuration", "components"];

pub fn runtime(root: &Node) -> Option<&Node> {
    let runtime = root.get("runtime")?;
    Some(runtime.get("name").unwrap_or(runtime)).filter(|name| name.string().is_some())
}

/// Whether a runtime's name is `yaml`, or an attempt at it.
pub fn means_yaml(runtime: &Node) -> bool {
    runtime.string().is_some_and(|name| strsim::osa_distance(&name.trim().to_lowercase(), "yaml") <= 1)
}

/// The part of the project file that the CLI reads, validated and with its aliases written out.
pub fn read(root: &Node, problems: &mut Vec<LoadProblem>) -> Node {
    let Some(mapping) = root.mapping() else {
        problems.extend(validation::PROJECT.violations(root).into_iter().map(LoadProblem::Refused));
        return root.clone();
    };
    let entries = mapping.entries.iter().filter(|entry| !PROGRAM_SECTIONS.contains(&entry.name())).cloned().collect();
    let (root, _) = expand_aliases(&Node::new(root.span, NodeKind::Map(Mapping { entries, ..*mapping })));
    let violations = validation::PROJECT.violations(&root);
    problems.extend(violations.into_iter().map(LoadProblem::Refused));
    let mut refuse = |entry: &Entry, expected| {
        problems.push(LoadProblem::Shape {
            span: blame(entry),
            area: Area::Project,
            subject: format!("`{}`", entry.name()),
            expected,
        });
    };
    if let Some(name) = root.entry("name").filter(|name| name.value.string().is_some_and(|name| !is_project_name(name)))
    {
        refuse(name, "at most 100 letters, digits, `-`, `_` and `.`");
    }
    if let (Some(old), Some(_)) =
        (root.entry("config").filter(|entry| entry.value.string().is_some()), root.get("stackConfigDir"))
    {
        refuse(old, "a mapping: as a string it is the old spelling of `stackConfigDir`, which is set too");
    }
    match (root.entry("runtime"), runtime(&root)) {
        (Some(entry), Some(name)) if &*literal(name).text != "yaml" => refuse(entry, "exactly `yaml`"),
        (None, _) if !mapping.damaged => {
            let span = mapping.entries.first().map_or(root.span, |first| first.key.span);
            problems.push(LoadProblem::Shape {
                span,
                area: Area::Project,
                subject: "the project".into(),
                expected: "given `runtime: yaml`",
            });
        }
        _ => {}
    }
    root
}

/// `text` as `pulumi new` would leave it when it copies a template.
pub fn without_placeholders(text: &str) -> String {
    text.replace("${PROJECT}", "project").replace("${DESCRIPTION}", "description")
}

fn is_project_name(name: &str) -> bool {
    let name = without_placeholders(name);
    name.len() <= 100 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}
