//! The editor features. `$0` in a text is the cursor.

use serde_json::{Value, json};

use crate::support::lsp::{Client, apply, bytes_of, position};
use crate::support::{HEAD, Sandbox, items, number, text};

const FILE: &str = "Pulumi.yaml";
const SITE: &str = "resources:\n  site:\n    type: cloud:storage:Bucket\n";
const STACK: &str = "config:\n  demo:domain: dev.example.com\n  demo:key: {secure: 'v1:x'}\n";
const CONFIG: &str =
    "config:\n  domain: {type: string, description: The public name.}\n  key: {type: string, secret: true}\n";

#[track_caller]
fn assert_offers_first(body: &str, expected: &[&str]) {
    let mut labels = Editor::new(body).labels();
    labels.truncate(expected.len());
    assert_eq!(labels, expected, "{body}");
}

#[test]
fn completion_offers_the_languages_keys() {
    assert_offers_first("res$0", &["description", "config", "variables", "resources"]);
    assert_offers_first(&format!("{SITE}    $0"), &["properties", "options"]);
    assert_offers_first(&format!("{SITE}    options:\n      dep$0\n"), &["dependsOn", "parent"]);
    assert_offers_first("variables:\n  a:\n    fn::toJ$0", &["fn::toJSON"]);
}

#[test]
fn completion_offers_types() {
    assert_offers_first("resources:\n  a:\n    type: bucket$0", &["cloud:storage:Bucket"]);
    assert_offers_first("resources:\n  a:\n    type: clo$0", &["cloud:"]);
    assert_offers_first("resources:\n  a: {type: \"cloud:dns:$0", &["cloud:dns:Record"]);
}

#[test]
fn completion_offers_properties_and_their_values() {
    let site = |properties: &str| format!("{SITE}    properties:{properties}\n");

    assert_offers_first(&site("\n      tags: {}\n      t$0\n      website: {}"), &["bucketName", "tier"]);
    assert_offers_first(&site("\n      website:\n        $0"), &["indexDocument", "errorDocument"]);
    assert_offers_first(&site(" {website: {indexDocument: a, $0"), &["errorDocument"]);
    assert_offers_first(&site("\n      tier: $0"), &["Standard", "Archive"]);
}

#[test]
fn completion_offers_what_an_option_takes() {
    let others = "  other: {type: cloud:sql:Database}\n  main: {type: 'pulumi:providers:cloud'}\n";
    let site = |option: &str| format!("{SITE}    options:\n      {option}\n{others}");

    assert_offers_first(&site("dependsOn:\n        - $0"), &["${other}", "${main}"]);
    assert_offers_first(&site("provider: ${$0"), &["main"]);
    assert_offers_first(&site("ignoreChanges: [$0]"), &["bucketName", "tags"]);
}

#[test]
fn completion_offers_functions_their_arguments_and_their_results() {
    let variable = |value: &str| format!("variables:\n  a:\n    {value}");

    assert_offers_first(&variable("fn::zone$0"), &["fn::cloud:dns:getZone"]);
    assert_offers_first(&variable("fn::cloud:dns:getZone:\n      $0"), &["domainName"]);
    assert_offers_first(&variable("fn::invoke:\n      function: zone$0"), &["cloud:dns:getZone"]);
    assert_offers_first(&variable("fn::invoke:\n      function: cloud:dns:getZone\n      return: $0"), &["id"]);
}

#[test]
fn completion_offers_names_and_attributes_in_a_reference() {
    let output = |declarations: &str, value: &str| format!("{declarations}outputs:\n  a: {value}");
    let pki = "resources:\n  pki: {type: talos:machine:Secrets}\n";

    assert_offers_first(&output(&format!("{CONFIG}{SITE}"), "x ${$0"), &["domain", "key", "site", "pulumi"]);
    assert_offers_first(&output(SITE, "\"${site.$0\n  b: 1\n"), &["id", "urn", "bucketName", "endpoint"]);
    assert_offers_first(&output(pki, "|\n    ${pki.machineSecrets.cluster.$0}\n"), &["id", "secret"]);
    assert_offers_first(&output("variables:\n  v: [{é: 1, b: 2}]\n", "${v[0].$0}"), &["é", "b"]);
}

