"""What has been challenged, and by what: a correction, a notice, or a challenging link."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_unsigned
from record.analysis.standing import challenged_ref, is_withdrawn, standing_targets
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.challenges import ERROR, RAISED_BY_CORRECTION, RAISED_BY_NOTICE, WITHDRAWAL
from record.model.kinds import CORRECTION, ROW, WORK
from record.model.outline import NoticeOutline, Outline
from record.model.places import DRAFT, Place
from record.model.terms import CHANGES, challenged_entries, days_of_corrections, holding
from record.model.traits import ChallengeKind, Trait
from record.text.plain import listing


class Charge(NamedTuple):
    """What a challenge says against some of its targets."""

    kind: ChallengeKind
    targets: tuple[str, ...]


class Challenge(NamedTuple):
    # The id of the correction, the notice, or the holder of the link.
    id: str
    date: str
    # There are several only where one holder fills in several challenging links.
    charges: tuple[Charge, ...]
    # The entry that raised it: the link's own entry, or that of the correction's source.
    raiser: str = ""
    # It changed the statement of a row or part.
    restates: bool = False

    @property
    def kind(self) -> str:
        """Its name in a history, such as "error" or "dispute"."""
        return self.charges[0].kind.name

    @property
    def outcome(self) -> str:
        """What has happened to its target, such as "was found wrong"."""
        return self.charges[0].kind.outcome

    @property
    def targets(self) -> tuple[str, ...]:
        if len(self.charges) == 1:
            return self.charges[0].targets
        targets: list[str] = []
        for charge in self.charges:
            targets += charge.targets
        return tuple(dict.fromkeys(targets))

    @property
    def rewrites(self) -> bool:
        """Whether it changed its target's text, as an error or an update does."""
        return self.charges[0].kind.rewrites

    @property
    def ends(self) -> bool:
        """Whether it takes its targets out of the evidence, by withdrawing or replacing them."""
        return all(kind == WITHDRAWAL or kind.replaces for kind, _ in self.charges)

    def is_an_error_in(self, ref: str) -> bool:
        return self.charges[0].kind == ERROR and ref in self.targets

    def describe(self) -> str:
        """What has happened to its targets, such as `NOTE-4.C1 was found wrong`."""
        clauses = [f"{listing(targets)} {kind.outcome}" for kind, targets in self.charges]
        return " and ".join(clauses)

    def sentence(self) -> str:
        """What a link's holder does to its targets, such as `NOTE-2 replaces NOTE-1.`"""
        clauses = [f"{kind.verb} {', '.join(targets)}" for kind, targets in self.charges]
        return f"{self.id} {' and '.join(clauses)}."


def challenge_named(record: Snapshot, name: str) -> Challenge | None:
    """The challenge that is known by this id, if there is one and it still stands."""
    return challenges_in(record, ids.entry_of(name)).get(name)


def entries_with_changes(record: Snapshot) -> list[Outline]:
    """The entries that hold a correction, a notice or a challenging link, but for mere drafts."""
    return [outline for outline in record.having(holding, CHANGES) if outline.has_been_ready]


def entries_changed_on(record: Snapshot, day: str) -> list[Outline]:
    """The entries that have a correction of this date."""
    return record.having(days_of_corrections, day)


def all_challenges(record: Snapshot) -> list[Challenge]:
    """Every challenge that stands, in order of id."""
    challenges = []
    for of_one_entry in standing_challenges.at(record).values():
        challenges += of_one_entry
    return challenges


@table(list[Challenge], among=(holding, CHANGES))
def standing_challenges(record: Snapshot, entry: str) -> dict[str, list[Challenge]]:
    challenges = list(challenges_in(record, entry).values())
    if not challenges:
        return {}
    return {"": challenges}


@derived
def challenges_in(record: Snapshot, entry: str) -> dict[str, Challenge]:
    """The challenges that are written in an entry and still stand, in order of id."""
    outline = record.outlines[entry]
    if not outline.has_changes:
        return {}
    corrections = _raised_by_corrections(record, outline)
    if outline.draft:
        # Nothing in a draft counts, except the correction that made it a draft again.
        its_draft_flag = (f"{entry}.{DRAFT}",)
        return _by_id(change for change in corrections if change.targets == its_draft_flag)

    challenges = [change for change in corrections if not is_withdrawn(record, change.id)]
    for notice in _raised_by_notices(outline):
        if _notice_stands(record, notice.id):
            challenges.append(notice)
    challenges += _raised_by_links(record, outline, only_standing=True)
    challenges.sort(key=lambda challenge: ids.sort_key(challenge.id))
    return _by_id(challenges)


@derived
def challenges_ever_in(record: Snapshot, entry: str) -> dict[str, Challenge]:
    """The challenges written in an entry, lifted or not, with every target that each has had."""
    outline = record.outlines[entry]
    if not outline.has_changes or not outline.has_been_ready:
        return {}
    challenges = list(_raised_by_corrections(record, outline))
    challenges += _raised_by_notices(outline)
    challenges += _raised_by_links(record, outline, only_standing=False)
    return _by_id(challenges)


def against(record: Snapshot, ref: str) -> list[Challenge]:
    """The notices and links that stand against it, such as a retraction or a dispute."""
    return opposition(record, ids.entry_of(ref)).get(ref, [])


