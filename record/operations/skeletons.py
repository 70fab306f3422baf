"""The text of a new draft: what was given, and hints for the rest."""

import re
from pathlib import Path
from typing import Any

from record.model.kinds import EntryKind
from record.syntax import emit

_SKELETONS = {
    "work": """\
title:
# authors: ["Vale, Ines", Bo de la Torre]
# published: 2019-05        # first appearance: a year, month or day
# venue: Journal of Examples
# doi: 10.5555/moss.7       # also arxiv, isbn, pmid, url
# key: vale2019water
# file: papers/vale2019.pdf # quotations are checked against it
# cites: []                 # also extends, uses, confirms, corrects, disputes, discusses, supersedes
""",
    "note": """\
work:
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
title:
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


def draft_text(kind: EntryKind, head: dict[str, Any], values: dict[str, Any]) -> str:
    hints = re.split(r"(?m)^(?=(?:# )?\w+:)", _SKELETONS.get(kind.name, ""))
    still_open = (hint for hint in hints if hint.removeprefix("# ").partition(":")[0] not in values)
    draft = "draft: true                 # remove this line once the entry is ready\n"
    return "".join([emit.document(head), draft, emit.document(values) if values else "", *still_open])
