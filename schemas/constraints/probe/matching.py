"""Finds the Terraform resource behind each Pulumi resource. Tokens do not say, so names and inputs are compared."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from .model import Json
from .providers import Provider


@dataclass(frozen=True, order=True)
class Candidate:
    score: float
    token: str
    terraform_name: str


def match_resources(provider: Provider, pulumi: Json, terraform: Json) -> dict[str, str]:
    """Terraform's name for each token that has one."""
    prefix = provider.terraform_name + "_"
    offered = {name: terraform_stems(schema["block"]) for name, schema in terraform.items()}

    matched: dict[str, str] = {}
    candidates: list[Candidate] = []
    for token, resource in pulumi.items():
        if short_token(token) not in provider.types:
            candidates += candidates_for(token, resource, offered)
        elif (name := provider.types[short_token(token)]) and prefix + name in terraform:
            matched[token] = prefix + name

    taken: set[str] = set()
    for each in sorted(candidates, reverse=True):
        # A deprecated token is often a second name for a resource.
        is_alias = "deprecationMessage" in pulumi[each.token] and squash(each.terraform_name).endswith(
            squash(each.token.split(":")[2])
        )
        if each.token not in matched and (is_alias or each.terraform_name not in taken):
            matched[each.token] = each.terraform_name
            if not is_alias:
                taken.add(each.terraform_name)
    return dict(sorted(matched.items()))


def candidates_for(token: str, resource: Json, offered: dict[str, set[str]]) -> list[Candidate]:
    module, name = map(squash, short_token(token).split(":"))
    inputs = {stem(each) for each in resource.get("inputProperties", {})}

    found = []
    for terraform_name, stems in offered.items():
        overlap = len(inputs & stems) / max(len(inputs | stems), 1)
        if overlap < 0.3:
            continue

        theirs = squash(terraform_name.partition("_")[2])
        if theirs == module + name and overlap >= 0.5:
            found.append(Candidate(3 + overlap, token, terraform_name))
        elif overlap >= (0.6 if theirs.endswith(name) else 0.8):
            likeness = max(SequenceMatcher(None, theirs, ours).ratio() for ours in (name, module + name))
            if likeness >= 0.6 or theirs.endswith(name):
                found.append(Candidate(overlap + likeness + 0.3 * theirs.endswith(name), token, terraform_name))
    return found


def terraform_stems(block: Json) -> set[str]:
    attributes = [name for name, each in block.get("attributes", {}).items() if is_settable(each)]
    return {stem(name) for name in [*attributes, *block.get("block_types", {})]} - {"id", "timeout", "tagsall"}


def is_settable(attribute: Json) -> bool:
    return bool(attribute.get("required") or attribute.get("optional"))


def short_token(token: str) -> str:
    """`aws:ec2/vpc:Vpc` gives `ec2:Vpc`."""
    _, module, name = token.split(":")
    return f"{module.partition('/')[0]}:{name}"


def squash(name: str) -> str:
    return name.replace("_", "").lower()


def stem(name: str) -> str:
    """What a name's singular and plural have in common, in either spelling."""
    text = re.sub("(?:ies|ie)$", "y", squash(name)).replace("indices", "index")
    return re.sub("(?<=[sxh])e$", "", text.removesuffix("s")).rstrip("s")
