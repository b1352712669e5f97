//! Choosing a provider's version, and programs that were written for an older one.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::registry::{Registry, WIDGET};

const OLD_PROGRAM: &str = "\
resources:
  a:
    type: tools:Saw
    properties: {teeth: 3, blades: [{rust: true}]}
  b:
    type: tools:Axe
";

fn schema(saw: Value, blade: Value, other: &str) -> String {
    let mut inputs = saw;
    inputs["blades"] = json!({"type": "array", "items": {"$ref": "#/types/tools:index:Blade"}});
    let resources =
        json!({"tools:index:Saw": {"inputProperties": inputs}, other: {"deprecationMessage": "Use a saw."}});
    let types = json!({"tools:index:Blade": {"type": "object", "properties": blade}});
    json!({"name": "tools", "resources": resources, "types": types}).to_string()
}

/// `tools` 2 has dropped `teeth`, `rust` and `Axe`.
fn workshop(program: &str) -> Sandbox {
    let gone = |ty: &str, advice: &str| json!({"type": ty, "deprecationMessage": advice});
    let saw = json!({"teeth": gone("integer", "Set `pitch`.")});
    let old = schema(saw, json!({"rust": gone("boolean", "Blades are stainless.")}), "tools:index:Axe");
    let new = schema(json!({}), json!({"width": {"type": "number"}}), "tools:index:Workbench");

    let sandbox = Sandbox::with_program(program);
    sandbox.write(".git/HEAD", "").write(".pulint/schemas/tools-2.0.0.json", new);
    for version in ["1.2.0", "1.2.5", "1.10.0"] {
        sandbox.write(format!(".pulint/schemas/tools-{version}.json"), &old);
    }
    sandbox
}

#[test]
fn a_fitting_older_version_is_told_once_with_its_advice() {
    let sandbox = workshop(OLD_PROGRAM);
    let ran = sandbox
        .run("check")
        .exits(1)
        .says("fails on the newest, 2.0.0, but fits 1.10.0")
        .says("removed after tools 1.10.0, which says: Set `pitch`.")
        .says("which says: Blades are stainless.")
        .says("which says: Use a saw.");
    assert_eq!(ran.out.matches("pin it").count() + ran.out.matches("pin that").count(), 1);

    // The advice works as it is given.
    ran.says("`tools: tools@1.10.0` under `packages:`");
    sandbox.replace("Pulumi.yaml", "resources:", "packages:\n  tools: tools@1.10.0\nresources:");
    sandbox.run("check").exits(0).omits("unpinned-provider");
}

#[test]
fn nothing_is_told_if_the_older_version_fails_too_or_the_program_chose() {
    workshop(&OLD_PROGRAM.replace("teeth", "colour")).run("check").exits(1).omits("unpinned-provider");
    workshop(&format!("packages: {{tools: tools@2.0.0}}\n{OLD_PROGRAM}"))
        .run("check")
        .exits(1)
        .omits("unpinned-provider")
        .says("Set `pitch`.");
}

#[test]
fn a_clean_program_opens_no_older_schema() {
    let sandbox = workshop("resources: {a: {type: 'tools:Saw'}}\n");
    sandbox.write(".pulint/schemas/tools-1.10.0.json", "{");
    sandbox.run("check").exits(0).omits("1.10.0");

    sandbox.replace("Pulumi.yaml", "Saw", "Axe");
    sandbox.run("check").says("passed over");
}

#[test]
fn use_takes_the_newest_of_a_series_over_the_pin_and_the_lock() {
    let sandbox = workshop(OLD_PROGRAM);
    sandbox.run("schema lock").exits(0);
    for (wish, version) in [("1", "1.10.0"), ("1.2", "1.2.5"), ("v1.2.0", "1.2.0")] {
        sandbox.run(&format!("check --use tools@{wish}")).exits(0).says(&format!("Schemas: tools {version}."));
    }
    sandbox.run("eval --use tools@1").exits(0);

    sandbox.replace("Pulumi.yaml", "resources:", "packages: {tools: tools@1.2.0}\nresources:");
    sandbox.run("check --use tools@2").exits(1).says("has no property `teeth` (tools 2.0.0)");
}

#[test]
fn a_wish_that_cannot_be_met_is_named() {
    let sandbox = workshop(OLD_PROGRAM);
    sandbox.run("check --use tools").exits(2).says("NAME@VERSION");
    sandbox.run("check --use tools@new").exits(2).says("`new` is not a version");
    sandbox.run("check --use tools@1 --use tools@2").exits(2).says("both tools@1 and tools@2");
    sandbox.run("check --use tools@3 --require-schemas").exits(2).says("no version of tools@3 is at hand");
    sandbox.run("check --use tools@1.3.0").says("no schema for package `tools 1.3.0`");
    sandbox.run("check --use tols@1").says("no project here uses `tols`");
}

#[test]
fn a_version_is_locked_by_name_and_pins_keep_theirs() {
    let sandbox = workshop(OLD_PROGRAM);
    sandbox.write_program("new/Pulumi.yaml", "resources: {a: {type: 'tools:Saw', options: {version: 2.0.0}}}\n");
    sandbox.run("schema lock tools@1.2").exits(0).says("Locked 2 schemas");
    sandbox.run("check").exits(0).says("tools 1.2.5").says("tools 2.0.0");

    let lock = sandbox.read("pulint.lock");
    sandbox.run("schema lock").exits(0);
    sandbox.run("schema lock tools@7").exits(2);
    sandbox.run("schema lock tols@1").exits(2).says("tols");
    assert_eq!(sandbox.read("pulint.lock"), lock);
}

#[test]
fn a_wished_version_is_downloaded() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    registry.run(&sandbox, "check --use gadgets@1").says("Schemas: gadgets 1.2.0.");
    registry.run(&sandbox, "check --use gadgets@1.0.0").says("Schemas: gadgets 1.0.0.");

    // An older major is found among the registry's versions, and remembered.
    registry.publish("pulumi", "pulumi", "gadgets", "2.0.0");
    let fresh = Sandbox::with_program(WIDGET);
    registry.run(&fresh, "check --use gadgets@1").says("Schemas: gadgets 1.2.0.");
    assert!(!registry.requests().is_empty());
    registry.run(&fresh, "check --use gadgets@1").says("Schemas: gadgets 1.2.0.");
    assert!(registry.requests().is_empty());
}
