//! How well a name answers the few letters that were typed. Case does not count.

use crate::schema::token;

/// Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    closeness: Closeness,
    is_in_other_module: bool,
}

/// How the last part of a token relates to what was typed of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Equal,
    StartsWith,
    Contains,
    Scattered,
}

/// Whether the typed letters all stand in the candidate, in their order.
pub fn matches(typed: &str, candidate: &str) -> bool {
    let mut letters = candidate.bytes();
    typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// `None` for a token that does not match.
pub fn score(typed: &str, candidate: &str) -> Option<Score> {
    if !matches(typed, candidate) {
        return None;
    }

    let typed_module = &typed[..typed.len() - token::name(typed).len()];
    let is_in_other_module = !starts_with(candidate.as_bytes(), typed_module);
    Some(Score { closeness: closeness(typed, candidate), is_in_other_module })
}

fn closeness(typed: &str, candidate: &str) -> Closeness {
    let wanted = token::name(typed);
    let name = token::name(candidate).as_bytes();
    // `ami` is as good as `getAmi`.
    let subject = match name.strip_prefix(b"get") {
        Some(rest) if !starts_with(name, wanted) => rest,
        _ => name,
    };

    if subject.eq_ignore_ascii_case(wanted.as_bytes()) {
        Closeness::Equal
    } else if starts_with(candidate.as_bytes(), typed) || starts_with(subject, wanted) {
        Closeness::StartsWith
    } else if (0..name.len()).any(|start| starts_with(&name[start..], wanted)) {
        Closeness::Contains
    } else {
        Closeness::Scattered
    }
}

fn starts_with(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|first| first.eq_ignore_ascii_case(start.as_bytes()))
}
