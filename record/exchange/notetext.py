"""A Markdown or plain-text note taken apart: front matter, sections, claims, corrections and passages on rows."""

import functools
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt

from record.loading.decoding import UnreadableError
from record.loading.yamltree import read_yaml
from record.model import ids
from record.model.dates import full_date
from record.model.markdown import cell_borders
from record.model.text import shorten
from record.model.vocabulary import STRENGTHS

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_CORRECTION = re.compile(r"(?i)[\s>*_]*(?:correction|corrected|note of)\b(?=[^\n]{0,30}\d)")
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:\w\w)? [A-Za-z]{3,9}\.?,? \d{4}|[A-Za-z]{3,9}\.? \d\d?(?:\w\w)?,? \d{4}"
)
_LEAD = re.compile(
    r"(?i)[\s>*_]*(?:correction|corrected)[\s,(]*(?:on |of )?DATE"
    r"[\s,(]*(?:(?:from|by) )?(?:[A-Z]+-\w+)?\)?[*_]*[:.][*_]*\s+"
)
_SOURCE = re.compile(r"(?<![\w-])(?:NOTE|LIT)-[a-z0-9]+")
_ROWS = re.compile(r"(?i)\brows?[ -](\d{1,6}(?:(?:, ?| and |, and | & )\d{1,6})*)(?!\w|[.,]\d| of (?:the )?table)")
_LIST_OR_TABLE = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s|\s*\|.*\|\s*$")
_GRADES = {
    **{grade: grade for grade in STRENGTHS}, "proof": "strong", "proved": "strong", "theorem": "strong",
    "medium": "moderate", "derivation": "moderate", "experiment": "moderate", "informal": "weak", "heuristic": "weak",
    "example": "weak", "cited": "assertion", "unsupported": "assertion", "speculation": "assertion",
    "rhetoric": "assertion", "asserted": "assertion",
}  # fmt: skip
OPENING = "Notes"


@dataclass
class Remark:
    """A dated correction paragraph."""

    date: str
    heading: str
    source: str
    text: str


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


@functools.cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "text_join"])


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The keys, in lower case, and the text after them. Raises UnreadableError."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    document = read_yaml(match[1] or "")
    if problem := next((one for one in document.problems if one.rule == "yaml"), None):
        raise UnreadableError(
            f"in its front matter, {problem.message}", problem.line + text.count("\n", 0, match.start(1))
        )
    if document.root and not isinstance(document.root.data, dict):
        return {}, text
    data = document.root.data if document.root else {}
    return {key.strip().lower(): value for key, value in data.items() if value not in ("", [], "null", "~")}, text[
        match.end() :
    ]


def blocks_of(text: str) -> list[tuple[str, int, str]]:
    """Each top-level block: its tag, its first line and its source. Together they hold every line."""
    lines = text.split("\n")
    starts = [
        (token.tag or token.type, token.map[0]) for token in _parser().parse(text) if token.map and not token.level
    ]
    ends = [*(start for _, start in starts[1:]), len(lines)]
    return [
        (tag, start + 1, "\n".join(lines[start:end]).strip("\n").rstrip())
        for (tag, start), end in zip(starts, ends, strict=False)
    ]


def table_rows(source: str) -> list[list[str]]:
    """The heading and the rows of a table, whose cells may hold pipes."""
    lines = [line.strip() for line in source.split("\n")]
    columns, rows = len(cell_borders(lines[1])) + 1, []
    for line in (lines[0], *lines[2:]):
        borders = [
            0 if line.startswith("|") else -1,
            *cell_borders(line, columns),
            len(line) - bool(re.search(r"(?<!\\)\|$", line)),
        ]
        cells = [line[start + 1 : end].strip().replace("\\|", "|") for start, end in pairwise(borders)]
        rows.append(cells + [""] * (columns - len(cells)))
    return rows


def read_note(text: str, *, plain: bool, with_claims: bool) -> NoteText:
    note = NoteText()
    note.front, body = front_matter(text)
    blocks = blocks_of(body)
    if plain and not any(
        re.match("#{1,6} ", source) or re.search(r"\n(?:={3,}|-{3,})$", source) for _, _, source in blocks
    ):
        blocks = blocks_of(_as_markdown(body))
    levels = [tag for tag, _, _ in blocks if re.fullmatch(r"h\d", tag)]
    if levels[:1] == ["h1"] and levels.count("h1") == 1:
        note.title = _heading(blocks.pop(next(index for index, block in enumerate(blocks) if block[0] == "h1"))[2])
        levels.pop(0)
    heading, top = OPENING, min(levels, default="")
    for tag, _, source in blocks:
        if tag == top:
            heading = _unused(_heading(source) or OPENING, note.sections)
            note.sections[heading] = []
            _take_remark(note, heading, heading)
            continue
        kept = note.sections.setdefault(heading, [])
        if re.fullmatch(r"<!--(?:(?!-->).)*-->", source, re.S):
            note.comments.append(source[4:-3].strip())
        elif tag == "table" and with_claims and (rest := _take_claims(note, source)) is not None:
            kept += rest
        elif tag in ("p", "blockquote"):
            # A correction may follow its sentence with no blank line between.
            pieces = re.split(r"\n(?=[*_]*Correct(?:ion|ed)\b)", source)
            kept += [piece for piece in pieces if not _take_remark(note, heading, piece)]
        else:
            kept.append(source)
    _find_rows(note)
    return note


