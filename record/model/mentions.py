"""Ids in prose."""

import functools
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from record.model import ids
from record.model.registry import Registry
from record.text.markdown import tokens

_ROW_NUMBER = re.compile(r"ow(?<=\b[Rr]ow)\s\d{1,9}(?!\w|[.,]\d)")
_TABLE = r"(?:tables?|tab\.|tbl\.?|figures?|fig\.?|matrix|panel|sheet|spreadsheet|exhibit|columns?|col\.)"
_TABLE_BEFORE = re.compile(
    rf"\b{_TABLE}(?:['’]s)?(?:\s*(?:[A-Z]?[.-]?\d[\w.]*|(?-i:[A-Z]+))(?:['’]s)?)?[\s,:(]+(?:(?:in|at|see)\s+)?"
    r"(?:rows? \d+(?:,| and| to| or)\s+)*\Z",
    re.I,
)
_TABLE_AFTER = re.compile(
    rf"\)?(?:,|\s+(?:of|in|from))?\s+\(?(?:(?:the|their|its|this|that)\s+)?{_TABLE}(?!\w)", re.I
)
# A link's address ends with its closing bracket, whatever follows.
_URL = re.compile(
    r"\]\((?:https?://|www\.)(?:[^\s<>()]|\([^\s<>()]*\))*+\)|(?:https?://|www\.|\b10\.\d{4,9}/)[^\s<>]+"
)

Span = tuple[int, int]


class Candidate(NamedTuple):
    """What a mention may name."""

    ref: str
    # How many of its characters say so.
    length: int
    # It cannot be an ordinary word.
    must_exist: bool


class _Patterns(NamedTuple):
    after_prefix: re.Pattern[str]
    prefix: re.Pattern[str]
    pieces: re.Pattern[str]


@functools.lru_cache(maxsize=8)
def _patterns(prefixes: ids.Prefixes) -> _Patterns:
    either, behind = "|".join(prefixes), "|".join(f"(?<={prefix}-)" for prefix in prefixes)
    inner = rf"[. ][{ids.LETTERS}]\d{{1,9}}(?![^\W_])|\.[^\W_A-Z]++(?:-[^\W_A-Z]++)*"
    return _Patterns(
        # It starts with a literal, which the regex engine finds far faster than a word boundary.
        after_prefix=re.compile(rf"-(?:{behind}){ids.SLUG}(?![^\W_])(?:{inner})?"),
        prefix=re.compile(rf"(?<![^\W_])(?:[A-Z][A-Z0-9]{{0,19}}-)??(?:{either})\Z"),
        pieces=re.compile(rf"((?:[A-Z0-9]+-)??(?:{either})-[a-z0-9-]+)(?:([. ])(.+))?"),
    )


def spans_in_text(text: str, prefixes: ids.Prefixes) -> list[Span]:
    """Mentions in text that holds no Markdown."""
    found: list[Span] = []
    for match in _ROW_NUMBER.finditer(text):
        if not _is_row_of_a_table(text, match.start() - 1, match.end()):
            found.append((match.start() - 1, match.end()))
    patterns = _patterns(prefixes)
    for match in patterns.after_prefix.finditer(text) if "-" in text else ():
        if prefix := patterns.prefix.search(text, max(0, match.start() - 45), match.start()):
            found.append((prefix.start(), match.end()))
    found.sort()
    may_be_in_an_address = found and any(text[start - 1 : start].strip() for start, _ in found)
    if may_be_in_an_address and ("://" in text or "www." in text or "10." in text):
        return _outside(found, [match.span() for match in _URL.finditer(text)])
    return found


def spans(text: str, prefixes: ids.Prefixes) -> list[Span]:
    """Mentions in Markdown. Code, maths and URLs hold none."""
    found = spans_in_text(text, prefixes) if "-" in text or "ow" in text else []
    if found and any(
        sign[0] in text and sign in text for sign in ("`", "$", "\t", "~~~", "](", "    ")
    ):
        return _outside(found, list(_closed_spans(text)))
    return found


def candidates(mention: str, registry: Registry) -> Iterator[Candidate]:
    """Best first."""
    match = _patterns(registry.prefixes).pieces.fullmatch(mention)
    if not match:
        yield Candidate(ids.row_id(mention) or "", len(mention), False)
        return
    head, joint, name = match.groups()
    entry = ids.entry_id(head, registry.prefixes, remote=True)
    if entry and name:
        item = ids.item_id(name) if name[0].isupper() else None
        if not item:
            yield Candidate(f"{entry}.{name}", len(mention), False)
        elif joint == "." or registry.model_of(entry).can_hold(item):
            yield Candidate(f"{entry}.{item}", len(mention), True)
    # In "LIT-7-style", the id ends before the last hyphen.
    while head.count("-") and not head.endswith(registry.prefixes):
        if entry := ids.entry_id(head, registry.prefixes, remote=True):
            yield Candidate(entry, len(head), bool(re.search(r"[A-Z]-\d+$", entry)))
        head = head.rpartition("-")[0]


def _is_row_of_a_table(text: str, start: int, end: int) -> bool:
    """“Table 2, row 1” and “row 1 of Table 2” are places in a paper."""
    return bool(
        _TABLE_AFTER.match(text, end) or _TABLE_BEFORE.search(text, max(0, start - 60), start)
    )


def _closed_spans(text: str) -> Iterator[Span]:
    source = text.encode()
    byte = character = 0
    for token in tokens(text):
        start = token.start
        if token.kind == "literal" and "](" in token.value:
            start = source.rindex(b"](", start, token.end)
        elif token.kind not in ("code", "math", "display") and token[:2] != ("open", "CodeBlock"):
            continue
        if start >= byte:
            character += len(source[byte:start].decode())
            length = len(source[start : token.end].decode())
            yield character, character + length
            byte, character = token.end, character + length


def _outside(found: list[Span], closed: list[Span]) -> list[Span]:
    def is_open(start: int) -> bool:
        before = bisect_right(closed, start, key=lambda span: span[0])
        return not before or closed[before - 1][1] <= start

    return [span for span in found if is_open(span[0])]


Reading = Candidate
readings = candidates
