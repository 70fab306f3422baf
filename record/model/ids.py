"""Ids of entries, items and sections, and references to them."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterable

from record.model.kinds import ENTRY_KINDS, ITEM_KINDS, ROW, ItemKind

# The prefixes of a record's kinds of entry.
Prefixes = tuple[str, ...]
BUILT_IN: Prefixes = tuple(kind.prefix for kind in ENTRY_KINDS)
SLUG = r"[a-z0-9]{1,64}(?:-[a-z0-9]{1,64}){0,8}"
ID_LENGTH = 100
LETTERS = "".join(kind.letter for kind in ITEM_KINDS)

_ITEM = re.compile(rf"([{LETTERS}])0*(\d{{1,9}})", re.I | re.A)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@functools.lru_cache(maxsize=8)
def _entry_pattern(prefixes: Prefixes) -> re.Pattern[str]:
    return re.compile(rf"(?:([a-z][a-z0-9]*)-)??({'|'.join(prefixes)})-({SLUG})", re.I | re.A)


def entry_id(text: str, prefixes: Prefixes = BUILT_IN, *, remote: bool = False) -> str | None:
    """The standard spelling of an entry's id, or None if the text is not one."""
    match = _entry_pattern(prefixes).fullmatch(text.strip())
    if not match or (match[1] and not remote) or len(match[0]) > ID_LENGTH:
        return None
    name = (match[3].lstrip("0") or "0") if match[3].isdigit() else match[3].lower()
    local = f"{match[2].upper()}-{name}"
    return f"{match[1].upper()}-{local}" if match[1] else local


@functools.lru_cache(maxsize=1024)
def item_id(text: str) -> str | None:
    match = _ITEM.fullmatch(text.strip())
    return match[1].upper() + match[2] if match else None


def row_id(text: str, prefixes: Prefixes = BUILT_IN) -> str | None:
    """A row may be named `12`, `row 12` or `ROW-12`."""
    text = text.strip()
    return entry_id(text, prefixes, remote=True) or entry_id(
        f"{ROW.prefix}-" + re.sub(r"(?i)^row\s+", "", text)
    )


@functools.lru_cache(maxsize=4096)
def heading_slug(heading: str) -> str:
    return _NOT_ALPHANUMERIC.sub("-", unicodedata.normalize("NFC", heading).lower()).strip("-")


def section_name(heading: str, taken: Collection[str]) -> str:
    """`taken` holds the entry's field names and item ids."""
    name = heading_slug(heading) or "section"
    return f"section-{name}" if name in taken or name.upper() in taken else name


@functools.lru_cache(maxsize=4096)
def reference(text: str, prefixes: Prefixes = BUILT_IN) -> str | None:
    """The standard spelling of `NOTE-4`, `NOTE-4.C1`, `NOTE-4.key-insight` or `C1`."""
    head, *rest = re.split(r"[.\s]+", text.strip(), maxsplit=1)
    entry = entry_id(head, prefixes, remote=True)
    if not rest:
        return entry or item_id(head)
    if (
        not entry
        or re.search(rf"[,;.]|(?:{'|'.join(prefixes)})-", rest[0])
        or not heading_slug(rest[0])
    ):
        return None
    return f"{entry}.{item_id(rest[0]) or heading_slug(rest[0])}"


def whole(ref: str, owner: str) -> str:
    """`C1`, written in `owner`'s file, as a whole id."""
    return ref if "-" in ref else f"{owner}.{ref}"


def within(entry: str, name: str) -> str:
    """The whole id of an item or section; with no name, of the entry."""
    return f"{entry}.{name}" if name else entry


def entry_of(ref: str) -> str:
    return ref.partition(".")[0]


def name_of(ref: str) -> str:
    return ref.partition(".")[2]


def is_remote(ref: str) -> bool:
    """In the standard spelling, only another record's id has a second prefix."""
    return ref.partition("-")[2][:1].isupper()


def prefix_of(ref: str) -> str:
    """The prefix of its kind, here or in another record."""
    return ref.split("-", 2)[is_remote(ref)]


@functools.lru_cache(maxsize=1 << 14)
def sort_key(ref: str) -> tuple[str, bool, int, str, str, int, str]:
    """Orders LIT-9 before LIT-10, numbers before slugs, and C9 before C10."""
    entry, _, name = ref.partition(".")
    prefix, _, tail = entry.partition("-")
    slug = not tail.isdigit()
    return prefix, slug, 0 if slug else len(tail), tail, name[:1], len(name), name


def item_number(name: str) -> int:
    return int(name[1:])


def next_item_id(kind: ItemKind, taken: Iterable[str]) -> str:
    numbers = (item_number(name) for name in taken if name.startswith(kind.letter))
    return f"{kind.letter}{max(numbers, default=0) + 1}"
