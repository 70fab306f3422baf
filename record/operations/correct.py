"""Changing a value and recording the correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from record.engine.entryfile import EntryFile
from record.engine.naming import find_place, work_called
from record.engine.snapshot import Snapshot
from record.history.passages import change_between, unwrapped
from record.model.errors import RecordError, UsageError, argument
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import ATOMIC
from record.model.undo import occurrences
from record.model.vocabulary import CORRECTION_KINDS
from record.operations.arguments import errors_about
from record.operations.assigning import adjusted_list, assign
from record.operations.recording import (
    Change,
    Planned,
    Reason,
    reason_given,
    record_corrections,
    whole_value,
)
from record.operations.transaction import Transaction
from record.operations.wholewords import whole_passage
from record.syntax.editor import Editor
from record.syntax.yamltree import read_yaml
from record.text.plain import as_list, collapse, listing


class Corrected(NamedTuple):
    # The ids of the new corrections.
    corrections: list[str]
    # What was dated or put back, in words.
    mended: list[str]


@dataclass(frozen=True)
class Correct:
    """Record a correction, and make its change.

    With `was` and `now` it replaces a passage. With `now` alone it replaces the whole value. With
    `was` alone it records a change that was already made. With neither it is a remark.
    """

    SHOWS_ITS_CHANGES: ClassVar[bool] = True

    target: str
    kind: str
    why: str
    was: str | None = None
    now: str | None = None
    source: str = ""
    # For a list, these take the place of `was` and `now`.
    add: Sequence[str] = ()
    remove: Sequence[str] = ()

    def apply(self, transaction: Transaction) -> Corrected:
        reason = reason_given(transaction, kind=self.kind, why=self.why, source=self.source)
        with errors_about("target"):
            entry_id, target_within = find_place(transaction.record, self.target)
            editor = transaction.edit(entry_id)
        file = transaction.reread(editor)
        places = Places(file.readable_entry())
        place = _place_named(places, target_within)
        if not reason.kind and self.now and places.is_vague(place):
            reason = replace(reason, kind="clarification")
        _require_kind_and_why(reason)

        change: Change = {}
        if self.add or self.remove:
            _require_a_value(places, place)
            change = self._change_list(transaction.record, editor, file, place)
        elif self._gives_was_or_now:
            place = _require_a_value(places, place)
            change = self._change_value(transaction.record, editor, file, place)
        elif place == WHOLE_ENTRY and self.kind != "withdrawal":
            raise UsageError(
                f"name what is corrected, such as {entry_id}.summary; "
                "only a withdrawal takes a whole entry",
                field="target",
            )

        planned = [Planned(place, change, reason)]
        corrections = record_corrections(editor, places.entry, planned, today=transaction.today)
        return Corrected(corrections, mended=[])

    @property
    def _gives_was_or_now(self) -> bool:
        return self.was is not None or self.now is not None

    def _change_list(
        self, record: Snapshot, editor: Editor, file: EntryFile, place: Place
    ) -> Change:
        field = "add" if self.add else "remove"
        if self._gives_was_or_now or not place.field:
            raise UsageError(
                f"{argument('add')} and {argument('remove')} take a list field, and no other value",
                field=field,
            )
        earlier = whole_value(file, place)
        earlier_elements = as_list(earlier) if earlier else None
        elements = adjusted_list(record, file, place, self.add, self.remove)
        if elements == earlier_elements:
            raise RecordError(f"{file.readable_entry().id}.{place} already holds that", field=field)
        assign(editor, file, place, elements)
        return {"was": earlier}

    def _change_value(
        self, record: Snapshot, editor: Editor, file: EntryFile, place: Place
    ) -> Change:
        value = _Value(editor, file, place)
        if self.now is None:
            return {"was": value.parse(self.was or "", field="was") or None}
        with errors_about("now"):
            now = _with_works_as_ids(record, value.places, place, self.now)
        if value.is_text and self.was is not None:
            return value.replace_passage(self.was, now)
        return value.replace_whole(self.was, now)


class _Value:
    """The value that is being corrected. Each `replace` returns what the correction must say."""

    def __init__(self, editor: Editor, file: EntryFile, place: Place) -> None:
        self.editor = editor
        self.file = file
        self.place = place
        self.places = Places(file.readable_entry())
        self.current = self.places.value(place)
        is_atomic = self.places.spec(place).has(ATOMIC)
        self.is_text = isinstance(self.current, str) and not is_atomic

    def replace_passage(self, was: str, now: str) -> Change:
        current = self.current
        try:
            start, end = whole_passage(current, was, self.places.entry.PREFIXES)
        except ValueError as error:
            raise self._error(str(error), field="was") from None
        replacement = now.strip()
        text = _with_span_replaced(current, start, end, replacement)
        if collapse(text) == collapse(current):
            raise self._error("the two passages say the same", field="now")
        self.editor.set(self.file.path_to(self.place), text)
        # A correction is undone by finding its `now`, which must therefore occur exactly once.
        if replacement and len(occurrences(text, now)) == 1:
            return {"was": unwrapped(current[start:end]), "now": replacement}
        return change_between(current, text)

    def replace_whole(self, was: str | None, now: str) -> Change:
        value = self.parse(now, field="now")
        earlier = whole_value(self.file, self.place)
        if was is not None:
            typed_was = self._typed(self.parse(was, field="was"), field="was")
            if typed_was != self.current:
                value = [*self._elements_other_than(typed_was, was), *value]
        typed = self._typed(value, field="now")
        if self._is_current(typed):
            raise self._error("that is already the value", field="now")
        if isinstance(typed, bool):
            value = typed
        assign(self.editor, self.file, self.place, value or None)
        return {"was": earlier}

    def parse(self, text: str, *, field: str) -> Any:
        """An argument as the field's value. A list may come with or without its brackets."""
        if not isinstance(self.current, tuple | dict):
            return text.strip()
        has_brackets = text.lstrip().startswith(("[", "{"))
        document = read_yaml(text if has_brackets else f"[{text}]")
        if not document.root or document.problems:
            cause = f"“{text}” is not a list; write one such as [LIT-3, LIT-7]"
            raise self._error(cause, field=field)
        return document.root.data

    def _elements_other_than(self, replaced: Any, was: str) -> list[Any]:
        """`was` need not be all of a list. The elements that it does not name stay as typed."""
        current = self.current
        is_part_of_a_list = (
            isinstance(current, tuple) and replaced and set(replaced) <= set(current)
        )
        if not is_part_of_a_list:
            contents = listing(map(str, as_list(current))) or "empty"
            raise self._error(f"the value is {contents}, not “{was}”", field="was")
        spellings = as_list(whole_value(self.file, self.place))
        pairs = zip(spellings, current, strict=False)
        return [spelling for spelling, element in pairs if element not in replaced]

    def _is_current(self, typed: Any) -> bool:
        if self.is_text:
            return collapse(typed) == collapse(self.current)
        return bool(typed == self.current)

    def _typed(self, value: Any, *, field: str) -> Any:
        try:
            return self.places.typed(self.place, value or None)
        except ValueError as error:
            raise self._error(str(error), field=field) from None

    def _error(self, cause: str, *, field: str) -> RecordError:
        return RecordError(f"in {self.places.entry.id}.{self.place}, {cause}", field=field)


