//! What a comparison says beyond the engine's steps: providers, settings, documents, and what it cannot tell.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, items};

const SCHEMA: &str = "
name: aws
resources:
  aws:sqs/queue:Queue:
    inputProperties:
      name: {type: string, willReplaceOnChanges: true}
      region: {type: string}
      policy: {type: string}
      options: {type: object}
      password: {type: string, secret: true}
      code: {$ref: 'pulumi.json#/Asset'}
      rules: {type: array, items: {$ref: '#/types/aws:sqs/Rule:Rule'}}
    properties:
      arn: {type: string}
      latestVersion: {type: string}
      rules: {type: array, items: {type: object}}
  aws:iam/role:Role: {}
types:
  aws:sqs/Rule:Rule:
    type: object
    properties:
      port: {type: integer}
      zone: {type: string, willReplaceOnChanges: true}
functions:
  aws:index/getZone:getZone:
    inputs: {properties: {name: {type: string}}}
    outputs: {properties: {id: {type: string}}}
";

/// Commits a program and its stack.
fn committed(program: &str, stack: &str) -> Sandbox {
    let mut sandbox = Sandbox::with_schemas(&[]);
    sandbox.use_schemas_in("schemas");
    sandbox.write("schemas/aws-7.0.0.yaml", SCHEMA).write("schemas/aws-7.1.0.yaml", SCHEMA);
    sandbox.write_program("Pulumi.yaml", program).write("Pulumi.dev.yaml", stack).commit();
    sandbox
}

fn report(sandbox: &Sandbox) -> Ran {
    sandbox.run("eval --against HEAD")
}

fn changes(sandbox: &Sandbox) -> Value {
    sandbox.run("eval --against HEAD --format json").json()["changes"].take()
}

fn keys(list: &Value) -> Vec<&str> {
    items(list).iter().filter_map(|each| each["key"].as_str()).collect()
}

const IN_IRELAND: &str = "config:\n  aws:region: eu-west-1\n";
const QUEUE: &str = "resources:\n  queue: {type: aws:sqs:Queue}\n";

#[test]
fn another_region_replaces_what_is_left_to_it() {
    let program = "resources:
  queue: {type: aws:sqs:Queue}
  pinned: {type: aws:sqs:Queue, properties: {region: eu-west-2}}
  global: {type: aws:iam:Role}
  paris: {type: pulumi:providers:aws, properties: {region: eu-west-3}}
  elsewhere: {type: aws:sqs:Queue, options: {provider: '${paris}'}}
";
    let sandbox = committed(program, IN_IRELAND);
    sandbox.replace("Pulumi.dev.yaml", "eu-west-1", "us-east-1");

    let changes = changes(&sandbox);
    assert_eq!(keys(&changes["resources"]), ["queue"]);
    let moved = json!([{"path": "provider.region", "old": "eu-west-1", "new": "us-east-1", "replaces": true}]);
    assert_eq!(changes["resources"][0]["changes"], moved);
    assert_eq!(keys(&changes["uncertain"]), ["pinned", "global"]);
    assert_eq!(changes["unchanged"], 2);
}

#[test]
fn a_provider_resource_moves_its_users_and_their_children() {
    let program = "resources:
  paris: {type: pulumi:providers:aws, properties: {region: eu-west-3}}
  queue: {type: aws:sqs:Queue, options: {provider: '${paris}'}}
  child: {type: aws:sqs:Queue, options: {parent: '${queue}'}}
";
    let sandbox = committed(program, IN_IRELAND);
    sandbox.replace("Pulumi.yaml", "eu-west-3", "eu-west-2");
    report(&sandbox).says("queue: probably replace").says("child: probably replace");
}

