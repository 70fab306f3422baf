"""What may be typed at the cursor: keys, fixed words, ids and citation keys."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from record.analysis.edges import contents
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.kinds import PART, WORK
from record.model.traits import PLACE, Link
from record.search.hits import marks_shown
from record.search.passages import Filters
from record.search.words import search
from record.service.editor.cursor import Cursor, entry_in, row_beside, slot_at
from record.text.plain import shorten
from record.views.log import gist
from record.views.work import citation_key

# No more ids than this are offered at once.
_MOST_OFFERS = 30
# Many hits of a search do not fit the field, so more are asked for than can be offered.
_MOST_HITS = 4 * _MOST_OFFERS
# Fewer characters than this are not searched for as words.
_SHORTEST_QUERY = 3
# The word that ends at the cursor.
_WORD = re.compile(r"[\w.-]*$")
# The value, or element of a list, that ends at the cursor. It may be several words.
_ELEMENT = re.compile(r"(?:.*(?:[\[,]|:\s)|\s*-)?\s*(.*)$")
# The citation key that ends at the cursor: within `\cite{…}`, or after @.
_CITATION_KEY = re.compile(
    r"(?:\\[A-Za-z]*[Cc]ite[A-Za-z]*\*?(?:\[[^\]]*\])*\{(?:[^{}]*,)?\s*(?P<latex>[^{},]*)"
    r"|(?<!\w)@(?P<after_at>[\w:.-]*))$"
)

# Tells whether an id may stand at the cursor.
Fits = Callable[[str], bool]


class Offer(NamedTuple):
    text: str
    detail: str


class Completion(NamedTuple):
    # What has been typed so far, which an offer replaces.
    typed: str
    offers: list[Offer]


def in_an_entry(record: Snapshot, cursor: Cursor) -> Completion:
    slot = slot_at(record, cursor)
    spec = slot.spec
    entry = entry_in(record, cursor.path)
    word = _WORD.findall(cursor.before)[0].lstrip("-")
    if slot.model and not slot.is_in_a_value:
        return Completion(word, _keys(slot.model, word))
    if spec and (spec.choices or spec.is_flag):
        return Completion(word, _fixed_words(spec, word))
    if spec and spec.has(PLACE):
        return Completion(word, _by_inner_name(record, _inner_refs(record, entry, word)))
    if spec and spec.name == "part":
        inner = _inner_refs(record, row_beside(record, cursor) or "", word)
        parts = [ref for ref in inner if PART.names(ref)]
        return Completion(word, _by_inner_name(record, parts))
    if spec and spec.link:
        element = _ELEMENT.findall(cursor.before)[0]
        return Completion(element, _link_targets(record, entry, spec.link, element))
    if _kind_typed(record, word):
        return Completion(word, [_offer(record, ref, ref) for ref in matching(record, word)])
    return Completion(word, [])


def in_a_manuscript(record: Snapshot, cursor: Cursor) -> Completion:
    match = _CITATION_KEY.search(cursor.before)
    if not match:
        return Completion("", [])
    typed = match["latex"] or match["after_at"] or ""
    by_key = []
    for work in record.works():
        if any(_starts_with(key, typed) for key in work.keys):
            by_key.append(work.id)
    works = matching(record, typed, fits=WORK.names, first=by_key)
    return Completion(typed, [_offer(record, work, citation_key(record, work)) for work in works])


def matching(
    record: Snapshot, typed: str, fits: Fits = lambda _: True, first: Sequence[str] = ()
) -> list[str]:
    """After `first`, ids that start as typed; then what has those words in its text."""
    # These are lazy, so there is no search if the ids alone are enough.
    candidates = chain(first, _matching_by_id(record, typed), _matching_words(record, typed, fits))
    fitting = islice(filter(fits, candidates), _MOST_OFFERS)
    return list(dict.fromkeys(fitting))


def _matching_by_id(record: Snapshot, typed: str) -> Iterator[str]:
    if "." in typed:
        spelled = ids.entry_id(ids.entry_of(typed), record.registry.prefixes)
        entry = record.resolve(spelled or "")
        yield from _inner_refs(record, entry or "", ids.name_of(typed))
    for outline in record.all_entries():
        if _starts_with(outline.id, typed) or outline.id.endswith(f"-{typed}"):
            yield outline.id


def _matching_words(record: Snapshot, typed: str, fits: Fits) -> Iterator[str]:
    # Within prose, `LIT-vale` asks for the works that have the word "vale".
    prefix = _kind_typed(record, typed)
    words = typed.partition("-")[2] if prefix else typed
    if len(words) < _SHORTEST_QUERY or "." in typed:
        return
    for hit in search(record, words, Filters([], [], []), _MOST_HITS):
        # If the hit itself does not fit, its entry may, or the work that it is about.
        for ref in (hit.id, ids.entry_of(hit.id), hit.work):
            if ref and ref.startswith(prefix) and fits(ref):
                yield ref
                break


def _kind_typed(record: Snapshot, typed: str) -> str:
    """`LIT` if the text starts with `lit-`, and so for each kind. Otherwise nothing."""
    prefix, dash, _ = typed.upper().partition("-")
    if dash and prefix in record.registry.prefixes:
        return prefix
    return ""


def _keys(model: type[Model], typed: str) -> list[Offer]:
    return [
        Offer(f"{name}: ", spec.description)
        for name, spec in model.fields().items()
        if name.startswith(typed)
    ]


def _fixed_words(spec: FieldSpec, typed: str) -> list[Offer]:
    words = spec.choices or ("true", "false")
    return [Offer(word, spec.description) for word in words if _starts_with(word, typed)]


def _link_targets(record: Snapshot, entry: str, link: Link, typed: str) -> list[Offer]:
    """The entry's own items come first, and are offered by their short names."""

    def fits(ref: str) -> bool:
        return ref != entry and record.registry.fits(link, ref)

    targets = matching(record, typed, fits, first=_inner_refs(record, entry, typed))
    return [_offer(record, ref, ref.removeprefix(f"{entry}.")) for ref in targets]


def _inner_refs(record: Snapshot, entry: str, typed: str) -> list[str]:
    """The items and sections of an entry whose names start as typed."""
    if entry not in record.outlines:
        return []
    inner = [ref for ref in contents(record, entry) if ref != entry]
    return [ref for ref in inner if _starts_with(ids.name_of(ref), typed)]


def _by_inner_name(record: Snapshot, refs: list[str]) -> list[Offer]:
    return [_offer(record, ref, ids.name_of(ref)) for ref in refs]


def _starts_with(text: str, typed: str) -> bool:
    return text.lower().startswith(typed.lower())


def _offer(record: Snapshot, ref: str, text: str) -> Offer:
    marks = "".join(f"[{mark}] " for mark in marks_shown(record, ref))
    label = record.label(ref)
    description = gist(record, ref)
    if label != description:
        description = f"{label} · {description}"
    return Offer(text, marks + shorten(description, 160))
