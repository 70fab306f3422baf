"""Who wrote a thing and who checked it, and saying that once where it holds for a document."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from record.analysis.authorship import (
    all_signoffs_of,
    author,
    is_by_an_agent,
    signoffs_of,
    unsigned_corrections,
)
from record.analysis.caveats import ON_THE_UNCHECKED
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.text.plain import listing
from record.views.contract import CheckView, CreditView

# These keys of a view hold users' own values, in which `credit` and `marks` mean nothing.
_USERS_VALUES = ("extra", "was", "now")


class _Credit(NamedTuple):
    words: str
    is_unchecked: bool


def credit_view(record: Snapshot, ref: str) -> CreditView:
    if not names_a_contributor(record, ids.entry_of(ref)):
        return {"by": None, "checked": [], "credit": ""}
    writer = author(record, ref)
    checks = [CheckView(by=signoff.by, date=signoff.date) for signoff in signoffs_of(record, ref)]
    checkers = dict.fromkeys(check["by"] for check in checks)
    corrections = unsigned_corrections(record, ref)
    correctors = dict.fromkeys(author(record, correction) for correction in corrections)

    phrases = []
    if writer and _needs_own_credit(record, ref):
        phrases.append(f"written by {writer}")
    if checks:
        phrases.append(f"checked by {listing(checkers)}")
    elif outdated := all_signoffs_of(record, ref):
        phrases.append(f"changed since {outdated[-1].by} checked it")
    # A writer who corrects their own unchecked work adds nothing that a reader needs to know.
    if correctors and (all_signoffs_of(record, ref) or list(correctors) != [writer]):
        phrases.append(f"corrected since by {listing(correctors)}")
    return CreditView(by=writer or None, checked=checks, credit=", ".join(phrases))


def _needs_own_credit(record: Snapshot, ref: str) -> bool:
    """A person's item needs no credit of its own under that person's entry."""
    entry = ids.entry_of(ref)
    if ref == entry or is_by_an_agent(record, ref):
        return True
    return author(record, ref) != author(record, entry)


@derived
def names_a_contributor(record: Snapshot, entry: str) -> bool:
    return bool(record.outlines[entry].contributors())


def with_shared_credit(view: Mapping[str, Any]) -> dict[str, Any]:
    """The view with the key `shared_credit`.

    Where all of a row's evidence, or all of a note, has one credit, that key gives it in a
    sentence and no line repeats it. Otherwise the key is empty.
    """
    credits = {_credit_of(line) for line in _credited_lines(view)}
    if len(credits) != 1:
        return {**view, "shared_credit": ""}
    shared = credits.pop()
    if not shared.words:
        return {**view, "shared_credit": ""}

    subject = "the evidence for this row" if view["kind"] == "row" else f"this {view['kind']}"
    sentence = f"All of {subject} was {shared.words}"
    result: dict[str, Any] = _without_credit(view, shared)
    if shared.is_unchecked:
        sentence += ", and is unchecked by any person"
    return result | {"shared_credit": f"{sentence}."}


def _credited_lines(view: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """For a row, its evidence. For any other entry, the entry and its items."""
    lines = []
    for bearing in view.get("bearings", ()):
        lines.append(bearing)
        lines.extend(bearing.get("claims", ()))
    if view["kind"] != "row":
        lines.append(view)
        lines.extend(view.get("claims", ()))
        lines.extend(view.get("errata", ()))
    return lines


def _credit_of(view: Mapping[str, Any]) -> _Credit:
    return _Credit(view["credit"], is_unchecked="unchecked" in view["marks"])


def _without_credit(value: Any, shared: _Credit) -> Any:
    """A copy of a view, or of a value in one, in which nothing carries the shared credit."""
    if isinstance(value, list):
        return [_without_credit(element, shared) for element in value]
    if not isinstance(value, dict):
        return value
    copy = dict(value)
    for key, inner in value.items():
        if key not in _USERS_VALUES:
            copy[key] = _without_credit(inner, shared)
    if "credit" in value and "marks" in value and _credit_of(value) == shared:
        copy["credit"] = ""
        copy["marks"] = [mark for mark in value["marks"] if mark != "unchecked"]
    if shared.is_unchecked and "caveats" in value:
        copy["caveats"] = [words for words in value["caveats"] if words != ON_THE_UNCHECKED]
    return copy
