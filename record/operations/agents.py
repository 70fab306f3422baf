"""What an agent may write. Every operation is judged here, by the record before and after it.

An agent lifts no challenge, accepts no warning and vouches for nothing. All that it adds bears its
name, and all that it changes of anyone else's is recorded as its correction, so both are unchecked.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from record.analysis.authorship import author, is_own_and_unsigned, unaware_of
from record.analysis.dependencies import impact
from record.analysis.evidence import readings_of
from record.analysis.quotations import has_failed
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.fixes import REASON, TEXT, Fix, with_fix
from record.model.items import Review, Signoff
from record.model.kinds import BEARING, CLAIM
from record.model.outline import CorrectionOutline, Outline, WorkOutline
from record.model.places import DRAFT, Place, Places
from record.model.terms import linked_entries
from record.operations.difference import Difference, things_in
from record.operations.doubts import doubts_in, refuse_lifting
from record.operations.refiling import refuse_refiling
from record.operations.remove import withdrawal_of
from record.operations.transaction import Transaction
from record.operations.unmarked import (
    is_own_place,
    mark_changes,
    stands_for_a_change,
    unmarked_changes,
)
from record.text.plain import collapse

# These fields say what has been looked at, and by whom.
_FIELDS_FOR_PEOPLE = ("allow", "by", "signoffs", "unaware_of")


class _Overstep(NamedTuple):
    """Something that only a person may do."""

    # In words that follow "only a person may".
    act: str
    # The field of the request that is at fault.
    field: str = "target"
    # What the agent may do instead.
    fix: Fix | None = None

    def refusal(self) -> RecordError:
        message = f"only a person may {self.act}"
        if self.fix:
            message = with_fix(f"{message}. {self.fix.title} instead", self.fix)
        return RecordError(message, field=self.field, fix=self.fix)


class AgentLimits:
    """It is made before one operation of an agent's, and enforced after it."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._earlier_records = [transaction.record]
        self._doubts = doubts_in(transaction.record)

    def hold_to(self, committed: Snapshot) -> None:
        """For an operation that records edits by hand, or puts back what they removed.

        Such an edit may itself have lifted a challenge. What is put back is nothing new.
        """
        self._earlier_records.append(committed)
        self._doubts = doubts_in(committed)

    def enforce(self) -> None:
        """Raise if the operation went too far, and otherwise see that it is marked."""
        transaction = self._transaction
        after = transaction.record
        refuse_lifting(self._doubts, after)
        first, *others = [Difference(before, after) for before in self._earlier_records]
        oversteps = self._oversteps(first)
        unmarked = unmarked_changes(first, transaction.by)
        for other in others:
            oversteps = [act for act in oversteps if act in self._oversteps(other)]
            unmarked = [ref for ref in unmarked if ref in unmarked_changes(other, transaction.by)]
        if oversteps:
            raise oversteps[0].refusal()
        refuse_refiling(first)
        mark_changes(transaction, first.before, unmarked)

    def _oversteps(self, difference: Difference) -> list[_Overstep]:
        transaction = self._transaction
        oversteps = [*_changes_settings(difference), *_removes(difference, transaction.by)]
        for entry in difference.entries:
            change = _Change(difference, entry, transaction.by)
            for limit in _LIMITS:
                oversteps += limit(change)
            if not transaction.may_choose_papers and _file_of(change.new) != _file_of(change.old):
                act = "change a work's `file`; send the same without it"
                oversteps.insert(0, _Overstep(act, field="file"))
        return oversteps


def refuse_setting(transaction: Transaction, entry: str, place: Place) -> None:
    """An agent that names one value of someone else's must give its reason, in a correction."""
    if place.field in _FIELDS_FOR_PEOPLE:
        raise RecordError(f"only a person may change `{place.field}`", field="target")
    ref = ids.within(entry, place.name)
    if is_own_and_unsigned(transaction.record, ref, transaction.by):
        return
    target = ids.within(entry, str(place))
    fix = Fix(
        "Correct",
        f"Correct {target}",
        arguments={"target": target, "kind": "error"},
        needs={"now": TEXT, "why": REASON},
    )
    message = f"an agent sets only its own unchecked work, and {ref} is not that"
    raise RecordError(with_fix(message, fix), field="target", fix=fix)


def refuse_renaming(transaction: Transaction, entry: str, new: str) -> None:
    """Renaming needs no contributor, so this limit holds only where the writer is known."""
    try:
        is_by_an_agent = transaction.is_by_an_agent
    except UsageError:
        return
    if is_by_an_agent and entry in transaction.record.outlines:
        for overstep in _captures_links(transaction.record, entry, new, transaction.by):
            raise overstep.refusal()


