"""Failures that a user can act on."""

import re
from collections.abc import Callable

# Unicode sets these two aside for a program's own use.
_ARGUMENT = re.compile("\ufdd0(\\w+)\ufdd1")


def argument(name: str) -> str:
    """Stands in a message for an argument of the call, which each front end spells in its own way."""
    return f"\ufdd0{name}\ufdd1"


class RecordError(Exception):
    """The job could not be finished. The message says why, and what to do."""

    def worded(self, spell: Callable[[str], str]) -> str:
        return _ARGUMENT.sub(lambda match: spell(match[1]), super().__str__())

    def __str__(self) -> str:
        return self.worded("`{}`".format)


class UsageError(RecordError):
    """The call itself was wrong."""
