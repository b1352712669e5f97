import ipaddress
import re
import unittest
from collections.abc import Callable, Iterator
from typing import Any

from probe.patterns import is_portable

from .fake import Sent, lines_for


def judged(path: str, *checks: tuple[Callable[[Any], object], str], needs: Callable[..., bool] = all) -> list[str]:
    """The lines for an input that must pass all, or any, of the checks. Each has its complaint."""

    def validator(sent: Sent) -> Iterator[tuple[str, str, str]]:
        if path in sent and not needs(check(sent[path]) for check, _ in checks):
            yield from ((path, complaint, "") for check, complaint in checks if not check(sent[path]))

    return lines_for(validator)[1:]


def is_block(text: str, *, strict: bool = False) -> bool:
    try:
        ipaddress.IPv4Network(text, strict=strict)
    except ValueError:
        return False
    return "/" in text


ARN = (lambda text: text.startswith("arn:"), "invalid ARN")


class Enums(unittest.TestCase):
    def test_values_are_sorted_and_lose_the_empty_one(self) -> None:
        check = (lambda text: text in ("B b", "A", ""), 'to be one of ["B b" "A" ""]')
        self.assertEqual(judged("text", check), ['text enum ["A", "B b"]'])

    def test_case_is_tried(self) -> None:
        check = (lambda text: text.upper() == "A", 'to be one of ["A"]')
        self.assertEqual(judged("text", check), ['text enum-any-case ["A"]'])

    def test_a_list_that_was_split_wrongly_is_dropped(self) -> None:
        self.assertEqual(judged("text", (lambda text: text in ("A b", "C"), "Valid Values: [A b C]")), [])

    def test_a_list_with_an_alternative_is_dropped(self) -> None:
        self.assertEqual(judged("text", (lambda text: text == "A", 'to be one of ["A"]'), ARN, needs=any), [])

    def test_integers_are_listed_as_strings(self) -> None:
        self.assertEqual(judged("size", (lambda size: size in (1, 2), "to be one of [1 2]")), ['size enum ["1", "2"]'])


class Bounds(unittest.TestCase):
    def test_two_checks_make_one_range(self) -> None:
        least = (lambda size: size >= 1, "to be at least (1)")
        most = (lambda size: size <= 9, "to be at most (9)")
        self.assertEqual(judged("size", least, most), ["size range [1, 9]"])

    def test_a_range_that_quietly_takes_minus_one_is_dropped(self) -> None:
        self.assertEqual(judged("size", (lambda size: size == -1 or 1 <= size <= 9, "to be in the range (1 - 9)")), [])

    def test_prose_holds_only_at_the_edges_that_are_confirmed(self) -> None:
        check = (lambda text: 3 <= len(text) <= 25, "3 to 24 characters")
        self.assertEqual(judged("text", check), ["text length [3, null]"])

    def test_a_length_and_a_pattern_both_hold(self) -> None:
        length = (lambda text: len(text) <= 20, "string length must be at most 20")
        pattern = (lambda text: re.fullmatch("[b-z]+", text), 'must match regex "^[b-z]+$"')
        self.assertEqual(judged("text", length, pattern), ["text length [null, 20]", 'text pattern "^[b-z]+$"'])


class Formats(unittest.TestCase):
    def test_an_arn(self) -> None:
        self.assertEqual(judged("text", ARN), ['text format "arn"'])

    def test_an_arn_or_an_alias_is_dropped(self) -> None:
        self.assertEqual(judged("text", (lambda text: text.startswith(("arn:", "alias/")), "invalid ARN")), [])

    def test_samples_tell_the_kind_of_block(self) -> None:
        self.assertEqual(judged("text", (is_block, "CIDR")), ['text format "cidr-v4"'])
        self.assertEqual(
            judged("text", (lambda text: is_block(text, strict=True), "CIDR")),
            ['text format "cidr-v4"', 'text format "network"'],
        )

    def test_refusing_private_addresses_is_not_refusing_ipv4(self) -> None:
        address = (lambda text: re.fullmatch(r"[\d.]+|.*::4", text), "not an IP")
        public = (lambda text: text != "10.0.0.4", "is private")
        self.assertEqual(judged("text", address, public), ['text format "ip"'])

    def test_a_block_or_a_star_is_dropped(self) -> None:
        self.assertEqual(judged("text", (lambda text: text == "*" or is_block(text), "CIDR")), [])


class Patterns(unittest.TestCase):
    def test_only_what_rust_reads_as_go_does_is_kept(self) -> None:
        for regex in (r"^[a-z]([-a-z0-9]*[a-z0-9])?$", r"^[\w-]{1,36}$", r"(?:a|b)\.c"):
            self.assertTrue(is_portable(regex), regex)
        for regex in (r"[\w-.]", r"[a[b]", r"a{,3}", r"{a}", r"\w{1,512}", r"\<", r"[a&&b]", r"\p{L}", "(a"):
            self.assertFalse(is_portable(regex), regex)
