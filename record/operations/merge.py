"""Merging a branch: git starts the merge, and the record's files are then replaced by their true merge."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from record.analysis.challenges import all_challenges
from record.analysis.staleness import spread_of
from record.engine.loader import load
from record.history.baseline import refuse_unseen_files
from record.history.merge.files import Conflict, identity
from record.history.merge.numbering import OURS, THEIRS
from record.history.merge.records import Merge, merge_commits
from record.history.merge.renumbering import moved
from record.history.merged import faults_of_a_merge
from record.model import dates, ids
from record.model.errors import RecordError, UsageError
from record.model.findings import Finding
from record.rules.soundness import errors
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
    combined: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    # By challenge, what was stale from it on neither side.
    stale: dict[str, list[str]] = field(default_factory=dict)
    conflicts: list[Clash] = field(default_factory=list)
    errors: list[Finding] = field(default_factory=list)
    # Files outside the record that git could not merge.
    left_to_git: list[str] = field(default_factory=list)
    # Where files that had been edited during the merge were saved, before they were replaced.
    saved: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    @property
    def needs_a_person(self) -> bool:
        return bool(self.conflicts or self.errors or self.left_to_git)


def merge_branch(root: Path, branch: str | None, *, dry_run: bool, today: str = "") -> MergeReport:
    """With no branch, mends the merge that git has begun. All is worked out before git is touched."""
    with lock_on(root):
        git = MergingGit(root)
        git.require("a merge")
        head, theirs = git.existing_commit("HEAD"), _commit_to_merge(git, branch)
        report = MergeReport(branch or git.name_of(theirs))
        if git.merge_base(head, theirs) == theirs:
            report.up_to_date = True
            return report
        is_begun = bool(git.merge_heads())
        if not is_begun and not dry_run and (dirty := git.uncommitted()):
            raise RecordError(
                f"there are uncommitted changes in {listing(dirty)}; commit or stash them, and merge again"
            )
        merge = merge_commits(git, head, theirs)
        refuse_unseen_files(merge.record, git)
        _describe(merge, report)
        if not dry_run:
            if not is_begun:
                git.start(report.branch)
            _put_in_place(git, merge, report, (head, theirs), is_begun, today or dates.today())
            report.left_to_git = [path for path in git.unmerged() if path not in merge.conflicts]
        return report


def _commit_to_merge(git: Git, branch: str | None) -> str:
    begun = git.merge_heads()
    if not begun and not branch:
        raise UsageError(
            "git has begun no merge; name the branch to merge. A rebase or cherry-pick is not mended"
        )
    if len(begun) > 1:
        raise RecordError(
            "git is merging several branches at once; run `git merge --abort`, and merge them one by one"
        )
    if begun and branch and git.existing_commit(branch) != begun[0]:
        raise RecordError("git has begun another merge; finish it, or run `git merge --abort`")
    return begun[0] if begun else git.existing_commit(branch or "")


def _describe(merge: Merge, report: MergeReport) -> None:
    record, sides, known = merge.record, merge.numbering.sides, set[tuple[str, str]]()
    for side, name in ((OURS, "HEAD"), (THEIRS, report.branch)):
        moves = merge.numbering.moves(side)
        own = (
            pair
            for pair in moves.items()
            if not ids.name_of(pair[0]) or ids.name_of(pair[0]) != ids.name_of(pair[1])
        )
        report.renumbered += [
            Renumbered(old, new, name) for old, new in own if record.resolve(old) != new
        ]
        for challenge in all_challenges(sides[side]):
            cause = moved(sides[side], moves, challenge.id)
            known.update(
                (cause, moved(sides[side], moves, ref))
                for ref in spread_of(sides[side], challenge.id)
            )
    for challenge in all_challenges(record):
        if stale := [
            ref for ref in spread_of(record, challenge.id) if (challenge.id, ref) not in known
        ]:
            report.stale[challenge.id] = stale
    report.combined, report.kept, report.errors = merge.combined, merge.kept, errors(record)
    report.conflicts = [
        _clash(merge, path, one) for path, conflicts in merge.conflicts.items() for one in conflicts
    ]
    before, after = (
        {path: one.digest for path, one in side.files.items()} for side in (sides.ours, record)
    )
    report.files = sorted(
        path for path in before.keys() | after.keys() if before.get(path) != after.get(path)
    )


def _clash(merge: Merge, path: str, conflict: Conflict) -> Clash:
    entry = merge.record.files[path].outline.id if path in merge.record.files else ""
    steps = (
        conflict.path[1:]
        if conflict.path[1:] and (ids.item_id(conflict.path[1]) or conflict.path[0] == "sections")
        else conflict.path
    )
    return Clash(
        path,
        ".".join(filter(None, [entry, *steps])),
        as_text(conflict.value.ours),
        as_text(conflict.value.theirs),
        *conflict.reasons,
    )


def _put_in_place(
    git: MergingGit,
    merge: Merge,
    report: MergeReport,
    parents: tuple[str, str],
    was_begun: bool,
    today: str,
) -> None:
    record = merge.record
    wanted = {path: source.digest for path, source in record.files.items()}
    wanted |= {SETTINGS: digest_of(record.settings_text)} if record.settings_text else {}
    staged, edited = git.staged(), git.edited_since_the_merge_began() if was_begun else []
    settled = _settled_by_hand(git.root, merge, today) if edited or was_begun else set()
    due = {
        path
        for path in (*wanted, *staged, *edited, *merge.conflicts)
        if wanted.get(path) != staged.get(path) or path in (*edited, *merge.conflicts)
    }
    due = {path for path in due - settled if not os.path.islink(git.root / path)}
    contents = {
        path: _content(merge, path, report.branch) if path in wanted else None
        for path in sorted(due)
    }
    report.saved = [
        git.save_aside(path)
        for path in edited
        if path in due and _would_be_lost(git.root / path, contents[path])
    ]
    git.replace(
        contents, unresolved=[path for path in merge.conflicts if path in due], parents=parents
    )
    git.add(sorted(settled.intersection([*edited, *git.unmerged()])))
    report.conflicts = [one for one in report.conflicts if one.path in due]
    if settled:
        report.errors = [] if report.conflicts else errors(load(git.root))


def _settled_by_hand(root: Path, merge: Merge, today: str) -> set[str]:
    """All the files, if they already are a sound merge. Otherwise those whose conflicts have been settled soundly."""
    try:
        present = load(root, in_memory=True)
    except RecordError:
        return set()
    faulty = {
        one.source.path if one.source else one.committed.path
        for one in faults_of_a_merge(merge, present, today)
    }
    faulty |= {path for path, source in present.files.items() if source.outline.damaged}
    faulty |= {SETTINGS} if present.settings_findings else set()
    if not faulty and len(present.files) == len(present.by_id):
        return {*present.files, *merge.record.files, SETTINGS}
    return {path for path in merge.conflicts if path not in faulty and (root / path).exists()}


def _would_be_lost(path: Path, replacement: bytes | None) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r", b"") != (replacement or b"").replace(
        b"\r", b""
    )


def _content(merge: Merge, path: str, branch: str) -> bytes:
    record = merge.record
    data = record.settings_text if path == SETTINGS else record.read(record.files[path])
    conflicts = merge.conflicts.get(path)
    if not conflicts:
        return data
    labels = {
        one.path: (f"HEAD {one.reasons[0]}".strip(), f"{branch} {one.reasons[1]}".strip())
        for one in conflicts
    }
    return with_markers(
        path, data, {one.path: one.value.theirs for one in conflicts}, labels, identity
    )
