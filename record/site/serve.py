"""Serving the site on loopback, and following each save."""

import contextlib
import http.server
import os
import queue
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import watchfiles

from record.engine.index import Index
from record.engine.loader import setting_of
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.render.html import HtmlWriter
from record.render.templates import Templates
from record.site.build import Built
from record.site.preview import Preview
from record.site.search import is_cut_from_the_shards
from record.text.plain import listing

# The reader's place is kept across a reload, and across a page of errors.
_RELOAD = """<script>{
  const [version, isSound, key] = ["%s", %d, `place ${location.pathname}`];
  if (isSound && sessionStorage[key]) addEventListener("load", () => {
    scrollTo(0, Number(sessionStorage[key]));
    sessionStorage.removeItem(key);
  });
  const follow = async () => {
    const latest = document.hidden ? version : await fetch("/.version").then((one) => one.text(), () => version);
    if (latest === version) return setTimeout(follow, 100);
    if (isSound) sessionStorage[key] = scrollY;
    location.reload();
  };
  follow();
}</script>"""
# Swap files, backups, and the file with which Vim tries a folder.
_EDITORS_OWN = re.compile(r"^[.#]|~$|^4913$")
_BUILDING = '<!doctype html><html lang="en"><title>Building</title><p>The site is being built. This page will follow.</p>'


# Seconds without a save or a request, after which the pages that nobody has asked for are made.
_QUIET = 0.3


class _State:
    """The number of changes so far, and the page of errors if the site cannot be made."""

    def __init__(
        self, root: Path, folder: Path, drafts: bool, report: Callable[[str], None]
    ) -> None:
        self.folder, self.report, self.preview = (
            folder,
            report,
            Preview(root, folder, drafts=drafts),
        )
        self.version, self.broken = 0, _BUILDING
        self.is_complete = threading.Event()
        self._last_asked = 0.0
        self._saves: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()

    def saved(self, paths: list[str] | None) -> None:
        self._saves.put(paths)

    def work(self) -> None:
        """For a thread of its own."""
        rest: Iterator[Built | None] = iter(())
        while True:
            pause = (
                None
                if self.is_complete.is_set()
                else max(0, self._last_asked + _QUIET - time.monotonic())
            )
            with self._showing_failure():
                try:
                    paths = self._saves.get(timeout=pause)
                except queue.Empty:
                    if built := next(rest, None):
                        self._tell_of(built)
                else:
                    self.is_complete.clear()
                    self.preview.follow(paths)
                    rest, self._last_asked = self.preview.make_the_rest(), time.monotonic()
                    self.broken, self.version = "", self.version + 1

    def has(self, file: str) -> bool:
        """Makes it first, if need be."""
        if is_cut_from_the_shards(file):
            self.is_complete.wait()
            return (self.folder / file).is_file()
        self._last_asked = time.monotonic()
        with self._showing_failure():
            return self.preview.make(file)
        return False

    def _tell_of(self, built: Built) -> None:
        drafts = f"Drafts are left out: {listing(built.drafts_left_out)}. Serve with --drafts to see them."
        self.report(
            "\n".join(
                [
                    *built.remarks,
                    *[drafts] * bool(built.drafts_left_out),
                    f"Built {built.files:,} files.",
                ]
            )
        )
        self.is_complete.set()

    @contextlib.contextmanager
    def _showing_failure(self) -> Iterator[None]:
        try:
            yield
        except (RecordError, OSError) as error:
            # An empty record with the built-in templates, since the fault may be in the record's own.
            nothing = Snapshot(setting_of(self.folder, b"", lambda *_: b""), Index.of([]))
            page = Templates(HtmlWriter(nothing)).render(
                "site/broken.html", lines=str(error).split("\n"), as_of=None
            )
            if page != self.broken:
                self.report(str(error))
                self.broken, self.version = page, self.version + 1
            self.is_complete.set()


def serve(root: Path, port: int, *, drafts: bool, report: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="record-site-", ignore_cleanup_errors=True) as folder:
        state = _State(root, Path(folder), drafts, report)
        try:
            server = http.server.ThreadingHTTPServer(("127.0.0.1", port), _handler(state))
        except OSError as error:
            raise RecordError(
                f"port {port} cannot be used ({error.strerror}); choose another with --port"
            ) from None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        worker = threading.Thread(target=state.work, daemon=True)
        worker.start()
        is_announced = False
        for turn, paths in enumerate(_saves(root, state.preview)):
            if not worker.is_alive():
                raise RecordError("the site can no longer be built")
            if paths or not turn:
                state.saved(paths if turn else None)
            if state.version and not is_announced:
                is_announced = True
                report(f"Serving at http://127.0.0.1:{server.server_port}/ (stop with Ctrl-C)")


def _saves(root: Path, preview: Preview) -> Iterator[list[str]]:
    """The paths that changed, from the root; a few times a second, none. The first comes once the watch has begun."""

    def matters(_: object, path: str) -> bool:
        parts = Path(path).relative_to(root).parts if Path(path).is_relative_to(root) else ()
        if os.path.realpath(path) in preview.also_read or (
            not parts and path.endswith((".yaml", ".yml"))
        ):
            return True
        return parts[:1] in (
            ("notes",),
            ("templates",),
            ("record.yaml",),
        ) and not _EDITORS_OWN.search(parts[-1])

    while True:
        also_read = preview.also_read
        watched = _folders_outside(root, also_read)
        for changes in watchfiles.watch(
            root,
            *watched,
            watch_filter=matters,
            debounce=400,
            step=20,
            rust_timeout=200,
            yield_on_timeout=True,
        ):
            yield [Path(os.path.relpath(path, root)).as_posix() for _, path in changes]
            if (
                preview.also_read != also_read
                and _folders_outside(root, also_read := preview.also_read) != watched
            ):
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

        def handle(self) -> None:
            # The reader has gone on to another page.
            with contextlib.suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            # With the folder's name, so that a page left open reloads after a restart.
            version, path = f"{state.folder.name} {state.version}", urlsplit(self.path).path
            file = Path(self.translate_path("/index.html" if path == "/" else path))
            name = file.relative_to(state.folder).as_posix()
            # A page elsewhere could otherwise read the record, through a name of its own that resolves here.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(403)
            elif path == "/.version":
                self._send(version)
            elif file.suffix == ".html":
                found = not state.broken and state.has(name)
                if not found and not state.broken:
                    state.has("404.html")
                page = state.broken or (
                    (file if found else state.folder / "404.html").read_text(encoding="utf-8")
                )
                self._send(
                    page + _RELOAD % (version, not state.broken),
                    200 if found or state.broken else 404,
                )
            else:
                state.has(name)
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
