//! Files as people really save them, and files that are broken.

use serde_json::Value;

use crate::support::{HEAD, Sandbox, read, root, utf16};

#[test]
fn any_encoding_or_line_ending_gives_the_same_findings_at_the_same_places() {
    let original = faulty_program();
    let marked = format!("\u{feff}{original}");
    let expected = findings("Pulumi.yaml", &original);
    assert_eq!(expected.len(), 6);

    let forms = [
        ("a byte order mark", marked.clone().into_bytes()),
        ("CR LF", original.replace('\n', "\r\n").into()),
        ("CR", original.replace('\n', "\r").into()),
        ("no last line ending", original.trim_end().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
    ];
    for (form, bytes) in forms {
        assert_eq!(findings("Pulumi.yaml", bytes), expected, "with {form}");
    }
    assert_eq!(findings("mon projet é/Pulumi.yaml", &original), expected);
}

#[test]
fn any_layout_gives_the_same_findings() {
    let original = faulty_program();
    let each_line = |change: fn(&str) -> String| original.lines().map(|line| change(line) + "\n").collect::<String>();
    let unplaced = |program: &str| -> Vec<_> {
        findings("Pulumi.yaml", program).into_iter().map(|finding| finding.content).collect()
    };
    let expected = unplaced(&original);

    let layouts = [
        each_line(indent_twice_as_far),
        each_line(|line| format!("# é: [\n{line} # \"😀")),
        each_line(quote_key),
        original.replace("    - ", "  - "),
        format!("---\n{original}...\n"),
        as_json(&original),
    ];
    for layout in layouts {
        assert_eq!(unplaced(&layout), expected, "{layout}");
    }
}

#[derive(Debug, PartialEq)]
struct Finding {
    content: String,
    range: Value,
}

fn findings(name: &str, program: impl AsRef<[u8]>) -> Vec<Finding> {
    let found = Sandbox::new().write(name, program).run("check --format json").diagnostics();
    let finding = |each: &Value| Finding {
        content: format!("{} {} {}", each["rule"], each["node"], each["message"]),
        range: each["range"].clone(),
    };
    found.iter().map(finding).collect()
}

fn faulty_program() -> String {
    read(root().join("corpus/website-typos/Pulumi.yaml")) + "  list:\n    - ${nope.x}\n"
}

fn indent_twice_as_far(line: &str) -> String {
    " ".repeat(line.len() - line.trim_start().len()) + line
}

fn quote_key(line: &str) -> String {
    let Some((key, _)) = line.trim_start().split_once(": ") else { return line.to_owned() };
    line.replacen(key, &format!("\"{key}\""), 1)
}

fn as_json(program: &str) -> String {
    // One of the faults is this number's last zero, which JSON's writer would drop.
    let value: Value = serde_yaml::from_str(&program.replace("15.10", "VERSION")).unwrap();
    format!("{value:#}").replace("\"VERSION\"", "15.10")
}

#[test]
fn a_bad_file_names_its_cause_and_the_rest_is_still_checked() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bytes/Pulumi.yaml", [HEAD.as_bytes(), b"description: caf\xe9\noutputs: {a: '${pulumi.x}'}\n"].concat())
        .write_program("deep/Pulumi.yaml", &format!("outputs:\n  a:\n    {}x\n", "- ".repeat(300)))
        .write("empty/Pulumi.yaml", "")
        .write("folder/Pulumi.yaml", HEAD)
        .write("folder/Pulumi.dev.yaml/x", "")
        .write("large/Pulumi.yaml", vec![b'#'; 17 << 20])
        .write("unmarked/Pulumi.yaml", utf16(HEAD, u16::to_le_bytes));

    let ran = sandbox.run("check --format json").exits(1);
    let expected = [
        "bytes/Pulumi.yaml:3 yaml-syntax",
        "bytes/Pulumi.yaml:4 unknown-attribute",
        "deep/Pulumi.yaml:5 yaml-syntax",
        "empty/Pulumi.yaml:1 invalid-project",
        "folder/Pulumi.dev.yaml:1 invalid-project",
        "large/Pulumi.yaml:1 invalid-project",
        "unmarked/Pulumi.yaml:1 yaml-syntax",
    ];
    assert_eq!(ran.findings(), expected);
    ran.says("not UTF-8").says("100 levels").says("limit of 16 MiB").says("not a regular file").says("UTF-16");

    sandbox.run("check --fix").exits(1).omits("panicked");
}

#[test]
fn a_damaged_schema_is_named_and_the_others_still_serve() {
    let mut sandbox = Sandbox::with_program(
        "\
resources:
  a: {type: cut:Widget}
  b: {type: odd:Widget}
  c: {type: cloud:storage:Bucket}
",
    );
    let odd = r#"{"name": "odd", "resources": {"odd:index:Widget": {"inputProperties": 3}}}"#;
    sandbox.write("schemas/cut-1.0.0.json.gz", b"\x1f\x8b\x08\x00cut").write("schemas/odd-1.0.0.json", odd);
    sandbox.use_schemas_in("schemas");

    let ran = sandbox.run("check --format json").says("cut-1.0.0.json.gz cannot be used").says("is damaged");
    assert_eq!(
        ran.findings(),
        ["Pulumi.yaml:4 schema-unavailable", "Pulumi.yaml:5 schema-unavailable", "Pulumi.yaml:6 missing-property"]
    );

    sandbox.write("schemas/cut-1.0.0.json.gz", "name: cut\nresources: {'cut:index:Widget': {}}\n");
    sandbox.run("check").omits("cut-1.0.0");
}

#[cfg(unix)]
#[test]
fn loops_of_links_end() {
    let plugin = "\
name: own
runtime: yaml
packages: {own: ./again}
components:
  A:
    resources: {a: {type: own:A}}
";
    let sandbox = Sandbox::with_program("packages: {own: ./again}\noutputs:\n  a: {fn::readFile: knot}\n");
    sandbox.write("PulumiPlugin.yaml", plugin);
    for (link, target) in [("again", "."), ("knot", "knot")] {
        std::os::unix::fs::symlink(target, sandbox.path.join(link)).unwrap();
    }

    sandbox.run("check").exits(1).says("missing-file").says("components are nested past the limit");
}
