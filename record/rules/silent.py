"""The rule that nothing committed changes without a correction. `history` finds the changes."""

from collections.abc import Iterator
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import MISREAD, MOSS, Example, claim, files, note
from record.rules.fault import Fault
from record.store.git import Git


class Commit(NamedTuple):
    """The commit that the record is compared with."""

    git: Git
    # A revision, or None for the last commit.
    since: str | None
    today: str


SILENT_EDIT = declare(
    Rule(
        name="silent-edit",
        number=70,
        severity="error",
        summary="With `--staged` or `--since`: something committed was changed, and no correction "
        "records it.",
        why="It would change what a past day shows. docs/history.md lists what is guarded, and "
        "`record correct --from-diff` mends all of it. In the example, the committed claim said "
        "“twenty”.",
        example=Example(
            files(MOSS, note(claim())), wrong="strength: weak", right=f"strength: weak\n{MISREAD}"
        ),
    )
)


@check(Scope.COMMIT, SILENT_EDIT)
def _silent_edits(record: Snapshot, commit: Commit) -> Iterator[Fault]:
    # Every command loads the rules, and few need all of `history`.
    from record.rules._breaches import breaches

    return breaches(record, commit)
