"""Serving the site on loopback, and building it again on each save."""

import http.server
import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import watchfiles

from record.model.errors import RecordError
from record.model.text import listing
from record.render.html import HtmlWriter
from record.render.templates import Templates
from record.rules.quotes import path_of_paper
from record.site.build import build
from record.workspace.index import Index
from record.workspace.loader import load, setting_of
from record.workspace.snapshot import Snapshot

# The reader's place is kept across a reload, and across a page of errors.
_RELOAD = """<script>{
  const [version, isSound, key] = ["%s", %d, `place ${location.pathname}`];
  if (isSound && sessionStorage[key]) addEventListener("load", () => {
    scrollTo(0, Number(sessionStorage[key]));
    sessionStorage.removeItem(key);
  });
  setInterval(async () => {
    if ((await fetch("/.version").then((one) => one.text(), () => version)) === version) return;
    if (isSound) sessionStorage[key] = scrollY;
    location.reload();
  }, 500);
}</script>"""
_BUILDING = (
    '<!doctype html><html lang="en"><title>Building</title><p>The site is being built. This page will follow.</p>'
)


class _State:
    """The number of builds so far, and the page of errors if the last one failed."""

    def __init__(self, root: Path, folder: Path, drafts: bool, report: Callable[[str], None]) -> None:
        self.root, self.folder, self.drafts, self.report = root, folder, drafts, report
        self.version, self.broken = 0, _BUILDING
        # Files outside notes/ that the record reads.
        self.also_read: set[str] = set()

    def rebuild(self) -> None:
        try:
            record = load(self.root)
            papers = (path_of_paper(record, work.file) for work in record.works() if work.file)
            linked = (self.root / path for path in record.files)
            self.also_read = {os.path.realpath(path) for path in (*papers, *linked)}
            built = build(record, self.folder, day=None, drafts=self.drafts, progress=lambda *_: None)
            self.broken = ""
            drafts = [
                f"Drafts are left out: {listing(built.drafts_left_out)}. Serve with --drafts to see them."
            ] * bool(built.drafts_left_out)
            self.report(
                "\n".join([*built.remarks, *drafts, f"Built: {built.written:,} of {built.files:,} files written."])
            )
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
            parts = Path(path).relative_to(root).parts if Path(path).is_relative_to(root) else ()
            if os.path.realpath(path) in state.also_read or (not parts and path.endswith((".yaml", ".yml"))):
                return True
            return parts[:1] in (("notes",), ("templates",), ("record.yaml",)) and not parts[-1].startswith(".")

        threading.Thread(target=server.serve_forever, daemon=True).start()
        watched: set[str] = set()
        while True:
            # The first build waits for the watch to start, so that no save is missed.
            for changes in watchfiles.watch(
                root, *watched, watch_filter=matters, debounce=400, rust_timeout=200, yield_on_timeout=True
            ):
                if changes or not state.version:
                    state.rebuild()
                    if state.version == 1:
                        report(f"Serving at http://127.0.0.1:{server.server_port}/ (stop with Ctrl-C)")
                if (elsewhere := _folders_outside(root, state.also_read)) != watched:
                    watched = elsewhere
                    break


def _folders_outside(root: Path, files: set[str]) -> set[str]:
    return {
        folder
        for folder in set(map(os.path.dirname, files))
        if not folder.startswith(str(root)) and os.path.isdir(folder)
    }


def _handler(state: _State) -> type[http.server.BaseHTTPRequestHandler]:
    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=state.folder)

        def do_GET(self) -> None:
            # With the folder's name, so that a page left open reloads after a restart.
            version, path = f"{state.folder.name} {state.version}", urlsplit(self.path).path
            file = Path(self.translate_path("/index.html" if path == "/" else path))
            # A page elsewhere could otherwise read the record, through a name of its own that resolves here.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(403)
            elif path == "/.version":
                self._send(version)
            elif file.suffix == ".html":
                found = file.is_file()
                page = state.broken or ((file if found else state.folder / "404.html").read_text(encoding="utf-8"))
                self._send(page + _RELOAD % (version, not state.broken), 200 if found or state.broken else 404)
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
