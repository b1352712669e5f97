//! `pulint eval --against`.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, items, seeded};

fn committed_website() -> Sandbox {
    let sandbox = Sandbox::with_example("website");
    sandbox.commit();
    sandbox
}

fn against(sandbox: &Sandbox, earlier: &str) -> Ran {
    sandbox.run(&format!("eval --stack dev --against {earlier}"))
}

fn changes(sandbox: &Sandbox, earlier: &str) -> Value {
    against(sandbox, &format!("{earlier} --format json")).json()["changes"].take()
}

#[test]
fn a_revision_and_a_saved_plan_show_the_same_changes() {
    let sandbox = committed_website();
    sandbox.write("plan.json", sandbox.run("eval --stack dev --format json").out);
    against(&sandbox, "HEAD").exits(0).says("not the cloud's state").says("0 to delete, 2 unchanged");

    sandbox.replace("Pulumi.yaml", "ttl: 300", "ttl: 60\n  db:\n    type: cloud:sql:Database");
    sandbox.replace("Pulumi.yaml", "site-$", "web-$");
    sandbox.replace("Pulumi.dev.yaml", "dev.example", "test.example");
    let status = sandbox.git("status --porcelain");

    for earlier in ["HEAD", "plan.json"] {
        against(&sandbox, earlier)
            .exits(0)
            .says("~ ttl: 300 => 60")
            .says("+ cloud:sql:Database db: create")
            .says("site: probably replace")
            .says("\"site-dev\" => \"web-dev\" (replaces)")
            .says("a replacement fails")
            .says("variables.zone.arguments.domainName");
    }
    assert_eq!(sandbox.git("status --porcelain"), status);
}

#[test]
fn what_is_no_revision_and_no_plan_is_trouble() {
    let sandbox = committed_website();
    against(&sandbox, "no-such-branch").exits(2).says("neither a file nor a revision");

    sandbox.write("plan.json", "{\n  \"version\": 1,\n  oops\n}");
    against(&sandbox, "plan.json").exits(2).says("line 3");
}

#[test]
fn a_rename_without_an_alias_and_a_protected_removal_are_called_out() {
    let sandbox = committed_website();
    sandbox.replace("Pulumi.yaml", "  site:", "  files:");
    sandbox.replace("Pulumi.yaml", "${site.", "${files.");
    against(&sandbox, "HEAD")
        .says("`site` renamed or moved without an alias")
        .says("it is protected")
        .says("1 to create")
        .says("1 to delete");

    let renamed = sandbox.read("Pulumi.yaml");
    for alias in ["{name: site}", "'urn:pulumi:dev::website::cloud:storage/bucket:Bucket::site'"] {
        let with_alias = renamed.replace("protect: true", &format!("protect: true\n      aliases: [{alias}]"));
        sandbox.write("Pulumi.yaml", with_alias);
        against(&sandbox, "HEAD").says("0 to create").says("0 to delete");
    }

    sandbox.write("Pulumi.yaml", renamed.replace("  files:", "  files:\n    name: site"));
    assert_eq!(changes(&sandbox, "HEAD")["resources"], json!([]));
}

#[test]
fn options_decide_what_counts_and_what_replaces() {
    let sandbox = committed_website();
    let options = "options: {replaceOnChanges: [ttl], ignoreChanges: [name]}";
    sandbox.replace("Pulumi.yaml", "ttl: 300", &format!("ttl: 60\n    {options}"));
    sandbox.replace("Pulumi.yaml", "name: www", "name: web");

    let record = &changes(&sandbox, "HEAD")["resources"][0];
    assert_eq!(record["action"], "replace");
    assert_eq!(record["changes"][0], json!({"path": "ttl", "old": 300, "new": 60, "replaces": true}));
}

