"""Finding the files to import, telling each one's kind, and reading it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from record.formats import bibtex, csl, ris
from record.formats.citation import Citation
from record.importing import tables
from record.importing.page import Page, read_page
from record.model import ids
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES, IMPORT_BYTES, too_large
from record.store.parallel import in_parallel
from record.syntax.decoding import UnreadableError, read_bytes, read_text

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_NOTES = (".md", ".markdown", ".txt")
_KNOWN = (
    *_WORKBOOKS,
    *_NOTES,
    ".bib",
    ".bibtex",
    ".biblatex",
    ".ris",
    ".nbib",
    ".json",
    ".csv",
    ".tsv",
)
_OF_A_READING = frozenset(("citekey", "paper", "doi", "authors"))


@dataclass
class Input:
    citations: list[Citation] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    lines: list[tables.MapLine] = field(default_factory=list)
    # Numbered ids that the text names, which no new entry may take.
    named: set[str] = field(default_factory=set)
    # BibTeX is read last and all together, since one file may hold another's strings.
    bibtex: str = ""


def read_inputs(
    paths: list[Path], root: Path, prefixes: ids.Prefixes, progress: Callable[[int, int], None]
) -> Input:
    files = list(_files(paths, root))
    places = {file: at for at, file in enumerate(files)}

    def read(share: Sequence[Path]) -> list[tuple[str, Input]]:
        found: list[tuple[str, Input]] = []
        for file in share:
            progress(places[file], len(files))
            try:
                found.append((str(file), _read(file, prefixes)))
            except UnreadableError as error:
                found.append(
                    (str(file), Input([Citation(str(file), error.line, problem=str(error))]))
                )
        return found

    inputs, given = dict(in_parallel(read, files, list[tuple[str, Input]], run=50)), Input()
    bibs = {path: inputs[path].bibtex for path in map(str, files) if inputs[path].bibtex}
    for citation in _read_bibtex(bibs, progress):
        inputs[citation.path].citations.append(citation)
    for one in (inputs[str(file)] for file in files):
        given.citations += one.citations
        given.pages += one.pages
        given.lines += one.lines
        given.named |= one.named
    return given


def _read_bibtex(files: dict[str, str], progress: Callable[[int, int], None]) -> list[Citation]:
    readers = list(bibtex.bibtex_readers(files))

    def read(numbers: Sequence[int]) -> list[Citation]:
        progress(numbers[0], len(readers))
        return [readers[number]() for number in numbers]

    return in_parallel(read, range(len(readers)), list[Citation], run=100)


def _files(paths: list[Path], root: Path) -> Iterator[Path]:
    seen = set[Path]()
    for path in paths:
        found = [path] if not path.is_dir() else []
        for folder, children, names in os.walk(path):
            own = [root / "schemas", root / "templates"]
            children[:] = sorted(
                one
                for one in children
                if one[0] not in "._" and Path(folder, one).resolve() not in own
            )
            wanted = (
                name
                for name in sorted(names)
                if name[0] not in "._~" and name.lower() != "readme.md"
            )
            found += [Path(folder, name) for name in wanted if name.lower().endswith(_KNOWN)]
        if not found:
            raise RecordError(f"{path} holds nothing that can be imported")
        for file in found:
            if (real := Path(os.path.realpath(file))) not in seen:
                seen.add(real)
                yield file


def _read(file: Path, prefixes: ids.Prefixes) -> Input:
    """Raises UnreadableError."""
    path, suffix = str(file), file.suffix.lower()
    if not file.is_file():
        raise UnreadableError("this is not a regular file")
    if suffix in _WORKBOOKS:
        return _map(tables.read_workbook(path, read_bytes(file, IMPORT_BYTES)))
    text = read_text(file, IMPORT_BYTES)
    if suffix in (".csv", ".tsv"):
        return _map(tables.read_csv(path, text))
    if suffix not in (".md", ".markdown"):
        if re.match(r'\s*(?:\[\s*[{\]]|\{\s*")', text) or (suffix == ".json" and text.strip()):
            return Input(list(csl.read_csl(path, text)))
        if ris.MEDLINE_START.search(text):
            return Input(list(ris.read_medline(path, text)))
        if ris.RIS_START.search(text):
            return Input(list(ris.read_ris(path, text)))
        if re.search(r"(?m)^\s{0,20}@\w+\s*[{(]", text):
            return Input(bibtex=text)
    if suffix not in _NOTES:
        raise UnreadableError(
            "no entry was found; this is not BibTeX, RIS, MEDLINE, CSL-JSON, a note or a map"
        )
    if len(text) > ENTRY_BYTES:
        raise UnreadableError(too_large(ENTRY_BYTES))
    page = read_page(path, text, prefixes)
    if not (page.given or page.text.claims or _OF_A_READING & page.text.front.keys()):
        is_tabbed = suffix == ".txt" and "\t" in text[:500]
        if (
            lines := tables.read_csv(path, text)
            if is_tabbed
            else tables.read_markdown_map(path, text)
        ):
            return _map(lines)
    return Input(pages=[page], named=_named_in(text))


def _map(lines: list[tables.MapLine]) -> Input:
    if not lines:
        raise UnreadableError(
            "no rows were found under headings such as number, idea, verdict and citations"
        )
    papers, lines = (
        [tables.as_paper(one) for one in lines if one.is_of_papers],
        [one for one in lines if not one.is_of_papers],
    )
    return Input(
        papers,
        lines=lines,
        named=_named_in(" ".join(cell for line in lines for cell in line.cells.values())),
    )


def _named_in(text: str) -> set[str]:
    return set(filter(None, map(ids.entry_id, re.findall(r"(?<![\w-])(?:LIT|NOTE|ROW)-\d+", text))))
