//! A large project, in which a keystroke judges the declarations that it touches, and a pause the rest.

use serde_json::{Value, json};

use crate::support::case::small_schemas;
use crate::support::lsp::{Client, position};
use crate::support::{HEAD, Sandbox, items, number, text};

pub const FILE: &str = "Pulumi.yaml";
const PROD: &str = "Pulumi.prod.yaml";

/// It draws a finding of each kind that one stack or declaration alone would word differently, or not give.
const PROGRAM: &str = "\
config:
  domain: {type: string}
  index: {type: integer}
resources:
  first: {type: cloud:storage:Bucket, name: same}
  second: {type: cloud:storage:Bucket, name: same}
outputs:
  typed: ${pulumi.stack}-
  domain: ${domain}
  inAll: ${pulumi.stak}
  inChosenAndOther: {fn::select: ['${index}', [a, b]]}
  inOther: {fn::select: ['${index}', [a, b, c]]}
  # pulint: ignore[lossy-scalar]
  unused: a
  # pulint: ignore[evaluation-error]
  silenced: {fn::select: ['${index}', [a, b, c]]}
";

/// Its stacks are `dev`, `prod` and `test`.
pub fn large_project() -> Sandbox {
    let padding = format!("# {}\n", "-".repeat(100)).repeat(300);
    let sandbox = Sandbox::new();
    sandbox.write(FILE, format!("{HEAD}{PROGRAM}{padding}"));
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:index: 2\n");
    sandbox.write(PROD, "config:\n  demo:index: 3\n  demo:domain: a\n  demo:stray: a\n");
    sandbox.write("Pulumi.test.yaml", "config:\n  demo:index: 2\n");
    sandbox
}

struct Editor {
    client: Client,
    sandbox: Sandbox,
    content: String,
}

impl Editor {
    fn new() -> Self {
        let sandbox = large_project();
        let content = sandbox.read(FILE);
        let mut client = Client::start(&sandbox);
        client.open(FILE, &content);
        let mut editor = Self { client, sandbox, content };
        editor.await_findings_of_check();
        editor
    }

    /// Gives the first findings of the new text.
    fn replace(&mut self, old: &str, new: &str) -> Vec<Value> {
        let start = self.content.find(old).unwrap();
        let range = json!({"start": position(&self.content, start), "end": position(&self.content, start + old.len())});
        self.content.replace_range(start..start + old.len(), new);
        self.client.heard.clear();
        self.client.change(FILE, json!({"range": range, "text": new}));
        self.client.diagnostics(FILE)
    }

    fn await_findings_of_check(&mut self) {
        let checked = self.sandbox.write(FILE, &self.content).run("check --format json").diagnostics();
        let in_file = checked.iter().filter(|each| each["path"] == FILE);
        let wanted: Vec<_> = in_file.map(|each| (text(&each["rule"]), text(&each["message"]))).collect();

        let uri = self.client.uri(FILE);
        self.client.wait_for(|message| {
            let shown = || items(&message["params"]["diagnostics"]).iter().map(rule_and_message);
            message["params"]["uri"] == uri && shown().eq(wanted.iter().copied())
        });
    }

    fn ask_at(&mut self, method: &str, word: &str) -> Value {
        let place = self.client.place(FILE, &position(&self.content, self.content.find(word).unwrap()));
        self.client.request(&format!("textDocument/{method}"), place)
    }
}

fn rule_and_message(diagnostic: &Value) -> (&str, &str) {
    (text(&diagnostic["code"]), text(&diagnostic["message"]).lines().next().unwrap())
}

/// All that the user sees of each, with its line moved down.
fn looks(diagnostics: &[Value], lines: usize) -> Vec<Value> {
    let look =
        |each: &Value| json!([number(&each["range"]["start"]["line"]) + lines, each["severity"], each["message"]]);
    diagnostics.iter().map(look).collect()
}

