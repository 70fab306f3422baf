"""A record and a program from each release give the results that they gave then.

Each folder here is named for a release's commit. Its results.json is what that release printed.
7e6390f-tools.json holds the schemas of that release's MCP tools, without their descriptions.
"""

import asyncio
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client

from record.frontends.mcp.server import open_server

RELEASES = Path(__file__).parent

# The results of 7e6390f that were wrong, as patterns for their paths, each with the reason.
TODAY = r"\$\.render\.result\.(rows|overview)"
CORRECTED = {
    r"\$\.nodes\.NOTE-1\.C2\.marks": "Its quotation is not in its paper, and had no mark.",
    r"\$\.show\[2\]\.result\.claims\[1\]\.marks": "That is the same claim.",
    rf"{TODAY}\[0\]\.bearings\[1\]\.claims\[0\]\.marks": "So is that.",
    rf"{TODAY}\[0\]\.answer\.parts\[0\]\.(brief|full)": "A stale bearing made a first owner.",
    rf"{TODAY}\[0\]\.answer\.parts\[1\]\.(brief|full)": "A stale bearing counted as a search.",
    rf"{TODAY}\[1\]\.answer\.parts\[0\]\.(brief|full)": "A contradiction read as “none found”.",
    rf"{TODAY}\[[01]\]\.answer\.left": "Those two were called possibly new.",
    rf"{TODAY}\[1\]\.answer\.again\[0\]": "A retraction was dated by the day of its filing.",
    r"\$\.template\[[12]\]": "It prints the first two of these answers.",
    r"\$\.past\.answer\.parts\[0\]\.brief": "It did not name the earlier, unread work.",
    r"\$\.past\.answer\.(parts\[1\]\.(brief|full)|left)": "It spoke of works read, not compared.",
    r"\$\.signoff": "It signed a claim whose quotation had failed.",
    r"\$\.unchecked\.result\.queue\[2\]\.reason": "It did not say that the quotation had failed.",
}


def differences(then, now, path="$"):
    """Keys may be added, and the wording of a message is no part of the contract."""
    if any(re.fullmatch(pattern, path) for pattern in CORRECTED):
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - {"message"}:
            yield from differences(then[key], now.get(key, "(absent)"), f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif then != now:
        yield f"{path}: {then!r} is now {now!r}"


@pytest.mark.parametrize("commit", ["cde8f54", "7e6390f"])
def test_a_released_program_gets_the_results_that_it_got_then(commit, tmp_path):
    folder = shutil.copytree(RELEASES / commit, tmp_path / "record")
    released_results = json.loads((folder / "results.json").read_text())

    program = subprocess.run([sys.executable, "program.py"], cwd=folder, capture_output=True)

    assert program.returncode == 0, program.stderr
    assert list(differences(released_results, json.loads(program.stdout))) == []


def test_the_mcp_tools_keep_every_argument_and_key_that_was_released(empty):
    released_schemas = json.loads((RELEASES / "7e6390f-tools.json").read_text())
    empty.append("record.yaml", "contributors: {scribe: {agent: true}}\n")

    async def list_tools():
        async with Client(open_server(empty.root, "scribe", read_only=False)) as client:
            return await client.list_tools()

    schemas = {}
    for tool in asyncio.run(list_tools()).tools:
        schemas[tool.name] = {"input": tool.input_schema, "output": tool.output_schema}

    assert list(differences(released_schemas, schemas)) == []
