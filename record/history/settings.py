"""The guard's rules for record.yaml: what entries use must stay, and an agent stays one."""

from collections.abc import Iterator
from typing import NamedTuple

from record.engine.loader import load_tree
from record.engine.settingsfile import read_settings
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.model.declarations import base_model
from record.model.entries import Entry
from record.model.settings import Settings
from record.store.files import SETTINGS


class SettingsEdit(NamedTuple):
    # The keys that lead to the setting.
    keys: list[str]
    # What is wrong with its change.
    message: str


def settings_edits(record: Snapshot, baseline: Baseline) -> Iterator[SettingsEdit]:
    """Settings with errors are not compared, since those errors stop the commit anyway."""
    if record.settings_findings or baseline.settings == record.settings:
        return
    yield from _contributors_stay(record, baseline)
    yield from _declarations_stay(record, baseline)


def _contributors_stay(record: Snapshot, baseline: Baseline) -> Iterator[SettingsEdit]:
    for name, contributor in baseline.settings.contributors.items():
        if record.settings.contributor_named(name):
            is_agent = record.settings.is_agent(name)
            if is_agent != contributor.agent and is_agent != _began_as_an_agent(baseline, name):
                message = f"the contributor {name} may not change `agent`"
                yield SettingsEdit(["contributors", name], message)
        elif _is_named_in_entries(record, name):
            message = f"the contributor {name} is named in entries, and must stay"
            yield SettingsEdit(["contributors"], message)


def _began_as_an_agent(baseline: Baseline, name: str) -> bool:
    """A change that was committed without the hook may be put back."""
    # Few commits change a contributor, and the others need not wait for this to load.
    from record.store.gitlog import GitLog

    git = GitLog(baseline.git.root)
    changes = git.changes([baseline.commit or "HEAD"], [SETTINGS])
    oldest_first = [change.new_blob for change in reversed(changes) if change.new_blob]
    for data in git.blobs(oldest_first).values():
        settings, _, _ = read_settings(data)
        if settings.contributor_named(name):
            return settings.is_agent(name)
    return baseline.settings.is_agent(name)


def _is_named_in_entries(record: Snapshot, contributor: str) -> bool:
    for outline in record.outlines.values():
        for _, _, by in outline.contributors():
            if by.casefold() == contributor.casefold():
                return True
    return False


def _declarations_stay(record: Snapshot, baseline: Baseline) -> Iterator[SettingsEdit]:
    for prefix in baseline.settings.kinds:
        if prefix in record.registry.prefixes:
            yield from _fields_in_use_stay(record, baseline, prefix)
        elif entries := _committed_entries(baseline, prefix):
            message = f"the kind {prefix} is in use, by {entries[0].id}, and must stay"
            yield SettingsEdit(["kinds"], message)


def _fields_in_use_stay(
    record: Snapshot, baseline: Baseline, prefix: str
) -> Iterator[SettingsEdit]:
    present = _declared_fields(record.settings, prefix)
    gone = [name for name in _declared_fields(baseline.settings, prefix) if name not in present]
    if not gone:
        return
    entries = _committed_entries(baseline, prefix)
    for name in gone:
        for entry in entries:
            if _uses(entry, prefix, name):
                message = f"`{name}` of {prefix} is in use, by {entry.id}, and must stay"
                yield SettingsEdit(["kinds", prefix], message)
                break


def _declared_fields(settings: Settings, prefix: str) -> list[str]:
    kind = settings.kinds.get(prefix)
    if not kind:
        return []
    return [*kind.own_fields, *kind.links]


def _committed_entries(baseline: Baseline, prefix: str) -> list[Entry]:
    committed = load_tree(baseline.git, baseline.tree)
    return [committed.entry(name) for name in committed.outlines if name.startswith(f"{prefix}-")]


def _uses(entry: Entry, prefix: str, field: str) -> bool:
    """Whether an entry needs the declaration of a field, for its value or for a correction."""
    if field not in entry.fields():
        return False
    if any(correction.target.lower() == field for correction in entry.corrections):
        return True
    value = entry.value(field)
    if not value:
        return False
    # A declaration may only widen a built-in field. A built-in value then does not need it, unless
    # the declaration is what retires the entry.
    built_in = base_model(prefix).fields().get(field)
    if built_in and value in built_in.choices:
        return bool(entry.retired_as())
    return True
