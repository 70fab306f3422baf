"""What a check reports, before it is given a severity and a position."""

from typing import NamedTuple

from record.model.findings import BulkFix, Span
from record.model.fixes import Fix, without_commands


class Fault(NamedTuple):
    rule: str
    # The entry or item at fault. It is empty for a fault outside any entry.
    id: str
    message: str
    # With a field, or text to look for, the finding points there and not at the entry or item.
    field: str = ""
    needle: str = ""
    # The item or section to point at, where that is not `id`.
    place: str = ""
    # The file and the position, where they cannot be found from `id`.
    path: str = ""
    span: Span | None = None
    # The ids, beside its own, that an `allow` may name to accept just this fault.
    subjects: tuple[str, ...] = ()
    # Other entries whose `allow` may accept it too.
    shared_with: tuple[str, ...] = ()
    # The challenge that it comes from.
    cause: str | None = None
    # The ids that it is about, for programs.
    items: tuple[str, ...] = ()
    # A reference that names nothing. The nearest id is added to the message.
    missing: str = ""
    fixes: tuple[Fix, ...] = ()
    batch: BulkFix | None = None
    # The end of the message, where that gives commands and `with_fix` did not write it.
    advice: str = ""
    # The pieces of the message, by name, for a front end that words it in its own way.
    facts: tuple[tuple[str, str], ...] = ()

    def with_facts(self, **facts: str) -> "Fault":
        return self._replace(facts=(*self.facts, *facts.items()))

    @property
    def problem(self) -> str:
        """The message without the commands that would cure it."""
        return without_commands(self.message, self.advice, self.fixes)