#[test]
fn what_other_stacks_drew_moves_with_the_text_and_keeps_its_words() {
    let mut editor = Editor::new();
    let at_rest = editor.client.diagnostics(FILE);
    let all = json!(at_rest).to_string();
    for words in ["not set in stacks `dev` and `test`", "in stack `prod`", "here to ignore", "already the name"] {
        assert!(all.contains(words), "no {words} in {all}");
    }

    for lines in 1..4 {
        assert_eq!(looks(&editor.replace("config:", "\nconfig:"), 0), looks(&at_rest, lines));
        for (old, new) in [
            ("}-", "}-a"),
            ("same}\noutputs", "same} \noutputs"),
            (" \noutputs", "\noutputs"),
            ("inOther:", "inOther: "),
        ] {
            assert_eq!(looks(&editor.replace(old, new), 0), looks(&at_rest, lines), "{new}");
        }

        // This is answered once all stacks are judged, and that must change nothing in any file.
        editor.ask_at("codeAction", "name");
        assert_eq!(editor.client.heard.len(), 1, "{:?}", editor.client.heard);
    }
}

#[test]
fn findings_and_their_related_places_move_whichever_way_lines_end() {
    for newline in ["\n", "\r\n", "\r"] {
        let sandbox = large_project();
        let program = sandbox.read(FILE);
        let longer = program.replace("  index:", "\n  index:").replace('\n', newline);
        let first_findings_of = |texts: &[&str]| {
            let mut client = Client::start(&sandbox);
            client.open(FILE, texts[0]);
            for text in &texts[1..] {
                client.diagnostics(FILE);
                client.change(FILE, json!({"text": text}));
            }
            client.diagnostics(FILE)
        };

        let at_rest = first_findings_of(&[&longer]);
        assert!(json!(at_rest).to_string().contains("relatedInformation"));
        assert_eq!(first_findings_of(&[&program.replace('\n', newline), &longer]), at_rest, "{newline:?}");
    }
}

#[test]
fn the_findings_of_lines_that_are_typed_over_go_with_them() {
    let mut editor = Editor::new();
    let both = &PROGRAM[PROGRAM.find("  first:").unwrap()..PROGRAM.find("\noutputs:").unwrap()];
    let rest = editor.replace(both, "  only: {type: cloud:storage:Bucket}");
    assert!(!json!(rest).to_string().contains("already the name"), "{rest:?}");
}

#[test]
fn an_edit_in_another_project_brings_back_no_findings_of_an_older_text() {
    const OTHER: &str = "other/Pulumi.yaml";
    let sandbox = large_project();
    let mut client = Client::start(&sandbox);
    for (name, content) in [(PROD, sandbox.read(PROD)), (OTHER, HEAD.to_owned())] {
        client.open(name, &content);
        client.diagnostics(name);
    }

    client.all_at_once(|client| {
        client.open(FILE, HEAD);
        client.change(OTHER, json!({"text": format!("{HEAD}# edited\n")}));
    });
    assert_eq!(json!(client.diagnostics(FILE)), json!([]));
}

#[test]
fn a_file_that_is_reopened_at_once_gets_its_findings_again() {
    let Editor { mut client, content, sandbox: _kept } = Editor::new();
    let at_rest = client.diagnostics(FILE);
    client.heard.clear();

    client.all_at_once(|client| {
        client.close(FILE);
        let document = json!({"uri": client.uri(FILE), "languageId": "yaml", "version": 0, "text": content});
        client.notify("textDocument/didOpen", json!({"textDocument": document}));
    });
    assert_eq!(client.diagnostics(FILE), at_rest);
}

#[test]
fn a_save_does_not_cost_the_fixes_that_wait_for_the_pause() {
    let mut editor = Editor::new();
    editor.replace("}-", "}-a");
    let mut place = editor.client.place(FILE, &position(&editor.content, editor.content.find("inOther").unwrap()));
    place["context"]["triggerKind"] = 2.into();

    let id = editor.client.start_request("textDocument/codeAction", place);
    editor.client.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.client.uri(FILE)}}));
    assert!(editor.client.response(id).to_string().contains("Ignore `"));
}

