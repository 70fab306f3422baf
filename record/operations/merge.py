"""Merging a branch. Git starts the merge, and the record's files then get their true merge."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from record.analysis.challenges import all_challenges
from record.analysis.staleness import spread_of
from record.engine.loader import load, load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import refuse_a_sparse_checkout, refuse_unseen_files
from record.history.merge.files import Conflict, identity
from record.history.merge.numbering import OURS, THEIRS
from record.history.merge.records import Merge, merge_commits
from record.history.merge.renumbering import moved
from record.history.merged import faults_of_a_merge
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.findings import Finding
from record.operations.arguments import errors_about
from record.rules.run import errors
from record.store.files import SETTINGS, digest_of
from record.store.git import Git
from record.store.gitmerge import MergingGit
from record.store.lock import lock_on
from record.syntax.weave import with_markers
from record.text.plain import as_text, listing


class Renumbered(NamedTuple):
    old: str
    new: str
    # The branch whose id it was.
    side: str


class Clash(NamedTuple):
    """A conflict, as it is reported to the person who must settle it."""

    path: str
    id: str
    ours: str
    theirs: str
    ours_why: str
    theirs_why: str


@dataclass
class MergeReport:
    branch: str
    up_to_date: bool = False
    renumbered: list[Renumbered] = field(default_factory=list)
    # The entries that both sides changed.
    combined: list[str] = field(default_factory=list)
    # The entries that one side removed and the other changed.
    kept: list[str] = field(default_factory=list)
    # By challenge, what is stale from it in the merge and was on neither side.
    stale: dict[str, list[str]] = field(default_factory=dict)
    conflicts: list[Clash] = field(default_factory=list)
    errors: list[Finding] = field(default_factory=list)
    # Files outside the record that git could not merge.
    left_to_git: list[str] = field(default_factory=list)
    # Where files that had been edited during the merge were saved, before they were replaced.
    saved: list[str] = field(default_factory=list)
    # The files in which the merge differs from HEAD.
    files: list[str] = field(default_factory=list)

    @property
    def needs_a_person(self) -> bool:
        return bool(self.conflicts or self.errors or self.left_to_git)


def merge_branch(root: Path, branch: str | None, *, dry_run: bool, today: str) -> MergeReport:
    """Merge a branch, or with none, mend the merge that git has begun.

    All is worked out before git is touched.
    """
    with lock_on(root):
        git = MergingGit(root)
        git.require("a merge")
        head = git.existing_commit("HEAD")
        with errors_about("branch"):
            theirs = _commit_to_merge(git, branch)
        branch = branch or git.name_of(theirs)
        if git.merge_base(head, theirs) == theirs:
            return MergeReport(branch, up_to_date=True)
        refuse_a_sparse_checkout(git)
        was_begun = bool(git.merge_heads())
        if not was_begun and not dry_run:
            _refuse_uncommitted_changes(git)

        _refuse_filtered_entries(git, head)
        merge = merge_commits(git, head, theirs)
        refuse_unseen_files(merge.record, git)
        report = _report_on(merge, branch)
        if dry_run:
            return report

        if was_begun:
            edited = git.edited_since_the_merge_began()
            by_hand = _HandWork(edited, _settled_by_hand(git.root, merge, today))
        else:
            _refuse_to_replace_untracked_files(git, theirs, merge)
            git.start(branch)
            by_hand = _HandWork(edited=[], settled=set())
        _put_in_place(git, merge, report, by_hand, parents=(head, theirs))
        report.left_to_git = [path for path in git.unmerged() if path not in merge.conflicts]
        return report


def _commit_to_merge(git: Git, branch: str | None) -> str:
    merge_heads = git.merge_heads()
    if not merge_heads:
        if not branch:
            raise UsageError(
                "git has begun no merge; name the branch to merge. "
                "To mend one that is committed, or a rebase, run `record validate --since BASE`"
            )
        return git.existing_commit(branch)
    if len(merge_heads) > 1:
        raise RecordError(
            "git is merging several branches at once; "
            "run `git merge --abort`, and merge them one by one"
        )
    if branch and git.existing_commit(branch) != merge_heads[0]:
        raise RecordError("git has begun another merge; finish it, or run `git merge --abort`")
    return merge_heads[0]


def _refuse_uncommitted_changes(git: MergingGit) -> None:
    uncommitted = git.uncommitted()
    if uncommitted:
        raise RecordError(
            f"there are uncommitted changes in {listing(uncommitted)}; "
            "commit or stash them, and merge again"
        )


def _refuse_to_replace_untracked_files(git: MergingGit, theirs: str, merge: Merge) -> None:
    in_the_way = git.in_the_way(theirs, merge.record.files)
    if in_the_way:
        raise RecordError(
            f"the merge would replace {listing(in_the_way)}, which git does not hold; "
            "move that away, and merge again"
        )


def _refuse_filtered_entries(git: Git, commit: str) -> None:
    damaged = {}
    for path, source in load_tree(git, git.tree(commit)).files.items():
        if source.outline.damaged:
            damaged[path] = source.digest
    git.refuse_filtered(damaged)


def _report_on(merge: Merge, branch: str) -> MergeReport:
    clashes = []
    for path, conflicts in merge.conflicts.items():
        clashes += [_clash(merge, path, conflict) for conflict in conflicts]
    return MergeReport(
        branch,
        renumbered=_renumbered_on(merge, OURS, "HEAD") + _renumbered_on(merge, THEIRS, branch),
        combined=merge.combined,
        kept=merge.kept,
        stale=_newly_stale(merge),
        conflicts=clashes,
        errors=errors(merge.record),
        files=_files_that_differ(merge.numbering.sides.ours, merge.record),
    )


def _renumbered_on(merge: Merge, side: int, branch: str) -> list[Renumbered]:
    """The ids of one side that the merge took away. One that is now an alias still works."""
    renumbered = []
    for old, new in merge.numbering.moves(side).items():
        item = ids.name_of(old)
        only_follows_its_entry = bool(item) and item == ids.name_of(new)
        if not only_follows_its_entry and merge.record.resolve(old) != new:
            renumbered.append(Renumbered(old, new, branch))
    return renumbered


def _newly_stale(merge: Merge) -> dict[str, list[str]]:
    known = _stale_on(merge, OURS) | _stale_on(merge, THEIRS)
    newly_stale: dict[str, list[str]] = {}
    for challenge in all_challenges(merge.record):
        for ref in spread_of(merge.record, challenge.id):
            if (challenge.id, ref) not in known:
                newly_stale.setdefault(challenge.id, []).append(ref)
    return newly_stale


def _stale_on(merge: Merge, side: int) -> set[tuple[str, str]]:
    """Each challenge of one side with each thing that it makes stale, by their merged ids."""
    record = merge.numbering.sides[side]
    moves = merge.numbering.moves(side)
    pairs = set()
    for challenge in all_challenges(record):
        cause = moved(record, moves, challenge.id)
        for ref in spread_of(record, challenge.id):
            pairs.add((cause, moved(record, moves, ref)))
    return pairs


def _digests(record: Snapshot) -> dict[str, str]:
    return {path: source.digest for path, source in record.files.items()}


def _files_that_differ(first: Snapshot, second: Snapshot) -> list[str]:
    differing = _digests(first).items() ^ _digests(second).items()
    return sorted({path for path, _ in differing})


def _clash(merge: Merge, path: str, conflict: Conflict) -> Clash:
    keys = list(conflict.path)
    # An id leaves out the key that lists its item or section.
    if len(keys) > 1 and (keys[0] == "sections" or ids.item_id(keys[1])):
        del keys[0]
    source = merge.record.files.get(path)
    if source:
        keys.insert(0, source.outline.id)
    ours_why, theirs_why = conflict.reasons
    return Clash(
        path=path,
        id=".".join(key for key in keys if key),
        ours=as_text(conflict.value.ours),
        theirs=as_text(conflict.value.theirs),
        ours_why=ours_why,
        theirs_why=theirs_why,
    )


class _HandWork(NamedTuple):
    """What a person has done to the files since git began the merge."""

    edited: list[str]
    # The files that are a sound merge as they stand, and so are left alone.
    settled: set[str]


def _settled_by_hand(root: Path, merge: Merge, today: str) -> set[str]:
    """All the files if they are a sound merge, or else those whose conflicts were settled well."""
    try:
        present = load(root, in_memory=True)
    except RecordError:
        return set()
    faulty = {revision.path for revision in faults_of_a_merge(merge, present, today)}
    faulty.update(path for path, source in present.files.items() if source.outline.damaged)
    if present.settings_findings:
        faulty.add(SETTINGS)
    has_distinct_ids = len(present.files) == len(present.by_id)
    if not faulty and has_distinct_ids:
        return {*present.files, *merge.record.files, SETTINGS}
    return {path for path in merge.conflicts if path not in faulty and (root / path).exists()}


def _put_in_place(
    git: MergingGit,
    merge: Merge,
    report: MergeReport,
    by_hand: _HandWork,
    *,
    parents: tuple[str, str],
) -> None:
    """Replace git's merge in the index and the working tree, and bring the report up to date."""
    replacements = _replacements(git, merge, by_hand, report.branch)
    untracked = replacements.keys() - git.staged().keys()
    for path in sorted({*by_hand.edited, *untracked}):
        if path in replacements and _would_be_lost(git.root / path, replacements[path]):
            report.saved.append(git.save_aside(path))
    unresolved = [path for path in merge.conflicts if path in replacements]
    git.replace(replacements, unresolved=unresolved, parents=parents)
    unstaged = {*by_hand.edited, *git.unmerged()}
    git.add(sorted(by_hand.settled & unstaged))

    report.conflicts = [clash for clash in report.conflicts if clash.path in replacements]
    if by_hand.settled:
        # The files are not the merge that was checked. With conflict markers they cannot be read.
        report.errors = []
        if not report.conflicts:
            report.errors = errors(load(git.root))


