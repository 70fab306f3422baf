"""Receiving a dropped file, which is the whole body of its request."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from record.frontends.desk.calls import json_response
from record.model.errors import RecordError
from record.service.desk.refusals import refusal_for
from record.service.desk.session import Desk
from record.service.desk.uploads import refuse_too_large


async def receive_upload(desk: Desk, request: Request) -> Response:
    """The result is the upload's token."""
    name = request.query_params.get("name", "")
    token = ""
    try:
        refuse_too_large(name, int(request.headers.get("content-length", 0)))
        token, path = desk.uploads.begin(name)
        with path.open("wb") as file:
            async for chunk in request.stream():
                refuse_too_large(name, file.tell() + len(chunk))
                file.write(chunk)
    except ClientDisconnect:
        desk.uploads.discard(token)
        return Response(status_code=400)
    except (RecordError, OSError) as error:
        desk.uploads.discard(token)
        return json_response({"refusal": await run_in_threadpool(refusal_for, desk, error)})
    return json_response({"result": token, "changes": desk.changes})
