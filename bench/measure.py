"""The time and memory of a command."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from table import Cost

Command = Sequence[str | Path]


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def percentile_95(times: Iterable[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def median_times(commands: list[Command], runs: int) -> list[float]:
    """The commands take turns, so that the machine's moods touch all alike. The first turn only warms the caches."""
    turns = [[milliseconds(partial(execute, command)) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]


def execute(command: Command) -> None:
    status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    assert status in (0, 1), f"{command} ended with {status}"


def cost_and_output(command: Command, folder: Path | None = None) -> tuple[Cost, str]:
    # A child of Python would count Python's memory as its own.
    timed = ["/usr/bin/time", "--format", "%M", *command]
    before = cpu_milliseconds_of_children()
    run = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode in (0, 1), run.stderr
    return Cost(cpu_milliseconds_of_children() - before, megabytes(run.stderr.split()[-1])), run.stdout


def peak_megabytes(command: Command) -> float:
    cost, _ = cost_and_output(command)
    return cost.peak_megabytes


def cpu_milliseconds_of_children() -> float:
    """Of all those that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def megabytes(kibibytes: str) -> float:
    return int(kibibytes) * 1024 / 1e6
