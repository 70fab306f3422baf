"""Just enough of an editor to drive `record lsp` over real pipes, in the benchmark and in tests."""

import itertools
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Message = dict[str, Any]

_TIMEOUT_SECONDS = 90


class Client:
    def __init__(
        self, root: Path, environment: dict[str, str] | None = None, *, takes_edits: bool = True
    ) -> None:
        """`environment` is added to this process's own."""
        self.process = subprocess.Popen(
            [sys.executable, "-m", "record", "lsp"],
            cwd=root,
            env=os.environ | (environment or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._inbox: queue.Queue[Message] = queue.Queue()
        # For the ids of requests and the versions of documents.
        self._numbers = itertools.count(1)
        # The latest findings of each document, by its address.
        self._findings: dict[str, list[Message]] = {}
        threading.Thread(target=self._listen, daemon=True).start()
        capabilities = {"workspace": {"applyEdit": takes_edits}}
        greeting = {"rootUri": root.as_uri(), "processId": None, "capabilities": capabilities}
        # What the server says that it can do.
        self.capabilities = self.ask("initialize", greeting)["capabilities"]
        self.tell("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.ask("shutdown", None)
            self.tell("exit", None)
            assert self.process.wait(_TIMEOUT_SECONDS) == 0
        finally:
            self.process.kill()

    def send(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method: str, params: object, **more: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send(json.dumps(message).encode())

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
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.tell("textDocument/didChange", params)

    def findings(self, file: Path, *, having: str | None) -> list[Message]:
        """Waits until the file has a finding with these words, or for None until it has none."""
        address = file.as_uri()

        def has_arrived() -> bool:
            findings = self._findings.get(address, [])
            if having is None:
                return not findings
            return any(having in f"{finding['code']} {finding['message']}" for finding in findings)

        while not has_arrived():
            self._receive()
        return self._findings.get(address, [])

    def until(self, wanted: Callable[[Message], bool]) -> Message:
        """The next message that is wanted. Those before it are passed over."""
        while True:
            message = self._receive()
            if wanted(message):
                return message

    def _receive(self) -> Message:
        message = self._inbox.get(timeout=_TIMEOUT_SECONDS)
        if message.get("method") == "textDocument/publishDiagnostics":
            params = message["params"]
            self._findings[params["uri"]] = params["diagnostics"]
        return message

    def _listen(self) -> None:
        assert self.process.stdout
        length = 0
        for line in self.process.stdout:
            if line.startswith(b"Content-Length"):
                length = int(line.split()[1])
            elif not line.strip():
                self._inbox.put(json.loads(self.process.stdout.read(length)))
