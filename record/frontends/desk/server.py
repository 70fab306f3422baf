"""The web application, and running it."""

import mimetypes
import secrets
import threading
import webbrowser
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from record.frontends.desk.calls import json_response, routes_of
from record.frontends.desk.gate import Gate
from record.frontends.desk.receiving import receive_upload
from record.frontends.desk.screen import all_screens
from record.render.templates import BUILT_IN
from record.service.desk import frame, opening
from record.service.desk.session import Desk

_STATIC = Path(__file__).parent / "static"
_STYLE_SHEETS = (
    BUILT_IN / "style.css",
    BUILT_IN / "site" / "site.css",
    _STATIC / "desk.css",
    *sorted(_STATIC.glob("*/*.css")),
)


def run(folder: Path, *, port: int | None, by: str, opens_browser: bool) -> None:
    desk = opening.open_desk(folder, by)
    listener = opening.listen(desk, port)
    secret = secrets.token_urlsafe(24)
    app = _app_for(desk, secret)
    desk.follow_edits_made_elsewhere()
    address = f"http://{opening.ADDRESS}:{desk.port}/{secret}/"
    print(f"The desk is at {address} (stop with Ctrl-C)", flush=True)
    if opens_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        opening.serve(app, listener)
    finally:
        desk.uploads.close()


def _app_for(desk: Desk, secret: str) -> ASGIApp:
    # Windows may be set to call scripts plain text, which a browser refuses to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    screens = all_screens()

    async def page(request: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    async def style(request: Request) -> Response:
        sheets = [path.read_bytes() for path in _STYLE_SHEETS]
        return Response(b"\n".join(sheets), media_type="text/css")

    async def about(request: Request) -> Response:
        titles = {name: screen.title for name, screen in screens.items()}
        locked_calls = []
        for name, screen in screens.items():
            locked_calls += [f"{name}/{call_name}" for call_name in screen.calls]
        return json_response(
            {"screens": titles, "locked_calls": locked_calls, "record": frame.record_key(desk)}
        )

    async def changes(request: Request) -> Response:
        return json_response(desk.changes)

    routes: list[BaseRoute] = [
        Route("/", page),
        Route("/style.css", style),
        Route("/about", about),
        Route("/changes", changes),
        Route("/upload", partial(receive_upload, desk), methods=["POST"]),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    for name, screen in screens.items():
        routes += routes_of(desk, name, screen)
    app = Starlette(routes=[Mount(f"/{secret}", routes=routes)])
    return Gate(app, secret, opening.own_hosts(desk.port))
