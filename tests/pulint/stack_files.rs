//! Stack files in the editor: the keys that they lack, and which stack's values are shown.

use serde_json::{Value, json};

use crate::support::lsp::{Client, apply, position};
use crate::support::{Sandbox, text};
use crate::whole_workspace::editor;

const PROGRAM: &str = "Pulumi.yaml";
const PROD: &str = "Pulumi.prod.yaml";
const KEYS: &str = "\
config:
  domain: {type: string}
  zone: {type: string}
  token: {type: string, secret: true}
outputs:
  all: ${domain} ${zone} ${token}
";

fn execute(client: &mut Client, command: &str, name: &str, stack: &str) -> Value {
    let params = json!({"command": format!("pulint.server.{command}"), "arguments": [client.uri(name), stack]});
    client.request("workspace/executeCommand", params)
}

fn current(client: &mut Client, name: &str) -> Value {
    execute(client, "stacks", name, "")["current"].take()
}

fn with_three_stacks() -> Sandbox {
    let sandbox = Sandbox::with_program("outputs:\n  a: ${pulumi.stack}\n");
    sandbox.write("Pulumi.dev.yaml", "").write(PROD, "").write("Pulumi.test.yaml", "");
    sandbox
}

#[test]
fn a_stack_file_shows_the_keys_that_it_lacks_and_adds_all_but_the_secrets() {
    let both = "config:\n  demo:domain: \"\"\n  demo:zone: \"\"\n";
    let cases = [
        ("", both.to_owned()),
        ("# Live.", format!("# Live.\n{both}")),
        ("config:\n", both.to_owned()),
        ("encryptionsalt: v1\n", format!("encryptionsalt: v1\n{both}")),
        ("config:\n  demo:domain: a\n", "config:\n  demo:domain: a\n  demo:zone: \"\"\n".to_owned()),
    ];
    let sandbox = Sandbox::with_program(KEYS);
    sandbox.write("Pulumi.dev.yaml", "config: {}\n").write(PROD, "");
    let mut client = Client::start(&sandbox);

    for (before, after) in cases {
        client.open(PROD, before);
        let actions = client.request("textDocument/codeAction", client.place(PROD, &position("", 0)));
        assert_eq!(apply(before, &actions[0]["edit"]["changes"][client.uri(PROD)]), after);

        client.change(PROD, json!({"text": after}));
        let [left] = &client.diagnostics(PROD)[..] else { panic!("not one finding in {after}") };
        assert!(text(&left["message"]).ends_with("`pulumi config set --stack prod --secret token`"));
        assert_eq!(client.request("textDocument/codeAction", client.place(PROD, &position("", 0))), json!([]));
    }
}

#[test]
fn a_key_is_added_with_an_empty_value_of_its_type() {
    let sandbox = Sandbox::with_program(
        "config:\n  count: {type: integer}\n  on-call: {type: boolean}\n  zones: {type: array, items: {type: string}}\n\
         outputs:\n  all: [\"${count}\", \"${on-call}\", \"${zones}\"]\n",
    );
    let mut client = Client::start(&sandbox);
    for before in ["", "config:\n"] {
        client.open(PROD, before);
        let actions = client.request("textDocument/codeAction", client.place(PROD, &position("", 0)));
        let after = apply(before, &actions[0]["edit"]["changes"][client.uri(PROD)]);
        assert_eq!(after, "config:\n  demo:count: 0\n  demo:on-call: false\n  demo:zones: []\n");
        assert_eq!(sandbox.write(PROD, after).findings(), [""; 0]);
    }

    let program = sandbox.read(PROGRAM);
    let place = client.place(PROGRAM, &position(&program, program.find("count").unwrap()));
    let actions = client.request("textDocument/codeAction", place);
    assert!(actions.to_string().contains("demo:count: 0"), "{actions}");
}

#[test]
fn the_stack_follows_its_open_file_until_that_is_closed_or_another_is_chosen() {
    let sandbox = with_three_stacks();
    let mut client = editor(&sandbox, sandbox.command("serve"));
    client.open(PROD, "");
    client.wait_for(|message| message["method"] == "pulint/stackChanged");
    assert_eq!(current(&mut client, PROGRAM), "prod");
    client.close(PROD);
    assert_eq!(current(&mut client, PROGRAM), "dev");

    client.open(PROD, "");
    execute(&mut client, "selectStack", PROGRAM, "test");
    assert_eq!(current(&mut client, PROGRAM), "test");
    assert_eq!(current(&mut client, PROD), "prod");
}

#[test]
fn the_chosen_stack_survives_a_restart_for_as_long_as_it_exists() {
    let sandbox = with_three_stacks();
    let start = || {
        let mut command = sandbox.command("serve");
        command.env("PULINT_CACHE_DIR", sandbox.path.join("cache"));
        Client::launch(&sandbox, command)
    };
    execute(&mut start(), "selectStack", PROGRAM, "prod");
    assert_eq!(current(&mut start(), PROGRAM), "prod");

    sandbox.remove(PROD);
    assert_eq!(current(&mut start(), PROGRAM), "dev");
}
