"""duplicate-id and duplicate-work."""

from collections.abc import Iterator

from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot, derived
from record.model.findings import Finding, finding_at, with_command
from record.model.outline import Outline, WorkOutline
from record.model.terms import citation_keys, signs_of
from record.rules.fault import Fault


def duplicate_files(record: Snapshot) -> Iterator[Finding]:
    """Only the first of two such files is in the record's index, so these are placed here."""
    for source in record.shadowed():
        message = (
            f"{source.id} is the id of both {record.path_of(source.id)} and {source.path}; "
            f"give one another id with `record rename {source.path} NEW`"
        )
        yield finding_at(source.outline.span, "duplicate-id", source.id, source.path, message)


def duplicate_aliases(record: Snapshot, outline: Outline) -> Iterator[Fault]:
    for alias in outline.aliases:
        if (holder := record.names[alias].id) != outline.id:
            message = f"the alias {alias} also names {holder}, in {record.path_of(holder)}; remove the alias"
            yield Fault("duplicate-id", outline.id, message, "aliases", alias)


def duplicate_keys(record: Snapshot, work: WorkOutline) -> Iterator[Fault]:
    for key, spelled in {one.lower(): one for one in reversed(work.keys)}.items():
        if (
            record.is_shared(citation_keys, key)
            and (first := _first_with_key(record, key)) != work.id
        ):
            is_one_work = signs_of(work).keys() & signs_of(record.outlines[first])
            cure = (
                f"record combine {work.id} {first}"
                if is_one_work
                else f"record set {work.id}.key KEY"
            )
            message = with_command(
                f"the citation key {spelled} is also {first}'s, in {record.path_of(first)}", cure
            )
            yield Fault("duplicate-id", work.id, message, "key")


def duplicate_works(record: Snapshot, work: WorkOutline) -> Iterator[Fault]:
    shared = [
        pair for pair in reversed(signs_of(work).items()) if record.is_shared(signs_of, pair[0])
    ]
    if shared and is_evidence(record, work.id):
        twins = {
            other: what
            for sign, what in shared
            if (other := _first_with_sign(record, sign)) != work.id
        }
        for other, what in twins.items():
            message = with_command(
                f"{work.id} has the same {what} as {other}", f"record combine {work.id} {other}"
            )
            yield Fault("duplicate-work", work.id, message, subjects=(other,), items=(other,))


@derived
def _first_with_key(record: Snapshot, key: str) -> str:
    return min(record.ids_having(citation_keys, key), key=record.path_of)


@derived
def _first_with_sign(record: Snapshot, sign: str) -> str:
    return next(work for work in record.ids_having(signs_of, sign) if is_evidence(record, work))
