"""Adding the notices that a work does not have yet."""

from record.formats.citation import Fields
from record.model import ids
from record.model.entries import Work
from record.model.kinds import NOTICE


def new_notices(work: Work | None, found: list[Fields], today: str) -> list[Fields]:
    """With their ids, in the order that they were issued. One notice is often listed by two sources."""
    known = [one.model_dump() for one in work.notices] if work else []
    added: list[Fields] = []
    for notice in sorted(found, key=lambda one: one.get("issued", "")):
        if not any(_same(notice, other) for other in (*known, *added)):
            name = ids.next_item_id(NOTICE, (one["id"] for one in (*known, *added)))
            added.append({"id": name, "date": max(today, work.date if work else ""), **notice})
    return added


def _same(one: Fields, other: Fields) -> bool:
    if one["kind"] != other["kind"]:
        return False
    if one.get("doi") and other.get("doi"):
        return bool(one["doi"].lower() == other["doi"].lower())
    first, second = one.get("issued", ""), other.get("issued", "")
    return bool(first.startswith(second) or second.startswith(first))
