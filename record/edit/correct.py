"""Changing a value and recording the correction; recording a review."""

from dataclasses import dataclass
from typing import Any

from record.analysis.staleness import staleness_of
from record.edit.editor import Editor
from record.edit.passages import passages
from record.edit.transaction import Transaction
from record.loading.entryfile import EntryFile, read_entry
from record.loading.yamltree import read_yaml
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError
from record.model.fields import as_list
from record.model.text import collapse, listing
from record.model.undo import Place, Places, occurrences, replace_passage, trace

_MAIN_FIELD = {"C": "statement", "P": "statement", "B": "text", "E": "text", "N": "text"}
_JUDGEMENTS = ("verdict", "role", "strength", "row", "part", "work", "draft")
_WORDS = (*_JUDGEMENTS, "depth", "status", "type", "kind", "published", "issued", "doi", "arxiv", "pmid")


@dataclass(frozen=True)
class Reason:
    date: str
    kind: str
    why: str
    source: str = ""


def correct(work: Transaction, target: str, was: str | None, now: str | None, reason: Reason) -> list[str]:
    """Returns the new correction's id."""
    head, _, rest = target.strip().partition(".")
    name = ids.entry_of(work.record.lookup(head))
    editor = work.edit(name)
    file, entry = reread(editor)
    places = Places(entry)
    try:
        place = places.find(rest)
    except ValueError as error:
        raise UsageError(str(error)) from None
    change: dict[str, Any] = {}
    if was is not None or now is not None:
        if not place.holds_value and place.name[:1] not in _MAIN_FIELD:
            raise UsageError(f"--was and --now need a field or a section, such as {name}.summary")
        place = place if place.holds_value else Place(place.name, _MAIN_FIELD[place.name[0]])
        try:
            change = _change(editor, file, places, place, was, now)
        except ValueError as error:
            raise RecordError(f"in {name}.{place}, {error}") from None
    elif place == Place() and reason.kind != "withdrawal":
        raise UsageError(f"name what is corrected, such as {name}.summary; only a withdrawal takes a whole entry")
    return record_corrections(editor, place, [change], reason)


def record_corrections(editor: Editor, place: Place, changes: list[dict[str, Any]], reason: Reason) -> list[str]:
    _, entry = reread(editor)
    places = Places(entry)
    is_list = place.holds_value and isinstance(places.value(place), tuple)
    if reason.kind == "wording" and any(changes) and (is_list or place.field in _JUDGEMENTS):
        raise RecordError(f"a change to {entry.id}.{place} is more than wording; use --kind error or --kind update")
    last = max(
        (step.correction for step in trace(entry) if step.place == place), key=lambda one: one.order, default=None
    )
    if last and reason.date < last.date:
        raise RecordError(
            f"{entry.id}.{place} was last corrected on {last.date} ({last.id}); {reason.date} is before that"
        )
    names = [correction.id for correction in entry.corrections]
    for change in changes:
        names.append(ids.next_item_id("K", names))
        head = {
            "id": names[-1],
            "date": reason.date,
            "target": str(place),
            "kind": reason.kind,
            "source": reason.source,
        }
        editor.insert(
            ["corrections"], {key: value for key, value in head.items() if value} | change | {"why": reason.why}
        )
    return [f"{entry.id}.{name}" for name in names[len(entry.corrections) :]]


def review(work: Transaction, target: str, of: str, why: str, date: str) -> bool:
    """False if that review is already there."""
    record, staleness = work.record, staleness_of(work.record)
    ref, challenge = record.lookup(target), record.lookup(of)
    entry, item = ids.entry_of(ref), ids.name_of(ref)
    editor = work.edit(entry)
    if {f"{entry}.", f"{entry}.{item}"} & staleness.reviewed.get(challenge, set()):
        return False
    reached = staleness.unreviewed_spread(challenge) if challenge in staleness.standing.challenges else {}
    inside = staleness.dependencies.contents(ref)
    if not any(one in reached for one in inside):
        causes = dict.fromkeys(cause for one in inside for cause in staleness.causes.get(one, ()))
        state = f"it is stale since {listing(causes)}" if causes else "it is not stale"
        raise RecordError(f"{challenge} does not make {ref} stale, so there is nothing to review; {state}")
    editor.insert(["reviews"], {"date": date, **({"target": item} if item else {}), "of": challenge, "why": why})
    return True


def reread(editor: Editor) -> tuple[EntryFile, Entry]:
    file = read_entry(bytes(editor))
    assert file.entry
    return file, file.entry


def whole_value(file: EntryFile, place: Place) -> Any:
    """As typed, for a correction's `was`. None where there is no value."""
    node = file.document.root.at(file.path_to(place)) if file.document.root else None
    value = node.data if node else None
    return (value.strip() or None) if isinstance(value, str) else value


def _change(
    editor: Editor, file: EntryFile, places: Places, place: Place, was: str | None, now: str | None
) -> dict[str, Any]:
    current = places.value(place)
    is_text = isinstance(current, str) and place.field not in _WORDS
    if now is None:
        return {"was": _typed_in(was or "", current) or None}
    if is_text and was is not None:
        new = replace_passage(current, was, now)
        if not now.strip():
            start, end = occurrences(current, was)[0]
            new = current[:start].rstrip(" ") + current[end:] if current[:start].strip() else current[end:].lstrip()
        if collapse(new) == collapse(current):
            raise ValueError("--was and --now say the same")
        editor.set(file.path_to(place), new)
        if now.strip() and len(occurrences(new, now)) == 1:
            return {"was": was.strip(), "now": now.strip()}
        widened = passages(current, new, as_one=True)
        return {"was": widened[0][0], "now": widened[0][1]} if widened else {"was": current.strip()}
    value, earlier = _typed_in(now, current), whole_value(file, place)
    if was is not None and (gone := places.typed(place, _typed_in(was, current) or None)) != current:
        if not isinstance(current, tuple) or not gone or not set(gone) <= set(current):
            raise ValueError(f"the value is {listing(map(str, as_list(current))) or 'empty'}, not “{was}”")
        value = [*(raw for raw, one in zip(as_list(earlier), current, strict=False) if one not in gone), *value]
    new = places.typed(place, value or None)
    if new == current or (is_text and collapse(new) == collapse(current)):
        raise ValueError("that is already the value")
    if value or place.is_section:
        editor.set(file.path_to(place), value)
    else:
        editor.remove(file.path_to(place))
    return {"was": earlier}


def _typed_in(text: str, current: Any) -> Any:
    """An argument as the field's value. A list may come with or without its brackets."""
    if not isinstance(current, tuple | dict):
        return text.strip()
    document = read_yaml(text if text.lstrip().startswith(("[", "{")) else f"[{text}]")
    if not document.root or document.problems:
        raise ValueError(f"“{text}” is not a list; write one such as [LIT-3, LIT-7]")
    return document.root.data
