//! Stack references in the editor. `$0` in a text is the cursor.

use serde_json::{Value, json};

use crate::references::{repository, write_project};
use crate::support::lsp::{Client, apply, position};
use crate::support::{Sandbox, items, number, text};

const APP: &str = "app/Pulumi.yaml";
const NETWORK: &str = "network/Pulumi.yaml";
const READS_ZONE: &str = "  zone: ${network.outputs[\"zoneName\"]}\n";

struct Editor<'a> {
    client: Client,
    sandbox: &'a Sandbox,
    opened: String,
    place: Value,
}

impl<'a> Editor<'a> {
    /// Opens a file with `new` in place of `old`, unsaved.
    fn new(sandbox: &'a Sandbox, file: &str, old: &str, new: &str) -> Self {
        let with_cursor = sandbox.read(file).replacen(old, new, 1);
        let opened = with_cursor.replace("$0", "");
        let mut client = Client::start(sandbox);
        client.open(file, &opened);
        let place = client.place(file, &position(&opened, with_cursor.find("$0").unwrap()));
        Self { client, sandbox, opened, place }
    }

    fn ask(&mut self, method: &str) -> Value {
        self.client.request(&format!("textDocument/{method}"), self.place.clone())
    }

    fn labels(&mut self) -> Vec<String> {
        items(&self.ask("completion")["items"]).iter().map(|item| text(&item["label"]).to_owned()).collect()
    }

    /// The text after accepting the item with this label.
    fn accept(&mut self, label: &str) -> String {
        let offered = self.ask("completion");
        let item = items(&offered["items"]).iter().find(|item| item["label"] == label);
        apply(&self.opened, &json!([item.unwrap_or_else(|| panic!("no {label} in {offered}"))["textEdit"]]))
    }

    fn hover(&mut self) -> String {
        text(&self.ask("hover")["contents"]["value"]).to_owned()
    }

    fn file(&self, uri: &str) -> String {
        uri.strip_prefix(&self.client.uri("")).unwrap().trim_start_matches('/').to_owned()
    }

    /// Each location as `file:line`, from 1.
    fn places(&mut self, method: &str) -> Vec<String> {
        let found = self.ask(method);
        let line = |location: &Value| number(&location["range"]["start"]["line"]) + 1;
        items(&found).iter().map(|each| format!("{}:{}", self.file(text(&each["uri"])), line(each))).collect()
    }

    fn rename_and_save(&mut self) {
        for (uri, edits) in self.ask("rename")["changes"].as_object().unwrap() {
            let file = self.file(uri);
            self.sandbox.write(&file, apply(&self.sandbox.read(&file), edits));
        }
    }

    fn refusal(&mut self, name: &str) -> String {
        self.place["newName"] = name.into();
        text(&self.client.ask("textDocument/rename", self.place.clone())["error"]["message"]).to_owned()
    }
}

#[test]
fn outputs_complete() {
    let sandbox = repository(READS_ZONE);
    let read = "${network.outputs[\"zoneName\"]}";
    for typed in ["${network.outputs[\"$0", "${network.outputs.$0}", "{fn::stackReference: [acme/network/dev, $0]}"] {
        assert_eq!(Editor::new(&sandbox, APP, read, typed).labels(), ["zoneName", "siteId", "token"], "{typed}");
    }
}

#[test]
fn stack_names_complete() {
    let sandbox = repository(READS_ZONE);
    let name = "acme/network/${pulumi.stack}";
    let own_organization = "${pulumi.organization}/network/prod";
    let cases = [
        ("acme/n$0", name, name),
        ("$0", own_organization, own_organization),
        ("${pulumi.organization}/net$0", "/network/prod", own_organization),
        ("acme/n$0/${pulumi.stack}", "acme/network/", name),
    ];
    for (typed, label, written) in cases {
        let accepted = Editor::new(&sandbox, APP, name, typed).accept(label);
        assert_eq!(accepted, sandbox.read(APP).replace(name, written), "{typed}");
    }
}

