"""New entries: a free id, and a skeleton to fill in."""

from pathlib import Path

from record.edit import emit
from record.edit.transaction import Transaction
from record.loading.entryfile import glance, id_from_name
from record.loading.git import Git
from record.loading.record import Record
from record.model import ids
from record.model.errors import RecordError, UsageError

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


class Numbers:
    """Hands out numbers that are free here and on every local and remote-tracking branch."""

    def __init__(self, record: Record) -> None:
        self.taken = {*record.names, *(id_from_name(source.path) for source in record.sources)}
        git, present = Git(record.root), {source.digest for source in record.sources}
        elsewhere: dict[str, str] = {}
        for commit in git.branches() if git.exists else ():
            elsewhere |= {blob: path for path, blob in git.tree(commit).items() if blob not in present}
        for blob, data in git.blobs(elsewhere).items():
            outline = glance(data.decode("ascii", "ignore").replace("\0", ""))
            self.taken.update((outline.id, *outline.aliases, id_from_name(elsewhere[blob])))
        self._last: dict[str, int] = {}

    def next(self, kind: str) -> str:
        prefix = f"{ids.PREFIXES[kind]}-"
        if kind not in self._last:
            tails = (name.removeprefix(prefix) for name in self.taken if name.startswith(prefix))
            self._last[kind] = max((int(tail) for tail in tails if tail.isdigit()), default=0)
        self._last[kind] += 1
        while f"{prefix}{self._last[kind]}" in self.taken:
            self._last[kind] += 1
        return f"{prefix}{self._last[kind]}"


def schema_line(root: Path, kind: str) -> str:
    """Tells an editor where the schema is, in a record that holds it."""
    schema = f"schemas/{kind}.schema.json"
    return f"# yaml-language-server: $schema=../../{schema}\n" if (root / schema).exists() else ""


def new_entry(work: Transaction, kind: str, wanted: str | None, today: str, title: str, read: str) -> tuple[str, str]:
    """Returns the id and the path."""
    numbers, prefix = Numbers(work.record), ids.PREFIXES[kind]
    name = ids.entry_id(wanted) or ids.entry_id(f"{prefix}-{wanted}") if wanted else numbers.next(kind)
    if not name or ids.kind_of(name) != kind:
        raise UsageError(f"“{wanted}” is not an id for a {kind}; use a number, or letters, digits and hyphens")
    if name in numbers.taken:
        raise RecordError(f"{name} is taken, here or on another branch; choose another id")
    if (title and kind == "note") or (read and kind != "note"):
        raise UsageError("a note takes --work, and a work or a row takes --title")
    read = work.record.lookup(read, "work") if read else ""
    head = f"id: {name}\ndate: {today}\ndraft: true                 # remove this line once the entry is ready\n"
    body = _SKELETONS[kind].format(title=f" {emit.flow(title)}" if title else "", work=f" {read}" if read else "")
    return name, work.create(name, (schema_line(work.record.root, kind) + head + body).encode())
