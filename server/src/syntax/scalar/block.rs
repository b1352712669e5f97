//! Decodes block scalars, which start with `|` or `>`.

use std::iter;

use super::{Scalar, ScalarBuilder, Style};

/// Decodes the block scalar that `source` starts with, whose content is indented by `indent`.
pub fn decode_block(source: &str, indent: usize) -> Scalar {
    let header = source.split([' ', '\t', '\n', '\r', '#']).next().unwrap_or_default();
    let mut builder = ScalarBuilder::default();
    // The line breaks since `text_end`, which is the end of the last line of text.
    let mut breaks = 0;
    let mut text_end = 0;
    let mut previous_folds = false;

    for line in lines(source).skip(1) {
        let spaces = line.text.bytes().take(indent).take_while(|&byte| byte == b' ').count();
        let content = &line.text[spaces..];
        if content.is_empty() {
            breaks += usize::from(line.has_break);
            continue;
        }
        if spaces < indent {
            break;
        }

        // Even after `>`, a line that is indented further keeps the breaks around it.
        let folds = header.starts_with('>') && !content.starts_with([' ', '\t']);
        if folds && previous_folds {
            builder.push_folded_breaks(breaks, text_end);
        } else {
            builder.push_breaks(breaks, text_end);
        }
        builder.push(content, line.start + spaces);

        breaks = usize::from(line.has_break);
        text_end = line.start + line.text.len();
        previous_folds = folds;
    }

    builder.push_breaks(final_breaks(header, &builder.text, breaks), text_end);
    builder.finish(Style::Block)
}

/// How many of the `breaks` after `text` the header keeps.
fn final_breaks(header: &str, text: &str, breaks: usize) -> usize {
    if header.contains('+') {
        breaks
    } else if header.contains('-') || text.is_empty() {
        0
    } else {
        breaks.min(1)
    }
}

struct SourceLine<'a> {
    start: usize,
    text: &'a str,
    has_break: bool,
}

fn lines(source: &str) -> impl Iterator<Item = SourceLine<'_>> {
    let mut start = 0;
    iter::from_fn(move || {
        if start >= source.len() {
            return None;
        }
        let rest = &source[start..];
        let (text, ending) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        let line = SourceLine { start, text, has_break: !ending.is_empty() };

        start += text.len() + if ending.starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}
