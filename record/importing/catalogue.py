"""Finding a work by its citation key, its identifiers, or its title, first author and year."""

import itertools
import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator

from record.formats.citation import Fields
from record.formats.names import without_particles
from record.model.entries import Work
from record.model.identifiers import identities
from record.model.outline import WorkOutline
from record.model.outlining import work_facts

# The fields that tell one work from another.
_IDENTIFYING = ("title", "authors", "editors", "published", "doi", "arxiv", "pmid", "key")
# A shorter title than this, such as “Deep learning”, may well be that of two works.
TELLING_TITLE_WORDS = 4
_STAND_IN_TITLE = re.compile(r"\[Untitled: [^\d]+\d{4}[a-z]?\)?\]")


class Catalogue:
    """The works that a record holds, with those that an import has added so far."""

    def __init__(self, works: Iterable[WorkOutline]) -> None:
        self.outlines: dict[str, WorkOutline] = {}
        # The id of the work that answers to each citation key, in lower case.
        self.by_key: dict[str, str] = {}
        # Keys that entries of the input bring with them. A made-up key must leave these free.
        self.reserved_keys: set[str] = set()
        self._by_term: dict[str, list[str]] = defaultdict(list)
        self._by_title: dict[str, list[str]] = defaultdict(list)
        # The works that a table names only by first author and year, by those two.
        self.stand_ins: dict[tuple[str, str], list[str]] = defaultdict(list)
        for work in works:
            self.add(work.id, work)

    def add(self, work_id: str, outline: WorkOutline) -> None:
        self.outlines[work_id] = outline
        for key in (outline.key, *outline.other_keys):
            self.by_key.setdefault(key.lower(), work_id)
        for term in _search_terms(outline):
            self._by_term[term].append(work_id)
        if outline.title_key:
            self._by_title[outline.title_key].append(work_id)
        if is_a_stand_in(outline):
            self.stand_ins[outline.first_author, outline.published[:4]].append(work_id)

    def has_key(self, key: str) -> bool:
        return key.lower() in self.by_key

    def find_by_key(self, key: str) -> str | None:
        return self.by_key.get(key.lower())

    def find_same(self, wanted: WorkOutline) -> str | None:
        """The id of the work that is the same as this one."""
        for term in _search_terms(wanted):
            for work_id in self._by_term.get(term, ()):
                if identifiers_agree(wanted, self.outlines[work_id]):
                    return work_id
        return self._find_bare_paper(wanted)

    def holders_of(self, identity: str) -> list[str]:
        """The works that have one of the keys that `identities` gives."""
        return list(dict.fromkeys(self._by_term.get(identity, ())))

    def titled(self, title_key: str) -> list[str]:
        return list(dict.fromkeys(self._by_title.get(title_key, ())))

    def _find_bare_paper(self, wanted: WorkOutline) -> str | None:
        """A work that was made from a PDF or a table may have a title, but no author or no year."""
        if len(wanted.title.split()) < TELLING_TITLE_WORDS:
            return None
        for work_id in self.titled(wanted.title_key):
            held = self.outlines[work_id]
            author_fits = held.first_author in ("", wanted.first_author)
            year_fits = held.published[:4] in ("", wanted.published[:4])
            is_bare = held.file or not held.first_author
            if is_bare and author_fits and year_fits and identifiers_agree(wanted, held):
                return work_id
        return None

    def free_key(self, stem: str) -> str:
        """The stem itself if no work has it, or else the stem with the first free ending."""
        endings = _key_endings()
        key = stem
        while self.has_key(key) or key.lower() in self.reserved_keys:
            key = stem + next(endings)
        return key


def stand_in_title(label: str) -> str:
    """The title of a work that a table names only as, say, "Vale 2019"."""
    return f"[Untitled: {label}]"


def is_a_stand_in(work: WorkOutline) -> bool:
    return bool(_STAND_IN_TITLE.fullmatch(work.title)) and not work.doi


def work_outline(fields: Fields) -> WorkOutline:
    """The outline of a work that has not been filed, and so has no id yet."""
    identifying = {name: fields[name] for name in _IDENTIFYING if name in fields}
    return work_facts(Work.read({"id": "LIT-0", **identifying}))


def _search_terms(work: WorkOutline) -> list[str]:
    """Two works that share one of these may be the same. The surest come first."""
    terms = list(identities(work.doi, work.arxiv))
    if work.pmid:
        terms.append(f"PMID {work.pmid}")
    if work.title_key:
        surname = without_particles(work.first_author)
        terms.append(f"{work.title_key} {surname} {work.published[:4]}")
    return terms


def identifiers_agree(first: WorkOutline, second: WorkOutline) -> bool:
    """The same DOI settles it. Otherwise two different DOIs or arXiv ids are never one work."""
    ours = _identifiers_by_kind(first)
    theirs = _identifiers_by_kind(second)
    if ours.get("DOI") and ours["DOI"] == theirs.get("DOI"):
        return True
    shared_kinds = ours.keys() & theirs.keys()
    return all(ours[kind] == theirs[kind] for kind in shared_kinds)


def _identifiers_by_kind(work: WorkOutline) -> dict[str, str]:
    by_kind = {}
    for identity in identities(work.doi, work.arxiv):
        kind, _, value = identity.rpartition(" ")
        by_kind[kind] = value
    return by_kind


def _key_endings() -> Iterator[str]:
    """The letters a to z, and then -27, -28 and so on."""
    yield from string.ascii_lowercase
    for number in itertools.count(len(string.ascii_lowercase) + 1):
        yield f"-{number}"
