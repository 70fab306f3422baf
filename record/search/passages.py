"""The pieces of text that a search can lead to, and the filters on them."""

from collections.abc import Iterator
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Entry, Work
from record.model.outline import ClaimOutline
from record.model.traits import Trait
from record.text.plain import as_text, collapse, fold


class Passage(NamedTuple):
    id: str
    title: str
    body: str

    def said(self, record: Snapshot) -> str:
        """With its title, but without a work's names and numbers, which say nothing of what it is about."""
        entry = record.entry(ids.entry_of(self.id))
        is_a_work = isinstance(entry, Work) and self.id == entry.id
        body = (
            _joined([entry.summary, *entry.tags, getattr(entry, "abstract", "")])
            if is_a_work
            else self.body
        )
        return collapse(f"{self.title} {body}")


class Filters(NamedTuple):
    kinds: list[str]
    tags: list[str]
    strengths: list[str]

    def admit(self, record: Snapshot, ref: str) -> bool:
        entry, item = ids.entry_of(ref), record.item(ref)
        return (
            (
                not self.kinds
                or record.kind_name(ref) in self.kinds
                or record.kind_name(entry) in self.kinds
            )
            and (
                not self.strengths
                or (isinstance(item, ClaimOutline) and item.strength in self.strengths)
            )
            and set(map(fold, self.tags)) <= set(map(fold, record.outlines[entry].tags))
        )


def passages(entry: Entry) -> Iterator[Passage]:
    head = [
        getattr(entry, "statement", ""),
        entry.summary,
        *entry.tags,
        *(review.why for review in entry.reviews),
    ]
    if isinstance(entry, Work):
        people = ", ".join(map(str, (*entry.authors, *entry.editors)))
        head = [
            people,
            entry.published[:4],
            entry.venue,
            *head,
            entry.abstract,
            entry.key,
            entry.doi,
            entry.arxiv,
        ]
        head += [as_text(value) for key, value in entry.extra.items() if "keyword" in key.lower()]
    head += [
        as_text(entry.value(spec.name))
        for spec in entry.fields_with(Trait.DECLARED)
        if not spec.is_flag
    ]
    yield Passage(entry.id, getattr(entry, "title", ""), _joined(head))
    for name, heading in entry.headings().items():
        yield Passage(f"{entry.id}.{name}", heading, entry.sections[heading])
    for item in entry.items():
        texts = [*(text for _, text in item.prose()), getattr(item, "quote", "")]
        yield Passage(f"{entry.id}.{item.id}", "", _joined(texts))


def passage_at(record: Snapshot, ref: str) -> Passage:
    return next(one for one in passages(record.entry(ids.entry_of(ref))) if one.id == ref)


def _joined(texts: list[str]) -> str:
    return " · ".join(filter(None, texts))
