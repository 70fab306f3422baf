"""The smallest passages of whole words that turn one text into another."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from record.text.plain import collapse

_CAREFUL = 12
_MOST_PASSAGES = 40


def passages(old: str, new: str, *, as_one: bool = False) -> list[tuple[str, str]]:
    """Pairs of `was` and `now`, to be applied in order. None, if either text has no words."""
    before, after = _words(old), _words(new)
    if not before or not after:
        return []
    changes = _changes(before, after)
    if changes and (as_one or len(changes) > _MOST_PASSAGES):
        changes = [(changes[0][0], changes[-1][1], changes[0][2], changes[-1][3])]
    found = []
    while changes:
        a, b, c, d = changes.pop(0)
        # The text once this change is made, and those after it are not.
        text = [*after[:d], *before[b:]]
        flat = collapse("".join(text))
        for left, right in _margins(c, len(text) - d):
            was = "".join([*text[c - left : c], *before[a:b], *text[d : d + right]]).strip()
            now = "".join(text[c - left : d + right]).strip()
            if was and now and flat.find(collapse(now), flat.find(collapse(now)) + 1) < 0:
                break
        if changes and b + right > changes[0][0]:
            changes[0] = a, changes[0][1], c, changes[0][3]
        else:
            found.append((unwrapped(was), unwrapped(now)))
    return found


def change_between(before: str, after: str) -> dict[str, str | None]:
    """The `was` and `now` of one correction that leads from one text to the other."""
    found = passages(before, after, as_one=True)
    return {"was": found[0][0], "now": found[0][1]} if found else {"was": before.strip() or None}


def _words(text: str) -> list[str]:
    return re.findall(r"\S+\s*", text.strip() + " ")


def unwrapped(passage: str) -> str:
    """Line breaks are kept only where Markdown gives them a meaning."""
    return passage if re.search(r"\n\s*(?:[\n#>|*+`$-]|\d+[.)])", passage) else collapse(passage)


def _changes(before: list[str], after: list[str]) -> list[tuple[int, int, int, int]]:
    """Stretches that differ. Two with a single word between them count as one."""
    found: list[tuple[int, int, int, int]] = []
    for run in LCSseq.opcodes([word.strip() for word in before], [word.strip() for word in after]):
        if run.tag != "equal":
            joined = (
                found.pop()
                if found and run.src_start - found[-1][1] <= 1
                else (run.src_start, 0, run.dest_start, 0)
            )
            found.append((joined[0], run.src_end, joined[2], run.dest_end))
    return found


def _margins(before: int, after: int) -> Iterator[tuple[int, int]]:
    """Ever more neighbouring words, up to all of them."""
    for total in range(_CAREFUL):
        yield from (
            (left, total - left)
            for left in range(total, -1, -1)
            if left <= before and total - left <= after
        )
    reach = _CAREFUL
    while reach < 2 * max(before, after, _CAREFUL):
        yield min(reach, before), min(reach, after)
        reach *= 2
