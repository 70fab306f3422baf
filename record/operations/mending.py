"""Working out the corrections that lead from a committed entry to what a hand edit made of it."""

from dataclasses import replace
from functools import partial
from typing import Any

from rapidfuzz import fuzz

from record.analysis.links import links_to
from record.engine.snapshot import Snapshot
from record.history.guard import VALUE_BREACHES, Breach, Comparison, Edit
from record.history.passages import passages
from record.history.revision import Revision
from record.model import ids, mentions
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.items import Correction
from record.model.kinds import CORRECTION
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import PROSE
from record.model.undo import Step, occurrences, trace, undo
from record.operations.correct import Corrected
from record.operations.recording import (
    Change,
    Planned,
    Reason,
    finishing,
    record_corrections,
    whole_value,
)
from record.operations.restoring import Restorer
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.offsets import spliced
from record.text.plain import as_text, collapse

# A correction's `was` is tried at no more than this many places in a text.
_MOST_OCCURRENCES = 50


def mend(
    transaction: Transaction,
    revision: Revision,
    reason: Reason,
    result: Corrected,
    *,
    is_committed: bool,
) -> None:
    """Make one revised entry pass the guard, and add what was done to `result`.

    With `is_committed`, commits may already hold the edits, and the corrections made since.
    """
    committed = revision.committed
    if revision.source:
        _Mender(transaction, revision, reason, result, is_committed=is_committed).run()
    elif revision.in_a_merge:
        path = transaction.create(committed.entry.id, committed.data, committed.path)
        result.mended.append(f"restored {path}")
    else:
        _restore_as_withdrawn(transaction, revision, reason, result)


def _restore_as_withdrawn(
    transaction: Transaction, revision: Revision, reason: Reason, result: Corrected
) -> None:
    committed = revision.committed
    editor = Editor(committed.path, committed.data)
    planned = _withdrawals(committed.entry, [WHOLE_ENTRY], reason)
    corrections = record_corrections(editor, committed.entry, planned, today=transaction.today)
    result.corrections.extend(corrections)
    path = transaction.create(committed.entry.id, bytes(editor), committed.path)
    result.mended.append(f"restored {path}, as withdrawn")


def _withdrawals(entry: Entry, removed: list[Place], reason: Reason) -> list[Planned]:
    """A withdrawal for each removed place that does not stand withdrawn already."""
    withdrawn = _withdrawn_places(entry)
    places = [place for place in removed if place not in withdrawn]
    if places and not reason.why:
        ref = ids.within(entry.id, str(places[0]))
        raise UsageError(
            f"{ref} was removed, and is kept as withdrawn; say why with {argument('why')}",
            field="why",
        )
    return [Planned(place, {}, replace(reason, kind="withdrawal")) for place in places]


def _withdrawn_places(entry: Entry) -> set[Place]:
    withdrawn: set[Place] = set()
    # The newest comes first, so a withdrawal that was itself withdrawn is known by then.
    for step in trace(entry):
        if step.correction.kind != "withdrawal" or not step.place:
            continue
        if Place(step.correction.id) in withdrawn:
            continue
        if step.place.name:
            withdrawn.add(Place(step.place.name))
        else:
            withdrawn.add(step.place)
    return withdrawn


