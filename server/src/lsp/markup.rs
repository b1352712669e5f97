//! Hovers and docs, as Markdown or as plain text.

use tower_lsp::lsp_types::{MarkupContent, MarkupKind};

#[derive(Clone, Copy, Debug, Default)]
pub enum Markup {
    Markdown,
    #[default]
    PlainText,
}

impl Markup {
    /// A client lists its formats with the best first.
    pub fn preferred(formats: Option<Vec<MarkupKind>>) -> Self {
        match formats.unwrap_or_default().first() {
            Some(MarkupKind::Markdown) => Self::Markdown,
            _ => Self::PlainText,
        }
    }

    pub fn render(self, markdown: String) -> MarkupContent {
        match self {
            Self::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
            Self::PlainText => MarkupContent { kind: MarkupKind::PlainText, value: plain_text(&markdown) },
        }
    }
}

/// Takes out fences, bold and links. The rest of Markdown reads well as it is, and code is never changed.
fn plain_text(markdown: &str) -> String {
    let mut lines = Vec::new();
    let mut open_fence = None;
    for line in markdown.lines() {
        let ticks = line.trim_start().bytes().take_while(|&byte| byte == b'`').count();
        match open_fence {
            None if ticks >= 3 => open_fence = Some(ticks),
            None => lines.push(plain_line(line)),
            Some(length) if ticks >= length => open_fence = None,
            Some(_) => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

fn plain_line(line: &str) -> String {
    let mut pieces = Vec::new();
    for (index, piece) in line.split('`').enumerate() {
        let is_code = index % 2 == 1;
        pieces.push(if is_code { piece.to_owned() } else { without_links(&piece.replace("**", "")) });
    }
    pieces.join("`")
}

/// `[label](target)` becomes `label (target)`.
fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((start, rest)) = text.split_once("](")
        && let Some((before, label)) = start.rsplit_once('[')
    {
        plain.push_str(&format!("{before}{label} ("));
        text = rest;
    }
    plain + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_loses_the_markup_and_keeps_the_code() {
        let markdown = "````yaml\n```\n**a** [b](c)\n````\n\n**Old:** use `**/x`, see [this](https://a.test) [1].";
        assert_eq!(plain_text(markdown), "```\n**a** [b](c)\n\nOld: use `**/x`, see this (https://a.test) [1].");
    }
}
