"""Builds a resource's tree of inputs from Terraform's schema, and names them from Pulumi's."""

from collections import deque
from typing import Any

from .matching import is_settable, squash, stem
from .model import Input, Json, Kind, Path, Resource
from .providers import Provider

SCALARS = {"string": Kind.STRING, "number": Kind.NUMBER, "bool": Kind.BOOL}
NOT_INPUTS = {("id",), ("timeouts",), ("tags_all",)}
# Properties that say how to manage a resource, and cannot stand in for another.
HOUSEKEEPING = {"timeouts", "tagsAll", "deletionPolicy"}


def build_resource(provider: Provider, schema: Json, token: str, terraform_name: str, block: Json) -> Resource:
    """Goes breadth first, and explores each Pulumi type once, which bounds the recursive ones."""
    root = Input((), Kind.BLOCK, name="", token=token)
    resource = Resource(terraform_name, root, {(): root})
    explored: set[str] = set()

    queue = deque([(root, block)])
    while queue:
        parent, body = queue.popleft()
        parent.is_explored = parent.token is not None and (parent is root or parent.token not in explored)
        if parent.token and parent is not root:
            explored.add(parent.token)

        for child, child_body in members(parent.path, body):
            if child.path in NOT_INPUTS and not child.is_required:
                continue
            if parent.is_explored or child.is_required or parent.kind is Kind.OBJECT:
                parent.children[child.path[-1]] = resource.inputs[child.path] = child
                queue.append((child, child_body))

        if parent.is_explored:
            name_children(provider, schema, resource, parent)
    return resource


def members(path: Path, body: Json) -> list[tuple[Input, Json]]:
    """Each input of a block, with its own body."""
    found = []
    for name, attribute in body.get("attributes", {}).items():
        if is_settable(attribute):
            found.append(read_attribute((*path, name), attribute))

    for name, block in body.get("block_types", {}).items():
        least = block.get("min_items", 0)
        is_list = block["nesting_mode"] in ("list", "set")
        found.append(
            (Input((*path, name), Kind.BLOCK, is_list, least > 0, least, block.get("max_items")), block["block"])
        )
    return found


def read_attribute(path: Path, attribute: Json) -> tuple[Input, Json]:
    is_required = attribute.get("required", False)
    if nested := attribute.get("nested_type"):
        if nested["nesting_mode"] == "map":
            return Input(path, Kind.MAP, False, is_required), {}
        return Input(path, Kind.OBJECT, nested["nesting_mode"] != "single", is_required), nested

    shape: Any = attribute["type"]
    is_list = shape[0] in ("list", "set")
    if is_list:
        shape = shape[1]

    if shape[0] == "object":
        body = {"attributes": {name: {"type": each, "optional": True} for name, each in shape[1].items()}}
        return Input(path, Kind.OBJECT, is_list, is_required), body
    if shape[0] == "map":
        return Input(path, Kind.MAP, is_list, is_required), {}
    return Input(path, SCALARS.get(str(shape), Kind.OTHER), is_list, is_required), {}


def name_children(provider: Provider, schema: Json, resource: Resource, parent: Input) -> None:
    if parent.path:
        owner = schema["types"][parent.token]
        properties, required = owner.get("properties", {}), owner.get("required", [])
    else:
        owner = schema["resources"][parent.token]
        properties, required = owner.get("inputProperties", {}), owner.get("requiredInputs", [])

    exact = {squash(name): name for name in properties}
    claimed = {exact.get(squash(name)) for name in parent.children}
    plural = {stem(name): name for name in properties if name not in claimed}
    for key, child in parent.children.items():
        renamed = provider.inputs.get(".".join((resource.terraform_name.partition("_")[2], *child.path)))
        name = renamed or exact.get(squash(key)) or plural.get(stem(key))
        if name not in properties or not adopt(schema, child, properties[name]):
            continue

        child.name = name
        has_default = "default" in properties[name] or "defaultInfo" in properties[name]
        is_generated = not parent.path and (
            name == "name" or key in provider.filled_in or f"{key}_prefix" in parent.children
        )
        child.is_filled_in = has_default or is_generated or (child.is_required and name not in required)

    parent.newer = sorted(set(properties) - HOUSEKEEPING - {child.name for child in parent.children.values()})


def adopt(schema: Json, child: Input, described: Json) -> bool:
    """Takes over the Pulumi property's type. False if that cannot be the same input."""
    child.is_pulumi_list = described.get("type") == "array"
    item = described["items"] if child.is_pulumi_list else described
    token = item.get("$ref", "").removeprefix("#/types/").replace("%2F", "/")
    is_object = schema["types"].get(token, {}).get("type") == "object"

    if is_object and child.is_object:
        child.token = token
    return child.is_object or not is_object
