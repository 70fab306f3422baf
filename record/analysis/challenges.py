"""What has been challenged, and by what."""

from collections.abc import Iterator
from dataclasses import dataclass

from record.analysis.authorship import is_unsigned
from record.analysis.standing import challenged_ref, is_live, is_withdrawn, replaced_notes
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.kinds import CLAIM, ROW, WORK
from record.model.outline import ClaimOutline, NoticeOutline, Outline
from record.model.places import DRAFT, Place
from record.model.terms import CHANGES, days_of_corrections, holding, opposed_entries
from record.model.traits import Trait
from record.model.vocabulary import CHALLENGING_KINDS, CHALLENGING_NOTICES

DISPUTE, SUPERSESSION = "dispute", "supersession"
OPPOSING_FIELDS = {"disputes": DISPUTE, "supersedes": SUPERSESSION}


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
    return [outline for outline in record.having(holding, CHANGES) if outline.has_been_ready]


def entries_changed_on(record: Snapshot, day: str) -> list[Outline]:
    return record.having(days_of_corrections, day)


def all_challenges(record: Snapshot) -> list[Challenge]:
    """In order of id."""
    return [one for challenges in standing_challenges.at(record).values() for one in challenges]


@table(list[Challenge], among=(holding, CHANGES))
def standing_challenges(record: Snapshot, entry: str) -> dict[str, list[Challenge]]:
    found = list(challenges_in(record, entry).values())
    return {"": found} if found else {}


@derived
def challenges_in(record: Snapshot, entry: str) -> dict[str, Challenge]:
    """Those that are written in an entry and still stand, in order of id."""
    outline = record.outlines[entry]
    if not outline.has_changes:
        return {}
    if outline.draft:
        return {
            one.id: one
            for one in _corrections(record, outline)
            if one.targets == (f"{entry}.{DRAFT}",)
        }
    corrections = (one for one in _corrections(record, outline) if not is_withdrawn(record, one.id))
    found = [*corrections, *_standing_notices(record, outline), *_disputes(record, outline)]
    found += _supersession(record, outline)
    return {one.id: one for one in sorted(found, key=lambda one: ids.sort_key(one.id))}


@derived
def challenges_ever_in(record: Snapshot, entry: str) -> dict[str, Challenge]:
    """With those that have been lifted, and with every target that each has had."""
    outline = record.outlines[entry]
    if not outline.has_changes or not outline.has_been_ready:
        return {}
    found = (
        *_corrections(record, outline),
        *_notices(outline),
        *_oppositions_ever(record, outline),
    )
    return {one.id: one for one in found}


def against(record: Snapshot, ref: str) -> list[Challenge]:
    """The disputes of a claim, or the retractions and concerns of a work."""
    return opposition(record, ids.entry_of(ref)).get(ref, [])


@derived
def opposition(record: Snapshot, entry: str) -> dict[str, list[Challenge]]:
    """What stands against each thing in an entry."""
    opponents = sorted(
        (one.id for one in record.naming(opposed_entries, entry)), key=record.path_of, reverse=True
    )
    disputes = [
        one
        for name in opponents
        for one in challenges_in(record, name).values()
        if one.kind == DISPUTE
    ]
    notices = [
        one for one in challenges_in(record, entry).values() if one.kind in CHALLENGING_NOTICES
    ]
    found: dict[str, list[Challenge]] = {}
    for challenge in (*notices, *disputes):
        for target in (one for one in challenge.targets if ids.entry_of(one) == entry):
            found.setdefault(target, []).append(challenge)
    return found


def _corrections(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    for name, correction in outline.corrections():
        ref, place = f"{outline.id}.{name}", correction.place
        if place is None or correction.kind not in CHALLENGING_KINDS:
            continue
        if _can_be_challenged(record, outline.id, place):
            raiser = ids.entry_of(record.resolve(correction.source) or "")
            restates = (
                ROW.names(outline.id)
                and place.field == "statement"
                and correction.kind != "withdrawal"
            )
            target = challenged_ref(outline.id, place)
            yield Challenge(ref, correction.kind, correction.date, (target,), raiser, restates)


def _can_be_challenged(record: Snapshot, entry: str, place: Place) -> bool:
    spec = record.registry.spec_of(entry, place)
    return (
        spec.has(Trait.CHALLENGES)
        if spec and spec.has(Trait.DECLARED)
        else not _is_fact_of_a_work(entry, place)
    )


def _is_fact_of_a_work(entry: str, place: Place) -> bool:
    """A mended title or page range changes nothing that the work says."""
    return WORK.names(entry) and bool(place.field) and not place.name


def _notices(outline: Outline) -> Iterator[Challenge]:
    for name, notice in outline.each(NoticeOutline):
        if notice.kind in CHALLENGING_NOTICES:
            yield Challenge(f"{outline.id}.{name}", notice.kind, notice.date, (outline.id,))


def _standing_notices(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    held = {
        name: one
        for name, one in outline.each(NoticeOutline)
        if not is_withdrawn(record, f"{outline.id}.{name}")
    }
    reinstatements = [pair for pair in held.items() if pair[1].kind == "reinstatement"]
    reinstatements = [
        pair for pair in reinstatements if not is_unsigned(record, f"{outline.id}.{pair[0]}")
    ]

    def is_reinstated(name: str) -> bool:
        return held[name].kind == "retraction" and any(
            _follows(later, (name, held[name])) for later in reinstatements
        )

    return (
        one
        for one in _notices(outline)
        if (name := ids.name_of(one.id)) in held and not is_reinstated(name)
    )


def _follows(later: tuple[str, NoticeOutline], earlier: tuple[str, NoticeOutline]) -> bool:
    """By the publisher's dates, as far as both are known, and then in the order of filing."""
    precision = min(len(notice.issued or notice.date) for _, notice in (later, earlier))

    def order(name: str, notice: NoticeOutline) -> tuple[str, str, int]:
        return (notice.issued or notice.date)[:precision], notice.date, ids.item_number(name)

    return order(*later) > order(*earlier)


def _disputes(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    for name, claim in outline.each(ClaimOutline):
        ref = f"{outline.id}.{name}"
        disputed = tuple(
            one for one in record.resolve_all(claim.disputes) if CLAIM.names(one) and one != ref
        )
        if disputed and is_live(record, ref):
            yield Challenge(
                ref, DISPUTE, _opposing_since(outline, name, "disputes"), disputed, outline.id
            )


def _supersession(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    if replaced := replaced_notes(record, outline.id):
        yield Challenge(
            outline.id,
            SUPERSESSION,
            _opposing_since(outline, "", "supersedes"),
            replaced,
            outline.id,
        )


def _oppositions_ever(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    named: dict[tuple[str, str], list[str]] = {}
    for name, held, _ in outline.ever_held():
        links = record.registry.links_of(outline.id, name)
        for field in (one for one in held if links[one].opposes):
            named.setdefault((name, field), []).extend(held[field])
    for (name, field), refs in named.items():
        if targets := tuple(record.resolve_all(refs)):
            day = _opposing_since(outline, name, field)
            yield Challenge(
                ids.within(outline.id, name), OPPOSING_FIELDS[field], day, targets, outline.id
            )


def _opposing_since(outline: Outline, name: str, field: str) -> str:
    """The day of writing, or the later one on which the link was first added or the draft finished."""
    days = [outline.items[name].date if name else outline.date]
    corrections = [one for _, one in outline.corrections()]
    first = next(
        (one for one in corrections if one.place == Place(name, field) and one.former), None
    )
    days += [first.date] if first and not first.former[field] else []
    days += [one.date for one in corrections if one.place == DRAFT][:1]
    return max(days)
