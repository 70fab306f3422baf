"""Serving the site on loopback, and following each save."""

import contextlib
import functools
import http.server
import queue
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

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
  if (isSound && sessionStorage[key]) addEventListener("load", () => setTimeout(() => {
    scrollTo(0, Number(sessionStorage[key]));
    sessionStorage.removeItem(key);
    history.scrollRestoration = "auto";
  }));
  const latestVersion = () => fetch("/.version").then((reply) => reply.text(), () => version);
  const follow = async () => {
    const latest = document.hidden ? version : await latestVersion();
    if (latest === version) return setTimeout(follow, 100);
    if (isSound) sessionStorage[key] ??= scrollY;
    // The browser would go back to its place on the page of errors, which is the top.
    history.scrollRestoration = "manual";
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
# By the ending of each kind of file that a site has.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".xml": "application/xml",
}


def serve(root: Path, port: int, *, drafts: bool, report: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="record-site-", ignore_cleanup_errors=True) as folder:
        site = _LiveSite(root, Path(folder), drafts, report)
        server = _listen(port, site)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        builder = threading.Thread(target=site.keep_up, daemon=True)
        builder.start()
        is_announced = False
        try:
            # The record is first read once the watch has begun, so that no save is missed.
            for paths in saves(root, lambda: site.preview.also_read):
                if not builder.is_alive():
                    raise RecordError("the site can no longer be built")
                if paths != []:
                    site.saved(paths)
                if site.version and not is_announced:
                    is_announced = True
                    report(f"Serving at http://127.0.0.1:{server.server_port}/ (stop with Ctrl-C)")
        finally:
            # A page that is being made would fail when its folder is removed.
            site.preview.stop()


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
        self._saves_followed = 0
        # It is held while a success or a failure is made known, since both may come at once.
        self._making_known = threading.Lock()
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

    def read(self, file: str) -> bytes | None:
        """A file, brought up to date. None if the site has no such file, or cannot be built."""
        if is_cut_from_the_shards(file):
            self._is_idle.wait()
        self._last_activity = time.monotonic()
        with self._showing_failure():
            return self.preview.read(file)
        return None

    def _seconds_until_next_step(self) -> float | None:
        if self._is_idle.is_set():
            return None
        return max(0, self._last_activity + _QUIET_SECONDS - time.monotonic())

    def _follow(self, paths: list[str] | None) -> None:
        self._is_idle.clear()
        # A switch of branch comes as many saves, and the record is sound only after the last.
        while not self._saves.empty():
            more = self._saves.get()
            paths = None if paths is None or more is None else paths + more
        self.preview.follow(paths)
        self._remaining_steps = self.preview.make_the_rest()
        self._last_activity = time.monotonic()
        with self._making_known:
            self._saves_followed += 1
            # A request may have failed on the older record meanwhile, and so have ended the work.
            self._is_idle.clear()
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
        saves_followed = self._saves_followed
        try:
            yield
        except (RecordError, OSError) as error:
            with self._making_known:
                # Otherwise the failure is of a record that has since been read anew.
                if saves_followed == self._saves_followed:
                    self._show_failure(str(error))

    def _show_failure(self, message: str) -> None:
        # The built-in templates are used, since the fault may be in the record's own.
        templates = Templates(HtmlWriter(empty_record(self.folder)))
        page = templates.render("site/broken.html", lines=message.split("\n"), as_of=None)
        if page != self.stand_in:
            self._report(message)
            self.stand_in = page
            self.version += 1
        self._is_idle.set()


class _Handler(http.server.BaseHTTPRequestHandler):
    def __init__(self, site: _LiveSite, *arguments: Any) -> None:
        self._site = site
        super().__init__(*arguments)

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
        address = urlsplit(self.path)
        file = unquote(address.path).strip("/") or "index.html"
        if file == ".version":
            self._send(self._version().encode())
            return
        # The version is taken first, so that a save in the meantime makes the page reload.
        version = self._version()
        ending = PurePosixPath(file).suffix
        content = self._site.read(file)
        if content is not None and ending != ".html":
            self._send(content, media_type=_MEDIA_TYPES[ending])
        elif ending not in _MEDIA_TYPES and self._site.read(f"{file}.html") is not None:
            self._redirect(address._replace(path=quote(f"/{file}.html")).geturl())
        else:
            self._send_page(content, version, wants_a_page=ending in (".html", ""))

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _version(self) -> str:
        """It holds the folder's name, so that a page left open reloads after a restart."""
        return f"{self._site.folder.name} {self._site.version}"

    def _send_page(self, page: bytes | None, version: str, *, wants_a_page: bool) -> None:
        """A request for a script or a style sheet is never answered with success by a page."""
        status = 200
        if page is None:
            page = self._site.read("404.html")
            status = 404
        # Making a page may itself fail, so the stand-in is looked at only now.
        stand_in = self._site.stand_in
        if page is not None and not stand_in:
            self._send(page + (_RELOAD % (version, True)).encode(), status)
            return
        text = (stand_in or _BUILDING) + _RELOAD % (version, False)
        self._send(text.encode(errors="replace"), 200 if wants_a_page else 404)

    def _redirect(self, location: str) -> None:
        self.send_response(302)
        self.send_header("Location", location)
        self.end_headers()

    def _send(self, content: bytes, status: int = 200, media_type: str = "text/html") -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)
