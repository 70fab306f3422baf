"""A PDF's highlights with the words that each covers, read in a worker process."""

import math
import re
from itertools import groupby
from typing import Any

from record.papers.annotations import Annotation, annotations_on
from record.papers.document import opened, opened_page
from record.papers.extraction import text_of_document
from record.papers.geometry import Quadrilateral
from record.papers.highlights import Highlight
from record.papers.sentences import as_quote
from record.papers.values import PaperText
from record.papers.words import PlacedText
from record.text.plain import title_key

_PART_OF_A_WORD = re.compile(r"\w{2,}")
# Words that start no more than this many points from the same words are printed over them.
_FURTHEST_OVERPRINT = 2


def highlights_in(data: bytes) -> list[Highlight]:
    highlights = []
    with opened(data) as document:
        text = text_of_document(document)
        for index in range(len(document)):
            with opened_page(document, index + 1) as page:
                highlights += _highlights_on(page, index, text)
    return sorted(highlights, key=lambda highlight: highlight.place)


def _highlights_on(page: Any, index: int, text: PaperText) -> list[Highlight]:
    """The page's highlights and comments, with each reply added to the comment that it answers."""
    label = text.labels[index]

    def margin_comment(comment: str) -> Highlight:
        return Highlight(label, quote="", comment=comment, marks_text=False, place=(index, 0))

    by_number = {}
    replies = []
    placed = None
    for annotation in _with_groups_joined(list(annotations_on(page))):
        comment = annotation.comment
        if annotation.marks_text:
            placed = placed or PlacedText(page, text.spelling)
            runs = _runs_under(placed, annotation.shapes)
            quote = " … ".join(as_quote(placed.text[run.start : run.stop]) for run in runs)
            # Some PDF readers copy the marked text into the comment.
            if quote and title_key(comment) == title_key(quote):
                comment = ""
            place = (index, runs[0].start if runs else 0)
            highlight = Highlight(label, quote, comment, marks_text=True, place=place)
            by_number[annotation.number] = highlight
        elif annotation.parent is None:
            by_number[annotation.number] = margin_comment(comment)
        else:
            replies.append((annotation.parent, comment))

    for parent, reply in replies:
        answered = by_number.setdefault(parent, margin_comment(""))
        # A pop-up note often repeats the comment that it shows.
        if reply not in answered.comment:
            answered.comment = f"{answered.comment}\n\n{reply}".strip()
    return list(by_number.values())


def _with_groups_joined(annotations: list[Annotation]) -> list[Annotation]:
    """Marks that are grouped are one highlight. What the others say is kept as replies."""
    by_number = {annotation.number: annotation for annotation in annotations}
    for member in annotations:
        if not member.marks_text or member.parent is None:
            continue
        leader = by_number.get(member.parent)
        if leader and leader.marks_text and leader.parent is None:
            by_number[leader.number] = leader._replace(shapes=leader.shapes + member.shapes)
            by_number[member.number] = member._replace(marks_text=False)
    return list(by_number.values())


def _runs_under(placed: PlacedText, shapes: tuple[Quadrilateral, ...]) -> list[range]:
    """The offsets of each run of whole words that the shapes cover."""

    def is_under(offset: int) -> bool:
        return any(shape.holds(placed.middles[offset]) for shape in shapes)

    def is_marked(word: range) -> bool:
        """A stroke that only grazes a word did not mean it: it must cover half of the letters."""
        letters = [offset for offset in word if placed.text[offset].isalnum()] or list(word)
        covered = sum(map(is_under, letters))
        if not covered:
            return False
        # In "small-not" or "and/or", a part that is marked must not be lost for the rest.
        parts = _PART_OF_A_WORD.finditer(placed.text, word.start, word.stop)
        has_a_marked_part = any(all(map(is_under, range(*part.span()))) for part in parts)
        return 2 * covered >= len(letters) or has_a_marked_part

    runs: list[range] = []
    for marked, group in groupby(placed.words(), is_marked):
        if marked:
            words = list(group)
            run = range(words[0].start, words[-1].stop)
            if not any(_is_printed_over(placed, run, earlier) for earlier in runs):
                runs.append(run)
    return runs


def _is_printed_over(placed: PlacedText, run: range, earlier: range) -> bool:
    """A figure or a shadow may print its words twice, and the reader sees them once."""
    distance = math.dist(placed.middles[run.start], placed.middles[earlier.start])
    if distance > _FURTHEST_OVERPRINT:
        return False
    return placed.text[run.start : run.stop] == placed.text[earlier.start : earlier.stop]
