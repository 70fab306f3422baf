"""Showing in HTML what a correction changed."""

import re
from html import escape
from typing import NamedTuple

from markupsafe import Markup
from rapidfuzz.distance import LCSseq

from record.text.plain import printable

_TAG = re.compile("<[^>]*>")
# Splitting HTML with this gives its runs of text, its tags, and each formula whole.
_TAG_OR_FORMULA = re.compile("(?s)(<math.*?</math>|<[^>]*>)")
# A character that is read. Half of a pair of Markdown's signs stays text, so those never count.
_SIGN = re.compile(r"&#?\w+;|[^\s*_`]")
# A word, with the space after it.
_WORD = re.compile(r"\S+\s*")
# Comparing takes quadratic time, so longer texts are shown as wholly replaced.
_MOST_WORDS_COMPARED = 5000


def mark_differing_words(was: str, now: str) -> tuple[Markup, Markup]:
    """Both texts, with <del> around the words that went and <ins> around those that came."""
    old_words = _WORD.findall(printable(was))
    new_words = _WORD.findall(printable(now))
    if len(old_words) + len(new_words) >= _MOST_WORDS_COMPARED:
        return Markup(_marked(old_words, "del")), Markup(_marked(new_words, "ins"))

    before = ""
    after = ""
    for run in LCSseq.opcodes(_comparable(old_words), _comparable(new_words)):
        old_run = old_words[run.src_start : run.src_end]
        new_run = new_words[run.dest_start : run.dest_end]
        if run.tag == "equal":
            before += escape("".join(old_run))
            after += escape("".join(new_run))
        else:
            before += _marked(old_run, "del")
            after += _marked(new_run, "ins")
    # Neighbouring runs read better as one.
    before = before.replace("</del> <del>", " ")
    after = after.replace("</ins> <ins>", " ")
    return Markup(before), Markup(after)


def _comparable(words: list[str]) -> list[str]:
    """A list's last member gains a comma when another is added, and has not itself changed."""
    return [word.strip().rstrip(",") for word in words]


def _marked(words: list[str], tag: str) -> str:
    if not words:
        return ""
    text = escape("".join(words)).rstrip()
    return f"<{tag}>{text}</{tag}> "


class Passage(NamedTuple):
    """A corrected passage, to be marked where it stands."""

    # It as HTML. Only the text counts, since the passage may start or end within an element.
    html: str
    # What it was, and until when.
    tooltip: str
    # The address of its correction, if that has one.
    address: str


def mark_passage(html: str, passage: Passage) -> str:
    """Marks a passage that stands just once in the text, across any links, emphasis or formulas."""
    pieces = _TAG_OR_FORMULA.split(html)
    signs = []
    for index, piece in enumerate(pieces):
        signs += [(index, sign) for sign in _signs_in(piece)]
    wanted = [sign[0] for sign in _signs_in(passage.html)]
    start = _only_position("".join(wanted), [sign[0] for _, sign in signs])
    if start is None:
        return html

    signs_by_piece: dict[int, list[re.Match[str]]] = {}
    for index, sign in signs[start : start + len(wanted)]:
        signs_by_piece.setdefault(index, []).append(sign)
    marked = list(pieces)
    for index, covered in signs_by_piece.items():
        piece = pieces[index]
        is_a_formula = piece.startswith("<math")
        first = 0 if is_a_formula else covered[0].start()
        end = len(piece) if is_a_formula else covered[-1].end()
        words = _wrapped(piece[first:end], passage, in_a_link=_is_in_a_link(pieces[:index]))
        marked[index] = piece[:first] + words + piece[end:]
    return "".join(marked)


def _signs_in(html: str) -> list[re.Match[str]]:
    return list(_SIGN.finditer(_TAG.sub("", html)))


def _only_position(wanted: str, signs: list[str]) -> int | None:
    """The index of the sign at which `wanted` starts, if it does so at just one."""
    text = "".join(signs)
    if not wanted or text.count(wanted) != 1:
        return None
    return len(_SIGN.findall(text[: text.index(wanted)]))


def _wrapped(words: str, passage: Passage, *, in_a_link: bool) -> str:
    attributes = f'class="corrected" title="{escape(passage.tooltip)}"'
    if in_a_link or not passage.address:
        return f"<span {attributes}>{words}</span>"
    return f'<a {attributes} href="{escape(passage.address)}">{words}</a>'


def _is_in_a_link(earlier_pieces: list[str]) -> bool:
    tags = "".join(earlier_pieces)
    return tags.count("<a ") > tags.count("</a>")
