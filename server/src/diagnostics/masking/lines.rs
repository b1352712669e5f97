//! The secret places that only the bare text shows: in lines that do not parse, in comments, and inside strings.

use std::ops::Range;

use foldhash::HashSet;

use super::written::describes_a_key;
use super::{Places, scalar_at};
use crate::base::{FileId, Span, Text};
use crate::knowledge::credentials::{is_password_name, stands_in_for_secret};
use crate::program::bare_key;
use crate::syntax::source::Source;
use crate::syntax::{Step, Style};

/// Hides what follows each secret key that the tree does not account for. `inputs` are further names of such keys.
pub(super) fn find(places: &mut Places, file: FileId, source: &Source, inputs: &HashSet<Text>) {
    let text = source.text.as_str();
    let is_stack = places.is_stack_file(file);
    let damage = Damage::of(source);
    hide_without_colon(places, file, source);

    let mut done = 0;
    for separator in memchr::memchr2_iter(b':', b'=', text.as_bytes()) {
        if separator < done {
            continue;
        }
        let Some(key) = key_before(text, separator) else { continue };
        let is_stacks_secret = is_stack && places.known.keys.contains(&text[key.clone()]);
        if is_in_token(text, &key, separator) && !is_stacks_secret {
            continue;
        }
        let name = &text[key.clone()];
        let is_marker = name == "secure" || (name.eq_ignore_ascii_case("secret") && text[..key.start].ends_with("::"));
        let is_named = is_marker || is_stacks_secret || is_password_name(name);
        let is_listed = inputs.contains(name) || places.known.keys.contains(name);
        if !is_named && !is_listed && !is_stack {
            continue;
        }
        let disguised = disguised_value(text, separator);
        let is_known = || is_listed || places.is_secret_key(name);
        if !is_named && ((damage.is_empty() && disguised.is_none()) || !is_known()) {
            continue;
        }
        if let Some(range) = disguised {
            places.hide(Span::new(file, range));
        }

        let extent = Span::new(file, key.start..value_end(source, key.start, separator));
        let is_intact = !damage.overlaps(extent);
        let setting = setting(source, Span::new(file, key.clone()));
        if is_intact && (setting == Setting::Key || (setting == Setting::Text && !is_named)) {
            continue;
        }
        let value = text[separator + 1..extent.end as usize].trim_start_matches([' ', '"', '\'', '\\']);
        if is_intact && setting == Setting::Text && (stands_in_for_secret(value) || is_prompt(text, &key, separator)) {
            continue;
        }

        hide_lines(places, source, Span::new(file, separator + 1..extent.end as usize));
        done = extent.end as usize;
    }
}

/// A password that starts with one of these passes for an anchor, a tag or a comment, and is not in the tree. Nor is
/// the rest of one that holds ` #`.
fn disguised_value(text: &str, separator: usize) -> Option<Range<usize>> {
    let mut rest = text[separator + 1..].strip_prefix(' ')?.trim_start_matches(' ');
    if !rest.starts_with(['&', '!', '#']) {
        let second = &rest[rest.find(char::is_whitespace)?..];
        rest = second.strip_prefix(' ').filter(|second| second.starts_with('#'))?;
    }
    let word = rest.split(char::is_whitespace).next().filter(|word| word.len() > 1)?;
    let start = text.len() - rest.len();
    Some(start..start + word.len())
}

/// What a word that looks like a key is, by the tree.
#[derive(PartialEq)]
enum Setting {
    Key,
    /// Part of a string or comment.
    Text,
    Nothing,
}

fn setting(source: &Source, word: Span) -> Setting {
    let comments = &source.document.comments;
    let comment = comments.partition_point(|comment| comment.start <= word.start).checked_sub(1);
    if comment.is_some_and(|comment| comments[comment].contains(word)) {
        return Setting::Text;
    }
    match source.steps_to(word).last() {
        // A key may have swallowed more than its name, as in `{password:abc}`.
        Some(Step::Entry(_, entry)) if entry.key.span.contains(word) && entry.key.span.end <= word.end + 1 => {
            Setting::Key
        }
        Some(step) if step.node().scalar().is_some() && step.node().span.contains(word) => Setting::Text,
        _ => Setting::Nothing,
    }
}

/// The text that the tree has lost or may have misread, sorted and merged.
struct Damage(Vec<Range<u32>>);

impl Damage {
    fn of(source: &Source) -> Self {
        let document = &source.document;
        let errors = document.errors.iter().map(|error| error.span);
        let repeats = document.duplicates.iter().map(|(later, _)| *later);
        let mut ranges: Vec<_> =
            errors.chain(repeats).chain(document.lost.iter().copied()).map(|span| span.start..span.end).collect();

        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|later, kept| {
            let touches = later.start <= kept.end;
            if touches {
                kept.end = kept.end.max(later.end);
            }
            touches
        });
        Self(ranges)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn overlaps(&self, span: Span) -> bool {
        let first = self.0.partition_point(|range| range.end < span.start);
        self.0.get(first).is_some_and(|range| range.start <= span.end)
    }
}

/// The word before a `:` or `=`.
fn key_before(text: &str, separator: usize) -> Option<Range<usize>> {
    let is_padding = |byte: &&u8| matches!(byte, b' ' | b'"' | b'\'' | b'\\');
    let end = separator - text.as_bytes()[..separator].iter().rev().take_while(is_padding).count();
    let start = text[..end].trim_end_matches(|found: char| found.is_alphanumeric() || matches!(found, '_' | '-')).len();
    if start == end { None } else { Some(start..end) }
}

