"""A corrected passage in a form that can be typeset."""

import re

from record.engine.snapshot import Snapshot
from record.views.changes import steps_by_correction
from record.views.contract import ChangeView

_FORMULA = re.compile(r"(?s)\$\$.+?\$\$|\$(?=\S)[^$]+(?<=\S)\$(?!\d)")


def with_whole_formulas(record: Snapshot, change: ChangeView) -> tuple[str, str]:
    """What a passage was and is, widened wherever it starts or ends inside a formula."""
    was = change["was"] or ""
    now = change["now"] or ""
    entry, _, name = change["id"].partition(".")
    step = steps_by_correction(record, entry)[name]
    text, passage = (step.after, now) if now else (step.before, was)
    if not isinstance(text, str) or "$" not in text:
        return was, now
    # The text may have been wrapped anew since the passage was written down.
    found = re.search(r"\s+".join(map(re.escape, passage.split())), text)
    if not found:
        return was, now

    before = ""
    after = ""
    for formula in _FORMULA.finditer(text):
        if formula.start() < found.start() < formula.end():
            before = text[formula.start() : found.start()]
        if formula.start() < found.end() < formula.end():
            after = text[found.end() : formula.end()]
    return before + was + after, before + now + after


def holds_a_formula(value: object) -> bool:
    return isinstance(value, str) and _FORMULA.search(value) is not None
