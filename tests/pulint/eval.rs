//! `pulint eval`.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_valid, read, root};

fn outputs(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(format!("eval --format json {flags}").trim_end()).json()["outputs"].take()
}

#[test]
fn one_of_several_stacks_must_be_chosen() {
    let sandbox = Sandbox::with_example("website");
    sandbox.run("eval").exits(2).says("dev, prod");
    sandbox.run("eval --stack dve").exits(2).says("`dev` and `prod`");
}

#[test]
fn a_plan_in_json_follows_its_schema() {
    let sandbox = crate::release_1::app();
    let plan = sandbox.run("eval --format json").exits(0).json();
    assert_valid(&read(root().join("schemas/plan.schema.json")), &plan);
}

#[test]
fn the_examples_mocks_settle_its_outputs() {
    let outputs = outputs(&Sandbox::with_example("website"), "--stack dev --mocks mocks.yaml");
    assert_eq!(outputs, json!({"url": "https://www.dev.example.com/"}));
}

#[test]
fn config_is_resolved_and_retyped_as_the_engine_does() {
    let sandbox = Sandbox::with_program(
        "\
config:
  a: {type: string}
  b: {default: '1048576'}
outputs:
  a: ${a}
  b: n${b}
",
    );
    assert_eq!(outputs(&sandbox, ""), json!({"a": {"$unknown": "config a"}, "b": "n1.048576e+06"}));
    assert_eq!(outputs(&sandbox, "--config a=1.20 --config demo:b=x"), json!({"a": 1.2, "b": "nx"}));
    sandbox.run("eval --config c=1").says("does not read `c`");
    sandbox.run("eval --config no-equals-sign").exits(2);

    sandbox.write("Pulumi.dev.yaml", "environment: [shared]\nconfig:\n  a: {x: 1, y: {secure: 'v1:abc'}}\n");
    let from_the_stack = outputs(&sandbox, "");
    assert_eq!(from_the_stack["a"], json!({"$secret": true}));
    assert_eq!(from_the_stack["b"]["$unknown"], "config b");
}

#[test]
fn the_secret_mark_spreads_and_no_format_prints_the_value() {
    let sandbox = Sandbox::with_program(
        "\
config: {key: {type: string, secret: true}}
variables:
  box: {open: a, shut: {fn::secret: hidden-one}}
resources:
  db: {type: cloud:sql:Database}
outputs:
  text: x${box.shut}
  beside: ${box.open}
  size: {fn::length: '${box.shut}'}
  host: ${db.host}
  key: ${key}
  freed: {fn::unsecret: '${box.open}'}
",
    );
    sandbox.write("mocks.yaml", "resources:\n  db: {host: {$secret: hidden-two}, hots: 1}\n");
    let flags = "--mocks mocks.yaml --config key=hidden-three";

    let outputs = outputs(&sandbox, flags);
    for name in ["text", "beside", "size", "host"] {
        assert_eq!(outputs[name], json!({"$secret": true}), "{name}");
    }
    assert_eq!(outputs["freed"], "a");

    for format in ["text", "json", "mermaid"] {
        sandbox.run(&format!("eval --format {format} {flags}")).says("invalid-mock").omits("hidden");
    }
}

const TO_BE_MOCKED: &str = "\
resources:
  site: {type: cloud:storage:Bucket, name: web, properties: {bucketName: b}}
outputs:
  a: {fn::invoke: {function: 'cloud:dns:getZone', arguments: {domainName: a}, return: id}}
  b: {fn::invoke: {function: 'cloud:dns:getZone', arguments: {domainName: b}, return: id}}
  host: ${site.endpoint}
  echo: ${site.bucketName}
";

#[test]
fn mocks_match_by_name_spelling_and_arguments() {
    let mocks = json!({
        "resources": {"web": {"endpoint": "e"}},
        "invokes": {"cloud:dns/getZone:getZone": {"id": "any"}},
        "calls": [{"function": "cloud:dns:getZone", "arguments": {"domainName": "b"}, "result": {"id": "for b"}}],
    });
    let sandbox = Sandbox::with_program(TO_BE_MOCKED);
    sandbox.write("mocks.json", mocks.to_string());

    sandbox.run("eval --mocks mocks.json").exits(0).omits("invalid-mock");
    assert_eq!(outputs(&sandbox, "--mocks mocks.json"), json!({"a": "any", "b": "for b", "host": "e", "echo": "b"}));
}

