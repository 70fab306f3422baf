"""The words of a reading that may stand in an article. They are chosen, and never rewritten.

A text is given whole or not at all, since its last sentence may take back its first.
"""

import re

from record.analysis.evidence import BearingLink
from record.analysis.novelty import Novelty, claims_beneath
from record.analysis.quotations import has_failed
from record.analysis.staleness import stale_since
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.items import Bearing, Claim
from record.model.kinds import NOTE, WORK
from record.text.plain import collapse, fold
from record.views.article.doubts import Doubts
from record.views.article.runs import Line, from_markdown, line_of, with_full_stop

# A bearing may rest on a whole note, which an article should not repeat.
_MOST_CLAIMS = 3
# What shows that a text is a remark to the record's owner, and not about the work.
_SPEAKS_OF_THE_RECORD = re.compile(
    r"\b(?:[Tt]he\s+(?:owner|map|record|row)|TODO|FIXME|I\s+(?:should|must|need))\b"
)
# An item named without its entry, as in “narrower than P2”.
_BARE_ITEM = re.compile(r"(?<![\w.-])[PCB]\d+\b")
# In an article these would be taken for the article itself.
_POINTS_AT_THE_WORK = re.compile(r"\b(?:here|this\s+(?:paper|work|article|study))\b", re.I)
# What a quotation must have as the paper has it: numbers, words and the signs of arithmetic.
_QUOTED_UNIT = re.compile(r"\d+(?:[.,]\d+)*|[^\W_]+|[<>=≤≥+−%]|-(?=\d)")


class Evidence:
    """For one row, in which nothing is said twice."""

    def __init__(self, record: Snapshot, doubts: Doubts) -> None:
        self._record = record
        self._doubts = doubts
        self._said: set[str] = set()

    def words_for(self, bearings: list[BearingLink], novelty: Novelty) -> list[Line]:
        """What one work says, and then what its readers made of that."""
        lines: list[Line] = []
        for bearing in bearings:
            # What a work does say is no account of what it lacks.
            claims = [] if bearing.role == "absent" else self._claims_of_the_work(bearing)
            # Claims are repeated or passed over together, since one may refer to another.
            if not self._said.issuperset(claims):
                lines += [self._claim(claim, bearing) for claim in claims]
            # A finding that is in doubt may still hold the very words that were found wrong.
            if bearing.id not in self._said and bearing.id not in novelty.doubts:
                finding = self._finding(bearing, has_claims=bool(claims))
                # Brackets keep the reader's comment from passing for the work's own claim.
                if finding and lines:
                    finding = line_of("(", finding, ")")
                lines.append(finding)
            self._said.update([bearing.id, *claims])
            lines = [line for line in lines if line]
        return lines

    def _claims_of_the_work(self, bearing: BearingLink) -> list[str]:
        """A reader's own inference, or another work's claim, must not be put in its mouth."""
        record = self._record
        claims = []
        for claim in claims_beneath(record, bearing.id):
            is_the_works = record.work_of(ids.entry_of(claim)) == bearing.work
            if is_the_works and _stands(record, claim) and not record.full_item(Claim, claim).own:
                claims.append(claim)
        if len(claims) > _MOST_CLAIMS:
            problem = f"only the first {_MOST_CLAIMS} of its {len(claims)} claims are given"
            self._doubts.about_bearing(bearing, problem)
        return claims[:_MOST_CLAIMS]

    def _claim(self, ref: str, bearing: BearingLink) -> Line:
        """A statement that only repeats the paper's words is a quotation, and is printed as one."""
        claim = self._record.full_item(Claim, ref)
        line = from_markdown(self._record, claim.statement, ref)
        if not _is_quoted_from(claim.statement, claim.quote):
            self._warn_of_wording(claim.statement, bearing)
            return with_full_stop(line)
        line = line_of("“", line, "”")
        if claim.statement.rstrip().endswith((".", "?", "!")):
            return line
        return with_full_stop(line)

    def _finding(self, bearing: BearingLink, *, has_claims: bool) -> Line:
        """A bearing's text, or nothing if an article cannot use all of it."""
        text = self._record.full_item(Bearing, bearing.id).text
        problem = self._remark_on_the_record(text, bearing)
        # With no claims, the text is all that can be said of the work.
        if has_claims and not problem:
            problem = _pointer_at_the_work(text)
        if problem:
            self._doubts.about_bearing(bearing, f"its text is left out, since {problem}")
            return []
        self._warn_of_wording(text, bearing)
        return with_full_stop(from_markdown(self._record, text, bearing.id))

    def _warn_of_wording(self, text: str, bearing: BearingLink) -> None:
        """For a text that is printed as it stands."""
        for problem in (_pointer_at_the_work(text), self._bare_item(text, bearing)):
            if problem:
                self._doubts.about_bearing(bearing, problem)

    def _remark_on_the_record(self, text: str, bearing: BearingLink) -> str:
        """Why the text seems meant for the record's owner alone. Empty if it does not."""
        record = self._record
        if match := _SPEAKS_OF_THE_RECORD.search(text):
            return f"“{collapse(match[0])}” reads as a note to yourself"
        for start, end in mentions.spans(text, record.registry.prefixes):
            resolved = record.resolve_mention(text[start:end])
            if resolved and not WORK.holds(resolved[0]) and not NOTE.holds(resolved[0]):
                return "it names an entry that cannot be cited"
        return self._bare_item(text, bearing)

    def _bare_item(self, text: str, bearing: BearingLink) -> str:
        entries = [ids.entry_of(bearing.id), ids.entry_of(bearing.on[0])]
        for match in _BARE_ITEM.finditer(text):
            if any(self._record.resolve(f"{entry}.{match[0]}") for entry in entries):
                return "it seems to name a claim, a bearing or a part by its number"
        return ""


def _pointer_at_the_work(text: str) -> str:
    if match := _POINTS_AT_THE_WORK.search(text):
        return f"a reader may take “{collapse(match[0])}” to mean your own paper"
    return ""


def _is_quoted_from(statement: str, quote: str) -> bool:
    """Case and ordinary punctuation may differ, but no word, number or sign."""
    stated = " ".join(_QUOTED_UNIT.findall(fold(statement)))
    quoted = " ".join(_QUOTED_UNIT.findall(fold(quote)))
    return bool(stated) and f" {stated} " in f" {quoted} "


def _stands(record: Snapshot, claim: str) -> bool:
    if has_failed(record, claim) or stale_since(record, claim):
        return False
    return is_live(record, claim)
