"""Turning a screen's functions into routes."""

import contextlib
import typing
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from record.frontends.desk.screen import Call, File, Screen
from record.model.errors import RecordError
from record.service.desk.refusals import refusal_for
from record.service.desk.session import Desk

_MOST_REQUEST_MEGABYTES = 4


def routes_of(desk: Desk, name: str, screen: Screen) -> Iterator[Route]:
    for call_name, call in screen.calls.items():
        endpoint = _Endpoint(desk, call, takes_lock=True)
        yield Route(f"/calls/{name}/{call_name}", endpoint.answer, methods=["POST"])
    for call_name, call in screen.unlocked_calls.items():
        endpoint = _Endpoint(desk, call, takes_lock=False)
        yield Route(f"/calls/{name}/{call_name}", endpoint.answer, methods=["POST"])
    for call_name, call in screen.files.items():
        endpoint = _Endpoint(desk, call, takes_lock=True)
        yield Route(f"/files/{name}/{call_name}", endpoint.answer, methods=["GET"])
    for call_name, call in screen.unlocked_files.items():
        endpoint = _Endpoint(desk, call, takes_lock=False)
        yield Route(f"/files/{name}/{call_name}", endpoint.answer, methods=["GET"])


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


class _Endpoint:
    def __init__(self, desk: Desk, call: Call, *, takes_lock: bool) -> None:
        self._desk = desk
        self._call = call
        self._lock = desk.service.lock if takes_lock else contextlib.nullcontext()
        annotations = typing.get_type_hints(call)
        del annotations["return"]
        # The first argument is the desk. There is one more, or none.
        self._request_types = list(annotations.values())[1:]

    async def answer(self, request: Request) -> Response:
        try:
            arguments = [await _read(request, shape) for shape in self._request_types]
            return await run_in_threadpool(self._run, arguments)
        except (RecordError, OSError) as error:
            refusal = await run_in_threadpool(refusal_for, self._desk, error)
            # A refusal is an ordinary answer to a call, but must not be taken for a file.
            status = 404 if request.method == "GET" else 200
            return json_response({"refusal": refusal, "changes": self._desk.changes}, status)

    def _run(self, arguments: list[Any]) -> Response:
        with self._lock:
            result = self._call(self._desk, *arguments)
            if isinstance(result, File):
                return _file_response(result)
            return json_response({"result": result, "changes": self._desk.changes})


async def _read(request: Request, shape: Any) -> Any:
    try:
        if request.method == "GET":
            return msgspec.convert(dict(request.query_params), shape, strict=False)
        return msgspec.json.decode(await _body_of(request), type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RecordError(f"the desk did not understand its page ({error}); reload it") from None


async def _body_of(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_REQUEST_MEGABYTES * 2**20:
            raise RecordError(f"that is more than {_MOST_REQUEST_MEGABYTES} MB of text; shorten it")
    return body


def _file_response(file: File) -> Response:
    headers = {}
    if file.name:
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"
    return Response(file.content, media_type=file.media_type, headers=headers)
