"""Inputs that can be made at any size."""

from collections.abc import Callable
from dataclasses import dataclass

from programs import Files

CLEAN = {"no findings": 1}


@dataclass
class Case:
    files: Files
    # How often the output must hold each text.
    prints: dict[str, int]
    # It runs in the files' folder.
    command: str = "check --format concise"
    # One that writes what `command` needs.
    first_command: str | None = None
    # What git has, if not `files`.
    committed: Files | None = None


@dataclass
class Dimension:
    title: str
    # The smaller of the two sizes. It should take tens of milliseconds, so that start-up hides nothing.
    size: int
    make: Callable[[int], Case]