#[test]
fn completion_offers_the_keys_that_a_stack_lacks() {
    let mut editor = Editor::in_file("Pulumi.dev.yaml", "config:\n  demo:key: a\n  $0\n", &format!("{CONFIG}{SITE}"));
    assert_eq!(editor.labels(), ["demo:domain", "cloud:apiToken", "cloud:region"]);
}

#[test]
fn completion_is_quiet_where_nothing_fits() {
    for body in ["# res$0", "outputs:\n  a: $${$0", "resources:$0"] {
        assert_eq!(Editor::new(body).labels(), [""; 0], "{body}");
    }
}

#[test]
fn a_type_brings_its_required_properties_and_its_docs_come_later() {
    let mut editor = Editor::new("resources:\n  a:\n    type: cloud:rec$0ord\n");
    let item = editor.completions().remove(0);
    assert!(item["documentation"].is_null());
    assert_eq!(item["insertTextFormat"], 2, "it is a snippet");

    let completed = apply(&editor.text, &json!([item["textEdit"]]));
    assert!(completed.ends_with("type: cloud:dns:Record\nproperties:\n  name: $1\n  target: $2\n  zoneId: $0\n"));

    let resolved = editor.client.request("completionItem/resolve", item);
    assert!(text(&resolved["documentation"]["value"]).contains("A DNS record."));
}

#[track_caller]
fn assert_hover_tells(body: &str, parts: &[&str]) {
    let markdown = Editor::new(body).hover();
    for part in parts {
        assert!(markdown.contains(part), "no {part:?} in:\n{markdown}");
    }
}

#[test]
fn hover_tells_type_docs_marks_and_value() {
    assert_hover_tells(
        &SITE.replace("Bucket", "Buc$0ket"),
        &["A container for files.", "registry/packages/cloud/api-docs/storage/bucket/"],
    );
    assert_hover_tells(
        &format!("{CONFIG}{SITE}    properties:\n      bucket$0Name: a-${{domain}}\n"),
        &["required, a change replaces the resource", "unique in the region", "\"a-dev.example.com\""],
    );
    assert_hover_tells(
        &format!("{SITE}outputs:\n  a: ${{site.end$0point}}\n"),
        &["endpoint: string", "The host that serves it.", "[unknown: site.endpoint]"],
    );
    assert_hover_tells(&format!("{CONFIG}outputs:\n  a: ${{k$0ey}}\n"), &["config key, secret", "[secret]"]);
    assert_hover_tells("outputs:\n  a: {fn::jo$0in: ['', []]}\n", &["Joins a list"]);
}

#[test]
fn hover_withholds_a_secret_in_clear() {
    let body = "\
variables:
  pa$0ss: in-clear-text
resources:
  db: {type: cloud:sql:Database, properties: {password: '${pass}'}}
";
    let markdown = Editor::new(body).hover();
    assert!(markdown.contains("withheld") && !markdown.contains("in-clear"), "{markdown}");
}

#[test]
fn hover_hints_and_the_plan_follow_the_chosen_stack() {
    let mut editor = Editor::new(&format!("{CONFIG}outputs:\n  a: ${{dom$0ain}}\n  b: ${{key}}\n"));
    assert_eq!(editor.execute("selectStack", "prod")["result"], json!({"stacks": ["dev", "prod"], "current": "prod"}));
    assert!(editor.execute("selectStack", "nope")["error"].is_object());

    assert!(editor.hover().contains("In stack `prod`:\n```yaml\n\"example.com\""));
    assert!(text(&editor.execute("plan", "")["result"]).contains("in stack prod"));

    editor.place["range"] = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints = editor.ask("inlayHint");
    assert_eq!(hints[0]["label"], "\"example.com\"");
    assert_eq!(hints[1]["label"], "[secret]");
}

const OUTPUTS: &str = "\
outputs:
  a: ${dom$0ain}
  b: ${demo:domain} ${pulumi.stack}
  c: {fn::readFile: motd.txt}
";

