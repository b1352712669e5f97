//! Users' text in Markdown. Only in code does GitHub make no link, mention, emoji or markup of it.

use crate::base::wording::{count, is_unprintable};

/// One line may not use up the room of all others.
const LONGEST_LINE: usize = 2000;

/// A text on one line, with an escape for each character that is unseen or reorders others.
pub fn line(text: &str) -> String {
    let mut shown = String::new();
    let mut characters = text.chars();
    for found in characters.by_ref().take(LONGEST_LINE) {
        if is_unprintable(found) || matches!(found, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{feff}') {
            shown.extend(found.escape_default());
        } else {
            shown.push(found);
        }
    }
    if let cut @ 1.. = characters.count() {
        shown += &format!(" [{} cut]", count(cut, "character"));
    }
    shown
}

pub fn code(text: &str) -> String {
    span(&line(text))
}

/// For a table, where a pipe would end the cell even in code.
pub fn cell(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

/// One of our sentences, which may have users' text anywhere. What is in backticks, or is no plain word, becomes code.
pub fn prose(sentence: &str) -> String {
    let sentence = line(sentence);
    // A backtick of the user's, or one that touches another, leaves no telling what is quoted.
    if sentence.matches('`').count() % 2 == 1 || sentence.contains("``") {
        return span(&sentence);
    }

    let mut pieces: Vec<(bool, String)> = Vec::new();
    let mut add = |is_code: bool, text: &str| match pieces.last_mut() {
        // Two spans that touch would run into each other.
        Some((was_code, last)) if *was_code == is_code => last.push_str(text),
        _ if text.is_empty() => {}
        _ => pieces.push((is_code, text.to_owned())),
    };
    for (place, part) in sentence.split('`').enumerate() {
        if place % 2 == 1 {
            add(true, part);
            continue;
        }
        for word in part.split_inclusive(' ') {
            let opened = word.trim_start_matches('(');
            let core = opened.trim_end_matches([' ', ',', '.', ';', ':', ')']);
            add(false, &word[..word.len() - opened.len()]);
            add(!is_plain(core), core);
            add(false, &opened[core.len()..]);
        }
    }
    pieces.iter().map(|(is_code, text)| if *is_code { span(text) } else { text.clone() }).collect()
}

fn is_plain(word: &str) -> bool {
    const SHORTEST_COMMIT: usize = 7;

    let may_be_commit = word.len() >= SHORTEST_COMMIT && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'\'' | b'-'));
    !may_be_commit && (is_word || word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn span(text: &str) -> String {
    let ticks = "`".repeat(longest_ticks(text) + 1);
    let pad = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fence that none of the lines can close.
pub fn fence(lines: &[String]) -> String {
    "`".repeat(lines.iter().map(|line| longest_ticks(line) + 1).fold(3, usize::max))
}

fn longest_ticks(text: &str) -> usize {
    text.split(|found| found != '`').map(str::len).max().unwrap_or(0)
}
