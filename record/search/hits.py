"""A found passage as it is shown: with its work, that work's date, and its marks."""

from collections.abc import Iterable
from typing import NamedTuple

from record.analysis.caveats import FROM_A_RETRACTED_WORK, caveats
from record.analysis.marks import marks
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import WORK
from record.search.passages import BETWEEN_TEXTS, passage_at
from record.search.snippets import snippet, without_markup
from record.text.plain import collapse

# These marks of a work are also shown on all that is read from it.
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
    """The work that something is part of, or is a reading of."""
    if WORK.holds(ref):
        return ids.entry_of(ref)
    return record.work_of(ref)


def marks_shown(record: Snapshot, ref: str) -> list[str]:
    """For something that is shown by itself: its marks, those of its work, and its caveats."""
    shown = list(marks(record, ref))
    work = work_behind(record, ref)
    if work:
        shown += [mark for mark in marks(record, work) if mark in _MARKS_THAT_A_WORK_PASSES_ON]
    shown += [caveat for caveat in caveats(record, ref) if caveat != FROM_A_RETRACTED_WORK]
    return list(dict.fromkeys(shown))


def live_first(record: Snapshot, ranked: Iterable[str], limit: int) -> list[str]:
    """The best few ids. What is withdrawn or superseded comes after all that is still live."""
    live = []
    ended = []
    for ref in ranked:
        if is_live(record, ref):
            live.append(ref)
        else:
            ended.append(ref)
        if len(live) == limit:
            break
    return (live + ended)[:limit]


def hit_at(record: Snapshot, ref: str, terms: tuple[str, ...] = ()) -> Hit:
    """The passage with this id, with a snippet around the terms."""
    passage = passage_at(record, ref)
    is_an_entry = ref == ids.entry_of(ref)
    own_title = collapse(passage.title) if is_an_entry else ""
    work = work_behind(record, ref)
    # Each text is parsed by itself, since one may start with a heading or a list.
    body = BETWEEN_TEXTS.join(map(without_markup, passage.body.split(BETWEEN_TEXTS)))
    return Hit(
        id=ref,
        kind=record.kind_name(ref),
        title=own_title or record.label(ref),
        snippet=snippet(body, terms),
        work=work,
        published=record.work(work).published if work else "",
        marks=marks_shown(record, ref),
    )
