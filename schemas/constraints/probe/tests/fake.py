"""A small provider and its Pulumi package, which answer probes in place of OpenTofu."""

import json
from collections.abc import Callable, Iterator

from probe import table
from probe.inputs import build_resource
from probe.model import Json, Resource
from probe.providers import Provider
from probe.survey import survey
from probe.tofu import Diagnostic, Request

TOKEN = "p:m/thing:Thing"
DISK = "p:m/ThingDisk:ThingDisk"

# The value at each path, written as the SDK does. A block's is None.
Sent = dict[str, object]
# Gives the path, summary and detail of each error.
Validator = Callable[[Sent], Iterator[tuple[str, str, str]]]


def optional(shape: object) -> Json:
    return {"type": shape, "optional": True}


BLOCK: Json = {
    "attributes": {
        "name": optional("string"),
        "text": optional("string"),
        "other_text": optional("string"),
        "size": optional("number"),
        "unbridged": optional("string"),
    },
    "block_types": {
        "disk": {
            "nesting_mode": "list",
            "max_items": 1,
            "block": {"attributes": {"kind": optional("string"), "image": optional("string")}},
        },
    },
}

STRING = {"type": "string"}
SCHEMA: Json = {
    "resources": {
        TOKEN: {
            "inputProperties": {
                "name": STRING,
                "text": STRING,
                "otherText": STRING,
                "size": {"type": "integer"},
                "disk": {"$ref": f"#/types/{DISK}"},
            },
        },
    },
    "types": {DISK: {"type": "object", "properties": {"kind": STRING, "image": STRING}}},
}


def thing(terraform_name: str = "p_thing") -> Resource:
    return build_resource(Provider("p"), SCHEMA, TOKEN, terraform_name, BLOCK)


def answer(request: Request, validator: Validator) -> list[Diagnostic]:
    sent: Sent = {}
    lines = {}
    prefix = ""
    for number, line in enumerate(request.body.splitlines()):
        key, _, value = line.partition(" = ")
        if line == "}":
            prefix = ""
        elif not value:
            sent[line.split()[0]] = None
            prefix = f"{line.split()[0]}.0."
        else:
            is_long = value.startswith("replace(")
            sent[prefix + key] = "a" * int(value.split("%")[1].split("d")[0]) if is_long else json.loads(value)
            lines[prefix + key] = number
    return [Diagnostic(lines.get(path, -1), summary, detail) for path, summary, detail in validator(sent)]


def lines_for(validator: Validator) -> list[str]:
    """The table of a provider that validates so, less its blank lines."""
    evidence = survey([thing()], lambda requests: [answer(each, validator) for each in requests])
    return [line for line in table.write({}, table.sections(evidence)).splitlines() if line]
