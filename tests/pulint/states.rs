//! Files from `pulumi stack export`, as mocks and as what a program is compared with.

use serde_json::{Value, json};

use crate::support::{Sandbox, items, root};

const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const QUEUE: &str = "urn:pulumi:dev::shop::aws:sqs/queue:Queue::main";
const STACK: &str = "urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev";
const REFERENCE: &str = "urn:pulumi:dev::shop::pulumi:pulumi:StackReference::self";

struct Shop(Sandbox);

impl Shop {
    fn new() -> Self {
        let mut sandbox = Sandbox::new();
        sandbox.copy(&root().join("tests/states/shop"), "");
        sandbox.use_schemas_in("schemas");
        Self(sandbox)
    }

    fn edit(self, old: &str, new: &str) -> Self {
        self.0.replace("Pulumi.yaml", old, new);
        self
    }

    fn with_output(self, expression: &str) -> Self {
        self.edit("outputs:\n", &format!("outputs:\n  probe: {expression}\n"))
    }

    fn edit_state(self, change: impl FnOnce(&mut Value)) -> Self {
        let mut state: Value = serde_json::from_str(&self.0.read("state.json")).unwrap();
        change(&mut state);
        self.0.write("state.json", state.to_string());
        self
    }

    fn edit_records(self, change: impl FnOnce(&mut Vec<Value>)) -> Self {
        self.edit_state(|state| change(state["deployment"]["resources"].as_array_mut().unwrap()))
    }

    fn edit_record(self, urn: &str, change: impl FnOnce(&mut Value)) -> Self {
        self.edit_records(|records| change(records.iter_mut().find(|record| record["urn"] == urn).unwrap()))
    }

    fn outputs(&self) -> Value {
        self.0.run("eval --mocks state.json --format json").exits(0).omits("invalid-mock").json()["outputs"].take()
    }

    fn changes(&self) -> Value {
        self.0.run("eval --against state.json --format json").exits(0).json()["changes"].take()
    }

    fn steps(&self) -> Vec<String> {
        let step = |each: &Value| format!("{} {}", each["action"], each["key"]).replace('"', "");
        let mut steps: Vec<String> = items(&self.changes()["resources"]).iter().map(step).collect();
        steps.sort();
        steps
    }

    fn assert_unchanged(&self) {
        let changes = self.changes();
        for part in ["resources", "outputs", "reads", "settings"] {
            assert!(changes[part].as_array().is_none_or(Vec::is_empty), "{changes:#}");
        }
    }
}

fn secret(clear: Value) -> Value {
    json!({SIGNATURE: "1b47061264138c4ac30d75fd1eb44270", "plaintext": clear.to_string()})
}

/// As it is exported without `--show-secrets`.
fn seal(value: &mut Value) {
    match value {
        Value::Object(fields) if fields.contains_key("plaintext") => {
            fields.remove("plaintext");
            fields.insert("ciphertext".into(), "v1:AAAA:BBBB".into());
        }
        Value::Object(fields) => fields.values_mut().for_each(seal),
        Value::Array(all) => all.iter_mut().for_each(seal),
        _ => {}
    }
}

fn is_unknown(value: &Value) -> bool {
    value["$unknown"].is_string()
}

#[test]
fn a_state_gives_real_outputs_by_type_and_parent() {
    for shop in [Shop::new(), Shop::new().edit_state(seal), Shop::new().edit_state(|state| state["version"] = 4.into())]
    {
        let outputs = shop.with_output("['${bucket.id}', '${bucket.arn}', '${page.id}', '${main.urn}']").outputs();
        assert_eq!(outputs["probe"], json!(["main-id", "main-arn", "page-id", QUEUE]));
        assert_eq!([&outputs["url"], &outputs["arn"], &outputs["old"]], ["main-url", "site-bucket-arn", "old-arn"]);
        assert_eq!(outputs["pw"], json!({"$secret": true}));
    }

    let moved = Shop::new().with_output("${page.id}").edit("    options: {parent: \"${bucket}\"}\n", "");
    assert!(is_unknown(&moved.outputs()["probe"]));
}

#[test]
fn what_waits_to_be_deleted_is_passed_over() {
    let shop = Shop::new().edit_records(|records| {
        let mut doomed = records.iter().find(|record| record["urn"] == QUEUE).unwrap().clone();
        doomed["delete"] = true.into();
        doomed["outputs"]["url"] = "old-url".into();
        records.push(doomed);
    });
    assert_eq!(shop.outputs()["url"], "main-url");
    shop.assert_unchanged();
    shop.0.run("eval --against state.json").says("also deletes what an earlier one replaced and left: `main`");
}

