"""Writes aws-native.txt. README.md has the command."""

import argparse
import gzip
import json
from importlib import metadata
from pathlib import Path

from .lines import Schema
from .table import render, sections

TABLE = Path(__file__).resolve().parents[1] / "aws-native.txt"
# The region that has the most types.
REGION = "us-east-1"


def main() -> None:
    parser = argparse.ArgumentParser(prog="cfn", description="Writes aws-native.txt from the installed cfn-lint.")
    parser.add_argument("schema", type=Path, help="the Pulumi schema of aws-native, as .json or .json.gz")
    parser.add_argument("--major", type=int, default=1, help="its major version (default: 1)")
    arguments = parser.parse_args()

    try:
        cfn_lint = metadata.distribution("cfn-lint")
        package = read(arguments.schema)
        resources = resource_schemas(Path(str(cfn_lint.locate_file("cfnlint/data/schemas"))))
    except (metadata.PackageNotFoundError, OSError, ValueError) as error:
        parser.error(str(error))

    found = sections(package, resources)
    if not found:
        parser.error(f"{arguments.schema} has no resource that cfn-lint knows")
    TABLE.write_text(render(found, f"cfn-lint {cfn_lint.version}", arguments.major), encoding="utf-8", newline="\n")


def resource_schemas(folder: Path) -> dict[str, Schema]:
    """CloudFormation's schemas, by type name."""
    files = read(folder / "providers" / f"{REGION}.json")
    return {name: read(folder / "resources" / f"{file}.json") for name, file in files.items()}


def read(path: Path) -> Schema:
    data = path.read_bytes()
    schema: Schema = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    return schema


if __name__ == "__main__":
    main()
