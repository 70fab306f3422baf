"""Fixes that set a value, in place of those that would correct what has no past.

Findings are cached, and so cannot know the day or what git holds. A rule therefore gives the
correction, which always works, and it is exchanged here just before it is shown.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.findings import Finding
from record.model.fixes import Fix, shell_command

if TYPE_CHECKING:
    from record.history.haspast import Past

# What `Set` calls each argument of `Correct` that says what changes.
_ARGUMENTS_OF_SET = {"target": "target", "now": "value", "add": "add", "remove": "remove"}


class PlainFixes:
    def __init__(self, record: Snapshot, today: str) -> None:
        self._record = record
        self._today = today

    def in_finding(self, finding: Finding) -> Finding:
        message = finding.message
        fixes: dict[str, Fix] = {}
        has_changed = False
        for fix in finding.fixes:
            plain = self.in_place_of(fix)
            if plain is not fix:
                message = message.replace(shell_command(fix), shell_command(plain))
                has_changed = True
            fixes.setdefault(repr((plain.operation, plain.arguments)), plain)
        if not has_changed:
            return finding
        return replace(finding, message=message, fixes=tuple(fixes.values()))

    def in_place_of(self, fix: Fix) -> Fix:
        """The fix itself, unless it is a needless correction."""
        if not _only_changes_a_value(fix) or self._may_have_a_past(fix.arguments["target"]):
            return fix
        arguments = {}
        needs = {}
        for name, name_in_set in _ARGUMENTS_OF_SET.items():
            if name in fix.arguments:
                arguments[name_in_set] = fix.arguments[name]
            elif name in fix.needs:
                needs[name_in_set] = fix.needs[name]
        return Fix("Set", fix.title, arguments, needs)

    def _may_have_a_past(self, target: str) -> bool:
        """What is dated earlier will have one once it is committed, so git is not asked of it."""
        ref = self._record.resolve(target.rpartition(".")[0])
        if not ref or self._record.as_of or self._record.date_of(ref) < self._today:
            return True
        # A value that was corrected before must stay as its corrections expect it.
        for _, correction in self._record.outlines[ids.entry_of(ref)].corrections():
            if ids.within(ids.entry_of(ref), str(correction.place)) == target:
                return True
        return self._past.holds(ref)

    @cached_property
    def _past(self) -> "Past":
        # This brings in the whole guard, which most checks do not need.
        from record.history.haspast import Past

        return Past(self._record, self._today)


def _only_changes_a_value(fix: Fix) -> bool:
    """A correction with a `source` also serves as a review, and one with `was` keeps a passage."""
    if fix.operation != "Correct":
        return False
    given = {*fix.arguments, *fix.needs}
    return not given.isdisjoint(("now", "add", "remove")) and given.isdisjoint(("source", "was"))
