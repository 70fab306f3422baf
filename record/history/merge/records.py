"""Merging two records that have a common base."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from record.engine.entryfile import as_entry
from record.engine.loader import hold_bytes, load_tree, with_files, with_settings
from record.engine.snapshot import Snapshot
from record.history.merge.absorbed import Absorption, absorb, fit_for_the_keeper
from record.history.merge.files import Conflict, MergedFile, merge_entry, merge_settings
from record.history.merge.numbering import BASE, OURS, THEIRS, Numbering, Sides, Thing
from record.history.merge.renumbering import renumbered
from record.history.merge.squashed import with_what_was_copied
from record.history.merge.unseen import unseen
from record.model import ids
from record.model.errors import RecordError
from record.model.places import Place
from record.model.registry import Registry
from record.model.terms import linked_entries, mentioned_entries
from record.store.files import SETTINGS
from record.store.git import Git
from record.store.gitlog import GitLog
from record.syntax.editor import Editor
from record.text.plain import as_list

# The first of these that exists is the default branch, whose ids are never renumbered.
_DEFAULT_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")


@dataclass
class Merge:
    numbering: Numbering
    # The merged record, with our words wherever there is a conflict.
    record: Snapshot
    # The entries that both sides changed.
    combined: list[str] = field(default_factory=list)
    # The conflicts of each file, by its path.
    conflicts: dict[str, list[Conflict]] = field(default_factory=dict)
    # What the merge added to the `unaware_of` of each entry or item.
    unaware: dict[str, list[str]] = field(default_factory=dict)
    # The entries that one side removed, and the other changed or came to name.
    kept: list[str] = field(default_factory=list)


def merge_commits(git: Git, ours: str, theirs: str) -> Merge:
    commits = _Commits(git)
    return commits.merge(commits.snapshot(ours), [ours], theirs)


def merge_records(
    sides: Sides, default: Callable[[], Snapshot | None], renumbered_on: tuple[bool, bool]
) -> Merge:
    """The arguments are those of `Numbering`."""
    _refuse_what_cannot_be_read(sides.base, sides.ours, "this branch")
    _refuse_what_cannot_be_read(sides.base, sides.theirs, "the other branch")
    numbering = Numbering(sides, default, renumbered_on)
    absorptions = absorb(numbering)
    settings = _merged_settings(sides)
    merge = Merge(numbering, with_settings(sides.ours, settings.data))
    record = with_files(merge.record, _merge_entries(merge, absorptions))
    record = _with_what_is_still_named(merge, record)
    if settings.conflicts:
        merge.conflicts[SETTINGS] = settings.conflicts
    merge.unaware = unseen(record, numbering)
    merge.record = with_files(record, files_with_unaware_of(record, merge.unaware))
    return merge


class _Commits:
    """Finds and loads the commits that a merge needs, each only once."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._log = GitLog(git.root)
        self.snapshot = cache(self._load)
        self._default = cache(self._load_default_branch)

    def merge(self, ours: Snapshot, our_commits: list[str], theirs: str) -> Merge:
        """`ours` is the record of `our_commits`, or their merge if there are several."""
        git = self._git
        bases = git.merge_bases(theirs, *our_commits) or [""]
        sides = Sides(self._merged_bases(bases), ours, self.snapshot(theirs))
        self._read_differing_files(sides)
        base = with_what_was_copied(self._log, sides, bases=bases, ours=our_commits, theirs=theirs)
        sides = sides._replace(base=base)

        # Any merge between the base and a side may have renumbered things on that side.
        if len(bases) > 1:
            return merge_records(sides, self._default, renumbered_on=(True, True))
        we_merged = len(our_commits) > 1 or bool(git.merges(bases[0], our_commits[0]))
        they_merged = bool(git.merges(bases[0], theirs))
        return merge_records(sides, self._default, renumbered_on=(we_merged, they_merged))

    def _merged_bases(self, bases: list[str]) -> Snapshot:
        """Branches that have merged each other have several bases, which are merged first."""
        merged = self.snapshot(bases[0])
        for count in range(1, len(bases)):
            merged = self.merge(merged, bases[:count], bases[count]).record
        return merged

    def _read_differing_files(self, sides: Sides) -> None:
        """Fetch them from git in one call, which is much faster than one call for each."""
        digests = [{source.digest for source in side.files.values()} for side in sides]
        common = set.intersection(*digests)
        differing = []
        for side in sides:
            differing += [source for source in side.files.values() if source.digest not in common]
        hold_bytes(self._git, differing)

    def _load(self, commit: str) -> Snapshot:
        """With no commit, as for branches that have none in common, the record is empty."""
        tree = self._git.tree(commit) if commit else {}
        return load_tree(self._git, tree)

    def _load_default_branch(self) -> Snapshot | None:
        for branch in _DEFAULT_BRANCHES:
            if commit := self._git.commit(branch):
                return self.snapshot(commit)
        return None


