"""Filing pages: deciding whether each is new, already held, or a source that has changed."""

from collections import defaultdict

from record.analysis.standing import is_live
from record.formats.citation import Fields
from record.importing.filing import Filing
from record.importing.pages.fields import (
    FIRST_VERSION,
    declared_kind_fields,
    note_fields,
    work_fields,
)
from record.importing.pages.overlap import has_most_of
from record.importing.pages.page import Page
from record.importing.pages.subject import infer_work
from record.importing.report import Report
from record.importing.works import add_work, fill_work, find_held_work
from record.model import ids
from record.model.entries import Note, Work
from record.model.kinds import NOTE, WORK
from record.model.origins import is_from_a_page, page_origin, read_page_origin, read_value_marks
from record.operations.values import as_yaml_gives
from record.text.plain import title_key


class PageFiler:
    """Each private method that files a page raises ValueError, with the cause, to skip it."""

    def __init__(self, filing: Filing, report: Report, *, default_work: str, update: bool) -> None:
        """`default_work` is the work that a note is a reading of, if the note names none."""
        self._filing = filing
        self._record = filing.record
        self._report = report
        self._default_work = default_work
        self._update = update
        # The ids of imported works that were skipped, since they belong to other works here.
        self._clashing_work_ids: set[str] = set()
        self._fingerprints_arriving: set[str] = set()
        # The notes that were imported before, by their work and either of their fingerprints.
        self._earlier_notes: dict[tuple[str | None, str], str] = {}
        self._notes_from_pages: dict[str | None, list[str]] = defaultdict(list)
        for note in self._record.notes():
            work_id = self._record.work_of(note.id)
            if is_from_a_page(note.origin):
                self._notes_from_pages[work_id].append(note.id)
            for fingerprint in read_page_origin(note.origin):
                self._earlier_notes[work_id, fingerprint] = note.id

    def expect(self, pages: list[Page]) -> None:
        """Call this first, with all the pages of the import."""
        for page in pages:
            self._fingerprints_arriving.update(page.origin)

    def file(self, page: Page) -> None:
        """Files the page and reports on it. Unless it is skipped, this sets its `filed_id`."""
        try:
            is_new = self._file(page)
        except ValueError as error:
            self._report.skip(page.location, str(error))
            return
        self._report.count(is_new=is_new)
        if is_new:
            self._report.add_guesses(page.location, page.guesses + page.text.guesses)

    def link_supersessions(self, pages: list[Page]) -> None:
        """Turns luria's `superseded_by` on the older entry into `supersedes` on the newer."""
        new = self._filing.new
        for page in pages:
            if page.filed_id not in new:
                continue
            prefix = page.filed_id.partition("-")[0]
            for name in page.ids_under("superseded_by", prefix):
                newer_id = self._filing.resolve(name)
                if newer_id not in new or newer_id == page.filed_id:
                    continue
                newer = new[newer_id]
                if "draft" not in newer:
                    newer.setdefault("supersedes", []).append(page.filed_id)

    def _file(self, page: Page) -> bool:
        """Returns whether an entry was added. So do the three methods for the kinds of page."""
        page.filed_id = self._filing.by_origin.get(str(page.origin), "")
        former_id = self._entry_under_a_former_name(page)
        held_id = self._record.resolve(page.given_id)
        if former_id and held_id not in (None, former_id) and not self._filing.is_vacant(held_id):
            problem = f"{held_id} was once {former_id}, and both are entries here; withdraw one"
            if is_live(self._record, former_id):
                self._report.add_problem(page.location, problem)
            former_id = None
        if page.filed_id:
            if self._is_to_be_read_again(page):
                self._update_held(page, page.filed_id)
            return False

        if held_id and self._came_from_same_file(held_id, page):
            self._refuse_unless_updating(held_id)
            self._update_held(page, held_id)
            return False
        if former_id and held_id in (None, former_id):
            self._refuse_unless_updating(former_id)
            self._update_held(page, former_id)
            self._plan_renaming(former_id, page.given_id)
            return False

        if page.is_work:
            return self._file_work(page)
        if not page.given_id or NOTE.names(page.given_id):
            return self._file_note(page)
        return self._file_declared_kind(page)

    def _entry_under_a_former_name(self, page: Page) -> str | None:
        """The entry that came from this page before luria numbered it, or its file was renamed."""
        for name in page.former_names():
            typed_id = ids.entry_id(name, self._record.registry.prefixes)
            for entry_id in self._record.resolve_all([typed_id or "", page.given_id]):
                origin = read_page_origin(self._record.outlines[entry_id].origin)
                is_same_kind = ids.prefix_of(entry_id) == ids.prefix_of(page.given_id)
                if is_same_kind and origin.file_name == page_origin("", name).file_name:
                    return entry_id
        return None

    def _plan_renaming(self, held_id: str, new_id: str) -> None:
        """The entry is renamed last of all. Until then, an alias lets the new id be named."""
        if held_id == new_id:
            return
        if not self._filing.resolve(new_id):
            self._filing.add_alias(held_id, new_id)
        self._filing.renamings[held_id] = new_id

    def _is_to_be_read_again(self, page: Page) -> bool:
        """An unchanged file gives other fields once its configuration or a linked file changes."""
        outline = self._record.outlines.get(page.filed_id)
        if not self._update or not page.comes_with_its_record or not outline or outline.damaged:
            return False
        return bool(read_value_marks(outline.origin))

    def _update_held(self, page: Page, held_id: str) -> None:
        work_id = self._work_read(page) if NOTE.names(held_id) else ""
        self._plan_update(page, held_id, work_id)
        for alias in page.aliases:
            if not self._filing.resolve(alias):
                self._filing.add_alias(held_id, alias)

    def _file_work(self, page: Page) -> bool:
        filing = self._filing
        fields = work_fields(page, filing.date)
        same_work = find_held_work(filing, fields)
        id_holder = filing.resolve(page.given_id)

        if id_holder and not filing.is_vacant(page.given_id):
            if same_work != id_holder and not self._has_title(id_holder, fields["title"]):
                self._clashing_work_ids.add(page.given_id)
                raise _id_is_taken(page, "work")
            self._merge_into_work(page, id_holder, fields)
            return False

        if same_work and same_work in self._record.outlines and not id_holder:
            filing.add_alias(same_work, page.given_id)
            self._merge_into_work(page, same_work, fields)
            return False

        work = add_work(filing, page.given_id, self._with_free_aliases(page, fields))
        page.filed_id = work.id
        if work.problem:
            self._report.add_problem(page.location, work.problem)
        return True

    def _file_note(self, page: Page) -> bool:
        if _is_empty(page):
            raise ValueError("the file is empty")
        work_id = self._work_read(page)
        if page.given_id:
            earlier_id = self._note_with_given_id(page, work_id)
        elif renamed_id := self._earlier_notes.get((work_id, page.origin.text)):
            # The same text was imported from a file of another name.
            page.filed_id = renamed_id
            return False
        else:
            earlier_id = self._earlier_notes.get((work_id, page.origin.file_name))
            if not earlier_id and (renamed_id := self._note_renamed_and_edited(page, work_id)):
                self._refuse_unless_updating(renamed_id, " from a file of another name")
                self._plan_update(page, renamed_id, work_id)
                self._notes_from_pages[work_id].remove(renamed_id)
                return False

        if not earlier_id:
            self._add(page, page.given_id or self._filing.numbers.next(NOTE), work_id)
            return True
        if self._came_from_same_file(earlier_id, page):
            self._refuse_unless_updating(earlier_id)
            self._plan_update(page, earlier_id, work_id)
        else:
            page.filed_id = earlier_id
            self._report_text_left_alone(page)
        return False

    def _note_renamed_and_edited(self, page: Page, work_id: str) -> str | None:
        """A reading of this work whose own file is gone, and most of whose text the page has."""
        for note_id in self._notes_from_pages[work_id]:
            outline = self._record.outlines[note_id]
            has_its_file = not self._fingerprints_arriving.isdisjoint(
                read_page_origin(outline.origin)
            )
            if has_its_file or outline.damaged:
                continue
            if has_most_of(page.text, self._record.get(Note, note_id)):
                return note_id
        return None

    def _file_declared_kind(self, page: Page) -> bool:
        if not self._filing.is_vacant(page.given_id):
            raise _id_is_taken(page, "entry")
        self._add(page, page.given_id, work_id="")
        return True

    def _add(self, page: Page, entry_id: str, work_id: str) -> None:
        page.filed_id = entry_id
        fields = self._with_free_aliases(page, self._fields(page, work_id))
        self._filing.add({"id": entry_id, **fields})

    def _fields(self, page: Page, work_id: str) -> Fields:
        """`work_id` is the work that was read if the page is a note, and is otherwise empty."""
        today = self._filing.date
        if page.is_work:
            return work_fields(page, today)
        if not work_id:
            model = self._record.registry.model_of(page.given_id)
            return declared_kind_fields(page, model, today)
        work = self._filing.catalogue.outlines.get(work_id)
        work_title = work.title if work else ""
        return {"work": work_id, **note_fields(page, work_title, today)}

    def _work_read(self, page: Page) -> str:
        """The id of the work that a note is a reading of."""
        named = page.take_ids("paper", WORK.prefix) + page.take_ids("work", WORK.prefix)
        work_id = named[0] if named else self._default_work
        if not work_id:
            return infer_work(self._filing, page)
        if work_id in self._clashing_work_ids:
            raise ValueError(f"it is a reading of {work_id}, which could not be imported")
        return self._filing.resolve_or_add_placeholder(work_id)

    def _note_with_given_id(self, page: Page, work_id: str) -> str | None:
        """The existing reading of this work that has the page's id, unless that id is free."""
        if self._filing.is_vacant(page.given_id):
            return None
        note_id = self._filing.resolve(page.given_id)
        if note_id and (note_id in self._filing.new or self._record.work_of(note_id) != work_id):
            raise _id_is_taken(page, "note")
        return note_id

    def _has_title(self, work_id: str, title: str) -> bool:
        return self._filing.catalogue.outlines[work_id].title_key == title_key(title)

    def _came_from_same_file(self, entry_id: str, page: Page) -> bool:
        origin = read_page_origin(self._record.outlines[entry_id].origin)
        return origin.file_name == page.origin.file_name

    def _refuse_unless_updating(self, entry_id: str, whence: str = "") -> None:
        if not self._update:
            raise ValueError(
                f"it has changed since it was imported as {entry_id}{whence}; "
                "to take the changes, import it with --update"
            )

    def _plan_update(self, page: Page, entry_id: str, work_id: str) -> None:
        held = self._record.entry(entry_id)
        page.held_headings = list(held.sections)
        page.first_version_is_a_remark = any(
            correction.why.startswith(FIRST_VERSION) for correction in held.corrections
        )
        fields = self._fields(page, work_id)
        if isinstance(held, Work) and not fields.get("key"):
            # The key was made up at the first import, and a manuscript may cite it by now.
            fields["key"] = held.key
        # A page that has become invalid raises ValueError here, and so is skipped.
        model = self._record.registry.model_of(entry_id)
        model.read(as_yaml_gives({"id": entry_id, **fields}))

        page.filed_id = entry_id
        given = {name: value for name, value in fields.items() if value and name != "aliases"}
        self._filing.updates[entry_id] = {"id": entry_id, **given}

    def _merge_into_work(self, page: Page, work_id: str, fields: Fields) -> None:
        page.filed_id = work_id
        _put_remarks_back_as_text(page, fields)
        if self._has_own_text(work_id, fields):
            self._report_text_left_alone(page)
        offered = {name: value for name, value in fields.items() if name != "aliases"}
        fill_work(self._filing, work_id, offered)

    def _has_own_text(self, work_id: str, fields: Fields) -> bool:
        """Whether the held work has a summary or a section where the page offers one."""
        if work_id not in self._record.outlines:
            return True
        held = self._record.entry(work_id)
        if held.summary and "summary" in fields:
            return True
        held_slugs = {ids.heading_slug(heading) for heading in held.sections}
        offered_slugs = {ids.heading_slug(heading) for heading in fields.get("sections", {})}
        return not held_slugs.isdisjoint(offered_slugs)

    def _report_text_left_alone(self, page: Page) -> None:
        problem = f"{page.filed_id} already has text of its own, which is left as it is"
        self._report.add_problem(page.location, problem)

    def _with_free_aliases(self, page: Page, fields: Fields) -> Fields:
        """Drops the aliases that other entries have.

        An entry can take the place of one placeholder and no more, since it has only one file.
        """
        existing = self._record.names
        replaced = page.given_id if page.given_id in existing else None
        aliases = []
        for alias in fields.get("aliases", ()):
            if alias in self._filing.new or not self._filing.is_vacant(alias):
                continue
            if alias in existing:
                if replaced not in (None, alias):
                    continue
                replaced = alias
            aliases.append(alias)
        return fields | {"aliases": aliases}


def _is_empty(page: Page) -> bool:
    text = page.text
    if text.front or text.claims or text.remarks:
        return False
    return not any(text.sections.values())


def _id_is_taken(page: Page, noun: str) -> ValueError:
    return ValueError(
        f"{page.given_id} is another {noun} in this record; rename one, and import again"
    )


def _put_remarks_back_as_text(page: Page, fields: Fields) -> None:
    """A held work gains no corrections, so the page's dated remarks go back into its sections."""
    for remark in page.text.remarks:
        # A remark that has a paragraph never left its section.
        if remark.paragraph:
            continue
        sections = fields.setdefault("sections", {})
        heading = remark.heading or "History"
        paragraph = f"\nCorrection, {remark.date} {remark.source}: {remark.why}\n"
        sections[heading] = sections.get(heading, "") + paragraph
