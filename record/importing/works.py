"""Filing a work: recognising one that is held, filling its empty fields, and never overwriting."""

from typing import NamedTuple

from msgspec.structs import replace

from record.formats.citation import Fields, usual_key
from record.formats.names import without_particles
from record.formats.versions import (
    OF_ONE_VERSION,
    is_preprint,
    is_published_version,
    once_published,
)
from record.importing.catalogue import work_outline
from record.importing.filing import Filing, placeholder_id
from record.importing.recognising import find_stand_in
from record.model import ids
from record.model.dates import wholly_later
from record.model.entries import Entry, Work
from record.model.fixes import Fix, with_fix
from record.model.kinds import WORK
from record.model.origins import work_origin
from record.model.outline import WorkOutline
from record.operations.unmarked import targets_corrected_on_purpose
from record.rules.plainfixes import PlainFixes

# The fields from which a citation key is made up.
_IN_A_KEY = ("title", "authors", "editors", "published")
# These say how the record came to hold a work and what it thinks of it, so no source fills them.
_NEVER_FILLED = ("id", "date", "origin", "status", "corrections")


class FiledWork(NamedTuple):
    id: str
    is_new: bool
    # What the user should know about its key or its date, if anything.
    problem: str = ""


def find_held_work(filing: Filing, fields: Fields) -> str | None:
    """The id of the work, existing or just added, that these fields describe."""
    return _find_held(filing, work_outline(fields))


def file_work(filing: Filing, fields: Fields) -> FiledWork:
    """Fills the empty fields of the work if it is held, and otherwise adds it."""
    outline = work_outline(fields)
    if work_id := _find_held(filing, outline):
        return merge_into_held(filing, work_id, fields)
    if work_id := find_stand_in(filing.catalogue, filing.arrivals, outline):
        return _replace_stand_in(filing, work_id, fields, outline)
    work_id = _id_for_new_work(filing, fields.get("key", ""))
    return _add(filing, work_id, fields, outline)


def add_work(filing: Filing, work_id: str, fields: Fields) -> FiledWork:
    """Adds a work under the given id, without asking whether it is held."""
    return _add(filing, work_id, fields, work_outline(fields))


def fill_work(filing: Filing, work_id: str, offered: Fields) -> list[str]:
    """Fills a held work's empty fields, and returns their names.

    A field that the user has corrected is never filled, since it may be empty on purpose.
    """
    pending = filing.pending(work_id)
    if _is_damaged(filing, work_id):
        return []
    entry = None
    corrected = set()
    if work_id not in filing.new:
        entry = filing.record.entry(work_id)
        corrected = targets_corrected_on_purpose(entry)

    filled, offered = _reconcile_versions(filing, work_id, offered, corrected)
    for name, value in offered.items():
        if not value or name in _NEVER_FILLED or name in corrected:
            continue
        if name == "key" and filing.catalogue.has_key(value):
            continue
        stored = None
        if entry and name in entry.fields():
            stored = entry.value(name)
        if isinstance(value, dict):
            pending[name] = _without_keys_of(value, stored or {}) | pending.get(name, {})
        elif not stored and not pending.get(name):
            pending[name] = value
            filled.append(name)

    if filled and work_id in filing.catalogue.outlines:
        _catalogue_again(filing, work_id, entry)
    return filled


def _find_held(filing: Filing, outline: WorkOutline) -> str | None:
    """A work that was edited after its import is still known by its origin."""
    if work_id := filing.catalogue.find_same(outline) or filing.by_origin.get(work_origin(outline)):
        return work_id
    # A stored origin may have been made from "Roure", where the surname is "De Roure".
    by_last_word = replace(outline, first_author=without_particles(outline.first_author))
    if by_last_word.first_author == outline.first_author:
        return None
    return filing.by_origin.get(work_origin(by_last_word))


def _replace_stand_in(
    filing: Filing, work_id: str, offered: Fields, outline: WorkOutline
) -> FiledWork:
    """The title and authors of a stand-in were only made up from a table's name for it."""
    old_title = filing.catalogue.outlines[work_id].title
    del filing.catalogue.stand_ins[outline.first_author, outline.published[:4]]
    replaced = {"title": offered["title"], "authors": offered.get("authors")}
    if outline.key and not filing.catalogue.has_key(outline.key):
        replaced["key"] = outline.key
    filing.pending(work_id).update(replaced)
    outline.key = replaced.get("key") or filing.catalogue.outlines[work_id].key
    fill_work(filing, work_id, offered)
    filing.catalogue.add(work_id, outline)
    problem = f"{work_id}, {old_title}, is taken to be this work; check that your table meant it"
    return FiledWork(work_id, is_new=False, problem=problem)


def _id_for_new_work(filing: Filing, key: str) -> str:
    """The id of the placeholder that waits for this key, or else the next number."""
    if key:
        waiting = placeholder_id(key)
        if filing.resolve(waiting) and filing.is_vacant(waiting):
            return waiting
    return filing.numbers.next(WORK)


