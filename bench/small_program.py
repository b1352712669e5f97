"""`check` and `serve` on a program of the usual size, with a typo."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lsp_client import Client
from measure import Command, cost_and_output, median_times, milliseconds
from setting import NO_RELEASE_1, NO_SHARED, REAL_SCHEMAS, ROOT, SHARED, Setting
from table import LeftOut, Result, Row


def run(setting: Setting) -> Iterator[Result]:
    if SHARED.is_dir():
        title, schemas = "vm-aws-yaml with a typo", REAL_SCHEMAS
        text = (SHARED / "programs/templates/vm-aws-yaml/Pulumi.yaml").read_text().replace("cidrBlock", "cidrBlok", 1)
    else:
        yield LeftOut("vm-aws-yaml (a program of `corpus/` stands in)", NO_SHARED)
        title, schemas = "website with a typo", ROOT / "corpus/website/schemas"
        text = (ROOT / "corpus/website/Pulumi.yaml").read_text().replace("domainName", "domainNme", 1)
    program = Program(setting.folder_with({"Pulumi.yaml": text}) / "Pulumi.yaml", schemas)

    [check_time] = median_times([program.check(setting.pulint)], 50)
    yield Row(f"`check`, {title}", check_time, "ms")
    yield from memory_rows(setting, "check", program.memory_of_check)

    launches = [program.launch_time(setting.pulint) for _ in range(15)]
    yield Row("`serve`, launch to first finding", statistics.median(launches), "ms")
    yield Row("an edit to its findings", program.edit_time(setting.pulint), "ms")
    yield from memory_rows(setting, "serve", program.memory_of_serve)


def memory_rows(setting: Setting, verb: str, measure: Callable[[Path], float]) -> Iterator[Result]:
    def median(pulint: Path) -> float:
        return statistics.median(measure(pulint) for _ in range(5))

    memory = median(setting.pulint)
    yield Row("its peak memory", memory, "MB")
    if setting.release_1:
        yield Row("that, over release 1's", memory / median(setting.release_1), "times", 1.1)
    else:
        yield LeftOut(f"the memory of `{verb}` over release 1's", NO_RELEASE_1)


@dataclass
class Program:
    path: Path
    schemas: Path

    def check(self, pulint: Path) -> Command:
        return [pulint, "check", self.path.parent, "--schemas", self.schemas]

    def memory_of_check(self, pulint: Path) -> float:
        cost, output = cost_and_output(self.check(pulint))
        assert "unknown-property" in output, output
        return cost.peak_megabytes

    def launch_time(self, pulint: Path) -> float:
        start = time.perf_counter()
        with Client(pulint, self.schemas) as client:
            assert "unknown-property" in client.open(self.path)
            return (time.perf_counter() - start) * 1000

    def edit_time(self, pulint: Path) -> float:
        with Client(pulint, self.schemas) as client:
            return statistics.median(self.edit_times(client))

    def memory_of_serve(self, pulint: Path) -> float:
        with Client(pulint, self.schemas) as client:
            self.edit_times(client)
            return client.peak_megabytes()

    def edit_times(self, client: Client) -> list[float]:
        """Types at the start of the first resource's first property."""
        client.open(self.path)
        lines = self.path.read_text().splitlines()
        line = [each.strip() for each in lines].index("properties:") + 1
        column = len(lines[line]) - len(lines[line].lstrip())
        return [milliseconds(partial(client.type, line, column, "x")) for _ in range(100)]
