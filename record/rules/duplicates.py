"""The rules about two things with one name, and one work filed twice."""

from collections.abc import Iterator

from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot, derived
from record.model.fixes import KEY, NEW_ID, Fix, shell_command, with_fix
from record.model.kinds import WORK
from record.model.outline import WorkOutline
from record.model.terms import citation_keys, duplicate_keys
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import MOSS, Example, files, work
from record.rules.fault import Fault

# The file reader finds the items and sections of one file that share a name.
DUPLICATE_ID = declare(
    Rule(
        name="duplicate-id",
        number=30,
        severity="error",
        summary="Two entries, aliases, items or sections share an id, or two works a citation key.",
        why="A reference must name one thing. `record rename PATH NEW` gives one of two files "
        "another id.",
        example=Example(
            files(MOSS, work("title: Ferns")),
            wrong="LIT-1\ndate: 2026-03-02\ntitle: Ferns",
            right="LIT-2\ndate: 2026-03-02\ntitle: Ferns",
        ),
    )
)


@check(Scope.RECORD, DUPLICATE_ID)
def _files_with_one_id(record: Snapshot, _: None) -> Iterator[Fault]:
    """Only the first of two such files is an entry of the record, so the other is told by path."""
    for source in record.shadowed():
        title = f"Give {source.path} another id"
        fix = Fix("Rename", title, {"old": source.path}, needs={"new": NEW_ID})
        yield Fault(
            DUPLICATE_ID.name,
            source.id,
            f"{source.id} is the id of both {record.path_of(source.id)} and {source.path}; "
            f"give one another id with `{shell_command(fix)}`",
            field="id",
            path=source.path,
            span=record.spans_in(source)[""],
            fixes=(fix,),
        )


@check(Scope.ENTRY, DUPLICATE_ID)
def _aliases_that_are_taken(record: Snapshot, entry: str) -> Iterator[Fault]:
    for alias in record.outlines[entry].aliases:
        holder = record.names[alias].id
        if holder == entry:
            continue
        problem = f"the alias {alias} also names {holder}, in {record.path_of(holder)}"
        message, fixes = _cures_of_a_taken_alias(record, entry, alias, problem)
        yield Fault(DUPLICATE_ID.name, entry, message, field="aliases", needle=alias, fixes=fixes)


def _cures_of_a_taken_alias(
    record: Snapshot, entry: str, alias: str, problem: str
) -> tuple[str, tuple[Fix, ...]]:
    """The message, and the fixes that it names. The right one depends on which came first."""
    holder = record.names[alias].id
    if alias == holder and _was_combined_into(record, holder, entry):
        combining = _combining(holder, entry)
        return with_fix(f"{problem}, which has come back", combining), (combining,)

    removal = {"target": f"{entry}.aliases", "remove": [alias]}
    removing = Fix("Set", f"Take the alias {alias} from {entry}", removal)
    if alias != holder:
        return with_fix(problem, removing), (removing,)
    title = f"Give {holder} another id"
    renaming = Fix("Rename", title, {"old": record.path_of(holder)}, needs={"new": NEW_ID})
    advice = f"If that file is not committed yet, use `{shell_command(renaming)}`. If it is"
    return with_fix(f"{problem}. {advice}", removing), (removing, renaming)


def _was_combined_into(record: Snapshot, old: str, new: str) -> bool:
    if record.outlines[old].damaged or record.outlines[new].damaged:
        return False
    if record.outlines[old].date < record.outlines[new].date:
        return False
    sources = [correction.source for correction in record.entry(new).corrections]
    return WORK.names(old) and old in sources


@check(Scope.ENTRY, DUPLICATE_ID)
def _citation_keys_that_are_taken(record: Snapshot, entry: str) -> Iterator[Fault]:
    """Keys are compared without regard to case, as BibTeX compares them."""
    outline = record.outlines[entry]
    if not isinstance(outline, WorkOutline):
        return
    spellings: dict[str, str] = {}
    for spelling in outline.keys:
        spellings.setdefault(spelling.lower(), spelling)
    for key, spelling in spellings.items():
        if not record.is_shared(citation_keys, key):
            continue
        first = _first_with_key(record, key)
        if first == entry:
            continue
        is_the_same_work = duplicate_keys(outline).keys() & duplicate_keys(record.outlines[first])
        if is_the_same_work:
            fix = _combining(entry, first)
        else:
            arguments = {"target": f"{entry}.key"}
            fix = Fix("Set", f"Give {entry} another key", arguments, needs={"value": KEY})
        problem = f"the citation key {spelling} is also {first}'s, in {record.path_of(first)}"
        yield Fault(DUPLICATE_ID.name, entry, with_fix(problem, fix), field="key", fixes=(fix,))


@derived
def _first_with_key(record: Snapshot, key: str) -> str:
    return min(record.ids_having(citation_keys, key), key=record.path_of)


DUPLICATE_WORK = declare(
    Rule(
        name="duplicate-work",
        number=110,
        summary="Two works share a DOI or arXiv id, or title and year.",
        why="Readings and notices filed under one would be missed under the other.",
        example=Example(
            files(
                work("title: Moss", "doi: 10.5555/Moss.7"),
                work("title: Ferns", "doi: 10.5555/moss.7", number=2),
            ),
            wrong="10.5555/moss.7",
            right="10.5555/fern.2",
        ),
        looks_in_any_file=True,
    )
)


@check(Scope.ENTRY, DUPLICATE_WORK)
def _works_filed_twice(record: Snapshot, entry: str) -> Iterator[Fault]:
    """A work's signs are what identifies it: its DOI, its arXiv id, and its title with its year."""
    outline = record.outlines[entry]
    if not isinstance(outline, WorkOutline):
        return
    # Each earlier copy, with the name of the first sign that the two share.
    copies: dict[str, str] = {}
    for sign, sign_name in duplicate_keys(outline).items():
        if record.is_shared(duplicate_keys, sign) and is_evidence(record, entry):
            copies.setdefault(_first_with_sign(record, sign), sign_name)
    copies.pop(entry, None)
    for copy, sign_name in copies.items():
        fix = _combining(entry, copy)
        yield Fault(
            DUPLICATE_WORK.name,
            entry,
            with_fix(f"{entry} has the same {sign_name} as {copy}", fix),
            subjects=(copy,),
            shared_with=(copy,),
            items=(copy,),
            fixes=(fix,),
        )


@derived
def _first_with_sign(record: Snapshot, sign: str) -> str:
    return next(
        entry for entry in record.ids_having(duplicate_keys, sign) if is_evidence(record, entry)
    )


def _combining(old: str, new: str) -> Fix:
    return Fix("Combine", f"Combine {old} into {new}", {"old": old, "new": new})
