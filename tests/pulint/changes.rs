//! The second deployments of `tests/changes.md`.

use serde_json::Value;

use crate::support::case::small_schemas;
use crate::support::{HEAD, Sandbox, items, read, root, text};

#[test]
fn the_steps_are_those_that_the_engine_took() {
    let page = read(root().join("tests/changes.md"));
    let sections: Vec<&str> = page.split("\n## ").skip(1).collect();
    assert!(!sections.is_empty());

    let failures: Vec<String> = sections.iter().filter_map(|section| disagreement(section)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn disagreement(section: &str) -> Option<String> {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write("Pulumi.dev.yaml", "config: {}\n");
    write_version(&sandbox, section, '+');
    sandbox.commit();
    write_version(&sandbox, section, '-');

    let noted = |label: &'static str| section.lines().filter_map(move |line| line.strip_prefix(label));
    let steps = steps(&sandbox.run("eval --against HEAD --format json").json()["changes"]);
    let report = sandbox.run("eval --against HEAD").out;
    if noted("Steps: ").eq([steps.as_str()]) && noted("Says: ").all(|words| report.contains(words)) {
        return None;
    }
    Some(format!("## {}\nSteps: {steps}\n{report}", section.lines().next()?))
}

/// Writes each file without the lines that start with `left_out`. A file with no other line is not there.
fn write_version(sandbox: &Sandbox, section: &str, left_out: char) {
    for block in section.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        let lines = body.lines().filter(|line| !line.starts_with(left_out));
        let content: String = lines.map(|line| format!("{}\n", &line[1..])).collect();

        match fence.strip_prefix("diff ") {
            None => _ = sandbox.write("Pulumi.yaml", format!("{HEAD}{content}")),
            Some(name) if !content.is_empty() => _ = sandbox.write(name, content),
            Some(name) if sandbox.path.join(name).exists() => sandbox.remove(name),
            Some(_) => {}
        }
    }
}

/// The engine takes no step for a change of options or of a name alone.
fn steps(changes: &Value) -> String {
    let mut steps = Vec::new();
    for resource in items(&changes["resources"]) {
        if items(&resource["warnings"]).iter().any(|warning| text(warning).contains("fails")) {
            return "fails".into();
        }
        let is_input =
            |change: &Value| !["options.", "resource."].iter().any(|root| text(&change["path"]).starts_with(root));
        if resource["action"] != "update" || items(&resource["changes"]).iter().any(is_input) {
            steps.push(format!("{} {}", text(&resource["action"]), text(&resource["name"])));
        }
    }
    steps.sort();
    if steps.is_empty() { "none".into() } else { steps.join(", ") }
}
