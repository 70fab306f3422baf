"""A row's answer in plain sentences, which are the same in every format."""

from record.analysis.challenges import Challenge, challenges_in
from record.analysis.evidence import live_parts, verdict_of
from record.analysis.novelty import Novelty, State
from record.analysis.staleness import challenges_reaching, stale_by_entry
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import CORRECTION
from record.model.outline import NoticeOutline
from record.rules.fault import Fault
from record.rules.run import audit_of_row
from record.views.contract import AnswerView, Sentence
from record.views.part_answer import how_it_ended, part_answer
from record.views.sentences import (
    Clause,
    as_sentences,
    id_phrase,
    list_of_works,
    listed,
    sentence,
    verb_for,
)

# What a conclusion says of the parts in a state: of one part, and of several.
_POSSIBLY_NEW = {
    State.NOT_FOUND: (
        "is possibly new, since it is not in the works compared",
        "are possibly new, since they are not in the works compared",
    ),
}
# The same for the states that leave the question open.
_UNSETTLED = {
    State.IN_DOUBT: ("is in doubt", "are in doubt"),
    State.CREDITED: (
        "is credited to another work, which is not confirmed",
        "are credited to other works, which is not confirmed",
    ),
    State.NOT_COMPARED: ("has not been looked into", "have not been looked into"),
}
# The same for the states in which a part cannot be claimed.
_SETTLED = {
    State.OWNED: ("is already in the literature", "are already in the literature"),
    State.HELD_KNOWN: ("is held to be known", "are held to be known"),
    State.CONTRADICTED: ("is contradicted", "are contradicted"),
}
_LENGTH_OF_A_DAY = len("2026-01-31")


def answer_view(record: Snapshot, row: str, of_every_part: dict[str, Novelty]) -> AnswerView:
    novelties = {part: of_every_part[part] for part in live_parts(record, row)}
    conflicts = []
    for fault in audit_of_row(record, row):
        if fault.rule == "verdict-conflict":
            conflicts.append(_verdict_conflict(record, fault))
    stale = [_look_again(record, row, name) for name in challenges_reaching(record, row)]
    return AnswerView(
        parts=[part_answer(record, part, novelty) for part, novelty in novelties.items()],
        left=_conclusion(record, row, novelties),
        again=conflicts + stale,
        disagrees=bool(conflicts),
    )


def _conclusion(record: Snapshot, row: str, novelties: dict[str, Novelty]) -> Sentence:
    """What may be new, what is still open, and what cannot be claimed."""
    if not is_live(record, row):
        return sentence(f"This idea has been {how_it_ended(record, row)}.")
    parts_by_state: dict[State, list[str]] = {}
    for part, novelty in novelties.items():
        state = State.IN_DOUBT if _is_contradicted_only_in_doubt(novelty) else novelty.state
        parts_by_state.setdefault(state, []).append(part)
    unsettled = _clauses(parts_by_state, _UNSETTLED)
    settled = _clauses(parts_by_state, _SETTLED)

    headline: Clause
    if State.NOT_FOUND not in parts_by_state:
        headline = ["no conclusion yet" if unsettled else "nothing is left that is new"]
    elif row in novelties:
        headline = ["it is not in the works compared, so the idea may be new"]
    else:
        (headline,) = _clauses(parts_by_state, _POSSIBLY_NEW)
    return as_sentences(headline, unsettled + settled)


def _is_contradicted_only_in_doubt(novelty: Novelty) -> bool:
    """Such a part is not ruled out, since the work against it may have been retracted."""
    if novelty.state is not State.CONTRADICTED or novelty.held == "refuted":
        return False
    return all(bearing.id in novelty.doubts for bearing in novelty.with_role("contradicts"))


def _clauses(
    parts_by_state: dict[State, list[str]], predicates: dict[State, tuple[str, str]]
) -> list[Clause]:
    clauses: list[Clause] = []
    for state, (of_one, of_several) in predicates.items():
        parts = parts_by_state.get(state)
        if not parts:
            continue
        predicate = verb_for(parts, of_one, of_several)
        if ids.name_of(parts[0]):
            names = [id_phrase(part, ids.name_of(part)) for part in parts]
            clauses.append([listed(names), f" {predicate}"])
        else:
            clauses.append([f"the idea {predicate}"])
    return clauses


def _verdict_conflict(record: Snapshot, fault: Fault) -> Sentence:
    """The verdict that the fault's fix proposes tells what kind of conflict it is."""
    verdict = verdict_of(record, fault.id)
    fitting = fault.fixes[0].arguments["now"]
    evidence: Clause
    if fitting == "open":
        evidence = ["each part was found in some work, or is held to be known or refuted"]
    else:
        works = list_of_works(record, list(fault.subjects))
        if fitting == "refuted":
            evidence = ["it is contradicted by ", works]
        elif verdict == "synthesis":
            evidence = ["all of it was found in ", works]
        else:
            evidence = ["it was found in ", works]
    opening = "The evidence disagrees with the verdict on "
    return sentence(opening, id_phrase(fault.id), f", which is “{verdict}”: ", *evidence, ".")


def _look_again(record: Snapshot, row: str, challenge_id: str) -> Sentence:
    """What a challenge did, and which of the row's parts it left stale."""
    challenge = challenges_in(record, ids.entry_of(challenge_id))[challenge_id]
    targets = [id_phrase(target) for target in challenge.targets]
    event = f" {_dated_outcome(record, challenge)}, in "
    label = record.label(challenge.targets[0])
    if label:
        event = f" ({label}){event}"

    stale = stale_by_entry(record, challenge_id)[row]
    places = [id_phrase(ref, ids.name_of(ref) or "the row") for ref in stale]
    # The row itself comes last, and goes without saying where any of its parts is named.
    if len(places) > 1:
        places.pop()
    return sentence(
        listed(targets), event, id_phrase(challenge_id), ". Look again at ", listed(places), "."
    )


def _dated_outcome(record: Snapshot, challenge: Challenge) -> str:
    """A challenge's date is when the record learned of it. Only its own acts happened that day."""
    if CORRECTION.names(challenge.id) or challenge.ends:
        return f"{challenge.outcome} on {challenge.date}"
    outcome = challenge.outcome
    notice = record.item(challenge.id)
    if isinstance(notice, NoticeOutline) and notice.issued:
        preposition = "on" if len(notice.issued) == _LENGTH_OF_A_DAY else "in"
        if notice.kind != "retraction":
            outcome += " issued"
        outcome += f" {preposition} {notice.issued}"
    return f"{outcome}, as recorded on {challenge.date}"
