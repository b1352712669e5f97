//! `pulint schema`.

use serde_json::json;

use crate::support::registry::{Registry, WIDGET};
use crate::support::{Sandbox, root};

/// Its project `a` takes the latest `gadgets`, and `b` pins an older one.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(".git/HEAD", "")
        .write_program("a/Pulumi.yaml", WIDGET)
        .write_program("b/Pulumi.yaml", &format!("{WIDGET}    options: {{version: 1.0.0}}\n"));
    sandbox
}

#[test]
fn fetch_list_and_clean() {
    let registry = Registry::start();
    let sandbox = repository();
    let pulint = |arguments| registry.run(&sandbox, arguments);

    assert_eq!(pulint("schema fetch").exits(0).out, "gadgets 1.0.0 (registry)\ngadgets 1.2.0 (registry)\n");
    pulint("schema fetch gadgets@1.2.0 nowhere").exits(2).says("gadgets 1.2.0 (cache)").says("no schema for nowhere");
    pulint("schema list").says("gadgets-1.0.0.index").says("cloud-1.0.0.json");

    sandbox.write(".cache/not-ours", "");
    pulint("schema clean").exits(0);
    pulint("schema list").omits("gadgets");
    assert!(sandbox.path.join(".cache/not-ours").exists());
}

#[test]
fn the_lock_holds_versions_and_hashes_until_it_is_updated() {
    let registry = Registry::start();
    let sandbox = repository();
    let pulint = |arguments| registry.run(&sandbox, arguments);
    pulint("schema lock").exits(0).says("Locked 2 schemas in pulint.lock");
    let lock = sandbox.read("pulint.lock");

    registry.publish("pulumi", "pulumi", "gadgets", "2.0.0");
    pulint("schema clean");
    pulint("check a").says("Schemas: gadgets 1.2.0.");
    for arguments in ["schema lock", "schema lock a"] {
        pulint(arguments).exits(0);
        assert_eq!(sandbox.read("pulint.lock"), lock);
    }

    sandbox.write(".pulint/schemas/gadgets-1.2.0.json", r#"{"name": "gadgets"}"#);
    pulint("check a").exits(1).says("another SHA-256");
    pulint("schema show gadgets:index:Widget").exits(2).says("SHA-256");
    pulint("schema lock").exits(2);
    assert_eq!(sandbox.read("pulint.lock"), lock);

    pulint("schema lock --update").exits(0);
    pulint("check a").exits(0).says("Schemas: gadgets 2.0.0.");
}

#[test]
fn a_damaged_lock_is_trouble() {
    let sandbox = repository();
    sandbox.write("pulint.lock", "<<<<<<< ours\n");
    sandbox.run("check").exits(2).says("pulint.lock").says("line 1");
}

#[test]
fn vendored_schemas_serve_a_machine_with_no_network() {
    let registry = Registry::start();
    let sandbox = repository();
    let pulint = |arguments| registry.run(&sandbox, arguments);

    pulint("schema lock").exits(0);
    pulint("schema vendor").exits(0).says(".pulint/schemas/gadgets-1.0.0.json.gz");
    pulint("schema clean");

    pulint("check --offline --require-schemas").exits(0).says("gadgets 1.0.0, gadgets 1.2.0");
}

#[test]
fn show_offers_the_nearest_token() {
    Sandbox::new().run("schema show cloud:storage:Buckett").exits(2).says("did you mean `cloud:storage:Bucket`?");
}

#[test]
fn lint_finds_dangling_references_and_snake_case_only_in_a_bridged_schema() {
    let types = json!({"x:index:T": {"properties": {"disk_size": {"$ref": "#/types/x:index:Gone"}}}});
    let schema = |attribution: &str| json!({"name": "x", "attribution": attribution, "types": types}).to_string();
    let sandbox = Sandbox::new();
    sandbox.write("native.json", schema("")).write("bridged.json", schema("Based on the x Terraform Provider"));

    sandbox.run("schema lint native.json").exits(1).says("dangling-reference").omits("schema-casing");
    assert_eq!(sandbox.run("schema lint bridged.json --format json").json()["findings"][1]["rule"], "schema-casing");
}

#[test]
fn lint_passes_a_sound_schema_and_names_one_that_it_cannot_read() {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("corpus/website/schemas"), "");
    sandbox.write("bad.json", "{");

    sandbox.run("schema lint cloud-1.0.0.json").exits(0);
    sandbox.run("schema lint bad.json").exits(2).says("bad.json");
}
