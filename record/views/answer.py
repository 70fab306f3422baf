"""A row's answer in plain sentences. It is decided here once, for every format, and needs no file to be read."""

from collections.abc import Iterable, Iterator

from record.analysis.challenges import challenges_in
from record.analysis.dependencies import contents, rests_on
from record.analysis.evidence import BearingLink, depth_read, live_bearings
from record.analysis.marks import marks
from record.analysis.staleness import challenges_reaching, stale_by_entry
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import wholly_later
from record.model.outline import ClaimOutline
from record.model.vocabulary import READ_DEPTHS, STRENGTHS
from record.rules.allowances import is_reported
from record.rules.audit import audit_row
from record.rules.stale import what_happened
from record.text.plain import bracketed, count
from record.views.contract import (
    AnswerView,
    ChartLineView,
    ChartView,
    ColumnView,
    PartAnswerView,
    Phrase,
    Sentence,
)

_NAMED = 4
_HOW_READ = {
    "full": "read in full",
    "partial": "read in part",
    "skim": "only skimmed",
    "abstract": "known only from its abstract",
}
Piece = str | Phrase | list[Phrase]


def answer_view(record: Snapshot, row: str, chart: ChartView) -> AnswerView:
    evidence: dict[str, list[BearingLink]] = {}
    for bearing in live_bearings(record, row):
        for part in bearing.on:
            evidence.setdefault(part, []).append(bearing)
    parts = [
        _part(record, chart, index, evidence.get(column["id"], []))
        for index, column in enumerate(chart["parts"])
    ]
    conflicts = [
        one
        for one in audit_row(record, row)
        if one.rule == "verdict-conflict" and is_reported(record, one)
    ]
    again = [
        _said("The evidence disagrees with the verdict on ", _ref(one.id), ".") for one in conflicts
    ]
    again += _stale(record, row)
    return AnswerView(
        parts=parts, left=_left(row, chart["parts"]), again=again, disagrees=bool(conflicts)
    )


def _part(
    record: Snapshot, chart: ChartView, index: int, bearings: list[BearingLink]
) -> PartAnswerView:
    column, lines = chart["parts"][index], chart["works"]
    looked_at = [
        line for line in lines if line["cells"][index]["roles"] or line["cells"][index]["cited"]
    ]
    read = [
        line for line in looked_at if line["depth"] in READ_DEPTHS or line["cells"][index]["roles"]
    ]
    brief: list[Piece]
    more: list[Piece]
    if column["first"]:
        rivals = _unread_rivals(record, column, lines)
        brief = [
            "first among the works read: " if rivals else "first in ",
            _works(record, column["first"], "or"),
        ]
        more = [
            " Their dates do not tell which came first." * bool(column["first"][1:]),
            *_how_sure(record, column, bearings),
            *_later_owners(record, column),
            *_unread(record, rivals, column["first"][0]),
        ]
    else:
        brief = [
            f"not established: none found in {count(len(read), 'work')} read"
            if read
            else "not looked into"
        ]
        more = list(_unread(record, [line["id"] for line in looked_at if line not in read], ""))
    for role, verb in (
        ("precedes", "Earlier or partial forms are in "),
        ("contradicts", "It is contradicted by "),
    ):
        if works := [line["id"] for line in lines if role in line["cells"][index]["roles"]]:
            more += [f" {verb}", _works(record, works), "."]
    opening = str(brief[0])
    return PartAnswerView(
        id=column["id"],
        name=column["name"],
        verdict=column["verdict"],
        marks=marks(record, column["id"]),
        brief=_said(*brief),
        full=_said(opening[0].upper() + opening[1:], *brief[1:], ".", *more),
    )


def _unread_rivals(record: Snapshot, column: ColumnView, lines: list[ChartLineView]) -> list[str]:
    """Works that the row cites, that nobody has read, and that are not known to come later."""
    earliest = record.work(column["first"][0]).published
    unread = (line for line in lines if line["cited"] and line["depth"] not in READ_DEPTHS)
    return [
        one["id"]
        for one in unread
        if one["id"] not in column["owners"] and not wholly_later(one["published"], earliest)
    ]


def _later_owners(record: Snapshot, column: ColumnView) -> Iterator[Piece]:
    if later := [work for work in column["owners"] if work not in column["first"]]:
        yield from (" Later also in ", _works(record, later), ".")


