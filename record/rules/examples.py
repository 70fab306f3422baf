"""The pieces from which each rule's example is put together."""

from typing import NamedTuple


class Example(NamedTuple):
    """Files that break a rule, and the edit that mends them. Every example runs as a test.

    The files are separated by `---`. One that starts with a comment has the name that the comment
    gives, and any other is an entry.
    """

    files: str
    wrong: str
    right: str


def files(*texts: str) -> str:
    return "\n---\n".join(texts)


def settings(line: str) -> str:
    return f"# record.yaml\n{line}"


def work(*lines: str, number: int = 1) -> str:
    return "\n".join([f"id: LIT-{number}", "date: 2026-03-02", *lines])


def note(*lines: str, depth: str = "full") -> str:
    """A reading of LIT-1."""
    return "\n".join(["id: NOTE-1", "date: 2026-03-05", "work: LIT-1", f"depth: {depth}", *lines])


def row(verdict: str, *lines: str) -> str:
    head = ["id: ROW-1", "date: 2026-03-01", "title: Roof sponge", f"verdict: {verdict}"]
    return "\n".join([*head, *lines])


def claim(*lines: str) -> str:
    """The `claims` of a note."""
    fields = ["id: C1", "statement: Moss holds twelve times its mass.", "strength: weak", *lines]
    return "claims:\n  - " + "\n    ".join(fields)


def bearing(role: str) -> str:
    """The `bearings` of a note."""
    return f"bearings: [{{id: B1, row: 1, role: {role}}}]"


def correction(target: str, change: str) -> str:
    """The `corrections` of an entry."""
    fields = f"id: K1, date: 2026-04-10, target: {target}, kind: error, why: Misread., {change}"
    return f"corrections:\n  - {{{fields}}}"


def review(challenge: str) -> str:
    """The `reviews` of an entry."""
    return f"reviews: [{{date: 2026-06-02, of: {challenge}, why: Another study agrees.}}]"


# LIT-1, with nothing amiss.
MOSS = work("title: Moss")
# LIT-1, retracted.
RETRACTED_MOSS = work("title: Moss", "notices: [{id: N1, date: 2026-06-01, kind: retraction}]")
# The correction of a note's claim.
MISREAD = correction("C1.statement", "was: twenty, now: twelve")
# Lines of a row.
CITES_MOSS = "cites: [LIT-1]"
RESTS_ON_MOSS = "rests_on: [LIT-1]"
RESTS_ON_CLAIM = "rests_on: [NOTE-1.C1]"
