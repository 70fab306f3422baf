"""Merging one value that both sides may have changed."""

import re
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq

from record.text.plain import as_list, collapse

_ENDS_A_SENTENCE = re.compile(r"""[.!?。]["'”’)\]*_]*\s*$|\n\s*$""")


class Merged(NamedTuple):
    """Where the sides clash, each variant has its own side's words there, and all the other changes of both."""

    ours: Any
    theirs: Any

    @property
    def is_conflict(self) -> bool:
        return not same(self.ours, self.theirs)


class _Hunk(NamedTuple):
    start: int
    end: int
    words: list[str]
    side: int


def same(first: Any, second: Any) -> bool:
    return bool(first == second or meaning(first) == meaning(second))


def meaning(value: Any) -> Any:
    """Wrapping makes no difference, one value stands for a list of one, and an empty value is absent."""
    if isinstance(value, dict):
        return {key: meant for key, one in value.items() if (meant := meaning(one)) != ""} or ""
    if isinstance(value, list | tuple):
        elements = [meant for one in value if (meant := meaning(one)) != ""]
        return elements[0] if len(elements) == 1 else elements or ""
    return re.sub(r"\s*\n\s*\n\s*|\s+", _gap, value.strip()) if isinstance(value, str) else value


def merged_value(
    base: Any, ours: Any, theirs: Any, *, is_list: bool = False, is_text: bool = False
) -> Merged:
    if same(base, theirs) or same(ours, theirs):
        return Merged(ours, ours)
    if same(base, ours):
        return Merged(theirs, theirs)
    if is_list:
        both = _merged_list(
            *(
                [one for one in as_list(side) if one not in ("", None)]
                for side in (base, ours, theirs)
            )
        )
        return Merged(both, both)
    if is_text and all(isinstance(side, str) and side.strip() for side in (base, ours, theirs)):
        return _merged_text(base, ours, theirs)
    return Merged(ours, theirs)


def _gap(match: re.Match[str]) -> str:
    return "\n\n" if match[0].count("\n") > 1 else " "


def _merged_list(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """Both sides' additions, and both sides' removals."""
    before, mine, others = (list(map(meaning, side)) for side in (base, ours, theirs))
    kept = [one for one in ours if meaning(one) not in before or meaning(one) in others]
    for index, one in enumerate(theirs):
        if others[index] not in (*before, *mine):
            following = (at for at, held in enumerate(kept) if meaning(held) in others[index + 1 :])
            kept.insert(next(following, len(kept)), one)
    return kept


def _merged_text(base: str, ours: str, theirs: str) -> Merged:
    """Word by word. Each word carries the space before it."""
    words = _words(base)
    hunks = sorted(
        [*_hunks(words, _words(ours), 0), *_hunks(words, _words(theirs), 1)],
        key=lambda one: (one.start, one.end),
    )
    groups: list[list[_Hunk]] = []
    for hunk in hunks:
        if groups and any(_touch(other, hunk) for other in groups[-1]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    variants: tuple[list[str], list[str]] = [], []
    at = 0
    for group in groups:
        start, end = group[0].start, max(one.end for one in group)
        readings = [
            _applied(words, start, end, [one for one in group if one.side == side])
            for side in (0, 1)
        ]
        if len(group) == 1 or same(*map("".join, readings)):
            readings = [readings[group[0].side]] * 2
        elif start == end and _are_whole_sentences(words[:start], readings):
            readings = [readings[0] + readings[1]] * 2
        for variant, reading in zip(variants, readings, strict=True):
            variant += words[at:start] + reading
        at = end
    ending = ours[len(ours.rstrip()) :]
    return Merged(*("".join([*variant, *words[at:]]).strip() + ending for variant in variants))


def _words(text: str) -> list[str]:
    return re.findall(r"\s+\S+", f" {text}")


def _hunks(base: list[str], side: list[str], which: int) -> list[_Hunk]:
    def compared(words: list[str]) -> list[str]:
        return [collapse(word) + "¶" * (word.count("\n") > 1) for word in words]

    found: list[_Hunk] = []
    for run in LCSseq.opcodes(compared(base), compared(side)):
        if run.tag != "equal":
            joined = (
                found.pop()
                if found and found[-1].end == run.src_start
                else _Hunk(run.src_start, 0, [], which)
            )
            found.append(
                _Hunk(
                    joined.start,
                    run.src_end,
                    joined.words + side[run.dest_start : run.dest_end],
                    which,
                )
            )
    return found


def _touch(first: _Hunk, second: _Hunk) -> bool:
    """They share a word, or insert at one point. Neighbouring words are different passages."""
    return (first.start, first.end) == (second.start, second.end) or (
        first.start < second.end and second.start < first.end
    )


def _applied(words: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    result = []
    for hunk in hunks:
        result += words[start : hunk.start] + hunk.words
        start = hunk.end
    return result + words[start:end]


def _are_whole_sentences(before: list[str], additions: list[list[str]]) -> bool:
    """Sentences or lines that both sides added at one point can both stand."""
    follows_one = not before or bool(_ENDS_A_SENTENCE.search(before[-1]))
    return all(
        "\n" in one[0] or (follows_one and _ENDS_A_SENTENCE.search(one[-1])) for one in additions
    )
