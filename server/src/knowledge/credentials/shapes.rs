//! Credentials that their shape gives away, in any text.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, Match, MatchKind};

use super::stands_in_for_secret;

const PEM_START: &str = "-----BEGIN ";
const BEFORE_AUTHORITY: &str = "://";

pub struct ShapedCredential {
    /// The secret part of the text.
    pub range: Range<usize>,
    pub noun: &'static str,
    /// Whether prose could have the same shape, as an example of a URL does.
    pub may_be_example: bool,
}

/// In the order of the text, and apart from each other.
pub fn find_by_shape(text: &str) -> Vec<ShapedCredential> {
    static MARKS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let marks = KEYS.iter().map(|shape| shape.prefix).chain([PEM_START, BEFORE_AUTHORITY]);
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).match_kind(MatchKind::LeftmostFirst);
        builder.build(marks).expect("the marks are few")
    });

    let mut found = Vec::new();
    let mut from = 0;
    while let Some(mark) = MARKS.find(Input::new(text).range(from..)) {
        found.extend(credential_at(text, mark));
        from = mark.start() + 1;
    }

    found.sort_by_key(|credential| credential.range.start);
    found.dedup_by(|later, kept| {
        let overlaps = later.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(later.range.end);
        }
        overlaps
    });
    found
}

fn credential_at(text: &str, mark: Match) -> Option<ShapedCredential> {
    let (range, noun, may_be_example) = match KEYS.get(mark.pattern().as_usize()) {
        Some(shape) => (shape.key_at(text, mark.start())?, shape.noun, false),
        None if &text[mark.range()] == PEM_START => (private_key_at(text, mark.start())?, "a private key", false),
        None => (url_password_at(text, mark.end())?, "a password in a URL", true),
    };
    Some(ShapedCredential { range, noun, may_be_example })
}

/// A key that its issuer starts with a prefix.
struct KeyShape {
    prefix: &'static str,
    /// What follows it has letters, digits and these.
    symbols: &'static str,
    shortest: usize,
    longest: usize,
    noun: &'static str,
}

const fn key(prefix: &'static str, symbols: &'static str, lengths: [usize; 2], noun: &'static str) -> KeyShape {
    KeyShape { prefix, symbols, shortest: lengths[0], longest: lengths[1], noun }
}

const KEYS: [KeyShape; 35] = [
    key("AKIA", "", [16, 16], "an AWS access key"),
    key("ASIA", "", [16, 16], "an AWS access key"),
    key("AccountKey=", "+/=", [86, 88], "an Azure account's key"),
    key("SharedAccessKey=", "+/=", [43, 44], "an Azure shared access key"),
    key("AIza", "_-", [35, 35], "a Google API key"),
    key("GOCSPX-", "_-", [28, 28], "a Google client secret"),
    key("ya29.", "_-.", [50, 2048], "a Google access token"),
    key("ghp_", "", [30, 255], "a GitHub token"),
    key("gho_", "", [30, 255], "a GitHub token"),
    key("ghu_", "", [30, 255], "a GitHub token"),
    key("ghs_", "", [30, 255], "a GitHub token"),
    key("ghr_", "", [30, 255], "a GitHub token"),
    key("github_pat_", "_", [50, 255], "a GitHub token"),
    key("glpat-", "_-.", [20, 255], "a GitLab token"),
    key("glrt-", "_-.", [20, 255], "a GitLab token"),
    key("gldt-", "_-.", [20, 255], "a GitLab token"),
    key("xoxb-", "-", [20, 255], "a Slack token"),
    key("xoxp-", "-", [20, 255], "a Slack token"),
    key("xapp-", "-", [40, 255], "a Slack token"),
    key("hooks.slack.com/services/", "/", [40, 80], "a Slack webhook's secret"),
    key("sk_live_", "", [16, 255], "a Stripe key"),
    key("rk_live_", "", [16, 255], "a Stripe key"),
    key("whsec_", "", [32, 255], "a webhook's signing secret"),
    key("pul-", "", [40, 40], "a Pulumi access token"),
    key("dop_v1_", "", [64, 64], "a DigitalOcean token"),
    key("dckr_pat_", "_-", [27, 64], "a Docker Hub token"),
    key("npm_", "", [36, 36], "an npm token"),
    key("pypi-AgE", "_-", [50, 1024], "a PyPI token"),
    key("hvs.", "_-", [24, 255], "a Vault token"),
    key("SG.", "_-.", [66, 66], "a SendGrid key"),
    key("sk-ant-", "_-", [80, 255], "an Anthropic key"),
    key("sk-proj-", "_-", [80, 255], "an OpenAI key"),
    key("tskey-", "-", [30, 255], "a Tailscale key"),
    key("glsa_", "_", [41, 41], "a Grafana token"),
    key("AGE-SECRET-KEY-1", "", [58, 58], "an age key"),
];

impl KeyShape {
    fn key_at(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let before = &text[..start];
        if before.ends_with(|last: char| last.is_ascii_alphanumeric()) && !before.ends_with("\\n") {
            return None;
        }

        let rest = &text[start + self.prefix.len()..];
        let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || self.symbols.as_bytes().contains(byte);
        let length = rest.bytes().take(self.longest + 1).take_while(is_in_key).count();
        let body = rest[..length].trim_end_matches('.');
        if !(self.shortest..=self.longest).contains(&body.len()) || !is_issued(body) {
            return None;
        }
        Some(start..start + self.prefix.len() + body.len())
    }
}

