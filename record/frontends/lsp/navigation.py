"""What an id means, where it is defined, and where it is used."""

import re

from record.analysis.links import links_to
from record.engine.snapshot import Snapshot
from record.frontends.lsp.cursor import Cursor, ref_at
from record.frontends.lsp.session import Session, lines_of
from record.model import ids
from record.model.entries import Work
from record.model.findings import Span
from record.model.kinds import WORK
from record.model.places import Place
from record.search.hits import marks_shown, work_behind
from record.search.passages import passage_at
from record.text.plain import bracketed, shorten
from record.views.log import gist

_MOST_CHARACTERS = 1200
_MAY_BE_AN_ID = re.compile(
    r"\b[A-Za-z]+-[\w-]+(?:\.[\w-]+)?|\b[A-Z]\d+\b|(?i:(?<=row: )\d+|\brow \d+)"
)


def described(record: Snapshot, ref: str) -> str:
    """As plain text."""
    flags = bracketed(marks_shown(record, ref))
    is_a_section = bool(ids.name_of(ref)) and not record.item(ref)
    lines = [
        f"{ref} · {record.kind_name(ref)}{flags}",
        passage_at(record, ref).body if is_a_section else gist(record, ref),
    ]
    if WORK.names(ref):
        work = record.get(Work, ref)
        lines += [
            ", ".join(map(str, work.authors)),
            " · ".join(filter(None, (work.venue, work.published, work.doi))),
        ]
    elif source := work_behind(record, ref):
        lines.append(f"{record.label(source)} ({source})")
    return "\n".join(shorten(line, _MOST_CHARACTERS) for line in lines if line)


def definition(record: Snapshot, ref: str) -> tuple[str, Span]:
    if ids.name_of(ref) and not record.item(ref):
        return record.path_of(ref), record.file(record.by_id[ids.entry_of(ref)]).span(
            Place(ids.name_of(ref))
        )
    return record.path_of(ref), record.holder(ref).span


def references(session: Session, ref: str) -> list[tuple[str, Span]]:
    """An entry's include those to anything in it."""
    record, found = session.record, []
    sources = {ids.entry_of(link.source) for link in links_to(record, ref)}
    for path in sorted(map(record.path_of, sources)):
        lines = lines_of(session.text(path))
        for number, line in enumerate(lines):
            for token in _MAY_BE_AN_ID.finditer(line):
                named = ref_at(record, Cursor(path, lines, number, token.end()))
                is_its_definition = re.search(r"\bid: *$", line[: token.start()])
                if named and ref in (named, ids.entry_of(named)) and not is_its_definition:
                    found.append(
                        (path, Span(number + 1, token.start() + 1, number + 1, token.end() + 1))
                    )
    return found
