"""Exporting the whole record as an Obsidian vault, and importing such a vault again."""

from pathlib import Path, PurePosixPath

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.formats.vault import SETTINGS_FILE, as_markdown, as_yaml, is_as_written
from record.history.merge.files import merge_settings
from record.importing.report import Location, Progress, Report
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.operations.transaction import Transaction
from record.store.atomic import write_all
from record.store.files import SETTINGS, is_entry_path
from record.syntax.decoding import UnreadableError, read_bytes, read_text
from record.text.plain import listing


def is_vault(path: Path) -> bool:
    """Whether this is a folder that `export_vault` wrote."""
    return (path / SETTINGS_FILE).is_file()


def export_vault(record: Snapshot, folder: Path, progress: Progress) -> int:
    """Returns the number of entries. A page that was edited in the vault is never replaced."""
    _refuse_if_damaged(record)
    if folder.resolve().is_relative_to(record.root / "notes"):
        raise RecordError("notes/ holds the record itself; write the vault to another folder")

    pages = _render_pages(record, folder, progress)
    unedited = {path for path in _pages_in(folder) if _is_unedited(path)}
    edited = [str(path) for path in pages if path.exists() and path not in unedited]
    if edited:
        raise RecordError(
            f"nothing was written, since that would replace edits in {listing(edited)}; "
            "choose another folder"
        )

    settings = record.settings_text or b"format: 1\n"
    write_all({folder / SETTINGS_FILE: settings, **pages})
    for outdated in unedited - pages.keys():
        outdated.unlink()
    return len(record.by_id)


def import_vault(
    transaction: Transaction, folder: Path, report: Report, progress: Progress
) -> None:
    """Adds the entries that the record lacks. One that it holds is never changed."""
    _import_settings(transaction, folder)
    record = transaction.settle()
    pages = _pages_in(folder)
    for done, page in enumerate(pages):
        progress(done, len(pages))
        location = Location(str(page))
        try:
            data = _page_as_yaml(record, page)
        except (UnreadableError, RecordError) as error:
            report.skip(location, str(error))
            continue

        entry = read_entry(data, record.registry).entry
        held_id = record.resolve(entry.id) if entry else None
        if held_id and record.entry(held_id) != entry:
            cause = f"{held_id} is already in this record, and differs; make the change there"
            report.skip(location, cause)
            continue
        report.count(is_new=not held_id)
        if entry and not held_id:
            transaction.create(entry.id, data, _path_in_record(page.relative_to(folder)))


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

    def resolve_locally(mention: str) -> tuple[str, int] | None:
        resolved = record.resolve_mention(mention)
        if not resolved or ids.is_remote(resolved[0]):
            return None
        return resolved

    pages = {}
    for done, (entry_id, source) in enumerate(record.by_id.items()):
        progress(done, len(record.by_id))
        subfolder = PurePosixPath(source.path).relative_to("notes").parent
        text = as_markdown(record.entry(entry_id), record.read(source), resolve_locally)
        pages[folder / subfolder / f"{entry_id}.md"] = text.encode(errors="replace")
    return pages


def _is_unedited(page: Path) -> bool:
    return is_as_written(page.read_text("utf-8", errors="replace"))


def _import_settings(transaction: Transaction, folder: Path) -> None:
    """An empty record takes the vault's settings. Any other merges them with its own."""
    theirs = read_bytes(folder / SETTINGS_FILE, ENTRY_BYTES)
    ours = transaction.record.settings_text
    if theirs == ours:
        return
    if transaction.record.files and ours:
        merged = merge_settings(SETTINGS, (None, ours, theirs))
        transaction.declare(merged.data)
    else:
        transaction.declare(theirs)


def _page_as_yaml(record: Snapshot, page: Path) -> bytes:
    def model_of(typed_id: str) -> type[Entry] | None:
        entry_id = ids.entry_id(typed_id, record.registry.prefixes)
        if not entry_id:
            return None
        return record.registry.model_of(entry_id)

    return as_yaml(str(page), read_text(page, ENTRY_BYTES), model_of)


def _path_in_record(page: Path) -> str:
    """The page's place under notes/. It is empty, for the usual place, if no entry can be there."""
    path = "notes/" + page.with_suffix(".yaml").as_posix()
    if is_entry_path(path):
        return path
    return ""


def _pages_in(folder: Path) -> list[Path]:
    """The vault's pages, but for those in hidden folders such as Obsidian's bin."""
    pages = []
    for path in folder.rglob("*.md"):
        parts = path.relative_to(folder).parts
        if not any(part.startswith(".") for part in parts):
            pages.append(path)
    return sorted(pages)
