//! `pulint eval`.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_valid, read, root};

fn outputs(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(format!("eval --format json {flags}").trim_end()).json()["outputs"].take()
}

#[test]
fn the_plan_has_what_would_be_sent_and_what_it_waits_for() {
    let sandbox = Sandbox::with_example("website");
    sandbox.run("eval").exits(2).says("dev, prod");
    sandbox.run("eval --stack dve").exits(2).says("`dev` and `prod`");
    let plan = sandbox.run("eval --stack dev --format json").exits(0).json();
    assert_valid(&read(root().join("schemas/plan.schema.json")), &plan);
    let inputs = json!({"zoneId": {"$unknown": "cloud:dns:getZone().id"}, "name": "www", "target": {"$unknown": "site.endpoint"}, "ttl": 300});
    assert_eq!(
        plan["resources"][1],
        json!({"key": "www", "name": "www", "type": "cloud:dns/record:Record", "parent": null, "inputs": inputs, "options": {}, "dependencies": ["site"]})
    );
    assert_eq!(plan["resources"][0]["options"], json!({"protect": true}));
    sandbox
        .run("eval --stack dev")
        .says("bucketName: \"site-dev\"")
        .says("url: \"https://${www.hostname}/\" [partly unknown]");
    sandbox.run("eval --stack dev --format mermaid").says("flowchart LR").says("r0 --> r1");
    assert_eq!(outputs(&sandbox, "--stack dev --mocks mocks.yaml"), json!({"url": "https://www.dev.example.com/"}));
}

#[test]
fn config_is_resolved_and_retyped_as_the_engine_does() {
    let sandbox = Sandbox::with_program(
        "config:\n  a: {type: string}\n  b: {default: '1048576'}\noutputs:\n  a: ${a}\n  b: n${b}\n",
    );
    assert_eq!(outputs(&sandbox, ""), json!({"a": {"$unknown": "config a"}, "b": "n1.048576e+06"}));
    assert_eq!(outputs(&sandbox, "--config a=1.20 --config demo:b=x"), json!({"a": 1.2, "b": "nx"}));
    sandbox.run("eval --config c=1").says("does not read `c`");
    sandbox.run("eval --config no-equals-sign").exits(2);
    sandbox.write("Pulumi.dev.yaml", "environment: [shared]\nconfig:\n  a: {x: 1, y: {secure: 'v1:abc'}}\n");
    assert_eq!(outputs(&sandbox, "")["a"], json!({"$secret": true}));
    assert_eq!(outputs(&sandbox, "")["b"]["$unknown"], "config b");
}

#[test]
fn the_secret_mark_spreads_and_no_format_prints_the_value() {
    let sandbox = Sandbox::with_program(
        "config: {key: {type: string, secret: true}}\nvariables:\n  box: {open: a, shut: {fn::secret: hidden-one}}\nresources:\n  db: {type: cloud:sql:Database}\noutputs:\n  text: x${box.shut}\n  beside: ${box.open}\n  size: {fn::length: '${box.shut}'}\n  host: ${db.host}\n  key: ${key}\n  freed: {fn::unsecret: '${box.open}'}\n",
    );
    sandbox.write("mocks.yaml", "resources:\n  db: {host: {$secret: hidden-two}, hots: 1}\n");
    let (flags, secret) = ("--mocks mocks.yaml --config key=hidden-three", json!({"$secret": true}));
    let outputs = outputs(&sandbox, flags);
    assert_eq!(
        [&outputs["text"], &outputs["beside"], &outputs["size"], &outputs["host"], &outputs["freed"]],
        [&secret, &secret, &secret, &secret, &json!("a")]
    );
    for format in ["text", "json", "mermaid"] {
        sandbox.run(&format!("eval --format {format} {flags}")).says("invalid-mock").omits("hidden");
    }
}

