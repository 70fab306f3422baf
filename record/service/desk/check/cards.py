"""The cards: the one that is on show, and the next few, so that an answer need wait for nothing."""

from collections import Counter
from typing import Literal

import msgspec

from record.analysis.challenges import challenge_named
from record.analysis.evidence import bearings_in
from record.analysis.novelty import claims_beneath
from record.analysis.staleness import spread_of
from record.analysis.standing import is_live
from record.engine.lines import lines_at
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Claim
from record.model.kinds import BEARING, CLAIM, WORK
from record.papers.page_references import find_where_supported, names_another_page
from record.papers.paths import path_of_paper
from record.papers.quotation import Paper
from record.papers.sentences import as_quote, whole_sentences
from record.papers.values import PaperError
from record.rules.run import errors
from record.search.hits import work_behind
from record.service.desk.changing import versions
from record.service.desk.check.tasks import (
    KINDS,
    Kind,
    Task,
    all_tasks,
    stale_tasks,
    with_its_siblings,
)
from record.service.desk.check.things import ChangeShown, Thing, change_shown, thing_at
from record.service.desk.papers import searchable_paper
from record.service.desk.session import Desk
from record.service.desk.wording import name_of

_CARDS_AHEAD = 3
_MOST_FAULTS_SHOWN = 10
_MOST_DEPENDENTS_NAMED = 4
_MOST_BEARINGS_BESIDE = 4


class Browse(msgspec.Struct, frozen=True, kw_only=True):
    only: Kind | Literal[""] = ""
    # Only what these challenges made stale.
    causes: list[str] = []
    # The keys of cards. The first that still waits is shown, or else the card at `position`.
    wanted: list[str] = []
    # Counted from 1.
    position: int = 1
    # If so, the card whose answer was last undone comes before all those.
    is_after_undo: bool = False


class Quotation(msgspec.Struct, frozen=True):
    # The claim's id.
    key: str
    quote: str
    support: str
    # If its support names another page, the printed number of the one that it is on.
    found_instead_on: str


class Passage(msgspec.Struct, frozen=True):
    quote: str
    page: int
    label: str


class FileFault(msgspec.Struct, frozen=True):
    line: int
    text: str
    problem: str


