#!/usr/bin/env python3
"""Builds a release binary, runs the benchmarks and prints the table of docs/performance.md.

It needs Linux, GNU time, and the real schemas and programs in ../shared. Give a binary to skip the build.
"""

import gzip
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lsp_client import Client

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SCHEMAS = SHARED / "schemas"
PULINT = str(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "target/release/pulint")
SERVE = [PULINT, "serve", "--schemas", str(SCHEMAS)]
HEAD = "name: bench\nruntime: yaml\nconfig:\n  env: {type: string, default: dev}\nresources:\n"

# What is measured, the result, its unit, and the target if there is one.
Row = tuple[str, float, str, float | None]


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def execute(command: list[str]) -> None:
    assert subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode in (0, 1), command


def median_time(command: list[str], runs: int) -> float:
    execute(command)
    return statistics.median(milliseconds(partial(execute, command)) for _ in range(runs))


def peak_megabytes(command: list[str]) -> float:
    report = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=False)
    return int(report.stderr.split()[-1]) * 1024 / 1e6


def percentile_95(actions: list[Callable[[], object]]) -> float:
    return statistics.quantiles(map(milliseconds, actions), n=20)[-1]


def pulint(verb: str, folder: Path, schemas: Path = SCHEMAS) -> list[str]:
    return [PULINT, verb, str(folder), "--schemas", str(schemas)]


def project(folder: Path, text: str) -> Path:
    folder.mkdir(exist_ok=True)
    (folder / "Pulumi.yaml").write_text(text)
    return folder


def only_schema(scratch: Path, name: str) -> Path:
    (folder := scratch / name).mkdir(exist_ok=True)
    shutil.copyfile(SCHEMAS / f"{name}.json.gz", folder / f"{name}.json.gz")
    return folder


def small_program(scratch: Path) -> Iterator[Row]:
    text = (SHARED / "programs/templates/vm-aws-yaml/Pulumi.yaml").read_text()
    folder = project(scratch / "small", text.replace("cidrBlock", "cidrBlok", 1))
    yield "`check`, vm-aws-yaml with a typo", median_time(pulint("check", folder), 50), "ms", 10
    yield "its peak memory", peak_megabytes(pulint("check", folder)), "MB", 20
    clients: list[Client] = []
    launches = [milliseconds(lambda: clients.append(Client(SERVE, folder / "Pulumi.yaml"))) for _ in range(15)]
    yield "`serve`, launch to first finding", statistics.median(launches), "ms", 15
    line = next(number for number, each in enumerate(text.splitlines()) if "cidrBlock" in each)
    column = text.splitlines()[line].index("cidrBlock")
    edits = [milliseconds(partial(clients[0].type, line, column, "x")) for _ in range(100)]
    yield "an edit to its findings", statistics.median(edits), "ms", 1
    yield "its peak memory", max(client.stop() for client in clients), "MB", 25


def large_schema(scratch: Path) -> Iterator[Row]:
    folder = SHARED / "programs/templates/vm-azure-yaml"
    versions = ("azure-native-2.92.3", "azure-native-3.28.0")
    large, small = (median_time(pulint("check", folder, only_schema(scratch, name)), 50) for name in versions)
    yield "`check`, azure-native 2.92.3 (169 MB) over 3.28.0", large / small, "times", 1.5


def first_use(scratch: Path) -> Iterator[Row]:
    for name, token in (
        ("aws-7.48.0", "aws:s3:Bucket"),
        ("azure-native-2.92.3", "azure-native:resources:ResourceGroup"),
    ):
        schemas = only_schema(scratch, name)
        packed = schemas / f"{name}.json.gz"
        command = pulint("check", project(scratch / "first", f"{HEAD}  a: {{type: '{token}'}}\n"), schemas)
        times = []
        for _ in range(5):
            # A new time makes the file a new schema.
            packed.touch()
            times.append(milliseconds(partial(execute, command)))
        yield (
            f"first use of {name}, over `zcat`",
            statistics.median(times) / median_time(["zcat", str(packed)], 3),
            "times",
            3,
        )
        packed.touch()
        size = len(gzip.decompress(packed.read_bytes())) / 1e6
        yield "its peak memory, over its unpacked size", peak_megabytes(command) / size, "times", 1.5


def queue(number: int, name: str, key: str = "delaySeconds") -> str:
    properties = f"      name: {name}\n      {key}: 5\n      tags:\n        team: platform\n        index: n{number}\n"
    return f"  q{number}:\n    type: aws:sqs:Queue\n    properties:\n{properties}    options:\n      protect: true\n"


