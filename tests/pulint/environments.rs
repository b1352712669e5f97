//! Values that a stack's `environment` spells out.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn project(program: &str, stack: &str) -> Sandbox {
    let sandbox = Sandbox::with_program(program);
    sandbox.write("Pulumi.dev.yaml", stack);
    sandbox
}

fn outputs(program: &str, stack: &str) -> Value {
    project(program, stack).run("eval --format json").exits(0).json()["outputs"].take()
}

#[test]
fn inline_keys_rank_between_the_stack_and_the_defaults() {
    let program = "\
config: {a: {default: project}, b: {default: project}, c: {default: project}, db: {type: object}}
outputs: {a: '${a}', b: '${b}', c: '${c}', db: '${db}'}
";
    let stack = "\
environment:
  values:
    pulumiConfig:
      a: inline
      demo:b: inline
      db: {port: 5432, zones: [x, y], limits: {cpu: 1, memory: 2}}
config:
  demo:a: own
  demo:db: {zones: [z], limits: {cpu: 4}}
";
    let db = json!({"port": 5432, "zones": ["z"], "limits": {"cpu": 4, "memory": 2}});
    assert_eq!(outputs(program, stack), json!({"a": "own", "b": "inline", "c": "project", "db": db}));
}

#[test]
fn references_to_inline_values_are_resolved() {
    let program = "outputs: {url: '${url}', zone: '${zone}', day: '${day}', who: '${who}', circle: '${circle}'}\n";
    let stack = "\
environment:
  values:
    site: {host: example.com, port: 8080, zones: [a, b]}
    same: ${site}
    pulumiConfig:
      url: https://${same.host}:${site.port}/$${path}
      zone: ${site.zones[1]}
      day: 2024-01-02
      who: ${context.pulumi.user.login}
      circle: x${pulumiConfig.circle}
";
    let expected = json!({
        "url": "https://example.com:8080/${path}",
        "zone": "b",
        "day": "2024-01-02",
        "who": {"$unknown": "config who"},
        "circle": {"$unknown": "config circle"},
    });
    assert_eq!(outputs(program, stack), expected);
}

#[test]
fn an_object_over_an_unknown_one_may_have_more_fields() {
    let stack = "\
environment: {values: {pulumiConfig: {db: {fn::fromJSON: '{}'}}}}
config: {db: {port: 1}}
";
    let found = outputs("outputs: {port: '${db.port}', host: '${db.host}'}\n", stack);
    assert_eq!(found["port"], 1);
    assert!(found["host"]["$unknown"].is_string(), "{found}");
}

#[test]
fn references_that_multiply_end_as_unknown() {
    let mut stack = String::from("environment:\n  values:\n    pulumiConfig: {big: '${v60}'}\n    v0: text\n");
    for level in 0..60 {
        stack.push_str(&format!("    v{}: ${{v{level}}}${{v{level}}}\n", level + 1));
    }
    assert_eq!(outputs("outputs: {big: '${big}'}\n", &stack), json!({"big": {"$unknown": "config big"}}));
}

#[test]
fn inline_secrets_are_never_shown() {
    let program = "\
config: {key: {type: string, secret: true}}
outputs: {url: '${url}', key: '${key}', db: '${db}'}
";
    let stack = "\
environment:
  values:
    one: {fn::secret: first-hidden-word}
    two: second-hidden-word
    three: third-hidden-word
    pulumiConfig:
      url: https://example.com/${one}
      key: ${two}
      db: {password: '${three}'}
";
    let sandbox = project(program, stack);
    sandbox.run("eval").says("url: [secret]").omits("hidden-word");
    sandbox.run("check").says("unencrypted-secret").omits("hidden-word");
}

#[test]
fn a_changed_inline_value_is_a_change() {
    let stack = "environment: {imports: [base], values: {pulumiConfig: {delay: 4}}}\n";
    let sandbox = project("config: {delay: {default: 10}}\noutputs: {delay: '${delay}'}\n", stack);
    sandbox.commit();
    sandbox.replace("Pulumi.dev.yaml", "4", "0");
    sandbox.run("eval --against HEAD").says("4 => 0");
}
