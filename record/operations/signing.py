"""Writing a sign-off, and renewing one when a person changes what is checked."""

from collections.abc import Sequence

from record.analysis.authorship import all_signoffs_of, is_unchecked
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import UsageError
from record.model.fingerprints import fingerprint_of
from record.model.places import Places
from record.operations.difference import Difference
from record.operations.transaction import Transaction


def write_signoff(transaction: Transaction, entry: str, refs: Sequence[str], *, date: str) -> None:
    """Sign these things of one entry, as the transaction has left them so far."""
    editor = transaction.edit(entry)
    places = Places(transaction.reread(editor).readable_entry())
    seen = {}
    for ref in refs:
        name = ids.name_of(ref)
        seen[name or entry] = fingerprint_of(places, name).as_stored()
    editor.insert(["signoffs"], {"date": date, "by": transaction.by, "of": [*seen], "seen": seen})


def sign_again(transaction: Transaction, before: Snapshot) -> None:
    """Sign what was checked before an operation changed it, since the person saw their change."""
    difference = Difference(before, transaction.record)
    for entry in difference.entries:
        if not transaction.record.outlines[entry].signoffs:
            continue
        refs = [ref for ref in difference.reworded_in(entry) if _was_checked(difference, ref)]
        renew_signoff(transaction, entry, refs)


def renew_signoff(transaction: Transaction, entry: str, refs: Sequence[str]) -> None:
    """Sign these things of one entry again, if a person is writing."""
    if not refs or not _is_by_a_known_person(transaction):
        return
    # An earlier date would bring forward what the first sign-off lifted.
    dates = [transaction.date]
    for ref in refs:
        dates += [signoff.date for signoff in all_signoffs_of(transaction.record, ref)]
    write_signoff(transaction, entry, refs, date=max(dates))


def _was_checked(difference: Difference, ref: str) -> bool:
    """A work that has taken in another holds the words of both, so neither may be unchecked."""
    if not all_signoffs_of(difference.after, ref):
        return False
    return not any(is_unchecked(difference.before, old) for old in difference.sources_of(ref))


def _is_by_a_known_person(transaction: Transaction) -> bool:
    """In a record with no agents, a change needs no contributor. It then stays unsigned."""
    try:
        return bool(transaction.by) and not transaction.is_by_an_agent
    except UsageError:
        return False
