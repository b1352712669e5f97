"""Counts the planted faults that pulint, pulumi-lsp and `pulumi preview` each report, and their false errors.

It needs ../shared, with the Python packages that its tools/engine/engine.py names, and `pulumi`,
`pulumi-language-yaml` and `pulumi-lsp` on PATH. Providers are mocks, so no cloud is called.
"""

import argparse
import csv
import importlib
import logging
import os
import queue
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from planting import Edit, Json, Planter
from setting import ROOT, SHARED

log = logging.getLogger(__name__)

PULINT, LSP, PREVIEW = TOOLS = ("pulint", "pulumi-lsp", "`pulumi preview`")
# pulumi-lsp publishes after parsing, binding and loading schemas. Those can arrive in any order.
LSP_STAGES = 3
# The other groups are the language's own tests, which no user wrote.
REAL_GROUPS = ("official/", "templates/", "wild/", "reports/")
# With these the peers would run a program's code or reach the network.
NOT_SELF_CONTAINED = re.compile(r"^(packages|plugins|backend|main):|compiler:|fn::remote", re.IGNORECASE | re.MULTILINE)


@dataclass
class Kind:
    title: str
    places: Callable[[Planter], Iterator[Edit]]
    # A real provider refuses this in a preview and a mock does not, so a miss of `pulumi preview` would prove nothing.
    is_for_provider: bool = False


KINDS = [
    Kind("A misspelt input", Planter.misspelt_inputs),
    Kind("A missing required input", Planter.missing_inputs),
    Kind("A misspelt invoke argument", Planter.misspelt_arguments, is_for_provider=True),
    Kind("A misspelt attribute inside a string", Planter.misspelt_attributes),
    Kind("A value that the provider refuses", Planter.refused_values, is_for_provider=True),
    Kind("A secret input in clear", Planter.secrets_in_clear),
]


@dataclass
class Program:
    name: str
    recording: Json
    text: str
    schemas: dict[str, Path]

    def lookup(self, section: str, token: str) -> tuple[str, Json]:
        file = self.schemas.get(token.split(":")[0])
        return members(file, section).get(short_form(token), ("", {})) if file else ("", {})


