"""A found passage as it is shown: with its work, that work's date, and its marks."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from record.analysis.marks import marks
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import WORK
from record.search.passages import passage_at
from record.text.plain import collapse, words

T = TypeVar("T")
_SNIPPET_WORDS = 28
_MARKS_THAT_A_WORK_PASSES_ON = ("retracted", "concern")


class Hit(NamedTuple):
    id: str
    kind: str
    title: str
    snippet: str
    work: str | None
    published: str
    marks: list[str]


def work_behind(record: Snapshot, ref: str) -> str | None:
    return ids.entry_of(ref) if WORK.holds(ref) else record.work_of(ref)


def marks_shown(record: Snapshot, ref: str) -> list[str]:
    """Where something is shown away from its work."""
    work = work_behind(record, ref)
    passed_on = (
        [mark for mark in marks(record, work) if mark in _MARKS_THAT_A_WORK_PASSES_ON]
        if work
        else []
    )
    return list(dict.fromkeys([*marks(record, ref), *passed_on]))


def live_first(
    record: Snapshot, ranked: Iterable[T], limit: int, ref: Callable[[T], str]
) -> list[T]:
    """What is withdrawn or superseded comes after all that is still held."""
    live, ended = list[T](), list[T]()
    for one in ranked:
        (live if is_live(record, ref(one)) else ended).append(one)
        if len(live) == limit:
            break
    return [*live, *ended][:limit]


def hit(record: Snapshot, ref: str, terms: tuple[str, ...]) -> Hit:
    passage = passage_at(record, ref)
    text = passage.body.split()
    starts = [
        at for at, word in enumerate(text) if any(one.startswith(terms) for one in words(word))
    ][:200]
    in_a_row = (
        at
        for at in starts
        if " ".join(terms) in " ".join(words(" ".join(text[at : at + len(terms) + 1])))
    )
    first = next(in_a_row, starts[0] if starts else 0)
    start = max(0, min(first - _SNIPPET_WORDS // 3, len(text) - _SNIPPET_WORDS))
    end = start + _SNIPPET_WORDS
    snippet = "…" * bool(start) + " ".join(text[start:end]) + "…" * (end < len(text))
    title = passage.title if ref == ids.entry_of(ref) else ""
    work = work_behind(record, ref)
    return Hit(
        id=ref,
        kind=record.kind_name(ref),
        title=collapse(title) or record.label(ref),
        snippet=snippet,
        work=work,
        published=record.work(work).published if work else "",
        marks=marks_shown(record, ref),
    )
