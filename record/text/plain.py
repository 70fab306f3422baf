"""Small operations on plain text."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

_MARKS = re.compile("[\u0300-\u036f]+")
# Letters whose accent Unicode does not split off.
_FUSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_WORD = re.compile(r"[^\W_]+")
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def collapse(text: str) -> str:
    return " ".join(text.split())


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def as_text(value: object) -> str:
    """A field's value in words."""
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {as_text(inner)}" for key, inner in value.items())
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def fold(text: str) -> str:
    """Lower case and without accents, for comparing."""
    if text.isascii():
        return text.lower()
    text = _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    for letter, plain in _FUSED.items():
        text = text.replace(letter, plain)
    return text


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def title_key(title: str) -> str:
    return "".join(words(title))


def printable(text: str) -> str:
    """Spell out control characters, so that text cannot drive a terminal."""
    return text if text.isprintable() else _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str, width: int) -> str:
    text = collapse(text[: width * 4])
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def listing(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def nearest(word: str, choices: Collection[str]) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    best = process.extractOne(
        word.lower(), choices, scorer=OSA.normalized_similarity, score_cutoff=0.5
    )
    return best[0] if best else None


def did_you_mean(word: str, choices: Collection[str]) -> str:
    best = nearest(word, choices)
    return f"did you mean {best}?" if best else f"write {listing(choices, 'or', 50)}"


def bracketed(marks: list[str]) -> str:
    """As they follow a name in plain text: ` [stale] [unchecked]`."""
    return "".join(f" [{mark}]" for mark in marks)


def is_web_address(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))
