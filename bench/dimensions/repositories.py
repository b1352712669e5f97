"""Repositories that grow by their projects."""

from collections.abc import Callable

from dimensions import Case, Dimension
from programs import Files, head, resource, stack_files, stack_reference


def referring_projects(size: int, referent: Callable[[int], int]) -> Case:
    """Each project passes on an output of its referent, and misspells another."""
    files: Files = {"p0/Pulumi.yaml": head("p0") + "outputs:\n  zone: example.com\n"} | stack_files(1, "p0")
    for number in range(1, size):
        outputs = "outputs:\n  zone: ${base.outputs.zone}\n  other: ${base.outputs.zome}\n"
        reference = stack_reference("base", f"p{referent(number)}")
        files[f"p{number}/Pulumi.yaml"] = f"{head(f'p{number}')}resources:\n{reference}{outputs}"
        files |= stack_files(1, f"p{number}")
    return Case(files, {"[unknown-stack-output]": size - 1})


def chain(size: int) -> Case:
    return referring_projects(size, lambda number: number - 1)


def star(size: int) -> Case:
    return referring_projects(size, lambda _: 0)


def chain_with_fixes(size: int) -> Case:
    faulty = "resources:\n" + resource("queue", "aws:sqs:Queue", delay_seconds="5")
    files = {name: text.replace("resources:\n", faulty) for name, text in chain(size).files.items()}
    return Case(files, {f" {size - 1} can be fixed": 1})


def stack_files_as_arguments(size: int) -> Case:
    """They lie outside their projects' folders."""
    programs = {f"p{n}/Pulumi.yaml": f"{head(f'p{n}')}stackConfigDir: ../s{n}\n" for n in range(size)}
    stacks = {f"s{n}/Pulumi.dev.yaml": "config: {}\n" for n in range(size)}
    return Case(programs | stacks, {f"Checked {size} projects": 1}, "check " + " ".join(stacks))


ALL = [
    Dimension("stack references in one chain", 100, chain),
    Dimension("the same, with a fix in each project", 50, chain_with_fixes),
    Dimension("stack references to one project", 100, star),
    Dimension("stack files as arguments", 100, stack_files_as_arguments),
]
