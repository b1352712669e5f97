//! `pulint serve`: its life, and the findings that it pushes.

use serde_json::{Value, json};

use crate::limits::chain_of_variables;
use crate::support::lsp::{Client, position};
use crate::support::registry::{Fault, Registry, WIDGET};
use crate::support::{HEAD, Sandbox, text};

#[test]
fn it_exits_with_the_status_that_the_protocol_asks_for() {
    let sandbox = Sandbox::new();
    assert_eq!(exit(Client::start(&sandbox)), Some(1));

    let mut client = Client::start(&sandbox);
    client.request("shutdown", json!({}));
    assert_eq!(exit(client), Some(0));
}

fn exit(mut client: Client) -> Option<i32> {
    client.notify("exit", Value::Null);
    client.await_exit()
}

#[test]
fn it_ends_with_its_editor_though_its_input_stays_open() {
    let sandbox = Sandbox::new();
    // Any process will do for an editor.
    let mut editor = Client::start(&sandbox);
    let mut client = Client::spawn(&sandbox, sandbox.command("serve"));
    client.initialize(json!({"capabilities": {}, "processId": editor.child.id()}));
    client.request("workspace/symbol", json!({"query": ""}));

    editor.child.kill().unwrap();
    assert_eq!(client.await_exit(), Some(1));
}

#[test]
fn an_editor_that_does_not_run_here_is_not_missed() {
    let sandbox = Sandbox::new();
    let mut ended = Client::start(&sandbox);
    ended.notify("exit", Value::Null);
    ended.await_exit();

    for id in [0, ended.child.id(), i32::MAX as u32, u32::MAX] {
        let mut client = Client::spawn(&sandbox, sandbox.command("serve"));
        client.initialize(json!({"capabilities": {}, "processId": id}));
        client.open("Pulumi.yaml", HEAD);
        client.diagnostics("Pulumi.yaml");

        client.request("shutdown", Value::Null);
        assert_eq!(exit(client), Some(0));
    }
}

#[test]
fn unsaved_text_is_checked_and_other_yaml_is_not() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    let in_history = json!({"uri": "git:/x/Pulumi.yaml", "languageId": "yaml", "version": 1, "text": "a: ["});
    client.notify("textDocument/didOpen", json!({"textDocument": in_history}));
    client.open("compose.yaml", "a: [");

    client.open("Pulumi.yaml", &format!("{HEAD}outputs:\n  \"😀\": ${{pulumi.stak}}\n"));
    assert_eq!(
        client.diagnostics("Pulumi.yaml")[0]["range"],
        json!({"start": {"line": 3, "character": 17}, "end": {"line": 3, "character": 21}})
    );

    client.close("Pulumi.yaml");
    client.await_rules("Pulumi.yaml", &[]);
    assert!(client.heard.iter().all(|message| message["params"]["uri"] == client.uri("Pulumi.yaml")));
}

#[test]
fn columns_count_utf16_all_along_a_long_line() {
    let items: Vec<_> = (0..100).map(|number| format!("\"é😀${{pulumi.no{number}}}\"")).collect();
    let program = format!("{HEAD}outputs:\n  ü: [{}]\n", items.join(", "));
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &program);

    let starts: Vec<_> = client.diagnostics("Pulumi.yaml").iter().map(|each| each["range"]["start"].clone()).collect();
    let expected: Vec<_> = program.match_indices(".no").map(|(dot, _)| position(&program, dot + 1)).collect();
    assert_eq!(starts, expected);
}

#[test]
fn an_edit_updates_whatever_depends_on_it() {
    const APP: &str = "app/Pulumi.yaml";
    let program = "\
packages: {parts: ../parts}
resources:
  a: {type: parts:A, properties: {x: '${key}'}}
  b: {type: own:B}
";
    let plugin = "name: parts\nruntime: yaml\ncomponents: {A: {inputs: {x: {type: string}}, outputs: {x: '${x}'}}}\n";
    let mut sandbox = Sandbox::new();
    sandbox.use_schemas_in("schemas");
    sandbox
        .write_program(APP, program)
        .write("app/Pulumi.dev.yaml", "config: {key: a}\n")
        .write("parts/PulumiPlugin.yaml", plugin)
        .write("schemas/own-1.0.0.json", r#"{"name": "own", "resources": {"own:index:B": {}}}"#)
        .write(".pulint.yml", "");

    let mut client = Client::start(&sandbox);
    client.open(APP, &sandbox.read(APP));
    client.await_rules(APP, &[]);

    let edits = [
        ("app/Pulumi.dev.yaml", "config: {}\n", "undefined-reference"),
        ("parts/PulumiPlugin.yaml", &plugin.replace("string", "integer"), "type-mismatch"),
    ];
    for (name, faulty, rule) in edits {
        client.open(name, &sandbox.read(name));
        client.diagnostics(name);
        client.change(name, json!({"text": faulty}));
        client.await_rules(APP, &[rule]);
        client.close(name);
        client.await_rules(APP, &[]);
    }

    sandbox.replace("schemas/own-1.0.0.json", ":B", ":Other");
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri(APP)}}));
    client.await_rules(APP, &["unknown-type"]);

    client.open(".pulint.yml", "");
    client.change(".pulint.yml", json!({"text": "rules: {unknown-type: off}\n"}));
    client.await_rules(APP, &[]);
}

#[test]
fn schemas_are_fetched_in_the_background_and_not_for_each_prefix() {
    let registry = Registry::start();
    registry.fail("/files/", Fault::Stall, 1);
    let sandbox = Sandbox::new();
    let mut command = registry.command(&sandbox, "serve");
    command.env("PULINT_TIMEOUT", "2");

    let mut client = Client::launch(&sandbox, command);
    client.open("Pulumi.yaml", HEAD);
    client.diagnostics("Pulumi.yaml");
    for length in 1..="gadgets".len() {
        let resource = WIDGET.replace("gadgets", &"gadgets"[..length]);
        client.change("Pulumi.yaml", json!({"text": format!("{HEAD}{resource}    properties: {{wrong: 1}}\n")}));
    }

    // It answers while the download stalls.
    client.await_rules("Pulumi.yaml", &["not-checked"]);
    client.wait_for(|message| message["params"]["value"]["kind"] == "begin");
    assert!(client.request("textDocument/documentSymbol", client.place("Pulumi.yaml", &position("", 0))).is_array());

    client.await_rules("Pulumi.yaml", &["unknown-property"]);
    client.wait_for(|message| message["params"]["value"]["kind"] == "end");
    assert!(registry.requests().iter().all(|request| request.path.contains("gadgets")));
}

#[test]
fn values_that_double_do_not_hang_it() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &format!("{HEAD}{}", chain_of_variables("x", 60, "['LAST', 'LAST']")));

    assert!(text(&client.diagnostics("Pulumi.yaml")[0]["message"]).contains("limit of 32 MiB"));
}

#[test]
fn a_model_stack_is_checked_while_its_file_is_open() {
    const MODEL: &str = "Pulumi.example.yaml";
    let sandbox = Sandbox::with_program("config:\n  size: {type: integer}\noutputs:\n  size: ${size}\n");
    sandbox.write(MODEL, "config: {demo:size: CHANGE ME}\n");
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &sandbox.read("Pulumi.yaml"));

    client.open(MODEL, &sandbox.read(MODEL));
    client.await_rules(MODEL, &["config-type"]);

    client.close(MODEL);
    client.await_rules(MODEL, &[]);
}
