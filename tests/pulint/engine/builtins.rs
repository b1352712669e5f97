//! Built-ins, and the functions of `std`.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::case::small_schemas;

#[test]
fn std_encodes_the_hex_of_a_files_digest() {
    let sandbox =
        with_outputs("  std: {fn::std:filebase64sha256: {input: a.txt}}\n  own: {fn::filebase64sha256: a.txt}\n");
    sandbox.write("a.txt", "hello\n");

    let outputs = outputs(&sandbox);
    assert_eq!(
        outputs["std"]["result"],
        "NTg5MWI1YjUyMmQ1ZGYwODZkMGZmMGIxMTBmYmQ5ZDIxYmI0ZmM3MTYzYWYzNGQwODI4NmEyZTg0NmY2YmUwMw=="
    );
    assert_eq!(outputs["own"], "WJG1tSLV3whtD/CxEPvZ0hu0/HFjrzTQgoai6Eb2vgM=");
}

#[test]
fn jsondecode_leaves_a_list_as_text() {
    let sandbox = with_outputs("  list: {fn::std:jsondecode: {input: '[1]'}}\n");
    assert_eq!(outputs(&sandbox), json!({"list": {"result": "[1]"}}));
}

#[test]
fn an_asset_is_an_empty_object_in_json() {
    let sandbox = with_outputs("  text: {fn::toJSON: {b: {fn::stringAsset: hello}, a: 1}}\n");
    assert_eq!(outputs(&sandbox), json!({"text": r#"{"a":1,"b":{}}"#}));
}

#[test]
fn a_regular_expression_is_computed() {
    let sandbox = with_outputs("  parts: {fn::std:regex: {pattern: '([a-z]+)-([0-9]+)', string: web-12}}\n");
    assert_eq!(outputs(&sandbox), json!({"parts": {"result": ["web", "12"]}}));
}

#[test]
#[cfg(unix)]
fn a_file_url_into_the_project_is_looked_up() {
    let sandbox = with_outputs("  page: {fn::remoteAsset: 'file://${pulumi.cwd}/www'}\n");
    sandbox.run("check").exits(1).says("missing-file");

    sandbox.write("www/index.html", "hello\n");
    sandbox.run("check").exits(1).says("this is a folder");

    sandbox.replace("Pulumi.yaml", "/www", "/www/index.html");
    sandbox.run("check").exits(0);
}

#[test]
fn a_failure_does_not_show_a_secret_argument() {
    let sandbox =
        with_outputs("  block:\n    fn::std:cidrsubnet: {input: {fn::secret: hunter2}, newbits: 1, netnum: 1}\n");
    sandbox.run("check").exits(1).says("prefix length").omits("hunter2");
}

fn with_outputs(outputs: &str) -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", &format!("outputs:\n{outputs}"));
    sandbox
}

fn outputs(sandbox: &Sandbox) -> Value {
    sandbox.run("eval --format json").exits(0).json()["outputs"].take()
}