class _Mender:
    """Mends an entry that still has a file."""

    def __init__(
        self,
        transaction: Transaction,
        revision: Revision,
        reason: Reason,
        result: Corrected,
        *,
        is_committed: bool,
    ) -> None:
        assert revision.source
        self.is_committed = is_committed
        self.transaction = transaction
        self.record = transaction.record
        self.revision = revision
        self.reason = reason
        self.result = result
        self.editor = transaction.edit_file(revision.source)
        self.entry_id = revision.source.id
        self.committed = Places(revision.old)

    def run(self) -> None:
        self.result.mended.extend(Restorer(self.transaction, self.editor, self.revision).restore())
        self._date_new_items()
        planned = self._plan_for_changed_values()
        removed = [
            edit.place
            for edit in self.revision.edits_of(Breach.REMOVED)
            if not edit.place.name.startswith(CORRECTION.letter)
        ]
        entry = self._entry()
        # Nobody meant to take back what a merge lost.
        if not self.revision.in_a_merge:
            planned += _withdrawals(entry, removed, self.reason)
        self.result.corrections.extend(self._record(entry, planned))

    def _entry(self) -> Entry:
        """The entry as the editor holds it at present."""
        return self.transaction.reread(self.editor).readable_entry()

    def _record(self, entry: Entry, planned: list[Planned]) -> list[str]:
        return record_corrections(self.editor, entry, planned, today=self.transaction.today)

    def _date_new_items(self) -> None:
        file = self.transaction.reread(self.editor)
        entry = file.readable_entry()
        edits = []
        for edit in self.revision.edits_of(Breach.UNDATED):
            written_by = min([self.reason.date, *_days_of_remarks_on(entry, edit.place.name)])
            day = max(written_by, self.revision.old.date)
            path = [*file.path_to(edit.place), "date"]
            edits.append(partial(self.editor.set, path, day, after="id"))
            self.result.mended.append(f"dated {self.entry_id}.{edit.place} {day}")
        self.editor.in_a_batch(list(edits))

    def _plan_for_changed_values(self) -> list[Planned]:
        entry = self._entry()
        present = Places(entry)
        comparison = Comparison(self.revision.old, entry, self.revision.same, self.transaction.date)
        changing_steps = [step for step in comparison.new_steps if step.correction.has_was]
        planned = []
        for edit in self.revision.edits_of(*VALUE_BREACHES):
            uncommitted = [step for step in changing_steps if step.place == edit.place]
            planned += self._plan(edit, present.value(edit.place), uncommitted)
        return planned

    def _plan(self, edit: Edit, new: Any, uncommitted: list[Step]) -> list[Planned]:
        """The corrections for one place. `uncommitted` are its new corrections, newest first."""
        place = edit.place
        reason = self._reason_for(edit)
        old = self.committed.value(place)
        corrected = None
        if self._is_prose(place, old):
            old = _with_renamed_ids(self.record, old, new)
            oldest_first = [step.correction for step in reversed(uncommitted)]
            corrected = _with_corrections_made(old, oldest_first, goal=new)
        if uncommitted and corrected is None:
            self._refuse_broken_corrections(uncommitted, place)
            if self._must_keep_their_numbers(uncommitted):
                return [self._take_into_the_first(uncommitted[-1], place, old, reason)]
            self._record_before(uncommitted, place, old, reason)
            return []
        changes = self._changes(place, corrected or old, new)
        return [Planned(place, change, reason) for change in changes]

    def _reason_for(self, edit: Edit) -> Reason:
        """New knowledge takes nothing back, so it needs no kind and no reason."""
        given = self.reason
        if edit.breach is Breach.FINISHED:
            return finishing(given.date, given.by)
        if edit.breach is Breach.LEARNED:
            # The kind may have been given for another edit. Sharpening never challenges anything.
            may_challenge = not self.committed.is_vague(edit.place)
            kind = "clarification"
            if may_challenge and given.kind in ("error", "update"):
                kind = given.kind
            return replace(given, kind=kind, why=given.why or "Added on this day.")
        if not given.kind or not given.why:
            raise UsageError(
                f"{self.entry_id}.{edit.place} was changed; "
                f"say how and why with {argument('kind')} and {argument('why')}",
                field="why" if given.kind else "kind",
            )
        return given

    def _is_prose(self, place: Place, value: Any) -> bool:
        return self.committed.spec(place).has(PROSE) and isinstance(value, str)

    def _changes(self, place: Place, old: Any, new: Any) -> list[Change]:
        """Prose gets a change for each passage that differs. Any other value gets one for all."""
        if not self._is_prose(place, old):
            return [{"was": self._as_typed(place, old)}]
        changes: list[Change] = [{"was": was, "now": now} for was, now in passages(old, new)]
        return changes or [{"was": old.strip() or None}]

    def _as_typed(self, place: Place, old: Any) -> Any:
        """The earlier value, in the committed file's own spelling if that file holds it."""
        committed = self.revision.committed
        # The two differ where corrections that have no past were undone.
        if self.revision.old is committed.entry or Places(committed.entry).value(place) == old:
            return whole_value(committed.file, place)
        if isinstance(old, tuple):
            old = list(old)
        return old or None

    def _refuse_broken_corrections(self, uncommitted: list[Step], place: Place) -> None:
        if any(step.problem for step in uncommitted):
            raise RecordError(
                f"{self.entry_id}.{uncommitted[-1].correction.id} is not committed "
                f"and does not lead back to the committed text of {place}; "
                "mend its `was` and `now`, or remove it, and run this again"
            )

    def _must_keep_their_numbers(self, steps: list[Step]) -> bool:
        refs = [f"{self.entry_id}.{step.correction.id}" for step in steps]
        return self.is_committed or any(links_to(self.record, ref) for ref in refs)

    def _take_into_the_first(self, first: Step, place: Place, old: Any, reason: Reason) -> Planned:
        """Let the correction that followed a hand edit start from the value before that edit.

        The remark that is returned gives the edit's reason, and keeps its words.
        """
        name = first.correction.id
        file = self.transaction.reread(self.editor)
        self.editor.set(file.path_to(Place(name, "was")), self._as_typed(place, old))
        if first.correction.has_now:
            self.editor.remove(file.path_to(Place(name, "now")))
        self.result.mended.append(f"{self.entry_id}.{name} now starts from the committed {place}")
        interim = collapse(as_text(first.before))
        why = f"{reason.why}\n\nBefore `{name}`, an edit by hand had made it “{interim}”."
        return Planned(place, {}, replace(reason, why=why))

    def _record_before(
        self, uncommitted: list[Step], place: Place, old: Any, reason: Reason
    ) -> None:
        """Record a hand edit that came before these corrections, and renumber them to follow it."""
        names = [step.correction.id for step in reversed(uncommitted)]
        entry = self._entry()
        after_the_hand_edit = Places(undo(entry, uncommitted)).value(place)
        newest = uncommitted[0].correction
        oldest = uncommitted[-1].correction
        # Backdating is refused, so write them under the newest date and then move them back.
        reason = replace(reason, date=newest.date)
        changes = self._changes(place, old, after_the_hand_edit)
        added = self._record(entry, [Planned(place, change, reason) for change in changes])
        file = self.transaction.reread(self.editor)
        for ref in added:
            self.editor.set(file.path_to(Place(ids.name_of(ref), "date")), oldest.date)

        taken = list(file.items)
        for name in names:
            new_name = ids.next_item_id(CORRECTION, taken)
            taken.append(new_name)
            self.editor.set(file.path_to(Place(name, "id")), new_name)
            self.result.mended.append(f"renumbered {self.entry_id}.{name} as {new_name}")
        self.result.corrections.extend(added)