#[test]
fn a_mock_that_names_nothing_or_has_the_wrong_type_is_a_warning() {
    let mocks = "\
resources:
  site: {endpoint: [1]}
  sight: {}
invokes:
  cloud:dns:getZoen: {}
";
    let sandbox = Sandbox::with_program(TO_BE_MOCKED);
    sandbox.write("mocks.yaml", mocks);

    let ran = sandbox.run("eval --mocks mocks.yaml --format json").exits(0);
    assert_eq!(ran.findings(), [2, 3, 5].map(|line| format!("mocks.yaml:{line} invalid-mock")));
}

#[test]
fn mocks_that_cannot_be_read_are_trouble() {
    let sandbox = Sandbox::with_program(TO_BE_MOCKED);
    let eval_with = |mocks: &str| sandbox.write("mocks.yaml", mocks).run("eval --mocks mocks.yaml");

    eval_with("resources:\n  site: {a: [}\n").exits(2).says("mocks.yaml: line 2");
    eval_with("resource: {}\n").exits(2).says("did you mean `resources`?");
}

#[test]
fn an_error_leaves_its_values_unknown_and_the_rest_is_printed() {
    let sandbox = Sandbox::with_program(
        "\
variables:
  hen: ${egg}
  egg: ${hen}
outputs:
  a: ${hen}
  b: {fn::select: [2, [x]]}
  c: fine
",
    );
    let ran = sandbox.run("eval --format json").exits(1);
    assert_eq!(ran.findings(), ["Pulumi.yaml:4 dependency-cycle", "Pulumi.yaml:8 evaluation-error"]);

    let outputs = &ran.json()["outputs"];
    assert!(outputs["a"]["$unknown"].is_string());
    assert!(outputs["b"]["$unknown"].is_string());
    assert_eq!(outputs["c"], "fine");
}

#[test]
fn pure_functions_are_computed_unless_mocked() {
    let sandbox = Sandbox::with_program(
        "outputs:\n  a: {fn::invoke: {function: 'std:upper', arguments: {input: é}, return: result}}\n",
    );
    assert_eq!(outputs(&sandbox, "")["a"], "É");

    sandbox.write("mocks.yaml", "invokes: {'std:index:upper': {result: mocked}}\n");
    assert_eq!(outputs(&sandbox, "--mocks mocks.yaml")["a"], "mocked");
}

#[test]
fn a_component_is_expanded_into_its_children() {
    let sandbox = Sandbox::with_program(
        "\
packages: {parts: ./parts}
resources:
  blog:
    type: parts:Site
    properties: {label: notes}
outputs:
  name: ${blog.name}
",
    );
    let component = "\
components:
  Site:
    inputs: {label: {type: string}}
    resources:
      files: {type: cloud:storage:Bucket, properties: {bucketName: '${label}-files'}}
    outputs: {name: '${files.bucketName}'}
";
    sandbox.write("parts/PulumiPlugin.yaml", "name: parts\nruntime: yaml\n").write("parts/site.yaml", component);

    let plan = sandbox.run("eval --format json").exits(0).json();
    let child = &plan["resources"][1];
    assert_eq!(child["key"], "blog/files");
    assert_eq!(child["name"], "blog-files");
    assert_eq!(child["parent"], "blog");
    assert_eq!(plan["outputs"]["name"], "notes-files");
}

#[cfg(unix)]
#[test]
fn files_are_read_only_below_the_repository() {
    let program = "\
outputs:
  a: {fn::readFile: ../inside}
  b: {fn::readFile: ../../outside}
  c: {fn::readFile: link}
  d: {fn::readFile: ../.git/config}
";
    let sandbox = Sandbox::new();
    sandbox
        .write_program("repo/app/Pulumi.yaml", program)
        .write("repo/inside", "public text")
        .write("repo/.git/config", "private text")
        .write("outside", "private text");
    std::os::unix::fs::symlink("../../outside", sandbox.path.join("repo/app/link")).unwrap();

    sandbox.run("eval repo/app").exits(0).says("public text").omits("private text");
}
