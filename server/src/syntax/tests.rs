use serde_json::{Value, json};

use super::interpolation::{self, Malformed, Piece};
use super::*;

fn read(text: &str) -> Document {
    parse(text, FileId(0), None)
}

fn error_lines(text: &str) -> Vec<usize> {
    let lines = LineIndex::new(text);
    read(text).errors.iter().map(|error| lines.position(text, error.span.start as usize).line).collect()
}

/// Each row was run through yaml.v3 3.0.1. libyaml or tree-sitter alone gets most of them wrong.
#[test]
fn reads_what_yaml_v3_accepts() {
    let rows = [
        (r#"a: "it\'s""#, json!({"a": "it's"})),
        ("a: {x:, y: 1}", json!({"a": {"x:": null, "y": 1}})),
        ("a:\n  b: \"one\ntwo\"", json!({"a": {"b": "one two"}})),
        ("a:\n  b: [1,\n2]", json!({"a": {"b": [1, 2]}})),
        ("a: \"b\"#c", json!({"a": "b"})),
        ("a:\tb", json!({"a": "b"})),
        ("a: 1\rb: 2\r", json!({"a": 1, "b": 2})),
        ("%YAML 1.1\n---\na: 1\n---\n[", json!({"a": 1})),
        (
            "a: [0777, 1_000, 0x1f, 0189, 1e3, yes, ~, 1.2.3]",
            json!({"a": [511, 1000, 31, 189.0, 1000.0, "yes", null, "1.2.3"]}),
        ),
        ("a: !!str 12\nb: !!int \"3\"", json!({"a": "12", "b": 3})),
        (
            "a: |\n  x\n   y\n\nb: >-\n  p\n  q\n\n  r\nc: |+\n  z\n\n",
            json!({"a": "x\n y\n", "b": "p q\nr", "c": "z\n\n"}),
        ),
        ("a:\n- b: |2\n     x\n- - c", json!({"a": [{"b": " x\n"}, ["c"]]})),
        ("a: b\n  c\n\n  - d\ne: 'f''g'", json!({"a": "b c\n- d", "e": "f'g"})),
        ("? a\n: b", json!({"a": "b"})),
        ("{\"a\":1,\n\t\"b\":[ ]}", json!({"a": 1, "b": []})),
    ];
    for (text, expected) in rows {
        let document = read(text);
        assert_eq!(document.errors, [], "{text:?}");
        assert_eq!(document.root.map_or(Value::Null, |root| root.to_json()), expected, "{text:?}");
    }
}

#[test]
fn refuses_what_yaml_v3_refuses_on_the_right_line() {
    let rows = [
        ("a: 1\nb: \"\\/\"", 2),
        ("%YAML 1.2\n---\na: 1", 1),
        ("a: [b?c]", 1),
        ("a:\n  b: c: d\n  e: f", 2),
        ("a:\n\tb: 1", 2),
        ("a:\n    b: 1\n  c: 2\n  d: 3", 3),
        ("a: 1\n  b: 2", 2),
        ("a: {b: ${c}}", 1),
        ("a: \"open\nb: \"closed\"", 1),
        ("a: [1, 2\nb: 3", 1),
        ("a:\n  half\n  b: 1", 2),
        ("a: @b", 1),
        ("a: |\n  \tb", 2),
        ("a: [b?c,\n  d]\ne: 1", 1),
        ("a: \u{1}", 1),
    ];
    for (text, line) in rows {
        assert_eq!(error_lines(text), [line], "{text:?}");
    }
}

#[test]
fn a_bad_line_costs_one_entry() {
    let root = read("a:\n  b:\n    - c: 1\n      d: x: y\n      e: 2\n  f: \"open\ng: 3\n").root.unwrap();
    assert_eq!(root.to_json(), json!({"a": {"b": [{"c": 1, "d": null, "e": 2}], "f": null}, "g": 3}));
}

#[test]
fn deep_nesting_is_refused_before_it_reaches_tree_sitter() {
    let stairs: String = (0..400).map(|level| format!("{}a:\n", " ".repeat(level))).collect();
    for text in ["- ".repeat(5000), "[".repeat(5000), stairs] {
        let causes: Vec<_> = read(&text).errors.into_iter().map(|error| error.cause).collect();
        assert_eq!(causes, [Cause::TooDeep]);
    }
}

#[test]
fn reads_more_rows_and_columns_than_tree_sitter_counts() {
    let block = format!("a:\n  b:\n{}", "    - x\n".repeat(40_000));
    let flow = format!("a:\n  b: [\n{}]", "    x,\n".repeat(40_000));
    for text in [block, flow] {
        assert_eq!(read(&text).root.unwrap().get("a").unwrap().get("b").unwrap().items().len(), 40_000);
    }
}

#[test]
fn an_access_is_located_in_any_style_of_scalar() {
    for text in [
        "a: é ${pet.id}",
        "a: \"\\t\\u00e9 ${pet.id}\"",
        "a: 'it''s\r\n  ${pet.id}'",
        "a: >\r\n  x\r\n  y ${pet.id}\r\n",
    ] {
        let root = read(text).root.unwrap();
        let node = root.get("a").unwrap();
        let scalar = node.scalar().unwrap();
        let Piece::Access { path, .. } = &interpolation::parse(&scalar.text).unwrap()[1] else { panic!("{text}") };
        assert_eq!(&text[scalar.locate(node.span, path[1].1.clone()).range()], "id");
    }
}

#[test]
fn malformed_accesses_name_their_fault() {
    let rows = [
        ("${a", Malformed::Unterminated),
        ("${}", Malformed::Empty),
        ("${a[\"b}", Malformed::UnclosedQuote),
        ("${a[0}", Malformed::UnclosedBracket),
        ("${a[b]}", Malformed::BadIndex),
        ("${[0]}", Malformed::IndexAsRoot),
    ];
    for (text, fault) in rows {
        assert_eq!(interpolation::parse(text).unwrap_err().0, fault);
    }
    assert_eq!(interpolation::parse("$$5 $${a} $x").unwrap(), [Piece::Text("$5 ${a} $x".into())]);
}

#[test]
fn aliases_and_merges_expand_within_a_budget() {
    let (root, failed) = expand_aliases(&read("a: &x {p: 1, q: 2}\nb:\n  <<: *x\n  q: 3\nc: *nope").root.unwrap());
    assert_eq!(root.get("b").unwrap().to_json(), json!({"q": 3, "p": 1}));
    assert_eq!(failed.len(), 1);
    let bomb: String = (1..60).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(!expand_aliases(&read(&format!("k0: &a0 x\n{bomb}")).root.unwrap()).1.is_empty());
}
