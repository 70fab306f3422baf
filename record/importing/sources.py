"""Sorting the paths of an import by kind, and reading the PDFs and Zotero libraries among them.

That is slow and needs no transaction, so it is done before other writers are made to wait.
"""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from record.engine.snapshot import Snapshot
from record.importing.inputs import files_in_folder, is_importable
from record.importing.pdfs.links import works_by_paper
from record.importing.vault import is_vault
from record.model.errors import UsageError, argument
from record.model.progress import Progress

if TYPE_CHECKING:
    from record.importing.pdfs.titlepage import TitlePages
    from record.importing.zotero.library import Library

_ZOTERO_DATABASE = "zotero.sqlite"


@dataclass
class Sources:
    # Bibliographies, notes and maps, and folders of them.
    texts: list[Path] = field(default_factory=list)
    vaults: list[Path] = field(default_factory=list)
    libraries: list["Library"] = field(default_factory=list)
    # Highlights are read only from these.
    named_pdfs: list[Path] = field(default_factory=list)
    # Those from folders of PDFs alone, and those that belong to no item in Zotero.
    other_pdfs: list[Path] = field(default_factory=list)
    # For each folder of texts, the PDFs that lie in it too. They are not imported.
    pdfs_among_texts: dict[Path, list[Path]] = field(default_factory=dict)
    title_pages: "TitlePages" = field(default_factory=dict)


def gather(
    paths: Sequence[Path],
    record: Snapshot,
    collection: str | None,
    progress: Progress,
    lock: AbstractContextManager[object],
) -> Sources:
    """The record's lock is held only to look at its works, so a server goes on answering."""
    sources = Sources()
    databases = []
    for path in dict.fromkeys(paths):
        if database := _zotero_database(path):
            databases.append(database)
        elif is_vault(path):
            sources.vaults.append(path)
        elif path.is_dir():
            _add_folder(sources, path, record.root)
        elif _is_pdf(path):
            sources.named_pdfs.append(path)
        else:
            sources.texts.append(path)
    if collection and not databases:
        message = f"{argument('collection')} goes with Zotero's data folder, which has "
        raise UsageError(f"{message}{_ZOTERO_DATABASE} in it", field="collection")

    for database in databases:
        # This and the reader of PDFs are slow to load, and most imports need neither.
        from record.importing.zotero.library import read_library

        library = read_library(database, record.root, collection, progress)
        sources.libraries.append(library)
        sources.other_pdfs += [pdf.path for pdf in library.loose_pdfs if pdf.path]
    _drop_repeats(sources)
    _read_title_pages(sources, record, progress, lock)
    return sources


def _zotero_database(path: Path) -> Path | None:
    if path.name == _ZOTERO_DATABASE and path.is_file():
        return path
    if os.path.isfile(path / _ZOTERO_DATABASE):
        return path / _ZOTERO_DATABASE
    return None


def _is_pdf(path: Path) -> bool:
    # macOS leaves a hidden file of the same name beside each one that it copies.
    return path.suffix.lower() == ".pdf" and not path.name.startswith("._")


def _add_folder(sources: Sources, folder: Path, root: Path) -> None:
    """In a folder of notes, a PDF is more likely a figure or a draft than a paper."""
    files = files_in_folder(folder, root)
    pdfs = [file for file in files if _is_pdf(file)]
    if pdfs and not any(is_importable(file) for file in files):
        sources.other_pdfs += pdfs
    else:
        sources.texts.append(folder)
        sources.pdfs_among_texts[folder] = pdfs


def _drop_repeats(sources: Sources) -> None:
    """A PDF that is reached in two ways is imported once."""
    seen = set()
    for pdfs in (sources.named_pdfs, sources.other_pdfs):
        for pdf in list(pdfs):
            if os.path.realpath(pdf) in seen:
                pdfs.remove(pdf)
            seen.add(os.path.realpath(pdf))


def _read_title_pages(
    sources: Sources, record: Snapshot, progress: Progress, lock: AbstractContextManager[object]
) -> None:
    """A PDF that is already a work's paper need not be opened."""
    pdfs = sources.named_pdfs + sources.other_pdfs
    if not pdfs:
        return
    from record.importing.pdfs.titlepage import read_title_pages

    with lock:
        linked = works_by_paper(record)
    unknown = [pdf for pdf in pdfs if os.path.realpath(pdf) not in linked]
    sources.title_pages = read_title_pages(unknown, record.cache, progress)
