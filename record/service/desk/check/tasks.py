"""What waits for a person, divided into tasks. One card shows a task, and one answer settles it."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from record.analysis.authorship import (
    is_proposed_review,
    is_unchecked,
    may_hold_unchecked,
    unsigned_corrections,
)
from record.analysis.challenges import challenge_named, challenges_in
from record.analysis.checking_queue import unchecked_beneath
from record.analysis.novelty import claims_beneath
from record.analysis.quotations import has_failed, misses_in, quoted_papers
from record.analysis.staleness import all_stale, spread_of
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import BEARING, CORRECTION, PART, ROW
from record.model.outline import ReviewOutline
from record.rules.run import errors

Kind = Literal["failed", "unchecked", "stale", "broken"]
# In the order in which they are gone through. What an agent changed is checked before its effects.
KINDS: tuple[Kind, ...] = ("failed", "unchecked", "stale", "broken")


class Task(NamedTuple):
    kind: Kind
    # An entry or item, or for a broken file its path.
    subject: str
    # What the same answer settles, such as the bearing that rests on a claim.
    companions: tuple[str, ...] = ()
    # The challenges that make it stale.
    causes: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """A claim keeps its key when its quotation is mended, and so keeps its unsaved words."""
        if self.kind == "failed":
            return f"unchecked {self.subject}"
        return f"{self.kind} {self.subject}"

    @property
    def refs(self) -> tuple[str, ...]:
        return (self.subject, *self.companions)


def all_tasks(record: Snapshot) -> list[Task]:
    tasks = [*_tasks_of_checking(record), *stale_tasks(record, all_stale(record))]
    broken_files = dict.fromkeys(error.path for error in errors(record))
    tasks += [Task("broken", path) for path in broken_files]
    return sorted(tasks, key=lambda task: KINDS.index(task.kind))


def _tasks_of_checking(record: Snapshot) -> Iterator[Task]:
    """An entry's tasks stay together, so that one paper is gone through at a time."""
    if not may_hold_unchecked(record):
        for notes in quoted_papers.whole(record).values():
            for note in notes:
                yield from _failed_in(record, note)
        return
    waiting_rows = _how_many_rows_wait_on_each_entry(record)
    entries = [outline.id for outline in record.all_entries()]
    for entry in sorted(entries, key=lambda entry: -waiting_rows[entry]):
        yield from checking_in(record, entry)


def _how_many_rows_wait_on_each_entry(record: Snapshot) -> Counter[str]:
    waiting_rows: Counter[str] = Counter()
    for row in record.ids_of(ROW):
        if is_evidence(record, row):
            waiting_rows.update({row, *map(ids.entry_of, unchecked_beneath(record, row))})
    return waiting_rows


def _failed_in(record: Snapshot, note: str) -> list[Task]:
    return checking_in(record, note) if misses_in(record, note) else []


@derived
def checking_in(record: Snapshot, entry: str) -> list[Task]:
    """The entry's failed quotations and all that is unchecked in it, its own fields last."""
    outline = record.outlines[entry]
    if outline.draft or outline.damaged:
        return []
    items = [f"{entry}.{name}" for name in outline.items]
    sections = _corrected_sections(record, entry)
    waiting = [ref for ref in (*items, *sections, entry) if _waits(record, ref)]
    # A correction is on the card of what it corrects.
    on_other_cards = {ref for subject in waiting for ref in unsigned_corrections(record, subject)}
    waiting = [ref for ref in waiting if ref not in on_other_cards]

    companions: dict[str, list[str]] = {ref: [] for ref in waiting}
    for ref in waiting:
        if host := _shares_a_card_with(record, ref, waiting):
            companions[host].append(ref)
            del companions[ref]
    tasks = []
    for ref, others in companions.items():
        is_failed = has_failed(record, ref) and is_evidence(record, ref)
        tasks.append(Task("failed" if is_failed else "unchecked", ref, tuple(others)))
    return tasks


def _corrected_sections(record: Snapshot, entry: str) -> list[str]:
    places = [correction.place for _, correction in record.outlines[entry].corrections()]
    sections = [f"{entry}.{place.name}" for place in places if place and place.is_section]
    return [ref for ref in dict.fromkeys(sections) if unsigned_corrections(record, ref)]


def _waits(record: Snapshot, ref: str) -> bool:
    if is_evidence(record, ref):
        return is_unchecked(record, ref) or has_failed(record, ref)
    # An agent's correction may be the very thing that took it out of the evidence.
    if CORRECTION.names(ref):
        return is_unchecked(record, ref)
    return bool(unsigned_corrections(record, ref))


def _shares_a_card_with(record: Snapshot, ref: str, waiting: list[str]) -> str | None:
    """A bearing goes with the last of its claims, by when all the others have been seen."""
    if unsigned_corrections(record, ref):
        return None
    if BEARING.names(ref):
        beneath = claims_beneath(record, ref)
        claims = [claim for claim in waiting if claim in beneath]
        sound = [claim for claim in claims if not has_failed(record, claim)]
        return (sound or claims)[-1] if claims else None
    if PART.names(ref) and ids.entry_of(ref) in waiting:
        return ids.entry_of(ref)
    return None


def stale_tasks(record: Snapshot, causes: Collection[str]) -> list[Task]:
    """What is stale only by way of another stale thing gets no task, since that one decides it."""
    causes_of: dict[str, list[str]] = {}
    for cause in causes:
        for ref in _first_reached_by(record, cause):
            causes_of.setdefault(ref, []).append(cause)
    return [
        Task("stale", ref, _stale_within(record, ref, its_causes), tuple(its_causes))
        for ref, its_causes in causes_of.items()
    ]


@derived
def _first_reached_by(record: Snapshot, cause: str) -> list[str]:
    """A review that an agent proposed needs an answer too, wherever it stands."""
    spread = spread_of(record, cause)
    proposed = []
    for entry in dict.fromkeys(map(ids.entry_of, spread)):
        for review in proposals_in(record, entry):
            target = ids.within(entry, review.target)
            if record.resolve(review.of) == cause and (target == entry or target in spread):
                proposed.append(target)
    nearest = [ref for ref, previous in spread.items() if previous not in spread]
    return list(dict.fromkeys([*proposed, *nearest]))


def _stale_within(record: Snapshot, ref: str, causes: list[str]) -> tuple[str, ...]:
    """A review of an entry covers its items, so its card must show them."""
    if ids.name_of(ref):
        return ()
    stale = [inner for cause in causes for inner in spread_of(record, cause)]
    return tuple(dict.fromkeys(inner for inner in stale if inner.startswith(f"{ref}.")))


def proposals_in(record: Snapshot, entry: str) -> list[ReviewOutline]:
    reviews = record.outlines[entry].reviews
    return [review for review in reviews if is_proposed_review(record, entry, review)]


def with_its_siblings(record: Snapshot, causes: list[str]) -> list[str]:
    """To change several fields of one thing at once makes a correction for each."""
    siblings = []
    for cause in record.resolve_all(causes):
        challenge = challenge_named(record, cause)
        if not challenge:
            continue
        for other in challenges_in(record, ids.entry_of(cause)).values():
            if (other.date, other.targets) == (challenge.date, challenge.targets):
                siblings.append(other.id)
    return list(dict.fromkeys(siblings))
