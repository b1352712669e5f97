#!/usr/bin/env python3
"""Runs the benchmarks and prints the tables of docs/performance.md.

It needs Linux, git and GNU time. Rows that need the real schemas and programs in ../shared, or a binary of release 1,
are left out without them, and named at the end.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import growth
import large_repository
import long_program
import real_data
import small_program
from setting import ROOT, Setting
from table import LeftOut, Result

GROUPS: dict[str, Callable[[Setting], Iterator[Result]]] = {
    "small": small_program.run,
    "schemas": real_data.large_schemas,
    "typing": long_program.typing,
    "bursts": long_program.bursts,
    "real": real_data.all_programs,
    "stacks": large_repository.many_stacks,
    "diff": large_repository.many_projects,
    "growth": growth.run,
}


def main() -> None:
    arguments = parse_arguments()
    pulint = arguments.pulint or build()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(PULINT_OFFLINE="1", PULINT_CACHE_DIR=f"{scratch}/cache", PULUMI_HOME=f"{scratch}/home")
        setting = Setting(pulint, arguments.release_1, Path(scratch), arguments.dimension)
        show(result for group in arguments.only for result in GROUPS[group](setting))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pulint", nargs="?", type=absolute, help="the binary; by default a release is built")
    parser.add_argument("--release-1", type=absolute, metavar="PULINT", help="a binary of 0.1.0 to compare with")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, help="run only these groups")
    parser.add_argument("--dimension", default="", metavar="TEXT", help="of `growth`, only the rows with this text")
    return parser.parse_args()


def absolute(path: str) -> Path:
    return Path(path).resolve()


def build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / "target/release/pulint"


def show(results: Iterable[Result]) -> None:
    header = None
    left_out = []
    for result in results:
        if isinstance(result, LeftOut):
            left_out.append(result)
            continue
        if result.HEADER != header:
            header = result.HEADER
            print(f"\n{header}")
        print(result, flush=True)
    print("", *left_out, sep="\n")


if __name__ == "__main__":
    main()
