"""Says which values would confirm what errors claim of one input, and then which claims hold."""

import re
from dataclasses import dataclass

from .claims import Bounds, Claim, Format, Number, OneOf, Pattern
from .config import Value, nonsense
from .evidence import Trials
from .formats import ADDRESS, ADDRESS_SAMPLES, FORMATS, WORD, address_formats
from .model import Input, Kind
from .patterns import is_portable

LONG = "a" * 8200
LARGE = 2_000_000_000
# No provider means a bound beyond this. It is the limit of a machine's number.
UNBOUNDED = 2**53
MANY = 101
# How many values of an unquoted list to send back.
RESENT = 12


@dataclass(frozen=True)
class Fact:
    kind: str
    argument: str | tuple[str, ...] | tuple[Number | None, Number | None]


def samples_for(each: Input, trials: Trials) -> list[Value]:
    if not trials:
        return []

    first = trials.get(nonsense(each), frozenset())
    samples: list[Value] = []
    if each.kind is Kind.NUMBER:
        samples.append(LARGE)
    elif not any(isinstance(claim, OneOf) or claim == Format("azure-id") for claim in first):
        samples += [LONG, ""]
    if each.is_pulumi_list:
        samples.append(tuple(number if each.kind is Kind.NUMBER else f"a{number}" for number in range(many(first))))

    for claim in sorted(claims_in(trials), key=repr):
        samples += confirming(each, claim)
    return list(dict.fromkeys(samples))


def many(first: frozenset[Claim]) -> int:
    """Fewer where each item will draw an error."""
    return 11 if first else MANY


