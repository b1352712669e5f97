//! Finding the name that was meant.

fn squashed(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}

/// Whether two names differ at most in case, `_` and `-`.
pub fn same_but_for_casing(left: &str, right: &str) -> bool {
    squashed(left).eq(squashed(right))
}

pub fn squash(name: &str) -> String {
    name.replace(['_', '-'], "").to_ascii_lowercase()
}

/// How many slips turn `written` into `candidate`, if few enough to be a mistake. Both are squashed.
pub fn slips(written: &str, candidate: &str) -> Option<usize> {
    const LONGEST_NAME: usize = 200;
    let allowed = (written.len().min(candidate.len()) / 3).clamp(1, 3);
    if written.len().abs_diff(candidate.len()) > allowed || written.len() > LONGEST_NAME {
        return None;
    }
    let slips = strsim::osa_distance(written, candidate);
    (slips <= allowed && slips < written.len().max(1)).then_some(slips)
}

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = squash(written);
    let others = candidates.into_iter().filter(|&candidate| candidate != written);
    others.filter_map(|candidate| Some((slips(&wanted, &squash(candidate))?, candidate))).min().map(|(_, name)| name)
}

/// As [`nearest`], or else a candidate that only adds or drops a word, such as `vpcId` for `vpc`.
pub fn related<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let wanted = squash(written);
    let shares_a_word = |candidate: &&str| {
        let candidate = squash(candidate);
        let (short, long) = if candidate.len() < wanted.len() { (&candidate, &wanted) } else { (&wanted, &candidate) };
        short.len() >= 3 && short.len() * 2 >= long.len() && (long.starts_with(short) || long.ends_with(short))
    };
    nearest(written, candidates.clone())
        .or_else(|| candidates.into_iter().filter(shares_a_word).min_by_key(|name| name.len().abs_diff(written.len())))
}

/// Finds near names among many, in time that does not grow with their number.
pub struct NameIndex<'a> {
    names: Vec<&'a str>,
    /// Under each squashed name, and each form of it that lacks one byte. Empty while there are few names.
    by_variant: foldhash::HashMap<Vec<u8>, Vec<&'a str>>,
}

impl<'a> NameIndex<'a> {
    const FEW: usize = 200;

    pub fn new(names: Vec<&'a str>) -> Self {
        let mut by_variant = foldhash::HashMap::<_, Vec<_>>::default();
        for &name in names.iter().filter(|_| names.len() > Self::FEW) {
            Self::variants(name).for_each(|variant| by_variant.entry(variant).or_default().push(name));
        }
        Self { names, by_variant }
    }

    fn variants(name: &str) -> impl Iterator<Item = Vec<u8>> {
        let bytes: Vec<u8> = squashed(name).take(Self::FEW).collect();
        (0..=bytes.len()).map(move |gap| [&bytes[..gap], bytes.get(gap + 1..).unwrap_or_default()].concat())
    }

    pub fn nearest(&self, written: &str, except: &str) -> Option<&'a str> {
        let is_other = |name: &&str| *name != except;
        if self.by_variant.is_empty() {
            return nearest(written, self.names.iter().copied().filter(is_other));
        }
        let alike = Self::variants(written)
            .filter_map(|variant| self.by_variant.get(&variant))
            .flat_map(|names| names.iter().take(8));
        nearest(written, alike.copied().filter(is_other))
    }
}

pub fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut camel, word| {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel + letters.as_str()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_slips_but_not_strangers() {
        assert_eq!(nearest("lenght", ["prefix", "length"]), Some("length"));
        assert_eq!(nearest("x", ["y"]), None);
        assert_eq!(nearest("colour", ["prefix", "length"]), None);
        assert_eq!(related("vpc", ["vpcId", "tags"]), Some("vpcId"));
    }
}
