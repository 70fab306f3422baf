"""Reading the notices that the services report, and telling which of them a work lacks."""

from record.formats.citation import Citation, Fields
from record.model import ids
from record.model.entries import Work
from record.model.kinds import NOTICE
from record.text.plain import words

# The record's kind of notice, for each kind that Crossref or Retraction Watch reports.
_KINDS = {
    "retraction": "retraction",
    "withdrawal": "retraction",
    "removal": "retraction",
    "partial_retraction": "concern",
    "expression_of_concern": "concern",
    "correction": "erratum",
    "erratum": "erratum",
    "corrigendum": "erratum",
    "reinstatement": "reinstatement",
}


def read_notice(reported_kind: str, *, issued: str, doi: str) -> Fields | None:
    """The fields of a notice, or None for a kind that says nothing of the work's standing."""
    kind = "_".join(words(reported_kind))
    if kind not in _KINDS:
        return None
    # The date and the DOI are checked and standardised as a citation's are.
    citation = Citation("", 0, {"doi": doi})
    citation.set_date(issued)
    tidied = citation.tidy().fields

    notice = {"kind": _KINDS[kind]}
    if tidied.get("published"):
        notice["issued"] = tidied["published"]
    if tidied.get("doi"):
        notice["doi"] = tidied["doi"]
    if kind == "partial_retraction":
        notice["text"] = "A partial retraction."
    return notice


def new_notices(work: Work | None, reported: list[Fields], today: str) -> list[Fields]:
    """The notices that the work lacks, with ids and dates, in the order of their issue.

    `work` is None for one that is only now being added.
    """
    known = []
    date = today
    if work:
        known = [notice.model_dump() for notice in work.notices]
        # An item cannot be older than its entry.
        date = max(today, work.date)

    added = []
    for notice in sorted(reported, key=lambda notice: notice.get("issued", "")):
        # One notice is often reported twice, by the publisher and by Retraction Watch.
        if any(_is_same_notice(notice, other) for other in known):
            continue
        notice_id = ids.next_item_id(NOTICE, (other["id"] for other in known))
        numbered = {"id": notice_id, "date": date, **notice}
        known.append(numbered)
        added.append(numbered)
    return added


def _is_same_notice(first: Fields, second: Fields) -> bool:
    """Two notices of one kind are told apart by their DOIs, or else by their dates."""
    if first["kind"] != second["kind"]:
        return False
    if first.get("doi") and second.get("doi"):
        return bool(first["doi"].lower() == second["doi"].lower())
    # One date may be less precise than the other, as 2021 is than 2021-03-05.
    first_date: str = first.get("issued", "")
    second_date: str = second.get("issued", "")
    return first_date.startswith(second_date) or second_date.startswith(first_date)
