"""A field may have the name of one of `new`'s own arguments, and its value is never dropped."""

import asyncio

import pytest
from mcp import Client

import record
from record.frontends.mcp.server import open_server

NAMES = ["format", "cite", "ready", "kind", "target", "dry_run", "help", "self", "fields", "sent"]
OWN_NAMES = NAMES[:7]
SETTINGS = f"""\
format: 1
contributors:
  owner: {{email: test@example.org}}
  scribe: {{agent: true}}
kinds:
  DATASET:
    fields: {{own: , {", ".join(f"{name}: " for name in NAMES)}}}
  TOOL:
    fields: {{ready: {{type: flag}}, format: {{values: [csv, hdf]}}}}
"""
EVERY_FIELD = {f"field_{name}" if name in OWN_NAMES else name: name for name in NAMES}


@pytest.fixture
def folder(moss):
    moss.write("record.yaml", SETTINGS)
    return moss


def stored(folder, entry="DATASET-1"):
    values = folder.entries()[entry]
    return {name: values[name] for name in NAMES if name in values}


def call_new(folder, **arguments):
    async def call():
        async with Client(open_server(folder.root, "scribe", read_only=False)) as client:
            listed = await client.list_tools()
            (tool,) = [tool for tool in listed.tools if tool.name == "new"]
            assert arguments.keys() <= tool.input_schema["properties"].keys()
            return await client.call_tool("new", arguments)

    return asyncio.run(call())


def test_the_command_takes_every_such_field_under_the_flag_that_its_help_gives(folder):
    flags = []
    for name, value in EVERY_FIELD.items():
        flags += [f"--{name.replace('_', '-')}", value]
    made = folder.json("new", "dataset", "--title", "T", "--ready", "--own", "ours", *flags)

    assert stored(folder, made["id"]) == dict(zip(NAMES, NAMES, strict=True))
    assert folder.entries()[made["id"]]["own"] == "ours"
    assert "--field-format" in folder.run("new", "dataset", "--help").out


def test_a_program_gives_every_such_field_and_sets_it_later(folder):
    with record.transaction(folder.root) as edit:
        edit.new(kind="dataset", title="T", **EVERY_FIELD)
        edit.new("dataset", kind="raw", title="T", ready=True)
        edit.set("DATASET-2.format", "json")

    assert stored(folder) == dict(zip(NAMES, NAMES, strict=True))
    assert stored(folder, "DATASET-2") == {"kind": "raw", "format": "json"}


def test_an_agent_gives_every_such_field_under_the_name_that_its_tool_lists(folder):
    renamed = {f"field_{name}": name for name in ("kind", "target", "ready", "cite")}
    others = {name: name for name in NAMES if f"field_{name}" not in renamed}
    assert not call_new(folder, kind="dataset", title="T", **renamed, **others).is_error
    assert stored(folder) == dict(zip(NAMES, NAMES, strict=True))


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["dataset", "--format", "json"], "--field-format"),
        (["dataset", "--cite"], "--field-cite"),
        (["tool", "--ready"], "--field-ready"),
    ],
)
def test_a_flag_that_may_mean_the_field_is_refused(folder, arguments, advice):
    before = folder.files()
    result = folder.run("new", *arguments, "--title", "T")
    assert result.code == 2
    assert advice in result.err
    assert folder.files() == before


def test_a_flag_that_can_mean_only_one_thing_is_taken(folder):
    assert folder.json("new", "tool")["id"] == "TOOL-1"
    assert folder.json("new", "tool", "--format", "csv")["id"] == "TOOL-2"
    assert folder.json("new", "dataset", "--field-format", "")["id"] == "DATASET-1"
    assert stored(folder, "TOOL-2") == {"format": "csv"}


@pytest.mark.parametrize("name", ["ready", "cite", "target"])
def test_a_programs_or_an_agents_argument_that_may_mean_the_field_is_refused(folder, name):
    is_refused = pytest.raises(record.RecordError, match=f"field_{name}")
    with is_refused, record.transaction(folder.root) as edit:
        edit.new("dataset", title="T", **{name: "yes"})

    result = call_new(folder, kind="dataset", title="T", **{name: "yes"})
    assert result.is_error
    assert f"field_{name}" in result.content[0].text


def test_an_agent_is_told_how_to_give_the_kind_of_a_notice(folder):
    refusal = call_new(folder, kind="notice", target="LIT-7")
    assert "`field_kind`" in refusal.content[0].text
    assert not call_new(folder, kind="notice", target="LIT-7", field_kind="retraction").is_error
    assert folder.entries()["LIT-7"]["notices"][0]["kind"] == "retraction"
