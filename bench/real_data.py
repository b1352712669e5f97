"""The largest real schemas, and all the real programs."""

import gzip
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Command, execute, median_times, milliseconds, peak_megabytes
from programs import program
from setting import NO_RELEASE_1, NO_SHARED, REAL_SCHEMAS, SHARED, Setting
from table import LeftOut, Result, Row


def large_schemas(setting: Setting) -> Iterator[Result]:
    if not SHARED.is_dir():
        yield LeftOut("large schemas and their first use", NO_SHARED)
        return

    folder = SHARED / "programs/templates/vm-azure-yaml"
    copies = [copy_of_schema(setting, name) for name in ("azure-native-2.92.3", "azure-native-3.28.0")]
    large, small = median_times([[setting.pulint, "check", folder, "--schemas", copy.parent] for copy in copies], 50)
    yield Row("`check`, azure-native 2.92.3 (169 MB) over 3.28.0", large / small, "times", 1.5)
    yield from first_use(setting, "aws-7.48.0", "aws:s3:Bucket")
    yield from first_use(setting, "azure-native-2.92.3", "azure-native:resources:ResourceGroup")


def first_use(setting: Setting, name: str, token: str) -> Iterator[Result]:
    packed = copy_of_schema(setting, name)
    folder = setting.folder_with(program(resources=f"  a: {{type: '{token}'}}\n"))
    command: Command = [setting.pulint, "check", folder, "--schemas", packed.parent]
    ratios = []
    for _ in range(3):
        # A new time makes the file a new schema.
        packed.touch()
        ratios.append(milliseconds(partial(execute, command)) / milliseconds(partial(execute, ["zcat", packed])))
    yield Row(f"first use of {name}, over `zcat`", statistics.median(ratios), "times", 3)

    packed.touch()
    size = len(gzip.decompress(packed.read_bytes())) / 1e6
    yield Row("its peak memory, over its unpacked size", peak_megabytes(command) / size, "times", 1.5)


def copy_of_schema(setting: Setting, name: str) -> Path:
    """It is alone in its folder."""
    return shutil.copyfile(REAL_SCHEMAS / f"{name}.json.gz", setting.folder_with({}) / f"{name}.json.gz")


def all_programs(setting: Setting) -> Iterator[Result]:
    if not SHARED.is_dir():
        yield LeftOut("all the real programs", NO_SHARED)
        return

    schemas: Command = ["--schemas", REAL_SCHEMAS, "--schemas", REAL_SCHEMAS / "conformance"]
    times = median_times([[pulint, "check", SHARED / "programs", *schemas] for pulint in setting.binaries()], 5)
    yield Row("`check`, all the real programs in one run", times[0], "ms")
    if setting.release_1:
        yield Row("that, over release 1's", times[0] / times[1], "times", 1.33)
    else:
        yield LeftOut("all the real programs, over release 1's time", NO_RELEASE_1)
