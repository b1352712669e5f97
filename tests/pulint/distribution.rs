//! The pre-commit hooks, the GitHub action and the workflows.

use serde_json::{Value, json};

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

/// actionlint reads the steps of a workflow, but not those of an action.
#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_the_actions_steps() {
    let action = action();
    let mut inputs = action["inputs"].clone();
    for input in inputs.as_object_mut().unwrap().values_mut() {
        input["type"] = "string".into();
    }
    let job = json!({"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]});
    let workflow = json!({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}});

    let sandbox = Sandbox::new();
    sandbox.write(".github/workflows/steps.yml", serde_yaml::to_string(&workflow).unwrap()).commit();

    run(isolated("actionlint").current_dir(&sandbox.path)).exits(0);
}

fn action() -> Value {
    serde_yaml::from_str(&read(root().join("action.yml"))).unwrap()
}

#[cfg(unix)]
mod action_steps {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;
    use crate::support::{PULINT, items, text};

    #[test]
    fn the_build_obeys_no_file_of_the_checked_repository() {
        let repository = Sandbox::new();
        repository
            .write("rust-toolchain.toml", "[toolchain]\npath = '/no/such/toolchain'\n")
            .write(".cargo/config.toml", "[build]\nrustc = '/no/such/rustc'\n");
        // A stand-in for pulint that builds at once.
        let package = "[package]\nname = 'pulint'\nversion = '0.1.0'\nedition = '2024'\n";
        repository
            .write("action/Cargo.toml", format!("{package}[[bin]]\nname = 'pulint'\npath = 'server/main.rs'\n"))
            .write("action/Cargo.lock", "version = 4\n[[package]]\nname = 'pulint'\nversion = '0.1.0'\n")
            .write("action/server/main.rs", "fn main() { println!(\"built\") }")
            .write("action/schemas/a.json", "")
            .write("action/README.md", "");

        let runner = Sandbox::new();
        let mut build = step("build", &repository, &runner);
        build.env("GITHUB_ACTION_PATH", repository.path.join("action")).env("CARGO_NET_OFFLINE", "true");
        // `cargo test` sets this, and it would outrank the repository's file.
        run(build.env_remove("RUSTUP_TOOLCHAIN")).exits(0);

        run(&mut isolated(runner.path.join("pulint/bin/pulint"))).says("built");
    }

    #[test]
    fn the_check_annotates_and_leaves_failing_to_the_last_step() {
        let repository = Sandbox::new();
        repository.write_program("my infra/Pulumi.yaml", "resources: {a: {type: inhouse:Widget}}\n");
        let runner = Sandbox::new();
        runner.write("pulint/bin/.keep", "");
        symlink(PULINT, runner.path.join("pulint/bin/pulint")).unwrap();

        let mut check = step("check", &repository, &runner);
        check.envs([("PATHS", "my infra\n"), ("ARGUMENTS", "--deny-warnings"), ("SARIF_FILE", "out.sarif")]);
        run(&mut check).exits(0).says("::warning file=my infra/Pulumi.yaml");
        assert!(repository.read("out.sarif").contains("schema-unavailable"));
        assert_eq!(runner.read("output"), "status=2\n");

        run(step("verdict", &repository, &runner).env("STATUS", "2")).exits(2);
    }

    #[test]
    fn the_diff_goes_to_the_summary_and_counts_in_the_verdict() {
        let repository = Sandbox::new();
        repository.copy(&root().join("corpus/website"), "my infra");
        repository.commit();
        repository.replace("my infra/Pulumi.yaml", "site-$", "web-$");
        let runner = Sandbox::new();
        runner.write("pulint/bin/.keep", "");
        symlink(PULINT, runner.path.join("pulint/bin/pulint")).unwrap();

        let diff = |against: &str, file: &str| {
            let mut diff = step("diff", &repository, &runner);
            diff.envs([("PATHS", "my infra\n"), ("ARGUMENTS", "--fail-on replace"), ("AGAINST", against)]);
            run(diff.env("DIFF_FILE", file).env("GITHUB_STEP_SUMMARY", runner.path.join("summary"))).exits(0)
        };
        diff("HEAD", "review.md");
        assert!(runner.read("summary").contains("**probably replace** `site`"));
        assert_eq!(runner.read("summary"), repository.read("review.md"));

        diff("unfetched", "").says("no revision `unfetched`");
        assert!(runner.read("summary").ends_with("The job's log says why.\n"));
        assert_eq!(runner.read("output"), "status=1\nstatus=2\n");

        for (check, diff, status) in [("0", "", 0), ("0", "1", 1), ("2", "1", 2)] {
            run(step("verdict", &repository, &runner).envs([("STATUS", check), ("DIFF_STATUS", diff)])).exits(status);
        }
    }

    #[test]
    fn each_cache_is_saved_before_the_verdict() {
        let action = action();
        let steps = items(&action["runs"]["steps"]);
        let paths_of = |action: &str| -> Vec<_> {
            let uses = steps.iter().filter(|step| step["uses"].as_str().is_some_and(|name| name.starts_with(action)));
            uses.map(|step| text(&step["with"]["path"])).collect()
        };

        assert_eq!(paths_of("actions/cache/restore@").len(), 2);
        assert_eq!(paths_of("actions/cache/save@"), paths_of("actions/cache/restore@"));
        assert_eq!(steps.last().unwrap()["id"], "verdict");
    }

    /// A step's script, as a runner would start it.
    fn step(id: &str, repository: &Sandbox, runner: &Sandbox) -> Command {
        let action = action();
        let step = items(&action["runs"]["steps"]).iter().find(|step| step["id"] == id).unwrap();

        let mut bash = isolated("bash");
        bash.current_dir(&repository.path)
            .env("RUNNER_TEMP", &runner.path)
            .env("GITHUB_OUTPUT", runner.path.join("output"))
            .args(["-eo", "pipefail", "-c", text(&step["run"])]);
        bash
    }
}
