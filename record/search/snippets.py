"""The few words around a match that a search shows."""

import re

from record.search.terms import UNSPACED, indexed_words
from record.text import markdown
from record.text.plain import collapse

# How many words a snippet has, unless the caller says.
_SNIPPET_LENGTH = 28
# The most matches in one passage that are tried as the place to show.
_MOST_MATCHES_TRIED = 200
# What stands between two spaces. In a script with none, each character counts as a word.
_TOKEN = f"[{UNSPACED}]|[^\\s{UNSPACED}]+"
_ASCII_TOKEN = r"\S+"
# These elements may start or end in the middle of a word.
_INLINE_ELEMENTS = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")


def without_markup(text: str) -> str:
    """Markdown as it reads. A formula keeps its dollars, since it has no plainer form."""
    if markdown.is_plain(text):
        return text
    pieces = []
    for token in markdown.tokens(markdown.losing_nothing(text)):
        if token.kind in ("text", "literal", "code"):
            pieces.append(token.value)
        elif token.kind in ("math", "display"):
            pieces.append(f"${token.value}$")
        elif token.value not in _INLINE_ELEMENTS:
            pieces.append(" ")
    return "".join(pieces)


def snippet(text: str, terms: tuple[str, ...], length: int = _SNIPPET_LENGTH) -> str:
    """A stretch of the text on one line. A third of it comes before the match."""
    tokens = list(re.finditer(_ASCII_TOKEN if text.isascii() else _TOKEN, text))
    if not tokens:
        return ""
    start = _best_start([token[0] for token in tokens], indexed_words(" ".join(terms)), length)
    shown = tokens[start : start + length]
    stretch = collapse(text[shown[0].start() : shown[-1].end()])
    if start > 0:
        stretch = "…" + stretch
    if start + length < len(tokens):
        stretch += "…"
    return stretch


def _best_start(tokens: list[str], terms: list[str], length: int) -> int:
    """Of the stretch where the terms stand in a row, or else the first that has most of them."""

    def start_around(match: int) -> int:
        return max(min(match - length // 3, len(tokens) - length), 0)

    def terms_shown(start: int) -> int:
        shown: set[str] = set()
        for position in range(start, start + length):
            shown.update(terms_at.get(position, ()))
        return len(shown)

    terms_at = _terms_by_position(tokens, terms)
    matches = list(terms_at)[:_MOST_MATCHES_TRIED]
    phrase = " ".join(terms)
    for position in matches:
        stretch = " ".join(tokens[position : position + len(terms) + 1])
        if phrase in " ".join(indexed_words(stretch)):
            return start_around(position)
    return max(map(start_around, matches), key=terms_shown, default=0)


def _terms_by_position(tokens: list[str], terms: list[str]) -> dict[int, list[str]]:
    """For each token that has a word starting with any of the terms, those terms."""
    if not terms:
        return {}
    prefixes = tuple(terms)
    terms_at: dict[int, list[str]] = {}
    for position, token in enumerate(tokens):
        for word in indexed_words(token):
            if word.startswith(prefixes):
                # Of “term” and “terms”, only the shorter counts.
                shortest = min(filter(word.startswith, terms), key=len)
                terms_at.setdefault(position, []).append(shortest)
    return terms_at
