"""The guard's rules: the changes to a committed entry that would alter a past day. docs/history.md lists them."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from record.analysis.dependencies import rests_on
from record.analysis.evidence import live_bearings
from record.analysis.rowhistory import changes_of_a_work
from record.engine.snapshot import Snapshot
from record.history.sameness import Sameness
from record.model.base import FieldSpec, Model
from record.model.entries import Entry, OwnEntry, Row, Work
from record.model.items import Correction, Item, Review
from record.model.places import DRAFT, WHOLE_ENTRY, Place, Places
from record.model.terms import formerly_linked_entries, linked_entries
from record.model.traits import FACT, GUARDED, JUDGEMENT, KEPT, Trait
from record.model.undo import Step, trace, undo
from record.model.vocabulary import DEPTHS, PRIOR_ART_ROLES


class Breach(enum.Enum):
    CHANGED = enum.auto()
    # A change that takes nothing back, and so needs only a date.
    LEARNED = enum.auto()
    FINISHED = enum.auto()
    REMOVED = enum.auto()
    REDATED = enum.auto()
    UNDATED = enum.auto()
    CORRECTION_ALTERED = enum.auto()
    REVIEW_ALTERED = enum.auto()
    ALIAS_DROPPED = enum.auto()
    # Who wrote it, or what they had not seen.
    CREDIT_ALTERED = enum.auto()
    SIGNOFF_ALTERED = enum.auto()
    # A merge left a value as only one side, or neither, had it.
    LOST = enum.auto()


VALUE_BREACHES = (Breach.CHANGED, Breach.LEARNED, Breach.FINISHED)


@dataclass(frozen=True)
class Edit:
    breach: Breach
    place: Place
    # The alias, or the review's or sign-off's position in the committed list.
    which: str | int = ""


class Comparison:
    """A committed entry, and what it has become. With `merging`, there have been merges in between."""

    def __init__(
        self, old: Entry, new: Entry, same: Sameness, today: str, *, merging: bool = False
    ) -> None:
        self.old, self.new, self.same, self.today, self.merging = old, new, same, today, merging
        self.record = same.record

    @cached_property
    def new_steps(self) -> list[Step]:
        """The corrections that were not committed, newest first."""
        committed = {correction.id for correction in self.old.corrections}
        return trace(self.new, lambda correction: correction.id not in committed)

    @cached_property
    def undone(self) -> Places:
        """With the new corrections undone, it should be the committed entry."""
        return Places(undo(self.new, self.new_steps))

    @cached_property
    def committed(self) -> Places:
        return Places(self.old)

    def edits(self) -> list[Edit]:
        rules = _RULES if has_been_ready(self.old) else _RULES_FOR_DRAFTS
        return list(dict.fromkeys(edit for rule in rules for edit in rule(self)))

    def kept_items(self) -> Iterator[tuple[Item, Item]]:
        """Each committed item that is still there, with what it has become."""
        return (
            (item, self.undone.items[item.id])
            for item in self.old.items()
            if item.id in self.undone.items
        )

    @cached_property
    def replayed(self) -> set[Place | None]:
        """The places where a merge put a new correction before a committed one, and so rewrote `was` and `now`."""
        last = (
            {step.place: step.correction.order for step in reversed(trace(self.old))}
            if self.merging
            else {}
        )
        new = (step for step in self.new_steps if step.correction.has_was and step.place in last)
        return {step.place for step in new if step.correction.order < last[step.place]}


def removal(old: Entry, same: Sameness) -> list[Edit]:
    """An entry stays if it holds a judgement or a challenge, or if an earlier day's links name it."""
    opposes = any(link.opposes and old.value(name) for name, link in old.link_fields().items())
    has_a_say = (
        isinstance(old, Row | OwnEntry) or opposes or any(item.PERMANENT for item in old.items())
    )
    is_needed = any(
        same.record.having(formerly_linked_entries, name) for name in (old.id, *old.aliases)
    )
    return (
        [Edit(Breach.REMOVED, WHOLE_ENTRY)]
        if (has_a_say and has_been_ready(old)) or is_needed
        else []
    )


def has_been_ready(entry: Entry) -> bool:
    return not entry.draft or any(step.place == DRAFT for step in trace(entry))


