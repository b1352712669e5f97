//! Finding the name that was meant.

use foldhash::HashMap;

/// No one mistypes a longer name, and comparing two takes quadratic time.
const LONGEST_NAME: usize = 200;

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = squash(written);
    let others = candidates.into_iter().filter(|&candidate| candidate != written);
    let ranked = others.filter_map(|candidate| Some((slips(&wanted, &squash(candidate))?, candidate)));
    let (_, name) = ranked.min()?;
    Some(name)
}

/// As [`nearest`], or else a candidate that only adds or drops a word, such as `vpcId` for `vpc`.
pub fn related<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> Option<&'a str> {
    if let Some(name) = nearest(written, candidates.clone()) {
        return Some(name);
    }

    let wanted = squash(written);
    let alike = candidates.into_iter().filter(|candidate| differ_by_a_word(&squash(candidate), &wanted));
    alike.min_by_key(|name| name.len().abs_diff(written.len()))
}

/// Whether one name starts or ends the other, and makes at least half of it.
fn differ_by_a_word(left: &str, right: &str) -> bool {
    let (short, long) = if left.len() < right.len() { (left, right) } else { (right, left) };
    short.len() >= 3 && short.len() * 2 >= long.len() && (long.starts_with(short) || long.ends_with(short))
}

/// How many slips turn `written` into `candidate`, if few enough to be a mistake. Both are squashed.
pub fn slips(written: &str, candidate: &str) -> Option<usize> {
    let allowed = (written.len().min(candidate.len()) / 3).clamp(1, 3);
    if written.len().abs_diff(candidate.len()) > allowed || written.len() > LONGEST_NAME {
        return None;
    }

    let slips = strsim::osa_distance(written, candidate);
    let replaces_all = slips >= written.len().max(1);
    if slips > allowed || replaces_all {
        return None;
    }
    Some(slips)
}

/// Whether two names differ at most in case, `_` and `-`.
pub fn same_but_for_casing(left: &str, right: &str) -> bool {
    squashed_bytes(left).eq(squashed_bytes(right))
}

/// `name` in lower case, without `_` and `-`.
pub fn squash(name: &str) -> String {
    name.replace(['_', '-'], "").to_ascii_lowercase()
}

fn squashed_bytes(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}

pub fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        if let Some(first) = letters.next() {
            camel.push(first.to_ascii_uppercase());
            camel.push_str(letters.as_str());
        }
    }
    camel
}

/// Finds near names among many, in time that does not grow with their number.
pub struct NameIndex<'a> {
    names: Vec<&'a str>,
    /// Each name under each of its [`variants`]. Empty while there are few names.
    by_variant: HashMap<Vec<u8>, Vec<&'a str>>,
}

impl<'a> NameIndex<'a> {
    /// Up to this many names are simply compared one by one.
    const FEW: usize = 200;
    const TRIED_PER_VARIANT: usize = 8;

    pub fn new(names: Vec<&'a str>) -> Self {
        let mut by_variant = HashMap::<_, Vec<_>>::default();
        if names.len() > Self::FEW {
            for &name in &names {
                for variant in variants(name) {
                    by_variant.entry(variant).or_default().push(name);
                }
            }
        }
        Self { names, by_variant }
    }

    pub fn nearest(&self, written: &str, except: &str) -> Option<&'a str> {
        let is_other = |name: &&str| *name != except;
        if self.by_variant.is_empty() {
            return nearest(written, self.names.iter().copied().filter(is_other));
        }

        let groups = variants(written).filter_map(|variant| self.by_variant.get(&variant));
        let alike = groups.flat_map(|names| names.iter().take(Self::TRIED_PER_VARIANT));
        nearest(written, alike.copied().filter(is_other))
    }
}

/// The squashed name, and each form of it that lacks one byte. Names that are one slip apart share a variant.
fn variants(name: &str) -> impl Iterator<Item = Vec<u8>> {
    let bytes: Vec<u8> = squashed_bytes(name).take(LONGEST_NAME).collect();
    (0..=bytes.len()).map(move |gap| [&bytes[..gap], bytes.get(gap + 1..).unwrap_or_default()].concat())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn suggests_slips_but_not_strangers() {
        assert_eq!(nearest("lenght", ["prefix", "length"]), Some("length"));
        assert_eq!(nearest("x", ["y"]), None);
        assert_eq!(nearest("colour", ["prefix", "length"]), None);
        assert_eq!(related("vpc", ["vpcId", "tags"]), Some("vpcId"));
    }

    proptest! {
        #[test]
        fn a_large_index_finds_a_name_after_one_slip(name in "[a-y]{4,12}", at in 0..3_usize, slip in 0..4) {
            let mut written: Vec<char> = name.chars().collect();
            match slip {
                0 => written[at] = 'z',
                1 => written.insert(at, 'z'),
                2 => written.swap(at, at + 1),
                _ => _ = written.remove(at),
            }
            let written = String::from_iter(written);
            prop_assume!(written != name);

            let others: Vec<String> = (0..NameIndex::FEW).map(|number| number.to_string()).collect();
            let index = NameIndex::new(others.iter().chain([&name]).map(String::as_str).collect());
            prop_assert_eq!(index.nearest(&written, ""), Some(name.as_str()));
            prop_assert_eq!(index.nearest(&written, &name), None);
        }
    }
}
