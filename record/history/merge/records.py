"""Merging two records that have a common base."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from record.engine.entryfile import as_entry
from record.engine.loader import hold_bytes, load_tree, with_files, with_settings
from record.engine.snapshot import Snapshot
from record.history.merge.files import Conflict, MergedFile, merge_entry, merge_settings
from record.history.merge.numbering import BASE, OURS, THEIRS, Numbering, Sides, Thing
from record.history.merge.renumbering import renumbered
from record.history.merge.unseen import unseen
from record.model import ids
from record.model.errors import RecordError
from record.model.places import Place
from record.store.files import SETTINGS
from record.store.git import Git
from record.syntax.editor import Editor
from record.text.plain import as_list

_DEFAULT_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")


@dataclass
class Merge:
    numbering: Numbering
    # With our words wherever there is a conflict.
    record: Snapshot
    # The entries that both sides changed.
    combined: list[str] = field(default_factory=list)
    # By path.
    conflicts: dict[str, list[Conflict]] = field(default_factory=dict)
    unaware: dict[str, list[str]] = field(default_factory=dict)
    # Entries that one side removed and the other changed.
    kept: list[str] = field(default_factory=list)


def merge_commits(git: Git, ours: str, theirs: str) -> Merge:
    @cache
    def snapshot(commit: str) -> Snapshot:
        return load_tree(git, git.tree(commit))

    @cache
    def default() -> Snapshot | None:
        return next(
            (snapshot(commit) for commit in map(git.commit, _DEFAULT_BRANCHES) if commit), None
        )

    def merged(left: Snapshot, left_commits: list[str], right: str) -> Merge:
        """After a criss-cross there are several bases, which are merged first."""
        first, *others = git.merge_bases(right, *left_commits) or [""]
        base, done = snapshot(first) if first else load_tree(git, {}), [first]
        for other in others:
            base, done = merged(base, done, other).record, [*done, other]
        may_have_renumbered = (
            bool(others or left_commits[1:]) or bool(git.merges(first, left_commits[0])),
            bool(others or git.merges(first, right)),
        )
        sides = Sides(base, left, snapshot(right))
        common = set.intersection(
            *({source.digest for source in side.files.values()} for side in sides)
        )
        hold_bytes(
            git,
            (
                source
                for side in sides
                for source in side.files.values()
                if source.digest not in common
            ),
        )
        return merge_records(sides, default, may_have_renumbered)

    return merged(snapshot(ours), [ours], theirs)


def merge_records(
    sides: Sides, default: Callable[[], Snapshot | None], renumbered_on: tuple[bool, bool]
) -> Merge:
    _refuse_what_cannot_be_read(sides)
    numbering = Numbering(sides, default, renumbered_on)
    merge = Merge(numbering, sides.ours)
    settings = _settings(sides)
    record = with_settings(sides.ours, settings.data)
    moves = [numbering.moves(side) for side in (BASE, OURS, THEIRS)]
    files: dict[str, bytes | None] = {
        record.path_of(one.ids[OURS]): None for one in numbering.entries if one.ids[OURS]
    }
    taken = record.files.keys() - files.keys()
    for thing in numbering.entries:
        versions = [
            renumbered(side, name, moved) if name else None
            for side, name, moved in zip(sides, thing.ids, moves, strict=True)
        ]
        if result := _entry(merge, record, thing, versions):
            path = _free_path(_path(versions), taken)
            taken.add(path)
            files[path] = result.data
            merge.conflicts |= {path: result.conflicts} if result.conflicts else {}
    merge.conflicts |= {SETTINGS: settings.conflicts} if settings.conflicts else {}
    record = with_files(record, files)
    merge.unaware = unseen(record, numbering)
    merge.record = with_files(record, _with_unaware_of(record, merge.unaware))
    return merge


def _refuse_what_cannot_be_read(sides: Sides) -> None:
    for name, side in (("this branch", sides.ours), ("the other branch", sides.theirs)):
        if sides.base.files and not side.files:
            raise RecordError(
                f"{name} has moved or removed the whole record; merge that with git first"
            )
        known = {source.digest for source in sides.base.files.values()}
        for source in (one for one in side.files.values() if one.digest not in known):
            if source.outline.damaged or side.by_id.get(source.id) is not source:
                raise RecordError(
                    f"{source.path} has errors on {name}, so it cannot be merged; mend it there first"
                )


def _settings(sides: Sides) -> MergedFile:
    base, ours, theirs = (side.settings_text for side in sides)
    if base in (ours, theirs) or ours == theirs or not (ours and theirs):
        return MergedFile(theirs if base == ours else ours or theirs)
    return merge_settings(SETTINGS, (base, ours, theirs))


def _entry(
    merge: Merge, record: Snapshot, thing: Thing, versions: list[tuple[str, bytes] | None]
) -> MergedFile | None:
    base, ours, theirs = (version[1] if version else None for version in versions)
    if ours is None or theirs is None:
        only = ours or theirs
        merge.kept += [thing.final] * bool(base and only and only != base)
        return MergedFile(only) if only and only != base else None
    if ours == theirs or base in (ours, theirs):
        return MergedFile(theirs if base == ours else ours)
    merge.combined.append(thing.final)
    is_base_sound = base and not merge.numbering.sides.base.outlines[thing.ids[BASE]].damaged
    result = merge_entry(
        _path(versions), (base if is_base_sound else None, ours, theirs), record.registry
    )
    return MergedFile(
        _answering_to_both_names(merge.numbering.sides, thing, result.data), result.conflicts
    )


def _answering_to_both_names(sides: Sides, thing: Thing, data: bytes) -> bytes:
    """Where each side renamed an entry in its own way, the name that lost is kept as an alias."""
    if not all(thing.ids) or any(
        thing.ids[BASE] not in sides[side].outlines[thing.ids[side]].aliases
        for side in (OURS, THEIRS)
    ):
        return data
    editor = Editor("", data)
    for name in {thing.ids[OURS], thing.ids[THEIRS]} - {thing.final}:
        editor.insert(["aliases"], name)
    return bytes(editor)


def _path(versions: list[tuple[str, bytes] | None]) -> str:
    base, ours, theirs = (version[0] if version else "" for version in versions)
    return theirs or ours if ours in ("", base) else ours


def _free_path(usual: str, taken: set[str]) -> str:
    path, number = PurePosixPath(usual), 1
    while str(path) in taken:
        number += 1
        path = path.with_stem(f"{PurePosixPath(usual).stem}_{number}")
    return str(path)


def _with_unaware_of(record: Snapshot, unaware: dict[str, list[str]]) -> dict[str, bytes | None]:
    editors: dict[str, Editor] = {}
    for ref, missed in unaware.items():
        source = record.by_id[ids.entry_of(ref)]
        editor = editors.get(source.path) or editors.setdefault(
            source.path, Editor(source.path, record.read(source))
        )
        file, place = (
            as_entry(editor.document(), record.registry),
            Place(ids.name_of(ref), "unaware_of"),
        )
        present = [one for one in as_list(node.data) if one] if (node := file.node(place)) else []
        editor.set(file.path_to(place), [*present, *missed], after="date")
    return {path: bytes(editor) for path, editor in editors.items()}
