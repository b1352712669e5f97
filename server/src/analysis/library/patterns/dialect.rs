//! The regular expressions that Go and the regex crate read alike.

use regex::{Regex, RegexBuilder};
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassSetBinaryOp, ClassSetItem, ClassUnicode, ClassUnicodeKind, ErrorKind, Flag, Flags,
    FlagsItemKind, HexLiteralKind, Literal, LiteralKind, Repetition, Visitor,
};

use crate::analysis::library::Answer;
use crate::analysis::library::Stop::{self, Fails, NotComputed};

/// Finding every match can take time that grows with the square of the text, times the size of the pattern.
const LONGEST_TEXT: usize = 16 << 10;
const LARGEST_AUTOMATON: usize = 256 << 10;
/// Go refuses a higher count in `{n,m}`.
const MOST_REPEATS: u32 = 1000;

/// Go's `pattern`, if it is sure to find in `text` what Go would.
pub fn compile(pattern: &str, text: &str) -> Answer<Regex> {
    if pattern.len().max(text.len()) > LONGEST_TEXT {
        return Err(NotComputed);
    }

    let tree = Parser::new().parse(pattern).map_err(|error| refusal(&error))?;
    let is_text_plain = text.is_ascii() && !text.contains('\u{b}');
    ast::visit(&tree, Agreement { pattern, is_text_plain })?;
    RegexBuilder::new(pattern).size_limit(LARGEST_AUTOMATON).build().map_err(|_| NotComputed)
}

/// A failure where Go is sure to refuse the pattern too.
fn refusal(error: &ast::Error) -> Stop {
    let pattern = error.pattern();
    let rest = &pattern[error.span().start.offset..];

    // To Go a `[` inside a class is a character, so the two may not agree on where the class ends.
    if pattern.split(']').any(|part| part.matches('[').count() > 1) {
        return NotComputed;
    }
    match error.kind() {
        ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened => Fails("the parentheses of its pattern do not match"),
        ErrorKind::ClassUnclosed if !rest.contains(']') => Fails("a `[` in its pattern is never closed"),
        ErrorKind::UnsupportedLookAround => Fails("Go's regular expressions cannot look ahead or behind"),
        ErrorKind::UnsupportedBackreference if !is_octal_escape(rest) => {
            Fails("Go's regular expressions have no backreferences")
        }
        ErrorKind::RepetitionMissing if rest.starts_with(['*', '+']) && !pattern.contains("(?") => {
            Fails("a `*` or `+` in its pattern has nothing to repeat")
        }
        _ => NotComputed,
    }
}

fn is_octal_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [b'\\', b'0', ..] | [b'\\', b'1'..=b'7', b'0'..=b'7', ..])
}

/// Stops at the first part of a pattern that Go reads in another way, or may not take.
struct Agreement<'a> {
    pattern: &'a str,
    /// Whether the text has nothing on which Go's `\d`, `\s`, `\w` and `\b` differ from Unicode's.
    is_text_plain: bool,
}

impl Visitor for Agreement<'_> {
    type Output = ();
    type Err = Stop;

    fn finish(self) -> Answer<()> {
        Ok(())
    }

    fn visit_pre(&mut self, part: &Ast) -> Answer<()> {
        let is_shared = match part {
            Ast::Flags(set) => are_shared_flags(&set.flags),
            Ast::Group(group) => group.flags().is_none_or(are_shared_flags),
            Ast::Literal(literal) => is_shared_literal(literal),
            Ast::Assertion(assertion) => self.is_shared_assertion(&assertion.kind),
            Ast::Repetition(repetition) => self.is_shared_repetition(repetition),
            Ast::ClassPerl(_) => self.is_text_plain,
            Ast::ClassUnicode(class) => is_general_category(class),
            Ast::Empty(_) | Ast::Dot(_) | Ast::ClassBracketed(_) | Ast::Alternation(_) | Ast::Concat(_) => true,
        };
        if is_shared { Ok(()) } else { Err(NotComputed) }
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Answer<()> {
        let is_shared = match item {
            // To Go, a dash after a first `-` or `]` makes a range.
            ClassSetItem::Literal(literal) if matches!(literal.c, '-' | ']') => {
                !self.pattern[literal.span.end.offset..].starts_with('-')
            }
            ClassSetItem::Literal(literal) => is_shared_literal(literal),
            ClassSetItem::Range(range) => is_shared_literal(&range.start) && is_shared_literal(&range.end),
            ClassSetItem::Perl(_) => self.is_text_plain,
            ClassSetItem::Unicode(class) => is_general_category(class),
            ClassSetItem::Bracketed(_) => false,
            ClassSetItem::Empty(_) | ClassSetItem::Ascii(_) | ClassSetItem::Union(_) => true,
        };
        if is_shared { Ok(()) } else { Err(NotComputed) }
    }

    fn visit_class_set_binary_op_pre(&mut self, _: &ClassSetBinaryOp) -> Answer<()> {
        Err(NotComputed)
    }
}

impl Agreement<'_> {
    fn is_shared_assertion(&self, kind: &AssertionKind) -> bool {
        match kind {
            AssertionKind::StartLine | AssertionKind::EndLine | AssertionKind::StartText | AssertionKind::EndText => {
                true
            }
            AssertionKind::WordBoundary | AssertionKind::NotWordBoundary => self.is_text_plain,
            _ => false,
        }
    }

    fn is_shared_repetition(&self, repetition: &Repetition) -> bool {
        let span = repetition.op.span;
        let written = &self.pattern[span.start.offset..span.end.offset];
        // With a space or a zero before it, Go takes the braces for plain text.
        let is_plain_count = |digits: &str| {
            digits.parse::<u32>().is_ok_and(|count| count <= MOST_REPEATS && count.to_string() == digits)
        };

        let mut counts = written.split(['{', ',', '}', '?', '*', '+']).filter(|digits| !digits.is_empty());
        counts.all(is_plain_count) && !matches!(*repetition.ast, Ast::Repetition(_))
    }
}

fn are_shared_flags(flags: &Flags) -> bool {
    let is_foreign =
        |kind: &_| matches!(kind, FlagsItemKind::Flag(Flag::Unicode | Flag::CRLF | Flag::IgnoreWhitespace));
    !flags.items.iter().any(|item| is_foreign(&item.kind))
}

fn is_shared_literal(literal: &Literal) -> bool {
    match &literal.kind {
        LiteralKind::HexFixed(kind) | LiteralKind::HexBrace(kind) => *kind == HexLiteralKind::X,
        _ => true,
    }
}

fn is_general_category(class: &ClassUnicode) -> bool {
    match &class.kind {
        ClassUnicodeKind::OneLetter(letter) => matches!(letter, 'L' | 'M' | 'N' | 'P' | 'S' | 'Z'),
        ClassUnicodeKind::Named(name) => matches!(name.as_str(), "L" | "Ll" | "Lu" | "N" | "Nd"),
        ClassUnicodeKind::NamedValue { .. } => false,
    }
}
