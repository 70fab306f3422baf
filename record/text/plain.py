"""Small operations on plain text: comparing it, making it safe to print, and wording messages."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

_COMBINING_ACCENTS = re.compile("[\u0300-\u036f]+")
# Letters that Unicode does not split into a plain letter and an accent.
_FUSED_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_WORD = re.compile(r"[^\W_]+")
# Control characters other than tab and newline, overrides of direction, and invalid code points.
_UNSAFE_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# How alike two words must be, from 0 to 1, for one to be offered in place of the other.
_LEAST_SIMILARITY = 0.5


def collapse(text: str) -> str:
    """The text on one line, with single spaces between its words and none around them."""
    return " ".join(text.split())


def has_words(value: object) -> bool:
    """Whether the value is a text that holds more than white space."""
    return isinstance(value, str) and bool(value.strip())


def join_filled(separator: str, *parts: str | None) -> str:
    """Joins the parts that are not empty."""
    return separator.join([part for part in parts if part])


def as_list(value: Any) -> Any:
    """A list or tuple as it is, and any other value as a list of one."""
    if isinstance(value, list | tuple):
        return value
    return [value]


def as_text(value: object) -> str:
    """A field's value in words."""
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {as_text(inner)}" for key, inner in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return ""
    return str(value)


def fold(text: str) -> str:
    """The text in lower case and without accents, for comparing."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text)
    folded = _COMBINING_ACCENTS.sub("", decomposed).casefold()
    for letter, plain in _FUSED_LETTERS.items():
        folded = folded.replace(letter, plain)
    return folded


def words(text: str) -> list[str]:
    """The runs of letters and digits in a text, folded."""
    return _WORD.findall(fold(text))


def title_key(title: str) -> str:
    """A key that is equal for titles that differ only in case, accents, spaces and punctuation."""
    return "".join(words(title))


def printable(text: str) -> str:
    """Spells out control characters, so that the text cannot drive a terminal."""
    if text.isprintable():
        return text
    return _UNSAFE_CHARACTER.sub(_spelled_out, text)


def _spelled_out(match: re.Match[str]) -> str:
    return ascii(match[0]).strip("'")


def shorten(text: str, width: int) -> str:
    """The text on one line of at most `width` characters, with an ellipsis if it was cut."""
    # Only the start is looked at, since the text may be megabytes long.
    line = collapse(text[: width * 4])
    if len(line) <= width:
        return line
    return line[: width - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    """A number with its noun, such as `1 work` or `1,200 entries`."""
    if number == 1:
        return f"{number:,} {noun}"
    if noun.endswith("ry"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}s"


def listing(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    """Names as `a, b and c`. If there are more than `most`, it ends with how many are left out."""
    shown = list(names)
    if not shown:
        return ""
    if len(shown) > most:
        left_out = len(shown) - most + 1
        shown = [*shown[: most - 1], f"{left_out:,} more"]
    return join_filled(f" {last} ", ", ".join(shown[:-1]), shown[-1])


def nearest(word: str, choices: Collection[str]) -> str | None:
    """The choice that the word is most likely a misspelling of, if any is close enough."""
    # Only a mistake needs rapidfuzz, and it is slow to load.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    best = process.extractOne(
        word.lower(), choices, scorer=OSA.normalized_similarity, score_cutoff=_LEAST_SIMILARITY
    )
    return best[0] if best else None


def did_you_mean(word: str, choices: Collection[str]) -> str:
    """The advice for a word that is not among the choices: the nearest one, or else a list."""
    if best := nearest(word, choices):
        return f"did you mean {best}?"
    return f"write {listing(choices, last='or', most=50)}"


def bracketed(marks: list[str]) -> str:
    """Marks as they follow a name in plain text: ` [stale] [unchecked]`."""
    return "".join(f" [{mark}]" for mark in marks)


def is_web_address(url: str) -> bool:
    start = url[: len("https://")].lower()
    return start.startswith(("http://", "https://"))
