//! Stack references within a repository, and the projects that depend on a file.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Writes a project with the stacks `dev` and `prod`, which reads each of `reads` under that project's name.
pub fn write_project(sandbox: &Sandbox, name: &str, reads: &[&str], rest: &str) {
    let mut program = format!("name: {name}\nruntime: yaml\n");
    if !reads.is_empty() {
        program.push_str("resources:\n");
    }
    for read in reads {
        program.push_str(&format!("  {read}:\n    type: pulumi:pulumi:StackReference\n    properties:\n"));
        program.push_str(&format!("      name: acme/{read}/${{pulumi.stack}}\n"));
    }
    sandbox.write(format!("{name}/Pulumi.yaml"), program + rest);
    for stack in ["dev", "prod"] {
        sandbox.write(format!("{name}/Pulumi.{stack}.yaml"), "config: {}\n");
    }
}

const NETWORK: &str = r#"resources:
  site: {type: 'cloud:storage:Bucket', properties: {bucketName: "site-${pulumi.stack}"}}
outputs:
  zoneName: ${pulumi.stack}.example.com
  siteId: ${site.id}
  token: {fn::secret: hunter2-Zq7}
"#;

/// `app` reads `network`, and has these outputs.
pub fn repository(outputs: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_project(&sandbox, "network", &[], NETWORK);
    write_project(&sandbox, "app", &["network"], &format!("outputs:\n{outputs}"));
    sandbox.commit();
    sandbox
}

fn outputs(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("eval --format json {arguments}")).exits(0).json()["outputs"].take()
}

#[test]
fn each_stack_reads_its_own_values_and_no_secret() {
    let sandbox = repository(
        "  zone: ${network.outputs.zoneName}\n  site: ${network.outputs.siteId}\n  token: x${network.outputs.token}\n",
    );
    assert_eq!(outputs(&sandbox, "app --stack dev")["zone"], "dev.example.com");

    let prod = outputs(&sandbox, "app --stack prod");
    assert_eq!(prod["zone"], "prod.example.com");
    assert!(prod["site"].to_string().contains("network.outputs.siteId"), "{prod}");
    assert!(prod["token"].get("$secret").is_some(), "{prod}");
    sandbox.run("eval app --stack prod").omits("hunter2");
}

#[test]
fn a_mock_wins_and_leaves_the_other_outputs() {
    let sandbox = repository("  zone: ${network.outputs.zoneName}\n  site: ${network.outputs.siteId}\n");
    sandbox.write("zone.yaml", "resources:\n  network:\n    outputs: {zoneName: mocked}\n");
    sandbox.write("site.yaml", "resources:\n  network:\n    outputs: {siteId: s-1}\n");

    assert_eq!(outputs(&sandbox, "app --stack dev --mocks zone.yaml")["zone"], "mocked");
    let expected = json!({"zone": "dev.example.com", "site": "s-1"});
    assert_eq!(outputs(&sandbox, "app --stack dev --mocks site.yaml"), expected);
}

#[test]
fn a_revision_sees_its_own_version_of_the_other_project() {
    let sandbox = repository("  zone: ${network.outputs.zoneName}\n");
    sandbox.replace("network/Pulumi.yaml", "example.com", "example.org");
    sandbox.run("eval app --stack dev --against HEAD").says("dev.example.com").says("dev.example.org");
}

#[test]
fn a_value_that_has_become_a_secret_is_hidden_on_the_old_side_too() {
    let sandbox = repository("  token: ${network.outputs.token}\n");
    sandbox.replace("network/Pulumi.yaml", "{fn::secret: hunter2-Zq7}", "hunter2-Zq7");
    sandbox.commit();
    sandbox.replace("network/Pulumi.yaml", "hunter2-Zq7", "{fn::secret: hunter2-Zq7}");
    sandbox.run("eval app --stack dev --against HEAD").says("token").omits("hunter2");

    sandbox.replace("app/Pulumi.yaml", "token: ${network.outputs.token}", "token: none");
    sandbox.run("eval app --stack dev --against HEAD").says("token").omits("hunter2");
    sandbox.run("diff").says("token").omits("hunter2");
}

#[test]
fn one_project_alone_finds_the_other_and_reports_only_its_own_faults() {
    let sandbox = repository("  zone: ${network.outputs[\"zoneNmae\"]}\n");
    sandbox.replace("network/Pulumi.yaml", "site.id", "site.nothing");
    sandbox.write("network/.pulint.yml", "rules: {no-such-rule: error}\n");
    assert_eq!(sandbox.run("check app --format json").findings(), ["app/Pulumi.yaml:9 unknown-stack-output"]);

    sandbox.run("check app --fix --unsafe-fixes").exits(0).says("no findings");
    assert!(sandbox.read("app/Pulumi.yaml").contains("[\"zoneName\"]"));
}

#[test]
fn a_slip_in_a_name_is_fixed() {
    let sandbox = repository("  zone: ${network.outputs.zoneName}\n");
    let right = sandbox.read("app/Pulumi.yaml");
    sandbox.replace("app/Pulumi.yaml", "acme/network/", "acme/netwrk/");
    sandbox.run("check --fix --unsafe-fixes").exits(0);
    assert_eq!(sandbox.read("app/Pulumi.yaml"), right);
}

