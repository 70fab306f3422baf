"""The reader's invariant: a run of its words, highlighted or quoted, comes back and is found."""

import random
from collections import Counter

from typesetting import highlighted

from record.papers.highlights import read_highlights
from record.papers.pages import paper_in
from record.papers.reader import page_words
from record.papers.sentences import as_quote


def breaches(path, cache, *, seed, runs):
    """Tries runs of up to 30 words. Gives their number, and how each breach came about."""
    chance = random.Random(seed)
    paper = paper_in(path, cache)
    numbers = [number for number, text in enumerate(paper.pages, 1) if text]
    quotes = []
    marks = []
    for number, count in Counter(chance.choices(numbers, k=runs)).items():
        page = page_words(path, cache, number)
        assert page.text == paper.pages[number - 1]
        for _ in range(count if page.words else 0):
            words = _run_of(page, chance)
            quotes.append(as_quote(page.text[words[0].start : words[-1].end]))
            marks.append((number, [word.box for word in words]))

    came_back = {mark.comment: mark.quote for mark in read_highlights(highlighted(path, marks))}
    found_wrong = []
    for number, quote in enumerate(quotes):
        highlight = came_back.get(f"mark {number}")
        if highlight != quote:
            found_wrong.append(("highlighted", quote, highlight))
        if not paper.find(quote):
            found_wrong.append(("quoted", quote, None))
    return len(quotes), found_wrong


def _run_of(page, chance):
    """It starts and ends at whole words, and not at half of one that a line breaks."""
    words = page.words
    first = chance.randrange(len(words))
    last = min(first + chance.randrange(30), len(words) - 1)
    while first and _is_one_word(page, words[first - 1], words[first]):
        first -= 1
    while last + 1 < len(words) and _is_one_word(page, words[last], words[last + 1]):
        last += 1
    return words[first : last + 1]


def _is_one_word(page, word, following):
    return word.end == following.start and word.box.top != following.box.top
