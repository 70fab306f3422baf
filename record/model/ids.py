"""Ids of entries, items and sections, and references to them.

A *whole id* is an entry's id, perhaps followed by a dot and the name of an item or section in it:
`NOTE-4`, `NOTE-4.C1`, `NOTE-4.key-insight`. An id in another record starts with that record's
prefix, as in `ANTH-LIT-7`.
"""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterable

from record.model.kinds import ENTRY_KINDS, ITEM_KINDS, ROW, ItemKind

# The prefixes of a record's kinds of entry.
Prefixes = tuple[str, ...]
# What `sort_key` gives.
SortKey = tuple[str, bool, int, str, str, int, str]

# The prefixes in a record that declares no kinds of its own.
BUILT_IN: Prefixes = tuple(kind.prefix for kind in ENTRY_KINDS)
# A pattern for what follows an entry's prefix: a number, or words joined by hyphens.
SLUG = r"[a-z0-9]{1,64}(?:-[a-z0-9]{1,64}){0,8}"
# The most characters in an entry's id, which also names its file.
ID_LENGTH = 100
# The letters with which the ids of items start.
LETTERS = "".join(kind.letter for kind in ITEM_KINDS)

_ITEM = re.compile(rf"(?P<letter>[{LETTERS}])0*(?P<number>\d{{1,9}})", re.IGNORECASE | re.ASCII)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@functools.lru_cache(maxsize=8)
def _entry_pattern(prefixes: Prefixes) -> re.Pattern[str]:
    any_prefix = "|".join(prefixes)
    pattern = rf"(?:([a-z][a-z0-9]*)-)??({any_prefix})-({SLUG})"
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


def entry_id(text: str, prefixes: Prefixes = BUILT_IN, *, remote: bool = False) -> str | None:
    """The standard spelling of an entry's id, or None if the text is not one.

    With `remote`, it may be the id of an entry in another record.
    """
    text = text.strip()
    match = _entry_pattern(prefixes).fullmatch(text)
    if not match or len(text) > ID_LENGTH:
        return None
    other_record, prefix, slug = match.groups()
    if slug.isdigit():
        slug = str(int(slug))
    local_id = f"{prefix.upper()}-{slug.lower()}"
    if not other_record:
        return local_id
    if not remote:
        return None
    return f"{other_record.upper()}-{local_id}"


@functools.lru_cache(maxsize=1024)
def item_id(text: str) -> str | None:
    """The standard spelling of an item's id, such as C1, or None if the text is not one."""
    match = _ITEM.fullmatch(text.strip())
    if not match:
        return None
    return match["letter"].upper() + match["number"]


def row_id(text: str, prefixes: Prefixes = BUILT_IN) -> str | None:
    """Like `entry_id`, but `12` and `row 12` are also taken for ROW-12."""
    text = text.strip()
    spelled_out = entry_id(text, prefixes, remote=True)
    if spelled_out:
        return spelled_out
    slug = re.sub(r"(?i)^row\s+", "", text)
    return entry_id(f"{ROW.prefix}-{slug}")


@functools.lru_cache(maxsize=4096)
def heading_slug(heading: str) -> str:
    """`Key insight!` as `key-insight`."""
    lowered = unicodedata.normalize("NFC", heading).lower()
    return _NOT_ALPHANUMERIC.sub("-", lowered).strip("-")


def section_name(heading: str, taken: Collection[str]) -> str:
    """The name by which a section is referred to. `taken` has the field names and item ids."""
    name = heading_slug(heading) or "section"
    if name in taken or name.upper() in taken:
        return f"section-{name}"
    return name


@functools.lru_cache(maxsize=4096)
def reference(text: str, prefixes: Prefixes = BUILT_IN) -> str | None:
    """The standard spelling of `NOTE-4`, `NOTE-4.C1`, `NOTE-4.key-insight` or `C1`, or None."""
    pieces = re.split(r"[.\s]+", text.strip(), maxsplit=1)
    entry = entry_id(pieces[0], prefixes, remote=True)
    if len(pieces) == 1:
        return entry or item_id(pieces[0])

    name = pieces[1]
    if not entry or _looks_like_more_references(name, prefixes) or not heading_slug(name):
        return None
    return f"{entry}.{item_id(name) or heading_slug(name)}"


def _looks_like_more_references(name: str, prefixes: Prefixes) -> bool:
    """In `LIT-1 LIT-2` or `NOTE-4.C1, C2`, what follows the first id is no section's heading."""
    any_prefix = "|".join(prefixes)
    return re.search(rf"[,;.]|(?:{any_prefix})-", name) is not None


def whole(ref: str, owner: str) -> str:
    """A reference that is written in `owner`'s file, such as `C1`, as a whole id."""
    if "-" in ref:
        return ref
    return f"{owner}.{ref}"


def within(entry: str, name: str) -> str:
    """The whole id of an item or section. With an empty name, that of the entry itself."""
    if not name:
        return entry
    return f"{entry}.{name}"


def entry_of(ref: str) -> str:
    return ref.partition(".")[0]


def name_of(ref: str) -> str:
    """The item's id or section's name in a whole id. Empty for an entry."""
    return ref.partition(".")[2]


def is_remote(ref: str) -> bool:
    """Whether an id in the standard spelling has a second prefix, and so is in another record."""
    after_first_prefix = ref.partition("-")[2]
    return after_first_prefix[:1].isupper()


def prefix_of(ref: str) -> str:
    """The prefix of its kind, whether it is in this record or in another."""
    first, _, rest = ref.partition("-")
    if is_remote(ref):
        return rest.partition("-")[0]
    return first


@functools.lru_cache(maxsize=16384)
def sort_key(ref: str) -> SortKey:
    """Puts LIT-9 before LIT-10, numbers before slugs, and C9 before C10."""
    entry, _, name = ref.partition(".")
    prefix, _, slug = entry.partition("-")
    is_number = slug.isdigit()
    # Numbers have no leading zeros, so the shorter of two is the smaller.
    digits = len(slug) if is_number else 0
    return prefix, not is_number, digits, slug, name[:1], len(name), name


def item_number(name: str) -> int:
    return int(name[1:])


def next_item_id(kind: ItemKind, taken: Iterable[str]) -> str:
    """The id after the highest of this kind. Gaps are not filled."""
    numbers = [item_number(name) for name in taken if name.startswith(kind.letter)]
    highest = max(numbers, default=0)
    return f"{kind.letter}{highest + 1}"
