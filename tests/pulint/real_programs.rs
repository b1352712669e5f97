//! The real programs, schemas and recordings in `../shared`. `.ci/run` leaves this module out where that is absent.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::completion::assert_accepted_items_parse;
use crate::support::case::{assert_all_hold, rule_examples, written_cases};
use crate::support::{PULINT, Ran, Sandbox, files_below, isolated, number, read, root, run, text};
use crate::typing::{assert_edits_give_the_findings_of_check, assert_every_request_answers};

#[test]
#[ignore = "needs the real schemas in ../shared"]
fn the_cases_and_the_rules_examples_hold_with_the_real_schemas() {
    let mut cases = written_cases();
    cases.extend(rule_examples());
    // The `cloud` provider is made up.
    assert_all_hold(&cases, &[shared("schemas"), root().join("corpus/website/schemas")]);
}

#[test]
#[ignore = "needs the recordings in ../shared, and python3"]
fn check_agrees_with_the_engine() {
    compare_with_the_recordings("check").says("errors on 0 of");
}

#[test]
#[ignore = "needs the recordings in ../shared, and python3"]
fn eval_agrees_with_the_engine() {
    let report = compare_with_the_recordings("eval").out;
    assert!(report.starts_with("0 wrong"), "{report}");
}

#[test]
#[ignore = "needs the recordings in ../shared, and python3"]
fn the_changes_are_those_of_the_engines_second_deployments() {
    run(isolated("python3").arg("-B").arg(shared("tools/changes.py")).arg(PULINT)).exits(0);
}

