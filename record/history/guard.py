"""The guard's rules: the changes to a committed entry that would alter a past day.

`_RULES`, at the end, lists them. docs/history.md explains them to users.
"""

import enum
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec

from record.analysis.dependencies import rests_on
from record.analysis.evidence import live_bearings
from record.engine.snapshot import Snapshot
from record.history.sameness import Sameness
from record.model.base import FieldSpec, Model
from record.model.entries import Entry, OwnEntry, Row, Work
from record.model.items import Correction, Item, Review
from record.model.outline import Outline
from record.model.places import DRAFT, WHOLE_ENTRY, Place, Places
from record.model.terms import formerly_linked_entries, linked_entries
from record.model.traits import FACT, GUARDED, IMMUTABLE, JUDGEMENT, Trait
from record.model.undo import Step, trace, undo
from record.model.vocabulary import DEPTHS, PRIOR_ART_ROLES


class Breach(enum.Enum):
    """The ways in which an edit can alter the past."""

    CHANGED = enum.auto()
    # A change that takes nothing back, and so needs only a date.
    LEARNED = enum.auto()
    # A draft was made ready.
    FINISHED = enum.auto()
    REMOVED = enum.auto()
    REDATED = enum.auto()
    # A new item has no date of its own.
    UNDATED = enum.auto()
    CORRECTION_ALTERED = enum.auto()
    REVIEW_ALTERED = enum.auto()
    ALIAS_DROPPED = enum.auto()
    # A change to who wrote something, or to what they had not seen.
    CREDIT_ALTERED = enum.auto()
    SIGNOFF_ALTERED = enum.auto()
    # A merge left a value as only one side, or neither, had it.
    LOST = enum.auto()


# These breaches are changes to a value, which a correction can record.
VALUE_BREACHES = (Breach.CHANGED, Breach.LEARNED, Breach.FINISHED)
# An order that comes before that of any correction.
_FROM_THE_FIRST = ("", 0)


class Edit(msgspec.Struct, frozen=True):
    """A change that no correction records."""

    breach: Breach
    place: Place
    # The alias, or the position of the review or sign-off in the committed list.
    which: str | int = ""


class Comparison:
    """A committed entry, and what it has become. With `merging`, merges lie between the two."""

    def __init__(
        self, old: Entry, new: Entry, same: Sameness, today: str, *, merging: bool = False
    ) -> None:
        self.old = old
        self.new = new
        self.same = same
        self.today = today
        self.merging = merging
        self.record = same.record

    def edits(self) -> list[Edit]:
        rules = _RULES if has_been_ready(self.old) else _RULES_FOR_DRAFTS
        edits: list[Edit] = []
        for rule in rules:
            edits.extend(rule(self))
        return list(dict.fromkeys(edits))

    @cached_property
    def new_steps(self) -> list[Step]:
        """The corrections that were not committed, newest first."""
        committed = {correction.id for correction in self.old.corrections}
        return trace(self.new, lambda correction: correction.id not in committed)

    @cached_property
    def committed(self) -> Places:
        return Places(self.old)

    @cached_property
    def undone(self) -> Places:
        """The new entry with its new corrections undone, which should be the committed one."""
        return Places(undo(self.new, self.new_steps))

    @cached_property
    def replayed(self) -> dict[Place | None, tuple[str, int]]:
        """The places where a new correction comes before a committed one, each with its order.

        A merge does that, and its squash. It rewrites `was` and `now` from there on.
        """
        latest = {step.place: step.correction.order for step in reversed(trace(self.old))}
        orders = {}
        for step in self.new_steps:
            if not step.correction.has_was or step.place not in latest:
                continue
            if step.correction.order < latest[step.place]:
                orders[step.place] = _FROM_THE_FIRST if self.merging else step.correction.order
        return orders

    def is_replayed(self, correction: Correction) -> bool:
        """Whether a new correction comes before this committed one, in the same place."""
        start = self.replayed.get(self.committed.find_or_none(correction.target))
        return start is not None and correction.order > start

    def kept_items(self) -> Iterator[tuple[Item, Item]]:
        """Each committed item that is still there, with what it has become."""
        for item in self.old.items():
            if item.id in self.undone.items:
                yield item, self.undone.items[item.id]

    def are_same(self, spec: FieldSpec, old: Any, new: Any) -> bool:
        return self.same.of_values(spec, old, new, self.new.id)

    def targets(self, links: Any) -> set[str]:
        """The present ids of what the value of a link field names."""
        return self.same.named(links, self.new.id)


