"""Finding the passage that a user means by some words."""

import re

from record.model import ids, mentions
from record.model.undo import occurrences
from record.text.plain import shorten

_MOST_TRIED = 1000
# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD_OR_NUMBER = re.compile(
    rf"(?:(?<![\w)\]])[-−](?=\.?\d))?(?:(?<![\w.])\.(?=\d))?(?:[^\W_{_UNSPACED}]|[\u0300-\u036f]|(?<=\d)[.,](?=\d))+"
)


def whole_passage(text: str, words: str, prefixes: ids.Prefixes) -> tuple[int, int]:
    """Where the words stand once, cutting no word, number or id. Raises ValueError with the cause."""
    found = occurrences(text, words, _MOST_TRIED)
    units = [
        *mentions.spans(text, prefixes),
        *(match.span() for match in _WORD_OR_NUMBER.finditer(text)),
    ]
    # "NOTE-4 C1" and "row 12" are two words.
    cut_at = {at: (start, end) for start, end in reversed(units) for at in range(start + 1, end)}
    whole = [
        span
        for span in found
        if not any(at in cut_at and text[at] != " " != text[at - 1] for at in span)
    ]
    if len(whole) == 1:
        return whole[0]
    if found and not whole:
        start, end = found[0]
        around = text[cut_at.get(start, (start,))[0] : cut_at.get(end, (end,))[-1]]
        often = "occurs more than once, but " * bool(found[1:])
        cause = f"“{shorten(words, 60)}” {often}is only part of “{shorten(around, 80)}”"
        raise ValueError(f"{cause}; give whole words and numbers")
    cure = (
        "occurs more than once; add neighbouring words"
        if whole
        else "is not there; copy it from the text"
    )
    raise ValueError(f"“{shorten(words, 60)}” {cure}")
