//! Whole outputs, held against the files in `snapshots/`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Sandbox, items};

#[test]
fn findings_in_each_format() {
    let sandbox = Sandbox::with_example("website-typos");
    for format in ["text", "concise", "json", "github", "gitlab"] {
        let ran = sandbox.run(&format!("check --format {format}")).exits(1);
        assert_snapshot!(format!("check_{format}"), ran.out);
    }
    assert_snapshot!("check_statistics", sandbox.run("check --statistics").exits(1).out);
    assert_snapshot!("check_diff", sandbox.run("check --diff --unsafe-fixes").out);
}

#[test]
fn findings_in_sarif() {
    let mut log = Sandbox::with_example("website-typos").run("check --format sarif").exits(1).json();

    // Neither a release nor a new rule should change the snapshot.
    let run = &mut log["runs"][0];
    let driver = &mut run["tool"]["driver"];
    driver["version"] = "[version]".into();
    driver["rules"] = items(&driver["rules"]).iter().filter(|rule| rule["id"] == "invalid-enum").cloned().collect();
    for result in run["results"].as_array_mut().unwrap() {
        result["ruleIndex"] = Value::from("[index]");
    }

    assert_snapshot!("check_sarif", format!("{log:#}"));
}

#[test]
fn a_plan_in_each_format() {
    let sandbox = Sandbox::with_example("website");
    for format in ["text", "json", "mermaid"] {
        let ran = sandbox.run(&format!("eval --stack dev --format {format}")).exits(0);
        assert_snapshot!(format!("eval_{format}"), ran.out);
    }
}

#[test]
fn a_plan_with_every_kind_of_value() {
    let sandbox = crate::release_1::app();
    assert_snapshot!("eval_every_kind_of_value", sandbox.run("eval").exits(0).out);
}

#[test]
fn the_difference_between_two_plans() {
    let sandbox = Sandbox::with_example("website");
    sandbox.commit();
    sandbox.replace("Pulumi.yaml", "  site:", "  pages:");
    sandbox.replace("Pulumi.yaml", "${site.", "${pages.");
    sandbox.replace("Pulumi.yaml", "ttl: 300", "ttl: 60");
    sandbox.replace("Pulumi.yaml", "${zone.id}", "zone-1");
    sandbox.replace("Pulumi.yaml", "https:", "http:");
    sandbox.replace("Pulumi.dev.yaml", "dev.example", "test.example");

    assert_snapshot!("against_text", sandbox.run("eval --stack dev --against HEAD").exits(0).out);

    let plan = sandbox.run("eval --stack dev --against HEAD --format json").exits(0).json();
    assert_snapshot!("against_json", format!("{:#}", plan["changes"]));
}

#[test]
fn a_rules_explanation() {
    assert_snapshot!("explain", Sandbox::new().run("explain missing-config").exits(0).out);
}

#[test]
fn a_schemas_members() {
    let sandbox = Sandbox::new();
    let show = |token| sandbox.run(&format!("schema show {token}")).exits(0).out;

    assert_snapshot!("show_resource", show("cloud:storage/bucket:Bucket"));
    assert_snapshot!("show_function", show("cloud:dns:getZone@1.0.0"));
    assert_snapshot!("show_enum", show("cloud:storage:Tier"));
}