def _changes_settings(difference: Difference) -> Iterator[_Overstep]:
    for key in ("rules", "contributors"):
        if getattr(difference.before.settings, key) != getattr(difference.after.settings, key):
            yield _Overstep(f"change `{key}` in record.yaml", field="")


def _removes(difference: Difference, agent: str) -> Iterator[_Overstep]:
    for ref in difference.removed:
        if not is_own_and_unsigned(difference.before, ref, agent):
            act = f"remove {ref}, since it is not the agent's own unchecked work"
            entry = ids.entry_of(ref)
            whole = entry if entry in difference.removed else ref
            yield _Overstep(act, field="id", fix=withdrawal_of(whole))


class _Change:
    """One entry that an operation has added or changed."""

    def __init__(self, difference: Difference, entry: str, agent: str) -> None:
        self.before = difference.before
        self.after = difference.after
        self.agent = agent
        self.new = self.after.outlines[entry]
        self.added = difference.added_in(entry)
        # For a new entry, this is blank.
        self.old = Outline()
        if old := difference.old(entry):
            self.old = self.before.outlines[old]

    def corrected_places(self) -> list[Place]:
        """The targets of the new corrections."""
        items = [self.after.item(ref) for ref in self.added]
        return [item.place for item in items if isinstance(item, CorrectionOutline) and item.place]

    def kept(self) -> list[tuple[str, str]]:
        """The id before and after of each thing that was there already."""
        things = things_in(self.after, self.new.id)
        kept = [ref for ref in things if ref not in self.added]
        return [(ids.within(self.old.id, ids.name_of(ref)), ref) for ref in kept]

    def is_the_agent(self, contributor: str) -> bool:
        return contributor.casefold() == self.agent.casefold()


def _writes_in_another_name(change: _Change) -> Iterator[_Overstep]:
    after = change.after
    entry = change.new
    is_placeholder = entry.draft and after.entry(entry.id).is_placeholder
    for ref in change.added:
        if not is_placeholder and not change.is_the_agent(author(after, ref)):
            yield _Overstep(f"add {ref}, since its `by` is not {change.agent}", field="by")
    for old, new in change.kept():
        writer = author(after, new)
        if writer == author(change.before, old):
            continue
        # To own up to what bore no name only marks it.
        if change.before.holder(old).by or not change.is_the_agent(writer):
            yield _Overstep(f"change the `by` of {new}")


def _vouches(change: _Change) -> Iterator[_Overstep]:
    if not change.new.signoffs and not change.new.reviews:
        return
    entry = change.after.entry(change.new.id)
    earlier: list[object] = []
    if change.old.id:
        old = change.before.entry(change.old.id)
        earlier += map(_signoff_identity, old.signoffs)
        earlier += map(_review_identity, old.reviews)
    for signoff in entry.signoffs:
        if _signoff_identity(signoff) not in earlier:
            yield _Overstep(f"write the sign-off of {signoff.date} in {entry.id}")
    for review in entry.reviews:
        is_a_proposal = change.is_the_agent(review.by or entry.by) and not review.accepted
        if not is_a_proposal and _review_identity(review) not in earlier:
            yield _Overstep(f"write or accept the review of {review.date} in {entry.id}")


def _signoff_identity(signoff: Signoff) -> object:
    """It leaves out the ids that were seen, which may have been respelled."""
    checksums = {name: stored[:1] for name, stored in signoff.seen_by_name().items()}
    return signoff.date, signoff.by, signoff.names(), checksums


def _review_identity(review: Review) -> object:
    """It leaves out the challenge, whose id may have been respelled."""
    return review.date, review.target, review.by, review.accepted, collapse(review.why)


def _changes_what_no_correction_records(change: _Change) -> Iterator[_Overstep]:
    for old, new in change.kept():
        if is_own_and_unsigned(change.before, old, change.agent):
            continue
        if change.before.date_of(old) not in ("", change.after.date_of(new)):
            yield _Overstep(f"change the date of {new}")
        if not ids.name_of(new):
            for section in change.old.sections.split():
                if not change.new.has_section(section):
                    yield _Overstep(f"remove {new}.{section}")