#[test]
#[ignore = "needs the monorepo and the real schemas in ../shared, and python3"]
fn every_mistake_in_the_monorepo_is_found() {
    let mut python = isolated("python3");
    run(python.arg("-B").arg(shared("tools/mistakes.py")).arg(PULINT)).exits(0).says("0 findings with none planted");
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn the_talos_reports_are_explained() {
    let sandbox = copy_of("programs/reports");
    let expected = [
        "talos-80-azure/Pulumi.yaml:20 secret-object",
        "talos-80-azure/Pulumi.yaml:24 secret-object",
        "talos-80-azure/Pulumi.yaml:127 resource-as-string",
        "talos-80-azure/Pulumi.yaml:136 plaintext-secret",
        "talos-80-registry-example/Pulumi.yaml:12 secret-object",
        "talos-80-registry-example/Pulumi.yaml:21 secret-object",
        "talos-80-registry-example/Pulumi.yaml:33 secret-object",
    ];

    let findings = sandbox.run("check --format json").omits("talosadmin").findings();
    for finding in expected {
        assert!(findings.iter().any(|each| each == finding), "{finding}");
    }
    sandbox.run("check talos-80-workaround").exits(0).says("warning[secret-object]");
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn the_talos_fix_makes_every_key_arrive_as_a_secret() {
    let sandbox = copy_of("programs/reports/talos-80-registry-example");
    let before = sandbox.run("eval --format json").json();
    assert_eq!(before["invokes"][0]["arguments"]["machineSecrets"]["certs"]["os"]["key"], json!({}));

    sandbox.run("check --fix --unsafe-fixes").exits(0);

    let plan = sandbox.run("eval").exits(0).omits("{}").out;
    let keys: Vec<_> = plan.lines().filter(|line| line.contains("key: ") || line.contains("clientKey: ")).collect();
    assert_eq!(keys.len(), 7, "{plan}");
    assert!(keys.iter().all(|line| line.ends_with("[secret]")), "{plan}");
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn no_fix_breaks_a_real_program_and_a_second_run_changes_nothing() {
    let sandbox = copy_of("programs");
    let contents = || files_below(&sandbox.path).iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    let before = errors(&sandbox.run("check --format json"));

    let first = sandbox.run("check --fix --unsafe-fixes --format json");
    assert!(number(&first.json()["summary"]["fixed"]) > 50);
    assert_eq!(errors(&first).difference(&before).collect::<Vec<_>>(), [""; 0]);

    let after_first = contents();
    let second = sandbox.run("check --fix --unsafe-fixes --format json");
    assert_eq!(second.json()["summary"]["fixed"], 0);
    assert!(contents() == after_first);
}

/// Each error, named so that neither a moved line nor a mended case makes it another.
fn errors(ran: &Ran) -> BTreeSet<String> {
    let errors = ran.diagnostics().into_iter().filter(|each| each["severity"] == "error");
    errors.map(|each| format!("{} {} {}", each["path"], each["rule"], text(&each["node"]).to_lowercase())).collect()
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn programs_cut_short_or_damaged_are_still_checked() {
    let sandbox = copy_of("programs");
    let mut random = fastrand::Rng::with_seed(3);
    for file in files_below(&sandbox.path) {
        if file.extension().is_some_and(|extension| extension == "yaml") {
            fs::write(&file, damaged(fs::read(&file).unwrap(), &mut random)).unwrap();
        }
    }

    let report = sandbox.run("check --format json").exits(1).json();
    assert!(number(&report["summary"]["projects"]) > 600);
    sandbox.run("check --fix --unsafe-fixes").exits(1).omits("panicked");
}

fn damaged(mut bytes: Vec<u8>, random: &mut fastrand::Rng) -> Vec<u8> {
    let at = random.usize(..=bytes.len());
    match random.u8(..3) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..bytes.len().min(at + random.usize(..40)))),
        _ => bytes.insert(at, *random.choice(b"\"'[{:-#\t\n&*|\xff\0").unwrap()),
    }
    bytes
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn after_any_edits_the_servers_findings_are_those_of_check() {
    assert_edits_give_the_findings_of_check(&sandbox(), programs_with_resources());
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn every_request_answers_on_damaged_programs() {
    assert_every_request_answers(&sandbox(), programs_with_resources());
}

#[test]
#[ignore = "needs the real programs in ../shared"]
fn accepting_any_item_leaves_text_that_parses() {
    assert_accepted_items_parse(&sandbox(), programs_with_resources(), 1500);
}

#[test]
#[ignore = "needs the real schemas in ../shared"]
fn schema_lint_would_have_caught_both_halves_of_the_talos_fault() {
    let sandbox = sandbox();
    let lint = |file| run(sandbox.command("schema lint").arg(shared("schemas").join(file))).exits(1);

    let mut before = lint("talos-0.2.0.json.gz").says("error[secret-object]");
    for name in ["k8s_aggregator", "k8s_serviceaccount", "bootstrap_token", "secretbox_encryption_secret"] {
        before = before.says(&format!("`{name}`: the bridge fills"));
    }

    lint("talos-0.2.1.json.gz")
        .says("error[secret-object] talos:machine/secrets:Secrets, `machineSecrets`")
        .omits("schema-casing");
}

#[track_caller]
fn shared(name: &str) -> PathBuf {
    let path = root().parent().unwrap().join("shared").join(name);
    assert!(path.exists(), "{} is absent", path.display());
    path
}

fn sandbox() -> Sandbox {
    Sandbox::with_schemas(&[shared("schemas"), shared("schemas/conformance")])
}

fn copy_of(folder: &str) -> Sandbox {
    let sandbox = sandbox();
    sandbox.copy(&shared(folder), "");
    sandbox
}

fn programs_with_resources() -> Vec<String> {
    let manifests = files_below(&shared("programs")).into_iter().filter(|file| file.ends_with("Pulumi.yaml"));
    manifests.map(read).filter(|program| program.contains("resources:")).collect()
}

fn compare_with_the_recordings(command: &str) -> Ran {
    let mut python = isolated("python3");
    python.current_dir(root()).arg("-B").arg(shared("tools/recordings.py")).args([PULINT, command]);
    run(&mut python).exits(0)
}
