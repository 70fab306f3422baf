"""Keeping local files and paths out of what is published."""

import re
from typing import TypeVar, cast

from record.engine.index import Source
from record.engine.loader import sources_from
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
_LOCAL = re.compile(
    # A web address is matched first, so that nothing within it is taken for a path.
    r"""(https?://[^\s<>"]+)|(?<![^\s(\[:;>'"=`*“‘,])"""
    r"(?:file:/|zotero://|~/|/(?:home|Users|root|mnt|media|Volumes)/|[A-Z]:\\\w[\w ]{0,60}\\)"
    # It goes on past spaces, as far as a file's ending or another separator shows that it does.
    r"""(?:[^\n<>"`]{0,200}?\.(?i:pdf|epub|djvu|docx?|txt|md|tex|csv|xlsx?)\b"""
    r"""|[^\s<>"`)\]]*(?:(?: [^\s<>"`/\\]+){1,3}[/\\](?!/)[^\s<>"`)\]]*)*)"""
)
_COMMENT = re.compile(r"(`[^`\n]*`)|<!--(?:(?!<!--|-->).)*+-->", re.S)
# Far quicker to look for, since it starts with a literal.
_SIGN = re.compile(
    r"[/\\](?:(?<=file:/)|(?<=zotero:/)|(?<=~/)|(?<=:\\)|home/|Users/|root/|mnt/|media/|Volumes/)"
)
_FILE_KEY = re.compile(
    r"(?i)(?:^|[\W_])(?:files?|pdfs?|paths?|attachments?|local|l[124])(?:$|[\W_])"
)
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|epub|djvu|docx?)\b")


def public(text: str) -> str:
    """The one rule for all text that the site writes: no local path, and no comment."""
    text = _COMMENT.sub(r"\1", text) if "<!--" in text else text
    may_hold_a_path = ("/" in text or "\\" in text) and _SIGN.search(text)
    return _LOCAL.sub(lambda match: match[1] or "[local file]", text) if may_hold_a_path else text


def stubs_of_drafts(record: Snapshot) -> dict[str, Source]:
    """By path. Each draft is left as its id and date, so that what names it still gives one account."""
    return {record.path_of(name): _stub(record, name) for name in record.ids_having(holding, DRAFT)}


@derived
def _stub(record: Snapshot, name: str) -> Source:
    outline = record.outlines[name]
    data = emit.document(
        {"id": name, "date": outline.date, "aliases": outline.aliases, "draft": True}
    ).encode()
    return sources_from({record.path_of(name): data}, record.registry)[0]


def hidden_drafts(record: Snapshot) -> list[str]:
    """Their paths. Only a work that a row or a reading needs is shown."""

    def is_needed(name: str) -> bool:
        return WORK.names(name) and any(
            ROW.names(one.id) or NOTE.names(one.id) for one in record.naming(linked_entries, name)
        )

    return [
        record.path_of(name) for name in record.ids_having(holding, DRAFT) if not is_needed(name)
    ]


def public_entry(record: Snapshot, view: AnyView) -> AnyView:
    """Without its private fields, nor what corrections say they held."""
    for change in view["history"]:
        public_change(record, change)
    private = {spec.name: "" for spec in record.registry.model_of(view["id"]).fields_with(PRIVATE)}
    extra = {
        key: value
        for key, value in view["extra"].items()
        if not _is_local(key, as_text(value)) and key != "comments"
    }
    return cast(AnyView, {**view, **private, "extra": extra})


def public_change(record: Snapshot, change: ChangeView) -> ChangeView:
    field = ids.name_of(change["target"])
    private = [
        spec.name for spec in record.registry.model_of(change["target"]).fields_with(PRIVATE)
    ]
    if field in (*private, "extra") or (
        field == "url" and not is_web_address(as_text(change["was"]))
    ):
        change.update({"was": None, "now": None, "form": "remark"})
    return change


def public_work(work: Work) -> Work:
    extra = {
        key: value
        for key, value in work.extra.items()
        if not _is_local(key, as_text(value)) and key != "comments"
    }
    texts = {
        name: public(value) for name in work.fields() if isinstance(value := work.value(name), str)
    }
    return work.replacing(
        texts
        | {
            "extra": extra,
            "tags": tuple(map(public, work.tags)),
            "file": "",
            "url": work.url * is_web_address(work.url),
        }
    )


def _is_local(key: str, text: str) -> bool:
    return not is_web_address(text) and bool(
        _FILE_KEY.search(key)
        or _DOCUMENT.search(text)
        or re.match(r"/\w+/", text)
        or public(text) != text
    )
