//! No finding is lost to how it was reached: through a component, in one stack of several, or beside another rule.

use serde_json::{Value, json};

use crate::support::case::small_schemas;
use crate::support::{Sandbox, items, text};

fn project(body: &str) -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", body);
    sandbox
}

#[test]
fn a_value_that_a_component_cannot_use_is_reported_at_the_caller() {
    let program = "\
packages: {parts: ./parts}
resources:
  network:
    type: parts:Network
    properties: {mode: bogus}
";
    let plugin = "\
name: parts
runtime: yaml
components:
  Network:
    inputs:
      mode: {type: string}
    resources:
      vpc:
        type: awsx:ec2:Vpc
        properties:
          natGateways: {strategy: '${mode}'}
";
    let sandbox = project(program);
    sandbox.write("parts/PulumiPlugin.yaml", plugin);

    let ran = sandbox.run("check --format json").exits(1);
    assert_eq!(ran.findings(), ["Pulumi.yaml:7 invalid-enum"]);

    let related = &ran.diagnostics()[0]["related"];
    let is_the_use =
        |place: &Value| place["path"] == "parts/PulumiPlugin.yaml" && place["range"]["start"]["line"] == 11;
    assert!(items(related).iter().any(is_the_use), "{related:#}");
}

#[test]
fn a_component_is_checked_in_each_stack() {
    let plugin = "\
name: parts
runtime: yaml
components:
  Motd:
    outputs:
      text:
        fn::readFile: ./${pulumi.stack}.txt
";
    let sandbox = project("packages: {parts: ./parts}\nresources:\n  motd: {type: parts:Motd}\n");
    sandbox
        .write("parts/PulumiPlugin.yaml", plugin)
        .write("Pulumi.dev.yaml", "config: {}\n")
        .write("Pulumi.prod.yaml", "config: {}\n")
        .write("dev.txt", "hello");

    for arguments in ["check", "check --stack prod"] {
        let found = sandbox.run(&format!("{arguments} --format json")).exits(1).diagnostics();
        assert_eq!(found.len(), 1, "{arguments}: {found:#?}");
        assert_eq!(found[0]["rule"], "missing-file");
        assert!(text(&found[0]["message"]).contains("prod.txt"), "{found:#?}");
    }
    assert_eq!(sandbox.run("check --stack dev --format json").findings(), [""; 0]);
}

#[test]
fn a_password_is_found_however_many_keys_stand_beside_it() {
    let start = "\
resources:
  release:
    type: kubernetes:helm.sh/v3:Release
    properties:
      chart: grafana
      values: ${values}
variables:
  values:
    grafana:
      adminPassword: Zq7hunterXK9
";
    for count in [1, 600, 6000] {
        let others: String = (0..count).map(|number| format!("      key{number}: value\n")).collect();

        let ran = project(&format!("{start}{others}")).run("check --format json").omits("Zq7hunterXK9");
        assert_eq!(ran.findings(), ["Pulumi.yaml:8 plaintext-secret"], "beside {count} keys");
    }
}

#[test]
fn a_stacks_verdict_does_not_depend_on_which_others_are_selected() {
    let sandbox = project("config:\n  db: {type: object}\noutputs:\n  size: ${db.size}\n");
    sandbox.write("Pulumi.dev.yaml", "config: {demo:db: {size: 1}}\n");
    sandbox.write("Pulumi.prod.yaml", "config: {demo:db: {name: x}}\n");

    let among_all = sandbox.run("check --format json");
    let alone = sandbox.run("check --stack prod --format json");
    assert_eq!(alone.findings(), among_all.findings());
    assert_eq!(alone.status, among_all.status);

    // A field that only some stacks set is optional.
    assert_eq!(alone.findings(), [""; 0]);
}

#[test]
fn a_rule_that_is_off_leaves_its_fault_to_the_next() {
    let sandbox = project("resources:\n  id:\n    type: random:RandomUuid\noutputs:\n  id: ${id.Result}\n");
    assert_eq!(sandbox.findings(), ["Pulumi.yaml:7 name-casing"]);

    let ran = sandbox.run("check --ignore name-casing --format json").exits(1);
    assert_eq!(ran.findings(), ["Pulumi.yaml:7 unknown-attribute"]);
}

