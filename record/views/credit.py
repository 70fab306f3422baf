"""Who wrote a thing and who checked it, and saying that once where it holds for a whole document."""

from collections.abc import Mapping
from typing import Any

from record.analysis.authorship import author, is_by_an_agent, signoffs_of, unsigned_corrections
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.text.plain import listing
from record.views.contract import CheckView, CreditView


def credit_view(record: Snapshot, ref: str) -> CreditView:
    if not names_anyone(record, ids.entry_of(ref)):
        return {"by": None, "checked": [], "credit": ""}
    by = author(record, ref)
    checks = [CheckView(by=one.by, date=one.date) for one in signoffs_of(record, ref)]
    correctors = dict.fromkeys(author(record, one) for one in unsigned_corrections(record, ref))
    # A person's item needs no credit of its own under that person's entry.
    is_telling = (
        ref == ids.entry_of(ref)
        or is_by_an_agent(record, ref)
        or by != author(record, ids.entry_of(ref))
    )
    phrases = [
        by and is_telling and f"written by {by}",
        checks and f"checked by {listing(dict.fromkeys(check['by'] for check in checks))}",
        correctors
        and (checks or list(correctors) != [by])
        and f"corrected since by {listing(correctors)}",
    ]
    return CreditView(
        by=by or None, checked=checks, credit=", ".join(str(one) for one in phrases if one)
    )


@derived
def names_anyone(record: Snapshot, entry: str) -> bool:
    return bool(record.outlines[entry].contributors())


def said_once(view: Mapping[str, Any]) -> dict[str, Any]:
    """Where all of a row's evidence, or all of a note, has one credit, `shared_credit` says so and no line does."""
    bearings = view.get("bearings", [])
    lines = [*bearings, *(claim for one in bearings for claim in one.get("claims", ()))]
    if view["kind"] != "row":
        lines += [view, *view.get("claims", ()), *view.get("errata", ())]
    credits = {_credit_of(line) for line in lines}
    if len(credits) != 1 or not (shared := credits.pop())[0]:
        return {**view, "shared_credit": ""}
    subject = "the evidence for this row" if view["kind"] == "row" else f"this {view['kind']}"
    sentence = f"All of {subject} was {shared[0]}{', and is unchecked by any person' * shared[1]}."
    hushed: dict[str, Any] = _without(view, shared)
    findings = [
        one for one in hushed["findings"] if not (shared[1] and one["rule"] == "unchecked-evidence")
    ]
    return hushed | {"shared_credit": sentence, "findings": findings}


def _credit_of(view: Mapping[str, Any]) -> tuple[str, bool]:
    return view["credit"], "unchecked" in view["marks"]


def _without(value: Any, shared: tuple[str, bool]) -> Any:
    if isinstance(value, list):
        return [_without(one, shared) for one in value]
    if not isinstance(value, dict):
        return value
    inner = {
        key: one if key in ("extra", "was", "now") else _without(one, shared)
        for key, one in value.items()
    }
    if "credit" in value and "marks" in value and _credit_of(value) == shared:
        inner |= {"credit": "", "marks": [mark for mark in value["marks"] if mark != "unchecked"]}
    return inner
