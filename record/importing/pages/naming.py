"""Telling a work from the name that Obsidian's plugins, and tools like them, give its note."""

import re

from record.importing.catalogue import Catalogue
from record.model.outline import WorkOutline
from record.text.plain import title_key, words

# A key has a digit or a capital within it. A plain word may be a key too, but is more often not.
_LIKE_A_KEY = re.compile(r"[^\W\d].*\d.*|[a-z]+[A-Z].*")
_BETWEEN_WORDS = re.compile(r"[\s,;()\[\]]+")
_BEFORE_AN_ENDING = re.compile(r"[-_]")
# A name may have these between its authors, and a title may lose them.
_JOINING_WORDS = frozenset(("et", "al", "and"))


def key_in_name(catalogue: Catalogue, name: str) -> str:
    """The key in a name such as `@key Title`, `Title (key)` or `key-notes`, or else nothing.

    All of a name such as `@Title` is given, since it may be a key that is not held yet.
    """
    whole = name.lstrip("@")
    if catalogue.has_key(whole):
        return whole
    pieces = _BETWEEN_WORDS.split(name.strip("()[] "))
    # A key in the middle of a name, as in "Why vale2019 is wrong", does not say what was read.
    ends = dict.fromkeys((pieces[0], pieces[-1]))
    held = [key for piece in ends if (key := _held_key(catalogue, piece))]
    if len(held) == 1:
        return held[0]
    for piece in ends:
        if not held and piece.startswith("@") and _LIKE_A_KEY.fullmatch(piece[1:]):
            return piece[1:]
    return whole if name.startswith("@") and not held else ""


def _held_key(catalogue: Catalogue, piece: str) -> str:
    """The longest key that the piece starts with, as in `key_Title`."""
    text = piece.lstrip("@")
    borders = [match.start() for match in _BEFORE_AN_ENDING.finditer(text)]
    for end in (len(text), *reversed(borders)):
        key = text[:end]
        if catalogue.has_key(key) and (piece.startswith("@") or _LIKE_A_KEY.fullmatch(key)):
            return key
    return ""


def works_named(catalogue: Catalogue, name: str) -> list[str]:
    """The works that fit a name such as `Title`, `Vale 2019` or `Vale et al. - 2019 - Title`."""
    if titled := catalogue.titled(title_key(name)):
        return titled
    name_words = words(name.replace("_", " "))
    run_together = "".join(name_words)
    fitting = []
    for work_id, work in catalogue.outlines.items():
        # This quick test rules out nearly every work.
        has_the_year = work.published[:4] in name_words
        has_the_title = work.title_key and work.title_key in run_together
        if (has_the_year or has_the_title) and _fits(name_words, work):
            fitting.append(work_id)
    return fitting


def _fits(name_words: list[str], work: WorkOutline) -> bool:
    """With both the first author and the year, the title may be cut short or left out."""
    year = work.published[:4]
    passed_over = {*words(work.label), year, *_JOINING_WORDS}
    typed_title = "".join(word for word in name_words if word not in passed_over)
    title = "".join(word for word in words(work.title) if word not in passed_over)
    has_the_author = work.first_author and set(words(work.first_author)) <= set(name_words)
    if has_the_author and year in name_words:
        return title.startswith(typed_title)
    return bool(title) and title == typed_title
