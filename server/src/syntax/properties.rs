//! What must hold for any text.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::edit::{self, Edit};
use super::encoding::{self, Encoding};
use super::interpolation::{self, Accessor, Piece};
use super::source::Source;
use super::{Layout, LineIndex, Position, scalar};
use crate::base::{FileId, Span};

/// Strings made of what YAML gives a meaning to, and of any other character.
fn awkward_string() -> impl Strategy<Value = String> {
    let word = select(&["a", "0", "1e3", "0x1f", "null", "true", ".inf", "2024-01-02", "---", "...", "${a}"][..]);
    let piece = prop_oneof![
        3 => word.prop_map(str::to_owned),
        3 => r#"[-?:,\[\]{}#&*!|>'"%@`\\~]"#,
        2 => "[ \t\r\n]",
        1 => "[\u{0}\u{7f}\u{85}\u{9f}\u{a0}\u{2028}\u{feff}\u{fffe}é😀]",
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..5).prop_map(|pieces| pieces.concat())
}

fn newline() -> impl Strategy<Value = &'static str> {
    select(&["\n", "\r\n", "\r"][..])
}

fn source(name: &str, text: &str) -> Source {
    Source::new(Path::new(name), Ok(text.as_bytes().into()), FileId(0), None)
}

/// The data in a file that must have no fault.
fn read(name: &str, text: &str) -> Value {
    let source = source(name, text);
    if let Some(error) = source.first_error() {
        panic!("{error} in {text:?}");
    }
    source.root().unwrap().to_json()
}

/// A line that is plain, or nearly so.
fn nearly_plain_line() -> impl Strategy<Value = String> {
    let indent = select(&["", "", " ", "  ", "  ", "  ", "    ", "    ", "\t"][..]);
    let start = select(&["", "", "", "- ", "-  ", "-", "- - "][..]);
    let key = select(&["", "a:", "b:", "c: ", "d: ", "é f: ", "'g': ", "\"h\":", "i : ", "*j: "][..]);
    let value = select(&["", "", "", "1", "k l", "''", "\"\\n\"", "|", ">-", "*m", "n: o", "'p"][..]);
    let end = select(&["", "", "", " ", " # q", "# r", "\t"][..]);
    (indent, start, key, value, end)
        .prop_map(|(indent, start, key, value, end)| [indent, start, key, value, end].concat())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    /// `chunk::parse_alone` holds the plain reader against the parsers.
    #[test]
    fn plain_text_is_read_as_the_parsers_read_it(lines in prop::collection::vec(nearly_plain_line(), 1..5), newline in newline()) {
        let text = format!("top:{newline}{}", lines.join(newline));
        prop_assert!(source("a.yaml", &text).root().is_some());
    }
}