#[test]
fn without_marks_replacement_is_unknown_and_a_changed_secret_shows_without_its_value() {
    let schema = "name: bare\nresources: {'bare:index:Thing': {inputProperties: {key: {type: string}}}}\n";
    let mut sandbox = Sandbox::with_program("resources:\n  a: {type: bare:Thing, properties: {key: '${key}'}}\n");
    sandbox.use_schemas_in("schemas");
    sandbox.write("schemas/bare-1.0.0.yaml", schema);
    sandbox.write("Pulumi.dev.yaml", "config:\n  key: {secure: 'v1:first'}\n").commit();
    assert_eq!(changes(&sandbox, "HEAD")["unchanged"], 1);

    sandbox.replace("Pulumi.dev.yaml", "first", "second");
    against(&sandbox, "HEAD").says("whether that replaces it is unknown").says("key: [secret] => [secret]");
    against(&sandbox, "HEAD --format json").omits("fingerprint").omits("second");
}

#[test]
fn a_change_planted_in_one_input_shows_as_just_that_path() {
    let sandbox = Sandbox::new();
    let program = |input: &Value| {
        let resources = json!({
            "db": {"type": "cloud:sql:Database"},
            "thing": {"type": "inhouse:Thing", "properties": {"input": input}},
        });
        format!("resources: {resources}\n")
    };

    proptest!(seeded(48), |(mut input in any_input(), steps in any::<[Index; 4]>())| {
        sandbox.write_program("Pulumi.yaml", &program(&input));
        sandbox.write("plan.json", sandbox.run("eval --stack dev --format json").exits(0).out);

        let path = plant_change(&mut input, "input", &steps);
        sandbox.write_program("Pulumi.yaml", &program(&input));

        let changes = changes(&sandbox, "plan.json");
        let changed = items(&changes["resources"]);
        prop_assert_eq!(changed.len(), 1);
        prop_assert_eq!(&changed[0]["key"], "thing");
        let paths: Vec<_> = items(&changed[0]["changes"]).iter().map(|change| &change["path"]).collect();
        prop_assert_eq!(paths, [&path]);
    });
}

/// Lists and objects up to four deep, of known, partly known and unknown values.
fn any_input() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        "[a-zé ]{0,4}".prop_map(Value::from),
        select(&["${db.host}", "at ${db.host}", "${db}"]).prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 3, |inner| {
        let list = vec(inner.clone(), 1..4).prop_map(Value::from);
        let object = btree_map("[a-c](\\.[a-c])?", inner, 1..4).prop_map(Value::from_iter);
        prop_oneof![list, object]
    })
}

/// Replaces the part of `value` that `steps` lead to, and gives its path.
fn plant_change(value: &mut Value, path: &str, steps: &[Index]) -> String {
    match (value, steps) {
        (Value::Array(list), [step, rest @ ..]) => {
            let index = step.index(list.len());
            plant_change(&mut list[index], &format!("{path}[{index}]"), rest)
        }
        (Value::Object(object), [step, rest @ ..]) => {
            let index = step.index(object.len());
            let (key, field) = object.iter_mut().nth(index).unwrap();
            let path = if key.contains('.') { format!("{path}[\"{key}\"]") } else { format!("{path}.{key}") };
            plant_change(field, &path, rest)
        }
        (value, _) => {
            *value = "PLANTED".into();
            path.to_owned()
        }
    }
}

#[test]
fn a_plan_as_deep_as_values_go_is_read_back() {
    let chain: String = (1..190).map(|level| format!("  v{level}: ['${{v{}}}']\n", level - 1)).collect();
    let sandbox = Sandbox::with_program(&format!("variables:\n  v0: end\n{chain}outputs:\n  o: ${{v189}}\n"));
    sandbox.write("plan.json", sandbox.run("eval --format json").exits(0).says("\"end\"").out);
    sandbox.run("eval --against plan.json").exits(0).omits("end");

    sandbox.write("plan.json", format!("{{\"outputs\": {{\"o\": {}", "[".repeat(1_000_000)));
    sandbox.run("eval --against plan.json").exits(2).says("levels deep");
}
