"""The rule that a claim's quotation is in its work's paper."""

from collections.abc import Iterator

from record.analysis import allowances
from record.analysis.quotations import Miss, misses_in
from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model.fixes import PATH, TEXT, Fix, with_fix
from record.model.terms import QUOTES, holding
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import Example, claim, files, note, work
from record.rules.fault import Fault

QUOTE_NOT_FOUND = declare(
    Rule(
        name=allowances.QUOTE_NOT_FOUND,
        number=210,
        summary="A claim's `quote` is not in its work's `file`, or could not be checked.",
        why="A misquotation is easy to make, and hard to see later. In the example, moss.txt says "
        "“held twelve times their mass”.",
        example=Example(
            files(work("title: Moss", "file: moss.txt"), note(claim("quote: held twenty times"))),
            wrong="held twenty",
            right="held twelve",
        ),
    )
)


@check(Scope.RECORD, QUOTE_NOT_FOUND)
def _missed_quotations(record: Snapshot, _: None) -> Iterator[Fault]:
    """It has a table of its own, since those of the other scopes are worked out at every write."""
    with record.cache.held_open():
        misses_by_note = _misses.at(record)
    for note_id, misses in misses_by_note.items():
        work_id = record.work_of(note_id) or ""
        for name, miss in misses.items():
            yield _fault(f"{note_id}.{name}", work_id, miss)


@table(dict[str, Miss], among=(holding, QUOTES))
def _misses(record: Snapshot, note_id: str) -> dict[str, dict[str, Miss]]:
    if record.outlines[note_id].draft:
        return {}
    misses = misses_in(record, note_id)
    if not misses:
        return {}
    return {"": misses}


def _fault(ref: str, work_id: str, miss: Miss) -> Fault:
    if miss.is_unfetched:
        return Fault(QUOTE_NOT_FOUND.name, ref, miss.problem, subjects=(work_id,))
    if miss.mended:
        title = f"Restore the exponent in the quotation of {ref}"
        fix = Fix("Set", title, {"target": f"{ref}.quote", "value": miss.mended})
    elif miss.was_searched:
        title = f"Change the quotation of {ref}"
        fix = Fix("Set", title, {"target": f"{ref}.quote"}, needs={"value": TEXT})
    else:
        title = f"Give {work_id} another file"
        fix = Fix("Set", title, {"target": f"{work_id}.file"}, needs={"value": PATH})
    message = with_fix(miss.problem, fix)
    return Fault(QUOTE_NOT_FOUND.name, ref, message, subjects=(work_id,), fixes=(fix,))
