"""Personal names written on one line."""

import functools
import re

_SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV|\d(?:st|nd|rd|th)")


def split_name(text: str) -> dict[str, str]:
    """The parts of `Vale, Ines`, `Bo de la Torre` or `Doe, Jr., Ann`. Raises ValueError for several names."""
    return dict(_parts(text))


# An import reads each name four times over, and authors recur.
@functools.lru_cache(maxsize=16384)
def _parts(text: str) -> dict[str, str]:
    pieces = [piece.split() for piece in text.split(",") if piece.strip()]
    suffix = next((piece for piece in pieces[1:] if _SUFFIX.fullmatch(" ".join(piece))), [])
    pieces = [piece for piece in pieces if piece is not suffix]
    if not 0 < len(pieces) < 3 or re.search(r";|\s(?:and|&)\s", text):
        raise ValueError(
            f"“{text[:80]}” does not read as one person; write a list, such as "
            '["Vale, Ines", Bo de la Torre], or {organization: …}'
        )
    if len(pieces) == 2:
        surname, given = pieces
    else:
        name = pieces[0]
        if len(name) > 2 and _SUFFIX.fullmatch(name[-1]):
            suffix = [name.pop()]
        start = next((index for index, word in enumerate(name) if word[0].islower()), len(name) - 1)
        if name[-1][0].islower():
            start = len(name) - 1
        given, surname = name[:start], name[start:]
    family_at = next((index for index, word in enumerate(surname) if not word[0].islower()), 0)
    parts = {
        "family": surname[family_at:],
        "given": given,
        "particle": surname[:family_at],
        "suffix": suffix,
    }
    return {part: " ".join(value) for part, value in parts.items() if value}
