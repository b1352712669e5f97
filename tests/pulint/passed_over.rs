//! What pulint cannot read, or must not: it says so, and names the path.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{HEAD, PULINT, Ran, Sandbox, isolated, run};

const PLUGIN: &str = "name: parts\nruntime: yaml\n";
const COMPONENT: &str = "components:\n  Site:\n    outputs: {url: PRIVATE}\n";
const USES_COMPONENT: &str = "packages: {parts: ../parts}\nresources:\n  site: {type: parts:index:Site}\n";

#[test]
fn a_stack_file_that_pulumi_would_not_find_draws_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("a/Pulumi.yaml", HEAD).write("a/Pulumi.dev.yml", "config: [\n");
    sandbox.write_program("b/Pulumi.yaml", "stackConfigDir: stacks\n").write("b/Pulumi.dev.yaml", "config: [\n");

    let ran = sandbox.run("check a/Pulumi.dev.yml b/Pulumi.dev.yaml").exits(0);
    ran.says("`Pulumi.dev.yml` is neither used nor checked: Pulumi reads `Pulumi.dev.yaml`")
        .says("`Pulumi.dev.yaml` is neither used nor checked: Pulumi reads `stacks/Pulumi.dev.yaml`");
}

#[test]
fn a_project_or_program_file_that_another_hides_draws_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("Pulumi.yaml", HEAD).write("Pulumi.yml", "[").write("Main.json", "{}").write("Main.yaml", "[");

    let ran = sandbox.run("check").exits(0);
    ran.says("`Pulumi.yml` is neither used nor checked").says("`Main.yaml` is neither used nor checked");
}

#[test]
fn a_file_of_no_project_and_a_stack_folder_yet_to_be_made_stay_quiet() {
    let sandbox = Sandbox::new();
    sandbox.write_program("a/Pulumi.yaml", "stackConfigDir: stacks\n").write("other/values.yaml", "[");

    assert_eq!(sandbox.run("check a other/values.yaml --format json").exits(0).findings(), [""; 0]);
}

#[test]
fn a_link_that_leads_nowhere_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write_program("app/Pulumi.yaml", "outputs: {a: '${size}'}\n");
    sandbox.write_program("stacks/Pulumi.yaml", "stackConfigDir: all\n");
    for name in ["app/Pulumi.dev.yaml", "app/Main.yaml", "app/sdks/x.yaml", "stacks/all"] {
        link(&sandbox, name, "gone");
    }
    let ran = sandbox.run("check app stacks").exits(0).says("`sdks/x.yaml` is not searched");
    ran.says("`Pulumi.dev.yaml` is not checked: it is a link").says("`Main.yaml` is not checked").says("`all` is not");

    link(&sandbox, "lost/Pulumi.yaml", "gone");
    link(&sandbox, "parts/PulumiPlugin.yaml", "gone");
    sandbox.write("lost/Pulumi.dev.yaml", "");
    let findings = sandbox.run("check lost/Pulumi.dev.yaml parts --format json").findings();
    assert_eq!(findings, ["lost/Pulumi.yaml:1 invalid-project", "parts/PulumiPlugin.yaml:1 invalid-project"]);
}

#[test]
fn a_local_package_that_a_build_makes_is_named() {
    let sandbox = Sandbox::with_program("packages:\n  parts: ./parts\n");
    sandbox.write(".gitignore", "parts\n");

    assert_eq!(sandbox.findings(), ["Pulumi.yaml:4 not-checked"]);
    sandbox.run("check").exits(0).says("`parts` is not checked: there is no such file or folder");

    sandbox.write_program("Pulumi.yaml", "packages: {parts: ./parts}\nresources:\n  a: {type: parts:index:Site}\n");
    sandbox.run("check").exits(0).says("there is no file or folder `parts`").says("1 note");
}

