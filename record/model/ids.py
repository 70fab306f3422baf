"""Ids of entries, items and sections, and references to them."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterable

KINDS = {"LIT": "work", "NOTE": "note", "ROW": "row"}
PREFIXES = {kind: prefix for prefix, kind in KINDS.items()}
FOLDERS = {"work": "notes/works", "note": "notes/readings", "row": "notes/rows"}
ITEM_LISTS = {"C": "claims", "B": "bearings", "E": "errata", "P": "parts", "N": "notices", "K": "corrections"}
ITEM_KINDS = {"C": "claim", "B": "bearing", "E": "erratum", "P": "part", "N": "notice", "K": "correction"}
ITEM_LETTERS = {"work": "NK", "note": "CBEK", "row": "PK"}
SLUG = r"[a-z0-9]{1,64}(?:-[a-z0-9]{1,64}){0,8}"
ID_LENGTH = 100

_ENTRY = re.compile(rf"(?:([a-z][a-z0-9]*)-)??(lit|note|row)-({SLUG})", re.I | re.A)
_ITEM = re.compile(r"([CBEPNK])0*(\d{1,9})", re.I | re.A)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def entry_id(text: str, *, remote: bool = False) -> str | None:
    """The standard spelling of an entry's id, or None if the text is not one."""
    match = _ENTRY.fullmatch(text.strip())
    if not match or (match[1] and not remote) or len(match[0]) > ID_LENGTH:
        return None
    name = (match[3].lstrip("0") or "0") if match[3].isdigit() else match[3].lower()
    local = f"{match[2].upper()}-{name}"
    return f"{match[1].upper()}-{local}" if match[1] else local


def item_id(text: str) -> str | None:
    match = _ITEM.fullmatch(text.strip())
    return match[1].upper() + match[2] if match else None


def row_id(text: str) -> str | None:
    """A row may be named `12`, `row 12` or `ROW-12`."""
    text = text.strip()
    return entry_id(text, remote=True) or entry_id("ROW-" + re.sub(r"(?i)^row\s+", "", text))


@functools.lru_cache(maxsize=4096)
def heading_slug(heading: str) -> str:
    return _NOT_ALPHANUMERIC.sub("-", unicodedata.normalize("NFC", heading).lower()).strip("-")


def section_name(heading: str, taken: Collection[str]) -> str:
    """`taken` holds the entry's field names and item ids."""
    name = heading_slug(heading) or "section"
    return f"section-{name}" if name in taken or name.upper() in taken else name


@functools.lru_cache(maxsize=4096)
def reference(text: str) -> str | None:
    """The standard spelling of `NOTE-4`, `NOTE-4.C1`, `NOTE-4.key-insight` or `C1`."""
    head, *rest = re.split(r"[.\s]+", text.strip(), maxsplit=1)
    entry = entry_id(head, remote=True)
    if not rest:
        return entry or item_id(head)
    if not entry or re.search(r"[,;.]|(?:LIT|NOTE|ROW)-", rest[0]) or not heading_slug(rest[0]):
        return None
    return f"{entry}.{item_id(rest[0]) or heading_slug(rest[0])}"


def whole(ref: str, owner: str) -> str:
    """`C1`, written in `owner`'s file, as a whole id."""
    return ref if "-" in ref else f"{owner}.{ref}"


def entry_of(ref: str) -> str:
    return ref.partition(".")[0]


def name_of(ref: str) -> str:
    return ref.partition(".")[2]


def is_remote(ref: str) -> bool:
    return not ref.startswith(("LIT-", "NOTE-", "ROW-"))


def kind_of(ref: str) -> str:
    """What a whole id names: work, note, row, claim, bearing, …, or section."""
    entry, _, name = ref.partition(".")
    if name:
        return ITEM_KINDS.get(name[0], "section")
    prefix, _, rest = entry.partition("-")
    return KINDS.get(prefix) or KINDS.get(rest.partition("-")[0], "")


def sort_key(ref: str) -> tuple[str, bool, int, str, str, int, str]:
    """Orders LIT-9 before LIT-10, numbers before slugs, and C9 before C10."""
    entry, _, name = ref.partition(".")
    prefix, _, tail = entry.partition("-")
    slug = not tail.isdigit()
    return prefix, slug, 0 if slug else len(tail), tail, name[:1], len(name), name


def next_item_id(letter: str, taken: Iterable[str]) -> str:
    return f"{letter}{max((int(name[1:]) for name in taken if name[0] == letter), default=0) + 1}"


def default_path(entry: str) -> str:
    return f"{FOLDERS[kind_of(entry)]}/{entry}.yaml"