#[test]
fn a_recorded_output_does_not_outlive_its_input() {
    let probe = "['${main.delaySeconds}', '${main.id}']";
    assert_eq!(
        Shop::new().with_output(probe).edit("default: 10", "default: 20").outputs()["probe"],
        json!([20, "main-id"])
    );

    let removed = Shop::new().with_output(probe).edit("      delaySeconds: ${delay}\n", "");
    assert!(is_unknown(&removed.outputs()["probe"][0]));

    // The bucket is replaced, and through its id so is the page.
    let replaced = Shop::new().with_output("['${bucket.bucket}', '${bucket.arn}', '${page.id}']");
    let probe = &replaced.edit("shop-files", "shop-data").outputs()["probe"];
    assert!(probe[0] == "shop-data" && is_unknown(&probe[1]) && is_unknown(&probe[2]), "{probe}");

    assert!(is_unknown(&Shop::new().edit("id: legacy", "id: other").outputs()["old"]));
}

#[test]
fn an_alias_finds_the_record_for_children_too() {
    let renamed = || Shop::new().edit("    type: lib:Site\n", "    type: lib:Site\n    name: web\n");
    assert!(is_unknown(&renamed().outputs()["arn"]));
    assert_eq!(renamed().steps(), ["create site", "create site/bucket", "delete site", "delete site-bucket"]);

    for alias in ["{name: site}", "'urn:pulumi:dev::shop::lib:index:Site::site'"] {
        let aliased =
            renamed().edit("    name: web\n", &format!("    name: web\n    options: {{aliases: [{alias}]}}\n"));
        assert_eq!(aliased.outputs()["arn"], "site-bucket-arn");
        assert!(aliased.steps().iter().all(|step| step.starts_with("update")));
    }
}

