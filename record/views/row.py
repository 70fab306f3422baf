"""A row: its verdict, the chart of parts against works, its evidence and its history."""

from record.analysis.dependencies import dependencies_of
from record.analysis.history import row_changes
from record.analysis.staleness import marks
from record.loading.record import Record
from record.model import ids
from record.model.dates import wholly_later
from record.model.items import Bearing, Claim, Item
from record.model.vocabulary import READ_DEPTHS, ROLES
from record.views.changes import View, history, shown_changes
from record.views.entry import entry_view, item_fields, open_findings, standing_view


def row_view(record: Record, row: str, *, wording: bool = False) -> View:
    view, dependencies = entry_view(record, row, wording=wording), dependencies_of(record)
    chart = chart_view(record, row)
    judged = {column["id"]: column for column in chart["parts"]}
    for part in view["parts"]:
        part |= judged.get(part["id"], {"owners": [], "first": []})
    works = {work["id"]: rank for rank, work in enumerate(chart["works"])}
    links = sorted(dependencies.bearings.get(row, ()), key=lambda link: works.get(link.work, len(works)))
    bearings = [_bearing(record, link.id, link.work) for link in links]
    notes = dict.fromkeys(ids.entry_of(link.id) for link in links if record.outlines[ids.entry_of(link.id)].reviews)
    shown = {ref for bearing in bearings for ref in (bearing["id"], bearing["note"], *bearing["rests_on"])}
    reviews = [one for note in notes for one in entry_view(record, note)["reviews"] if one["target"] in shown]
    return view | {
        "cites": list(dict.fromkeys([*view["cites"], *dependencies.cites(row)])),
        "chart": chart,
        "bearings": bearings,
        "reviews": sorted([*view["reviews"], *reviews], key=lambda review: review["date"]),
        "history": history(record, row, wording=wording),
    }


def row_summary(record: Record, row: str) -> View:
    """A line of the map. It needs no file to be read."""
    outline, dependencies, chart = record.outlines[row], dependencies_of(record), chart_view(record, row)
    unread = [work["id"] for work in chart["works"] if work["cited"] and work["depth"] not in READ_DEPTHS]
    changes = shown_changes(record, row_changes(record, row))
    return {
        "id": row,
        "title": outline.title,
        "verdict": outline.word,
        "tags": list(outline.tags),
        "marks": marks(record, row),
        "parts": chart["parts"],
        "first": _earliest(record, [work for part in chart["parts"] for work in part["first"]]),
        "cites": dependencies.cites(row),
        "readings": len({ids.entry_of(bearing.id) for bearing in dependencies.evidence(row)}),
        "unread": unread,
        "findings": len(open_findings(record, row)),
        "last_change": record.date_of(changes[-1]) if changes else None,
    }


def chart_view(record: Record, row: str) -> View:
    """Works in order of appearance, each with a cell for each live part."""
    dependencies = dependencies_of(record)
    parts, evidence, cited = dependencies.parts(row), dependencies.evidence(row), dependencies.cites(row)
    roles: dict[tuple[str | None, str], set[str]] = {}
    for bearing in evidence:
        for part in bearing.on:
            roles.setdefault((bearing.work, part), set()).add(bearing.role)
    works = _in_time(record, [*cited, *(bearing.work for bearing in evidence if bearing.work)])
    columns, cites = list[View](), {part: set(dependencies.cites(part)) for part in parts}
    for part in parts:
        owners = [work for work in works if "owns" in roles.get((work, part), ())]
        verdict = (record.item(part) or record.outlines[row]).word
        name = ids.name_of(part) or row
        columns.append(
            {"id": part, "name": name, "verdict": verdict, "owners": owners, "first": _earliest(record, owners)}
        )
    lines = [
        {
            "id": work,
            "published": record.outlines[work].published,
            "depth": dependencies.depth(work) or "unread",
            "marks": marks(record, work),
            "cited": work in cited,
            "cells": [
                {
                    "roles": [role for role in ROLES if role in roles.get((work, column["id"]), ())],
                    "first": work in column["first"],
                    "cited": work in cites[column["id"]],
                }
                for column in columns
            ],
        }
        for work in works
    ]
    return {"parts": columns, "works": lines}


def _in_time(record: Record, works: list[str]) -> list[str]:
    return sorted(set(works), key=lambda work: (record.outlines[work].published or "~", ids.sort_key(work)))


def _earliest(record: Record, works: list[str]) -> list[str]:
    """Those that no other is known to precede: several where dates are too coarse, or missing, to tell."""
    dates = {work: record.outlines[work].published for work in _in_time(record, works)}
    distinct = set(dates.values())
    return [work for work, date in dates.items() if not any(wholly_later(date, other) for other in distinct)]


def _bearing(record: Record, ref: str, work: str | None) -> View:
    dependencies = dependencies_of(record)
    grounds = [inner for ground in dependencies.rests_on.get(ref, ()) for inner in dependencies.contents(ground)]
    claims = [_evidence(record, Claim, one) for one in dict.fromkeys(grounds) if ids.kind_of(one) == "claim"]
    view = _evidence(record, Bearing, ref)
    return view | {
        "work": work,
        "part": f"{view['row']}.{view['part']}" if view["part"] else None,
        "claims": claims,
        "also_rests_on": [ground for ground in view["rests_on"] if ids.kind_of(ground) != "claim"],
    }


def _evidence(record: Record, model: type[Item], ref: str) -> View:
    note = ids.entry_of(ref)
    view = item_fields(record, record.full_item(model, ref), note) | standing_view(record, ref)
    return view | {"note": note, "work": record.work_of(note), "depth": record.outlines[note].word}
