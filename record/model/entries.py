"""Works, notes and rows."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from record.model import ids
from record.model import vocabulary as words
from record.model.base import Model
from record.model.fields import (
    Allowance,
    Arxiv,
    CitationKey,
    ContributorName,
    Date,
    Doi,
    EntryId,
    Many,
    PartialDate,
    Pmid,
    Reason,
    Reference,
    choice,
)
from record.model.items import (
    TO_WORKS,
    VERDICT,
    Bearing,
    Claim,
    Correction,
    Erratum,
    Item,
    Name,
    Notice,
    Part,
    Review,
    Signoff,
    by_field,
    rests_on_field,
    unaware_of_field,
)
from record.model.kinds import CORRECTION, NOTE, ROW, WORK, EntryKind, item_kind
from record.model.traits import (
    ATOMIC,
    FACT,
    FIXED,
    GUARDED,
    JUDGEMENT,
    PRIVATE,
    PROSE,
    PUBLIC,
    REQUIRED,
    YIELDS,
    Link,
    Trait,
    field,
)
from record.text.plain import as_list


class Entry(Model):
    KIND: ClassVar[EntryKind]
    PREFIXES: ClassVar[ids.Prefixes] = ids.BUILT_IN

    id: EntryId = field(
        "The kind's prefix, such as LIT, NOTE or ROW, a hyphen, and a number or a lower-case slug.",
        PUBLIC | FIXED,
        default=...,
    )
    date: Date = field("The day the entry was filed.", PUBLIC | REQUIRED | FIXED)
    by: ContributorName = by_field()
    tags: Many[str] = field("Free labels.", PUBLIC, default=())
    aliases: Many[EntryId] = field("Former ids, which still resolve.", PUBLIC | FIXED, default=())
    # Guarded, since turning an entry back into a draft would free every later edit of it.
    draft: bool = field(
        "A draft needs only its id. It is no evidence and raises no warnings.",
        PUBLIC | ATOMIC | GUARDED | JUDGEMENT,
        default=False,
    )
    summary: str = field("A short account, as Markdown.", PUBLIC | PROSE)
    sections: dict[str, str] = field(
        "Headings and their Markdown, in order.", PROSE | FIXED, default={}
    )
    macros: str = field("A LaTeX preamble of \\def and \\newcommand lines.", PUBLIC)
    corrections: Many[Correction] = field(
        "What this file said before, and why that changed.", FIXED, default=()
    )
    reviews: Many[Review] = field(
        "Challenges that were looked at and found to do no harm.", FIXED, default=()
    )
    signoffs: Many[Signoff] = field(
        "What people have checked of what agents wrote.", PUBLIC | FIXED | YIELDS, default=()
    )
    unaware_of: Many[Reference] = unaware_of_field()
    allow: dict[Allowance, Reason] = field(
        "Accepted warnings: a rule, perhaps with an id, and the reason.", PUBLIC, default={}
    )
    origin: str = field(
        "Set by `record import`, so that it knows the entry again however it is edited.", PUBLIC
    )
    extra: dict[str, Any] = field(
        "Anything else. It is kept and shown, but not read.", PUBLIC, default={}
    )

    @classmethod
    def read(cls, data: Any) -> Self:
        """From values as YAML gives them. Raises pydantic's ValidationError."""
        return cls.model_validate(data, context=cls.PREFIXES)

    @classmethod
    @functools.cache
    def item_models(cls) -> dict[str, type[Item]]:
        """By the key that lists them, with corrections last."""
        lists = sorted(cls.fields().values(), key=lambda spec: spec.name == CORRECTION.key)
        return {
            spec.name: spec.element
            for spec in lists
            if spec.element and issubclass(spec.element, Item)
        }

    @classmethod
    def can_hold(cls, item: str) -> bool:
        return any(model.KIND is item_kind(item) for model in cls.item_models().values())

    @classmethod
    def any_id(cls) -> str:
        return f"{cls.KIND.prefix}-1"

    @classmethod
    @functools.cache
    def names_before_sections(cls) -> frozenset[str]:
        return frozenset(name for name, spec in cls.fields().items() if not spec.has(YIELDS))

    @property
    def is_placeholder(self) -> bool:
        return self.draft and self.model_fields_set <= {"id", "draft"}

    def items(self) -> Iterator[Item]:
        for key in self.item_models():
            yield from getattr(self, key)

    def retired_as(self) -> str:
        """The declared value that retires it, if it holds one."""
        specs = self.fields_with(Trait.DECLARED)
        return next(
            (
                one
                for spec in specs
                for one in as_list(self.value(spec.name))
                if one in spec.retired
            ),
            "",
        )

    def dates(self) -> list[str]:
        """Every date in it."""
        acceptances = [review.accepted.date for review in self.reviews if review.accepted]
        remarks = [
            *(review.date for review in self.reviews),
            *(signoff.date for signoff in self.signoffs),
        ]
        return [self.date, *(item.date for item in self.items()), *remarks, *acceptances]

    def headings(self) -> Mapping[str, str]:
        """The heading of each section, by the section's name."""
        if not self.sections:
            return {}
        return _by_section_name(
            type(self), tuple(self.sections), tuple([item.id for item in self.items()])
        )

    def reserved_names(self) -> set[str]:
        return {*self.names_before_sections(), *(item.id for item in self.items())}

    def passages(self) -> Iterator[tuple[str, str]]:
        """All the Markdown, each piece with the item or section that holds it."""
        yield from (("", text) for _, text in self.prose())
        yield from ((name, self.sections[heading]) for name, heading in self.headings().items())
        yield from ((item.id, text) for item in self.items() for _, text in item.prose())
        yield from (("", text) for review in self.reviews for _, text in review.prose())


