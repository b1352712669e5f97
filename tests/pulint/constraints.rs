//! The tables of constraints, beyond the findings that `tests/cases` holds.

use serde_json::{Value, json};

use crate::support::case::small_schemas;
use crate::support::lsp::{Client, position};
use crate::support::{HEAD, Sandbox, items, text};

const TABLE: &str = "resources:\n  orders:\n    type: aws:dynamodb:Table\n    properties:\n";

fn project(body: &str) -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", body);
    sandbox
}

/// A project whose only schema has one resource, with one input.
fn with_input(file: &str, token: &str, input: Value, properties: &str) -> Sandbox {
    let (package, _) = token.split_once(':').unwrap();
    let schema = json!({"name": package, "resources": {token: {"inputProperties": input}}});

    let mut sandbox = Sandbox::with_schemas(&[]);
    sandbox.write(format!("schemas/{file}.json"), schema.to_string());
    sandbox.use_schemas_in("schemas");
    sandbox
        .write_program("Pulumi.yaml", &format!("resources:\n  it:\n    type: {token}\n    properties: {properties}\n"));
    sandbox
}

/// The answer to a request at `$0`.
fn ask(method: &str, body: &str) -> Value {
    let with_cursor = format!("{HEAD}{body}");
    let program = with_cursor.replace("$0", "");
    let sandbox = project(&body.replace("$0", ""));
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &program);

    let place = client.place("Pulumi.yaml", &position(&program, with_cursor.find("$0").unwrap()));
    client.request(&format!("textDocument/{method}"), place)
}

#[test]
fn completion_offers_the_values() {
    let answer = ask("completion", &format!("{TABLE}      billingMode: $0\n"));

    let labels: Vec<&str> = items(&answer["items"]).iter().map(|item| text(&item["label"])).collect();
    assert_eq!(labels, ["PAY_PER_REQUEST", "PROVISIONED"]);
}

#[test]
fn hover_and_show_give_the_constraints_with_their_source() {
    let sentence = "One of `PAY_PER_REQUEST`, `PROVISIONED` (terraform-provider-aws";

    let answer = ask("hover", &format!("{TABLE}      billing$0Mode: PROVISIONED\n"));
    assert!(text(&answer["contents"]["value"]).contains(sentence), "{answer}");
    project("").run("schema show aws:dynamodb:Table").exits(0).says(sentence).omits("Such as `PAY_PER_REQUEST`");
}

#[test]
fn a_change_of_case_is_a_safe_fix_and_a_typo_is_not() {
    let sandbox = project(&format!("{TABLE}      billingMode: pay_per_request\n"));
    sandbox.run("check --fix").exits(0);
    assert!(sandbox.read("Pulumi.yaml").ends_with("billingMode: PAY_PER_REQUEST\n"));

    let sandbox = project(&format!("{TABLE}      billingMode: PROVISOINED\n"));
    sandbox.run("check --fix").exits(1);
    sandbox.run("check --fix --unsafe-fixes").exits(0);
    assert!(sandbox.read("Pulumi.yaml").ends_with("billingMode: PROVISIONED\n"));
}

#[test]
fn a_secret_is_judged_but_neither_shown_nor_guessed() {
    let sandbox = project(&format!("{TABLE}      billingMode: {{fn::secret: PROVISOINED}}\n"));

    sandbox.run("check --format json").exits(1).says("invalid-value").omits("PROVISOINED").omits("did you mean");
}

#[test]
fn a_table_gives_way_to_the_users_schema() {
    let findings = |file: &str, description: &str| {
        let input = json!({"billingMode": {"type": "string", "description": description}});
        with_input(file, "aws:dynamodb/table:Table", input, "{billingMode: RESERVED}").findings()
    };

    assert_eq!(findings("aws-7.99.0", "How to pay."), ["Pulumi.yaml:6 invalid-value"]);
    assert_eq!(findings("aws-7.99.0", "`PROVISIONED` or `RESERVED`."), [""; 0]);
    assert_eq!(findings("aws-8.0.0", "How to pay."), [""; 0]);
}

#[test]
fn a_description_finds_only_typos() {
    let findings = |value: &str| {
        let input =
            json!({"visibility": {"type": "string", "description": "Valid values are `private` and `internal`."}});
        with_input("forge-1.0.0", "forge:index:Project", input, &format!("{{visibility: {value}}}")).findings()
    };

    assert_eq!(findings("privtae"), ["Pulumi.yaml:6 invalid-value"]);
    for unlisted in ["private", "Private", "public"] {
        assert_eq!(findings(unlisted), [""; 0], "{unlisted}");
    }
}