#[test]
fn two_stacks_different_faults_at_one_place_are_both_told() {
    let sandbox = project(
        "\
config:
  strategy: {type: string}
resources:
  vpc:
    type: awsx:ec2:Vpc
    properties:
      natGateways: {strategy: '${strategy}'}
",
    );
    sandbox.write("Pulumi.dev.yaml", "config: {demo:strategy: foo}\n");
    sandbox.write("Pulumi.prod.yaml", "config: {demo:strategy: bar}\n");

    let found = sandbox.run("check --format json").exits(1).diagnostics();
    for (stack, value) in [("dev", "`foo`"), ("prod", "`bar`")] {
        let is_it = |each: &Value| {
            each["rule"] == "invalid-enum" && each["stacks"] == json!([stack]) && text(&each["message"]).contains(value)
        };
        assert!(found.iter().any(is_it), "no {value} for {stack} in {found:#?}");
    }
}

#[test]
fn a_model_stack_is_checked_when_its_file_is_named() {
    let sandbox = project("");
    sandbox.write("Pulumi.sample.yaml", "config: [\n");

    let ran = sandbox.run("check Pulumi.sample.yaml --format json").exits(1);
    assert_eq!(ran.findings(), ["Pulumi.sample.yaml:1 yaml-syntax"]);
}

#[test]
fn each_rule_finds_on_its_own_what_another_explains_better() {
    let sandbox = project(
        "\
resources:
  word:
    type: random:RandomPassword
    properties: {Length: 3}
",
    );
    assert_eq!(sandbox.findings(), ["Pulumi.yaml:6 name-casing"]);

    let without = |rules: &str| sandbox.run(&format!("check --ignore {rules} --format json")).findings();
    assert_eq!(without("name-casing"), ["Pulumi.yaml:6 unknown-property"]);
    assert_eq!(without("name-casing,unknown-property"), ["Pulumi.yaml:4 missing-property"]);
}

#[test]
fn every_stack_has_the_same_findings_alone_as_among_the_others() {
    let sandbox = project(
        "\
config:
  key: {type: string, secret: true, default: not-a-real-key}
configuration:
  size: {type: Number, default: many}
outputs:
  all: ['${key}', '${size}', '${undeclared}']
",
    );
    sandbox.write("Pulumi.bare.yaml", "config: {}\n");
    sandbox.write("Pulumi.full.yaml", "config: {demo:size: 2, demo:key: {secure: abc}}\n");
    sandbox.write("Pulumi.open.yaml", "environment: [shared]\n");

    let verdict = |arguments: &str, stack: &str| -> Vec<String> {
        let found = sandbox.run(&format!("{arguments} --format json")).diagnostics();
        let holds = |each: &&Value| items(&each["stacks"]).is_empty() || items(&each["stacks"]).contains(&json!(stack));
        found.iter().filter(holds).map(|each| format!("{} {}", text(&each["severity"]), text(&each["rule"]))).collect()
    };
    let expected = [
        ("bare", &["error unencrypted-secret", "error config-type", "error undefined-reference"][..]),
        ("full", &["warning unencrypted-secret", "error undefined-reference"]),
        ("open", &["warning unencrypted-secret", "warning undefined-reference"]),
    ];
    for (stack, findings) in expected {
        assert_eq!(verdict("check", stack), findings, "{stack} among the others");
        assert_eq!(verdict(&format!("check --stack {stack}"), stack), findings, "{stack} alone");
    }
}

#[test]
fn unions_within_unions_are_checked_to_the_bottom() {
    let either = json!({"oneOf": [{"$ref": "#/types/tree:index:Left"}, {"$ref": "#/types/tree:index:Right"}]});
    let node = json!({"type": "object", "properties": {"next": either, "size": {"type": "integer"}}});
    let schema = json!({
        "name": "tree",
        "resources": {"tree:index:Tree": {"inputProperties": {"next": either}}},
        "types": {"tree:index:Left": node, "tree:index:Right": node},
    });
    let nested = format!("{}{{size: large}}{}", "{next: ".repeat(40), "}".repeat(40));

    let mut sandbox = project(&format!("resources:\n  tree:\n    type: tree:Tree\n    properties: {nested}\n"));
    sandbox.write("schemas/tree-1.0.0.json", schema.to_string());
    sandbox.use_schemas_in("schemas");
    assert_eq!(sandbox.findings(), ["Pulumi.yaml:6 type-mismatch"]);
}

#[test]
fn the_log_tells_what_was_done_and_holds_no_value() {
    let sandbox = project("resources:\n  role:\n    type: postgresql:Role\n    properties: {password: Zq7hunterXK9}\n");
    assert_eq!(sandbox.run("check").err, "");

    let ran = sandbox.run("check --verbose").omits("Zq7hunterXK9");
    for fact in [env!("CARGO_PKG_VERSION"), "Pulumi.yaml", "postgresql"] {
        assert!(ran.err.contains(fact), "no {fact} in {}", ran.err);
    }
}
