"""Finding the files to import, telling the format of each, and reading it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from record.formats import bibtex, csl, endnote, medline, ris, webofscience
from record.formats.citation import Citation
from record.importing.maps.grids import Grid
from record.importing.maps.lines import MapLine
from record.importing.maps.readers import read_csv, read_markdown_tables, read_workbook
from record.importing.maps.tables import Tables
from record.importing.pages.page import Page, read_page
from record.model import ids
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES, IMPORT_BYTES, too_large
from record.model.progress import Progress
from record.store.parallel import in_parallel
from record.syntax.decoding import UnreadableError, read_bytes, read_text

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_CSV_SUFFIXES = (".csv", ".tsv", ".tab")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_NOTE_SUFFIXES = (*_MARKDOWN_SUFFIXES, ".txt")
_BIBLIOGRAPHY_SUFFIXES = (".bib", ".bibtex", ".biblatex", ".ris", ".nbib", ".json", ".enw", ".ciw")
# Only these are taken from a folder. A file that the user names may have any suffix.
_KNOWN_SUFFIXES = (*_WORKBOOK_SUFFIXES, *_CSV_SUFFIXES, *_NOTE_SUFFIXES, *_BIBLIOGRAPHY_SUFFIXES)
# What people may well bring, and what to do with it.
_ADVICE_BY_SUFFIX = {
    **dict.fromkeys(
        (".docx", ".doc", ".odt", ".pages"),
        "save a note as plain text, or paste a table into a spreadsheet",
    ),
    **dict.fromkeys((".enl", ".enlx", ".enlp"), "in EndNote, export the references as XML or RIS"),
    ".numbers": "export it as .xlsx or CSV",
    ".zip": "unpack it, and import the folder",
}

_JSON_START = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*")')
_BIBTEX_ENTRY_START = re.compile(r"(?m)^\s{0,20}@\w+\s*[{(]")
_NUMBERED_ID = re.compile(r"(?<![\w-])(?:LIT|NOTE|ROW)-\d+")
# Front matter with one of these keys belongs to a reading, whatever tables follow it.
_KEYS_OF_A_READING = frozenset(("citekey", "paper", "doi", "authors"))
# A text file with a tab this near its start may be a table.
_TAB_WITHIN = 500

# How many files, and how many BibTeX entries, a process reads in one batch.
_FILES_IN_A_BATCH = 50
_ENTRIES_IN_A_BATCH = 100


@dataclass
class Input:
    """What one file holds, or what all the files hold together."""

    citations: list[Citation] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    map_lines: list[MapLine] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    # The numbered ids that the text mentions. No new entry may be given one of these.
    mentioned_ids: set[str] = field(default_factory=set)
    # BibTeX is parsed last and all together, since one file may define another's strings.
    unparsed_bibtex: str = ""

    def extend(self, other: "Input") -> None:
        self.citations += other.citations
        self.pages += other.pages
        self.map_lines += other.map_lines
        self.grids += other.grids
        self.mentioned_ids |= other.mentioned_ids


def read_inputs(
    paths: list[Path],
    *,
    root: Path,
    prefixes: ids.Prefixes,
    given_ids: Mapping[Path, str],
    progress: Progress,
) -> Input:
    """A file that cannot be read gives one citation, whose `problem` says why.

    `given_ids` has the id of each file that is known to be an entry, by its resolved path.
    """
    files = _find_files(paths, root)
    inputs = _read_files(files, prefixes, given_ids, progress)
    for citation in _parse_bibtex(inputs, progress):
        inputs[citation.path].citations.append(citation)
    combined = Input()
    for contents in inputs.values():
        combined.extend(contents)
    return combined


def _find_files(paths: list[Path], root: Path) -> list[Path]:
    """The files that the paths stand for. A file that is reached in two ways is given once."""
    by_real_path: dict[str, Path] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            files = [file for file in files_in_folder(path, root) if is_importable(file)]
        if not files:
            raise RecordError(
                f"{path} holds nothing that can be imported: no bibliography, table, note or PDF"
            )
        for file in files:
            by_real_path.setdefault(os.path.realpath(file), file)
    return list(by_real_path.values())


def files_in_folder(top: Path, root: Path) -> list[Path]:
    files = []
    for folder, subfolders, names in os.walk(top):
        # os.walk enters only the subfolders that are left in this list.
        subfolders[:] = sorted(
            name for name in subfolders if _is_searched(Path(folder, name), root)
        )
        files += [Path(folder, name) for name in sorted(names)]
    return files


def _is_searched(folder: Path, root: Path) -> bool:
    """Hidden folders are passed over, and so are the record's own schemas and templates."""
    if folder.name.startswith((".", "_")):
        return False
    return folder.resolve() not in (root / "schemas", root / "templates")


def is_importable(file: Path) -> bool:
    name = file.name.lower()
    if name.startswith((".", "_", "~")) or name == "readme.md":
        return False
    if name.endswith(".xml"):
        return _is_from_endnote(file)
    return name.endswith(_KNOWN_SUFFIXES)


def _is_from_endnote(file: Path) -> bool:
    """Much else is XML too, and is passed over like any other file of an unknown kind."""
    try:
        return file.is_file() and bool(endnote.XML_OF_ENDNOTE.match(read_text(file, IMPORT_BYTES)))
    except UnreadableError:
        return False


