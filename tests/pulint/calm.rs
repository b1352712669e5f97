//! What the editor shows while a program is being typed.

use serde_json::{Value, json};

use crate::support::case::small_schemas;
use crate::support::lsp::{Client, apply, position};
use crate::support::{HEAD, Sandbox, items, text};

const FILE: &str = "Pulumi.yaml";

struct Typist {
    client: Client,
    sandbox: Sandbox,
    content: String,
    cursor: usize,
}

impl Typist {
    /// The cursor starts at `$0`.
    fn new(body: &str) -> Self {
        let marked = format!("{HEAD}{body}");
        let content = marked.replace("$0", "");
        let sandbox = Sandbox::with_schemas(&small_schemas());
        let mut client = Client::start(&sandbox);
        client.open(FILE, &content);
        client.diagnostics(FILE);
        Self { client, sandbox, content, cursor: marked.find("$0").unwrap() }
    }

    /// Gives the rules that are shown right after the edit.
    fn insert(&mut self, typed: &str) -> Vec<String> {
        let at = position(&self.content, self.cursor);
        self.content.insert_str(self.cursor, typed);
        self.cursor += typed.len();
        self.client.change(FILE, json!({"range": {"start": at, "end": at}, "text": typed}));
        self.client.diagnostics(FILE).iter().map(|each| text(&each["code"]).to_owned()).collect()
    }

    #[track_caller]
    fn type_showing(&mut self, keys: &str, rules: &[&str]) {
        for key in keys.chars() {
            assert_eq!(self.insert(&key.to_string()), rules, "{}", self.content);
        }
    }

    fn await_findings_of_check(&mut self) -> Vec<Value> {
        let checked = self.sandbox.write(FILE, &self.content).run("check --format json").diagnostics();
        let rules: Vec<_> = checked.iter().map(|each| text(&each["rule"])).collect();
        self.client.await_rules(FILE, &rules);
        checked
    }

    fn ask(&mut self, method: &str) -> Value {
        let mut place = self.client.place(FILE, &position(&self.content, self.cursor));
        if method == "inlayHint" {
            place["range"] = json!({"start": position("", 0), "end": position(&self.content, self.content.len())});
        }
        self.client.request(&format!("textDocument/{method}"), place)
    }
}

const PASSWORD: &str = "  key:\n    type: random:RandomPassword\n    properties:\n      length: 24";

#[test]
fn no_keystroke_of_a_correct_resource_shows_a_finding() {
    for rest in ["", "\n  pet:\n    type: random:RandomPet\noutputs:\n  name: ${pet.id}\n"] {
        let mut typist = Typist::new(&format!("resources:\n  first:\n    type: random:RandomPet\n$0{rest}"));
        typist.type_showing(PASSWORD, &[]);
        typist.type_showing(
            "\n  next:\n    type: random:RandomPet\n    properties:\n      keepers: {pet: \"${first.id}\"}",
            &[],
        );
        assert!(typist.await_findings_of_check().is_empty());
    }
}

#[test]
fn what_is_left_unfinished_shows_after_a_pause_and_then_stays_until_it_is_mended() {
    let mut typist = Typist::new("resources:\n  pet: {type: random:RandomPet}\n$0");
    typist.type_showing("  key:\n    type: random:RandomPassword", &[]);
    assert_eq!(typist.await_findings_of_check()[0]["rule"], "missing-property");

    typist.type_showing("\n    properties:\n      length: ", &["missing-property"]);
    typist.type_showing("24", &[]);
}

#[test]
fn moving_on_shows_what_was_left_behind() {
    let mut typist = Typist::new("outputs:\n  a: $0\n  b: 1\n  c: 2");
    typist.type_showing("${nope}", &[]);

    typist.cursor = typist.content.len();
    typist.type_showing("3", &["undefined-reference"]);
}

#[test]
fn a_replaced_text_is_not_held_back() {
    let mut typist = Typist::new("outputs:\n  a: $0\n");
    typist.type_showing("${nope}", &[]);

    typist.client.change(FILE, json!({"text": typist.content}));
    assert_eq!(typist.client.diagnostics(FILE)[0]["code"], "undefined-reference");
}