#[test]
fn a_stack_reference_has_its_recorded_outputs() {
    let recorded = || {
        let outputs = json!({"vpc": "vpc-1", "key": secret(json!("hidden-word"))});
        let shop = Shop::new().edit_record(REFERENCE, |reference| {
            reference["inputs"]["name"] = "organization/network/dev".into();
            reference["outputs"]["outputs"] = outputs;
        });
        shop.edit("shop/dev", "network/dev").with_output(r#"['${self.outputs["vpc"]}', '${self.outputs["key"]}']"#)
    };
    assert_eq!(recorded().outputs()["probe"], json!(["vpc-1", {"$secret": true}]));
    assert!(is_unknown(&recorded().edit("network/dev", "network/prod").outputs()["probe"][0]));

    // What was deployed comes before what the other project's program leaves unknown.
    let beside = recorded();
    beside.0.write(".git/HEAD", "").write(
        "network/Pulumi.yaml",
        "name: network\nruntime: yaml\nresources: {b: {type: 'aws:s3:Bucket'}}\noutputs: {vpc: '${b.id}', key: '${b.arn}'}\n",
    );
    beside.0.write("network/Pulumi.dev.yaml", "config: {}\n");
    assert_eq!(beside.outputs()["probe"], json!(["vpc-1", {"$secret": true}]));
    let exported = json!(["vpc-1", secret(json!("hidden-word"))]);
    beside.edit_record(STACK, |stack| stack["outputs"]["probe"] = exported).assert_unchanged();

    let in_organization =
        Shop::new().edit("{name: organization/shop/dev}", "{name: '${pulumi.organization}/shop/dev'}");
    in_organization.assert_unchanged();
}

#[test]
fn secrets_in_clear_stay_hidden_wherever_their_text_stands() {
    let shop = Shop::new()
        .edit_record(QUEUE, |queue| {
            queue["outputs"]["url"] = "https://host/?key=pw-result".into();
            queue["outputs"]["name"] = "cHctcmVzdWx0".into();
            queue["inputs"]["policy"] = json!({"Sid": "pw-result"}).to_string().into();
            queue["inputs"]["tags"]["dbPassword"] = "unmarked-word".into();
        })
        .edit_record(STACK, |stack| stack["outputs"]["gone"] = "made-up-secret".into())
        .with_output("[{'fn::unsecret': '${pw.result}'}, '${main.name}', '${main.tags}', pw-result]");

    for flags in ["--mocks state.json", "--against state.json", "--mocks state.json --against state.json"] {
        for format in ["text", "json"] {
            let ran = shop.0.run(&format!("eval {flags} --format {format} --verbose")).says("probe");
            ran.omits("pw-result").omits("cHctcmVzdWx0").omits("made-up-secret").omits("unmarked-word");
        }
    }
}

#[test]
fn an_unchanged_program_shows_no_change() {
    Shop::new().assert_unchanged();
    Shop::new().edit_state(seal).assert_unchanged();
    // Only the queue takes a secret that cannot be seen: the stack's encrypted token.
    let uncertain = Shop::new().changes()["uncertain"].take();
    assert_eq!(Vec::from_iter(items(&uncertain).iter().map(|each| &each["key"])), ["main"]);
    // An output that the state lacks was null, and so was never exported.
    Shop::new().with_output(r#"'${main.tags["team"]}'"#).assert_unchanged();
    Shop::new().0.run("eval --against state.json").says("with what was last deployed");

    let as_real_providers_record_it = Shop::new()
        .edit_record(QUEUE, |queue| {
            queue["inputs"]["__defaults"] = json!(["name"]);
            queue["inputs"]["name"] = "main-5f3a1c2".into();
            queue["inputs"]["region"] = "eu-west-1".into();
            queue["inputs"]["tags"]["__defaults"] = json!([]);
        })
        .edit_record("urn:pulumi:dev::shop::pulumi:providers:aws::west", |provider| {
            provider["inputs"] = json!({
                "__internal": {},
                "defaultTags": r#"{"tags":{"a":"b"}}"#,
                "region": "us-west-2",
                "skipRegionValidation": "true",
                "version": "7.48.0",
            });
        });
    as_real_providers_record_it.assert_unchanged();

    let name_is_written_out = "      name: main-5f3a1c2\n      delaySeconds:";
    as_real_providers_record_it.edit("      delaySeconds:", name_is_written_out).assert_unchanged();
}

#[test]
fn a_changed_program_shows_the_engines_steps() {
    assert_eq!(Shop::new().edit("default: 10", "default: 20").steps(), ["update main"]);
    assert_eq!(Shop::new().edit("shop-files", "shop-data").steps(), ["replace bucket", "replace file", "replace page"]);
    assert_eq!(Shop::new().edit("hello", "goodbye").steps(), ["update page"]);
    assert_eq!(Shop::new().edit("retainOnDelete: true", "retainOnDelete: false").steps(), ["update file"]);
    assert_eq!(
        Shop::new().edit("name: main\n", "name: files\n").steps()[..2],
        ["create bucket", "delete main (aws:s3:Bucket)"]
    );

    let shop = Shop::new();
    shop.0.write("a.txt", "other");
    assert_eq!(shop.steps(), ["update file"]);

    let shop = Shop::new();
    shop.0.replace("Pulumi.dev.yaml", "eu-west-1", "us-east-1");
    assert!(shop.steps().contains(&"replace main".to_owned()));
}

#[test]
fn what_is_computed_from_outputs_is_compared() {
    let part = |index: usize| {
        let expression = format!("{{'fn::select': [{index}, {{'fn::split': ['-', '${{main.url}}']}}]}}");
        Shop::new().edit_record(STACK, |stack| stack["outputs"]["probe"] = "main".into()).with_output(&expression)
    };
    part(0).assert_unchanged();
    part(1).0.run("eval --against state.json").says(r#"probe: "main" => "url""#);
}

#[test]
fn the_children_of_a_component_that_cannot_be_seen_are_not_deleted() {
    let shop = Shop::new().edit_records(|records| {
        let component = "urn:pulumi:dev::shop::inhouse:index:Net::net";
        let child = "urn:pulumi:dev::shop::inhouse:index:Net$aws:s3/bucket:Bucket::net-logs";
        records.push(json!({"urn": component, "parent": STACK}));
        records.push(json!({"urn": child, "custom": true, "parent": component}));
    });
    assert_eq!(shop.steps(), ["delete net", "delete net-logs"]);
    shop.edit("resources:\n", "resources:\n  net: {type: 'inhouse:index:Net'}\n").assert_unchanged();
}

#[test]
fn a_state_may_be_larger_than_a_program() {
    let shop = Shop::new().edit_record(QUEUE, |queue| queue["outputs"]["padding"] = " ".repeat(17 << 20).into());
    assert_eq!(shop.outputs()["url"], "main-url");
}

#[test]
fn a_state_of_another_stack_or_project_is_said_to_be_so() {
    let shop = Shop::new();
    shop.0.write("Pulumi.prod.yaml", shop.0.read("Pulumi.dev.yaml"));
    shop.0.run("eval --mocks state.json").says("in stack dev").omits("the state is of");
    shop.0.run("eval --stack prod --mocks state.json").says("--mocks: the state is of stack `dev`, and not of `prod`");

    let shop = shop.edit("name: shop", "name: store");
    shop.0.run("eval --against state.json").says("--against: the state is of project `shop`, and not of `store`");
}

#[test]
fn a_bad_state_is_named_and_never_quoted() {
    let truncated = Shop::new();
    truncated.0.write("state.json", &truncated.0.read("state.json")[..2000]);
    let bad = [
        (truncated, "EOF while parsing"),
        (Shop::new().edit_state(|state| state["version"] = 5.into()), "its format is version 5"),
        (Shop::new().edit_record(QUEUE, |queue| queue["urn"] = "pw-result".into()), "].urn` must be a URN"),
        (Shop::new().edit_record(QUEUE, |queue| queue["inputs"] = "pw-result".into()), "].inputs` must be an object"),
        (Shop::new().edit_record(QUEUE, |queue| queue["inputs"] = secret("pw-result".into())), "of properties"),
    ];
    for (shop, cause) in bad {
        for flag in ["--mocks", "--against"] {
            let ran = shop.0.run(&format!("eval {flag} state.json")).exits(2);
            ran.says("state.json is not a state from `pulumi stack export`").says(cause).omits("pw-result");
        }
    }
}

#[test]
fn a_stack_that_was_never_deployed_creates_everything() {
    let shop = Shop::new().edit_state(|state| state["deployment"]["resources"] = Value::Null);
    shop.0.run("eval --against state.json").says("the state is empty").says("9 to create");
}
