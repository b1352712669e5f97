"""Makes one provider's table of constraints."""

import argparse
import gzip
import json
import logging
import sys
from collections import Counter
from pathlib import Path

from . import table
from .inputs import build_resource
from .matching import match_resources
from .model import Json
from .providers import PROVIDERS
from .survey import survey
from .tofu import Tofu, TofuError

log = logging.getLogger(__name__)


class SchemaError(Exception):
    pass


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m probe", description=__doc__)
    parser.add_argument("package", choices=PROVIDERS)
    parser.add_argument("--tools", type=Path, required=True, help="the folder with bin/tofu and plugins/")
    parser.add_argument("--schema", type=Path, required=True, help="the Pulumi package's schema, .json or .json.gz")
    parser.add_argument("--scratch", type=Path, help="where answers are kept (default: TOOLS/probe)")
    arguments = parser.parse_args()

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    try:
        schema = read_schema(arguments.schema, arguments.package)
        name = PROVIDERS[arguments.package].terraform_name
        text = generate(schema, Tofu(arguments.tools, arguments.scratch or arguments.tools / "probe", name))

        target = Path(__file__).parents[1] / f"{arguments.package}.txt"
        draft = target.with_suffix(".new")
        draft.write_text(text, encoding="utf-8")
        draft.replace(target)
    except (OSError, SchemaError, TofuError) as error:
        sys.exit(f"error: {error}")


def read_schema(file: Path, package: str) -> Json:
    data = file.read_bytes()
    try:
        schema: Json = json.loads(gzip.decompress(data) if file.suffix == ".gz" else data)
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise SchemaError(f"{file} is not a schema: {error}") from error

    if not isinstance(schema, dict) or schema.get("name") != package or "version" not in schema:
        raise SchemaError(f"{file} is not a schema of {package} that states its version")
    return schema


def generate(schema: Json, tofu: Tofu) -> str:
    provider = PROVIDERS[schema["name"]]
    offered = tofu.resource_schemas()
    resources = [
        build_resource(provider, schema, token, name, offered[name]["block"])
        for token, name in match_resources(provider, schema["resources"], offered).items()
        if name.partition("_")[2] not in provider.skipped
    ]
    sections = table.sections(survey(resources, tofu.validate))

    kinds = Counter(line.kind for lines in sections.values() for line in table.merged(lines))
    log.info("probed %d of %d resources", len(resources), len(schema["resources"]))
    log.info("lines: %s", ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())))

    preamble = {
        "source": f"terraform-provider-{provider.terraform_name} {tofu.version}",
        "licence": "MPL-2.0",
        "major": schema["version"].partition(".")[0],
    }
    return table.write(preamble, sections)


if __name__ == "__main__":
    main()
