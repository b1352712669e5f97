//! The pure functions of the `std` and `str` packages, with their quirks. Where pulint is not sure of an answer, it
//! gives none.

mod arguments;
mod collections;
mod conversions;
mod encodings;
mod format;
mod networks;
mod numbers;
mod patterns;
mod text;
mod times;

use Stop::{Fails, NotComputed, TooLarge};
use arguments::Arguments;
use serde_json::{Value as Json, json};

use crate::base::limits;

#[derive(Debug, PartialEq)]
pub enum Stop {
    NotComputed,
    TooLarge,
    /// Why the provider refuses the call. It is a fixed text, so that it can show no secret.
    Fails(&'static str),
    /// These providers convert nothing: a number is no string to them.
    Misfit {
        argument: &'static str,
        why: &'static str,
    },
}

type Answer<T = Json> = Result<T, Stop>;

/// A function's outputs. `function` is a short token in lower case; `file` is what one that [`reads_file`] was
/// pointed at.
pub fn call(function: &str, arguments: Json, file: Option<&[u8]>) -> Answer {
    let arguments = Arguments::new(arguments);
    let (package, name) = function.split_once(':').ok_or(NotComputed)?;

    let result = match (package, name.strip_prefix("regexp:")) {
        ("str", Some("match")) => return Ok(json!({"matches": patterns::is_match(&arguments)?})),
        ("str", Some(name)) => patterns::of_str_package(name, &arguments)?,
        ("str", None) => text::of_str_package(name, &arguments)?,
        ("std", _) if name == "matchkeys" => return Err(Fails("pulumi-std 2.3 panics on every call of it")),
        _ if reads_file(function) => encodings::of_file(name, file.ok_or(NotComputed)?)?,
        _ => of_std_package(name, &arguments)?,
    };
    Ok(json!({ "result": result }))
}

/// `function` is a short token in lower case.
pub fn has_package_of(function: &str) -> bool {
    function.starts_with("std:") || function.starts_with("str:")
}

pub fn reads_file(function: &str) -> bool {
    function.starts_with("std:file")
}

fn of_std_package(name: &str, arguments: &Arguments) -> Answer {
    let groups = [
        text::call,
        collections::call,
        conversions::call,
        encodings::call,
        format::call,
        networks::call,
        numbers::call,
        patterns::call,
        times::call,
    ];
    for group in groups {
        match group(name, arguments) {
            Err(NotComputed) => {}
            answer => return answer,
        }
    }
    Err(NotComputed)
}

fn within_limit(size: usize) -> Answer<()> {
    if size > limits::VALUE_BYTES { Err(TooLarge) } else { Ok(()) }
}

#[cfg(test)]
mod tests;
