"""`record suggest --online`: what cites, and is cited by, a row's works in OpenAlex."""

import time
from collections.abc import Callable
from itertools import islice, product

from record.analysis.evidence import works_of
from record.engine.snapshot import Snapshot
from record.lookup.client import Client, ServiceError
from record.lookup.news import Holdings
from record.lookup.services import Listed, openalex_works
from record.model.entries import Row
from record.search.suggest import Suggestion
from record.text.plain import listing, title_key, words

_REPLIES_LAST = 24 * 3600
_MOST_CITERS = 400
_RELATIONS = {"cited_by": "cited by", "cites": "it cites"}


def suggest_online(
    record: Snapshot, row: str, offline: list[Suggestion], progress: Callable[[int, int], None]
) -> tuple[list[Suggestion], list[str]]:
    """Both kinds of suggestion in one ranking, and what could not be asked."""
    client, holdings = (
        Client(record.cache, fresh_since=time.time() - _REPLIES_LAST),
        Holdings(record),
    )
    own, problems = works_of(record, row), []
    near: dict[str, tuple[Listed, dict[str, dict[str, None]]]] = {}
    try:
        listed = holdings.in_openalex(client, own)
        # References come first, being the likelier prior art, in case the day's allowance runs out.
        for done, (relation, (name, work)) in enumerate(product(_RELATIONS, listed)):
            progress(done, len(_RELATIONS) * len(listed))
            is_capped = relation == "cites"
            found_there = openalex_works(
                client, f"{relation}:{work.id}", references=False, most_cited=is_capped
            )
            for other in islice(found_there, _MOST_CITERS if is_capped else None):
                near.setdefault(other.id, (other, {}))[1].setdefault(relation, {})[name] = None
        progress(len(listed), len(listed))
        if own and not listed:
            problems.append(
                f"OpenAlex knows none of the works of {row}, so it could suggest nothing"
            )
    except ServiceError as error:
        problems.append(f"could not finish asking: {error}")
    client.finish()
    entry = record.get(Row, row)
    terms = {
        word
        for text in (entry.title, entry.statement, *(one.statement for one in entry.parts))
        for word in words(text)
        if len(word) > 4
    }
    titles = {work.title_key: work.id for work in record.works() if work.title_key}
    found = {suggestion.id or "": suggestion for suggestion in offline}
    for other, links in sorted(near.values(), key=lambda pair: (-pair[0].citations, pair[0].id)):
        held = holdings.with_doi(other.doi) or titles.get(title_key(other.title))
        if held not in own and not (held and record.work(held).status == "rejected"):
            shared = sorted(terms.intersection(words(other.title)))
            # What the row's works cite came before them, and so is the likelier prior art.
            score = (
                1.5 * len(links.get("cited_by", ()))
                + len(links.get("cites", ()))
                + 0.5 * len(shared)
            )
            reasons = [
                f"{_RELATIONS[relation]} {listing(names)}" for relation, names in links.items()
            ]
            reasons += [f"its title has {', '.join(shared)}"] * bool(shared) + [
                "retracted, says OpenAlex"
            ] * other.is_retracted
            fresh = Suggestion(
                held,
                f"{other.title} ({other.year})" if other.year else other.title,
                0,
                "",
                other.doi or None,
            )
            before = found.get(held or other.id, fresh)
            reason = "; ".join(filter(None, (before.reason, f"in OpenAlex, {'; '.join(reasons)}")))
            found[held or other.id] = before._replace(
                score=round(before.score + score, 2), reason=reason
            )
    return sorted(found.values(), key=lambda suggestion: -suggestion.score), problems
