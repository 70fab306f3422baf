"""The map audit: the owner's verdicts set against the readings."""

from collections.abc import Iterator

from record.analysis.dependencies import BearingLink, Dependencies, dependencies_of
from record.checks.fault import Fault
from record.loading.record import Record, per_record
from record.model import ids
from record.model.text import listing
from record.model.vocabulary import PRIOR_ART_ROLES, READ_DEPTHS

_NEW = ("novel", "narrow")


@per_record
def unauditable(record: Record) -> set[str]:
    """Rows whose evidence may lie in a file that could not be read, or behind a broken link."""
    dependencies = dependencies_of(record)
    touched = set[str]()
    for source in record.sources:
        outline = source.outline
        if outline.damaged or (outline.id and record.outlines[outline.id] is not outline):
            rows = [ids.entry_of(ref) for _, bearing in outline.lettered("B") for ref in bearing.links]
            named = [*outline.touches, *outline.links.get("work", ()), *rows] if outline.id[:3] != "LIT" else []
            touched.update(record.resolve_all([outline.id, *named]))
    return {
        row.id
        for row in record.of_kind("row")
        if (touched and touched.intersection([row.id, *dependencies.works(row.id)]))
        or any(not bearing.work for bearing in dependencies.bearings.get(row.id, ()))
    }


def audit(record: Record) -> Iterator[Fault]:
    for row in record.of_kind("row"):
        yield from audit_row(record, row.id)


def audit_row(record: Record, row: str) -> Iterator[Fault]:
    dependencies = dependencies_of(record)
    if row in unauditable(record) or not dependencies.standing.is_evidence(row):
        return
    evidence: dict[str, list[BearingLink]] = {part: [] for part in dependencies.parts(row)}
    for bearing in dependencies.evidence(row):
        for part in bearing.on:
            evidence.get(part, []).append(bearing)
    yield from _unread(dependencies, row)
    for part, bearings in evidence.items():
        yield from _citations(dependencies, part, bearings)
        yield from _part_verdict(record, part, bearings)
    if row not in evidence:
        yield from _row_verdict(record, row, evidence)
    elif record.outlines[row].word == "synthesis":
        yield from _synthesis(row, evidence)


def _verdict(record: Record, part: str) -> str:
    return (record.item(part) or record.outlines[part]).word


def _works(bearings: list[BearingLink], *roles: str) -> dict[str, BearingLink]:
    return {bearing.work: bearing for bearing in bearings if bearing.work and bearing.role in roles}


def _named(record: Record, work: str) -> str:
    return f"{work} ({record.label(work)})" if record.label(work) else work


def _unread(dependencies: Dependencies, row: str) -> Iterator[Fault]:
    first_citer = {
        work: part for part in reversed([row, *dependencies.parts(row)]) for work in dependencies.own_cites(part)
    }
    for work in dependencies.cites(row):
        if (depth := dependencies.depth(work)) not in READ_DEPTHS:
            state = f"which was read only at depth {depth}" if depth else "which has no reading"
            message = f"{row} cites {_named(dependencies.record, work)}, {state}; read it and file a note"
            yield Fault("unread-source", first_citer[work], message, subjects=(work,), items=(work,))


def _citations(dependencies: Dependencies, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    record, cited, own = dependencies.record, dependencies.cites(part), dependencies.own_cites(part)
    for work, bearing in _works(bearings, *PRIOR_ART_ROLES).items():
        if work not in cited:
            message = (
                f"{bearing.id} finds that {_named(record, work)} {bearing.role} {part}, which does not cite it; "
                f"add {work} to its `cites`"
            )
            yield Fault("uncited-prior-art", part, message, subjects=(work, bearing.id), items=(work, bearing.id))
    for work, bearing in _works(bearings, "absent").items():
        if work in own:
            message = (
                f"{part} cites {_named(record, work)}, but {bearing.id} finds the idea absent from it; "
                "cite the work that has it"
            )
            yield Fault("misattribution", part, message, subjects=(work, bearing.id), items=(work, bearing.id))


def _part_verdict(record: Record, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    verdict, owners, opponents = _verdict(record, part), _works(bearings, "owns"), _works(bearings, "contradicts")
    for works, clashes, finding in (
        (owners, verdict in _NEW, "already owned by"),
        (opponents, verdict not in ("refuted", "open"), "contradicted by"),
    ):
        if works and clashes:
            who = listing(f"{work} (see {bearing.id})" for work, bearing in works.items())
            message = f"{part} is held {verdict}, but is {finding} {who}; revisit the verdict"
            yield Fault("verdict-conflict", part, message, subjects=tuple(works), items=tuple(works))
    if verdict == "known" and not owners:
        message = f"{part} is held known, but no reading finds an owner; add a bearing with `role: owns`"
        yield Fault("unsupported-verdict", part, message)


def _row_verdict(record: Record, row: str, evidence: dict[str, list[BearingLink]]) -> Iterator[Fault]:
    verdict = _verdict(record, row)
    settled = (
        _works(found, "owns") or _verdict(record, part) in ("known", "refuted") for part, found in evidence.items()
    )
    if verdict in _NEW and all(settled):
        message = (
            f"{row} is held {verdict}, but nothing new survives: every part is owned, known or refuted; "
            "revisit the verdict"
        )
        yield Fault("verdict-conflict", row, message, items=tuple(evidence))
    elif verdict == "synthesis":
        yield from _synthesis(row, evidence)


def _synthesis(row: str, evidence: dict[str, list[BearingLink]]) -> Iterator[Fault]:
    owners = set.intersection(*(set(_works(bearings, "owns")) for bearings in evidence.values()))
    if whole := tuple(sorted(owners, key=ids.sort_key)):
        message = f"{row} is held a synthesis, but {listing(whole)} alone owns every part; revisit the verdict"
        yield Fault("verdict-conflict", row, message, subjects=whole, items=whole)
