//! The output formats, and what must never be in any of them.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_valid, items, number, read, root, run, text};

const FORMATS: [&str; 6] = ["text", "concise", "json", "github", "gitlab", "sarif"];

/// A YAML string with a quote, a line break, a workflow command, markup and a terminal's escape in it.
const AWKWARD_NAME: &str = r#""\"a\n::error::b %0A <i> \e[31m](x)""#;

#[test]
fn json_follows_its_schema_and_counts_columns_in_characters() {
    let sandbox = Sandbox::with_program("outputs:\n  \"é😀\": ${pulumi.Stack}\n");
    let report = sandbox.run("check --format json").json();
    assert_valid(&read(root().join("schemas/check-output.schema.json")), &report);

    let finding = &report["diagnostics"][0];
    let range = json!({"start": {"line": 4, "column": 18}, "end": {"line": 4, "column": 23}});
    let edit = json!({"path": "Pulumi.yaml", "range": range, "text": "stack"});
    assert_eq!(finding["range"], range);
    assert_eq!(finding["node"], "outputs.é😀");
    assert_eq!(finding["fix"], json!({"title": "Write `stack`", "safe": true, "edits": [edit]}));
}

#[test]
fn colour_is_for_those_who_want_it() {
    let sandbox = Sandbox::with_example("website-typos");
    sandbox.run("check").omits("\u{1b}");
    run(sandbox.command("check").env("CLICOLOR_FORCE", "1")).says("\u{1b}[");
    run(sandbox.command("check").env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")).omits("\u{1b}");
}

#[test]
fn users_text_stays_text_in_findings() {
    let sandbox = Sandbox::with_program(&format!(
        "\
resources:
  {AWKWARD_NAME}: {{}}
  b: {{type: cloud:sql:Database, name: {AWKWARD_NAME}}} # \u{1b}[2J
"
    ));
    for format in FORMATS {
        sandbox.run(&format!("check --format {format}")).exits(1).omits("\u{1b}").omits("\n::error::b");
    }

    let github = sandbox.run("check --format github").says("a%0A::error::b %250A");
    assert_eq!(github.out.lines().filter(|line| line.starts_with("::")).count(), 2);

    let gitlab = sandbox.run("check --format gitlab").json();
    assert!(text(&gitlab[0]["description"]).contains("\"a\n::error::b %0A <i>"));

    sandbox.run("check --format sarif").says(r"\\](x)");
}

#[test]
fn users_text_stays_text_in_plans() {
    let sandbox = Sandbox::with_program(&format!("resources:\n  {AWKWARD_NAME}: {{type: cloud:sql:Database}}\n"));
    sandbox.run("eval").omits("\u{1b}").omits("\n::error");
    sandbox.run("eval --format mermaid").says("#34;a#10;").omits("<i>");
}

/// Windows allows no colon in a name.
#[cfg(unix)]
#[test]
fn an_awkward_path_is_escaped() {
    let sandbox = Sandbox::new();
    sandbox.write_program("odd, 50%: dir/Pulumi.yaml", "resources:\n  a: {}\n");

    sandbox.run("check --format github").says("file=odd%2C 50%25%3A dir/Pulumi.yaml,line=4");
    sandbox.run("check --format sarif").says("odd%2C%2050%25%3A%20dir/Pulumi.yaml");
}

#[test]
fn sarif_meets_githubs_demands() {
    let log = sarif_from_below_the_repositorys_top();
    let rules = items(&log["runs"][0]["tool"]["driver"]["rules"]);
    let results = items(&log["runs"][0]["results"]);

    for rule in rules {
        for field in ["shortDescription", "fullDescription"] {
            assert!((1..=1024).contains(&text(&rule[field]["text"]).len()), "{rule}");
        }
        assert!(!text(&rule["help"]["text"]).is_empty());
    }

    assert_eq!(results.len(), 6);
    for result in results {
        let location = &result["locations"][0]["physicalLocation"];
        assert_eq!(location["artifactLocation"]["uri"], "infra/website-typos/Pulumi.yaml");
        assert_eq!(rules[number(&result["ruleIndex"])]["id"], result["ruleId"]);
        assert!(result["partialFingerprints"]["pulint/v1"].is_string());
        assert_eq!(result["partialFingerprints"].get("primaryLocationLineHash"), None);
    }
}

#[test]
fn braces_in_a_sarif_message_are_no_placeholder() {
    let sandbox = Sandbox::with_program("resources:\n  'a{0}': {}\n");
    sandbox.run("check --format concise").says("`a{0}`");
    sandbox.run("check --format sarif").says("`a{{0}}`");
}

#[test]
#[ignore = "needs the official schema's path in SARIF_SCHEMA"]
fn sarif_follows_the_official_schema() {
    let path = std::env::var_os("SARIF_SCHEMA").expect("SARIF_SCHEMA is not set");
    // Its pattern for languages has a stray bracket, and is no valid regex.
    let schema = read(path).replace("{2}]?$", "{2}$");

    assert_valid(&schema, &sarif_from_below_the_repositorys_top());
}

fn sarif_from_below_the_repositorys_top() -> Value {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("corpus"), "infra");
    sandbox.commit();

    let project = sandbox.path.join("infra/website-typos");
    run(sandbox.command("check --format sarif").current_dir(project)).exits(1).json()
}

#[test]
fn no_output_repeats_a_flagged_value() {
    let sandbox = Sandbox::with_program(
        r#"config:
  token: {type: string, secret: true}
variables:
  pass: hunter2-hunter2
resources:
  db:
    type: cloud:sql:Database
    properties: {password: "${pass}", engine_version: 15.10} # was hunter2-hunter2
  pin:
    type: cloud:sql:Database
    properties:
      password: 9.170
      engineVersion: 1.50
  broken:
    type: cloud:sql:Database
    properties:
      password: in-a-broken: line
outputs:
  url: postgres://app:${pass}@db/${token}
  encoded: {fn::toBase64: "${pass}"}
  marked: [{fn::secret: under-the-mark}, "${pulumi.stak}"]
"#,
    );
    let stack = "config: {token: stored-in-clear, cloud:apiToken: provider-token, cloud:regoin: north}\n";
    sandbox.write("Pulumi.dev.yaml", stack);
    let values = ["hunter2", "aHVudGVy", "9.17", "in-a-broken", "stored-in-clear", "provider-token", "under-the-mark"];

    let mut commands = vec!["check --diff --unsafe-fixes".to_owned()];
    commands.extend(FORMATS.map(|format| format!("check --format {format}")));
    commands.extend(["text", "json", "mermaid"].map(|format| format!("eval --format {format}")));

    for arguments in commands {
        let mut ran = sandbox.run(&arguments).exits(1);
        for value in values {
            ran = ran.omits(value);
        }
    }
}
