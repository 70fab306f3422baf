"""Works, notes and rows."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field

from record.model import ids
from record.model import vocabulary as words
from record.model.fields import (
    Allowance,
    Arxiv,
    CitationKey,
    Date,
    Doi,
    EntryId,
    Many,
    Model,
    PartialDate,
    Pmid,
    Reason,
    Reference,
    choice,
    described,
    one_of,
)
from record.model.items import (
    RESTS_ON,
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
)


class Entry(Model):
    prose: ClassVar[tuple[str, ...]] = ("summary",)
    item_lists: ClassVar[tuple[str, ...]] = ()
    link_fields: ClassVar[tuple[str, ...]] = ()

    id: EntryId = Field(description="LIT, NOTE or ROW, a hyphen, and a number or a lower-case slug.")
    date: Date = described("The day the entry was filed.")
    tags: Many[str] = described("Free labels.", ())
    aliases: Many[EntryId] = described("Former ids, which still resolve.", ())
    draft: bool = described("A draft needs only its id. It is no evidence and raises no warnings.", False)
    summary: str = described("A short account, as Markdown.")
    sections: dict[str, str] = described("Headings and their Markdown, in order.", {})
    macros: str = described("A LaTeX preamble of \\def and \\newcommand lines.")
    corrections: Many[Correction] = described("What this file said before, and why that changed.", ())
    reviews: Many[Review] = described("Challenges that were looked at and found to do no harm.", ())
    allow: dict[Allowance, Reason] = described("Accepted warnings: a rule, perhaps with an id, and the reason.", {})
    origin: str = described("Set by `record import`, so that it knows the entry again however it is edited.")
    extra: dict[str, Any] = described("Anything else. It is kept and shown, but not read.", {})

    def items(self) -> Iterator[Item]:
        for name in self.item_lists:
            yield from getattr(self, name)

    def headings(self) -> dict[str, str]:
        """The heading of each section, by the section's name."""
        if not self.sections:
            return {}
        taken = self.reserved_names()
        return {ids.section_name(heading, taken): heading for heading in self.sections}

    def reserved_names(self) -> set[str]:
        return {*type(self).model_fields, *(item.id for item in self.items())}

    def passages(self) -> Iterator[tuple[str, str, str]]:
        """All the Markdown, as (item id or section name, field, text)."""
        for field in self.prose:
            yield "", field, getattr(self, field)
        for name, heading in self.headings().items():
            yield name, "", self.sections[heading]
        for item in self.items():
            for field in item.prose:
                yield item.id, field, getattr(item, field)
        for review in self.reviews:
            yield "", "reviews", review.why


class Work(Entry):
    """A paper, book or post."""

    needs = ("date", "title")
    item_lists = ("notices", "corrections")
    link_fields = words.RELATIONS

    title: str = described("The title, as published.")
    authors: Many[Name] = described("The authors, in order.", ())
    editors: Many[Name] = described("The editors, in order.", ())
    published: PartialDate = described("First appearance: a year, month or day.")
    type: Annotated[str, one_of(words.CSL_TYPES)] = choice("A CSL type.", words.CSL_TYPES)
    venue: str = described("The journal, proceedings, book or site.")
    publisher: str = described("The publisher or institution.")
    volume: str = described("The volume.")
    issue: str = described("The issue.")
    pages: str = described("The pages, or an article number.")
    abstract: str = described("The work's own abstract.")
    doi: Doi = described("The DOI, bare or as a URL.")
    arxiv: Arxiv = described("The arXiv id, bare or as a URL.")
    isbn: str = described("The ISBN.")
    pmid: Pmid = described("The PubMed id.")
    url: str = described("A web address.")
    key: CitationKey = described("The citation key. The tool never changes it.")
    status: Annotated[str, one_of(words.STATUSES)] = choice(
        "Whether the work is in use, could not be had, or was set aside.", words.STATUSES, "active"
    )
    file: str = described("A local PDF or text, relative to the record's root. It is never published.")
    cites: Many[Reference] = described("Works that this one cites.", ())
    extends: Many[Reference] = described("Works that this one builds on.", ())
    uses: Many[Reference] = described("Works whose method this one uses.", ())
    confirms: Many[Reference] = described("Works that this one confirms.", ())
    corrects: Many[Reference] = described("Works that this one corrects.", ())
    disputes: Many[Reference] = described("Works that this one disputes.", ())
    discusses: Many[Reference] = described("Works that this one discusses.", ())
    supersedes: Many[Reference] = described("Works that this one replaces.", ())
    notices: Many[Notice] = described("What the publisher has said since.", ())

    @property
    def label(self) -> str:
        """Such as `Xu & Raginsky 2017`; nothing where no one is named."""
        names = [name.surname for name in (self.authors or self.editors)[:3]]
        who = f"{names[0]} et al." if len(names) > 2 else " & ".join(names)
        return f"{who} {self.published[:4]}".strip() if who else ""


class Note(Entry):
    """What one reading of one work found."""

    needs = ("date", "work", "depth")
    item_lists = ("claims", "bearings", "errata", "corrections")
    link_fields = ("work", "supersedes")

    work: Reference = described("The work that was read.")
    depth: Annotated[str, one_of(words.DEPTHS)] = choice("How much of it was read.", words.DEPTHS)
    version: str = described("The text that page numbers refer to.")
    claims: Many[Claim] = described("What the work says, and what the reader infers.", ())
    bearings: Many[Bearing] = described("What this reading means for the map.", ())
    errata: Many[Erratum] = described("Faults found in the work itself.", ())
    supersedes: Many[Reference] = described("Earlier readings that this one replaces.", ())


class Row(Entry):
    """An idea of the owner's, and the owner's verdict on whether it is new."""

    needs = ("date", "title", "verdict")
    prose = ("title", "statement", "summary")
    item_lists = ("parts", "corrections")
    link_fields = ("cites", "rests_on")

    title: str = described("A short name for the idea.")
    statement: str = described("The idea, as Markdown.")
    location: str = described("Where in the owner's manuscript.")
    verdict: Annotated[str, one_of(words.VERDICTS)] = choice(VERDICT, words.VERDICTS)
    cites: Many[Reference] = described("Works that the owner cites. They count for each part.", ())
    rests_on: Many[Reference] = described(RESTS_ON, ())
    parts: Many[Part] = described("The idea, split into assertions that can be judged separately.", ())


MODELS: dict[str, type[Entry]] = {"work": Work, "note": Note, "row": Row}