def long_program(scratch: Path, stacks: int) -> Iterator[Row]:
    """500 resources of ten lines, of which half read config and the rest read another resource."""
    names = [f"${{q{number - 1}.arn}}-dead" if number % 2 else f"q{number}-${{env}}" for number in range(500)]
    folder = project(scratch / f"long{stacks}", HEAD + "".join(queue(*each) for each in enumerate(names)))
    for stack in range(stacks):
        (folder / f"Pulumi.s{stack}.yaml").write_text(f"config:\n  env: s{stack}\n")
    client = Client(SERVE, folder / "Pulumi.yaml")
    tops = range(5, 5000, 50)
    title = f"5,000 lines, {stacks} stack{'s' * (stacks > 1)}"
    has_target = stacks == 1
    # Typing ` a: b` into a value breaks the line and leaves it broken.
    keystrokes: list[Callable[[], object]] = [
        partial(client.type, top + 6, 22 + place, letter) for top in tops[::5] for place, letter in enumerate(" a: b")
    ]
    for what, method, line, column in (
        ("completion", "completion", 4, 9),
        ("hover", "hover", 4, 9),
        ("token completion across aws", "completion", 1, 15),
    ):
        asks: list[Callable[[], object]] = [partial(client.ask_at, method, top + line, column) for top in tops]
        yield f"{title}: {what}", percentile_95(asks), "ms", (15 if "token" in what else 5) if has_target else None
    yield f"{title}: a keystroke to its findings", percentile_95(keystrokes), "ms", 10 if has_target else None
    client.stop()


def scaling(scratch: Path) -> Iterator[Row]:
    shapes: dict[str, Callable[[int], str]] = {
        "independent": lambda number: queue(number, f"q{number}"),
        "in one chain": lambda number: queue(number, f"${{q{number - 1}.name}}" if number else "first"),
        "two findings each": lambda number: queue(number, f"${{qq{number}.name}}", "delaySecnds"),
    }
    for shape, resource in shapes.items():
        folders = [
            project(scratch / f"n{size}", HEAD + "".join(map(resource, range(size)))) for size in (10_000, 1_000)
        ]
        for verb in ("check", "eval"):
            large, small = (median_time(pulint(verb, folder), 5) for folder in folders)
            yield f"`{verb}`, 10,000 resources ({large:.0f} ms) over 1,000, {shape}", large / small, "times", 12


def monorepo(scratch: Path) -> Iterator[Row]:
    """200 projects of 20 resources and three stacks. All but every tenth refer to the tenth before them."""
    (top := scratch / "monorepo").mkdir()
    for number in range(200):
        text = HEAD.replace("bench", f"p{number}") + "".join(queue(each, f"q{each}-${{env}}") for each in range(20))
        if number % 10:
            name = f"acme/p{number - number % 10}/${{pulumi.stack}}"
            text += f"  base:\n    type: pulumi:pulumi:StackReference\n    properties:\n      name: {name}\n"
            text += queue(20, "${base.outputs.name}-copy")
        folder = project(top / f"p{number}", text + "outputs:\n  name: ${q0.name}\n")
        for stack in ("dev", "staging", "prod"):
            (folder / f"Pulumi.{stack}.yaml").write_text(f"config:\n  env: {stack}\n")
    for step in ("init -q", "add .", "-c user.name=bench -c user.email=bench@example.com commit -qm first"):
        subprocess.run(["git", *step.split()], cwd=top, check=True)

    changed = top / "p100/Pulumi.yaml"
    changed.write_text(changed.read_text().replace("q0-", "first-"))
    diff, check = (median_time(pulint(verb, top), 5) for verb in ("diff", "check"))
    yield f"`diff` ({diff:.0f} ms) over `check`, 200 projects of which one changed", diff / check, "times", 3


def everything(scratch: Path) -> Iterator[Row]:
    yield from small_program(scratch)
    yield from large_schema(scratch)
    yield from long_program(scratch, 1)
    yield from long_program(scratch, 10)
    yield from first_use(scratch)
    command = [*pulint("check", SHARED / "programs"), "--schemas", str(SCHEMAS / "conformance")]
    yield "`check`, all the real programs in one run", median_time(command, 5), "ms", 1000
    yield from scaling(scratch)
    yield from monorepo(scratch)


def main() -> None:
    if not SHARED.is_dir():
        sys.exit(f"{SHARED} is absent, and the benchmarks need its schemas and programs")
    if not sys.argv[1:]:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(PULINT_OFFLINE="1", PULINT_CACHE_DIR=f"{scratch}/cache")
        print("| Measure | Result | Target |\n| --- | ---: | ---: |")
        for title, result, unit, target in everything(Path(scratch)):
            verdict = "" if target is None else f"{target:g}{', missed' if result > target else ''}"
            print(f"| {title} | {result:.3g} {unit} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