#[test]
fn navigation_reaches_the_stack_files_and_leads_back() {
    let mut editor = Editor::new(&format!("{CONFIG}{OUTPUTS}"));
    assert_eq!(editor.places("definition"), ["Pulumi.yaml:4", "Pulumi.dev.yaml:2", "Pulumi.prod.yaml:2"]);
    assert_eq!(editor.places("references")[3..], ["Pulumi.yaml:7", "Pulumi.yaml:8"]);
    assert_eq!(items(&editor.ask("documentHighlight")).len(), 3);

    let mut in_stack = Editor::in_file("Pulumi.dev.yaml", &STACK.replace("domain", "dom$0ain"), CONFIG);
    assert_eq!(in_stack.places("definition"), ["Pulumi.yaml:4"]);
}

#[test]
fn navigation_reaches_a_variables_field() {
    let mut editor = Editor::new("variables:\n  v:\n    x: 1\noutputs:\n  a: ${v.x$0}\n");
    assert_eq!(editor.places("definition"), ["Pulumi.yaml:5"]);
}

#[test]
fn a_document_has_symbols_links_and_tokens() {
    let mut editor = Editor::new(&format!("{CONFIG}{OUTPUTS}"));
    assert_eq!(editor.ask("documentSymbol")[1]["children"][2]["name"], "c");
    assert_eq!(editor.ask("documentLink")[0]["target"], editor.client.uri("motd.txt"));
    assert_eq!(items(&editor.ask("semanticTokens/full")["data"])[..10], [6, 5, 2, 0, 0, 0, 2, 6, 2, 0]);
}

#[test]
fn symbols_are_found_in_projects_that_are_not_open() {
    let mut editor = Editor::new(CONFIG);
    editor.sandbox.write_program("other/Pulumi.yaml", SITE);

    let symbols = editor.client.request("workspace/symbol", json!({"query": "site"}));
    assert_eq!(symbols[0]["location"]["uri"], editor.client.uri("other/Pulumi.yaml"));
}

/// An editor on the declaration of `name`.
fn renaming(name: &str) -> Editor {
    let resources = "\
resources:
  site:
    type: cloud:storage:Bucket
    properties:
      bucketName: ${domain}${key}
  base: {type: 'pulumi:pulumi:StackReference'}
outputs:
  a: ${site.id} ${demo:domain}
";
    let (start, rest) = name.split_at(2);
    Editor::new(&format!("{CONFIG}{resources}").replacen(&format!("{name}:"), &format!("{start}$0{rest}:"), 1))
}

#[test]
fn a_rename_leaves_the_dry_run_as_it_was() {
    for name in ["site", "domain", "base"] {
        let mut editor = renaming(name);
        editor.sandbox.commit();
        let range = editor.ask("prepareRename");
        assert_eq!(&editor.text[bytes_of(&editor.text, &range)], name);

        let renamed = editor.ask("rename");
        let sandbox = &editor.sandbox;
        for (uri, edits) in renamed["changes"].as_object().unwrap() {
            let file = file_name(uri);
            sandbox.write(file, apply(&sandbox.read(file), edits));
        }

        assert!(sandbox.read(FILE).contains("  renamed:"));
        sandbox.run("check").says("no findings");
        sandbox
            .run("eval --stack prod --against HEAD")
            .says("0 to update, 0 to replace, 0 to delete, 2 unchanged")
            .omits("Outputs:");
    }
}

#[test]
fn a_rename_to_a_name_that_cannot_be_had_is_refused() {
    let refusals = [
        ("domain", "taken by a config key"),
        ("pulumi", "taken"),
        ("a.b", "cannot be a name"),
        ("true", "cannot be a name"),
    ];
    let mut editor = renaming("site");
    for (name, reason) in refusals {
        editor.place["newName"] = name.into();
        let response = editor.client.ask("textDocument/rename", editor.place.clone());
        assert!(text(&response["error"]["message"]).contains(reason), "{response}");
    }
}

