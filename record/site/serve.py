"""Serving the site on loopback, and following each save."""

import functools
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from record.model.errors import RecordError
from record.site.livesite import BUILDING, LiveSite
from record.site.watching import saves
from record.store import loopback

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
# Any port will do, so that the site can be read through a forwarded one.
_OWN_HOSTS = (loopback.ADDRESS, "localhost")
# By the ending of each kind of file that a site has.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".xml": "application/xml",
}


def serve(root: Path, port: int, *, drafts: bool, report: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="record-site-", ignore_cleanup_errors=True) as folder:
        site = LiveSite(root, Path(folder), drafts, report)
        listener = loopback.listen(port)
        address = f"http://{loopback.ADDRESS}:{loopback.port_of(listener)}/"
        app = Starlette(routes=[Route("/{file:path}", functools.partial(_answer, site))])
        threading.Thread(target=loopback.serve, args=(app, listener), daemon=True).start()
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
                    report(f"Serving at {address} (stop with Ctrl-C)")
        finally:
            # A page that is being made would fail when its folder is removed.
            site.preview.stop()


def _answer(site: LiveSite, request: Request) -> Response:
    # A page elsewhere could otherwise read the record, through a name that resolves here.
    host, _, _ = request.headers.get("Host", "").partition(":")
    if host not in _OWN_HOSTS:
        return PlainTextResponse("Forbidden", 403)

    # The version is taken first, so that a save in the meantime makes the page reload. It holds
    # the folder's name, so that a page left open reloads after a restart.
    version = f"{site.folder.name} {site.version}"
    file = request.path_params["file"].strip("/") or "index.html"
    if file == ".version":
        return _uncached(version.encode())

    ending = PurePosixPath(file).suffix
    content = site.read(file)
    if content is not None and ending != ".html":
        return _uncached(content, media_type=_MEDIA_TYPES[ending])
    if ending not in _MEDIA_TYPES and site.read(f"{file}.html") is not None:
        return _redirect(f"/{file}.html", request.url.query)
    return _page(site, content, version, wants_a_page=ending in (".html", ""))


def _page(site: LiveSite, page: bytes | None, version: str, *, wants_a_page: bool) -> Response:
    """A request for a script or a style sheet is never answered with success by a page."""
    status = 200
    if page is None:
        page = site.read("404.html")
        status = 404
    # Making a page may itself fail, so the stand-in is looked at only now.
    stand_in = site.stand_in
    if page is not None and not stand_in:
        return _uncached(page + (_RELOAD % (version, True)).encode(), status)
    text = (stand_in or BUILDING) + _RELOAD % (version, False)
    return _uncached(text.encode(errors="replace"), 200 if wants_a_page else 404)


def _redirect(path: str, query: str) -> Response:
    location = quote(path)
    if query:
        location += f"?{query}"
    return RedirectResponse(location, 302)


def _uncached(content: bytes, status: int = 200, media_type: str = "text/html") -> Response:
    headers = {"Content-Type": f"{media_type}; charset=utf-8", "Cache-Control": "no-store"}
    return Response(content, status, headers)
