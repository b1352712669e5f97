//! The editor features. `$0` in a text is the cursor.

use serde_json::{Value, json};

use crate::support::lsp::{Client, apply, bytes_of, position};
use crate::support::{HEAD, Sandbox, text};

const FILE: &str = "Pulumi.yaml";
const SITE: &str = "resources:\n  site:\n    type: cloud:storage:Bucket\n";
const STACK: &str = "config:\n  demo:domain: dev.example.com\n  demo:key: {secure: 'v1:x'}\n";
const CONFIG: &str =
    "config:\n  domain: {type: string, description: The public name.}\n  key: {type: string, secret: true}\n";

struct Editor {
    sandbox: Sandbox,
    client: Client,
    text: String,
    place: Value,
}

impl Editor {
    fn new(body: &str) -> Self {
        Self::at(FILE, &format!("{HEAD}{body}"), body)
    }

    fn at(name: &str, marked: &str, program: &str) -> Self {
        let (sandbox, text) = (Sandbox::with_program(&program.replace("$0", "")), marked.replace("$0", ""));
        sandbox
            .write("Pulumi.dev.yaml", STACK)
            .write("Pulumi.prod.yaml", STACK.replace("dev.", ""))
            .write("motd.txt", "");
        let mut client = Client::start(&sandbox);
        client.open(name, &text);
        Self { place: client.place(name, &position(&text, marked.find("$0").unwrap_or(0))), sandbox, client, text }
    }

    fn ask(&mut self, method: &str) -> Value {
        self.client.request(&format!("textDocument/{method}"), self.place.clone())
    }

    fn items(&mut self) -> Vec<Value> {
        self.ask("completion")["items"].as_array().cloned().unwrap_or_default()
    }

    fn labels(&mut self) -> Vec<String> {
        self.items().iter().map(|item| text(&item["label"]).to_owned()).collect()
    }

    /// The program's body after an action.
    fn act(&mut self, title: &str) -> String {
        let actions = self.ask("codeAction");
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|action| text(&action["title"]).starts_with(title))
            .unwrap_or_else(|| panic!("{actions}"));
        apply(&self.text, &action["edit"]["changes"][self.client.uri(FILE)]).replacen(HEAD, "", 1)
    }

    /// Each location as `file:line`, from 1.
    fn places(&mut self, method: &str) -> Vec<String> {
        let line = |each: &Value| {
            format!(
                "{}:{}",
                text(&each["uri"]).rsplit('/').next().unwrap(),
                each["range"]["start"]["line"].as_u64().unwrap() + 1
            )
        };
        self.ask(method).as_array().unwrap().iter().map(line).collect()
    }
}

#[test]
fn completion_offers_what_fits_the_place_first() {
    let more = "  other: {type: cloud:sql:Database}\n  main: {type: 'pulumi:providers:cloud'}\n";
    let rows: &[(String, &[&str])] = &[
        ("res$0".into(), &["description", "config", "variables", "resources"]),
        (format!("{SITE}    $0"), &["properties", "options"]),
        ("resources:\n  a:\n    type: bucket$0".into(), &["cloud:storage:Bucket"]),
        ("resources:\n  a:\n    type: clo$0".into(), &["cloud:"]),
        ("resources:\n  a: {type: \"cloud:dns:$0".into(), &["cloud:dns:Record"]),
        (format!("{SITE}    properties:\n      tags: {{}}\n      t$0\n      website: {{}}\n"), &["bucketName", "tier"]),
        (format!("{SITE}    properties:\n      website:\n        $0\n"), &["indexDocument", "errorDocument"]),
        (format!("{SITE}    properties: {{website: {{indexDocument: a, $0\n"), &["errorDocument"]),
        (format!("{SITE}    properties:\n      tier: $0\n"), &["Standard", "Archive"]),
        (format!("{SITE}    options:\n      dep$0\n"), &["dependsOn", "parent"]),
        (format!("{SITE}    options:\n      dependsOn:\n        - $0\n{more}"), &["${other}", "${main}"]),
        (format!("{SITE}    options:\n      provider: ${{$0\n{more}"), &["main"]),
        (format!("{SITE}    options:\n      ignoreChanges: [$0]\n"), &["bucketName", "tags"]),
        ("variables:\n  a:\n    fn::toJ$0".into(), &["fn::toJSON"]),
        ("variables:\n  a:\n    fn::zone$0".into(), &["fn::cloud:dns:getZone"]),
        ("variables:\n  a:\n    fn::cloud:dns:getZone:\n      $0".into(), &["domainName"]),
        ("variables:\n  a:\n    fn::invoke:\n      function: zone$0".into(), &["cloud:dns:getZone"]),
        ("variables:\n  a:\n    fn::invoke:\n      function: cloud:dns:getZone\n      return: $0".into(), &["id"]),
        (format!("{CONFIG}{SITE}outputs:\n  a: x ${{$0"), &["domain", "key", "site", "pulumi"]),
        (format!("{SITE}outputs:\n  a: \"${{site.$0\n  b: 1\n"), &["id", "urn", "bucketName", "endpoint"]),
        ("resources:\n  pki: {type: talos:machine:Secrets}\noutputs:\n  a: |\n    ${pki.machineSecrets.cluster.$0}\n".into(), &["id", "secret"]),
        ("variables:\n  v: [{é: 1, b: 2}]\noutputs:\n  a: ${v[0].$0}".into(), &["é", "b"]),
    ];
    for (body, first) in rows {
        let labels = Editor::new(body).labels();
        assert_eq!(&labels[..first.len().min(labels.len())], *first, "{body}");
    }
    for quiet in ["# res$0", "outputs:\n  a: $${$0", "resources:$0"] {
        assert_eq!(Editor::new(quiet).labels(), [""; 0], "{quiet}");
    }
    let labels = Editor::at("Pulumi.dev.yaml", "config:\n  demo:key: a\n  $0\n", &format!("{CONFIG}{SITE}")).labels();
    assert_eq!(labels, ["demo:domain", "cloud:apiToken", "cloud:region"]);
}

