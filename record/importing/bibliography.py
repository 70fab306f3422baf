"""Filing one entry of a bibliography as a work, with the PDF that it names."""

import os
import re
from pathlib import Path

import msgspec

from record.formats.citation import Citation
from record.importing.filing import Filing
from record.importing.report import Location, Report
from record.importing.works import file_work

# The path of a PDF in a `file` field. Zotero and JabRef write `title:path:type`, join several
# with semicolons, and put a backslash before a colon or semicolon that is part of a path.
_PDF_PATH = re.compile(
    r"(?:^|(?<!\\)[:;])((?:[A-Za-z]:(?=[\\/]))?(?:[^:;\\]|\\.)+?\.pdf)(?=$|[:;])", re.I
)
_ESCAPED_CHARACTER = re.compile(r"\\([:;\\])")
# Only this much of a `file` field is searched, which bounds the time that the pattern can take.
_LONGEST_FILE_FIELD = 5000


def file_citation(filing: Filing, report: Report, citation: Citation) -> str:
    """Returns the id of the work, whether it was added or matched."""
    # Filing changes the fields, and another attempt may need the citation as it was read.
    fields = msgspec.to_builtins(citation.fields)
    file_field = fields.get("extra", {}).get("file", "")
    if pdf := _attached_pdf(file_field, Path(citation.path), filing.record.root):
        fields["file"] = pdf

    work = file_work(filing, fields)
    location = Location(citation.path, citation.line)
    report.count(is_new=work.is_new)
    if work.is_new:
        report.add_guesses(location, citation.guesses)
    if work.problem:
        report.add_problem(location, work.problem)
    return work.id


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