/// Whether a word is no key, but inside a token such as `random:randomPassword:Name`.
fn is_in_token(text: &str, word: &Range<usize>, separator: usize) -> bool {
    let before = &text[..word.start];
    let is_spaced =
        text[separator + 1..].chars().next().is_none_or(|next| next.is_whitespace() || "\"'".contains(next));
    text[separator..].starts_with(':') && !is_spaced && before.ends_with([':', '/', '.']) && !before.ends_with("::")
}

/// Whether a string ends right after the separator, as in `read -p 'Enter password: ' word`.
fn is_prompt(text: &str, key: &Range<usize>, separator: usize) -> bool {
    let mut rest = text[separator + 1..].trim_start_matches([' ', '\\']).chars();
    let is_closed = rest.next().is_some_and(|quote| "\"'".contains(quote));
    is_closed && key.end == separator && rest.next().is_none_or(|next| next.is_whitespace() || ";),".contains(next))
}

/// The keys that a damaged file may have meant to declare with `secret: true`.
pub(super) fn keys_marked_secret(text: &str) -> Vec<Text> {
    const MARK: &str = "secret: true";
    if !text.contains(MARK) {
        return Vec::new();
    }

    let mut keys = Vec::new();
    let mut holders: Vec<(usize, &str)> = Vec::new();
    for line in text.lines() {
        let Some((key, _)) = split_key(line) else { continue };
        let column = line.len() - line.trim_start().len();
        holders.retain(|(outer, _)| *outer < column);
        if key != "secret" {
            holders.push((column, key));
        }
        if line.contains(MARK) {
            keys.extend(holders.last().map(|(_, key)| Text::from(bare_key(key))));
        }
    }
    keys
}

/// Hides the second word of a line such as `password hunter2`, which has lost its colon.
fn hide_without_colon(places: &mut Places, file: FileId, source: &Source) {
    let mut start = 0;
    for break_at in memchr::memchr_iter(b'\n', source.text.as_bytes()).chain([source.text.len()]) {
        let line = &source.text[start..break_at];
        if memchr::memchr(b':', line.as_bytes()).is_none_or(|colon| !ends_key(line, colon))
            && let Some((name, value)) = line.trim().split_once(' ')
            && is_password_name(name)
            && !value.contains([' ', ':'])
        {
            let end = start + line.trim_end().len();
            let is_in_block = scalar_at(places.project, Span::new(file, end - value.len()..end))
                .is_some_and(|node| node.scalar().is_some_and(|scalar| scalar.style == Style::Block));
            if !is_in_block {
                places.hide(Span::new(file, end - value.len()..end));
            }
        }
        start = break_at + 1;
    }
}

fn ends_key(line: &str, colon: usize) -> bool {
    matches!(line.as_bytes().get(colon + 1), None | Some(b' '))
}

/// A value ends with its line and the lines that are indented below it, unless it plainly ends sooner.
fn value_end(source: &Source, key: usize, separator: usize) -> usize {
    let text = &source.text;
    let line = source.line_at(separator as u32);
    let start = line.end - text[separator + 1..line.end].trim_start().len();
    if let Some(length) = inline_length(&text[start..line.end], text.as_bytes()[separator]) {
        return start + length;
    }

    let first = source.line_at(key as u32);
    let key_column = first.len() - text[first].trim_start_matches([' ', '\t', '-']).len();
    let mut end = line.end;
    let mut next = source.next_line(end as u32);
    while next < text.len() {
        let line = source.line_at(next as u32);
        let content = text[line.clone()].trim_start_matches(' ');
        let column = line.len() - content.len();
        // A tab hides how far a line is meant to be indented, and a list may stand level with its key.
        let is_below =
            column > key_column || content.starts_with('\t') || (column == key_column && content.starts_with("- "));
        if is_below {
            end = line.end;
        } else if !content.is_empty() {
            break;
        }
        next = source.next_line(next as u32);
    }
    end
}

/// The length of a value that other things follow on its line: a closed string, a reference, or the word after `=`.
fn inline_length(rest: &str, separator: u8) -> Option<usize> {
    let closer = ["\"", "'", "\\\""].into_iter().find(|quote| rest.starts_with(quote));
    let length = match closer {
        Some(quote) => rest[quote.len()..].find(quote)? + 2 * quote.len(),
        None if rest.starts_with("${") => rest.find('}')? + 1,
        None if separator == b'=' => return Some(rest.find([' ', ';', '&']).unwrap_or(rest.len())),
        None => return None,
    };
    let is_followed = rest[length..].trim_start().starts_with([',', '}', ']', ';']) || separator == b'=';
    if is_followed { Some(length) } else { None }
}

/// Hides the values in some lines. The keys that start lines stay, unless the lines are a block of text.
fn hide_lines(places: &mut Places, source: &Source, span: Span) {
    let text = &source.text[span.range()];
    let is_block = text.trim_start().starts_with(['|', '>']);

    let mut start = span.start as usize;
    for (index, line) in text.split_inclusive(['\n', '\r']).enumerate() {
        let entry = if index == 0 || is_block { None } else { split_key(line) };
        let (key, value) = entry.unwrap_or(("", line));
        let content = value.trim();
        if !describes_a_key(key) && !is_harmless(content) {
            let at = start + line.len() - value.trim_start().len();
            places.hide(span.at(at..at + content.len()));
        }
        start += line.len();
    }
}

fn split_key(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '\t', '-']);
    let (key, value) = line.split_once(": ").or_else(|| Some((line.trim_end().strip_suffix(':')?, "")))?;
    let is_name = key.chars().all(|found| found.is_alphanumeric() || "_-:.".contains(found));
    if is_name { Some((key, value)) } else { None }
}

/// Whether a value is a switch, or one reference and nothing else.
fn is_harmless(value: &str) -> bool {
    let reference = value.trim_matches(['"', '\'']).strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    matches!(value, "true" | "false" | "null") || reference.is_some_and(|path| !path.contains(['}', ' ']))
}