#[test]
fn a_type_brings_its_required_properties_and_its_docs_come_later() {
    let mut editor = Editor::new("resources:\n  a:\n    type: cloud:rec$0ord\n");
    let item = editor.items().remove(0);
    assert!(item["documentation"].is_null() && item["insertTextFormat"] == 2);
    assert!(
        apply(&editor.text, &json!([item["textEdit"]]))
            .ends_with("type: cloud:dns:Record\nproperties:\n  name: $1\n  target: $2\n  zoneId: $3\n")
    );
    assert!(
        text(&editor.client.request("completionItem/resolve", item)["documentation"]["value"])
            .contains("A DNS record.")
    );
}

#[test]
fn hover_tells_type_docs_marks_and_the_value_in_the_chosen_stack() {
    let hover = |editor: &mut Editor| text(&editor.ask("hover")["contents"]["value"]).to_owned();
    let rows: &[(String, &[&str])] = &[
        (SITE.replace("Bucket", "Buc$0ket"), &["A container for files.", "registry/packages/cloud/api-docs/storage/bucket/"]),
        (format!("{CONFIG}{SITE}    properties:\n      bucket$0Name: a-${{domain}}\n"), &["required, a change replaces the resource", "unique in the region", "\"a-dev.example.com\""]),
        (format!("{SITE}outputs:\n  a: ${{site.end$0point}}\n"), &["endpoint: string", "The host that serves it.", "[unknown: site.endpoint]"]),
        (format!("{CONFIG}outputs:\n  a: ${{k$0ey}}\n"), &["config key, secret", "[secret]"]),
        ("outputs:\n  a: {fn::jo$0in: ['', []]}\n".into(), &["Joins a list"]),
        ("variables:\n  pa$0ss: in-clear-text\nresources:\n  db: {type: cloud:sql:Database, properties: {password: '${pass}'}}\n".into(), &["withheld"]),
    ];
    for (body, parts) in rows {
        let markdown = hover(&mut Editor::new(body));
        assert!(parts.iter().all(|part| markdown.contains(part)) && !markdown.contains("in-clear"), "{markdown}");
    }
    let mut editor = Editor::new(&format!("{CONFIG}outputs:\n  a: ${{dom$0ain}} ${{key}}\n"));
    let command = |name: &str, stack: &str| json!({"command": format!("pulint.server.{name}"), "arguments": [editor.client.uri(FILE), stack]});
    let (select, wrong, plan) = (command("selectStack", "prod"), command("selectStack", "nope"), command("plan", ""));
    assert_eq!(
        editor.client.request("workspace/executeCommand", select),
        json!({"stacks": ["dev", "prod"], "current": "prod"})
    );
    assert!(editor.client.ask("workspace/executeCommand", wrong)["error"].is_object());
    assert!(hover(&mut editor).contains("In stack `prod`:\n```yaml\n\"example.com\""));
    assert!(text(&editor.client.request("workspace/executeCommand", plan)).contains("in stack prod"));
    editor.place["range"] = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints = editor.ask("inlayHint");
    assert_eq!([&hints[0]["label"], &hints[1]["label"]], ["\"example.com\"", "[secret]"]);
}

