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
