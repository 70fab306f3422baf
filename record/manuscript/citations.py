"""The citations in a manuscript that is written as text, and in the files that it includes."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from record.manuscript import latexprose, pandoc, typst
from record.manuscript.latex import LatexReader
from record.manuscript.marks import Contents, Mark, MarkKind, Occurrence, Sentence
from record.manuscript.sentences import contents_of
from record.model.errors import RecordError
from record.model.limits import IMPORT_BYTES
from record.syntax.decoding import UnreadableError, read_text, with_unix_line_ends

# Files that include each other more deeply than this are not followed.
_DEEPEST_INCLUDE = 50
# The endings of file names, in each language.
LATEX = (".tex", ".ltx", ".rnw")
_TYPST = ".typ"
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
MANUSCRIPTS = (*LATEX, _TYPST, *_MARKDOWN)


class Files:
    """A manuscript's files on the disk."""

    def __init__(self, unsaved: Mapping[str, str]) -> None:
        self._unsaved = unsaved
        # Where else an included file is sought.
        self.other_folders: list[Path] = []

    def identity(self, file: Path) -> str:
        """The same for all the paths of one file."""
        return os.path.realpath(file)

    def has(self, file: Path) -> bool:
        return os.path.isfile(file)

    def text_of(self, file: Path) -> str:
        text = self._unsaved.get(self.identity(file))
        return read_text(file, IMPORT_BYTES) if text is None else text


def contents_of_text(main: Path, files: Files, is_known_key: Callable[[str], bool]) -> Contents:
    """Its marks are each KEY, an INCLUDE for each missing file, UNFOLLOWED and UNREADABLE."""
    document = _Document(main, files)
    occurrences = list(document.read(main, depth=0))
    labels = {found.mark.text for found in occurrences if found.mark.kind is MarkKind.LABEL}
    keys = {found.mark.text for found in occurrences if found.mark.kind is MarkKind.KEY}

    def is_a_label(name: str) -> bool:
        if is_known_key(name):
            return False
        if name in labels:
            return True
        return document.suffix != _TYPST and pandoc.is_like_a_cross_reference(name)

    def is_an_uncited_key(name: str) -> bool:
        return name not in keys and is_known_key(name)

    def settled(unsettled: list[Occurrence]) -> list[Occurrence]:
        kept = []
        for occurrence in unsettled:
            mark = occurrence.mark
            if mark.kind is MarkKind.KEY_OR_LABEL and not is_a_label(mark.text):
                mark = mark._replace(kind=MarkKind.KEY)
            elif mark.kind is MarkKind.ARGUMENT and is_an_uncited_key(mark.text):
                mark = mark._replace(kind=MarkKind.UNREADABLE)
            if mark.kind not in (MarkKind.KEY_OR_LABEL, MarkKind.LABEL, MarkKind.ARGUMENT):
                kept.append(occurrence._replace(mark=mark))
        return kept

    sentences = [found._replace(citations=settled(found.citations)) for found in document.sentences]
    return Contents(settled(occurrences), sentences)


class _Document:
    """A main file and all that it includes. They are all read in the main file's language."""

    def __init__(self, main: Path, files: Files) -> None:
        self.suffix = main.suffix.lower()
        self.sentences: list[Sentence] = []
        self._main = main
        self._files = files
        self._marks_in, self._prose_of = _readers_for(self.suffix)
        self._identities_read: set[str] = set()

    def read(self, file: Path, depth: int) -> Iterator[Occurrence]:
        """The marks of a file, and in their places those of the files it includes, each once."""
        self._identities_read.add(self._files.identity(file))
        text = self._text_of(file)
        line_starts = [0, *(line_break.end() for line_break in re.finditer("\n", text))]

        def place(mark: Mark) -> Occurrence:
            line = bisect_right(line_starts, mark.offset)
            return Occurrence(mark, file, line, mark.offset - line_starts[line - 1] + 1)

        marks = []
        for mark in self._marks_in(text):
            marks.append(mark)
            included = None
            if mark.kind is MarkKind.INCLUDE:
                included = self._find(mark.text, included_by=file)
            if not included:
                yield place(mark)
            elif depth > _DEEPEST_INCLUDE:
                yield place(mark._replace(kind=MarkKind.UNFOLLOWED))
            elif self._files.identity(included) not in self._identities_read:
                yield from self.read(included, depth + 1)
        added = contents_of(self._prose_of(text), marks, place)
        self.sentences += added.sentences
        yield from added.occurrences

    def _text_of(self, file: Path) -> str:
        try:
            return with_unix_line_ends(self._files.text_of(file))
        except UnreadableError as error:
            raise RecordError(f"{file}:{error.line}: {error}") from None

    def _find(self, name: str, included_by: Path) -> Path | None:
        """The file that an include names. Each language looks in its own order."""
        # No path can hold a null character.
        name = name.replace("\0", "")
        folders = [self._main.parent, included_by.parent, *self._files.other_folders]
        if self.suffix == _TYPST:
            folders.reverse()
        # Outside LaTeX, a name that starts with / is from the project's folder.
        spellings = [name.lstrip("/")]
        if self.suffix in LATEX:
            spellings = [f"{name}.tex", name]
        for folder in folders:
            for spelling in spellings:
                if self._files.has(folder / spelling):
                    return folder / spelling
        return None


def _readers_for(suffix: str) -> tuple[Callable[[str], Iterator[Mark]], Callable[[str], str]]:
    """What gives a file's marks, and what gives its prose."""
    if suffix == _TYPST:
        return typst.marks, typst.prose
    if suffix in LATEX:
        return LatexReader().marks, latexprose.prose
    return pandoc.marks, pandoc.prose
