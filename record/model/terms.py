"""The terms under which the link index lists an outline. Each function is one index."""

import re
from collections.abc import Callable, Iterable

from record.model import ids
from record.model.identifiers import identities
from record.model.kinds import WORK
from record.model.outline import (
    BearingOutline,
    ClaimOutline,
    NoteOutline,
    Outline,
    RowOutline,
    WorkOutline,
)

Terms = Callable[[Outline], Iterable[str]]
# The relations by which one work casts doubt on another.
CONTESTING = ("corrects", "disputes")
# The terms of `holding`.
ALIASES, ALLOWANCES, CHANGES, DAMAGE, DRAFT = "aliases", "allowances", "changes", "damage", "draft"
FINDINGS, QUOTES, RETIREMENT = "findings", "quotes", "retirement"
_PLAIN_ID = re.compile(r"[A-Z]+-[1-9]\d*")


def prefix(outline: Outline) -> tuple[str]:
    return (outline.id.partition("-")[0],)


def holding(outline: Outline) -> list[str]:
    """The things that few entries have."""
    has = {
        ALIASES: outline.aliases,
        ALLOWANCES: outline.allow,
        CHANGES: outline.has_changes,
        DAMAGE: outline.damaged,
        DRAFT: outline.draft,
        FINDINGS: outline.findings,
        QUOTES: [
            one for one in outline.items.values() if isinstance(one, ClaimOutline) and one.has_quote
        ],
        RETIREMENT: outline.retired,
    }
    return [term for term, value in has.items() if value]


def linked_entries(outline: Outline) -> list[str]:
    holders = (outline, *outline.items.values())
    return [
        ref.partition(".")[0] for one in holders for refs in one.references.values() for ref in refs
    ]


def formerly_linked_entries(outline: Outline) -> list[str]:
    if not outline.has_changes:
        return []
    return [
        ids.entry_of(ref)
        for _, held, _ in outline.former_holders()
        for refs in held.values()
        for ref in refs
    ]


def mentioned_entries(outline: Outline) -> list[str]:
    return [name for mention in outline.mentions for name in possible_names(mention)]


def possible_names(mention: str) -> list[str]:
    """Of the entries that it could name."""
    if _PLAIN_ID.fullmatch(mention):
        return [mention]
    if "-" not in mention:
        return [ids.row_id(mention) or ""]
    start, *words = re.split("[. ]", mention)[0].split("-")
    shorter = ("-".join([start, *words[:length]]) for length in range(1, len(words) + 1))
    return [f"{start}-{words[0].lstrip('0') or '0'}", *shorter]


def reviewed_entries(outline: Outline) -> list[str]:
    return [ids.entry_of(review.of) for review in outline.reviews]


def answered_entries(outline: Outline) -> list[str]:
    """By a review, or as the source of a correction."""
    if not outline.has_changes and not outline.reviews:
        return []
    sources = (correction.source for _, correction in outline.corrections())
    return [
        ids.entry_of(ref) for ref in (*(review.of for review in outline.reviews), *sources) if ref
    ]


def opposed_entries(outline: Outline) -> list[str]:
    """Those in which it disputes or supersedes something, or once did."""
    if not outline.has_changes:
        return []
    fields = ("disputes", "supersedes")
    return [
        ids.entry_of(ref)
        for _, held, _ in outline.ever_held()
        for one in fields
        for ref in held.get(one, ())
    ]


def contested_works(outline: Outline) -> list[str]:
    return [
        ref
        for relation in CONTESTING
        for ref in outline.references.get(relation, ())
        if WORK.names(outline.id)
    ]


def judged_rows(outline: Outline) -> list[str]:
    return [
        ids.entry_of(one.subject)
        for one in outline.items.values()
        if isinstance(one, BearingOutline)
    ]


def read_works(outline: Outline) -> tuple[str, ...]:
    return (outline.work,) if isinstance(outline, NoteOutline) else ()


def named_by_rows(outline: Outline) -> list[str]:
    return linked_entries(outline) if isinstance(outline, RowOutline) else []


def touched_by_damage(outline: Outline) -> list[str]:
    """The rows and works whose audit a damaged file has a say in."""
    return audited_with(outline) if outline.damaged else []


def audited_with(outline: Outline) -> list[str]:
    if WORK.names(outline.id):
        return [outline.id]
    return [outline.id, *outline.touches, *judged_rows(outline), *read_works(outline)]


def days_of_corrections(outline: Outline) -> list[str]:
    return (
        [correction.date for _, correction in outline.corrections()] if outline.has_changes else []
    )


def citation_keys(outline: Outline) -> list[str]:
    """BibTeX takes keys that differ only in case for the same."""
    return [key.lower() for key in outline.keys] if isinstance(outline, WorkOutline) else []


def signs_of(outline: Outline) -> dict[str, str]:
    """What two entries for one work would share, each with its name in a message."""
    if not isinstance(outline, WorkOutline):
        return {}
    signs = {sign: sign for sign in identities(outline.doi, outline.arxiv)}
    if outline.title_key and outline.published:
        signs[f"{outline.title_key} {outline.published[:4]}"] = "title and year"
    return signs


# An index that is kept between runs has them all, so that any command can bring it up to date for any other.
ALL: tuple[Terms, ...] = (
    prefix, holding, linked_entries, formerly_linked_entries, mentioned_entries, reviewed_entries, answered_entries,
    opposed_entries, contested_works, judged_rows, read_works, named_by_rows, touched_by_damage, days_of_corrections,
    citation_keys, signs_of,
)  # fmt: skip