#[test]
fn mocks_match_by_key_name_spelling_and_arguments() {
    let zone = |domain| {
        format!("{{fn::invoke: {{function: 'cloud:dns:getZone', arguments: {{domainName: {domain}}}, return: id}}}}")
    };
    let sandbox = Sandbox::with_program(&format!(
        "resources:\n  site: {{type: cloud:storage:Bucket, name: web, properties: {{bucketName: b}}}}\noutputs:\n  a: {}\n  b: {}\n  host: ${{site.endpoint}}\n  echo: ${{site.bucketName}}\n",
        zone("a"),
        zone("b")
    ));
    let mocks = json!({"resources": {"web": {"endpoint": "e"}}, "invokes": {"cloud:dns/getZone:getZone": {"id": "any"}}, "calls": [{"function": "cloud:dns:getZone", "arguments": {"domainName": "b"}, "result": {"id": "for b"}}]});
    sandbox.write("mocks.json", mocks.to_string()).run("eval --mocks mocks.json").exits(0).omits("invalid-mock");
    assert_eq!(outputs(&sandbox, "--mocks mocks.json"), json!({"a": "any", "b": "for b", "host": "e", "echo": "b"}));
    sandbox
        .write("mocks.yaml", "resources:\n  site: {endpoint: [1]}\n  sight: {}\ninvokes:\n  cloud:dns:getZoen: {}\n");
    assert_eq!(
        sandbox.run("eval --mocks mocks.yaml --format json").exits(0).findings(),
        [2, 3, 5].map(|line| format!("mocks.yaml:{line} invalid-mock"))
    );
    sandbox
        .write("mocks.yaml", "resources:\n  site: {a: [}\n")
        .run("eval --mocks mocks.yaml")
        .exits(2)
        .says("mocks.yaml: line 2");
    sandbox
        .write("mocks.yaml", "resource: {}\n")
        .run("eval --mocks mocks.yaml")
        .exits(2)
        .says("did you mean `resources`?");
}

#[test]
fn an_error_leaves_its_values_unknown_and_the_rest_is_printed() {
    let sandbox = Sandbox::with_program(
        "variables:\n  hen: ${egg}\n  egg: ${hen}\noutputs:\n  a: ${hen}\n  b: {fn::select: [2, [x]]}\n  c: fine\n",
    );
    let ran = sandbox.run("eval --format json").exits(1);
    assert_eq!(ran.findings(), ["Pulumi.yaml:4 dependency-cycle", "Pulumi.yaml:8 evaluation-error"]);
    let outputs = &ran.json()["outputs"];
    assert!(outputs["a"]["$unknown"].is_string() && outputs["b"]["$unknown"].is_string() && outputs["c"] == "fine");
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
        "packages: {parts: ./parts}\nresources:\n  blog:\n    type: parts:Site\n    properties: {label: notes}\noutputs:\n  name: ${blog.name}\n",
    );
    sandbox.write("parts/PulumiPlugin.yaml", "name: parts\nruntime: yaml\n");
    sandbox.write("parts/site.yaml", "components:\n  Site:\n    inputs: {label: {type: string}}\n    resources:\n      files: {type: cloud:storage:Bucket, properties: {bucketName: '${label}-files'}}\n    outputs: {name: '${files.bucketName}'}\n");
    let plan = sandbox.run("eval --format json").exits(0).json();
    let child = &plan["resources"][1];
    assert_eq!(
        [&child["key"], &child["name"], &child["parent"], &plan["outputs"]["name"]],
        ["blog/files", "blog-files", "blog", "notes-files"]
    );
}

#[cfg(unix)]
#[test]
fn files_are_read_only_below_the_repository() {
    let sandbox = Sandbox::new();
    let reads: String = ["../inside", "../../outside", "link", "../.git/config"]
        .iter()
        .enumerate()
        .map(|(number, path)| format!("  f{number}: {{fn::readFile: {path}}}\n"))
        .collect();
    sandbox.write("repo/app/Pulumi.yaml", format!("{}outputs:\n{reads}", crate::support::HEAD));
    sandbox.write("outside", "private").write("repo/.git/config", "private").write("repo/inside", "public");
    std::os::unix::fs::symlink("../../outside", sandbox.path.join("repo/app/link")).unwrap();
    sandbox.run("eval repo/app").exits(0).says("public").omits("private");
}
