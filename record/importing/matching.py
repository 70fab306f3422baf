"""Telling which of an entry's items each item of its changed source is.

They are matched by what they say, since a source's numbers shift with every insertion. "Ours" are
the record's items, and "theirs" the source's. Of what an item said when it was imported, only the
marks in the entry's `origin` are known, and these are filed under our ids.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from record.analysis.namers import namers_of
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot
from record.importing.slots import Slot, field_values, mark_of
from record.model import ids, origins
from record.model.entries import Entry
from record.model.items import Bearing, Correction, Item
from record.model.places import Place
from record.model.traits import FIXED, MAIN
from record.text.plain import words

# Likeness is out of 100. From here on, one text is taken for a rewording of another.
SURELY_REWORDED = 80
# This is enough if the source gives both the same id, or if nothing has been added here.
_PROBABLY_REWORDED = 50
# Below this, two texts have nothing to do with each other.
_UNRELATED = 40
# A rewording must be this much more like its item than like any other, and so the other way round.
_CLEAR_LEAD = 10
# Letters count for less than words, since any two sentences share many.
_DISCOUNT_ON_LETTERS = 10


class Doubt(NamedTuple):
    """An item of the source that may be one of ours reworded, or may have replaced it."""

    # The field of our item that holds its chief text.
    place: Place
    their_text: str


@dataclass
class Match:
    # Our id for each of theirs. A new item gets a free one, and one in doubt gets none.
    ids: dict[str, str] = field(default_factory=dict)
    # Those free ids.
    added: list[str] = field(default_factory=list)
    # Our items that were known again only by their likeness.
    reworded: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def match_items(record: Snapshot, theirs: Entry, typed_ids: Collection[str]) -> Match:
    """`theirs` bears the id of our entry. `typed_ids` are those that the source itself gives."""
    match = Match()
    for key, model in theirs.item_models().items():
        if model is not Correction and theirs.value(key):
            _Matcher(record, theirs, model, typed_ids, match).run()
    return match


def has_additions(record: Snapshot, ref: str) -> bool:
    """Whether an imported item or section has been changed, signed off or named here."""
    entry = record.entry(ids.entry_of(ref))
    name = ids.name_of(ref)
    if namers_of(record, ref) or any(name in signoff.of for signoff in entry.signoffs):
        return True
    base_marks = origins.read_value_marks(entry.origin)
    for item in entry.items():
        if item.id == name:
            values = field_values(item, item_id=name)
            return any(base_marks.get(slot.mark) != mark_of(values[slot]) for slot in values)
    return False


def _identifying_field(model: type[Item]) -> str:
    """A source has one bearing for each row, and what is added to it holds for that row alone."""
    if model is Bearing:
        return "row"
    return model.fields_with(MAIN)[0].name


def likeness_of(first: str, second: str) -> float:
    """Letters find a mended spelling, and serve for scripts that put no space between words."""
    first_words = words(first) or [first]
    second_words = words(second) or [second]
    by_words = fuzz.ratio(first_words, second_words)
    by_letters = fuzz.ratio(" ".join(first_words), " ".join(second_words))
    return max(by_words, by_letters - _DISCOUNT_ON_LETTERS)


class _Matcher:
    """Matches the items of one kind, and adds what it finds to `match`."""

    def __init__(
        self,
        record: Snapshot,
        theirs: Entry,
        model: type[Item],
        typed_ids: Collection[str],
        match: Match,
    ) -> None:
        entry = record.entry(theirs.id)
        self._record = record
        self._entry_id = entry.id
        self._model = model
        self._typed_ids = typed_ids
        self._match = match
        self._field = _identifying_field(model)
        self._base_marks = origins.read_value_marks(entry.origin)
        self._ours: dict[str, Item] = {item.id: item for item in entry.value(model.KIND.key)}
        self._theirs: dict[str, Item] = {item.id: item for item in theirs.value(model.KIND.key)}
        self._imported = self._imported_ids()
        # Our id for each of theirs that has been matched so far.
        self._pairs: dict[str, str] = {}

    def run(self) -> None:
        self._pair_unchanged()
        self._pair_equal_today()
        in_doubt: set[str] = set()
        if self._model is not Bearing:
            self._pair_reworded()
            in_doubt = self._find_doubts()
        self._match.ids |= self._pairs
        self._number_new_items([name for name in self._their_rest() if name not in in_doubt])

    def _imported_ids(self) -> list[str]:
        """Our ids for what the source had last time, in its order then.

        Some may have been removed here since. An origin with no marks tells nothing, and then
        any item may be an imported one.
        """
        if not self._base_marks:
            return list(self._ours)
        kind = self._model.KIND
        highest = min(ids.item_number(ids.next_item_id(kind, self._ours)), len(self._base_marks))
        numbered = [f"{kind.letter}{number}" for number in range(highest + len(self._base_marks))]
        by_mark = {}
        for name in (*numbered, *self._theirs, *self._ours):
            by_mark[Slot(Place(name, self._field)).mark] = name
        return [by_mark[mark] for mark in self._base_marks if mark in by_mark]

    def _our_rest(self) -> list[str]:
        paired = set(self._pairs.values())
        return [name for name in self._imported if name not in paired]

    def _their_rest(self) -> list[str]:
        return [name for name in self._theirs if name not in self._pairs]

    # What says exactly the same.

    def _pair_unchanged(self) -> None:
        """Two claims may have one statement, and are then told apart by their other fields."""
        specs = self._model.fields().values()
        all_fields = [spec.name for spec in specs if not spec.has(FIXED) and not spec.is_list]
        self._pair_as_imported(all_fields, are_interchangeable=True)
        self._pair_as_imported([self._field], are_interchangeable=False)

    def _pair_as_imported(self, fields: list[str], *, are_interchangeable: bool) -> None:
        def our_key(name: str) -> Hashable:
            return tuple(self._base_marks.get(Slot(Place(name, field)).mark) for field in fields)

        def their_key(name: str) -> Hashable:
            return _marks_of(self._theirs[name], fields)

        self._pair_by_key(self._our_rest(), our_key, their_key, are_interchangeable)

    def _pair_equal_today(self) -> None:
        """Both sides may have made the same change, or added the same item."""
        present = [name for name in self._our_rest() if name in self._ours]
        self._pair_by_present_values(present, [self._field])

        imported = set(self._imported)
        added_here = [name for name in self._ours if name not in imported and self._is_live(name)]
        chief_text = self._model.fields_with(MAIN)[0].name
        self._pair_by_present_values(added_here, [self._field, chief_text])

    def _pair_by_present_values(self, our_names: list[str], fields: list[str]) -> None:
        self._pair_by_key(
            our_names,
            lambda name: _marks_of(self._ours[name], fields),
            lambda name: _marks_of(self._theirs[name], fields),
            are_interchangeable=False,
        )

    def _pair_by_key(
        self,
        our_names: list[str],
        our_key: Callable[[str], Hashable],
        their_key: Callable[[str], Hashable],
        are_interchangeable: bool,
    ) -> None:
        """Several with one key pair off in order, if they are interchangeable and none is lost."""
        ours_by_key = defaultdict(list)
        for name in our_names:
            ours_by_key[our_key(name)].append(name)
        theirs_by_key = defaultdict(list)
        for name in self._their_rest():
            theirs_by_key[their_key(name)].append(name)

        for key, theirs in theirs_by_key.items():
            ours = ours_by_key[key]
            is_unique = len(ours) == 1 and len(theirs) == 1
            if is_unique or (are_interchangeable and len(theirs) >= len(ours)):
                self._pairs.update(zip(theirs, ours, strict=False))

    # What says nearly the same.

    def _pair_reworded(self) -> None:
        candidates = []
        for our_name in self._our_rest():
            if our_name not in self._ours:
                continue
            for their_name in self._their_rest():
                likeness = self._likeness(our_name, their_name)
                if likeness >= _PROBABLY_REWORDED:
                    candidates.append((likeness, our_name, their_name))
        candidates.sort(key=lambda candidate: -candidate[0])

        paired = set()
        for likeness, our_name, their_name in candidates:
            if our_name in paired or their_name in self._pairs:
                continue
            if self._is_a_rewording(our_name, their_name, likeness):
                self._pairs[their_name] = our_name
                self._match.reworded.append(our_name)
                paired.add(our_name)

    def _is_a_rewording(self, our_name: str, their_name: str, likeness: float) -> bool:
        """A wrong match does harm only if something that was added here goes astray by it."""
        close = likeness - _CLEAR_LEAD
        our_rivals = []
        for name in self._imported:
            if name != our_name and name in self._ours and self._likeness(name, their_name) > close:
                our_rivals.append(name)
        if not self._has_additions(our_name):
            unpaired_rivals = set(our_rivals).intersection(self._our_rest())
            return not any(self._has_additions(name) for name in unpaired_rivals)

        their_others = [name for name in self._their_rest() if name != their_name]
        if our_rivals or any(self._likeness(our_name, name) > close for name in their_others):
            return False
        has_kept_its_id = their_name == our_name and their_name in self._typed_ids
        return likeness >= SURELY_REWORDED or (has_kept_its_id and self._ids_have_not_shifted())

    def _ids_have_not_shifted(self) -> bool:
        return all(their_name == our_name for their_name, our_name in self._pairs.items())

    def _find_doubts(self) -> set[str]:
        """An item with additions may not just be dropped while a new one could be its rewording.

        Returns the source's ids for those new ones.
        """
        our_neighbours = _last_paired_before(self._imported, set(self._pairs.values()))
        their_neighbours = _last_paired_before(list(self._theirs), set(self._pairs))
        in_doubt: set[str] = set()
        for our_name in self._our_rest():
            suspects = {}
            for their_name in self._their_rest():
                follows = self._pairs.get(their_neighbours[their_name], "")
                likeness = self._likeness(our_name, their_name) if our_name in self._ours else 0
                if likeness >= _UNRELATED or follows == our_neighbours[our_name]:
                    suspects[their_name] = likeness
            if suspects and self._is_live(our_name) and self._has_additions(our_name):
                likeliest = max(suspects, key=suspects.__getitem__)
                text = self._theirs[likeliest].value(self._field)
                self._match.doubts.append(Doubt(Place(our_name, self._field), text))
                in_doubt.update(suspects)
        return in_doubt

    def _likeness(self, our_name: str, their_name: str) -> float:
        our_text = self._ours[our_name].value(self._field)
        return likeness_of(our_text, self._theirs[their_name].value(self._field))

    def _is_live(self, name: str) -> bool:
        return name in self._ours and not is_withdrawn(self._record, f"{self._entry_id}.{name}")

    def _has_additions(self, name: str) -> bool:
        return has_additions(self._record, f"{self._entry_id}.{name}")

    # What is new.

    def _number_new_items(self, their_names: list[str]) -> None:
        """An id that the source gives is kept if it is free."""
        taken = {*self._ours, *self._imported}
        kept = [name for name in their_names if name in self._typed_ids and name not in taken]
        taken.update(kept)
        for name in their_names:
            our_name = name if name in kept else ids.next_item_id(self._model.KIND, taken)
            taken.add(our_name)
            self._match.ids[name] = our_name
            self._match.added.append(our_name)


def _marks_of(item: Item, fields: list[str]) -> tuple[str | None, ...]:
    """An empty field has no mark."""
    marks = []
    for name in fields:
        value = item.value(name)
        marks.append(mark_of(value) if value else None)
    return tuple(marks)


def _last_paired_before(names: list[str], paired: set[str]) -> dict[str, str]:
    """For each name, the nearest earlier one that is paired. It is empty if there is none."""
    neighbours = {}
    last_paired = ""
    for name in names:
        neighbours[name] = last_paired
        if name in paired:
            last_paired = name
    return neighbours
