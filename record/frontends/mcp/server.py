"""The tools and the prompt, put on standard input and output."""

import functools
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from record import __version__
from record.engine.arguments import find
from record.engine.loader import load
from record.engine.settingsfile import read_settings, settings_bytes
from record.frontends.mcp.instructions import INSTRUCTIONS, reading_prompt
from record.frontends.mcp.reading import Reading
from record.frontends.mcp.writing import Writing
from record.model.base import FieldSpec
from record.model.errors import RecordError
from record.model.kinds import WORK
from record.model.registry import Registry
from record.operations.new import models_to_add, plain_fields
from record.text.plain import listing

_READING = ("search", "suggest", "show", "row", "impact", "next", "validate", "read_source")
_WRITING = ("new", "set", "correct", "review")
# Calls arrive on threads, and neither the PDF reader nor the cache's writer may be shared by two.
_ONE_AT_A_TIME = threading.Lock()


class _Server(MCPServer):
    """The fields of `new` follow from the record's schema. An unknown argument is refused, and never passed over."""

    def __init__(self, root: Path) -> None:
        super().__init__(
            "record", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
        )
        self.root = root

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in (one for one in tools if one.name == "new"):
            own = {
                name: shape
                for name, shape in tool.input_schema["properties"].items()
                if name != "fields"
            }
            fields = _field_schemas(read_settings(settings_bytes(self.root))[1])
            tool.input_schema = tool.input_schema | {
                "properties": own | {name: fields[name] for name in fields if name not in own}
            }
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        tool = next((one for one in await super().list_tools() if one.name == name), None)
        known = (
            [one for one in tool.input_schema["properties"] if one != "fields"]
            if tool
            else list(arguments)
        )
        others = {key: value for key, value in arguments.items() if key not in known}
        if "by" in others:
            raise ToolError(
                "all is written by the agent that this server was started for; leave out `by`"
            )
        if others and name != "new":
            raise ToolError(
                f"`{name}` has no argument {listing(others, 'or')}; it takes {', '.join(known)}"
            )
        given = {key: value for key, value in arguments.items() if key in known}
        return await super().call_tool(
            name, given | ({"fields": others} if others else {}), context
        )


def serve(root: Path, agent: str | None) -> None:
    """With no agent, the tools that write are absent."""
    server = _Server(root)
    offered: list[tuple[object, tuple[str, ...]]] = [(Reading(root), _READING)]
    offered += [(Writing(root, agent), _WRITING)] if agent else []
    for tools, names in offered:
        hints = ToolAnnotations(
            read_only_hint=names is _READING, destructive_hint=False, open_world_hint=False
        )
        for name in names:
            server.add_tool(_answering(getattr(tools, name)), annotations=hints)

    @server.prompt()
    def file_reading(work: str) -> str:
        """Read one work, file its claims with quotations, and find the rows that they bear on."""
        try:
            return reading_prompt(find(load(root), work, WORK))
        except RecordError as error:
            return f"Tell the user that no reading can be filed: {error}"

    server.run("stdio")


def _answering(tool: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(tool)
    def answer(**arguments: Any) -> Any:
        try:
            with _ONE_AT_A_TIME:
                return tool(**arguments)
        except (RecordError, OSError) as error:
            as_a_call = ". Send that command as a call of the tool of its name, with its flags as arguments."
            is_for_a_tool = any(f"run: record {name} " in str(error) for name in _WRITING)
            raise ToolError(f"{error}{as_a_call * is_for_a_tool}") from None

    return answer


def _field_schemas(registry: Registry) -> dict[str, dict[str, Any]]:
    uses: dict[str, dict[str, FieldSpec]] = {}
    for kind, model in models_to_add(registry).items():
        for name, spec in plain_fields(model).items():
            uses.setdefault(name, {})[kind] = spec
    return {name: _field_schema(by_kind) for name, by_kind in uses.items() if name != "file"}


def _field_schema(by_kind: dict[str, FieldSpec]) -> dict[str, Any]:
    kinds_by_text: dict[str, list[str]] = {}
    for kind, spec in by_kind.items():
        choices = f" One of: {', '.join(spec.choices)}." * bool(spec.choices)
        kinds_by_text.setdefault(spec.description + choices, []).append(kind)
    description = " ".join(f"({', '.join(kinds)}) {text}" for text, kinds in kinds_by_text.items())
    spec = next(iter(by_kind.values()))
    if spec.is_list:
        return {
            "type": "array",
            "items": {"type": "object" if spec.element else "string"},
            "description": description,
        }
    return {
        "type": "boolean" if spec.is_flag else "object" if spec.is_mapping else "string",
        "description": description,
    }