proptest! {
    #[test]
    fn encoded_text_decodes_to_itself(
        text in "([a-z]{2}(?s:.)*)?",
        encoding in select(&[
            Encoding::Utf8,
            Encoding::Utf8WithMark,
            Encoding::Utf16LittleEndian,
            Encoding::Utf16BigEndian,
        ][..]),
    ) {
        let decoded = encoding::decode(&encoding.encode(&text));
        prop_assert_eq!((decoded.text, decoded.encoding, decoded.first_invalid), (text, encoding, None));
    }

    /// Otherwise a fix would change bytes that it was not asked to.
    #[test]
    fn bytes_encode_back_to_themselves_or_are_called_invalid(
        mark in select(vec![&b""[..], b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]),
        body in prop::collection::vec(select(&b"a\n\0\xc3\xa9\xd8\xdc\xfe\xff"[..]), 0..8),
    ) {
        let bytes = [mark, &body].concat();
        let decoded = encoding::decode(&bytes);
        match decoded.first_invalid {
            Some(offset) => prop_assert!(decoded.text[offset..].starts_with(['\0', char::REPLACEMENT_CHARACTER])),
            None => prop_assert_eq!(decoded.encoding.encode(&decoded.text), bytes),
        }
    }

    #[test]
    fn a_written_string_reads_back_as_a_key_and_as_a_value(text in awkward_string()) {
        let block = scalar::write(&text, Layout::Block);
        prop_assert_eq!(read("a.yaml", &format!("{block}: {block}\n")), json!({&text: text}));
        prop_assert_eq!(read("a.yaml", &format!("- {block} # note\n")), json!([text]));

        let flow = scalar::write(&text, Layout::Flow);
        prop_assert_eq!(read("a.yaml", &format!("{{{flow}: [{flow}, {flow}]}}")), json!({&text: [text, text]}));
    }

    #[test]
    fn a_written_accessor_reads_back(name in r#"[a.\[\]}"$ é]{0,5}"#, index in 0..100_i64) {
        let expected = [Accessor::of("root"), Accessor::of(&name), Accessor::Index(index)];
        let written = expected[2].after(&expected[1].after("root"));

        let pieces = interpolation::parse(&format!("${{{written}}}")).unwrap();
        let [Piece::Access { path, .. }] = &pieces[..] else { panic!("{pieces:?}") };
        let accessors: Vec<_> = path.iter().map(|(accessor, _)| accessor.clone()).collect();
        prop_assert_eq!(accessors, expected);
    }

    #[test]
    fn positions_count_lines_and_characters(lines in prop::collection::vec(("[a é€😀]{1,4}|[a é€😀]{100,300}", newline()), 0..6)) {
        let text: String = lines.iter().map(|(line, ending)| format!("{line}{ending}")).collect();
        let index = LineIndex::new(&text);

        let mut start = 0;
        for (number, (line, ending)) in lines.iter().enumerate() {
            prop_assert_eq!(index.line(&text, number), start..start + line.len());
            for (column, (offset, _)) in line.char_indices().enumerate() {
                let expected = Position { line: number + 1, column: column + 1 };
                prop_assert_eq!(index.position(&text, start + offset), expected);
                let units = line[..offset].encode_utf16().count();
                prop_assert_eq!(index.utf16_position(&text, start + offset), (number, units));
            }
            start += line.len() + ending.len();
        }
        prop_assert_eq!(index.position(&text, text.len()), Position { line: lines.len() + 1, column: 1 });
    }

    #[test]
    fn edits_apply_in_any_order(
        parts in prop::collection::vec(("[aé]{1,3}", "[bé]{0,3}", "[cé]{0,3}"), 1..6),
        first in any::<Index>(),
    ) {
        let mut text = String::new();
        let mut expected = String::new();
        let mut edits = Vec::new();
        for (kept, old, new) in &parts {
            text.push_str(kept);
            edits.push(Edit::new(Span::new(FileId(0), text.len()..text.len() + old.len()), new));
            text.push_str(old);
            expected.push_str(&format!("{kept}{new}"));
        }

        edits.rotate_left(first.index(parts.len()));
        prop_assert_eq!(edit::apply(&format!("{text}."), &edits).unwrap(), format!("{expected}."));
    }

    #[test]
    fn added_fields_read_back_and_change_nothing_else(
        (name, template) in select(&[
            ("a.yaml", "a:\n    b: 1 # note\nz: 2\n"),
            ("a.yaml", "z: 2\na:\n  b: |\n    text\n"),
            ("a.yaml", "a: # note\nz: 2"),
            ("a.yaml", "a: {}\nz: 2"),
            ("a.yaml", "a: {b: 1} # note\nz: 2"),
            ("a.json", "{\"a\": {\"b\": 1},\n \"z\": 2}"),
        ][..]),
        newline in newline(),
        key in awkward_string(),
        value in awkward_string(),
    ) {
        let before = source(name, &template.replace('\n', newline));
        let owner = before.root().unwrap().entry("a").unwrap();
        let fields = json!({"new": {key: value}});
        let edit = edit::add_fields(&before, Some(owner), &owner.value, &fields).unwrap();
        let after = edit::apply(&before.text, [&edit]).unwrap();

        let mut expected = read(name, &before.text);
        expected["a"]["new"] = fields["new"].clone();
        prop_assert_eq!(read(name, &after), expected);
        prop_assert_eq!(after.contains("# note"), template.contains("# note"));
        prop_assert!(!after.replace(newline, "").contains(['\n', '\r']));
    }

    #[test]
    fn a_replaced_scalar_reads_back_as_the_mapping(
        template in select(&["a: OLD # note\nz: 2", "a:\n  OLD\nz: 2", "a:\n- OLD\n- 2", "a: [OLD, 2]"][..]),
        newline in newline(),
        value in awkward_string(),
    ) {
        let before = source("a.yaml", &template.replace('\n', newline));
        let start = before.text.find("OLD").unwrap();
        let fields = json!({"one": value, "two": {"three": 3}});
        let edits = edit::replace_scalar(&before, Span::new(FileId(0), start..start + 3), &fields).unwrap();

        let expected = read("a.yaml", &before.text).to_string().replace("\"OLD\"", &fields.to_string());
        prop_assert_eq!(read("a.yaml", &edit::apply(&before.text, &edits).unwrap()).to_string(), expected);
    }
}
