"""The pieces of text that a search can lead to, and the filters on them."""

from collections.abc import Iterator
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Entry, Work
from record.model.outline import ClaimOutline
from record.model.traits import Trait
from record.text.plain import as_text, collapse, fold

# It parts the texts that make up a passage's body.
BETWEEN_TEXTS = " · "


class Passage(NamedTuple):
    """An entry's own fields, or one of its sections, or one of its items."""

    id: str
    title: str
    body: str

    def subject_text(self, record: Snapshot) -> str:
        """The title and body, for ranking by meaning.

        A work's authors and numbers are left out, since they say nothing of what it is about.
        """
        entry = record.entry(ids.entry_of(self.id))
        body = self.body
        if isinstance(entry, Work) and self.id == entry.id:
            body = _joined([entry.summary, *entry.tags, entry.abstract])
        return collapse(f"{self.title} {body}")


class Filters(NamedTuple):
    """A passage must be of any of the kinds, of any of the strengths, and have all the tags."""

    kinds: list[str]
    tags: list[str]
    strengths: list[str]
    # If given, it must be in this work, or in a reading of it.
    work: str | None = None

    def admit(self, record: Snapshot, ref: str) -> bool:
        entry = ids.entry_of(ref)
        if self.work and self.work not in (entry, record.work_of(ref)):
            return False
        if self.kinds:
            # The kind of an entry admits all that is in it.
            kinds = {record.kind_name(ref), record.kind_name(entry)}
            if kinds.isdisjoint(self.kinds):
                return False
        if self.strengths:
            item = record.item(ref)
            if not isinstance(item, ClaimOutline) or item.strength not in self.strengths:
                return False
        if self.tags:
            entry_tags = {fold(tag) for tag in record.outlines[entry].tags}
            return all(fold(tag) in entry_tags for tag in self.tags)
        return True


def passages(entry: Entry) -> Iterator[Passage]:
    yield Passage(entry.id, getattr(entry, "title", ""), _joined(_own_texts(entry)))
    for name, heading in entry.headings().items():
        yield Passage(f"{entry.id}.{name}", heading, entry.sections[heading])
    for item in entry.items():
        texts = [text for _, text in item.prose()]
        texts.append(getattr(item, "quote", ""))
        yield Passage(f"{entry.id}.{item.id}", "", _joined(texts))


def passage_at(record: Snapshot, ref: str) -> Passage:
    entry = record.entry(ids.entry_of(ref))
    return next(passage for passage in passages(entry) if passage.id == ref)


def _own_texts(entry: Entry) -> list[str]:
    """What an entry says outside its title, sections and items."""
    texts = [getattr(entry, "statement", ""), entry.summary, *entry.tags]
    texts += [review.why for review in entry.reviews]
    if isinstance(entry, Work):
        people = ", ".join(str(person) for person in (*entry.authors, *entry.editors))
        year = entry.published[:4]
        texts = [people, year, entry.venue, *texts]
        texts += [entry.abstract, entry.key, entry.doi, entry.arxiv]
        texts += [as_text(value) for key, value in entry.extra.items() if "keyword" in key.lower()]
    for spec in entry.fields_with(Trait.DECLARED):
        if not spec.is_flag:
            texts.append(as_text(entry.value(spec.name)))
    return texts


def _joined(texts: list[str]) -> str:
    return BETWEEN_TEXTS.join(text for text in texts if text)
