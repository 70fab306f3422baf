"""The words of a reading that may stand in an article. They are chosen, and never rewritten."""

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
from record.text.plain import collapse, title_key
from record.views.article.doubts import Doubts
from record.views.article.runs import Line, from_markdown, line_of, with_full_stop

# A bearing may rest on a whole note, which an article should not repeat.
_MOST_CLAIMS = 3
# What shows that a sentence is a remark to the record's owner, and not about the work.
_SPEAKS_OF_THE_RECORD = re.compile(r"\b[Tt]he\s+(?:owner|map|record|row)\b|\bTODO\b")
# An item named without its entry, as in “narrower than P2”.
_BARE_ITEM = re.compile(r"(?<![\w.-])[PCB]\d+\b")
# In an article these would be taken for the article itself.
_POINTS_AT_THE_WORK = re.compile(r"\b(?:here|this\s+(?:paper|work|article|study))\b", re.I)
# The end of a sentence. A full stop after an initial or a usual abbreviation is none.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:al|vs|cf|Eq|eq))(?<!\b(?:App|Fig|Sec|Thm|Tab|e\.g|i\.e))"
    r"[.?!][”’\"')]*\s+(?=[^a-z\d(\s])"
)


class Evidence:
    """For one paragraph, in which nothing is said twice."""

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
                lines += map(self._claim, claims)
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
        return claims[:_MOST_CLAIMS]

    def _claim(self, ref: str) -> Line:
        """A statement that only repeats the paper's words is a quotation, and is printed as one."""
        claim = self._record.full_item(Claim, ref)
        line = from_markdown(self._record, claim.statement, ref)
        if claim.quote and title_key(claim.statement) in title_key(claim.quote):
            line = line_of("“", line, "”")
            if claim.statement.rstrip().endswith((".", "?", "!")):
                return line
        return with_full_stop(line)

    def _finding(self, bearing: BearingLink, *, has_claims: bool) -> Line:
        """A bearing's text, up to the first sentence that an article cannot use.

        The sentences after that one go too, since they may refer to it.
        """
        text = self._record.full_item(Bearing, bearing.id).text
        unusable = self._remarks_on_the_record(text, bearing)
        pointer = _POINTS_AT_THE_WORK.search(text)
        if pointer and has_claims:
            unusable.append(pointer.start())
        if unusable:
            ends = [match.end() for match in _SENTENCE_END.finditer(text)]
            cut = max((end for end in ends if end <= min(unusable)), default=0)
            left_out = "its text" if cut == 0 else "the end of its text"
            self._doubts.about_bearing(bearing, f"{left_out} reads as a note, and is left out")
            text = text[:cut]
        if pointer and pointer.start() < len(text):
            problem = f"a reader may take “{collapse(pointer[0])}” to mean your own paper"
            self._doubts.about_bearing(bearing, problem)
        return with_full_stop(from_markdown(self._record, text, bearing.id))

    def _remarks_on_the_record(self, text: str, bearing: BearingLink) -> list[int]:
        """Where the text names anything of the record's that cannot be cited."""
        record = self._record
        places = [match.start() for match in _SPEAKS_OF_THE_RECORD.finditer(text)]
        for start, end in mentions.spans(text, record.registry.prefixes):
            resolved = record.resolve_mention(text[start:end])
            if resolved and not WORK.holds(resolved[0]) and not NOTE.holds(resolved[0]):
                places.append(start)
        entries = [ids.entry_of(bearing.id), ids.entry_of(bearing.on[0])]
        for match in _BARE_ITEM.finditer(text):
            if any(record.resolve(f"{entry}.{match[0]}") for entry in entries):
                places.append(match.start())
        return places


def _stands(record: Snapshot, claim: str) -> bool:
    if has_failed(record, claim) or stale_since(record, claim):
        return False
    return is_live(record, claim)
