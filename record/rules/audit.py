"""The map audit: each row's verdicts and citations, set against the readings.

A row with no parts is judged as its own only part.
"""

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
from record.model.fixes import REASON, Fix, with_fix
from record.model.kinds import ROW
from record.model.terms import audited_with, touched_by_damage
from record.model.vocabulary import PRIOR_ART_ROLES, READ_DEPTHS
from record.rules import examples
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import CITES_MOSS, MOSS, Example, files, note
from record.rules.fault import Fault
from record.text.plain import listing

# The live bearings on each live part of a row.
Evidence = dict[str, list[BearingLink]]
# The verdicts which say that something in an idea is new.
_VERDICTS_OF_NOVELTY = ("novel", "narrow")


UNREAD_SOURCE = declare(
    Rule(
        name="unread-source",
        number=160,
        summary="A row cites a work with no `partial` or `full` reading.",
        why="The verdict leans on a paper that nobody has checked.",
        example=Example(
            files(MOSS, note(depth="skim"), examples.row("open", CITES_MOSS)),
            wrong="depth: skim",
            right="depth: full",
        ),
    )
)


def _unread_sources(record: Snapshot, row: str) -> Iterator[Fault]:
    first_citer: dict[str, str] = {}
    for citer in (row, *live_parts(record, row)):
        for work in own_cites(record, citer):
            first_citer.setdefault(work, citer)
    for work in cites(record, row):
        depth = depth_read(record, work)
        if depth in READ_DEPTHS:
            continue
        state = f"was read only at depth {depth}" if depth else "has no reading"
        fix = filing_a_reading(work)
        yield Fault(
            UNREAD_SOURCE.name,
            first_citer[work],
            with_fix(f"{row} cites {_labelled(record, work)}, which {state}; read it first", fix),
            subjects=(work,),
            items=(work,),
            fixes=(fix,),
        )


def filing_a_reading(work: str) -> Fix:
    arguments = {"kind": "note", "values": {"work": work, "depth": "full"}, "ready": True}
    return Fix("New", f"File a full reading of {work}", arguments)


UNCITED_PRIOR_ART = declare(
    Rule(
        name="uncited-prior-art",
        number=170,
        summary="A reading finds that a work `owns` or `precedes` a part that does not cite it.",
        why="A referee will know the work, and so does your own record.",
        example=Example(
            files(MOSS, note(examples.bearing("precedes")), examples.row("narrow", "cites: []")),
            wrong="cites: []",
            right=CITES_MOSS,
        ),
    )
)