#[test]
fn findings_that_a_broken_line_hides_stay_and_move_with_their_lines() {
    let mut typist = Typist::new("outputs:\n  a: 1$0\nvariables:\n  spare: 1\n");
    typist.type_showing("\n  b: [\"${pulumi.stack}\", 1", &["unused-declaration"]);

    let shown = typist.client.diagnostics(FILE);
    assert_eq!(shown[0]["range"]["start"], position(&typist.content, typist.content.find("spare").unwrap()));
    typist.type_showing("]", &["unused-declaration"]);
}

#[test]
fn a_scaffold_waits_while_its_first_blank_is_filled() {
    let mut typist = Typist::new("resources:\n  pet: {type: random:RandomPet}\n$0\n");
    assert!(typist.insert("  k:\n    type: random:RandomPassword\n    properties:\n      length: x").is_empty());

    typist.cursor = typist.content.find("k:").unwrap() + 1;
    typist.type_showing("ey", &[]);
    assert_eq!(typist.await_findings_of_check()[0]["rule"], "type-mismatch");
}

#[test]
fn a_reference_that_ends_in_a_dot_is_advised_to_go_on() {
    let mut typist = Typist::new("resources:\n  pet:\n    type: random:RandomPet\noutputs:\n  a: x-${pet.}$0\n");
    assert!(text(&typist.client.diagnostics(FILE)[0]["message"]).ends_with("write `${pet.id}`"));

    let edits = &typist.ask("codeAction")[0]["edit"]["changes"][typist.client.uri(FILE)];
    assert!(apply(&typist.content, edits).ends_with("x-${pet.id}\n"));
}

#[test]
fn an_unused_declaration_fades_and_can_be_removed() {
    let mut typist = Typist::new("variables:\n  spare$0:\n    - 1\n  kept: 2\noutputs:\n  a: ${kept}\n");
    assert_eq!(typist.client.diagnostics(FILE)[0]["tags"], json!([1]));

    let edits = &typist.ask("codeAction")[0]["edit"]["changes"][typist.client.uri(FILE)];
    assert_eq!(apply(&typist.content, edits), format!("{HEAD}variables:\n  kept: 2\noutputs:\n  a: ${{kept}}\n"));
}

#[test]
fn unsafe_fixes_remove_only_what_is_surely_unused() {
    let misspelt = "variables:\n  domain: a\noutputs:\n  a: ${domian}\n";
    let commented = "variables:\n  a: 1 # for later\n";
    let for_component = "packages:\n  parts: ./parts\nconfig:\n  size: 3\nresources:\n  a: {type: parts:Site}\n";
    let cases = [
        (
            "config:\n  size: {default: 1}\nvariables:\n  a: |\n    text\n  b: ${a}\n  c: 3\noutputs:\n  d: 4\n",
            "outputs:\n  d: 4\n",
        ),
        (misspelt, &misspelt.replace("domian", "domain")),
        (commented, commented),
        (for_component, for_component),
    ];
    for (before, after) in cases {
        let sandbox = Sandbox::with_program(before);
        sandbox.run("check --fix --unsafe-fixes");
        assert_eq!(sandbox.read(FILE), format!("{HEAD}{after}"));
    }
}

#[test]
fn a_key_with_a_dot_is_used_where_its_object_is_read() {
    let sandbox = Sandbox::with_program("config:\n  db.host: {type: string, default: a}\noutputs:\n  a: ${db.host}\n");
    assert_eq!(sandbox.findings(), [""; 0]);
}

#[test]
fn a_string_has_one_hint_with_its_whole_value_unless_hints_are_off() {
    let mut typist = Typist::new(
        "\
variables:
  host: example.com
  port: 80$0
  token: {fn::secret: hunter2hunter2}
resources:
  pet: {type: random:RandomPet}
outputs:
  url: https://${host}:${port}/
  login: ${host}?${token}
  later: ${host}-${pet.id}
  hidden:
    fn::secret: swordfish-${port}
  script: |
    cd /
    ping ${host}
",
    );
    let hints = typist.ask("inlayHint");
    let labels: Vec<_> = items(&hints).iter().map(|hint| text(&hint["label"])).collect();
    assert_eq!(labels, ["\"https://example.com:80/\"", "[secret]", "[secret]", "\"example.com\""]);
    assert_eq!(hints[0]["position"], position(&typist.content, typist.content.find("\n  login").unwrap()));

    typist.client.notify("workspace/didChangeConfiguration", json!({"settings": {"pulint": {"inlayHints": false}}}));
    assert_eq!(typist.ask("inlayHint"), json!([]));
}