def _how_sure(record: Snapshot, column: ColumnView, bearings: list[BearingLink]) -> Iterator[Piece]:
    owning = [one for one in bearings if one.role == "owns" and one.work in column["first"]]
    grounds = (
        inner
        for one in owning
        for ground in rests_on(record, one.id)
        for inner in contents(record, ground)
    )
    strengths = [
        claim.strength
        for ref in grounds
        if isinstance(claim := record.item(ref), ClaimOutline) and claim.strength
    ]
    depths = dict.fromkeys(
        _HOW_READ.get(depth_read(record, work), "unread") for work in column["first"]
    )
    best = min(strengths, key=STRENGTHS.index, default="")
    backing = (
        f"rests on {count(len(strengths), 'claim')}, {'at best ' * (len(set(strengths)) > 1)}graded {best}"
        if best
        else "rests on no claim"
    )
    yield f" {'They were' if column['first'][1:] else 'It was'} {' or '.join(depths)}, and the finding {backing}."


def _unread(record: Snapshot, works: list[str], first: str) -> Iterator[Piece]:
    if works:
        is_earlier = first and all(
            wholly_later(record.work(first).published, record.work(one).published) for one in works
        )
        when = "" if not first else ", and earlier" if is_earlier else ", and may be earlier"
        yield from (
            " ",
            _works(record, works),
            f" {'are' if works[1:] else 'is'} cited but unread{when}.",
        )


def _left(row: str, columns: list[ColumnView]) -> Sentence:
    unowned = [
        one for one in columns if not one["owners"] and one["verdict"] not in ("known", "refuted")
    ]
    if not unowned:
        return _said(
            "Nothing is left that is new: every part has an owner, or is held known or refuted."
        )
    if unowned[0]["id"] == row:
        return _said("No owner has been found, so the idea may be new.")
    return _said(
        "Left with no owner found, and so possibly new: ",
        _joined([_ref(one["id"], one["name"]) for one in unowned]),
        ".",
    )


def _stale(record: Snapshot, row: str) -> Iterator[Sentence]:
    for name in challenges_reaching(record, row):
        challenge = challenges_in(record, ids.entry_of(name))[name]
        targets = map(_ref, challenge.targets)
        source = record.label(challenge.targets[0])
        parts = [
            _ref(ref, ids.name_of(ref) or "the row") for ref in stale_by_entry(record, name)[row]
        ]
        event = (
            f"{f' ({source})' * bool(source)} {what_happened(challenge)} on {challenge.date}, in "
        )
        yield _said(
            _joined(targets),
            event,
            _ref(name),
            ". Look again at ",
            _joined(parts[:-1] or parts),
            ".",
        )


def _ref(ref: str, text: str = "") -> Phrase:
    return Phrase(text=text or ref, ref=ref, work=False, marks=[])


def _works(record: Snapshot, works: list[str], last: str = "and") -> list[Phrase]:
    """Marked wherever they are named."""

    def named(work: str) -> Phrase:
        label, flags = (
            record.label(work),
            [mark for mark in marks(record, work) if mark != "unchecked"],
        )
        return Phrase(text=f"{label} ({work})" if label else work, ref=work, work=True, marks=flags)

    return _joined(map(named, works), last)


def _joined(phrases: Iterable[Phrase], last: str = "and") -> list[Phrase]:
    shown = list(phrases)
    if shown[_NAMED + 1 :]:
        shown[_NAMED:] = [_words(f"{len(shown) - _NAMED:,} more")]
    joints = [*[", "] * (len(shown) - 2), f" {last} ", ""][-len(shown) :]
    return [
        one
        for phrase, joint in zip(shown, joints, strict=True)
        for one in (phrase, _words(joint))
        if one["text"]
    ]


def _words(text: str) -> Phrase:
    return Phrase(text=text, ref=None, work=False, marks=[])


def _said(*pieces: Piece) -> Sentence:
    phrases = [
        one
        for piece in filter(None, pieces)
        for one in (
            piece
            if isinstance(piece, list)
            else [_words(piece) if isinstance(piece, str) else piece]
        )
    ]
    text = "".join(one["text"] + bracketed(one["marks"]) for one in phrases)
    return Sentence(text=text, phrases=phrases)
