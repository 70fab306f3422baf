"""Just enough of an editor to drive `record lsp` over real pipes, for the benchmark and the tests."""

import json
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, Self

Message = dict[str, Any]
_PATIENCE = 90


class Client:
    def __init__(self, root: Path) -> None:
        command = [sys.executable, "-m", "record", "lsp"]
        self.process = subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._inbox, self._numbers = queue.Queue[Message](), count(1)
        self._shown: dict[str, list[Message]] = {}
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("initialize", {"rootUri": root.as_uri(), "processId": None, "capabilities": {}})
        self.tell("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.ask("shutdown", None)
            self.tell("exit", None)
            assert self.process.wait(_PATIENCE) == 0
        finally:
            self.process.kill()

    def send(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method: str, params: object, **more: object) -> None:
        self.send(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        )

    def ask(self, method: str, params: object) -> Any:
        """The result, or else the error."""
        number = next(self._numbers)
        self.tell(method, params, id=number)
        reply = self.until(lambda message: message.get("id") == number and "method" not in message)
        return reply.get("error") or reply["result"]

    def open(self, file: Path, text: str) -> None:
        document = {"uri": file.as_uri(), "languageId": "yaml", "version": 0, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})

    def change(self, file: Path, text: str) -> None:
        document = {"uri": file.as_uri(), "version": next(self._numbers)}
        self.tell(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
        )

    def findings(self, file: Path, *, having: str | None) -> list[Message]:
        """Waits until the file has a finding with these words; for None, until it has none."""

        def is_so(_: object = None) -> bool:
            shown = self._shown.get(file.as_uri(), [])
            return (
                not shown
                if having is None
                else any(having in f"{one['code']} {one['message']}" for one in shown)
            )

        if not is_so():
            self.until(is_so)
        return self._shown.get(file.as_uri(), [])

    def until(self, wanted: Callable[[Message], bool]) -> Message:
        while True:
            message = self._inbox.get(timeout=_PATIENCE)
            if message.get("method") == "textDocument/publishDiagnostics":
                self._shown[message["params"]["uri"]] = message["params"]["diagnostics"]
            if wanted(message):
                return message

    def _listen(self) -> None:
        assert self.process.stdout
        length = 0
        for line in self.process.stdout:
            if line.startswith(b"Content-Length"):
                length = int(line.split()[1])
            elif not line.strip():
                self._inbox.put(json.loads(self.process.stdout.read(length)))
