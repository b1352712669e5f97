//! Fixing loses no byte, a safe fix does no harm, and the report tells what was written.

use std::fs::{self, File};

use crate::support::{HEAD, Sandbox, items, number, text, utf16};

const BUCKET: &str = "resources:\n  site:\n    type: cloud:storage:Bucket\n";
const MISCASED: &str = "Outputs: {}\n";

#[track_caller]
fn assert_left_alone(flags: &str, body: &str) {
    let sandbox = Sandbox::with_program(body);
    sandbox.run("check").omits("can be fixed").omits("no findings");
    sandbox.run(&format!("check {flags}")).omits(" fixed");
    assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{body}"));
}

#[test]
fn a_move_keeps_every_character_whatever_the_line_endings() {
    let endings = ["\n", "\r\n", "\r"];
    for first in endings {
        for above in endings {
            for within in endings {
                let head = format!("{HEAD}{BUCKET}").replace('\n', first);
                let moved = format!("    tags:{within}      a: b{first}    bucketName: c{within}");
                let sandbox = Sandbox::new();
                sandbox.write("Pulumi.yaml", format!("{head}    name: café{above}{moved}"));
                let as_a_script_would = with_first_fix(&sandbox);

                sandbox.run("check --fix --unsafe-fixes").exits(0);

                let fixed = sandbox.read("Pulumi.yaml");
                assert_eq!(fixed, as_a_script_would);
                let expected = "    name: café\n    properties:\n      tags:\n        a: b\n      bucketName: c\n";
                assert_eq!(fixed.replace("\r\n", "\n").replace('\r', "\n"), format!("{HEAD}{BUCKET}{expected}"));
            }
        }
    }
}

#[test]
fn no_move_is_offered_that_would_change_a_block_scalar() {
    for entries in ["    bucketName: |+\n      a\n\n    name: b\n", "    bucketName: |\n      a\n    name: b"] {
        let ran = Sandbox::with_program(&format!("{BUCKET}{entries}")).run("check --format json").says("unknown-field");
        assert!(ran.diagnostics().iter().all(|each| each["fix"].is_null()));
    }
}

/// The program with the edits that the JSON output gives for its first fix.
fn with_first_fix(sandbox: &Sandbox) -> String {
    let mut program = sandbox.read("Pulumi.yaml");
    let ends_line = |&(at, _): &(usize, &str)| !program[at..].starts_with("\r\n");
    let later_starts = program.match_indices(['\n', '\r']).filter(ends_line).map(|(at, _)| at + 1);
    let starts: Vec<usize> = [0].into_iter().chain(later_starts).collect();

    let original = program.clone();
    let offset = |position: &serde_json::Value| {
        let start = starts[number(&position["line"]) - 1];
        start + original[start..].chars().take(number(&position["column"]) - 1).map(char::len_utf8).sum::<usize>()
    };
    let found = sandbox.run("check --format json").diagnostics();
    let fix = found.iter().map(|each| &each["fix"]).find(|fix| !fix.is_null()).unwrap();
    for edit in items(&fix["edits"]).iter().rev() {
        program.replace_range(offset(&edit["range"]["start"])..offset(&edit["range"]["end"]), text(&edit["text"]));
    }
    program
}

#[test]
fn what_would_change_a_programs_meaning_is_not_safe() {
    assert_left_alone("--fix", "Config:\n  l: {type: List<String>, default: [a]}\noutputs:\n  l: ${l}\n");
    assert_left_alone("--fix", "variables:\n  user_name: x\noutputs:\n  o: |\n    username=a\n    echo ${username}\n");
}

#[test]
fn quotes_go_only_around_a_whole_plain_value() {
    let unsafe_too = "--fix --unsafe-fixes";
    assert_left_alone(unsafe_too, &format!("{BUCKET}    properties: {{bucketName: a, tags: {{p: !!int 300}}}}\n"));
    for value in [r#"{"k":${a}}"#, "[!!str ${a}, &k ${a}]", "[hello\n    ${a}, b]", "[${a}\n    there, b]"] {
        assert_left_alone(unsafe_too, &format!("variables:\n  a: x\noutputs:\n  o: {value}\n"));
    }
}

#[test]
fn a_file_is_written_only_if_it_then_parses() {
    assert_left_alone("--fix --unsafe-fixes", "Outputs:\n  a: [${pulumi.stack}]\n  b: @c\n");

    let sandbox = Sandbox::with_program("Outputs:\n  a: [${pulumi.stack}, ${pulumi.project}] # why\n  b: {c: d?}\n");
    sandbox.run("check --fix").exits(0);
    let expected = "outputs:\n  a: [\"${pulumi.stack}\", \"${pulumi.project}\"] # why\n  b: {c: \"d?\"}\n";
    assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{expected}"));
}

#[test]
fn only_the_fix_that_brings_an_error_is_withdrawn() {
    let body = format!("{BUCKET}    properties: {{bucket_name: a}}\nvariables:\n  aB: ${{c}}\n  c: ${{a_b}}\n");
    for flags in ["", " --select name-casing --select undefined-reference"] {
        let sandbox = Sandbox::with_program(&body);
        sandbox.run(&format!("check{flags}")).says("1 can be fixed with --fix");

        sandbox.run(&format!("check --fix{flags}")).says("1 fixed").omits("can be fixed");
        assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{}", body.replace("bucket_name", "bucketName")));
    }
}

#[test]
fn fixes_that_bring_an_error_only_together_are_both_withdrawn() {
    let body =
        format!("{BUCKET}    properties:\n      bucket_name: ${{my_list}}\nvariables:\n  myList: [a]\n{MISCASED}");
    let sandbox = Sandbox::with_program(&body);
    sandbox.run("check").says("1 can be fixed with --fix");

    sandbox.run("check --fix").says("1 fixed").omits("can be fixed");
    assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{}", body.replace("Outputs", "outputs")));
}

