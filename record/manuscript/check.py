"""A manuscript's citations, set against the map."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from record.analysis.challenges import against
from record.analysis.evidence import cites, depth_read, live_bearings
from record.analysis.standing import is_evidence, is_live
from record.engine.snapshot import Snapshot
from record.manuscript.citations import Spot, citations_in
from record.manuscript.news import news_since
from record.manuscript.signs import Sign
from record.model.findings import Finding, Span, finding_at, in_order
from record.model.kinds import WORK
from record.model.vocabulary import PRIOR_ART_ROLES, READ_DEPTHS
from record.rules.allowances import is_reported
from record.rules.fault import Fault
from record.rules.judging import located
from record.rules.stale import stale_in
from record.text.plain import nearest
from record.views.work import citation_key


def check_manuscript(
    record: Snapshot,
    file: Path,
    rows: list[str],
    unsaved: Mapping[str, str] | None = None,
    since: str = "",
) -> tuple[list[Finding], int]:
    """The findings, and how many keys are cited. Each key is reported where it is first cited."""
    keys = {key: work.id for work in record.works() for key in work.keys}

    def work_called(key: str) -> str | None:
        work = keys.get(key) or record.resolve(key)
        return work if work and WORK.names(work) else None

    def finding(spot: Spot | None, rule: str, ref: str | None, message: str) -> Finding:
        source, line, column, text, _ = spot or Spot(file, 1, 1, "", Sign.KEY)
        path = Path(os.path.relpath(source.resolve(), record.root)).as_posix()
        return finding_at(Span(line, column, line, column + len(text)), rule, ref, path, message)

    first: dict[tuple[str, bool], Spot] = {}
    for spot in citations_in(file, unsaved or {}, lambda key: bool(work_called(key))):
        first.setdefault((spot.text, spot.is_key), spot)
    found, cited = [], dict[str, Spot]()
    for spot in first.values():
        if work := work_called(spot.text) if spot.is_key else None:
            cited.setdefault(work, spot)
        found += [
            finding(spot, rule, work, message)
            for rule, message in _of_citation(record, spot, work, keys)
        ]
    if not any(spot.is_key for spot in first.values()):
        found.append(
            finding(
                None,
                "no-citations",
                None,
                f"no citation was found in {file.name}, so none was checked",
            )
        )
    rows = rows or [row.id for row in record.rows() if is_evidence(record, row.id)]
    if since:
        found += [
            finding(one.spot, "changed-since", one.ref, one.message)
            for one in news_since(record, since, rows, cited)
        ]
    faults = []
    for row in rows:
        faults += [
            *(fault for fault in stale_in(record, row) if is_reported(record, fault)),
            *_uncited(record, row, cited, file),
        ]
    found += (located(record, fault) for fault in dict.fromkeys(faults))
    levels = record.settings.rules
    return in_order([replace(one, severity=levels.get(one.rule, "warning")) for one in found]), sum(
        is_key for _, is_key in first
    )


def _of_citation(
    record: Snapshot, spot: Spot, work: str | None, keys: dict[str, str]
) -> Iterator[tuple[str, str]]:
    if spot.sign is Sign.UNFOLLOWED:
        yield "missing-input", f"{spot.text} cannot be followed, so what it cites is not checked"
    elif not spot.is_key:
        yield "missing-input", f"{spot.text} is not there, so its citations are not checked"
    elif not work:
        spelled = {key.lower(): key for key in keys}
        best = nearest(spot.text, spelled.keys())
        yield (
            "unknown-citation",
            f"no work has the key {spot.text}; "
            + (f"did you mean {spelled[best]}?" if best else "file it"),
        )
    else:
        for challenge in against(record, work):
            state = (
                "is retracted"
                if challenge.kind == "retraction"
                else "is under an expression of concern"
            )
            yield "retracted-citation", f"{spot.text} ({work}) {state}; see {challenge.id}"
        if (depth := depth_read(record, work)) not in READ_DEPTHS:
            state = f"was read only at depth {depth}" if depth else "is unread"
            yield "unread-citation", f"{spot.text} ({work}) {state}; read it and file a note"


def _uncited(record: Snapshot, row: str, cited: Mapping[str, Spot], file: Path) -> Iterator[Fault]:
    reasons = dict.fromkeys(cites(record, row), (row, f"{row} cites it"))
    for bearing in live_bearings(record, row):
        parts = [part for part in bearing.on if is_live(record, part)]
        if bearing.work and bearing.role in PRIOR_ART_ROLES and parts:
            reasons[bearing.work] = parts[0], f"it {bearing.role} {parts[0]} ({bearing.id})"
    for work, (at, reason) in reasons.items():
        if work not in cited:
            message = (
                f"{file.name} does not cite {citation_key(record, work)} ({work}), though {reason}"
            )
            yield Fault("missing-citation", at, message, items=(work,))
