"""Finding a paper's title, which is usually the largest text near the top of its first page."""

import re
import unicodedata
from dataclasses import dataclass

from record.papers.values import SizedLine
from record.text.plain import collapse, title_key, words

# A title starts above this share of the page's height.
_LOWEST_START = 0.7
# Type larger than this many points is a logo or a watermark.
_LARGEST_TYPE = 50
# Sizes that differ by less than this share are one size. Text recognition makes them waver.
_SIZE_TOLERANCE = 0.04
# The lines of one block are at most this many times their size apart, on a page of this height.
_WIDEST_SPACING = 2.1
_PAGE_HEIGHT = 792
# Pieces whose baselines are closer than this share of the page's height are one line.
_SAME_BASELINE = 0.004
_MOST_WORDS = 40
_MOST_LINES = 6
# The least share of a title's signs that are letters.
_LEAST_LETTERS = 0.75
# On a page with a smaller share of letters than this, the fonts do not say what they show.
_LEAST_LETTERS_ON_A_PAGE = 0.8
# A longer run of Latin letters with no space is an address, or the work of a broken font.
_LONGEST_LONE_WORD = 20

# Large text that is about the journal, the institution or the copy, or that heads a section.
_NOT_A_TITLE = re.compile(
    r"(?:the )?(?:\w+ )?(?:journal (?:of|for|on)|proceedings of|transactions (?:on|of)) "
    r"|(?:annals|bulletin|university|department|faculty|school) of "
    r"|(?:contents lists|available online|this (?:paper|article) (?:is|was|appears)|to appear in) "
    r"|(?:arxiv|doi|https?|www|vol|technical report|10 \d{4,9}|running head) "
    r"|.*\b(?:linked references are available on jstor|stable url https?) "
    r"|(?:\d+ |i )?(?:abstract|introduction|summary|contents|references|keywords)$"
    r"|(?:(?:original|research|review|regular|full|short|invited) )*"
    r"(?:article|paper|research|review|letter|report|communication)s?(?: open access)?$"
    r"|(?:\w+ public access|(?:author|accepted) manuscript|open access|preprint|draft)$"
    r"|(?:sciencedirect|scientific reports|nature \w+|plos \w+|physical review \w+)$"
)
# The signs of footnotes at the end of a title. A raised number is one only after a whole word.
_NOTE_MARKS = re.compile(r"(?:\s*[*∗⋆★☆✩†‡§¶]|(?:(?<=[^\W\d_]{4})|(?<=[?)])|\s)[⁰¹²³⁴⁵⁶⁷⁸⁹,]+)+$")
# A sign that the PDF does not name, at either end of a title, is mostly a logo or a footnote's.
_AT_THE_EDGES = " \ufffd"
# JSTOR sets this line under the title, and in the same type.
_BYLINE_OF_A_COVER_SHEET = "Author(s):"
# A title that ends so goes on in the next line, whatever its size.
_UNFINISHED = re.compile(r"(?i)(?:[:,–—-]|\b(?:a|an|and|for|in|of|on|the|to|with))$")


@dataclass
class Block:
    """Lines of one size that follow each other down the page."""

    lines: list[SizedLine]

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def top(self) -> float:
        return self.lines[0].top

    @property
    def bottom(self) -> float:
        return self.lines[-1].top

    @property
    def text(self) -> str:
        text = ""
        for line in self.lines:
            piece = _NOTE_MARKS.sub("", line.text)
            if text.endswith("-") or piece.startswith("-"):
                text += piece
            else:
                text += f" {piece}"
        return collapse(text).strip(_AT_THE_EDGES)

    def goes_on_with(self, line: SizedLine) -> bool:
        is_close = line.top - self.bottom <= _WIDEST_SPACING * self.size / _PAGE_HEIGHT
        if line.text.startswith(_BYLINE_OF_A_COVER_SHEET):
            return False
        return is_close and is_same_size(self.size, line.size)


def is_same_size(first: float, second: float) -> bool:
    return abs(first - second) <= _SIZE_TOLERANCE * first


def level_lines(lines: list[SizedLine]) -> list[SizedLine]:
    """The lines that run across the page, from the top. Those side by side keep their order."""
    level = [line for line in lines if line.is_level and line.text.strip()]
    return sorted(level, key=lambda line: round(line.top / _SAME_BASELINE))


