"""The regular expressions that Go, Python and Rust's `regex` crate all read alike."""

import re

PUNCTUATION = r"\\[-!\"#$%&'()*+,./:;=?@\[\\\]^_`{|}~]"
CHARACTER = rf"(?:[^\\\[\]-]|{PUNCTUATION}|\\[nrt])"
# Rust has nested classes and operators on them, and takes no `-` after `\w` but at the end.
CLASS = rf"\[\^?-?(?:{CHARACTER}(?:-{CHARACTER})?|\\[dsw])*+-?\]"
PORTABLE = re.compile(rf"(?:{CLASS}|{PUNCTUATION}|\\[dswSnrt]|\{{\d+(?:,\d*)?\}}|[^\\\[{{}}])*+")
# Rust's `\w` covers Unicode, so a long run of it is too large to compile.
LONGEST_WORD_RUN = 64
LONGEST_RUN = 1000


def is_portable(regex: str) -> bool:
    if not PORTABLE.fullmatch(regex) or re.search(r"&&|~~|\|\||\[\^?--|\[\^?\]|\(\?(?!:|i\))", regex):
        return False

    runs = sum(int(count) for count in re.findall(r"(\d+),?\}", regex))
    if runs > (LONGEST_WORD_RUN if r"\w" in regex else LONGEST_RUN):
        return False

    try:
        re.compile(regex)
    except re.error:
        return False
    return True
