"""Recording the corrections for edits already made by hand."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz import fuzz

from record.analysis.committed import Revision, revisions
from record.analysis.edits import PROSE_FIELDS, Comparison
from record.analysis.links import links_to
from record.edit.correct import Reason, record_corrections, reread, whole_value
from record.edit.editor import Editor
from record.edit.offsets import spliced
from record.edit.passages import passages
from record.edit.transaction import Transaction
from record.loading.git import Git
from record.model import ids, mentions
from record.model.errors import RecordError, UsageError
from record.model.items import Correction
from record.model.text import collapse
from record.model.undo import Place, Places, Step, occurrences, trace, undo

_FIXED = ("date", "target", "kind", "source", "was", "now")


@dataclass
class Recorded:
    corrections: list[str] = field(default_factory=list)
    # What was dated or put back, in words.
    mended: list[str] = field(default_factory=list)


def from_diff(
    work: Transaction, git: Git, since: str | None, chosen: Callable[[str], bool], reason: Reason
) -> Recorded:
    done = Recorded()
    for revision in revisions(work.record, git, since):
        if not chosen(revision.source.path if revision.source else revision.old_path):
            continue
        if revision.source:
            _Mender(work, revision, reason, done).run()
        else:
            editor = Editor(revision.old_path, revision.old_bytes)
            done.corrections += _withdraw(editor, Place(), reason)
            path = work.create(revision.old.id, bytes(editor), revision.old_path)
            done.mended.append(f"restored {path}, as withdrawn")
    return done


def _withdraw(editor: Editor, place: Place, reason: Reason) -> list[str]:
    entry = reread(editor)[1]
    withdrawn = set[Place | None]()
    for step in trace(entry):
        if step.correction.kind == "withdrawal" and step.place and Place(step.correction.id) not in withdrawn:
            withdrawn.add(Place(step.place.name) if step.place.name else step.place)
    if place in withdrawn:
        return []
    if not reason.why:
        raise UsageError(
            f"{f'{entry.id}.{place}'.rstrip('.')} was removed, and is kept as withdrawn; say why with --why"
        )
    return record_corrections(editor, place, [{}], replace(reason, kind="withdrawal"))


class _Mender:
    def __init__(self, work: Transaction, revision: Revision, reason: Reason, done: Recorded) -> None:
        assert revision.source
        self.record, self.revision, self.reason, self.done = work.record, revision, reason, done
        self.editor, self.name = work.edit_file(revision.source), revision.source.outline.id
        self.comparison = Comparison(work.record)

    def run(self) -> None:
        edits = self.revision.edits
        for edit in edits:
            if edit.kind == "removed":
                self._restore_item(edit.place.name)
            elif edit.kind == "undated":
                day = max(self.reason.date, self.revision.old.date)
                self.editor.set([*self._path(edit.place), "date"], day, after="id")
                self.done.mended.append(f"dated {self.name}.{edit.place} {day}")
            elif edit.kind == "redated":
                self._restore_date(edit.place)
            elif edit.kind == "rewritten":
                for key in _FIXED:
                    self._restore(Place(edit.place.name, key))
                self.done.mended.append(f"restored the correction {self.name}.{edit.place}")
        for edit in edits:
            if edit.kind == "changed":
                self._record_change(edit.place)
            elif edit.kind == "removed" and edit.place.name[0] != "K":
                self.done.corrections += _withdraw(self.editor, edit.place, self.reason)

    def _path(self, place: Place) -> list[str | int]:
        return list(reread(self.editor)[0].path_to(place))

    def _restore(self, place: Place) -> None:
        old_file, path = self.revision.old_file, self._path(place)
        node = old_file.document.root.at(old_file.path_to(place)) if old_file.document.root else None
        if node:
            self.editor.set(path, node.data)
        elif self.editor.root.at(path):
            self.editor.remove(path)

    def _restore_date(self, place: Place) -> None:
        if place.field == "reviews":
            now = reread(self.editor)[1].reviews[int(place.name)]
            twins = (one for one in self.revision.old.reviews if one.target == now.target)
            old = next(one for one in twins if self.comparison.same("source", one.of, now.of, self.name))
            self.editor.set(["reviews", int(place.name), "date"], old.date)
        else:
            self._restore(place)
        self.done.mended.append(f"restored a date in {self.name}")

    def _restore_item(self, name: str) -> None:
        (key, index), node = self.revision.old_file.items[name]
        source = Editor(self.revision.old_path, self.revision.old_bytes).source_of([key, index])
        self.editor.insert([key], node.data, int(index), source)
        self.done.mended.append(f"restored {self.name}.{name}")

    def _record_change(self, place: Place) -> None:
        if not (self.reason.kind and self.reason.why):
            raise UsageError(f"{self.name}.{place} was changed; say how and why with --kind and --why")
        entry = reread(self.editor)[1]
        old, new = Places(self.revision.old).value(place), Places(entry).value(place)
        pending = [step for step in self.comparison.new_steps(self.revision.old, entry) if step.place == place]
        pending = [step for step in pending if step.correction.has_was]
        is_prose = place.field in PROSE_FIELDS
        start = self._respelled(old, new) if is_prose else old
        forward = _applied(start, new, [step.correction for step in reversed(pending)]) if is_prose else None
        if pending and forward is None:
            self._record_before(place, start, pending)
        else:
            changes = self._changes(place, forward or start, new)
            self.done.corrections += record_corrections(self.editor, place, changes, self.reason)

    def _changes(self, place: Place, old: Any, new: Any) -> list[dict[str, Any]]:
        if place.field not in PROSE_FIELDS:
            return [{"was": whole_value(self.revision.old_file, place)}]
        return [{"was": was, "now": now} for was, now in passages(old, new)] or [{"was": old.strip() or None}]

    def _record_before(self, place: Place, old: Any, pending: list[Step]) -> None:
        """The hand edit came before corrections that are not yet committed, so these are renumbered to follow it."""
        names = [step.correction.id for step in reversed(pending)]
        if any(step.problem for step in pending) or any(links_to(self.record, f"{self.name}.{one}") for one in names):
            raise RecordError(
                f"{self.name}.{names[0]} is not committed and does not lead back to the committed text of {place}; "
                "mend its `was` and `now`, or remove it, and run this again"
            )
        file, entry = reread(self.editor)
        between = Places(undo(entry, pending)).value(place)
        last = max((one for one in entry.corrections if one.id in names), key=lambda one: one.order)
        first: Correction = pending[-1].correction
        added = record_corrections(
            self.editor, place, self._changes(place, old, between), replace(self.reason, date=last.date)
        )
        taken = [*file.items, *map(ids.name_of, added)]
        for name in added:
            self.editor.set(self._path(Place(ids.name_of(name), "date")), first.date)
        for name in names:
            taken.append(ids.next_item_id("K", taken))
            self.editor.set(self._path(Place(name, "id")), taken[-1])
            self.done.mended.append(f"renumbered {self.name}.{name} as {taken[-1]}")
        self.done.corrections += added

    def _respelled(self, old: str, new: str) -> str:
        """The committed text, with the ids that have been renamed since."""
        changes = []
        for start, end in mentions.spans(old):
            typed = ids.entry_of(old[start:end].partition(" ")[0])
            outline = self.record.names.get(ids.entry_id(typed) or "")
            if outline and outline.id != ids.entry_id(typed) and typed not in new:
                changes.append((start, start + len(typed), outline.id))
        return spliced(old, changes)


def _applied(text: str, goal: str, corrections: list[Correction]) -> str | None:
    """The committed text once these corrections are made, or None if they do not fit it."""
    for correction in corrections:
        if not correction.has_now:
            return None
        spans = occurrences(text, str(correction.was), most=50)
        results = [spliced(text, [(start, end, correction.now.strip())]) for start, end in spans]
        results = [result for result in results if len(occurrences(result, correction.now)) == 1]
        if not results:
            return None
        text = max(results, key=lambda result: fuzz.ratio(collapse(result), collapse(goal)))
    return text
