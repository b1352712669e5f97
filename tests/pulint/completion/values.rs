//! References, tokens, paths and versions.

use serde_json::json;

use super::Editor;

const NETWORK: &str = "\
config:
  zone: {type: string, default: a}
  port: {type: integer, default: 80}
resources:
  worker: {type: 'aws:iam:Role'}
  left: {type: 'aws:ec2:Subnet'}
  right: {type: 'aws:ec2:Subnet'}
  main: {type: 'aws:ec2:Vpc'}
";

fn resource(token: &str, rest: &str) -> String {
    format!("{NETWORK}  new:\n    type: aws:{token}\n    {rest}\n")
}

#[test]
fn a_value_is_offered_the_likeliest_reference_first_and_then_config() {
    let mut editor = Editor::new();
    let mut labels =
        |token: &str, inputs: &str| editor.labels(&resource(token, &format!("properties:\n      {inputs}")));

    assert_eq!(labels("ec2:SecurityGroup", "vpcId: ‸"), ["${main.id}", "${left.vpcId}", "${right.vpcId}", "${zone}"]);
    assert_eq!(labels("lambda:Function", "role: ‸"), ["${worker.arn}", "${zone}"]);
    assert_eq!(labels("ec2:SecurityGroup", "ingress:\n        - fromPort: ‸"), ["${port}"]);
    assert_eq!(labels("ec2:SecurityGroup", "ingress:\n        - protocol: ‸"), ["tcp", "udp", "${zone}"]);
    let in_list = labels("ec2:Firewall", "subnetIds:\n        - ${left.id}\n        - ‸");
    assert_eq!(in_list[..2], ["${right.id}", "${zone}"]);
}

#[test]
fn an_output_is_offered_what_it_is_named_for() {
    let mut editor = Editor::new();
    for (name, first) in [("vpcId", "${main.id}"), ("rightArn", "${right.arn}"), ("zone", "${zone}")] {
        assert_eq!(editor.labels(&format!("{NETWORK}outputs:\n  {name}: ‸\n"))[0], first);
    }
}

#[test]
fn a_reference_is_quoted_in_flow_style() {
    let group = |value: &str| resource("ec2:SecurityGroup", &format!("properties: {{vpcId: {value}}}"));
    assert_eq!(Editor::new().accept(&group("‸"), "${main.id}"), group("\"${main.id}\""));
}

#[test]
fn no_reference_makes_a_cycle() {
    let users = "  near: {type: 'aws:ec2:Vpc', options: {parent: '${new}'}}\n  \
                 far: {type: 'aws:ec2:Vpc', options: {parent: '${near}'}}";
    let mut editor = Editor::new();
    for place in ["properties:\n      vpcId: ‸", "properties:\n      vpcId: ${‸}", "options:\n      parent: ‸"] {
        let labels = editor.labels(&resource("ec2:Subnet", &format!("{place}\n{users}"))).join(" ");
        assert!(labels.contains("main"), "{labels}");
        assert!(["new", "near", "far"].iter().all(|name| !labels.contains(name)), "{labels}");
    }
}

#[test]
fn full_tokens_versions_and_paths_of_inputs_complete() {
    let mut editor = Editor::new();
    assert_eq!(editor.labels("resources:\n  a:\n    type: aws:ec2/vpc:V‸"), ["aws:ec2/vpc:Vpc"]);

    let options = |option: &str| resource("ec2:Firewall", &format!("options:\n      {option}"));
    assert_eq!(editor.labels(&options("version: ‸")), ["7.1.0", "6.2.0"]);
    assert_eq!(editor.labels(&options("ignoreChanges: [policy.‸]")), ["policy.rules"]);

    let ignoring = |path: &str| options(&format!("ignoreChanges:\n        - {path}"));
    assert_eq!(editor.accept(&ignoring("policy.r‸"), "policy.rules"), ignoring("policy.rules"));
    assert_eq!(editor.accept(&ignoring("policy.rules[*].‸"), ".protocol"), ignoring("policy.rules[*].protocol"));
}

#[test]
fn files_complete() {
    let mut editor = Editor::new();
    editor.sandbox.write("www/index.html", "").write("www/img/a.png", "").write("www/.hidden", "");
    assert_eq!(editor.labels("variables:\n  a:\n    fn::readFile: ./www/‸"), ["./www/img/", "./www/index.html"]);
}

#[test]
fn a_package_that_is_not_used_is_searched_only_once_it_has_been_named() {
    let mut editor = Editor::new();
    let mut labels = |typed: &str| editor.labels(&format!("{NETWORK}  new:\n    type: {typed}‸\n"));

    assert_eq!(labels("firewall"), ["aws:ec2:Firewall"]);
    assert_eq!(labels("oth")[0], "other:");
    assert_eq!(labels("other:firewall"), ["other:ec2:Firewall"]);
}

#[test]
fn a_new_program_chooses_which_large_package_to_search() {
    let mut editor = Editor::new();
    editor.sandbox.write("schemas/large-1.0.0.json", format!("{{\"name\": \"large\"}}{}", " ".repeat(100_000)));
    let mut labels = |typed: &str| editor.labels(&format!("resources:\n  new:\n    type: {typed}‸\n"));

    assert_eq!(labels("firewall"), ["aws:firewall", "large:firewall", "other:firewall"]);
    assert_eq!(labels("aws:firewall"), ["aws:ec2:Firewall"]);
    assert_eq!(labels("awsvpc")[0], "aws:ec2:Vpc");
}

#[test]
fn a_secret_comes_last_unless_the_place_is_for_one() {
    let mut editor = Editor::new();
    let config = "config:\n  login: {type: string, secret: true}\n  zone: {type: string}\n";
    assert_eq!(editor.labels(&format!("{config}outputs:\n  owner: ‸\n")), ["${zone}", "${login}"]);
    assert_eq!(editor.labels(&format!("{config}outputs:\n  password: ‸\n")), ["${login}", "${zone}"]);
}

#[test]
fn a_kubernetes_object_is_offered_by_its_name() {
    let string = json!({"type": "string"});
    let named = json!({"$ref": "#/types/kubernetes:meta/v1:Named"});
    let object = json!({"properties": {"metadata": named}});
    let inputs = json!({"configMapRef": named, "secretKeyRef": named, "secretName": string, "metadata": named});
    let schema = json!({
        "name": "kubernetes",
        "types": {"kubernetes:meta/v1:Named": {"type": "object", "properties": {"name": string}}},
        "resources": {
            "kubernetes:core/v1:ConfigMap": object,
            "kubernetes:core/v1:Secret": object,
            "kubernetes:core/v1:Pod": {"inputProperties": inputs},
        },
    });
    let mut editor = Editor::new();
    editor.sandbox.write("schemas/kubernetes-4.0.0.json", schema.to_string());

    let pod = "resources:\n  a: {type: 'kubernetes:core/v1:ConfigMap'}\n  b: {type: 'kubernetes:core/v1:Secret'}\n  \
               pod:\n    type: kubernetes:core/v1:Pod\n    properties:\n      ";
    assert_eq!(editor.labels(&format!("{pod}configMapRef: {{name: ‸}}\n")), ["${a.metadata.name}"]);
    assert_eq!(editor.labels(&format!("{pod}secretKeyRef: {{name: ‸}}\n")), ["${b.metadata.name}"]);
    assert_eq!(editor.labels(&format!("{pod}secretName: ‸\n")), ["${b.metadata.name}"]);
    assert!(editor.labels(&format!("{pod}metadata: {{name: ‸}}\n")).is_empty());
}
