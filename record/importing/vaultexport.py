"""Exporting the whole record as an Obsidian vault. Only its own unedited pages are touched."""

import os
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.formats.vault import SETTINGS_FILE, is_as_written
from record.importing.vault import has_all_of, page_as_yaml, page_of
from record.model.errors import RecordError
from record.model.progress import Progress
from record.operations.protected import refuse_protected
from record.store.outputs import Copy, Destination, holds
from record.syntax.decoding import UnreadableError
from record.text.plain import listing


class ExportedVault(NamedTuple):
    copies: list[Copy]
    # Pages for ids that the record lacks, which it does not know that it wrote.
    strays: list[Path]


def export_vault(record: Snapshot, folder: Path, progress: Progress) -> ExportedVault:
    _refuse_if_damaged(record)
    if folder.resolve().is_relative_to(record.root / "notes"):
        raise RecordError("notes/ holds the record itself; write the vault to another folder")

    pages = _render_pages(record, folder, progress)
    settings_file = folder / SETTINGS_FILE
    files = {settings_file: record.settings_text or b"format: 1\n", **pages}
    vault = Destination(record.root, folder, "vault")
    changing = [path for path, data in files.items() if not holds(path, data)]
    outdated = [path for path in vault.written.keys() - files if vault.holds_own_output(path)]
    refuse_protected(record, [*changing, *outdated])

    unknown = [
        path for path in changing if os.path.lexists(path) and not vault.holds_own_output(path)
    ]
    shares_a_page = bool(pages.keys() - changing)
    in_the_way = []
    for path in unknown:
        if path == settings_file:
            must_stay = path in vault.written
        else:
            must_stay = not _is_an_earlier_page(record, path, shares_a_page=shares_a_page)
        if must_stay:
            in_the_way.append(str(path))
    if in_the_way:
        raise RecordError(
            f"nothing was written, since that would replace edits in {listing(in_the_way)}, "
            "or another record's pages; import your edits, move the files, or choose another folder"
        )

    # These go first, since on a disk that ignores letter case a new page may have the same path.
    for path in outdated:
        path.unlink()
    copies = vault.write(files)
    return ExportedVault(copies, _strays_beside(pages))


def _is_an_earlier_page(record: Snapshot, path: Path, *, shares_a_page: bool) -> bool:
    """Whether a page seems to be this record's, with no edit that the record lacks.

    That is only a guess, so a copy is kept of a page that is replaced on the strength of it.
    """
    try:
        data = page_as_yaml(record, path)
    except (UnreadableError, RecordError):
        return False
    shown = read_entry(data, record.registry).entry
    held = record.entry(path.stem)
    if not shown or (shown.id, shown.date) != (held.id, held.date):
        return False
    if has_all_of(record, held.id, data):
        return True
    has_its_title = getattr(shown, "title", "") == getattr(held, "title", "")
    return _is_unedited(path) and (shares_a_page or has_its_title)


def _strays_beside(pages: dict[Path, bytes]) -> list[Path]:
    strays = []
    for folder in {path.parent for path in pages}:
        for path in folder.glob("*-*.md"):
            if path not in pages and _is_unedited(path):
                strays.append(path)
    return sorted(strays)


def _is_unedited(page: Path) -> bool:
    try:
        return page.is_file() and is_as_written(page.read_text("utf-8", errors="replace"))
    except OSError:
        return False


def _refuse_if_damaged(record: Snapshot) -> None:
    """The vault would lack part of a damaged file, and all of a file whose id another has."""
    damaged = []
    for path, source in record.files.items():
        is_shadowed = record.by_id.get(source.id) is not source
        if source.outline.damaged or is_shadowed:
            damaged.append(path)
    if damaged:
        raise RecordError(
            f"nothing was written, since there are errors in {listing(damaged)}; "
            "run `record validate`"
        )


def _render_pages(record: Snapshot, folder: Path, progress: Progress) -> dict[Path, bytes]:
    """A page for each entry. It is named by the id, so that wikilinks find it."""
    pages = {}
    for done, (entry_id, source) in enumerate(record.by_id.items()):
        progress(done, len(record.by_id))
        subfolder = PurePosixPath(source.path).relative_to("notes").parent
        text = page_of(record, entry_id)
        pages[folder / subfolder / f"{entry_id}.md"] = text.encode(errors="replace")
    return pages
