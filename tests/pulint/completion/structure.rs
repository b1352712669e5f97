//! Items that write lines, indentation and dashes.

use serde_json::json;

use super::{Editor, accepted, offered};
use crate::support::HEAD;

const GROUP: &str = "resources:\n  web:\n    type: aws:ec2:SecurityGroup\n    properties:\n";
const RULE: &str = "      ingress:\n        - fromPort: 80\n          protocol: tcp\n";
const NEW_RULE: &str = "        - fromPort: $1\n          protocol: $0";
const NEXT_RULE: &str = "- item of ingress";

#[test]
fn a_list_brings_its_first_item_with_the_required_fields() {
    let mut editor = Editor::new();
    let expected = format!("{GROUP}      ingress:\n{NEW_RULE}\n");
    assert_eq!(editor.accept(&format!("{GROUP}      ing‸\n"), "ingress"), expected);
    assert_eq!(editor.accept(&format!("{GROUP}      ingress:\n        ‸\n"), NEXT_RULE), expected);
    assert_eq!(editor.accept(&format!("{GROUP}      ingress:\n        - ‸\n"), "fromPort, protocol"), expected);
}

#[test]
fn the_next_item_is_had_from_under_the_dash_the_fields_or_an_inner_list() {
    let mut editor = Editor::new();
    for line in ["        ‸", "        -‸", "          ‸"] {
        assert_eq!(editor.accept(&format!("{GROUP}{RULE}{line}"), NEXT_RULE), format!("{GROUP}{RULE}{NEW_RULE}"));
    }

    let inner = format!("{GROUP}{RULE}          cidrBlocks:\n            - a\n");
    let below = format!("{inner}            ‸");
    assert_eq!(editor.labels(&below), ["- item of cidrBlocks", "description", NEXT_RULE]);
    assert_eq!(editor.labels(&format!("{inner}            -‸")), ["- item of cidrBlocks", NEXT_RULE]);
    assert_eq!(editor.accept(&below, NEXT_RULE), format!("{inner}{NEW_RULE}"));
    assert_eq!(editor.accept(&below, "description"), format!("{inner}          description: "));
}

#[test]
fn a_list_that_no_schema_describes_gets_a_next_item_too() {
    let plugins = "plugins:\n  providers:\n  - name: a\n";
    let after = Editor::new().accept(&format!("{plugins}  ‸"), "- item of providers");
    assert_eq!(after, format!("{plugins}  - $0"));
}

#[test]
fn no_new_item_cuts_another_in_two() {
    let labels = Editor::new().labels(&format!("{GROUP}{RULE}          ‸\n          description: a\n"));
    assert_eq!(labels, ["cidrBlocks"]);
}

#[test]
fn an_items_keys_land_under_its_other_keys() {
    let mut editor = Editor::new();
    let blocks = "cidrBlocks:\n            - $0";
    for line in ["        ‸", "        cid‸", "          ‸"] {
        let after = editor.accept(&format!("{GROUP}{RULE}{line}"), "cidrBlocks");
        assert_eq!(after, format!("{GROUP}{RULE}          {blocks}"));
    }
    let after = editor.accept(&format!("{GROUP}{RULE}        - ‸"), "cidrBlocks");
    assert_eq!(after, format!("{GROUP}{RULE}        - {blocks}"));
}

#[test]
fn a_type_brings_its_nested_required_inputs_in_the_files_own_indentation() {
    let after = Editor::new().accept("resources:\n    a:\n        type: aws:ec2:Fire‸\n", "aws:ec2:Firewall");
    let expected = "\
resources:
    a:
        type: aws:ec2:Firewall
        properties:
            policy:
                rules:
                    - fromPort: $1
                      protocol: $2
            subnetIds:
                - $0
";
    assert_eq!(after, expected);
}

#[test]
fn flow_style_gets_brackets() {
    let mut editor = Editor::new();
    let flow = |body: &str| format!("resources:\n  a: {{type: {body}}}\n");
    assert_eq!(editor.accept(&flow("aws:ec2:V‸"), "aws:ec2:Vpc"), flow("aws:ec2:Vpc, properties: {$0}"));

    let group = |inputs: &str| flow(&format!("aws:ec2:SecurityGroup, properties: {{{inputs}}}"));
    let expected = group("ingress: [{fromPort: $1, protocol: $0}]");
    assert_eq!(editor.accept(&group("‸"), "ingress"), expected);
    assert_eq!(editor.accept(&group("ingress: [‸]"), "{...}"), expected);
}

