"""The citations in a manuscript and in the files that it includes."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from record.manuscript import pandoc, typst
from record.manuscript.latex import LatexReader
from record.manuscript.marks import Mark, MarkKind
from record.model.errors import RecordError
from record.model.limits import IMPORT_BYTES
from record.syntax.decoding import UnreadableError, read_text

# Files that include each other more deeply than this are not followed.
_DEEPEST_INCLUDE = 50
# The endings of file names, in each language.
_LATEX = (".tex", ".ltx", ".rnw")
_TYPST = ".typ"
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
MANUSCRIPTS = (*_LATEX, _TYPST, *_MARKDOWN)


class Occurrence(NamedTuple):
    """A mark, with where it stands."""

    file: Path
    line: int
    column: int
    text: str
    kind: MarkKind


def citations_in(
    main: Path, unsaved: Mapping[str, str], is_known_key: Callable[[str], bool]
) -> list[Occurrence]:
    """In reading order: each KEY, an INCLUDE for each missing file, and all that is UNFOLLOWED.

    `unsaved` holds, by real path, the text that stands in for a file's.
    """
    document = _Document(main, unsaved)
    occurrences = list(document.read(main, depth=0))
    labels = {label.text for label in occurrences if label.kind is MarkKind.LABEL}

    def is_a_label(name: str) -> bool:
        if is_known_key(name):
            return False
        if name in labels:
            return True
        return document.suffix != _TYPST and pandoc.is_like_a_cross_reference(name)

    citations = []
    for occurrence in occurrences:
        if occurrence.kind is MarkKind.KEY_OR_LABEL:
            if not is_a_label(occurrence.text):
                citations.append(occurrence._replace(kind=MarkKind.KEY))
        elif occurrence.kind is not MarkKind.LABEL:
            citations.append(occurrence)
    return citations


class _Document:
    """A main file and all that it includes. They are all read in the main file's language."""

    def __init__(self, main: Path, unsaved: Mapping[str, str]) -> None:
        self.suffix = main.suffix.lower()
        self._main = main
        self._unsaved = unsaved
        self._marks_in = _reader_for(self.suffix)
        self._real_paths_read: set[str] = set()

    def read(self, file: Path, depth: int) -> Iterator[Occurrence]:
        """The marks of a file, and in their places those of the files it includes, each once."""
        self._real_paths_read.add(os.path.realpath(file))
        text = self._text_of(file)
        line_starts = [0, *(line_break.end() for line_break in re.finditer("\n", text))]
        for mark in self._marks_in(text):
            line = bisect_right(line_starts, mark.offset)
            column = mark.offset - line_starts[line - 1] + 1
            included = None
            if mark.kind is MarkKind.INCLUDE:
                included = self._find(mark.text, included_by=file)
            if not included:
                yield Occurrence(file, line, column, mark.text, mark.kind)
            elif depth > _DEEPEST_INCLUDE:
                yield Occurrence(file, line, column, mark.text, MarkKind.UNFOLLOWED)
            elif os.path.realpath(included) not in self._real_paths_read:
                yield from self.read(included, depth + 1)

    def _text_of(self, file: Path) -> str:
        text = self._unsaved.get(os.path.realpath(file))
        if text is None:
            try:
                text = read_text(file, IMPORT_BYTES)
            except UnreadableError as error:
                raise RecordError(f"{file}:{error.line}: {error}") from None
        return re.sub(r"\r\n?", "\n", text)

    def _find(self, name: str, included_by: Path) -> Path | None:
        """The file that an include names. Each language looks in its own order."""
        # No path can hold a null character.
        name = name.replace("\0", "")
        folders = [self._main.parent, included_by.parent]
        if self.suffix == _TYPST:
            folders.reverse()
        # Outside LaTeX, a name that starts with / is from the project's folder.
        spellings = [name.lstrip("/")]
        if self.suffix in _LATEX:
            spellings = [f"{name}.tex", name]
        for folder in folders:
            for spelling in spellings:
                if os.path.isfile(folder / spelling):
                    return folder / spelling
        return None


def _reader_for(suffix: str) -> Callable[[str], Iterator[Mark]]:
    if suffix == _TYPST:
        return typst.marks
    if suffix in _LATEX:
        return LatexReader().marks
    return pandoc.marks