@functools.lru_cache(maxsize=256)
def _by_section_name(
    model: type[Entry], headings: tuple[str, ...], items: tuple[str, ...]
) -> Mapping[str, str]:
    """Most readings of a record have the same headings."""
    taken = {*model.names_before_sections(), *items}
    return {ids.section_name(heading, taken): heading for heading in headings}


def _relation(description: str) -> Any:
    return field(description, PUBLIC, default=(), link=TO_WORKS)


class Work(Entry):
    """A paper, book or post."""

    KIND = WORK
    title: str = field("The title, as published.", PUBLIC | REQUIRED)
    authors: Many[Name] = field("The authors, in order.", PUBLIC, default=())
    editors: Many[Name] = field("The editors, in order.", PUBLIC, default=())
    published: PartialDate = field(
        "First appearance: a year, month or day.", PUBLIC | ATOMIC | GUARDED | FACT
    )
    type: str = choice("A CSL type.", words.CSL_TYPES, PUBLIC)
    venue: str = field("The journal, proceedings, book or site.", PUBLIC)
    venue_date: PartialDate = field(
        "When it appeared in the venue, if that was after a preprint. Citations give this date.",
        PUBLIC | ATOMIC | YIELDS,
    )
    publisher: str = field("The publisher or institution.", PUBLIC)
    volume: str = field("The volume.", PUBLIC)
    issue: str = field("The issue.", PUBLIC)
    pages: str = field("The pages, or an article number.", PUBLIC)
    abstract: str = field("The work's own abstract.", PUBLIC)
    doi: Doi = field("The DOI, bare or as a URL.", PUBLIC | ATOMIC)
    arxiv: Arxiv = field("The arXiv id, bare or as a URL.", PUBLIC | ATOMIC)
    isbn: str = field("The ISBN.", PUBLIC)
    pmid: Pmid = field("The PubMed id.", PUBLIC | ATOMIC)
    url: str = field("A web address.", PUBLIC)
    key: CitationKey = field("The citation key. The tool never changes it.", PUBLIC)
    other_keys: Many[CitationKey] = field(
        "More citation keys that it answers to.", PUBLIC | YIELDS, default=()
    )
    status: str = choice(
        "Whether the work is in use, could not be had, or was set aside.",
        words.STATUSES,
        PUBLIC,
        default="active",
    )
    file: str = field(
        "A local PDF or text, relative to the record's root. It is never published.", PRIVATE
    )
    cites: Many[Reference] = _relation("Works that this one cites.")
    extends: Many[Reference] = _relation("Works that this one builds on.")
    uses: Many[Reference] = _relation("Works whose method this one uses.")
    confirms: Many[Reference] = _relation("Works that this one confirms.")
    corrects: Many[Reference] = _relation("Works that this one corrects.")
    disputes: Many[Reference] = _relation("Works that this one disputes.")
    discusses: Many[Reference] = _relation("Works that this one discusses.")
    supersedes: Many[Reference] = _relation("Works that this one replaces.")
    notices: Many[Notice] = field("What the publisher has said since.", FIXED, default=())

    @classmethod
    @functools.cache
    def relations(cls) -> tuple[str, ...]:
        """The fields that name other works: the edges of the citation graph."""
        return tuple(name for name, link in cls.link_fields().items() if link == TO_WORKS)

    @property
    def label(self) -> str:
        """Such as `Xu & Raginsky 2017`; nothing where no one is named."""
        names = [name.surname for name in (self.authors or self.editors)[:3]]
        who = f"{names[0]} et al." if len(names) > 2 else " & ".join(names)
        return f"{who} {self.published[:4]}".strip() if who else ""


