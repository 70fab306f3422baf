"""The words of a text in any script, as the full-text indexes hold them and are asked for them."""

import contextlib
import itertools
import re
import sqlite3
import unicodedata
from collections import Counter

from record.text.plain import collapse, fold

# How SQLite parts a text into words. Marks belong to a word, since many scripts write vowels so.
EXACT_TOKENIZER = "unicode61 remove_diacritics 0 categories 'L* N* M*'"
# The same, with all the forms of an English word taken as one.
STEMMING_TOKENIZER = f"porter {EXACT_TOKENIZER}"

# The scripts that put no space between words, and Korean, which joins particles to them. Each of
# their characters is indexed as a word, so that any run of them can be found as a phrase.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e80-\u0eff"  # Thai and Lao.
    "\u1000-\u1049\u1050-\u109f\u1780-\u17d3"  # Burmese and Khmer.
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"  # Japanese.
    "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"  # Chinese.
    "\uac00-\ud7a3"  # Korean.
)
# A range of characters makes a pattern slow to compile, so `re` compiles these when first used.
_UNSPACED_CHARACTER = f"[{UNSPACED}]"
_SPACE_WITHIN_UNSPACED = f"(?<=[{UNSPACED}]) +(?=[{UNSPACED}])"
# What one writer puts in a word and another leaves out: the vowel points of Hebrew and Arabic, a
# soft hyphen, joiners, and selectors of a glyph.
_OPTIONAL_MARKS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670"
    "\u00ad\u200c\u200d\ufe00-\ufe0f]"
)
# An exponent, or the number of a footnote after a word. So 10⁸ is not 108, but R² is still R2.
_RAISED_NUMBER = re.compile("[⁰¹²³⁴-⁹](?:(?<=[0-9].)|(?<=[A-Za-z]{3}.))")
_ASCII_WORD = re.compile("[a-z0-9]+")
_HIGHLIGHTED = "select rowid, highlight(texts, 0, char(1), char(2)) from texts where texts match ?"
_HIGHLIGHT = re.compile("\x01([^\x01\x02]+)\x02")
# The most terms that one query holds. Of more, the most repeated count.
_MOST_TERMS = 64
# A term that a question repeats counts up to this many times.
_MOST_REPEATS = 4
# Words that say nothing of a text's subject.
_FUNCTION_WORDS = frozenset(
    """
    a about also an and any are as at be been but by can do does for from had has have how if in
    into is it its of on or our so such than that the their then there these they this those to was
    we were what when where which who why will with
    """.split()
)


def as_indexed(text: str) -> str:
    """The text as an index is given it: folded, and with all its words set apart."""
    if text.isascii():
        return text.lower()
    text = _RAISED_NUMBER.sub(r" \g<0>", text)
    # Folding takes Korean syllables and Japanese voiced letters apart.
    text = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", fold(text)))
    return re.sub(_UNSPACED_CHARACTER, r" \g<0> ", text)


def as_written(indexed: str) -> str:
    """Takes out the spaces that `as_indexed` put into a script that has none."""
    if indexed.isascii():
        return indexed
    return re.sub(_SPACE_WITHIN_UNSPACED, "", indexed)


def indexed_words(text: str) -> list[str]:
    """The words that an index makes of a text."""
    indexed = as_indexed(text)
    if indexed.isascii():
        return _ASCII_WORD.findall(indexed)
    runs = itertools.groupby(indexed, _belongs_to_a_word)
    return ["".join(characters) for is_a_word, characters in runs if is_a_word]


def _belongs_to_a_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


def terms_of(text: str) -> list[str]:
    """The words of a text that are worth looking for.

    Where a script does not show its words, each two characters in a row stand for one.
    """
    terms = []
    for has_no_spaces, group in itertools.groupby(indexed_words(text), is_unspaced):
        run = list(group)
        if has_no_spaces and len(run) > 1:
            terms += [f"{first} {second}" for first, second in itertools.pairwise(run)]
        else:
            terms += filter(_is_a_term, run)
    return terms


def pairs_of(text: str) -> list[str]:
    """Each two terms that stand side by side, as a phrase."""
    pairs = []
    for pair in itertools.pairwise(indexed_words(text)):
        if all(_is_a_term(word) and not is_unspaced(word) for word in pair):
            pairs.append(" ".join(pair))
    return pairs


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(_UNSPACED_CHARACTER, word) is not None


def _is_a_term(word: str) -> bool:
    # A lone Latin letter says nothing, but a Greek letter or a Chinese character may.
    is_a_lone_letter = len(word) == 1 and word.isascii()
    return not is_a_lone_letter and word not in _FUNCTION_WORDS


def counted(terms: list[str]) -> dict[str, int]:
    """How many times each term counts in a question."""
    commonest = Counter(terms).most_common(_MOST_TERMS)
    return {term: min(times, _MOST_REPEATS) for term, times in commonest}


def any_of(terms: list[str]) -> str:
    """The FTS5 expression that matches any of the terms. One that is repeated scores again."""
    phrases = []
    for term, times in counted(terms).items():
        phrases += [f'"{term}"'] * times
    return " OR ".join(phrases)


def words_matching(expression: str, texts: list[str]) -> list[list[str]]:
    """For each text, the words that match an FTS5 expression in any of their forms."""
    matching: list[list[str]] = [[] for _ in texts]
    if not expression:
        return matching
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            f'create virtual table texts using fts5 (body, tokenize = "{STEMMING_TOKENIZER}")'
        )
        rows = enumerate(map(as_indexed, texts))
        database.executemany("insert into texts (rowid, body) values (?, ?)", rows)
        for position, highlighted in database.execute(_HIGHLIGHTED, [expression]):
            matching[position] = highlights_in(highlighted)
    return matching


def highlights_in(highlighted: str) -> list[str]:
    """What SQLite has put between the characters 1 and 2, with no repeats."""
    found = [as_written(collapse(words)) for words in _HIGHLIGHT.findall(highlighted)]
    return list(dict.fromkeys(found))
