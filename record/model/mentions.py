"""Finding ids in prose, and working out what each may name."""

import functools
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from record.model import ids
from record.model.registry import Registry
from record.text.markdown import tokens

# The start and end of some characters in a text.
Span = tuple[int, int]

# "row 12", matched from its second letter. The regex engine finds a pattern that starts with a
# literal far faster than one that starts with a word boundary.
_ROW_NUMBER = re.compile(r"ow(?<=\b[Rr]ow)\s\d{1,9}(?!\w|[.,]\d)")
# The words for something in a paper that has rows of its own.
_TABLE = (
    r"(?:tables?|tab\.|tbl\.?|figures?|fig\.?|matrix|panel|sheet|spreadsheet|exhibit"
    r"|columns?|col\.)"
)
# What comes before "row 1" in "Table 2, row 1".
_TABLE_BEFORE = re.compile(
    rf"\b{_TABLE}(?:['’]s)?"
    r"(?:\s*(?:[A-Z]?[.-]?\d[\w.]*|(?-i:[A-Z]+))(?:['’]s)?)?"  # The table's number.
    r"[\s,:(]+(?:(?:in|at|see)\s+)?"
    r"(?:rows? \d+(?:,| and| to| or)\s+)*\Z",  # Earlier rows of the same list.
    re.IGNORECASE,
)
# What comes after "row 1" in "row 1 of the table".
_TABLE_AFTER = re.compile(
    r"\)?(?:,|\s+(?:of|in|from))?\s+\(?(?:(?:the|their|its|this|that)\s+)?" rf"{_TABLE}(?!\w)",
    re.IGNORECASE,
)
# A web address or a DOI. In a Markdown link it ends at the closing bracket, whatever follows.
_ADDRESS = re.compile(
    r"\]\((?:https?://|www\.)(?:[^\s<>()]|\([^\s<>()]*\))*+\)"
    r"|(?:https?://|www\.|\b10\.\d{4,9}/)[^\s<>]+"
)
# An entry's id that ends in a number, and so cannot be an ordinary hyphenated word.
_NUMBERED = re.compile(r"[A-Z]-\d+$")

# How many characters are searched before "row 1" for the name of a table.
_REACH_OF_A_TABLE = 60
# How many characters are searched before a hyphen for a prefix, with that of another record.
_REACH_OF_A_PREFIX = 45
# A text with none of these holds no address.
_SIGNS_OF_AN_ADDRESS = ("://", "www.", "10.")
# A text with none of these holds no code, formula or link, and need not be parsed as Markdown.
_SIGNS_OF_VERBATIM = ("`", "$", "\t", "~~~", "](", "    ")


class Candidate(NamedTuple):
    """Something that a mention may name."""

    ref: str
    # How many of the mention's characters name it.
    length: int
    # Those characters cannot be ordinary words, so it is a fault if there is no such thing.
    must_exist: bool


class _Patterns(NamedTuple):
    # An id from its hyphen on. Like _ROW_NUMBER, it starts with a literal for speed.
    after_prefix: re.Pattern[str]
    # The prefix, with that of another record if there is one, at the end of the text searched.
    prefix: re.Pattern[str]
    # A whole mention, as the entry, the dot or space after it, and the item or section.
    pieces: re.Pattern[str]


@functools.lru_cache(maxsize=8)
def _patterns(prefixes: ids.Prefixes) -> _Patterns:
    any_prefix = "|".join(prefixes)
    follows_a_prefix = "|".join(f"(?<={prefix}-)" for prefix in prefixes)
    item = rf"[. ][{ids.LETTERS}]\d{{1,9}}(?![^\W_])"
    section = r"\.[^\W_A-Z]++(?:-[^\W_A-Z]++)*"
    after_prefix = rf"-(?:{follows_a_prefix}){ids.SLUG}(?![^\W_])(?:{item}|{section})?"
    prefix = rf"(?<![^\W_])(?:[A-Z][A-Z0-9]{{0,19}}-)??(?:{any_prefix})\Z"
    pieces = rf"((?:[A-Z0-9]+-)??(?:{any_prefix})-[a-z0-9-]+)(?:([. ])(.+))?"
    return _Patterns(re.compile(after_prefix), re.compile(prefix), re.compile(pieces))


def spans(text: str, prefixes: ids.Prefixes) -> list[Span]:
    """Where the mentions are in Markdown. Code, formulas and addresses hold none."""
    # Every mention has a hyphen or the word "row", and most text has neither.
    if "-" not in text and "ow" not in text:
        return []
    mentions = spans_in_text(text, prefixes)
    if mentions and _may_hold_verbatim(text):
        return _outside(mentions, list(_verbatim_spans(text)))
    return mentions


