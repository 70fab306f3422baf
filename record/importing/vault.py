"""Importing an Obsidian vault that a record was exported as."""

from pathlib import Path

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.formats.vault import SETTINGS_FILE, as_markdown, as_yaml, began_as
from record.history.merge.files import identity, merge_settings
from record.history.revision import Committed, Pair, compared
from record.history.sameness import Sameness
from record.importing.report import Location, Report
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.model.progress import Progress
from record.operations.correct import Corrected
from record.operations.guarding import CorrectionRule
from record.operations.mending import mend
from record.operations.recording import Reason
from record.operations.transaction import Transaction
from record.store.files import SETTINGS, is_entry_path
from record.syntax.decoding import UnreadableError, read_bytes, read_text
from record.syntax.editor import Editor
from record.syntax.offsets import comments_in
from record.syntax.weave import reconciled, woven

_WHY = "Edited in the vault."
_HISTORY = ("corrections", "reviews", "signoffs")


def is_vault(path: Path) -> bool:
    """Whether this is a folder that `export_vault` wrote."""
    return (path / SETTINGS_FILE).is_file()


def import_vault(
    transaction: Transaction, folder: Path, report: Report, progress: Progress
) -> None:
    """Adds the entries that the record lacks, and takes the edits to the pages of its own."""
    _import_settings(transaction, folder)
    record = transaction.settle()
    pages = _pages_in(folder)
    for done, page in enumerate(pages):
        progress(done, len(pages))
        location = Location(str(page))
        try:
            data = page_as_yaml(record, page)
        except (UnreadableError, RecordError) as error:
            report.skip(location, str(error))
            continue

        entry = read_entry(data, record.registry).entry
        held_id = record.resolve(entry.id) if entry else None
        if held_id and not has_all_of(record, held_id, data):
            if obstacle := _obstacle_to_edits(transaction, record, page, held_id, data):
                report.skip(location, f"{held_id} is already in this record, and {obstacle}")
                continue
            _take_edits(transaction, held_id, data)
            report.updated.append(held_id)
        report.count(is_new=not held_id)
        if entry and not held_id:
            transaction.create(entry.id, data, _path_in_record(page.relative_to(folder)))


def page_of(record: Snapshot, entry_id: str) -> str:
    def resolve_locally(mention: str) -> tuple[str, int] | None:
        resolved = record.resolve_mention(mention)
        if not resolved or ids.is_remote(resolved[0]):
            return None
        return resolved

    data = record.read(record.by_id[entry_id])
    return as_markdown(record.entry(entry_id), data, resolve_locally)


def has_all_of(record: Snapshot, entry_id: str, data: bytes) -> bool:
    """Whether an entry holds all that is in a page's YAML. An import may have added corrections."""
    held = record.entry(entry_id)
    shown = read_entry(data, record.registry).entry
    if not shown or _comments(data) - _comments(record.read(record.by_id[entry_id])):
        return False
    for key in _HISTORY:
        if any(event not in held.value(key) for event in shown.value(key)):
            return False
    no_history = dict.fromkeys(_HISTORY, ())
    return held.replacing(no_history) == shown.replacing(no_history)


def _obstacle_to_edits(
    transaction: Transaction, record: Snapshot, page: Path, entry_id: str, data: bytes
) -> str:
    """Why a page cannot take the place of its entry in `record`. It is empty if it can."""
    source = record.by_id[entry_id]
    is_unchanged = transaction.record.by_id[entry_id].digest == source.digest
    if page.stem != entry_id or not is_unchanged:
        return "differs from this copy of its page; make the change there"
    exported = page_of(record, entry_id)
    if source.outline.damaged or not began_as(read_text(page, ENTRY_BYTES), exported):
        return "differs from what this page was exported from; make the change there"
    if read_entry(data, record.registry).is_damaged:
        return "the edits to its page have errors; make the change there"
    return ""


def _in_the_files_own_layout(record: Snapshot, entry_id: str, edited: bytes) -> bytes:
    """The entry's file with only the page's edits, since a page respells some of its YAML."""
    source = record.by_id[entry_id]
    model = record.registry.model_of(entry_id)
    unedited = as_yaml(entry_id, page_of(record, entry_id), lambda _: model)
    versions = (unedited, record.read(source), edited)
    values = Editor(source.path, edited).root.data
    return reconciled(source.path, woven(versions, identity), values, versions, identity)


def _comments(data: bytes) -> set[str]:
    editor = Editor("", data)
    return {comment[0].strip() for comment in comments_in(editor.text, editor.root)}


def _take_edits(transaction: Transaction, entry_id: str, data: bytes) -> None:
    """Replaces the entry. What had a past is changed by corrections, as in any other import."""
    record = transaction.record
    source = record.by_id[entry_id]
    before = Committed(
        source.path, record.read(source), record.file(source), record.entry(entry_id)
    )
    needs_corrections = CorrectionRule(transaction).applies_to(entry_id)
    transaction.replace(source, _in_the_files_own_layout(record, entry_id, data))
    edited = transaction.settle()
    if not needs_corrections:
        return
    pair = Pair(before, edited.by_id[entry_id])
    revision = compared(pair, before.entry, Sameness(edited), transaction.date)
    reason = Reason(transaction.date, "update", _WHY, by=transaction.by)
    mend(transaction, revision, reason, Corrected(corrections=[], mended=[]), is_committed=False)
    transaction.settle()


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


def page_as_yaml(record: Snapshot, page: Path) -> bytes:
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
