"""Checking a manuscript that was dropped on the desk, with the findings in plain words."""

from pathlib import Path

import msgspec

from record.analysis.evidence import depth_read
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.kinds import WORK
from record.papers.paths import path_of_paper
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
        allowed = _without_unallowed_text(desk, report.record, finding)
        groups.setdefault(heading, []).append(_shown(report.record, allowed, path))
    filled = [(heading, findings) for heading, findings in groups.items() if findings]
    return Checked(path.name, report.checked, filled)


def _without_unallowed_text(desk: Desk, record: Snapshot, finding: Finding) -> Finding:
    """The advice on a misquotation quotes the paper, which may lie in a folder not yet allowed."""
    if finding.rule != "misquoted" or not finding.id:
        return finding
    paper = path_of_paper(record.root, record.work(finding.id).file)
    if not desk.folders.to_ask_about(paper):
        return finding
    facts = dict(finding.facts) | {"advice": ""}
    return msgspec.structs.replace(finding, facts=tuple(facts.items()))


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
    facts = dict(finding.facts)
    if finding.rule == "missing-citation":
        work = name_of(record, finding.items[0])
        text = f"{work} is not cited, though it is earlier work on {name_of(record, ref)}"
        return as_sentence(text + facts["doubt"])
    if finding.rule == "unread-citation":
        state = _HOW_LITTLE_READ.get(depth_read(record, ref), _READ_BY_AN_AGENT)
        return as_sentence(f"{name_of(record, ref)} {state}")
    if finding.rule == "retracted-citation":
        return as_sentence(f"{name_of(record, ref)} {facts['state']}")
    if finding.cause:
        names = listing(name_of(record, item) for item in finding.items)
        source = name_of(record, ids.entry_of(finding.cause))
        return as_sentence(f"{names}: the evidence has changed, in {source}")
    if finding.rule == "missing-input":
        # The message begins with a file's name, whose case must be kept.
        if "missing_file" in facts and ".zip" not in finding.path:
            return f"{finding.problem}. Drop a zip of all the manuscript's files."
        return f"{finding.problem}."
    if text := _of_a_passage(record, finding.rule, ref, facts):
        if facts["where"]:
            text += f" ({facts['where']})"
        return as_sentence(text)
    return in_plain_words(record, finding.problem)


def _of_a_passage(record: Snapshot, rule: str, work: str, facts: dict[str, str]) -> str:
    """What a rule says of the writer's own words, which are never reworded. Else nothing."""
    if rule == "unknown-citation":
        advice = facts["question"] or "add it in the Library"
        return f"{facts['problem']}; {advice}"
    if rule == "misquoted":
        return f"“{facts['words']}” is not in {record.label(work)}{facts['advice']}"
    if rule == "unchecked-quotation":
        unchecked = f"{facts['quotations']} from {record.label(work)} could not be checked"
        return in_plain_words(record, f"{unchecked}: {facts['cause']}").removesuffix(".")
    if rule == "corrected-wording":
        return (
            f"this still says “{facts['words']}”, which was corrected on {facts['date']}; "
            f"the claim now says “{facts['today']}”"
        )
    return ""


def _without_its_folder(text: str, manuscript: Path) -> str:
    """The folder is a temporary one of the desk's, and means nothing to the person."""
    return text.replace(str(manuscript), manuscript.name)