def _require_kind_and_why(reason: Reason) -> None:
    if reason.kind in CORRECTION_KINDS and reason.why:
        return
    kinds = listing(CORRECTION_KINDS, "or")
    raise UsageError(
        f"a correction needs {argument('why')}, and {argument('kind')}: {kinds}",
        field="kind" if reason.why else "why",
    )


def _place_named(places: Places, target: str) -> Place:
    try:
        return places.find(target)
    except ValueError as error:
        raise UsageError(str(error), field="target") from None


def _require_a_value(places: Places, place: Place) -> Place:
    """The place itself if it holds a value, or else the chief text of its item."""
    main_field = places.main_field(place)
    if main_field:
        return main_field
    raise UsageError(
        f"{argument('was')} and {argument('now')} need a field or a section, "
        f"such as {places.entry.id}.summary",
        field="target",
    )


def _with_works_as_ids(record: Snapshot, places: Places, place: Place, now: str) -> str:
    """In a link field, a work may be given by its key, DOI or arXiv id."""
    link = places.spec(place).link
    if not now or not link or link.narrowed_by:
        return now
    names = [name.strip() for name in now.strip("[] ").split(",")]
    return ", ".join(work_called(record, name) or name for name in names)


def _with_span_replaced(text: str, start: int, end: int, replacement: str) -> str:
    before = text[:start]
    after = text[end:]
    if replacement:
        return before + replacement + after
    # A deleted passage takes the space on one side with it.
    if before.strip():
        return before.rstrip(" ") + after
    return after.lstrip()
