"""Reading record.yaml."""

from pathlib import Path

from record.engine.conforming import typed
from record.engine.entryfile import read_document
from record.model.declarations import faults_in
from record.model.declared import registry_of
from record.model.errors import RecordError
from record.model.findings import Finding, Span, finding_at
from record.model.limits import ENTRY_BYTES
from record.model.registry import Registry
from record.model.settings import Settings
from record.model.vocabulary import FORMAT
from record.store.files import SETTINGS
from record.syntax.decoding import UnreadableError, read_bytes
from record.syntax.yamltree import Document, Node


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
        settings = settings and _with_sound_declarations(settings, document, root)
    elif root and root.data != "":
        document.report(root, "settings are `key: value` lines, such as `format: 1`", "schema")
    findings = tuple(
        finding_at(one.span, one.rule, None, SETTINGS, one.message) for one in document.problems
    )
    settings = settings or Settings()
    return settings, registry_of(settings.kinds), findings


def _with_sound_declarations(settings: Settings, document: Document, root: Node) -> Settings:
    """A wrong one is reported and left out, and with it any link to a kind that is left out."""
    typed_as = {key.strip().upper(): key for key in root.data["kinds"]} if settings.kinds else {}
    kinds, is_first = dict(settings.kinds), True
    while faults := list(faults_in(kinds, settings.remotes)):
        for (prefix, *path), message in faults:
            if is_first:
                node = root.nearest(["kinds", typed_as[prefix], *path])
                document.report(node.key or node, message, "schema")
            if path[1:] and prefix in kinds:
                rest = {
                    name: one
                    for name, one in kinds[prefix].value(path[0]).items()
                    if name != path[1]
                }
                kinds[prefix] = kinds[prefix].replacing({path[0]: rest})
            else:
                kinds.pop(prefix, None)
        is_first = False
    return settings if is_first else Settings.model_construct(**{**dict(settings), "kinds": kinds})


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
