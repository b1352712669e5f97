//! The real programs, cases and recordings in `../shared`.

use std::collections::BTreeSet;

use crate::support::{PULINT, Sandbox, files_below, isolated, root, run, shared, text};

fn tool(name: &str, argument: Option<&str>) -> Option<String> {
    Some(
        run(isolated("python3")
            .current_dir(root())
            .arg("-B")
            .arg(shared()?.join("tools").join(name))
            .arg(PULINT)
            .args(argument))
        .exits(0)
        .out,
    )
}

#[test]
fn the_shared_cases_hold() {
    assert!(tool("cases.py", None).is_none_or(|out| out.contains("cases hold")));
}

#[test]
fn check_agrees_with_the_engine() {
    assert!(tool("recordings.py", Some("check")).is_none_or(|out| out.contains("errors on 0 of")));
}

#[test]
fn eval_agrees_with_the_engine() {
    assert!(tool("recordings.py", Some("eval")).is_none_or(|out| out.starts_with("0 wrong")));
}

fn copy_of(folder: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::with_shared_schemas()?;
    sandbox.copy(&shared()?.join("programs").join(folder), "");
    Some(sandbox)
}

#[test]
fn the_talos_reports_are_explained() {
    let Some(sandbox) = copy_of("reports") else { return };
    let ran = sandbox.run("check --format json").omits("talosadmin");
    let expected = [
        "azure/Pulumi.yaml:20 secret-object",
        "azure/Pulumi.yaml:24 secret-object",
        "azure/Pulumi.yaml:127 resource-as-string",
        "azure/Pulumi.yaml:136 plaintext-secret",
        "registry-example/Pulumi.yaml:12 secret-object",
        "registry-example/Pulumi.yaml:21 secret-object",
        "registry-example/Pulumi.yaml:33 secret-object",
    ];
    for finding in expected {
        assert!(ran.findings().contains(&format!("talos-80-{finding}")), "{finding}");
    }
    sandbox.run("check talos-80-workaround").exits(0).says("warning[secret-object]");
}

#[test]
fn the_talos_fix_makes_every_key_arrive_as_a_secret() {
    let Some(sandbox) = copy_of("reports/talos-80-registry-example") else { return };
    assert_eq!(
        sandbox.run("eval --format json").json()["invokes"][0]["arguments"]["machineSecrets"]["certs"]["os"]["key"],
        serde_json::json!({})
    );
    sandbox.run("check --fix --unsafe-fixes").exits(0);
    let plan = sandbox.run("eval").exits(0).omits("{}").out;
    let keys: Vec<&str> = plan.lines().filter(|line| line.contains("key: ") || line.contains("clientKey: ")).collect();
    assert!(keys.len() == 7 && keys.iter().all(|line| line.ends_with("[secret]")), "{plan}");
}

#[test]
fn no_fix_breaks_a_real_program_and_a_second_run_changes_nothing() {
    let Some(sandbox) = copy_of("") else { return };
    let errors = |ran: crate::support::Ran| {
        let errors = ran.diagnostics().into_iter().filter(|each| each["severity"] == "error");
        errors
            .map(|each| format!("{} {} {}", each["path"], each["rule"], text(&each["node"]).to_lowercase()))
            .collect::<BTreeSet<_>>()
    };
    let before = errors(sandbox.run("check --format json"));
    let fixed = sandbox.run("check --fix --unsafe-fixes --format json");
    assert!(fixed.json()["summary"]["fixed"].as_u64() > Some(50));
    assert_eq!(errors(fixed).difference(&before).collect::<Vec<_>>(), [""; 0]);
    let contents = || files_below(&sandbox.path).iter().map(|file| std::fs::read(file).unwrap()).collect::<Vec<_>>();
    let once = contents();
    assert_eq!(sandbox.run("check --fix --unsafe-fixes --format json").json()["summary"]["fixed"], 0);
    assert!(once == contents());
}

#[test]
fn programs_cut_short_or_damaged_are_still_checked() {
    let Some(sandbox) = copy_of("") else { return };
    let mut random = fastrand::Rng::with_seed(3);
    for file in
        files_below(&sandbox.path).iter().filter(|file| file.extension().is_some_and(|extension| extension == "yaml"))
    {
        let mut bytes = std::fs::read(file).unwrap();
        let at = random.usize(..=bytes.len());
        match random.u8(..3) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..(at + random.usize(..40)).min(bytes.len()))),
            _ => bytes.insert(at, *random.choice(b"\"'[{:-#\t\n&*|\xff\0").unwrap()),
        }
        std::fs::write(file, bytes).unwrap();
    }
    assert!(sandbox.run("check --format json").exits(1).json()["summary"]["projects"].as_u64() > Some(600));
    sandbox.run("check --fix --unsafe-fixes").exits(1).omits("panicked");
}

#[test]
fn schema_lint_would_have_caught_both_halves_of_the_talos_fault() {
    let Some(sandbox) = Sandbox::with_shared_schemas() else { return };
    let lint = |version| {
        sandbox.run(&format!("schema lint {}/talos-{version}.json.gz", sandbox.schemas[0].display())).exits(1)
    };
    let names = ["k8s_aggregator", "k8s_serviceaccount", "bootstrap_token", "secretbox_encryption_secret"];
    names
        .iter()
        .fold(lint("0.2.0").says("error[secret-object]"), |ran, name| ran.says(&format!("`{name}`: the bridge fills")));
    lint("0.2.1").says("error[secret-object] talos:machine/secrets:Secrets, `machineSecrets`").omits("schema-casing");
}
