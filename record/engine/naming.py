"""The id that a user means by what they typed."""

from record.engine.snapshot import Snapshot, derived
from record.model import identifiers, ids
from record.model.errors import UsageError
from record.model.kinds import ITEM_KINDS, ROW, SECTION, WORK, EntryKind
from record.model.terms import citation_keys, duplicate_keys
from record.text.plain import did_you_mean, listing, nearest, shorten

# No longer text is tried as a citation key, a DOI or an arXiv id.
_LONGEST_NAME = 300


def find(
    record: Snapshot,
    text: str,
    kind: EntryKind | None = None,
    *,
    advise: bool = True,
    field: str = "",
) -> str:
    """The id of what the text names. A work may also be named as for `work_called`.

    A failure names `field`, as the field of the request that held the text. Without `advise` it
    suggests no other id, which saves reading them all.
    """
    read_id = ids.row_id if kind is ROW else ids.reference
    typed_ref = read_id(text, record.registry.prefixes)
    ref = record.resolve(typed_ref) if typed_ref else None
    if not ref and kind in (None, WORK):
        ref = work_called(record, text, field=field)
    if not ref:
        name = typed_ref or text
        when = f" as of {record.as_of}" if record.as_of else ""
        advice = nearest_id(record, name) if advise else ""
        raise UsageError(f"there is no {shorten(name, 60)}{when}; {advice}", field=field)
    if kind and not kind.names(ref):
        raise UsageError(f"{ref} is a {record.kind_name(ref)}, not a {kind.name}", field=field)
    return ref


def find_place(record: Snapshot, target: str, *, field: str = "") -> tuple[str, str]:
    """The entry that `ID.PLACE` starts with, and the rest."""
    target = target.strip()
    head, _, rest = target.partition(".")
    if not ids.entry_id(head, record.registry.prefixes):
        # A DOI may hold dots of its own, so the name may end at any dot. Try the longest first.
        name = target[:_LONGEST_NAME]
        while name:
            work = work_called(record, name, field=field)
            if work:
                return work, target[len(name) + 1 :]
            name = name.rpartition(".")[0]
    return ids.entry_of(find(record, head, field=field)), rest


def kind_called(record: Snapshot, text: str, *, field: str = "") -> str:
    """The name of a kind of entry or item. An entry's kind may be given by its prefix."""
    by_prefix = {kind.prefix.lower(): kind.name for kind in record.registry.kinds}
    item_kinds = [kind.name for kind in ITEM_KINDS]
    names = [*by_prefix.values(), *item_kinds, SECTION]
    typed = text.lower()
    if typed in names:
        return typed
    if typed in by_prefix:
        return by_prefix[typed]
    message = f"“{shorten(text, 60)}” is not a kind; {did_you_mean(text, names)}"
    raise UsageError(message, field=field)


def work_called(record: Snapshot, text: str, *, field: str = "") -> str | None:
    """The work with this citation key, DOI or arXiv id. A draft counts only if no other does."""
    try:
        doi = identifiers.doi(text)
    except ValueError:
        doi = ""
    key = text.strip().removeprefix("@").lower()
    works = list(record.ids_having(citation_keys, key))
    for sign in identifiers.identities(doi, identifiers.arxiv_in(text)):
        works += [work for work in record.ids_having(duplicate_keys, sign) if work not in works]
    finished = [work for work in works if not record.outlines[work].draft]
    if finished:
        works = finished
    if not works:
        return None
    if len(works) > 1:
        message = f"{shorten(text, 60)} is both {listing(works)}; give one of these ids"
        raise UsageError(message, field=field)
    return works[0]


def nearest_id(record: Snapshot, ref: str) -> str:
    """Advice on a reference that names nothing."""
    entry, _, name = ref.partition(".")
    outline = record.names.get(entry)
    if outline:
        inner_names = [*outline.items, *outline.sections.split()]
        choices = {inner.lower(): f"{outline.id}.{inner}" for inner in inner_names}
        closest = nearest(name, choices.keys())
    else:
        choices = _ids_by_lower_case(record)
        closest = nearest(entry, choices.keys())
    if closest:
        return f"did you mean {choices[closest]}?"
    return "check the id, or file it first"


@derived
def _ids_by_lower_case(record: Snapshot) -> dict[str, str]:
    return {entry.lower(): entry for entry in record.ids_of()}
