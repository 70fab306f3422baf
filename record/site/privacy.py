"""Keeping local files and paths out of what is published."""

import re

from record.model.entries import Work
from record.model.identifiers import is_web_address
from record.model.text import as_text
from record.views.changes import View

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


def public_entry(view: View) -> View:
    """Without the fields that hold a file's name, nor what corrections say they held."""
    for change in view["history"]:
        public_change(change)
    return view | {
        "file": "",
        "extra": {key: value for key, value in view["extra"].items() if not _is_local(key, as_text(value))},
    }


def public_change(change: View) -> View:
    field = change["target"].rpartition(".")[2]
    if field in ("file", "extra") or (field == "url" and not is_web_address(as_text(change["was"]))):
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