#[test]
fn a_fix_that_changes_another_value_is_withdrawn() {
    let plugin = "\
name: parts
runtime: yaml
components:
  Site:
    inputs:
      label: {type: string}
    resources:
      site: {type: cloud:storage:Bucket, properties: {bucketName: 'v${label}'}}
";
    let body = "packages: {parts: ./parts}\nresources:\n  a: {type: parts:Site, properties: {label: 1.30}}\n";
    let sandbox = Sandbox::with_program(body);
    sandbox.write("parts/PulumiPlugin.yaml", plugin);

    sandbox.run("check --fix").says("lossy-scalar").omits(" fixed");
    sandbox.run("check --fix --unsafe-fixes").says("1 fixed");
}

#[test]
fn another_name_is_no_fix() {
    for output in ["${site.arn}", "${site.hostname}", "${site.endpointUrl}"] {
        let body = format!("{BUCKET}    properties: {{bucketName: a}}\noutputs:\n  o: {output}\n");
        assert_left_alone("--fix --unsafe-fixes", &body);
    }
}

#[test]
fn standard_input_comes_back_in_its_own_bytes() {
    let encodings: [fn(&str) -> Vec<u8>; 2] =
        [|text| format!("\u{feff}{text}").into(), |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)];
    let sandbox = Sandbox::new();
    let piped = |bytes: &[u8]| {
        let input = File::open(sandbox.write("input", bytes).path.join("input")).unwrap();
        sandbox.command("check - --fix").env("CLICOLOR_FORCE", "1").stdin(input).output().unwrap().stdout
    };

    for encode in encodings {
        assert_eq!(piped(&encode(HEAD)), encode(HEAD));
        assert_eq!(piped(&encode(&format!("{HEAD}{MISCASED}"))), encode(&format!("{HEAD}outputs: {{}}\n")));
    }
    let not_text = [HEAD.as_bytes(), MISCASED.as_bytes(), b"# caf\xe9\n"].concat();
    assert_eq!(piped(&not_text), not_text);
}

#[track_caller]
fn assert_not_written(sandbox: &Sandbox, project: &str, why: &str) {
    sandbox.run(&format!("check {project} --fix")).exits(2).says(why).says("name-casing").omits("1 fixed");
    assert!(sandbox.read(&format!("{project}/Pulumi.yaml")).contains(MISCASED));
}

#[test]
fn a_read_only_file_keeps_its_text_and_its_finding() {
    let sandbox = Sandbox::with_program(MISCASED);
    let path = sandbox.path.join("Pulumi.yaml");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();

    assert_not_written(&sandbox, ".", "read-only");
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{MetadataExt, chown, symlink};

    use super::*;

    #[test]
    fn a_hard_link_is_not_cut() {
        let sandbox = Sandbox::with_program(MISCASED);
        fs::hard_link(sandbox.path.join("Pulumi.yaml"), sandbox.path.join("twin")).unwrap();
        assert_not_written(&sandbox, ".", "hard links");
    }

    #[test]
    fn a_fixed_file_keeps_its_owner() {
        let sandbox = Sandbox::with_program(MISCASED);
        let path = sandbox.path.join("Pulumi.yaml");
        // Only root can give a file away.
        let _ = chown(&path, Some(1234), Some(1234));
        let owner = || path.metadata().map(|found| (found.uid(), found.gid())).unwrap();
        let before = owner();

        sandbox.run("check --fix").exits(0).says("1 fixed");
        assert_eq!(owner(), before);
    }

    #[test]
    fn a_file_that_two_projects_share_is_fixed_once() {
        let sandbox = Sandbox::new();
        sandbox.write_program("a/Pulumi.yaml", MISCASED).write("b/README", "").git("init -q");
        symlink("../a/Pulumi.yaml", sandbox.path.join("b/Pulumi.yaml")).unwrap();

        sandbox.run("check --fix").exits(0).says("no findings. 1 fixed");
    }

    #[test]
    fn nothing_outside_the_repository_is_written() {
        let plugin = "name: parts\nruntime: yaml\ncomponents:\n  A:\n    Outputs: {}\n";
        let baseline = r#"{"version": 1, "findings": []}"#;
        let sandbox = Sandbox::new();
        sandbox.write("outside/PulumiPlugin.yaml", plugin).write("outside/accepted.json", baseline);
        sandbox.write_program("outside/program", MISCASED);
        sandbox.write_program("repository/a/Pulumi.yaml", "packages: {parts: ./parts}\n");
        sandbox.write_program("repository/b/Pulumi.yaml", "packages: {parts: ../../outside}\n");
        sandbox.git("init -q repository");
        symlink("../../outside", sandbox.path.join("repository/a/parts")).unwrap();
        symlink("../outside/program", sandbox.path.join("repository/Pulumi.yaml")).unwrap();
        symlink("../outside/accepted.json", sandbox.path.join("repository/accepted.json")).unwrap();

        sandbox.run("check repository --fix");
        sandbox.run("check repository --write-baseline repository/accepted.json").exits(2).says("outside");
        sandbox.run("check repository --write-baseline repository/a/parts/new.json").exits(2).says("outside");

        assert_eq!(sandbox.read("outside/PulumiPlugin.yaml"), plugin);
        assert_eq!(sandbox.read("outside/accepted.json"), baseline);
        assert!(sandbox.read("outside/program").contains(MISCASED));
        assert!(!sandbox.path.join("outside/new.json").exists());
    }
}
