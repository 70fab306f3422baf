"""Refusing an output whose name promises a kind of file that nothing here writes."""

from collections.abc import Collection, Mapping
from pathlib import Path

from record.model.errors import UsageError
from record.text.plain import listing

# These endings promise no format, and nor does one without a letter, such as a date.
_NEUTRAL = ("", ".txt", ".out", ".tmp", ".temp", ".new", ".bak", ".log")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".webp", ".eps", ".emf")
_WORD_PROCESSORS = (".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx", ".epub")
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z")
# No text is a file of these kinds, whichever format is asked for.
_NEVER_TEXT = (".pdf", *_PICTURES, *_WORD_PROCESSORS, *_SPREADSHEETS, *_ARCHIVES)
_TEXT_FILES = (".html", ".htm", ".md", ".tex", ".csv", ".json", ".yaml", ".bib", ".svg")

_WORD_FILE = "`record render --view table` or `--view prose` writes a .docx file"
_BIBLIOGRAPHY = "`record export` writes a bibliography"
# The nearest way to a file with each ending, from each command.
RENDER_ADVICE = {
    **dict.fromkeys(_PICTURES, "`record graph` writes an .svg picture"),
    **dict.fromkeys(_WORD_PROCESSORS, f"{_WORD_FILE}, which any word processor opens"),
    **dict.fromkeys((*_SPREADSHEETS, ".tsv"), "write a .csv file, which any spreadsheet opens"),
    **dict.fromkeys((".bib", ".ris"), _BIBLIOGRAPHY),
    ".svg": "`record graph` writes that",
    ".pdf": "write an .html file and print it from a browser, or a .tex file with `--standalone` "
    "and run pdflatex on it",
    ".typ": "write `--format pandoc` to an .md file, and convert that with Pandoc",
}
GRAPH_ADVICE = dict.fromkeys(
    (*_PICTURES, ".pdf"),
    "write an .svg file, which a browser shows and prints, or a .dot file for Graphviz to convert",
)
EXPORT_ADVICE = {
    **dict.fromkeys((*_WORD_PROCESSORS, ".pdf"), f"{_WORD_FILE} with a list of references"),
    **dict.fromkeys((*_SPREADSHEETS, ".csv"), "`record render --view table` writes a .csv file"),
    **dict.fromkeys((".xml", ".enw"), "write a .ris file, which reference managers import"),
    ".md": "`record export --format markdown -o FOLDER` writes a folder of pages",
}


def refuse_false_ending(
    output: Path | None, written: Collection[str], advice: Mapping[str, str], *, has_format: bool
) -> None:
    """`written` are the endings that the file may have.

    Whoever names a format may also call the file anything that text can be.
    """
    if output is None:
        return
    ending = output.suffix.lower()
    if ending in written or _promises_nothing(ending):
        return
    if has_format and ending not in _NEVER_TEXT:
        return
    way = advice.get(ending)
    if not way:
        way = f"end its name in {listing(written, last='or')}"
    raise UsageError(f"{output} would not be a real {ending} file; {way}", field="output")


def refuse_file_for_folder(folder: Path | None) -> None:
    """For the commands that write a folder, which must not pass for a file."""
    if folder is None or folder.is_dir():
        return
    ending = folder.suffix.lower()
    if ending not in (*_NEVER_TEXT, *_TEXT_FILES):
        return
    way = f"name a folder, such as {folder.with_suffix('')}"
    if ending in _ARCHIVES:
        way += ", and compress that"
    elif ending in (".html", ".htm", ".md"):
        way += ", or use `record render` for a single page"
    raise UsageError(f"{folder} would be a folder, and not a {ending} file; {way}", field="output")


def _promises_nothing(ending: str) -> bool:
    return ending in _NEUTRAL or not any(map(str.isalpha, ending))
