"""What one run of the benchmarks has to work with."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from programs import Files, write

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
REAL_SCHEMAS = SHARED / "schemas"
OWN_SCHEMAS = ROOT / "bench/schemas"

NO_SHARED = "for want of the real schemas and programs in ../shared"
NO_RELEASE_1 = "for want of --release-1"


@dataclass
class Setting:
    pulint: Path
    release_1: Path | None
    scratch: Path
    # Only the rows of growth whose titles hold this text are run.
    wanted_dimensions: str

    def binaries(self) -> list[Path]:
        return [self.pulint, self.release_1] if self.release_1 else [self.pulint]

    def folder_with(self, files: Files) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        write(folder, files)
        return folder


def best_schemas() -> Path:
    return REAL_SCHEMAS if SHARED.is_dir() else OWN_SCHEMAS
