//! Telling a slip for a listed value from a value that the list may not have yet.

/// Words this short are too close to each other for an edit to be a slip.
const SHORTEST_MISTYPED: usize = 5;

/// The value that differs only in case or separators.
pub fn respelling<'a>(written: &str, values: &[&'a str]) -> Option<&'a str> {
    let wanted = bare(written);
    values.iter().copied().find(|value| !wanted.is_empty() && bare(value) == wanted && digits(value) == digits(written))
}

/// The value that is one swap or edit away. Digits tell values apart, so the slip must be in a word without any.
pub fn typo<'a>(written: &str, values: &[&'a str]) -> Option<&'a str> {
    let has_digits = written.contains(|found: char| found.is_ascii_digit());
    let is_meant = |value: &&str| {
        if !has_digits {
            return is_typo(written, value);
        }
        // `m9.xlarge` beside `m9.large` is another value, if the list has `xlarge` anywhere.
        only_other_word(written, value).is_some_and(|(word, right)| {
            is_typo(word, right) && !values.iter().any(|value| words(value).any(|known| known == word))
        })
    };
    values.iter().copied().find(is_meant)
}

/// The value that is the written one after a prefix that all have, as `db.` in `db.t4g.micro`.
pub fn lacks_prefix<'a>(written: &str, values: &[&'a str]) -> Option<&'a str> {
    let meant = values.iter().copied().find(|value| value.len() > written.len() && value.ends_with(written))?;
    let prefix = &meant[..meant.len() - written.len()];
    let is_common = prefix.ends_with(is_separator) && values.iter().all(|value| value.starts_with(prefix));
    if is_common && values.len() > 2 { Some(meant) } else { None }
}

/// The value that is the written one without a word of the property's name, as `Managed` for `ManagedDomain`.
pub fn repeats_name<'a>(written: &str, property: &str, values: &[&'a str]) -> Option<&'a str> {
    let name = property.to_ascii_lowercase();
    values.iter().copied().find(|value| {
        let added = bare(written.strip_prefix(value).unwrap_or_default());
        !value.is_empty() && added.len() >= SHORTEST_MISTYPED && (name.starts_with(&added) || name.ends_with(&added))
    })
}

fn is_typo(written: &str, right: &str) -> bool {
    if written.len().abs_diff(right.len()) > 1 || right.contains(|found: char| found.is_ascii_digit()) {
        return false;
    }
    let is_swap = || strsim::levenshtein(written, right) == 2;
    strsim::osa_distance(written, right) == 1 && (is_swap() || written.len().max(right.len()) >= SHORTEST_MISTYPED)
}

/// The one word in which two values differ, from each.
fn only_other_word<'a>(left: &'a str, right: &'a str) -> Option<(&'a str, &'a str)> {
    if left.len().abs_diff(right.len()) > 1 || words(left).count() != words(right).count() {
        return None;
    }
    let mut unlike = words(left).zip(words(right)).filter(|(left, right)| left != right);
    let only = unlike.next().filter(|(word, _)| !word.contains(|found: char| found.is_ascii_digit()));
    if unlike.next().is_none() { only } else { None }
}

fn words(value: &str) -> impl Iterator<Item = &str> {
    value.split(is_separator)
}

/// The runs of digits, so that `1.10` is not `11.0`.
fn digits(value: &str) -> Vec<&str> {
    value.split(|found: char| !found.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

fn bare(value: &str) -> String {
    value.replace(is_separator, "").to_ascii_lowercase()
}

fn is_separator(found: char) -> bool {
    matches!(found, '_' | '-' | '.' | ' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_value_is_no_slip() {
        let values = ["ap-east-1", "m7g.large", "m5.xlarge", "t3.micro", "tcp", "1.10"];
        for newer in ["ap-east-2", "m7gd.large", "m7g.xlarge", "t4.micro", "tls", "ucp", "11.0"] {
            assert_eq!(typo(newer, &values).or(respelling(newer, &values)), None, "{newer}");
        }
    }

    #[test]
    fn slips_lead_to_the_value_that_was_meant() {
        let values = ["eu-west-1", "t3.micro", "tcp", "DISABLED"];
        for (written, right) in [("t3.mirco", "t3.micro"), ("tpc", "tcp"), ("DISABLD", "DISABLED")] {
            assert_eq!(typo(written, &values), Some(right));
        }
        assert_eq!(respelling("eu-west1", &values), Some("eu-west-1"));
        assert_eq!(lacks_prefix("t3.micro", &["db.m5.large", "db.t3.micro", "db.t3.small"]), Some("db.t3.micro"));
        assert_eq!(repeats_name("ManagedDomain", "domainManagement", &["Managed"]), Some("Managed"));
        assert_eq!(repeats_name("PremiumPlus", "tier", &["Premium"]), None);
    }
}
