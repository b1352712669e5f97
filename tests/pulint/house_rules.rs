//! House rules in each command and format. What they find in a program is in `tests/cases/house-rules.md`.

mod logic;

use serde_json::json;

use crate::support::case::{assert_all_hold, cases_in, small_schemas};
use crate::support::lsp::Client;
use crate::support::{Sandbox, assert_valid, items, read, root};

const SETTINGS: &str = "\
house-rules:
  team-tag:
    types: [aws:s3:Bucket]
    level: error
    message: Name the owning team in a Team tag.
    inputs: {required: [tags], properties: {tags: {required: [Team]}}}
  protected:
    types: [aws:s3:Bucket]
    options: {required: [protect]}
";

const PROGRAM: &str = "\
resources:
  logs:
    type: aws:s3:Bucket
outputs:
  release: 1.30
";

fn repository() -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write(".pulint.yml", SETTINGS).write_program("Pulumi.yaml", PROGRAM);
    sandbox
}

#[test]
fn the_examples_in_the_docs_hold() {
    let mut examples = cases_in(&root().join("docs/house-rules.md"));
    examples.retain(|example| !example.files.is_empty());
    assert_eq!(examples.len(), 4);
    assert_all_hold(&examples, &small_schemas());
    for example in &examples {
        assert_valid(
            &read(root().join("schemas/settings.schema.json")),
            &serde_yaml::from_str(&example.files[".pulint.yml"]).unwrap(),
        );
    }
}

#[test]
fn they_are_selected_by_name_or_all_together() {
    let sandbox = repository();
    let found = |flags: &str| sandbox.run(&format!("check --format json {flags}")).findings();
    assert_eq!(found("--select house"), ["Pulumi.yaml:4 house/protected", "Pulumi.yaml:4 house/team-tag"]);
    assert_eq!(found("--select house --ignore house/protected"), ["Pulumi.yaml:4 house/team-tag"]);
    assert!(found("--ignore house").iter().all(|finding| !finding.contains("house")));

    sandbox.run("check --statistics").exits(1).says("1  error    house/team-tag");
    sandbox.run("check --select house/taem-tag").exits(2).says("did you mean `house/team-tag`?");
    sandbox.write(".pulint.yml", format!("{SETTINGS}rules: {{house: 'off', house/protected: note}}\n"));
    sandbox.run("check").exits(0).says("note[house/protected]").omits("team-tag");
}

#[test]
fn a_faulty_rule_is_told_to_whoever_relies_on_it() {
    let sandbox = repository();
    sandbox.replace(".pulint.yml", "required: [tags]", "requird: [tags]");
    for command in ["check --select house/team-tag", "eval", "check --write-baseline baseline.json"] {
        sandbox.run(command).exits(1).says("invalid-house-rule").says(".pulint.yml:6");
    }
    sandbox.run("explain house/team-tag").exits(2).says("has a fault");

    sandbox.write(".pulint.yml", "house-rules: [team-tag]\n");
    sandbox.run("check").exits(1).says("`house-rules` must be a mapping").says("Checked 1 project");
}

#[test]
fn a_baseline_keeps_a_faulty_rules_entries_and_drops_a_removed_ones() {
    let sandbox = repository();
    sandbox.run("check --write-baseline baseline.json").exits(0);
    sandbox.run("check --baseline baseline.json").exits(0).omits("house/").omits("stale");

    sandbox.replace(".pulint.yml", "level: error", "level: fatal");
    sandbox.run("check --write-baseline baseline.json").exits(1);
    assert!(sandbox.read("baseline.json").contains("house/team-tag"));

    sandbox.write(".pulint.yml", "");
    sandbox.run("check --baseline baseline.json").exits(0).says("2 stale findings");
    sandbox.run("check --write-baseline baseline.json").exits(0);
    assert!(!sandbox.read("baseline.json").contains("house/"));
}