#[test]
fn ignored_copies_and_inner_repositories_do_not_share_a_name() {
    let sandbox = repository("  zone: ${network.outputs.nothing}\n");
    for copy in ["build", "worktree", "node_modules/package"] {
        sandbox.write(format!("{copy}/Pulumi.yaml"), "name: network\nruntime: yaml\n");
    }
    sandbox.write(".gitignore", "build/\n").write("worktree/.git", "gitdir: elsewhere\n");
    sandbox.run("check app").exits(1).says("unknown-stack-output");
}

#[test]
fn a_cycle_ends_the_same_wherever_it_is_entered() {
    let sandbox = Sandbox::new();
    for (name, read) in [("one", "two"), ("two", "three"), ("three", "one")] {
        let rest =
            format!("outputs:\n  own: {name}\n  next: ${{{read}.outputs.own}}\n  far: ${{{read}.outputs.next}}\n");
        write_project(&sandbox, name, &[read], &rest);
    }
    sandbox.commit();
    sandbox.run("check").exits(0).says("no findings");

    for (name, read) in [("one", "two"), ("three", "one")] {
        let found = outputs(&sandbox, &format!("{name} --stack dev"));
        assert_eq!(found["next"], read);
        assert!(found["far"].get("$unknown").is_some(), "{found}");
    }
}

#[test]
fn a_long_chain_is_followed_and_each_stack_evaluated_once() {
    const LENGTH: usize = 60;
    let sandbox = Sandbox::new();
    write_project(&sandbox, "p0", &[], "outputs: {value: first}\n");
    for link in 1..=LENGTH {
        let read = format!("p{}", link - 1);
        write_project(
            &sandbox,
            &format!("p{link}"),
            &[&read],
            &format!("outputs:\n  value: ${{{read}.outputs.value}}\n"),
        );
    }
    sandbox.commit();
    assert_eq!(outputs(&sandbox, &format!("p{LENGTH} --stack dev"))["value"], "first");

    let log = sandbox.run("check --verbose").exits(0).err;
    assert_eq!(log.matches("indexed a repository").count(), 1);
    assert_eq!(log.matches("evaluating a referenced stack").count(), 2 * LENGTH);
    sandbox.run("check p0 --verbose").omits("indexed a repository");
}

#[test]
fn reading_each_entry_of_a_large_output_stays_within_the_limits() {
    const ENTRIES: usize = 4000;
    let entries: String = (0..ENTRIES).map(|at| format!("    k{at}: v{at}\n")).collect();
    let reads: String = (0..ENTRIES).map(|at| format!("  o{at}: ${{network.outputs.all.k{at}}}\n")).collect();
    let sandbox = repository(&reads);
    write_project(&sandbox, "network", &[], &format!("outputs:\n  all:\n{entries}"));
    assert_eq!(outputs(&sandbox, "app --stack dev")["o3999"], "v3999");
}

#[test]
fn naming_a_file_checks_the_projects_that_read_its_stacks() {
    let sandbox = repository("  zone: ${network.outputs.zoneName}\n");
    write_project(&sandbox, "unrelated", &[], "outputs:\n  wrong: ${nothing}\n");
    sandbox.replace("network/Pulumi.yaml", "zoneName", "domain");

    for file in ["network/Pulumi.yaml", "network/Pulumi.dev.yaml"] {
        let findings = sandbox.run(&format!("check --format json {file}")).findings();
        assert_eq!(findings, ["app/Pulumi.yaml:9 unknown-stack-output"]);
    }
    sandbox.run("check network").exits(0);
}

#[test]
fn a_baseline_that_is_written_for_a_file_covers_its_dependents_and_keeps_the_rest() {
    let sandbox = repository("  zone: ${network.outputs.domain}\n");
    write_project(&sandbox, "unrelated", &[], "outputs:\n  wrong: ${nothing}\n");
    sandbox.run("check --write-baseline baseline.json").exits(0);

    sandbox.replace("network/Pulumi.yaml", "zoneName", "domain");
    sandbox.run("check network/Pulumi.yaml --baseline baseline.json").exits(0).says("1 stale finding");
    sandbox.run("check network/Pulumi.yaml --write-baseline baseline.json").exits(0);
    let baseline = sandbox.read("baseline.json");
    assert!(baseline.contains("undefined-reference") && !baseline.contains("unknown-stack-output"), "{baseline}");
}

#[test]
fn naming_a_components_file_checks_its_users_and_their_readers() {
    let sandbox = repository("  zone: ${network.outputs.zoneName}\n");
    sandbox.write("lib/PulumiPlugin.yaml", "name: lib\nruntime: yaml\n");
    sandbox.write("lib/zone.yaml", "components:\n  Zone:\n    outputs: {name: example.com}\n");
    let user = "packages: {lib: ../lib}\nresources:\n  zone: {type: 'lib:Zone'}\noutputs:\n  zoneName: ${zone.name}\n";
    write_project(&sandbox, "network", &[], user);
    sandbox.run("check lib/zone.yaml").exits(0).says("3 projects");

    sandbox.replace("lib/zone.yaml", "Zone", "Domain");
    let findings = sandbox.run("check --format json lib/zone.yaml").findings();
    assert_eq!(findings, ["network/Pulumi.yaml:5 unknown-type"]);
}
