"""The index of a declared kind: a table of its entries, with its fields as columns and filters."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from record.analysis.caveats import caveats
from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.model.base import FieldSpec
from record.model.entries import Entry
from record.model.kinds import EntryKind
from record.model.traits import PROSE, Trait
from record.render.plaintext import PlainTextWriter
from record.site.pages import Files, Pages, Unit, kind_stem
from record.text.plain import collapse, shorten
from record.views.fields import shown_value
from record.views.kinds import own_kinds, title_of_kind

# A summary, or the text in a cell, is cut to this many characters.
_LONGEST_SUMMARY = 320
_LONGEST_CELL = 140
# A field of free text gets a filter only if its entries share at most this many values.
_MOST_CHOICES = 30


class _Column(NamedTuple):
    name: str
    label: str
    is_link: bool
    is_number: bool
    has_filter: bool


def kind_index_units(pages: Pages) -> Iterator[Unit]:
    for kind in own_kinds(pages.record):
        yield Unit(kind_stem(kind), partial(_index_page, pages, kind))


def _index_page(pages: Pages, kind: EntryKind) -> Files:
    record = pages.record
    specs = record.registry.models[kind.name].fields_with(Trait.DECLARED)
    lines = [_line(record, name, specs) for name in record.with_eviction(record.ids_of(kind))]

    columns = []
    for spec in specs:
        values = [value for line in lines for value in line["cells"][spec.name]]
        # A field that no entry fills would only take room.
        if values:
            columns.append(_column(spec, values))
    title = title_of_kind(record, kind)
    return pages.whole_page(kind_stem(kind), "kind", title, columns=columns, lines=lines)


def _column(spec: FieldSpec, values: list[str]) -> _Column:
    return _Column(
        name=spec.name,
        label=spec.label.capitalize(),
        is_link=bool(spec.link),
        is_number=spec.has(Trait.NUMBER),
        has_filter=_is_worth_a_filter(spec, values),
    )


def _is_worth_a_filter(spec: FieldSpec, values: list[str]) -> bool:
    """The page also has a filter by words, which serves for every other field."""
    if spec.choices or spec.is_flag:
        return True
    if spec.link or spec.has(PROSE):
        return False
    choices = set(values)
    return len(choices) <= _MOST_CHOICES and len(choices) < len(values)


def _line(record: Snapshot, name: str, specs: tuple[FieldSpec, ...]) -> dict[str, Any]:
    entry = record.entry(name)
    summary = PlainTextWriter(record).inline(entry.summary or entry.value("statement"), name)
    return {
        "id": name,
        "title": entry.value("title"),
        "summary": shorten(summary, _LONGEST_SUMMARY),
        "date": entry.date,
        "tags": entry.tags,
        "marks": marks(record, name),
        "caveats": caveats(record, name),
        "cells": {spec.name: _cell(record, entry, spec) for spec in specs},
    }


def _cell(record: Snapshot, entry: Entry, spec: FieldSpec) -> list[str]:
    """A field's values, each as one line of text. Those of a link are ids."""
    value = entry.value(spec.name)
    if spec.link:
        return list(shown_value(record, spec, value, entry.id))
    if not value:
        return []
    values = value if spec.is_list else [value]
    if spec.is_flag:
        return ["yes"]
    if spec.has(PROSE):
        writer = PlainTextWriter(record)
        values = [writer.inline(text, entry.id) for text in values]
    return [shorten(collapse(str(text)), _LONGEST_CELL) for text in values]
