//! What holds of the server whatever is typed into a program.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::case::{small_schemas, written_cases};
use crate::support::lsp::{Client, position};
use crate::support::{Sandbox, number, seeded, text};

const FILE: &str = "Pulumi.yaml";
const KEYS: &[&str] = &["😀", "é", "\r\n", "\n", "  ", ": ", "- ", "${", "}", "\"", "[", "x"];
const REQUESTS: [&str; 12] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "documentSymbol",
    "documentLink",
    "inlayHint",
    "semanticTokens/full",
    "prepareRename",
    "rename",
    "codeAction",
];
/// The protocol's code for a request that was understood and refused, such as a rename of nothing.
const REQUEST_FAILED: i64 = -32803;

#[test]
fn after_any_edits_the_findings_are_those_of_check() {
    assert_edits_give_the_findings_of_check(&Sandbox::with_schemas(&small_schemas()), programs_of_the_cases());
}

#[test]
fn every_request_answers_on_damaged_programs() {
    assert_every_request_answers(&Sandbox::with_schemas(&small_schemas()), programs_of_the_cases());
}

fn programs_of_the_cases() -> Vec<String> {
    written_cases().into_iter().filter_map(|mut case| case.files.remove(FILE)).collect()
}

pub fn assert_edits_give_the_findings_of_check(sandbox: &Sandbox, programs: Vec<String>) {
    let client = RefCell::new(Client::start(sandbox));
    let endings = select(&["\n", "\r\n"]);

    proptest!(seeded(64), |(program in select(programs), ending in endings, edits in vec(any_edit(), 1..15))| {
        let client = &mut *client.borrow_mut();
        let mut content = program.replace('\r', "").replace('\n', ending);
        client.open(FILE, &content);
        for edit in edits {
            client.change(FILE, edit.apply(&mut content));
        }

        // An edit that types nothing ends the typing, as a pause would.
        client.change(FILE, json!({"range": {"start": position("", 0), "end": position("", 0)}, "text": ""}));

        let checked = sandbox.write(FILE, &content).run("check --format json").diagnostics();
        assert_pushes(client, &checked, &content);
        client.close(FILE);
    });
}

fn assert_pushes(client: &mut Client, checked: &[Value], content: &str) {
    // Nothing is pushed for a version that is no longer a YAML project.
    if checked.is_empty() {
        return client.await_rules(FILE, &[]);
    }

    let first_line = |finding: &Value| text(&finding["message"]).lines().next().map(str::to_owned);
    let expected: Vec<_> = checked
        .iter()
        .map(|each| json!([each["rule"], lsp_position(content, &each["range"]["start"]), first_line(each)]))
        .collect();
    let pushed: Vec<_> = client
        .diagnostics(FILE)
        .iter()
        .map(|each| json!([each["code"], each["range"]["start"], first_line(each)]))
        .collect();
    assert_eq!(pushed, expected, "{content}");
}

/// `check` counts characters from 1, and the protocol counts UTF-16 units from 0.
fn lsp_position(content: &str, place: &Value) -> Value {
    let line = number(&place["line"]) - 1;
    let before = content.split('\n').nth(line).unwrap().chars().take(number(&place["column"]) - 1);
    json!({"line": line, "character": before.map(char::len_utf16).sum::<usize>()})
}

pub fn assert_every_request_answers(sandbox: &Sandbox, programs: Vec<String>) {
    let client = RefCell::new(Client::start(sandbox));
    let cut_short = any::<Index>().prop_map(|place| Edit { place, deleted: usize::MAX, typed: "" });
    let damage = prop_oneof![any_edit(), cut_short];

    proptest!(seeded(96), |(mut content in select(programs), edit in damage, elsewhere in any::<Index>())| {
        let client = &mut *client.borrow_mut();
        let change = edit.apply(&mut content);
        client.open(FILE, &content);

        ask_everything_at(client, &change["range"]["start"]);
        ask_everything_at(client, &position(&content, boundary(&content, elsewhere.index(content.len() + 1))));
        ask_everything_at(client, &json!({"line": 9999, "character": 9999}));

        let plan = json!({"command": "pulint.server.plan", "arguments": [client.uri(FILE)]});
        client.request("workspace/executeCommand", plan);
        client.request("workspace/symbol", json!({"query": "a"}));
    });
}

fn ask_everything_at(client: &mut Client, position: &Value) {
    for method in REQUESTS {
        let error = client.ask(&format!("textDocument/{method}"), client.place(FILE, position))["error"].take();
        assert!(error.is_null() || error["code"] == REQUEST_FAILED, "{method} at {position}: {error}");
    }
}

#[derive(Debug)]
struct Edit {
    place: Index,
    /// About how many bytes.
    deleted: usize,
    typed: &'static str,
}

fn any_edit() -> impl Strategy<Value = Edit> {
    (any::<Index>(), 0..12_usize, select(KEYS)).prop_map(|(place, deleted, typed)| Edit { place, deleted, typed })
}

impl Edit {
    /// Gives the change as an editor would send it.
    fn apply(&self, content: &mut String) -> Value {
        let start = boundary(content, self.place.index(content.len() + 1));
        let end = boundary(content, start.saturating_add(self.deleted));
        let range = json!({"start": position(content, start), "end": position(content, end)});

        content.replace_range(start..end, self.typed);
        json!({"range": range, "text": self.typed})
    }
}

/// The last place up to `offset` that is between characters, and not inside a line ending.
fn boundary(text: &str, offset: usize) -> usize {
    let at = text.floor_char_boundary(offset);
    if text[..at].ends_with('\r') { at - 1 } else { at }
}
