"""Turns the keywords of a CloudFormation schema into lines of a table."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

Schema = dict[str, Any]

# A bound this large is that of a machine's integer, and says nothing.
NO_BOUND = 2**31 - 1


def about_value(name: str, schema: Schema, pulumi: Schema) -> Iterator[str]:
    """What holds for a scalar, or for each scalar of a list. An enum that Pulumi has is a `$ref`, with no type."""
    kind = pulumi.get("type")
    if kind not in ("string", "integer", "number"):
        return

    values = schema.get("enum") or schema.get("enumCaseInsensitive")
    if values:
        # Some services ignore case, and their schemas do not say which.
        words = {value if isinstance(value, str) else json.dumps(value) for value in values}
        yield line(name, "enum-any-case", sorted(words))
    elif kind == "string":
        yield from bounds(name, "length", least_size(schema.get("minLength")), schema.get("maxLength"))
    else:
        yield from bounds(name, "range", schema.get("minimum"), schema.get("maximum"))


def about_list(name: str, schema: Schema) -> Iterator[str]:
    return bounds(name, "items", least_size(schema.get("minItems")), schema.get("maxItems"))


def about_object(schema: Schema, names: Mapping[str, str]) -> Iterator[str]:
    """Which inputs go together. `names` has Pulumi's name for each of CloudFormation's that it knows."""
    for own, others in schema.get("dependentExcluded", {}).items():
        known = sorted(names[other] for other in others if other in names)
        if own in names and known:
            yield line(names[own], "conflicts", known) + ' {"settled": false}'

    for own, others in schema.get("dependentRequired", {}).items():
        needed = sorted(names[other] for other in others if can_be_demanded(other, names))
        if own in names and needed:
            yield line(names[own], "requires", needed)

    for keyword, kind in (("requiredXor", "exactly-one-of"), ("requiredOr", "at-least-one-of")):
        group = schema.get(keyword, [])
        if len(group) > 1 and all(can_be_demanded(member, names) for member in group):
            yield line(".", kind, sorted(names[member] for member in group))


def can_be_demanded(name: str, names: Mapping[str, str]) -> bool:
    """Pulumi fills in names, and its schema does not say which."""
    return name in names and not name.endswith("Name")


def least_size(least: int | None) -> int | None:
    """What is empty is never checked, so a least size of one says nothing."""
    return least if least is not None and least > 1 else None


def bounds(name: str, kind: str, least: float | None, most: float | None) -> Iterator[str]:
    both = [bound if bound is not None and abs(bound) < NO_BOUND else None for bound in (least, most)]
    if both != [None, None]:
        yield line(name, kind, both)


def line(path: str, kind: str, argument: object) -> str:
    return f"{path} {kind} {json.dumps(argument)}"