def _add(filing: Filing, work_id: str, fields: Fields, outline: WorkOutline) -> FiledWork:
    catalogue = filing.catalogue
    key = fields.get("key", "")
    problem = ""
    if not key:
        outline.key = catalogue.free_key(_made_up_key(work_id, fields))
    elif holder := catalogue.find_by_key(key):
        outline.key = catalogue.free_key(key)
        problem = f"the key {key} is already {holder}'s, so {work_id} has {outline.key}"
    defaults = {"date": filing.date, "origin": work_origin(outline)}
    filing.add(defaults | fields | {"id": work_id, "key": outline.key})
    catalogue.add(work_id, outline)
    return FiledWork(work_id, is_new=True, problem=problem)


def _made_up_key(work_id: str, fields: Fields) -> str:
    naming = {name: fields[name] for name in _IN_A_KEY if name in fields}
    return usual_key(Work.read({"id": work_id, **naming}))


def merge_into_held(filing: Filing, work_id: str, offered: Fields) -> FiledWork:
    offered_key = offered.get("key", "")
    fill_work(filing, work_id, offered)
    keep_other_key(filing, work_id, offered_key)

    problems = []
    held_key = filing.catalogue.outlines[work_id].key
    if offered_key and held_key and offered_key != held_key:
        problems.append(f"{offered_key} is {work_id}, which keeps its key {held_key}")
    if _is_earlier_preprint(offered, held=_held_fields(filing, work_id)):
        problems.append(_advice_to_date_earlier(filing, work_id, offered["published"]))
    return FiledWork(work_id, is_new=False, problem=". ".join(problems))


def _advice_to_date_earlier(filing: Filing, work_id: str, published: str) -> str:
    """The date decides who was first, so the import leaves that change to the user."""
    correction = {
        "target": f"{work_id}.published",
        "now": published,
        "kind": "update",
        "why": "Its preprint.",
    }
    fix = Fix("Correct", title="Date the work by its preprint", arguments=correction)
    fix = PlainFixes(filing.record, filing.transaction.today).in_place_of(fix)
    return with_fix(f"{work_id} first appeared in {published}, as a preprint", fix)


def keep_other_key(filing: Filing, work_id: str, key: str) -> None:
    """Lets the work answer to a second key, since a manuscript may already cite it by that."""
    if not key or filing.catalogue.has_key(key) or _is_damaged(filing, work_id):
        return
    stored_keys: list[str] = []
    if work_id not in filing.new:
        stored_keys = list(filing.record.get(Work, work_id).other_keys)
    other_keys = filing.pending(work_id).setdefault("other_keys", stored_keys)
    other_keys.append(key)
    filing.catalogue.by_key[key.lower()] = work_id


def _reconcile_versions(
    filing: Filing, work_id: str, offered: Fields, corrected: set[str]
) -> tuple[list[str], Fields]:
    """Keeps a work from mixing the venue, pages and the like of two versions of itself.

    A held preprint becomes the published version that is offered. Returns the names of the fields
    that this changed, and the offered fields that may still fill empty ones.
    """
    pending = filing.pending(work_id)
    held = _held_fields(filing, work_id)
    changes: Fields = {}
    if corrected.isdisjoint(OF_ONE_VERSION):
        changes = once_published(held, offered)
    if changes:
        extra = offered.get("extra", {}) | changes.pop("extra", {})
        for name, value in changes.items():
            # None takes the preprint's value out of the file.
            pending[name] = value or None
        remaining = _without(offered, *OF_ONE_VERSION)
        return list(changes), remaining | {"extra": extra}

    # A work that this import added has no past yet, so its date needs no correction.
    if work_id in filing.new and _is_earlier_preprint(offered, held=held):
        pending["published"] = offered["published"]
        pending["venue_date"] = held.get("venue_date") or held["published"]
    if _are_two_versions(held, offered):
        return [], _without(offered, *OF_ONE_VERSION)
    if held.get("venue"):
        return [], _without(offered, "venue_date")
    return [], offered


def _are_two_versions(first: Fields, second: Fields) -> bool:
    """Whether one is a preprint and the other is published."""
    if is_preprint(first) and is_published_version(second):
        return True
    return is_preprint(second) and is_published_version(first)


def _is_earlier_preprint(offered: Fields, *, held: Fields) -> bool:
    if not is_published_version(held) or not is_preprint(offered):
        return False
    if not held.get("published") or not offered.get("published"):
        return False
    return wholly_later(held["published"], offered["published"])


def _held_fields(filing: Filing, work_id: str) -> Fields:
    """The work's fields that have a value, with those that have been filled so far."""
    fields = filing.pending(work_id)
    if work_id not in filing.new:
        fields = vars(filing.record.entry(work_id)) | fields
    return {name: value for name, value in fields.items() if value}


def _is_damaged(filing: Filing, work_id: str) -> bool:
    return work_id not in filing.new and filing.record.outlines[work_id].damaged


def _catalogue_again(filing: Filing, work_id: str, entry: Entry | None) -> None:
    """Lets the work be found by a key or an identifier that it has just gained."""
    fields = filing.pending(work_id)
    if entry:
        fields = entry.model_dump(exclude_defaults=True) | fields
    filing.catalogue.add(work_id, work_outline(fields))


def _without(fields: Fields, *names: str) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}


def _without_keys_of(offered: Fields, stored: Fields) -> Fields:
    """The offered sections or extras whose names are free. Names are compared by their slugs."""
    taken = {ids.heading_slug(key) for key in stored}
    return {key: value for key, value in offered.items() if ids.heading_slug(key) not in taken}
