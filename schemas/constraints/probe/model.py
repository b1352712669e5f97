"""A resource as both sides see it: Terraform's inputs, each with its Pulumi name."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

Json = dict[str, Any]
# Terraform's names, from the resource down. The empty path is the resource.
Path = tuple[str, ...]


class Kind(Enum):
    STRING = auto()
    NUMBER = auto()
    BOOL = auto()
    MAP = auto()
    BLOCK = auto()
    # Written as an attribute, with each of its own attributes spelled out.
    OBJECT = auto()
    OTHER = auto()


@dataclass(eq=False)
class Input:
    path: Path
    kind: Kind
    is_list: bool = False
    is_required: bool = False
    min_items: int = 0
    max_items: int | None = None
    children: dict[str, "Input"] = field(default_factory=dict)
    # The rest is Pulumi's side. `name` is None where Pulumi has no such input.
    name: str | None = None
    token: str | None = None
    is_pulumi_list: bool = False
    is_filled_in: bool = False
    # False for an object whose Pulumi type is probed elsewhere in the resource.
    is_explored: bool = False
    # An object's properties that this version of Terraform's provider lacks.
    newer: list[str] = field(default_factory=list)

    @property
    def is_object(self) -> bool:
        return self.kind in (Kind.BLOCK, Kind.OBJECT)

    @property
    def is_scalar(self) -> bool:
        return self.kind in (Kind.STRING, Kind.NUMBER)


@dataclass(eq=False)
class Resource:
    terraform_name: str
    root: Input
    inputs: dict[Path, Input]

    def explored(self) -> list[Input]:
        """The inputs worth probing."""
        return [each for each in self.inputs.values() if each.path and self.inputs[each.path[:-1]].is_explored]


def lineage(path: Path) -> list[Path]:
    """The path and those above it, outermost first."""
    return [path[:length] for length in range(1, len(path) + 1)]


def is_within(path: Path, outer: Path) -> bool:
    return path[: len(outer)] == outer
