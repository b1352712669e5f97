"""Decides which inputs to send together. Each step gives the next probes of one resource."""

from collections.abc import Iterable
from itertools import combinations, count
from math import comb

from .config import Probe, Value
from .evidence import Evidence
from .judging import samples_for
from .model import Input, Path, lineage
from .relations import REQUIRES

# How deep to look for inputs that require others. The cost is a few probes for each level.
REQUIRES_DEPTH = 2


def unseen(evidence: Evidence) -> list[Probe]:
    """Nonsense for each input that has not been sent, or whose errors were hidden."""
    paths = [each.path for each in evidence.resource.explored() if not evidence.trials[each.path]]
    return probes(evidence, dict.fromkeys(paths))


def contested(evidence: Evidence) -> list[Probe]:
    """An input's first conflict hides the others, so pairs that have not been seen to get along are sent again."""
    paths = sorted(path for path in evidence.rivals if path in evidence.resource.inputs)
    peaceful = [sent.present - sent.hidden for sent in evidence.combinations]

    found = []
    for path in paths:
        cleared = set[Path]().union(*(each for each in peaceful if path in each))
        doubtful = [each for each in paths if each not in cleared and not clashes(evidence, {path}, lineage(each))]
        if set(doubtful) - {path}:
            found.append(Probe(evidence.resource, dict.fromkeys([path, *doubtful])))
    return found


def bare(evidence: Evidence) -> list[Probe]:
    """Each object with only what Terraform requires, which shows the groups of which one is needed."""
    found = [Probe(evidence.resource, {})]
    for level in levels(evidence)[1:]:
        found += probes(evidence, dict.fromkeys(each.path for each in level if optional(each)))
    return found


def subsets(evidence: Evidence) -> list[Probe]:
    """Each optional input without each of its siblings, which shows what it requires."""
    found = []
    for level in levels(evidence)[: REQUIRES_DEPTH + 1]:
        objects = [each.path for each in level if len(optional(each)) > 1 and may_relate(evidence, each)]
        for group in pack(evidence, objects):
            splits = [separating(optional(evidence.resource.inputs[path])) for path in group if path in objects]
            for index in range(max(map(len, splits))):
                chosen = [path for split in splits if index < len(split) for path in split[index]]
                found.append(Probe(evidence.resource, dict.fromkeys([*group, *chosen])))
    return found


def values(evidence: Evidence) -> list[Probe]:
    """The values that are still needed to judge each input, many inputs to a probe."""
    wanted = {}
    for each in evidence.resource.explored():
        trials = evidence.trials[each.path]
        if each.is_scalar and each.name:
            wanted[each.path] = [value for value in samples_for(each, trials) if value not in trials]

    found = []
    for index in range(max(map(len, wanted.values()), default=0)):
        found += probes(evidence, {path: queue[index] for path, queue in wanted.items() if index < len(queue)})
    return found


def probes(evidence: Evidence, wanted: dict[Path, Value]) -> list[Probe]:
    return [Probe(evidence.resource, {path: wanted.get(path) for path in group}) for group in pack(evidence, wanted)]


def pack(evidence: Evidence, paths: Iterable[Path]) -> list[set[Path]]:
    """Puts the inputs, with what they require, into few groups that hold no known conflict."""
    groups: list[set[Path]] = []
    for path in paths:
        needed = with_companions(evidence, path)
        group = next((each for each in groups if not clashes(evidence, each, needed)), None)
        if group is None:
            groups.append(needed | {path})
        else:
            group.update(needed)
    return groups


def with_companions(evidence: Evidence, path: Path) -> set[Path]:
    needed = set(lineage(path))
    while True:
        rules = [each for each in evidence.relations if each.kind == REQUIRES and each.subject in needed]
        more = {above for each in rules for above in lineage(each.members[0])} - needed
        if not more:
            return needed
        needed |= more


def clashes(evidence: Evidence, group: set[Path], paths: Iterable[Path]) -> bool:
    return any(not group.isdisjoint(evidence.rivals.get(path, ())) for path in paths)


def separating(paths: list[Path]) -> list[list[Path]]:
    """A few subsets, such that for any two paths, one holds the first and not the second."""
    size = next(size for size in count(2) if comb(size, size // 2) >= len(paths))
    places = dict(zip(paths, combinations(range(size), size // 2), strict=False))
    return [[path for path in paths if index in places[path]] for index in range(size)]


def levels(evidence: Evidence) -> list[list[Input]]:
    """The objects at each depth, from the resource down."""
    objects = [each for each in evidence.resource.inputs.values() if each.is_explored]
    deepest = max(len(each.path) for each in objects)
    return [[each for each in objects if len(each.path) == depth] for depth in range(deepest + 1)]


def optional(parent: Input) -> list[Path]:
    return [each.path for each in parent.children.values() if not each.is_required]


def may_relate(evidence: Evidence, parent: Input) -> bool:
    """The SDK cannot relate the inputs of an object that is, or is in, a list."""
    return not any(evidence.resource.inputs[path].is_pulumi_list for path in lineage(parent.path))
