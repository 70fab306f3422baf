"""Finishing a page's draft: ligatures, accents, control codes and words broken over two lines.

Some of this only the whole paper can tell, and that is its `Spelling`.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from record.papers.tokens import LOOSE_ACCENT, WORD_LIGATURES, accented_letter
from record.papers.values import Spelling

_UNKNOWN = "\N{REPLACEMENT CHARACTER}"
# A font that does not say what its characters are gives its own codes for its ligatures. These
# are the codes of TeX's encodings OT1, T1 and 8r, and of Mac Roman when it is taken for Latin-1.
_LIGATURE_CODES = (
    {"\x0b": "ff", "\x0c": "fi", "\r": "fl", "\x0e": "ffi", "\x0f": "ffl"},
    {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"},
    {"\x02": "fi", "\x03": "fl"},
    {"Þ": "fi"},
    WORD_LIGATURES,
)
_CODE = rf"\x00-\x09\x0b-\x1f\x7f-\x9fÞ{''.join(WORD_LIGATURES)}"
_CODE_WITHIN_A_WORD = re.compile(rf"[{_CODE}](?<=[a-z]{{2}}.)(?=[a-z]{{2}})")
# Ligatures, Hebrew's and Arabic's forms of letters, and the radicals that some fonts give for
# Chinese characters. Each has a plain equivalent in Unicode.
_PRESENTATION_FORM = r"\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5"
_INVISIBLE = "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_ODD_CHARACTER = re.compile(
    rf"[{_CODE}{_PRESENTATION_FORM}{_INVISIBLE}\xa0\u2028\u2029\ufdd0-\ufdef\uffff\ud800-\udfff]"
    r"(?:(?<=[\ud800-\udbff])[\udc00-\udfff])?"
)
_ANY_ACCENT = re.compile("[¨ˆ˜ˇ˘˙˚¸¯˝´`]")
_BREAK = re.compile("\ufffe\n?")
_FIRST_HALF = re.compile(r"(?<![^\W\d_])[^\W\d_]*\Z")
_SECOND_HALF = re.compile(r"[^\W\d_]*")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LONGEST_HALF = 30
# Up to this share of a ligature's codes may be signs in formulas.
_SHARE_OF_STRAY_CODES = 0.3
# A word that starts so is nearly always a compound, unless one of the endings follows.
_START_OF_A_COMPOUND = re.compile(r"[a-z]{2,}[^e]ed|well|self|cross|high|low|long|real|half")
# These are words, but take no hyphen before another, as in "overhead".
_CLOSED_PREFIXES = frozenset("over under every some with there where through inter".split())
_ENDING = re.compile(r".{0,3}|ness|ding|dings|ures?|ural|lights?|.*ing")


def spelling_of(drafts: list[str]) -> Spelling:
    text = "\n".join(drafts)
    within_words = set(_CODE_WITHIN_A_WORD.findall(text))
    codes = {}
    for encoding in _LIGATURE_CODES:
        if not within_words.isdisjoint(encoding):
            codes.update(encoding)
    codes = {code: letters for code, letters in codes.items() if _may_be(letters, code, text)}
    text = _ODD_CHARACTER.sub(lambda match: _plain_form(match, codes), text)
    return Spelling(_hyphenated_words(text), codes)


def _may_be(ligature: str, code: str, text: str) -> bool:
    """Some fonts have the code of "fl" for another letter. A real one comes before a vowel."""
    if not ligature.endswith("fl"):
        return True
    following = re.findall(rf"{code}([a-z])", text)
    consonants = [letter for letter in following if letter not in "aeiouy"]
    return len(consonants) <= _SHARE_OF_STRAY_CODES * len(following)


def spelled(draft: str, spelling: Spelling) -> str:
    for pattern, replace in _steps(draft, spelling):
        draft = pattern.sub(replace, draft)
    return draft


def spelled_sources(draft: str, sources: list[int], spelling: Spelling) -> list[int]:
    """Given the source of each character of the draft, that of each character that is spelled."""
    for pattern, replace in _steps(draft, spelling):
        new_sources = []
        done = 0
        for match in pattern.finditer(draft):
            new_sources += sources[done : match.start()]
            new_sources += [sources[match.start()]] * len(replace(match))
            done = match.end()
        sources = new_sources + sources[done:]
        draft = pattern.sub(replace, draft)
    return sources


def _steps(
    draft: str, spelling: Spelling
) -> list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]]:
    def plain_form(match: re.Match[str]) -> str:
        return _plain_form(match, spelling.codes)

    def joint(match: re.Match[str]) -> str:
        first, second = _halves(match)
        if not first or not second:
            return match[0].replace("\ufffe", "-")
        return "-" if f"{first}-{second}" in spelling.hyphenated else ""

    steps = [(_ODD_CHARACTER, plain_form), (_BREAK, joint)]
    if _ANY_ACCENT.search(draft):
        return [*steps, (LOOSE_ACCENT, _composed)]
    return [*steps]


def _composed(match: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", accented_letter(match))
    return letter if len(letter) == 1 else match[0]


def _plain_form(match: re.Match[str], codes: dict[str, str]) -> str:
    character = match[0]
    if character in codes and _fits_a_word(codes[character], match):
        return codes[character]
    if character in _INVISIBLE:
        return ""
    if character in "\t\xa0\u2028\u2029":
        return " "
    if "\ud800" <= character[0] <= "\udfff":
        # PDFium may give a character beyond U+FFFF as two surrogates, which this joins.
        return character.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if not character.isprintable():
        return _UNKNOWN
    return unicodedata.normalize("NFKC", character)


def _fits_a_word(ligature: str, match: re.Match[str]) -> bool:
    """In a formula the same codes are Greek letters and signs."""
    before = match.string[max(match.start() - 3, 0) : match.start()]
    after = match.string[match.end() : match.end() + 2]
    if ligature.startswith("ff"):
        return re.search(r"(?i)[aeiouyl](?:\ufffe\n)?\Z", before) is not None
    return re.match(r"[a-z]{2}|[tx]\b|[a-z]?\ufffe|y\b", after) is not None or before[-2:].isalpha()


def _halves(line_break: re.Match[str]) -> tuple[str, str]:
    """The letters on each side of a hyphen that ends a line."""
    text = line_break.string
    first = _FIRST_HALF.search(
        text[max(line_break.start() - _LONGEST_HALF, 0) : line_break.start()]
    )
    second = _SECOND_HALF.match(text, line_break.end())
    assert first and second
    return first[0], second[0]


def _hyphenated_words(text: str) -> frozenset[str]:
    breaks = {_halves(match) for match in _BREAK.finditer(text)}
    if not breaks:
        return frozenset()
    # The halves of broken words are no evidence of how the paper spells.
    unbroken = set(text.lower().replace("\ufffe\n", "\ufffe").split())
    vocabulary = set()
    for word in _WORD.findall(" ".join(word for word in unbroken if "\ufffe" not in word)):
        parts = word.split("-")
        vocabulary.update(parts)
        vocabulary.update(map("-".join, pairwise(parts)))
    return frozenset("-".join(halves) for halves in breaks if _is_a_compound(*halves, vocabulary))


def _is_a_compound(first: str, second: str, vocabulary: set[str]) -> bool:
    """Whether the hyphen is the word's own. The paper's spelling elsewhere is the best evidence."""
    if f"{first}-{second}".lower() in vocabulary:
        return True
    if f"{first}{second}".lower() in vocabulary:
        return False
    # Typesetters leave at least two letters on each side, and break before no capital.
    if min(len(first), len(second)) < 2 or first.isupper() != second.isupper():
        return True
    if second.istitle():
        return True
    first = first.lower()
    second = second.lower()
    if _START_OF_A_COMPOUND.fullmatch(first) and not _ENDING.fullmatch(second):
        return True
    if min(len(first), len(second)) < 4 or first in _CLOSED_PREFIXES:
        return False
    return first in vocabulary and second in vocabulary
