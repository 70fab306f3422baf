"""The MCP server, with its tools and its prompt."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from record import __version__
from record.frontends.mcp.instructions import INSTRUCTIONS, reading_prompt
from record.frontends.mcp.query_tools import query_tools
from record.frontends.mcp.write_tools import DESCRIPTIONS, WriteTools, field_schemas
from record.model.errors import RecordError
from record.service import agents
from record.service.core import Service
from record.service.live import LiveRecord
from record.text.plain import listing

# An agent gives each field to `new` as an argument of its own. The server gathers them into the
# argument of this name, which the agent never sees.
_FIELDS = "fields"
# Follows an error whose message ends with a command that the agent can send as a call.
_SEND_AS_A_CALL = (
    ". Send that command as a call of the tool of its name, with its flags as arguments."
)


def open_server(folder: Path, by: str, *, read_only: bool) -> MCPServer:
    """A server for the record around this folder. Unless it is read-only, `by` names an agent."""
    record = LiveRecord.open(folder)
    service = Service(record)
    # A record that cannot be opened should stop the server now, and not fail every call.
    record.follow_disk()
    server = _RecordServer(service)

    for function in query_tools(record):
        server.offer(function, read_only=True)
    if not read_only:
        tools = WriteTools(service, agents.agent_named(service, by))
        for name, description in DESCRIPTIONS.items():
            server.offer(getattr(tools, name), description, read_only=False)

    @server.prompt()
    def file_reading(work: str) -> str:
        """Read one work, file its claims with quotations, and find the rows that they bear on."""
        try:
            with service.lock:
                return reading_prompt(agents.work_to_read(service, work))
        except RecordError as error:
            return f"Tell the user that no reading can be filed: {error}"

    return server


class _RecordServer(MCPServer):
    def __init__(self, service: Service) -> None:
        super().__init__(
            "record", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
        )
        self._service = service

    def offer(
        self, function: Callable[..., Any], description: str | None = None, *, read_only: bool
    ) -> None:
        """Adds a tool. Calls arrive on several threads, and are served one at a time."""

        @functools.wraps(function)
        def serve_call(**arguments: Any) -> Any:
            try:
                with self._service.lock:
                    return function(**arguments)
            except (RecordError, OSError) as error:
                raise ToolError(_message_for_agent(error)) from None

        hints = ToolAnnotations(
            read_only_hint=read_only, destructive_hint=False, open_world_hint=False
        )
        self.add_tool(serve_call, description=description, annotations=hints)

    async def list_tools(self) -> list[Tool]:
        """The arguments of `new` follow from the record's schema, which may change meanwhile."""
        tools = await super().list_tools()
        for tool in tools:
            if tool.name == "new":
                properties = _own_arguments(tool)
                for field, schema in field_schemas(self._service.root).items():
                    properties.setdefault(field, schema)
                tool.input_schema = {**tool.input_schema, "properties": properties}
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """An unknown argument is refused. The SDK would pass over it in silence."""
        for tool in await super().list_tools():
            if tool.name == name:
                arguments = _checked_arguments(tool, arguments)
        return await super().call_tool(name, arguments, context)


def _own_arguments(tool: Tool) -> dict[str, Any]:
    """The schema of each argument in the signature of a tool's function."""
    properties = dict(tool.input_schema["properties"])
    properties.pop(_FIELDS, None)
    return properties


def _checked_arguments(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    own = _own_arguments(tool)
    known = {name: value for name, value in arguments.items() if name in own}
    others = {name: value for name, value in arguments.items() if name not in own}
    if not others:
        return known
    if "by" in others:
        raise ToolError(
            "all is written by the agent that this server was started for; leave out `by`"
        )
    if tool.name != "new":
        raise ToolError(
            f"`{tool.name}` has no argument {listing(others, 'or')}; it takes {', '.join(own)}"
        )
    return {**known, _FIELDS: others}


def _message_for_agent(error: RecordError | OSError) -> str:
    fix = error.fix if isinstance(error, RecordError) else None
    if fix and fix.operation in agents.AGENT_OPERATIONS:
        return f"{error}{_SEND_AS_A_CALL}"
    return str(error)
