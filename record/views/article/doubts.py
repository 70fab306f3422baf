"""What an article cannot take at its word: marked in the text, and listed for the author."""

from typing import NamedTuple

from record.analysis.caveats import caveats
from record.analysis.evidence import BearingLink, live_parts
from record.analysis.marks import marks
from record.analysis.novelty import Novelty, claims_beneath, is_unread
from record.analysis.staleness import stale_since
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.kinds import ROW
from record.text.plain import listing, shorten
from record.views.article.runs import Kind, Line, Run, idea_of, line_of

IN_DOUBT = "?"
STALE = "†"
UNCHECKED = "‡"
BARELY_READ = "§"
# What each sign tells a reader, in the order in which signs are printed.
MEANINGS = {
    IN_DOUBT: "in doubt",
    STALE: "not looked at again since its evidence changed",
    UNCHECKED: "not yet checked by a person",
    BARELY_READ: "only skimmed, or known from its abstract",
}
# The marks of a work that are printed after its name.
_PRINTED_MARKS = {
    "retracted": "retracted",
    "concern": "expression of concern",
    "disputed": "disputed",
    "superseded": "superseded",
}
# A message quotes this many characters of an idea.
_QUOTED_LENGTH = 60


class Doubt(NamedTuple):
    # What to look at.
    id: str
    # It holds no id.
    message: str


class Doubts:
    """Gives the signs for each thing that a document shows, and remembers why."""

    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self._listed: dict[Doubt, None] = {}

    def all(self) -> list[Doubt]:
        return list(self._listed)

    def about_idea(self, ref: str, problem: str) -> None:
        self._listed[Doubt(ref, f"{self._quoted(ref)}: {problem}")] = None

    def about_work(self, work: str, problem: str) -> None:
        self._listed[Doubt(work, f"{self._record.label(work)}: {problem}")] = None

    def about_bearing(self, bearing: BearingLink, problem: str) -> None:
        subject = self._quoted(bearing.on[0])
        if len(bearing.on) > 1:
            subject = "several parts"
        work = self._record.label(bearing.id)
        self._listed[Doubt(bearing.id, f"{work} on {subject}: {problem}")] = None

    def signs_of_bearings(self, bearings: list[BearingLink], novelty: Novelty) -> str:
        reasons = []
        for bearing in bearings:
            own_reasons = self._reasons_against(bearing, novelty)
            if own_reasons:
                self.about_bearing(bearing, "; ".join(own_reasons))
            reasons += own_reasons
        return _signs_for(reasons)

    def signs_of_idea(self, ref: str) -> str:
        """Of a row or a part. What lies beneath it is marked where that is shown."""
        record = self._record
        reasons = marks(record, ref)
        parts = live_parts(record, ref) if ROW.names(ref) else []
        # A row is stale whenever a part is, and the part's sign says where.
        if any(part != ref and stale_since(record, part) for part in parts):
            reasons = [reason for reason in reasons if reason != "stale"]
        if reasons:
            self.about_idea(ref, listing(reasons))
        return _signs_for(reasons)

    def after_work(self, work: str, signs: str = "", *, is_compared: bool = True) -> Line:
        """What follows a work's name: its own signs with `signs`, and words such as “retracted”."""
        reasons = marks(self._record, work)
        printed = [_PRINTED_MARKS[reason] for reason in reasons if reason in _PRINTED_MARKS]
        # It is cited as published, which could make the order of time look wrong.
        entry = self._record.get(Work, work)
        first_year = entry.published[:4]
        if first_year and entry.venue_date and entry.venue_date[:4] != first_year:
            printed.insert(0, f"first appeared {first_year}")
        if "unchecked" in reasons:
            signs += UNCHECKED
        if is_compared and is_unread(self._record, work):
            reasons = [*reasons, MEANINGS[BARELY_READ]]
            signs += BARELY_READ
        if is_compared and not entry.published:
            reasons = [*reasons, "has no date, so its place in time is unknown"]
        if reasons:
            self.about_work(work, "; ".join(reasons))
        if printed:
            return line_of(f" [{', '.join(printed)}]", raised(signs))
        return raised(signs)

    def _reasons_against(self, bearing: BearingLink, novelty: Novelty) -> list[str]:
        record = self._record
        reasons = marks(record, bearing.id) + caveats(record, bearing.id)
        for claim in claims_beneath(record, bearing.id):
            if is_live(record, claim) and "disputed" in marks(record, claim):
                reasons.append("rests on a disputed claim")
        doubt = novelty.doubts.get(bearing.id)
        if doubt and doubt.lost_claims:
            reasons.append("rests only on claims that no longer stand")
        if doubt and doubt.misquoted and not any("quotation" in reason for reason in reasons):
            reasons.append("depends on a quotation not found")
        return list(dict.fromkeys(reasons))

    def _quoted(self, ref: str) -> str:
        idea = shorten(idea_of(self._record, ref), _QUOTED_LENGTH)
        return f"“{idea.removesuffix('.')}”"


class Sign(NamedTuple):
    """An entry of a legend."""

    sign: str
    meaning: str


def raised(signs: str) -> Line:
    """The signs as a superscript, each once."""
    in_order = "".join(sign for sign in MEANINGS if sign in signs)
    if not in_order:
        return []
    return [Run(Kind.SIGNS, in_order)]


def signs_used(lines: list[Line]) -> list[Sign]:
    used = ""
    for line in lines:
        used += "".join(run.text for run in line if run.kind is Kind.SIGNS)
    return [Sign(sign, meaning) for sign, meaning in MEANINGS.items() if sign in used]


def _signs_for(reasons: list[str]) -> str:
    signs = ""
    for reason in reasons:
        if "unchecked" in reason:
            signs += UNCHECKED
        elif reason == "stale":
            signs += STALE
        else:
            signs += IN_DOUBT
    return signs
