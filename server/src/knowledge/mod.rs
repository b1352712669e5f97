//! Facts about providers that their schemas lack.

pub mod constraints;
pub mod credentials;
pub mod default_tags;
pub mod iam;
pub mod identifiers;
pub mod json_inputs;
pub mod matching;
pub mod naming;
pub mod networks;
pub mod providers;

/// Parts a path of the tables, such as `spec.ports.name`, into its first key and the rest.
pub fn first_step(path: &str) -> (&str, &str) {
    // On texts this short, `split_once` takes several times as long.
    match path.bytes().position(|byte| byte == b'.') {
        Some(dot) => (&path[..dot], &path[dot + 1..]),
        None => (path, ""),
    }
}
