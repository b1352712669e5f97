//! What a baseline keeps, drops and counts.

use serde_json::json;

use crate::support::{Sandbox, items, text};

const WRITE: &str = "check --write-baseline accepted.json";
const MISSPELT: &str = "resources:\n  site: {type: cloud:storage:Bucket, properties: {bucketName: a, teir: b}}\n";
const FAULTY: &str = "outputs:\n  a: ${pulumi.stak}\n";

const PLUGIN: &str = "\
name: parts
runtime: yaml
components:
  Site:
    inputs:
      tier: {type: string}
    resources:
      site: {type: cloud:storage:Bucket, properties: {bucketName: a, tier: '${tier}'}}
";
const CALLER: &str = "packages: {parts: ../parts}\nresources:\n  a: {type: parts:Site, properties: {tier: bogus}}\n";

/// Each entry as `path rule count`.
fn entries(sandbox: &Sandbox) -> Vec<String> {
    let file: serde_json::Value = serde_json::from_str(&sandbox.read("accepted.json")).unwrap();
    let describe =
        |each: &serde_json::Value| format!("{} {} {}", text(&each["path"]), text(&each["rule"]), each["count"]);
    items(&file["findings"]).iter().map(describe).collect()
}

/// Writes the baseline again, after a check that finds nothing stale.
#[track_caller]
fn rewrite(sandbox: &Sandbox) {
    sandbox.run("check --baseline accepted.json").omits("stale");
    sandbox.run(WRITE).exits(0);
}

#[test]
fn entries_outlast_a_missing_schema_a_syntax_error_and_an_unreadable_file() {
    let mut sandbox = Sandbox::with_program(MISSPELT);
    sandbox.run(WRITE).exits(0);
    let is_kept = |sandbox: &Sandbox| entries(sandbox).contains(&"Pulumi.yaml unknown-property 1".to_owned());

    sandbox.replace("Pulumi.yaml", "b}}", "b}");
    rewrite(&sandbox);
    assert!(is_kept(&sandbox));

    sandbox.write("Pulumi.yaml", b"\0\xff");
    rewrite(&sandbox);
    assert!(is_kept(&sandbox));

    sandbox.write_program("Pulumi.yaml", MISSPELT);
    sandbox.schemas.clear();
    rewrite(&sandbox);
    assert!(is_kept(&sandbox));
}

#[test]
fn entries_outlast_a_typo_that_hides_them() {
    let typos = [(":Bucket", ":Bucke"), ("resources", "resourcs"), ("properties", "propertis"), ("type", "typ")];
    for (right, wrong) in typos {
        let sandbox = Sandbox::with_program(MISSPELT);
        sandbox.run(WRITE).exits(0);

        sandbox.replace("Pulumi.yaml", right, wrong);
        rewrite(&sandbox);
        rewrite(&sandbox);
        assert!(entries(&sandbox).contains(&"Pulumi.yaml unknown-property 1".to_owned()), "{wrong}");

        sandbox.write_program("Pulumi.yaml", MISSPELT);
        sandbox.run(WRITE).exits(0);
        assert_eq!(entries(&sandbox), ["Pulumi.yaml unknown-property 1"]);
    }
}

#[test]
fn entries_outlast_a_rule_that_is_off_and_a_stack_that_is_not_checked() {
    let sandbox = Sandbox::with_program(FAULTY);
    sandbox.write("Pulumi.example.yaml", "confg: {demo:a: 1}\n");
    sandbox.run("check Pulumi.example.yaml --write-baseline accepted.json").exits(0);
    let written = entries(&sandbox);
    assert_eq!(written, ["Pulumi.example.yaml unknown-field 1", "Pulumi.yaml unknown-attribute 1"]);

    sandbox.run("check --baseline accepted.json --select deprecated").omits("stale");
    sandbox.write(".pulint.yml", "rules: {unknown-attribute: 'off'}\n");
    rewrite(&sandbox);
    assert_eq!(entries(&sandbox), written);
}

#[test]
fn what_is_mended_or_gone_is_stale_until_it_is_written_again() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.write_program(&format!("{name}/Pulumi.yaml"), FAULTY);
    }
    sandbox.run(WRITE).exits(0);
    sandbox.write_program("a/Pulumi.yaml", "").remove("b/Pulumi.yaml");

    let ran = sandbox.run("check --baseline accepted.json --deny-warnings --format json").exits(0);
    assert_eq!(ran.says("2 stale findings").json()["summary"]["stale"], 2);
    sandbox.run("check c --baseline accepted.json").omits("stale");

    sandbox.run(WRITE).exits(0);
    assert_eq!(entries(&sandbox), ["c/Pulumi.yaml unknown-attribute 1"]);
}

#[test]
fn each_projects_own_baseline_is_counted() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.write_program(&format!("{name}/Pulumi.yaml"), FAULTY);
        sandbox.run(&format!("check {name} --write-baseline {name}/accepted.json")).exits(0);
        sandbox.write(format!("{name}/.pulint.yml"), "baseline: accepted.json\n");
    }
    sandbox.write_program("b/Pulumi.yaml", "");

    sandbox.run("check").exits(0).says("2 in the baseline").says("1 stale finding");
}

#[test]
fn the_counts_written_and_read_agree() {
    let sandbox = Sandbox::new();
    sandbox.write("parts/PulumiPlugin.yaml", PLUGIN.replace("bucketName: a", "bucketName: a, webiste: {}"));
    sandbox.write_program("a/Pulumi.yaml", CALLER).write_program("b/Pulumi.yaml", CALLER);
    sandbox.write(".pulint.yml", "rules: {no-such-rule: 'off'}\n");

    for _ in 0..2 {
        sandbox.run(WRITE).exits(0).says("no findings. 4 in the baseline");
        sandbox.run("check --baseline accepted.json").exits(0).says("no findings. 4 in the baseline").omits("stale");
        assert!(entries(&sandbox).iter().all(|entry| entry.ends_with(" 1")));
    }
}

#[test]
fn an_entry_in_a_component_silences_its_callers_until_all_are_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("parts/PulumiPlugin.yaml", PLUGIN);
    sandbox.write_program("a/Pulumi.yaml", CALLER).write_program("b/Pulumi.yaml", CALLER);
    let node = "components.Site.resources.site.properties.tier";
    let entry = json!({"path": "parts/PulumiPlugin.yaml", "rule": "invalid-enum", "node": node, "count": 1});
    sandbox.write("accepted.json", json!({"version": 1, "findings": [entry]}).to_string());

    sandbox.run("check --baseline accepted.json").exits(0).says("2 in the baseline").omits("stale");

    sandbox.run("check a parts --write-baseline accepted.json").exits(0);
    sandbox.run("check --baseline accepted.json").exits(0).says("2 in the baseline");

    sandbox.run(WRITE).exits(0);
    assert_eq!(entries(&sandbox), ["a/Pulumi.yaml invalid-enum 1", "b/Pulumi.yaml invalid-enum 1"]);
}

#[test]
fn a_dry_run_honours_the_baseline() {
    let sandbox = Sandbox::with_program(MISSPELT);
    sandbox.run("eval").exits(1);
    sandbox.run(WRITE).exits(0);
    sandbox.write(".pulint.yml", "baseline: accepted.json\n");

    assert_eq!(sandbox.run("eval --format json").exits(0).json()["summary"]["baselined"], 1);
    sandbox.remove("accepted.json");
    sandbox.run("eval").exits(2).says("the baseline cannot be used");
}
