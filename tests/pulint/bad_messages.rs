//! A message that the server cannot read costs that message only.

use serde_json::{Value, json};

use crate::support::lsp::{Client, framed};
use crate::support::{HEAD, Sandbox, text};

const FILE: &str = "Pulumi.yaml";
const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;

#[test]
fn each_gets_an_error_and_the_next_is_answered() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    let unreadable = [
        (framed(b"{\"a\": \"\xff\"}"), "UTF-8"),
        (framed(r#"{"jsonrpc": "#), "JSON"),
        (framed(""), "JSON"),
        (framed("[".repeat(100_000)), "JSON"),
        (b"{}".to_vec(), "no valid `Content-Length`"),
        (b"\xff\x00\n".to_vec(), "no valid `Content-Length`"),
        (b"Content-Type: a\r\n\r\n{}".to_vec(), "no valid `Content-Length`"),
        (b"Content-Length: -2\r\n\r\n{}".to_vec(), "no valid `Content-Length`"),
        (b"Content-Length: 99999999999999999999999\r\n\r\n{}".to_vec(), "no valid `Content-Length`"),
        (b"Content-Length: 999999999999\r\n\r\n{}".to_vec(), "shorter"),
        (b"Content-Length: 2\r\n{}".to_vec(), "shorter"),
        (b"Content-Length: 9\r\n\r\n{}".to_vec(), "JSON"),
    ];
    for (bytes, cause) in unreadable {
        let response = response_to(&mut client, &bytes);
        assert_eq!((&response["id"], &response["error"]["code"]), (&Value::Null, &json!(PARSE_ERROR)), "{response}");
        assert!(text(&response["error"]["message"]).contains(cause), "{response}");
    }

    let invalid = [
        (json!([{"jsonrpc": "2.0", "id": "a", "method": "shutdown"}]), Value::Null, INVALID_REQUEST),
        (json!(7), Value::Null, INVALID_REQUEST),
        (json!({"jsonrpc": "2.0", "id": {}, "method": "shutdown"}), Value::Null, INVALID_REQUEST),
        (json!({"jsonrpc": "2.0", "id": "a", "error": 1}), Value::Null, INVALID_REQUEST),
        (json!({"id": "a", "method": "shutdown"}), json!("a"), INVALID_REQUEST),
        (json!({"jsonrpc": "2.0", "id": "a"}), json!("a"), INVALID_REQUEST),
        (json!({"jsonrpc": "2.0", "id": "a", "method": "$/unknown"}), json!("a"), -32601),
        (json!({"jsonrpc": "2.0", "id": "a", "method": "textDocument/hover", "params": 1}), json!("a"), -32602),
    ];
    for (message, id, code) in invalid {
        let response = response_to(&mut client, &framed(message.to_string()));
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{message}");
    }
}

/// The only response to `bytes`. A request follows them, and must succeed.
fn response_to(client: &mut Client, bytes: &[u8]) -> Value {
    let next = json!({"jsonrpc": "2.0", "id": "next", "method": "workspace/symbol", "params": {"query": ""}});
    client.write(&[bytes, &framed(next.to_string())].concat());

    let response = client.receive();
    assert_eq!(client.receive(), json!({"jsonrpc": "2.0", "result": [], "id": "next"}), "after {response}");
    response
}

#[test]
fn a_lone_surrogate_keeps_its_column() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    client.open(FILE, &format!("{HEAD}outputs:\n  a: ${{pulumi.stak}}\n"));
    client.diagnostics(FILE);

    let message = did_change(&client, insertion(3, 3, "HALF")).replace("HALF", r"\ud83d");
    client.write(&framed(message));
    client.wait_for(|message| message["params"]["message"].as_str().is_some_and(|said| said.contains("surrogate")));

    client.change(FILE, insertion(3, 18, "c"));
    assert_eq!(client.diagnostics(FILE), [] as [Value; 0]);
}

#[test]
fn a_lost_edit_is_shown_until_the_whole_text_comes() {
    let sandbox = Sandbox::new();
    let program = format!("{HEAD}variables:\n  a: 😀\noutputs:\n  a: ${{a}}\n");
    let mut client = Client::start(&sandbox);
    let edit = did_change(&client, insertion(0, 0, "#"));
    let (before, after) = edit.split_once('#').unwrap();
    let losses = [
        framed([before.as_bytes(), b"\xff", after.as_bytes()].concat()),
        framed(before),
        framed(format!("[{edit}]")),
        framed(did_change(&client, json!({"text": 1}))),
        framed(did_change(&client, insertion(3, 6, "between the halves"))),
        framed(r#"{"jsonrpc": "2.0", "method": "textDocument/didChange"}"#),
        edit.clone().into_bytes(),
    ];

    client.open(FILE, &program);
    let place = client.place(FILE, &json!({"line": 3, "character": 2}));
    for loss in losses {
        client.write(&loss);
        client.change(FILE, insertion(6, 0, "\n"));
        assert!(text(&client.diagnostics(FILE)[0]["message"]).contains("until you save or reopen"));
        assert_eq!(client.request("textDocument/rename", place.clone()), Value::Null);

        client.notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri(FILE)}, "text": program}));
        assert!(client.request("textDocument/rename", place.clone()).is_object());
        client.change(FILE, insertion(6, 0, "\n"));
        assert_eq!(client.diagnostics(FILE), [] as [Value; 0]);
    }
}

#[test]
fn a_lost_opening_is_shown_and_costs_other_files_nothing() {
    const OTHER: &str = "other/Pulumi.yaml";
    let sandbox = Sandbox::with_program("");
    let mut client = Client::start(&sandbox);
    client.open(OTHER, HEAD);

    client.notify("textDocument/didOpen", json!({"textDocument": {"uri": client.uri(FILE)}}));
    let logged = client.wait_for(|message| message["method"] == "window/logMessage");
    assert!(text(&logged["params"]["message"]).contains("wrong parameters"));

    client.change(FILE, insertion(0, 0, "#"));
    assert!(text(&client.diagnostics(FILE)[0]["message"]).contains("until you save or reopen"));
    assert_eq!(client.diagnostics(OTHER), [] as [Value; 0]);

    client.change(FILE, json!({"text": HEAD}));
    assert_eq!(client.diagnostics(FILE), [] as [Value; 0]);
}

fn did_change(client: &Client, change: Value) -> String {
    let params = json!({"textDocument": {"uri": client.uri(FILE), "version": 1000}, "contentChanges": [change]});
    json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).to_string()
}

fn insertion(line: u32, character: u32, text: &str) -> Value {
    let at = json!({"line": line, "character": character});
    json!({"range": {"start": at, "end": at}, "text": text})
}
