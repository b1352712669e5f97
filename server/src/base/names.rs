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

    let wanted = words(written);
    let alike = candidates.into_iter().filter(|candidate| differ_by_a_word(&words(candidate), &wanted));
    alike.min_by_key(|name| name.len().abs_diff(written.len()))
}

/// Whether one name's words start or end the other's, and make at least half of its letters.
fn differ_by_a_word(left: &[String], right: &[String]) -> bool {
    let letters = |words: &[String]| words.iter().map(String::len).sum::<usize>();
    let (short, long) = if left.len() < right.len() { (left, right) } else { (right, left) };
    letters(short) >= 3 && letters(short) * 2 >= letters(long) && (long.starts_with(short) || long.ends_with(short))
}

/// Whether anyone would take `written` for `right` mistyped, and not for another name. Only that is worth a fix.
pub fn is_slip(written: &str, right: &str) -> bool {
    if same_but_for_casing(written, right) {
        return true;
    }
    // Digits tell names apart, as in `ipv4` and `ipv6`.
    let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    if digits(written) != digits(right) || slips(&squash(written), &squash(right)).is_none() {
        return false;
    }

    let written = words(written);
    let right = words(right);
    if written.len() == right.len() {
        return written.iter().zip(&right).all(|(written, right)| is_slip_in_word(written, right));
    }
    let adds_a_word = written.starts_with(&right) || right.starts_with(&written);
    !adds_a_word && strsim::osa_distance(&written.concat(), &right.concat()) == 1
}

/// The shorter a word is, the sooner a change makes another word of it.
fn is_slip_in_word(written: &str, right: &str) -> bool {
    let longest = written.len().max(right.len());
    let starts_alike = written.bytes().next() == right.bytes().next();
    match strsim::osa_distance(written, right) {
        0 => true,
        1 if replaces_one_letter(written, right) => longest >= 6 || (longest >= 4 && starts_alike),
        1 => longest >= 3 || written.len() == right.len(),
        2 => longest >= 9 && starts_alike,
        _ => false,
    }
}

fn replaces_one_letter(left: &str, right: &str) -> bool {
    strsim::hamming(left, right) == Ok(1)
}

/// The words of a name in lower case. One ends at `_`, `-`, or a capital after a small letter or digit.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(['_', '-']).filter(|part| !part.is_empty()) {
        let mut start = 0;
        for (at, pair) in part.as_bytes().windows(2).enumerate() {
            if !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase() {
                words.push(part[start..=at].to_ascii_lowercase());
                start = at + 1;
            }
        }
        words.push(part[start..].to_ascii_lowercase());
    }
    words
}

/// How many slips turn `written` into `candidate`, if few enough to be a mistake. Both are squashed.
pub fn slips(written: &str, candidate: &str) -> Option<usize> {
    let allowed = (written.len().min(candidate.len()) / 3).clamp(1, 3);
    if written.len().abs_diff(candidate.len()) > allowed || written.len() > LONGEST_NAME {
        return None;
    }

    let slips = strsim::osa_distance(written, candidate);
    let replaces_all = slips >= written.len().max(1);
    // Among very short names, such as `arn` and `urn`, one letter is all that tells them apart.
    let is_another_name = written.len() <= 3 && replaces_one_letter(written, candidate);
    if slips > allowed || replaces_all || is_another_name {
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
        assert_eq!(related("hostname", ["name", "dnsName"]), None);
        assert_eq!(related("arn", ["urn", "id"]), None);
    }

    #[test]
    fn a_slip_is_not_another_name() {
        let pairs = |text: &'static str| text.split_whitespace().map(|pair| pair.split_once('>').unwrap());

        let slips = "lenght>length nmae>name tag>tags pett>pet stak>stack bucketnam>bucketName vpcID>vpc_id \
                     cidrBlok>cidrBlock subnetId>subnetIds enviromnet>environment vpcDi>vpcId regiom>region";
        for (written, right) in pairs(slips) {
            assert!(is_slip(written, right), "{written} for {right}");
        }

        let others = "arn>urn hostname>name minSize>maxSize ingress>egress ipv4Cidr>ipv6Cidr subnetA>subnetB \
                      subnet>subnetA bucket1>bucket2 roleArn>roleUrn publicIp>publicId port>sort vpc>vpcId \
                      encryption>decryption enableLogging>disableLogging keyName>keyType";
        for (written, right) in pairs(others) {
            assert!(!is_slip(written, right), "{written} for {right}");
        }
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
