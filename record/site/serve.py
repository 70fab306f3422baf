"""Serving the site on loopback, and building it again on each save."""

import http.server
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import watchfiles

from record.model.errors import RecordError
from record.render.html import HtmlWriter
from record.render.templates import Templates
from record.site.build import build
from record.workspace.index import Index
from record.workspace.loader import load, setting_of
from record.workspace.snapshot import Snapshot

_RELOAD = """<script>setInterval(async () => {
  const reply = await fetch("/.version").then((one) => one.text(), () => "%d");
  if (reply !== "%d") location.reload();
}, 500)</script>"""


class _State:
    """The number of builds so far, and the page of errors if the last one failed."""

    def __init__(self, root: Path, folder: Path, drafts: bool, report: Callable[[str], None]) -> None:
        self.root, self.folder, self.drafts, self.report = root, folder, drafts, report
        self.version, self.broken = 0, ""

    def rebuild(self) -> None:
        try:
            built = build(load(self.root), self.folder, day=None, drafts=self.drafts, progress=lambda *_: None)
            self.broken = ""
            self.report("\n".join([*built.remarks, f"Built: {built.written:,} of {built.files:,} files written."]))
        except (RecordError, OSError) as error:
            # An empty record with the built-in templates, since the fault may be in the record's own.
            nothing = Snapshot(setting_of(self.folder, b"", lambda *_: b""), Index.of([]))
            self.broken = Templates(HtmlWriter(nothing)).render(
                "site/broken.html", lines=str(error).split("\n"), as_of=None
            )
            self.report(str(error))
        self.version += 1


def serve(root: Path, port: int, *, drafts: bool, report: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="record-site-") as folder:
        state = _State(root, Path(folder), drafts, report)
        try:
            server = http.server.ThreadingHTTPServer(("127.0.0.1", port), _handler(state))
        except OSError as error:
            raise RecordError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from None

        def matters(_: object, path: str) -> bool:
            parts = Path(path).relative_to(root).parts if Path(path).is_relative_to(root) else ("notes",)
            return parts[:1] in (("notes",), ("templates",), ("record.yaml",)) and not parts[-1].startswith(".")

        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The first build waits for the watch to start, so that no save is missed.
        for changes in watchfiles.watch(
            root, watch_filter=matters, debounce=400, rust_timeout=200, yield_on_timeout=True
        ):
            if changes or not state.version:
                state.rebuild()
                if state.version == 1:
                    report(f"Serving at http://127.0.0.1:{server.server_port}/ (stop with Ctrl-C)")


def _handler(state: _State) -> type[http.server.BaseHTTPRequestHandler]:
    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=state.folder)

        def do_GET(self) -> None:
            version, path = state.version, urlsplit(self.path).path
            file = Path(self.translate_path("/index.html" if path == "/" else path))
            # A page elsewhere could otherwise read the record, through a name of its own that resolves here.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(403)
            elif path == "/.version":
                self._send(str(version))
            elif file.suffix == ".html":
                found = file.is_file()
                page = state.broken or (
                    file.read_text(encoding="utf-8") if found else '<p>No such page. <a href="/">The map</a>'
                )
                self._send(page + _RELOAD % (version, version), 200 if found or state.broken else 404)
            else:
                super().do_GET()

        def end_headers(self) -> None:
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            pass

        def _send(self, text: str, status: int = 200) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode(errors="replace"))

    return Handler