def _read_files(
    files: list[Path], prefixes: ids.Prefixes, given_ids: Mapping[Path, str], progress: Progress
) -> dict[str, Input]:
    """What each file holds, by its path, in the order of the files."""
    positions = {file: position for position, file in enumerate(files)}

    def read_batch(batch: Sequence[Path]) -> list[tuple[str, Input]]:
        results = []
        for file in batch:
            progress(positions[file], len(files))
            try:
                contents = _read_file(file, prefixes, given_ids.get(file.resolve(), ""))
            except UnreadableError as error:
                failure = Citation(str(file), error.line, problem=str(error))
                contents = Input(citations=[failure])
            results.append((str(file), contents))
        return results

    results = in_parallel(read_batch, files, list[tuple[str, Input]], batch_size=_FILES_IN_A_BATCH)
    by_path = dict(results)
    return {str(file): by_path[str(file)] for file in files}


def _parse_bibtex(inputs: dict[str, Input], progress: Progress) -> list[Citation]:
    texts = {}
    for path, contents in inputs.items():
        if contents.unparsed_bibtex:
            texts[path] = contents.unparsed_bibtex
    readers = list(bibtex.bibtex_readers(texts))

    def read_batch(positions: Sequence[int]) -> list[Citation]:
        progress(positions[0], len(readers))
        return [readers[position]() for position in positions]

    return in_parallel(
        read_batch, range(len(readers)), list[Citation], batch_size=_ENTRIES_IN_A_BATCH
    )


def _read_file(file: Path, prefixes: ids.Prefixes, given_id: str) -> Input:
    """Raises UnreadableError."""
    if not file.is_file():
        raise UnreadableError("this is not a regular file")
    suffix = file.suffix.lower()
    if suffix in _WORKBOOK_SUFFIXES:
        data = read_bytes(file, IMPORT_BYTES)
        return _from_table(read_workbook(str(file), data))

    if suffix in _ADVICE_BY_SUFFIX:
        raise UnreadableError(f"a {suffix} file is not read; {_ADVICE_BY_SUFFIX[suffix]}")

    text = read_text(file, IMPORT_BYTES)
    if suffix in _CSV_SUFFIXES:
        return _from_table(read_csv(str(file), text))
    if suffix not in _MARKDOWN_SUFFIXES and (bibliography := _read_bibliography(file, text)):
        return bibliography
    if suffix in _NOTE_SUFFIXES:
        return _read_page_or_map(file, text, prefixes, given_id)
    raise UnreadableError(
        "no entry was found; this is not BibTeX, RIS, MEDLINE, CSL-JSON, an export of EndNote or "
        "Web of Science, a note or a table"
    )


def _read_bibliography(file: Path, text: str) -> Input | None:
    """Tells the format by the content, since exports often have the wrong suffix."""
    path = str(file)
    is_named_json = file.suffix.lower() == ".json"
    if _JSON_START.match(text) or (is_named_json and text.strip()):
        return Input(citations=list(csl.read_csl(path, text)))
    if endnote.XML_START.match(text):
        return Input(citations=list(endnote.read_endnote_xml(path, text)))
    if medline.MEDLINE_START.search(text):
        return Input(citations=list(medline.read_medline(path, text)))
    if ris.RIS_START.search(text):
        return Input(citations=list(ris.read_ris(path, text)))
    if _BIBTEX_ENTRY_START.search(text):
        return Input(unparsed_bibtex=text)
    if webofscience.WEB_OF_SCIENCE_START.search(text):
        return Input(citations=list(webofscience.read_web_of_science(path, text)))
    if endnote.ENDNOTE_START.search(text):
        return Input(citations=list(endnote.read_endnote(path, text)))
    if text.startswith("PT\t"):
        return _from_table(read_csv(path, text))
    return None


def _read_page_or_map(file: Path, text: str, prefixes: ids.Prefixes, given_id: str) -> Input:
    if len(text) > ENTRY_BYTES:
        raise UnreadableError(too_large(ENTRY_BYTES))
    path = str(file)
    page = read_page(path, text, prefixes, given_id)
    if not _is_surely_an_entry(page):
        if file.suffix.lower() == ".txt" and "\t" in text[:_TAB_WITHIN]:
            tables = read_csv(path, text)
        else:
            tables = read_markdown_tables(path, text, may_be_a_note="@" in file.name)
        if tables:
            return _from_table(tables)
    return Input(pages=[page], mentioned_ids=_numbered_ids_in(text))


def _is_surely_an_entry(page: Page) -> bool:
    if page.given_id or page.text.claims:
        return True
    return not _KEYS_OF_A_READING.isdisjoint(page.text.front)


def _from_table(tables: Tables) -> Input:
    if not tables:
        raise UnreadableError(
            "no rows were found under headings such as idea and verdict, no papers under headings "
            "such as title and authors, and no ticks of papers against ideas"
        )
    contents = Input(tables.citations, map_lines=tables.map_lines, grids=tables.grids)
    for line in tables.map_lines:
        contents.mentioned_ids |= _numbered_ids_in(" ".join(line.cells.values()))
    for grid in tables.grids:
        for grid_line in grid.lines:
            contents.mentioned_ids |= _numbered_ids_in(" ".join(grid_line.cells))
    return contents


def _numbered_ids_in(text: str) -> set[str]:
    entry_ids = set()
    for typed in _NUMBERED_ID.findall(text):
        if entry_id := ids.entry_id(typed):
            entry_ids.add(entry_id)
    return entry_ids
