"""Telling which contributor is writing."""

import os

from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.store.git import Git
from record.text.plain import did_you_mean, listing, shorten


def who_is_writing(record: Snapshot, given: str) -> str:
    """The contributor who is given, else the one in RECORD_BY, else the one with git's email.

    In a record that lists no contributors it is nobody.
    """
    contributors = record.settings.contributors
    if not contributors:
        return ""
    if given:
        return _contributor_named(record, given, source=argument("by"))
    if from_environment := os.environ.get("RECORD_BY"):
        return _contributor_named(record, from_environment, source="RECORD_BY")
    for email in Git(record.root).own_emails():
        names = _contributors_with_email(record, email)
        if email and len(names) == 1:
            return names[0]
    raise UsageError(
        f"say who is writing, with {argument('by')} or RECORD_BY: {listing(contributors, 'or')}",
        field="by",
    )


def _contributor_named(record: Snapshot, typed: str, *, source: str) -> str:
    name = record.settings.contributor_named(typed)
    if name:
        return name
    advice = did_you_mean(typed, list(record.settings.contributors))
    raise UsageError(
        f"{source} is “{shorten(typed, 60)}”, "
        f"who is not among the contributors in record.yaml; {advice}",
        field="by",
    )


def _contributors_with_email(record: Snapshot, email: str) -> list[str]:
    return [
        name
        for name, contributor in record.settings.contributors.items()
        if contributor.email.strip().casefold() == email.casefold()
    ]