/// Whether the body of a key is neither words, nor a filler, nor an example from its issuer's docs.
fn is_issued(body: &str) -> bool {
    /// The last is how the key of Azure's storage emulator starts.
    const FILLERS: [&str; 7] = ["example", "xxxxxx", "00000000", "redacted", "placeholder", "changeme", "eby8vdm02xno"];

    let lower = body.to_ascii_lowercase();
    let is_words = lower == body && !body.contains(|found: char| found.is_ascii_digit());
    let is_repeated = body.bytes().all(|byte| Some(byte) == body.bytes().next());
    !is_words && !is_repeated && !lower.starts_with("your") && !FILLERS.iter().any(|filler| lower.contains(filler))
}

/// The body of the PEM block that starts here.
fn private_key_at(text: &str, start: usize) -> Option<Range<usize>> {
    const DASHES: &str = "-----";
    const SHORTEST_LINE: usize = 32;

    let (label, rest) = text[start + DASHES.len()..].split_once(DASHES)?;
    if !label.ends_with("PRIVATE KEY") && !label.ends_with("PRIVATE KEY BLOCK") {
        return None;
    }
    let is_base64 = |found: char| found.is_ascii_alphanumeric() || "+/=".contains(found);
    let body = match rest.split_once(DASHES) {
        Some((body, after)) if after.starts_with("END") => body,
        _ => rest.split(|found: char| !is_base64(found) && !found.is_whitespace() && found != '\\').next()?,
    };

    // A script may write the first and last line around a variable or a path.
    let is_encoded = |line: &str| {
        line.len() >= SHORTEST_LINE && line.contains(char::is_uppercase) && !line.starts_with('/') && is_issued(line)
    };
    if !body.split(|found| !is_base64(found)).any(is_encoded) {
        return None;
    }
    let first = text.len() - rest.len() + (body.len() - body.trim_start().len());
    Some(first..first + body.trim().len())
}

/// The password of the URL whose authority starts here.
fn url_password_at(text: &str, start: usize) -> Option<Range<usize>> {
    let authority = text[start..].split(|found: char| found.is_whitespace() || "/?\"'`\\".contains(found)).next()?;
    let (user, host) = authority.rsplit_once('@')?;
    // A reference may hold a colon, and a password that holds a reference is not written out.
    let written = user.rsplit('}').next()?;
    let (_, password) = written.split_once(':')?;

    // An image is pinned as `name:tag@sha256:...`, and JDBC puts `;user=name@server` after a port.
    let is_port = password.split([';', ',']).next().is_some_and(|port| port != password && port.parse::<u16>().is_ok());
    if host.is_empty() || host.starts_with("sha256:") || is_port || stands_in_for_password(password) {
        return None;
    }
    let end = start + user.len();
    Some(end - password.len()..end)
}

fn stands_in_for_password(password: &str) -> bool {
    const WORDS: [&str; 12] = [
        "password",
        "passwd",
        "pass",
        "pwd",
        "pw",
        "secret",
        "token",
        "changeme",
        "mypassword",
        "example",
        "redacted",
        "x-oauth-basic",
    ];
    let is_variable = password.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_filler = password.chars().all(|found| "*x.".contains(found));
    stands_in_for_secret(password)
        || is_variable
        || is_filler
        || matches!(password, "%s" | "%v")
        || password.starts_with(['[', '{', '<'])
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(password))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(text: &str) -> Vec<&str> {
        find_by_shape(text).into_iter().map(|credential| &text[credential.range]).collect()
    }

    #[test]
    fn finds_each_sort_of_key_inside_a_text() {
        for shape in &KEYS {
            let key = format!("{}{}", shape.prefix, &"Q7".repeat(shape.shortest)[..shape.shortest]);
            assert_eq!(secrets(&format!("é --key {key}; exit")), [&key]);
            assert_eq!(secrets(&format!("x{key}")), [""; 0]);
        }
    }

    #[test]
    fn finds_the_body_of_a_private_key_even_if_it_is_cut_short() {
        let body = "Q7q".repeat(20);
        let start = format!("-----BEGIN RSA {}-----", "PRIVATE KEY");
        assert_eq!(secrets(&format!("{start}\n{body}\n-----END")), [&body]);
        assert_eq!(secrets(&format!("\"{start}\n{body}\"")), [&body]);
        assert_eq!(secrets(&format!("{start}\n${{body}}\n-----END")), [""; 0]);
    }

    #[test]
    fn a_token_in_a_url_is_one_credential() {
        let token = format!("ghp_{}", "Q7q".repeat(12));
        assert_eq!(secrets(&format!("https://ci:{token}@example.com/a")), [&token]);
        assert_eq!(secrets("amqp://${app:user}:p@ss1@host"), ["p@ss1"]);
    }

    #[test]
    fn passes_over_what_only_looks_alike() {
        for text in [
            "AKIAIOSFODNN7EXAMPLE",
            "xoxb-the-token-of-the-release-bot",
            "postgres://app:${app:password}@db",
            "postgres://app:$PASSWORD@db",
            "postgres://user:password@db",
            "https://example.com:8443/a@b",
            "docker://alpine:3.20@sha256:abc",
            "sqlserver://db:1433;user=app@db",
        ] {
            assert_eq!(secrets(text), [""; 0], "{text}");
        }
    }
}
