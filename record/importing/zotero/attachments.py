"""Where an attachment's file is, and the highlights that Zotero keeps for it."""

import contextlib
import functools
import json
import os
import re
import sqlite3
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from record.papers.highlights import Highlight
from record.text.plain import collapse

# A stored file is in a folder that is named by the attachment's key.
_STORED = "storage:"
# A linked file may be given from a base folder, which is among Zotero's preferences.
_RELATIVE = "attachments:"
_BASE_FOLDER = re.compile(r'user_pref\("extensions\.zotero\.baseAttachmentPath", *(".*")\);')
# The preferences of each profile, from the home folder, on Linux, macOS and Windows.
_PREFERENCES = (
    ".zotero/zotero/*/prefs.js",
    "Library/Application Support/Zotero/Profiles/*/prefs.js",
    "AppData/Roaming/Zotero/Zotero/Profiles/*/prefs.js",
)
# The types of annotation that cover words: a highlight and an underlining.
_MARKS_TEXT = (1, 5)
# The only markup that an annotation can hold.
_STYLED = re.compile(r"</?[ib]>")
_RAISED_OR_LOWERED = re.compile(r"<(sup|sub)>(.*?)</\1>")
_SIGNS = "0123456789+-−=()"
_IN_POSITION = {
    "sup": str.maketrans(_SIGNS + "in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁱⁿ"),
    "sub": str.maketrans(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}

_ATTACHMENTS = """
    SELECT itemID, parentItemID, key, path, contentType = 'application/pdf'
    FROM itemAttachments JOIN items USING (itemID)
    WHERE path IS NOT NULL AND itemID NOT IN (SELECT itemID FROM deletedItems)
    ORDER BY dateAdded, itemID
"""
# In a group, the last column is true for what another member marked.
_ANNOTATIONS = """
    SELECT parentItemID, type, coalesce(text, ''), coalesce(comment, ''), pageLabel, sortIndex,
        createdByUserID != (SELECT value FROM settings WHERE setting = 'account' AND key = 'userID')
    FROM itemAnnotations LEFT JOIN groupItems USING (itemID)
    WHERE itemID NOT IN (SELECT itemID FROM deletedItems)
    ORDER BY sortIndex
"""
# An annotation in a PDF is sorted by the index of its page, and of its first character there.
_PLACE_IN_A_PDF = re.compile(r"(\d{5})\|(\d{6})\|")


class Attachment(NamedTuple):
    item: int
    # None for a file that stands alone in the library.
    parent: int | None
    is_pdf: bool
    # As Zotero has it, for a message.
    name: str
    # None if the file is not on this machine.
    path: Path | None
    highlights: list[Highlight]
    highlights_of_others: int


def read_attachments(database: sqlite3.Connection, folder: Path) -> list[Attachment]:
    """All that are not in the bin, oldest first."""
    own = defaultdict(list)
    of_others: dict[int, int] = defaultdict(int)
    for parent, kind, text, comment, label, order, is_of_another in database.execute(_ANNOTATIONS):
        if is_of_another:
            of_others[parent] += 1
        else:
            own[parent].append(_highlight(kind in _MARKS_TEXT, text, comment, label, order))

    base_folders = functools.cache(_base_folders)
    attachments = []
    for item, parent, key, given, is_pdf in database.execute(_ATTACHMENTS):
        name = given.removeprefix(_STORED).removeprefix(_RELATIVE)
        if given.startswith(_STORED):
            places = [folder / "storage" / key / name]
        elif given.startswith(_RELATIVE):
            # Zotero takes either slash here, since the path is synced between systems.
            places = [base / name.replace("\\", "/") for base in base_folders()]
        else:
            places = [Path(given)]
        path = _first_file(places)
        attachments.append(
            Attachment(item, parent, bool(is_pdf), name, path, own[item], of_others[item])
        )
    return attachments


def _first_file(places: list[Path]) -> Path | None:
    for place in places:
        # A file that came from macOS may have the accents of its name as separate characters.
        for form in ("NFC", "NFD"):
            path = place.parent / unicodedata.normalize(form, place.name)
            if os.path.isfile(path):
                return path
    return None


def _base_folders() -> list[Path]:
    folders = []
    for pattern in _PREFERENCES:
        for preferences in sorted(Path.home().glob(pattern)):
            with contextlib.suppress(OSError, ValueError):
                for quoted in _BASE_FOLDER.findall(preferences.read_text("utf-8")):
                    folders.append(Path(json.loads(quoted)))
    return folders


def _highlight(
    marks_text: bool, text: str, comment: str, label: str | None, order: str
) -> Highlight:
    place = (0, 0)
    page = label or ""
    if in_a_pdf := _PLACE_IN_A_PDF.match(order):
        place = (int(in_a_pdf[1]), int(in_a_pdf[2]))
        page = page or str(place[0] + 1)
    return Highlight(
        page=page,
        quote=collapse(_without_markup(text)),
        comment=_without_markup(comment).strip(),
        marks_text=marks_text,
        place=place,
    )


def _without_markup(text: str) -> str:
    """An exponent stays one, so that 10⁸ never becomes 108."""

    def in_position(match: re.Match[str]) -> str:
        tag, inner = match.groups()
        shifted = inner.translate(_IN_POSITION[tag])
        if tag == "sup" and any(sign.isascii() for sign in shifted):
            return f"^({inner})"
        return shifted

    return _RAISED_OR_LOWERED.sub(in_position, _STYLED.sub("", text))
