"""Showing in HTML what a correction changed."""

import re
from collections.abc import Callable
from html import escape

from markupsafe import Markup
from rapidfuzz.distance import LCSseq

from record.text.plain import printable
from record.views.contract import ChangeView

# Splitting HTML with this gives text at the even indexes and tags at the odd ones.
_TAG = re.compile("(<[^>]*>)")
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


def mark_corrected_passages(
    html: Markup, changes: list[ChangeView], plain: Callable[[str], Markup]
) -> Markup:
    """Links each corrected passage that stands whole, and just once, in the text to its correction.

    `plain` writes text as the HTML holds it.
    """
    if not changes:
        return Markup(html)
    pieces = _TAG.split(html)
    for change in changes:
        if change["form"] != "passage" or change["kind"] == "wording":
            continue
        occurrences = _occurrences(str(plain(change["now"])), pieces)
        if len(occurrences) != 1:
            continue
        index, match = occurrences[0]
        if _is_in_a_link_or_formula(pieces[:index]):
            continue
        tooltip = f"Until {change['date']}: {plain(change['was'])}"
        opening = f'<a class="corrected" href="#{change["id"]}" title="{tooltip}">'
        before = pieces[index][: match.start()]
        after = pieces[index][match.end() :]
        pieces[index : index + 1] = [before, opening, match[0], "</a>", after]
    return Markup("".join(pieces))


def _occurrences(passage: str, pieces: list[str]) -> list[tuple[int, re.Match[str]]]:
    """Each match of a passage between tags, however it is wrapped, with the index of its piece."""
    words = [re.escape(word) for word in passage.split()]
    pattern = re.compile(r"\s+".join(words))
    occurrences = []
    for index in range(0, len(pieces), 2):
        for match in pattern.finditer(pieces[index]):
            occurrences.append((index, match))
    return occurrences


def _is_in_a_link_or_formula(earlier_pieces: list[str]) -> bool:
    """Neither of those can hold a link."""
    tags = "".join(earlier_pieces[1::2])
    in_link = tags.count("<a ") > tags.count("</a>")
    in_formula = tags.count("<math") > tags.count("</math>")
    return in_link or in_formula
