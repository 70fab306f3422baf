"""The text of a new draft: what was given, and hints for the rest."""

import re
from pathlib import Path
from typing import Any

from record.model.base import FieldSpec
from record.model.entries import Entry
from record.model.kinds import EntryKind
from record.model.traits import Trait
from record.syntax import emit
from record.text.plain import listing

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
_OF_ANY_KIND = "title:\n# statement: What it holds, in a sentence.\n# rests_on: []\n"


def schema_line(root: Path, kind: EntryKind) -> str:
    """Tells an editor where the schema is, in a record that holds it."""
    schema = f"schemas/{kind.name}.schema.json"
    return f"# yaml-language-server: $schema=../../{schema}\n" if (root / schema).exists() else ""


def draft_text(model: type[Entry], head: dict[str, Any], values: dict[str, Any]) -> str:
    hints = re.split(r"(?m)^(?=(?:# )?\w+:)", _SKELETONS.get(model.KIND.name, _OF_ANY_KIND))
    hints += [_hint(spec) for spec in model.fields_with(Trait.DECLARED)]
    still_open = (hint for hint in hints if hint.removeprefix("# ").partition(":")[0] not in values)
    draft = "draft: true                 # remove this line once the entry is ready\n"
    return "".join(
        [emit.document(head), draft, emit.document(values) if values else "", *still_open]
    )


def _hint(spec: FieldSpec) -> str:
    key = f"{'' if spec.has(Trait.REQUIRED) else '# '}{spec.name}:"
    return f"{key:<27} # {listing(spec.choices, 'or', 50) or spec.description}\n"
