//! The work that the server spares itself, as its log tells.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::drafts::{FILE, large_project};
use crate::support::lsp::{Client, every_capability, position};
use crate::support::{HEAD, Sandbox, read, text};

const FAULTY: &str = "outputs:\n  a: ${nope}\n";

struct Watched {
    client: Client,
    log: NamedTempFile,
}

impl Watched {
    fn start(sandbox: &Sandbox, options: Value) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut command = sandbox.command("serve");
        command.env("PULINT_LOG", "debug").stderr(log.reopen().unwrap());
        let mut client = Client::spawn(sandbox, command);
        client.initialize(json!({"capabilities": every_capability(), "initializationOptions": options}));
        Self { client, log }
    }

    /// How many checks have these words in their line.
    fn checks(&self, words: &str) -> usize {
        read(self.log.path()).lines().filter(|line| line.contains("checked a project") && line.contains(words)).count()
    }
}

const BURST: usize = 60;

/// A burst of edits, with whatever an editor sends after each.
fn type_in_large_project(after_edit: impl Fn(&mut Client, Value)) -> Watched {
    let sandbox = large_project();
    let program = sandbox.read(FILE);
    let mut server = Watched::start(&sandbox, Value::Null);
    server.client.open(FILE, &program);
    server.client.diagnostics(FILE);

    let at = position(&program, program.find("}-").unwrap() + 2);
    for _ in 0..BURST {
        server.client.change(FILE, json!({"range": {"start": at, "end": at}, "text": "a"}));
        let place = server.client.place(FILE, &at);
        after_edit(&mut server.client, place);
    }
    server.client.diagnostics(FILE);
    server
}

#[test]
fn superseded_edits_and_cancelled_requests_are_not_analysed() {
    let server = type_in_large_project(|client, place| {
        let id = client.start_request("textDocument/completion", place);
        client.notify("$/cancelRequest", json!({"id": id}));
    });
    assert!(server.checks("") < BURST / 2, "{}", server.checks(""));
}

#[test]
fn the_requests_that_come_with_typing_need_only_one_stack() {
    let server = type_in_large_project(|client, mut place| {
        place["context"]["triggerKind"] = 2.into();
        client.start_request("textDocument/codeAction", place.clone());
        for method in ["completion", "hover", "inlayHint", "documentHighlight", "semanticTokens/full"] {
            client.request(&format!("textDocument/{method}"), place.clone());
        }
    });
    assert_eq!(server.checks("stacks=1 findings"), BURST);
    assert!(server.checks("stacks=3 findings") < BURST / 2);
}

#[test]
fn opening_or_closing_a_project_checks_no_other() {
    let sandbox = Sandbox::new();
    let names = ["a/Pulumi.yaml", "b/Pulumi.yaml", "c/Pulumi.yaml"];
    // The last has never been saved.
    sandbox.write_program(names[0], FAULTY).write_program(names[1], FAULTY);
    let mut server = Watched::start(&sandbox, Value::Null);
    for name in names {
        server.client.open(name, &format!("{HEAD}{FAULTY}"));
        server.client.diagnostics(name);
    }
    for name in names {
        server.client.close(name);
        server.client.await_rules(name, &[]);
    }
    assert_eq!(server.checks(""), names.len());
}

#[test]
fn a_file_that_was_never_saved_is_found_while_it_is_open() {
    let sandbox = Sandbox::with_program("outputs:\n  note: {fn::readFile: note.yaml}\n");
    let mut client = Client::start(&sandbox);
    client.open(FILE, &sandbox.read(FILE));
    let missing = client.diagnostics(FILE).remove(0);

    client.open("note.yaml", "a");
    client.await_rules(FILE, &[]);
    client.close("note.yaml");
    client.await_rules(FILE, &[text(&missing["code"])]);
}

#[test]
fn a_save_checks_only_the_unopened_projects_that_read_something_new() {
    const READER: &str = "reader/Pulumi.yaml";
    const LAST: &str = "z-last/Pulumi.yaml";
    let sandbox = Sandbox::new();
    sandbox.write_program("bystander/Pulumi.yaml", FAULTY).write_program(LAST, FAULTY).write("reader/note", "a");
    sandbox.write_program(READER, "outputs:\n  note: {fn::readFile: note}\n");
    let mut server = Watched::start(&sandbox, json!({}));
    server.client.await_rules(LAST, &["undefined-reference"]);

    sandbox.write(LAST, HEAD).remove("reader/note");
    server.client.notify("textDocument/didSave", json!({"textDocument": {"uri": server.client.uri(LAST)}}));
    server.client.await_rules(LAST, &[]);
    assert_eq!([server.checks("bystander"), server.checks("reader")], [1, 2]);

    sandbox.write(".pulint.yml", "rules:\n  undefined-reference: \"off\"\n");
    server.client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    server.client.await_rules("bystander/Pulumi.yaml", &[]);
}
