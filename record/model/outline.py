"""Outlines: an entry without its prose.

An outline has all that rules and analyses across files need, and is small enough for the outlines
of a whole record to be cached and loaded at once.
"""

from typing import ClassVar, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from record.model import ids
from record.model.findings import Finding, Span
from record.model.kinds import NOTE, ROW, WORK
from record.model.places import DRAFT, Place

# What link fields name, by field. These are whole ids, whose aliases are not yet resolved.
References = dict[str, tuple[str, ...]]
# The last day of a link that has never ended. It sorts after every date.
FOR_GOOD = "~"


class DatedReferences(NamedTuple):
    """What an entry or item names, or named until a correction changed that."""

    # The item's id. Empty for the entry itself.
    item: str
    references: References
    # The day of the correction, or FOR_GOOD.
    until: str


class Credit(NamedTuple):
    """One place where a contributor is named."""

    # The item's id. Empty for the entry itself.
    item: str
    field: str
    by: str


def _only_reference(references: References, field: str) -> str:
    """What a field that takes one reference names. Empty if it is not filled in."""
    return references.get(field, ("",))[0]


class ItemOutline(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    # The field that the citation graph gives as its grade.
    GRADE: ClassVar[str] = ""

    date: str
    # The position of its first line. Ask the snapshot for it, which records that read.
    _line: int
    _column: int
    _end_column: int
    references: References
    # Empty unless the item names a contributor of its own.
    by: str

    @property
    def _span(self) -> Span:
        return Span(self._line, self._column, self._line, self._end_column)


class ClaimOutline(ItemOutline, tag="C"):
    GRADE = "strength"
    strength: str
    # Empty if it quotes nothing.
    quote_checksum: str


class BearingOutline(ItemOutline, tag="B"):
    GRADE = "role"
    role: str

    @property
    def subject(self) -> str:
        """The whole id of the row or part that the bearing names."""
        return _only_reference(self.references, "row")


class ErratumOutline(ItemOutline, tag="E"):
    pass


class PartOutline(ItemOutline, tag="P"):
    GRADE = "verdict"
    verdict: str

    @property
    def cites(self) -> tuple[str, ...]:
        return self.references.get("cites", ())


class NoticeOutline(ItemOutline, tag="N"):
    GRADE = "kind"
    kind: str
    issued: str


class CorrectionOutline(ItemOutline, tag="K"):
    GRADE = "kind"
    kind: str
    # Its target. None if the entry has no such place.
    place: Place | None
    # If it changed a link field, what that field named before.
    former: References

    @property
    def source(self) -> str:
        return _only_reference(self.references, "source")


AnyItemOutline = (
    ClaimOutline | BearingOutline | ErratumOutline | PartOutline | NoticeOutline | CorrectionOutline
)
SomeItem = TypeVar("SomeItem", bound=ItemOutline)


class ReviewOutline(msgspec.Struct, array_like=True, gc=False):
    date: str
    target: str
    of: str
    by: str
    accepted_by: str


class SignoffOutline(msgspec.Struct, array_like=True, gc=False):
    date: str
    by: str
    # The items signed off. An empty name stands for the entry's own fields.
    of: tuple[str, ...]
    # Whether it has `seen`. Without that, it vouches for its things whatever they say.
    has_fingerprints: bool
    # Those of its things whose words have changed since.
    reworded: tuple[str, ...]
    # Those whose words are the same but for their ids: each with the ids that were seen, and the
    # ids that it has now. They may be aliases of each other, which only the whole record can tell.
    respelled: dict[str, tuple[tuple[str, ...], tuple[str, ...]]]


class Outline(msgspec.Struct, omit_defaults=True, gc=False, tag_field="of", tag="entry"):
    # The field that the citation graph gives as its grade.
    GRADE: ClassVar[str] = ""

    id: str = ""
    # The position of the line that gives the id. Ask the snapshot for it, which records that read.
    _line: int = 1
    _end_column: int = 1
    date: str = ""
    # The last date anywhere in the entry.
    latest: str = ""
    draft: bool = False
    # Some of the file could not be read. `touches` then holds the entries that its text names.
    damaged: bool = False
    touches: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    origin: str = ""
    title: str = ""
    references: References = {}
    items: dict[str, AnyItemOutline] = {}
    # The names of the sections, with a space on each side of each. One string loads faster.
    sections: str = ""
    reviews: tuple[ReviewOutline, ...] = ()
    by: str = ""
    # The declared value that retires it.
    retired: str = ""
    # The declared fields that are filled in, but for links. Each has its values, unless it is text.
    declared: dict[str, tuple[str, ...]] = {}
    signoffs: tuple[SignoffOutline, ...] = ()
    # Each mention as typed, and at the same index the item or section that holds it.
    mentions: tuple[str, ...] = ()
    mention_places: tuple[str, ...] = ()
    # It holds a correction, a notice or a challenging link.
    has_changes: bool = False
    # The entries in which its challenging links name something, or once did.
    challenged_entries: tuple[str, ...] = ()
    # The day of the correction that first finished it, if it was filed as a draft.
    finished_on: str = ""

    @property
    def _span(self) -> Span:
        return Span(self._line, 1, self._line, self._end_column)

    def place_at(self, id_span: Span) -> None:
        self._line = id_span.line
        self._end_column = id_span.end_column

    def without_positions(self) -> "Outline":
        """A copy without positions, which most edits shift and few results depend on."""
        items = {}
        for name, item in self.items.items():
            items[name] = replace(item, _line=0, _column=0, _end_column=0)
        return replace(self, _line=0, _end_column=0, items=items)

    def has_section(self, name: str) -> bool:
        return f" {name} " in self.sections

    def items_of_type(self, item_type: type[SomeItem]) -> list[tuple[str, SomeItem]]:
        """The items of one kind, each after its id."""
        return [(name, item) for name, item in self.items.items() if isinstance(item, item_type)]

    def corrections(self) -> list[tuple[str, CorrectionOutline]]:
        """The corrections, each after its id, oldest first."""
        if not self.has_changes:
            return []
        return sorted(self.items_of_type(CorrectionOutline), key=_in_order_made)

    @property
    def has_been_ready(self) -> bool:
        """Whether it is no draft, or became one only by a correction."""
        if not self.draft:
            return True
        return any(correction.place == DRAFT for _, correction in self.corrections())

    def holders(self) -> list[tuple[str, References]]:
        """The entry and the items that name anything, with what they name. The entry's id is ""."""
        holders = []
        if self.references:
            holders.append(("", self.references))
        for name, item in self.items.items():
            if item.references:
                holders.append((name, item.references))
        return holders

    def former_holders(self) -> list[DatedReferences]:
        """What each corrected link field named before its correction, oldest first."""
        former = []
        for _, correction in self.corrections():
            if correction.place and correction.former:
                item = correction.place.name
                former.append(DatedReferences(item, correction.former, until=correction.date))
        return former

    def ever_held(self) -> list[DatedReferences]:
        """What the entry and its items name today, and then what they once named."""
        present = [DatedReferences(item, named, FOR_GOOD) for item, named in self.holders()]
        return present + self.former_holders()

    def contributors(self) -> list[Credit]:
        """Every place in the entry where a contributor is named."""
        credits = [Credit("", "by", self.by)]
        for name, item in self.items.items():
            credits.append(Credit(name, "by", item.by))
        for review in self.reviews:
            credits.append(Credit("", "reviews", review.by))
            credits.append(Credit("", "reviews", review.accepted_by))
        for signoff in self.signoffs:
            credits.append(Credit("", "signoffs", signoff.by))
        return [credit for credit in credits if credit.by]


def _in_order_made(named: tuple[str, CorrectionOutline]) -> tuple[str, int]:
    name, correction = named
    return correction.date, ids.item_number(name)


class WorkOutline(Outline, tag="work"):
    GRADE = "status"
    status: str = ""
    label: str = ""
    first_author: str = ""
    title_key: str = ""
    published: str = ""
    key: str = ""
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    file: str = ""
    other_keys: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        """All the citation keys that the work answers to."""
        if not self.key:
            return self.other_keys
        return (self.key, *self.other_keys)


class NoteOutline(Outline, tag="note"):
    GRADE = "depth"
    depth: str = ""

    @property
    def work(self) -> str:
        return _only_reference(self.references, "work")


class RowOutline(Outline, tag="row"):
    GRADE = "verdict"
    verdict: str = ""

    @property
    def cites(self) -> tuple[str, ...]:
        return self.references.get("cites", ())


AnyOutline = WorkOutline | NoteOutline | RowOutline | Outline
_TYPE_BY_PREFIX: dict[str, type[Outline]] = {
    WORK.prefix: WorkOutline,
    NOTE.prefix: NoteOutline,
    ROW.prefix: RowOutline,
}


def blank_outline(name: str) -> Outline:
    """An outline that holds only this id, and is of the right type for it."""
    return _TYPE_BY_PREFIX.get(ids.prefix_of(name), Outline)(id=name)


def grade_of(outline: Outline | ItemOutline) -> str:
    """Its status, depth, verdict, strength, role or kind, whichever it has."""
    return str(getattr(outline, outline.GRADE, ""))
