"""The tools that only read. A tool's docstring is what the agent is shown."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from record.analysis.dependencies import impact
from record.analysis.queue import reading_queue
from record.analysis.tocheck import checking_queue
from record.engine.arguments import find, kind_called
from record.engine.loader import load
from record.engine.snapshot import Snapshot
from record.frontends.mcp.pages import Limit, Listing, Offset, Text, listing_of, text_of
from record.model.errors import RecordError, UsageError, argument
from record.model.kinds import ROW, WORK
from record.papers.pages import paper_in
from record.render.documents import as_terminal_text, render_brief, render_rows
from record.rules.quotes import open_paper, path_of_paper
from record.rules.run import findings
from record.search import alike
from record.search.hits import marks_shown
from record.search.meaning import Ranker
from record.search.passages import Filters
from record.search.suggest import suggest
from record.search.words import search
from record.text.plain import shorten
from record.views.log import gist
from record.views.show import show_view

Id = Annotated[
    str, Field(description="An id such as NOTE-4 or NOTE-4.C1; for a work, also its key or DOI.")
]
_GIST = 300


class Reading:
    """Each call reads the record afresh, since others write to it meanwhile."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def search(
        self,
        query: str,
        meaning: bool = False,
        kind: str = "",
        tag: str = "",
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> Listing:
        """Passages that hold all the words of `query`; with `meaning`, those that say the like in any words.

        `kind` is one such as claim, work or part.
        """
        record, said, wanted = load(self.root), list[str](), offset + limit + 1
        filters = Filters([kind_called(record, kind)] if kind else [], [tag] * bool(tag), [])
        if meaning:
            matches = _ranker(record, said).rank(
                query, lambda ref: filters.admit(record, ref), wanted
            )
            found = [
                one.hit._asdict() | {"score": one.score, "reason": one.reason} for one in matches
            ]
        else:
            found = [one._asdict() for one in search(record, query, filters, wanted)]
            said += ["Nothing holds every word. Try `meaning`."] * (not found)
        return listing_of(record, found, offset, limit, said)

    def suggest(
        self,
        idea: str = "",
        claim: str = "",
        row: str | int = "",
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> Listing:
        """Prior art for one of: an `idea` in words, a `claim` by id, or a `row`. What is alike need not agree."""
        if sum(map(bool, (idea, claim, row))) != 1:
            raise UsageError(
                f"give one of {argument('idea')}, {argument('claim')} and {argument('row')}"
            )
        record, said, wanted = load(self.root), list[str](), offset + limit + 1
        ranker = _ranker(record, said)
        found: list[Any]
        if idea:
            found = [
                *alike.claims_like_idea(ranker, idea, wanted),
                *alike.works_like_idea(ranker, idea, wanted),
            ]
            found.sort(key=lambda one: -one.score)
        elif claim:
            found = alike.claims_like_claim(ranker, find(record, claim), wanted)
        else:
            name = find(record, str(row), ROW)
            found = [
                *alike.claims_for_row(ranker, name, alike.CLAIMS_A_PART),
                *suggest(record, name),
            ]
        results = [one._asdict() | {"marks": marks_shown(record, one.id)} for one in found]
        return listing_of(record, results, offset, limit, said)

    def show(self, id: Id, offset: Offset = 0) -> Text:
        """An entry, item or section, with its corrections and what points at it."""
        record = load(self.root)
        ref = find(record, id)
        text = as_terminal_text(
            record, "show", kind=record.kind_name(ref), it=show_view(record, ref)
        )
        return text_of(record, ref, marks_shown(record, ref), text, offset)

    def row(self, row: str | int, evidence: bool = False, offset: Offset = 0) -> Text:
        """Who had each part of an idea first. With `evidence`, also the bearings, claims and history."""
        record = load(self.root)
        name = find(record, str(row), ROW)
        text = (
            render_rows(record, [name], "markdown", wording=False, standalone="")[0]
            if evidence
            else render_brief(record, [name])
        )
        return text_of(record, name, marks_shown(record, name), text, offset)

    def impact(self, id: Id, offset: Offset = 0, limit: Limit = 20) -> Listing:
        """All that rests on something, each with the step by which it does."""
        record = load(self.root)
        found = [
            _described(record, ref) | {"via": via}
            for ref, via in impact(record, find(record, id)).items()
        ]
        return listing_of(record, found, offset, limit)

    def next(self, unchecked: bool = False, offset: Offset = 0, limit: Limit = 10) -> Listing:
        """The works to read next, and why. With `unchecked`, what waits for a person to check it."""
        record = load(self.root)
        queue = checking_queue(record) if unchecked else reading_queue(record)
        return listing_of(
            record,
            [_described(record, one.id) | {"reason": one.reason} for one in queue],
            offset,
            limit,
        )

    def validate(self, offset: Offset = 0, limit: Limit = 20) -> Listing:
        """The record's faults, errors first."""
        record = load(self.root)
        found = sorted(findings(record), key=lambda one: one.severity != "error")
        return listing_of(record, [one.as_json() for one in found], offset, limit)

    def read_source(
        self, work: Id, page: Annotated[int, Field(ge=1)] = 1, offset: Offset = 0
    ) -> Text:
        """The text of a work's own file, from `page` on. To go on, give the same `page`, and `next` as `offset`."""
        record = load(self.root)
        name = find(record, work, WORK)
        if not (file := record.work(name).file):
            raise RecordError(
                f"{name} has no `file`; ask a person to add one, or read its abstract with `show`"
            )
        if isinstance(cause := open_paper(record, file), str):
            raise RecordError(f"the file of {name} cannot be read: {cause}")
        pages = paper_in(path_of_paper(record, file), record.cache).pages
        if page > len(pages):
            raise UsageError(f"{name} ends on page {len(pages)}")
        text = "\n".join(
            f"[page {at} of {len(pages)}]\n{one}" for at, one in enumerate(pages[page - 1 :], page)
        )
        return text_of(record, name, marks_shown(record, name), text, offset)


def _ranker(record: Snapshot, said: list[str]) -> Ranker:
    return Ranker(record, said.append, lambda *_: None, may_download=False)


def _described(record: Snapshot, ref: str) -> dict[str, Any]:
    return {"id": ref, "marks": marks_shown(record, ref), "text": shorten(gist(record, ref), _GIST)}
