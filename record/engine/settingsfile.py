"""Reading record.yaml."""

from collections.abc import Sequence
from pathlib import Path

from record.engine.conforming import typed
from record.engine.entryfile import read_document
from record.model.declarations import KindDeclaration, faults_in
from record.model.declared import registry_of
from record.model.errors import RecordError
from record.model.findings import Finding, Span, finding_at
from record.model.limits import ENTRY_BYTES
from record.model.patterns import Pattern
from record.model.registry import Registry
from record.model.rulenames import why_no_rule
from record.model.settings import Settings
from record.model.vocabulary import FORMAT
from record.store.cache import Cache
from record.store.files import SETTINGS, digest_of
from record.syntax.decoding import UnreadableError, read_bytes
from record.syntax.yamltree import Document, Node, Problem

# No more digits of a format's number are read, since `int` refuses a very long one.
_MOST_DIGITS = 9


def settings_bytes(root: Path) -> bytes:
    """A record need not have the file, and then it is as if that were empty."""
    file = root / SETTINGS
    if not file.exists():
        return b""
    try:
        return read_bytes(file, ENTRY_BYTES)
    except UnreadableError as error:
        raise RecordError(f"{SETTINGS}: {error}") from None


def read_settings(data: bytes) -> tuple[Settings, Registry, tuple[Finding, ...]]:
    """What can be read of the settings, the kinds that they declare, and what is wrong in them."""
    document = read_document(data)
    settings = _typed_settings(document) or Settings()
    findings = tuple(
        finding_at(problem.span, problem.rule, None, SETTINGS, problem.message, field=problem.field)
        for problem in document.problems
    )
    return settings, registry_of(settings.kinds), findings


def read_patterns(
    data: bytes, settings: Settings, registry: Registry, cache: Cache
) -> tuple[dict[str, Pattern], tuple[Finding, ...]]:
    """The sound patterns of record.yaml by name, and what is wrong with the others."""
    texts = settings.pattern_texts
    if not texts:
        return {}, ()
    cache_name = f"patterns-{digest_of(ascii(texts).encode())}"
    checked = cache.read(cache_name, tuple[dict[str, Pattern], dict[str, str]])
    if checked is None:
        # The parser is slow to load, and is needed only when a pattern or a kind has changed.
        from record.engine.patternchecks import check_patterns

        checked = check_patterns(texts, registry)
        cache.write(cache_name, checked)
    patterns, faults = checked

    findings = []
    for name, fault in faults.items():
        span = span_of_pattern(data, name)
        message = f"the pattern {name}: {fault}"
        findings.append(finding_at(span, "schema", None, SETTINGS, message, field="patterns"))
    return patterns, tuple(findings)


def span_of_pattern(data: bytes, name: str) -> Span:
    """Where the path of a pattern stands in these bytes of record.yaml."""
    document = read_document(data)
    assert document.root
    return document.span(document.root.nearest(["patterns", name, "match"]))


def span_in_settings(root: Path, keys: list[str]) -> Span:
    """Of the last of these nested keys that record.yaml has."""
    document = read_document(settings_bytes(root))
    if not document.root:
        return Span()
    return _span_of_key(document, document.root, keys)


def _typed_settings(document: Document) -> Settings | None:
    root = document.root
    if not root or root.data == "":
        return None
    if not isinstance(root.data, dict):
        document.report(root, "settings are `key: value` lines, such as `format: 1`", "schema")
        return None
    _refuse_newer_format(str(root.data.get("format", "")))
    settings = typed(document, root, Settings)
    if not settings:
        return None
    _report_unknown_rules(settings, document, root)
    return _with_sound_declarations(settings, document, root)


def _report_unknown_rules(settings: Settings, document: Document, root: Node) -> None:
    if not settings.rules:
        return
    # A pattern that was left out for a fault of its own is reported once, and not here again.
    written = root.data.get("patterns")
    left_out = written.keys() - settings.patterns.keys() if isinstance(written, dict) else set()
    for key in root.data["rules"]:
        name = key.strip().lower()
        if name not in settings.rules or name in left_out:
            continue
        if name in settings.patterns and name not in settings.own_rules:
            message = f"the pattern {name} is no rule; give it a `warn`"
        else:
            message = why_no_rule(name, settings.own_rules)
        if message:
            span = _span_of_key(document, root, ["rules", key])
            document.problems.append(Problem("schema", span, message, field="rules"))


def _refuse_newer_format(typed_format: str) -> None:
    number = typed_format.strip().partition(".")[0]
    if number.isascii() and number.isdigit() and int(number[:_MOST_DIGITS]) > FORMAT:
        raise RecordError(
            f"{SETTINGS}: this record has format {number}, but this version reads up to format "
            f"{FORMAT}; upgrade litrecord"
        )


def _with_sound_declarations(settings: Settings, document: Document, root: Node) -> Settings:
    """A wrong declaration under `kinds` is reported and left out."""
    faults = list(faults_in(settings.kinds, settings.remotes))
    if not faults:
        return settings
    typed_prefixes = {key.strip().upper(): key for key in root.data["kinds"]}
    for (prefix, *keys), message in faults:
        span = _span_of_key(document, root, ["kinds", typed_prefixes[prefix], *keys])
        document.problems.append(Problem("schema", span, message, field="kinds"))
    kinds = dict(settings.kinds)
    # Leaving a kind out breaks the links to it. Those go too, and are not the writer's fault.
    while faults:
        for (prefix, *keys), _ in faults:
            _leave_out(kinds, prefix, keys)
        faults = list(faults_in(kinds, settings.remotes))
    values = dict(settings)
    values["kinds"] = kinds
    return Settings.model_construct(**values)


def _leave_out(kinds: dict[str, KindDeclaration], prefix: str, keys: list[str]) -> None:
    """One field or link, if the keys lead to one. Otherwise the whole kind."""
    if len(keys) < 2 or prefix not in kinds:
        kinds.pop(prefix, None)
        return
    group, name = keys[:2]
    declarations = dict(kinds[prefix].value(group))
    declarations.pop(name, None)
    kinds[prefix] = kinds[prefix].replacing({group: declarations})


def _span_of_key(document: Document, root: Node, keys: Sequence[str]) -> Span:
    node = root.nearest(keys)
    return document.span(node.key or node)
