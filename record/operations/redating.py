"""Moving a correction or review that is dated too early to the first day that it could have."""

from collections.abc import Callable

from record.history.misdated import misdated_corrections, misdated_reviews
from record.model.places import Place
from record.operations.transaction import Transaction
from record.rules.run import errors
from record.rules.wellformed import BAD_CORRECTION


def redate(transaction: Transaction, covers: Callable[[str], bool]) -> list[str]:
    """Do so in each file that `covers` accepts. Return a line about each date that was moved."""
    found = errors(transaction.settle())
    paths = {error.path for error in found if error.rule == BAD_CORRECTION.name}
    lines = []
    for path in sorted(filter(covers, paths)):
        lines += _redate_in(transaction, path)
    return lines


def _redate_in(transaction: Transaction, path: str) -> list[str]:
    record = transaction.record
    source = record.files[path]
    if source.outline.damaged:
        return []
    file = record.file(source)
    entry = file.readable_entry()
    moves = []
    for name, day in misdated_corrections(entry).items():
        moves.append((f"{entry.id}.{name}", file.path_to(Place(name)), day))
    for position, day in misdated_reviews(record, entry).items():
        moves.append((f"a review in {entry.id}", ["reviews", position], day))

    lines = []
    for subject, keys, day in moves:
        # If the day is still to come, it is the other date that was mistyped.
        if day <= transaction.today:
            transaction.edit_file(source).set([*keys, "date"], day)
            lines.append(f"dated {subject} {day}")
    return lines
