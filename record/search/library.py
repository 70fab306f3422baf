"""The papers of a record's works, as the index has them: what is searched, and what is not."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.search.paper_index import (
    Wanted,
    due_files,
    indexed_papers,
    passage_numbers,
    passages_between,
)
from record.search.paper_passages import PaperPassage
from record.text.plain import count, listing

# The most works that one sentence names.
_MOST_WORKS_NAMED = 6


class Unsearched(NamedTuple):
    """The works whose papers a search did not look in."""

    without_paper: list[str]
    # Under each cause, the works whose papers have no text to search.
    without_text: dict[str, list[str]]
    # Those whose papers a server has yet to index.
    waiting: list[str]

    def sentences(self, matters: Callable[[str], bool] = lambda work: True) -> list[str]:
        """They name only the works that matter to the question."""
        sentences = []
        if works := list(filter(matters, self.without_paper)):
            sentences.append(f"There is no paper to search for {_named(works)}.")
        for cause, without_text in self.without_text.items():
            if works := list(filter(matters, without_text)):
                why = cause if len(works) == 1 else f"in each case, {cause}"
                sentences.append(f"Could not search {_papers_of(works)}: {why}.")
        if works := list(filter(matters, self.waiting)):
            sentences.append(f"Still indexing {_papers_of(works)}. Ask again later.")
        return sentences


def _named(works: list[str]) -> str:
    if len(works) > _MOST_WORKS_NAMED:
        return f"{count(len(works), 'work')} ({listing(works, most=_MOST_WORKS_NAMED)})"
    return listing(works)


def _papers_of(works: list[str]) -> str:
    if len(works) == 1:
        return f"the paper of {works[0]}"
    return f"the papers of {_named(works)}"


class Library:
    """It is good only while the database is open."""

    def __init__(
        self, database: sqlite3.Connection, record: Snapshot, wanted: Wanted, work: str | None
    ) -> None:
        # Every query sees the index as it is now, whatever is added meanwhile.
        database.execute("begin")
        self.database = database
        indexed = indexed_papers(database)
        # How many papers with text the index holds, wanted or not.
        self.size = sum(bool(paper.checksum) for paper in indexed.values())
        # The number of each work's paper, if that can be searched.
        self.paper_of: dict[str, int] = {}
        # Two works may have one paper.
        self.works_of: dict[int, list[str]] = defaultdict(list)
        self.unsearched = Unsearched([], {}, [])

        due = set(due_files(indexed, wanted))
        for outline in [record.work(work)] if work else record.works():
            if not outline.file:
                self.unsearched.without_paper.append(outline.id)
            elif outline.file in due:
                self.unsearched.waiting.append(outline.id)
            else:
                paper = indexed[outline.file]
                if paper.problem:
                    self.unsearched.without_text.setdefault(paper.problem, []).append(outline.id)
                if paper.checksum:
                    self.paper_of[outline.id] = paper.number
                    self.works_of[paper.number].append(outline.id)

    def passage(self, number: int) -> PaperPassage:
        (passage,) = passages_between(self.database, number, number)
        return passage

    def passages_of(self, work: str, most: int | None = None) -> list[PaperPassage]:
        """From the start of its paper."""
        first, last = passage_numbers(self.paper_of[work])
        if most:
            last = first + most - 1
        return passages_between(self.database, first, last)