#[test]
fn other_config_and_versions_leave_a_providers_resources_in_doubt() {
    let sandbox = committed(&format!("packages: {{aws: aws@7.0.0}}\n{QUEUE}"), IN_IRELAND);
    sandbox.replace("Pulumi.yaml", "7.0.0", "7.1.0");
    report(&sandbox).says(r#"versions.aws: "7.0.0" => "7.1.0""#).says("1 that may change, 0 unchanged");

    sandbox.commit();
    sandbox
        .write("Pulumi.dev.yaml", format!("{IN_IRELAND}  aws:profile: admin\n  aws:secretKey: {{secure: v1:abc}}\n"));
    report(&sandbox)
        .says(r#"+ config.aws:profile: "admin""#)
        .says("+ config.aws:secretKey: [secret]")
        .says("1 that may change")
        .omits("v1:abc");
}

#[test]
fn a_default_and_the_environment_that_may_override_it_both_show() {
    let program = "config:\n  title: {default: first}\nresources:
  queue: {type: aws:sqs:Queue, properties: {policy: 'of-${title}'}}
  role: {type: aws:iam:Role}
";
    let sandbox = committed(program, "environment: [aws/prod]\n");
    sandbox.replace("Pulumi.yaml", "first", "second");
    report(&sandbox).says(r#"goes from "first" to "second", unless the environment sets it"#).says("1 unchanged");

    sandbox.commit();
    sandbox.replace("Pulumi.dev.yaml", "prod", "dev");
    report(&sandbox).says(r#"environment.imports[0]: "aws/prod" => "aws/dev""#).says("2 that may change, 0 unchanged");
}

#[test]
fn another_name_for_the_project_is_a_warning() {
    let sandbox = committed(QUEUE, IN_IRELAND);
    sandbox.replace("Pulumi.yaml", "name: demo", "name: shop");
    report(&sandbox).says("part of every URN").says("0 unchanged");
}

#[test]
fn one_more_action_in_a_policy_is_one_line() {
    let written = r#"'{"Statement": [{"Action": ["s3:GetObject", "s3:PutObject"], "Resource": "${other.arn}/*"}]}'"#;
    let encoded = "{fn::toJSON: {Statement: [{Action: [\"s3:GetObject\", \"s3:PutObject\"], Resource: '*'}]}}";
    for policy in [written, encoded] {
        let program = format!(
            "resources:\n  other: {{type: aws:sqs:Queue}}\n  queue: {{type: aws:sqs:Queue, properties: {{policy: {policy}}}}}\n"
        );
        let sandbox = committed(&program, IN_IRELAND);
        sandbox.write("plan.json", sandbox.run("eval --format json").out);
        sandbox.replace("Pulumi.yaml", r#"["s3:GetObject""#, r#"["s3:DeleteObject", "s3:GetObject""#);

        let added = json!([{"path": "policy.Statement[0].Action[0]", "old": null, "new": "s3:DeleteObject", "replaces": false}]);
        for earlier in ["HEAD", "plan.json"] {
            let plan = sandbox.run(&format!("eval --against {earlier} --format json")).json();
            assert_eq!(plan["changes"]["resources"][0]["changes"], added, "{earlier}");
        }
    }
}

#[test]
fn json_that_is_only_written_differently_is_still_a_change() {
    let sandbox = committed("resources:\n  queue: {type: aws:sqs:Queue, properties: {policy: '{\"a\":1}'}}\n", "");
    sandbox.replace("Pulumi.yaml", ":1", ": 1");
    report(&sandbox).says("the same JSON, written differently");
}

#[test]
fn an_item_that_is_put_first_is_one_change_and_its_fields_may_replace() {
    let program = "resources:\n  queue: {type: aws:sqs:Queue, properties: {rules: [{port: 80}, {port: 443}]}}\n";
    let sandbox = committed(program, "");
    sandbox.replace("Pulumi.yaml", "[{port: 80}", "[{port: 22, zone: a}, {port: 80}");

    let added = json!([{"path": "rules[0]", "old": null, "new": {"port": 22, "zone": "a"}, "replaces": true}]);
    assert_eq!(changes(&sandbox)["resources"][0]["changes"], added);
}

#[test]
fn what_reads_other_outputs_of_a_changed_resource_may_change() {
    let program = "resources:
  queue: {type: aws:sqs:Queue, properties: {name: first, policy: old}}
  byArn: {type: aws:sqs:Queue, properties: {name: '${queue.arn}'}}
  further: {type: aws:sqs:Queue, properties: {policy: '${byArn.id}'}}
  byVersion: {type: aws:sqs:Queue, properties: {policy: '${queue.latestVersion}'}}
";
    let sandbox = committed(program, "");
    sandbox.replace("Pulumi.yaml", "policy: old", "policy: new");
    assert_eq!(keys(&changes(&sandbox)["uncertain"]), ["byVersion"]);

    sandbox.replace("Pulumi.yaml", "first", "second");
    assert_eq!(keys(&changes(&sandbox)["uncertain"]), ["byArn", "further", "byVersion"]);
    report(&sandbox).says("it reads `queue.arn`, and `queue` is replaced; another `name` replaces it");
}

#[test]
fn a_call_with_other_arguments_changes_what_reads_it() {
    let program = "variables:
  zone: {fn::aws:getZone: {name: a.example}}
  spare: {fn::aws:getZone: {name: spare.example}}
resources:
  queue: {type: aws:sqs:Queue, properties: {policy: '${zone.id}'}}
  other: {type: aws:sqs:Queue, properties: {policy: '${spare.id}'}}
";
    let sandbox = committed(program, "");
    sandbox.replace("Pulumi.yaml", "a.example", "b.example");
    report(&sandbox).says("queue: update").says("(it is computed from something else)").says("1 unchanged");
}

#[test]
fn a_saved_plan_shows_a_region_and_a_files_contents() {
    let program = "resources:\n  queue: {type: aws:sqs:Queue, properties: {code: {fn::fileAsset: main.py}}}\n";
    let sandbox = committed(program, IN_IRELAND);
    sandbox.write("main.py", "one").write("plan.json", sandbox.run("eval --format json").out);
    sandbox.run("eval --against plan.json").says("1 unchanged");

    sandbox.write("main.py", "two").replace("Pulumi.dev.yaml", "eu-west-1", "us-east-1");
    sandbox.run("eval --against plan.json").says("(its contents change)").says("provider.region");
}

#[test]
fn an_asset_that_git_ignores_cannot_be_compared() {
    let program = "resources:\n  queue: {type: aws:sqs:Queue, properties: {code: {fn::fileAsset: built.js}}}\n";
    let sandbox = committed(program, "");
    sandbox.write(".gitignore", "built.js\n").commit();
    report(&sandbox).says("`built.js` cannot be compared: it is not there");

    sandbox.write("built.js", "one");
    report(&sandbox).says("git ignores `built.js`").says("0 unchanged");
}

#[test]
fn a_secret_in_a_document_a_default_or_an_asset_shows_only_that_it_changed() {
    let program = "config:\n  word: {default: hunter-one}\nresources:
  queue:
    type: aws:sqs:Queue
    properties:
      password: ${word}
      policy: {fn::toJSON: {key: {fn::secret: hunter-one-b}}}
      code: {fn::stringAsset: {fn::secret: hunter-one-c}}
";
    let sandbox = committed(program, "environment: [aws/prod]\n");
    sandbox.run("eval --format json").omits("hunter");
    sandbox.replace("Pulumi.yaml", "hunter-one", "hunter-two");

    sandbox.run("eval --against HEAD --format json").omits("hunter");
    report(&sandbox).says("~ password: [secret]").says("~ policy: [secret]").says("~ code: [secret]").omits("hunter");
}

#[test]
fn with_no_marks_another_physical_name_is_a_warning_and_doubt_is_said_once() {
    let program = "resources:
  queue: {type: aws:sqs:Queue, properties: {name: first}}
  other: {type: aws:sqs:Queue, properties: {policy: first}}
  reader: {type: aws:sqs:Queue, properties: {policy: '${queue.id}'}}
";
    let sandbox = committed(program, "");
    sandbox.write("schemas/aws-7.1.0.yaml", SCHEMA.replace(", willReplaceOnChanges: true", ""));
    sandbox.replace("Pulumi.yaml", "first", "second");

    let report = report(&sandbox).says("may be replaced: a cloud can seldom change `name`").says("1 that may change");
    assert_eq!(report.out.matches("whether that replaces it is unknown").count(), 1);
}

#[test]
fn an_inline_value_that_cannot_be_evaluated_is_compared_as_it_is_written() {
    let stack = "environment:\n  imports: [base]\n  values:\n    pulumiConfig:\n      aws:region: ${regions.us}\n";
    let sandbox = committed(QUEUE, stack);
    sandbox.replace("Pulumi.dev.yaml", ".us", ".eu");
    report(&sandbox).says(r#""${regions.us}" => "${regions.eu}""#).says("1 that may change");
}

#[test]
fn a_default_that_is_added_under_an_environment_shows() {
    let program = "config:\n  word: {type: string}\nresources:
  queue: {type: aws:sqs:Queue, properties: {policy: '${word}'}}\n";
    let sandbox = committed(program, "environment: [base]\n");
    sandbox.replace("Pulumi.yaml", "type: string", "type: string, default: open");
    report(&sandbox).says("queue: update").says(r#"+ defaults.word: "open""#);
}

#[test]
fn what_is_read_or_called_may_change_with_its_provider() {
    let program = "variables:
  zone: {fn::aws:getZone: {name: a.example}}
resources:
  shared: {type: aws:sqs:Queue, get: {id: shared}}
  byRead: {type: other:Thing, properties: {of: '${shared.arn}'}}
  byCall: {type: other:Thing, properties: {of: '${zone.id}'}}
  apart: {type: other:Thing}
";
    let sandbox = committed(program, IN_IRELAND);
    sandbox.replace("Pulumi.dev.yaml", "eu-west-1", "us-east-1");
    assert_eq!(keys(&changes(&sandbox)["uncertain"]), ["shared", "byRead", "byCall"]);
}

#[test]
fn a_doubt_is_told_beside_a_change_of_options() {
    let program = "resources:
  queue: {type: aws:sqs:Queue, properties: {name: first}}
  reader: {type: aws:sqs:Queue, properties: {policy: '${queue.arn}'}, options: {protect: false}}
  other: {type: aws:sqs:Queue, options: {protect: false}}
";
    let sandbox = committed(program, "");
    sandbox.replace("Pulumi.yaml", "first", "second");
    sandbox.replace("Pulumi.yaml", "false", "true");
    report(&sandbox)
        .says("reader: update\n    warning: more may change, since it reads `queue.arn`")
        .says("other: update, in the state only");
}

#[test]
fn the_clear_value_of_what_is_now_encrypted_is_not_shown() {
    let program = "config:\n  word: {type: string}\noutputs:\n  plain: ${word}\n";
    let sandbox = committed(program, "config:\n  demo:word: hunter-one\n");
    sandbox.replace("Pulumi.dev.yaml", "hunter-one", "{secure: v1:abc}");
    sandbox.replace("Pulumi.yaml", "plain", "renamed");
    report(&sandbox).says("- plain: [withheld").omits("hunter");
}

#[test]
fn a_former_secret_is_not_shown_by_a_new_resource_or_a_shifted_list() {
    let program = "variables:\n  word: {fn::secret: hunter-one}\noutputs:
  list: [{name: A, value: x}, {name: B, value: hunter-two}]\n";
    let sandbox = committed(program, "config:\n  demo:hidden: {secure: v1:abc}\n");
    sandbox.replace("Pulumi.yaml", "{fn::secret: hunter-one}", "hunter-one");
    sandbox.replace(
        "Pulumi.yaml",
        "{name: A, value: x}, {name: B, value: hunter-two}]",
        "{name: B, value: '${hidden}'}]\n  new: ${word}",
    );
    report(&sandbox).says("+ new: [withheld").omits("hunter");
}

#[test]
fn a_saved_plan_names_no_file_whose_path_holds_a_secret() {
    let properties = "{password: {fn::secret: hunter2-abcdef}, code: {fn::fileAsset: hunter2-abcdef.py}}";
    let sandbox = committed(&format!("resources:\n  queue: {{type: aws:sqs:Queue, properties: {properties}}}\n"), "");
    sandbox.write("hunter2-abcdef.py", "one").run("eval --format json").says("$asset").omits("hunter");
}

#[test]
fn an_input_named_options_is_not_taken_for_the_options() {
    let sandbox = committed("resources:\n  queue: {type: aws:sqs:Queue, properties: {options: {log: all}}}\n", "");
    sandbox.replace("Pulumi.yaml", "log: all", "log: none");
    report(&sandbox).says("queue: update\n").omits("in the state only");
}

#[test]
fn what_reads_an_item_of_a_changed_list_may_get_another() {
    let program = "resources:
  queue: {type: aws:sqs:Queue, properties: {rules: [{port: 80}, {port: 443}]}}
  reader: {type: aws:sqs:Queue, properties: {policy: '${queue.rules[1].arn}'}}
";
    let sandbox = committed(program, "");
    sandbox.replace("Pulumi.yaml", "[{port: 80}", "[{port: 22}, {port: 80}");
    assert_eq!(keys(&changes(&sandbox)["uncertain"]), ["reader"]);
}

#[test]
fn a_null_makes_a_list_longer() {
    let sandbox = committed("outputs:\n  zones: [a]\n", "");
    sandbox.replace("Pulumi.yaml", "[a]", "[a, null]");
    report(&sandbox).says("~ zones[1]: null (a null is added)");
}
