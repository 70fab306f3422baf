"""What is still held, and what has been challenged."""

from dataclasses import dataclass

from record.loading.record import Record, per_record
from record.model import ids
from record.model.outline import ItemOutline, Outline
from record.model.vocabulary import CHALLENGING_KINDS


@dataclass(frozen=True)
class Challenge:
    """`kind` is a correction's or a notice's kind, dispute, or supersession."""

    id: str
    kind: str
    date: str
    targets: tuple[str, ...]
    # The entry that raised it.
    raiser: str = ""
    # It changed the statement of a row or part.
    restates: bool = False


class Standing:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.withdrawn: set[str] = set()
        self.superseded: dict[str, str] = {}
        self.challenges: dict[str, Challenge] = {}
        # Challenges of each claim or work: disputes, retractions and concerns.
        self.against: dict[str, list[Challenge]] = {}
        held = [outline for outline in record.outlines.values() if not outline.draft]
        for outline in held:
            if outline.challenges:
                self._corrections(outline)
        for outline in held:
            if "supersedes" in outline.links and "work" in outline.links and outline.id not in self.withdrawn:
                self._supersession(outline)
        for outline in held:
            if outline.challenges:
                self._notices_and_disputes(outline)

    def is_live(self, ref: str) -> bool:
        entry = ref.partition(".")[0]
        return not (ref in self.withdrawn or entry in self.withdrawn or entry in self.superseded)

    def is_evidence(self, ref: str) -> bool:
        return self.is_live(ref) and not self.record.outlines[ref.partition(".")[0]].draft

    def _corrections(self, outline: Outline) -> None:
        for name, item in sorted(outline.lettered("K"), key=lambda pair: _filed(*pair), reverse=True):
            whole, place = f"{outline.id}.{name}", item.place
            if place is None or whole in self.withdrawn or item.word not in CHALLENGING_KINDS:
                continue
            target = ".".join(filter(None, (outline.id, place.name or place.field)))
            if item.word == "withdrawal":
                self.withdrawn.add(target)
            if outline.id.startswith("LIT-") and place.field and not place.name:
                continue
            raiser = ids.entry_of(next(iter(self.record.resolve_all(item.links)), ""))
            restates = outline.id.startswith("ROW-") and place.field == "statement" and item.word != "withdrawal"
            self.challenges[whole] = Challenge(whole, item.word, item.date, (target,), raiser, restates)

    def _supersession(self, note: Outline) -> None:
        replaced = self._of_kind(note.links["supersedes"], "note", note.id)
        self.superseded |= dict.fromkeys(replaced, note.id)
        if replaced:
            self.challenges[note.id] = Challenge(note.id, "supersession", note.date, replaced, note.id)

    def _notices_and_disputes(self, outline: Outline) -> None:
        notices = [pair for pair in outline.lettered("N") if f"{outline.id}.{pair[0]}" not in self.withdrawn]
        reinstatements = [pair for pair in notices if pair[1].word == "reinstatement"]
        for name, item in notices:
            lifted = item.word == "retraction" and any(_follows(later, (name, item)) for later in reinstatements)
            if item.word in ("retraction", "concern") and not lifted:
                self._raise(Challenge(f"{outline.id}.{name}", item.word, item.date, (outline.id,)))
        for name, item in outline.lettered("C"):
            whole = f"{outline.id}.{name}"
            if item.links and self.is_live(whole) and (disputed := self._of_kind(item.links, "claim", whole)):
                self._raise(Challenge(whole, "dispute", item.date, disputed, outline.id))

    def _raise(self, challenge: Challenge) -> None:
        self.challenges[challenge.id] = challenge
        for target in challenge.targets:
            self.against.setdefault(target, []).append(challenge)

    def _of_kind(self, refs: tuple[str, ...], kind: str, itself: str) -> tuple[str, ...]:
        return tuple(ref for ref in self.record.resolve_all(refs) if ids.kind_of(ref) == kind and ref != itself)


standing_of = per_record(Standing)


def _filed(name: str, item: ItemOutline) -> tuple[str, int]:
    return item.date, int(name[1:])


def _follows(later: tuple[str, ItemOutline], earlier: tuple[str, ItemOutline]) -> bool:
    one, other = later[1].issued or later[1].date, earlier[1].issued or earlier[1].date
    shared = min(len(one), len(other))
    return (one[:shared], *_filed(*later)) > (other[:shared], *_filed(*earlier))
