"""Letting in only the desk's own pages, in the browser of the person who started it."""

import secrets
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _CONTENT_POLICY,
    # A link to a publisher would otherwise give it the address, and so the secret.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REFUSAL = "This is not the desk's address. Open the one that `record desk` printed.\n"


class Gate:
    """Every path begins with the secret. It is no cookie, since all ports share those."""

    def __init__(self, app: ASGIApp, secret: str, hosts: Collection[str]) -> None:
        self._app = app
        self._secret = secret
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if not self._lets_in(scope):
            app = PlainTextResponse(_REFUSAL, status_code=403)
        await app(scope, receive, send_with_headers)

    def _lets_in(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in self._hosts:
            return False
        if headers.get("origin") not in (None, f"http://{host}"):
            return False
        first_segment = scope["path"].removeprefix("/").partition("/")[0]
        return secrets.compare_digest(first_segment.encode(errors="replace"), self._secret.encode())