def _refuse_what_cannot_be_read(base: Snapshot, side: Snapshot, branch: str) -> None:
    if base.files and not side.files:
        raise RecordError(
            f"{branch} has moved or removed the whole record; merge that with git first"
        )
    unchanged = {source.digest for source in base.files.values()}
    for source in side.files.values():
        if source.digest in unchanged:
            continue
        repeats_an_id = side.by_id.get(source.id) is not source
        if source.outline.damaged or repeats_an_id:
            raise RecordError(
                f"{source.path} has errors on {branch}, so it cannot be merged; mend it there first"
            )


def _merged_settings(sides: Sides) -> MergedFile:
    base = sides.base.settings_text
    ours = sides.ours.settings_text
    theirs = sides.theirs.settings_text
    if ours == base or not ours:
        return MergedFile(theirs)
    if theirs in (base, ours) or not theirs:
        return MergedFile(ours)
    return merge_settings(SETTINGS, (base, ours, theirs))


def _merge_entries(merge: Merge, absorptions: list[Absorption]) -> dict[str, bytes | None]:
    """The changes to our files, where None removes one. What is found goes into `merge`."""
    numbering = merge.numbering
    record = merge.record
    files: dict[str, bytes | None] = {}
    for thing in numbering.entries:
        if thing.ids[OURS]:
            files[record.path_of(thing.ids[OURS])] = None
    taken = record.files.keys() - files.keys()

    moves = [numbering.moves(side) for side in (BASE, OURS, THEIRS)]
    absorbed = {absorption.absorbed for absorption in absorptions}
    for thing in numbering.entries:
        if thing in absorbed:
            continue
        versions = _EntryVersions(numbering.sides, thing, moves)
        merged = _merge_one_entry(merge, versions, record.registry)
        if not merged:
            continue
        for absorption in absorptions:
            if absorption.absorbed.final == thing.final:
                gone = _EntryVersions(numbering.sides, absorption.absorbed, moves)
                merged = _with_changes_to_the_absorbed(merge, merged, absorption, gone)
        path = _free_path(versions.path, taken)
        taken.add(path)
        files[path] = merged.data
        if merged.conflicts:
            merge.conflicts[path] = merged.conflicts
    return files


def _with_what_is_still_named(merge: Merge, record: Snapshot) -> Snapshot:
    """An entry that one side removed is kept if the other side has come to name it."""
    numbering = merge.numbering
    removed = [thing for thing in numbering.entries if thing.survives and thing.ids[BASE]]
    while removed := [thing for thing in removed if not record.resolve(thing.final)]:
        named = [thing for thing in removed if is_named(record, thing.final)]
        if not named:
            break
        thing = named[0]
        side = OURS if thing.ids[OURS] else THEIRS
        path, data = renumbered(numbering.sides[side], thing.ids[side], numbering.moves(side))
        record = with_files(record, {_free_path(path, set(record.files)): data})
        merge.kept.append(thing.final)
        removed.remove(thing)
    return record


def is_named(record: Snapshot, entry: str) -> bool:
    """Whether any entry links to this one or mentions it, though it may be absent."""
    return bool(record.having(linked_entries, entry) or record.having(mentioned_entries, entry))


