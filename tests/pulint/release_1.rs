//! The files that users stored with release 1, in `tests/release-1`, still open whole.

use serde_json::{Value, json};

use crate::support::{Sandbox, root, text};

fn repository() -> Sandbox {
    let sandbox = Sandbox::with_schemas(&[]);
    sandbox.copy(&root().join("tests/release-1"), "");
    excuse_missed_fault(&sandbox, "app/Pulumi.yaml");
    sandbox
}

/// The project `app` alone, which has every kind of value.
pub fn app() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("tests/release-1/app"), "");
    excuse_missed_fault(&sandbox, "Pulumi.yaml");
    sandbox
}

/// Release 1 did not know that the engine panics on this asset.
fn excuse_missed_fault(sandbox: &Sandbox, program: &str) {
    let asset = "Served from ${site.endpoint}";
    sandbox.replace(program, asset, &format!("{asset} # pulint: ignore[engine-limitation] it is never deployed"));
}

#[test]
fn the_settings_still_give_levels_schemas_and_excludes() {
    let sandbox = repository();
    sandbox.replace(".pulint.yml", "baseline: baseline.json\n", "");

    let found = sandbox.run("check --format json").exits(1).diagnostics();
    let level = |rule: &str| found.iter().find(|each| each["rule"] == rule).map(|each| text(&each["severity"]));
    assert_eq!(level("unknown-field"), Some("error"));
    assert_eq!(level("invalid-enum"), Some("warning"));
    assert_eq!(level("interpolated-collection"), Some("note"));
    assert_eq!(level("unquoted-map-value"), None);
    assert!(found.iter().all(|each| each["path"] == "legacy/Pulumi.yaml"), "{found:#?}");

    sandbox.write(".pulint.yml", "schemas: [schemas]\n");
    sandbox.run("check").says("unquoted-map-value").says("old/Pulumi.yaml");
}

#[test]
fn the_baseline_still_silences_its_findings_and_no_others() {
    let sandbox = repository();
    let report = sandbox.run("check --format json").exits(0).json();
    assert_eq!(report["diagnostics"], json!([]));
    assert_eq!(report["summary"]["baselined"], 9);

    sandbox.replace("legacy/Pulumi.yaml", "twice: ", "twice: ${site.endpiont} ");
    assert_eq!(sandbox.findings(), ["legacy/Pulumi.yaml:20 unknown-attribute"]);
}

#[test]
fn the_lock_still_binds_the_version_and_the_hash() {
    let sandbox = repository();
    sandbox.run("check app").exits(0).says("cloud 1.0.0");

    sandbox.replace("schemas/cloud-1.0.0.json", "A DNS record.", "Another text.");
    sandbox.run("check app").exits(1).says("another SHA-256");

    sandbox.remove("pulint.lock");
    sandbox.run("check app").says("cloud 2.0.0");
}

#[test]
fn the_saved_plan_still_shows_no_change() {
    assert_eq!(changes(&repository(), "--against plan.json"), no_change());
}

#[test]
fn the_saved_plan_still_shows_a_change_inside_partly_known_json() {
    let sandbox = repository();
    sandbox.replace("app/Pulumi.yaml", "<index>", "<home>");

    let changes = changes(&sandbox, "--against plan.json");
    assert_eq!(changes["resources"][0]["key"], "logs");
    assert_eq!(changes["resources"][0]["changes"][0]["path"], r#"tags.policy["app.example.com/url"]"#);
    assert_eq!(changes["unchanged"], 8);
}

#[test]
fn the_mocks_still_give_the_same_plan() {
    assert_eq!(changes(&repository(), "--mocks mocks.yaml --against mocked-plan.json"), no_change());
}

fn changes(sandbox: &Sandbox, flags: &str) -> Value {
    let ran = sandbox.run(&format!("eval app --format json {flags}")).exits(0);
    assert_eq!(ran.findings(), [""; 0]);
    ran.json()["changes"].take()
}

fn no_change() -> Value {
    json!({"resources": [], "outputs": [], "invokes": [], "unchanged": 9})
}
