"""A preprint and its published version are one work. It first appeared as the one, and is cited as the other."""

import re
from collections.abc import Mapping
from typing import Any

from record.model.dates import wholly_later
from record.model.entries import Work

# These say where one version appeared, and so are never mixed from two.
OF_ONE_VERSION = ("type", "venue", "volume", "issue", "pages", "publisher", "isbn", "venue_date")
# In an export, whose own date is that of the version cited.
FIRST_PUBLISHED = "first-published"
_PREPRINT_SERVER = re.compile(
    r"(?i)corr\b|(?:ar|bior|medr|chemr|psyar|socar)xiv|ssrn|research square"
)
_PREPRINT_TYPES = ("", "article", "document", "manuscript", "webpage")


def is_published_version(fields: Mapping[str, Any]) -> bool:
    return bool(fields.get("venue")) and not _PREPRINT_SERVER.match(fields["venue"])


def is_preprint(fields: Mapping[str, Any]) -> bool:
    if fields.get("venue"):
        return not is_published_version(fields)
    return bool(fields.get("arxiv")) and fields.get("type", "") in _PREPRINT_TYPES


def once_published(held: Mapping[str, Any], offered: Mapping[str, Any]) -> dict[str, Any]:
    """What changes in a preprint, for it to be cited as this published version. Its own values go under `extra`."""
    # An earlier refresh may have given it the venue and no more.
    is_half_done = held.get("venue") == offered.get("venue") and is_preprint({**held, "venue": ""})
    if not is_published_version(offered) or not (is_preprint(held) or is_half_done):
        return {}
    date = offered.get("venue_date") or offered.get("published", "")
    is_later = held.get("published") and wholly_later(date, held["published"])
    wanted = {key: offered.get(key, "") for key in OF_ONE_VERSION} | {
        "venue_date": date if is_later else ""
    }
    replaceable = (
        ("type", "venue", "volume", "publisher")
        if held.get("venue") and not is_half_done
        else ("type",)
    )
    changes = {
        key: value
        for key, value in wanted.items()
        if value != held.get(key, "") and (key in replaceable or not held.get(key))
    }
    former = {f"preprint-{key}": held[key] for key in changes if held.get(key) and key != "type"}
    return changes | ({"extra": former} if former else {})


def as_cited(work: Work) -> Work:
    if not work.venue_date:
        return work
    extra = work.extra | ({FIRST_PUBLISHED: work.published} if work.published else {})
    return work.replacing({"published": work.venue_date, "venue_date": "", "extra": extra})
