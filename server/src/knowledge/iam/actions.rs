//! The actions of AWS's services. The table is searched where it lies.

use std::cmp::Ordering;
use std::sync::LazyLock;

use foldhash::HashSet;

/// A preamble, a blank line, and a sorted line for each service.
static TABLE: &str = include_str!("../../../../schemas/constraints/iam_actions.txt");

#[derive(Clone, Copy)]
pub struct Service {
    pub prefix: &'static str,
    actions: &'static str,
}

/// The service with this prefix, which is in lower case.
pub fn service(prefix: &str) -> Option<Service> {
    let mut rest = lines();
    while !rest.is_empty() {
        let middle = rest.floor_char_boundary(rest.len() / 2);
        let start = rest[..middle].rfind('\n').map_or(0, |newline| newline + 1);
        let (line, after) = rest[start..].split_once('\n')?;

        let service = Service::of_line(line);
        match prefix.cmp(service.prefix) {
            Ordering::Equal => return Some(service),
            Ordering::Less => rest = &rest[..start],
            Ordering::Greater => rest = after,
        }
    }
    None
}

pub fn services() -> impl Iterator<Item = Service> {
    lines().lines().map(Service::of_line)
}

/// Whether some action starts with this word, in any case.
pub fn is_verb(word: &str) -> bool {
    static VERBS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| services().flat_map(Service::actions).filter_map(|action| words(action).next()).collect());
    VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(word))
}

/// The words of an action. Each starts at a capital.
pub fn words(action: &str) -> impl Iterator<Item = &str> {
    let chunks = action.as_bytes().chunk_by(|_, next| !next.is_ascii_uppercase());
    chunks.filter_map(|word| str::from_utf8(word).ok())
}

/// Where the names come from, as it reads in a sentence.
pub fn source() -> &'static str {
    TABLE.lines().find_map(|line| line.strip_prefix("source: ")).unwrap_or_default()
}

fn lines() -> &'static str {
    TABLE.split_once("\n\n").unwrap_or_default().1
}

impl Service {
    fn of_line(line: &'static str) -> Self {
        let (prefix, actions) = line.split_once(' ').unwrap_or((line, ""));
        Self { prefix, actions }
    }

    pub fn actions(self) -> impl Iterator<Item = &'static str> {
        self.actions.split_ascii_whitespace()
    }

    /// IAM ignores the case of actions.
    pub fn has(self, action: &str) -> bool {
        self.actions().any(|known| known.eq_ignore_ascii_case(action))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_every_service_and_no_other() {
        for listed in services() {
            assert_eq!(service(listed.prefix).map(|found| found.prefix), Some(listed.prefix));
        }
        assert!(service("s3").is_some_and(|found| found.has("getobject")));
        for absent in ["", "s", "s3x", "zzz"] {
            assert!(service(absent).is_none(), "{absent}");
        }
    }
}
