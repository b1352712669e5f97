"""What the probes of one resource have shown so far."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from .claims import Claim, Unread, read_claim
from .config import Config, Value
from .model import Path, Resource, is_within, lineage
from .relations import Relation, hidden_by, read_path, read_relations
from .tofu import Diagnostic

INDEX = re.compile(r"(?<=\w)\[(?:\d+|\*|Value\(.*?\))\]")
DOTTED = re.compile(r"\w+(?:\.\w+)+")
# Summaries of errors that are not about a value.
COMBINATIONS = ("Missing", "Invalid Attribute Combination", "Invalid combination", "Conflicting")
# Below this depth, the SDK can put an error on the line of a sibling.
TRUSTED_DEPTH = 3

# The claims of the errors that each value drew. None at all means that it was taken.
Trials = dict[Value, frozenset[Claim]]


@dataclass(frozen=True)
class Combination:
    """Inputs that were sent together."""

    present: frozenset[Path]
    # Those that some error about a relation named.
    blamed: frozenset[Path]
    hidden: frozenset[Path]


class Evidence:
    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self.trials: dict[Path, Trials] = defaultdict(dict)
        self.relations: set[Relation] = set()
        self.combinations: set[Combination] = set()
        self.rivals: dict[Path, set[Path]] = defaultdict(set)

    def record(self, config: Config, errors: list[Diagnostic]) -> None:
        claims: dict[Path, set[Claim]] = defaultdict(set)
        hidden: set[Path] = set()
        blamed: set[Path] = set()
        unplaced = Counter[str]()
        for error in errors:
            text = INDEX.sub("", f"{error.summary} {error.detail}")
            located = config.paths[error.line] if 0 <= error.line < len(config.paths) else ()
            if path := hidden_by(text):
                hidden.add(path)

            if error.summary.startswith(COMBINATIONS):
                for relation in read_relations(text, located):
                    blamed.update(relation.inputs())
                    self.add_relation(relation)
            elif (path := culprit(config, text, located)) and (claim := read_claim(less_value(text))):
                claims[path].add(claim)
            else:
                unplaced[text] += 1

        for text, count in unplaced.items():
            for path in namesakes(config, text, count):
                claims[path].add(read_claim(text) or Unread(text))

        self.combinations.add(Combination(frozenset(config.sent), frozenset(blamed), frozenset(hidden)))
        for path, value in config.sent.items():
            if hidden.isdisjoint(lineage(path)):
                trials = self.trials[path]
                trials[value] = trials.get(value, frozenset()).union(claims[path])

    def add_relation(self, relation: Relation) -> None:
        self.relations.add(relation)
        for one, other in relation.rivals():
            self.rivals[one].add(other)
            self.rivals[other].add(one)

    def confirmed_relations(self) -> list[Relation]:
        """Those that no probe broke without drawing an error."""
        return sorted(each for each in self.relations if not any(refutes(sent, each) for sent in self.combinations))


def refutes(sent: Combination, relation: Relation) -> bool:
    if not relation.is_broken_by(sent.present) or not sent.blamed.isdisjoint(relation.inputs()):
        return False
    return sent.hidden.isdisjoint(lineage(relation.subject))


def culprit(config: Config, text: str, located: Path) -> Path | None:
    """The input that an error is about: by the path in it, else by its line, else by the value in it."""
    for match in DOTTED.finditer(text[:400]):
        path = read_path(match[0])
        if config.sent.get(path) is not None and is_within(path, located[:1]):
            return path

    if config.sent.get(located) is not None and len(located) <= TRUSTED_DEPTH:
        return located

    nearby = (path for path in config.sent if is_within(path, located[:1]))
    quoted = [path for path in nearby if len(str(config.sent[path])) > 6 and str(config.sent[path]) in text]
    return quoted[0] if len(quoted) == 1 else None


def namesakes(config: Config, text: str, count: int) -> list[Path]:
    """Some lists of values come with only the input's last name. They fit if each such input drew one."""
    match = re.match(r"expected (\w+) to be one of .*, got (.*) $", text)
    if not match:
        return []

    paths = [path for path, value in config.sent.items() if path[-1] == match[1] and value == match[2]]
    return paths if len(paths) <= count else []


def less_value(text: str) -> str:
    """So that the same complaint about two values reads the same."""
    return re.sub(r"~zq\d+: !\{|a{20,}|-70\d{6}(?:\.0+)?", "", text)
