"""Which dated changes concern a row, and which entries decide how it stands."""

from record.analysis.dependencies import dependencies_of
from record.analysis.staleness import staleness_of
from record.analysis.standing import standing_of
from record.loading.record import Record, per_record
from record.model import ids


def chronological(record: Record, changes: set[str]) -> list[str]:
    return sorted(changes, key=lambda ref: (record.date_of(ref), ids.sort_key(ref)))


def all_changes(record: Record) -> list[str]:
    """Every correction, notice, dispute and supersession, oldest first."""
    found = set(standing_of(record).challenges)
    for outline in record.outlines.values():
        if outline.challenges and not outline.draft:
            found.update(f"{outline.id}.{name}" for name in outline.items if name[0] in "KN")
    return chronological(record, found)


def row_changes(record: Record, row: str) -> list[str]:
    dependencies = dependencies_of(record)
    bearings = [bearing.id for bearing in dependencies.bearings.get(row, ())]
    grounds = dependencies.grounds(bearings)
    notes = {ids.entry_of(bearing) for bearing in bearings}
    whole = {row, *dependencies.works(row)}
    found = set(_reaching(record).get(row, ()))
    for name in whole | {ids.entry_of(ref) for ref in grounds}:
        outline = record.outlines[name]
        if outline.draft and name != row:
            continue
        if name in whole:
            found.update(f"{name}.{item}" for item in outline.items if item[0] in "KN")
            continue
        # Oldest first, so that a correction is found before those that correct it.
        for item_name, item in sorted(outline.lettered("K"), key=lambda pair: (pair[1].date, int(pair[0][1:]))):
            if place := item.place:
                target = f"{name}.{place.name}" if place.name else name
                of_note = name in notes and place.name not in outline.items
                if of_note or target in grounds or target in found or not any(place):
                    found.add(f"{name}.{item_name}")
    return chronological(record, found)


@per_record
def _reaching(record: Record) -> dict[str, set[str]]:
    staleness, rows = staleness_of(record), dict[str, set[str]]()
    for challenge in staleness.spreads:
        for ref in staleness.unreviewed_spread(challenge):
            if ref.startswith("ROW-"):
                rows.setdefault(ids.entry_of(ref), set()).add(challenge)
    return rows


@per_record
def _opponents(record: Record) -> dict[str, set[str]]:
    """For each note, those that dispute or supersede it, whether or not they still hold."""
    found: dict[str, set[str]] = {}
    for note in record.of_kind("note"):
        disputed = [ref for _, claim in note.lettered("C") for ref in claim.links] if note.challenges else []
        for ref in record.resolve_all([*disputed, *note.links.get("supersedes", ())]):
            found.setdefault(ids.entry_of(ref), set()).add(note.id)
    return found


def row_context(record: Record, row: str) -> set[str]:
    """Entries enough to show the row, today or on any past date, as the whole record would."""
    dependencies, opponents = dependencies_of(record), _opponents(record)
    found, followed, pending = {row}, set[str](), [row]

    def add(refs: list[str], follow: bool) -> None:
        resolved = record.resolve_all(refs)
        found.update(map(ids.entry_of, resolved))
        pending.extend(resolved if follow else ())

    while pending:
        ref = pending.pop()
        if ref in followed:
            continue
        followed.add(ref)
        name = ids.entry_of(ref)
        outline, item = record.outlines[name], record.item(ref)
        add([*outline.links.get("work", ()), *_former_links(record).get(name, ())], follow=True)
        if item:
            add([*item.rests_on], follow=True)
            add([*item.links], follow=ids.kind_of(ref) != "claim")
        elif ref == name:
            add([*dependencies.contents(name), *outline.links.get("rests_on", ())], follow=True)
        if name.startswith("ROW-"):
            bearings = (bearing.id for bearing in dependencies.bearings.get(name, ()))
            add([name, *outline.links.get("cites", ()), *bearings], follow=True)
        add([note.id for note in dependencies.readings.get(name, ())], follow=False)
    # What disputes or supersedes an entry changes its standing, and may itself have been superseded.
    unopposed = list(found)
    while unopposed:
        name = unopposed.pop()
        outline = record.outlines[name]
        sources = [ref for _, correction in outline.lettered("K") for ref in correction.links]
        near = {
            *opponents.get(name, ()),
            *map(ids.entry_of, record.resolve_all([*sources, *outline.links.get("work", ())])),
        }
        unopposed += near - found
        found |= near
    # A review is shown only while what it reviews exists.
    reviewed = record.resolve_all(review.of for name in found for review in record.outlines[name].reviews)
    return found.union(map(ids.entry_of, reviewed))


@per_record
def _former_links(record: Record) -> dict[str, set[str]]:
    """Entries that a corrected link used to join, in both directions."""
    found: dict[str, set[str]] = {}
    fields = ("row", "work", "cites", "rests_on", "disputes", "supersedes")
    for outline in record.outlines.values():
        if outline.challenges and any(item.place and item.place.field in fields for item in outline.items.values()):
            for correction in record.entry(outline.id).corrections:
                was = correction.was if isinstance(correction.was, list) else [correction.was]
                refs = (ids.reference(text) or ids.row_id(text) or "" for text in was if isinstance(text, str))
                for other in map(ids.entry_of, record.resolve_all(refs)):
                    found.setdefault(outline.id, set()).add(other)
                    found.setdefault(other, set()).add(outline.id)
    return found
