"""The guide to working with an agent runs as it is written."""

import asyncio
import json
import os
import shlex
import shutil

import yaml
from guides import assert_shows, code_blocks, commands_in
from mcp import Client, StdioServerParameters
from support import COMMAND, PROJECT, Folder


def run_commands(folder, block):
    for command, shown in commands_in(block):
        _, *arguments = shlex.split(command)
        assert_shows(folder.ok(*arguments).out, shown)


async def make_calls(folder, client_settings, calls):
    settings = json.loads(client_settings.replace("/path/to/my-folder", str(folder.root)))
    program, *arguments = [*COMMAND, *settings["mcpServers"]["record"]["args"]]
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        for call in yaml.safe_load(calls):
            [(tool, tool_arguments)] = call.items()
            result = await client.call_tool(tool, tool_arguments)
            assert not result.is_error, result.content


def test_the_guide_runs_as_it_is_written(tmp_path):
    folder = Folder(tmp_path / "moss")
    (folder.root / "papers").mkdir(parents=True)
    shutil.copy(PROJECT / "practice/papers/marsh2012.pdf", folder.root / "papers")
    setup, contributors, client_settings, calls, checking = [
        block for _, block in code_blocks("agent.md")
    ]

    run_commands(folder, setup)
    folder.append("record.yaml", contributors)
    asyncio.run(make_calls(folder, client_settings, calls))
    assert "unchecked" in folder.json("show", "NOTE-1.C1")["marks"]
    run_commands(folder, checking)

    assert folder.json("show", "NOTE-1.C1")["marks"] == []
    assert folder.errors() == []
