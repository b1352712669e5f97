"""Parts of generated programs."""

import subprocess
from collections.abc import Callable
from pathlib import Path

# Text by path.
Files = dict[str, str]

ENV_CONFIG = "config:\n  env: {type: string, default: dev}\n"


def head(name: str = "bench") -> str:
    return f"name: {name}\nruntime: yaml\n"


def program(**sections: str) -> Files:
    return {"Pulumi.yaml": head() + "".join(f"{name}:\n{text}" for name, text in sections.items())}


def repeat(size: int, text: Callable[[int], str]) -> str:
    return "".join(map(text, range(size)))


def word(number: int) -> str:
    """Eight letters for each number, seldom like those of another."""
    scattered = (number + 1) * 2_654_435_761_007
    return "".join(chr(ord("a") + scattered // 26**place % 26) for place in range(8))


def resource(key: str, token: str, **properties: str) -> str:
    lines = "".join(f"      {name}: {value}\n" for name, value in properties.items())
    return f"  {key}:\n    type: {token}\n    properties:\n{lines}"


def queue(number: int, name: str, key: str = "delaySeconds") -> str:
    """A resource of ten lines."""
    properties = f"      name: {name}\n      {key}: 5\n      tags:\n        team: platform\n        index: n{number}\n"
    return f"  q{number}:\n    type: aws:sqs:Queue\n    properties:\n{properties}    options:\n      protect: true\n"


def queues_reading_config(size: int, project: str = "bench") -> str:
    return f"{head(project)}{ENV_CONFIG}resources:\n" + repeat(size, lambda n: queue(n, f"q{n}-${{env}}"))


def stack_reference(key: str, project: str) -> str:
    return resource(key, "pulumi:pulumi:StackReference", name=f"acme/{project}/${{pulumi.stack}}")


def stack_files(count: int, folder: str = ".") -> Files:
    return {f"{folder}/Pulumi.s{n}.yaml": f"config:\n  env: s{n}\n" for n in range(count)}


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def commit(folder: Path) -> None:
    """Makes a repository of the folder."""
    for step in ("init -q", "add .", "-c user.name=bench -c user.email=bench@example.com commit -qm first"):
        subprocess.run(["git", *step.split()], cwd=folder, check=True)
