"""Telling which contributor is writing."""

import os

from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.store.git import Git
from record.text.plain import did_you_mean, listing, shorten


def who_is_writing(record: Snapshot, given: str) -> str:
    """The one who is named, else RECORD_BY, else the one with git's email. Nobody, in a record with no contributors."""
    contributors = record.settings.contributors
    if not contributors:
        return ""
    if named := given or os.environ.get("RECORD_BY", ""):
        if found := record.settings.contributor_named(named):
            return found
        source = argument("by") if given else "RECORD_BY"
        cure = did_you_mean(named, list(contributors))
        raise UsageError(
            f"{source} is “{shorten(named, 60)}”, who is not among the contributors in record.yaml; {cure}"
        )
    for email in filter(None, Git(record.root).own_emails()):
        matching = [
            name
            for name, one in contributors.items()
            if one.email.strip().casefold() == email.casefold()
        ]
        if len(matching) == 1:
            return matching[0]
    raise UsageError(
        f"say who is writing, with {argument('by')} or RECORD_BY: {listing(contributors, 'or')}"
    )
