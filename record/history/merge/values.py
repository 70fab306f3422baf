"""Merging one value that both sides may have changed."""

import re
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq

from record.text.plain import as_list, collapse, has_words

# A closing mark, perhaps followed by quotes, brackets or emphasis; or else the end of a line.
_END_OF_A_SENTENCE = re.compile(r"""[.!?。]["'”’)\]*_]*\s*$|\n\s*$""")
_WHITESPACE = re.compile(r"\s+")


class Merged(NamedTuple):
    """Two variants of a merged value. Each has all the changes on which the sides do not clash.

    Where they do clash, each variant has its own side's words.
    """

    ours: Any
    theirs: Any

    @property
    def is_conflict(self) -> bool:
        return not mean_the_same(self.ours, self.theirs)


class _Hunk(NamedTuple):
    """One side's replacement for the base's words from `start` up to `end`."""

    start: int
    end: int
    words: list[str]
    is_ours: bool


def agreed(value: Any) -> Merged:
    return Merged(value, value)


def mean_the_same(first: Any, second: Any) -> bool:
    return bool(first == second or meaning(first) == meaning(second))


def meaning(value: Any) -> Any:
    """A form of a value that is equal for all ways to write it.

    Wrapping makes no difference, one value stands for a list of one, and all that is empty is "".
    """
    if isinstance(value, str):
        return _WHITESPACE.sub(_standard_gap, value.strip())
    if isinstance(value, dict):
        meanings = {key: meaning(inner) for key, inner in value.items()}
        filled = {key: inner for key, inner in meanings.items() if inner != ""}
        return filled or ""
    if isinstance(value, list | tuple):
        elements = [element for element in map(meaning, value) if element != ""]
        if len(elements) == 1:
            return elements[0]
        return elements or ""
    return value


def merged_value(
    base: Any, ours: Any, theirs: Any, *, is_list: bool = False, is_text: bool = False
) -> Merged:
    if mean_the_same(base, theirs) or mean_the_same(ours, theirs):
        return agreed(ours)
    if mean_the_same(base, ours):
        return agreed(theirs)
    if is_list:
        return agreed(_merged_list(_elements(base), _elements(ours), _elements(theirs)))
    if is_text and all(map(has_words, (base, ours, theirs))):
        return _merged_text(base, ours, theirs)
    return Merged(ours, theirs)


def _breaks_the_paragraph(space: str) -> bool:
    return space.count("\n") > 1


def _standard_gap(match: re.Match[str]) -> str:
    if _breaks_the_paragraph(match[0]):
        return "\n\n"
    return " "


def _elements(value: Any) -> list[Any]:
    return [element for element in as_list(value) if element not in ("", None)]


def _merged_list(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """The list with both sides' additions, and without what either side removed."""
    in_base = list(map(meaning, base))
    in_ours = list(map(meaning, ours))
    in_theirs = list(map(meaning, theirs))
    they_removed = [element for element in in_base if element not in in_theirs]
    merged = [element for element in ours if meaning(element) not in they_removed]
    for index, element in enumerate(theirs):
        if in_theirs[index] in in_base or in_theirs[index] in in_ours:
            continue
        # Their addition goes before whatever follows it in their list.
        following = in_theirs[index + 1 :]
        merged.insert(_position_of_any(merged, following), element)
    return merged


def _position_of_any(elements: list[Any], meanings: list[Any]) -> int:
    """The position of the first element with one of these meanings, or else the end."""
    for position, element in enumerate(elements):
        if meaning(element) in meanings:
            return position
    return len(elements)


def _merged_text(base: str, ours: str, theirs: str) -> Merged:
    """Merge word by word."""
    words = _words(base)
    hunks = _hunks(words, _words(ours), is_ours=True) + _hunks(words, _words(theirs), is_ours=False)
    our_variant: list[str] = []
    their_variant: list[str] = []
    position = 0
    for group in _touching_groups(hunks):
        untouched = words[position : group[0].start]
        merged = _merged_group(words, group)
        our_variant += untouched + merged.ours
        their_variant += untouched + merged.theirs
        position = max(hunk.end for hunk in group)

    rest = words[position:]
    trailing_space = ours[len(ours.rstrip()) :]
    return Merged(
        "".join(our_variant + rest).strip() + trailing_space,
        "".join(their_variant + rest).strip() + trailing_space,
    )


def _words(text: str) -> list[str]:
    """Each word with the space before it."""
    return re.findall(r"\s+\S+", f" {text}")


def _comparable(word: str) -> str:
    """A word without its space, but marked if it starts a paragraph."""
    if _breaks_the_paragraph(word):
        return collapse(word) + "¶"
    return collapse(word)


def _hunks(base: list[str], side: list[str], *, is_ours: bool) -> list[_Hunk]:
    hunks: list[_Hunk] = []
    for run in LCSseq.opcodes(list(map(_comparable, base)), list(map(_comparable, side))):
        if run.tag == "equal":
            continue
        start = run.src_start
        words = side[run.dest_start : run.dest_end]
        if hunks and hunks[-1].end == start:
            previous = hunks.pop()
            start = previous.start
            words = previous.words + words
        hunks.append(_Hunk(start, run.src_end, words, is_ours))
    return hunks


def _touching_groups(hunks: list[_Hunk]) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    for hunk in sorted(hunks, key=lambda hunk: (hunk.start, hunk.end)):
        if groups and any(_touch(other, hunk) for other in groups[-1]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _touch(first: _Hunk, second: _Hunk) -> bool:
    """Whether they share a word, or insert at one point. Being neighbours is not enough."""
    if first.start == second.start and first.end == second.end:
        return True
    return first.start < second.end and second.start < first.end


def _merged_group(words: list[str], group: list[_Hunk]) -> Merged:
    """The words that replace all that a group of hunks covers."""
    start = group[0].start
    end = max(hunk.end for hunk in group)
    ours = _applied(words, start, end, [hunk for hunk in group if hunk.is_ours])
    theirs = _applied(words, start, end, [hunk for hunk in group if not hunk.is_ours])
    if len(group) == 1 or mean_the_same("".join(ours), "".join(theirs)):
        return agreed(ours if group[0].is_ours else theirs)
    if start == end:
        # Sentences or lines that both sides added at one point can both stand.
        before = words[:start]
        if _stands_alone(ours, before) and _stands_alone(theirs, before):
            return agreed(ours + theirs)
    return Merged(ours, theirs)


def _applied(words: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    result = []
    position = start
    for hunk in hunks:
        result += words[position : hunk.start]
        result += hunk.words
        position = hunk.end
    return result + words[position:end]


def _stands_alone(added: list[str], before: list[str]) -> bool:
    """Whether the added words start a line, or are whole sentences."""
    if "\n" in added[0]:
        return True
    if before and not _END_OF_A_SENTENCE.search(before[-1]):
        return False
    return bool(_END_OF_A_SENTENCE.search(added[-1]))