#[test]
fn an_action_adds_what_is_required() {
    let add = |body: &str| Editor::new(body).act("Add the required");
    let record = "resources:\n  w$0ww:\n    type: cloud:dns:Record\n";
    let plain = record.replace("$0", "");

    assert_eq!(
        add(record),
        format!("{plain}    properties:\n      name: \"\"\n      target: \"\"\n      zoneId: \"\"\n")
    );
    assert_eq!(
        add(&format!("{record}    properties: {{name: a, target: b}}\n")),
        format!("{plain}    properties: {{name: a, target: b, zoneId: \"\"}}\n")
    );
    assert_eq!(
        add("outputs:\n  a:\n    fn::cloud:dns:get$0Zone:\n"),
        "outputs:\n  a:\n    fn::cloud:dns:getZone:\n      domainName: \"\"\n"
    );
}

#[test]
fn an_action_declares_a_key() {
    let after = Editor::new("outputs:\n  a: ${re$0gion}\n").act("Declare `region`");
    assert_eq!(after, "config:\n  region:\n    type: string\noutputs:\n  a: ${region}\n");
}

#[test]
fn an_action_ignores_a_finding() {
    let after = Editor::new("outputs:\n  a: |\n    ${re$0gion}\n").act("Ignore");
    assert_eq!(after, "outputs:\n  # pulint: ignore[undefined-reference]\n  a: |\n    ${region}\n");
}

#[test]
fn an_action_fixes_all() {
    let after = Editor::new("Out$0puts:\n  a: 1\n  b: ${pulumi.Stack}\n").act("Fix all");
    assert_eq!(after, "outputs:\n  a: 1\n  b: ${pulumi.stack}\n");
}

/// One open file of a project with the stacks `dev` and `prod`.
struct Editor {
    client: Client,
    sandbox: Sandbox,
    text: String,
    /// The parameters of a request at the cursor.
    place: Value,
}

impl Editor {
    fn new(body: &str) -> Self {
        Self::in_file(FILE, &format!("{HEAD}{body}"), &body.replace("$0", ""))
    }

    fn in_file(name: &str, with_cursor: &str, program: &str) -> Self {
        let sandbox = Sandbox::with_program(program);
        sandbox
            .write("Pulumi.dev.yaml", STACK)
            .write("Pulumi.prod.yaml", STACK.replace("dev.", ""))
            .write("motd.txt", "");

        let text = with_cursor.replace("$0", "");
        let mut client = Client::start(&sandbox);
        client.open(name, &text);

        let place = client.place(name, &position(&text, with_cursor.find("$0").unwrap_or(0)));
        Self { client, sandbox, text, place }
    }

    fn ask(&mut self, method: &str) -> Value {
        self.client.request(&format!("textDocument/{method}"), self.place.clone())
    }

    /// The whole response to one of the server's commands.
    fn execute(&mut self, name: &str, stack: &str) -> Value {
        let command = json!({"command": format!("pulint.server.{name}"), "arguments": [self.client.uri(FILE), stack]});
        self.client.ask("workspace/executeCommand", command)
    }

    fn completions(&mut self) -> Vec<Value> {
        self.ask("completion")["items"].as_array().cloned().unwrap_or_default()
    }

    fn labels(&mut self) -> Vec<String> {
        self.completions().iter().map(|item| text(&item["label"]).to_owned()).collect()
    }

    fn hover(&mut self) -> String {
        text(&self.ask("hover")["contents"]["value"]).to_owned()
    }

    /// The program's body after an action.
    fn act(&mut self, title: &str) -> String {
        let actions = self.ask("codeAction");
        let Some(action) = items(&actions).iter().find(|action| text(&action["title"]).starts_with(title)) else {
            panic!("no {title:?} in {actions}");
        };
        apply(&self.text, &action["edit"]["changes"][self.client.uri(FILE)]).replacen(HEAD, "", 1)
    }

    /// Each location as `file:line`, from 1.
    fn places(&mut self, method: &str) -> Vec<String> {
        let mut places = Vec::new();
        for location in items(&self.ask(method)) {
            let line = number(&location["range"]["start"]["line"]) + 1;
            places.push(format!("{}:{line}", file_name(text(&location["uri"]))));
        }
        places
    }
}

fn file_name(uri: &str) -> &str {
    uri.rsplit('/').next().unwrap()
}
