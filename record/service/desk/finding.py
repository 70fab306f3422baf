"""Searching the record and the papers from the Library screen."""

import msgspec

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import ROW, WORK
from record.papers.paths import path_of_paper
from record.search import paper_search, words
from record.search.hits import Hit
from record.search.library import Library, Unsearched
from record.search.passages import Filters
from record.service.desk.library import WorkInBrief, in_brief
from record.service.desk.session import Desk
from record.service.desk.wording import as_sentence, name_of, plain_marks
from record.service.indexing import with_library
from record.text.plain import count
from record.text.plain import words as words_in

_MOST_RESULTS = 40
_MOST_PASSAGES = 20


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
    hits = words.search(
        record, request.words, Filters(kinds=[], tags=[], strengths=[]), _MOST_RESULTS + 1
    )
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


class PassageOfAPaper(msgspec.Struct, frozen=True, kw_only=True):
    work: str
    name: str
    page: int
    snippet: str
    marks: list[str]


class InThePapers(msgspec.Struct, frozen=True):
    passages: list[PassageOfAPaper] = []
    not_searched: list[str] = []
    is_indexing: bool = False
    # Folders outside the record that hold a match, which is shown only once they are allowed.
    folders_to_allow: list[str] = []


def search_the_papers(desk: Desk, request: Search) -> InThePapers:
    if not words_in(request.words):
        return InThePapers()
    record = desk.current()
    folders_to_allow = set()

    def may_be_shown(work: str) -> bool:
        folder = desk.folders.to_ask_about(path_of_paper(desk.root, record.work(work).file))
        if folder:
            folders_to_allow.add(str(folder))
        return not folder

    def search(library: Library) -> InThePapers:
        hits = paper_search.by_words(record, library, request.words, may_be_shown, _MOST_PASSAGES)
        passages = [
            PassageOfAPaper(
                work=hit.id,
                name=name_of(record, hit.id),
                page=hit.passage.page,
                snippet=hit.snippet,
                marks=plain_marks(hit.marks),
            )
            for hit in hits
        ]
        return InThePapers(
            passages=passages,
            not_searched=_not_searched(library.unsearched),
            is_indexing=bool(library.unsearched.waiting),
            folders_to_allow=sorted(folders_to_allow),
        )

    return with_library(desk.service, record, search)


def _not_searched(unsearched: Unsearched) -> list[str]:
    """Each follows the words “Not searched”."""
    phrases = []
    if unsearched.without_paper:
        phrases.append(f"{count(len(unsearched.without_paper), 'work')} with no paper")
    for cause, works in unsearched.without_text.items():
        phrases.append(f"{count(len(works), 'paper')} ({cause})")
    if unsearched.waiting:
        phrases.append(f"{count(len(unsearched.waiting), 'paper')} still being read")
    return phrases
