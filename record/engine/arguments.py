"""The id that a user means by what they typed."""

from record.engine.snapshot import Snapshot, derived
from record.model import identifiers, ids
from record.model.errors import UsageError
from record.model.kinds import ITEM_KINDS, ROW, SECTION, WORK, EntryKind
from record.model.terms import citation_keys, signs_of
from record.text.plain import did_you_mean, listing, nearest, shorten

_LONGEST_NAME = 300


def find(record: Snapshot, text: str, kind: EntryKind | None = None, *, advise: bool = True) -> str:
    ref = (ids.row_id if kind is ROW else ids.reference)(text, record.registry.prefixes)
    found = (record.resolve(ref) if ref else None) or (
        work_called(record, text) if kind in (None, WORK) else None
    )
    if not found:
        when = f" as of {record.as_of}" if record.as_of else ""
        raise UsageError(
            f"there is no {shorten(ref or text, 60)}{when}; {nearest_id(record, ref or text) if advise else ''}"
        )
    if kind and not kind.names(found):
        raise UsageError(f"{found} is a {record.kind_name(found)}, not a {kind.name}")
    return found


def find_place(record: Snapshot, target: str) -> tuple[str, str]:
    """The entry that `ID.PLACE` starts with, and the rest. A DOI may hold dots of its own."""
    target = target.strip()
    head, _, rest = target.partition(".")
    if not ids.entry_id(head, record.registry.prefixes):
        for end in reversed(
            [at for at, sign in enumerate(f"{target[:_LONGEST_NAME]}.") if sign == "."]
        ):
            if work := work_called(record, target[:end]):
                return work, target[end + 1 :]
    return ids.entry_of(find(record, head)), rest


def kind_called(record: Snapshot, text: str) -> str:
    """The name of a kind of entry or item. An entry's kind may be given by its prefix."""
    names = {kind.prefix.lower(): kind.name for kind in record.registry.kinds}
    known = [*names.values(), *(kind.name for kind in ITEM_KINDS), SECTION]
    if found := (text.lower() if text.lower() in known else names.get(text.lower())):
        return found
    raise UsageError(f"“{shorten(text, 60)}” is not a kind; {did_you_mean(text, known)}")


def work_called(record: Snapshot, text: str) -> str | None:
    """By its citation key, DOI or arXiv id."""
    try:
        doi = identifiers.doi(text)
    except ValueError:
        doi = ""
    works = record.ids_having(citation_keys, text.strip().removeprefix("@").lower())
    for sign in identifiers.identities(doi, identifiers.arxiv_in(text)):
        works += [work for work in record.ids_having(signs_of, sign) if work not in works]
    works = [work for work in works if not record.outlines[work].draft] or works
    if len(works) > 1:
        raise UsageError(f"{shorten(text, 60)} is both {listing(works)}; give one of these ids")
    return works[0] if works else None


def nearest_id(record: Snapshot, ref: str) -> str:
    """Advice on a reference that names nothing."""
    entry, _, name = ref.partition(".")
    if outline := record.names.get(entry):
        choices = {
            one.lower(): f"{outline.id}.{one}"
            for one in (*outline.items, *outline.sections.split())
        }
    else:
        choices, name = _spellings(record), entry
    best = nearest(name, choices.keys())
    return f"did you mean {choices[best]}?" if best else "check the id, or file it first"


@derived
def _spellings(record: Snapshot) -> dict[str, str]:
    return {name.lower(): name for name in record.ids_of()}
