"""The terms under which the link index lists an outline.

Each function is one index: it gives the terms of one outline, and `Snapshot.having` or
`Snapshot.naming` then finds every outline that gave a term. Entries are named as they are written,
so a term may be an alias.
"""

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

# The relations by which one work casts doubt on another. They are shown, but challenge nothing.
CONTESTING = ("corrects", "disputes")

# The terms that `holding` gives, each for an entry that has such a thing or is such a thing.
ALIASES = "aliases"
ALLOWANCES = "allowances"
CHANGES = "changes"
DAMAGE = "damage"
DRAFT = "draft"
FINDINGS = "findings"
EDITS_AFTER_SIGNING = "edits after signing"
QUOTES = "quotes"
RETIREMENT = "retirement"

# A numbered id in its standard spelling, which can name only one entry.
_PLAIN_ID = re.compile(r"[A-Z]+-[1-9]\d*")


def prefix(outline: Outline) -> tuple[str]:
    """The prefix of its kind."""
    return (outline.id.partition("-")[0],)


def holding(outline: Outline) -> list[str]:
    """Which of the uncommon things it has, so that a rule need not look through every entry."""
    has = {
        ALIASES: outline.aliases,
        ALLOWANCES: outline.allow,
        CHANGES: outline.has_changes,
        DAMAGE: outline.damaged,
        DRAFT: outline.draft,
        EDITS_AFTER_SIGNING: _differs_from_a_signoff(outline),
        FINDINGS: outline.findings,
        QUOTES: _has_a_quote(outline),
        RETIREMENT: outline.retired,
    }
    return [term for term, value in has.items() if value]


def _differs_from_a_signoff(outline: Outline) -> bool:
    return any(signoff.reworded or signoff.respelled for signoff in outline.signoffs)


def _has_a_quote(outline: Outline) -> bool:
    items = outline.items.values()
    return any(isinstance(item, ClaimOutline) and item.quote_checksum for item in items)


def linked_entries(outline: Outline) -> list[str]:
    """The entries in which its link fields name something."""
    entries = []
    for _, references in outline.holders():
        for refs in references.values():
            for ref in refs:
                entries.append(ref.partition(".")[0])
    return entries


def formerly_linked_entries(outline: Outline) -> list[str]:
    """The entries in which its link fields named something before a correction."""
    entries: list[str] = []
    for former in outline.former_holders():
        for refs in former.references.values():
            entries += map(ids.entry_of, refs)
    return entries


def mentioned_entries(outline: Outline) -> list[str]:
    """The entries that its prose may mention."""
    entries = []
    for mention in outline.mentions:
        entries += possible_names(mention)
    return entries


def possible_names(mention: str) -> list[str]:
    """The ids of the entries that a mention could name. `LIT-7-style` could name LIT-7."""
    if _PLAIN_ID.fullmatch(mention):
        return [mention]
    if "-" not in mention:
        return [ids.row_id(mention) or ""]

    entry_part = re.split("[. ]", mention)[0]
    kind_prefix, *words = entry_part.split("-")
    without_zeros = words[0].lstrip("0") or "0"
    names = [f"{kind_prefix}-{without_zeros}"]
    name = kind_prefix
    for word in words:
        name = f"{name}-{word}"
        names.append(name)
    return names


def reviewed_entries(outline: Outline) -> list[str]:
    """The entries that hold the challenges which it has reviewed."""
    return [ids.entry_of(review.of) for review in outline.reviews]


def answered_entries(outline: Outline) -> list[str]:
    """The entries that it answers, by a review or by giving one as a correction's source."""
    entries = reviewed_entries(outline)
    for _, correction in outline.corrections():
        if correction.source:
            entries.append(ids.entry_of(correction.source))
    return entries


def challenged_entries(outline: Outline) -> tuple[str, ...]:
    """The entries in which its challenging links name something, or once did."""
    return outline.challenged_entries


def contested_works(outline: Outline) -> list[str]:
    """The works that this work corrects or disputes."""
    works: list[str] = []
    if WORK.names(outline.id):
        for relation in CONTESTING:
            works += outline.references.get(relation, ())
    return works


def judged_rows(outline: Outline) -> list[str]:
    """The rows that its bearings name."""
    return [ids.entry_of(bearing.subject) for _, bearing in outline.items_of_type(BearingOutline)]


def read_works(outline: Outline) -> tuple[str, ...]:
    """The work that this note is a reading of."""
    if isinstance(outline, NoteOutline):
        return (outline.work,)
    return ()


def named_by_rows(outline: Outline) -> list[str]:
    """The entries that this row links to."""
    if isinstance(outline, RowOutline):
        return linked_entries(outline)
    return []


def touched_by_damage(outline: Outline) -> list[str]:
    """The rows and works whose audit cannot be trusted, because this file is damaged."""
    if outline.damaged:
        return audited_with(outline)
    return []


def audited_with(outline: Outline) -> list[str]:
    """The entries whose audit depends on what this one says."""
    if WORK.names(outline.id):
        return [outline.id]
    return [outline.id, *outline.touches, *judged_rows(outline), *read_works(outline)]


def days_of_corrections(outline: Outline) -> list[str]:
    return [correction.date for _, correction in outline.corrections()]


def citation_keys(outline: Outline) -> list[str]:
    """A work's keys in lower case, since BibTeX ignores the case of a key."""
    if isinstance(outline, WorkOutline):
        return [key.lower() for key in outline.keys]
    return []


def duplicate_keys(outline: Outline) -> dict[str, str]:
    """What two entries for one work would share, each with the words for it in a message."""
    if not isinstance(outline, WorkOutline):
        return {}
    signs = {sign: sign for sign in identities(outline.doi, outline.arxiv)}
    if outline.title_key and outline.published:
        year = outline.published[:4]
        signs[f"{outline.title_key} {year}"] = "title and year"
    return signs


# The cached index has all of these, so that any command can bring it up to date for any other.
ALL: tuple[Terms, ...] = (
    prefix,
    holding,
    linked_entries,
    formerly_linked_entries,
    mentioned_entries,
    reviewed_entries,
    answered_entries,
    challenged_entries,
    contested_works,
    judged_rows,
    read_works,
    named_by_rows,
    touched_by_damage,
    days_of_corrections,
    citation_keys,
    duplicate_keys,
)
