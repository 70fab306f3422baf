"""The authors below a title. A wrong or partial list is worse than none, so doubt gives none."""

import re

from record.importing.pdfs.titles import Block, is_same_size
from record.papers.values import SizedLine
from record.text.plain import collapse, words

# The authors are within this share of the page's height below the title.
_REACH = 0.3
_START_OF_THE_TEXT = re.compile(r"(?i)\W*(?:\d\W*)?(?:abstract|introduction|summary)\b")
_BEFORE_THE_NAMES = re.compile(r"(?i)^(?:by|prof\.|dr\.)\s+")
# What parts two names: punctuation, "and", or the marks that point to an affiliation.
_BETWEEN_NAMES = re.compile(r"[,;·•&?*∗⋆†‡§¶\d⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠ˒]+|\b(?:and|AND)\b")
_INITIALS = re.compile(r"(?:-?[^\W\d_]\.)+|[A-Z]")
_WORD_OF_A_NAME = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_PARTICLES = frozenset("van von der den de del della di da du la le ten ter bin al".split())
_WORD_OF_AN_ADDRESS = re.compile(
    r"(?i)\b(?:univ\w*|institut\w*|college|school|department|dept|lab|labs|laborator\w+|research"
    r"|cent(?:er|re)|corporation|company|inc|ltd|group|project|team|sciences?|technology|uc|mit"
    r"|abstract|report|edition|version|draft|member|fellow|ieee|acm|usa|uk)\b"
)
# A word in lower case that is not part of an address.
_ORDINARY_WORD = re.compile(r"(?<!\S)[a-z]{2,}(?= )")


def authors_below(title: Block, lines: list[SizedLine], text: str) -> list[str]:
    """`lines` are the page's level ones. `text` is enough of the paper to tell words from names."""
    ordinary_words = set(_ORDINARY_WORD.findall(text))
    byline = _byline(title, lines)
    if not byline:
        return []
    if _has_lost_a_mark(" ".join(line.text for line in byline)):
        return []
    in_their_type = [line for line in byline if is_same_size(byline[0].size, line.size)]
    authors: list[str] = []
    has_ended = False
    previous = ""
    for line in in_their_type:
        names = _names_in(line.text, ordinary_words)
        if names is None:
            if not authors or _may_hold_more_names(previous, line.text, ordinary_words):
                return []
            has_ended = True
        elif names and has_ended:
            # After an address, such words may as well be a town as a person.
            return []
        else:
            authors += names
        previous = line.text
    if _goes_on_in_other_type(byline, ordinary_words):
        return []
    return authors


def _goes_on_in_other_type(byline: list[SizedLine], ordinary_words: set[str]) -> bool:
    """An address is never set larger than the names, but a name with an accent may be."""
    larger = [line for line in byline if line.size > byline[0].size]
    return any(_starts_like_a_name(line.text, ordinary_words) for line in larger)


def _byline(title: Block, lines: list[SizedLine]) -> list[SizedLine]:
    byline = []
    for line in lines:
        if line.top <= title.bottom or line in title.lines or not words(line.text):
            continue
        if line.top > title.bottom + _REACH or _START_OF_THE_TEXT.match(line.text):
            break
        if line.text.lower() != "by":
            byline.append(line)
    return byline


def _has_lost_a_mark(byline: str) -> bool:
    """A raised “a” that was not seen to be raised has become the last letter of a surname."""
    return "ᵇ" in byline and "ᵃ" not in byline


def _pieces(line: str) -> list[str]:
    pieces = _BETWEEN_NAMES.split(_BEFORE_THE_NAMES.sub("", line))
    return [collapse(piece) for piece in pieces if piece.strip()]


def _names_in(line: str, ordinary_words: set[str]) -> list[str] | None:
    """None unless the line holds names and nothing else."""
    pieces = _pieces(line)
    if not all(_is_a_name(piece, ordinary_words) for piece in pieces):
        return None
    return [piece.title() if piece.isupper() else piece for piece in pieces]


def _may_hold_more_names(previous: str, line: str, ordinary_words: set[str]) -> bool:
    """Whether a line that could not be read as names may be part of the list all the same."""
    if previous.endswith((",", " and")) or line.startswith((",", "and ")):
        return True
    pieces = _pieces(line)
    return bool(pieces) and _starts_like_a_name(pieces[0], ordinary_words)


def _starts_like_a_name(text: str, ordinary_words: set[str]) -> bool:
    start = " ".join(re.sub(r"[()“”]", "", text).split()[:2])
    return not _WORD_OF_AN_ADDRESS.search(text) and _is_a_name(start, ordinary_words)


def _is_a_name(text: str, ordinary_words: set[str]) -> bool:
    tokens = text.split()
    if len(tokens) < 2 or _WORD_OF_AN_ADDRESS.search(text) or _INITIALS.fullmatch(tokens[-1]):
        return False
    if tokens[-2].isupper() and not _INITIALS.fullmatch(tokens[-2]) and len(tokens) > 2:
        # Capitals hide where a surname of two words starts.
        return False
    if not text.isupper() and re.search(r"\b[A-Z]{3,}\b", text):
        # This is more likely a company's acronym than a surname.
        return False
    spelled_out = []
    for token in tokens:
        if _INITIALS.fullmatch(token) or token in _PARTICLES:
            continue
        if not _WORD_OF_A_NAME.fullmatch(token) or not token[0].isupper():
            return False
        spelled_out.append(token.lower())
    # Four such words may be two people, whom only a gap in the line parts.
    return len(spelled_out) <= 3 and not ordinary_words.issuperset(spelled_out)
