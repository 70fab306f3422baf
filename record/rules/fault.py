"""What a rule reports, before it is given a severity and a position."""

from typing import NamedTuple


class Fault(NamedTuple):
    rule: str
    # The entry or item at fault.
    id: str
    message: str
    # With a field, or text to look for, the finding points there and not at the entry or item.
    field: str = ""
    needle: str = ""
    # Ids that an `allow` may name.
    subjects: tuple[str, ...] = ()
    cause: str | None = None
    items: tuple[str, ...] = ()
    # The item or section to point at, where that is not `id`.
    at: str = ""
    # A reference that names nothing. The nearest id is added to the message.
    missing: str = ""
