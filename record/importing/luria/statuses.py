"""Telling which of a scheme's statuses retire an entry.

luria names the status that is in force, and the one that calls for a successor. Of any other it
knows only that it is not in force, so the word itself must tell.
"""

import re

from record.importing.luria.config import LuriaRecord
from record.importing.pages.page import Page

_RETIRING = re.compile(
    "rejected|superseded|withdrawn|retracted|refuted|debunked|replaced|deprecated|obsolete|retired"
)
# An entry with one of these is in force, or is yet to be judged.
_STANDING = re.compile(
    "active|accepted|adopted|current|answered|open|proposed|deferred|draft|pending|provisional"
    "|tentative|read|skimmed|unread|unavailable|unfetched|unreachable"
)
# Older versions of luria write a note after the status: "Superseded — by ADR-011".
_STATUS_WITH_A_NOTE = re.compile(r"(?s)(?P<status>.+?)\s+(?:—|–|--?)\s+(?P<note>.+)")


def split_status_note(page: Page) -> None:
    front = page.text.front
    status = front.get("status")
    if not isinstance(status, str) or "status_note" in front:
        return
    if match := _STATUS_WITH_A_NOTE.fullmatch(status):
        front["status"] = match["status"]
        front["status_note"] = match["note"]


def retiring_statuses(
    luria: LuriaRecord, prefix: str, statuses: list[str], guesses: list[str]
) -> list[str]:
    """An unknown word retires, since a warning too many does less harm than one too few."""
    scheme = luria.kinds[prefix]
    in_force = str(scheme.get("active", "Active")).lower()
    retires_on = str(scheme.get("retires_on", "")).lower()
    retiring = []
    for status in statuses:
        if status == in_force:
            continue
        if status == retires_on or _RETIRING.fullmatch(status):
            retiring.append(status)
        elif in_force in statuses and not _STANDING.fullmatch(status):
            retiring.append(status)
            guesses.append(
                f"the status {status} retires an entry of {prefix}, since it is not {in_force}; "
                "if it should not, take it out of `retired` in record.yaml"
            )
    return retiring
