"""Walks CloudFormation's schemas beside Pulumi's, and gathers the lines of each Pulumi type."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from . import lines
from .lines import Schema

Sections = dict[str, set[str]]


def sections(package: Schema, resources: Mapping[str, Schema]) -> Sections:
    """The lines for each token of `package`. `resources` are CloudFormation's, by type name."""
    by_token = {name.lower().replace("aws::", "aws-native:").replace("::", ":"): name for name in resources}

    found: Sections = {}
    for token, resource in package.get("resources", {}).items():
        if name := by_token.get(token.lower()):
            root = resources[name]
            Walk(root, package.get("types", {}), found).visit(token, root, resource.get("inputProperties", {}))
    return {token: section for token, section in found.items() if section}


def render(found: Sections, source: str, major: int) -> str:
    text = [f"source: {source}", "licence: MIT-0", f"major: {major}"]
    for token in sorted(found):
        text += ["", f"[{token}]", *sorted(found[token])]
    return "\n".join(text) + "\n"


@dataclass
class Walk:
    """The walk through one resource."""

    root: Schema
    types: Mapping[str, Schema]
    found: Sections
    seen: set[tuple[str, int]] = field(default_factory=set)

    def visit(self, token: str, schema: Schema, inputs: Mapping[str, Schema]) -> None:
        if (token, id(schema)) in self.seen:
            return
        self.seen.add((token, id(schema)))

        properties = schema.get("properties", {})
        by_lower_case = {name.lower(): name for name in inputs}
        names = {name: by_lower_case[name.lower()] for name in properties if name.lower() in by_lower_case}

        section = set(lines.about_object(schema, names))
        for theirs, ours in names.items():
            section.update(self.about_property(ours, self.resolve(properties[theirs]), inputs[ours]))

        # A type that several places share, such as a tag, keeps only what holds in all of them.
        self.found[token] = self.found.get(token, section) & section

    def about_property(self, name: str, schema: Schema, pulumi: Schema) -> list[str]:
        said: list[str] = []
        if pulumi.get("type") == "array":
            said += lines.about_list(name, schema)
            schema = self.resolve(schema.get("items", {}))
            pulumi = pulumi["items"]

        token = pulumi.get("$ref", "").removeprefix("#/types/")
        if inputs := self.types.get(token, {}).get("properties"):
            self.visit(token, schema, inputs)
        return [*said, *lines.about_value(name, schema, pulumi)]

    def resolve(self, schema: Schema) -> Schema:
        """What a chain of references leads to. Nothing is known of one that leads elsewhere, or in a circle."""
        followed: set[str] = set()
        while reference := schema.get("$ref"):
            if reference in followed:
                return {}
            followed.add(reference)
            schema = self.root.get("definitions", {}).get(reference.removeprefix("#/definitions/"), {})
        return schema
