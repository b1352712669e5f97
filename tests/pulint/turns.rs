//! A program so large that its stacks are evaluated in turns. That must change no finding.

use serde_json::json;

use crate::support::case::small_schemas;
use crate::support::lsp::{Client, position};
use crate::support::{HEAD, Sandbox, text};

const STACKS: usize = 12;

const PROGRAM: &str = "\
config:
  bucket: {type: string}
  settings: {type: object}
  index: {type: integer, default: 0}
  rare: {type: string}
resources:
  files:
    type: aws:s3:Bucket
    properties:
      bucket: ${bucket}
      forceDestory: true
  database:
    type: postgresql:Role
    properties:
      password: ${settings.word}
outputs:
  stack: ${pulumi.stack}
  rare: ${rare}
  inSome: ${settings.late}
  inNone: ${settings.never}
  picked: {fn::select: ['${index}', [a, b]]}
  inAll: {fn::select: [2, ['${pulumi.stack}']]}
";

/// Each stack builds 16 MB of text, so that a turn has room for two or three.
fn large_project() -> Sandbox {
    let mut ballast = "variables:\n  v0: ${pulumi.stack}-pad\n".to_owned();
    for number in 0..19 {
        ballast += &format!("  v{}: ${{v{number}}}${{v{number}}}\n", number + 1);
    }

    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write("Pulumi.yaml", format!("{HEAD}{PROGRAM}{ballast}"));
    for number in 0..STACKS {
        let bucket = if number % 10 == 1 { "shared".into() } else { format!("own-{number}") };
        let late = if number == 9 { ", late: a" } else { "" };
        let mut config = format!("config:\n  bucket: {bucket}\n  settings: {{word: Zq{number}x7Lp2w{late}}}\n");
        if number % 5 == 3 {
            config += "  index: 2\n";
        } else {
            config += "  rare: a\n";
        }
        sandbox.write(format!("Pulumi.s{number:02}.yaml"), config);
    }
    sandbox
}

#[track_caller]
fn same_messages_as_at_once(sandbox: &Sandbox) -> Vec<String> {
    let in_turns = sandbox.run("check --format json").exits(1).diagnostics();
    // To prove a fix, all stacks are held at once. None of these findings has a safe one.
    let at_once = sandbox.run("check --format json --fix").exits(1).diagnostics();
    assert_eq!(in_turns, at_once);
    in_turns.iter().map(|each| text(&each["message"]).to_owned()).collect()
}

fn count(messages: &[String], words: &str) -> usize {
    messages.iter().filter(|message| message.contains(words)).count()
}

#[test]
fn the_findings_are_those_of_all_stacks_at_once() {
    let messages = same_messages_as_at_once(&large_project());
    let count = |words| count(&messages, words);
    assert_eq!(count("in the stacks `s01` and `s11`"), 1, "{messages:#?}");
    assert_eq!(count("stacks `s03` and `s08`"), 2, "{messages:#?}");
    assert_eq!([count("`never`"), count("`late`"), count("`forceDestory`")], [1, 0, 1], "{messages:#?}");
}

#[test]
fn a_secret_of_a_late_stack_is_hidden() {
    let sandbox = large_project();
    sandbox.write("Pulumi.s11.yaml", "config: {bucket: own, rare: a, index: one, settings: {word: Yk4x7Lp2w}}\n");
    let ran = sandbox.run("check").says("index: one, settings");
    assert!(!ran.out.contains("x7Lp2w"), "{}", ran.out);
}

#[test]
fn the_editor_shows_the_values_of_a_late_stack() {
    let sandbox = large_project();
    let program = sandbox.read("Pulumi.yaml");
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &program);
    client.diagnostics("Pulumi.yaml");

    let choice = json!({"command": "pulint.server.selectStack", "arguments": [client.uri("Pulumi.yaml"), "s10"]});
    client.request("workspace/executeCommand", choice);
    let place = client.place("Pulumi.yaml", &position(&program, program.find("bucket}").unwrap()));
    assert!(client.request("textDocument/hover", place).to_string().contains("own-10"));
}

#[test]
fn a_name_that_two_resources_take_in_different_turns_is_told_once() {
    let sandbox = large_project();
    let second = "resources:\n  logs: {type: 'aws:s3:Bucket', properties: {bucket: 'logs-${pulumi.stack}'}}\n";
    sandbox.write("Pulumi.yaml", sandbox.read("Pulumi.yaml").replace("resources:\n", second));
    sandbox.write("Pulumi.s11.yaml", "config: {bucket: logs-s00, rare: a, settings: {word: a}}\n");

    let messages = same_messages_as_at_once(&sandbox);
    assert_eq!(count(&messages, "in the stacks `s00` and `s11`"), 1, "{messages:#?}");
}

#[test]
fn a_limit_that_a_late_stack_passes_hides_no_fault_of_the_stacks_after_it() {
    let sandbox = large_project();
    let copies: String = (0..20).map(|number| format!("  copy{number}: ${{v19}}\n")).collect();
    let program = sandbox.read("Pulumi.yaml").replace("outputs:\n", &format!("outputs:\n{copies}"));
    // Past a limit, nothing tells which reads are optional.
    sandbox.write("Pulumi.yaml", program.replace("settings.late", "bucket").replace("settings.never", "bucket"));
    sandbox.write("Pulumi.s06-whose-name-is-long.yaml", "config: {bucket: own, rare: a, settings: {word: a}}\n");

    let messages = same_messages_as_at_once(&sandbox);
    assert_eq!(count(&messages, "the limit of 256 MiB"), 1, "{messages:#?}");
    assert_eq!(count(&messages, "`rare` is not set in stacks `s03` and `s08`"), 1, "{messages:#?}");
}

#[test]
fn one_note_stands_for_the_findings_that_all_turns_leave_out() {
    let sandbox = large_project();
    let reads: String = (0..2600).map(|number| format!("  o{number}: {{fn::select: ['${{index}}', []]}}\n")).collect();
    sandbox.write("Pulumi.yaml", sandbox.read("Pulumi.yaml").replace("outputs:\n", &format!("outputs:\n{reads}")));
    for number in 0..STACKS + 3 {
        let config = format!("config: {{bucket: own-{number}, rare: a, index: {number}, settings: {{word: a}}}}\n");
        sandbox.write(format!("Pulumi.s{number:02}.yaml"), config);
    }

    let ran = sandbox.run("check --format concise --select not-checked");
    assert_eq!(ran.out.matches("`evaluation-error` has passed the limit").count(), 1, "{}", ran.out);
}
