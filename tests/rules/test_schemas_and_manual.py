"""The schemas and the manual keep up with the code."""

import json
import re

import jsonschema
import pytest
import yaml
from support import NOTE, PROJECT, ROW, WORK

KINDS = {"LIT": "work", "NOTE": "note", "ROW": "row"}


def schema_of(kind):
    return json.loads((PROJECT / f"schemas/{kind}.schema.json").read_text())


def fields_in_schemas():
    """The name and schema of every field."""
    fields = []
    for kind in (*KINDS.values(), "record"):
        schema = schema_of(kind)
        for shape in (schema, *schema["$defs"].values()):
            fields += shape["properties"].items()
    assert fields
    return fields


def test_the_committed_schemas_are_current(empty):
    empty.ok("schema")
    committed = {path.name: path.read_bytes() for path in PROJECT.glob("schemas/*.json")}
    assert empty.files("schemas") == committed


def test_the_schemas_describe_every_field():
    assert [name for name, field in fields_in_schemas() if not field["description"]] == []


def test_the_schemas_accept_the_example_record():
    texts = [path.read_text() for path in (PROJECT / "notes").rglob("*.yaml")]
    assert texts
    validators = {
        prefix: jsonschema.Draft7Validator(schema_of(kind)) for prefix, kind in KINDS.items()
    }
    for text in (WORK, NOTE, ROW, *texts):
        # An editor sees a date as text.
        entry = json.loads(json.dumps(yaml.safe_load(text), default=str))
        prefix = entry["id"].partition("-")[0]
        validators[prefix].validate(entry)


def test_the_schemas_refuse_an_unknown_verdict():
    row = {"id": "ROW-1", "date": "2026-01-01", "title": "X", "verdict": "new"}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(row, schema_of("row"))


def test_the_manual_lists_every_rule_under_its_severity(empty):
    errors, _, warnings = (PROJECT / "docs/rules.md").read_text().partition("## Warnings")
    listed = dict.fromkeys(re.findall(r"(?m)^- `([a-z-]+)`", errors), "error")
    listed |= dict.fromkeys(re.findall(r"(?m)^- `([a-z-]+)`", warnings), "warning")
    rules = empty.json("explain", "--all")["rules"]
    assert listed == {rule["name"]: rule["default"] for rule in rules}


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    dead = []
    for page in [PROJECT / "README.md", *(PROJECT / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```", "", page.read_text())
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                dead.append((page.name, link))
    assert dead == []


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_manual_names_every_command_and_flag(empty):
    manual = (PROJECT / "docs/commands.md").read_text()
    commands = re.findall(r"(?m)^  ([a-z]+)  ", empty.ok("--help").out)
    assert "validate" in commands
    for command in commands:
        assert f"`{command}" in manual
        own_help = empty.ok(command, "--help").out.partition("Fields of a")[0]
        flags = re.findall(r"(?m)^  (--[a-z-]+)", own_help)
        assert [flag for flag in flags if flag not in manual] == []


def test_the_manual_names_every_field():
    manual = (PROJECT / "docs/format.md").read_text() + (PROJECT / "docs/kinds.md").read_text()
    assert [name for name, _ in fields_in_schemas() if not re.search(rf"\b{name}\b", manual)] == []
