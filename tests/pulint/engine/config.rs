//! Config.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn outputs(program: &str, stack_config: &str) -> Value {
    let sandbox = Sandbox::with_program(program);
    sandbox.write("Pulumi.dev.yaml", format!("config: {stack_config}\n"));
    sandbox.run("eval --format json").json()["outputs"].take()
}

#[test]
fn a_key_under_another_name_is_read_by_its_type() {
    let program = "\
configuration:
  account: {type: String, name: accountId}
  release: {default: latest, name: version}
  flag: {type: Boolean, name: enabled}
outputs: {account: 'id-${account}', release: '${release}', flag: '${flag}'}
";
    assert_eq!(
        outputs(program, "{accountId: 123456789012, version: '1.20', enabled: 'true'}"),
        json!({"account": "id-123456789012", "release": "1.20", "flag": true})
    );
}

#[test]
fn only_an_integer_that_the_runtime_reads_prints_as_digits() {
    let program = "\
configuration:
  size: {type: Integer, default: 1048576}
variables:
  copy: ${size}
outputs: {direct: 'n${size}', copied: 'n${copy}', whole: '${size}'}
";
    assert_eq!(outputs(program, "{}"), json!({"direct": "n1048576", "copied": "n1048576", "whole": 1_048_576}));
    assert_eq!(outputs(program, "{size: 2097152}")["direct"], "n2.097152e+06");
}

#[test]
fn dates_and_grouped_digits_are_converted() {
    let program = "\
config:
  day: {default: 2024-01-02}
  window: {default: {from: 2024-01-02T10:00:00+02:00}}
outputs: {day: '${day}', window: '${window}', days: '${days}', count: '${count}'}
";
    assert_eq!(
        outputs(program, "{days: [2024-01-02], count: '1_000'}"),
        json!({
            "day": "2024-01-02T00:00:00Z",
            "window": {"from": "2024-01-02T10:00:00+02:00"},
            "days": ["2024-01-02 00:00:00 +0000 UTC"],
            "count": 1000,
        })
    );
}

#[test]
fn fixes_quote_numbers_and_drop_the_projects_namespace() {
    let sandbox = Sandbox::with_program(
        "\
config:
  demo:size: small
  port: {type: string, default: 8080}
  ports: {type: array, items: {type: string}}
outputs: {size: '${size}', port: '${port}', ports: '${ports}'}
",
    );
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:ports: [443]\n");

    sandbox.run("check --fix").exits(0);
    assert!(sandbox.read("Pulumi.yaml").contains("\n  size: small\n  port: {type: string, default: \"8080\"}\n"));
    assert_eq!(sandbox.read("Pulumi.dev.yaml"), "config:\n  demo:ports: [\"443\"]\n");
}

#[test]
fn a_key_that_a_naming_pattern_reads_is_used() {
    let program =
        "config:\n  team: web\n  spare: 1\n  pulumi:autonaming: {value: {pattern: '${config.team}-${name}'}}\n";

    Sandbox::with_program(program).run("check").says("`spare` is never used").omits("`team` is never used");
}
