//! `--fix`, `--unsafe-fixes` and `--diff`.

use std::thread;

use crate::support::registry::{Fault, Registry};
use crate::support::{HEAD, Sandbox, run};

const BUCKET: &str = "resources:\n  site:\n    type: cloud:storage:Bucket\n";
const SAFE: &str = "--fix";
const UNSAFE: &str = "--fix --unsafe-fixes";

/// `before` becomes `after`, with either line ending, and then stays so.
#[track_caller]
fn assert_fixes(flags: &str, before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("Pulumi.yaml", format!("{HEAD}{before}").replace('\n', ending));
        for _ in 0..2 {
            sandbox.run(&format!("check {flags}"));
            assert_eq!(sandbox.read("Pulumi.yaml"), format!("{HEAD}{after}").replace('\n', ending));
        }
    }
}

#[test]
fn safe_fixes_go_as_deep_as_they_must_and_keep_comments() {
    let before = r#"
    Properties: # why
      'bucket_name': a
      web_site: {index_document: b}
      tags: {n: 1}
      teir: Archive
"#;
    let after = r#"
    properties: # why
      'bucketName': a
      website: {indexDocument: b}
      tags: {n: "1"}
      teir: Archive
"#;
    assert_fixes(SAFE, &format!("{BUCKET}{before}"), &format!("{BUCKET}{after}"));
}

#[test]
fn safe_fixes_add_quotes_and_respell_built_ins() {
    let before = r#"
outputs:
  a: {b: x-${pulumi.stack}, 8: c}
  d:
    Fn::ToBase64: e
"#;
    let after = r#"
outputs:
  a: {b: "x-${pulumi.stack}", "8": c}
  d:
    fn::toBase64: e
"#;
    assert_fixes(SAFE, before, after);
}

#[test]
fn a_key_is_not_renamed_onto_its_twin() {
    let twins = format!("{BUCKET}    properties: {{bucketName: a, bucket_name: b}}\n");
    assert_fixes(UNSAFE, &twins, &twins);
}

#[test]
fn a_moved_key_takes_the_comments_above_it() {
    let before = "    # about the name
    bucketName: a
    options: # stays
      protect: true
    # why
    # pulint: ignore[type-mismatch]
    tags: [a]
";
    let after = "    options: # stays
      protect: true
    properties:
      # about the name
      bucketName: a
      # why
      # pulint: ignore[type-mismatch]
      tags: [a]
";
    assert_fixes(UNSAFE, &format!("{BUCKET}{before}"), &format!("{BUCKET}{after}"));
    Sandbox::with_program(&format!("{BUCKET}{after}")).run("check").exits(0).says("no findings");
}

#[test]
fn a_diff_says_when_it_is_masked() {
    let secret = "variables:\n  a: {fn::secret: PRIVATE}\n";
    let ran = Sandbox::with_program(&format!("{secret}Outputs: {{}}\n")).run("check --diff").omits("PRIVATE");
    assert!(ran.err.contains("the diff of Pulumi.yaml masks a secret") && !ran.out.contains("masks"));

    let far_from_the_fix = Sandbox::with_program(&format!("{secret}\n\n\nOutputs: {{}}\n"));
    far_from_the_fix.run("check --diff").says("+outputs").omits("masks");
}

#[test]
fn stray_inputs_and_options_get_their_sections() {
    let before = "
    bucketName: a # kept
    protect: true
    website:
      indexDocument: b
";
    let after = "
    properties:
      bucketName: a # kept
      website:
        indexDocument: b
    options:
      protect: true
";
    let sandbox = Sandbox::with_program(&format!("{BUCKET}{before}"));
    sandbox.run("check --fix --unsafe-fixes").exits(0);

    assert_eq!(sandbox.run("eval").out, Sandbox::with_program(&format!("{BUCKET}{after}")).run("eval").out);
    assert!(sandbox.read("Pulumi.yaml").contains("\n      bucketName: a # kept\n"));
}

#[test]
fn a_stray_input_joins_its_section_at_that_indentation() {
    let before = "
    tier: Archive
    properties:
        bucketName: a
";
    let after = "
    properties:
        bucketName: a
        tier: Archive
";
    assert_fixes(UNSAFE, &format!("{BUCKET}{before}"), &format!("{BUCKET}{after}"));
}

#[test]
fn unsafe_fixes_wait_to_be_asked_for() {
    let before = "
resources:
  site: {type: cloud:storage:Bucket, properties: {bucketName: a}}
  db:
    type: cloud:sql:Database
    properties:
      engineVersion: ${site}
outputs:
  o: cd ${HOME} ${stie.endpiont}
";
    let after = "
resources:
  site: {type: cloud:storage:Bucket, properties: {bucketName: a}}
  db:
    type: cloud:sql:Database
    properties:
      engineVersion: ${site.id}
outputs:
  o: cd $${HOME} ${site.endpoint}
";
    assert_fixes(SAFE, before, before);
    assert_fixes(UNSAFE, before, after);
}

#[test]
fn a_secret_object_is_written_leaf_by_leaf_in_the_style_around_it() {
    let before = r#"
resources:
    pki: {type: talos:machine:Secrets}
outputs:
    block: ${pki.machineSecrets} # why
    item:
    - "${pki.machineSecrets.cluster}"
    flow: ['${pki.machineSecrets.cluster}']
"#;
    let after = r#"
resources:
    pki: {type: talos:machine:Secrets}
outputs:
    block: # why
        cluster:
            id: ${pki.machineSecrets.cluster.id}
            secret: ${pki.machineSecrets.cluster.secret}
    item:
    - id: ${pki.machineSecrets.cluster.id}
      secret: ${pki.machineSecrets.cluster.secret}
    flow: [{id: "${pki.machineSecrets.cluster.id}", secret: "${pki.machineSecrets.cluster.secret}"}]
"#;
    assert_fixes(UNSAFE, before, after);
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
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use crate::support::utf16;

    let encoded = |body: &str| utf16(&format!("\u{feff}{HEAD}{body}"), u16::to_le_bytes);
    let sandbox = Sandbox::new();
    let real = sandbox.path.join("real.txt");
    let link = sandbox.path.join("Pulumi.yaml");
    fs::write(&real, encoded("Outputs: {é: 1}\n")).unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", &link).unwrap();

    sandbox.run("check --fix").exits(0).says("1 fixed");

    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read(real).unwrap(), encoded("outputs: {é: 1}\n"));
}

#[test]
fn a_file_that_changes_meanwhile_is_left_alone() {
    let sandbox = Sandbox::with_program("Resources:\n  a: {type: gadgets:Widget}\n");
    // The download holds the run up between reading the file and writing it.
    let registry = Registry::start();
    registry.fail("/files/", Fault::Stall, 1);

    let mut command = registry.command(&sandbox, "check --fix");
    let running = thread::spawn(move || run(command.env("PULINT_TIMEOUT", "3")));
    while registry.requests().is_empty() && !running.is_finished() {
        thread::yield_now();
    }
    sandbox.write("Pulumi.yaml", "edited meanwhile");

    running.join().unwrap().exits(2).says("it changed while");
    assert_eq!(sandbox.read("Pulumi.yaml"), "edited meanwhile");
}
