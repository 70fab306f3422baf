"""The rules about a manuscript's citations. The package `manuscript` reads them from its files."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_unsigned
from record.analysis.challenges import against
from record.analysis.evidence import cites, depth_read, live_bearings, readings_of
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model.findings import Span
from record.model.vocabulary import PRIOR_ART_ROLES, READ_DEPTHS
from record.rules import examples
from record.rules.audit import filing_a_reading
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import CITES_MOSS, MOSS, RETRACTED_MOSS, Example, files, note
from record.rules.fault import Fault
from record.rules.stale import RETRACTED_SOURCE, STALE, stale_in
from record.text.plain import count, listing, nearest


class Passage(NamedTuple):
    """Some text in one of a manuscript's files. The path is from the record's root."""

    text: str
    path: str
    span: Span
    # The place in words. Only a Word file has this, since it has no lines.
    where: str = ""


class Citation(NamedTuple):
    key: Passage
    # None if the key names no work.
    work: str | None


class Gap(NamedTuple):
    """Something that may bring citations, and was not read."""

    name: Passage
    # What is wrong, as the rest of a sentence that starts with the name.
    problem: str
    is_a_missing_file: bool


class CitingSentence(NamedTuple):
    whole: Passage
    works: list[str]
    # It also has a citation that is of no work, or that cannot be read.
    cites_others: bool
    quotations: list[Passage]
    # The sentences after it, up to the next citation or the end of the paragraph.
    sequel: list[Passage]


class Objection(NamedTuple):
    """What is wrong with a sentence that cites a work."""

    rule: Rule
    passage: Passage
    message: str
    work: str
    # The pieces of the message, by name.
    facts: dict[str, str]
    correction: str = ""


class Change(NamedTuple):
    """Something that has happened since the day that was asked about."""

    id: str
    message: str
    shown_at: Passage


class Manuscript(NamedTuple):
    # The name of the main file, at that file's start.
    name: Passage
    # The first citation of each key.
    citations: list[Citation]
    gaps: list[Gap]
    # The citations that cannot be read, by the reason.
    unreadable: dict[str, list[Passage]]
    objections: list[Objection]
    # The rows whose ideas it presents.
    rows: list[str]
    changes: list[Change]
    # Gives the key by which a work would be cited.
    key_of: Callable[[str], str]


def _paper(ending: str) -> str:
    """The manuscript of an example."""
    return f"% paper.tex\nMoss holds water{ending}"


# The manuscript of an example, which cites LIT-1.
_PAPER_CITING_MOSS = _paper(" \\cite{LIT-1}.")


MISSING_CITATION = declare(
    Rule(
        name="missing-citation",
        number=510,
        summary="In a manuscript: prior art of the map is not cited.",
        why="Prior art is what a row cites, and each work that a reading finds to own or precede "
        "a part.",
        example=Example(
            files(
                MOSS,
                note(examples.bearing("owns")),
                examples.row("known", CITES_MOSS),
                _paper("."),
            ),
            wrong="water.",
            right="water \\cite{LIT-1}.",
        ),
    )
)


@check(Scope.MANUSCRIPT, MISSING_CITATION)
def _missing_citations(record: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    cited = {citation.work for citation in manuscript.citations}
    doubt = ""
    if manuscript.unreadable:
        doubt = "; it may be among the citations that could not be read"
    for row in manuscript.rows:
        for work, (ref, reason) in _prior_art(record, row).items():
            if work not in cited:
                key = manuscript.key_of(work)
                message = f"{manuscript.name.text} does not cite {key} ({work}), though {reason}"
                fault = Fault(MISSING_CITATION.name, ref, message + doubt, items=(work,))
                yield fault.with_facts(doubt=doubt)


def _prior_art(record: Snapshot, row: str) -> dict[str, tuple[str, str]]:
    """Each work, with the row or part that it is prior art for, and the reason."""
    prior_art = dict.fromkeys(cites(record, row), (row, f"{row} cites it"))
    for bearing in live_bearings(record, row):
        parts = [part for part in bearing.on if is_live(record, part)]
        if bearing.work and bearing.role in PRIOR_ART_ROLES and parts:
            prior_art[bearing.work] = (parts[0], f"it {bearing.role} {parts[0]} ({bearing.id})")
    return prior_art


MISSING_INPUT = declare(
    Rule(
        name="missing-input",
        number=520,
        summary="In a manuscript: a file that it includes, or a key that a macro makes, cannot be "
        "followed.",
        why="The citations in that file are not checked.",
        example=Example(
            files(MOSS, note(), _paper(" \\cite{LIT-1}. \\input{proofs}")),
            wrong="}. \\input{proofs}",
            right="}.",
        ),
    )
)


@check(Scope.MANUSCRIPT, MISSING_INPUT)
def _missing_inputs(_: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    for gap in manuscript.gaps:
        fault = fault_at(gap.name, MISSING_INPUT, f"{gap.name.text} {gap.problem}")
        if gap.is_a_missing_file:
            fault = fault.with_facts(missing_file=gap.name.text)
        yield fault


NO_CITATIONS = declare(
    Rule(
        name="no-citations",
        number=530,
        summary="In a manuscript: no citation was found.",
        why="Nothing was checked. It may be the wrong file, or cite in a way that is not "
        "understood.",
        example=Example(
            files(MOSS, note(), _paper(" (Vale 2019).")),
            wrong="(Vale 2019)",
            right="\\cite{LIT-1}",
        ),
    )
)


@check(Scope.MANUSCRIPT, NO_CITATIONS)
def _no_citations(_: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    if not manuscript.citations:
        message = f"no citation was found in {manuscript.name.text}, so none was checked"
        if manuscript.unreadable:
            causes = [_not_read(*group) for group in manuscript.unreadable.items()]
            message = f"nothing in {manuscript.name.text} was checked: {'. '.join(causes)}"
        yield fault_at(manuscript.name, NO_CITATIONS, message)


UNCHECKED_CITATION = declare(
    Rule(
        name="unchecked-citation",
        number=535,
        summary="In a manuscript: some citations cannot be read, such as those typed by hand.",
        why="Nothing is known of the works that they cite.",
        example=Example(
            files(MOSS, note(), _paper(" \\cite{LIT-1}, as ferns do (Ode 2012).")),
            wrong=", as ferns do (Ode 2012)",
            right="",
        ),
    )
)


@check(Scope.MANUSCRIPT, UNCHECKED_CITATION)
def _unchecked_citations(_: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    # If none was read, `no-citations` gives the reasons.
    if manuscript.citations:
        for reason, citations in manuscript.unreadable.items():
            yield fault_at(citations[0], UNCHECKED_CITATION, _not_read(reason, citations))


def _not_read(reason: str, citations: list[Passage]) -> str:
    texts = listing(dict.fromkeys(f"“{citation.text}”" for citation in citations), most=8)
    return f"{count(len(citations), 'citation')} ({texts}) could not be read, being {reason}"


CHANGED_SINCE = declare(
    Rule(
        name="changed-since",
        number=540,
        summary="In a manuscript, with `--since`: a work that it cites, or one of its rows, has "
        "changed from that day on.",
        why="The paper may say what was held before.",
        example=Example(
            files(
                examples.work(
                    "title: Moss", "notices: [{id: N1, date: 2026-06-01, kind: erratum}]"
                ),
                note(),
                _PAPER_CITING_MOSS,
            ),
            wrong="2026-06-01",
            right="2026-04-01",
        ),
    )
)


@check(Scope.MANUSCRIPT, CHANGED_SINCE)
def _changed_since(_: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    for change in manuscript.changes:
        yield fault_at(change.shown_at, CHANGED_SINCE, change.message, ref=change.id)


UNKNOWN_CITATION = declare(
    Rule(
        name="unknown-citation",
        number=550,
        summary="In a manuscript: a citation key names no work of the record.",
        why="Nothing can be said of a work that is not filed. A work without a `key` is cited by "
        "its id.",
        example=Example(
            files(MOSS, note(), _paper(" \\cite{LIT-2}.")), wrong="LIT-2", right="LIT-1"
        ),
    )
)


@check(Scope.MANUSCRIPT, UNKNOWN_CITATION)
def _unknown_citations(record: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    unknown = [citation.key for citation in manuscript.citations if not citation.work]
    if not unknown:
        return
    spellings = {key.lower(): key for key in works_by_key(record)}
    for key in unknown:
        if key.where:
            # A Word file cites by labels, and has no keys to misspell.
            problem = f"{key.text} is not in the record"
            closest = None
        else:
            problem = f"no work has the key {key.text}"
            closest = nearest(key.text, spellings.keys())
        question = f"did you mean {spellings[closest]}?" if closest else ""
        fault = fault_at(key, UNKNOWN_CITATION, f"{problem}; {question or 'file it'}")
        yield fault.with_facts(problem=problem, question=question)


def works_by_key(record: Snapshot) -> dict[str, str]:
    """The id of the work that has each citation key."""
    works = {}
    for work in record.works():
        for key in work.keys:
            works[key] = work.id
    return works


RETRACTED_CITATION = declare(
    Rule(
        name="retracted-citation",
        number=560,
        summary="In a manuscript: a cited work is retracted, or under an expression of concern.",
        why="Cite it only to discuss it, and say so.",
        example=Example(
            files(RETRACTED_MOSS, note(), _PAPER_CITING_MOSS),
            wrong="water \\cite{LIT-1}.",
            right="water.",
        ),
    )
)


@check(Scope.MANUSCRIPT, RETRACTED_CITATION)
def _retracted_citations(record: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    for key, work in manuscript.citations:
        if not work:
            continue
        for challenge in against(record, work):
            # A retraction is told as the work's present state.
            state = "is retracted" if challenge.kind == "retraction" else challenge.outcome
            message = f"{key.text} ({work}) {state}; see {challenge.id}"
            yield fault_at(key, RETRACTED_CITATION, message, ref=work).with_facts(state=state)


UNREAD_CITATION = declare(
    Rule(
        name="unread-citation",
        number=570,
        summary=(
            "In a manuscript: a cited work has no `partial` or `full` reading, "
            "or only an agent's that nobody has signed off."
        ),
        why="The paper vouches for something that nobody has checked.",
        example=Example(
            files(MOSS, note(depth="skim"), _PAPER_CITING_MOSS),
            wrong="depth: skim",
            right="depth: full",
        ),
    )
)


@check(Scope.MANUSCRIPT, UNREAD_CITATION)
def _unread_citations(record: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    for key, work in manuscript.citations:
        if not work:
            continue
        readings = _thorough_readings(record, work)
        if any(not is_unsigned(record, reading) for reading in readings):
            continue
        if readings:
            problem = f"was read only by an agent; check {readings[0]} and sign it off, or read it"
        elif depth := depth_read(record, work):
            problem = f"was read only at depth {depth}; read it and file a note"
        else:
            problem = "is unread; read it and file a note"
        fault = fault_at(key, UNREAD_CITATION, f"{key.text} ({work}) {problem}", ref=work)
        yield fault._replace(fixes=(filing_a_reading(work),))


def _thorough_readings(record: Snapshot, work: str) -> list[str]:
    return [
        reading.id
        for reading in readings_of(record, work)
        if reading.depth in READ_DEPTHS and is_live(record, reading.id)
    ]


@check(Scope.MANUSCRIPT, STALE, RETRACTED_SOURCE)
def _stale_rows(record: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    for row in manuscript.rows:
        yield from stale_in(record, row)


def fault_at(passage: Passage, rule: Rule, message: str, ref: str = "") -> Fault:
    if passage.where:
        message = f"{message} ({passage.where})"
    fault = Fault(rule.name, ref, message, path=passage.path, span=passage.span)
    return fault.with_facts(where=passage.where)