def _uncited_prior_art(record: Snapshot, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    cited = cites(record, part)
    for work, bearing in _by_work(bearings, *PRIOR_ART_ROLES).items():
        if work in cited:
            continue
        citation = {"target": f"{part}.cites", "add": [work]}
        # The guard usually needs no correction for this, but the message gives what always works.
        plain_fix = Fix("Set", f"Cite {work} in {part}", citation)
        recorded_fix = Fix(
            "Correct",
            f"Cite {work} in {part}, and record that as a clarification",
            {**citation, "kind": "clarification", "why": f"Cited for {bearing.id}."},
        )
        problem = (
            f"{bearing.id} finds that {_labelled(record, work)} {bearing.role} {part}, "
            "which does not cite it"
        )
        yield Fault(
            UNCITED_PRIOR_ART.name,
            part,
            with_fix(problem, recorded_fix),
            subjects=(work, bearing.id),
            items=(work, bearing.id),
            fixes=(plain_fix, recorded_fix),
        )


MISATTRIBUTION = declare(
    Rule(
        name="misattribution",
        number=180,
        summary="A part's own `cites` name a work whose reading finds that part `absent`.",
        why="The citation credits a work with an idea that is not in it.",
        example=Example(
            files(MOSS, note(examples.bearing("absent")), examples.row("open", CITES_MOSS)),
            wrong=CITES_MOSS,
            right="cites: []",
        ),
    )
)


def _misattributions(record: Snapshot, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    cited = own_cites(record, part)
    for work, bearing in _by_work(bearings, "absent").items():
        if work not in cited:
            continue
        arguments = {
            "target": f"{part}.cites",
            "remove": [work],
            "kind": "error",
            "why": f"{bearing.id} finds it absent.",
        }
        fix = Fix("Correct", f"Stop citing {work} in {part}", arguments)
        problem = (
            f"{part} cites {_labelled(record, work)}, "
            f"but {bearing.id} finds the idea absent from it"
        )
        yield Fault(
            MISATTRIBUTION.name,
            part,
            with_fix(problem, fix),
            subjects=(work, bearing.id),
            items=(work, bearing.id),
            fixes=(fix,),
        )


VERDICT_CONFLICT = declare(
    Rule(
        name="verdict-conflict",
        number=190,
        summary="A verdict disagrees with the readings.",
        why="A `novel` or `narrow` part is owned; every part of a `novel` or `narrow` row is "
        "owned, `known` or `refuted`; one work owns every part of a `synthesis` row; or a part is "
        "contradicted and not `refuted` or `open`.",
        example=Example(
            files(MOSS, note(examples.bearing("owns")), examples.row("novel", CITES_MOSS)),
            wrong="verdict: novel",
            right="verdict: known",
        ),
    )
)


def _conflicts_of_part(record: Snapshot, part: str, bearings: list[BearingLink]) -> Iterator[Fault]:
    verdict = verdict_of(record, part)
    owners = _by_work(bearings, "owns")
    if owners and verdict in _VERDICTS_OF_NOVELTY:
        problem = f"{part} is held {verdict}, but is already owned by {_with_bearings(owners)}"
        yield _wrong_verdict(VERDICT_CONFLICT, part, problem, fitting="known", works=tuple(owners))
    opponents = _by_work(bearings, "contradicts")
    if opponents and verdict not in ("refuted", "open"):
        problem = f"{part} is held {verdict}, but is contradicted by {_with_bearings(opponents)}"
        works = tuple(opponents)
        yield _wrong_verdict(VERDICT_CONFLICT, part, problem, fitting="refuted", works=works)


def _nothing_new_survives(record: Snapshot, row: str, evidence: Evidence) -> Iterator[Fault]:
    verdict = verdict_of(record, row)
    has_parts = row not in evidence
    if verdict not in _VERDICTS_OF_NOVELTY or not has_parts:
        return
    for part, bearings in evidence.items():
        if not _by_work(bearings, "owns") and verdict_of(record, part) not in ("known", "refuted"):
            return
    problem = (
        f"{row} is held {verdict}, but nothing new survives: every part is owned, known or refuted"
    )
    fault = _wrong_verdict(VERDICT_CONFLICT, row, problem, fitting="open")
    yield fault._replace(items=tuple(evidence))


def _synthesis_of_one_work(record: Snapshot, row: str, evidence: Evidence) -> Iterator[Fault]:
    if verdict_of(record, row) != "synthesis":
        return
    owners_by_part = [set(_by_work(bearings, "owns")) for bearings in evidence.values()]
    owners_of_all = tuple(sorted(set.intersection(*owners_by_part), key=ids.sort_key))
    if owners_of_all:
        problem = f"{row} is held a synthesis, but {listing(owners_of_all)} alone owns every part"
        yield _wrong_verdict(VERDICT_CONFLICT, row, problem, fitting="known", works=owners_of_all)


UNSUPPORTED_VERDICT = declare(
    Rule(
        name="unsupported-verdict",
        number=200,
        summary="No reading finds an owner for a `known` part.",
        why="An idea may be given away on a memory alone.",
        example=Example(
            files(MOSS, note(examples.bearing("related")), examples.row("known", CITES_MOSS)),
            wrong="role: related",
            right="role: owns",
        ),
    )
)


def _known_without_an_owner(
    record: Snapshot, part: str, bearings: list[BearingLink]
) -> Iterator[Fault]:
    if verdict_of(record, part) == "known" and not _by_work(bearings, "owns"):
        problem = (
            f"{part} is held known, but no reading finds an owner; file one that does, or reopen it"
        )
        yield _wrong_verdict(UNSUPPORTED_VERDICT, part, problem, fitting="open")


@check(
    Scope.ROW,
    UNREAD_SOURCE,
    UNCITED_PRIOR_ART,
    MISATTRIBUTION,
    VERDICT_CONFLICT,
    UNSUPPORTED_VERDICT,
)
@derived
def audit_row(record: Snapshot, row: str) -> list[Fault]:
    """The five rules share one pass, so that a row's page shows their faults part by part."""
    if is_unauditable(record, row) or not is_evidence(record, row):
        return []
    evidence = _evidence_for(record, row)
    faults = list(_unread_sources(record, row))
    for part, bearings in evidence.items():
        faults += _uncited_prior_art(record, part, bearings)
        faults += _misattributions(record, part, bearings)
        faults += _conflicts_of_part(record, part, bearings)
        faults += _known_without_an_owner(record, part, bearings)
    faults += _nothing_new_survives(record, row, evidence)
    faults += _synthesis_of_one_work(record, row, evidence)
    return faults


def is_unauditable(record: Snapshot, row: str) -> bool:
    """The row's evidence may lie in a file that could not be read, or behind a broken link."""
    if not ROW.names(row):
        return False
    if any(not bearing.work for bearing in bearings_on(record, row)):
        return True
    return any(_is_touched_by_damage(record, entry) for entry in (row, *works_of(record, row)))


def _is_touched_by_damage(record: Snapshot, entry: str) -> bool:
    for name in (entry, *record.outlines[entry].aliases):
        if name in _named_in_shadowed_files(record) or record.files_having(touched_by_damage, name):
            return True
    return False


@derived
def _named_in_shadowed_files(record: Snapshot) -> set[str]:
    """The entries whose audit would differ, if the files that repeat an id were counted."""
    names: set[str] = set()
    for source in record.shadowed():
        names.update(audited_with(source.outline))
    return names


def _evidence_for(record: Snapshot, row: str) -> Evidence:
    evidence: Evidence = {part: [] for part in live_parts(record, row)}
    for bearing in live_bearings(record, row):
        for part in bearing.on:
            if part in evidence:
                evidence[part].append(bearing)
    return evidence


def _by_work(bearings: list[BearingLink], *roles: str) -> dict[str, BearingLink]:
    """Each work that has one of these roles, with its last bearing that says so."""
    return {bearing.work: bearing for bearing in bearings if bearing.work and bearing.role in roles}


def _with_bearings(works: dict[str, BearingLink]) -> str:
    return listing(f"{work} (see {bearing.id})" for work, bearing in works.items())


def _labelled(record: Snapshot, work: str) -> str:
    label = record.label(work)
    return f"{work} ({label})" if label else work


def _wrong_verdict(
    rule: Rule, ref: str, problem: str, *, fitting: str, works: tuple[str, ...] = ()
) -> Fault:
    """`fitting` is the verdict that the evidence allows, and `works` are that evidence."""
    fix = Fix(
        "Correct",
        f"Hold {ref} {fitting}",
        {"target": f"{ref}.verdict", "now": fitting, "kind": "update"},
        needs={"why": REASON},
    )
    return Fault(rule.name, ref, with_fix(problem, fix), subjects=works, items=works, fixes=(fix,))