#[test]
fn navigation_reaches_the_stack_files() {
    let mut editor = Editor::new(&format!(
        "{CONFIG}outputs:\n  a: ${{dom$0ain}}\n  b: ${{demo:domain}} ${{pulumi.stack}}\n  c: {{fn::readFile: motd.txt}}\n"
    ));
    assert_eq!(editor.places("definition"), ["Pulumi.yaml:4", "Pulumi.dev.yaml:2", "Pulumi.prod.yaml:2"]);
    assert_eq!(editor.places("references")[3..], ["Pulumi.yaml:7", "Pulumi.yaml:8"]);
    assert_eq!(editor.ask("documentHighlight").as_array().unwrap().len(), 3);
    assert_eq!(editor.ask("documentSymbol")[1]["children"][2]["name"], "c");
    assert_eq!(editor.ask("documentLink")[0]["target"], editor.client.uri("motd.txt"));
    assert_eq!(editor.ask("semanticTokens/full")["data"].as_array().unwrap()[..10], [6, 5, 2, 0, 0, 0, 2, 6, 2, 0]);
    editor.sandbox.write("other/Pulumi.yaml", format!("{HEAD}{SITE}"));
    assert_eq!(
        editor.client.request("workspace/symbol", json!({"query": "site"}))[0]["location"]["uri"],
        editor.client.uri("other/Pulumi.yaml")
    );
    assert_eq!(
        Editor::new("variables:\n  v:\n    x: 1\noutputs:\n  a: ${v.x$0}\n").places("definition"),
        ["Pulumi.yaml:5"]
    );
    assert_eq!(
        Editor::at("Pulumi.dev.yaml", &STACK.replace("domain", "dom$0ain"), CONFIG).places("definition"),
        ["Pulumi.yaml:4"]
    );
}

#[test]
fn a_rename_leaves_the_dry_run_as_it_was() {
    let body = format!(
        "{CONFIG}{SITE}    properties:\n      bucketName: ${{domain}}${{key}}\n  base: {{type: 'pulumi:pulumi:StackReference'}}\noutputs:\n  a: ${{site.id}} ${{demo:domain}}\n"
    );
    for (name, marked) in [("site", "si$0te:"), ("domain", "dom$0ain:"), ("base", "ba$0se:")] {
        let mut editor = Editor::new(&body.replacen(&format!("{name}:"), marked, 1));
        editor.sandbox.commit();
        let range = editor.ask("prepareRename");
        assert_eq!(&editor.text[bytes_of(&editor.text, &range)], name);
        for (uri, edits) in editor.ask("rename")["changes"].as_object().unwrap() {
            let file = uri.rsplit('/').next().unwrap();
            editor.sandbox.write(file, apply(&editor.sandbox.read(file), edits));
        }
        assert!(editor.sandbox.read(FILE).contains("  renamed:"));
        editor.sandbox.run("check").says("no findings");
        editor
            .sandbox
            .run("eval --stack prod --against HEAD")
            .says("0 to update, 0 to replace, 0 to delete, 2 unchanged")
            .omits("Outputs:");
    }
    let mut editor = Editor::new(&body.replacen("site:", "si$0te:", 1));
    for (name, why) in [
        ("domain", "taken by a config key"),
        ("pulumi", "taken"),
        ("a.b", "cannot be a name"),
        ("true", "cannot be a name"),
    ] {
        editor.place["newName"] = name.into();
        assert!(
            text(&editor.client.ask("textDocument/rename", editor.place.clone())["error"]["message"]).contains(why)
        );
    }
}

#[test]
fn code_actions() {
    let record = "resources:\n  w$0ww:\n    type: cloud:dns:Record\n";
    let plain = record.replace("$0", "");
    let rows = [
        (
            record.to_owned(),
            "Add the required",
            format!("{plain}    properties:\n      name: \"\"\n      target: \"\"\n      zoneId: \"\"\n"),
        ),
        (
            format!("{record}    properties: {{name: a, target: b}}\n"),
            "Add the required",
            format!("{plain}    properties: {{name: a, target: b, zoneId: \"\"}}\n"),
        ),
        (
            "outputs:\n  a:\n    fn::cloud:dns:get$0Zone:\n".into(),
            "Add the required",
            "outputs:\n  a:\n    fn::cloud:dns:getZone:\n      domainName: \"\"\n".into(),
        ),
        (
            "outputs:\n  a: ${re$0gion}\n".into(),
            "Declare `region`",
            "config:\n  region:\n    type: string\noutputs:\n  a: ${region}\n".into(),
        ),
        (
            "outputs:\n  a: |\n    ${re$0gion}\n".into(),
            "Ignore",
            "outputs:\n  # pulint: ignore[undefined-reference]\n  a: |\n    ${region}\n".into(),
        ),
        (
            "Out$0puts:\n  a: 1\n  b: ${pulumi.Stack}\n".into(),
            "Fix all",
            "outputs:\n  a: 1\n  b: ${pulumi.stack}\n".into(),
        ),
    ];
    for (before, title, after) in rows {
        assert_eq!(Editor::new(&before).act(title), after);
    }
}
