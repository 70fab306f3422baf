"""Filing Zotero's items as works, and following their later changes.

A work's `origin` has a mark for each value as Zotero last gave it. That is the base of a three-way
merge, in which "ours" is the record's value and "theirs" is Zotero's.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from record.formats.citation import Fields
from record.formats.versions import OF_ONE_VERSION, is_preprint, is_published_version
from record.history.merge.replay import as_plain_data
from record.importing.filing import Filing
from record.importing.report import Location, Report
from record.importing.slots import mark_of
from record.importing.works import file_work, fill_work, keep_other_key
from record.model import origins
from record.model.entries import Work
from record.model.traits import GUARDED
from record.operations.correct import Correct
from record.operations.guarding import CorrectionRule
from record.text.plain import as_text, listing, shorten

if TYPE_CHECKING:
    from record.importing.zotero.library import Item

# An origin stores its marks in this order, which therefore may never change.
_FOLLOWED = (
    "title", "authors", "editors", "published", "type", "venue", "publisher", "volume", "issue",
    "pages", "abstract", "doi", "arxiv", "pmid", "isbn", "url", "tags", "file", "key",
)  # fmt: skip
# A file may only be absent from this machine. A key or a preprint is never given up.
_NEVER_EMPTIED = ("file", "key", "arxiv")
_WIDTH_OF_A_VALUE = 60


class _Change(NamedTuple):
    """A field that has changed in Zotero since the last import."""

    # Zotero's field, and ours that stands for it. They differ only for a published preprint's date.
    name: str
    our_name: str
    theirs: Any
    is_ours_as_imported: bool


class ZoteroFiler:
    def __init__(self, filing: Filing, report: Report, *, update: bool) -> None:
        self._filing = filing
        self._report = report
        self._update = update
        self._rule = CorrectionRule(filing.transaction)
        self._corrections: list[Correct] = []
        self._works_by_key: dict[str, str] = {}
        for work in filing.record.works():
            for key in origins.read_zotero_items(work.origin):
                self._works_by_key[key] = work.id

    def file(self, item: "Item") -> str:
        """Returns the id of the item's work."""
        # Filing changes the fields, and another attempt may need them as they were read.
        theirs = msgspec.to_builtins(item.citation.fields)
        location = Location(item.citation.path)
        marks = _marks(_as_work(theirs))
        work_id = self._works_by_key.get(item.key)
        if work_id:
            self._report.count(is_new=False)
        else:
            work_id = self._file_anew(item, theirs, location)
        self._report.works_of_items[item.key] = work_id

        outline = self._filing.record.outlines.get(work_id)
        if outline and outline.damaged:
            self._report.leave(location, f"{work_id} has errors; run `record validate`")
            return work_id
        origin = self._filing.pending(work_id).get("origin") or (outline.origin if outline else "")
        base = origins.read_zotero_items(origin).get(item.key)
        # Marks that were cut short by hand tell nothing, and are written anew.
        if base and len(base) >= len(marks) and base != list(marks.values()):
            base_marks = dict(zip(_FOLLOWED, base, strict=False))
            marks = self._follow(work_id, theirs, base_marks, location)
        if base != list(marks.values()):
            origin = origins.with_zotero_item(origin, item.key, marks.values())
            self._filing.pending(work_id)["origin"] = origin
        return work_id

    def record_corrections(self) -> None:
        """Call this once the filing has been staged."""
        for correction in self._corrections:
            self._filing.transaction.settle()
            correction.apply(self._filing.transaction)

    def _file_anew(self, item: "Item", theirs: Fields, location: Location) -> str:
        work = file_work(self._filing, dict(theirs))
        self._report.count(is_new=work.is_new)
        if work.is_new:
            self._report.add_guesses(location, item.citation.guesses)
        if work.problem:
            self._report.add_problem(location, work.problem)
        return work.id

    def _follow(
        self, work_id: str, theirs: Fields, base: dict[str, str], location: Location
    ) -> dict[str, str]:
        """Takes what can be taken, and returns the base for the next time."""
        ours = self._filing.record.get(Work, work_id)
        next_base = _marks(_as_work(theirs))
        for name in _NEVER_EMPTIED:
            if name not in theirs:
                next_base[name] = base[name]
        changes = _changes(ours, theirs, next_base, base)
        was_published = is_preprint(vars(ours)) and is_published_version(theirs)
        if was_published and self._update:
            # The work keeps the date of its preprint, and is cited as the later version.
            names = (*OF_ONE_VERSION, "published")
            fill_work(self._filing, work_id, {name: theirs.get(name, "") for name in names})
            changes = [change for change in changes if change.name not in names]
            self._report.note_update(work_id)

        waiting = []
        for change in changes:
            only_fills = change.is_ours_as_imported and not ours.value(change.our_name)
            if not self._update and (was_published or not only_fills):
                waiting.append(change.name)
            elif self._take(ours, change):
                self._report.note_update(work_id)
                continue
            else:
                self._report.leave(location, _conflict(work_id, change))
            next_base[change.name] = base[change.name]
        if waiting:
            self._report.leave(
                location,
                f"{work_id} has changed in Zotero, in its {listing(waiting)}; "
                "to take the changes, import it with --update",
            )
        return next_base

    def _take(self, ours: Work, change: _Change) -> bool:
        """Returns False if the value must be left as it is."""
        name = change.our_name
        pending = self._filing.pending(ours.id)
        if name == "key":
            # A manuscript may cite the work by either key.
            keep_other_key(self._filing, ours.id, change.theirs)
        elif name == "tags" and not change.is_ours_as_imported:
            pending[name] = list(dict.fromkeys([*ours.tags, *(change.theirs or ())]))
        elif not change.is_ours_as_imported:
            return False
        elif not self._needs_a_correction(ours, name):
            pending[name] = change.theirs
        elif isinstance(change.theirs, str):
            why = "Changed in Zotero."
            self._corrections.append(Correct(f"{ours.id}.{name}", "update", why, now=change.theirs))
        else:
            return False
        return True

    def _needs_a_correction(self, ours: Work, name: str) -> bool:
        was_corrected = any(correction.target == name for correction in ours.corrections)
        is_guarded = Work.fields()[name].has(GUARDED) and bool(ours.value(name))
        return was_corrected or (is_guarded and self._rule.applies_to(ours.id))


def _changes(
    ours: Work, theirs: Fields, their_marks: dict[str, str], base: dict[str, str]
) -> list[_Change]:
    changes = []
    for name, base_mark in base.items():
        our_name = "venue_date" if name == "published" and ours.venue_date else name
        our_mark = _mark(ours, our_name)
        if their_marks[name] not in (base_mark, our_mark):
            changes.append(_Change(name, our_name, theirs.get(name), our_mark == base_mark))
    return changes


def _conflict(work_id: str, change: _Change) -> str:
    theirs = shorten(as_text(change.theirs), _WIDTH_OF_A_VALUE)
    return (
        f"{work_id}.{change.our_name} was changed both here and there, and is left as it is; "
        f"Zotero has “{theirs}”"
    )


def _as_work(fields: Fields) -> Work:
    return Work.read({"id": "LIT-0", **fields})


def _marks(work: Work) -> dict[str, str]:
    return {name: _mark(work, name) for name in _FOLLOWED}


def _mark(work: Work, name: str) -> str:
    return mark_of(as_plain_data(work.value(name)) or "")
