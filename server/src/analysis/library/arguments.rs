//! A function's arguments, as its provider decodes them.

use serde_json::{Map, Value as Json};

use super::Answer;
use super::Stop::{Misfit, NotComputed};

pub struct Arguments(Json);

impl Arguments {
    pub fn new(mut arguments: Json) -> Self {
        drop_null_fields(&mut arguments);
        Self(arguments)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some()
    }

    /// A missing argument is no failure here, since the check against the schema tells of it.
    pub fn any(&self, name: &str) -> Answer<&Json> {
        self.0.get(name).ok_or(NotComputed)
    }

    pub fn text(&self, name: &'static str) -> Answer<&str> {
        self.read(name, "it converts nothing, and this is not a string", Json::as_str)
    }

    pub fn list(&self, name: &'static str) -> Answer<&[Json]> {
        self.read(name, "it converts nothing, and this is not a list", as_slice)
    }

    pub fn map(&self, name: &'static str) -> Answer<&Map<String, Json>> {
        self.read(name, "it converts nothing, and this is not a mapping", Json::as_object)
    }

    pub fn number(&self, name: &'static str) -> Answer<f64> {
        self.read(name, "it converts nothing, and this is not a number", Json::as_f64)
    }

    pub fn number_or(&self, name: &'static str, default: f64) -> Answer<f64> {
        if self.has(name) { self.number(name) } else { Ok(default) }
    }

    /// A fraction is cut off.
    pub fn integer(&self, name: &'static str) -> Answer<i64> {
        Ok(self.number(name)? as i64)
    }

    pub fn integer_or(&self, name: &'static str, default: i64) -> Answer<i64> {
        if self.has(name) { self.integer(name) } else { Ok(default) }
    }

    pub fn texts(&self, name: &'static str) -> Answer<Vec<&str>> {
        self.read(name, "it converts nothing, and this is not a list of strings", |list| each(list, Json::as_str))
    }

    pub fn numbers(&self, name: &'static str) -> Answer<Vec<f64>> {
        self.read(name, "it converts nothing, and this is not a list of numbers", |list| each(list, Json::as_f64))
    }

    pub fn lists(&self, name: &'static str) -> Answer<Vec<&[Json]>> {
        self.read(name, "it converts nothing, and this is not a list of lists", |list| each(list, as_slice))
    }

    pub fn maps(&self, name: &'static str) -> Answer<Vec<&Map<String, Json>>> {
        self.read(name, "it converts nothing, and this is not a list of mappings", |list| each(list, Json::as_object))
    }

    fn read<'a, T>(
        &'a self,
        argument: &'static str,
        why: &'static str,
        decode: impl Fn(&'a Json) -> Option<T>,
    ) -> Answer<T> {
        decode(self.any(argument)?).ok_or(Misfit { argument, why })
    }
}

pub fn each<'a, T>(list: &'a Json, decode: impl Fn(&'a Json) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(decode).collect()
}

fn as_slice(list: &Json) -> Option<&[Json]> {
    list.as_array().map(Vec::as_slice)
}

/// The runtime does not send them.
fn drop_null_fields(value: &mut Json) {
    match value {
        Json::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            for field in fields.values_mut() {
                drop_null_fields(field);
            }
        }
        Json::Array(items) => {
            for item in items {
                drop_null_fields(item);
            }
        }
        _ => {}
    }
}
