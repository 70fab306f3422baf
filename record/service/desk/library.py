"""The Library screen's list of works, and one work in full."""

import os
from collections.abc import Callable
from typing import Literal

import msgspec

from record.analysis.evidence import depth_read, readings_of
from record.analysis.marks import marks
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Work
from record.model.items import Name
from record.model.kinds import ROW, WORK
from record.model.outline import ClaimOutline
from record.model.terms import duplicate_keys
from record.papers.paths import path_of_paper
from record.service.desk import prose
from record.service.desk.changing import versions
from record.service.desk.paging import Paging, page_of
from record.service.desk.prose import Prose
from record.service.desk.session import Desk
from record.service.desk.wording import plain_marks

_WORKS_ON_A_PAGE = 50
_MOST_YEARS_ASKED_AT_ONCE = 5
# The fields of a work that its form shows as they are.
_PLAIN_FIELDS = (
    "title",
    "published",
    "venue",
    "volume",
    "issue",
    "pages",
    "doi",
    "arxiv",
    "url",
    "key",
    "abstract",
)

Shelf = Literal["all", "unread", "no-paper", "no-date", "duplicates"]
PaperState = Literal["none", "missing", "present"]


class Browse(msgspec.Struct, frozen=True, kw_only=True):
    show: Shelf = "all"
    page: int = 1


class WorkInBrief(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    title: Prose
    # Such as “Vale 2019”. It is empty if the work names nobody, and its title then names it.
    label: str
    # Empty if it has no date.
    year: str
    # How much of it was read. Empty if none.
    depth: str
    paper: PaperState
    marks: list[str]


class Undated(msgspec.Struct, frozen=True):
    """A work whose year is asked for."""

    work: WorkInBrief
    versions: dict[str, str]


class Library(msgspec.Struct, frozen=True, kw_only=True):
    work_count: int
    has_ideas: bool
    # The newest first.
    listed: list[WorkInBrief]
    # The first few of those that have no date.
    undated: list[Undated]
    paging: Paging


def browse(desk: Desk, request: Browse) -> Library:
    record = desk.current()
    every_work = record.ids_of(WORK)
    belongs = _SHELVES[request.show]
    works = [work for work in reversed(every_work) if belongs(record, work)]
    listed, paging = page_of(works, request.page, _WORKS_ON_A_PAGE)
    undated = [work for work in listed if not record.work(work).published]
    return Library(
        work_count=len(every_work),
        has_ideas=bool(record.ids_of(ROW)),
        listed=[in_brief(record, work) for work in listed],
        undated=[undated_work(record, work) for work in undated[:_MOST_YEARS_ASKED_AT_ONCE]],
        paging=paging,
    )


def undated_work(record: Snapshot, work: str) -> Undated:
    return Undated(in_brief(record, work), versions(record, work))


def in_brief(record: Snapshot, work: str) -> WorkInBrief:
    outline = record.work(work)
    shown_marks = plain_marks(marks(record, work))
    if _duplicates_of(record, work):
        shown_marks.append("duplicate")
    return WorkInBrief(
        id=work,
        title=prose.title(record, outline.title or "Untitled", work),
        label=outline.label,
        year=outline.published[:4],
        depth=depth_read(record, work),
        paper=_paper_state(record, work),
        marks=shown_marks,
    )


def _paper_state(record: Snapshot, work: str) -> PaperState:
    file = record.work(work).file
    if not file:
        return "none"
    return "present" if os.path.isfile(path_of_paper(record.root, file)) else "missing"


def _duplicates_of(record: Snapshot, work: str) -> dict[str, str]:
    """Each other work that seems to be the same, with what the two share."""
    duplicates: dict[str, str] = {}
    for sign, sign_name in duplicate_keys(record.outlines[work]).items():
        if not record.is_shared(duplicate_keys, sign) or not is_evidence(record, work):
            continue
        for other in record.ids_having(duplicate_keys, sign):
            if other != work and is_evidence(record, other):
                duplicates.setdefault(other, sign_name)
    return duplicates


_SHELVES: dict[Shelf, Callable[[Snapshot, str], bool]] = {
    "all": lambda record, work: True,
    "unread": lambda record, work: not depth_read(record, work),
    "no-paper": lambda record, work: _paper_state(record, work) != "present",
    "no-date": lambda record, work: not record.work(work).published,
    "duplicates": lambda record, work: bool(_duplicates_of(record, work)),
}


class Open(msgspec.Struct, frozen=True):
    work: str


class Duplicate(msgspec.Struct, frozen=True):
    work: WorkInBrief
    # What the two share, such as “title and year”.
    sign: str


class NoticeInBrief(msgspec.Struct, frozen=True):
    kind: str
    issued: str
    text: Prose


class WorkInFull(msgspec.Struct, frozen=True, kw_only=True):
    brief: WorkInBrief
    authors: list[str]
    # What can be changed, as it is typed.
    values: dict[str, str]
    versions: dict[str, str]
    file: str
    claim_count: int
    notices: list[NoticeInBrief]
    duplicates: list[Duplicate]


def open_work(desk: Desk, request: Open) -> WorkInFull | None:
    """None if it has gone."""
    record = desk.current()
    ref = record.resolve(request.work)
    if not ref or not WORK.names(ref):
        return None
    work = record.get(Work, ref)
    values = {field: str(work.value(field)) for field in _PLAIN_FIELDS}
    values["authors"] = "\n".join(map(_as_typed, work.authors))
    claim_count = 0
    for note in readings_of(record, ref):
        claim_count += len(note.items_of_type(ClaimOutline))
    notices = [
        NoticeInBrief(notice.kind, notice.issued, prose.one_line(record, notice.text, ref))
        for notice in work.notices
        if is_evidence(record, ids.within(ref, notice.id))
    ]
    duplicates = _duplicates_of(record, ref)
    return WorkInFull(
        brief=in_brief(record, ref),
        authors=[str(author) for author in work.authors],
        values=values,
        versions=versions(record, ref),
        file=work.file,
        claim_count=claim_count,
        notices=notices,
        duplicates=[Duplicate(in_brief(record, other), sign) for other, sign in duplicates.items()],
    )


def _as_typed(name: Name) -> str:
    """An organisation stands in braces, as in BibTeX. `works.py` reads these lines back."""
    if name.organization:
        return f"{{{name.organization}}}"
    family_name = f"{name.particle} {name.family}".strip()
    return ", ".join(part for part in (family_name, name.suffix, name.given) if part)
