"""What follows from a field's declaration, with no other code."""

import typing

import pytest
from support import WHY

from record.model.entries import Note, Row, Work
from record.model.fields import Many, Reference
from record.model.registry import Registry
from record.model.traits import GUARDED, PUBLIC, Link, field
from record.views import contract


class NoteWithMore(Note):
    answers: Many[Reference] = field(
        "Rows answered.", PUBLIC | GUARDED, default=(), link=Link(to=("row",), depends=True)
    )
    aside: str = field("Declared neither public nor private.")


@pytest.fixture
def declared(moss, monkeypatch):
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    monkeypatch.setattr("record.model.declared.BUILT_IN", Registry((Work, NoteWithMore, Row)))
    moss.add(
        "id: NOTE-5\ndate: 2026-03-06\nwork: LIT-7\ndepth: skim\nanswers: [ROW-12]\naside: Hidden.\n"
    )
    return moss.commit()


def test_a_new_reference_field_needs_only_its_declaration(declared):
    shown = declared.json("show", "NOTE-5")
    assert shown["answers"] == ["ROW-12"] and "aside" not in shown
    assert {"id": "NOTE-5", "relation": "answers", "target": "ROW-12"} in declared.json(
        "show", "ROW-12"
    )["backlinks"]
    declared.ok("correct", "ROW-12.verdict", "--now", "open", *WHY, "--date", "2026-04-01")
    assert declared.stale() == {("ROW-12.K1", "NOTE-5")}
    declared.ok("rename", "ROW-12", "3")
    assert "answers: [ROW-3]" in declared.read("NOTE-5") and declared.silent() == []
    declared.replace("NOTE-5", "[ROW-3]", "[LIT-7]")
    assert declared.silent() == ["NOTE-5"] and "unknown-reference" in declared.rules()
    declared.replace("NOTE-5", "[LIT-7]", "[]")
    declared.ok("correct", "--from-diff", *WHY)
    assert declared.json("show", "NOTE-5", "--as-of", "2026-04-02")["answers"] == ["ROW-3"]


@pytest.mark.parametrize("name", ["title", "published", "pages", "summary", "status"])
def test_a_works_field_challenges_nothing(moss, name):
    moss.append("ROW-12", "rests_on: [LIT-7]\n")
    moss.ok("correct", f"LIT-7.{name}", "--now", "rejected" if name == "status" else "2001", *WHY)
    assert moss.stale() == set() and len(moss.json("log", "--row", "12")["changes"]) == 1


def departures(value, shape, path):
    if typing.is_typeddict(shape):
        hints = typing.get_type_hints(shape)
        yield from (
            f"{path}.{key}"
            for key in (value.keys() - hints.keys()) | (shape.__required_keys__ - value.keys())
        )
        for key in value.keys() & hints.keys():
            yield from departures(value[key], hints[key], f"{path}.{key}")
    elif typing.get_origin(shape) is list:
        for element in value:
            yield from departures(element, typing.get_args(shape)[0], path)
    elif shape in (str, bool, int) and not isinstance(value, shape):
        yield path


def test_the_json_has_just_the_keys_of_its_contract(example):
    shapes = {"LIT": contract.WorkView, "NOTE": contract.NoteView, "ROW": contract.RowView}
    for name in example.entries():
        assert (
            set(departures(example.json("show", name), shapes[name.partition("-")[0]], name))
            == set()
        )
