"""Reads what an error about one value claims. A claim is a guess until `judging` has confirmed it."""

import json
import re
from dataclasses import dataclass

from .formats import ADDRESS, ADDRESS_WORDS, FORMATS

Number = int | float


@dataclass(frozen=True)
class OneOf:
    values: tuple[str, ...]
    # Unquoted values may have been split at a space.
    is_quoted: bool


@dataclass(frozen=True)
class Bounds:
    # `range`, `length` or `items`.
    kind: str
    least: Number | None
    most: Number | None
    # False for prose, which may be off by one or plain wrong.
    is_exact: bool


@dataclass(frozen=True)
class Format:
    name: str


@dataclass(frozen=True)
class Pattern:
    regex: str


@dataclass(frozen=True)
class Unread:
    text: str


Claim = OneOf | Bounds | Format | Pattern | Unread

QUOTED = r'"(?:[^"\\]|\\.)*"'
LIST = re.compile(
    rf"(?:to be one of|must be one of:?|Valid Values(?: are)?:|expected one of:?) \[((?:{QUOTED} ?)+|[^\]\"]+)\]",
    re.IGNORECASE,
)
REGEX = re.compile(rf"(?:match (?:regexp?|regular expression):? |restrictions \()(?:({QUOTED})|'(.*)', got)")
LEAST = r"(?P<least>-?\d+(?:\.\d+)?)"
MOST = r"(?P<most>-?\d+(?:\.\d+)?)"

# The wording of the validators that come with Terraform's libraries.
EXACT_BOUNDS = [
    ("length", rf"expected length of \S+ to be in the range \({LEAST} - {MOST}\)"),
    ("length", rf"(?:string length|character count) must be between {LEAST} and {MOST}"),
    ("length", rf"(?:string length|character count) must be at least {LEAST}"),
    ("length", rf"(?:string length|character count) must be at most {MOST}"),
    ("items", rf"supports {MOST} item maximum"),
    ("items", rf"requires {LEAST} item minimum"),
    ("items", rf"must contain at least {LEAST} elements and at most {MOST} elements"),
    ("items", rf"must contain at least {LEAST} elements"),
    ("items", rf"must contain at most {MOST} elements"),
    ("range", rf"to be in the range \({LEAST} - {MOST}\)"),
    ("range", rf"to be at least \({LEAST}\)"),
    ("range", rf"to be at most \({MOST}\)"),
    ("range", rf"value must be between {LEAST} and {MOST}, got"),
    ("range", rf"value must be at least {LEAST}, got"),
    ("range", rf"value must be at most {MOST}, got"),
]
PROSE_BOUNDS = [
    ("length", rf"{LEAST} ?(?:and|to|-) ?{MOST} (?:\w+ )?char"),
    ("length", rf"(?:longer than|more than|greater than|up to|exceed|at most|maximum of) {MOST} char"),
    ("length", rf"{MOST} characters or (?:less|fewer)"),
    ("length", rf"(?:shorter than|less than|fewer than|at least) {LEAST} char"),
    ("range", rf"(?:between|from|range) [(\[]?{LEAST} ?(?:and|to|-|,) ?{MOST}"),
    ("range", rf"(?:minimum of|at least|lower than|less than) {LEAST}"),
    ("range", rf"(?:maximum of|at most|higher than|greater than|more than) {MOST}"),
]


def read_claim(text: str) -> Claim | None:
    """None if the error only says that the value could also have been empty."""
    if "to be an empty string" in text:
        return None

    return (
        read_list(text)
        or read_bounds(text, EXACT_BOUNDS, is_exact=True)
        or read_pattern(text)
        or read_format(text)
        or read_bounds(text, PROSE_BOUNDS, is_exact=False)
        or read_port(text)
        or Unread(text[:80])
    )


def read_list(text: str) -> OneOf | None:
    match = LIST.search(text)
    if not match:
        return None
    if not match[1].startswith('"'):
        return OneOf(tuple(match[1].split()), is_quoted=False)

    values = [unquote(each) for each in re.findall(QUOTED, match[1])]
    # Some versions of the plugin framework quote twice.
    values = [unquote(each) if re.fullmatch(QUOTED, each) else each for each in values]
    return OneOf(tuple(each for each in values if each), is_quoted=True)


def read_bounds(text: str, wordings: list[tuple[str, str]], *, is_exact: bool) -> Bounds | None:
    for kind, wording in wordings:
        if match := re.search(wording, text):
            found = match.groupdict()
            return Bounds(kind, number(found.get("least")), number(found.get("most")), is_exact)
    return None


def read_port(text: str) -> Bounds | None:
    if "valid port number" not in text:
        return None
    return Bounds("range", 0 if "or 0" in text else 1, 65535, is_exact=False)


def read_pattern(text: str) -> Pattern | None:
    match = REGEX.search(text)
    if not match:
        return None
    return Pattern(unquote(match[1]) if match[1] else match[2])


def read_format(text: str) -> Format | None:
    for name, form in FORMATS.items():
        if re.search(form.words, text):
            return Format(name)
    return Format(ADDRESS) if re.search(ADDRESS_WORDS, text) else None


def number(text: str | None) -> Number | None:
    if text is None:
        return None
    whole, _, fraction = text.partition(".")
    return float(text) if fraction.strip("0") else int(whole)


def unquote(text: str) -> str:
    """Go's quoting is JSON's, but for a few rare escapes, which are left as they are."""
    try:
        return str(json.loads(text))
    except ValueError:
        return text[1:-1]
