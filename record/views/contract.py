"""The JSON that commands print and that templates get.

A key that is here has been released, and so may never be removed. A view also holds every field
that its model declares PUBLIC or PRIVATE, and nothing else of the model.
"""

from typing import Any, NotRequired, TypedDict


class CheckView(TypedDict):
    """A person's sign-off."""

    by: str
    date: str


class CreditView(TypedDict):
    by: str | None
    checked: list[CheckView]
    # `by` and `checked` in words, or nothing where they go without saying.
    credit: str


class QuotationView(TypedDict):
    # None where the paper could not be searched.
    found: bool | None
    file: str
    page: str | None
    remark: str
    # If it was found, the rest of its sentence and one more on each side.
    before: str
    after: str


class ChangeView(CreditView):
    """A line of a history or of the log."""

    id: str
    date: str
    kind: str
    target: str
    # The entry, item or section that holds the target.
    place: str
    source: str | None
    was: Any
    now: Any
    why: str
    # What `was` and `now` hold: a "passage", one that is "unplaced" since it has been rewritten
    # again, a field's whole "value", or for a "remark" nothing.
    form: str
    live: bool
    # It may be "unchecked", "proposed", or both.
    marks: list[str]
    # What must be known of the thing that it is about.
    caveats: list[str]


class ReviewView(CreditView):
    marks: list[str]
    date: str
    target: str
    of: str
    why: str


class FindingView(TypedDict):
    rule: str
    id: str
    message: str
    # The message without its commands, for a reader who cannot change the record.
    problem: str
    cause: str | None


class BacklinkView(TypedDict):
    id: str
    relation: str
    target: str


class DeclaredView(TypedDict):
    """A field or link that record.yaml declares."""

    name: str
    # "text", "prose" or "links".
    form: str
    value: Any


class StandingView(CreditView):
    live: bool
    marks: list[str]
    # What must be known of the things beneath it, such as "depends on a retracted work".
    caveats: list[str]
    stale_since: list[str]
    challenged_by: list[str]


class PlacedView(StandingView):
    """An entry, item or section on its own page, with the changes that concern it."""

    id: str
    name: str
    changes: list[ChangeView]


class SectionView(PlacedView):
    heading: str
    text: str


class ItemFields(TypedDict):
    date: str
    unaware_of: list[str]


class ClaimFields(ItemFields):
    statement: str
    strength: str
    basis: str
    support: str
    quote: str
    own: bool
    rests_on: list[str]
    disputes: list[str]
    checks: list[dict[str, Any]]


class BearingFields(ItemFields):
    row: str
    # In a note, `P1` or empty. In a row's evidence, the whole id or null.
    part: str | None
    role: str
    text: str
    rests_on: list[str]
    credits: list[str]


class ClaimView(ClaimFields, PlacedView):
    pass


class BearingView(BearingFields, PlacedView):
    pass


class ErratumView(ItemFields, PlacedView):
    where: str
    text: str
    rests_on: list[str]
    checks: list[dict[str, Any]]


class NoticeView(ItemFields, PlacedView):
    kind: str
    issued: str
    doi: str
    text: str


class StateView(TypedDict):
    """What is known of whether a part is new."""

    # One of the values of `analysis.novelty.State`.
    state: str
    # The works that it has been compared with.
    compared: list[str]


class PartView(ItemFields, PlacedView, StateView):
    statement: str
    verdict: str
    cites: list[str]
    rests_on: list[str]
    owners: list[str]
    first: list[str]


class EntryView(PlacedView):
    kind: str
    label: str
    date: str
    tags: list[str]
    aliases: list[str]
    draft: bool
    summary: str
    macros: str
    allow: dict[str, str]
    origin: str
    unaware_of: list[str]
    declared: list[DeclaredView]
    signoffs: list[dict[str, Any]]
    extra: dict[str, Any]
    sections: list[SectionView]
    history: list[ChangeView]
    # The lines of its history that are not shown beside a section or an item.
    other_changes: list[ChangeView]
    reviews: list[ReviewView]
    findings: list[FindingView]
    # Only `show` gives these two.
    path: NotRequired[str]
    backlinks: NotRequired[list[BacklinkView]]


