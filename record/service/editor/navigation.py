"""What an id means, where it is defined, and where it is used."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.edges import contents
from record.analysis.links import links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Work
from record.model.findings import Span
from record.model.kinds import WORK
from record.model.places import Place
from record.search.hits import marks_shown, work_behind
from record.search.passages import passage_at
from record.service.editor.cursor import Cursor, entry_in, lines_of, ref_at
from record.service.editor.positions import EditorPositions
from record.service.live import LiveRecord
from record.text.plain import bracketed, shorten
from record.views.log import gist

# Each line of a description is cut to this many characters.
_LONGEST_LINE = 1200
# `NOTE-4.C1`, `C1`, the 12 of `row: 12`, or `row 12`.
_MAY_BE_AN_ID = re.compile(
    r"\b[A-Za-z]+-[\w-]+(?:\.[\w-]+)?|\b[A-Z]\d+\b|(?i:(?<=row: )\d+|\brow \d+)"
)
# Text after which an id is being given to something, and is no use of it.
_ENDS_WITH_THE_KEY_ID = re.compile(r"\bid: *$")


class Location(NamedTuple):
    path: str
    # As an editor counts lines.
    span: Span


class Symbol(NamedTuple):
    """An entry, item or section, as an editor lists it."""

    name: str
    location: Location
    # The entry that holds it. None for an entry itself.
    container: str | None


def described(record: Snapshot, ref: str) -> str:
    """A few lines of plain text."""
    lines = [f"{ref} · {record.kind_name(ref)}{bracketed(marks_shown(record, ref))}"]
    if _is_a_section(record, ref):
        lines.append(passage_at(record, ref).body)
    else:
        lines.append(gist(record, ref))
    if WORK.names(ref):
        work = record.get(Work, ref)
        facts = [fact for fact in (work.venue, work.published, work.doi) if fact]
        lines.append(", ".join(map(str, work.authors)))
        lines.append(" · ".join(facts))
    elif work_id := work_behind(record, ref):
        lines.append(f"{record.label(work_id)} ({work_id})")
    return "\n".join(shorten(line, _LONGEST_LINE) for line in lines if line)


def definition(live: LiveRecord, ref: str) -> Location:
    record = live.snapshot
    path = record.path_of(ref)
    if _is_a_section(record, ref):
        # An outline does not know where its sections stand.
        file = record.file(record.by_id[ids.entry_of(ref)])
        span = file.span(Place(ids.name_of(ref)))
    else:
        span = record.span_of(ref)
    return Location(path, EditorPositions(path, live.text(path)).span(span))


def uses(live: LiveRecord, ref: str) -> list[Location]:
    """The uses of an entry include those of anything in it."""
    record = live.snapshot
    entries = {ids.entry_of(link.source) for link in links_to(record, ref)}
    locations = []
    for path in sorted(map(record.path_of, entries)):
        for named, span in _references_in(record, path, lines_of(live.text(path))):
            if ref in (named, ids.entry_of(named)):
                locations.append(Location(path, span))
    return locations


def symbol(live: LiveRecord, ref: str) -> Symbol:
    name = f"{ref} {shorten(gist(live.snapshot, ref), 80)}"
    container = ids.entry_of(ref) if ids.name_of(ref) else None
    return Symbol(name, definition(live, ref), container)


def symbols_in(live: LiveRecord, path: str) -> list[Symbol]:
    """In the order of their lines. A file that repeats another's id has none."""
    record = live.snapshot
    entry = entry_in(record, path)
    if entry not in record.outlines or record.path_of(entry) != path:
        return []
    symbols = [symbol(live, ref) for ref in contents(record, entry)]
    return sorted(symbols, key=lambda symbol: symbol.location.span.line)


def _references_in(record: Snapshot, path: str, lines: list[str]) -> Iterator[tuple[str, Span]]:
    """Each id that a file's text names, with where it does."""
    for index, line in enumerate(lines):
        for token in _MAY_BE_AN_ID.finditer(line):
            if _ENDS_WITH_THE_KEY_ID.search(line[: token.start()]):
                continue
            named = ref_at(record, Cursor(path, lines, index, token.end()))
            if named:
                yield named, Span(index + 1, token.start() + 1, index + 1, token.end() + 1)


def _is_a_section(record: Snapshot, ref: str) -> bool:
    return bool(ids.name_of(ref)) and not record.item(ref)
