"""Serving the site on loopback, and following each save."""

import contextlib
import functools
import http.server
import queue
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from record.engine.loader import empty_record
from record.model.errors import RecordError
from record.render.html import HtmlWriter
from record.render.templates import Templates
from record.site.build import Built
from record.site.preview import Preview
from record.site.search import is_cut_from_the_shards
from record.site.watching import saves
from record.text.plain import listing

# Added to each page. It reloads the page when the site's version changes, and keeps the reader's
# place, even across a page of errors.
_RELOAD = """<script>{
  const [version, isSound, key] = ["%s", %d, `place ${location.pathname}`];
  if (isSound && sessionStorage[key]) addEventListener("load", () => {
    scrollTo(0, Number(sessionStorage[key]));
    sessionStorage.removeItem(key);
  });
  const latestVersion = () => fetch("/.version").then((reply) => reply.text(), () => version);
  const follow = async () => {
    const latest = document.hidden ? version : await latestVersion();
    if (latest === version) return setTimeout(follow, 100);
    if (isSound) sessionStorage[key] = scrollY;
    location.reload();
  };
  follow();
}</script>"""
_BUILDING = (
    '<!doctype html><html lang="en"><title>Building</title>'
    "<p>The site is being built. This page will follow.</p>"
)
# After this long without a save or a request, the pages that nobody has asked for are made.
_QUIET_SECONDS = 0.3
_OWN_HOSTS = ("127.0.0.1", "localhost")


def serve(root: Path, port: int, *, drafts: bool, report: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="record-site-", ignore_cleanup_errors=True) as folder:
        site = _LiveSite(root, Path(folder), drafts, report)
        server = _listen(port, site)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        builder = threading.Thread(target=site.keep_up, daemon=True)
        builder.start()
        is_announced = False
        for turn, paths in enumerate(saves(root, lambda: site.preview.also_read)):
            if not builder.is_alive():
                raise RecordError("the site can no longer be built")
            if turn == 0:
                # The record is first read once the watch has begun, so that no save is missed.
                site.saved(None)
            elif paths:
                site.saved(paths)
            if site.version and not is_announced:
                is_announced = True
                report(f"Serving at http://127.0.0.1:{server.server_port}/ (stop with Ctrl-C)")


def _listen(port: int, site: "_LiveSite") -> http.server.ThreadingHTTPServer:
    try:
        handler = functools.partial(_Handler, site)
        return http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise RecordError(
            f"port {port} cannot be used ({error.strerror}); choose another with --port"
        ) from None


class _LiveSite:
    """What the thread that builds and the threads that answer requests share."""

    def __init__(
        self, root: Path, folder: Path, drafts: bool, report: Callable[[str], None]
    ) -> None:
        self.folder = folder
        self.preview = Preview(root, folder, drafts=drafts)
        # The number of changes so far.
        self.version = 0
        # The page that stands in for every other while there is no site, or else nothing.
        self.stand_in = _BUILDING
        self._report = report
        self._is_idle = threading.Event()
        self._last_activity = 0.0
        self._saves: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()
        self._remaining_steps: Iterator[Built | None] = iter(())

    def saved(self, paths: list[str] | None) -> None:
        """None means that anything may have changed."""
        self._saves.put(paths)

    def keep_up(self) -> None:
        """Follows each save, and makes the remaining pages in between. It never returns."""
        while True:
            with self._showing_failure():
                try:
                    paths = self._saves.get(timeout=self._seconds_until_next_step())
                except queue.Empty:
                    self._take_a_step()
                else:
                    self._follow(paths)

    def make(self, file: str) -> bool:
        """Brings a file up to date. False if the site has no such file."""
        if is_cut_from_the_shards(file):
            self._is_idle.wait()
            return (self.folder / file).is_file()
        self._last_activity = time.monotonic()
        with self._showing_failure():
            return self.preview.make(file)
        return False

    def _seconds_until_next_step(self) -> float | None:
        if self._is_idle.is_set():
            return None
        return max(0, self._last_activity + _QUIET_SECONDS - time.monotonic())

    def _follow(self, paths: list[str] | None) -> None:
        self._is_idle.clear()
        self.preview.follow(paths)
        self._remaining_steps = self.preview.make_the_rest()
        self._last_activity = time.monotonic()
        self.stand_in = ""
        self.version += 1

    def _take_a_step(self) -> None:
        built = next(self._remaining_steps, None)
        if not built:
            return
        lines = list(built.remarks)
        if built.drafts_left_out:
            drafts = listing(built.drafts_left_out)
            lines.append(f"Drafts are left out: {drafts}. Serve with --drafts to see them.")
        lines.append(f"Built {built.files:,} files.")
        self._report("\n".join(lines))
        self._is_idle.set()

    @contextlib.contextmanager
    def _showing_failure(self) -> Iterator[None]:
        try:
            yield
        except (RecordError, OSError) as error:
            # The built-in templates are used, since the fault may be in the record's own.
            templates = Templates(HtmlWriter(empty_record(self.folder)))
            page = templates.render("site/broken.html", lines=str(error).split("\n"), as_of=None)
            if page != self.stand_in:
                self._report(str(error))
                self.stand_in = page
                self.version += 1
            self._is_idle.set()


class _Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, site: _LiveSite, *arguments: Any) -> None:
        self._site = site
        super().__init__(*arguments, directory=site.folder)

    def handle(self) -> None:
        # The reader may have gone on to another page.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        # A page elsewhere could otherwise read the record, through a name that resolves here.
        host = self.headers.get("Host", "").partition(":")[0]
        if host not in _OWN_HOSTS:
            self.send_error(403)
            return
        path = urlsplit(self.path).path
        if path == "/.version":
            self._send(self._version())
            return
        if path == "/":
            path = "/index.html"
        file = Path(self.translate_path(path)).relative_to(self._site.folder)
        if file.suffix == ".html":
            self._send_page(file.as_posix())
        else:
            self._site.make(file.as_posix())
            super().do_GET()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _version(self) -> str:
        """It holds the folder's name, so that a page left open reloads after a restart."""
        return f"{self._site.folder.name} {self._site.version}"

    def _send_page(self, name: str) -> None:
        site = self._site
        # The version is taken first, so that a save in the meantime makes the page reload.
        version = self._version()
        status = 200
        # Making a page may itself fail, so the stand-in is looked at after each attempt.
        if not site.stand_in and not site.make(name) and not site.stand_in:
            name = "404.html"
            status = 404
            site.make(name)
        stand_in = site.stand_in
        if stand_in:
            self._send(stand_in + _RELOAD % (version, False))
        else:
            page = (site.folder / name).read_text(encoding="utf-8")
            self._send(page + _RELOAD % (version, True), status)

    def _send(self, text: str, status: int = 200) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode(errors="replace"))
