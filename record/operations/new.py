"""New entries: a free id, and a skeleton to fill in."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from record.model import ids
from record.model.errors import RecordError, UsageError, argument
from record.model.kinds import NOTE, WORK, EntryKind
from record.operations.numbers import Numbers
from record.operations.transaction import Transaction
from record.syntax import emit
from record.workspace.arguments import find

_SKELETONS = {
    "work": """\
title:{title}
# authors: ["Vale, Ines", Bo de la Torre]
# published: 2019-05        # first appearance: a year, month or day
# venue: Journal of Examples
# doi: 10.5555/moss.7       # also arxiv, isbn, pmid, url
# key: vale2019water
# file: papers/vale2019.pdf # quotations are checked against it
# cites: []                 # also extends, uses, confirms, corrects, disputes, discusses, supersedes
""",
    "note": """\
work:{work}
depth:                      # abstract, skim, partial or full
# sections:
#   Key insight: |
#     Markdown. An id in the text becomes a link.
# claims:
#   - id: C1
#     statement: What the work says.
#     strength: moderate    # strong, moderate, weak or assertion
#     support: Table 2
# bearings:
#   - id: B1
#     row: 1
#     role: related         # owns, precedes, supports, contradicts, absent or related
#     text: What this reading means for the row.
#     rests_on: [C1]
""",
    "row": """\
title:{title}
verdict: open               # known, synthesis, narrow, novel, refuted or open
# statement: The idea, in a sentence.
# cites: []
# parts:
#   - id: P1
#     statement: An assertion that can be judged on its own.
#     verdict: open
""",
}


def schema_line(root: Path, kind: EntryKind) -> str:
    """Tells an editor where the schema is, in a record that holds it."""
    schema = f"schemas/{kind.name}.schema.json"
    return f"# yaml-language-server: $schema=../../{schema}\n" if (root / schema).exists() else ""


class Created(NamedTuple):
    id: str
    path: str


@dataclass(frozen=True)
class NewEntry:
    kind: EntryKind
    # Instead of the next number.
    id: str | None = None
    title: str = ""
    work: str = ""

    def apply(self, work: Transaction) -> Created:
        numbers, kind, wanted, title = Numbers(work.record), self.kind, self.id, self.title
        name = ids.entry_id(wanted) or ids.entry_id(f"{kind.prefix}-{wanted}") if wanted else numbers.next(kind)
        if not name or not kind.names(name):
            raise UsageError(f"“{wanted}” is not an id for a {kind.name}; use a number, or letters, digits and hyphens")
        if name in numbers.taken:
            raise RecordError(f"{name} is taken, here or on another branch; choose another id")
        if (title and kind is NOTE) or (self.work and kind is not NOTE):
            raise UsageError(f"a note takes {argument('work')}, and a work or a row takes {argument('title')}")
        read = find(work.record, self.work, WORK) if self.work else ""
        head = (
            f"id: {name}\ndate: {work.date}\ndraft: true                 # remove this line once the entry is ready\n"
        )
        body = _SKELETONS[kind.name].format(
            title=f" {emit.flow(title)}" if title else "", work=f" {read}" if read else ""
        )
        return Created(name, work.create(name, (schema_line(work.record.root, kind) + head + body).encode()))