def spans_in_text(text: str, prefixes: ids.Prefixes) -> list[Span]:
    """Where the mentions are in text that holds no Markdown."""
    mentions = _row_numbers(text)
    if "-" in text:
        mentions += _prefixed_ids(text, prefixes)
    mentions.sort()
    if mentions and _may_be_in_an_address(mentions, text):
        addresses = [match.span() for match in _ADDRESS.finditer(text)]
        return _outside(mentions, addresses)
    return mentions


def candidates(mention: str, registry: Registry) -> Iterator[Candidate]:
    """What a mention may name, the likeliest first."""
    match = _patterns(registry.prefixes).pieces.fullmatch(mention)
    if not match:
        yield Candidate(ids.row_id(mention) or "", len(mention), must_exist=False)
        return

    head, separator, name = match.groups()
    entry = ids.entry_id(head, registry.prefixes, remote=True)
    if entry and name:
        item = ids.item_id(name) if name[0].isupper() else None
        if not item:
            yield Candidate(f"{entry}.{name}", len(mention), must_exist=False)
        elif separator == "." or registry.model_of(entry).can_hold(item):
            yield Candidate(f"{entry}.{item}", len(mention), must_exist=True)

    # In "LIT-7-style" the id ends before the last hyphen, so try it shorter and shorter.
    while "-" in head and not head.endswith(registry.prefixes):
        entry = ids.entry_id(head, registry.prefixes, remote=True)
        if entry:
            yield Candidate(entry, len(head), must_exist=bool(_NUMBERED.search(entry)))
        head = head.rpartition("-")[0]


def _row_numbers(text: str) -> list[Span]:
    mentions = []
    for match in _ROW_NUMBER.finditer(text):
        start = match.start() - len("r")
        if not _is_row_of_a_table(text, start, match.end()):
            mentions.append((start, match.end()))
    return mentions


def _is_row_of_a_table(text: str, start: int, end: int) -> bool:
    """“Table 2, row 1” and “row 1 of Table 2” are places in a paper, and not rows of the map."""
    if _TABLE_AFTER.match(text, end):
        return True
    earliest = max(0, start - _REACH_OF_A_TABLE)
    return _TABLE_BEFORE.search(text, earliest, start) is not None


def _prefixed_ids(text: str, prefixes: ids.Prefixes) -> list[Span]:
    patterns = _patterns(prefixes)
    mentions = []
    for match in patterns.after_prefix.finditer(text):
        hyphen = match.start()
        earliest = max(0, hyphen - _REACH_OF_A_PREFIX)
        prefix = patterns.prefix.search(text, earliest, hyphen)
        if prefix:
            mentions.append((prefix.start(), match.end()))
    return mentions


def _may_be_in_an_address(mentions: list[Span], text: str) -> bool:
    """A mention that starts the text, or follows a space, cannot be."""
    for start, _ in mentions:
        if start > 0 and not text[start - 1].isspace():
            return any(sign in text for sign in _SIGNS_OF_AN_ADDRESS)
    return False


def _may_hold_verbatim(text: str) -> bool:
    # A single character is found much faster than several, so look for the first one first.
    return any(sign[0] in text and sign in text for sign in _SIGNS_OF_VERBATIM)


def _verbatim_spans(text: str) -> Iterator[Span]:
    """Where the code, the formulas and the addresses of unsafe links are, in order."""
    # Tokens give offsets in bytes, which are turned into characters as the loop goes along.
    source = text.encode()
    bytes_passed = 0
    characters_passed = 0
    for token in tokens(text):
        is_code_block = token.kind == "open" and token.value == "CodeBlock"
        if token.kind == "literal" and "](" in token.value:
            first_byte = source.rindex(b"](", token.start, token.end)
        elif is_code_block or token.kind in ("code", "math", "display"):
            first_byte = token.start
        else:
            continue
        if first_byte < bytes_passed:
            continue
        start = characters_passed + len(source[bytes_passed:first_byte].decode())
        end = start + len(source[first_byte : token.end].decode())
        yield start, end
        bytes_passed = token.end
        characters_passed = end


def _outside(mentions: list[Span], excluded: list[Span]) -> list[Span]:
    """The mentions that do not start within any of the excluded spans, which are in order."""
    excluded_starts = [start for start, _ in excluded]
    outside = []
    for start, end in mentions:
        index = bisect_right(excluded_starts, start) - 1
        if index < 0 or excluded[index][1] <= start:
            outside.append((start, end))
    return outside
