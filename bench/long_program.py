"""The server on a program of 5,000 lines."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from lsp_client import Client
from measure import milliseconds, percentile_95
from programs import head, queue, repeat, stack_files
from setting import NO_RELEASE_1, NO_SHARED, SHARED, Setting, best_schemas
from table import LeftOut, Result, Row

# Half of the resources read config, and the rest read one that does.
TEXT = (
    f"{head()}config:\n  env: {{type: string}}\n  index: {{type: integer, default: 0}}\nresources:\n"
    + repeat(500, lambda n: queue(n, f"${{q{n - 1}.arn}}-dead" if n % 2 else f"q{n}-${{env}}"))
    + "outputs:\n  chosen:\n    fn::select:\n      - 0\n      - [first, second]\n"
)
LINES = TEXT.splitlines()
# The first lines of every fifth resource.
TOPS = range(LINES.index("  q0:"), 5000, 50)
# Lines of a resource, from its first.
TYPE, DELAY, TEAM = 1, 4, 6


def typing(setting: Setting) -> Iterator[Result]:
    with ExitStack() as running:
        one, *old = (running.enter_context(opened(setting, pulint, stacks=1)) for pulint in setting.binaries())
        ten = running.enter_context(opened(setting, setting.pulint, stacks=10))

        yield Row("5,000 lines: completion", request_time(one, "completion", DELAY, 9), "ms", 5)
        yield Row("hover", request_time(one, "hover", DELAY, 9), "ms", 5)
        if SHARED.is_dir():
            yield Row("token completion across aws", request_time(one, "completion", TYPE, 15), "ms", 15)
        else:
            yield LeftOut("token completion across aws", NO_SHARED)

        until_rest = statistics.median(time_until_rest(ten) for _ in range(3))
        with_one, with_ten, *with_old = keystroke_times([one, ten, *old])

    yield Row("a keystroke to its findings, with one stack", with_one, "ms")
    if with_old:
        yield Row("that, over release 1's", with_one / with_old[0], "times", 0.6)
    else:
        yield LeftOut("a keystroke over release 1's", NO_RELEASE_1)
    yield Row(f"with ten stacks ({with_ten:.3g} ms), over one", with_ten / with_one, "times", 2)
    yield Row("an edit to a finding in just one of the ten, with the pause", until_rest, "ms")


def opened(setting: Setting, pulint: Path, stacks: int) -> Client:
    files = {"Pulumi.yaml": TEXT} | stack_files(stacks)
    if stacks > 1:
        files[f"./Pulumi.s{stacks // 2}.yaml"] += "  index: 7\n"
    client = Client(pulint, best_schemas())
    client.open(setting.folder_with(files) / "Pulumi.yaml")
    return client


def request_time(client: Client, method: str, line: int, column: int) -> float:
    return percentile_95(milliseconds(partial(client.request_at, method, top + line, column)) for top in TOPS)


def time_until_rest(client: Client) -> float:
    """Selects by the config key that one stack sets too high, and then takes that back."""
    line, reference = LINES.index("      - 0"), "${index}"

    def await_fault() -> None:
        found = client.type(line, 8, reference, replacing=1)
        while "evaluation-error" not in found:
            found = client.await_findings(client.version)

    taken = milliseconds(await_fault)
    found = client.type(line, 8, "0", replacing=len(reference))
    while "evaluation-error" in found:
        found = client.await_findings(client.version)
    return taken


def keystroke_times(clients: list[Client]) -> list[float]:
    """The clients take turns. Typing ` a: b` into a value breaks the line, and leaves it broken."""
    times: list[list[float]] = [[] for _ in clients]
    for top in TOPS[::3]:
        end = len(LINES[top + TEAM])
        for client, taken in zip(clients, times, strict=True):
            for place, letter in enumerate(" a: b"):
                taken.append(milliseconds(partial(client.type, top + TEAM, end + place, letter)))
    return [percentile_95(taken) for taken in times]


def bursts(setting: Setting) -> Iterator[Result]:
    short_peak, short_rest = memory_in_burst(setting, 20)
    long_peak, long_rest = memory_in_burst(setting, 200)
    title = f"peak memory in a burst of 200 edits with cancelled completions ({long_peak:.0f} MB), over one of 20"
    yield Row(title, long_peak / short_peak, "times", 1.25)
    yield Row(f"memory six seconds later ({long_rest:.0f} MB), likewise", long_rest / short_rest, "times", 1.25)


def memory_in_burst(setting: Setting, edits: int) -> tuple[float, float]:
    """At the peak, and at rest."""
    with opened(setting, setting.pulint, stacks=1) as client, ThreadPoolExecutor() as reader:
        # The server would stall if nothing read its answers.
        last_findings = reader.submit(client.await_findings, edits)
        line = TOPS[0] + TEAM
        for _ in range(edits):
            client.edit(line, len(LINES[line]), "a")
            client.notify("$/cancelRequest", {"id": client.ask_at("completion", line, len(LINES[line]))})
        last_findings.result()
        # Idle workers give their memory back after two seconds.
        time.sleep(6)
        return client.peak_megabytes(), client.resident_megabytes()
