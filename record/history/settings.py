"""The guard's rules for record.yaml: what entries use must stay, and an agent stays one."""

from collections.abc import Iterator

from record.engine.loader import load_tree
from record.engine.snapshot import Snapshot
from record.history.baseline import Baseline
from record.model.declarations import base_model
from record.model.entries import Entry

# The keys that lead to a setting, and what is wrong with its change.
SettingsEdit = tuple[list[str], str]


def settings_edits(record: Snapshot, baseline: Baseline) -> Iterator[SettingsEdit]:
    if not record.settings_findings and baseline.settings != record.settings:
        yield from _contributors(record, baseline)
        yield from _declarations(record, baseline)


def _contributors(record: Snapshot, baseline: Baseline) -> Iterator[SettingsEdit]:
    for name, contributor in baseline.settings.contributors.items():
        if record.settings.contributor_named(name):
            if contributor.agent != record.settings.is_agent(name):
                yield ["contributors", name], f"the contributor {name} may not change `agent`"
        elif any(
            by.casefold() == name.casefold()
            for one in record.outlines.values()
            for _, _, by in one.contributors()
        ):
            yield ["contributors"], f"the contributor {name} is named in entries, and must stay"


def _declarations(record: Snapshot, baseline: Baseline) -> Iterator[SettingsEdit]:
    for prefix, kind in baseline.settings.kinds.items():
        now = record.settings.kinds.get(prefix)
        gone = [
            name
            for name in (*kind.own_fields, *kind.links)
            if not now or name not in (*now.own_fields, *now.links)
        ]
        is_kind_gone = prefix not in record.registry.prefixes
        if gone or is_kind_gone:
            committed = load_tree(baseline.git, baseline.tree)
            entries = [
                committed.entry(name)
                for name in committed.outlines
                if name.startswith(f"{prefix}-")
            ]
            if is_kind_gone and entries:
                yield ["kinds"], f"the kind {prefix} is in use, by {entries[0].id}, and must stay"
            for name in gone if not is_kind_gone else ():
                if user := next(
                    (entry.id for entry in entries if _uses(entry, prefix, name)), None
                ):
                    yield (
                        ["kinds", prefix],
                        f"`{name}` of {prefix} is in use, by {user}, and must stay",
                    )


def _uses(entry: Entry, prefix: str, name: str) -> bool:
    if name not in entry.fields():
        return False
    built_in = base_model(prefix).fields().get(name)
    is_held = entry.value(name) and not (
        built_in and entry.value(name) in built_in.choices and not entry.retired_as()
    )
    return bool(is_held) or any(
        correction.target.lower() == name for correction in entry.corrections
    )
