"""Checking a manuscript that was dropped on the desk, with the findings in plain words."""

import re
from pathlib import Path

import msgspec

from record.analysis.evidence import depth_read
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.kinds import WORK
from record.service.checking import CheckManuscript, check_manuscript
from record.service.desk.session import Desk
from record.service.desk.wording import as_sentence, in_plain_words, name_of
from record.text.plain import listing

_UNCHECKED = "What could not be checked"
_STALE = "Ideas that need another look"
# The gravest first. A rule that is not here comes last, under `_OTHER`.
_HEADINGS = {
    "no-citations": "Nothing could be checked",
    "missing-input": _UNCHECKED,
    "unchecked-citation": _UNCHECKED,
    "unchecked-quotation": _UNCHECKED,
    "misquoted": "Quotations that are not in the cited paper",
    "corrected-wording": "Wording that you have since corrected",
    "retracted-citation": "Cited works that are in question",
    "missing-citation": "Earlier work that is not cited",
    "unknown-citation": "Citations that are not in your library",
    "unread-citation": "Cited works that have not been read closely",
    "retracted-source": _STALE,
    "stale": _STALE,
}
_OTHER = "Also worth a look"
# By the depth of the deepest reading. A deeper one is found wanting only if it is an agent's.
_HOW_LITTLE_READ = {
    "": "has not been read",
    "abstract": "is known only from its abstract",
    "skim": "was only skimmed",
}
_READ_BY_AN_AGENT = "was read closely only by an assistant, whose notes wait on the Check screen"
# This part of a message names a correction and its claim, by ids.
_CORRECTED_BY = re.compile(r"which \S+ corrected on (\S+); \S+ now")


class Dropped(msgspec.Struct, frozen=True, kw_only=True):
    upload: str
    # Only these ideas.
    rows: list[str] = []


class FindingShown(msgspec.Struct, frozen=True):
    text: str
    # Its place in the manuscript, if it has one.
    where: str
    # The work that it is about, if there is one.
    work: str


class Checked(msgspec.Struct, frozen=True):
    name: str
    citations: int
    # Each heading with its findings.
    groups: list[tuple[str, list[FindingShown]]]


def check(desk: Desk, request: Dropped) -> Checked:
    """The file is not kept."""
    path = desk.uploads.path_of(request.upload)
    try:
        report = check_manuscript(desk.service, CheckManuscript(file=path, rows=request.rows))
    except RecordError as error:
        raise RecordError(_without_its_folder(str(error), path)) from None
    finally:
        desk.uploads.discard(request.upload)
    groups: dict[str, list[FindingShown]] = {heading: [] for heading in _HEADINGS.values()}
    for finding in report.findings:
        heading = _HEADINGS.get(finding.rule, _OTHER)
        groups.setdefault(heading, []).append(_shown(report.record, finding, path))
    filled = [(heading, findings) for heading, findings in groups.items() if findings]
    return Checked(path.name, report.checked, filled)


def _shown(record: Snapshot, finding: Finding, manuscript: Path) -> FindingShown:
    _, folder, name = finding.path.partition(f"{manuscript.parent.name}/")
    where = ""
    # A Word file has no lines, so its messages give the place in words.
    if folder and manuscript.suffix != ".docx":
        where = f"{name}, line {finding.line}"
    refs = [ref for ref in (finding.id or "", *finding.items) if record.resolve(ref)]
    works = [ref for ref in refs if WORK.names(ref)]
    text = _without_its_folder(_in_words(record, finding), manuscript)
    return FindingShown(text.replace(".”.", ".”"), where, works[0] if works else "")


def _in_words(record: Snapshot, finding: Finding) -> str:
    ref = finding.id or ""
    if finding.rule == "missing-citation":
        work = name_of(record, finding.items[0])
        text = f"{work} is not cited, though it is earlier work on {name_of(record, ref)}"
        if "could not be read" in finding.message:
            text += "; it may be among the citations that could not be read"
        return as_sentence(text)
    if finding.rule == "unread-citation":
        state = _HOW_LITTLE_READ.get(depth_read(record, ref), _READ_BY_AN_AGENT)
        return as_sentence(f"{name_of(record, ref)} {state}")
    if finding.rule == "retracted-citation":
        state = finding.message.partition(f"({ref}) ")[2].partition(";")[0]
        return as_sentence(f"{name_of(record, ref)} {state}")
    if finding.cause:
        names = listing(name_of(record, item) for item in finding.items)
        source = name_of(record, ids.entry_of(finding.cause))
        return as_sentence(f"{names}: the evidence has changed, in {source}")
    if finding.rule == "missing-input":
        # The message begins with a file's name, whose case must be kept.
        if "is not there" in finding.problem and ".zip" not in finding.path:
            return f"{finding.problem}. Drop a zip of all the manuscript's files."
        return f"{finding.problem}."
    problem = finding.problem.replace("; file it", "; add it in the Library")
    # The id stands beside the work's name, which must not be given twice.
    problem = problem.replace(f" ({ref})", "")
    if finding.rule == "corrected-wording":
        problem = _CORRECTED_BY.sub(r"which was corrected on \1; the claim now", problem)
    return in_plain_words(record, problem)


def _without_its_folder(text: str, manuscript: Path) -> str:
    """The folder is a temporary one of the desk's, and means nothing to the person."""
    return text.replace(str(manuscript), manuscript.name)
