"""Writes a probe as Terraform configuration, with one input to a line."""

import json
import zlib
from dataclasses import dataclass, field

from .model import Input, Kind, Path, Resource, lineage

Scalar = str | int | float
# A tuple gives the items of a list. None asks for nonsense.
Value = Scalar | tuple[Scalar, ...] | None


@dataclass
class Probe:
    """A resource with these inputs set, as well as those above them and those that Terraform requires."""

    resource: Resource
    values: dict[Path, Value]


@dataclass
class Config:
    lines: list[str] = field(default_factory=list)
    # The input on each line.
    paths: list[Path] = field(default_factory=list)
    sent: dict[Path, Value] = field(default_factory=dict)

    def add(self, path: Path, line: str) -> None:
        self.lines.append(line)
        self.paths.append(path)


def render(probe: Probe) -> Config:
    """The body of the resource's block."""
    present = {above for path in probe.values for above in lineage(path)}
    config = Config()

    def write_members(parent: Input) -> None:
        for key, child in parent.children.items():
            if child.path in present or child.is_required:
                write(key, child)
            elif parent.kind is Kind.OBJECT:
                config.add(parent.path, f"{key} = null")

    def write(key: str, each: Input) -> None:
        if not each.is_object:
            value = probe.values.get(each.path)
            value = nonsense(each) if value is None else value
            config.sent[each.path] = value
            config.add(each.path, f"{key} = {expression(each, value)}")
            return

        config.sent[each.path] = None
        opening, closing = brackets(each)
        for _ in range(max(each.min_items, 1)):
            config.add(each.path, f"{key} {opening}")
            write_members(each)
            config.add(each.path, closing)

    write_members(probe.resource.root)
    return config


def brackets(each: Input) -> tuple[str, str]:
    if each.kind is Kind.BLOCK:
        return "{", "}"
    return ("= [{", "}]") if each.is_list else ("= {", "}")


def nonsense(each: Input) -> Scalar:
    """A value that few validators take, numbered so that a message which quotes it names its input."""
    number = zlib.crc32(".".join(each.path).encode()) % 900_000 + 100_000
    return -70_000_000 - number if each.kind is Kind.NUMBER else f"~zq{number}: !{{"


def expression(each: Input, value: Scalar | tuple[Scalar, ...]) -> str:
    if each.kind is Kind.BOOL:
        text = "true"
    elif each.kind is Kind.MAP:
        text = "{}"
    elif each.kind is Kind.OTHER:
        text = "[]"
    else:
        items = value if isinstance(value, tuple) else (value,)
        text = ", ".join(map(literal, items))
    return f"[{text}]" if each.is_list else text


def literal(value: Scalar) -> str:
    # Long lines are slow to parse, and are parsed again for each error.
    if isinstance(value, str) and len(value) > 100 and not value.strip("a"):
        return f'replace(format("%0{len(value)}d", 0), "0", "a")'
    return json.dumps(value, ensure_ascii=False).replace("${", "$${").replace("%{", "%%{")
