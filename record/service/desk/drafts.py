"""Words that were typed into a form and are not yet saved."""

import hashlib

import msgspec

from record.service.desk.session import Desk

_SUBFOLDER = "drafts"


class Draft(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    # The form that it was typed in, and the browser's tab.
    form: str
    tab: str
    # What the form is about, in words, and the address of the screen that shows it.
    title: str
    place: str
    # Only the fields that were changed, by name.
    values: dict[str, str]
    # The versions that the person saw when they began to type.
    based_on: dict[str, str]
    # In milliseconds since 1970.
    typed_at: int


class DraftId(msgspec.Struct, frozen=True):
    id: str


def all_drafts(desk: Desk) -> list[Draft]:
    drafts = [desk.keeping.read(name, Draft) for name in desk.keeping.names_in(_SUBFOLDER)]
    return [draft for draft in drafts if draft]


def keep(desk: Desk, draft: Draft) -> None:
    desk.keeping.write(_name_of(draft.id), draft)


def forget(desk: Desk, draft: DraftId) -> None:
    desk.keeping.forget(_name_of(draft.id))


def _name_of(draft_id: str) -> str:
    """The id comes from the browser, and so is never itself a path."""
    digest = hashlib.sha256(draft_id.encode()).hexdigest()
    return f"{_SUBFOLDER}/{digest[:32]}"