def _takes_off_a_mark(change: _Change) -> Iterator[_Overstep]:
    """The correction is the agent's own, but without it the changed value would pass as checked."""
    if not change.old.has_changes:
        return
    old = Places(change.before.entry(change.old.id))
    new = Places(change.after.entry(change.new.id))
    marks_now = _marks_in(new)
    for name, place in _marks_in(old).items():
        is_of_a_removed_item = place.name in old.items and place.name not in new.items
        if marks_now.get(name) == place or is_of_a_removed_item:
            continue
        ref = f"{change.old.id}.{name}"
        is_its_mark = is_own_and_unsigned(change.before, ref, change.agent)
        if is_its_mark and not is_own_place(change.before, change.old.id, place, change.agent):
            yield _Overstep(f"remove or repoint {ref}, which shows that {place} was changed")


def _marks_in(places: Places) -> dict[str, Place]:
    """The target of each correction that stands for a changed value, by the correction's id."""
    marks = {}
    for correction in filter(stands_for_a_change, places.entry.corrections):
        if place := places.find_or_none(correction.target):
            marks[correction.id] = place
    return marks


def _takes_a_dangling_id(change: _Change) -> Iterator[_Overstep]:
    if change.old.id:
        for alias in change.new.aliases:
            yield from _captures_links(change.before, change.old.id, alias, change.agent)


def _captures_links(record: Snapshot, entry: str, name: str, agent: str) -> Iterator[_Overstep]:
    """Links that named nothing would name this entry, and no file that holds them would change."""
    is_dangling = name not in record.names and bool(record.having(linked_entries, name))
    if is_dangling and not is_own_and_unsigned(record, entry, agent):
        yield _Overstep(f"give {entry} the id {name}, which links already name", field="new")


def _accepts_a_warning(change: _Change) -> Iterator[_Overstep]:
    entry = change.new.id
    after = change.after
    if _allowances(after, change.new, after) != _allowances(change.before, change.old, after):
        yield _Overstep(f"change `allow` in {entry}", field="allow")
    for old, new in change.kept():
        unseen_before = after.resolve_all(unaware_of(change.before, old))
        if set(unseen_before) != set(unaware_of(after, new)):
            yield _Overstep(f"change `unaware_of` in {new}")
    for place in change.corrected_places():
        if place.field in _FIELDS_FOR_PEOPLE:
            yield _Overstep(f"change `{place.field}` in {entry}")


def _allowances(record: Snapshot, outline: Outline, after: Snapshot) -> set[tuple[str, str, str]]:
    """The rule, the subject and the reason of each. The subject is spelled as it is in `after`."""
    if not outline.allow:
        return set()
    allowances = set()
    for key, reason in record.entry(outline.id).allow.items():
        rule, _, subject = key.partition(" ")
        if subject:
            subject = after.resolve(ids.whole(subject, outline.id)) or subject
        allowances.add((rule, subject, reason))
    return allowances


def _makes_a_draft(change: _Change) -> Iterator[_Overstep]:
    """A draft raises no warnings, is no evidence, and is in nobody's queue."""
    if not change.old.id or not change.new.draft:
        return
    if change.old.draft and DRAFT not in change.corrected_places():
        return
    before = change.before
    findings = [
        ref for ref in impact(before, change.old.id) if CLAIM.names(ref) or BEARING.names(ref)
    ]
    for ref in (*things_in(before, change.old.id), *findings):
        if not is_own_and_unsigned(before, ref, change.agent):
            yield _Overstep(f"make {change.new.id} a draft, since {ref} would not count")
            return


def _replaces_a_paper(change: _Change) -> Iterator[_Overstep]:
    """A quotation that has failed in one file would pass in another, or go unchecked."""
    old_file = _file_of(change.old)
    if not old_file or old_file == _file_of(change.new):
        return
    if not _may_mend_its_paper(change.before, change.old.id, change.agent):
        yield _Overstep(f"change the `file` of {change.new.id}", field="file")


def _may_mend_its_paper(record: Snapshot, work: str, agent: str) -> bool:
    """The work and all that was read in it must be the agent's own, with no failed quotation."""
    refs = [work]
    for note in readings_of(record, work):
        refs += things_in(record, note.id)
    if not all(is_own_and_unsigned(record, ref, agent) for ref in refs):
        return False
    return not any(has_failed(record, ref) for ref in refs)


def _file_of(outline: Outline) -> str:
    if isinstance(outline, WorkOutline):
        return outline.file
    return ""


_LIMITS: tuple[Callable[[_Change], Iterator[_Overstep]], ...] = (
    _writes_in_another_name,
    _vouches,
    _changes_what_no_correction_records,
    _takes_off_a_mark,
    _takes_a_dangling_id,
    _accepts_a_warning,
    _makes_a_draft,
    _replaces_a_paper,
)
