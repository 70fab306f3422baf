"""The ticks in a table of papers against ideas, and the role that each stands for."""

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from record.formats.columns import plain_number
from record.text.plain import collapse

YES = "yes"
PARTLY = "partly"
NO = "no"
NOT_COMPARED = "not compared"
# These two mean different things in different tables.
_CROSS = "cross"
_UNTICKED = "unticked"
_SPELLINGS = {
    YES: (
        "yes|y|true|ja|oui|sí|sim|1|100%|+|++|✓|✓✓|✔|✅|☑|☒|√|🗸|●|⬤|•|\\checkmark|\\cmark|"
        "\\ding{51}|:heavy_check_mark:|:white_check_mark:"
    ),
    PARTLY: (
        "partly|partial|partially|in part|somewhat|limited|p|~|≈|±|+/-|0.5|50%|½|(✓)|(✔)|(x)|"
        "(yes)|◐|◑|△"
    ),
    NO: "no|n|none|nein|non|absent|0|0%|✗|✘|❌|❎|○|◯|\\xmark|\\ding{55}|:x:",
    NOT_COMPARED: "?|??|-|--|–|—|−|n/a|na|n.a|unknown|unclear|not sure|tbd|todo|not compared",
    _CROSS: "x|×|✕|✖",
    _UNTICKED: "false|☐",
}
_TICKS = {spelling: tick for tick in _SPELLINGS for spelling in _SPELLINGS[tick].split("|")}
_ROLES = {YES: "owns", PARTLY: "precedes", NO: "absent"}
# A word is a tick only if a sign parts it from the remark, since "no data" does not mean "no".
_WORD_THEN_REMARK = re.compile(
    r"(?P<tick>[a-z ]{1,12}?|[01](?= ))"
    r"(?:\s*[,;:]\s*|\.\s+|\s+[-–—]\s+|\s*(?=[(\[]))(?P<remark>.+)",
    re.I | re.S,
)
_SIGN_THEN_REMARK = re.compile(r"(?P<tick>[✓✔✅☑√✗✘❌◐△])[\s,;:–—-]*(?P<remark>[^?=].*)", re.S)
# This only asks for a sign to be drawn in colour.
_EMOJI_SELECTOR = "\ufe0f"


class Cell(NamedTuple):
    # One of the keys of `_SPELLINGS`, or nothing.
    tick: str
    remark: str


def read_cell(text: str) -> Cell:
    text = html.unescape(text).replace(_EMOJI_SELECTOR, "").strip()
    spelling = plain_number(collapse(text).lower().strip("*$").rstrip(".!"))
    if tick := _TICKS.get(spelling) or _TICKS.get(unicodedata.normalize("NFKC", spelling)):
        return Cell(tick, "")
    match = _WORD_THEN_REMARK.fullmatch(text) or _SIGN_THEN_REMARK.fullmatch(text)
    if match and (tick := _TICKS.get(match["tick"].lower())):
        return Cell(tick, match["remark"])
    return Cell("", text)


class Legend:
    """What the ticks of one table mean. Raises ValueError if that cannot be told."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.guesses: list[str] = []
        examples: dict[str, str] = {}
        has_blanks = False
        for text in texts:
            examples.setdefault(read_cell(text).tick, text)
            has_blanks = has_blanks or not text
        self._roles = dict(_ROLES)
        if _CROSS in examples:
            self._roles[_CROSS] = _ROLES[self._meaning_of_a_cross(examples)]
        # A column of checkboxes has no blanks, and says FALSE of all that nobody has ticked.
        if _UNTICKED in examples and has_blanks:
            self._roles[_UNTICKED] = _ROLES[NO]
        elif _UNTICKED in examples:
            self.guesses.append(
                f"“{examples[_UNTICKED]}” may be a box that nobody ticked, and is taken as not "
                "compared; write “no” where a paper lacks the idea"
            )
        if NOT_COMPARED in examples:
            self.guesses.append(
                f"a cell such as “{examples[NOT_COMPARED]}” is taken as not compared; "
                "write “no” where a paper lacks the idea"
            )

    def role_of(self, cell: Cell) -> str:
        """Nothing if the paper was not compared. A remark alone says only that it is related."""
        if cell.tick in self._roles:
            return self._roles[cell.tick]
        return "related" if cell.remark else ""

    def _meaning_of_a_cross(self, examples: dict[str, str]) -> str:
        if YES not in examples:
            return YES
        is_beside_a_check_mark = not examples[YES][0].isalnum()
        if is_beside_a_check_mark and NO not in examples:
            self.guesses.append(f"beside “{examples[YES][0]}”, an x is taken to mean no")
            return NO
        raise ValueError(
            f"the table has both “{examples[_CROSS]}” and “{examples[YES]}”, so an x could mean "
            "yes or no; write one of those words in its place"
        )
