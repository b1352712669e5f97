//! Finding the word that was meant, without changing what a policy allows.

use crate::base::names;
use crate::knowledge::iam::actions;

const NEGATION: &str = "not";

/// The key or operator that `written` stands for. One that is negated leads only to one that is too.
pub fn meant<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut alike = Vec::new();
    for candidate in candidates {
        if only_moves_negation(written, candidate) {
            return Some(candidate);
        }
        if names::is_slip(written, candidate) && !drops_negation(written, candidate) {
            alike.push(candidate);
        }
    }
    names::nearest(written, alike)
}

/// As from `NotStringEquals` to `StringNotEquals`.
fn only_moves_negation(written: &str, right: &str) -> bool {
    let written = names::squash(written);
    let right = names::squash(right);
    // A negation means something else on the other side of `ForAnyValue:`.
    let has_same_prefix = written.find(':') == right.find(':');
    has_same_prefix && written.len() == right.len() && written.replace(NEGATION, "") == right.replace(NEGATION, "")
}

/// Whether `right` lacks a `Not` that is written, in full or as `N` or `!`.
pub fn drops_negation(written: &str, right: &str) -> bool {
    if names::same_but_for_casing(written, right) {
        return false;
    }
    let in_full = |text: &str| names::squash(text).matches(NEGATION).count();
    let in_short = |text: &str| text.matches(['N', '!']).count();
    in_full(written) > in_full(right) || in_short(written) > in_short(right)
}

/// Whether an action differs from a known one by having another verb, as `SetObject` does from `GetObject`.
pub fn changes_verb(written: &str, right: &str) -> bool {
    let written = written.to_ascii_lowercase();
    let mut start = 0;
    for word in actions::words(right) {
        let before = right[..start].to_ascii_lowercase();
        start += word.len();
        let after = right[start..].to_ascii_lowercase();

        if let Some(other) = written.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after))
            && !other.eq_ignore_ascii_case(word)
            && actions::is_verb(other)
        {
            return true;
        }
    }
    false
}
