"""The map audit: the owner's verdicts set against the readings."""

from collections.abc import Iterator

from record.analysis.evidence import (
    BearingLink,
    bearings_on,
    cites,
    depth_read,
    live_bearings,
    live_parts,
    own_cites,
    verdict_of,
    works_of,
)
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.findings import with_command
from record.model.kinds import ROW
from record.model.outline import Outline
from record.model.terms import DAMAGE, audited_with, holding, touched_by_damage
from record.model.vocabulary import PRIOR_ART_ROLES, READ_DEPTHS
from record.rules.fault import Fault
from record.text.plain import listing

_NEW = ("novel", "narrow")


def damaged_files(record: Snapshot) -> list[Outline]:
    return [outline for _, outline in record.files_having(holding, DAMAGE)]


def is_unauditable(record: Snapshot, row: str) -> bool:
    """Its evidence may lie in a file that could not be read, or behind a broken link."""
    if not ROW.names(row):
        return False
    return any(not bearing.work for bearing in bearings_on(record, row)) or any(
        _is_touched_by_damage(record, entry) for entry in (row, *works_of(record, row))
    )


def _is_touched_by_damage(record: Snapshot, entry: str) -> bool:
    names = (entry, *record.outlines[entry].aliases)
    return any(
        name in _touched_by_repeated_ids(record) or record.files_having(touched_by_damage, name)
        for name in names
    )


@derived
def _touched_by_repeated_ids(record: Snapshot) -> set[str]:
    return {name for source in record.shadowed() for name in audited_with(source.outline)}


@derived
def audit_row(record: Snapshot, row: str) -> list[Fault]:
    return list(_audit(record, row))


def _audit(record: Snapshot, row: str) -> Iterator[Fault]:
    if is_unauditable(record, row) or not is_evidence(record, row):
        return
    evidence: dict[str, list[BearingLink]] = {part: [] for part in live_parts(record, row)}
    for bearing in live_bearings(record, row):
        for part in bearing.on:
            evidence.get(part, []).append(bearing)
    yield from _unread(record, row)
    for part, bearings in evidence.items():
        yield from _citations(record, part, bearings)
        yield from _part_verdict(record, part, bearings)
    if row not in evidence:
        yield from _row_verdict(record, row, evidence)
    elif verdict_of(record, row) == "synthesis":
        yield from _synthesis(row, evidence)


def _works(bearings: list[BearingLink], *roles: str) -> dict[str, BearingLink]:
    return {bearing.work: bearing for bearing in bearings if bearing.work and bearing.role in roles}


def _named(record: Snapshot, work: str) -> str:
    return f"{work} ({record.label(work)})" if record.label(work) else work


def _correction(change: str, kind: str, why: str) -> str:
    return f'record correct {change} --kind {kind} --why "{why}"'


def _revisit(cause: str, part: str, verdict: str) -> str:
    return with_command(cause, _correction(f"{part}.verdict --now {verdict}", "update", "…"))


def _unread(record: Snapshot, row: str) -> Iterator[Fault]:
    first_citer = {
        work: part
        for part in reversed([row, *live_parts(record, row)])
        for work in own_cites(record, part)
    }
    for work in cites(record, row):
        if (depth := depth_read(record, work)) not in READ_DEPTHS:
            state = f"which was read only at depth {depth}" if depth else "which has no reading"
            message = with_command(
                f"{row} cites {_named(record, work)}, {state}; read it first",
                f"record new note --work {work} --depth full --ready",
            )
            yield Fault(
                "unread-source", first_citer[work], message, subjects=(work,), items=(work,)
            )


def _citations(record: Snapshot, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    cited, own = cites(record, part), own_cites(record, part)
    for work, bearing in _works(bearings, *PRIOR_ART_ROLES).items():
        if work not in cited:
            message = with_command(
                f"{bearing.id} finds that {_named(record, work)} {bearing.role} {part}, which does not cite it",
                _correction(
                    f"{part}.cites --add {work}", "clarification", f"Cited for {bearing.id}."
                ),
            )
            yield Fault(
                "uncited-prior-art",
                part,
                message,
                subjects=(work, bearing.id),
                items=(work, bearing.id),
            )
    for work, bearing in _works(bearings, "absent").items():
        if work in own:
            message = with_command(
                f"{part} cites {_named(record, work)}, but {bearing.id} finds the idea absent from it",
                _correction(
                    f"{part}.cites --remove {work}", "error", f"{bearing.id} finds it absent."
                ),
            )
            yield Fault(
                "misattribution",
                part,
                message,
                subjects=(work, bearing.id),
                items=(work, bearing.id),
            )


def _part_verdict(record: Snapshot, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    verdict, owners, opponents = (
        verdict_of(record, part),
        _works(bearings, "owns"),
        _works(bearings, "contradicts"),
    )
    for works, clashes, finding, fitting in (
        (owners, verdict in _NEW, "already owned by", "known"),
        (opponents, verdict not in ("refuted", "open"), "contradicted by", "refuted"),
    ):
        if works and clashes:
            who = listing(f"{work} (see {bearing.id})" for work, bearing in works.items())
            message = _revisit(f"{part} is held {verdict}, but is {finding} {who}", part, fitting)
            yield Fault(
                "verdict-conflict", part, message, subjects=tuple(works), items=tuple(works)
            )
    if verdict == "known" and not owners:
        message = _revisit(
            f"{part} is held known, but no reading finds an owner; file one that does, or reopen it",
            part,
            "open",
        )
        yield Fault("unsupported-verdict", part, message)


def _row_verdict(
    record: Snapshot, row: str, evidence: dict[str, list[BearingLink]]
) -> Iterator[Fault]:
    verdict = verdict_of(record, row)
    settled = (
        _works(found, "owns") or verdict_of(record, part) in ("known", "refuted")
        for part, found in evidence.items()
    )
    if verdict in _NEW and all(settled):
        cause = f"{row} is held {verdict}, but nothing new survives: every part is owned, known or refuted"
        message = _revisit(cause, row, "open")
        yield Fault("verdict-conflict", row, message, items=tuple(evidence))
    elif verdict == "synthesis":
        yield from _synthesis(row, evidence)


def _synthesis(row: str, evidence: dict[str, list[BearingLink]]) -> Iterator[Fault]:
    owners = set.intersection(*(set(_works(bearings, "owns")) for bearings in evidence.values()))
    if whole := tuple(sorted(owners, key=ids.sort_key)):
        message = _revisit(
            f"{row} is held a synthesis, but {listing(whole)} alone owns every part", row, "known"
        )
        yield Fault("verdict-conflict", row, message, subjects=whole, items=whole)