def _values_change_by_correction(pair: Comparison) -> Iterator[Edit]:
    """Guarded fields, and any place whose whole earlier value a correction shows beside its present one."""
    holders = [("", pair.old), *((item.id, item) for item, _ in pair.kept_items())]
    places = [
        Place(name, spec.name)
        for name, holder in holders
        if not isinstance(holder, Correction)
        for spec in holder.fields_with(GUARDED)
    ]
    replaced = (
        step.place for step in trace(pair.old) if step.changed and not step.correction.has_now
    )
    places += [place for place in replaced if place and pair.undone.found(str(place)) == place]
    for place in (one for one in places if one.name or one.field in pair.new.fields()):
        spec, old, new = (
            pair.committed.spec(place),
            pair.committed.value(place),
            pair.undone.value(place),
        )
        if place in pair.replayed:
            old, new = (
                Places(undo(entry, trace(entry))).value(place) for entry in (pair.old, pair.new)
            )
        if not pair.same.of_values(spec, old, new, pair.new.id) and not _is_harmless(
            pair, place, old, new
        ):
            if place == DRAFT and old:
                yield Edit(Breach.FINISHED, place)
            else:
                yield Edit(
                    Breach.LEARNED if _is_new_knowledge(pair, spec, old, new) else Breach.CHANGED,
                    place,
                )


def _is_harmless(pair: Comparison, place: Place, old: Any, new: Any) -> bool:
    if any(
        pair.committed.found(one.target) == place and one.has_was for one in pair.old.corrections
    ):
        return False
    is_first_fact = pair.committed.spec(place).has(FACT) and not old
    return is_first_fact or _cites_known_prior_art(pair, place, old, new)


def _cites_known_prior_art(pair: Comparison, place: Place, old: Any, new: Any) -> bool:
    """What `uncited-prior-art` asks for changes no past answer, unless the work brings a history with it."""
    row = pair.record.resolve(pair.new.id)
    if not row or not isinstance(pair.new, Row) or place.field != "cites":
        return False
    before, after = pair.same.named(old, row), pair.same.named(new, row)
    found = {
        bearing.work
        for bearing in live_bearings(pair.record, row)
        if bearing.role in PRIOR_ART_ROLES
        and (not place.name or f"{row}.{place.name}" in bearing.on)
    }
    return before <= after and all(
        one in found and not _brings_a_history(pair.record, one) for one in after - before
    )


def _brings_a_history(record: Snapshot, work: str) -> bool:
    return bool(changes_of_a_work(record, work) or rests_on(record, work))


def _is_new_knowledge(pair: Comparison, spec: FieldSpec, old: Any, new: Any) -> bool:
    """A link added, a deeper reading, a more exact date, or a text where there was none."""
    if spec.link and spec.is_list:
        return pair.same.named(old, pair.new.id) < pair.same.named(new, pair.new.id)
    if spec.choices == DEPTHS and old and new:
        return DEPTHS.index(new) > DEPTHS.index(old)
    if spec.name in ("published", "issued"):
        return bool(new.startswith(old))
    return not old and not spec.has(JUDGEMENT)


def _dates_stay(pair: Comparison) -> Iterator[Edit]:
    took_in_an_older_work = pair.new.date < pair.old.date and any(
        step.correction.source in set(pair.new.aliases) - set(pair.old.aliases)
        for step in pair.new_steps
    )
    if pair.old.date != pair.new.date and not took_in_an_older_work:
        yield Edit(Breach.REDATED, Place("", "date"))
    for old, new in pair.kept_items():
        is_moved = old.date != new.date and (old.date or pair.old.date) != (
            new.date or pair.new.date
        )
        if is_moved and not isinstance(old, Correction):
            yield Edit(Breach.REDATED, Place(old.id, "date"))


def _items_stay(pair: Comparison) -> Iterator[Edit]:
    kept = {old.id for old, _ in pair.kept_items()}
    return (
        Edit(Breach.REMOVED, Place(one.id))
        for one in pair.old.items()
        if one.PERMANENT and one.id not in kept
    )


def _new_items_have_dates(pair: Comparison) -> Iterator[Edit]:
    """Without one, an item has its entry's date, and so would appear in the past."""
    kept = {new.id for _, new in pair.kept_items()}
    undated = (item for item in pair.new.items() if item.id not in kept and not item.date)
    return (Edit(Breach.UNDATED, Place(item.id)) for item in undated if pair.new.date < pair.today)


def _corrections_stay(pair: Comparison) -> Iterator[Edit]:
    for old, new in pair.kept_items():
        if isinstance(old, Correction) and isinstance(new, Correction):
            with_passages = pair.committed.found(old.target) not in pair.replayed
            if not pair.same.of_corrections(old, new, pair.undone, with_passages=with_passages):
                yield Edit(Breach.CORRECTION_ALTERED, Place(old.id))


