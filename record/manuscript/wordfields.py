"""What the code of a field in a Word file cites.

Zotero writes `ADDIN ZOTERO_ITEM CSL_CITATION {…}`, and Mendeley Desktop `ADDIN CSL_CITATION {…}`.
The Word files of `record render` have `ADDIN RECORD_CITE`, and then keys.
"""

import json
import re
from typing import Any

from record.formats.citation import Citation
from record.formats.csl import date_of, from_csl
from record.manuscript.marks import Mark, MarkKind
from record.text.plain import as_list, as_text, collapse, join_filled, shorten

_CSL_CITATION = re.compile(r"\s*(?:ADDIN\s+)?(?:ZOTERO_ITEM|CSL_CITATION)[^{]*")
_OUR_CITATION = re.compile(r"\s*ADDIN\s+RECORD_CITE\s")
_BIBLIOGRAPHY = re.compile(r"(?i)[^{<]{0,60}?(?:_BIBL|BIBLIOGRAPHY|REFLIST|\.BIB\b)")
_USE_ZOTERO = "only Zotero's and Mendeley Desktop's are read"
_DAMAGED = "damaged; in Word, insert each again with Zotero"
# The start of a code, or of a content control's tag, and why such a citation cannot be read.
_UNREADABLE = {
    r"ADDIN\s+EN\.CITE": f"made by EndNote; {_USE_ZOTERO}",
    r"MENDELEY_CITATION": f"made by Mendeley Cite; {_USE_ZOTERO}",
    r"CITATION\s": f"made by Word's own Insert Citation; {_USE_ZOTERO}",
    r"(?:ADDIN\s+)?ZOTERO_": _DAMAGED,
    r"ADDIN\s|Citavi|Paperpile": f"made by another program; {_USE_ZOTERO}",
}
# In a message, what a field prints and an item's title are cut to so many characters.
_LONGEST_SHOWN = 60
_LONGEST_TITLE = 100


def is_bibliography(code: str) -> bool:
    # A key may hold any word, such as “bibliography”.
    if _OUR_CITATION.match(code):
        return False
    return bool(_BIBLIOGRAPHY.match(code)) and not code.lstrip().startswith("HYPERLINK")


def marks_of_field(code: str, shown: str, offset: int) -> list[Mark]:
    """`shown` is the text that the field prints. There are no marks if it is no citation."""
    if ours := _OUR_CITATION.match(code):
        return [Mark(offset, key, MarkKind.KEY) for key in code[ours.end() :].split()]
    if is_bibliography(code):
        return []
    start = _CSL_CITATION.match(code)
    if start:
        items = _items_in(code[start.end() :])
        if items:
            return [Mark(offset, _label(item, shown), MarkKind.KEY, item=item) for item in items]
        return [_unreadable(offset, shown, _DAMAGED)]
    for pattern, reason in _UNREADABLE.items():
        if re.match(pattern, code.lstrip()):
            return [_unreadable(offset, shown, reason)]
    return []


def _unreadable(offset: int, shown: str, reason: str) -> Mark:
    return Mark(offset, shorten(shown, _LONGEST_SHOWN), MarkKind.UNREADABLE, reason)


def _items_in(text: str) -> list[dict[str, Any]]:
    """LibreOffice puts some random letters after the JSON."""
    try:
        citation, _ = json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError):
        return []
    items = citation.get("citationItems")
    if isinstance(items, list) and all(isinstance(item, dict) for item in items):
        return items
    return []


def addresses_of(item: dict[str, Any]) -> list[str]:
    """An item that was merged with others in Zotero has several. Old files have `uri`."""
    addresses = item.get("uris") or item.get("uri") or []
    if isinstance(addresses, list):
        return [as_text(address) for address in addresses]
    return [as_text(addresses)]


def fields_of(item: dict[str, Any]) -> dict[str, Any]:
    """The fields that a work would have, if the item were imported."""
    data = item.get("itemData")
    if not isinstance(data, dict):
        return {}
    return from_csl(data, Citation("", 1)).tidy().fields


def _label(item: dict[str, Any], shown: str) -> str:
    """Such as: Vale 2019, “Water in moss”."""
    data = item.get("itemData")
    if not isinstance(data, dict):
        return collapse(shown)
    authors = as_list(data.get("author"))
    name = ""
    if isinstance(authors, list) and authors and isinstance(authors[0], dict):
        name = as_text(authors[0].get("family") or authors[0].get("literal"))
    name_and_year = join_filled(" ", name, date_of(data.get("issued", ""))[:4])
    title = shorten(as_text(data.get("title")), _LONGEST_TITLE)
    if not title:
        return name_and_year or collapse(shown)
    return join_filled(", ", name_and_year, f"“{title}”")
