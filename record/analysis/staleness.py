"""How far each challenge reaches."""

from collections import defaultdict, deque
from functools import cached_property
from typing import NamedTuple

from record.analysis.dependencies import dependencies_of
from record.analysis.standing import Challenge, standing_of
from record.loading.record import Record, per_record
from record.model import ids

_PATH_ENDS = 3


class Reached(NamedTuple):
    via: str
    # The first few steps, kept so that showing a long path does not walk it.
    head: tuple[str, ...]
    depth: int


Spread = dict[str, Reached]


class Staleness:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.standing = standing_of(record)
        self.dependencies = dependencies_of(record)
        self.reviewed = self._reviewed()
        self._spreads: dict[str, Spread] = {}

    def spread(self, name: str) -> Spread:
        """What is stale because of this. Nothing, if it is no challenge."""
        if name not in self._spreads:
            challenge = self.standing.challenges.get(name)
            self._spreads[name] = self._spread(challenge, self.reviewed.get(name, set())) if challenge else {}
        return self._spreads[name]

    @cached_property
    def spreads(self) -> dict[str, Spread]:
        return {name: self.spread(name) for name in sorted(self.standing.challenges, key=ids.sort_key)}

    @cached_property
    def causes(self) -> dict[str, list[str]]:
        """The challenges that make each item or row stale."""
        found: dict[str, list[str]] = {}
        for name, spread in self.spreads.items():
            for ref in spread:
                found.setdefault(ref, []).append(name)
        return found

    def unreviewed_spread(self, challenge: str) -> Spread:
        if challenge not in self.reviewed:
            return self.spread(challenge)
        return self._spread(self.standing.challenges[challenge], set())

    def path(self, challenge: str, ref: str) -> str:
        spread = self.spread(challenge)
        _, head, depth = spread[ref]
        tail: list[str] = []
        while len(tail) < min(_PATH_ENDS, depth - len(head)):
            tail.insert(0, ref)
            ref = spread[ref].via
        left_out = depth - len(head) - len(tail)
        return " → ".join([challenge, *head, *([f"({left_out:,} more)"] if left_out else []), *tail])

    def _reviewed(self) -> dict[str, set[str]]:
        """For each challenge, the places where it is cleared. `ENTRY.` stands for all of an entry."""
        cleared: dict[str, set[str]] = defaultdict(set)
        for outline in self.record.outlines.values():
            for review in outline.reviews:
                cleared[self.record.resolve(review.of) or ""].add(f"{outline.id}.{review.target}")
            for name, item in outline.lettered("K") if outline.challenges else ():
                if item.links and item.place and f"{outline.id}.{name}" not in self.standing.withdrawn:
                    place = f"{outline.id}.{item.place.name}" if item.place.name else outline.id
                    cleared[self.record.resolve(item.links[0]) or ""].add(place)
        return dict(cleared)

    def _spread(self, challenge: Challenge, cleared: set[str]) -> Spread:
        record, dependencies = self.record, self.dependencies
        seeds = dict.fromkeys(ref for target in challenge.targets for ref in dependencies.contents(target))
        holders = {ids.entry_of(target) for target in challenge.targets}
        spared_note = (
            challenge.raiser if challenge.raiser.startswith("NOTE-") and challenge.raiser not in holders else ""
        )
        own_row = ids.entry_of(challenge.id) if challenge.id.startswith("ROW-") else ""
        spread: Spread = {}
        queue: deque[str] = deque()

        def reach(ref: str, rests: bool, via: str, head: tuple[str, ...], depth: int) -> None:
            entry = ref.partition(".")[0]
            if ref in spread or ref in seeds or ref in cleared or f"{entry}." in cleared or entry == spared_note:
                return
            if entry == own_row and (ref == entry or not rests):
                return
            if self.standing.is_live(ref) and not record.outlines[entry].damaged:
                spread[ref] = Reached(via, (*head, ref)[:_PATH_ENDS], depth + 1)
                queue.append(ref)

        opened: set[str] = set()
        for seed in seeds:
            head = (seed,) if seed in dependencies.judged else ()
            for ref, rests in dependencies.dependents(seed, opened):
                ends_bearing = bool(head) and not rests and challenge.kind in ("withdrawal", "supersession")
                if not (
                    (ends_bearing or challenge.kind in ("error", "update")) and record.date_of(ref) > challenge.date
                ):
                    reach(ref, rests, seed, head, len(head))
        for bearing in dependencies.bearings.get(own_row, ()) if challenge.restates else ():
            judged = challenge.targets[0] in (f"{own_row}.statement", *bearing.on)
            if judged and record.date_of(bearing.id) <= challenge.date:
                reach(bearing.id, False, challenge.targets[0], (), 0)
        # What a date spared from the challenge itself may still be reached through something stale.
        opened = set()
        while queue:
            current = queue.popleft()
            for ref, rests in dependencies.dependents(current, opened):
                reach(ref, rests, current, spread[current].head, spread[current].depth)
        return spread


staleness_of = per_record(Staleness)


def marks(record: Record, ref: str) -> list[str]:
    """The words that flag an entry, item or section wherever it is shown."""
    standing, entry = standing_of(record), ids.entry_of(ref)
    flagged = ref in standing.against or ref in staleness_of(record).causes
    if not flagged and standing.is_evidence(ref):
        return []
    kinds = {challenge.kind for challenge in standing.against.get(ref, ())}
    flags = {
        "draft": ref == entry and record.outlines[entry].draft,
        "withdrawn": ref in standing.withdrawn or entry in standing.withdrawn,
        "superseded": entry in standing.superseded,
        "retracted": "retraction" in kinds,
        "concern": "concern" in kinds,
        "disputed": "dispute" in kinds,
        "stale": ref in staleness_of(record).causes,
    }
    return [word for word, holds in flags.items() if holds]