def removal(old: Entry, same: Sameness) -> list[Edit]:
    """An entry stays if it holds a judgement or a challenge, or a past day's link names it."""
    names = (old.id, *old.aliases)
    was_linked = any(same.record.having(formerly_linked_entries, name) for name in names)
    if was_linked or (_takes_a_stand(old) and has_been_ready(old)):
        return [Edit(Breach.REMOVED, WHOLE_ENTRY)]
    return []


def has_been_ready(entry: Entry) -> bool:
    """Whether it is no draft, or was once made ready and then turned back into one."""
    return not entry.draft or any(step.place == DRAFT for step in trace(entry))


def is_idle_alias(record: Snapshot, entry: str, alias: str) -> bool:
    """Whether another entry answers to this entry's alias, so that no link needs it."""
    holder = record.names.get(alias)
    return holder is not None and holder.id != entry


def _takes_a_stand(entry: Entry) -> bool:
    if isinstance(entry, Row | OwnEntry) or entry.raises_a_challenge():
        return True
    return any(item.PERMANENT for item in entry.items())


def _dates_stay(comparison: Comparison) -> Iterator[Edit]:
    old = comparison.old
    new = comparison.new
    if old.date != new.date and not _took_in_an_older_work(comparison):
        yield Edit(Breach.REDATED, Place("", "date"))
    for old_item, new_item in comparison.kept_items():
        # A correction's date is checked with the rest of it.
        if old_item.date == new_item.date or isinstance(old_item, Correction):
            continue
        # An item may start or stop spelling out the date that it has from its entry.
        if (old_item.date or old.date) != (new_item.date or new.date):
            yield Edit(Breach.REDATED, Place(old_item.id, "date"))


def _took_in_an_older_work(comparison: Comparison) -> bool:
    """A work that another is combined into takes the earlier of their two dates."""
    if comparison.new.date >= comparison.old.date:
        return False
    new_aliases = set(comparison.new.aliases) - set(comparison.old.aliases)
    return any(step.correction.source in new_aliases for step in comparison.new_steps)


def _values_change_by_correction(comparison: Comparison) -> Iterator[Edit]:
    for place in _guarded_places(comparison):
        # A declared field may have been taken out of record.yaml.
        if not place.name and place.field not in comparison.new.fields():
            continue
        spec = comparison.committed.spec(place)
        if place in comparison.replayed:
            old = _value_before(comparison.old, place, comparison.replayed[place])
            new = _value_before(comparison.new, place, comparison.replayed[place])
        else:
            old = comparison.committed.value(place)
            new = comparison.undone.value(place)
        if comparison.are_same(spec, old, new) or _is_harmless(comparison, place, old, new):
            continue
        if place == DRAFT and old:
            yield Edit(Breach.FINISHED, place)
        elif comparison.committed.is_vague(place):
            yield Edit(Breach.LEARNED, place)
        else:
            yield Edit(_kind_of_change(comparison, spec, old, new), place)


def _guarded_places(comparison: Comparison) -> list[Place]:
    """The guarded fields, and every place where a correction replaced the whole value.

    Such a correction gives only `was`, and takes its `now` from the present value.
    """
    places = [Place("", spec.name) for spec in comparison.old.fields_with(GUARDED)]
    for item, _ in comparison.kept_items():
        if not isinstance(item, Correction):
            places += [Place(item.id, spec.name) for spec in item.fields_with(GUARDED)]
    for step in trace(comparison.old):
        if not step.place or not step.changed or step.correction.has_now:
            continue
        if comparison.undone.find_or_none(str(step.place)) == step.place:
            places.append(step.place)
    return places


def _value_before(entry: Entry, place: Place, order: tuple[str, int]) -> Any:
    """The value before the correction that has this order."""
    steps = trace(entry, lambda correction: correction.order >= order)
    return Places(undo(entry, steps)).value(place)


