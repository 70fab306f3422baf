"""What depends on what. Drafts are no evidence, and so have no place here."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.standing import standing_of
from record.loading.record import Record, per_record
from record.model import ids
from record.model.outline import Outline
from record.model.vocabulary import DEPTHS


class BearingLink(NamedTuple):
    id: str
    role: str
    work: str | None
    # The parts that it judges, or the row itself if that had none.
    on: tuple[str, ...]


class Dependencies:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.standing = standing_of(record)
        # For each item, section or entry, what names it in `rests_on`; and the reverse.
        self.resting: dict[str, list[str]] = defaultdict(list)
        self.rests_on: dict[str, list[str]] = {}
        self.readings: dict[str, list[Outline]] = defaultdict(list)
        self.citing: dict[str, list[str]] = defaultdict(list)
        self.bearings: dict[str, list[BearingLink]] = defaultdict(list)
        self.judged: dict[str, tuple[str, ...]] = {}
        for note in record.of_kind("note"):
            if not note.draft:
                self._add_note(note)
        for row in record.of_kind("row"):
            if not row.draft:
                self._add_row(row)

    def parts(self, row: str) -> list[str]:
        """A row's live parts. A row without any stands as its own."""
        names = (f"{row}.{name}" for name in self.record.outlines[row].items if name[0] == "P")
        return [part for part in names if part not in self.standing.withdrawn] or [row]

    def own_cites(self, part: str) -> list[str]:
        item = self.record.item(part)
        refs = item.links if item else self.record.outlines[part].links.get("cites", ())
        return [ref for ref in self.record.resolve_all(refs) if ids.kind_of(ref) == "work"]

    def cites(self, ref: str) -> list[str]:
        """A part cites what its row does, and a row what its parts do."""
        row = ids.entry_of(ref)
        holders = [row, *(self.parts(row) if ref == row else [ref])]
        return list(dict.fromkeys(work for holder in holders for work in self.own_cites(holder)))

    def works(self, row: str) -> list[str]:
        """The works that a row cites, or whose reading bears on it."""
        read = (bearing.work for bearing in self.bearings.get(row, ()) if bearing.work)
        return list(dict.fromkeys([*self.cites(row), *read]))

    def evidence(self, row: str) -> list[BearingLink]:
        return [bearing for bearing in self.bearings.get(row, ()) if self.standing.is_live(bearing.id)]

    def depth(self, work: str) -> str:
        """The deepest reading that still counts, or nothing."""
        depths = (note.word for note in self.readings.get(work, ()) if note.word and self.standing.is_live(note.id))
        return max(depths, key=DEPTHS.index, default="")

    def contents(self, ref: str) -> list[str]:
        """A reference, and for a whole entry all that is in it."""
        outline = self.record.outlines.get(ref)
        return [ref, *(f"{ref}.{name}" for name in (*outline.items, *outline.sections.split()))] if outline else [ref]

    def dependents(self, ref: str, opened: set[str]) -> Iterator[tuple[str, bool]]:
        """What directly depends on this, and whether through `rests_on`.

        What rests on a whole entry is given once for all the entry holds: `opened` keeps those entries.
        """
        entry, _, name = ref.partition(".")
        if name:
            yield from ((dependent, True) for dependent in self.resting.get(ref, ()))
        if entry not in opened:
            opened.add(entry)
            yield from ((dependent, True) for dependent in self.resting.get(entry, ()))
        if ref in self.judged:
            yield from ((part, False) for part in self.judged[ref])
        elif name[:1] == "P":
            yield entry, False
        elif not name and entry.startswith("LIT-"):
            for note in self.readings.get(entry, ()):
                yield from ((f"{note.id}.{item}", False) for item in note.items if item[0] in "CB")
            yield from ((part, False) for part in self.citing.get(entry, ()))

    def impact(self, ref: str) -> dict[str, str]:
        """Everything live that depends on this, nearest first, each with the step before it."""
        challenge = self.standing.challenges.get(ref)
        starts = [ref, *(challenge.targets if challenge and ids.kind_of(ref) in ("correction", "notice") else ())]
        shown_as = {inner: start for start in starts for inner in self.contents(start)}
        queue, via, opened = deque(shown_as), {}, set[str]()
        while queue:
            current = queue.popleft()
            for dependent, _ in self.dependents(current, opened):
                if dependent not in via and dependent not in shown_as and self.standing.is_live(dependent):
                    via[dependent] = current
                    queue.append(dependent)
        return via

    def grounds(self, starts: list[str], within: str = "") -> set[str]:
        """These, and all that they rest on, however indirectly. With `within`, no other row is entered."""
        found, pending = set[str](), list(starts)
        while pending:
            ref = pending.pop()
            if ref not in found:
                found.add(ref)
                if not (within and ref.startswith("ROW-") and ids.entry_of(ref) != within):
                    pending += [*self.rests_on.get(ref, ()), *self.contents(ref)[1:]]
        return found

    def _rest(self, dependent: str, refs: tuple[str, ...]) -> None:
        self.rests_on[dependent] = grounds = self.record.resolve_all(refs)
        for ground in grounds:
            self.resting[ground].append(dependent)

    def _add_note(self, note: Outline) -> None:
        work = self.record.work_of(note.id)
        if work:
            self.readings[work].append(note)
        for name, item in note.items.items():
            if item.rests_on:
                self._rest(f"{note.id}.{name}", item.rests_on)
            if name[0] == "B" and item.links and (target := self.record.resolve(item.links[0])):
                row = self.record.outlines[ids.entry_of(target)]
                if ids.kind_of(row.id) == "row":
                    day = max(item.date, row.date)
                    had = tuple(f"{row.id}.{name}" for name, part in row.lettered("P") if part.date <= day)
                    link = BearingLink(
                        f"{note.id}.{name}", item.word, work, had if had and target == row.id else (target,)
                    )
                    self.bearings[row.id].append(link)
                    self.judged[link.id] = link.on

    def _add_row(self, row: Outline) -> None:
        if "rests_on" in row.links:
            self._rest(row.id, row.links["rests_on"])
        for name, item in row.items.items():
            if item.rests_on:
                self._rest(f"{row.id}.{name}", item.rests_on)
        for part in self.parts(row.id):
            for work in self.cites(part):
                self.citing[work].append(part)


dependencies_of = per_record(Dependencies)
