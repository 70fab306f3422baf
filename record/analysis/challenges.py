"""What has been challenged, and by what."""

from collections.abc import Iterator
from dataclasses import dataclass

from record.analysis.standing import challenged_ref, is_live, is_withdrawn, opposed_entries, replaced_notes
from record.model import ids
from record.model.kinds import CLAIM, ROW, WORK
from record.model.outline import ClaimOutline, NoticeOutline, Outline
from record.model.places import Place
from record.model.vocabulary import CHALLENGING_KINDS
from record.workspace.snapshot import Snapshot, derived

DISPUTE, SUPERSESSION = "dispute", "supersession"
_CHALLENGING_NOTICES = ("retraction", "concern")


@dataclass(frozen=True)
class Challenge:
    id: str
    # A correction's or a notice's kind, dispute, or supersession.
    kind: str
    date: str
    targets: tuple[str, ...]
    # The entry that raised it.
    raiser: str = ""
    # It changed the statement of a row or part.
    restates: bool = False


def challenge_named(record: Snapshot, name: str) -> Challenge | None:
    return challenges_in(record, ids.entry_of(name)).get(name)


def entries_with_changes(record: Snapshot) -> list[Outline]:
    return [outline for outline in record.having(_has_changes, "") if not outline.draft]


def all_challenges(record: Snapshot) -> list[Challenge]:
    """In order of id."""
    return [one for outline in entries_with_changes(record) for one in challenges_in(record, outline.id).values()]


@derived
def challenges_in(record: Snapshot, entry: str) -> dict[str, Challenge]:
    """Those that are written in an entry and still stand, in order of id."""
    outline = record.outlines[entry]
    if outline.draft or not outline.has_changes:
        return {}
    found = (one for kind in (_corrections, _notices, _disputes, _supersession) for one in kind(record, outline))
    return {one.id: one for one in sorted(found, key=lambda one: ids.sort_key(one.id))}


def against(record: Snapshot, ref: str) -> list[Challenge]:
    """The disputes of a claim, or the retractions and concerns of a work."""
    return opposition(record, ids.entry_of(ref)).get(ref, [])


@derived
def opposition(record: Snapshot, entry: str) -> dict[str, list[Challenge]]:
    """What stands against each thing in an entry."""
    opponents = sorted((one.id for one in record.naming(opposed_entries, entry)), key=record.path_of, reverse=True)
    disputes = [one for name in opponents for one in challenges_in(record, name).values() if one.kind == DISPUTE]
    notices = [one for one in challenges_in(record, entry).values() if one.kind in _CHALLENGING_NOTICES]
    found: dict[str, list[Challenge]] = {}
    for challenge in (*notices, *disputes):
        for target in (one for one in challenge.targets if ids.entry_of(one) == entry):
            found.setdefault(target, []).append(challenge)
    return found


def _has_changes(outline: Outline) -> tuple[str, ...]:
    return ("",) if outline.has_changes else ()


def _corrections(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    for name, correction in outline.corrections():
        ref, place = f"{outline.id}.{name}", correction.place
        if place is None or correction.kind not in CHALLENGING_KINDS or is_withdrawn(record, ref):
            continue
        if not _is_fact_of_a_work(outline.id, place):
            raiser = ids.entry_of(record.resolve(correction.source) or "")
            restates = ROW.names(outline.id) and place.field == "statement" and correction.kind != "withdrawal"
            target = challenged_ref(outline.id, place)
            yield Challenge(ref, correction.kind, correction.date, (target,), raiser, restates)


def _is_fact_of_a_work(entry: str, place: Place) -> bool:
    """A mended title or page range changes nothing that the work says."""
    return WORK.names(entry) and bool(place.field) and not place.name


def _notices(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    notices = [pair for pair in outline.each(NoticeOutline) if not is_withdrawn(record, f"{outline.id}.{pair[0]}")]
    reinstatements = [pair for pair in notices if pair[1].kind == "reinstatement"]
    for name, notice in notices:
        lifted = notice.kind == "retraction" and any(_follows(later, (name, notice)) for later in reinstatements)
        if notice.kind in _CHALLENGING_NOTICES and not lifted:
            yield Challenge(f"{outline.id}.{name}", notice.kind, notice.date, (outline.id,))


def _follows(later: tuple[str, NoticeOutline], earlier: tuple[str, NoticeOutline]) -> bool:
    """By the publisher's dates, as far as both are known, and then in the order of filing."""
    precision = min(len(notice.issued or notice.date) for _, notice in (later, earlier))

    def order(name: str, notice: NoticeOutline) -> tuple[str, str, int]:
        return (notice.issued or notice.date)[:precision], notice.date, ids.item_number(name)

    return order(*later) > order(*earlier)


def _disputes(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    for name, claim in outline.each(ClaimOutline):
        ref = f"{outline.id}.{name}"
        disputed = tuple(one for one in record.resolve_all(claim.disputes) if CLAIM.names(one) and one != ref)
        if disputed and is_live(record, ref):
            yield Challenge(ref, DISPUTE, claim.date, disputed, outline.id)


def _supersession(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    if replaced := replaced_notes(record, outline.id):
        yield Challenge(outline.id, SUPERSESSION, outline.date, replaced, outline.id)