def _days_of_remarks_on(entry: Entry, item: str) -> list[str]:
    """When an item was corrected or reviewed. It was there by then, whatever today is."""
    steps = [step for step in trace(entry) if step.place and step.place.name == item]
    days = [step.correction.date for step in steps]
    days += [review.date for review in entry.reviews if review.target == item]
    return [day for day in days if day]


def _with_renamed_ids(record: Snapshot, old: str, new: str) -> str:
    """The committed text with the renames that the new text has, since those are no edit."""
    prefixes = record.registry.prefixes
    splices = []
    for start, end in mentions.spans(old, prefixes):
        first_word = old[start:end].partition(" ")[0]
        typed = ids.entry_of(first_word)
        entry_id = ids.entry_id(typed, prefixes)
        outline = record.names.get(entry_id or "")
        if outline and outline.id != entry_id and typed not in new:
            splices.append((start, start + len(typed), outline.id))
    return spliced(old, splices)


def _with_corrections_made(text: str, corrections: list[Correction], *, goal: str) -> str | None:
    """The text once these corrections are made, or None if they do not fit it.

    Where a passage occurs more than once, the result that is most like `goal` is taken.
    """
    for correction in corrections:
        if not correction.has_now:
            return None
        candidates = []
        for start, end in occurrences(text, str(correction.was), most=_MOST_OCCURRENCES):
            candidate = spliced(text, [(start, end, correction.now.strip())])
            if len(occurrences(candidate, correction.now)) == 1:
                candidates.append(candidate)
        if not candidates:
            return None
        text = max(candidates, key=lambda option: fuzz.ratio(collapse(option), collapse(goal)))
    return text