class _EntryVersions:
    """An entry's file in the base and on each side, all under the final ids."""

    def __init__(self, sides: Sides, thing: Thing, moves: list[dict[str, str]]) -> None:
        self.thing = thing
        paths = {}
        contents = {}
        for side, entry in enumerate(thing.ids):
            if entry:
                paths[side], contents[side] = renumbered(sides[side], entry, moves[side])
        self.base = contents.get(BASE)
        self.ours = contents.get(OURS)
        self.theirs = contents.get(THEIRS)
        # The file stays where we have it, unless only they moved it.
        self.path = paths.get(OURS, "")
        if self.path in ("", paths.get(BASE)):
            self.path = paths.get(THEIRS, self.path)


def _merge_one_entry(
    merge: Merge, versions: _EntryVersions, registry: Registry
) -> MergedFile | None:
    """None if the merge removes the entry."""
    thing = versions.thing
    base = versions.base
    ours = versions.ours
    theirs = versions.theirs
    if ours is None or theirs is None:
        only = ours or theirs
        if not only or only == base:
            return None
        if base:
            merge.kept.append(thing.final)
        return MergedFile(only)
    if ours == base:
        return MergedFile(theirs)
    if theirs in (base, ours):
        return MergedFile(ours)

    merge.combined.append(thing.final)
    sides = merge.numbering.sides
    if base and sides.base.outlines[thing.ids[BASE]].damaged:
        base = None
    merged = merge_entry(versions.path, (base, ours, theirs), registry)
    if _both_renamed(sides, thing):
        merged.data = _with_the_losing_id_as_an_alias(thing, merged.data)
    return merged


def _with_changes_to_the_absorbed(
    merge: Merge, keeper: MergedFile, absorption: Absorption, gone: _EntryVersions
) -> MergedFile:
    """The keeper's file stands for the absorbed work on the side that combined the two."""
    changed = gone.ours or gone.theirs
    if not changed or not gone.base or changed == gone.base:
        return keeper
    if gone.thing.final not in merge.combined:
        merge.combined.append(gone.thing.final)
    registry = merge.record.registry
    base = fit_for_the_keeper(gone.base, gone.thing.ids[BASE], registry)
    changed = fit_for_the_keeper(changed, gone.thing.ids[absorption.kept_on], registry)
    if absorption.kept_on == OURS:
        merged = merge_entry(gone.path, (base, changed, keeper.data), registry)
    else:
        merged = merge_entry(gone.path, (base, keeper.data, changed), registry)
    return MergedFile(merged.data, keeper.conflicts + merged.conflicts)


def _both_renamed(sides: Sides, thing: Thing) -> bool:
    if not all(thing.ids):
        return False
    base_id, our_id, their_id = thing.ids
    our_aliases = sides.ours.outlines[our_id].aliases
    their_aliases = sides.theirs.outlines[their_id].aliases
    return base_id in our_aliases and base_id in their_aliases


def _with_the_losing_id_as_an_alias(thing: Thing, data: bytes) -> bytes:
    editor = Editor("", data)
    for name in {thing.ids[OURS], thing.ids[THEIRS]} - {thing.final}:
        editor.insert(["aliases"], name)
    return bytes(editor)


def _free_path(usual: str, taken: set[str]) -> str:
    """The usual path, with a number added if that is taken."""
    usual_path = PurePosixPath(usual)
    path = usual_path
    number = 1
    while str(path) in taken:
        number += 1
        path = usual_path.with_stem(f"{usual_path.stem}_{number}")
    return str(path)


def files_with_unaware_of(record: Snapshot, unaware: dict[str, list[str]]) -> dict[str, bytes]:
    editors: dict[str, Editor] = {}
    for ref, missed in unaware.items():
        source = record.by_id[ids.entry_of(ref)]
        if source.path not in editors:
            editors[source.path] = Editor(source.path, record.read(source))
        editor = editors[source.path]
        file = as_entry(editor.document(), record.registry)
        place = Place(ids.name_of(ref), "unaware_of")
        present = []
        if node := file.node(place):
            present = [name for name in as_list(node.data) if name]
        editor.set(file.path_to(place), present + missed, after="date")
    return {path: bytes(editor) for path, editor in editors.items()}
