"""Text for an article, as runs that every format can set, with citations in place of ids."""

import enum
import re
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.formats.texchars import split_scripts
from record.model import ids, mentions
from record.model.items import Part
from record.model.kinds import PART, WORK
from record.text.markdown import losing_nothing, tokens
from record.text.plain import collapse, printable


class Kind(enum.Enum):
    TEXT = enum.auto()
    LOWERED = enum.auto()
    RAISED = enum.auto()
    CODE = enum.auto()
    FORMULA = enum.auto()
    # The raised signs for what is in doubt, stale or unchecked.
    SIGNS = enum.auto()
    # One work as part of the sentence: “Vale (2019)” or “Vale [3]”.
    NAMED_CITATION = enum.auto()
    # Works beside the sentence: “(Vale 2019; Orsk 2001)” or “[3, 4]”.
    BRACKETED_CITATION = enum.auto()


class Run(NamedTuple):
    kind: Kind
    text: str = ""
    works: tuple[str, ...] = ()
    is_italic: bool = False
    # For a formula, whatever holds it, since an entry may define macros.
    owner: str = ""


Line = list[Run]

_KINDS_BY_SIGN = {"": Kind.TEXT, "_": Kind.LOWERED, "^": Kind.RAISED}
_EMPHASES = ("Emphasis", "Strong")
_LINKS = ("Link", "Image")
_BLOCKS_OF_ONE_SENTENCE = ("Item", "Heading", "TableHead", "TableRow")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_ENDS_A_SENTENCE = re.compile(r"[.?!…。？！][\"'”’)]*$")
# About how many letters a citation is as wide as.
_WIDTH_OF_A_CITATION = 30


def line_of(*pieces: str | Run | Line) -> Line:
    """Joins the product's own words, runs and lines."""
    line = []
    for piece in pieces:
        if isinstance(piece, list):
            line.extend(piece)
        elif isinstance(piece, Run):
            line.append(piece)
        elif piece:
            line.append(Run(Kind.TEXT, piece))
    return line


def citing(work: str) -> Run:
    return Run(Kind.NAMED_CITATION, works=(work,))


def in_italics(line: Line) -> Line:
    return [run._replace(is_italic=True) for run in line]


def with_full_stop(line: Line) -> Line:
    if not line:
        return []
    last = line[-1]
    if last.kind is Kind.TEXT and _ENDS_A_SENTENCE.search(last.text):
        return line
    return line_of(line, ".")


def without_full_stop(line: Line) -> Line:
    if line and line[-1].kind is Kind.TEXT:
        return [*line[:-1], line[-1]._replace(text=line[-1].text.removesuffix("."))]
    return line


def width_of(line: Line) -> int:
    """About how many letters it takes up."""
    return sum(len(run.text) + _WIDTH_OF_A_CITATION * len(run.works) for run in line)


def works_cited_in(lines: list[Line]) -> set[str]:
    works: set[str] = set()
    for line in lines:
        for run in line:
            works.update(run.works)
    return works


def from_markdown(record: Snapshot, markdown: str, owner: str) -> Line:
    """A user's text on one line. An id becomes a citation, or else what its entry is called."""
    line: Line = []
    emphases = 0
    addresses = []
    for token in tokens(losing_nothing(printable(markdown.strip()))):
        runs = []
        if token.kind in ("text", "literal"):
            runs = _without_ids(record, _WHITE_SPACE.sub(" ", token.value))
        elif token.kind == "code":
            runs = [Run(Kind.CODE, collapse(token.value))]
        elif token.kind in ("math", "display"):
            runs = [Run(Kind.FORMULA, token.value, owner=owner)]
        elif token.value in _EMPHASES:
            emphases += 1 if token.kind == "open" else -1
        elif token.value in _LINKS and token.kind == "open":
            addresses.append(token.detail["dest_url"])
        elif token.value in _LINKS:
            address = addresses.pop()
            # An address in angle brackets is its own text.
            if not line or line[-1].text != address:
                runs = line_of(f" ({address})")
        elif token.kind == "close" and token.value in _BLOCKS_OF_ONE_SENTENCE:
            line = with_full_stop(_trimmed(line))
            runs = line_of(" ")
        elif line and not line[-1].text.endswith(" "):
            # A break or the edge of a block only parts the words on its two sides.
            runs = line_of(" ")
        line += in_italics(runs) if emphases else runs
    return _trimmed(line)


def _trimmed(line: Line) -> Line:
    """Without the spaces at its end."""
    while line and line[-1].kind is Kind.TEXT and line[-1].text.endswith(" "):
        last = line[-1]._replace(text=line[-1].text.rstrip(" "))
        line = [*line[:-1], last] if last.text else line[:-1]
    return line


def idea_of(record: Snapshot, ref: str) -> str:
    """The Markdown that says what a part is, or that names any other entry."""
    if PART.names(ref):
        return record.full_item(Part, ref).statement
    return record.outlines[ids.entry_of(ref)].title or "Untitled"


def _without_ids(record: Snapshot, text: str) -> Line:
    line: Line = []
    position = 0
    for start, end in mentions.spans_in_text(text, record.registry.prefixes):
        resolved = record.resolve_mention(text[start:end])
        if not resolved or ids.is_remote(resolved[0]):
            continue
        ref, length = resolved
        end = start + length
        run = _in_place_of(record, ref)
        stands_in_brackets = text[start - 1 : start] == "(" and text[end : end + 1] == ")"
        if run.works and stands_in_brackets:
            run = run._replace(kind=Kind.BRACKETED_CITATION)
            start -= 1
            end += 1
        line += [*_with_scripts(text[position:start]), run]
        position = end
    return line + _with_scripts(text[position:])


def _in_place_of(record: Snapshot, ref: str) -> Run:
    entry = ids.entry_of(ref)
    work = entry if WORK.names(entry) else record.work_of(entry)
    if work:
        return citing(work)
    name = printable(collapse(idea_of(record, ref))).removesuffix(".")
    return Run(Kind.TEXT, f"“{name}”")


def _with_scripts(text: str) -> Line:
    return [Run(_KINDS_BY_SIGN[sign], piece) for sign, piece in split_scripts(text) if piece]
