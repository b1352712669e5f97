//! The projects that have no file open, and what the editor is told of schemas.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::lsp::{Client, every_capability, position};
use crate::support::registry::{Fault, Registry, WIDGET};
use crate::support::{HEAD, Sandbox, text};

const FAULTY: &str = "outputs:\n  a: ${nope}\n";
const APP: &str = "app/Pulumi.yaml";
const WEB: &str = "web/Pulumi.yaml";

/// A client with the settings as they come, which takes pulint's own notifications.
pub fn editor(sandbox: &Sandbox, command: Command) -> Client {
    let mut capabilities = every_capability();
    capabilities["experimental"] = json!({"pulintStatus": true});
    let mut client = Client::spawn(sandbox, command);
    client.initialize(json!({"capabilities": capabilities, "initializationOptions": {}}));
    client
}

fn tell_of_change(client: &mut Client, name: &str) {
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": client.uri(name), "type": 2}]}));
}

fn await_status(client: &mut Client, is_wanted: impl Fn(&Value) -> bool) -> Value {
    client.wait_for(|message| message["method"] == "pulint/status" && is_wanted(&message["params"]))["params"].take()
}

#[test]
fn unopened_projects_follow_the_disk() {
    let sandbox = Sandbox::new();
    sandbox.write_program(APP, FAULTY).write_program(WEB, FAULTY);
    let mut client = editor(&sandbox, sandbox.command("serve"));
    client.await_rules(APP, &["undefined-reference"]);
    client.await_rules(WEB, &["undefined-reference"]);

    sandbox.write_program(APP, "variables:\n  spare: 1\n").remove(WEB);
    tell_of_change(&mut client, APP);
    client.await_rules(APP, &["unused-declaration"]);
    client.await_rules(WEB, &[]);
}

#[test]
fn an_open_file_shows_its_own_text_and_the_disk_again_once_closed() {
    let sandbox = Sandbox::new();
    sandbox.write_program(APP, FAULTY);
    let mut client = editor(&sandbox, sandbox.command("serve"));
    client.await_rules(APP, &["undefined-reference"]);

    client.open(APP, &sandbox.read(APP));
    client.change(APP, json!({"text": HEAD}));
    client.await_rules(APP, &[]);
    client.close(APP);
    client.await_rules(APP, &["undefined-reference"]);
}

#[test]
fn the_setting_turns_it_off_and_on() {
    let sandbox = Sandbox::new();
    sandbox.write_program(APP, FAULTY);
    let mut client = Client::start(&sandbox);
    for (is_on, rules) in [(true, &["undefined-reference"][..]), (false, &[])] {
        client.notify("workspace/didChangeConfiguration", json!({"settings": {"pulint": {"checkWorkspace": is_on}}}));
        client.await_rules(APP, rules);
    }
}

#[test]
fn schemas_are_fetched_only_for_open_projects_and_then_serve_all() {
    let registry = Registry::start();
    let sandbox = Sandbox::new();
    let program = format!("{WIDGET}    properties: {{wrong: 1}}\n");
    sandbox.write_program(APP, &program).write_program(WEB, &program);
    let mut client = editor(&sandbox, registry.command(&sandbox, "serve"));

    client.await_rules(APP, &["not-checked"]);
    client.await_rules(WEB, &["not-checked"]);
    assert!(client.heard.iter().any(|message| message.to_string().contains("open this file")));
    assert!(registry.requests().is_empty());

    client.open(APP, &sandbox.read(APP));
    client.await_rules(WEB, &["unknown-property"]);
}

#[test]
fn a_missing_schema_is_told_and_a_quick_fix_fetches_it() {
    let registry = Registry::start();
    registry.fail("/files/", Fault::Stall, usize::MAX);
    let sandbox = Sandbox::new();
    let mut command = registry.command(&sandbox, "serve");
    command.env("PULINT_TIMEOUT", "1");
    let mut client = editor(&sandbox, command);

    client.open(APP, &format!("{HEAD}{WIDGET}"));
    await_status(&mut client, |status| status["downloading"] == json!(["gadgets"]));
    await_status(&mut client, |status| status["missing"][0]["package"] == "gadgets");
    client.await_rules(APP, &["schema-unavailable"]);
    let finding = client.diagnostics(APP).remove(0);
    assert!(!text(&finding["message"]).contains("--"), "{finding}");

    registry.recover();
    let action = client.request("textDocument/codeAction", client.place(APP, &finding["range"]["start"]))[0].take();
    client.heard.clear();
    client.request("workspace/executeCommand", json!({"command": action["command"]["command"]}));
    client.await_rules(APP, &[]);
    await_status(&mut client, |status| *status == json!({"downloading": [], "missing": [], "offline": false}));
}

#[test]
fn offline_the_advice_says_so_and_no_fetch_is_offered() {
    let sandbox = Sandbox::new();
    let mut client = editor(&sandbox, sandbox.command("serve"));
    let program = format!("{HEAD}{WIDGET}");
    client.open(APP, &program);

    let status = await_status(&mut client, |status| status["missing"] != json!([]));
    assert_eq!(status["offline"], true);
    let message = client.diagnostics(APP)[0]["message"].take();
    assert!(text(&message).contains("offline mode") && !text(&message).contains("--"), "{message}");

    let place = client.place(APP, &position(&program, program.find("gadgets").unwrap()));
    assert!(!client.request("textDocument/codeAction", place).to_string().contains("fetchSchemas"));
}
