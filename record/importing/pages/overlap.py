"""Telling by its words whether a page is a later version of a note that is held."""

from collections.abc import Iterable

from record.importing.pages.text import PageText
from record.model.entries import Note
from record.text.plain import words

# Two notes on one paper share many words, but few runs of this many.
_WORDS_IN_A_RUN = 3
# Two notes may share a template and an abstract, so a lesser share does not make them one.
_SHARE_KEPT = 0.8
# A shorter note than this could be found whole in another by chance.
_FEWEST_RUNS = 10


def has_most_of(page: PageText, note: Note) -> bool:
    held_texts = [note.summary, *note.sections.values()]
    held_texts += [claim.quote or claim.statement for claim in note.claims]
    page_texts = [str(page.front.get("summary", ""))]
    page_texts += [" ".join(blocks) for blocks in page.sections.values()]
    page_texts += [claim.get("quote") or claim["statement"] for claim in page.claims]

    held = _runs_of_words(held_texts)
    kept = held & _runs_of_words(page_texts)
    return len(held) >= _FEWEST_RUNS and len(kept) >= _SHARE_KEPT * len(held)


def _runs_of_words(texts: Iterable[str]) -> set[tuple[str, ...]]:
    runs = set()
    for text in texts:
        its_words = words(text)
        for start in range(len(its_words) - _WORDS_IN_A_RUN + 1):
            runs.add(tuple(its_words[start : start + _WORDS_IN_A_RUN]))
    return runs
