"""What may be typed at the cursor: keys, fixed words, ids and citation keys."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from record.analysis.dependencies import contents
from record.engine.snapshot import Snapshot
from record.frontends.lsp.cursor import Cursor, entry_at, row_beside, slot_at
from record.model import ids
from record.model.kinds import PART, WORK
from record.model.traits import PLACE
from record.search.hits import marks_shown
from record.search.passages import Filters
from record.search.words import search
from record.text.plain import shorten
from record.views.log import gist
from record.views.work import citation_key

MOST = 30
_WORD = re.compile(r"[\w.-]*$")
_ELEMENT = re.compile(r"(?:.*(?:[\[,]|:\s)|\s*-)?\s*(.*)$")
_CITING = re.compile(
    r"(?:\\[A-Za-z]*[Cc]ite[A-Za-z]*\*?(?:\[[^\]]*\])*\{(?:[^{}]*,)?\s*([^{},]*)|(?<!\w)@([\w:.-]*))$"
)


class Offer(NamedTuple):
    text: str
    detail: str


class Offers(NamedTuple):
    # What has been typed so far, which an offer replaces.
    typed: str
    offers: list[Offer]


def in_an_entry(record: Snapshot, cursor: Cursor) -> Offers:
    model, spec, is_a_value = slot_at(record, cursor)
    entry, word = entry_at(record, cursor), _WORD.findall(cursor.before)[0].lstrip("-")
    if model and not is_a_value:
        keys = (Offer(f"{name}: ", one.description) for name, one in model.fields().items())
        return Offers(word, [one for one in keys if one.text.startswith(word)])
    if spec and (spec.choices or spec.is_flag):
        choices = spec.choices or ("true", "false")
        return Offers(
            word,
            [
                Offer(one, spec.description)
                for one in choices
                if one.lower().startswith(word.lower())
            ],
        )
    if spec and (spec.has(PLACE) or spec.name == "part"):
        holder = entry if spec.has(PLACE) else row_beside(record, cursor)
        inner = contents(record, holder)[1:] if holder in record.outlines and holder else []
        wanted = (ref for ref in inner if spec.has(PLACE) or PART.names(ref))
        return Offers(
            word,
            [
                _offer(record, ref, ids.name_of(ref))
                for ref in wanted
                if _starts(ids.name_of(ref), word)
            ],
        )
    if spec and (link := spec.link):
        typed = _ELEMENT.findall(cursor.before)[0]
        own = contents(record, entry)[1:] if entry in record.outlines else []
        near = [ref for ref in own if _starts(ids.name_of(ref), typed)]
        found = matching(
            record, typed, lambda ref: record.registry.fits(link, ref) and ref != entry, near
        )
        return Offers(typed, [_offer(record, ref, ref.removeprefix(f"{entry}.")) for ref in found])
    if word.upper().startswith(tuple(f"{prefix}-" for prefix in record.registry.prefixes)):
        return Offers(word, [_offer(record, ref, ref) for ref in matching(record, word, bool)])
    return Offers(word, [])


def in_a_manuscript(record: Snapshot, cursor: Cursor) -> Offers:
    if not (citing := _CITING.search(cursor.before)):
        return Offers("", [])
    typed = citing[1] or citing[2] or ""
    by_key = [work.id for work in record.works() if any(_starts(key, typed) for key in work.keys)]
    found = matching(record, typed, WORK.names, by_key)
    return Offers(typed, [_offer(record, work, citation_key(record, work)) for work in found])


def matching(
    record: Snapshot, typed: str, fits: Callable[[str], bool], first: Sequence[str] = ()
) -> list[str]:
    """By the start of an id, and then by any words of a title, an author or a statement."""

    def by_id() -> Iterator[str]:
        if "." in typed and (
            entry := record.resolve(
                ids.entry_id(ids.entry_of(typed), record.registry.prefixes) or ""
            )
        ):
            yield from (
                ref
                for ref in contents(record, entry)[1:]
                if _starts(ids.name_of(ref), ids.name_of(typed))
            )
        yield from (
            one.id
            for one in record.all_entries()
            if _starts(one.id, typed) or one.id.endswith(f"-{typed}")
        )

    def by_words() -> Iterator[str]:
        # "LIT-vale" is how words are asked for within prose.
        prefix, dash, rest = typed.partition("-")
        kind = prefix.upper() if dash and prefix.upper() in record.registry.prefixes else ""
        asked = rest if kind else typed
        for hit in (
            search(record, asked, Filters([], [], []), 4 * MOST)
            if asked[2:] and "." not in typed
            else ()
        ):
            named = (
                ref
                for ref in (hit.id, ids.entry_of(hit.id), hit.work)
                if ref and ref.startswith(kind)
            )
            yield from islice(filter(fits, named), 1)

    return list(dict.fromkeys(islice(filter(fits, chain(first, by_id(), by_words())), MOST)))


def _starts(text: str, typed: str) -> bool:
    return text.lower().startswith(typed.lower())


def _offer(record: Snapshot, ref: str, text: str) -> Offer:
    flags = "".join(f"[{mark}] " for mark in marks_shown(record, ref))
    return Offer(
        text,
        flags + shorten(" · ".join(dict.fromkeys([record.label(ref), gist(record, ref)])), 160),
    )