@derived
def opposition(record: Snapshot, entry: str) -> dict[str, list[Challenge]]:
    """The notices and links that stand against each thing in an entry.

    Corrections and replacements are left out, since readers are told of those in other ways.
    """
    own = challenges_in(record, entry).values()
    challenges = [challenge for challenge in own if challenge.kind in RAISED_BY_NOTICE]
    challengers = [outline.id for outline in record.naming(challenged_entries, entry)]
    for challenger in sorted(challengers, key=record.path_of, reverse=True):
        for challenge in challenges_in(record, challenger).values():
            if not CORRECTION.names(challenge.id) and challenge not in challenges:
                challenges.append(challenge)

    by_target: dict[str, list[Challenge]] = {}
    for challenge in challenges:
        for target in _opposed_by(challenge):
            if ids.entry_of(target) == entry:
                by_target.setdefault(target, []).append(challenge)
    return by_target


def _opposed_by(challenge: Challenge) -> list[str]:
    opposed: list[str] = []
    for kind, targets in challenge.charges:
        if not kind.replaces:
            opposed += targets
    return list(dict.fromkeys(opposed))


def _by_id(challenges: Iterable[Challenge]) -> dict[str, Challenge]:
    return {challenge.id: challenge for challenge in challenges}


def _raised_by_corrections(record: Snapshot, outline: Outline) -> Iterator[Challenge]:
    for name, correction in outline.corrections():
        kind = RAISED_BY_CORRECTION.get(correction.kind)
        place = correction.place
        if kind is None or place is None or not _can_be_challenged(record, outline.id, place):
            continue
        source = record.resolve(correction.source) or ""
        is_of_an_idea = ROW.names(outline.id) and place.field == "statement"
        target = challenged_ref(outline.id, place)
        yield Challenge(
            id=f"{outline.id}.{name}",
            date=correction.date,
            charges=(Charge(kind, (target,)),),
            raiser=ids.entry_of(source),
            restates=is_of_an_idea and kind != WITHDRAWAL,
        )


def _can_be_challenged(record: Snapshot, entry: str, place: Place) -> bool:
    spec = record.registry.spec_of(entry, place)
    if spec and spec.has(Trait.DECLARED):
        return spec.has(Trait.CHALLENGES)
    return not _is_detail_of_a_work(entry, place)


def _is_detail_of_a_work(entry: str, place: Place) -> bool:
    """A mended title or page range changes nothing that the work says."""
    return WORK.names(entry) and bool(place.field) and not place.name


def _raised_by_notices(outline: Outline) -> Iterator[Challenge]:
    for name, notice in outline.items_of_type(NoticeOutline):
        kind = RAISED_BY_NOTICE.get(notice.kind)
        if kind:
            charge = Charge(kind, (outline.id,))
            yield Challenge(f"{outline.id}.{name}", notice.date, (charge,))


def _notice_stands(record: Snapshot, ref: str) -> bool:
    """A notice is lifted by its withdrawal, and a retraction also by a later reinstatement."""
    if is_withdrawn(record, ref):
        return False
    work, _, name = ref.partition(".")
    notices = dict(record.outlines[work].items_of_type(NoticeOutline))
    if notices[name].kind != "retraction":
        return True
    for other_name, other in notices.items():
        other_ref = f"{work}.{other_name}"
        if other.kind != "reinstatement" or not _follows(notices, other_name, name):
            continue
        if not is_withdrawn(record, other_ref) and not is_unsigned(record, other_ref):
            return False
    return True


def _follows(notices: dict[str, NoticeOutline], later: str, earlier: str) -> bool:
    """Compare by the publisher's dates, as far as both are known, and then by order of filing."""
    issued = {name: notices[name].issued or notices[name].date for name in (later, earlier)}
    precision = min(map(len, issued.values()))

    def order(name: str) -> tuple[str, str, int]:
        return issued[name][:precision], notices[name].date, ids.item_number(name)

    return order(later) > order(earlier)


def _raised_by_links(
    record: Snapshot, outline: Outline, *, only_standing: bool
) -> Iterator[Challenge]:
    """One challenge for each holder of challenging links, be it the entry or an item."""
    for item, named in _ever_named_by_challenging_links(record, outline).items():
        holder = ids.within(outline.id, item)
        charges = []
        days = []
        for (field, kind), refs in named.items():
            if only_standing:
                targets = standing_targets(record, holder, field)
            else:
                targets = record.resolve_all(refs)
            if targets:
                charges.append(Charge(kind, tuple(targets)))
                days.append(_challenging_since(outline, Place(item, field)))
        if charges:
            yield Challenge(holder, min(days), tuple(charges), raiser=outline.id)


def _ever_named_by_challenging_links(
    record: Snapshot, outline: Outline
) -> dict[str, dict[tuple[str, ChallengeKind], list[str]]]:
    """By item, and then by field and the kind that it raises."""
    named: dict[str, dict[tuple[str, ChallengeKind], list[str]]] = {}
    if not outline.challenged_entries:
        return named
    for item, references, _ in outline.ever_held():
        links = record.registry.links_of(outline.id, item)
        for field, refs in references.items():
            kind = links[field].challenge
            if kind:
                by_field = named.setdefault(item, {})
                by_field.setdefault((field, kind), []).extend(refs)
    return named


def _challenging_since(outline: Outline, link: Place) -> str:
    """The day its holder was written, or a later one when it was filled in or the draft ended."""
    holder = outline.items.get(link.name) or outline
    days = [holder.date, outline.finished_on]
    corrections = [correction for _, correction in outline.corrections()]

    of_the_link = [change for change in corrections if change.place == link and change.former]
    if of_the_link and not of_the_link[0].former[link.field]:
        days.append(of_the_link[0].date)
    return max(days)