class Note(Entry):
    """What one reading of one work found."""

    KIND = NOTE
    work: Reference = field(
        "The work that was read.",
        PUBLIC | REQUIRED | GUARDED | JUDGEMENT,
        link=Link(to=(WORK.name,), local=True, keeps_target=True, relation="reads"),
    )
    depth: str = choice("How much of it was read.", words.DEPTHS, PUBLIC | REQUIRED | GUARDED)
    version: str = field("The text that page numbers refer to.", PUBLIC)
    claims: Many[Claim] = field(
        "What the work says, and what the reader infers.", FIXED, default=()
    )
    bearings: Many[Bearing] = field("What this reading means for the map.", FIXED, default=())
    errata: Many[Erratum] = field("Faults found in the work itself.", FIXED, default=())
    supersedes: Many[Reference] = field(
        "Earlier readings that this one replaces.",
        PUBLIC | GUARDED,
        default=(),
        link=Link(to=(NOTE.name,), opposes=True),
    )


class Row(Entry):
    """An idea of the owner's, and the owner's verdict on whether it is new."""

    KIND = ROW
    title: str = field("A short name for the idea.", PUBLIC | REQUIRED | PROSE)
    statement: str = field("The idea, as Markdown.", PUBLIC | PROSE | GUARDED)
    location: str = field("Where in the owner's manuscript.", PUBLIC)
    verdict: str = choice(VERDICT, words.VERDICTS, PUBLIC | REQUIRED | GUARDED | JUDGEMENT)
    cites: Many[Reference] = field(
        "Works that the owner cites. They count for each part.",
        PUBLIC | GUARDED,
        default=(),
        link=TO_WORKS,
    )
    rests_on: Many[Reference] = rests_on_field()
    parts: Many[Part] = field(
        "The idea, split into assertions that can be judged separately.", FIXED, default=()
    )


class OwnEntry(Entry):
    """An entry of a kind that record.yaml declares."""

    title: str = field("A short name for it.", PUBLIC | REQUIRED | PROSE)
    statement: str = field("What it holds, as Markdown.", PUBLIC | PROSE | GUARDED)
    rests_on: Many[Reference] = rests_on_field()
    claims: Many[Claim] = field("What it asserts, one by one.", FIXED, default=())