def _is_harmless(comparison: Comparison, place: Place, old: Any, new: Any) -> bool:
    """Whether a guarded value may change in this way with no correction."""
    committed = comparison.committed
    for correction in comparison.old.corrections:
        if correction.has_was and committed.find_or_none(correction.target) == place:
            return False
    fills_in_a_fact = committed.spec(place).has(FACT) and not old
    return fills_in_a_fact or _cites_known_prior_art(comparison, place, old, new)


def _cites_known_prior_art(comparison: Comparison, place: Place, old: Any, new: Any) -> bool:
    """Citing what `uncited-prior-art` asks for changes no past answer.

    The exception is a work that brings a history of its own into the row's.
    """
    record = comparison.record
    row = record.resolve(comparison.new.id)
    if not row or not isinstance(comparison.new, Row) or place.field != "cites":
        return False
    cited_before = comparison.targets(old)
    cited_after = comparison.targets(new)
    if not cited_before <= cited_after:
        return False
    added = cited_after - cited_before
    if not added <= _prior_art(record, row, part=place.name):
        return False
    return not any(_brings_a_history(record, work) for work in added)


def _prior_art(record: Snapshot, row: str, *, part: str) -> set[str | None]:
    """The works that own or precede a part, or with no part, anything in the row."""
    works: set[str | None] = set()
    for bearing in live_bearings(record, row):
        is_relevant = not part or f"{row}.{part}" in bearing.on
        if is_relevant and bearing.role in PRIOR_ART_ROLES:
            works.add(bearing.work)
    return works


def _brings_a_history(record: Snapshot, work: str) -> bool:
    # Few commits come here, and the hook should not load this for the others.
    from record.analysis.rowhistory import changes_of_a_work

    return bool(changes_of_a_work(record, work) or rests_on(record, work))


def _kind_of_change(comparison: Comparison, spec: FieldSpec, old: Any, new: Any) -> Breach:
    if _is_new_knowledge(comparison, spec, old, new):
        return Breach.LEARNED
    return Breach.CHANGED


def _is_new_knowledge(comparison: Comparison, spec: FieldSpec, old: Any, new: Any) -> bool:
    """A link added, a deeper reading, a more exact date, or a text where there was none."""
    if spec.link and spec.is_list:
        return comparison.targets(old) < comparison.targets(new)
    if spec.choices == DEPTHS and old and new:
        return DEPTHS.index(new) > DEPTHS.index(old)
    if spec.name in ("published", "issued"):
        return bool(new.startswith(old))
    return not old and not spec.has(JUDGEMENT)


def _items_stay(comparison: Comparison) -> Iterator[Edit]:
    for item in comparison.old.items():
        if item.PERMANENT and item.id not in comparison.undone.items:
            yield Edit(Breach.REMOVED, Place(item.id))


def _new_items_have_dates(comparison: Comparison) -> Iterator[Edit]:
    """Without one, an item has its entry's date, and so would appear in the past."""
    if comparison.new.date >= comparison.today:
        return
    kept = {item.id for item, _ in comparison.kept_items()}
    for item in comparison.new.items():
        if item.id not in kept and not item.date:
            yield Edit(Breach.UNDATED, Place(item.id))


def _corrections_stay(comparison: Comparison) -> Iterator[Edit]:
    for old, new in comparison.kept_items():
        if not isinstance(old, Correction) or not isinstance(new, Correction):
            continue
        is_replayed = comparison.is_replayed(old)
        places = comparison.undone
        if not comparison.same.of_corrections(old, new, places, with_passages=not is_replayed):
            yield Edit(Breach.CORRECTION_ALTERED, Place(old.id))


def _reviews_stay(comparison: Comparison) -> Iterator[Edit]:
    """Only a review's `why` may change, and one that was proposed may be accepted."""

    def identity(review: Review) -> object:
        return review.date, review.by, comparison.same.subject_of(review, comparison.new.id)

    present: dict[object, list[Review]] = {}
    for review in comparison.new.reviews:
        present.setdefault(identity(review), []).append(review)
    for position, review in enumerate(comparison.old.reviews):
        twins = present.get(identity(review), [])
        if not any(review.accepted in (None, twin.accepted) for twin in twins):
            yield Edit(Breach.REVIEW_ALTERED, Place("", "reviews"), position)