#[test]
fn hover_shows_the_type_and_value_but_no_secret() {
    let sandbox = repository(READS_ZONE);
    let zone = Editor::new(&sandbox, APP, "zoneName", "zone$0Name").hover();
    assert!(zone.contains(": string") && zone.contains("`network/dev`") && zone.contains("dev.example.com"), "{zone}");

    let token = Editor::new(&sandbox, APP, "zoneName", "to$0ken").hover();
    assert!(token.contains("secret") && !token.contains("hunter2"), "{token}");

    let stack = Editor::new(&sandbox, APP, "acme/net", "acme/net$0").hover();
    assert!(stack.contains("network/dev") && stack.contains("`siteId`"), "{stack}");
}

#[test]
fn definitions_and_references_cross_projects() {
    let sandbox = repository(READS_ZONE);
    write_project(&sandbox, "web", &["network"], "outputs:\n  url: https://${network.outputs.zoneName}/\n");
    let everywhere = ["network/Pulumi.yaml:6", "app/Pulumi.yaml:9", "web/Pulumi.yaml:9"];

    let mut on_read = Editor::new(&sandbox, APP, "zoneName", "zone$0Name");
    assert_eq!(on_read.places("definition"), ["network/Pulumi.yaml:6"]);
    assert_eq!(on_read.places("references"), everywhere);
    assert_eq!(Editor::new(&sandbox, NETWORK, "zoneName", "zone$0Name").places("references"), everywhere);
    assert_eq!(Editor::new(&sandbox, APP, "acme/net", "acme/net$0").places("definition"), ["network/Pulumi.yaml:1"]);
}

#[test]
fn renaming_an_output_edits_its_readers() {
    for file in [APP, NETWORK] {
        let sandbox = repository(READS_ZONE);
        let call = "outputs:\n  zone:\n    fn::stackReference: [acme/network/prod, 'zoneName']\n";
        write_project(&sandbox, "web", &[], call);
        let all = [APP, NETWORK, "web/Pulumi.yaml"];
        let expected = all.map(|file| sandbox.read(file).replace("zoneName", "renamed"));

        let mut editor = Editor::new(&sandbox, file, "zoneName", "zone$0Name");
        assert!(editor.ask("prepareRename").is_object());
        editor.rename_and_save();
        assert_eq!(all.map(|file| sandbox.read(file)), expected);
    }
}

#[test]
fn a_rename_edits_a_readers_unsaved_text() {
    let sandbox = repository(READS_ZONE);
    let mut editor = Editor::new(&sandbox, NETWORK, "zoneName", "zone$0Name");
    editor.client.open(APP, &sandbox.read(APP));
    assert_eq!(editor.places("references"), ["network/Pulumi.yaml:6", "app/Pulumi.yaml:9"]);

    let edited = format!("# A new first line\n{}", sandbox.read(APP));
    editor.client.change(APP, json!({"text": edited}));
    let edits = editor.ask("rename")["changes"][editor.client.uri(APP)].take();
    assert_eq!(apply(&edited, &edits), edited.replace("zoneName", "renamed"));
}

#[test]
fn a_rename_that_would_break_a_reader_is_refused() {
    let sandbox = repository(READS_ZONE);
    let rename = |name| Editor::new(&sandbox, NETWORK, "zoneName", "zone$0Name").refusal(name);
    assert!(rename("siteId").contains("taken"));
    assert!(rename("a.b").contains("cannot be a name"));

    let computed =
        "variables: {which: zoneName}\noutputs:\n  zone:\n    fn::stackReference: [o/network/dev, '${which}']\n";
    write_project(&sandbox, "web", &[], computed);
    assert!(rename("domain").contains("`web`"));

    write_project(&sandbox, "web", &["network"], "outputs:\n  zone: a: ${network.outputs.zoneName}\n");
    assert!(rename("domain").contains("syntax errors"));
}

#[test]
fn an_unsaved_edit_rechecks_the_projects_that_refer_to_it() {
    let sandbox = repository(READS_ZONE);
    let network = sandbox.read(NETWORK);
    let mut client = Client::start(&sandbox);
    client.open(NETWORK, &network);
    client.open(APP, &sandbox.read(APP));
    client.await_rules(APP, &[]);

    let edits: [(String, &[&str]); 3] = [
        (network.replace("zoneName", "domain"), &["unknown-stack-output"]),
        (network.replace("name: network", "name: networks"), &["unknown-stack"]),
        (network.clone(), &[]),
    ];
    for (edited, rules) in edits {
        client.change(NETWORK, json!({"text": edited}));
        client.await_rules(APP, rules);
    }
}