def _replacements(
    git: MergingGit, merge: Merge, by_hand: _HandWork, branch: str
) -> dict[str, bytes | None]:
    """The bytes for each file that git has wrong. None means that the file must go."""
    wanted = _digests(merge.record)
    if merge.record.settings_text:
        wanted[SETTINGS] = digest_of(merge.record.settings_text)
    staged = git.staged()
    wrong = {path for path in (*wanted, *staged) if wanted.get(path) != staged.get(path)}
    wrong.update(by_hand.edited, merge.conflicts)

    replacements: dict[str, bytes | None] = {}
    for path in sorted(wrong - by_hand.settled):
        if os.path.islink(git.root / path):
            continue
        if path in wanted:
            replacements[path] = _with_conflict_markers(merge, path, branch)
        else:
            replacements[path] = None
    return replacements


def _would_be_lost(path: Path, replacement: bytes | None) -> bool:
    """Whether a file differs from its replacement by more than its line ends."""
    if not path.is_file():
        return False
    replacement = replacement or b""
    return path.read_bytes().replace(b"\r", b"") != replacement.replace(b"\r", b"")


def _with_conflict_markers(merge: Merge, path: str, branch: str) -> bytes:
    """The merged file, with git's markers around each of its conflicts."""
    record = merge.record
    data = record.settings_text if path == SETTINGS else record.read(record.files[path])
    conflicts = merge.conflicts.get(path)
    if not conflicts:
        return data
    their_values = {}
    labels = {}
    for conflict in conflicts:
        ours_why, theirs_why = conflict.reasons
        their_values[conflict.path] = conflict.value.theirs
        labels[conflict.path] = (f"HEAD {ours_why}".strip(), f"{branch} {theirs_why}".strip())
    return with_markers(path, data, their_values, labels, identity)
