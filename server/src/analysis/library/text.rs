//! Functions on strings.

use unicode_segmentation::UnicodeSegmentation;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments, patterns, within_limit};
use crate::analysis::go;
use crate::analysis::value::VALUE_WEIGHT;

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let input = || arguments.text("input");
    Ok(match name {
        "upper" => upper(input()?)?.into(),
        "lower" => input()?.chars().filter_map(|found| found.to_lowercase().next()).collect::<String>().into(),
        "title" => title(input()?)?.into(),
        "strrev" => input()?.graphemes(true).rev().collect::<String>().into(),
        "trimspace" => input()?.trim().into(),
        "chomp" => input()?.trim_end_matches(['\n', '\r']).into(),
        "trim" => {
            let cutset = arguments.text("cutset")?;
            input()?.trim_matches(|found| cutset.contains(found)).into()
        }
        "trimprefix" => input()?.strip_prefix(arguments.text("prefix")?).unwrap_or(input()?).into(),
        "trimsuffix" => input()?.strip_suffix(arguments.text("suffix")?).unwrap_or(input()?).into(),
        "startswith" => input()?.starts_with(arguments.text("prefix")?).into(),
        "endswith" => input()?.ends_with(arguments.text("suffix")?).into(),
        "replace" => search_and_replace(arguments)?,
        "indent" => indent(input()?, arguments.integer("spaces")?)?,
        "split" => split(arguments.text("text")?, arguments.text("separator")?)?,
        "join" => join(&arguments.texts("input")?, arguments.text("separator")?)?,
        "substr" => substring(input()?, arguments.integer("offset")?, arguments.integer("length")?)?,
        "basename" => base_name(input()?).into(),
        "dirname" => folder_name(input()?).into(),
        "pathexpand" if !input()?.starts_with('~') => input()?.into(),
        _ => return Err(NotComputed),
    })
}

pub fn of_str_package(name: &str, arguments: &Arguments) -> Answer {
    let text = arguments.text("string")?;
    match name {
        "replace" => replace(text, arguments.text("old")?, arguments.text("new")?),
        "trimprefix" => Ok(text.strip_prefix(arguments.text("prefix")?).unwrap_or(text).into()),
        "trimsuffix" => Ok(text.strip_suffix(arguments.text("suffix")?).unwrap_or(text).into()),
        _ => Err(NotComputed),
    }
}

/// Go maps case one character at a time, so `ß` stays. For Greek with an iota below, it has a table of its own.
fn upper(text: &str) -> Answer<String> {
    if text.contains(|found| ('\u{1f80}'..='\u{1ff3}').contains(&found)) {
        return Err(NotComputed);
    }

    let mut upper = String::new();
    for found in text.chars() {
        let mapped = found.to_uppercase();
        if mapped.len() == 1 {
            upper.extend(mapped);
        } else {
            upper.push(found);
        }
    }
    Ok(upper)
}

/// Only for text in which it is plain where a word ends.
fn title(text: &str) -> Answer<String> {
    const BETWEEN_WORDS: [char; 4] = [' ', '-', '/', ','];

    let mut title = String::new();
    let mut has_capital = false;
    for found in text.chars() {
        if found.is_ascii_alphabetic() {
            title.push(if has_capital { found.to_ascii_lowercase() } else { found.to_ascii_uppercase() });
            has_capital = true;
        } else if BETWEEN_WORDS.contains(&found) {
            title.push(found);
            has_capital = false;
        } else if found.is_ascii_digit() || found == '_' {
            title.push(found);
        } else {
            return Err(NotComputed);
        }
    }
    Ok(title)
}

/// Between slashes, what is searched for is a regular expression.
fn search_and_replace(arguments: &Arguments) -> Answer {
    let text = arguments.text("text")?;
    let search = arguments.text("search")?;
    let new = arguments.text("replace")?;
    match search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        Some(pattern) => patterns::replace(text, pattern, new),
        None => replace(text, search, new),
    }
}

fn replace(text: &str, old: &str, new: &str) -> Answer {
    within_limit(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(text.replace(old, new).into())
}

fn indent(text: &str, spaces: i64) -> Answer {
    let spaces = usize::try_from(spaces).map_err(|_| Fails("`spaces` is negative"))?;
    within_limit(spaces)?;
    replace(text, "\n", &format!("\n{}", " ".repeat(spaces)))
}

fn split(text: &str, separator: &str) -> Answer {
    within_limit(text.matches(separator).count() * VALUE_WEIGHT)?;
    Ok(go::split(text, separator).into())
}

fn join(parts: &[&str], separator: &str) -> Answer {
    within_limit(parts.len().saturating_mul(separator.len()))?;
    Ok(parts.join(separator).into())
}

/// It counts graphemes, but a negative offset is taken from the length in bytes.
fn substring(text: &str, offset: i64, length: i64) -> Answer {
    if length == 0 {
        return Ok("".into());
    }

    let skipped = if offset < 0 { offset.checked_rem_euclid(text.len() as i64) } else { Some(offset) };
    let skipped = skipped.ok_or(Fails("with a negative `offset` into an empty string it never ends"))?;
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    Ok(text.graphemes(true).skip(skipped as usize).take(length).collect::<String>().into())
}

fn base_name(path: &str) -> &str {
    if path.is_empty() {
        return ".";
    }
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or("/")
}

fn folder_name(path: &str) -> String {
    let end = path.rfind('/').map_or(0, |slash| slash + 1);
    path_clean::clean(&path[..end]).to_string_lossy().into_owned()
}
