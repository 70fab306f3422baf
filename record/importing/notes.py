"""Filing imported notes: luria's works and readings, Obsidian's literature notes, and bare text."""

from pathlib import PurePath

from record.formats.citation import Fields
from record.importing.filing import Filing, slug_id
from record.importing.page import Page
from record.importing.report import Line, Report
from record.model import ids
from record.model.kinds import NOTE, WORK
from record.operations.values import as_yaml_gives
from record.text.plain import title_key


class NoteFiler:
    def __init__(self, filing: Filing, report: Report, read: str, *, update: bool) -> None:
        """`read` is the work for notes that give no `paper`."""
        self.filing, self.record, self.report, self.read = filing, filing.record, report, read
        self.update = update
        self._clashing: set[str] = set()
        # Notes imported earlier, by their work and either of their marks.
        self._earlier = {
            (self.record.work_of(note.id), mark): note.id
            for note in self.record.notes()
            for mark in note.origin.split("-")[:2]
        }

    def file(self, page: Page) -> None:
        page.name = self.filing.origins.get("-".join(page.marks), "")
        try:
            is_new = not page.name and not self._is_a_changed_source(page) and self._file_new(page)
        except ValueError as error:
            self.report.skip(page.path, 1, str(error))
            return
        self.report.count(is_new)
        self.report.guess(page.path, 1, [*page.guesses, *page.text.guesses] if is_new else [])

    def _file_new(self, page: Page) -> bool:
        if page.given and not (page.is_work or NOTE.names(page.given)):
            if not self.filing.is_vacant(page.given):
                raise ValueError(
                    f"{page.given} is another entry in this record; rename one, and import again"
                )
            page.name = page.given
            self.filing.add(
                {"id": page.name, **self._with_free_aliases(page, self._fields(page, ""))}
            )
            return True
        return self._work(page) if page.is_work else self._note(page)

    def _fields(self, page: Page, work: str) -> Fields:
        filing = self.filing
        if page.is_work:
            return page.work_fields(filing.today)
        if work:
            return {
                "work": work,
                **page.note_fields(
                    filing.works[work].title if work in filing.works else "", filing.today
                ),
            }
        return page.own_kinds_fields(self.record.registry.model_of(page.given), filing.today)

    def _is_a_changed_source(self, page: Page, earlier: str = "") -> bool:
        """An entry came from a file of this name, which then said something else."""
        held = earlier or self.record.resolve(page.given)
        if not held or self.record.outlines[held].origin.split("-")[1:2] != [page.marks[1]]:
            return False
        if not self.update:
            raise ValueError(
                f"it has changed since it was imported as {held}; to take the changes, import it with --update"
            )
        work = (
            (self.record.work_of(held) if earlier else self._work_read(page))
            if NOTE.names(held)
            else ""
        )
        fields = self._fields(page, work or "")
        # One that has become invalid raises ValueError here, and is skipped.
        self.record.registry.model_of(held).read(as_yaml_gives({"id": held, **fields}))
        page.name, self.filing.updates[held] = (
            held,
            {
                "id": held,
                **{key: value for key, value in fields.items() if value and key != "aliases"},
            },
        )
        return True

    def link_supersessions(self, pages: list[Page]) -> None:
        """luria says it on the older entry, and a record on the newer."""
        for page in (page for page in pages if page.name in self.filing.new):
            for later in page.ids_in("superseded_by", page.name.partition("-")[0]):
                fields = self.filing.new.get(self.filing.resolve(later) or "")
                if fields and "draft" not in fields and fields["id"] != page.name:
                    fields.setdefault("supersedes", []).append(page.name)

    def _work(self, page: Page) -> bool:
        filing, fields = self.filing, page.work_fields(self.filing.today)
        held, holder = filing.match(fields), filing.resolve(page.given)
        if holder and not filing.is_vacant(page.given):
            if held != holder and title_key(fields["title"]) != filing.works[holder].title_key:
                self._clashing.add(page.given)
                raise ValueError(
                    f"{page.given} is another work in this record; rename one, and import again"
                )
            self._merge(page, holder, fields)
        elif held and held in self.record.outlines and not holder:
            filing.add_alias(held, page.given)
            self._merge(page, held, fields)
        else:
            page.name, _, remark = filing.file_work(
                self._with_free_aliases(page, fields), page.given
            )
            self.report.problems += [Line(page.path, 1, remark)] * bool(remark)
            return True
        return False

    def _merge(self, page: Page, name: str, fields: Fields) -> None:
        page.name, sections = name, fields.get("sections", {})
        # A work that is held gains no corrections, so the dated paragraphs go back into the text.
        for remark in (one for one in page.text.remarks if not one.paragraph):
            heading = remark.heading or "History"
            fields["sections"] = sections
            sections[heading] = (
                sections.get(heading, "")
                + f"\nCorrection, {remark.date} {remark.source}: {remark.text}\n"
            )
        held = self.record.entry(name) if name in self.record.outlines else None
        taken = set(map(ids.heading_slug, held.sections)) if held else set()
        if (
            not held
            or (held.summary and "summary" in fields)
            or taken.intersection(map(ids.heading_slug, sections))
        ):
            self._left_alone(page, name)
        self.filing.fill(name, {key: value for key, value in fields.items() if key != "aliases"})

    def _note(self, page: Page) -> bool:
        filing, text = self.filing, page.text
        if not any(text.sections.values()) and not (text.front or text.claims or text.remarks):
            raise ValueError("the file is empty")
        work = self._work_read(page)
        holder = (
            filing.resolve(page.given) if page.given and not filing.is_vacant(page.given) else None
        )
        if holder and (holder in filing.new or self.record.work_of(holder) != work):
            raise ValueError(
                f"{page.given} is another note in this record; rename one, and import again"
            )
        if not page.given and (same_text := self._earlier.get((work, page.marks[0]))):
            page.name = same_text
        elif earlier := holder if page.given else self._earlier.get((work, page.marks[1])):
            if not self._is_a_changed_source(page, earlier):
                self._left_alone(page, earlier)
        else:
            page.name = page.given or filing.numbers.next(NOTE)
            filing.add({"id": page.name, **self._with_free_aliases(page, self._fields(page, work))})
            return True
        return False

    def _left_alone(self, page: Page, name: str) -> None:
        page.name = name
        self.report.problems.append(
            Line(page.path, 1, f"{name} already has text of its own, which is left as it is")
        )

    def _with_free_aliases(self, page: Page, fields: Fields) -> Fields:
        """An entry can take the place of one placeholder, and no more."""
        free = [
            one
            for one in fields.get("aliases", ())
            if self.filing.is_vacant(one) and one not in self.filing.new
        ]
        replaced = next((one for one in (page.given, *free) if one in self.record.names), None)
        return fields | {
            "aliases": [one for one in free if one not in self.record.names or one == replaced]
        }

    def _work_read(self, page: Page) -> str:
        filing, stem = self.filing, PurePath(page.path).stem
        if named := next(
            iter([*page.ids_in("paper", WORK.prefix), *page.ids_in("work", WORK.prefix)]), self.read
        ):
            if named in self._clashing:
                raise ValueError(f"it is a reading of {named}, which could not be imported")
            return filing.placeholder(named)
        key = page.take_key() or (
            stem.lstrip("@") if stem.startswith("@") or stem.lower() in filing.keys else ""
        )
        if key and key.lower() in filing.keys:
            return filing.keys[key.lower()]
        # Logseq names a page "@Title", and other tools name it by the title alone.
        titled = [
            name for name, work in filing.works.items() if work.title_key == title_key(stem) != ""
        ]
        if (
            len(titled) == 1
            and (not key or " " in key)
            and not {"doi", "arxiv"} & page.text.front.keys()
        ):
            return titled[0]
        key = "" if " " in key and "title" in page.text.front else key
        front = dict(page.text.front)
        if key and page.text.title and {"author", "authors"} & front.keys():
            page.text.front.setdefault("title", page.text.title)
        citation, held = page.citation(key), ""
        if not citation.problem and citation.fields.keys() & {
            "key",
            "authors",
            "doi",
            "arxiv",
            "published",
        }:
            held, is_new, _ = filing.file_work(citation.fields)
            if is_new:
                return held
        # What the front matter says of a work that it does not create stays with the note.
        page.text.front = front
        if held or key:
            return held or filing.placeholder(slug_id(key))
        raise ValueError(
            "nothing says what it is a reading of; give `--work LIT-n`, or a citekey in its front matter"
        )
