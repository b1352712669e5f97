//! `pulint eval --against`.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn committed_website() -> Sandbox {
    let sandbox = Sandbox::with_example("website");
    sandbox.commit();
    sandbox
}

fn changes(sandbox: &Sandbox) -> Value {
    sandbox.run("eval --stack dev --against HEAD --format json").json()["changes"].take()
}

#[test]
fn a_revision_and_a_saved_plan_show_the_same_changes() {
    let sandbox = committed_website();
    sandbox.write("plan.json", sandbox.run("eval --stack dev --format json").out);
    sandbox
        .run("eval --stack dev --against HEAD")
        .exits(0)
        .says("not the cloud's state")
        .says("0 to delete, 2 unchanged");
    sandbox.replace("Pulumi.yaml", "ttl: 300", "ttl: 60\n  db:\n    type: cloud:sql:Database");
    sandbox.replace("Pulumi.yaml", "site-$", "web-$");
    sandbox.replace("Pulumi.dev.yaml", "dev.example", "test.example");
    let status = sandbox.git("status --porcelain");
    for against in ["HEAD", "plan.json"] {
        let ran = sandbox
            .run(&format!("eval --stack dev --against {against}"))
            .exits(0)
            .says("~ ttl: 300 => 60")
            .says("+ cloud:sql:Database db: create");
        ran.says("site: probably replace")
            .says("\"site-dev\" => \"web-dev\" (replaces)")
            .says("a replacement fails")
            .says("variables.zone.arguments.domainName");
    }
    assert_eq!(sandbox.git("status --porcelain"), status);
    sandbox.run("eval --stack dev --against no-such-branch").exits(2).says("neither a file nor a revision");
    sandbox
        .write("plan.json", "{\n  \"version\": 1,\n  oops\n}")
        .run("eval --stack dev --against plan.json")
        .exits(2)
        .says("line 3");
}

#[test]
fn a_rename_without_an_alias_and_a_protected_removal_are_called_out() {
    let sandbox = committed_website();
    sandbox.replace("Pulumi.yaml", "  site:", "  files:");
    sandbox.replace("Pulumi.yaml", "${site.", "${files.");
    sandbox
        .run("eval --stack dev --against HEAD")
        .says("`site` renamed or moved without an alias")
        .says("it is protected")
        .says("1 to create")
        .says("1 to delete");
    for cure in ["aliases: [{name: site}]", "aliases: ['urn:pulumi:dev::website::cloud:storage/bucket:Bucket::site']"] {
        let program = sandbox.read("Pulumi.yaml");
        sandbox.replace("Pulumi.yaml", "protect: true", &format!("protect: true\n      {cure}"));
        sandbox.run("eval --stack dev --against HEAD").says("0 to create").says("0 to delete");
        sandbox.write("Pulumi.yaml", program);
    }
    sandbox.replace("Pulumi.yaml", "  files:", "  files:\n    name: site");
    assert_eq!(changes(&sandbox)["resources"], json!([]));
}

#[test]
fn options_decide_what_counts_and_what_replaces() {
    let sandbox = committed_website();
    sandbox.replace(
        "Pulumi.yaml",
        "ttl: 300",
        "ttl: 60\n    options: {replaceOnChanges: [ttl], ignoreChanges: [name]}",
    );
    sandbox.replace("Pulumi.yaml", "name: www", "name: web");
    let change = &changes(&sandbox)["resources"][0];
    assert_eq!(
        (&change["action"], &change["changes"][0]),
        (&json!("replace"), &json!({"path": "ttl", "old": 300, "new": 60, "replaces": true}))
    );
}

#[test]
fn without_marks_replacement_is_unknown_and_a_changed_secret_shows_without_its_value() {
    let mut sandbox =
        Sandbox::with_program("resources:\n  a:\n    type: bare:Thing\n    properties: {key: '${key}'}\n");
    sandbox.write(
        "schemas/bare-1.0.0.json",
        r#"{"name": "bare", "resources": {"bare:index:Thing": {"inputProperties": {"key": {"type": "string"}}}}}"#,
    );
    sandbox.schemas.push(sandbox.path.join("schemas"));
    sandbox.write("Pulumi.dev.yaml", "config:\n  key: {secure: 'v1:first'}\n").commit();
    assert_eq!(changes(&sandbox)["unchanged"], 1);
    sandbox.replace("Pulumi.dev.yaml", "first", "second");
    sandbox.run("eval --against HEAD").says("whether that replaces it is unknown").says("key: [secret] => [secret]");
    sandbox.run("eval --against HEAD --format json").omits("fingerprint").omits("second");
}
