"""The rounds of probing. Each covers all resources, so that the provider starts seldom."""

import logging
from collections.abc import Callable

from . import planning
from .config import Probe, render
from .evidence import Evidence
from .model import Resource
from .tofu import Diagnostic, Request

log = logging.getLogger(__name__)

Step = Callable[[Evidence], list[Probe]]
Validate = Callable[[list[Request]], list[list[Diagnostic] | None]]

# Relations come first, because an error about one hides the errors about values.
ROUNDS: list[list[Step]] = [
    [planning.unseen],
    [planning.unseen, planning.contested],
    [planning.unseen, planning.contested],
    [planning.unseen, planning.contested, planning.bare, planning.subsets],
    [planning.unseen, planning.contested, planning.values],
    [planning.unseen, planning.values],
    [planning.values],
]


def survey(resources: list[Resource], validate: Validate) -> list[Evidence]:
    all_evidence = [Evidence(resource) for resource in resources]
    for number, steps in enumerate(ROUNDS, 1):
        log.info("round %d of %d", number, len(ROUNDS))
        planned = [(each, render(probe)) for each in all_evidence for step in steps for probe in step(each)]
        requests = [Request(each.resource.terraform_name, "\n".join(config.lines)) for each, config in planned]

        for (evidence, config), errors in zip(planned, validate(requests), strict=True):
            if errors is not None:
                evidence.record(config, errors)
    return all_evidence
