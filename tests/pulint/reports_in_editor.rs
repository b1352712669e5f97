//! The dry run, the changes and the graph, as the server gives them to editors.

use serde_json::{Value, json};

use crate::support::lsp::Client;
use crate::support::{Sandbox, items, number, text};

const FILE: &str = "Pulumi.yaml";

#[test]
fn a_dry_run_is_the_plan_with_kinds_and_places() {
    let sandbox = Sandbox::with_example("website");
    let mut client = editing(&sandbox, &sandbox.read(FILE));

    let report = execute(&mut client, "dryRun");
    assert_eq!(whole_text(&report), text(&execute(&mut client, "plan")));
    for (shown, kinds, written) in [
        ("+ cloud:storage:Bucket site", vec!["create"], "site:"),
        ("indexDocument:", vec!["name", "value"], "indexDocument: index.html"),
        ("[protect]:", vec!["name", "value"], "protect: true"),
        ("target:", vec!["name", "unknown"], "target: ${site.endpoint}"),
        ("domainName:", vec!["name", "value"], "domainName: ${domain}"),
        ("url:", vec!["name", "unknown"], "url: https://${www.hostname}/"),
    ] {
        let line = line_with(&report, shown);
        assert_eq!(Vec::from_iter(items(&line["parts"]).iter().map(|part| text(&part["kind"]))), kinds, "{shown}");
        assert_eq!(source_of(line, &sandbox.read(FILE)), written);
    }
    assert_eq!(execute(&mut client, "project"), json!({"name": "website", "uri": client.uri(FILE)}));
}

#[test]
fn a_dry_run_lists_its_errors() {
    let sandbox = Sandbox::with_example("website");
    let program = sandbox.read(FILE).replace("ttl: 300", "ttll: 300");
    let report = execute(&mut editing(&sandbox, &program), "dryRun");

    assert_eq!(report["lines"][0]["parts"][1], json!({"kind": "error", "text": " (1 error, listed below)"}));
    assert_eq!(source_of(line_with(&report, "Pulumi.yaml:29 "), &program), "ttll: 300");
}

#[test]
fn changes_are_those_of_the_unsaved_text() {
    let sandbox = Sandbox::with_example("website");
    sandbox.commit();
    let program = sandbox.read(FILE).replace("ttl: 300", "ttl: 60");
    let report = execute(&mut editing(&sandbox, &program), "changes");

    let change = line_with(&report, "~ ttl: 300 => 60");
    assert_eq!(change["parts"][0]["kind"], "update");
    assert_eq!(source_of(change, &program), "ttl: 60");
    assert_eq!(source_of(line_with(&report, "Record www: update"), &program), "www:");
}

#[test]
fn changes_hide_what_either_version_keeps_secret() {
    let sandbox = Sandbox::with_program("outputs:\n  word:\n    fn::secret: correct-horse-battery\n");
    sandbox.commit();
    let program = sandbox.read(FILE).replace("\n    fn::secret:", "");
    let report = whole_text(&execute(&mut editing(&sandbox, &program), "changes"));

    assert!(report.contains("word") && !report.contains("correct-horse"), "{report}");
}

#[test]
fn changes_follow_a_commit_that_the_editor_tells_nothing_of() {
    let sandbox = Sandbox::with_program("outputs:\n  word: first\n");
    sandbox.commit();
    let mut client = editing(&sandbox, &sandbox.read(FILE).replace("first", "typed"));
    for _ in 0..2 {
        assert!(whole_text(&execute(&mut client, "changes")).contains("first"));
    }

    sandbox.replace(FILE, "first", "second");
    sandbox.commit();
    let report = whole_text(&execute(&mut client, "changes"));
    assert!(report.contains("second") && !report.contains("first"), "{report}");
}

#[test]
fn changes_say_that_there_is_no_repository() {
    let sandbox = Sandbox::with_example("website");
    let report = execute(&mut editing(&sandbox, &sandbox.read(FILE)), "changes");

    assert_eq!(line_with(&report, "is in no git repository")["parts"][0]["kind"], "error");
}

#[test]
fn the_graph_has_nodes_with_places_and_edges() {
    let sandbox = Sandbox::with_example("website");
    let graph = execute(&mut editing(&sandbox, &sandbox.read(FILE)), "graph");

    assert_eq!(graph["edges"], json!([{"from": 0, "to": 1, "kind": "dependency"}]));
    let node = &graph["nodes"][1];
    assert_eq!([&node["key"], &node["type"]], ["www", "cloud:dns:Record"]);
    assert_eq!(source_of(node, &sandbox.read(FILE)), "www:");
}

fn editing(sandbox: &Sandbox, program: &str) -> Client {
    let mut client = Client::start(sandbox);
    client.open(FILE, program);
    client
}

fn execute(client: &mut Client, name: &str) -> Value {
    let command = json!({"command": format!("pulint.server.{name}"), "arguments": [client.uri(FILE)]});
    client.request("workspace/executeCommand", command)
}

fn line_text(line: &Value) -> String {
    let parts: String = items(&line["parts"]).iter().map(|part| text(&part["text"])).collect();
    format!("{}{parts}\n", text(&line["indent"]))
}

fn whole_text(report: &Value) -> String {
    items(&report["lines"]).iter().map(line_text).collect()
}

fn line_with<'a>(report: &'a Value, wanted: &str) -> &'a Value {
    let found = items(&report["lines"]).iter().find(|line| line_text(line).contains(wanted));
    found.unwrap_or_else(|| panic!("no `{wanted}` in:\n{}", whole_text(report)))
}

/// The rest of the line that something leads to.
fn source_of<'a>(located: &Value, program: &'a str) -> &'a str {
    let start = &located["location"]["range"]["start"];
    &program.lines().nth(number(&start["line"])).unwrap()[number(&start["character"])..]
}
