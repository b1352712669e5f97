import unittest
from collections.abc import Iterator
from itertools import permutations
from unittest.mock import patch

from probe import table
from probe.evidence import Evidence
from probe.planning import separating
from probe.relations import EXACTLY_ONE, Relation, read_relations
from probe.survey import survey

from .fake import DISK, SCHEMA, TOKEN, Sent, Validator, answer, lines_for, thing

Errors = Iterator[tuple[str, str, str]]


def exactly_one(*paths: str) -> Validator:
    def validator(sent: Sent) -> Errors:
        count = sum(path in sent for path in paths)
        words = "only one of `{}` can" if count else "one of `{}` must"
        for path in paths:
            if count != 1 and ("." not in path or "disk" in sent):
                yield path, "Invalid combination", f'"{path}": {words.format(",".join(paths))}'

    return validator


def needs_image(sent: Sent) -> Errors:
    if "disk.0.kind" in sent and "disk.0.image" not in sent:
        yield "disk.0.kind", "Missing", '"disk.0.kind": all of `disk.0.image,disk.0.kind` must'


class Relations(unittest.TestCase):
    def test_what_a_conflict_hides_is_found(self) -> None:
        def validator(sent: Sent) -> Errors:
            rivals = [path for path in ("disk.0.kind", "size") if path in sent]
            if "text" in sent and rivals:
                yield "text", "Conflicting", f'"text": conflicts with {rivals[0]}'
            elif sent.get("text", "A") != "A":
                yield "text", 'to be one of ["A"]', ""
            if "size" in sent and "text" in sent:
                yield "size", "Conflicting", '"size": conflicts with text'

        self.assertEqual(
            lines_for(validator)[1:],
            [
                'disk.kind conflicts ["text"]',
                'size conflicts ["text"]',
                'text conflicts ["disk.kind", "size"]',
                'text enum ["A"]',
            ],
        )

    def test_a_relation_stands_under_the_nearest_object(self) -> None:
        self.assertEqual(lines_for(needs_image), [f"[{DISK}]", 'kind requires ["image"]'])

    def test_a_group(self) -> None:
        lines = lines_for(exactly_one("other_text", "text"))
        self.assertEqual(lines, [f"[{TOKEN}]", '. exactly-one-of ["otherText", "text"]'])

    def test_a_group_gives_way_to_an_input_that_is_newer_than_the_provider(self) -> None:
        properties = SCHEMA["resources"][TOKEN]["inputProperties"]
        with patch.dict(properties, textWo={"type": "string"}):
            lines = lines_for(exactly_one("size", "text"))
        self.assertEqual(lines[1:], ['. exactly-one-of ["size", "text"] {"when": {"textWo": [null]}}'])

    def test_none_is_needed_where_pulumi_fills_one_in(self) -> None:
        lines = lines_for(exactly_one("name", "text"))
        self.assertEqual(lines[1:], ['name conflicts ["text"]', 'text conflicts ["name"]'])

    def test_none_is_needed_where_pulumi_lacks_one(self) -> None:
        self.assertEqual(lines_for(exactly_one("text", "unbridged")), [])

    def test_a_group_that_a_probe_breaks_unpunished_is_dropped(self) -> None:
        def validator(sent: Sent) -> Errors:
            if "size" in sent:
                yield from exactly_one("other_text", "text")(sent)

        self.assertEqual(lines_for(validator), [])

    def test_a_type_keeps_only_what_holds_wherever_it_is_used(self) -> None:
        strict = survey([thing()], lambda requests: [answer(each, needs_image) for each in requests])
        self.assertEqual(len(table.sections(strict)[DISK]), 1)
        self.assertEqual(table.sections([*strict, Evidence(thing("p_lax"))])[DISK], set())

    def test_a_relative_list_gains_its_declarer(self) -> None:
        found = read_relations("one (and only one) of [disk.kind.<.image]", ("disk",))
        self.assertEqual(found, [Relation(EXACTLY_ONE, ("disk",), (("disk", "image"), ("disk", "kind")))])

    def test_few_subsets_part_every_pair(self) -> None:
        paths: list[tuple[str, ...]] = [(str(number),) for number in range(20)]
        subsets = separating(paths)

        self.assertEqual(len(subsets), 6)
        for one, other in permutations(paths, 2):
            self.assertTrue(any(one in each and other not in each for each in subsets))
