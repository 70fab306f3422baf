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

# The hints for each built-in kind. Required fields are not commented out.
_SKELETONS = {
    "work": """\
title:
# authors: ["Vale, Ines", Bo de la Torre]
# published: 2019-05        # first appearance: a year, month or day
# venue: Journal of Examples
# doi: 10.5555/moss.7       # also arxiv, isbn, pmid, url
# key: vale2019water
# file: papers/vale2019.pdf # quotations are checked against it
# cites: []                 # also extends, uses, confirms, corrects, disputes, discusses, \
supersedes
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
_SKELETON_OF_A_DECLARED_KIND = """\
title:
# statement: What it holds, in a sentence.
# rests_on: []
"""
_DRAFT_LINE = "draft: true                 # remove this line once the entry is ready\n"
# A hint starts at an unindented key, which may be commented out.
_START_OF_A_HINT = re.compile(r"^(?=(?:# )?\w+:)", re.MULTILINE)


def schema_line(root: Path, kind: EntryKind) -> str:
    """The comment that tells an editor where the schema is, if the record holds the schema."""
    schema = f"schemas/{kind.name}.schema.json"
    if not (root / schema).exists():
        return ""
    return f"# yaml-language-server: $schema=../../{schema}\n"


def draft_text(model: type[Entry], head: dict[str, Any], values: dict[str, Any]) -> str:
    text = emit.document(head) + _DRAFT_LINE
    if values:
        text += emit.document(values)
    for hint in _hints(model):
        field = hint.removeprefix("# ").partition(":")[0]
        if field not in values:
            text += hint
    return text


def _hints(model: type[Entry]) -> list[str]:
    """The lines that show how to fill in a field, for each field that has some."""
    skeleton = _SKELETONS.get(model.KIND.name, _SKELETON_OF_A_DECLARED_KIND)
    hints = _START_OF_A_HINT.split(skeleton)
    for spec in model.fields_with(Trait.DECLARED):
        hints.append(_hint_for_a_declared_field(spec))
    return hints


def _hint_for_a_declared_field(spec: FieldSpec) -> str:
    key = f"{spec.name}:"
    if not spec.has(Trait.REQUIRED):
        key = f"# {key}"
    explanation = listing(spec.choices, "or", most=50) or spec.description
    return f"{key:<27} # {explanation}\n"