#[test]
fn the_owners_sentence_stays_text_in_every_format() {
    let sandbox = repository();
    sandbox.replace(".pulint.yml", "Name the owning team in a Team tag.", r#""See [it](x) {0} 5%\n::error::\e[2J""#);
    for format in ["text", "concise", "json", "github", "gitlab", "sarif"] {
        sandbox
            .run(&format!("check --format {format}"))
            .exits(1)
            .says("house/team-tag")
            .omits("\x1b")
            .omits("\n::error::");
    }
    sandbox.run("explain house/team-tag").exits(0).omits("\x1b");
    assert_valid(&read(root().join("schemas/check-output.schema.json")), &sandbox.run("check --format json").json());

    let log = sandbox.run("check --format sarif --select house/team-tag").json();
    let run = &log["runs"][0];
    let rule = &items(&run["tool"]["driver"]["rules"])[run["results"][0]["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(rule["id"], "house/team-tag");
    assert_eq!(rule["defaultConfiguration"]["level"], "error");
    assert_eq!(rule["help"], json!({"text": "See \\[it\\](x) {{0}} 5% ::error::\x1b\\[2J"}));
}

#[test]
fn explain_shows_the_rule_as_it_is_written() {
    let sandbox = repository();
    let explained = sandbox.run("explain house/team-tag").exits(0).omits("protected");
    explained.says("house/team-tag (error)").says(".pulint.yml:2").says("tags: {required: [Team]}");
    sandbox.run("explain house").exits(0).says("house/team-tag").says("house/protected (warning)");
    sandbox.run("explain house/team-tga").exits(2).says("did you mean `house/team-tag`?");
}

#[test]
fn a_dry_run_applies_them_to_its_stack() {
    let sandbox = repository();
    sandbox.replace(".pulint.yml", "level: error", "level: error\n    stacks: [prod]");
    sandbox.run("eval --stack prod").exits(1).says("Name the owning team in a Team tag. `logs` lacks `tags`");
    sandbox.run("eval --stack dev").exits(0).omits("team-tag");
}

#[test]
fn a_fix_that_brings_a_breach_to_light_is_still_made() {
    let sandbox = repository();
    sandbox.write_program(
        "Pulumi.yaml",
        "resources:\n  logs:\n    type: aws:s3:Bucket\n    properties:\n      Tags: {A: b}\n",
    );
    sandbox.run("check").omits("team-tag");
    sandbox.run("check --fix").exits(1).says("1 fixed").says("lacks `Team`");
}

#[test]
fn the_editor_follows_the_settings_as_they_are_typed() {
    let sandbox = repository();
    sandbox.write_program("Pulumi.yaml", "resources:\n  logs: {type: aws:s3:Bucket}\n");
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &sandbox.read("Pulumi.yaml"));
    client.await_rules("Pulumi.yaml", &["house/protected", "house/team-tag"]);

    client.open(".pulint.yml", SETTINGS);
    client.change(".pulint.yml", json!({"text": SETTINGS.replace("[protect]", "[protekt]")}));
    client.await_rules("Pulumi.yaml", &["house/team-tag"]);
    client.await_rules(".pulint.yml", &["invalid-house-rule"]);

    client.change(".pulint.yml", json!({"text": ""}));
    client.await_rules("Pulumi.yaml", &[]);
    client.await_rules(".pulint.yml", &[]);
}

#[test]
fn the_editor_shows_a_faulty_rule_with_no_project_open() {
    let sandbox = repository();
    let mut client = Client::start(&sandbox);
    client.open(".pulint.yml", &SETTINGS.replace("level: error", "level: fatal"));
    client.await_rules(".pulint.yml", &["invalid-house-rule"]);
    client.change(".pulint.yml", json!({"text": SETTINGS}));
    client.await_rules(".pulint.yml", &[]);
}

#[test]
fn a_diff_fails_on_a_breach_and_still_compares() {
    let sandbox = repository();
    sandbox.commit();
    sandbox.replace("Pulumi.yaml", "outputs:", "  queue: {type: aws:sqs:Queue}\noutputs:");
    let ran = sandbox.run("diff --format json").exits(1).says("house/team-tag");
    assert!(ran.json()["stacks"][0]["changes"].to_string().contains("queue"));
    assert_eq!(ran.json()["stacks"][0]["warnings"], json!([]));
}

#[test]
fn a_rule_that_would_take_exponential_time_is_given_up_aloud() {
    let doubling = |level: usize| {
        let next = json!({"$ref": format!("#/$defs/{}", level + 1)});
        (level.to_string(), if level < 60 { json!({"allOf": [next, next]}) } else { json!({"required": ["tags"]}) })
    };
    let inputs = json!({"$ref": "#/$defs/0", "$defs": (0..=60).map(doubling).collect::<serde_json::Value>()});

    let sandbox = repository();
    sandbox.write(".pulint.yml", json!({"house-rules": {"slow": {"types": ["*"], "inputs": inputs}}}).to_string());
    sandbox.run("check --format concise").exits(0).says("takes too many steps");
}

#[test]
fn a_type_is_found_in_the_schema_by_any_spelling() {
    let sandbox = repository();
    let check = |types: &str| {
        sandbox.write(".pulint.yml", format!("house-rules:\n  a: {{types: [{types}], inputs: false}}\n"));
        sandbox.run("check --select invalid-house-rule")
    };
    check("'random:index:*', 'random:Random*', 'aws:S3/b*:bucket', 'aws:s3:*ucket', aws:s3:Bucket").says("no findings");
    check("'aws:s3:*Queue'").says("matches no resource type");
}
