//! Accepting any item, anywhere, leaves text that parses.

use std::cell::{Cell, RefCell};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use regex::Regex;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{CURSOR, FILE, accepted, offered};
use crate::support::case::{small_schemas, written_cases};
use crate::support::lsp::Client;
use crate::support::{Sandbox, files_below, read, root, seeded, text};

#[test]
fn accepting_any_item_in_the_cases_leaves_text_that_parses() {
    let programs = written_cases().into_iter().filter_map(|mut case| case.files.remove(FILE)).collect();
    assert_accepted_items_parse(&Sandbox::with_schemas(&small_schemas()), programs, 600);
}

#[test]
fn accepting_any_item_in_the_corpus_leaves_text_that_parses() {
    let manifests = files_below(&root().join("corpus")).into_iter().filter(|file| file.ends_with(FILE));
    assert_accepted_items_parse(&Sandbox::new(), manifests.map(read).collect(), 200);
}

pub fn assert_accepted_items_parse(sandbox: &Sandbox, mut programs: Vec<String>, places: u32) {
    programs.retain(|program| !program.is_empty() && !program.contains(['\r', '\u{feff}']) && parses(program));
    let stops = Regex::new(r"\\(?<escaped>.)|\$\d+|\$\{\d+:(?<default>[^}]*)\}").unwrap();
    let client = RefCell::new(Client::start(sandbox));
    let fruitful = Cell::new(0);

    proptest!(seeded(places), |(program in select(programs), index in any::<Index>(), place in any_place())| {
        let with_cursor = place.put_cursor(&program, program.floor_char_boundary(index.index(program.len())));
        if parses(&with_cursor.replace(CURSOR, "")) {
            let items = offered(&mut client.borrow_mut(), &with_cursor);
            fruitful.set(fruitful.get() + u32::from(!items.is_empty()));
            for item in items {
                let after = accepted(&with_cursor, &with_defaults(&item, &stops));
                prop_assert!(parses(&after), "{} in:\n{with_cursor}", item["textEdit"]);
            }
        }
    });
    assert!(fruitful.get() > places / 5, "only {} of {places} places had offers", fruitful.get());
}

fn parses(yaml: &str) -> bool {
    serde_yaml::from_str::<IgnoredAny>(yaml).is_ok()
}

/// Where the cursor is put, given an offset.
#[derive(Clone, Debug)]
enum Place {
    There,
    /// In place of the rest of the line, from the next blank on.
    RestOfLine,
    /// On a new line below, this many columns deeper.
    NewLine(isize),
}

fn any_place() -> impl Strategy<Value = Place> {
    prop_oneof![Just(Place::There), Just(Place::RestOfLine), select(&[-2, 0, 0, 2]).prop_map(Place::NewLine)]
}

impl Place {
    fn put_cursor(&self, program: &str, at: usize) -> String {
        let start = program[..at].rfind('\n').map_or(0, |end| end + 1);
        let end = program[at..].find('\n').map_or(program.len(), |length| at + length);
        match self {
            Self::There => [&program[..at], CURSOR, &program[at..]].concat(),
            Self::RestOfLine => {
                let cut = program[at..end].find(' ').map_or(end, |length| at + length + 1);
                [&program[..cut], CURSOR, &program[end..]].concat()
            }
            Self::NewLine(deeper) => {
                let indent = end - start - program[start..end].trim_start().len();
                let blanks = " ".repeat(indent.saturating_add_signed(*deeper));
                [&program[..end], "\n", &blanks, CURSOR, &program[end..]].concat()
            }
        }
    }
}

/// The item with its snippet's stops at their defaults.
fn with_defaults(item: &Value, stops: &Regex) -> Value {
    let mut item = item.clone();
    if item["insertTextFormat"] == 2 {
        let filled = stops.replace_all(text(&item["textEdit"]["newText"]), "$escaped$default").into_owned();
        item["textEdit"]["newText"] = filled.into();
    }
    item
}
