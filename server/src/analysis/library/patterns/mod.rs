//! Functions with regular expressions.

mod dialect;

use regex::{Captures, Match, Regex};
use serde_json::json;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments, within_limit};
use crate::analysis::value::VALUE_WEIGHT;

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    match name {
        "regex" => first_match(arguments.text("string")?, arguments.text("pattern")?),
        "regexall" => all_matches(arguments.text("string")?, arguments.text("pattern")?),
        _ => Err(NotComputed),
    }
}

pub fn of_str_package(name: &str, arguments: &Arguments) -> Answer {
    let text = arguments.text("string")?;
    match name {
        "replace" => replace(text, arguments.text("old")?, arguments.text("new")?),
        "split" => split(text, arguments.text("on")?, arguments.integer_or("count", i64::MAX)?),
        _ => Err(NotComputed),
    }
}

pub fn is_match(arguments: &Arguments) -> Answer<bool> {
    let text = arguments.text("string")?;
    Ok(dialect::compile(arguments.text("pattern")?, text)?.is_match(text))
}

pub fn replace(text: &str, pattern: &str, template: &str) -> Answer {
    let regex = dialect::compile(pattern, text)?;

    let mut replaced = String::new();
    let mut copied = 0;
    for (count, captures) in regex.captures_iter(text).enumerate() {
        within_limit(count * template.len())?;
        let whole = captures.get_match();
        replaced.push_str(&text[copied..whole.start()]);
        expand(template, &captures, &mut replaced)?;
        copied = whole.end();
    }
    replaced.push_str(&text[copied..]);
    Ok(replaced.into())
}

/// With no match, the provider answers with an empty list.
fn first_match(text: &str, pattern: &str) -> Answer {
    let regex = dialect::compile(pattern, text)?;
    regex.captures(text).map_or(Ok(json!([])), |captures| groups(&regex, &captures))
}

fn all_matches(text: &str, pattern: &str) -> Answer {
    let regex = dialect::compile(pattern, text)?;

    let mut matches = Vec::new();
    for captures in regex.captures_iter(text) {
        within_limit(matches.len() * (captures.len() * VALUE_WEIGHT + pattern.len()))?;
        matches.push(groups(&regex, &captures)?);
    }
    Ok(matches.into())
}

/// The match's text if the pattern has no groups; else theirs, in a list or by name.
fn groups(regex: &Regex, captures: &Captures) -> Answer {
    if captures.len() == 1 {
        return Ok(captures[0].into());
    }

    let texts = captures.iter().skip(1).map(text_of);
    let names: Vec<Option<&str>> = regex.capture_names().skip(1).collect();
    let Some(first_named) = names.iter().position(Option::is_some) else { return Ok(texts.collect()) };
    if names[first_named..].contains(&None) {
        return Err(Fails("its pattern has groups both with and without names"));
    }
    Ok(names.into_iter().map(Option::unwrap_or_default).zip(texts).collect())
}

fn split(text: &str, pattern: &str, count: i64) -> Answer {
    let regex = dialect::compile(pattern, text)?;
    if count <= 0 {
        return Err(Fails("`count` must be at least 1"));
    }
    // Go leaves out some of the pieces beside an empty match.
    if regex.find_iter(text).any(|found| found.is_empty()) {
        return Err(NotComputed);
    }
    Ok(regex.splitn(text, count as usize).collect())
}

/// Fills in `$1` and `${name}`. Unlike the regex crate, Go keeps a `$` before anything but a word as it is.
fn expand(template: &str, captures: &Captures, out: &mut String) -> Answer<()> {
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('$') {
        out.push_str(before);
        let Some((name, after)) = group_name(after) else {
            out.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        };

        let group = match name.parse() {
            Ok(number) if name == "0" || !name.starts_with('0') => captures.get(number),
            _ => captures.name(name),
        };
        out.push_str(text_of(group));
        within_limit(out.len())?;
        rest = after;
    }
    out.push_str(rest);
    Ok(())
}

/// The name at the start of `text`, perhaps in braces, and what follows it.
fn group_name(text: &str) -> Option<(&str, &str)> {
    let braced = text.strip_prefix('{');
    let inner = braced.unwrap_or(text);
    let end = inner.find(|found: char| !found.is_alphanumeric() && found != '_').unwrap_or(inner.len());
    if end == 0 {
        return None;
    }

    let (name, after) = inner.split_at(end);
    Some((name, if braced.is_some() { after.strip_prefix('}')? } else { after }))
}

fn text_of(group: Option<Match<'_>>) -> &str {
    group.map_or("", |group| group.as_str())
}
