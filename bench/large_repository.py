"""Many stacks, and many projects."""

from collections.abc import Iterator

from measure import cost_and_output, median_times
from programs import Files, commit, queue, queues_reading_config, stack_files, stack_reference, write
from setting import OWN_SCHEMAS, Setting, best_schemas
from table import Result, Row


def many_stacks(setting: Setting) -> Iterator[Result]:
    folder = setting.folder_with({"Pulumi.yaml": queues_reading_config(2000)} | stack_files(100))
    cost, output = cost_and_output([setting.pulint, "check", folder, "--schemas", OWN_SCHEMAS])
    assert "no findings" in output, output
    yield Row("`check`, 100 stacks of 2,000 resources that all read config", cost.cpu_milliseconds, "ms of CPU")
    yield Row("its peak memory", cost.peak_megabytes, "MB", 200)


def many_projects(setting: Setting) -> Iterator[Result]:
    """200 projects of 20 resources and three stacks. All but every tenth refer to the tenth before them."""
    files: Files = {}
    for number in range(200):
        text = queues_reading_config(20, f"p{number}")
        if number % 10:
            text += stack_reference("base", f"p{number - number % 10}") + queue(20, "${base.outputs.name}-copy")
        files[f"p{number}/Pulumi.yaml"] = text + "outputs:\n  name: ${q0.name}\n"
        files |= stack_files(3, f"p{number}")
    top = setting.folder_with(files)
    commit(top)
    write(top, {"p100/Pulumi.yaml": files["p100/Pulumi.yaml"].replace("q0-", "first-")})

    schemas = best_schemas()
    diff, check = median_times([[setting.pulint, verb, top, "--schemas", schemas] for verb in ("diff", "check")], 3)
    yield Row(f"`diff` ({diff:.0f} ms) over `check`, 200 projects of which one changed", diff / check, "times", 3)
