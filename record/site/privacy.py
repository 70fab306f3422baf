"""Keeping drafts and private fields out of what is published. redaction.py sees to the prose."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from record.engine.index import Source
from record.engine.outlines import sources_from
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.entries import Work
from record.model.errors import RecordError
from record.model.kinds import NOTE, ROW, WORK
from record.model.terms import DRAFT, holding, linked_entries
from record.model.traits import PRIVATE
from record.syntax import emit
from record.text.plain import as_text, is_web_address
from record.views.contract import ChangeView, EntryView

AnyView = TypeVar("AnyView", bound=EntryView)

# A key under which reference managers export attachments. L1, L2 and L4 are tags of RIS.
_FILE_KEY = re.compile(
    r"(?i)(?:^|[\W_])(?:files?|pdfs?|paths?|attachments?|local|l[124])(?:$|[\W_])"
)
# How a value ends that names a document, perhaps with its type, as in “moss.pdf:PDF”.
_DOCUMENT_ENDING = re.compile(r"(?i)\.(?:pdf|epub|djvu|docx?)(?::[\w/ ]*)?\s*\Z")


def stubs_of_drafts(record: Snapshot) -> dict[str, Source]:
    """By path, each draft with only its ids and date, so that links to it mean what they did."""
    return {record.path_of(name): _stub(record, name) for name in record.ids_having(holding, DRAFT)}


def stubs_of_the_unpublished(record: Snapshot) -> dict[str, Source]:
    """The same for what record.yaml keeps off the site, which is from then on like any draft.

    Raises on a name that means nothing, since a slip there would publish what it was to hide.
    """
    names: list[str] = []
    for typed in record.settings.unpublished:
        prefix = typed.strip().upper()
        entry_id = record.resolve(ids.entry_id(typed, record.registry.prefixes) or "")
        if prefix in record.registry.prefixes:
            names += [name for name in record.outlines if ids.prefix_of(name) == prefix]
        elif entry_id:
            names.append(entry_id)
        else:
            raise RecordError(
                f"the site is left as it was, since `unpublished` in record.yaml has “{typed}”, "
                "which is neither an entry's id nor a kind's prefix"
            )
    return {record.path_of(name): _stub(record, name) for name in names}


@derived
def _stub(record: Snapshot, name: str) -> Source:
    outline = record.outlines[name]
    fields = {"id": name, "date": outline.date, "aliases": outline.aliases, "draft": True}
    content = emit.document(fields).encode()
    return sources_from({record.path_of(name): content}, record.registry)[0]


def hidden_drafts(record: Snapshot) -> list[str]:
    """The paths of the drafts that get no page: all but the works that a row or a note names."""
    drafts = record.ids_having(holding, DRAFT)
    return [record.path_of(name) for name in drafts if not _is_a_needed_work(record, name)]


def _is_a_needed_work(record: Snapshot, name: str) -> bool:
    if not WORK.names(name):
        return False
    naming_it = record.naming(linked_entries, name)
    return any(ROW.names(other.id) or NOTE.names(other.id) for other in naming_it)


def public_entry(record: Snapshot, view: AnyView) -> AnyView:
    """The view without its private fields, and without what corrections say that they held."""
    # Other lists of the view hold these same changes, so they are altered in place.
    for change in view["history"]:
        public_change(record, change)
    blanked = dict.fromkeys(_private_fields(record, view["id"]), "")
    return cast(AnyView, {**view, **blanked, "extra": _public_extra(view["extra"])})


def public_change(record: Snapshot, change: ChangeView) -> ChangeView:
    """Takes the old and new values out of a change to a private field, and returns the change."""
    field = ids.name_of(change["target"])
    is_private = field == "extra" or field in _private_fields(record, change["target"])
    was_a_local_url = field == "url" and not is_web_address(as_text(change["was"]))
    if is_private or was_a_local_url:
        change.update({"was": None, "now": None, "form": "remark"})
    return change


def public_work(work: Work) -> Work:
    """The work as its BibTeX may be published."""
    url = work.url if is_web_address(work.url) else ""
    return work.replacing({"extra": _public_extra(work.extra), "file": "", "url": url})


def _private_fields(record: Snapshot, ref: str) -> list[str]:
    return [spec.name for spec in record.registry.model_of(ref).fields_with(PRIVATE)]


def _public_extra(extra: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in extra.items() if not is_unpublished_extra(key, value)}


def is_unpublished_extra(key: str, value: object) -> bool:
    """The comments of an imported file, and its attachments, are like a work's `file`."""
    if key == "comments":
        return True
    return bool(_FILE_KEY.search(key)) and not is_web_address(as_text(value))


def start_of_a_file_name(value: str) -> int | None:
    """Where the name starts, if a value under `extra` ends in that of a document.

    The value may be a sentence, so the name is its last word, or starts with its first folder.
    """
    ending = _DOCUMENT_ENDING.search(value)
    if not ending or "://" in value:
        return None
    words = list(re.finditer(r"\S+", value[: ending.start() + len(".")]))
    folders = [word for word in words if "/" in word[0] or "\\" in word[0]]
    first_word = folders[0] if folders else words[-1]
    return first_word.start()
