"""Failures that a user can act on."""

import re
from collections.abc import Callable

from record.model.fixes import Fix

# The name of an argument, between two characters that Unicode sets aside for a program's own use.
_ARGUMENT = re.compile("\ufdd0(\\w+)\ufdd1")


def argument(name: str) -> str:
    """Stands in a message for an argument of the call, which each front end spells its own way."""
    return f"\ufdd0{name}\ufdd1"


def _without_marks(part: object) -> object:
    if not isinstance(part, str):
        return part
    return _ARGUMENT.sub(r"`\1`", part)


class RecordError(Exception):
    """The job could not be finished. The message says why, and what to do.

    `field` names the field of the request that is at fault, if one is. `fix` is an operation that
    would do the job instead, or clear the way for it.
    """

    def __init__(self, *message: object, field: str = "", fix: Fix | None = None) -> None:
        # `args` is public, so only this private copy keeps the marks around arguments' names.
        self._marked = str(Exception(*message))
        super().__init__(*map(_without_marks, message))
        self.field = field
        self.fix = fix

    def worded(self, spell: Callable[[str], str]) -> str:
        """The message, with each argument's name as `spell` writes it."""
        return _ARGUMENT.sub(lambda match: spell(match[1]), self._marked)


class UsageError(RecordError):
    """The call itself was wrong."""
