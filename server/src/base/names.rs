//! Finding the name that was meant.

/// No one mistypes a longer name, and comparing two takes quadratic time.
pub(super) const LONGEST_NAME: usize = 200;

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = squash(written);
    if wanted.len() > LONGEST_NAME {
        return None;
    }
    let letters = Letters::of(written);
    let others = candidates.into_iter().filter(|&other| other != written && letters.are_near(Letters::of(other)));
    let ranked = others.filter_map(|candidate| Some((slips(&wanted, &squash(candidate))?, candidate)));
    let (_, name) = ranked.min()?;
    Some(name)
}

/// Which letters a name has, and how many. That tells most strangers apart, for far less than counting slips.
#[derive(Clone, Copy)]
pub struct Letters {
    /// A bit for each. Some share one.
    present: u64,
    count: usize,
}

impl Letters {
    pub fn of(name: &str) -> Self {
        let mut letters = Self { present: 0, count: 0 };
        for byte in squashed_bytes(name) {
            letters.present |= 1 << (if byte.is_ascii() { byte % 64 } else { 0 });
            letters.count += 1;
        }
        letters
    }

    /// A slip brings one new letter at most.
    pub fn are_near(self, other: Self) -> bool {
        let lacking = (self.present & !other.present).count_ones().max((other.present & !self.present).count_ones());
        self.count.abs_diff(other.count).max(lacking as usize) <= allowed_slips(self.count, other.count)
    }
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
    if !Letters::of(written).are_near(Letters::of(right)) {
        return false;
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
    let allowed = allowed_slips(written.len(), candidate.len());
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

fn allowed_slips(length: usize, other_length: usize) -> usize {
    (length.min(other_length) / 3).clamp(1, 3)
}

/// Whether two names differ at most in case, `_` and `-`.
pub fn same_but_for_casing(left: &str, right: &str) -> bool {
    squashed_bytes(left).eq(squashed_bytes(right))
}

/// `name` in lower case, without `_` and `-`.
pub fn squash(name: &str) -> String {
    let mut squashed = name.to_ascii_lowercase();
    squashed.retain(|found| !matches!(found, '_' | '-'));
    squashed
}

pub(super) fn squashed_bytes(name: &str) -> impl Iterator<Item = u8> {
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
        fn letters_rule_out_no_slip(written in "[a-dA_é]{0,12}", other in "[a-fB_è]{0,12}") {
            let is_near = written != other && slips(&squash(&written), &squash(&other)).is_some();
            prop_assert_eq!(nearest(&written, [other.as_str()]).is_some(), is_near);
        }
    }
}
