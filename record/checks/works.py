"""duplicate-id, duplicate-work and anachronism."""

from collections.abc import Iterator

from record.analysis.standing import standing_of
from record.checks.fault import Fault
from record.loading.record import Record
from record.model.dates import wholly_later
from record.model.findings import Finding
from record.model.identifiers import identities


def duplicate_files(record: Record) -> Iterator[Finding]:
    """Two files with one id. Only the first is in the record's index, so these are placed here."""
    for source in record.sources:
        outline = source.outline
        if outline.id and (first := record.by_id[outline.id]) is not source:
            message = (
                f"{outline.id} is the id of both {first.path} and {source.path}; "
                f"give one another id with `record rename {source.path} NEW`"
            )
            yield Finding("duplicate-id", outline.id, source.path, outline.line, 1, message)


def duplicate_names(record: Record) -> Iterator[Fault]:
    holders = {name: name for name in record.outlines}
    keys: dict[str, str] = {}
    for outline in (record.outlines[source.outline.id] for source in record.sources if source.outline.id):
        for alias in outline.aliases:
            if (holder := holders.setdefault(alias, outline.id)) != outline.id:
                message = f"the alias {alias} also names {holder}, in {record.by_id[holder].path}; remove the alias"
                yield Fault("duplicate-id", outline.id, message, "aliases", alias)
        # BibTeX takes keys that differ only in case for the same.
        if outline.key and (holder := keys.setdefault(outline.key.lower(), outline.id)) != outline.id:
            message = f"the citation key {outline.key} is also {holder}'s, in {record.by_id[holder].path}; change one"
            yield Fault("duplicate-id", outline.id, message, "key")


def duplicate_works(record: Record) -> Iterator[Fault]:
    standing, seen = standing_of(record), dict[str, str]()
    for work in record.of_kind("work"):
        if standing.is_evidence(work.id):
            keys = identities(work.doi, work.arxiv)
            if work.title_key and work.published:
                keys.append(f"title and year:{work.title_key} {work.published[:4]}")
            twins = {other: key for key in reversed(keys) if (other := seen.setdefault(key, work.id)) != work.id}
            for other, key in twins.items():
                shared = "title and year" if key.startswith("title") else key
                message = f"{work.id} has the same {shared} as {other}; keep one, with the other's id under `aliases`"
                yield Fault("duplicate-work", work.id, message, subjects=(other,), items=(other,))


def anachronisms(record: Record) -> Iterator[Fault]:
    for work in record.of_kind("work"):
        for relation, refs in work.links.items():
            for name in record.resolve_all(refs) if relation != "cites" else ():
                other = record.outlines.get(name)
                if other and wholly_later(other.published, work.published):
                    message = (
                        f"{work.id} ({work.published}) {relation} {name}, which appeared later ({other.published}); "
                        "check both dates and the direction of the link"
                    )
                    yield Fault("anachronism", work.id, message, relation, name, (name,))
    for note in record.of_kind("note"):
        read = record.work_of(note.id)
        if read and wholly_later(published := record.outlines[read].published, note.date):
            message = f"{note.id} is dated {note.date}, before {read} was published ({published}); check both dates"
            yield Fault("anachronism", note.id, message, "date", subjects=(read,))
