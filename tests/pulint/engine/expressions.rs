//! References and strings.

use serde_json::json;

use crate::support::case::small_schemas;
use crate::support::{HEAD, Sandbox};

const BALANCER: &str = "resources:\n  balancer:\n    type: cloudflare:LoadBalancer\n    get: {id: abc}\n";

fn sandbox(body: &str) -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", body);
    sandbox
}

#[track_caller]
fn assert_fixed(before: &str, after: &str) {
    let sandbox = sandbox(before);
    sandbox.run("check --fix").exits(0);
    assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{after}"));
}

#[test]
fn a_field_that_config_lacks_is_null() {
    let sandbox = sandbox("outputs:\n  both: ['${settings.prefix}', '${settings.length}']\n");
    sandbox.write("Pulumi.dev.yaml", "config:\n  settings: {prefix: web}\n");

    let plan = sandbox.run("eval --format json").exits(0).json();
    assert_eq!(plan["outputs"], json!({"both": ["web", null]}));
}

#[test]
fn a_quoted_key_that_needs_no_quotes_loses_them() {
    let program = |output: &str| format!("variables:\n  labels: {{team: web}}\noutputs:\n  team: {output}\n");
    assert_fixed(&program(r#"${labels["team"]}"#), &program("${labels.team}"));

    let program = |host: &str| format!("variables:\n  app: shop\n  host: {host}\noutputs:\n  host: ${{host}}\n");
    assert_fixed(&program(r#"www-${["app"]}"#), &program("www-${app}"));
}

#[test]
fn a_dotted_key_of_a_map_gets_brackets_in_any_style_of_string() {
    let program = |prefix: &str| {
        format!("{BALANCER}  pet:\n    type: random:RandomPet\n    properties:\n      prefix: {prefix}\n")
    };
    let rows = [
        ("${balancer.regionPools.key[0]}", r#"${balancer.regionPools["key"][0]}"#),
        ("'${balancer.regionPools.key[0]}'", r#"'${balancer.regionPools["key"][0]}'"#),
        (r#""${balancer.regionPools.key[0]}""#, r#""${balancer.regionPools[\"key\"][0]}""#),
    ];
    for (dotted, bracketed) in rows {
        assert_fixed(&program(dotted), &program(bracketed));
    }
}

#[test]
fn types_that_double_with_each_variable_are_not_followed_for_ever() {
    let link = |n: usize| format!("  v{}: {{fn::select: [0, [{{a: '${{v{n}}}'}}, {{a: '${{v{n}}}'}}]]}}\n", n + 1);
    let links: String = (0..60).map(link).collect();
    let path = ".a".repeat(60);
    sandbox(&format!("variables:\n  v0: 1\n{links}outputs:\n  end: ${{v60{path}}}\n")).run("check").exits(0);
}
