"""A link field that no template names is shown all the same."""

import pytest
from samples import text_of
from sites import built

from record.model.entries import Note, Row, Work
from record.model.fields import Many, Reference
from record.model.items import Bearing, Part
from record.model.registry import Registry
from record.model.traits import FIXED, PUBLIC, Link, field


def link_field(label):
    return field("A new link.", PUBLIC, default=(), link=Link(label=label))


class LinkedBearing(Bearing):
    echoes: Many[Reference] = link_field("echoes")


class LinkedPart(Part):
    narrows: Many[Reference] = link_field("is narrower than")


class LinkedNote(Note):
    bearings: Many[LinkedBearing] = field("Its bearings.", FIXED, default=())
    prompted_by: Many[Reference] = link_field("")


class LinkedRow(Row):
    parts: Many[LinkedPart] = field("Its parts.", FIXED, default=())
    follows: Many[Reference] = link_field("follows")


# What the row and the note say of the new links.
IN_THE_ROW = ("echoes lit-7", "is narrower than lit-7", "follows lit-7")
IN_THE_NOTE = ("echoes lit-7", "prompted by lit-7")


@pytest.fixture
def linked(moss, monkeypatch):
    monkeypatch.setenv("RECORD_NO_CACHE", "1")
    monkeypatch.setattr("record.model.declared.BUILT_IN", Registry((Work, LinkedNote, LinkedRow)))
    moss.append("NOTE-4", "prompted_by: [LIT-7]\n")
    moss.replace("NOTE-4", "    role: owns\n", "    role: owns\n    echoes: [LIT-7]\n")
    moss.append("ROW-12", "follows: [LIT-7]\n")
    moss.replace("ROW-12", "    verdict: known\n", "    verdict: known\n    narrows: [LIT-7]\n")
    return moss


def missing(phrases, output):
    text = text_of(output).lower()
    return [phrase for phrase in phrases if phrase not in text]


@pytest.mark.parametrize("form", ["text", "markdown", "pandoc", "html", "latex"])
def test_new_links_of_entries_and_items_reach_each_document(linked, form):
    assert missing(IN_THE_ROW, linked.ok("render", "--row", "12", "--format", form).out) == []
    assert missing(IN_THE_NOTE, linked.ok("render", "--note", "4", "--format", form).out) == []


def test_new_links_of_entries_and_items_reach_the_site(linked):
    site = built(linked)
    assert missing(IN_THE_ROW, site["ROW-12.html"]) == []
    assert missing(IN_THE_NOTE, site["NOTE-4.html"]) == []
