"""The well-known forms of text: how providers speak of each, and the samples that confirm it."""

from dataclasses import dataclass

UUID = "11111111-2222-4333-8444-555555555555"
ACCOUNT = "123456789012"
WORD = "example"


@dataclass(frozen=True)
class Form:
    # Found in an error that asks for it.
    words: str
    good: str | None
    # What validators are known to take as well. If one is taken, the format does not hold.
    others: tuple[str, ...]


# The first whose words are found is meant.
FORMATS = {
    "azure-id": Form(
        r"number of segments didn't match|Azure ID|scope prefix|(?:parse|parsing) .*\b(?:ID|[rR]esource [iI]d)\b",
        None,
        (WORD, "/", UUID),
    ),
    "arn": Form(
        r"invalid ARN|valid ARN|parsed as an ARN|arn: invalid prefix",
        f"arn:aws:iam::{ACCOUNT}:role/example",
        (WORD, ACCOUNT, "alias/example", "*"),
    ),
    "aws-account-id": Form(r"AWS [aA]ccount ID", ACCOUNT, (WORD, "self", "*")),
    "json-or-yaml": Form(r"invalid YAML", '{"a": "b"}', ("{a: b}",)),
    "json": Form(r"valid JSON|looking for beginning of value", '{"a": "b"}', (WORD, "a: b")),
    "base64": Form(r"[bB]ase-?64(?![a-z_\"])", "aGVsbG8=", ("a-_b", "aGVsbG8")),
    "uuid": Form(r"valid UUID", UUID, (WORD, UUID.replace("-", ""))),
    "timestamp": Form(r"RFC ?3339", "2030-01-02T03:04:05Z", ("2030-01-02", "2030-01-02T03:04:05", "03:04")),
    "go-duration": Form(r"time: invalid duration|parsed as a [dD]uration", "1h", ("1d", "5")),
    "iso-duration": Form(r"'P' period mark|ISO ?8601 [dD]uration", "PT15M", (WORD, "5")),
    "https-url": Form(r'url with schema of: "https"', "https://example.com/path", ("http://example.com/path",)),
    "url": Form(
        r"valid (?:url|URL)|path segment in URL|to have a host",
        "http://example.com/path",
        (WORD, "/path", "urn:example"),
    ),
}

# Errors about addresses are worded too loosely to tell the formats apart, so the samples alone decide.
ADDRESS = "address"
ADDRESS_WORDS = r"CIDR|\bIP(?:[vV][46])?\b"
IPV4 = "10.0.0.4"
IPV6 = "2001:db8::4"
CIDR_V4 = "10.0.0.0/24"
CIDR_V6 = "2001:db8::/56"
HOST_BITS = "10.0.0.4/24"
ADDRESS_SAMPLES = (IPV4, IPV6, CIDR_V4, CIDR_V6, HOST_BITS, "10.0.0.4-10.0.0.9", "*", WORD)

# The narrowest come first.
ADDRESS_FORMATS = {
    "ipv4": {IPV4},
    "ipv6": {IPV6},
    "ip": {IPV4, IPV6},
    "cidr-v4": {CIDR_V4, HOST_BITS},
    "cidr-v6": {CIDR_V6},
    "cidr": {CIDR_V4, CIDR_V6, HOST_BITS},
    "ip-or-cidr": {IPV4, IPV6, CIDR_V4, CIDR_V6, HOST_BITS},
}


def address_formats(taken: set[str], doubtful: set[str]) -> list[str]:
    """`doubtful` samples were refused for something other than their form, such as being private addresses."""
    possible = taken | (doubtful & ADDRESS_FORMATS["ip-or-cidr"])
    for name, samples in ADDRESS_FORMATS.items():
        if taken and possible <= samples:
            refuses_host_bits = name.startswith("cidr") and CIDR_V4 in taken and HOST_BITS not in taken
            return [name, "network"] if refuses_host_bits else [name]
    return []
