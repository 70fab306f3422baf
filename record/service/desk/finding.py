"""Searching the record and the papers from the Library screen."""

import msgspec

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import ROW, WORK
from record.search import words
from record.search.hits import Hit
from record.search.passages import Filters
from record.service.desk.library import WorkInBrief, in_brief
from record.service.desk.session import Desk
from record.service.desk.wording import as_sentence, name_of, plain_marks

_MOST_RESULTS = 40


class Search(msgspec.Struct, frozen=True):
    words: str


class OwnWords(msgspec.Struct, frozen=True, kw_only=True):
    """A passage of the person's notes or ideas."""

    name: str
    snippet: str
    marks: list[str]
    # Where it can be seen, if the desk shows it.
    work: str | None
    row: str | None


class InTheRecord(msgspec.Struct, frozen=True):
    works: list[WorkInBrief]
    own_words: list[OwnWords]
    has_more: bool


def search_the_record(desk: Desk, request: Search) -> InTheRecord:
    record = desk.current()
    hits = words.search(record, request.words, Filters([], [], []), _MOST_RESULTS + 1)
    shown = hits[:_MOST_RESULTS]
    return InTheRecord(
        works=[in_brief(record, hit.id) for hit in shown if WORK.names(hit.id)],
        own_words=[_own_words(record, hit) for hit in shown if not WORK.names(hit.id)],
        has_more=len(hits) > len(shown),
    )


def _own_words(record: Snapshot, hit: Hit) -> OwnWords:
    entry = ids.entry_of(hit.id)
    return OwnWords(
        name=as_sentence(name_of(record, entry)).removesuffix("."),
        snippet=hit.snippet,
        marks=plain_marks(hit.marks),
        work=hit.work,
        row=entry if ROW.names(entry) else None,
    )
