"""Each committed entry that has changed, paired with what it became."""

from collections.abc import Callable
from dataclasses import dataclass

from record.history.guard import Comparison, Edit
from record.model.entries import Entry
from record.workspace.entryfile import EntryFile, id_from_name, read_entry
from record.workspace.files import SETTINGS
from record.workspace.git import Git
from record.workspace.index import Source
from record.workspace.loader import load_tree
from record.workspace.snapshot import Snapshot


@dataclass
class Revision:
    old_path: str
    old_bytes: bytes
    old_file: EntryFile
    old: Entry
    source: Source | None
    edits: list[Edit]


def revisions(record: Snapshot, git: Git, since: str | None) -> list[Revision]:
    """Unrecorded edits since a revision, or else since HEAD and, during a merge, since each merged branch."""
    if since:
        commit = git.existing_commit(since)
        return _against(record, git, commit, merging=git.has_merged_since(commit))
    head, merged = git.commit("HEAD"), git.merge_heads()
    if not head or not merged:
        return _against(record, git, head, merging=False)
    found: dict[str, Revision] = {}
    for parent in (head, *merged):
        # What another parent had committed is not this commit's doing.
        excused = {
            (revision.old.id, edit)
            for other in {head, *merged} - {parent}
            for revision in _against(load_tree(git, git.tree(other)), git, git.merge_base(parent, other), False)
            for edit in revision.edits
        }
        for revision in _against(record, git, parent, merging=True):
            revision.edits = [edit for edit in revision.edits if (revision.old.id, edit) not in excused]
            if revision.edits:
                found.setdefault(revision.old.id, revision)
    return list(found.values())


def _against(record: Snapshot, git: Git, commit: str | None, merging: bool) -> list[Revision]:
    tree = {path: blob for path, blob in git.tree(commit).items() if path != SETTINGS}
    committed, present = set(tree.values()), {source.digest for source in record.files.values()}
    changed = {path: blob for path, blob in tree.items() if blob not in present}
    blobs = git.blobs(changed.values())
    files = {path: read_entry(blobs[blob], record.registry) for path, blob in changed.items()}
    olds = {path: file.entry for path, file in files.items() if file.entry and not file.is_damaged}
    old_ids = {old.id for old in olds.values()}
    fresh = [source for source in record.files.values() if source.digest not in committed]
    damaged = {
        name
        for one in fresh
        if one.outline.damaged
        for name in (one.path, one.outline.id, id_from_name(one.path, record.registry))
    }
    comparison = Comparison(record)

    def entry_in(source: Source) -> Entry | None:
        return record.file(source).entry

    pairs: dict[str, Source | None] = {}
    for path, old in olds.items():
        holder = record.names.get(old.id)
        source = record.by_id[holder.id] if holder else None
        if {path, old.id, holder and holder.id} & damaged:
            continue
        if source:
            unclaimed = [one for one in fresh if one.outline.date == old.date and one.outline.id not in old_ids]
            twins = [one for one in fresh if one.outline.id == old.id and one.path == path]
            moved = _moved(old, twins[0] if twins else source, unclaimed, comparison, entry_in)
            if not moved and not twins and source.digest in committed:
                continue
            source = moved or (twins[0] if twins else source)
        pairs[path] = source
    found = []
    for path, source in pairs.items():
        if edits := comparison.edits(olds[path], entry_in(source) if source else None, merging=merging):
            found.append(Revision(path, blobs[tree[path]], files[path], olds[path], source, edits))
    return found


def _moved(
    old: Entry,
    holder: Source,
    unclaimed: list[Source],
    comparison: Comparison,
    entry_in: Callable[[Source], Entry | None],
) -> Source | None:
    """Where two entries shared an id and this one was renamed, the entry that it became."""

    def matches(source: Source) -> bool:
        new = entry_in(source)
        alike = type(new) is type(old) and getattr(new, "title", "") == getattr(old, "title", "")
        return alike and not comparison.edits(old, new)

    if not unclaimed or matches(holder):
        return None
    for source in unclaimed:
        comparison.renamed[old.id] = source.outline.id
        if source is not holder and matches(source):
            return source
    del comparison.renamed[old.id]
    return None
