"""The rules that hold a record to what its own record.yaml declares."""

from collections.abc import Iterable, Iterator

from record.analysis.dependencies import impact
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.fixes import REASON, Fix, with_fix
from record.model.terms import RETIREMENT, holding
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import RESTS_ON_MOSS, Example, files, row, settings, work
from record.rules.fault import Fault
from record.rules.stale import items_or_entry
from record.text.plain import fold, listing, nearest, shorten

RETIRED_SOURCE = declare(
    Rule(
        name="retired-source",
        number=250,
        summary="Something depends on an entry that holds a value which record.yaml declares "
        "`retired`.",
        why="What you have set aside is no evidence.",
        example=Example(
            files(
                settings("kinds: {LIT: {fields: {status: {retired: [rejected]}}}}"),
                work("title: Moss", "status: rejected"),
                row("open", RESTS_ON_MOSS),
            ),
            wrong=RESTS_ON_MOSS,
            right="rests_on: []",
        ),
        looks_in_any_file=True,
    )
)


def _retired_sources_of(record: Snapshot, entry: str) -> Iterable[Fault]:
    return on_retired.at(record, entry).values()


@check(Scope.RETIRED, RETIRED_SOURCE, against_entry=_retired_sources_of)
def _resting_on_retired(record: Snapshot, retired: str) -> Iterator[Fault]:
    outline = record.outlines[retired]
    if outline.draft:
        return
    dependants: dict[str, list[str]] = {}
    for ref in impact(record, retired, through_readings=False):
        dependants.setdefault(ids.entry_of(ref), []).append(ref)
    for entry, refs in dependants.items():
        items = items_or_entry(refs, entry)
        verb = "depends" if len(items) == 1 else "depend"
        fix = Fix(
            "Set",
            f"Accept that {entry} depends on {retired}",
            {"target": f"{entry}.allow.{RETIRED_SOURCE.name} {retired}"},
            needs={"value": REASON},
        )
        problem = f"{listing(items)} {verb} on {retired}, which is {outline.retired}"
        advice = with_fix(". Correct the link, or to accept it", fix)
        yield Fault(
            RETIRED_SOURCE.name,
            entry,
            problem + advice,
            advice=advice,
            place=ids.name_of(refs[0]),
            subjects=(retired,),
            items=tuple(items),
            fixes=(fix,),
        )


@table(Fault, among=(holding, RETIREMENT))
def on_retired(record: Snapshot, retired: str) -> dict[str, Fault]:
    """The faults that a retired entry causes, each filed under the entry at fault."""
    return {fault.id: fault for fault in _resting_on_retired(record, retired)}


UNKNOWN_TAG = declare(
    Rule(
        name="unknown-tag",
        number=270,
        summary="record.yaml lists `tags`, and an entry has another.",
        why="A misspelt tag hides the entry from whoever looks under the right one.",
        example=Example(
            files(settings("tags: [moss]"), work("title: Moss", "tags: [mos]")),
            wrong="[mos]",
            right="[moss]",
        ),
    )
)


@check(Scope.ENTRY, UNKNOWN_TAG)
def _unknown_tags(record: Snapshot, entry: str) -> Iterator[Fault]:
    if not record.settings.tags:
        return
    declared = _declared_tags(record)
    for tag in record.outlines[entry].tags:
        if fold(tag) in declared:
            continue
        removal = {"target": f"{entry}.tags", "remove": [tag]}
        closest = nearest(fold(tag), list(declared))
        if closest:
            meant = declared[closest]
            advice = f"did you mean {meant}?"
            fix = Fix("Set", f"Change the tag to {meant}", {**removal, "add": [meant]})
        else:
            advice = "add it there, or take it out"
            fix = Fix("Set", "Take the tag out", removal)
        message = f"“{shorten(tag, 60)}” is not among the `tags` in record.yaml; {advice}"
        yield Fault(UNKNOWN_TAG.name, entry, message, field="tags", needle=tag, fixes=(fix,))


@derived
def _declared_tags(record: Snapshot) -> dict[str, str]:
    """Each tag of record.yaml, by its folded spelling."""
    return {fold(tag): tag for tag in record.settings.tags}
