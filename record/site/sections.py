"""The ids that the site gives to sections whose headings hold a comment or a path.

A section is named after its heading, so its own id would publish those words.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived
from record.model import ids, mentions
from record.text.private import public

# The end of an entry's id, and then a dot and a name that is no item's.
SIGN_OF_A_SECTION = re.compile(r"-\w+\.(?![A-Z]\d+\b)\w")


class Respelling(NamedTuple):
    """Where a text names such a section, and the id that the site has for it."""

    start: int
    end: int
    ref: str


def respellings_in(record: Snapshot, text: str) -> list[Respelling]:
    """In order. The text may be prose, or the value of a link."""
    if not SIGN_OF_A_SECTION.search(text):
        return []
    respellings = []
    for start, end in mentions.spans(text, record.registry.prefixes):
        ref, length = record.resolve_mention(text[start:end]) or ("", 0)
        entry = ids.entry_of(ref)
        name = ids.name_of(ref)
        if entry not in record.outlines or not record.outlines[entry].has_section(name):
            continue
        public_name = _public_names(record, entry).get(name, name)
        if public_name != name:
            respellings.append(Respelling(start, start + length, ids.within(entry, public_name)))
    return respellings


def respelled(text: str, respellings: list[Respelling]) -> str:
    for start, end, ref in reversed(respellings):
        text = text[:start] + ref + text[end:]
    return text


def told_apart(heading: str, others: Iterable[str]) -> str:
    """Two headings may have differed, in their names too, only in what was taken out."""
    taken = {ids.section_name(other, set()) for other in others}
    while ids.section_name(heading, set()) in taken:
        heading += " (again)"
    return heading


@derived
def _public_names(record: Snapshot, name: str) -> dict[str, str]:
    """The name that the site gives to each section of an entry, by the section's own name."""
    entry = record.entry(name)
    sections: dict[str, str] = {}
    for heading, text in entry.sections.items():
        shown = public(heading)
        if shown != heading:
            shown = told_apart(shown, {*entry.sections, *sections} - {heading})
        sections[shown] = text
    redacted = entry.replacing({"sections": sections})
    return dict(zip(entry.headings(), redacted.headings(), strict=False))
