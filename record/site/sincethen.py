"""What differs between a row on a past day and the row today."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from record.model import ids
from record.views.contract import RowView

# The keys of a view that are compared, each with what a reader calls it.
_ASPECTS = {
    "title": "title",
    "verdict": "verdict",
    "statement": "statement",
    "summary": "summary",
    "text": "text",
    "answer": "answer",
    "role": "role",
    "part": "part judged",
    "strength": "strength",
    "quote": "quotation",
    "support": "support",
    "cites": "citations",
    "rests_on": "grounds",
    "published": "date",
    "depth": "how much was read",
    "marks": "marks",
}


class Difference(NamedTuple):
    # The row, or one of its parts, sections, works, bearings or claims.
    id: str
    aspect: str
    then: Any
    today: Any


class SinceThen(NamedTuple):
    changed: list[Difference]
    # The ids of what only today's page shows, and of what only the past page does.
    added: list[str]
    dropped: list[str]
    # How many lines the history and the reviews have gained.
    later_changes: int

    def differing(self) -> set[str]:
        """The ids of the things on the past page that are not so today."""
        return {difference.id for difference in self.changed}.union(self.dropped)


def since_then(then: RowView, today: RowView) -> SinceThen:
    old_things = _things_shown(then)
    new_things = _things_shown(today)
    changed = []
    for ref, old in old_things.items():
        if ref in new_things:
            changed += _differences(ref, old, new_things[ref])
    return SinceThen(
        changed,
        added=[ref for ref in new_things if ref not in old_things],
        dropped=[ref for ref in old_things if ref not in new_things],
        later_changes=_length_of_history(today) - _length_of_history(then),
    )


def anchor_of(row: RowView, ref: str) -> str:
    """The element of a row's page that shows a thing. Failing that, the row's own heading."""
    for place in (*row["parts"], *row["sections"]):
        if place["id"] == ref:
            return ref
    for bearing in row["bearings"]:
        claims = [claim["id"] for claim in bearing["claims"]]
        if ref in (bearing["id"], bearing["note"], bearing["work"], *claims):
            return bearing["id"]
    return row["id"]


def _things_shown(row: RowView) -> dict[str, Mapping[str, Any]]:
    """The view of each thing by its id, with the answer as the text that is read."""
    answers = {part["id"]: part["full"]["text"] for part in row["answer"]["parts"]}
    conclusion = [answers.get(row["id"], ""), row["answer"]["left"]["text"]]
    things: dict[str, Mapping[str, Any]] = {}
    things[row["id"]] = {**row, "answer": " ".join(conclusion).strip()}
    for part in row["parts"]:
        things[part["id"]] = {**part, "answer": answers.get(part["id"], "")}
    for place in (*row["sections"], *row["chart"]["works"]):
        things[place["id"]] = place
    for bearing in row["bearings"]:
        for evidence in (bearing, *bearing["claims"]):
            things[evidence["id"]] = evidence
    return things


def _differences(ref: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Difference]:
    differences = []
    for key, aspect in _ASPECTS.items():
        # How much of a work was read is said once, of the work, and not of each thing found in it.
        if key == "depth" and ids.name_of(ref):
            continue
        if old.get(key) != new.get(key):
            differences.append(Difference(ref, aspect, old[key], new[key]))
    return differences


def _length_of_history(row: RowView) -> int:
    return len(row["history"]) + len(row["reviews"])
