"""Just enough of an LSP client to time `pulint serve`."""

import json
import subprocess
from pathlib import Path
from typing import Any, Self

from measure import megabytes


class Client:
    """It edits, and asks about, the file that it opened last."""

    def __init__(self, pulint: Path, schemas: Path) -> None:
        command: list[str | Path] = [pulint, "serve", "--schemas", schemas]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri = ""
        self.version = 0
        self.last_id = 0
        self.await_answer(self.ask("initialize", {"capabilities": {}}))
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def open(self, program: Path) -> list[str]:
        """Gives the rules of the first findings."""
        self.uri, self.version = program.as_uri(), 0
        document = {"uri": self.uri, "languageId": "yaml", "version": 0, "text": program.read_text()}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return self.await_findings(0)

    def type(self, line: int, column: int, text: str, replacing: int = 0) -> list[str]:
        """Gives the rules of the first findings on the new text."""
        self.edit(line, column, text, replacing)
        return self.await_findings(self.version)

    def edit(self, line: int, column: int, text: str, replacing: int = 0) -> None:
        self.version += 1
        place = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + replacing}}
        document = {"uri": self.uri, "version": self.version}
        changes = [{"range": place, "text": text}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def await_findings(self, version: int) -> list[str]:
        while True:
            params = self.receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (self.uri, version):
                return [finding["code"] for finding in params["diagnostics"]]

    def request_at(self, method: str, line: int, column: int) -> None:
        assert self.await_answer(self.ask_at(method, line, column)), f"no answer to {method} at {line}:{column}"

    def ask_at(self, method: str, line: int, column: int) -> int:
        place = {"textDocument": {"uri": self.uri}, "position": {"line": line, "character": column}}
        return self.ask(f"textDocument/{method}", place)

    def ask(self, method: str, params: dict[str, Any]) -> int:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.last_id

    def await_answer(self, request: int) -> Any:
        while (message := self.receive()).get("id") != request:
            pass
        return message["result"]

    def notify(self, method: str, params: dict[str, Any]) -> None:
        self.send({"method": method, "params": params})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split()[1])
        return json.loads(self.process.stdout.read(length + 2))

    def peak_megabytes(self) -> float:
        return self.memory("VmHWM")

    def resident_megabytes(self) -> float:
        return self.memory("VmRSS")

    def memory(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return megabytes(status.split(f"{field}:")[1].split()[0])
