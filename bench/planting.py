"""Finds where a fault can be planted in a program, from its text and the providers' schemas alone."""

import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

# A node of PyYAML's `compose`, which knows its place in the text.
Node = Any
Json = dict[str, Any]
# The full token and the declaration, given a section of a schema and any spelling of a token.
Lookup = Callable[[str, str], tuple[str, Json]]

PASSWORD = "Kx7-tundra-42-Lamp"


@dataclass
class Edit:
    start: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


@dataclass
class Resource:
    token: str
    schema: Json
    # A mapping in block style.
    properties: Node

    def declared(self) -> Json:
        inputs: Json = self.schema.get("inputProperties", {})
        return inputs

    def set(self, name: str, value: object) -> Iterator[Edit]:
        """Adds the input, or replaces a scalar of one line."""
        old = field(self.properties, name)
        if old is None:
            first = self.properties.start_mark
            yield Edit(first.index, first.index, f"{name}: {json.dumps(value)}\n{' ' * first.column}")
        elif old.id == "scalar" and old.start_mark.line == old.end_mark.line:
            yield Edit(old.start_mark.index, old.end_mark.index, json.dumps(value))


@dataclass
class Planter:
    text: str
    root: Node
    lookup: Lookup
    # The inputs and values that the providers' validators refused, by a resource's token.
    refused: dict[str, list[tuple[str, object]]]
    chance: random.Random

    def misspelt_inputs(self) -> Iterator[Edit]:
        for resource in self.resources():
            for key, _ in entries(resource.properties):
                yield from self.misspell(key.start_mark.index, key.value, resource.declared())

    def misspelt_arguments(self) -> Iterator[Edit]:
        for node in descendants(self.root):
            for key, value in entries(node):
                if not key.value.startswith("fn::"):
                    continue
                is_long_form = key.value == "fn::invoke"
                token = text_of(field(value, "function")) if is_long_form else key.value.removeprefix("fn::")
                declared = self.lookup("functions", token)[1].get("inputs", {}).get("properties", {})
                for name, _ in entries(field(value, "arguments") if is_long_form else value):
                    yield from self.misspell(name.start_mark.index, name.value, declared)

    def misspelt_attributes(self) -> Iterator[Edit]:
        """Only in a string that holds more than the reference."""
        resources = field(self.root, "resources")
        for node in descendants(self.root):
            if node.id != "scalar" or re.fullmatch(r"\$\{[^}]*\}", node.value):
                continue
            reference = re.compile(r"(?<!\$)\$\{([\w-]+)\.(\w+)")
            for found in reference.finditer(self.text, node.start_mark.index, node.end_mark.index):
                _, resource = self.lookup("resources", text_of(field(field(resources, found[1]), "type")))
                yield from self.misspell(found.start(2), found[2], resource.get("properties", {}))

    def missing_inputs(self) -> Iterator[Edit]:
        for resource in self.resources():
            written = entries(resource.properties)
            for key, value in written:
                if key.value not in resource.schema.get("requiredInputs", []):
                    continue
                is_supplied = {"default", "const"} & resource.declared()[key.value].keys()
                if not is_supplied and len(written) > 1 and key.start_mark.line == value.end_mark.line:
                    yield Edit(key.start_mark.index, value.end_mark.index, "")

    def refused_values(self) -> Iterator[Edit]:
        for resource in self.resources():
            for name, value in self.refused.get(resource.token, []):
                if name in resource.declared():
                    yield from resource.set(name, value)

    def secrets_in_clear(self) -> Iterator[Edit]:
        for resource in self.resources():
            for name, declared in resource.declared().items():
                old = field(resource.properties, name)
                is_clear_already = old is not None and "${" not in text_of(old)
                if declared.get("secret") and declared.get("type") == "string" and not is_clear_already:
                    yield from resource.set(name, PASSWORD)

    def resources(self) -> Iterator[Resource]:
        for _, body in entries(field(self.root, "resources")):
            properties = field(body, "properties")
            if entries(properties) and not properties.flow_style:
                token, schema = self.lookup("resources", text_of(field(body, "type")))
                yield Resource(token, schema, properties)

    def misspell(self, start: int, name: str, declared: Json) -> Iterator[Edit]:
        """Drops a letter other than the first."""
        if name in declared and len(name) > 3 and self.text.startswith(name, start):
            place = self.chance.randrange(1, len(name))
            if name[:place] + name[place + 1 :] not in declared:
                yield Edit(start + place, start + place + 1, "")


def entries(node: Node) -> list[tuple[Node, Node]]:
    is_mapping = node is not None and node.id == "mapping"
    return [(key, value) for key, value in node.value if key.id == "scalar"] if is_mapping else []


def field(node: Node, name: str) -> Node:
    return next((value for key, value in entries(node) if key.value == name), None)


def text_of(node: Node) -> str:
    return node.value if node is not None and node.id == "scalar" else ""


def descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.value if node.id == "sequence" else [value for _, value in entries(node)]:
        yield from descendants(child)
