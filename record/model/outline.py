"""An entry without its prose: all that rules across files need, small enough to cache and load at once.

Each outline's `references` holds its reference fields by name, as whole ids whose aliases are not yet resolved.
"""

from typing import ClassVar, TypeVar

import msgspec
from msgspec.structs import replace

from record.model import ids
from record.model.findings import Finding, Span
from record.model.kinds import NOTE, ROW, WORK
from record.model.places import DRAFT, Place

References = dict[str, tuple[str, ...]]
# It sorts after every date.
FOR_GOOD = "~"


class ItemOutline(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    # The field that the citation graph gives as its grade.
    GRADE: ClassVar[str] = ""

    date: str
    # Of its first line.
    line: int
    column: int
    end_column: int
    references: References
    # Only where it gives its own.
    by: str

    @property
    def span(self) -> Span:
        return Span(self.line, self.column, self.line, self.end_column)


class ClaimOutline(ItemOutline, tag="C"):
    GRADE = "strength"
    strength: str
    has_quote: bool

    @property
    def disputes(self) -> tuple[str, ...]:
        return self.references.get("disputes", ())


class BearingOutline(ItemOutline, tag="B"):
    GRADE = "role"
    role: str

    @property
    def subject(self) -> str:
        """The row, or the part."""
        return self.references.get("row", ("",))[0]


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
    # Its target, where that could be placed.
    place: Place | None
    # Where it changed a reference field, what that named before.
    former: References

    @property
    def source(self) -> str:
        return self.references.get("source", ("",))[0]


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
    # Items, and an empty name for the entry's fields.
    of: tuple[str, ...]


class Outline(msgspec.Struct, omit_defaults=True, gc=False, tag_field="of", tag="entry"):
    GRADE: ClassVar[str] = ""

    id: str = ""
    # Of the line that gives the id.
    line: int = 1
    end_column: int = 1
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
    # Their names, with a space on each side of each.
    sections: str = ""
    reviews: tuple[ReviewOutline, ...] = ()
    by: str = ""
    # The declared value that retires it.
    retired: str = ""
    signoffs: tuple[SignoffOutline, ...] = ()
    # Mentions as typed, and beside each the item or section that holds it.
    mentions: tuple[str, ...] = ()
    mention_places: tuple[str, ...] = ()
    # It holds a correction, a notice, a dispute or a supersession.
    has_changes: bool = False

    @property
    def span(self) -> Span:
        return Span(self.line, 1, self.line, self.end_column)

    def unplaced(self) -> "Outline":
        """Without positions, which most edits shift and few things depend on."""
        items = {
            name: replace(item, line=0, column=0, end_column=0) for name, item in self.items.items()
        }
        return replace(self, line=0, end_column=0, items=items)

    def has_section(self, name: str) -> bool:
        return f" {name} " in self.sections

    def each(self, shape: type[SomeItem]) -> list[tuple[str, SomeItem]]:
        """The items of one kind, with their names."""
        return [(name, item) for name, item in self.items.items() if isinstance(item, shape)]

    def corrections(self) -> list[tuple[str, CorrectionOutline]]:
        """Oldest first."""
        found = self.each(CorrectionOutline) if self.has_changes else []
        return sorted(found, key=lambda pair: (pair[1].date, ids.item_number(pair[0])))

    @property
    def has_been_ready(self) -> bool:
        """It is no draft, or became one by a correction."""
        return not self.draft or any(one.place == DRAFT for _, one in self.corrections())

    def former_holders(self) -> list[tuple[str, References, str]]:
        """The entry or item, what a corrected field of it named, and until which day. Oldest first."""
        return [
            (one.place.name, one.former, one.date)
            for _, one in self.corrections()
            if one.place and one.former
        ]

    def ever_held(self) -> list[tuple[str, References, str]]:
        """The entry or item, what it names or once named, and until which day."""
        return [*((name, held, FOR_GOOD) for name, held in self.holders()), *self.former_holders()]

    def contributors(self) -> list[tuple[str, str, str]]:
        """Each item or the entry, its field, and the name that stands there."""
        found = [("", "by", self.by), *((name, "by", item.by) for name, item in self.items.items())]
        found += [
            ("", "reviews", by) for review in self.reviews for by in (review.by, review.accepted_by)
        ]
        found += [("", "signoffs", signoff.by) for signoff in self.signoffs]
        return [one for one in found if one[2]]

    def holders(self) -> list[tuple[str, References]]:
        """The entry, whose name is empty, and its items, where they hold references."""
        own = [("", self.references)] if self.references else []
        if not self.items:
            return own
        return own + [
            (name, item.references) for name, item in self.items.items() if item.references
        ]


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
        return (self.key, *self.other_keys) if self.key else self.other_keys


class NoteOutline(Outline, tag="note"):
    GRADE = "depth"
    depth: str = ""

    @property
    def work(self) -> str:
        return self.references.get("work", ("",))[0]

    @property
    def supersedes(self) -> tuple[str, ...]:
        return self.references.get("supersedes", ())


class RowOutline(Outline, tag="row"):
    GRADE = "verdict"
    verdict: str = ""

    @property
    def cites(self) -> tuple[str, ...]:
        return self.references.get("cites", ())


AnyOutline = WorkOutline | NoteOutline | RowOutline | Outline
_SHAPES: dict[str, type[Outline]] = {
    WORK.prefix: WorkOutline,
    NOTE.prefix: NoteOutline,
    ROW.prefix: RowOutline,
}


def blank_outline(name: str) -> Outline:
    """Of the right type for this id."""
    return _SHAPES.get(ids.prefix_of(name), Outline)(id=name)


def grade_of(outline: Outline | ItemOutline) -> str:
    return str(getattr(outline, outline.GRADE, ""))