def title_block(lines: list[SizedLine], stated_title: str) -> Block | None:
    """`lines` are the level ones, and `stated_title` is what the PDF's metadata has."""
    if _share_of_letters("".join(line.text for line in lines)) < _LEAST_LETTERS_ON_A_PAGE:
        return None
    upper = [line for line in lines if line.top < _LOWEST_START and line.size < _LARGEST_TYPE]
    block = _lines_that_spell(upper, stated_title) or _largest_block(upper) or _first_lines(upper)
    if block and _UNFINISHED.search(block.text):
        return with_subtitle(block, lines)
    return block


def with_subtitle(block: Block, lines: list[SizedLine]) -> Block:
    """The block, and the one below it."""
    below = blocks_of([line for line in lines if line.top > block.bottom + _SAME_BASELINE])
    if not below or len(below[0].lines) > _MOST_LINES:
        return block
    return Block(block.lines + below[0].lines)


def _lines_that_spell(lines: list[SizedLine], stated_title: str) -> Block | None:
    """Metadata is often left over from a template, so it counts only if the page prints it."""
    if len(words(stated_title)) < 3 or not _may_be_a_title(stated_title):
        return None
    wanted = title_key(stated_title)
    largest = _largest_block(lines)
    for start, first in enumerate(lines):
        # A running head or a journal's name is in smaller type than the title.
        if largest and first.size < largest.size:
            continue
        for end in range(start + 1, start + _MOST_LINES + 1):
            block = Block(lines[start:end])
            # Metadata may also hold only the first line.
            is_cut_short = any(block.goes_on_with(line) for line in lines[end : end + 1])
            if title_key(block.text) == wanted and not (largest and is_cut_short):
                return block
    return None


def _largest_block(lines: list[SizedLine]) -> Block | None:
    """Of several in one size, the highest. None if nothing is larger than the running text."""
    usual_size = _usual_size(lines)
    blocks = [block for block in blocks_of(lines) if _may_be_a_title(block.text)]
    large = [block for block in blocks if block.size > usual_size * (1 + _SIZE_TOLERANCE)]
    if not large:
        return None
    largest_size = max(block.size for block in large)
    return next(block for block in large if is_same_size(largest_size, block.size))


def _first_lines(lines: list[SizedLine]) -> Block | None:
    """On a page that is all in one size, the title is the first line, with any that go on from it.

    So it is on a title page, where the title is most of the text.
    """
    for block in blocks_of(lines):
        if len(block.lines) > _MOST_LINES or is_same_size(block.size, _smallest_size(lines)):
            block = _first_phrase(block)
        starts_midway = block.text[:1].islower()
        if block.size >= _usual_size(lines) and _may_be_a_title(block.text) and not starts_midway:
            return block
    return None


def _first_phrase(block: Block) -> Block:
    phrase = Block(block.lines[:1])
    for line in block.lines[1:_MOST_LINES]:
        is_an_address = "/" in line.text or "@" in line.text
        starts_in_lower_case = line.text[0].islower() and not is_an_address
        are_both_capitals = line.text.isupper() and phrase.text.isupper()
        if not (starts_in_lower_case or are_both_capitals or _UNFINISHED.search(phrase.text)):
            break
        phrase.lines.append(line)
    return phrase


def blocks_of(lines: list[SizedLine]) -> list[Block]:
    """The lines of another column may lie between those of a block."""
    blocks: list[Block] = []
    for line in lines:
        for block in reversed(blocks):
            if block.goes_on_with(line):
                block.lines.append(line)
                break
        else:
            blocks.append(Block([line]))
    return blocks


def _usual_size(lines: list[SizedLine]) -> float:
    """The size of the median character."""
    remaining = sum(len(line.text) for line in lines) / 2
    for line in sorted(lines, key=lambda line: line.size):
        remaining -= len(line.text)
        if remaining <= 0:
            return line.size
    return 0


def _smallest_size(lines: list[SizedLine]) -> float:
    return min(line.size for line in lines)


def _share_of_letters(text: str) -> float:
    """Of all but spaces, digits and common punctuation. A vowel sign counts as a letter."""
    signs = re.sub(r"[\s\d.,:-]", "", text)
    letters = [sign for sign in signs if unicodedata.category(sign)[0] in "LM"]
    return len(letters) / max(len(signs), 1)


def _may_be_a_title(text: str) -> bool:
    if len(text) < 4 or _share_of_letters(text) < _LEAST_LETTERS or "@" in text:
        return False
    if text.isascii() and " " not in text and len(text) > _LONGEST_LONE_WORD:
        return False
    title_words = words(text)
    return len(title_words) <= _MOST_WORDS and not _NOT_A_TITLE.match(" ".join(title_words))
