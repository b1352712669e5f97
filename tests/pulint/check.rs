//! `pulint check`: finding projects, exit codes, settings and baselines.

use serde_json::json;

use crate::support::{HEAD, PULINT, Sandbox, isolated, root, run, run_with_input, text};

const FAULTY: &str = "outputs:\n  a: ${pulumi.stak}\n";
const DOUBTFUL: &str = "output: {}\n";

#[test]
fn the_examples_are_right_and_wrong_as_named() {
    let check =
        |name| run(isolated(PULINT).current_dir(root().join("corpus").join(name)).args(["check", "--format", "json"]));
    assert_eq!(check("website").exits(0).findings(), [""; 0]);

    let found = check("website-typos").exits(1).diagnostics();
    let rules: Vec<_> = found.iter().map(|each| text(&each["rule"])).collect();
    assert_eq!(
        rules,
        ["missing-config", "name-casing", "invalid-enum", "unknown-attribute", "lossy-scalar", "plaintext-secret"]
    );
}

#[test]
fn projects_are_found_below_folders_in_a_stable_order() {
    let sandbox = Sandbox::new();
    for folder in ["b", "a/deep", "ignored", "node_modules/x"] {
        sandbox.write_program(&format!("{folder}/Pulumi.yaml"), FAULTY);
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
        .write(".pulint.yml", "")
        .write("compose.yaml", "a: [")
        .write("ts/Pulumi.yaml", "name: x\nruntime: nodejs\n")
        .write("ts/Pulumi.dev.yaml", "config: [");

    for file in ["src/Main.yaml", "stacks/Pulumi.dev.yaml", ".pulint.yml"] {
        sandbox.run(&format!("check {file}")).exits(1).says("src/Main.yaml:2:15");
    }
    sandbox.run("check compose.yaml ts/Pulumi.dev.yaml ts").exits(0).says("Checked 0 projects");
}

#[test]
fn a_warning_fails_the_run_only_on_request() {
    let sandbox = Sandbox::with_program(DOUBTFUL);
    sandbox.run("check").exits(0);
    sandbox.run("check --deny-warnings").exits(1);
    sandbox.run("check --deny-warnings --ignore unknown-field").exits(0);
}

#[test]
fn an_argument_that_names_nothing_is_trouble() {
    let sandbox = Sandbox::with_program(DOUBTFUL);
    sandbox.write("empty/.keep", "");

    sandbox.run("check empty").exits(2).says("no Pulumi project");
    sandbox.run("check . nowhere").exits(2).says("no file or folder nowhere").says("unknown-field");
    sandbox.run("check --stack prod").exits(2).says("no project has a stack `prod`");
    sandbox.run("check --select unknown-feild").exits(2).says("did you mean `unknown-field`?");
}

#[test]
fn a_missing_schema_is_trouble_only_on_request() {
    let sandbox = Sandbox::with_program("resources:\n  a:\n    type: inhouse:Widget\n");
    sandbox.run("check").exits(0).says("Unchecked, for want of a schema: 1");
    sandbox.run("check --require-schemas --select yaml-syntax").exits(2);
}

#[test]
fn only_the_named_stacks_are_checked() {
    let sandbox = Sandbox::with_example("website-typos");
    sandbox.run("check --stack dev").omits("missing-config");

    let found = sandbox.run("check --select missing-config --format json").diagnostics();
    assert_eq!(found[0]["stacks"], json!(["prod"]));

    sandbox.write("Pulumi.example.yaml", "config: {}\n");
    sandbox.run("check --stack example").says("in stack `example`");
}

#[test]
fn settings_set_levels_and_excludes() {
    let settings = "\
exclude: [old]
rules:
  unknown-attribute: off
  unknown-field: error
  lossy-scaler: note
";
    let sandbox = Sandbox::new();
    sandbox
        .write(".pulint.yml", settings)
        .write_program("a/Pulumi.yaml", &format!("{FAULTY}{DOUBTFUL}"))
        .write_program("old/b/Pulumi.yaml", FAULTY);

    let ran = sandbox.run("check --format json").exits(1).says("lossy-scalar");
    assert_eq!(ran.findings(), [".pulint.yml:5 unknown-rule", "a/Pulumi.yaml:5 unknown-field"]);
    sandbox.run("check old/b/Pulumi.yaml").exits(0);
}

#[test]
fn an_unknown_setting_is_trouble() {
    let sandbox = Sandbox::with_program("");
    sandbox.write(".pulint.yml", "rules: {}\nexclud: [old]\n");
    sandbox.run("check").exits(2).says("line 2").says("did you mean `exclude`?");

    sandbox.write(".pulint.yml", "offline: false\n");
    sandbox.run("check").exits(2);
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_faults_through() {
    let sandbox = Sandbox::new();
    sandbox.write_program("a/Pulumi.yaml", FAULTY).write_program("b/Pulumi.yaml", FAULTY);
    sandbox.run("check --write-baseline accepted.json").exits(0).says("2 in the baseline");
    sandbox.run("check a --write-baseline accepted.json").exits(0).says("1 in the baseline");

    sandbox.write_program("a/Pulumi.yaml", &format!("\n\n{FAULTY}  b: ${{pulumi.stak}}\n"));
    let ran = sandbox.run("check --baseline accepted.json --format json");
    assert_eq!(ran.findings(), ["a/Pulumi.yaml:7 unknown-attribute"]);

    sandbox.write(".pulint.yml", "baseline: accepted.json\n");
    run(sandbox.command("check").current_dir(sandbox.path.join("b"))).exits(0);
}

#[test]
fn a_baseline_of_a_later_release_is_explained() {
    let sandbox = Sandbox::with_program(FAULTY);
    sandbox.run("check --write-baseline accepted.json").exits(0);

    sandbox.replace("accepted.json", "unknown-attribute", "from-a-later-release");
    sandbox.run("check --baseline accepted.json").says("there is no rule `from-a-later-release`");

    sandbox.write("accepted.json", "{\"version\": 9}");
    sandbox.run("check --baseline accepted.json").exits(2).says("version 9");
}

#[test]
fn a_program_is_read_from_standard_input() {
    let sandbox = Sandbox::with_program("");
    let piped = |arguments, body: &str| run_with_input(&mut sandbox.command(arguments), &format!("{HEAD}{body}"));

    piped("check --stdin-filename new/Pulumi.yaml", FAULTY).exits(1).says("new/Pulumi.yaml:4:15");
    assert_eq!(piped("check - --fix", "Outputs: {}\n").exits(0).out, format!("{HEAD}outputs: {{}}\n"));
    assert_eq!(sandbox.read("Pulumi.yaml"), HEAD);
}

#[test]
fn explain_offers_the_nearest_rule() {
    Sandbox::new().run("explain secret-objects").exits(2).says("did you mean `secret-object`");
}

#[test]
fn shell_completions_know_the_flags() {
    run(isolated(PULINT).args(["completions", "bash"])).exits(0).says("--unsafe-fixes");
}
