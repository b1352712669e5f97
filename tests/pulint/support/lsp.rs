//! A client for `pulint serve`.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::{Sandbox, items, text};

/// Only so that a hang fails the test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub child: Child,
    /// What the server said besides its answers.
    pub heard: Vec<Value>,
    inbox: Receiver<Value>,
    folder: PathBuf,
    last_id: i64,
    /// What is to be written in one piece.
    batch: Option<Vec<u8>>,
    versions: HashMap<String, i64>,
}

impl Client {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::launch(sandbox, sandbox.command("serve --stdio"))
    }

    pub fn launch(sandbox: &Sandbox, command: Command) -> Self {
        let mut client = Self::spawn(sandbox, command);
        client.initialize(json!({"capabilities": every_capability()}));
        client
    }

    /// A server that still waits for `initialize`.
    pub fn spawn(sandbox: &Sandbox, mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = child.stdout.take().unwrap();
        let (sender, inbox) = channel();
        thread::spawn(move || forward_messages(output, &sender));

        let folder = sandbox.path.clone();
        Self { child, heard: Vec::new(), inbox, folder, last_id: 0, batch: None, versions: HashMap::new() }
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, mut params: Value) -> Value {
        params["rootUri"] = self.uri("").into();
        // Findings that come unasked, at any moment, are for the tests that ask for them.
        if params["initializationOptions"].is_null() {
            params["initializationOptions"] = json!({"checkWorkspace": false});
        }
        let mut result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.folder.join(name)).unwrap().to_string()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.start_request(method, params);
        self.response(id)
    }

    /// Waits for that of a request that has been started.
    pub fn response(&mut self, id: i64) -> Value {
        loop {
            let message = self.receive();
            if message["id"] == id && message.get("method").is_none() {
                return message;
            }
        }
    }

    /// Gives its id, and does not wait for the response.
    pub fn start_request(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.ask(method, params);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].take()
    }

    /// The parameters that most requests share, at a place in a file.
    pub fn place(&self, name: &str, position: &Value) -> Value {
        json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1},
            "newName": "renamed",
            "query": "a",
        })
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let version = self.next_version(name);
        let document = json!({"uri": self.uri(name), "languageId": "yaml", "version": version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, name: &str, change: Value) {
        let version = self.next_version(name);
        let document = json!({"uri": self.uri(name), "version": version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// The latest such message, waiting for one if there is none yet.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(message) = self.heard.iter().rfind(|message| is_wanted(message)) {
                return message.clone();
            }
            self.receive();
        }
    }

    /// The findings for the latest version of an open file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let version = self.versions[name];
        let message =
            self.wait_for(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        items(&message["params"]["diagnostics"]).to_vec()
    }

    /// Waits until a file's latest findings are of just these rules.
    pub fn await_rules(&mut self, name: &str, rules: &[&str]) {
        while self.latest_rules(name).as_deref() != Some(rules) {
            self.receive();
        }
    }

    /// The exit status of a server that ends by itself, with its input open.
    pub fn await_exit(&mut self) -> Option<i32> {
        loop {
            match self.inbox.recv_timeout(PATIENCE) {
                Ok(_) => {}
                Err(RecvTimeoutError::Disconnected) => return self.child.wait().unwrap().code(),
                Err(RecvTimeoutError::Timeout) => panic!("the server did not end"),
            }
        }
    }

    fn latest_rules(&self, name: &str) -> Option<Vec<&str>> {
        let uri = self.uri(name);
        let latest = self.heard.iter().rfind(|message| message["params"]["uri"] == uri)?;
        Some(items(&latest["params"]["diagnostics"]).iter().map(|each| text(&each["code"])).collect())
    }

    fn next_version(&mut self, name: &str) -> i64 {
        *self.versions.entry(name.into()).and_modify(|version| *version += 1).or_default()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write(&framed(message.to_string()));
    }

    /// Sends several messages so that the server has them all before it acts on the first.
    pub fn all_at_once(&mut self, send: impl FnOnce(&mut Self)) {
        self.batch = Some(Vec::new());
        send(self);
        let batch = self.batch.take().unwrap();
        self.write(&batch);
    }

    pub fn write(&mut self, bytes: &[u8]) {
        match &mut self.batch {
            Some(batch) => batch.extend(bytes),
            None => self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap(),
        }
    }

    pub fn receive(&mut self) -> Value {
        let message =
            self.inbox.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}, after {:?}", self.heard.last()));
        if message.get("method").is_some() {
            self.heard.push(message.clone());
            if let Some(id) = message.get("id") {
                self.send(json!({"id": id, "result": null}));
            }
        }
        message
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// All that the server acts on, but for watching files and refreshing hints.
pub fn every_capability() -> Value {
    let kinds = json!({"valueSet": (1..=25).collect::<Vec<_>>()});
    let item = json!({
        "snippetSupport": true,
        "documentationFormat": ["markdown"],
        "insertTextModeSupport": {"valueSet": [1, 2]},
        "tagSupport": {"valueSet": [1]},
    });
    let token_types = ["keyword", "namespace", "parameter", "variable", "class", "property", "number"];

    json!({
        "window": {"workDoneProgress": true},
        "workspace": {"symbol": {"symbolKind": kinds}},
        "textDocument": {
            "completion": {"completionItem": item, "completionItemKind": kinds},
            "hover": {"contentFormat": ["markdown", "plaintext"]},
            "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1, 2]}, "versionSupport": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}, "isPreferredSupport": true},
            "rename": {"prepareSupport": true},
            "semanticTokens": {"requests": {}, "tokenTypes": token_types, "tokenModifiers": [], "formats": ["relative"]},
        },
    })
}

pub fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn forward_messages(output: ChildStdout, sender: &Sender<Value>) {
    let mut output = BufReader::new(output);
    while let Some(message) = read_message(&mut output) {
        if sender.send(message).is_err() {
            return;
        }
    }
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let header = output.lines().next()?.ok()?;
    let length = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    let _blank_line = output.lines().next()?;

    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

/// The LSP position of a byte offset, in a text with no lone carriage return.
pub fn position(text: &str, offset: usize) -> Value {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    json!({"line": text[..offset].matches('\n').count(), "character": text[line_start..offset].encode_utf16().count()})
}

/// The bytes that an LSP range covers.
pub fn bytes_of(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |wanted| (0..=text.len()).find(|&at| text.is_char_boundary(at) && position(text, at) == wanted);
    offset(range["start"].clone()).unwrap()..offset(range["end"].clone()).unwrap()
}

/// `original` after a list of LSP edits.
pub fn apply(original: &str, edits: &Value) -> String {
    let mut edits: Vec<_> =
        items(edits).iter().map(|edit| (bytes_of(original, &edit["range"]), text(&edit["newText"]))).collect();
    edits.sort_by_key(|(range, _)| range.start);

    let mut edited = original.to_owned();
    for (range, new) in edits.into_iter().rev() {
        edited.replace_range(range, new);
    }
    edited
}
