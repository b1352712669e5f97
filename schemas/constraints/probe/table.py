"""Puts the evidence in Pulumi's terms, and writes the table."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import permutations

from .evidence import Evidence
from .judging import judge
from .model import Path, Resource, is_within, lineage
from .relations import AT_LEAST_ONE, CONFLICTS, EXACTLY_ONE, REQUIRES, Relation


@dataclass(frozen=True, order=True)
class Line:
    path: str
    kind: str
    # These two are in JSON.
    argument: str
    remarks: str = ""

    def __str__(self) -> str:
        return f"{self.path} {self.kind} {self.argument} {self.remarks}".rstrip()


def sections(all_evidence: list[Evidence]) -> dict[str, set[Line]]:
    """The lines under each token. A type that is reached in several ways keeps those that hold in all of them."""
    found: dict[str, set[Line]] = {}
    for evidence in all_evidence:
        lines = lines_by_object(evidence)
        for path, each in evidence.resource.inputs.items():
            if each.is_explored and each.token:
                found[each.token] = found.get(each.token, lines[path]) & lines[path]
    return found


def lines_by_object(evidence: Evidence) -> dict[Path, set[Line]]:
    resource = evidence.resource
    lines: dict[Path, set[Line]] = defaultdict(set)
    for each in resource.explored():
        if each.name:
            for fact in judge(each, evidence.trials[each.path]):
                lines[each.path[:-1]].add(Line(each.name, fact.kind, json.dumps(fact.argument, ensure_ascii=False)))

    relations = [part for each in evidence.confirmed_relations() for part in in_pulumi(resource, each)]
    for relation in relations:
        owner = common_object(relation)
        subject = dotted(resource, owner, relation.subject)
        members = [name for member in relation.members if (name := dotted(resource, owner, member))]
        if subject and len(members) == len(relation.members) and not is_implied(relation, relations):
            remarks = "" if relation.kind == CONFLICTS else unless_newer(resource, owner, relation)
            lines[owner].add(Line(subject, relation.kind, json.dumps(sorted(members)), remarks))
    return lines


def unless_newer(resource: Resource, owner: Path, relation: Relation) -> str:
    """An input that could not be probed may do in place of those that are asked for."""
    when: dict[str, list[None]] = {}
    for parent in {member[:-1] for member in relation.members}:
        prefix = "" if parent == owner else f"{dotted(resource, owner, parent)}."
        when |= {prefix + name: [None] for name in resource.inputs[parent].newer}
    return json.dumps({"when": when}, sort_keys=True) if when else ""


def in_pulumi(resource: Resource, relation: Relation) -> list[Relation]:
    """What is left of a relation, given that Pulumi lacks some inputs and fills others in."""
    if relation.kind == CONFLICTS:
        return both_ways(relation.inputs())

    members = [resource.inputs.get(path) for path in relation.members]
    if not all(each and each.name and not each.is_filled_in for each in members):
        return both_ways(relation.members) if relation.kind == EXACTLY_ONE else []

    if relation.kind in (AT_LEAST_ONE, EXACTLY_ONE):
        return [relation]
    return [] if is_within(relation.subject, relation.members[0]) else [relation]


def both_ways(paths: tuple[Path, ...]) -> list[Relation]:
    return [Relation(CONFLICTS, one, (other,)) for one, other in permutations(paths, 2)]


def is_implied(relation: Relation, relations: list[Relation]) -> bool:
    """Whether the same group holds further up, or as a stricter kind."""
    if relation.kind not in (AT_LEAST_ONE, EXACTLY_ONE):
        return False

    same = [each for each in relations if each.members == relation.members and each != relation]
    return any(each.kind in (relation.kind, EXACTLY_ONE) and is_within(relation.subject, each.subject) for each in same)


def common_object(relation: Relation) -> Path:
    """The nearest object that holds all of a relation's inputs. A group stays with the object that declares it."""
    owner = relation.subject
    while not all(is_within(path[:-1], owner) for path in relation.inputs()):
        owner = owner[:-1]
    return owner


def dotted(resource: Resource, owner: Path, path: Path) -> str | None:
    """None if Pulumi lacks the input, or if the way to it leads through a list, of which one item would be meant."""
    steps = [resource.inputs.get(step) for step in lineage(path)[len(owner) :]]
    names = [step.name for step in steps if step and step.name]
    if len(names) < len(steps) or any(step and step.is_pulumi_list for step in steps[:-1]):
        return None
    return ".".join(names) or "."


def write(preamble: dict[str, str], found: dict[str, set[Line]]) -> str:
    text = [f"{label}: {value}" for label, value in preamble.items()]
    for token, lines in sorted(found.items()):
        if lines:
            text += ["", f"[{token}]", *map(str, merged(lines))]
    return "\n".join(text) + "\n"


def merged(lines: set[Line]) -> list[Line]:
    """One line for all that an input conflicts with, and one for all that it requires."""
    others: dict[Line, list[str]] = defaultdict(list)
    found = []
    for line in lines:
        if line.kind in (CONFLICTS, REQUIRES):
            others[replace(line, argument="")] += json.loads(line.argument)
        else:
            found.append(line)
    return sorted(found + [replace(line, argument=json.dumps(sorted(paths))) for line, paths in others.items()])
