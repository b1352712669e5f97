"""Just enough of an LSP client to time `pulint serve`."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Client:
    def __init__(self, command: list[str], program: Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": program.as_uri()}
        self.version = 0
        self.last_id = 0
        self.request("initialize", {"capabilities": {}})
        self.send({"method": "initialized", "params": {}})
        opened = self.document | {"languageId": "yaml", "version": 0, "text": program.read_text()}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        self.await_findings()

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split()[1])
        return json.loads(self.process.stdout.read(length + 2))

    def request(self, method: str, params: dict[str, Any]) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message["result"]

    def ask_at(self, method: str, line: int, column: int) -> None:
        place = {"textDocument": self.document, "position": {"line": line, "character": column}}
        assert self.request(f"textDocument/{method}", place), f"no answer to {method} at {line}:{column}"

    def await_findings(self) -> None:
        while self.receive().get("params", {}).get("version") != self.version:
            pass

    def type(self, line: int, column: int, text: str) -> None:
        """Inserts text, and waits for the findings on it."""
        self.version += 1
        at = {"line": line, "character": column}
        change = {"range": {"start": at, "end": at}, "text": text}
        params = {"textDocument": self.document | {"version": self.version}, "contentChanges": [change]}
        self.send({"method": "textDocument/didChange", "params": params})
        self.await_findings()

    def stop(self) -> float:
        """Ends the server, and gives its peak memory in MB."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.kill()
        self.process.wait()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
