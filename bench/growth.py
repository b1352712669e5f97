"""What ten times the input costs, in each dimension."""

from collections.abc import Iterator
from pathlib import Path

from dimensions import Case, Dimension, declarations, findings, repositories, rules
from lsp_client import Client
from measure import cost_and_output, cpu_milliseconds_of_children
from programs import commit, queues_reading_config, write
from setting import OWN_SCHEMAS, Setting
from table import Cost, Growth, Result

DIMENSIONS = [*declarations.ALL, *findings.ALL, *rules.ALL, *repositories.ALL]
RUNS = 3


def run(setting: Setting) -> Iterator[Result]:
    for dimension in DIMENSIONS:
        if setting.wanted_dimensions in dimension.title:
            yield measure(setting, dimension)

    title = "`serve`: projects opened"
    if setting.wanted_dimensions in title:
        yield Growth(title, 10, cost_of_opening(setting, 10), cost_of_opening(setting, 100))


def measure(setting: Setting, dimension: Dimension) -> Growth:
    cases = [dimension.make(size) for size in (dimension.size, dimension.size * 10)]
    folders = [prepare(setting, case) for case in cases]
    turns = [[cost(setting, *each) for each in zip(cases, folders, strict=True)] for _ in range(RUNS)]
    small, large = map(least, zip(*turns, strict=True))
    return Growth(dimension.title, dimension.size, small, large)


def prepare(setting: Setting, case: Case) -> Path:
    folder = setting.folder_with(case.committed or case.files)
    commit(folder)
    write(folder, case.files)
    if case.first_command:
        cost_and_output([setting.pulint, *case.first_command.split(), "--schemas", OWN_SCHEMAS], folder)
    return folder


def cost(setting: Setting, case: Case, folder: Path) -> Cost:
    arguments = case.command.split()
    taken, output = cost_and_output([setting.pulint, *arguments, "--schemas", OWN_SCHEMAS], folder)
    # A run that stopped at a limit, or lacked a schema, would be quick for the wrong reason.
    for text, times in ({"[not-checked]": 0, "[schema-unavailable]": 0} | case.prints).items():
        assert output.count(text) == times, f"{text!r} {output.count(text)} times, not {times}, in:\n{output[-2000:]}"
    if "--fix" in arguments:
        write(folder, case.files)
    return taken


def least(costs: tuple[Cost, ...]) -> Cost:
    """Whatever else the machine does can only add."""
    return Cost(min(each.cpu_milliseconds for each in costs), min(each.peak_megabytes for each in costs))


def cost_of_opening(setting: Setting, projects: int) -> Cost:
    files = {f"p{n}/Pulumi.yaml": queues_reading_config(20, f"p{n}") + "outputs:\n  a: ${b}\n" for n in range(projects)}
    top = setting.folder_with(files)
    before = cpu_milliseconds_of_children()
    with Client(setting.pulint, OWN_SCHEMAS) as client:
        for name in files:
            assert client.open(top / name) == ["undefined-reference"]
        peak = client.peak_megabytes()
    return Cost(cpu_milliseconds_of_children() - before, peak)