def _signoffs_stay(comparison: Comparison) -> Iterator[Edit]:
    """A sign-off keeps its names and what it saw of each, except for an item that is gone."""
    # An empty name stands for the entry.
    still_there = {"", *comparison.undone.items}
    for position, old in enumerate(comparison.old.signoffs):
        names = still_there.intersection(old.names())
        present = comparison.new.signoffs
        if names and not any(comparison.same.of_signoffs(old, new, names) for new in present):
            yield Edit(Breach.SIGNOFF_ALTERED, Place("", "signoffs"), position)


def _credit_stays(comparison: Comparison) -> Iterator[Edit]:
    """Who wrote a thing, and what they had not seen, cannot be changed."""
    if comparison.old.is_placeholder:
        return
    yield from _altered_credit(comparison, "", comparison.old, comparison.new)
    for old, new in comparison.kept_items():
        yield from _altered_credit(comparison, new.id, old, new)


def _altered_credit(comparison: Comparison, name: str, old: Model, new: Model) -> Iterator[Edit]:
    for spec in old.fields_with(IMMUTABLE):
        before = old.value(spec.name)
        after = new.value(spec.name)
        # A merge may add to `unaware_of`.
        may_grow = comparison.merging and spec.link
        if may_grow and comparison.targets(before) <= comparison.targets(after):
            continue
        if not comparison.are_same(spec, before, after):
            yield Edit(Breach.CREDIT_ALTERED, Place(name, spec.name))


def _former_links_still_resolve(comparison: Comparison) -> Iterator[Edit]:
    """A past day follows the links that corrections keep in `was`, so what they name must stay."""
    names_before = {*comparison.committed.items, *comparison.committed.headings}
    names_after = {*comparison.undone.items, *comparison.undone.headings}
    gone = sorted(names_before - names_after)
    if not gone:
        return
    for entry_id in (comparison.old.id, *comparison.old.aliases):
        for outline in comparison.record.having(formerly_linked_entries, entry_id):
            former_targets = _former_targets(outline)
            for name in gone:
                if f"{entry_id}.{name}" in former_targets:
                    yield Edit(Breach.REMOVED, Place(name))


def _former_targets(outline: Outline) -> set[str]:
    """All that an entry's links named before they were corrected."""
    targets: set[str] = set()
    for _, references, _ in outline.former_holders():
        for refs in references.values():
            targets.update(refs)
    return targets


def _aliases_keep_their_meaning(comparison: Comparison) -> Iterator[Edit]:
    """An alias may go only if nothing takes its place, and no past day's link uses it."""
    record = comparison.record
    for alias in comparison.old.aliases:
        if holder := record.names.get(alias):
            is_broken = holder.id != comparison.new.id
        else:
            is_broken = bool(record.having(formerly_linked_entries, alias))
        if is_broken:
            yield Edit(Breach.ALIAS_DROPPED, Place("", "aliases"), alias)


def _finishing_is_dated(comparison: Comparison) -> Iterator[Edit]:
    """A draft was no evidence, and must not become evidence on the days on which it was one."""
    entry = comparison.undone.entry
    if entry.draft or _is_plain_work(entry):
        return
    if comparison.old.date and entry.date < comparison.today:
        yield Edit(Breach.FINISHED, DRAFT)


def _is_plain_work(entry: Entry) -> bool:
    """Such a work is only a reference, so whether it is a draft changes no past answer."""
    if not isinstance(entry, Work):
        return False
    return not (entry.notices or entry.corrections or entry.fields_with(Trait.DECLARED))


def _named_drafts_keep_their_facts(comparison: Comparison) -> Iterator[Edit]:
    """A draft that other entries name is on their past days too."""
    record = comparison.record
    entry_id = comparison.new.id
    if comparison.old.date:
        naming = record.naming(linked_entries, entry_id)
        if any(outline.id != entry_id for outline in naming):
            yield from _dates_stay(comparison)
    for spec in comparison.old.fields_with(FACT):
        old = comparison.old.value(spec.name)
        new = comparison.undone.entry.value(spec.name)
        if old and old != new and record.naming(linked_entries, entry_id):
            yield Edit(_kind_of_change(comparison, spec, old, new), Place("", spec.name))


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
# For an entry that has never been anything but a draft.
_RULES_FOR_DRAFTS = (
    _finishing_is_dated,
    _credit_stays,
    _named_drafts_keep_their_facts,
    _former_links_still_resolve,
    _aliases_keep_their_meaning,
)
