//! Components written in YAML.

use serde_json::{Value, json};

use crate::support::{Sandbox, items, text};

const SIZED: &str = "  Site:
    inputs:
      size: {type: integer, default: 1}
      code: {type: string, default: none}
    outputs:
      size: ${size}
      code: ${code}
";

/// A program whose resource `site` is a `Site` of these components.
fn with_components(components: &str, rest_of_program: &str) -> Sandbox {
    let program = format!("packages:\n  lib: ./lib\nresources:\n  site:\n    type: lib:index:Site\n{rest_of_program}");
    let sandbox = Sandbox::with_program(&program);
    sandbox.write("lib/PulumiPlugin.yaml", format!("runtime: yaml\nname: lib\ncomponents:\n{components}"));
    sandbox
}

fn outputs(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(format!("eval --format json {flags}").trim_end()).exits(0).json()["outputs"].take()
}

#[test]
fn config_overrides_the_default_of_an_input_and_is_not_retyped() {
    let sandbox = with_components(SIZED, "outputs:\n  size: ${site.size}\n  code: ${site.code}\n");
    sandbox.write("Pulumi.dev.yaml", "config: {}\n");
    sandbox.write("Pulumi.prod.yaml", "config:\n  demo:size: '3'\n  demo:code: '12'\n");

    assert_eq!(outputs(&sandbox, "--stack dev"), json!({"size": 1, "code": "none"}));
    assert_eq!(outputs(&sandbox, "--stack prod"), json!({"size": 3, "code": "12"}));
    assert_eq!(outputs(&sandbox, "--stack dev --config size=5"), json!({"size": 5, "code": "none"}));
}

#[test]
fn what_the_caller_gives_overrides_config() {
    let sandbox = with_components(SIZED, "    properties: {size: 2}\noutputs:\n  size: ${site.size}\n");
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:size: 3\n");

    assert_eq!(outputs(&sandbox, ""), json!({"size": 2}));
}

#[test]
fn a_secret_of_the_project_stays_hidden_as_an_input() {
    let program = "config:\n  code: {type: string, secret: true}\noutputs:\n  code: ${site.code}\n";
    let sandbox = with_components(SIZED, program);
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:code: open-sesame\n");

    sandbox.run("eval").says("code").omits("open-sesame");
    sandbox.run("eval --config code=abracadabra").says("code").omits("abracadabra");
}

#[test]
fn the_output_id_reads_as_empty() {
    let sandbox = with_components("  Site:\n    outputs: {id: abc}\n", "outputs:\n  id: id=${site.id}\n");

    assert_eq!(outputs(&sandbox, ""), json!({"id": "id="}));
}

#[test]
fn a_siblings_children_are_in_the_plan() {
    let components = "  Site:
    resources:
      store: {type: lib:index:Store}
  Store:
    resources:
      pet: {type: random:RandomPet}
";
    let plan = with_components(components, "").run("eval --format json").exits(0).json();

    let mut names: Vec<&str> = items(&plan["resources"]).iter().map(|resource| text(&resource["name"])).collect();
    names.sort_unstable();
    assert_eq!(names, ["site", "site-store", "site-store-pet"]);
}

#[test]
fn a_component_that_uses_itself_ends_at_the_limit() {
    let sandbox = with_components("  Site:\n    resources:\n      again: {type: lib:index:Site}\n", "");

    sandbox.run("check").exits(1).says("nested past the limit");
}

#[test]
fn an_integer_that_the_caller_leaves_out_prints_as_digits_until_it_is_sent() {
    let components = "  Site:
    inputs:
      size: {type: integer, default: 10000000}
    outputs: {text: 'n${size}', size: '${size}'}
";
    let sandbox = with_components(components, "outputs: {inside: '${site.text}', outside: 'n${site.size}'}\n");
    assert_eq!(outputs(&sandbox, ""), json!({"inside": "n10000000", "outside": "n1e+07"}));

    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:size: 30000000\n");
    assert_eq!(outputs(&sandbox, "")["inside"], "n30000000");
}

#[test]
fn a_date_in_the_stack_reaches_an_input_as_go_prints_it() {
    let sandbox = with_components(SIZED, "outputs:\n  code: ${site.code}\n");
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:code: 2024-01-02\n");

    assert_eq!(outputs(&sandbox, ""), json!({"code": "2024-01-02 00:00:00 +0000 UTC"}));
}

#[test]
fn a_key_that_sets_an_input_is_used() {
    let sandbox = with_components(SIZED, "config:\n  size: 3\n  spare: 1\n");

    sandbox.run("check").says("`spare` is never used").omits("`size` is never used");
}

#[test]
fn an_integer_input_takes_gos_spellings_from_config() {
    let sandbox = with_components(SIZED, "outputs:\n  size: ${site.size}\n");

    for (written, read) in [("0x10", 16), ("010", 8), ("1_000", 1000)] {
        assert_eq!(outputs(&sandbox, &format!("--config size={written}")), json!({"size": read}));
    }
}

#[test]
fn config_for_a_secret_input_is_hidden_where_it_does_not_fit() {
    let components = "  Site:\n    inputs:\n      pin: {type: integer, default: 1, secret: true}\n";
    for (program, stack) in
        [("", "config:\n  demo:pin: open-sesame\n"), ("config:\n  pin: open-sesame\n", "config: {}\n")]
    {
        let sandbox = with_components(components, program);
        sandbox.write("Pulumi.dev.yaml", stack);

        sandbox.run("check").exits(1).says("config-type").omits("open-sesame");
    }
}
