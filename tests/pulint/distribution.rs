//! The pre-commit hooks, the GitHub action and the workflows.

use crate::support::{Sandbox, isolated, path_with_pulint, read, root, run};

#[test]
#[ignore = "needs pre-commit"]
fn the_real_pre_commit_passes_and_fails_what_it_should() {
    let hooks = Sandbox::new();
    hooks.write(".pre-commit-hooks.yaml", read(root().join(".pre-commit-hooks.yaml"))).commit();

    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("corpus/website"), "site");
    sandbox.write("ts/Pulumi.yaml", "name: ts\nruntime: nodejs\n").write("ts/Pulumi.dev.yaml", "config: {}\n").commit();

    let hook_after = |file: &str, old: &str, new: &str| {
        sandbox.git("reset -q --hard");
        sandbox.replace(file, old, new);
        sandbox.git("add -A");

        let mut command = isolated("pre-commit");
        command
            .current_dir(&sandbox.path)
            .env("PATH", path_with_pulint())
            .env("PRE_COMMIT_HOME", hooks.path.join(".home"));
        run(command.arg("try-repo").arg(&hooks.path).arg("pulint"))
    };
    hook_after("site/Pulumi.yaml", "ttl: 300", "ttl: 60").exits(0).says("Passed");
    hook_after("site/Pulumi.yaml", "ttl:", "tll:").exits(1).says("unknown-property");
    hook_after("site/Pulumi.prod.yaml", "domain", "other").exits(1).says("missing-config");
    hook_after("site/schemas/cloud-1.0.0.json", "\"ttl\"", "\"life\"").exits(1).says("unknown-property");
    hook_after("ts/Pulumi.dev.yaml", "{}", "{a: 1}").exits(0).says("Passed");
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_the_workflows_and_a_use_of_the_action() {
    let use_of_the_action = "\
on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: ./
        with: {paths: infra}
";
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join(".github"), ".github");
    sandbox.write("action.yml", read(root().join("action.yml")));
    sandbox.write(".github/workflows/use.yml", use_of_the_action).commit();

    run(isolated("actionlint").current_dir(&sandbox.path)).exits(0);
}

#[cfg(unix)]
#[test]
fn the_actions_last_step_annotates_and_requires_schemas() {
    use crate::support::{PULINT, items, text};

    let action: serde_json::Value = serde_yaml::from_str(&read(root().join("action.yml"))).unwrap();
    let script = text(&items(&action["runs"]["steps"]).last().unwrap()["run"]);

    let sandbox = Sandbox::new();
    sandbox.write_program("my infra/Pulumi.yaml", "resources: {a: {type: inhouse:Widget}}\n");
    sandbox.write("pulint/bin/.keep", "");
    std::os::unix::fs::symlink(PULINT, sandbox.path.join("pulint/bin/pulint")).unwrap();

    let mut bash = isolated("bash");
    bash.current_dir(&sandbox.path)
        .env("RUNNER_TEMP", &sandbox.path)
        .envs([("PATHS", "my infra\n"), ("ARGUMENTS", "--deny-warnings"), ("SARIF_FILE", "out.sarif")])
        .args(["-eo", "pipefail", "-c", script]);

    run(&mut bash).exits(2).says("::warning file=my infra/Pulumi.yaml");
    assert!(sandbox.read("out.sarif").contains("schema-unavailable"));
}
