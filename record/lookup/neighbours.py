"""`record suggest --online`: the works that cite a row's works, or that those cite, in OpenAlex."""

import time
from dataclasses import dataclass, field
from itertools import islice

from record.analysis.evidence import works_of
from record.engine.snapshot import Snapshot
from record.lookup.client import Client
from record.lookup.holdings import Holdings, ListedWork
from record.lookup.openalex import OpenAlexWork, works_cited_by, works_citing
from record.lookup.services import ServiceError
from record.model.entries import Row
from record.model.progress import Progress
from record.search.suggest import Suggestion
from record.text.plain import listing, title_key, words

# A cached reply is used for this many seconds.
_REPLY_LIFETIME = 24 * 3600
# Of the works that cite one work, only this many of the most cited are considered.
_MOST_CITING_WORKS = 400
# What the row's works cite came before them, and so is the likelier prior art.
_SCORE_FOR_BEING_CITED = 1.5
_SCORE_FOR_CITING = 1
_SCORE_FOR_A_SHARED_WORD = 0.5
# A shorter word says too little about a subject to count as shared.
_SHORTEST_SHARED_WORD = 5


@dataclass
class _Neighbour:
    work: OpenAlexWork
    # The ids of the row's works that cite it, and of those that it cites.
    cited_by: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)


def suggest_online(
    record: Snapshot, row: str, offline: list[Suggestion], progress: Progress
) -> tuple[list[Suggestion], list[str]]:
    """The offline and online suggestions in one ranking, and what could not be asked."""
    client = Client(record.cache, fresh_since=time.time() - _REPLY_LIFETIME)
    holdings = Holdings(record)
    row_works = works_of(record, row)
    neighbourhood = _Neighbourhood(client)
    problems = []
    try:
        listed = holdings.in_openalex(client, row_works)
        neighbourhood.explore(listed, progress)
        if row_works and not listed:
            problems.append(
                f"OpenAlex knows none of the works of {row}, so it could suggest nothing"
            )
    except ServiceError as error:
        problems.append(f"could not finish asking: {error}")
    client.finish()

    row_words = _telling_words(record.get(Row, row))
    by_title = {work.title_key: work.id for work in record.works() if work.title_key}
    suggestions = {suggestion.id or "": suggestion for suggestion in offline}
    for neighbour in neighbourhood.most_cited_first():
        work = neighbour.work
        held_id = holdings.with_doi(work.doi) or by_title.get(title_key(work.title))
        if held_id and (held_id in row_works or record.work(held_id).status == "rejected"):
            continue
        key = held_id or work.id
        suggestion = suggestions.get(key) or _unscored_suggestion(work, held_id)
        suggestions[key] = _with_evidence(suggestion, neighbour, row_words)
    ranking = sorted(suggestions.values(), key=lambda suggestion: -suggestion.score)
    return ranking, problems


class _Neighbourhood:
    """Gathers the neighbours. Those that were found before a request failed are kept."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._neighbours: dict[str, _Neighbour] = {}

    def explore(self, works: list[ListedWork], progress: Progress) -> None:
        steps = 2 * len(works)
        # References go first, being the likelier prior art, in case the day's allowance runs out.
        for done, work in enumerate(works):
            progress(done, steps)
            for cited in works_cited_by(self._client, work.listing):
                _add_once(self._neighbour(cited).cited_by, work.id)
        for done, work in enumerate(works, start=len(works)):
            progress(done, steps)
            for citing in islice(works_citing(self._client, work.listing), _MOST_CITING_WORKS):
                _add_once(self._neighbour(citing).cites, work.id)
        progress(steps, steps)

    def most_cited_first(self) -> list[_Neighbour]:
        def rank(neighbour: _Neighbour) -> tuple[int, str]:
            return -neighbour.work.times_cited, neighbour.work.id

        return sorted(self._neighbours.values(), key=rank)

    def _neighbour(self, work: OpenAlexWork) -> _Neighbour:
        return self._neighbours.setdefault(work.id, _Neighbour(work))


def _add_once(work_ids: list[str], work_id: str) -> None:
    if work_id not in work_ids:
        work_ids.append(work_id)


def _telling_words(row: Row) -> set[str]:
    statements = [part.statement for part in row.parts]
    text = " ".join([row.title, row.statement, *statements])
    return {word for word in words(text) if len(word) >= _SHORTEST_SHARED_WORD}


def _unscored_suggestion(work: OpenAlexWork, held_id: str | None) -> Suggestion:
    title = work.title
    if work.year:
        title += f" ({work.year})"
    return Suggestion(held_id, title, score=0, reason="", doi=work.doi or None)


def _with_evidence(
    suggestion: Suggestion, neighbour: _Neighbour, row_words: set[str]
) -> Suggestion:
    """Adds what OpenAlex shows to the suggestion's score and reason."""
    shared_words = sorted(row_words.intersection(words(neighbour.work.title)))
    score = (
        _SCORE_FOR_BEING_CITED * len(neighbour.cited_by)
        + _SCORE_FOR_CITING * len(neighbour.cites)
        + _SCORE_FOR_A_SHARED_WORD * len(shared_words)
    )

    evidence = []
    if neighbour.cited_by:
        evidence.append(f"cited by {listing(neighbour.cited_by)}")
    if neighbour.cites:
        evidence.append(f"it cites {listing(neighbour.cites)}")
    if shared_words:
        evidence.append(f"its title has {', '.join(shared_words)}")
    if neighbour.work.is_retracted:
        evidence.append("retracted, says OpenAlex")
    reason = f"in OpenAlex, {'; '.join(evidence)}"
    if suggestion.reason:
        reason = f"{suggestion.reason}; {reason}"
    return suggestion._replace(score=round(suggestion.score + score, 2), reason=reason)