def _reviews_stay(pair: Comparison) -> Iterator[Edit]:
    """But for their `why`. One that was proposed may be accepted."""
    present: dict[object, list[Review]] = {}
    for review in pair.new.reviews:
        present.setdefault(
            (review.date, review.by, pair.same.subject_of(review, pair.new.id)), []
        ).append(review)
    for index, review in enumerate(pair.old.reviews):
        twins = present.get((review.date, review.by, pair.same.subject_of(review, pair.new.id)), [])
        if not any(review.accepted in (None, twin.accepted) for twin in twins):
            yield Edit(Breach.REVIEW_ALTERED, Place("", "reviews"), index)


def _signoffs_stay(pair: Comparison) -> Iterator[Edit]:
    """An earlier one may neither lose a name nor gain one, but for the name of an item that is gone."""
    present = [(one.date, one.by, set(one.names())) for one in pair.new.signoffs]
    for index, signoff in enumerate(pair.old.signoffs):
        names = {name for name in signoff.names() if not name or name in pair.undone.items}
        if names and (signoff.date, signoff.by, names) not in present:
            yield Edit(Breach.SIGNOFF_ALTERED, Place("", "signoffs"), index)


def _credit_stays(pair: Comparison) -> Iterator[Edit]:
    holders: list[tuple[str, Model, Model]] = [(new.id, old, new) for old, new in pair.kept_items()]
    for name, old, new in (
        [("", pair.old, pair.new), *holders] if not pair.old.is_placeholder else ()
    ):
        for spec in old.fields_with(KEPT):
            before, after = old.value(spec.name), new.value(spec.name)
            grew_in_a_merge = (
                pair.merging
                and spec.link
                and pair.same.named(before, pair.new.id) <= pair.same.named(after, pair.new.id)
            )
            if not grew_in_a_merge and not pair.same.of_values(spec, before, after, pair.new.id):
                yield Edit(Breach.CREDIT_ALTERED, Place(name, spec.name))


def _former_links_still_resolve(pair: Comparison) -> Iterator[Edit]:
    """A past day follows the links that corrections keep in `was`, so what those name must stay."""
    gone = {*pair.committed.items, *pair.committed.headings} - {
        *pair.undone.items,
        *pair.undone.headings,
    }
    for name in (pair.old.id, *pair.old.aliases) if gone else ():
        for outline in pair.record.having(formerly_linked_entries, name):
            refs = {
                ref
                for _, held, _ in outline.former_holders()
                for refs in held.values()
                for ref in refs
            }
            yield from (
                Edit(Breach.REMOVED, Place(inner))
                for inner in sorted(gone)
                if f"{name}.{inner}" in refs
            )


def _aliases_keep_their_meaning(pair: Comparison) -> Iterator[Edit]:
    """One may go only if nothing takes its place, and no earlier day's link uses it."""
    for alias in pair.old.aliases:
        holder = pair.record.names.get(alias)
        if (
            holder.id != pair.new.id
            if holder
            else pair.record.having(formerly_linked_entries, alias)
        ):
            yield Edit(Breach.ALIAS_DROPPED, Place("", "aliases"), alias)


def _finishing_is_dated(pair: Comparison) -> Iterator[Edit]:
    """A draft was no evidence, and must not become so on the days on which it was one."""
    old, new = pair.old, pair.undone.entry
    is_plain_work = isinstance(new, Work) and not (
        new.notices or new.corrections or new.fields_with(Trait.DECLARED)
    )
    if not new.draft and old.date and new.date < pair.today and not is_plain_work:
        yield Edit(Breach.FINISHED, DRAFT)


def _named_drafts_keep_their_facts(pair: Comparison) -> Iterator[Edit]:
    """A draft that other entries name is on their past days too."""
    if pair.old.date and any(
        one.id != pair.new.id for one in pair.record.naming(linked_entries, pair.new.id)
    ):
        yield from _dates_stay(pair)
    for spec in pair.old.fields_with(FACT):
        old, new = pair.old.value(spec.name), pair.undone.entry.value(spec.name)
        if old and old != new and pair.record.naming(linked_entries, pair.new.id):
            yield Edit(
                Breach.LEARNED if _is_new_knowledge(pair, spec, old, new) else Breach.CHANGED,
                Place("", spec.name),
            )


_RULES = (
    _dates_stay,
    _values_change_by_correction,
    _items_stay,
    _new_items_have_dates,
    _corrections_stay,
    _reviews_stay,
    _signoffs_stay,
    _credit_stays,
    _former_links_still_resolve,
    _aliases_keep_their_meaning,
)
_RULES_FOR_DRAFTS = (
    _finishing_is_dated,
    _credit_stays,
    _named_drafts_keep_their_facts,
    _former_links_still_resolve,
    _aliases_keep_their_meaning,
)
