"""Remembering what is worked out from a snapshot, and forgetting only what a change touches."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from record.engine.index import Difference
from record.engine.reads import EVERYTHING
from record.engine.sets import Packed, Pile, Sets, pile_of

T = TypeVar("T")
# Before the name of a table and one of its subjects.
CELL = "@"
_UNHEEDED: Callable[[str], None] = deque[str](maxlen=0).append
_VALUES_A_PILE = 10_000
# For new values, before the large ones are dropped.
_LEAST_ROOM = 4000


@dataclass
class Cells:
    """What a memo holds of a table."""

    # The subjects whose cells must be worked out again.
    due: set[str]
    # The cells as they were kept, unless they have changed since.
    packed: bytes = b""
    by_subject: dict[str, Any] | None = None
    by_key: dict[str, dict[str, Any]] = field(default_factory=dict)
    is_current: bool = False
    may_have_been_read: bool = False


class Memo:
    """For a snapshot that is asked once and dropped. It keeps no account of what was read."""

    is_tracking = False

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.tables: dict[str, Cells] = {}
        # Notes that what is being worked out depends on this. It is the hottest call of all, and so no method.
        self.read = _UNHEEDED
        # The key of what is being worked out.
        self.working_on = ""
        # How many values would have to be worked out again, if this were not kept.
        self.effort = 0
        self._spared, self._room = 0, _LEAST_ROOM

    def watch(self, key: str, make: Callable[..., T], *arguments: Any) -> T:
        """Calls `make`, and notes under the key what it read."""
        return make(*arguments)

    @property
    def new_values(self) -> int:
        """How many have been worked out since it was last thinned out."""
        return len(self.values) - self._spared

    def thin_out(self, added_by_last_step: int) -> bool:
        """Once there are many values, drops all but those that say yes, no or nothing, which are the most asked for.

        What depends on what stays known. There is always room for three of the largest step, since each row of a long
        chain needs the whole chain, and would otherwise work it out again.
        """
        self._room = max(self._room, 3 * added_by_last_step)
        if self.new_values <= self._room:
            return False
        self.values = {
            key: value for key, value in self.values.items() if value is True or not value
        }
        self._spared, self._room = len(self.values), _LEAST_ROOM
        self.take_over(self.hand_over())
        return True

    def forget(self, readings: Iterable[str]) -> None:
        """All that depended on these."""

    def hand_over(self) -> list[Pile]:
        """The reads that are not yet filed, for `take_over` in this process or the one that it was forked from."""
        return []

    def take_over(self, reads: list[Pile]) -> None:
        pass

    def pack_readers(self) -> Packed:
        return {}

    def successor(self, difference: Difference) -> "Memo":
        return Memo()


class TrackingMemo(Memo):
    """Knows what each value read, so that the next snapshot, or the next run, keeps what a change leaves true."""

    is_tracking = True

    def __init__(self, readers: Packed | None = None) -> None:
        super().__init__()
        self._readers = Sets(readers)
        # Joined, since a set of strings for each value takes far more memory.
        self._reads: dict[str, str] = {}
        # Those that are not yet among `_readers`. Most runs never need them there.
        self._unfiled: dict[str, str] = {}
        self._piles: list[Pile] = []

    def watch(self, key: str, make: Callable[..., T], *arguments: Any) -> T:
        outer, reads = (self.read, self.working_on), set[str]()
        self.read, self.working_on = reads.add, key
        try:
            return make(*arguments)
        finally:
            self.read, self.working_on = outer
            joined = "\0".join(reads)
            can_be_told_apart = EVERYTHING not in reads and joined.count("\0") <= max(
                len(reads) - 1, 0
            )
            self._unfiled[key] = joined if can_be_told_apart else EVERYTHING
            self.effort += 1

    def forget(self, readings: Iterable[str]) -> None:
        self._file()
        pending, readers = list(readings), self._readers
        while pending:
            key = pending.pop()
            self.values.pop(key, None)
            table, _, subject = key[1:].partition(" ")
            if key.startswith(CELL) and table in self.tables:
                self.tables[table].due.add(subject)
            for reading in self._reads.pop(key).split("\0") if key in self._reads else ():
                if key in readers[reading]:
                    others = readers.to_change(reading)
                    others.remove(key)
                    readers[reading] = others
            if found := readers[key]:
                pending += found
                readers[key] = set()

    def successor(self, difference: Difference) -> Memo:
        """The values move, and are not copied. This memo stays usable, and starts again from nothing."""
        heir, blank = TrackingMemo(), TrackingMemo()
        heir.__dict__, self.__dict__ = self.__dict__, blank.__dict__
        for cells in heir.tables.values():
            cells.due |= difference.entries
            cells.is_current = False
        heir.forget([EVERYTHING, *difference.readings])
        return heir

    def pack_readers(self) -> Packed:
        self._reads = {}
        return self._readers.pack(self.hand_over())

    def hand_over(self) -> list[Pile]:
        unfiled, piles = iter(self._unfiled.items()), self._piles
        self._unfiled, self._piles = {}, []
        while some := list(islice(unfiled, _VALUES_A_PILE)):
            readers = defaultdict[str, list[str]](list)
            for key, reads in some:
                for reading in reads.split("\0") if reads else ():
                    readers[reading].append(key)
            piles.append(pile_of(readers))
        return piles

    def take_over(self, reads: list[Pile]) -> None:
        self._piles += reads

    def _file(self) -> None:
        while self._piles:
            self._readers.add(self._piles.pop())
        changed, to_change = self._readers.changed, self._readers.to_change
        for key, reads in self._unfiled.items():
            for reading in reads.split("\0") if reads else ():
                (changed.get(reading) or to_change(reading)).add(key)
        self._reads |= self._unfiled
        self._unfiled = {}
