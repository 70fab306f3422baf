"""Reading a record from a program."""

import copy
import datetime
import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from record.model.findings import Finding
from record.model.progress import Progress, ignore_progress
from record.service.arguments import read_day
from record.service.checking import Report
from record.service.core import Job, Service
from record.service.fixed import FixedRecord
from record.service.query import query_named

if TYPE_CHECKING:
    import networkx

Day = datetime.date | str


class _LoggingListener:
    """What the command would remark on as it ran is logged as a warning."""

    def notice(self, text: str) -> None:
        logging.getLogger("record").warning(text)

    def progress(self, job: Job) -> Progress:
        return ignore_progress


class Record:
    """A record as it was when it was loaded. Get one from `load`.

    A method with a command's name takes that command's flags as keywords, and returns what its JSON
    holds. Whatever a method returns is the caller's own, to change at will.
    """

    def __init__(self, record: FixedRecord) -> None:
        self._record = record
        self._service = Service(record, _LoggingListener())

    def findings(self) -> list[Finding]:
        """What `record validate` reports, in the same order."""
        query = query_named("validate")
        report: Report = query.ask(self._service, query.request_from({})).result
        return copy.deepcopy(report.findings)

    def graph(self) -> "networkx.MultiDiGraph[str]":
        """The citation graph. Nodes are whole ids, and each edge has a `relation`."""
        return self._record.graph()

    def row(self, row: int | str) -> dict[str, Any]:
        """One row, as in `record render --format json`."""
        return self._ask("row", row=row)

    def render(
        self,
        view: str,
        *,
        format: str | None = None,
        row: int | str | Sequence[int | str] = (),
        as_of: Day | None = None,
    ) -> dict[str, Any]:
        """The `table` or the `prose` for a paper: a file's bytes as `data`, and its `doubts`."""
        from record.service import documents

        rows = [row] if isinstance(row, int | str) else row
        request = documents.Render(
            view=str(view).lower(),
            format=format.lower() if format else None,
            rows=[str(name) for name in rows],
            as_of=read_day(as_of, "as_of") if as_of else None,
        )
        with self._service.lock:
            document = documents.render(self._service, request)
        for remark in document.remarks:
            self._service.listener.notice(remark)
        return {"data": document.data, "doubts": [doubt._asdict() for doubt in document.doubts]}

    def as_of(self, date: Day) -> "Record":
        """The record at the end of that day."""
        return Record(self._record.as_of(read_day(date, "date")))

    def show(self, id: str, *, as_of: Day | None = None, wording: bool = False) -> dict[str, Any]:
        """One entry, item or section, with what points at it."""
        return self._ask("show", id=id, as_of=as_of, wording=wording)

    def search(
        self,
        query: str | None = None,
        *,
        meaning: bool = False,
        papers: bool = False,
        work: str | None = None,
        kind: str | Sequence[str] = (),
        tag: str | Sequence[str] = (),
        strength: str | Sequence[str] = (),
        limit: int | None = None,
    ) -> dict[str, Any]:
        """The passages that hold every word of the query, or with `meaning` that say the like.

        With `papers` they are passages of the works' papers, and not of the record.
        """
        return self._ask(
            "search",
            query=query,
            meaning=meaning,
            papers=papers,
            work=work,
            kind=kind,
            tag=tag,
            strength=strength,
            limit=limit,
        )

    def suggest(
        self,
        *,
        row: int | str | None = None,
        idea: str | None = None,
        claim: str | None = None,
        online: bool = False,
        limit: int | None = None,
    ) -> dict[str, Any]:
        """Prior art for one of a row, an idea in words, and a claim."""
        return self._ask("suggest", row=row, idea=idea, claim=claim, online=online, limit=limit)

    def impact(self, id: str) -> dict[str, Any]:
        """All that rests on something, and by which path."""
        return self._ask("impact", id=id)

    def query(self, pattern: str, *, as_of: Day | None = None) -> dict[str, Any]:
        """The matches of a pattern, or of the one that has this name in record.yaml."""
        return self._ask("query", pattern=pattern, as_of=as_of)

    def log(
        self,
        *,
        row: int | str | None = None,
        since: Day | None = None,
        wording: bool = False,
        new: bool = False,
        by: str | None = None,
    ) -> dict[str, Any]:
        """Corrections, notices, disputes, supersessions and sign-offs, by date."""
        return self._ask("log", row=row, since=since, wording=wording, new=new, by=by)

    def next(self, *, limit: int | None = None, unchecked: bool = False) -> dict[str, Any]:
        """What to read next, or with `unchecked` what to check."""
        return self._ask("next", limit=limit, unchecked=unchecked)

    def _ask(self, name: str, **given: Any) -> dict[str, Any]:
        query = query_named(name)
        request = query.request_from(given)
        with self._service.lock:
            data = query.ask(self._service, request).json()
        # Passing through JSON gives what the command prints, and shares nothing with the cache.
        plain: dict[str, Any] = json.loads(json.dumps(data))
        return plain


def load(path: str | os.PathLike[str] = ".") -> Record:
    """The record in this folder, or in one above it. Broken files give findings, not exceptions."""
    return Record(FixedRecord.open(Path(path)))