#[test]
fn a_keystroke_brings_only_what_the_whole_check_gives_and_the_rest_follows() {
    let mut editor = Editor::new();
    let added = "  new: ${pulumi.projec}\n  # pulint: ignore[deprecated]\n  typed:";
    editor.content = editor.content.replace("  typed:", added);
    editor.client.heard.clear();
    editor.client.change(FILE, json!({"text": editor.content}));

    editor.await_findings_of_check();
    let [first, last] = &editor.client.heard[..] else { panic!("{:?}", editor.client.heard) };
    let [first, last] = [first, last].map(|message| looks(items(&message["params"]["diagnostics"]), 0));
    assert!(json!(first).to_string().contains("projec`") && first.len() < last.len(), "{first:?}");
    assert!(first.iter().all(|each| last.contains(each)), "{first:?}");
}

#[test]
fn what_is_mended_goes_at_once_whichever_stack_drew_it() {
    let mut editor = Editor::new();
    let rest = editor.replace("[a, b, c]", "[a, b, c, d]");
    assert_eq!(json!(rest).to_string().matches("in stack `prod`").count(), 1);
    editor.await_findings_of_check();
}

#[test]
fn what_an_edit_does_to_other_declarations_follows_at_the_pause() {
    let mut editor = Editor::new();
    assert!(json!(editor.replace("name: same", "name: other")).to_string().contains("already the name"));
    editor.await_findings_of_check();
    assert!(!json!(editor.client.diagnostics(FILE)).to_string().contains("already the name"));
}

#[test]
fn a_draft_withholds_what_only_another_declaration_shows_to_be_secret() {
    let padding = format!("# {}\n", "-".repeat(100)).repeat(700);
    let body = "variables:\n  word: swordfish\nresources:\n  role: {type: postgresql:Role, properties: {password: '${word}'}}\n";
    let program = format!("{HEAD}{body}  queue: {{type: aws:sqs:Queue}}\n{padding}");
    let sandbox = Sandbox::with_schemas(&small_schemas());
    let mut client = Client::start(&sandbox);
    client.open(FILE, &program);
    client.diagnostics(FILE);

    client.change(FILE, json!({"text": program.replace("Queue", "Queue, properties: {delaySeconds: '${word}'}")}));
    let found = json!(client.diagnostics(FILE)).to_string();
    assert!(found.contains("type-mismatch") && !found.contains("swordfish"), "{found}");
}

#[test]
fn choosing_another_stack_changes_no_finding() {
    let mut editor = Editor::new();
    let at_rest = editor.client.diagnostics(FILE);
    for stack in ["prod", "test", "dev"] {
        let params = json!({"command": "pulint.server.selectStack", "arguments": [editor.client.uri(FILE), stack]});
        assert_eq!(editor.client.request("workspace/executeCommand", params)["stacks"], json!(["dev", "prod", "test"]));
        assert!(editor.ask_at("hover", "stack}").to_string().contains(&format!("In stack `{stack}`")));

        assert_eq!(looks(&editor.replace("}-", "}-a"), 0), looks(&at_rest, 0));
        assert!(editor.ask_at("hover", "stack}").to_string().contains(&format!("In stack `{stack}`")));
        assert_eq!(editor.client.heard.len(), 1, "{:?}", editor.client.heard);
    }
}

#[test]
fn fixes_and_renames_right_after_a_keystroke_know_every_stack() {
    let mut editor = Editor::new();
    editor.replace("}-", "}-a");
    assert!(editor.ask_at("codeAction", "inOther").to_string().contains("Ignore `"));

    editor.replace("}-", "}-a");
    assert!(editor.ask_at("rename", "domain")["changes"][editor.client.uri(PROD)].is_array());
}