@dataclass
class Said:
    errors: Counter[str]
    warnings: Counter[str]

    def beyond(self, earlier: "Said") -> list[str]:
        return list((self.errors - earlier.errors) + (self.warnings - earlier.warnings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pulint", type=Path, help="the binary to measure")
    parser.add_argument("--count", type=int, default=10, help="faults of each kind, each in another program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="tell what each tool said, on standard error")
    given = parser.parse_args()
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO if given.verbose else logging.WARNING)
    pulint = given.pulint.resolve()
    missing = [name for name in (str(pulint), "pulumi", "pulumi-language-yaml", "pulumi-lsp") if not shutil.which(name)]
    if missing or not SHARED.is_dir():
        parser.error(f"cannot find {', '.join(missing) or SHARED}")

    programs = list(real_programs())
    print(f"| Fault | {' | '.join(TOOLS)} |\n| --- | ---: | ---: | ---: |")
    for kind in KINDS:
        cells = catches(kind, programs, pulint, given.count, random.Random(given.seed))
        print(f"| {kind.title} | {' | '.join(cells)} |", flush=True)
    print(f"| Programs that deploy, with a false error | {' | '.join(false_errors(programs, pulint))} | |")


def catches(kind: Kind, programs: list[Program], pulint: Path, count: int, chance: random.Random) -> list[str]:
    caught = Counter[str]()
    planted = 0
    for program in chance.sample(programs, len(programs)):
        if planted == count:
            break
        root = shared("yaml").compose(program.text)
        edits = list(kind.places(Planter(program.text, root, program.lookup, refused_values(), chance)))
        if not edits:
            continue
        edit = chance.choice(edits)
        news = trial(program, edit, pulint)
        if news is not None:
            planted += 1
            caught.update(tool for tool in TOOLS if news[tool])
            log.info("%s, %s, %s: %s", kind.title, program.name, edit, news)

    cells = {tool: f"{caught[tool]} of {planted}" for tool in TOOLS}
    if kind.is_for_provider and caught[PREVIEW] < planted:
        cells[PREVIEW] = "not measured"
    return list(cells.values())


def trial(program: Program, edit: Edit, pulint: Path) -> dict[str, list[str]] | None:
    """What each tool newly says after the edit, or None unless all of them pass the program as it is."""
    with checkout(program, pulint) as project:
        before = {}
        for tool in TOOLS:
            before[tool] = project.ask(tool)
            if before[tool].errors:
                return None
        project.file.write_text(edit.apply(program.text))
        return {tool: project.ask(tool).beyond(before[tool]) for tool in TOOLS}


def false_errors(programs: list[Program], pulint: Path) -> list[str]:
    alarms = Counter[str]()
    for program in programs:
        with checkout(program, pulint) as project:
            for tool in (PULINT, LSP):
                if errors := project.ask(tool).errors:
                    alarms[tool] += 1
                    log.info("False error, %s, %s: %s", tool, program.name, list(errors))
    return [f"{alarms[tool]} of {len(programs)}" for tool in (PULINT, LSP)]


@dataclass
class Project:
    name: str
    file: Path
    stack: str
    environment: dict[str, str]
    pulint: Path

    def ask(self, tool: str) -> Said:
        said = list({PULINT: self.check, LSP: self.serve, PREVIEW: self.preview}[tool]())
        errors = Counter(message for level, message in said if level == "error")
        return Said(errors, Counter(message for level, message in said if level == "warning"))

    def check(self) -> Iterator[tuple[str, str]]:
        for found in shared("recordings").run(self.pulint, self.file.parent, "check", self.file.name)["diagnostics"]:
            yield found["severity"], found["message"]

    def serve(self) -> Iterator[tuple[str, str]]:
        # Now and then pulumi-lsp stops or loses the parsed text, which says nothing of the program.
        for _ in range(3):
            published = self.publications()
            if len(published) == LSP_STAGES and "no template returned" not in str(published):
                break
        else:
            log.warning("pulumi-lsp never finished on %s", self.name)
        for found in max(published, key=len, default=[]):
            yield {1: "error", 2: "warning"}.get(found["severity"], "note"), found["message"]

    def publications(self) -> list[list[Json]]:
        client = shared("lsp_client").Client(["pulumi-lsp"], self.file.parent, self.environment)
        published: list[list[Json]] = []
        with closing(client), suppress(queue.Empty):
            client.set_text(self.file.read_text())
            while len(published) < LSP_STAGES:
                published.append(client.published.get(timeout=15)["diagnostics"])
        return published

    def preview(self) -> Iterator[tuple[str, str]]:
        self.pulumi("stack", "select", "--create", self.stack)
        result = self.pulumi("preview")
        # The YAML runtime colours its messages whatever it is told.
        output = re.sub(r"\x1b\[[\d;]*m", "", result.stdout + result.stderr)
        for level, message in set(re.findall(r"\b(error|warning): (.*)", output, re.IGNORECASE)):
            yield level.lower(), message
        if result.returncode:
            yield "error", f"exit status {result.returncode}"

    def pulumi(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = ["pulumi", *arguments, "--non-interactive", "--color=never"]
        folder = self.file.parent
        return subprocess.run(command, cwd=folder, env=self.environment, capture_output=True, text=True, check=False)


@contextmanager
def checkout(program: Program, pulint: Path) -> Iterator[Project]:
    """A copy of the program with its recorded stack, and mocks of its providers."""
    engine = shared("engine")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as mocks:
        home = Path(scratch) / "home"
        home.mkdir()
        folder = shared("recordings").restore(program.recording, Path(scratch) / "project")
        engine.install_mocks(home, program.schemas, set(re.findall(r"[\w-]+", program.text)), [], mocks)
        environment = {"PATH": f"{home}:{os.environ['PATH']}"} | engine.offline_environment(home)
        yield Project(program.name, folder / "Pulumi.yaml", program.recording["stack"], environment, pulint)


def real_programs() -> Iterator[Program]:
    """Those that deployed, are one self-contained file, and have no known fault that a mock accepts."""
    faulty = {row["folder"] for row in read_table(ROOT / "tests/real-faults.tsv")}
    packages = {row["folder"]: row["packages"] for row in read_table(SHARED / "programs/SOURCES.tsv")}
    for recording in shared("recordings").read("deployed.jsonl"):
        name = recording["folder"]
        folder = SHARED / "programs" / name / recording["project"]
        if not name.startswith(REAL_GROUPS) or name in faulty or (folder / "Main.yaml").exists():
            continue
        text = (folder / "Pulumi.yaml").read_text()
        if not NOT_SELF_CONTAINED.search(text):
            pins = dict(re.findall(r"([\w-]+)@v?([\d.]+)", packages[name]))
            yield Program(name, recording, text, shared("engine").choose_schemas(pins))


@cache
def refused_values() -> dict[str, list[tuple[str, object]]]:
    """Only values that are refused whatever stands beside them."""
    refused = defaultdict(list)
    for row in shared("recordings").read("values.jsonl"):
        if row["kind"] in ("enum", "range", "length", "format") and row["path"] in row["properties"]:
            refused[row["type"]].append((row["path"], row["properties"][row["path"]]))
    return refused


@cache
def members(schema: Path, section: str) -> dict[str, tuple[str, Json]]:
    declared = shared("prune").parse(schema).get(section, {})
    return {short_form(token): (token, member) for token, member in declared.items()}


def short_form(token: str) -> str:
    """`aws:s3/bucket:Bucket` is `aws:s3:bucket`, and `random:index:RandomPet` is `random:randompet`."""
    return re.sub(r"/(\w+):\1$", r":\1", token.lower()).replace(":index:", ":")


def read_table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def shared(module: str) -> Any:
    """A module of ../shared, or one that those need. A plain clone has neither, so they are imported late."""
    sys.dont_write_bytecode = True
    sys.path[:0] = [str(SHARED / "tools/engine"), str(SHARED / "tools")]
    return importlib.import_module(module)


if __name__ == "__main__":
    main()
