//! `--fix`, `--unsafe-fixes` and `--diff`.

use crate::support::{HEAD, Sandbox};

/// `before` becomes `after`, with either line ending, and then stays so.
#[track_caller]
fn fixes(flags: &str, before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("Pulumi.yaml", format!("{HEAD}{before}").replace('\n', ending));
        for _ in 0..2 {
            sandbox.run(&format!("check {flags}"));
            assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{after}").replace('\n', ending));
        }
    }
}

const BUCKET: &str = "resources:\n  site:\n    type: cloud:storage:Bucket\n";
const UNSAFE: &str = "--fix --unsafe-fixes";

#[test]
fn safe_fixes_go_as_deep_as_they_must_and_keep_comments() {
    let before = "    Properties: # why\n      'bucket_name': a\n      web_site: {index_document: b}\n      tags: {n: 1}\n      teir: Archive\n";
    let after = "    properties: # why\n      'bucketName': a\n      website: {indexDocument: b}\n      tags: {n: \"1\"}\n      teir: Archive\n";
    fixes("--fix", &format!("{BUCKET}{before}"), &format!("{BUCKET}{after}"));
    fixes(
        "--fix",
        "outputs:\n  a: {b: x-${pulumi.stack}, 8: c}\n  d:\n    Fn::ToBase64: e\n",
        "outputs:\n  a: {b: \"x-${pulumi.stack}\", \"8\": c}\n  d:\n    fn::toBase64: e\n",
    );
}

#[test]
fn a_key_is_not_renamed_onto_its_twin() {
    let twins = format!("{BUCKET}    properties: {{bucketName: a, bucket_name: b}}\n");
    fixes(UNSAFE, &twins, &twins);
}

#[test]
fn stray_inputs_and_options_move_into_their_sections() {
    let before = "    bucketName: a # kept\n    protect: true\n    website:\n      indexDocument: b\n";
    let after = "    properties:\n      bucketName: a # kept\n      website:\n        indexDocument: b\n    options:\n      protect: true\n";
    let sandbox = Sandbox::with_program(&format!("{BUCKET}{before}"));
    sandbox.run("check --fix --unsafe-fixes").exits(0);
    assert_eq!(sandbox.run("eval").out, Sandbox::with_program(&format!("{BUCKET}{after}")).run("eval").out);
    assert!(sandbox.read("Pulumi.yaml").contains("\n      bucketName: a # kept\n"));
    fixes(
        UNSAFE,
        &format!("{BUCKET}    tier: Archive\n    properties:\n        bucketName: a\n"),
        &format!("{BUCKET}    properties:\n        bucketName: a\n        tier: Archive\n"),
    );
}

#[test]
fn unsafe_fixes_wait_to_be_asked_for() {
    let program = |tag: &str, output: &str| {
        format!(
            "{BUCKET}    properties: {{bucketName: a}}\n  db:\n    type: cloud:sql:Database\n    properties:\n      engineVersion: {tag}\noutputs:\n  o: {output}\n"
        )
    };
    let before = program("${site}", "cd ${HOME} ${stie.endpiont}");
    fixes("--fix", &before, &before);
    fixes(UNSAFE, &before, &program("${site.id}", "cd $${HOME} ${site.endpoint}"));
}

#[test]
fn a_secret_object_is_written_leaf_by_leaf_in_the_style_around_it() {
    let program = |outputs: &str| format!("resources:\n    pki: {{type: talos:machine:Secrets}}\noutputs:\n{outputs}");
    let (id, secret) = ("${pki.machineSecrets.cluster.id}", "${pki.machineSecrets.cluster.secret}");
    fixes(
        UNSAFE,
        &program("    a: ${pki.machineSecrets} # why\n"),
        &program(&format!("    a: # why\n        cluster:\n            id: {id}\n            secret: {secret}\n")),
    );
    fixes(
        UNSAFE,
        &program("    a:\n    - \"${pki.machineSecrets.cluster}\"\n"),
        &program(&format!("    a:\n    - id: {id}\n      secret: {secret}\n")),
    );
    fixes(
        UNSAFE,
        &program("    a: ['${pki.machineSecrets.cluster}']\n"),
        &program(&format!("    a: [{{id: \"{id}\", secret: \"{secret}\"}}]\n")),
    );
}

#[test]
fn a_diff_changes_no_file() {
    let sandbox = Sandbox::with_program("Outputs: {}\n");
    sandbox.run("check --diff --fix").says("--- a/Pulumi.yaml").says("-Outputs: {}\n+outputs: {}\n");
    assert!(sandbox.read("Pulumi.yaml").contains("Outputs"));
}

#[cfg(unix)]
#[test]
fn a_fixed_file_keeps_its_link_mode_and_encoding() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    let utf16 =
        |text: &str| format!("\u{feff}{HEAD}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let (real, link) =
        (sandbox.write("real.txt", utf16("Outputs: {é: 1}\n")).path.join("real.txt"), sandbox.path.join("Pulumi.yaml"));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.txt", &link).unwrap();
    sandbox.run("check --fix").exits(0).says("1 fixed");
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!(std::fs::read(real).unwrap(), utf16("outputs: {é: 1}\n"));
}

#[test]
fn a_file_that_changes_meanwhile_is_left_alone() {
    use crate::support::registry::{Fault, Registry};
    let (registry, sandbox) = (Registry::start(), Sandbox::with_program("Resources:\n  a: {type: gadgets:Widget}\n"));
    // The download holds the run up between reading the file and writing it.
    registry.fail("/files/", Fault::Stall, 1);
    let mut command = registry.command(&sandbox, "check --fix");
    let running = std::thread::spawn(move || crate::support::run(command.env("PULINT_TIMEOUT", "3")));
    while registry.requests().is_empty() {
        std::thread::yield_now();
    }
    sandbox.write("Pulumi.yaml", "edited meanwhile");
    running.join().unwrap().exits(2).says("it changed while");
    assert_eq!(sandbox.read("Pulumi.yaml"), "edited meanwhile");
}
