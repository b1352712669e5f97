//! The pure functions of the `std` and `str` packages. Where pulint is not sure of an answer, it gives none.

mod collections;
mod networks;
mod numbers;
mod text;

use serde_json::{Map, Value as Json};

use crate::base::limits;

#[derive(Debug, PartialEq)]
pub enum Stop {
    NotComputed,
    TooLarge,
    Fails(&'static str),
}

use Stop::{NotComputed, TooLarge};

type Answer<T = Json> = Result<T, Stop>;

struct Arguments<'a>(&'a Json);

impl<'a> Arguments<'a> {
    fn text(&self, name: &str) -> Answer<&'a str> {
        self.0[name].as_str().ok_or(NotComputed)
    }

    fn list(&self, name: &str) -> Answer<&'a [Json]> {
        self.0[name].as_array().map(Vec::as_slice).ok_or(NotComputed)
    }

    fn map(&self, name: &str) -> Answer<&'a Map<String, Json>> {
        self.0[name].as_object().ok_or(NotComputed)
    }

    fn number(&self, name: &str) -> Answer<f64> {
        self.0[name].as_f64().ok_or(NotComputed)
    }

    fn integer(&self, name: &str) -> Answer<i64> {
        self.0[name].as_i64().ok_or(NotComputed)
    }

    fn integer_or(&self, name: &str, default: i64) -> Answer<i64> {
        if self.0[name].is_null() { Ok(default) } else { self.integer(name) }
    }

    fn each<T>(&self, name: &str, read: impl Fn(&'a Json) -> Option<T>) -> Answer<Vec<T>> {
        self.list(name)?.iter().map(read).collect::<Option<_>>().ok_or(NotComputed)
    }
}

/// `function` is a short token in lower case.
pub fn has_package_of(function: &str) -> bool {
    function.starts_with("std:") || function.starts_with("str:")
}

pub fn reads_file(function: &str) -> bool {
    function.starts_with("std:file") && function != "std:fileexists"
}

/// `function` is a short token in lower case; `file` is what one that [`reads_file`] was pointed at.
pub fn call(function: &str, arguments: &Json, file: Option<&[u8]>) -> Answer {
    let arguments = Arguments(arguments);
    let (package, name) = function.split_once(':').ok_or(NotComputed)?;
    if package == "str" {
        return text::of_str_package(name, &arguments);
    }
    if reads_file(function) {
        return text::of_bytes(&name["file".len()..], file.ok_or(NotComputed)?);
    }

    for group in [text::call, collections::call, numbers::call, networks::call] {
        match group(name, &arguments) {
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
mod tests {
    use serde_json::json;

    use super::Stop::Fails;
    use super::*;

    #[test]
    fn computes_what_it_is_sure_of() {
        let rows = [
            ("std:format", json!({"input": "%s-%d%%", "args": ["a", 3]}), Ok(json!("a-3%"))),
            ("std:format", json!({"input": "%05.1f", "args": [1.5]}), Err(NotComputed)),
            ("std:cidrsubnet", json!({"input": "10.0.0.0/16", "newbits": 8, "netnum": 2}), Ok(json!("10.0.2.0/24"))),
            ("std:cidrhost", json!({"input": "10.0.0.0/30", "host": 4}), Err(Fails("the network has no such host"))),
            ("std:element", json!({"input": [1, 2, 3], "index": -1}), Ok(json!(3))),
            ("std:substr", json!({"input": "héllo", "offset": 1, "length": 3}), Ok(json!("éll"))),
            ("std:merge", json!({"input": [{"a": 1, "b": 1}, {"b": 2}]}), Ok(json!({"a": 1, "b": 2}))),
            ("std:md5", json!({"input": "a"}), Ok(json!("0cc175b9c0f1b6a831c399e269772661"))),
            ("std:parseint", json!({"input": "ff", "base": 16}), Ok(json!(255))),
            ("std:range", json!({"limit": 1_000_000_000}), Err(TooLarge)),
            ("std:replace", json!({"text": "ab", "search": "/a/", "replace": ""}), Err(NotComputed)),
            ("std:uuid", json!({}), Err(NotComputed)),
            ("str:trimsuffix", json!({"string": "a.b", "suffix": ".b"}), Ok(json!("a"))),
        ];
        for (function, arguments, answer) in rows {
            assert_eq!(call(function, &arguments, None), answer, "{function}");
        }
    }
}
