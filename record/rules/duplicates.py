"""duplicate-id and duplicate-work."""

from collections.abc import Iterator

from record.analysis.standing import is_evidence
from record.model.findings import Finding, finding_at, with_command
from record.model.identifiers import identities
from record.model.outline import Outline, WorkOutline
from record.rules.fault import Fault
from record.workspace.snapshot import Snapshot, derived


@derived
def _shadowed_files(record: Snapshot) -> list[tuple[str, Outline]]:
    """The path and outline of each file whose id an earlier file has too."""
    files, by_id = record.files, record.index.by_id
    if len(files) == len(by_id):
        return []
    return [(path, one.outline) for path, one in files.items() if by_id.get(one.outline.id, one) is not one]


def duplicate_files(record: Snapshot) -> Iterator[Finding]:
    """Only the first of two such files is in the record's index, so these are placed here."""
    for path, outline in _shadowed_files(record):
        message = (
            f"{outline.id} is the id of both {record.path_of(outline.id)} and {path}; "
            f"give one another id with `record rename {path} NEW`"
        )
        yield finding_at(outline.span, "duplicate-id", outline.id, path, message)


def duplicate_aliases(record: Snapshot) -> Iterator[Fault]:
    for outline in record.having(_has_aliases, ""):
        for alias in outline.aliases:
            if (holder := record.names[alias].id) != outline.id:
                message = f"the alias {alias} also names {holder}, in {record.path_of(holder)}; remove the alias"
                yield Fault("duplicate-id", outline.id, message, "aliases", alias)


def _has_aliases(outline: Outline) -> tuple[str, ...]:
    return ("",) if outline.aliases else ()


@derived
def duplicate_keys(record: Snapshot) -> list[Fault]:
    """BibTeX takes keys that differ only in case for the same."""
    by_key: dict[str, list[WorkOutline]] = {}
    for work in record.works():
        for key in {one.lower() for one in work.keys}:
            by_key.setdefault(key, []).append(work)
    faults = []
    for key, sharing in (pair for pair in by_key.items() if len(pair[1]) > 1):
        first, *others = sorted(sharing, key=lambda work: record.path_of(work.id))
        for work in others:
            spelled, is_one_work = (
                next(one for one in work.keys if one.lower() == key),
                signs_of(work).keys() & signs_of(first),
            )
            cure = f"record combine {work.id} {first.id}" if is_one_work else f"record set {work.id}.key KEY"
            message = with_command(
                f"the citation key {spelled} is also {first.id}'s, in {record.path_of(first.id)}", cure
            )
            faults.append(Fault("duplicate-id", work.id, message, "key"))
    return faults


def signs_of(work: WorkOutline) -> dict[str, str]:
    """What two entries for one work would share, each with its name in a message."""
    signs = {sign: sign for sign in identities(work.doi, work.arxiv)}
    if work.title_key and work.published:
        signs[f"{work.title_key} {work.published[:4]}"] = "title and year"
    return signs


@derived
def duplicate_works(record: Snapshot) -> list[Fault]:
    seen, faults = dict[str, str](), []
    for work in record.works():
        if not work.draft and (not work.has_changes or is_evidence(record, work.id)):
            signs = reversed(signs_of(work).items())
            twins = {other: shared for sign, shared in signs if (other := seen.setdefault(sign, work.id)) != work.id}
            for other, shared in twins.items():
                message = with_command(
                    f"{work.id} has the same {shared} as {other}", f"record combine {work.id} {other}"
                )
                faults.append(Fault("duplicate-work", work.id, message, subjects=(other,), items=(other,)))
    return faults
