"""Recording the corrections for edits already made by hand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from rapidfuzz import fuzz

from record.analysis.links import links_to
from record.history.committed import Revision, revisions
from record.history.guard import Comparison
from record.history.passages import passages
from record.model import ids, mentions
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.items import Correction
from record.model.kinds import CORRECTION
from record.model.places import Place, Places
from record.model.text import collapse
from record.model.traits import PROSE, Link
from record.model.undo import Step, occurrences, trace, undo
from record.operations.correct import Corrected
from record.operations.recording import Planned, Reason, record_corrections, source_named, whole_value
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.offsets import spliced
from record.workspace.git import Git

_FIXED = ("date", "target", "kind", "source", "was", "now")


@dataclass(frozen=True)
class RecordEdits:
    kind: str = ""
    why: str = ""
    source: str = ""
    # The commit to compare with, in place of the last.
    since: str | None = None
    chosen: Callable[[str], bool] = lambda _: True

    def apply(self, work: Transaction) -> Corrected:
        done, git = Corrected([], []), Git(work.record.root).require(argument("from_diff"))
        reason = Reason(work.date, self.kind, self.why.strip(), source_named(work.record, self.source))
        for revision in revisions(work.record, git, self.since):
            if not self.chosen(revision.source.path if revision.source else revision.old_path):
                continue
            if revision.source:
                _Mender(work, revision, reason, done).run()
            else:
                editor = Editor(revision.old_path, revision.old_bytes)
                done.corrections.extend(_withdraw(editor, revision.old, Place(), reason))
                path = work.create(revision.old.id, bytes(editor), revision.old_path)
                done.mended.append(f"restored {path}, as withdrawn")
        return done


def _withdraw(editor: Editor, entry: Entry, place: Place, reason: Reason) -> list[str]:
    withdrawn = set[Place | None]()
    for step in trace(entry):
        if step.correction.kind == "withdrawal" and step.place and Place(step.correction.id) not in withdrawn:
            withdrawn.add(Place(step.place.name) if step.place.name else step.place)
    if place in withdrawn:
        return []
    if not reason.why:
        raise UsageError(
            f"{f'{entry.id}.{place}'.rstrip('.')} was removed, and is kept as withdrawn; say why with {argument('why')}"
        )
    return record_corrections(editor, entry, [Planned(place, {}, replace(reason, kind="withdrawal"))])


class _Mender:
    def __init__(self, work: Transaction, revision: Revision, reason: Reason, done: Corrected) -> None:
        assert revision.source
        self.record, self.revision, self.reason, self.done = work.record, revision, reason, done
        self.editor, self.name = work.edit_file(revision.source), revision.source.outline.id
        self.work = work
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
                self.done.corrections.extend(_withdraw(self.editor, self._entry(), edit.place, self.reason))

    def _entry(self) -> Entry:
        return self.work.reread(self.editor).readable_entry()

    def _path(self, place: Place) -> list[str | int]:
        return list(self.work.reread(self.editor).path_to(place))

    def _restore(self, place: Place) -> None:
        old_file, path = self.revision.old_file, self._path(place)
        node = old_file.document.root.at(old_file.path_to(place)) if old_file.document.root else None
        if node:
            self.editor.set(path, node.data)
        elif self.editor.root.at(path):
            self.editor.remove(path)

    def _restore_date(self, place: Place) -> None:
        if place.field == "reviews":
            now = self._entry().reviews[int(place.name)]
            twins = (one for one in self.revision.old.reviews if one.target == now.target)
            old = next(one for one in twins if self.comparison.same(Link(), one.of, now.of, self.name))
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
            raise UsageError(
                f"{self.name}.{place} was changed; say how and why with {argument('kind')} and {argument('why')}"
            )
        entry = self._entry()
        old, new = Places(self.revision.old).value(place), Places(entry).value(place)
        pending = [step for step in self.comparison.new_steps(self.revision.old, entry) if step.place == place]
        pending = [step for step in pending if step.correction.has_was]
        is_prose = Places(entry).spec(place).has(PROSE)
        start = self._respelled(old, new) if is_prose else old
        forward = _applied(start, new, [step.correction for step in reversed(pending)]) if is_prose else None
        if pending and forward is None:
            self._record_before(place, start, pending)
        else:
            changes = self._changes(place, forward or start, new)
            self.done.corrections.extend(
                record_corrections(self.editor, entry, [Planned(place, one, self.reason) for one in changes])
            )

    def _changes(self, place: Place, old: Any, new: Any) -> list[dict[str, Any]]:
        if not Places(self.revision.old).spec(place).has(PROSE):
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
        file, entry = self.work.reread(self.editor), self._entry()
        between = Places(undo(entry, pending)).value(place)
        last = max((one for one in entry.corrections if one.id in names), key=lambda one: one.order)
        first: Correction = pending[-1].correction
        added = record_corrections(
            self.editor,
            entry,
            [Planned(place, one, replace(self.reason, date=last.date)) for one in self._changes(place, old, between)],
        )
        taken = [*file.items, *map(ids.name_of, added)]
        for name in added:
            self.editor.set(self._path(Place(ids.name_of(name), "date")), first.date)
        for name in names:
            taken.append(ids.next_item_id(CORRECTION, taken))
            self.editor.set(self._path(Place(name, "id")), taken[-1])
            self.done.mended.append(f"renumbered {self.name}.{name} as {taken[-1]}")
        self.done.corrections.extend(added)

    def _respelled(self, old: str, new: str) -> str:
        """The committed text, with the ids that have been renamed since."""
        changes = []
        for start, end in mentions.spans(old, self.record.registry.prefixes):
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
