//! `pulint check`: finding projects, exit codes, settings and baselines.

use crate::support::{HEAD, Sandbox, isolated, root, run, run_with_input};

const FAULTY: &str = "outputs:\n  a: ${pulumi.stak}\n";
const DOUBTFUL: &str = "output: {}\n";

#[test]
fn the_examples_are_right_and_wrong_as_named() {
    let check = |name| {
        run(isolated(crate::support::PULINT)
            .current_dir(root().join("corpus").join(name))
            .args(["check", "--format", "json"]))
    };
    assert_eq!(check("website").exits(0).findings(), [""; 0]);
    let rules: Vec<_> = check("website-typos")
        .exits(1)
        .findings()
        .iter()
        .map(|finding| finding.split(' ').nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(
        rules,
        ["missing-config", "name-casing", "invalid-enum", "unknown-attribute", "lossy-scalar", "plaintext-secret"]
    );
}

#[test]
fn projects_are_found_below_folders_in_a_stable_order() {
    let sandbox = Sandbox::new();
    for folder in ["b", "a/deep", "ignored", "node_modules/x"] {
        sandbox.write(&format!("{folder}/Pulumi.yaml"), format!("{HEAD}{FAULTY}"));
    }
    sandbox.write(".gitignore", "ignored/\n").write("other/Pulumi.yaml", "name: x\nruntime: nodejs\nconfig: 3\n");
    assert_eq!(sandbox.findings(), ["a/deep/Pulumi.yaml:4 unknown-attribute", "b/Pulumi.yaml:4 unknown-attribute"]);
}

#[test]
fn a_file_stands_for_its_project_and_a_stranger_is_skipped() {
    let sandbox = Sandbox::with_program("main: src\nstackConfigDir: stacks\n");
    sandbox
        .write("src/Main.yaml", FAULTY)
        .write("stacks/Pulumi.dev.yaml", "")
        .write("compose.yaml", "a: [")
        .write(".pulint.yml", "");
    sandbox.write("ts/Pulumi.yaml", "name: x\nruntime: nodejs\n").write("ts/Pulumi.dev.yaml", "config: [");
    for file in ["src/Main.yaml", "stacks/Pulumi.dev.yaml", ".pulint.yml"] {
        sandbox.run(&format!("check {file}")).exits(1).says("src/Main.yaml:2:15");
    }
    sandbox.run("check compose.yaml ts/Pulumi.dev.yaml ts").exits(0).says("Checked 0 projects");
}

#[test]
fn exit_codes() {
    let sandbox = Sandbox::with_program(DOUBTFUL);
    sandbox.write("empty/.keep", "");
    sandbox.run("check").exits(0);
    sandbox.run("check --deny-warnings").exits(1);
    sandbox.run("check --deny-warnings --ignore unknown-field").exits(0);
    sandbox.run("check empty").exits(2).says("no Pulumi project");
    sandbox.run("check . nowhere").exits(2).says("no file or folder nowhere").says("unknown-field");
    sandbox.run("check --stack prod").exits(2).says("no project has a stack `prod`");
    sandbox.run("check --select unknown-feild").exits(2).says("did you mean `unknown-field`?");
    let sandbox = Sandbox::with_program("resources:\n  a:\n    type: inhouse:Widget\n");
    sandbox.run("check").exits(0).says("Unchecked, for want of a schema: 1");
    sandbox.run("check --require-schemas --select yaml-syntax").exits(2);
}

#[test]
fn only_the_named_stacks_are_checked() {
    let sandbox = Sandbox::with_example("website-typos");
    sandbox.run("check --stack dev").omits("missing-config");
    assert_eq!(
        sandbox.run("check --select missing-config --format json").diagnostics()[0]["stacks"],
        serde_json::json!(["prod"])
    );
    sandbox.write("Pulumi.example.yaml", "config: {}\n").run("check --stack example").says("in stack `example`");
}

#[test]
fn settings_set_levels_and_excludes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/Pulumi.yaml", format!("{HEAD}{FAULTY}{DOUBTFUL}"))
        .write("old/b/Pulumi.yaml", format!("{HEAD}{FAULTY}"));
    sandbox.write(
        ".pulint.yml",
        "exclude: [old]\nrules:\n  unknown-attribute: off\n  unknown-field: error\n  lossy-scaler: note\n",
    );
    assert_eq!(
        sandbox.run("check --format json").exits(1).says("lossy-scalar").findings(),
        [".pulint.yml:5 unknown-rule", "a/Pulumi.yaml:5 unknown-field"]
    );
    sandbox.run("check old/b/Pulumi.yaml").exits(0);
    sandbox
        .write(".pulint.yml", "rules: {}\nexclud: [old]\n")
        .run("check")
        .exits(2)
        .says("line 2")
        .says("did you mean `exclude`?");
    sandbox.write(".pulint.yml", "offline: false\n").run("check").exits(2);
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_faults_through() {
    let sandbox = Sandbox::new();
    sandbox.write("a/Pulumi.yaml", format!("{HEAD}{FAULTY}")).write("b/Pulumi.yaml", format!("{HEAD}{FAULTY}"));
    sandbox.run("check --write-baseline accepted.json").exits(0).says("2 in the baseline");
    sandbox.run("check a --write-baseline accepted.json").exits(0).says("2 in the baseline");
    sandbox.write("a/Pulumi.yaml", format!("{HEAD}\n\n{FAULTY}  b: ${{pulumi.stak}}\n"));
    assert_eq!(
        sandbox.run("check --baseline accepted.json --format json").findings(),
        ["a/Pulumi.yaml:7 unknown-attribute"]
    );
    sandbox.write(".pulint.yml", "baseline: accepted.json\n");
    run(sandbox.command("check").current_dir(sandbox.path.join("b"))).exits(0);
    sandbox.replace("accepted.json", "unknown-attribute", "from-a-later-release");
    sandbox.run("check").says("there is no rule `from-a-later-release`");
    sandbox.write("accepted.json", "{\"version\": 9}").run("check").exits(2).says("version 9");
}

/// What users have stored must open in every later release.
#[test]
fn the_first_formats_of_the_lock_and_the_baseline_open() {
    let sandbox = Sandbox::with_program(FAULTY);
    sandbox.write("base.json", r#"{"version": 1, "findings": [{"path": "Pulumi.yaml", "rule": "unknown-attribute", "node": "outputs.a", "count": 1}]}"#);
    sandbox.write(
        "pulint.lock",
        r#"{"version": 1, "packages": [{"name": "cloud", "version": "1.0.0", "sha256": "00", "default": true}]}"#,
    );
    sandbox.run("check --baseline base.json").exits(0);
    sandbox.run("schema show cloud:storage:Bucket").exits(2).says("SHA-256");
}

#[test]
fn a_program_is_read_from_standard_input() {
    let sandbox = Sandbox::with_program("");
    let piped = |arguments, text: &str| run_with_input(&mut sandbox.command(arguments), &format!("{HEAD}{text}"));
    piped("check --stdin-filename new/Pulumi.yaml", FAULTY).exits(1).says("new/Pulumi.yaml:4:15");
    assert_eq!(piped("check - --fix", "Outputs: {}\n").exits(0).out, format!("{HEAD}outputs: {{}}\n"));
    assert_eq!(sandbox.read("Pulumi.yaml"), HEAD);
}

#[test]
fn statistics_explain_and_completions() {
    let sandbox = Sandbox::with_example("website-typos");
    sandbox.run("check --statistics").exits(1).says("     1  error    name-casing\n").omits("-->");
    sandbox.run("explain secret-object").exits(0).says("`{}`");
    sandbox.run("explain secret-objects").exits(2).says("did you mean");
    run(isolated(crate::support::PULINT).args(["completions", "bash"])).exits(0).says("--unsafe-fixes");
}
