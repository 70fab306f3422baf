"""The lists of claims."""

from functools import partial
from typing import Any

from record.analysis.authorship import is_unchecked
from record.engine.snapshot import Snapshot
from record.model.vocabulary import STRENGTHS
from record.site.entrylists import in_order_of_kind
from record.site.memberships import ANY_STRENGTH, CLAIMS, UNCHECKED, memberships
from record.site.pages import Pages, Unit
from record.site.paging import PagedList
from record.views.entry import standing_view
from record.views.fields import item_fields


def claim_list_units(pages: Pages) -> list[Unit]:
    """A list of all claims, one for each strength, and where agents write, one of the unchecked.

    Their pages are interleaved by how far through its list each is. Pages on the same notes are
    then made together, so each note is read once for all the lists.
    """
    record = pages.record
    units = []
    progress = {}
    choices = [ANY_STRENGTH, *STRENGTHS]
    if record.settings.has_agents:
        choices.append(UNCHECKED)
    for strength in choices:
        claims = PagedList(
            stem=f"claims-{strength}" if strength else "claims",
            template="claims",
            kicker="What the readings found",
            title=f"{strength or 'all'} claims".capitalize(),
            keys=in_order_of_kind(record, memberships.at(record, CLAIMS + strength)),
            page_size=60 if strength else 25,
            line_view=partial(_claims_of, record, strength),
            values={"strength": strength, "choices": choices},
        )
        pages_of_list = claims.units(pages)
        for index, unit in enumerate(pages_of_list):
            units.append(unit)
            progress[unit.name] = index / len(pages_of_list)
    return sorted(units, key=lambda unit: progress[unit.name])


def _claims_of(record: Snapshot, strength: str, entry: str) -> tuple[str, list[dict[str, Any]]]:
    """An entry's id, with the views of its claims of one strength."""
    views = []
    for claim in record.entry(entry).value("claims"):
        ref = f"{entry}.{claim.id}"
        is_wanted = strength in (ANY_STRENGTH, claim.strength)
        if is_wanted or (strength == UNCHECKED and is_unchecked(record, ref)):
            standing = standing_view(record, ref)
            views.append({**item_fields(record, claim, entry), **standing})
    return entry, views
