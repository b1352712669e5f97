//! How git stores a file, or finds a repository, makes no change.

use sha2::{Digest, Sha256};

use crate::diff::{monorepo, outline};
use crate::support::Sandbox;

const READS_NOTE: &str = "outputs:\n  note: {fn::readFile: note}\n";

#[track_caller]
fn assert_no_change(sandbox: &Sandbox, path: &str) {
    sandbox.run(&format!("diff {path} --fail-on change")).exits(0).says("0 changed, 1 unchanged");
    let changes = sandbox.run(&format!("eval {path} --against HEAD --format json")).exits(0).json()["changes"].take();
    assert_eq!((changes["resources"].to_string(), changes["outputs"].to_string()), ("[]".into(), "[]".into()));
}

#[test]
fn line_endings_are_a_change_only_where_git_keeps_them() {
    for (attributes, autocrlf, is_kept) in [
        ("* text eol=crlf", "false", false),
        ("* text=auto", "false", false),
        ("", "true", false),
        ("", "input", false),
        ("", "false", true),
        ("note -text", "true", true),
    ] {
        let sandbox = Sandbox::with_program(READS_NOTE);
        sandbox.write(".gitattributes", attributes).write("note", "a\nb\n").commit();
        sandbox.git(&format!("config core.autocrlf {autocrlf}"));

        sandbox.write("note", "a\r\nb\r\n");
        if is_kept {
            sandbox.run("diff").says(r#""a\nb\n" => "a\r\nb\r\n""#);
            continue;
        }
        assert_no_change(&sandbox, ".");
        sandbox.write("note", "a\r\nc\r\n");
        sandbox.run("diff").says(r#""a\r\nb\r\n" => "a\r\nc\r\n""#);
    }
}

#[test]
fn a_pointer_of_git_lfs_stands_for_its_file() {
    let hash = hex::encode(Sha256::digest("large"));
    let sandbox = Sandbox::with_program(READS_NOTE);
    sandbox.write("note", format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 5\n")).commit();
    assert_no_change(&sandbox, ".");

    sandbox.write("note", "large");
    assert_no_change(&sandbox, ".");

    sandbox.write("note", "larger");
    sandbox.run("diff --fail-on change").exits(1);
    sandbox.write(format!(".git/lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]), "large");
    sandbox.run("diff").says(r#""large" => "larger""#);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_was_recorded() {
    let sandbox = Sandbox::new();
    let component = "components:\n  A:\n    resources:\n      db: {type: cloud:sql:Database}\n";
    sandbox.write("app/lib/PulumiPlugin.yaml", format!("name: lib\nruntime: yaml\n{component}"));
    sandbox.write_program("app/Pulumi.yaml", "packages: {lib: ./lib}\nresources:\n  a: {type: lib:A}\n");
    for step in ["init -q", "add -A", "commit -qm first"] {
        sandbox.git(&format!("-C app/lib {step}"));
    }
    sandbox.commit();
    assert_no_change(&sandbox, "app");

    sandbox.replace("app/lib/PulumiPlugin.yaml", "db:", "store:");
    sandbox.git("-C app/lib commit -qam second");
    assert_eq!(outline(&sandbox, ""), ["demo/- kept: delete a-db, create a-store"]);

    // A commit that the submodule has not fetched.
    sandbox.git(&format!("update-index --cacheinfo 160000,{},app/lib", "1".repeat(40)));
    sandbox.git("commit -qm third");
    assert_eq!(outline(&sandbox, ""), ["demo/- not-compared:"]);
}

#[test]
fn a_file_that_is_added_against_the_ignore_file_is_new() {
    let sandbox = monorepo();
    sandbox.write(".gitignore", "Pulumi.qa.yaml\n").commit();
    sandbox.write("infra/network/Pulumi.qa.yaml", sandbox.read("infra/network/Pulumi.dev.yaml"));
    assert_eq!(outline(&sandbox, ""), [""; 0]);

    sandbox.git("add -f infra/network/Pulumi.qa.yaml");
    assert_eq!(outline(&sandbox, ""), ["network/qa new: create main, create private"]);
}

#[test]
fn a_project_that_a_sparse_checkout_leaves_out_is_not_removed() {
    let sandbox = monorepo();
    sandbox.git("sparse-checkout set --cone infra/network schemas");
    assert!(!sandbox.path.join("infra/app").exists());
    sandbox.run("diff").exits(0).says("3 stacks: 0 changed");
}

#[test]
fn no_repository_no_revision_and_a_refusal_are_each_named() {
    let sandbox = Sandbox::with_program("");
    let both = |against: &str, message: &str| {
        for command in ["diff", "eval"] {
            let ran = sandbox.run(&format!("{command} --against={against}")).exits(2).says(message);
            assert_eq!(ran.out, "");
        }
    };
    both("HEAD", "is in no git repository");

    sandbox.commit();
    both("unfetched", "has no revision `unfetched`");
    both("--all", "has no revision `--all`");

    sandbox.git("config core.repositoryformatversion 99");
    both("HEAD", "git refuses to read");
    both("HEAD", "found 99");
}

#[test]
fn a_repository_that_cannot_be_read_leaves_the_others_to_be_compared() {
    let sandbox = monorepo();
    sandbox.write_program("apart/Pulumi.yaml", "").git("-C apart init -q");
    sandbox.replace("infra/app/Pulumi.yaml", "1.4", "1.5");
    sandbox.run("diff").exits(2).says("has no revision `HEAD`").says("1.5").says("incomplete");
}

#[cfg(unix)]
#[test]
fn a_link_to_the_projects_folder_leads_to_its_history() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    sandbox.write_program("repository/app/Pulumi.yaml", READS_NOTE).write("repository/app/note", "a");
    for step in ["init -q", "add -A", "commit -qm first"] {
        sandbox.git(&format!("-C repository {step}"));
    }
    let links = [("outside", "repository/app"), ("repository/inside", "app"), ("top", "repository")];
    for (link, target) in links {
        symlink(target, sandbox.path.join(link)).unwrap();
    }

    for path in ["outside", "repository/inside", "top/app"] {
        sandbox.write("repository/app/note", "a");
        assert_no_change(&sandbox, path);
        sandbox.write("repository/app/note", "b");
        sandbox.run(&format!("diff {path}")).says(r#""a" => "b""#);
    }
}

#[cfg(unix)]
#[test]
fn none_of_a_repositorys_commands_is_run() {
    let sandbox = Sandbox::with_program(READS_NOTE);
    sandbox.write(".gitattributes", "* text filter=own diff=own\n").write(".gitignore", "built\n");
    sandbox.write("note", "a\n").commit();

    let command = "touch ran; cat";
    let settings = format!(
        "[core]\nfsmonitor = \"{command}\"\n[diff \"own\"]\ntextconv = \"{command}\"\n\
         [filter \"own\"]\nclean = \"{command}\"\nsmudge = \"{command}\"\n"
    );
    sandbox.write(".git/config", sandbox.read(".git/config") + &settings);
    sandbox.write("note", "b\r\n").write("built", "");

    sandbox.run("diff").exits(0).says("1 changed");
    sandbox.run("eval --against HEAD").exits(0).says("note");
    assert!(!sandbox.path.join("ran").exists());

    sandbox.git("status");
    assert!(sandbox.path.join("ran").exists(), "the settings have no effect");
}

#[test]
fn a_project_that_git_tracks_is_compared_though_an_ignore_file_names_it() {
    let sandbox = monorepo();
    sandbox.write(".gitignore", "app/\n").replace("infra/app/Pulumi.yaml", "1.4", "1.5");
    assert_eq!(outline(&sandbox, "--stack dev"), ["app/dev kept: update web"]);
}

#[test]
fn what_git_ignores_by_its_own_settings_is_not_new() {
    let sandbox = monorepo();
    sandbox.replace("infra/network/Pulumi.yaml", "outputs:", "outputs:\n  code: {fn::fileArchive: ./code}");
    sandbox.write("infra/network/code/main.js", "one").commit();
    sandbox.write(".git/info/exclude", "Pulumi.qa.yaml\n*.swp\n");
    sandbox.write("infra/network/Pulumi.qa.yaml", sandbox.read("infra/network/Pulumi.dev.yaml"));
    assert_eq!(outline(&sandbox, ""), [""; 0]);

    sandbox.write("infra/network/code/main.swp", "one");
    sandbox.run("diff --fail-on change").exits(0).says("0 changed");

    sandbox.write("fresh/Pulumi.yaml", "name: fresh\nruntime: yaml\n").write("fresh/main.swp", "one");
    assert_eq!(outline(&sandbox, "fresh"), ["fresh/- new:"]);
}

#[test]
fn three_dots_stand_for_where_two_branches_parted() {
    let sandbox = monorepo();
    sandbox.git("checkout -q -b trunk");
    sandbox.replace("components/store/PulumiPlugin.yaml", "keepDays: 7", "keepDays: 8");
    sandbox.commit();
    sandbox.git("checkout -q -b topic HEAD~");
    sandbox.replace("infra/app/Pulumi.yaml", "1.4", "1.5");
    sandbox.commit();

    for against in ["trunk...", "trunk...topic"] {
        assert_eq!(outline(&sandbox, &format!("--stack dev --against {against}")), ["app/dev kept: update web"]);
    }
    sandbox.run("diff --against nowhere...").exits(2).says("has no revision `nowhere`");
}
