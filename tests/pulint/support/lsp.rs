//! A client for `pulint serve`.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Sandbox, text};

/// Only so that a hang fails the test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub child: Child,
    inbox: Receiver<Value>,
    folder: PathBuf,
    last_id: i64,
    versions: HashMap<String, i64>,
    /// What the server said besides its answers.
    pub heard: Vec<Value>,
}

impl Client {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::launch(sandbox, sandbox.command("serve --stdio"))
    }

    pub fn launch(sandbox: &Sandbox, mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).is_ok_and(|length| length > 0) {
                let mut body =
                    vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap() + 2];
                if output.read_exact(&mut body).is_err()
                    || sender.send(serde_json::from_slice::<Value>(&body).unwrap()).is_err()
                {
                    break;
                }
                header.clear();
            }
        });
        let mut client = Self {
            child,
            inbox,
            folder: sandbox.path.clone(),
            last_id: 0,
            versions: HashMap::new(),
            heard: Vec::new(),
        };
        let capabilities = json!({"window": {"workDoneProgress": true}, "textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}});
        client.request("initialize", json!({"capabilities": capabilities, "rootUri": client.uri("")}));
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        tower_lsp::lsp_types::Url::from_file_path(self.folder.join(name)).unwrap().to_string()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    fn receive(&mut self) -> Value {
        let message =
            self.inbox.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}, after {:?}", self.heard.last()));
        if message.get("method").is_some() {
            self.heard.push(message.clone());
            message.get("id").into_iter().for_each(|id| self.send(json!({"id": id, "result": null})));
        }
        message
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"id": id, "method": method, "params": params}));
        std::iter::repeat_with(|| self.receive())
            .find(|message| message["id"] == id && message.get("method").is_none())
            .unwrap()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.ask(method, params);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].take()
    }

    /// The parameters that most requests share, at a place in a file.
    pub fn place(&self, name: &str, position: &Value) -> Value {
        let (context, range) = (
            json!({"includeDeclaration": true, "diagnostics": [], "triggerKind": 1}),
            json!({"start": position, "end": position}),
        );
        json!({"textDocument": {"uri": self.uri(name)}, "position": position, "range": range, "context": context, "newName": "renamed", "query": "a"})
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let version = self.next_version(name);
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(name), "languageId": "yaml", "version": version, "text": text}}),
        );
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn change(&mut self, name: &str, change: Value) {
        let version = self.next_version(name);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri(name), "version": version}, "contentChanges": [change]}),
        );
    }

    fn next_version(&mut self, name: &str) -> i64 {
        *self.versions.entry(name.into()).and_modify(|version| *version += 1).or_default()
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        let known = self.heard.iter().rfind(|message| is_it(message)).cloned();
        known.unwrap_or_else(|| std::iter::repeat_with(|| self.receive()).find(is_it).unwrap())
    }

    /// The findings for the latest version of an open file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(name), self.versions[name]);
        let message =
            self.wait_for(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Waits until a file's latest findings are of just these rules.
    pub fn await_rules(&mut self, name: &str, rules: &[&str]) {
        let uri = self.uri(name);
        let rules_of = |message: &Value| {
            message["params"]["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .map(|each| text(&each["code"]).to_owned())
                .collect::<Vec<_>>()
        };
        while self
            .heard
            .iter()
            .rfind(|message| message["params"]["uri"] == uri)
            .is_none_or(|latest| rules_of(latest) != rules)
        {
            self.receive();
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// The LSP position of a byte offset, in a text with no lone carriage return.
pub fn position(text: &str, offset: usize) -> Value {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    json!({"line": text[..offset].matches('\n').count(), "character": text[line_start..offset].encode_utf16().count()})
}

pub fn offset(text: &str, position: &Value) -> usize {
    (0..=text.len()).find(|&at| text.is_char_boundary(at) && self::position(text, at) == *position).unwrap()
}

pub fn apply(text: &str, edits: &Value) -> String {
    let range = |edit: &Value| offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
    let mut edits: Vec<_> =
        edits.as_array().unwrap().iter().map(|edit| (range(edit), super::text(&edit["newText"]))).collect();
    edits.sort_by_key(|(range, _)| range.start);
    edits
        .into_iter()
        .rev()
        .fold(text.to_owned(), |text, (range, new)| [&text[..range.start], new, &text[range.end..]].concat())
}
