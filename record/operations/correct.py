"""Changing a value and recording the correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from record.engine.arguments import find_place, work_called
from record.engine.entryfile import EntryFile
from record.engine.snapshot import Snapshot
from record.history.passages import change_between, unwrapped
from record.model.errors import RecordError, UsageError, argument
from record.model.places import WHOLE_ENTRY, Place, Places
from record.model.traits import ATOMIC
from record.model.undo import occurrences
from record.model.vocabulary import CORRECTION_KINDS
from record.operations.agents import FOR_PEOPLE
from record.operations.assigning import adjusted_list, assign
from record.operations.passage import whole_passage
from record.operations.recording import (
    Change,
    Planned,
    Reason,
    record_corrections,
    source_named,
    whole_value,
)
from record.operations.transaction import Transaction
from record.syntax.editor import Editor
from record.syntax.yamltree import read_yaml
from record.text.plain import as_list, collapse, listing


class Corrected(NamedTuple):
    corrections: list[str]
    # What was dated or put back, in words.
    mended: list[str]


@dataclass(frozen=True)
class Correct:
    """With `was` and `now` it replaces a passage, with `now` alone the value, and with neither it is a remark."""

    target: str
    kind: str
    why: str
    was: str | None = None
    now: str | None = None
    source: str = ""
    # For a list, in place of `was` and `now`.
    add: Sequence[str] = ()
    remove: Sequence[str] = ()

    def apply(self, work: Transaction) -> Corrected:
        reason = Reason(
            work.date, self.kind, self.why.strip(), source_named(work.record, self.source), work.by
        )
        if self.kind not in CORRECTION_KINDS or not reason.why:
            raise UsageError(
                f"a correction needs {argument('why')}, and {argument('kind')}: {listing(CORRECTION_KINDS, 'or')}"
            )
        name, rest = find_place(work.record, self.target)
        editor = work.edit(name)
        file = work.reread(editor)
        places = Places(file.readable_entry())
        try:
            place = places.find(rest)
        except ValueError as error:
            raise UsageError(str(error)) from None
        change = Change()
        if self.add or self.remove:
            place, change = (
                _holding_a_value(places, place),
                self._adjust_list(work, editor, file, place),
            )
        elif self.was is not None or self.now is not None:
            place = _holding_a_value(places, place)
            try:
                change = _change(
                    editor, file, place, self.was, _with_ids(work.record, places, place, self.now)
                )
            except ValueError as error:
                raise RecordError(f"in {name}.{place}, {error}") from None
        elif place == WHOLE_ENTRY and self.kind != "withdrawal":
            raise UsageError(
                f"name what is corrected, such as {name}.summary; only a withdrawal takes a whole entry"
            )
        refuse_what_is_for_people(work, place)
        return Corrected(
            record_corrections(editor, places.entry, [Planned(place, change, reason)]), []
        )

    def _adjust_list(
        self, work: Transaction, editor: Editor, file: EntryFile, place: Place
    ) -> Change:
        if self.was is not None or self.now is not None or not place.field:
            raise UsageError(
                f"{argument('add')} and {argument('remove')} take a list field, and no other value"
            )
        earlier, value = (
            whole_value(file, place),
            adjusted_list(work.record, file, place, self.add, self.remove),
        )
        if value == ((as_list(earlier) or None) if earlier else None):
            raise RecordError(f"{file.readable_entry().id}.{place} already holds that")
        assign(editor, file, place, value)
        return {"was": earlier}


def refuse_what_is_for_people(work: Transaction, place: Place) -> None:
    if place.field in FOR_PEOPLE and work.is_by_an_agent:
        raise RecordError(f"only a person may change `{place.field}`")


def _with_ids(record: Snapshot, places: Places, place: Place, now: str | None) -> str | None:
    """A work may be given by its key, DOI or arXiv id."""
    link = places.spec(place).link
    if not now or not link or link.narrowed_by:
        return now
    named = [one.strip() for one in now.strip("[] ").split(",")]
    return ", ".join(work_called(record, one) or one for one in named)


def _holding_a_value(places: Places, place: Place) -> Place:
    if found := places.main_field(place):
        return found
    raise UsageError(
        f"{argument('was')} and {argument('now')} need a field or a section, such as {places.entry.id}.summary"
    )


def _change(
    editor: Editor, file: EntryFile, place: Place, was: str | None, now: str | None
) -> Change:
    """Makes the change, and returns what the correction must say of it. Raises ValueError with the cause."""
    places = Places(file.readable_entry())
    current = places.value(place)
    is_text = isinstance(current, str) and not places.spec(place).has(ATOMIC)
    if now is None:
        return {"was": _typed_in(was or "", current) or None}
    if is_text and was is not None:
        new, change = _with_passage_replaced(
            current, whole_passage(current, was, places.entry.PREFIXES), now
        )
        editor.set(file.path_to(place), new)
        return change
    value, earlier = _typed_in(now, current), whole_value(file, place)
    if (
        was is not None
        and (gone := places.typed(place, _typed_in(was, current) or None)) != current
    ):
        if not isinstance(current, tuple) or not gone or not set(gone) <= set(current):
            raise ValueError(
                f"the value is {listing(map(str, as_list(current))) or 'empty'}, not “{was}”"
            )
        value = [
            *(raw for raw, one in zip(as_list(earlier), current, strict=False) if one not in gone),
            *value,
        ]
    new = places.typed(place, value or None)
    if new == current or (is_text and collapse(new) == collapse(current)):
        raise ValueError("that is already the value")
    assign(editor, file, place, (new if isinstance(new, bool) else value) or None)
    return {"was": earlier}


def _with_passage_replaced(current: str, passage: tuple[int, int], now: str) -> tuple[str, Change]:
    start, end = passage
    new = current[:start] + now.strip() + current[end:]
    if not now.strip():
        new = (
            current[:start].rstrip(" ") + current[end:]
            if current[:start].strip()
            else current[end:].lstrip()
        )
    if collapse(new) == collapse(current):
        raise ValueError("the two passages say the same")
    if now.strip() and len(occurrences(new, now)) == 1:
        return new, {"was": unwrapped(current[start:end]), "now": now.strip()}
    return new, change_between(current, new)


def _typed_in(text: str, current: Any) -> Any:
    """An argument as the field's value. A list may come with or without its brackets."""
    if not isinstance(current, tuple | dict):
        return text.strip()
    document = read_yaml(text if text.lstrip().startswith(("[", "{")) else f"[{text}]")
    if not document.root or document.problems:
        raise ValueError(f"“{text}” is not a list; write one such as [LIT-3, LIT-7]")
    return document.root.data
