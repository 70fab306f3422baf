"""The MCP server, with its tools and its prompts."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations
from pydantic import BeforeValidator

from record import __version__
from record.frontends.mcp.calls import CURRENT_CALL
from record.frontends.mcp.instructions import INSTRUCTIONS, mapping_prompt, reading_prompt
from record.frontends.mcp.picture_tool import picture_tool
from record.frontends.mcp.query_tools import query_tools
from record.frontends.mcp.schemas import arguments_of_new
from record.frontends.mcp.write_tools import WRITE_TOOLS, SentToNew, WriteTool, WriteTools
from record.model.errors import RecordError
from record.service import agents
from record.service.core import Service
from record.service.live import LiveRecord
from record.text.plain import listing

# The argument of `new` that the server fills in itself, with a `SentToNew`.
_SENT = "sent"
# These are always lists. Some clients send a list as its JSON, which the SDK then reads.
_LIST_ARGUMENTS = ("add", "remove", "rows", "claims", "bearings", "parts", "cites")
# Follows an error whose message ends with a command that the agent can send as a call.
_SEND_AS_A_CALL = (
    ". Send that command as a call of the tool of its name, with its flags as arguments."
)
_READING_HINTS = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def open_server(folder: Path, by: str, *, read_only: bool) -> MCPServer:
    """A server for the record around this folder. Unless it is read-only, `by` names an agent."""
    record = _record_around(folder)
    service = Service(record)
    # A record that cannot be opened should stop the server now, and not fail every call.
    record.follow_disk()
    server = _RecordServer(service)

    for function in query_tools(record):
        server.offer(function, _READING_HINTS)
    server.offer(picture_tool(service), _READING_HINTS)
    if not read_only:
        tools = WriteTools(service, agents.agent_named(service, by))
        for name, tool in WRITE_TOOLS.items():
            server.offer(getattr(tools, name), _writing_hints(tool), tool.description)

    @server.prompt()
    def file_reading(work: str) -> str:
        """Read one work, file its claims with quotations, and find the rows that they bear on."""
        try:
            with service.lock:
                return reading_prompt(agents.work_to_read(service, work))
        except RecordError as error:
            return f"Tell the user that no reading can be filed: {error}"

    @server.prompt()
    def map_contributions(contributions: str) -> str:
        """From a draft's list of contributions, find who had each first, with quotations."""
        return mapping_prompt(contributions)

    return server


def _record_around(folder: Path) -> LiveRecord:
    try:
        return LiveRecord.open(folder)
    except RecordError:
        raise RecordError(
            f"there is no record in {folder.resolve()}, or in a folder above it. A client may "
            "start the server in any folder, so give the record's absolute path: "
            "record -C /path/to/my-record mcp"
        ) from None


def _writing_hints(tool: WriteTool) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=False,
        destructive_hint=tool.is_destructive,
        idempotent_hint=tool.is_idempotent,
        open_world_hint=False,
    )


class _RecordServer(MCPServer):
    def __init__(self, service: Service) -> None:
        super().__init__(
            "record", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
        )
        self._service = service

    def offer(
        self, function: Callable[..., Any], hints: ToolAnnotations, description: str | None = None
    ) -> None:
        """Adds a tool. Calls arrive on several threads, so each takes the record's lock."""

        @functools.wraps(function)
        def serve_call(**arguments: Any) -> Any:
            try:
                return function(**arguments)
            except (RecordError, OSError) as error:
                raise ToolError(_message_for_agent(error)) from None

        serve_call.__signature__ = _unwrapping_texts(function)  # type: ignore[attr-defined]
        self.add_tool(serve_call, description=description, annotations=hints)

    async def list_tools(self) -> list[Tool]:
        """The arguments of `new` follow from the record's schema, which may change meanwhile."""
        tools = await super().list_tools()
        for tool in tools:
            if tool.name == "new":
                properties = arguments_of_new(self._service.root, _own_arguments(tool))
                tool.input_schema = {
                    "type": "object",
                    "properties": properties,
                    "required": ["kind"],
                }
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """An unknown argument is refused. The SDK would pass over it in silence."""
        for tool in await super().list_tools():
            if tool.name == name:
                arguments = _checked_arguments(tool, arguments)
        wrapped = {key: _wrapped_if_text(key, value) for key, value in arguments.items()}
        CURRENT_CALL.set(context)
        return await super().call_tool(name, wrapped, context)


@dataclass(frozen=True)
class _TextAsSent:
    """Hides a text from the SDK, which would read `[1]` as a list and `null` as no value."""

    text: str


def _wrapped_if_text(name: str, value: Any) -> Any:
    if isinstance(value, str) and name not in _LIST_ARGUMENTS:
        return _TextAsSent(value)
    return value


def _unwrapped(value: Any) -> Any:
    return value.text if isinstance(value, _TextAsSent) else value


def _unwrapping_texts(function: Callable[..., Any]) -> inspect.Signature:
    """The function's signature, but each argument is unwrapped before its type is checked."""
    signature = inspect.signature(function)
    parameters = []
    for parameter in signature.parameters.values():
        annotation = Annotated[parameter.annotation, BeforeValidator(_unwrapped)]  # type: ignore[name-defined]
        parameters.append(parameter.replace(annotation=annotation))
    return signature.replace(parameters=parameters)


def _own_arguments(tool: Tool) -> dict[str, Any]:
    """The schema of each argument in the signature of a tool's function."""
    properties = dict(tool.input_schema["properties"])
    properties.pop(_SENT, None)
    return properties


def _checked_arguments(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    own = _own_arguments(tool)
    known = {name: value for name, value in arguments.items() if name in own}
    others = {name: value for name, value in arguments.items() if name not in own}
    if "by" in others:
        raise ToolError(
            "all is written by the agent that this server was started for; leave out `by`"
        )
    if tool.name == "new":
        switches = {name: value for name, value in known.items() if name in ("ready", "cite")}
        return {**known, _SENT: SentToNew(fields=others, switches=switches)}
    if others:
        raise ToolError(
            f"`{tool.name}` has no argument {listing(others, 'or')}; it takes {', '.join(own)}"
        )
    return known


def _message_for_agent(error: RecordError | OSError) -> str:
    fix = error.fix if isinstance(error, RecordError) else None
    if fix and fix.operation in agents.AGENT_OPERATIONS:
        return f"{error}{_SEND_AS_A_CALL}"
    return str(error)
