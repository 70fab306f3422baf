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


def new_notices(
    work: Work | None, reported: list[Fields], today: str, doi: str = ""
) -> list[Fields]:
    """The notices that the work lacks, with ids and dates, in the order of their issue.

    `work` is None for one that is only now being added, and `doi` is then its DOI.
    """
    known = []
    date = today
    if work:
        known = [notice.model_dump() for notice in work.notices]
        # An item cannot be older than its entry.
        date = max(today, work.date)

    own_doi = (work.doi if work else doi).lower()
    added = []
    for notice in sorted(reported, key=lambda notice: notice.get("issued", "")):
        # One notice is often reported twice, by the publisher and by Retraction Watch.
        if any(_is_same_notice(notice, other, own_doi) for other in known):
            continue
        notice_id = ids.next_item_id(NOTICE, (other["id"] for other in known))
        numbered = {"id": notice_id, "date": date, **notice}
        known.append(numbered)
        added.append(numbered)
    return added


def _is_same_notice(first: Fields, second: Fields, own_doi: str) -> bool:
    """Two notices of one kind are told apart by their DOIs, or else by their dates."""
    if first["kind"] != second["kind"]:
        return False
    first_doi: str = first.get("doi", "").lower()
    second_doi: str = second.get("doi", "").lower()
    # A correction that is made in the paper itself has the paper's DOI, as has the next one.
    is_made_in_place = first["kind"] == "erratum" and first_doi == second_doi == own_doi
    if first_doi and second_doi and not is_made_in_place:
        return first_doi == second_doi
    # One date may be less precise than the other, as 2021 is than 2021-03-05.
    first_date: str = first.get("issued", "")
    second_date: str = second.get("issued", "")
    return first_date.startswith(second_date) or second_date.startswith(first_date)
