"""Recording the corrections for edits already made by hand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rapidfuzz import fuzz

from record.analysis.links import links_to
from record.engine.loader import with_files
from record.history.baseline import baseline_for
from record.history.committed import additions, revisions
from record.history.credit import Addition, unattributed
from record.history.guard import Breach, Comparison, Edit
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
from record.operations.agents import doubts_in
from record.operations.correct import Corrected
from record.operations.recording import (
    Change,
    Planned,
    Reason,
    record_corrections,
    source_named,
    whole_value,
)
from record.operations.restoring import Restorer
from record.operations.sameday import review_what_was_seen
from record.operations.transaction import Transaction
from record.store.git import Git
from record.syntax.editor import Editor
from record.syntax.offsets import spliced
from record.text.plain import collapse

_WHY = {Breach.LEARNED: "Added on this day.", Breach.FINISHED: "Finished on this day."}


@dataclass(frozen=True)
class RecordEdits:
    kind: str = ""
    why: str = ""
    source: str = ""
    # The commit to compare with, in place of the last.
    since: str | None = None
    chosen: Callable[[str], bool] | None = None
    paths: Sequence[str] = ()

    def covers(self, file: str) -> bool:
        if self.chosen:
            return self.chosen(file)
        return not self.paths or any(
            path in (".", file) or file.startswith(f"{path}/") for path in self.paths
        )

    def apply(self, work: Transaction) -> Corrected:
        done, git = Corrected([], []), Git(work.record.root).require(argument("from_diff"))
        reason = Reason(
            work.date, self.kind, self.why.strip(), source_named(work.record, self.source), work.by
        )
        baseline = baseline_for(work.record, git, self.since, today=work.today)
        found = revisions(work.record, baseline)
        if any(_is_beyond_correction(one) for one in found):
            raise RecordError(
                "a merge has lost or altered one side's work, which no correction mends; run `record merge`"
            )
        if work.doubts:
            undone = {one.source.path: one.committed.data for one in found if one.source}
            work.doubts = doubts_in(with_files(work.record, undone))
        # A link that is corrected away is still followed on past days, so what it named may have to come back too.
        for _ in ("links", "what they named"):
            for revision in (
                one
                for one in found
                if self.covers(one.source.path if one.source else one.committed.path)
            ):
                if revision.source:
                    _Mender(work, revision, reason, done).run()
                else:
                    _restore_entry(work, revision, reason, done)
            found = revisions(work.settle(), baseline) if found else []
        added = [one for one in additions(work.settle(), baseline) if self.covers(one.path)]
        done.mended.extend(line for one in added if work.by for line in _attribute(work, one))
        review_what_was_seen(work, {ref: None for one in added for ref in one.refs()})
        return done


def _is_beyond_correction(revision: Revision) -> bool:
    made_on_purpose = (Breach.CHANGED, Breach.LEARNED, Breach.FINISHED, Breach.UNDATED)
    return revision.in_a_merge and any(
        edit.breach not in made_on_purpose for edit in revision.edits
    )


def _attribute(work: Transaction, added: Addition) -> list[str]:
    lacking = list(unattributed(added))
    if not lacking:
        return []
    editor = work.edit_file(work.record.files[added.path])
    file = work.reread(editor)
    paths = [
        file.path_to(Place(one)) if isinstance(one, str) else ("reviews", one) for one in lacking
    ]
    editor.at_once([partial(editor.set, [*path, "by"], work.by, after="date") for path in paths])
    names = (
        ids.within(added.entry.id, one) if isinstance(one, str) else f"a review in {added.entry.id}"
        for one in lacking
    )
    return [f"{name} is by {work.by}" for name in names]


def _restore_entry(work: Transaction, revision: Revision, reason: Reason, done: Corrected) -> None:
    path, data, _, entry = revision.committed
    editor = Editor(path, data)
    done.corrections.extend(
        record_corrections(editor, entry, _withdrawals(entry, [WHOLE_ENTRY], reason))
    )
    done.mended.append(f"restored {work.create(entry.id, bytes(editor), path)}, as withdrawn")


def _withdrawals(entry: Entry, places: list[Place], reason: Reason) -> list[Planned]:
    withdrawn = set[Place]()
    for step in trace(entry):
        if (
            step.correction.kind == "withdrawal"
            and step.place
            and Place(step.correction.id) not in withdrawn
        ):
            withdrawn.add(Place(step.place.name) if step.place.name else step.place)
    wanted = [place for place in places if place not in withdrawn]
    if wanted and not reason.why:
        removed = ids.within(entry.id, str(wanted[0]))
        raise UsageError(
            f"{removed} was removed, and is kept as withdrawn; say why with {argument('why')}"
        )
    return [Planned(place, {}, replace(reason, kind="withdrawal")) for place in wanted]


class _Mender:
    def __init__(
        self, work: Transaction, revision: Revision, reason: Reason, done: Corrected
    ) -> None:
        assert revision.source
        self.work, self.record, self.revision, self.reason, self.done = (
            work,
            work.record,
            revision,
            reason,
            done,
        )
        self.editor, self.name = work.edit_file(revision.source), revision.source.id
        self.committed = Places(revision.old)

    def run(self) -> None:
        self.done.mended.extend(Restorer(self.work, self.editor, self.revision).restore())
        self._date_new_items()
        pair = Comparison(self.revision.old, self._entry(), self.revision.same, self.work.date)
        pending: dict[Place | None, list[Step]] = {}
        for step in (one for one in pair.new_steps if one.correction.has_was):
            pending.setdefault(step.place, []).append(step)
        present = Places(pair.new)
        planned = [
            one
            for edit in self._edits(Breach.CHANGED, Breach.LEARNED, Breach.FINISHED)
            for one in self._plan(edit, present.value(edit.place), pending.get(edit.place, []))
        ]
        removed = [
            edit.place
            for edit in self._edits(Breach.REMOVED)
            if edit.place.name[0] != CORRECTION.letter
        ]
        entry = self._entry()
        planned += _withdrawals(entry, removed, self.reason)
        self.done.corrections.extend(record_corrections(self.editor, entry, planned))

    def _edits(self, *breaches: Breach) -> list[Edit]:
        return [edit for edit in self.revision.edits if edit.breach in breaches]

    def _entry(self) -> Entry:
        return self.work.reread(self.editor).readable_entry()

    def _date_new_items(self) -> None:
        file, day = self.work.reread(self.editor), max(self.reason.date, self.revision.old.date)
        undated = [edit.place for edit in self._edits(Breach.UNDATED)]
        self.editor.at_once(
            [
                partial(self.editor.set, [*file.path_to(one), "date"], day, after="id")
                for one in undated
            ]
        )
        self.done.mended.extend(f"dated {self.name}.{place} {day}" for place in undated)

    def _reason_for(self, edit: Edit) -> Reason:
        """New knowledge takes nothing back, so it needs no kind and no reason."""
        given = self.reason
        if edit.breach is Breach.FINISHED:
            return Reason(given.date, "clarification", _WHY[edit.breach], by=given.by)
        if edit.breach is Breach.LEARNED:
            kind = given.kind if given.kind in ("error", "update") else "clarification"
            return replace(given, kind=kind, why=given.why or _WHY[edit.breach])
        if not (given.kind and given.why):
            raise UsageError(
                f"{self.name}.{edit.place} was changed; say how and why with {argument('kind')} and {argument('why')}"
            )
        return given

    def _plan(self, edit: Edit, new: Any, pending: list[Step]) -> Iterator[Planned]:
        """`pending` are the corrections of this place that are not committed."""
        place, reason, old = edit.place, self._reason_for(edit), self.committed.value(edit.place)
        is_prose = self.committed.spec(place).has(PROSE) and isinstance(old, str)
        start = self._respelled(old, new) if is_prose else old
        forward = (
            _applied(start, new, [step.correction for step in reversed(pending)])
            if is_prose
            else None
        )
        if pending and forward is None:
            self._record_before(place, start, pending, reason)
        else:
            yield from (
                Planned(place, change, reason)
                for change in self._changes(place, forward or start, new)
            )

    def _changes(self, place: Place, old: Any, new: Any) -> list[Change]:
        if self.committed.spec(place).has(PROSE) and isinstance(old, str):
            return [{"was": was, "now": now} for was, now in passages(old, new)] or [
                {"was": old.strip() or None}
            ]
        as_committed = self.revision.committed
        if (
            Places(as_committed.entry).value(place) == old
            if self.revision.old is not as_committed.entry
            else True
        ):
            return [{"was": whole_value(as_committed.file, place)}]
        return [{"was": (list(old) if isinstance(old, tuple) else old) or None}]

    def _record_before(self, place: Place, old: Any, pending: list[Step], reason: Reason) -> None:
        """The hand edit came before corrections that are not yet committed, so these are renumbered to follow it."""
        names = [step.correction.id for step in reversed(pending)]
        if any(step.problem for step in pending) or any(
            links_to(self.record, f"{self.name}.{one}") for one in names
        ):
            raise RecordError(
                f"{self.name}.{names[0]} is not committed and does not lead back to the committed text of {place}; "
                "mend its `was` and `now`, or remove it, and run this again"
            )
        entry = self._entry()
        between = Places(undo(entry, pending)).value(place)
        first, last = pending[-1].correction, pending[0].correction
        planned = [
            Planned(place, one, replace(reason, date=last.date))
            for one in self._changes(place, old, between)
        ]
        added = record_corrections(self.editor, entry, planned)
        file = self.work.reread(self.editor)
        taken = list(file.items)
        for name in added:
            self.editor.set(file.path_to(Place(ids.name_of(name), "date")), first.date)
        for name in names:
            taken.append(ids.next_item_id(CORRECTION, taken))
            self.editor.set(file.path_to(Place(name, "id")), taken[-1])
            self.done.mended.append(f"renumbered {self.name}.{name} as {taken[-1]}")
        self.done.corrections.extend(added)

    def _respelled(self, old: str, new: str) -> str:
        """The committed text, with the ids that have been renamed since."""
        changes, prefixes = [], self.record.registry.prefixes
        for start, end in mentions.spans(old, prefixes):
            typed = ids.entry_of(old[start:end].partition(" ")[0])
            outline = self.record.names.get(ids.entry_id(typed, prefixes) or "")
            if outline and outline.id != ids.entry_id(typed, prefixes) and typed not in new:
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
