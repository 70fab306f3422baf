"""Filing one entry of a bibliography as a work, with the PDF that it names."""

import os
import re
from pathlib import Path

import msgspec

from record.formats.citation import Citation, Fields
from record.formats.versions import is_preprint
from record.importing.catalogue import work_outline
from record.importing.filing import Filing
from record.importing.recognising import is_mended
from record.importing.report import Location, Report
from record.importing.works import (
    FiledWork,
    file_work,
    find_held_work,
    keep_other_key,
    merge_into_held,
)
from record.model.entries import Work
from record.model.origins import is_from_a_page, without_value_marks, work_origin
from record.operations.correct import Correct
from record.operations.guarding import CorrectionRule
from record.text.plain import title_key

# The path of a PDF in a `file` field. Zotero and JabRef write `title:path:type`, join several
# with semicolons, and put a backslash before a colon or semicolon that is part of a path.
_PDF_PATH = re.compile(
    r"(?:^|(?<!\\)[:;])((?:[A-Za-z]:(?=[\\/]))?(?:[^:;\\]|\\.)+?\.pdf)(?=$|[:;])", re.I
)
_ESCAPED_CHARACTER = re.compile(r"\\([:;\\])")
# Only this much of a `file` field is searched, which bounds the time that the pattern can take.
_LONGEST_FILE_FIELD = 5000
_WHY_REDATED = "Changed in the bibliography."


class CitationFiler:
    def __init__(self, filing: Filing, report: Report, *, update: bool) -> None:
        self._filing = filing
        self._record = filing.record
        self._report = report
        self._update = update
        self._rule = CorrectionRule(filing.transaction)
        self._corrections: dict[str, Correct] = {}

    def file(self, citation: Citation) -> str:
        """Returns the id of the work, whether it was added or matched."""
        # Filing changes the fields, and another attempt may need the citation as it was read.
        fields = msgspec.to_builtins(citation.fields)
        file_field = fields.get("extra", {}).get("file", "")
        if pdf := _attached_pdf(file_field, Path(citation.path), self._record.root):
            fields["file"] = pdf
        other_keys = fields.pop("other_keys", ())

        work = self._file_work(fields)
        for key in other_keys:
            # Another entry's own key comes before this one's alias.
            if key.lower() not in self._filing.catalogue.reserved_keys:
                keep_other_key(self._filing, work.id, key)
        location = Location(citation.path, citation.line)
        self._report.count(is_new=work.is_new)
        if work.is_new:
            self._report.add_guesses(location, citation.guesses)
        if work.problem:
            self._report.add_problem(location, work.problem)
        if self._may_have_changed(work.id, fields):
            self._follow_year(self._record.get(Work, work.id), fields, location)
        return work.id

    def record_corrections(self) -> None:
        """Call this once the filing has been staged."""
        for correction in self._corrections.values():
            self._filing.transaction.settle()
            correction.apply(self._filing.transaction)

    def _file_work(self, fields: Fields) -> FiledWork:
        filing = self._filing
        titled = filing.catalogue.titled(title_key(fields["title"]))
        if titled and not find_held_work(filing, fields):
            for work_id in titled:
                if self._is_mended(work_id, fields):
                    return merge_into_held(filing, work_id, fields)
        return file_work(filing, fields)

    def _is_mended(self, work_id: str, fields: Fields) -> bool:
        if not self._is_sound_and_held(work_id):
            return False
        outline = self._record.work(work_id)
        has_the_year = outline.published[:4] == fields.get("published", "")[:4]
        # If the held work comes too, as it is, then this is another.
        if not has_the_year and self._filing.arrivals.has(outline):
            return False
        return is_mended(self._record.get(Work, work_id), outline, fields)

    def _is_sound_and_held(self, work_id: str) -> bool:
        return work_id not in self._filing.new and not self._record.outlines[work_id].damaged

    def _may_have_changed(self, work_id: str, fields: Fields) -> bool:
        """A quick test, which spares reading the files of nearly all works."""
        if "published" not in fields or not self._is_sound_and_held(work_id):
            return False
        outline = self._record.work(work_id)
        if outline.published[:4] in ("", fields["published"][:4]):
            return False
        is_as_first_imported = without_value_marks(outline.origin) == _origin_of(fields)
        return not is_as_first_imported and not self._filing.arrivals.has(outline)

    def _follow_year(self, held: Work, fields: Fields, location: Location) -> None:
        """The year decides who was first, so a change in it is never passed over in silence."""
        theirs = fields["published"]
        name = "venue_date" if held.venue_date and "venue_date" not in fields else "published"
        ours = held.value(name)
        are_two_versions = is_preprint(vars(held)) != is_preprint(fields)
        if are_two_versions or ours[:4] == theirs[:4]:
            return
        reasons = {correction.why for correction in held.corrections if correction.target == name}
        difference = f"{held.id} is dated {ours} in the record, and {theirs} here"
        if reasons - {_WHY_REDATED}:
            self._report.add_problem(location, f"{difference}; your correction of it stands")
        elif not self._update:
            self._report.leave(location, f"{difference}; to take that, import it with --update")
        else:
            self._redate(held, name, fields, was_corrected=bool(reasons))

    def _redate(self, held: Work, name: str, fields: Fields, *, was_corrected: bool) -> None:
        pending = self._filing.pending(held.id)
        date = fields["published"]
        if was_corrected or (name == "published" and self._rule.applies_to(held.id)):
            target = f"{held.id}.{name}"
            self._corrections[target] = Correct(target, "error", _WHY_REDATED, now=date)
        else:
            pending[name] = date
        # The origin follows, so that a change back is a change too.
        first_origin = without_value_marks(held.origin)
        if first_origin and not is_from_a_page(first_origin):
            pending["origin"] = held.origin.replace(first_origin, _origin_of(fields))
        self._report.note_update(held.id)


def _origin_of(fields: Fields) -> str:
    return work_origin(work_outline(fields))


def _attached_pdf(file_field: str, bibliography: Path, root: Path) -> str:
    """The first PDF of the field that exists. One inside the record is given from its root."""
    for escaped in _PDF_PATH.findall(file_field[:_LONGEST_FILE_FIELD]):
        name = os.path.expanduser(_ESCAPED_CHARACTER.sub(r"\1", escaped))
        for folder in (bibliography.parent, root):
            path = Path(os.path.abspath(folder / name))
            if not os.path.isfile(path):
                continue
            if path.is_relative_to(root):
                path = path.relative_to(root)
            return path.as_posix()
    return ""