class Card(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    kind: Kind
    # What an answer is about. The subject comes first.
    things: list[Thing] = []
    versions: dict[str, str] = {}
    # What is shown only to judge those by.
    beside: list[Thing] = []
    # For a stale thing: what happened, and what rests on it in turn.
    causes: list[ChangeShown] = []
    dependents: list[str] = []
    dependent_count: int = 0
    # The work whose paper is shown, and the quotations to mark in it.
    work: str = ""
    work_name: str = ""
    quotations: list[Quotation] = []
    # The words of the paper that are most like a failed quotation.
    closest: Passage | None = None
    # For a broken file.
    path: str = ""
    faults: list[FileFault] = []
    fault_count: int = 0


class Deck(msgspec.Struct, frozen=True, kw_only=True):
    # Of the whole record, by kind.
    counts: dict[str, int]
    # Of the cards that were asked for.
    total: int
    position: int = 0
    # The card at that position, and the next few. After the last comes the first.
    cards: list[Card] = []
    previous: str = ""
    has_works: bool


def browse(desk: Desk, request: Browse) -> Deck:
    record = desk.current()
    tasks = all_tasks(record)
    tally = Counter(task.kind for task in tasks)
    counts: dict[str, int] = {kind: tally[kind] for kind in KINDS}
    if request.causes:
        tasks = stale_tasks(record, with_its_siblings(record, request.causes))
    elif request.only:
        tasks = [task for task in tasks if task.kind == request.only]
    has_works = bool(record.ids_of(WORK))
    if not tasks:
        return Deck(counts=counts, total=0, has_works=has_works)

    start = _index_of_wanted(desk, tasks, request)
    in_turn = tasks[start:] + tasks[:start]
    return Deck(
        counts=counts,
        total=len(tasks),
        position=start + 1,
        cards=[_card_for(desk, record, task) for task in in_turn[: 1 + _CARDS_AHEAD]],
        previous=in_turn[-1].key,
        has_works=has_works,
    )


def _index_of_wanted(desk: Desk, tasks: list[Task], request: Browse) -> int:
    if request.is_after_undo and desk.undone:
        for index, task in enumerate(tasks):
            if desk.undone[-1].subject in task.refs:
                return index
    indexes = {task.key: index for index, task in enumerate(tasks)}
    for key in request.wanted:
        if key in indexes:
            return indexes[key]
    if 1 <= request.position <= len(tasks):
        return request.position - 1
    return 0


def _card_for(desk: Desk, record: Snapshot, task: Task) -> Card:
    if task.kind == "broken":
        return _broken_file(record, task)
    things = [thing_at(record, ref) for ref in task.refs]
    changes = [change.id for thing in things for change in thing.changes]
    beside = _to_judge_by(record, task)
    claims = _quoting_claims(record, [*task.refs, *beside, *_challenged(record, task)])
    work = work_behind(record, claims[0] if claims else task.subject) or ""
    quoting_claims = [ref for ref in claims if record.work_of(ref) == work]
    paper = _readable_paper(desk, record, work) if quoting_claims else None
    closest = None
    if paper and task.kind == "failed":
        closest = _closest(paper, record.full_item(Claim, task.subject).quote)
    dependents = _dependents_of(record, task)
    return Card(
        key=task.key,
        kind=task.kind,
        things=things,
        versions=versions(record, *task.refs, *changes, *task.causes),
        beside=[thing_at(record, ref) for ref in beside],
        causes=[change_shown(record, cause) for cause in task.causes],
        dependents=[name_of(record, ref) for ref in dependents[:_MOST_DEPENDENTS_NAMED]],
        dependent_count=len(dependents),
        work=work,
        work_name=name_of(record, work) if work else "",
        quotations=[_quotation(record, ref, paper) for ref in quoting_claims],
        closest=closest,
    )


def _to_judge_by(record: Snapshot, task: Task) -> list[str]:
    """The claims beneath its bearings, and for a claim the bearings that say what it is for."""
    refs = []
    for ref in task.refs:
        if BEARING.names(ref):
            refs += claims_beneath(record, ref)
    if CLAIM.names(task.subject) and record.work_of(task.subject):
        refs += _bearings_resting_on(record, task.subject)[:_MOST_BEARINGS_BESIDE]
    return [ref for ref in dict.fromkeys(refs) if ref not in task.refs and is_live(record, ref)]


def _bearings_resting_on(record: Snapshot, claim: str) -> list[str]:
    """Those of the claim's own note."""
    by_row = bearings_in(record, ids.entry_of(claim))
    bearings = [bearing.id for of_a_row in by_row.values() for bearing in of_a_row]
    return [bearing for bearing in bearings if claim in claims_beneath(record, bearing)]


def _challenged(record: Snapshot, task: Task) -> list[str]:
    challenges = [challenge_named(record, cause) for cause in task.causes]
    return [target for challenge in challenges if challenge for target in challenge.targets]


def _quoting_claims(record: Snapshot, refs: list[str]) -> list[str]:
    claims = [ref for ref in dict.fromkeys(refs) if CLAIM.names(ref) and record.item(ref)]
    return [ref for ref in claims if record.full_item(Claim, ref).quote and record.work_of(ref)]


def _quotation(record: Snapshot, ref: str, paper: Paper | None) -> Quotation:
    claim = record.full_item(Claim, ref)
    found_instead_on = _found_instead_on(claim, paper) if paper else ""
    return Quotation(ref, claim.quote, claim.support, found_instead_on)


def _found_instead_on(claim: Claim, paper: Paper) -> str:
    found = find_where_supported(paper, claim.quote, claim.support)
    if not found or not names_another_page(claim.support, found, paper):
        return ""
    return paper.labels[found.spans[0].page - 1]


def _dependents_of(record: Snapshot, task: Task) -> list[str]:
    """What is stale by way of the task's things. A spread lists each after the step before it."""
    reached = dict.fromkeys(task.refs)
    for cause in task.causes:
        for ref, previous in spread_of(record, cause).items():
            is_through_its_own_part = ids.entry_of(previous) == ref
            if previous in reached and not is_through_its_own_part:
                reached[ref] = None
    return [ref for ref in reached if ref not in task.refs]


def _readable_paper(desk: Desk, record: Snapshot, work: str) -> Paper | None:
    """None if there is none to search, or the person has yet to allow its folder."""
    file = record.work(work).file
    if not file:
        return None
    path = path_of_paper(record.root, file)
    if desk.folders.to_ask_about(path):
        return None
    try:
        return searchable_paper(path, record.cache)
    except PaperError:
        # The viewer beside the card says why.
        return None


def _closest(paper: Paper, failed_quote: str) -> Passage:
    quote, page = paper.closest(failed_quote)
    # Part of a sentence may leave out the very condition that the claim overlooked.
    found = paper.find(quote, likely_page=page)
    if found and len(found.spans) == 1:
        page, start, end = found.spans[0]
        text = paper.pages[page - 1]
        offsets = whole_sentences(text, range(start, end))
        quote = as_quote(text[offsets.start : offsets.stop])
    return Passage(quote, page, paper.labels[page - 1])


def _broken_file(record: Snapshot, task: Task) -> Card:
    in_the_file = [error for error in errors(record) if error.path == task.subject]
    shown = in_the_file[:_MOST_FAULTS_SHOWN]
    line_of = lines_at(record, shown)
    # Whoever mends a file needs its keys and ids as they are typed, so these are not reworded.
    faults = [FileFault(error.line, line_of(error), error.problem) for error in shown]
    return Card(
        key=task.key, kind=task.kind, path=task.subject, faults=faults, fault_count=len(in_the_file)
    )