#[test]
fn a_folder_that_cannot_be_listed_is_named() {
    let rows = [
        ("stackConfigDir: shut\n", "`shut` is not checked: Permission denied"),
        ("main: shut\n", "`shut` is not checked: Permission denied"),
        ("packages: {parts: ./shut}\n", "`shut` is not checked: Permission denied"),
        ("", "`shut` is not searched for package declarations: Permission denied"),
        ("outputs: {a: {fn::readFile: shut/a}}\n", "`shut/a` is not read: Permission denied"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("shut/a", "");
    fs::copy(PULINT, sandbox.path.join("pulint")).unwrap();
    let set_mode = |name, mode| fs::set_permissions(sandbox.path.join(name), Permissions::from_mode(mode)).unwrap();
    set_mode("", 0o755);
    set_mode("shut", 0);

    for (program, message) in rows {
        sandbox.write_program("Pulumi.yaml", program);
        run_without_privilege(&sandbox, "Pulumi.yaml").says(message).omits("missing-file");
    }
    run_without_privilege(&sandbox, ".").exits(2).says("cannot search a folder");
    set_mode("shut", 0o755);
}

/// Checks a path with the sandbox's own copy of pulint. Root can read anything, so it becomes nobody.
fn run_without_privilege(sandbox: &Sandbox, path: &str) -> Ran {
    const NOBODY: u32 = 65534;

    let mut command = isolated("sh");
    command.current_dir(&sandbox.path).args(["-c", "./pulint check \"$0\"", path]);
    if sandbox.path.metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    run(&mut command)
}

#[test]
fn a_file_that_a_built_in_cannot_read_draws_a_note() {
    let sandbox = repository();
    sandbox.write("secret", "PRIVATE").write("repo/.git/config", "PRIVATE");
    link(&sandbox, "repo/link", "../secret");
    make_pipe(&sandbox, "repo/pipe");
    make_huge(&sandbox, "repo/huge");

    let rows = [
        ("../secret", "it lies outside the repository"),
        ("link", "it lies outside the repository"),
        (".git/config", "it lies in `.git`"),
        ("pipe", "it is not a regular file"),
        ("huge", "it is larger than the limit of 16 MiB"),
    ];
    for (path, cause) in rows {
        sandbox.write_program("repo/Pulumi.yaml", &format!("outputs:\n  a:\n    fn::readFile: {path}\n"));
        sandbox.run("check repo").exits(0).says(&format!("`{path}` is not read: {cause}"));
        sandbox.run("eval repo").exits(0).omits("PRIVATE");
    }
}

#[test]
fn no_ignore_file_hangs_or_aborts_a_search() {
    let sandbox = Sandbox::new();
    for folder in ["a", "b", "c", "d"] {
        sandbox.write(format!("{folder}/Pulumi.yaml"), HEAD);
    }
    make_pipe(&sandbox, ".git/info/exclude");
    make_pipe(&sandbox, "a/.gitignore");
    make_huge(&sandbox, "b/.gitignore");
    link(&sandbox, "c/.gitignore", "../a/.gitignore");
    sandbox.write("d/.gitignore", "Pulumi.yaml\n".repeat(100_000));

    assert_eq!(sandbox.run("check --format json").exits(0).json()["summary"]["projects"], 4);
}

#[test]
fn a_search_leaves_out_what_git_ignores() {
    let sandbox = repository();
    sandbox.write(".gitignore", "kept\n").write("repo/.git/info/exclude", "excluded\n");
    sandbox.write("repo/.gitignore", "old*/\n").write("repo/apps/.gitignore", "!old-but-used/\n");
    for folder in ["kept", "excluded", "old", "old-but-used", "node_modules"] {
        sandbox.write(format!("repo/apps/{folder}/Pulumi.yaml"), "");
    }

    let expected =
        ["repo/apps/kept/Pulumi.yaml:1 invalid-project", "repo/apps/old-but-used/Pulumi.yaml:1 invalid-project"];
    for start in [".", "repo", "repo/apps"] {
        assert_eq!(sandbox.run(&format!("check {start} --format json")).findings(), expected);
    }
}

#[test]
fn no_file_outside_the_repository_is_read() {
    let rows = [
        ("app/Pulumi.yaml", "", "name: PRIVATE\nruntime: yaml\nPRIVATE: a: b\n"),
        ("app/Pulumi.dev.yaml", "outputs: {a: '${x}'}\n", "config:\n  x: PRIVATE\nPRIVATE: a: b\n"),
        ("app/Main.yaml", "", "outputs: {a: PRIVATE}\nPRIVATE: a: b\n"),
        ("app/sdks/x.yaml", "", "packageDeclarationVersion: 1\nname: PRIVATE\n"),
        ("parts/PulumiPlugin.yaml", USES_COMPONENT, "name: PRIVATE\nruntime: yaml\nPRIVATE: a: b\n"),
        ("parts/site.yaml", USES_COMPONENT, COMPONENT),
    ];
    for (name, program, outside) in rows {
        let sandbox = repository();
        sandbox.write_program("repo/app/Pulumi.yaml", program).write("repo/parts/PulumiPlugin.yaml", PLUGIN);
        sandbox.write("outside", outside);
        link(&sandbox, &format!("repo/{name}"), sandbox.path.join("outside").to_str().unwrap());

        for command in ["check repo --fix", "eval repo/app"] {
            sandbox.run(command).exits(0).says("it lies outside the repository").omits("PRIVATE");
        }
        assert_eq!(sandbox.read("outside"), outside);
    }
}

#[test]
fn settings_outside_the_repository_are_refused() {
    let sandbox = repository();
    sandbox.write("repo/Pulumi.yaml", HEAD).write("outside", "PRIVATE: 1\n");
    link(&sandbox, "repo/.pulint.yml", "../outside");

    sandbox.run("check repo").exits(2).says("it lies outside the repository").omits("PRIVATE");
}

#[test]
fn folders_beside_a_project_are_read_unless_they_are_outside_its_repository() {
    let sandbox = Sandbox::new();
    sandbox.write_program("app/Pulumi.yaml", "main: ../src\nstackConfigDir: ../stacks\npackages: {parts: ../parts}\n");
    sandbox.write("stacks/Pulumi.dev.yaml", "config: {size: large}\n").write("src/motd", "hello");
    sandbox.write("parts/PulumiPlugin.yaml", PLUGIN).write("parts/site.yaml", COMPONENT);
    let program = "\
resources:
  site: {type: parts:index:Site}
outputs: {a: '${size}', b: '${site.url}', c: {fn::readFile: motd}}
";
    sandbox.write("src/Main.yaml", program);
    sandbox.run("eval app").exits(0).says("large").says("PRIVATE").says("hello").omits("not-checked");

    sandbox.write("app/.git/HEAD", "");
    sandbox.run("eval app").exits(0).says("it lies outside the repository").omits("large").omits("hello");
}

#[test]
fn with_no_repository_a_link_cannot_leave_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write_program("app/Pulumi.yaml", "outputs: {a: '${x}'}\n").write("outside", "config: {x: PRIVATE}\n");
    link(&sandbox, "app/Pulumi.dev.yaml", "../outside");

    sandbox.run("eval app").exits(0).says("it lies outside the project").omits("PRIVATE");
}

#[test]
fn a_project_named_through_a_linked_folder_is_read() {
    let sandbox = repository();
    sandbox.write_program("elsewhere/Pulumi.yaml", "outputs: {a: '${x}', b: {fn::readFile: motd}}\n");
    sandbox.write("elsewhere/Pulumi.dev.yaml", "config: {x: large}\n").write("elsewhere/motd", "hello");
    link(&sandbox, "repo/linked", "../elsewhere");

    sandbox.run("eval repo/linked").exits(0).says("large").says("hello").omits("not-checked");
}

#[test]
fn a_submodule_may_use_the_files_of_its_superproject() {
    let marks = [
        [("repo/app/.git", "gitdir: ../.git/modules/app\n"), ("repo/.git/modules/app/HEAD", "")],
        [("repo/app/.git/HEAD", ""), ("repo/.gitmodules", "[submodule \"app\"]\n\tpath = app\n")],
    ];
    for files in marks {
        let sandbox = repository();
        for (name, text) in files {
            sandbox.write(name, text);
        }
        let outputs = "outputs: {a: '${size}', b: '${site.url}', c: {fn::readFile: ../motd}}\n";
        sandbox.write_program("repo/app/Pulumi.yaml", &format!("stackConfigDir: ../stacks\n{USES_COMPONENT}{outputs}"));
        sandbox.write("repo/stacks/Pulumi.dev.yaml", "config: {size: large}\n").write("repo/motd", "hello");
        sandbox.write("repo/parts/PulumiPlugin.yaml", PLUGIN).write("repo/parts/site.yaml", COMPONENT);
        sandbox.write("repo/.pulint.yml", "{}");
        link(&sandbox, "repo/app/.pulint.yml", "../.pulint.yml");
        sandbox.run("eval repo/app").exits(0).says("large").says("PRIVATE").says("hello").omits("not-checked");

        sandbox.replace("repo/parts/site.yaml", "outputs", "Outputs");
        sandbox.run("check repo/app --fix").exits(0);
        assert_eq!(sandbox.read("repo/parts/site.yaml"), COMPONENT);

        sandbox.write("outside", "");
        for (path, cause) in [("../../outside", "outside the repository"), ("../.git/HEAD", "in `.git`")] {
            sandbox.write_program("repo/app/Pulumi.yaml", &format!("outputs:\n  a:\n    fn::readFile: {path}\n"));
            sandbox.run("check repo/app").says(cause);
        }
    }
}

#[test]
fn a_repository_that_merely_lies_in_another_stays_on_its_own() {
    let sandbox = repository();
    sandbox.write("repo/app/.git", "gitdir: ../.git/worktrees/app\n").write("repo/.gitmodules", "path = other\n");
    sandbox.write_program("repo/app/Pulumi.yaml", "outputs: {a: {fn::readFile: ../motd}}\n");
    sandbox.write("repo/motd", "PRIVATE");

    sandbox.run("eval repo/app").says("it lies outside the repository").omits("PRIVATE");
}

#[test]
fn a_linked_folder_is_named_if_it_hides_a_project() {
    let sandbox = repository();
    sandbox.write("repo/envs/ok/Pulumi.yaml", HEAD).write("repo/real/Pulumi.yaml", HEAD);
    sandbox.write("repo/node/Pulumi.yaml", "name: a\nruntime: nodejs\n").write("repo/docs/a.md", "");
    sandbox.write("far/deep/Pulumi.yaml", HEAD);
    for (name, target) in [("prod", "../real"), ("node", "../node"), ("docs", "../docs"), ("far", "../../far")] {
        link(&sandbox, &format!("repo/envs/{name}"), target);
    }

    let ran = sandbox.run("check repo/envs").exits(0).omits("envs/node").omits("envs/docs");
    assert!(ran.err.contains("link repo/envs/prod is not checked") && ran.err.contains("link repo/envs/far is not"));
    sandbox.run("check repo").exits(0).omits("envs/prod").says("envs/far");
    sandbox.run("check repo repo/envs/far").exits(0).omits("link");

    sandbox.write("repo/.pulint.yml", "exclude: [far]\n");
    sandbox.run("check repo").exits(0).omits("link");
}

/// A sandbox whose folder `repo` is a repository.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("repo/.git/HEAD", "");
    sandbox
}

fn link(sandbox: &Sandbox, name: &str, target: &str) {
    sandbox.write(name, "").remove(name);
    symlink(target, sandbox.path.join(name)).unwrap();
}

fn make_pipe(sandbox: &Sandbox, name: &str) {
    sandbox.write(name, "").remove(name);
    run(Command::new("mkfifo").arg(sandbox.path.join(name))).exits(0);
}

/// It takes no room on disk.
fn make_huge(sandbox: &Sandbox, name: &str) {
    File::create(sandbox.path.join(name)).unwrap().set_len(3 << 30).unwrap();
}
