"""Choosing the reader for a manuscript, or saying what to do with one that has none."""

from collections.abc import Callable, Mapping
from pathlib import Path

from record.manuscript.archive import Archive
from record.manuscript.citations import MANUSCRIPTS, Files, contents_of_text
from record.manuscript.marks import Contents
from record.manuscript.overleaf import contents_of_project
from record.manuscript.word import contents_of_word_file
from record.model.errors import RecordError

_SAVE_AS_DOCX = "open it in Word, and save it as a .docx file"
_OPENDOCUMENT = (
    "an OpenDocument file is not read; in Zotero's Document Preferences store the citations as "
    "Bookmarks, and save a copy as a .docx file"
)
# By the bytes that such a file starts with.
_REFUSALS = {
    b"%PDF-": "the citations of a PDF are not read; give the file that it was made from, "
    "such as the .docx or .tex file, or the zip from Overleaf",
    b"\xd0\xcf\x11\xe0": f"this is an old Word file (.doc), or has a password; {_SAVE_AS_DOCX} "
    "without one",
    b"{\\rtf": f"an RTF file is not read; {_SAVE_AS_DOCX}",
}
_REFUSED_ENDINGS = {
    ".doc": f"an old Word file (.doc) is not read; {_SAVE_AS_DOCX}",
    ".odt": _OPENDOCUMENT,
    ".fodt": _OPENDOCUMENT,
    ".pages": "a Pages file is not read; export it to Word",
    ".gdoc": "this is only a link to Google Docs; download the document as a .docx file",
}
_ZIP = b"PK\x03\x04"


def read_manuscript(
    file: Path, unsaved: Mapping[str, str], is_known_key: Callable[[str], bool]
) -> Contents:
    """`unsaved` holds, by real path, the text that stands in for a file's."""
    ending = file.suffix.lower()
    if ending in MANUSCRIPTS:
        return contents_of_text(file, Files(unsaved), is_known_key)
    start = _first_bytes(file)
    for signature, refusal in _REFUSALS.items():
        if start.startswith(signature):
            raise RecordError(f"{file}: {refusal}")
    if ending in _REFUSED_ENDINGS:
        raise RecordError(f"{file}: {_REFUSED_ENDINGS[ending]}")
    if not start.startswith(_ZIP) and ending not in (".docx", ".zip"):
        return contents_of_text(file, Files(unsaved), is_known_key)
    with Archive(file) as archive:
        if ending == ".docx" or "[Content_Types].xml" in archive.members:
            return contents_of_word_file(archive)
        return contents_of_project(archive, is_known_key)


def _first_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(8)
    except OSError as error:
        raise RecordError(f"{file}: the file cannot be read: {error.strerror}") from None
