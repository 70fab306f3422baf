"""A preprint and its published version are one work.

The work is dated by the preprint, which is when its ideas first appeared. It is cited as the
published version, whose date is its `venue_date`.
"""

import re
from collections.abc import Mapping
from typing import Any

from record.model.dates import wholly_later
from record.model.entries import Work

# These fields say where one version appeared, and so are never mixed from two versions.
OF_ONE_VERSION = ("type", "venue", "volume", "issue", "pages", "publisher", "isbn", "venue_date")
# The name under `extra` that carries the preprint's date in an export.
FIRST_PUBLISHED = "first-published"
# The fields that a citation of a preprint fills with the server's details, such as CoRR abs/1901.
_FILLED_BY_A_SERVER = ("type", "venue", "volume", "publisher")
_PREPRINT_SERVER = re.compile(
    r"(?i)corr\b|(?:ar|bior|medr|chemr|psyar|socar)xiv|ssrn|research square"
)
_PREPRINT_TYPES = ("", "article", "document", "manuscript", "webpage")


def is_published_version(fields: Mapping[str, Any]) -> bool:
    """Whether the work has a venue that is not a preprint server."""
    venue = fields.get("venue", "")
    return bool(venue) and not _PREPRINT_SERVER.match(venue)


def is_preprint(fields: Mapping[str, Any]) -> bool:
    if fields.get("venue"):
        return not is_published_version(fields)
    return _is_arxiv_preprint(fields)


def _is_arxiv_preprint(fields: Mapping[str, Any]) -> bool:
    return bool(fields.get("arxiv")) and fields.get("type", "") in _PREPRINT_TYPES


def once_published(recorded: Mapping[str, Any], offered: Mapping[str, Any]) -> dict[str, Any]:
    """The changes by which a preprint in the record comes to be cited as the offered version.

    The values that they replace go under `extra`. There are no changes unless `recorded` is a
    preprint and `offered` is a published version.
    """
    # An earlier refresh may have given the preprint the new venue, and nothing else.
    has_the_venue = recorded.get("venue") == offered.get("venue")
    has_only_the_venue = has_the_venue and _is_arxiv_preprint(recorded)
    if not is_published_version(offered) or not (is_preprint(recorded) or has_only_the_venue):
        return {}
    names_a_server = recorded.get("venue") and not has_only_the_venue
    replaceable = _FILLED_BY_A_SERVER if names_a_server else ("type",)

    wanted = {key: offered.get(key, "") for key in OF_ONE_VERSION}
    wanted["venue_date"] = _later_date(recorded, offered)
    changes = {}
    replaced = {}
    for key, value in wanted.items():
        present = recorded.get(key, "")
        if value == present or (present and key not in replaceable):
            continue
        changes[key] = value
        if present and key != "type":
            replaced[f"preprint-{key}"] = present
    if replaced:
        changes["extra"] = replaced
    return changes


def _later_date(recorded: Mapping[str, Any], offered: Mapping[str, Any]) -> str:
    """The date of the published version, if it is clearly later than the preprint's."""
    date: str = offered.get("venue_date") or offered.get("published", "")
    if recorded.get("published") and wholly_later(date, recorded["published"]):
        return date
    return ""


def as_cited(work: Work) -> Work:
    """The work with the date of its published version, and its first date under `extra`."""
    if not work.venue_date:
        return work
    extra = dict(work.extra)
    if work.published:
        extra[FIRST_PUBLISHED] = work.published
    return work.replacing({"published": work.venue_date, "venue_date": "", "extra": extra})
