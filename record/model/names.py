"""Splitting a person's name, written on one line, into its parts."""

import functools
import re

# Jr., Snr, III, 3rd and the like.
_SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV|\d(?:st|nd|rd|th)")
# What stands between the names of two people.
_BETWEEN_PEOPLE = re.compile(r";|\s(?:and|&)\s")

Words = list[str]


def split_name(text: str) -> dict[str, str]:
    """The parts of a name such as `Vale, Ines`, `Bo de la Torre` or `Doe, Jr., Ann`.

    Raises ValueError if the text seems to name several people.
    """
    # The caller gets a copy, since it may change the dict.
    return dict(_split_and_cache(text))


# An import reads each name several times, and authors recur.
@functools.lru_cache(maxsize=16384)
def _split_and_cache(text: str) -> dict[str, str]:
    pieces = [piece.split() for piece in text.split(",") if piece.strip()]
    suffix = _pop_suffix(pieces)
    if len(pieces) not in (1, 2) or _BETWEEN_PEOPLE.search(text):
        raise ValueError(
            f"“{text[:80]}” does not read as one person; write a list, such as "
            '["Vale, Ines", Bo de la Torre], or {organization: …}'
        )

    if len(pieces) == 2:
        surname, given = pieces
    else:
        words = pieces[0]
        if len(words) > 2 and _SUFFIX.fullmatch(words[-1]):
            suffix = [words.pop()]
        start = _start_of_surname(words)
        given = words[:start]
        surname = words[start:]

    particle_length = _length_of_particle(surname)
    parts = {
        "family": surname[particle_length:],
        "given": given,
        "particle": surname[:particle_length],
        "suffix": suffix,
    }
    return {part: " ".join(words) for part, words in parts.items() if words}


def _pop_suffix(pieces: list[Words]) -> Words:
    """Take out a suffix that stands alone after a comma, and give it."""
    for index in range(1, len(pieces)):
        if _SUFFIX.fullmatch(" ".join(pieces[index])):
            return pieces.pop(index)
    return []


def _start_of_surname(words: Words) -> int:
    """The surname starts at a particle such as `de`, or failing that is the last word."""
    last = len(words) - 1
    # Where even the last word is in lower case, case says nothing about particles.
    if not _is_lower_case(words[last]):
        for index, word in enumerate(words):
            if _is_lower_case(word):
                return index
    return last


def _length_of_particle(surname: Words) -> int:
    """The number of lower-case words before the first that is not, as in `de la Torre`."""
    for index, word in enumerate(surname):
        if not _is_lower_case(word):
            return index
    return 0


def _is_lower_case(word: str) -> bool:
    return word[0].islower()
