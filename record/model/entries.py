"""The models of entries: works, notes, rows, and the base of the kinds that record.yaml declares.

The docstrings of these classes and the descriptions of their fields are published in `schemas/`.
"""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from record.model import ids
from record.model import vocabulary as words
from record.model.base import Model
from record.model.challenges import SUPERSESSION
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
    # The prefixes of all kinds in the same record, by which references are recognised.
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
    # It is guarded, since turning an entry back into a draft would hide every later edit.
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
        """Make an entry from values as YAML gives them. Raises pydantic's ValidationError."""
        return cls.model_validate(data, context=cls.PREFIXES)

    @classmethod
    @functools.cache
    def item_models(cls) -> dict[str, type[Item]]:
        """The model of each kind of item, by the key that lists them. Corrections come last."""
        models: dict[str, type[Item]] = {}
        for key, model in cls.nested().items():
            if issubclass(model, Item):
                models[key] = model
        models[CORRECTION.key] = models.pop(CORRECTION.key)
        return models

    @classmethod
    def can_hold(cls, item: str) -> bool:
        """Whether an entry of this kind can have an item with an id such as C1."""
        kind = item_kind(item)
        return any(model.KIND is kind for model in cls.item_models().values())

    @classmethod
    def any_id(cls) -> str:
        return f"{cls.KIND.prefix}-1"

    @classmethod
    @functools.cache
    def names_before_sections(cls) -> frozenset[str]:
        """The field names that a section cannot take as its own name."""
        return frozenset(name for name, spec in cls.fields().items() if not spec.has(YIELDS))

    @property
    def is_placeholder(self) -> bool:
        """Whether it is a draft that holds nothing but its id."""
        return self.draft and self.model_fields_set <= {"id", "draft"}

    def items(self) -> Iterator[Item]:
        for key in self.item_models():
            yield from getattr(self, key)

    def retired_as(self) -> str:
        """The value of a declared field that retires the entry. Empty if it is not retired."""
        for spec in self.fields_with(Trait.DECLARED):
            for value in as_list(self.value(spec.name)):
                if value in spec.retired:
                    return str(value)
        return ""

    def dates(self) -> list[str]:
        """The date of the entry, and of each item, review, sign-off and acceptance in it."""
        dates = [self.date]
        dates += [item.date for item in self.items()]
        dates += [review.date for review in self.reviews]
        dates += [signoff.date for signoff in self.signoffs]
        dates += [review.accepted.date for review in self.reviews if review.accepted]
        return dates

    def headings(self) -> Mapping[str, str]:
        """The heading of each section, by the section's name."""
        if not self.sections:
            return {}
        item_ids = tuple(item.id for item in self.items())
        return _headings_by_name(type(self), tuple(self.sections), item_ids)

    def reserved_names(self) -> set[str]:
        """The names that a section of this entry cannot take."""
        item_ids = {item.id for item in self.items()}
        return item_ids | self.names_before_sections()

    def passages(self) -> Iterator[tuple[str, str]]:
        """Each piece of Markdown, after the name of the item or section that holds it, if any."""
        for _, text in self.prose():
            yield "", text
        for name, heading in self.headings().items():
            yield name, self.sections[heading]
        for item in self.items():
            for _, text in item.prose():
                yield item.id, text
        for review in self.reviews:
            for _, text in review.prose():
                yield "", text


# Most notes in a record have the same headings, so the answer is worth caching.
@functools.lru_cache(maxsize=256)
def _headings_by_name(
    model: type[Entry], headings: tuple[str, ...], item_ids: tuple[str, ...]
) -> Mapping[str, str]:
    reserved = {*model.names_before_sections(), *item_ids}
    return {ids.section_name(heading, reserved): heading for heading in headings}


def _relation(description: str, *, contests: bool = False) -> Any:
    """Declare a link from one work to others, which makes nothing stale."""
    return field(description, PUBLIC, default=(), link=replace(TO_WORKS, contests=contests))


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
    corrects: Many[Reference] = _relation("Works that this one corrects.", contests=True)
    disputes: Many[Reference] = _relation("Works that this one disputes.", contests=True)
    discusses: Many[Reference] = _relation("Works that this one discusses.")
    supersedes: Many[Reference] = _relation("Works that this one replaces.", contests=True)
    notices: Many[Notice] = field("What the publisher has said since.", FIXED, default=())

    @classmethod
    @functools.cache
    def relations(cls) -> tuple[str, ...]:
        """The fields that name other works: the edges of the citation graph."""
        links = cls.link_fields()
        return tuple(name for name in links if replace(links[name], contests=False) == TO_WORKS)

    @property
    def label(self) -> str:
        """A short citation, such as `Xu & Raginsky 2017`. Empty if the work names nobody."""
        people = self.authors or self.editors
        if len(people) > 2:
            names = f"{people[0].surname} et al."
        else:
            names = " & ".join(person.surname for person in people)
        if not names:
            return ""
        year = self.published[:4]
        return f"{names} {year}".strip()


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
        link=Link(to=(NOTE.name,), challenge=SUPERSESSION),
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
