"""Runs OpenTofu with no network, and keeps its answers so that no probe is sent twice."""

import hashlib
import json
import logging
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .model import Json

log = logging.getLogger(__name__)

# Starting a provider takes seconds, and a resource takes milliseconds.
BATCH = 2000
CRASHES = ("Plugin did not respond", "Request cancelled", "Plugin error")
# An error that is only found once every file has been loaded.
CANARY = "not_an_argument"


class TofuError(Exception):
    pass


@dataclass(frozen=True)
class Diagnostic:
    # The line of the resource's body, from 0. It is -1 for the resource as a whole.
    line: int
    summary: str
    detail: str


@dataclass(frozen=True)
class Request:
    terraform_name: str
    body: str

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{self.terraform_name}\n{self.body}".encode()).hexdigest()[:24]


class Tofu:
    def __init__(self, tools: Path, scratch: Path, provider: str) -> None:
        self.tools = tools.resolve()
        installed = list((self.tools / "plugins").glob(f"*/*/{provider}/*"))
        if len(installed) != 1:
            raise TofuError(f"{tools}/plugins must hold one version of the provider {provider}, not {len(installed)}")

        self.provider = provider
        self.version = installed[0].name
        self.address = "/".join(installed[0].parts[-4:-1])
        self.scratch = scratch.resolve() / f"{provider}-{self.version}"
        self.folder = self.scratch / "module"
        self.is_initialised = False
        self.folder.mkdir(parents=True, exist_ok=True)

        self.journal = self.scratch / "answers.jsonl"
        self.answers: dict[str, list[Diagnostic] | None] = {}
        self.journal.touch()
        with self.journal.open() as journal:
            for line in journal:
                # An interrupted run can leave half a line.
                if line.endswith("]\n"):
                    key, rows = json.loads(line)
                    self.answers[key] = None if rows is None else [Diagnostic(*row) for row in rows]

    def resource_schemas(self) -> Json:
        file = self.scratch / "schema.json"
        if not file.exists():
            self.prepare([])
            file.write_text(self.run("providers", "schema", "-json"))
        schemas: Json = json.loads(file.read_text())["provider_schemas"][self.address]["resource_schemas"]
        return schemas

    def validate(self, requests: list[Request]) -> list[list[Diagnostic] | None]:
        """The errors for each request, or None if its resource crashes the provider."""
        fresh = list({each.key: each for each in requests if each.key not in self.answers}.values())
        for start in range(0, len(fresh), BATCH):
            log.info("validating %d of %d", min(start + BATCH, len(fresh)), len(fresh))
            self.settle(fresh[start : start + BATCH])
        return [self.answers[each.key] for each in requests]

    def settle(self, batch: list[Request]) -> None:
        """A crash takes the rest of a batch down, so what is left is halved until one resource is to blame."""
        answers = self.ask(batch)
        crashed = [each for each in batch if any(error.summary in CRASHES for error in answers[each.key])]
        lost = {each.key for each in crashed}
        self.remember({key: errors for key, errors in answers.items() if key not in lost})

        names = sorted({each.terraform_name for each in crashed})
        if len({each.terraform_name for each in batch}) == 1 and crashed:
            log.warning("%s crashes the provider", names[0])
            self.remember(dict.fromkeys(lost))
            return

        for half in (set(names[: len(names) // 2]), set(names[len(names) // 2 :])):
            if half:
                log.info("retrying %d resources after a crash", len(half))
                self.settle([each for each in crashed if each.terraform_name in half])

    def ask(self, batch: list[Request]) -> dict[str, list[Diagnostic]]:
        self.prepare([*batch, Request(batch[0].terraform_name, f"{CANARY} = 1")])
        diagnostics = json.loads(self.run("validate", "-json"))["diagnostics"]
        if not any(CANARY in each["detail"] for each in diagnostics):
            raise TofuError(f"validate stopped before it reached the resources: {diagnostics[:1]}")

        answers: dict[str, list[Diagnostic]] = {each.key: [] for each in batch}
        for each in diagnostics:
            key = each.get("range", {}).get("filename", "").removesuffix(".tf")
            if each["severity"] == "error" and key in answers:
                answers[key].append(Diagnostic(each["range"]["start"]["line"] - 2, each["summary"], each["detail"]))
        return answers

    def remember(self, answers: dict[str, list[Diagnostic] | None]) -> None:
        self.answers.update(answers)
        with self.journal.open("a") as journal:
            for key, errors in answers.items():
                rows = None if errors is None else [[each.line, each.summary, each.detail] for each in errors]
                journal.write(json.dumps([key, rows]) + "\n")

    def prepare(self, batch: list[Request]) -> None:
        for file in self.folder.glob("*.tf"):
            file.unlink()

        requirement = f'{self.provider} = {{ source = "{self.address}" }}'
        (self.folder / "main.tf").write_text(f"terraform {{\nrequired_providers {{\n{requirement}\n}}\n}}\n")
        if not self.is_initialised:
            mirror = f"filesystem_mirror {{ path = {json.dumps(str(self.tools / 'plugins'))} }}"
            (self.scratch / "tofurc").write_text(f"provider_installation {{\n{mirror}\n}}\n")
            self.run("init")
            self.is_initialised = True

        # OpenTofu parses a file again for each diagnostic in it, so each resource gets its own.
        for each in batch:
            text = f'resource "{each.terraform_name}" "r{each.key}" {{\n{each.body}\n}}\n'
            (self.folder / f"{each.key}.tf").write_text(text)

    def run(self, *arguments: str) -> str:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.scratch),
            "CHECKPOINT_DISABLE": "1",
            "TF_CLI_CONFIG_FILE": str(self.scratch / "tofurc"),
            # Otherwise most of the time goes to collecting garbage.
            "GOGC": "400",
        }
        command = ["unshare", "-n", str(self.tools / "bin" / "tofu"), *arguments]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)

        # `validate` fails whenever it has something to say.
        if done.returncode != 0 and not (arguments[0] == "validate" and done.stdout):
            raise TofuError(f"tofu {' '.join(arguments)} failed: {done.stderr.strip()}")
        return done.stdout