class NoteView(EntryView):
    work: str
    depth: str
    version: str
    supersedes: list[str]
    claims: list[ClaimView]
    bearings: list[BearingView]
    errata: list[ErratumView]


class AddressView(TypedDict):
    text: str
    url: str


class ReadingView(CreditView):
    id: str
    date: str
    depth: str
    marks: list[str]


class WorkContext(TypedDict):
    people: str
    source: str
    addresses: list[AddressView]
    relations: dict[str, list[str]]
    readings: list[ReadingView]
    rows: list[str]


class WorkView(EntryView, WorkContext):
    title: str
    authors: list[dict[str, str]]
    editors: list[dict[str, str]]
    published: str
    type: str
    venue: str
    venue_date: str
    publisher: str
    volume: str
    issue: str
    pages: str
    abstract: str
    doi: str
    arxiv: str
    isbn: str
    pmid: str
    url: str
    key: str
    other_keys: list[str]
    status: str
    file: str
    cites: list[str]
    extends: list[str]
    uses: list[str]
    confirms: list[str]
    corrects: list[str]
    disputes: list[str]
    discusses: list[str]
    supersedes: list[str]
    notices: list[NoticeView]


class ColumnView(StateView):
    """A live part in a row's chart. A row with no parts is its own one column."""

    id: str
    name: str
    verdict: str
    owners: list[str]
    first: list[str]


class Phrase(TypedDict):
    text: str
    # The id that it stands for, if any.
    ref: str | None
    # Whether `ref` is a work, which each format names or cites in its own way.
    work: bool
    marks: list[str]


class Sentence(TypedDict):
    text: str
    phrases: list[Phrase]


class PartAnswerView(StateView):
    id: str
    name: str
    statement: str
    verdict: str
    marks: list[str]
    caveats: list[str]
    # Its state and all that qualifies that, on one line.
    brief: Sentence
    # The same, with how sure that is and why.
    full: Sentence


class AnswerView(TypedDict):
    parts: list[PartAnswerView]
    # The row's conclusion: what may be new, and what is still open.
    left: Sentence
    # What must be looked at again.
    again: list[Sentence]
    # Whether the evidence disagrees with a verdict.
    disagrees: bool


class CellView(TypedDict):
    bearings: list[str]
    marks: list[str]
    roles: list[str]
    first: bool
    # What to say beside "owns": "first", "first of those read", "in doubt" or nothing.
    remark: str
    cited: bool
    credited: bool


class ChartLineView(CreditView):
    id: str
    published: str
    depth: str
    marks: list[str]
    cited: bool
    cells: list[CellView]
    # The works that correct or dispute it.
    contested_by: list[BacklinkView]


class ChartView(TypedDict):
    parts: list[ColumnView]
    works: list[ChartLineView]


class EvidenceView(StandingView):
    """An item of a note, as a row shows it."""

    id: str
    note: str
    work: str | None
    depth: str


class GroundView(ClaimFields, EvidenceView):
    """A claim that a bearing rests on."""

    # The day of its last error or update, if any.
    corrected: str


class RowBearingView(BearingFields, EvidenceView):
    claims: list[GroundView]
    also_rests_on: list[str]
    # The one part that it judges, or else the row.
    under: str
    # What it judges, in words, such as "P1 and P2".
    subject: str


class RowView(EntryView):
    title: str
    statement: str
    location: str
    verdict: str
    cites: list[str]
    rests_on: list[str]
    parts: list[PartView]
    answer: AnswerView
    chart: ChartView
    bearings: list[RowBearingView]
    # Only a row with no live part has these two.
    state: NotRequired[str]
    compared: NotRequired[list[str]]


class RowSummary(TypedDict):
    """A line of the map."""

    id: str
    title: str
    verdict: str
    tags: list[str]
    marks: list[str]
    caveats: list[str]
    # Whether it is stale, or a live bearing on it is.
    has_stale: bool
    answer: AnswerView
    parts: list[ColumnView]
    # The earliest owners of any one part.
    first: list[str]
    cites: list[str]
    readings: int
    unread: list[str]
    findings: int
    # How many things beneath it no person has checked.
    unchecked: int
    last_change: str | None
