//! `pulint serve`: its life, and the findings that it pushes.

use serde_json::{Value, json};

use crate::registry::WIDGET;
use crate::support::lsp::{Client, position};
use crate::support::registry::{Fault, Registry};
use crate::support::{HEAD, Sandbox, text};

#[test]
fn it_exits_with_the_status_that_the_protocol_asks_for() {
    for (is_orderly, status) in [(true, 0), (false, 1)] {
        let mut client = Client::start(&Sandbox::new());
        if is_orderly {
            client.request("shutdown", json!({}));
        }
        client.notify("exit", Value::Null);
        let _open_input = client.child.stdin.take();
        assert_eq!(client.child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn unsaved_text_is_checked_and_other_yaml_is_not() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    client.open("compose.yaml", "a: [");
    client.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": "git:/x/Pulumi.yaml", "languageId": "yaml", "version": 1, "text": "a: ["}}),
    );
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
fn an_edit_updates_whatever_depends_on_it() {
    let mut sandbox = Sandbox::new();
    let program = format!(
        "{HEAD}packages: {{parts: ../parts}}\nresources:\n  a: {{type: parts:A, properties: {{x: '${{key}}'}}}}\n  b: {{type: own:B}}\n"
    );
    let plugin = "name: parts\nruntime: yaml\ncomponents: {A: {inputs: {x: {type: string}}, outputs: {x: '${x}'}}}\n";
    let schema = |member| format!("{{\"name\": \"own\", \"resources\": {{\"own:index:{member}\": {{}}}}}}");
    sandbox
        .write("app/Pulumi.yaml", &program)
        .write("app/Pulumi.dev.yaml", "config: {key: a}\n")
        .write("parts/PulumiPlugin.yaml", plugin);
    sandbox.write("schemas/own-1.0.0.json", schema("B")).write(".pulint.yml", "");
    sandbox.schemas.push(sandbox.path.join("schemas"));
    let mut client = Client::start(&sandbox);
    client.open("app/Pulumi.yaml", &program);
    client.await_rules("app/Pulumi.yaml", &[]);
    for (name, faulty, rule) in [
        ("app/Pulumi.dev.yaml", "config: {}\n".into(), "undefined-reference"),
        ("parts/PulumiPlugin.yaml", plugin.replace("string", "integer"), "type-mismatch"),
    ] {
        client.open(name, &sandbox.read(name));
        client.diagnostics(name);
        client.change(name, json!({"text": faulty}));
        client.await_rules("app/Pulumi.yaml", &[rule]);
        client.close(name);
        client.await_rules("app/Pulumi.yaml", &[]);
    }
    sandbox.write("schemas/own-1.0.0.json", schema("Other"));
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri("app/Pulumi.yaml")}}));
    client.await_rules("app/Pulumi.yaml", &["unknown-type"]);
    client.open(".pulint.yml", "");
    client.change(".pulint.yml", json!({"text": "rules: {unknown-type: off}\n"}));
    client.await_rules("app/Pulumi.yaml", &[]);
}

#[test]
fn schemas_are_fetched_in_the_background_and_not_for_each_prefix() {
    let (registry, sandbox) = (Registry::start(), Sandbox::new());
    let mut command = registry.command(&sandbox, "serve");
    command.env("PULINT_TIMEOUT", "2");
    let mut client = Client::launch(&sandbox, command);
    registry.fail("/files/", Fault::Stall, 1);
    client.open("Pulumi.yaml", HEAD);
    client.diagnostics("Pulumi.yaml");
    for length in 1..="gadgets".len() {
        client.change("Pulumi.yaml", json!({"text": format!("{HEAD}{}    properties: {{wrong: 1}}\n", WIDGET.replace("gadgets", &"gadgets"[..length]))}));
    }
    client.await_rules("Pulumi.yaml", &["not-checked"]);
    client.wait_for(|message| message["params"]["value"]["kind"] == "begin");
    assert!(client.request("textDocument/documentSymbol", client.place("Pulumi.yaml", &position("", 0))).is_array());
    client.await_rules("Pulumi.yaml", &["unknown-property"]);
    client.wait_for(|message| message["params"]["value"]["kind"] == "end");
    assert!(registry.requests().iter().all(|(path, _)| path.contains("gadgets")));
}

#[test]
fn values_that_double_do_not_hang_it() {
    let doubling: String =
        (1..60).map(|number| format!("  v{number}: ['${{v{0}}}', '${{v{0}}}']\n", number - 1)).collect();
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &format!("{HEAD}variables:\n  v0: x\n{doubling}outputs: {{a: '${{v59}}'}}\n"));
    assert!(text(&client.diagnostics("Pulumi.yaml")[0]["message"]).contains("limit of 32 MiB"));
}
