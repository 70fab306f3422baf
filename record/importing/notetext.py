"""A Markdown or plain-text note taken apart: front matter, sections, claims, corrections and passages on rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from record.importing.blocks import CORRECTION, as_markdown, blocks_of, front_matter
from record.importing.claimtable import Claims
from record.model import ids
from record.model.dates import full_date

_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:\w\w)? [A-Za-z]{3,9}\.?,? \d{4}|[A-Za-z]{3,9}\.? \d\d?(?:\w\w)?,? \d{4}"
)
_LEAD = re.compile(
    r"(?i)[\s>*_]*(?:correction|corrected)[\s,(]*(?:on |of )?DATE"
    r"[\s,(]*(?:(?:from|by) )?(?:[A-Z]+-\w+)?\)?[*_]*[:.][*_]*\s+"
)
_SOURCE = re.compile(r"(?<![\w-])(?:NOTE|LIT)-[a-z0-9]+")
_ROWS = re.compile(
    r"(?i)\brows?[ -](\d{1,6}(?:(?:, ?| and |, and | & )\d{1,6})*)(?!\w|[.,]\d| of (?:the )?table)"
)
_LONGEST_HEADING = 150
OPENING = "Notes"


@dataclass
class Remark:
    """A dated correction paragraph, or a line of luria's `history`, which has no heading."""

    date: str
    heading: str
    source: str
    text: str
    kind: str = "error"
    # As it stands in its section, where it stays, beside what it corrects.
    paragraph: str = ""


@dataclass
class NoteText:
    front: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    sections: dict[str, list[str]] = field(default_factory=dict)
    claims: list[dict[str, str]] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    # The passages on each row, by its number.
    rows: dict[str, list[str]] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)


def read_note(text: str, *, plain: bool, with_claims: bool) -> NoteText:
    note, claims, uses = NoteText(), Claims(), Counter[str]()
    note.front, note.comments, body = front_matter(text)
    blocks = _blocks(body)
    if plain and not any(_is_heading(tag) for tag, _ in blocks):
        blocks = _blocks(as_markdown(body))
    levels = [tag for tag, _ in blocks if _is_heading(tag)]
    if levels[:1] == ["h1"] and levels.count("h1") == 1:
        note.title = _heading(blocks.pop([tag for tag, _ in blocks].index(levels.pop(0)))[1])
    taken: list[tuple[Remark, list[str], int]] = []
    heading, top = OPENING, min(levels, default="")
    for tag, source in blocks:
        if tag == top or not note.sections:
            heading = _unused(_heading(source) or OPENING if tag == top else OPENING, uses)
            note.sections[heading] = []
        kept = note.sections[heading]
        if tag == top:
            _take_remark(note, heading, heading)
        elif re.fullmatch(r"<!--(?:(?!-->).)*-->", source, re.S):
            note.comments.append(source[4:-3].strip())
        elif tag == "table" and with_claims and (rest := claims.take(source)) is not None:
            kept += rest
        elif tag in ("p", "blockquote"):
            # A correction may follow its sentence with no blank line between.
            pieces = re.split(r"\n(?=[*_]*Correct(?:ion|ed)\b)", source)
            for piece in pieces:
                is_remark = _take_remark(note, heading, piece)
                taken += [(note.remarks[-1], kept, len(kept))] if is_remark else []
                kept.append(piece)
        else:
            kept.append(source)
    # A correction is shown after its section, so only one that more text follows must also stay where it stood.
    for remark, kept, at in reversed(taken):
        if at == len(kept) - 1:
            kept.pop()
        else:
            remark.paragraph = kept[at]
    note.claims = claims.numbered()
    note.guesses += claims.guesses
    _find_rows(note)
    return note


def _blocks(text: str) -> list[tuple[str, str]]:
    """A paragraph with a rule right under it is a heading only by accident."""
    found = blocks_of(text)
    return [
        ("p" if _is_heading(tag) and len(text) > _LONGEST_HEADING else tag, text)
        for tag, _, text in found
    ]


def _is_heading(tag: str) -> bool:
    return tag[0] == "h" and tag[1:].isdigit()


def _heading(source: str) -> str:
    return " ".join(re.sub(r"^\s*#+|\s#+\s*$|\n\s*[=-]+\s*$", "", source).split())


def _unused(heading: str, uses: Counter[str]) -> str:
    slug, numbered = ids.heading_slug(heading), heading
    while uses[ids.heading_slug(numbered)]:
        uses[slug] += 1
        numbered = f"{heading} ({uses[slug]})"
    uses[ids.heading_slug(numbered)] += 1
    return numbered


def _take_remark(note: NoteText, heading: str, text: str) -> bool:
    date = _DATE.search(text[:80]) if CORRECTION.match(text) else None
    if not date:
        return False
    try:
        day = full_date(date[0])
    except ValueError as error:
        note.guesses.append(f"a correction under “{heading}” stays as text: {error}")
        return False
    source = _SOURCE.search(text[: date.end() + 80])
    italic = re.fullmatch(r"([*_])(?!\1)(.*)\1", text, re.S)
    text = italic[2] if italic else text
    # The opening goes only where it holds nothing but the date and the source.
    lead = _LEAD.match(text.replace(date[0], "DATE", 1))
    why = text[lead.end() + len(date[0]) - len("DATE") :] if lead else text
    note.remarks.append(Remark(day, heading, ids.entry_id(source[0]) or "" if source else "", why))
    return True


def _find_rows(note: NoteText) -> None:
    """Under a heading on bearings, any passage that names a row; elsewhere, one that opens with it."""
    for heading, blocks in note.sections.items():
        anywhere = re.search(r"(?i)bearing|\bmap\b", heading)
        found = [(match, "\n\n".join(blocks) or heading) for match in _ROWS.finditer(heading)]
        for listed in (one for block in _with_what_follows(blocks) for one in _list_items(block)):
            passage = re.sub(r"^[-*+#]+ ", "", listed)
            first = (
                passage.partition("\n\n")[0]
                if _is_a_heading_for_a_row(listed.partition("\n\n")[0])
                else passage
            )
            opening = _ROWS.match(re.sub(r"(?i)^[*_> ]*(?:map )?", "", first))
            found += [
                (match, passage)
                for match in (_ROWS.finditer(first) if anywhere else [opening])
                if match
            ]
        for match, passage in found:
            for number in re.findall(r"\d+", match[1]):
                note.rows.setdefault(str(int(number)), []).append(passage)


def _is_a_heading_for_a_row(block: str) -> bool:
    """A lesser heading, a line in bold, or a line that ends with a colon."""
    is_heading = block.startswith("#") or re.fullmatch(r"(\*\*|__)[^\n]*\1[.:]?|[^\n]*:", block)
    return bool(is_heading and _ROWS.search(block))


def _with_what_follows(blocks: list[str]) -> list[str]:
    """A heading that names a row takes the blocks beneath it, up to the next heading or row."""
    joined: list[str] = []
    is_open = False
    for block in blocks:
        starts_anew = (
            block.startswith("#")
            or _is_a_heading_for_a_row(block)
            or _ROWS.match(block.lstrip("*_> "))
        )
        if is_open and not starts_anew:
            joined[-1] += f"\n\n{block}"
        else:
            joined.append(block)
            is_open = _is_a_heading_for_a_row(block)
    return joined


def _list_items(block: str) -> list[str]:
    return (
        [block]
        if _is_a_heading_for_a_row(block.partition("\n\n")[0])
        else re.split(r"\n(?=[-*+] )", block)
    )