def _heading(source: str) -> str:
    return " ".join(re.sub(r"^\s*#+|\s#+\s*$|\n\s*[=-]+\s*$", "", source).split())[:300]


def _unused(heading: str, sections: dict[str, list[str]]) -> str:
    taken = set(map(ids.heading_slug, sections))
    numbered = (f"{heading} ({number})" if number > 1 else heading for number in range(1, len(sections) + 3))
    return next(one for one in numbered if ids.heading_slug(one) not in taken)


def _as_markdown(text: str) -> str:
    """Plain text, with its bare headings marked and its paragraphs set apart."""
    lines, written = text.split("\n"), list[str]()
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        listed, was_listed = bool(_LIST_OR_TABLE.match(line)), bool(_LIST_OR_TABLE.match(before))
        closed = not before.strip() or was_listed or before.rstrip()[-1] in '.!?:)”"' or written[-1].startswith("\n## ")
        starts = closed and not line[:1].islower() and not line[:1].isspace()
        is_title = (
            re.fullmatch(r"(?:\d+\.? )?[^\W\d_][\w ,'’&/()–:-]{1,58}[\w)]", line.rstrip()) and len(line.split()) < 9
        )
        if starts and is_title and not listed and not after[:1].islower() and not _CORRECTION.match(line):
            written.append(f"\n## {line}")
        else:
            # A line as long as these was not wrapped, so its end is a paragraph's end.
            apart = (starts and (listed != was_listed or (not listed and len(before) > 120))) or _CORRECTION.match(line)
            written.append(
                "\n" * bool(apart or (starts and not listed and before.rstrip().endswith(":")))
                + re.sub(r"^(\s*)•", r"\1-", line)
            )
    return "\n".join(written)


def _take_remark(note: NoteText, heading: str, text: str) -> bool:
    date = _DATE.search(text[:80]) if _CORRECTION.match(text) else None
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


def _take_claims(note: NoteText, source: str) -> list[str] | None:
    """None if this is no table of claims; otherwise any lines of it that are not claims."""
    head, *rows = table_rows(source)
    names = [re.sub(r"\W", "", cell).lower().removesuffix("s") for cell in head]
    names = [
        {"statement": "claim", "": "id", "no": "id", "grade": "strength", "evidence": "support"}.get(one, one)
        for one in names
    ]
    if "claim" not in names or "strength" not in names or len(set(names)) < len(names):
        return None
    left = []
    for row in rows:
        cells = dict(zip(names, row, strict=True))
        if not cells["claim"]:
            left += [" ".join(filter(None, row))] * any(row)
            continue
        typed, strength = cells.pop("id", "").strip("*` "), cells.pop("strength")
        others = [
            f"{label}: {cells[name]}"
            for name, label in zip(names, head, strict=True)
            if name not in ("claim", "support") and cells.get(name)
        ]
        claim = {"id": ids.item_id(f"C{typed}" if typed.isdigit() else typed) or "", "statement": cells["claim"]}
        if claim["id"][:1] != "C" or any(claim["id"] == one["id"] for one in note.claims):
            claim["id"], others = "", others + [f"listed as {typed}"] * bool(typed)
        claim |= {
            "strength": _grade(strength, note),
            "basis": strength,
            "support": "; ".join(filter(None, (cells.get("support"), *others))),
        }
        note.claims.append(claim)
    names = [claim["id"] for claim in note.claims if claim["id"]]
    for claim in note.claims:
        if not claim["id"]:
            names.append(ids.next_item_id("C", names))
            claim["id"] = names[-1]
    return left


def _grade(typed: str, note: NoteText) -> str:
    """Of a range, the weaker end."""
    said = re.findall(r"[a-z]+", re.split(r"[(\[;,:]", typed.lower())[0])
    named = [word for word in said if word in STRENGTHS] or [_GRADES[word] for word in said if word in _GRADES]
    grade = "assertion" if said[:1] in (["no"], ["not"]) else max(named, key=STRENGTHS.index, default="assertion")
    if said != [grade] and said != ["proof"]:
        note.guesses.append(f"the strength “{shorten(typed, 40)}” is graded {grade}")
    return grade


def _find_rows(note: NoteText) -> None:
    """Under a heading on bearings, any passage that names a row; elsewhere, one that opens with it."""
    for heading, blocks in note.sections.items():
        for passage in (one for block in blocks for one in re.split(r"\n(?=[-*+] )", block)):
            found = _ROWS.finditer(
                passage if re.search(r"(?i)bearing|\bmap\b", heading) else passage[:24].lstrip("-*_#> ")
            )
            for match in found:
                if re.search(r"(?i)bearing|\bmap\b", heading) or match.start() in (0, len("map ")):
                    for number in re.findall(r"\d+", match[1]):
                        note.rows.setdefault(str(int(number)), []).append(re.sub(r"^[-*+#]+ ", "", passage))
        for match in _ROWS.finditer(heading):
            for number in re.findall(r"\d+", match[1]):
                note.rows.setdefault(str(int(number)), []).extend(blocks[:1] or [heading])