def confirming(each: Input, claim: Claim) -> list[Value]:
    match claim:
        case OneOf(values, is_quoted) if each.kind is Kind.STRING and values:
            resent = values[:1] if is_quoted else values[:: len(values) // RESENT + 1]
            return [*resent, *other_case(values)]
        case Bounds("range", least, most, is_exact) if each.kind is Kind.NUMBER:
            outside = [value for value in (0, -1) if not is_inside(value, least, most)]
            return [*outside] if is_exact else [*outside, *edges(claim)]
        case Bounds("length", is_exact=False) if each.kind is Kind.STRING:
            return ["a" * int(length) for length in edges(claim) if 0 < length < len(LONG)]
        case Format(name) if each.kind is Kind.STRING:
            if name == ADDRESS:
                return [*ADDRESS_SAMPLES]
            return [sample for sample in (FORMATS[name].good, *FORMATS[name].others) if sample]
        case Pattern():
            return [WORD, "Example_1"]
    return []


def edges(bounds: Bounds) -> list[Number]:
    below = [] if bounds.least is None else [bounds.least - 1, bounds.least]
    above = [] if bounds.most is None else [bounds.most, bounds.most + 1]
    return below + above


def other_case(values: tuple[str, ...]) -> list[str]:
    """One value in a case that is not listed, if there is such."""
    return [value.swapcase() for value in values if value.swapcase() not in values][:1]


def judge(each: Input, trials: Trials) -> list[Fact]:
    claims = sorted(necessary(trials), key=repr)
    facts = judge_items(each, trials)
    if not each.is_scalar:
        return facts
    if listed := judge_enum(each, trials):
        return [*facts, listed]

    kind = "range" if each.kind is Kind.NUMBER else "length"
    bounds = [claim for claim in claims if isinstance(claim, Bounds) and claim.kind == kind]
    facts += judge_bounds(kind, bounds, trials)
    if each.kind is Kind.STRING:
        facts += [Fact("format", name) for name in judge_formats(claims, trials)]
        facts += [
            Fact("pattern", claim.regex) for claim in claims if isinstance(claim, Pattern) and fits(claim, trials)
        ]
    return facts


def claims_in(trials: Trials) -> set[Claim]:
    return set[Claim]().union(*trials.values())


def necessary(trials: Trials) -> set[Claim]:
    """The claims that are not one of several alternatives, which always fail together."""
    alone = {claim for claims in trials.values() if len(claims) == 1 for claim in claims}
    return {claim for claims in trials.values() for claim in claims if claims - {claim} <= alone}


def taken(trials: Trials) -> list[str | Number]:
    """Less the empty text, of which the tables say nothing."""
    return [
        value for value, claims in trials.items() if not claims and isinstance(value, str | int | float) and value != ""
    ]


def judge_enum(each: Input, trials: Trials) -> Fact | None:
    first = trials.get(nonsense(each), frozenset())
    lists = [claim for claim in first if isinstance(claim, OneOf)]
    if not lists or len(lists) != len(first):
        return None

    # Two lists are alternatives.
    values = tuple(sorted({value for claim in lists for value in claim.values}))
    if not values or any(isinstance(claim, OneOf) for value in values for claim in trials.get(value, ())):
        return None
    if each.kind is Kind.NUMBER:
        return Fact("enum", values) if all(re.fullmatch(r"-?\d+", value) for value in values) else None

    swapped = [value for claim in lists for value in other_case(claim.values)]
    is_exact = all(trials.get(value) for value in swapped)
    return Fact("enum" if is_exact else "enum-any-case", values)


def judge_items(each: Input, trials: Trials) -> list[Fact]:
    if not each.is_pulumi_list:
        return []

    claims = [claim for claim in claims_in(trials) if isinstance(claim, Bounds) and claim.kind == "items"]
    least = max([each.min_items, *(claim.least or 0 for claim in claims)])
    most = min((most for most in (each.max_items, *(claim.most for claim in claims)) if most), default=0)
    if least <= 1 and most <= 1:
        return []
    return [Fact("items", (least if least > 1 else None, most if most > 1 else None))]


def judge_bounds(kind: str, claims: list[Bounds], trials: Trials) -> list[Fact]:
    def is_edge(claim: Bounds, bound: Number, step: int) -> bool:
        if claim.is_exact:
            return abs(bound) < UNBOUNDED
        inside, outside = (size if kind == "range" else "a" * int(size) for size in (bound, bound + step))
        return trials.get(inside) == frozenset() and claim in trials.get(outside, ())

    least = max(
        (each.least for each in claims if each.least is not None and is_edge(each, each.least, -1)), default=None
    )
    most = min((each.most for each in claims if each.most is not None and is_edge(each, each.most, 1)), default=None)
    if kind == "length" and least is not None and least <= 1:
        least = None

    sizes = [len(value) if isinstance(value, str) else value for value in taken(trials)]
    if (least is None and most is None) or not all(is_inside(size, least, most) for size in sizes):
        return []
    return [Fact(kind, (least, most))]


def is_inside(size: Number, least: Number | None, most: Number | None) -> bool:
    return (least is None or size >= least) and (most is None or size <= most)


def judge_formats(claims: list[Claim], trials: Trials) -> list[str]:
    names = [claim.name for claim in claims if isinstance(claim, Format)]
    if ADDRESS in names and all(sample in trials for sample in ADDRESS_SAMPLES):
        doubtful = {sample for sample in ADDRESS_SAMPLES if Format(ADDRESS) not in trials[sample]}
        return address_formats({str(value) for value in taken(trials)}, doubtful)

    for name, form in FORMATS.items():
        refuses_others = all(trials.get(other) for other in form.others)
        takes_good = form.good is None or Format(name) not in trials.get(form.good, {Format(name)})
        if name in names and refuses_others and takes_good:
            return [name]
    return []


def fits(pattern: Pattern, trials: Trials) -> bool:
    """Whether the regular expression, as the table's reader takes it, agrees with every answer."""
    if not is_portable(pattern.regex):
        return False

    regex = re.compile(pattern.regex)
    # Python backtracks, so it is not given the long text.
    answers = {value: claims for value, claims in trials.items() if isinstance(value, str) and 0 < len(value) < 30}
    return all(pattern not in claims if regex.search(value) else claims for value, claims in answers.items())
