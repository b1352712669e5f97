//! `pulint schema`.

use crate::registry::WIDGET;
use crate::support::registry::Registry;
use crate::support::{HEAD, Sandbox};

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/Pulumi.yaml", format!("{HEAD}{WIDGET}"))
        .write("b/Pulumi.yaml", format!("{HEAD}{WIDGET}    options: {{version: 1.0.0}}\n"));
    sandbox.write(".git/HEAD", "");
    sandbox
}

#[test]
fn fetch_list_and_clean() {
    let (registry, sandbox) = (Registry::start(), repository());
    assert_eq!(
        registry.run(&sandbox, "schema fetch").exits(0).out,
        "gadgets 1.0.0 (registry)\ngadgets 1.2.0 (registry)\n"
    );
    registry
        .run(&sandbox, "schema fetch gadgets@1.2.0 nowhere")
        .exits(2)
        .says("gadgets 1.2.0 (cache)")
        .says("no schema for nowhere");
    registry.run(&sandbox, "schema list").says("gadgets-1.0.0.index").says("cloud-1.0.0.json");
    sandbox.write(".cache/not-ours", "");
    registry.run(&sandbox, "schema clean").exits(0);
    registry.run(&sandbox, "schema list").omits("gadgets");
    assert!(sandbox.path.join(".cache/not-ours").exists());
}

#[test]
fn the_lock_holds_versions_and_hashes() {
    let (registry, sandbox) = (Registry::start(), repository());
    registry.run(&sandbox, "schema lock").exits(0).says("Locked 2 schemas in pulint.lock");
    let lock = sandbox.read("pulint.lock");
    registry.publish("pulumi", "pulumi", "gadgets", "2.0.0");
    registry.run(&sandbox, "schema clean");
    registry.run(&sandbox, "check a").says("Schemas: gadgets 1.2.0.");
    for arguments in ["schema lock", "schema lock a"] {
        registry.run(&sandbox, arguments).exits(0);
        assert_eq!(sandbox.read("pulint.lock"), lock);
    }
    sandbox.write(".pulint/schemas/gadgets-1.2.0.json", "{\"name\": \"gadgets\"}");
    registry.run(&sandbox, "check a").exits(1).says("another SHA-256");
    registry.run(&sandbox, "schema lock").exits(2);
    assert_eq!(sandbox.read("pulint.lock"), lock);
    registry.run(&sandbox, "schema lock --update").exits(0);
    registry.run(&sandbox, "check a").exits(0).says("Schemas: gadgets 2.0.0.");
    sandbox.write("pulint.lock", "<<<<<<< ours\n");
    registry.run(&sandbox, "check").exits(2).says("pulint.lock").says("line 1");
}

#[test]
fn vendored_schemas_serve_a_machine_with_no_network() {
    let (registry, sandbox) = (Registry::start(), repository());
    registry.run(&sandbox, "schema lock").exits(0);
    registry.run(&sandbox, "schema vendor").exits(0).says(".pulint/schemas/gadgets-1.0.0.json.gz");
    registry.run(&sandbox, "schema clean");
    registry.run(&sandbox, "check --offline --require-schemas").exits(0).says("gadgets 1.0.0, gadgets 1.2.0");
}

#[test]
fn show_prints_inputs_outputs_and_docs() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("schema show cloud:storage/bucket:Bucket").exits(0).says("A container for files.");
    ran.says("bucketName (string, required, a change replaces the resource)").says("endpoint (string, required)");
    sandbox.run("schema show cloud:dns:getZone@1.0.0").says("Arguments");
    sandbox.run("schema show cloud:storage:Tier").says("\"Archive\"");
    sandbox.run("schema show cloud:storage:Buckett").exits(2).says("did you mean `cloud:storage:Bucket`?");
}

#[test]
fn lint_finds_dangling_references_and_snake_case_only_in_a_bridged_schema() {
    let schema = |attribution: &str| serde_json::json!({"name": "x", "attribution": attribution, "types": {"x:index:T": {"properties": {"disk_size": {"$ref": "#/types/x:index:Gone"}}}}});
    let sandbox = Sandbox::new();
    sandbox
        .write("native.json", schema("").to_string())
        .write("bridged.json", schema("Based on the x Terraform Provider").to_string());
    sandbox.run("schema lint native.json").exits(1).says("dangling-reference").omits("schema-casing");
    assert_eq!(sandbox.run("schema lint bridged.json --format json").json()["findings"][1]["rule"], "schema-casing");
    sandbox.write("bad.json", "{").run("schema lint bad.json").exits(2).says("bad.json");
    sandbox.run(&format!("schema lint {}/cloud-1.0.0.json", sandbox.schemas[0].display())).exits(0);
}
