"""All that a row depends on or once depended on, each with the last day on which it did."""

from collections.abc import Iterable
from typing import NamedTuple

from record.analysis.authorship import is_by_an_agent, unaware_of
from record.analysis.dependencies import contents
from record.analysis.evidence import judged_parts, names_its_works
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import BEARING, CLAIM, NOTE, ROW, WORK
from record.model.outline import FOR_GOOD, Outline
from record.model.terms import formerly_linked_entries, linked_entries

# By whole id, the last day of a link, or FOR_GOOD.
Until = dict[str, str]


class Links(NamedTuple):
    """What the things in an entry name or once named, by the whole id of each holder."""

    grounds: dict[str, Until]
    # A note's work, and a row's or part's citations.
    works: dict[str, Until]
    # A bearing's parts.
    judged: dict[str, Until]


class Lineage(NamedTuple):
    reached: Until
    # For each, the earliest day on which something that directly depends on it was written.
    relied_on_since: dict[str, str]
    # Rows and parts that are reached for good, and beneath which the search has not gone.
    unopened: set[str]


def extend(found: Until, more: Until, at_most: str = FOR_GOOD) -> None:
    for ref, until in more.items():
        found[ref] = max(found.get(ref, ""), min(until, at_most))


@derived
def links_ever(record: Snapshot, entry: str) -> Links:
    outline, found = record.outlines[entry], Links({}, {}, {})
    for name, held, until in (
        outline.ever_held() if outline.has_been_ready or ROW.names(entry) else ()
    ):
        holder, links = ids.within(entry, name), record.registry.links_of(entry, name)
        for field, written in held.items():
            refs = record.resolve_all(written)
            if links[field].depends:
                extend(found.grounds.setdefault(holder, {}), dict.fromkeys(refs, until))
            elif links[field].narrowed_by:
                parts = (
                    part
                    for ref in refs
                    if ROW.holds(ref)
                    for part in judged_parts(record, ref, holder)
                )
                extend(found.judged.setdefault(holder, {}), dict.fromkeys(parts, until))
            elif names_its_works(entry, field):
                extend(
                    found.works.setdefault(holder, {}),
                    dict.fromkeys(filter(WORK.names, refs), until),
                )
    return found


@derived
def bearings_ever(record: Snapshot, row: str) -> dict[str, Until]:
    """By the part that they judged."""
    found: dict[str, Until] = {}
    for note in _ever_naming(record, row):
        for bearing, parts in links_ever(record, note.id).judged.items():
            for part in (one for one in parts if ids.entry_of(one) == row):
                found.setdefault(part, {})[bearing] = parts[part]
    return found


def readings_ever(record: Snapshot, work: str) -> Until:
    notes = (note.id for note in _ever_naming(record, work) if NOTE.names(note.id))
    return {
        note: until
        for note in notes
        if (until := links_ever(record, note).works.get(note, {}).get(work))
    }


def works_beneath(record: Snapshot, ref: str) -> Until:
    """The work of a claim or bearing, or what a part or row cites."""
    entry, found = ids.entry_of(ref), Until()
    if ROW.holds(ref) or CLAIM.names(ref) or BEARING.names(ref):
        for holder in (entry, ref):
            extend(found, links_ever(record, entry).works.get(holder, {}))
    return found


def lineage(
    record: Snapshot,
    starts: Until,
    *,
    through_rows: bool,
    home: str = "",
    since: Until | None = None,
) -> Lineage:
    """These and all that they rest on. With `through_rows`, the bearings on each part that is met as well.

    With a `home`, it stops at what any other row has for good, since all beneath that is the same for whoever asks.
    `since` gives the day from which a start was relied on.
    """
    reached, since, pending = dict(starts), dict.fromkeys(starts, "") | (since or {}), list(starts)
    entry, steps, unopened = "", dict[str, list[_Step]](), set[str]()
    while pending:
        ref = pending.pop()
        if (holder := ref.partition(".")[0]) != entry:
            entry, steps = holder, _steps_in(record, holder, through_rows)
        stops_here = home and entry != home and reached[ref] == FOR_GOOD and ROW.holds(entry)
        for ground, until, written in steps.get(ref, ()):
            if stops_here and written is not None:
                unopened.add(ref)
                continue
            until, written = min(until, reached[ref]), since[ref] if written is None else written
            if ground not in reached or until > reached[ground] or written < since[ground]:
                reached[ground] = max(until, reached.get(ground, ""))
                since[ground] = min(written, since.get(ground, FOR_GOOD))
                pending.append(ground)
    return Lineage(reached, since, unopened)


def grounds_ever(record: Snapshot, ref: str) -> list[tuple[str, str, str]]:
    """Each thing that a row or part directly depends on, until when, and since when."""
    steps = _steps_in(record, ids.entry_of(ref), True).get(ref, ())
    return [(ground, until, written) for ground, until, written in steps if written is not None]


class _Step(NamedTuple):
    ground: str
    until: str
    # The day on which the dependent was written. None from an entry to what it holds.
    written: str | None


@derived
def _steps_in(record: Snapshot, entry: str, through_rows: bool) -> dict[str, list[_Step]]:
    found = {entry: [_Step(inner, FOR_GOOD, None) for inner in contents(record, entry)[1:]]}
    judging = bearings_ever(record, entry) if through_rows and ROW.names(entry) else {}
    for links in (links_ever(record, entry).grounds, judging):
        for ref, grounds in links.items():
            found.setdefault(ref, []).extend(
                _Step(*pair, _written_on(record, ref)) for pair in grounds.items()
            )
    return found


def _written_on(record: Snapshot, ref: str) -> str:
    """No day, where its date does not show what its writer had seen."""
    is_unsure = is_by_an_agent(record, ref) or unaware_of(record, ref)
    return "" if is_unsure else record.date_of(ref)


def _ever_naming(record: Snapshot, entry: str) -> Iterable[Outline]:
    return {
        one.id: one
        for terms in (linked_entries, formerly_linked_entries)
        for one in record.naming(terms, entry)
    }.values()
