"""The few words around a match that a search shows."""

import re

from record.search.terms import UNSPACED, indexed_words
from record.text import markdown
from record.text.plain import collapse

# How many words a snippet has, unless the caller says.
_SNIPPET_LENGTH = 28
# The most matches in one passage that are tried as the start of the whole phrase.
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
    match = _best_match([token[0] for token in tokens], indexed_words(" ".join(terms)))
    start = min(match - length // 3, len(tokens) - length)
    start = max(start, 0)
    shown = tokens[start : start + length]
    stretch = collapse(text[shown[0].start() : shown[-1].end()])
    if start > 0:
        stretch = "…" + stretch
    if start + length < len(tokens):
        stretch += "…"
    return stretch


def _best_match(tokens: list[str], terms: list[str]) -> int:
    """The position where the terms stand in a row, or else where any of them first stands."""
    if not terms:
        return 0
    prefixes = tuple(terms)
    matches = []
    for position, token in enumerate(tokens):
        if any(word.startswith(prefixes) for word in indexed_words(token)):
            matches.append(position)
    phrase = " ".join(terms)
    for position in matches[:_MOST_MATCHES_TRIED]:
        stretch = " ".join(tokens[position : position + len(terms) + 1])
        if phrase in " ".join(indexed_words(stretch)):
            return position
    return matches[0] if matches else 0