#[test]
fn functions_bring_their_arguments() {
    let mut editor = Editor::new();
    let variable = |value: &str| format!("variables:\n  a:\n    {value}");
    let cases = [
        ("fn::‸", "fn::invoke", "fn::invoke:\n      function: $0"),
        ("fn::‸", "fn::join", "fn::join:\n      - ${1:\",\"}\n      - - $0"),
        ("fn::aws:ami‸", "fn::aws:ec2:getAmi", "fn::aws:ec2:getAmi:\n      owners:\n        - $0"),
        (
            "fn::invoke:\n      function: aws:‸",
            "aws:ec2:getAmi",
            "fn::invoke:\n      function: aws:ec2:getAmi\n      arguments:\n        owners:\n          - $0",
        ),
    ];
    for (typed, label, written) in cases {
        assert_eq!(editor.accept(&variable(typed), label), variable(written));
    }
}

#[test]
fn a_function_that_is_typed_after_a_key_goes_below_it() {
    let after = Editor::new().accept("variables:\n  a: fn::inv‸\n", "fn::invoke");
    assert_eq!(after, "variables:\n  a: \n    fn::invoke:\n      function: $0\n");
}

#[test]
fn the_list_opens_again_where_there_is_more_to_offer() {
    let mut editor = Editor::new();
    let in_group = format!("{HEAD}{GROUP}      ‸");
    for key in ["vpcId", "ingress"] {
        assert_eq!(editor.item(&in_group, key)["command"]["command"], "editor.action.triggerSuggest");
    }
    assert!(editor.item(&format!("{HEAD}‸"), "resources")["command"].is_null());
}

#[test]
fn a_plain_client_gets_plain_text_and_no_command() {
    let item = Editor::with(json!({})).item(&format!("{HEAD}{GROUP}      ‸"), "ingress");
    assert_eq!(item["textEdit"]["newText"], "ingress:");
    assert!(item["command"].is_null() && item["insertTextFormat"].is_null());
}

#[test]
fn an_empty_file_offers_a_skeleton_and_a_runtime() {
    let mut editor = Editor::new();
    let skeleton = accepted("‸", &offered(&mut editor.client, "‸")[0]);
    assert!(skeleton.starts_with("name: ${1:") && skeleton.ends_with("}\nruntime: yaml\n\nresources:\n  $0"));

    for (typed, label) in [("‸", "runtime"), ("run‸", "runtime"), ("runtime: ‸", "yaml"), ("runtime: y‸", "yaml")]
    {
        let file = format!("name: demo\n{typed}\n");
        assert_eq!(accepted(&file, &editor.item(&file, label)), HEAD);
    }
    assert!(offered(&mut editor.client, "name: demo\nruntime: go\n‸").is_empty());
}

#[test]
fn under_a_key_with_no_value_its_children_come_first_and_indent_themselves() {
    let mut editor = Editor::new();
    assert_eq!(editor.accept("resources:\n  web:\n  ty‸", "type"), "resources:\n  web:\n    type: ");

    let labels = editor.labels(&format!("{GROUP}    ‸"));
    assert_eq!(labels[..2], ["ingress", "vpcId"]);
    assert!(labels.contains(&"options".to_owned()));
    assert!(!editor.labels(&format!("{GROUP}    ‸\n      vpcId: a\n")).contains(&"ingress".to_owned()));
}

#[test]
fn comments_do_not_part_a_key_from_its_children() {
    let mut editor = Editor::new();
    for key in ["  web: # the site\n", "  web:\n  # the site\n"] {
        let after = editor.accept(&format!("resources:\n{key}  ty‸\n    # later\n"), "type");
        assert_eq!(after, format!("resources:\n{key}    type: \n    # later\n"));
    }
}

#[test]
fn above_an_item_no_key_is_offered_that_would_take_the_list() {
    let mut editor = Editor::new();
    let first = "        - fromPort: 1\n";
    for blanks in ["      ", "        "] {
        let above = format!("{GROUP}      ingress:\n{blanks}‸\n{first}");
        assert_eq!(editor.labels(&above), [NEXT_RULE]);
        assert_eq!(editor.accept(&above, NEXT_RULE), format!("{GROUP}      ingress:\n{NEW_RULE}\n{first}"));
    }

    let between = editor.labels(&format!("{GROUP}      ingress:\n      - fromPort: 1\n      ‸\n      - fromPort: 2\n"));
    assert_eq!(between, [NEXT_RULE, "protocol", "cidrBlocks", "description"]);
}

#[test]
fn a_line_of_its_own_in_a_flow_list_takes_a_flow_item() {
    let list = |item: &str| format!("{GROUP}      ingress: [\n        {{fromPort: 1}},\n        {item}\n      ]\n");
    assert_eq!(Editor::new().accept(&list("‸"), "{...}"), list("{fromPort: $1, protocol: $0}"));
}
