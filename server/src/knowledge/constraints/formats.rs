//! The well-known forms of text.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ipnet::{IpNet, Ipv4Net, Ipv6Net};
use regex::Regex;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Arn,
    AwsAccountId,
    AzureId,
    Base64,
    Cidr,
    CidrV4,
    CidrV6,
    /// A CIDR block with no host bits.
    Network,
    Ip,
    Ipv4,
    Ipv6,
    IpOrCidr,
    Json,
    /// JSON, unless it does not start as JSON does.
    JsonOrYaml,
    GoDuration,
    IsoDuration,
    Quantity,
    Timestamp,
    Url,
    HttpsUrl,
    Uuid,
}

macro_rules! is_match {
    ($text:expr, $pattern:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a test uses every format"));
        PATTERN.is_match($text)
    }};
}

impl Format {
    /// JSON is not judged here, since a flaw in it must be found and named even where parts are unknown.
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::Arn => is_arn(text),
            Self::AwsAccountId => text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit()),
            Self::AzureId => text.trim_start_matches('/').contains('/'),
            Self::Base64 => BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).is_ok(),
            Self::Cidr => text.parse::<IpNet>().is_ok(),
            Self::CidrV4 => text.parse::<Ipv4Net>().is_ok(),
            Self::CidrV6 => text.parse::<Ipv6Net>().is_ok(),
            Self::Network => text.parse::<IpNet>().is_ok_and(|block| block == block.trunc()),
            Self::Ip => text.parse::<IpAddr>().is_ok(),
            Self::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
            Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Self::IpOrCidr => Self::Ip.accepts(text) || Self::Cidr.accepts(text),
            Self::Json | Self::JsonOrYaml => true,
            Self::GoDuration => is_match!(text, r"^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$"),
            Self::IsoDuration => is_match!(text, r"^-?P([0-9.,]+[YMWD])*(T([0-9.,]+[HMS])+)?$") && text.len() > 2,
            Self::Quantity => {
                is_match!(text, r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$")
            }
            Self::Timestamp => is_match!(
                text,
                r"^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.,][0-9]+)?(Z|[-+][0-9]{2}:[0-9]{2})$"
            ),
            Self::Url => is_match!(text, r"^[A-Za-z][A-Za-z0-9+.-]*://[^/ ]"),
            Self::HttpsUrl => Self::Url.accepts(text) && text.to_ascii_lowercase().starts_with("https:"),
            Self::Uuid => is_match!(text, r"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"),
        }
    }

    /// Whether a provider that asks for it can hardly come to take anything else.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Cidr | Self::Quantity)
    }

    /// Its name in a sentence.
    pub fn noun(self) -> &'static str {
        self.words().0
    }

    /// What to write.
    pub fn advice(self) -> String {
        match self {
            Self::Arn => {
                "write it as `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`, or refer to a resource's `arn`".into()
            }
            Self::Base64 => "encode it with `fn::toBase64`".into(),
            Self::Quantity => {
                "write a number and a suffix with no `B`, as in `500m` of a CPU, or `256Mi` or `4G` of memory".into()
            }
            _ => format!("write it as in `{}`", self.example()),
        }
    }

    fn example(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Arn => ("an ARN", "arn:aws:iam::123456789012:role/app"),
            Self::AwsAccountId => ("an account id of 12 digits", "123456789012"),
            Self::AzureId => ("an Azure resource id", "/subscriptions/ID/resourceGroups/NAME/providers/..."),
            Self::Base64 => ("Base64", "aGVsbG8="),
            Self::Cidr => ("a CIDR block", "10.0.0.0/16"),
            Self::CidrV4 => ("an IPv4 CIDR block", "10.0.0.0/16"),
            Self::CidrV6 => ("an IPv6 CIDR block", "2001:db8::/56"),
            Self::Network => ("a CIDR block that starts at its first address", "10.0.0.0/16"),
            Self::Ip => ("an IP address", "10.0.0.4"),
            Self::Ipv4 => ("an IPv4 address", "10.0.0.4"),
            Self::Ipv6 => ("an IPv6 address", "2001:db8::4"),
            Self::IpOrCidr => ("an IP address or a CIDR block", "10.0.0.0/16"),
            Self::Json => ("JSON", r#"{"key": "value"}"#),
            Self::JsonOrYaml => ("JSON or YAML", r#"{"key": "value"}"#),
            Self::GoDuration => ("a duration", "1h30m"),
            Self::IsoDuration => ("an ISO 8601 duration", "PT15M"),
            Self::Quantity => ("a quantity", "256Mi"),
            Self::Timestamp => ("an RFC 3339 time", "2030-01-02T03:04:05Z"),
            Self::Url => ("a URL", "https://example.com/path"),
            Self::HttpsUrl => ("an `https` URL", "https://example.com/path"),
            Self::Uuid => ("a UUID", "11111111-2222-4333-8444-555555555555"),
        }
    }
}

/// `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`
fn is_arn(text: &str) -> bool {
    let parts: Vec<&str> = text.splitn(6, ':').collect();
    matches!(parts[..], ["arn", partition, _, _, _, resource] if !partition.is_empty() && !resource.is_empty())
}

#[cfg(test)]
mod tests {
    use super::Format::*;

    #[test]
    fn each_format_takes_its_example_and_refuses_a_near_miss() {
        let misses = [
            (Arn, "arn:aws:iam:123456789012:role/app"),
            (AwsAccountId, "12345678901"),
            (AzureId, "my-group"),
            (Base64, "hello world"),
            (Cidr, "10.0.0.0/33"),
            (CidrV4, "::/0"),
            (CidrV6, "0.0.0.0/0"),
            (Network, "10.0.1.0/16"),
            (Ip, "10.0.0.256"),
            (Ipv4, "10.0.0"),
            (Ipv6, "10.0.0.4"),
            (IpOrCidr, "10.0.0/8"),
            (GoDuration, "1d"),
            (IsoDuration, "P15S"),
            (Quantity, "256MB"),
            (Timestamp, "2030-01-02 03:04"),
            (Url, "example.com/path"),
            (HttpsUrl, "http://example.com"),
            (Uuid, "11111111-2222-4333-8444"),
        ];
        for (format, miss) in misses {
            assert!(format.accepts(format.example()) && !format.accepts(miss), "{format:?}");
        }
    }
}
