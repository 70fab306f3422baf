"""Keeping local files, paths and drafts out of what is published."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from record.engine.index import Source
from record.engine.outlines import sources_from
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.entries import Work
from record.model.kinds import NOTE, ROW, WORK
from record.model.terms import DRAFT, holding, linked_entries
from record.model.traits import PRIVATE
from record.syntax import emit
from record.text.plain import as_text, is_web_address
from record.views.contract import ChangeView, EntryView

AnyView = TypeVar("AnyView", bound=EntryView)

# A web address, as group 1, or else a local path.
_ADDRESS_OR_PATH = re.compile(
    # An address is matched first, so that nothing within it is taken for a path.
    r'(https?://[^\s<>"]+)'
    # A path follows a space or an opening sign.
    r"""|(?<![^\s(\[:;>'"=`*“‘,])"""
    # It starts as a local URL, a home folder, a mounted disk or a Windows drive does.
    r"(?:file:/|zotero://|~/|/(?:home|Users|root|mnt|media|Volumes)/|[A-Z]:\\\w[\w ]{0,60}\\)"
    # It goes on past spaces, as far as the ending of a document,
    r'(?:[^\n<>"`]{0,200}?\.(?i:pdf|epub|djvu|docx?|txt|md|tex|csv|xlsx?)\b'
    # or else as far as another separator shows that it does.
    r'|[^\s<>"`)\]]*(?:(?: [^\s<>"`/\\]+){1,3}[/\\](?!/)[^\s<>"`)\]]*)*)'
)
# A sign that text may hold a path. It starts with a literal, so it is far quicker to look for.
_SIGN_OF_A_PATH = re.compile(
    r"[/\\](?:(?<=file:/)|(?<=zotero:/)|(?<=~/)|(?<=:\\)|home/|Users/|root/|mnt/|media/|Volumes/)"
)
# Inline code, as group 1, or else an HTML comment.
_CODE_OR_COMMENT = re.compile(r"(`[^`\n]*`)|<!--(?:(?!<!--|-->).)*+-->", re.S)
# A key under which reference managers export attachments. L1, L2 and L4 are tags of RIS.
_FILE_KEY = re.compile(
    r"(?i)(?:^|[\W_])(?:files?|pdfs?|paths?|attachments?|local|l[124])(?:$|[\W_])"
)
# The ending of a document's file name.
_DOCUMENT_ENDING = re.compile(r"(?i)\.(?:pdf|epub|djvu|docx?)\b")
# The start of any absolute path.
_ABSOLUTE_PATH = re.compile(r"/\w+/")


def public(text: str) -> str:
    """The one rule for all text that the site writes: no local path, and no comment."""
    if "<!--" in text:
        text = _CODE_OR_COMMENT.sub(r"\1", text)
    has_a_separator = "/" in text or "\\" in text
    if has_a_separator and _SIGN_OF_A_PATH.search(text):
        text = _ADDRESS_OR_PATH.sub(lambda match: match[1] or "[local file]", text)
    return text


def stubs_of_drafts(record: Snapshot) -> dict[str, Source]:
    """By path, each draft with only its ids and date, so that links to it mean what they did."""
    return {record.path_of(name): _stub(record, name) for name in record.ids_having(holding, DRAFT)}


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
    values: dict[str, Any] = {}
    for name in work.fields():
        value = work.value(name)
        if isinstance(value, str):
            values[name] = public(value)
    values["extra"] = _public_extra(work.extra)
    values["tags"] = tuple(public(tag) for tag in work.tags)
    values["file"] = ""
    values["url"] = work.url if is_web_address(work.url) else ""
    return work.replacing(values)


def _private_fields(record: Snapshot, ref: str) -> list[str]:
    return [spec.name for spec in record.registry.model_of(ref).fields_with(PRIVATE)]


def _public_extra(extra: Mapping[str, Any]) -> dict[str, Any]:
    """Without the comments of an imported file, and without anything about a local file."""
    shown = {}
    for key, value in extra.items():
        if key != "comments" and not _is_about_a_local_file(key, as_text(value)):
            shown[key] = value
    return shown


def _is_about_a_local_file(key: str, text: str) -> bool:
    if is_web_address(text):
        return False
    if _FILE_KEY.search(key) or _DOCUMENT_ENDING.search(text) or _ABSOLUTE_PATH.match(text):
        return True
    return public(text) != text
