"""The MCP server keeps to the protocol, as seen through real pipes."""

import itertools
import json
import queue
import subprocess
import sys
import threading

import pytest
from support import COMMAND

from record.store.lock import lock_on

SETTINGS = """\
format: 1
contributors:
  owner: {email: test@example.org}
  scribe: {agent: true}
"""
# Runs the command with a model that embeds no entry until the file `go` exists.
WITH_A_SLOW_MODEL = """
import os, time
from record.frontends.cli import main
from record.search.model import Model
from record.service import embedding

embed = Model.embed

def embed_when_told(model, texts):
    while not os.path.exists("go"):
        time.sleep(0.02)
    embedding.PATIENCE = 90
    return embed(model, texts)

Model.embed = embed_when_told
embedding.PATIENCE = 1.5
main()
"""


class Server:
    def __init__(self, folder, command=COMMAND):
        self.process = subprocess.Popen(
            [*command, "-C", str(folder.root), "mcp", "--by", "scribe"],
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        # Every message that has been read so far.
        self.received = []
        self._inbox = queue.Queue()
        self._ids = itertools.count(1)
        threading.Thread(target=self._listen, daemon=True).start()
        client = {"name": "test", "version": "1"}
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.result(self.request("initialize", greeting))
        self.send("notifications/initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def send(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method, params):
        number = next(self._ids)
        self.send(method, params, id=number)
        return number

    def start(self, tool, /, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool, /, **arguments):
        result = self.result(self.start(tool, **arguments))
        assert not result["isError"], result["content"]
        return result["structuredContent"]

    def result(self, number):
        while not self.has_answered(number):
            self.received.append(self._inbox.get(timeout=90))
        return next(message["result"] for message in self.received if message.get("id") == number)

    def has_answered(self, number):
        return any(message.get("id") == number for message in self.received)

    def tools(self):
        listed = self.result(self.request("tools/list", {}))
        return {tool["name"]: tool for tool in listed["tools"]}

    def end(self):
        """The server exits only when each call's thread has ended."""
        self.process.stdin.close()
        assert self.process.wait(90) == 0

    def _listen(self):
        for line in self.process.stdout:
            self._inbox.put(json.loads(line))


@pytest.fixture
def record(moss):
    moss.write("record.yaml", SETTINGS)
    return moss


def schemas_within(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    if "items" in schema:
        inner.append(schema["items"])
    for member in inner:
        yield from schemas_within(member)


def test_a_write_that_waits_for_the_lock_blocks_no_query_and_can_be_cancelled(record):
    with Server(record) as server:
        with lock_on(record.root):
            cancelled = server.start("new", kind="work", title="Cancelled")
            kept = server.start("new", kind="work", title="Kept")
            assert server.call("show", id="LIT-7")["id"] == "LIT-7"
            server.send("notifications/cancelled", {"requestId": cancelled})
            server.result(server.request("ping", {}))
        server.result(kept)
        server.end()

    titles = {entry.get("title") for entry in record.entries().values()}
    assert "Kept" in titles
    assert "Cancelled" not in titles


def test_each_argument_has_a_whole_type_and_each_tool_true_hints(record):
    record.append("record.yaml", "kinds: {IDEA: {fields: {venue: {many: true}}}}\n")
    with Server(record) as server:
        tools = server.tools()

    for tool in tools.values():
        for schema in schemas_within(tool["inputSchema"]):
            assert "type" in schema or "anyOf" in schema, schema
            assert schema.get("type") != "array" or schema["items"], schema
            assert schema.get("type") != "object" or schema["properties"], schema
    assert tools["search"]["inputSchema"]["properties"]["limit"]["maximum"] == 50
    venue = tools["new"]["inputSchema"]["properties"]["venue"]
    assert [shape["type"] for shape in venue["anyOf"]] == ["string", "array"]
    hints = {name: tool["annotations"] for name, tool in tools.items()}
    assert hints["set"]["destructiveHint"]
    assert not hints["new"]["destructiveHint"]
    assert not hints["new"]["idempotentHint"]


def test_text_that_looks_like_json_is_stored_as_sent_and_a_repeat_changes_nothing(record):
    with Server(record) as server:
        work = server.call("new", kind="work", title="[2]", extra={"a": "b"})["id"]
        for text in ("[1]", "null", '{"a": 1}', '"quoted"'):
            server.call("set", target=f"{work}.venue", value=text)
            assert record.entries()[work]["venue"] == text
        server.call("set", target=f"{work}.authors", value=[{"organization": "Kew, Ltd"}])
        fields = {"kind": "error", "was": "twenty", "now": "[12]", "why": "null"}
        correction = server.call("correct", target="NOTE-4.C1", **fields)["id"]

        for tool, arguments in [
            ("set", {"target": f"{work}.tags", "add": "[2019]"}),
            ("review", {"target": "NOTE-4.B1", "of": correction, "why": "Still so."}),
        ]:
            server.call(tool, **arguments)
            before = record.files()
            server.result(server.start(tool, **arguments))
            assert record.files() == before

    entries = record.entries()
    assert (entries[work]["title"], entries[work]["tags"]) == ("[2]", ["2019"])
    assert "[12] times" in entries["NOTE-4"]["claims"][0]["statement"]


def test_a_list_or_a_mapping_may_be_sent_as_its_json(record):
    record.append("record.yaml", "kinds: {IDEA: {fields: {steps: {many: true}}}}\n")
    with Server(record) as server:
        idea = server.call("new", kind="idea", title="[1]", steps='["a, b", "c"]')["id"]
        assert record.entries()[idea]["steps"] == ["a, b", "c"]

        for arguments, steps in [
            ({"value": "null", "add": '["d", "e"]'}, ["a, b", "c", "d", "e"]),
            ({"remove": '["a, b", "e"]', "add": "null"}, ["c", "d"]),
            ({"value": json.dumps(["𝛼", "f"])}, ["𝛼", "f"]),
            ({"value": "[1] says so", "add": "[]"}, ["[1] says so"]),
        ]:
            server.call("set", target=f"{idea}.steps", **arguments)
            assert record.entries()[idea]["steps"] == steps

        server.call("set", target=f"{idea}.extra", value='{"a": "b"}')
        assert record.entries()[idea]["extra"] == {"a": "b"}
        change = {"now": "[1]", "add": "[]", "remove": "null", "kind": "error", "why": "Misread."}
        server.call("correct", target="NOTE-4.C1", **change)
    assert record.entries()["NOTE-4"]["claims"][0]["statement"] == "[1]"


def test_while_the_record_is_indexed_a_search_by_meaning_answers_by_words(record, monkeypatch):
    monkeypatch.delenv("RECORD_MODEL")
    # No tool fetches the model, so a command does.
    record.ok("search", "water", "--meaning")
    record.replace("NOTE-4", "twenty", "twelve")
    arguments = {"query": "water", "meaning": True}
    params = {"name": "search", "arguments": arguments, "_meta": {"progressToken": "first"}}

    with Server(record, [sys.executable, "-c", WITH_A_SLOW_MODEL]) as server:
        early = server.result(server.request("tools/call", params))["structuredContent"]
        assert server.call("show", id="LIT-7")["id"] == "LIT-7"
        record.write("go", "")
        late = early
        while "still being indexed" in late["remarks"][0]:
            late = server.call("search", **arguments)

    assert late["remarks"] == ["Papers were not searched. To search them, add `papers`."]
    assert "Ranked by words alone" in early["remarks"][0]
    assert early["results"][0]["reason"].startswith("shares water")
    assert "nearness" not in early["results"][0]["reason"]
    assert "nearness" in late["results"][0]["reason"]
    reports = [message["params"] for message in server.received if "params" in message]
    assert [(report["progressToken"], report["progress"]) for report in reports] == [("first", 0)]


def test_a_server_started_outside_a_record_says_where_it_looked(moss, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    done = subprocess.run([*COMMAND, "mcp"], cwd=elsewhere, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"no record in {elsewhere}" in done.stderr
    assert "absolute path" in done.stderr
