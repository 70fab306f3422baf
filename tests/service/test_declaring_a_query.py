"""One new module among the queries gives a command and a tool."""

import asyncio
import json
import os
import subprocess
import sys

import msgspec
import pytest
from mcp import Client, StdioServerParameters

from record.service.arguments import request_fields

DECLARATION = """
from typing import Annotated

import msgspec

from record.service.arguments import Argument
from record.service.query import Query


class Titles(msgspec.Struct):
    word: Annotated[str, Argument("A word of the title.", is_positional=True)]
    shout: Annotated[bool, Argument("Give them in capitals.")] = False


class Matching(msgspec.Struct):
    titles: list[str]


def find_titles(service, record, request):
    titles = [work.title for work in record.works() if request.word in work.title]
    if request.shout:
        titles = [title.upper() for title in titles]
    return Matching(titles)


QUERY = Query(
    name="find_titles",
    help="List the titles that hold a word.",
    request=Titles,
    run=find_titles,
    text=lambda record, matching: "; ".join(matching.titles),
)
"""
# Runs the command as if the folder in its first argument were part of the package of queries.
LAUNCHER = """
import sys
from record.frontends.cli import main
from record.service import queries

queries.__path__.append(sys.argv.pop(1))
main()
"""


@pytest.fixture
def command(tmp_path):
    folder = tmp_path / "more queries"
    folder.mkdir()
    (folder / "find_titles.py").write_text(DECLARATION)
    return [sys.executable, "-c", LAUNCHER, str(folder)]


def test_a_declared_query_is_a_command_with_its_flags_help_text_and_json(moss, command):
    def output(*arguments):
        return subprocess.check_output([*command, *arguments], cwd=moss.root, text=True)

    assert output("find-titles", "cushion", "--shout") == "WATER STORAGE IN CUSHION MOSSES\n"
    as_json = json.loads(output("find-titles", "cushion", "--format", "json"))
    assert as_json == {"titles": ["Water storage in cushion mosses"]}
    assert "Give them in capitals." in output("find-titles", "--help")


def test_a_declared_query_is_a_tool_with_its_schema_and_text(moss, command):
    program, *arguments = [*command, "mcp", "--read-only"]
    server = StdioServerParameters(
        command=program, args=arguments, cwd=moss.root, env=dict(os.environ)
    )

    async def list_and_call():
        async with Client(server) as client:
            listed = await client.list_tools()
            result = await client.call_tool("find_titles", {"word": "cushion", "shout": True})
        [tool] = [tool for tool in listed.tools if tool.name == "find_titles"]
        return tool, result

    tool, result = asyncio.run(list_and_call())

    assert tool.description == "List the titles that hold a word."
    assert tool.input_schema["required"] == ["word"]
    assert tool.input_schema["properties"]["shout"]["description"] == "Give them in capitals."
    assert result.structured_content["text"] == "WATER STORAGE IN CUSHION MOSSES"


@pytest.mark.parametrize("declared", [str, str | None])
def test_a_field_that_lacks_its_argument_is_named(declared):
    request = msgspec.defstruct("Titles", [("word", declared)])
    with pytest.raises(TypeError, match="`word` of Titles"):
        request_fields(request)
