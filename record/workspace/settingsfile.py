"""Reading record.yaml."""

from pathlib import Path

from record.model.errors import RecordError
from record.model.findings import Finding, Span, finding_at
from record.model.limits import ENTRY_BYTES
from record.model.registry import BUILT_IN, Registry
from record.model.settings import Settings
from record.model.vocabulary import FORMAT
from record.syntax.decoding import UnreadableError, read_bytes
from record.workspace.conforming import typed
from record.workspace.entryfile import read_document
from record.workspace.files import SETTINGS


def settings_bytes(root: Path) -> bytes:
    try:
        return read_bytes(root / SETTINGS, ENTRY_BYTES) if (root / SETTINGS).exists() else b""
    except UnreadableError as error:
        raise RecordError(f"{SETTINGS}: {error}") from None


def read_settings(data: bytes) -> tuple[Settings, Registry, tuple[Finding, ...]]:
    document = read_document(data)
    root, settings = document.root, None
    if root and isinstance(root.data, dict):
        _refuse_newer_format(str(root.data.get("format", "")))
        settings = typed(document, root, Settings)
    elif root and root.data != "":
        document.report(root, "settings are `key: value` lines, such as `format: 1`", "schema")
    findings = tuple(finding_at(one.span, one.rule, None, SETTINGS, one.message) for one in document.problems)
    return settings or Settings(), BUILT_IN, findings


def span_in_settings(root: Path, path: list[str]) -> Span:
    document = read_document(settings_bytes(root))
    node = document.root.nearest(path) if document.root else None
    return document.span(node.key or node) if node else Span()


def _refuse_newer_format(typed_format: str) -> None:
    given = typed_format.strip().partition(".")[0]
    if given.isascii() and given.isdigit() and int(given[:9]) > FORMAT:
        raise RecordError(
            f"{SETTINGS}: this record has format {given}, but this version reads up to format {FORMAT}; "
            "upgrade litrecord"
        )
