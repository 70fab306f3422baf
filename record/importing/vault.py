"""The whole record out to an Obsidian vault, and in again."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.formats.vault import SETTINGS_FILE, as_markdown, as_yaml, is_as_written
from record.history.merge.files import merge_settings
from record.importing.report import Report
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.operations.transaction import Transaction
from record.store.atomic import write_all
from record.store.files import SETTINGS, is_entry_path
from record.syntax.decoding import UnreadableError, read_bytes, read_text
from record.text.plain import listing

Progress = Callable[[int, int], None]


def is_vault(path: Path) -> bool:
    return (path / SETTINGS_FILE).is_file()


def export_vault(record: Snapshot, folder: Path, progress: Progress) -> int:
    """Returns the number of entries. A file that has been edited in the vault is never replaced."""
    if damaged := [
        path
        for path, source in record.files.items()
        if source.outline.damaged or record.by_id.get(source.id) is not source
    ]:
        raise RecordError(
            f"nothing was written, since there are errors in {listing(damaged)}; run `record validate`"
        )
    if folder.resolve().is_relative_to(record.root / "notes"):
        raise RecordError("notes/ holds the record itself; write the vault to another folder")
    files = {folder / SETTINGS_FILE: record.settings_text or b"format: 1\n"}

    def resolve(mention: str) -> tuple[str, int] | None:
        found = record.resolve_mention(mention)
        return found if found and not ids.is_remote(found[0]) else None

    for done, (name, source) in enumerate(record.by_id.items()):
        progress(done, len(record.by_id))
        path = folder / PurePosixPath(source.path).relative_to("notes").with_name(f"{name}.md")
        files[path] = as_markdown(record.entry(name), record.read(source), resolve).encode(
            errors="replace"
        )
    untouched = {
        path for path in _pages(folder) if is_as_written(path.read_text("utf-8", "replace"))
    }
    if edited := [
        str(path)
        for path in files
        if path.suffix == ".md" and path.exists() and path not in untouched
    ]:
        raise RecordError(
            f"nothing was written, since that would replace edits in {listing(edited)}; choose another folder"
        )
    write_all(files)
    for outdated in untouched - files.keys():
        outdated.unlink()
    return len(record.by_id)


def import_vault(work: Transaction, folder: Path, report: Report, progress: Progress) -> None:
    theirs, ours = read_bytes(folder / SETTINGS_FILE, ENTRY_BYTES), work.record.settings_text
    if theirs != ours:
        work.declare(
            merge_settings(SETTINGS, (None, ours, theirs)).data
            if work.record.files and ours
            else theirs
        )
    record, pages = work.settle(), _pages(folder)

    def model_of(typed: str) -> type[Entry] | None:
        name = ids.entry_id(typed, record.registry.prefixes)
        return record.registry.model_of(name) if name else None

    for done, path in enumerate(pages):
        progress(done, len(pages))
        try:
            data = as_yaml(str(path), read_text(path, ENTRY_BYTES), model_of)
        except (UnreadableError, RecordError) as error:
            report.skip(str(path), 1, str(error))
            continue
        entry = read_entry(data, record.registry).entry
        held = record.resolve(entry.id) if entry else None
        if held and record.entry(held) != entry:
            report.skip(
                str(path),
                1,
                f"{held} is already in this record, and differs; make the change there",
            )
            continue
        report.count(not held)
        place = f"notes/{path.relative_to(folder).with_suffix('.yaml').as_posix()}"
        if entry and not held:
            work.create(entry.id, data, place * is_entry_path(place))


def _pages(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*.md")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
