"""A zip of LaTeX, such as Overleaf gives."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from record.manuscript.archive import Archive
from record.manuscript.citations import LATEX, Files, contents_of_text
from record.manuscript.latex import NOT_RUN
from record.manuscript.marks import Contents, Mark, MarkKind, Occurrence
from record.model.errors import RecordError
from record.syntax.decoding import decode

# A file of either of these classes is a part of another document.
_STARTS_A_DOCUMENT = re.compile(
    r"\\document(?:class|style)\s*+(?:\[[^\]]*\])?+\s*+(?!\{(?:subfiles|standalone)\})"
)
# A cover or a figure may be a document of its own, with nothing to check.
_MAY_CITE = re.compile(rb"\\(?:\w*(?:[Cc]ite|cquote)|(?:input|include|subfile|(?:sub)?import)\b)")
# Each of them is read to choose the main one.
_MOST_DOCUMENTS = 20


class _ZippedFiles(Files):
    """A member's path is that of the zip, and then its name."""

    def __init__(self, archive: Archive) -> None:
        super().__init__({})
        self._archive = archive
        self._names = {self.identity(archive.path / name): name for name in _names_in(archive)}
        # Overleaf runs TeX at the top of the project.
        self.other_folders = [archive.path]

    def identity(self, file: Path) -> str:
        return os.path.normpath(file)

    def has(self, file: Path) -> bool:
        return self.identity(file) in self._names

    def text_of(self, file: Path) -> str:
        return decode(self._archive.read(self._names[self.identity(file)]))


def contents_of_project(archive: Archive, is_known_key: Callable[[str], bool]) -> Contents:
    """Of several documents, main.tex or the one that cites most is read. The rest are reported."""
    files = _ZippedFiles(archive)
    documents = _documents_in(archive)
    candidates = [name for name in documents if Path(name).name.lower() == "main.tex"]
    readings = {}
    for name in candidates[:1] or documents[:_MOST_DOCUMENTS]:
        readings[name] = contents_of_text(archive.path / name, files, is_known_key)
    main = max(readings, key=lambda name: _citation_count(readings[name]))
    contents = readings[main]
    files_read = {occurrence.file for occurrence in contents.occurrences}
    reason = f"is another document than {main}; to check it, unpack the zip and name that file"
    for name in documents:
        was_read = name == main or archive.path / name in files_read
        if not was_read and _MAY_CITE.search(archive.read(name)):
            mark = Mark(0, name, MarkKind.UNFOLLOWED, reason)
            contents.occurrences.append(Occurrence(mark, archive.path / name, 1, 1))
    return contents


def _names_in(archive: Archive) -> list[str]:
    """Without folders, what macOS adds, and names that lead out of the zip."""
    names = []
    for name in archive.members:
        is_outside = name.startswith("/") or ".." in name.split("/")
        if not (is_outside or name.endswith("/") or name.startswith("__MACOSX/")):
            names.append(name)
    return names


def _documents_in(archive: Archive) -> list[str]:
    """The files on which TeX could be run, the shallowest first."""
    sources = [name for name in _names_in(archive) if name.lower().endswith(LATEX)]
    sources.sort(key=lambda name: (name.count("/"), name))
    if not sources:
        advice = "in Overleaf download the source, or else unpack it and name the manuscript"
        raise RecordError(f"{archive.path}: the zip holds no LaTeX file; {advice}")
    documents = []
    for name in sources:
        # A file that is no part of the manuscript may be in any encoding.
        text = archive.read(name).decode("latin-1")
        if _STARTS_A_DOCUMENT.search(NOT_RUN.sub("", text)):
            documents.append(name)
    if not documents and len(sources) > 1:
        cause = "none of its files has \\documentclass"
        raise RecordError(f"{archive.path}: {cause}; unpack it, and name the main file")
    return documents or sources


def _citation_count(contents: Contents) -> int:
    return sum(occurrence.mark.kind is MarkKind.KEY for occurrence in contents.occurrences)
