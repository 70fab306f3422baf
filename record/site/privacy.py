"""Keeping local files and paths out of what is published."""

import re
from typing import TypeVar, cast

from record.model import ids
from record.model.entries import Work
from record.model.identifiers import is_web_address
from record.model.text import as_text
from record.model.traits import PRIVATE
from record.views.contract import ChangeView, EntryView
from record.workspace.snapshot import Snapshot

AnyView = TypeVar("AnyView", bound=EntryView)
_LOCAL = re.compile(
    r"""(?<![^\s(\[:;>'"=])"""
    r"(?:file:/|zotero://|~/|/(?:home|Users|root|mnt|media|Volumes)/|[A-Z]:\\\w[\w ]{0,60}\\)"
    r"""[^\s<>")\]]*"""
)
# Far quicker to look for, since it starts with a literal.
_SIGN = re.compile(r"[/\\](?:(?<=file:/)|(?<=zotero:/)|(?<=~/)|(?<=:\\)|home/|Users/|root/|mnt/|media/|Volumes/)")
_FILE_KEY = re.compile(r"(?i)(?:^|[\W_])(?:files?|pdfs?|paths?|attachments?|local|l[124])(?:$|[\W_])")
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|epub|djvu|docx?)\b")


def without_paths(text: str) -> str:
    return _LOCAL.sub("[local file]", text) if _SIGN.search(text) else text


def public_entry(record: Snapshot, view: AnyView) -> AnyView:
    """Without its private fields, nor what corrections say they held."""
    for change in view["history"]:
        public_change(record, change)
    private = {spec.name: "" for spec in record.registry.model_of(view["id"]).fields_with(PRIVATE)}
    extra = {key: value for key, value in view["extra"].items() if not _is_local(key, as_text(value))}
    return cast(AnyView, {**view, **private, "extra": extra})


def public_change(record: Snapshot, change: ChangeView) -> ChangeView:
    field = ids.name_of(change["target"])
    private = [spec.name for spec in record.registry.model_of(change["target"]).fields_with(PRIVATE)]
    if field in (*private, "extra") or (field == "url" and not is_web_address(as_text(change["was"]))):
        change.update({"was": None, "now": None, "form": "remark"})
    return change


def public_work(work: Work) -> Work:
    return work.model_copy(
        update={"extra": {}, "abstract": "", "tags": (), "url": work.url if is_web_address(work.url) else ""}
    )


def _is_local(key: str, text: str) -> bool:
    return not is_web_address(text) and bool(
        _FILE_KEY.search(key) or _DOCUMENT.search(text) or re.match(r"/\w+/", text) or without_paths(text) != text
    )
