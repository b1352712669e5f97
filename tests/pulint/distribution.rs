//! The pre-commit hooks, the GitHub action and the workflows.

use crate::editors::path_with_pulint;
use crate::support::{HEAD, PULINT, Sandbox, isolated, program, root, run};

#[test]
fn the_real_pre_commit_passes_and_fails_what_it_should() {
    let Some(pre_commit) = program("pre-commit") else { return };
    let (hooks, sandbox) = (Sandbox::new(), Sandbox::new());
    hooks.write(".pre-commit-hooks.yaml", std::fs::read(root().join(".pre-commit-hooks.yaml")).unwrap()).commit();
    sandbox.copy(&root().join("corpus/website"), "site");
    sandbox.write("ts/Pulumi.yaml", "name: ts\nruntime: nodejs\n").write("ts/Pulumi.dev.yaml", "config: {}\n").commit();
    let hook = |file: &str, old: &str, new: &str| {
        sandbox.git("reset -q --hard");
        sandbox.replace(file, old, new);
        sandbox.git("add -A");
        let mut command = isolated(&pre_commit);
        command
            .current_dir(&sandbox.path)
            .env("PATH", path_with_pulint())
            .env("PRE_COMMIT_HOME", hooks.path.join(".home"));
        run(command.arg("try-repo").arg(&hooks.path).arg("pulint"))
    };
    hook("site/Pulumi.yaml", "ttl: 300", "ttl: 60").exits(0).says("Passed");
    hook("site/Pulumi.yaml", "ttl:", "tll:").exits(1).says("unknown-property");
    hook("site/Pulumi.prod.yaml", "domain", "other").exits(1).says("missing-config");
    hook("site/schemas/cloud-1.0.0.json", "\"ttl\"", "\"life\"").exits(1).says("unknown-property");
    hook("ts/Pulumi.dev.yaml", "{}", "{a: 1}").exits(0).says("Passed");
}

#[test]
fn actionlint_passes_the_workflows_and_a_use_of_the_action() {
    let Some(actionlint) = program("actionlint") else { return };
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join(".github"), ".github");
    sandbox.write("action.yml", std::fs::read(root().join("action.yml")).unwrap());
    sandbox.write(".github/workflows/use.yml", "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: ./\n        with: {paths: infra}\n").commit();
    run(isolated(actionlint).current_dir(&sandbox.path)).exits(0);
}

#[cfg(unix)]
#[test]
fn the_actions_last_step_annotates_and_requires_schemas() {
    let action: serde_json::Value = serde_yaml::from_slice(&std::fs::read(root().join("action.yml")).unwrap()).unwrap();
    let script = action["runs"]["steps"].as_array().unwrap().last().unwrap()["run"].as_str().unwrap();
    let sandbox = Sandbox::new();
    sandbox
        .write("my infra/Pulumi.yaml", format!("{HEAD}resources: {{a: {{type: inhouse:Widget}}}}\n"))
        .write("pulint/bin/.keep", "");
    std::os::unix::fs::symlink(PULINT, sandbox.path.join("pulint/bin/pulint")).unwrap();
    let inputs = [("PATHS", "my infra\n"), ("ARGUMENTS", "--deny-warnings"), ("SARIF_FILE", "out.sarif")];
    let ran = run(isolated("bash")
        .current_dir(&sandbox.path)
        .env("RUNNER_TEMP", &sandbox.path)
        .envs(inputs)
        .args(["-eo", "pipefail", "-c", script]));
    ran.exits(2).says("::warning file=my infra/Pulumi.yaml");
    assert!(sandbox.read("out.sarif").contains("schema-unavailable"));
}
