use crate::base::Span;
use crate::diagnostics::{Fix, Rule, Severity, Waits};
use crate::rules::{Context, Report};
use crate::syntax::source::{Source, Trouble};
use crate::syntax::{Cause, SyntaxError};

pub static RULE: Rule =
    Rule { name: "yaml-syntax", severity: Severity::Error, docs: DOCS, waits: Waits::ForDeclaration, ..Rule::USUAL };

const DOCS: &str = r#"Text that Pulumi's YAML parser refuses.

Only the faulty entry is lost: the rest of the file is still checked. Inside `{...}` or `[...]`, a value with `${...}` needs quotes.

```yaml
variables:
  who: world
outputs:
  wrong: {text: ${who}} # error: yaml-syntax "quotes"
  right: {text: "${who}"}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (file, source) in context.project.sources.iter() {
        if let Some(Trouble::NotText(offset)) = source.trouble {
            let span = Span::new(file, offset..source.text.ceil_char_boundary(offset + 1));
            report
                .add(span, "this file is not UTF-8 text")
                .help("save it as UTF-8; UTF-16 is read only with its byte order mark");
        }
        for error in source.document.errors.iter().filter(|error| error.cause != Cause::Unreadable) {
            let finding = report.add(error.span, format!("invalid YAML: {}", error.cause));
            match unquoted_in_flow(source, error) {
                Some(value) => {
                    finding.help("inside `{...}` or `[...]`, put this value in quotes").fix(quote(source, value))
                }
                None => finding.maybe_help(advice(error, context.text(error.span))),
            };
        }
    }
}

fn advice(error: &SyntaxError, found: &str) -> Option<&'static str> {
    match (&error.cause, found) {
        (Cause::UnknownEscape, _) => Some("write `\\\\` for a backslash, or use single quotes"),
        (Cause::Parser(_), "\t") => Some("indent with spaces, not tabs"),
        (Cause::Parser(_), ":") => {
            Some("if the colon is part of the value, put the value in quotes; otherwise check the line's indentation")
        }
        (Cause::Parser(_), "@" | "`" | "%" | "*" | "-") => {
            Some("put a value that starts with this character in quotes")
        }
        _ => None,
    }
}

/// No fix, if the value starts on an earlier line or goes on in a later one.
fn quote(source: &Source, value: Span) -> Option<Fix> {
    let earlier_lines = source.text[..value.start as usize].rsplit(['\n', '\r']);
    let later_lines = source.text[value.end as usize..].split(['\n', '\r']);
    let starts_here = first_code(earlier_lines)?.ends_with(['[', '{', ',', ':']);
    let ends_here = first_code(later_lines)?.starts_with([']', '}', ',', ':']);
    if starts_here && ends_here { Fix::quote(source, value) } else { None }
}

/// The first of the lines that holds more than a comment, without its comment.
fn first_code<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut code = lines.map(|line| line.rsplit_once(" #").map_or(line, |(code, _)| code).trim());
    code.find(|code| !code.is_empty() && !code.starts_with('#'))
}

/// The plain scalar in a flow collection that a `${` or `?` cut short.
fn unquoted_in_flow(source: &Source, error: &SyntaxError) -> Option<Span> {
    let at = error.span.start as usize;
    let line = source.line_at(error.span.start);
    let before = source.text.get(line.start..at)?;
    let is_at_reference = before.ends_with('$') && source.text.get(at..)?.starts_with('{');
    if error.cause != Cause::QuestionMarkInFlow && !is_at_reference {
        return None;
    }

    let after_bracket = before.rfind(['[', '{', ',']).map(|index| index + 1);
    let after_key = before.rfind(": ").map(|index| index + 2);
    let start = at - before[after_bracket.max(after_key).unwrap_or(0)..].trim_start().len();

    let ends_here = |rest: &str| rest.starts_with([',', ']', '}']) || rest.starts_with(" #") || rest.starts_with(": ");
    let mut rest = &source.text[start..line.end];
    while !rest.is_empty() && !ends_here(rest) {
        rest = if rest.starts_with("${") { rest.split_once('}')?.1 } else { &rest[rest.ceil_char_boundary(1)..] };
    }
    let value = source.text[start..line.end - rest.len()].trim_end();
    Some(error.span.at(start..start + value.len()))
}
