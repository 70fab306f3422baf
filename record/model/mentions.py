"""Ids in prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from record.model import ids
from record.model.markdown import tokens

# Each pattern starts with a literal, which the regex engine finds far faster than a word boundary.
_AFTER_PREFIX = re.compile(
    rf"-(?:(?<=LIT-)|(?<=NOTE-)|(?<=ROW-)){ids.SLUG}(?![^\W_])"
    r"(?:[. ][CBEPNK]\d{1,9}(?![^\W_])|\.[^\W_A-Z]++(?:-[^\W_A-Z]++)*)?"
)
_PREFIX = re.compile(r"(?<![^\W_])(?:[A-Z][A-Z0-9]{0,19}-)??(?:LIT|NOTE|ROW)\Z")
_ROW_NUMBER = re.compile(r"ow(?<=\b[Rr]ow)\s\d{1,9}(?!\w|[.,]\d)")
_URL = re.compile(r"(?:https?://|www\.|\b10\.\d{4,9}/)[^\s<>]+")
_SPLIT = re.compile(r"((?:[A-Z0-9]+-)??(?:LIT|NOTE|ROW)-[a-z0-9-]+)(?:([. ])(.+))?")

Span = tuple[int, int]


def spans_in_text(text: str) -> list[Span]:
    """Mentions in text that holds no Markdown."""
    found = [(match.start() - 1, match.end()) for match in _ROW_NUMBER.finditer(text)]
    for match in _AFTER_PREFIX.finditer(text):
        if prefix := _PREFIX.search(text, max(0, match.start() - 25), match.start()):
            found.append((prefix.start(), match.end()))
    found.sort()
    if found and ("://" in text or "www." in text or "10." in text):
        return _outside(found, [match.span() for match in _URL.finditer(text)])
    return found


def spans(text: str) -> list[Span]:
    """Mentions in Markdown. Code, maths and URLs hold none."""
    found = spans_in_text(text)
    if found and any(sign in text for sign in ("`", "$", "    ", "\t", "~~~", "](")):
        return _outside(found, list(_closed_spans(text)))
    return found


def readings(mention: str) -> Iterator[tuple[str, int, bool]]:
    """What a mention may name, best first: (reference, characters used, whether it must exist)."""
    match = _SPLIT.fullmatch(mention)
    if not match:
        yield ids.row_id(mention) or "", len(mention), False
        return
    head, joint, name = match.groups()
    entry = ids.entry_id(head, remote=True)
    if entry and name:
        item = ids.item_id(name) if name[0].isupper() else None
        if not item:
            yield f"{entry}.{name}", len(mention), False
        elif joint == "." or item[0] in ids.ITEM_LETTERS[ids.kind_of(entry)]:
            yield f"{entry}.{item}", len(mention), True
    # In "LIT-7-style", the id ends before the last hyphen.
    while head.count("-") and not head.endswith(("LIT", "NOTE", "ROW")):
        if entry := ids.entry_id(head, remote=True):
            yield entry, len(head), bool(re.search(r"[A-Z]-\d+$", entry))
        head = head.rpartition("-")[0]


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
