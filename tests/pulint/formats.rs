//! The output formats, and what must never be in any of them.

use serde_json::json;

use crate::support::{HEAD, Sandbox, assert_valid, root, run, skip, text};

const FORMATS: [&str; 6] = ["text", "concise", "json", "github", "gitlab", "sarif"];

#[test]
fn json_follows_its_schema_and_counts_columns_in_characters() {
    let sandbox = Sandbox::with_program("outputs:\n  \"é😀\": ${pulumi.Stack}\n");
    let report = sandbox.run("check --format json").json();
    assert_valid(&root().join("schemas/check-output.schema.json"), &report);
    let range = json!({"start": {"line": 4, "column": 18}, "end": {"line": 4, "column": 23}});
    let finding = &report["diagnostics"][0];
    assert_eq!((&finding["range"], &finding["node"]), (&range, &json!("outputs.é😀")));
    assert_eq!(
        finding["fix"],
        json!({"title": "Write `stack`", "safe": true, "edits": [{"path": "Pulumi.yaml", "range": range, "text": "stack"}]})
    );
}

#[test]
fn colour_is_for_those_who_want_it() {
    let sandbox = Sandbox::with_example("website-typos");
    sandbox.run("check").omits("\u{1b}");
    run(sandbox.command("check").env("CLICOLOR_FORCE", "1")).says("\u{1b}[");
    run(sandbox.command("check").env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")).omits("\u{1b}");
}

#[test]
fn users_text_stays_text() {
    let sandbox = Sandbox::new();
    let name = r#""\"a\n::error::b %0A <i> \e[31m](x)""#;
    sandbox.write(
        "odd, 50%: dir/Pulumi.yaml",
        format!("{HEAD}resources:\n  {name}: {{}}\n  b: {{type: cloud:sql:Database, name: {name}}} # \u{1b}[2J\n"),
    );
    for format in FORMATS {
        sandbox.run(&format!("check --format {format}")).exits(1).omits("\u{1b}").omits("\n::error::b");
    }
    let github = sandbox
        .run("check --format github")
        .says("file=odd%2C 50%25%3A dir/Pulumi.yaml,line=4")
        .says("a%0A::error::b %250A");
    assert_eq!(github.out.lines().filter(|line| line.starts_with("::")).count(), 2);
    assert!(text(&sandbox.run("check --format gitlab").json()[0]["description"]).contains("\"a\n::error::b %0A <i>"));
    sandbox.run("check --format sarif").says("odd%2C%2050%25%3A%20dir/Pulumi.yaml").says(r"\\](x)");
    sandbox.write("Pulumi.yaml", format!("{HEAD}resources:\n  {name}: {{type: cloud:sql:Database}}\n"));
    sandbox.run("eval").omits("\u{1b}").omits("\n::error");
    sandbox.run("eval --format mermaid").says("#34;a#10;").omits("<i>");
}

#[test]
fn sarif_is_valid_and_meets_githubs_demands() {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("corpus"), "infra");
    sandbox.commit();
    let log = run(sandbox.command("check --format sarif").current_dir(sandbox.path.join("infra/website-typos")))
        .exits(1)
        .json();
    let (rules, results) =
        (log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap(), log["runs"][0]["results"].as_array().unwrap());
    for rule in rules {
        assert!(
            ["shortDescription", "fullDescription"]
                .iter()
                .all(|field| (1..=1024).contains(&text(&rule[field]["text"]).len()))
        );
        assert!(!text(&rule["help"]["text"]).is_empty());
    }
    assert_eq!(results.len(), 6);
    for result in results {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        assert_eq!(
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            "infra/website-typos/Pulumi.yaml"
        );
        assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    }
    if let Some(schema) =
        std::env::var_os("SARIF_SCHEMA").or_else(|| skip("SARIF_SCHEMA does not name the official schema"))
    {
        assert_valid(schema.as_ref(), &log);
    }
}

#[test]
fn no_output_repeats_a_flagged_value() {
    let sandbox = Sandbox::with_program(
        "config:
  token: {type: string, secret: true}
variables:
  pass: hunter2-hunter2
resources:
  db:
    type: cloud:sql:Database
    properties: {password: \"${pass}\", engine_version: 15.10} # was hunter2-hunter2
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
  encoded: {fn::toBase64: \"${pass}\"}
  marked: [{fn::secret: under-the-mark}, \"${pulumi.stak}\"]
",
    );
    sandbox.write(
        "Pulumi.dev.yaml",
        "config: {token: stored-in-clear, cloud:apiToken: provider-token, cloud:regoin: north}\n",
    );
    let checks = FORMATS.map(|format| format!("check --format {format}"));
    for arguments in checks.iter().map(String::as_str).chain([
        "check --diff --unsafe-fixes",
        "eval",
        "eval --format json",
        "eval --format mermaid",
    ]) {
        let values =
            ["hunter2", "aHVudGVy", "9.17", "in-a-broken", "stored-in-clear", "provider-token", "under-the-mark"];
        values.iter().fold(sandbox.run(arguments).exits(1), |ran, value| ran.omits(value));
    }
}
