"""Reads the errors about which inputs go together."""

import re
from dataclasses import dataclass
from itertools import combinations

from .model import Path

CONFLICTS = "conflicts"
REQUIRES = "requires"
AT_LEAST_ONE = "at-least-one-of"
EXACTLY_ONE = "exactly-one-of"


@dataclass(frozen=True, order=True)
class Relation:
    kind: str
    # It holds while this is set: an input, or for a group, the object whose input declares it.
    subject: Path
    members: tuple[Path, ...]

    def is_broken_by(self, present: frozenset[Path]) -> bool:
        if self.subject and self.subject not in present:
            return False

        count = sum(member in present for member in self.members)
        if self.kind == CONFLICTS:
            return count > 0
        if self.kind == REQUIRES:
            return count < len(self.members)
        return count == 0 or (self.kind == EXACTLY_ONE and count > 1)

    def inputs(self) -> tuple[Path, ...]:
        return (self.subject, *self.members) if self.kind in (CONFLICTS, REQUIRES) else self.members

    def rivals(self) -> list[tuple[Path, Path]]:
        """The pairs that may not be set together."""
        return list(combinations(self.inputs(), 2)) if self.kind in (CONFLICTS, EXACTLY_ONE) else []


# The older plugin SDK names the input first, and checks nothing at or below it after such an error.
SDK_SUBJECT = re.compile(r'"([\w.]+)": (?=conflicts with|(?:all|one|only one) of `)')


def hidden_by(text: str) -> Path | None:
    """The input whose other errors this one hides."""
    match = SDK_SUBJECT.search(text)
    return read_path(match[1]) if match else None


def read_relations(text: str, located: Path) -> list[Relation]:
    """`text` has no indices in brackets, and `located` is the input on the error's line."""
    if subject := hidden_by(text):
        return read_sdk(text, subject)

    if match := re.search(r'Attribute "(\S+)" (cannot|must) be specified when "(\S+)" is specified', text):
        return pairs(CONFLICTS if match[2] == "cannot" else REQUIRES, read_path(match[3]), read_paths(match[1]))

    if match := re.search(r"attributes (cannot|must) be configured together: \[(.*?)\]", text):
        members = read_paths(match[2])
        kind = CONFLICTS if match[1] == "cannot" else REQUIRES
        return [each for member in members for each in pairs(kind, member, members)]

    if match := re.search(r"(Exactly|At least) one of these attributes must be configured: \[(.*?)\]", text):
        return [Relation(EXACTLY_ONE if match[1] == "Exactly" else AT_LEAST_ONE, (), read_paths(match[2]))]

    if match := re.search(r"(\(and only one\)|At least one attribute out) of \[(.*?)\]", text):
        return read_framework_group(AT_LEAST_ONE if "least" in match[1] else EXACTLY_ONE, match[2], located)
    return []


def read_sdk(text: str, subject: Path) -> list[Relation]:
    if match := re.search(r"conflicts with ([\w.]+)", text):
        return pairs(CONFLICTS, subject, read_paths(match[1]))

    members = read_paths(text.split("`")[1])
    if "all of `" in text:
        return pairs(REQUIRES, subject, members)

    # The two kinds of group have the same words for "none is set", under different summaries.
    return [Relation(EXACTLY_ONE if "Invalid combination" in text else AT_LEAST_ONE, subject[:-1], members)]


def read_framework_group(kind: str, listed: str, located: Path) -> list[Relation]:
    """The list may leave out the input that declares the group."""
    relative = re.search(r"([\w.]+)\.<", listed)
    declarer = read_path(relative[1]) if relative else located
    members = set(read_paths(listed))
    if not relative and all(member[: len(declarer)] == declarer != member for member in members):
        # The error is on the object, so the declarer is not set and cannot be told.
        return []
    return [Relation(kind, declarer[:-1], tuple(sorted(members | {declarer})))]


def pairs(kind: str, subject: Path, others: tuple[Path, ...]) -> list[Relation]:
    return [Relation(kind, subject, (other,)) for other in others if other != subject]


def read_paths(text: str) -> tuple[Path, ...]:
    return tuple(sorted({read_path(each.strip()) for each in text.split(",")}))


def read_path(text: str) -> Path:
    """Leaves out indices. `<` is a step up."""
    steps: list[str] = []
    for step in text.split("."):
        if step == "<":
            steps = steps[:-1]
        elif not step.isdigit():
            steps.append(step)
    return tuple(steps)
