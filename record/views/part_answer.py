"""One part's answer in words: its state, and then all that qualifies it.

The answer is built from clauses. Its brief form joins them into one line, and its full form makes
a sentence of each.
"""

from record.analysis.caveats import caveats
from record.analysis.challenges import challenges_in
from record.analysis.evidence import BearingLink, cites, depth_read, verdict_of
from record.analysis.marks import marks
from record.analysis.novelty import (
    Doubt,
    Novelty,
    State,
    claims_beneath,
    is_later,
    is_unread,
    works_behind,
)
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row
from record.model.items import Part
from record.model.outline import ClaimOutline
from record.model.vocabulary import COMPARING_ROLES, GRADES
from record.text.plain import count, listing
from record.views.contract import PartAnswerView
from record.views.sentences import (
    Clause,
    as_one_line,
    as_sentences,
    id_phrase,
    list_of_works,
    listed,
    verb_for,
)

# Each depth of reading, as it follows “It was”.
_HOW_READ = {
    "full": "read in full",
    "partial": "read in part",
    "skim": "only skimmed",
    "abstract": "known only from its abstract",
}
# The roles that an answer names, whatever its state.
_NAMED_ROLES = ("owns", "precedes", "contradicts")
# The states that say that a part was found in some work.
_FOUND = (State.OWNED, State.IN_DOUBT)


def part_answer(record: Snapshot, part: str, novelty: Novelty) -> PartAnswerView:
    wording = _Wording(record, part, novelty)
    headline = wording.headline()
    assurance: list[Clause] = []
    qualifications: list[Clause] = []
    if novelty.state is not State.WITHDRAWN:
        assurance = wording.assurance()
        qualifications = wording.qualifications()
    return PartAnswerView(
        id=part,
        name=ids.name_of(part) or part,
        statement=_statement_of(record, part),
        verdict=verdict_of(record, part),
        marks=marks(record, part),
        caveats=caveats(record, part),
        state=novelty.state.value,
        compared=novelty.compared,
        brief=as_one_line(headline, qualifications),
        full=as_sentences(headline, assurance + qualifications),
    )


def how_it_ended(record: Snapshot, ref: str) -> str:
    """The word for something that is not live, such as “withdrawn”."""
    entry_marks = marks(record, ids.entry_of(ref))
    for word in ("superseded", "retired"):
        if word in entry_marks:
            return word
    return "withdrawn"


def _leaned_on(novelty: Novelty) -> list[BearingLink]:
    """That a work lacks the part matters only while no other work is found to have it."""
    roles = _NAMED_ROLES if novelty.state in _FOUND else COMPARING_ROLES
    return [bearing for bearing in novelty.bearings if bearing.role in roles or bearing.credits]


def _statement_of(record: Snapshot, part: str) -> str:
    if ids.name_of(part):
        return record.full_item(Part, part).statement
    return record.get(Row, part).statement


class _Wording:
    """The clauses of one part's answer. An empty clause is left out."""

    def __init__(self, record: Snapshot, part: str, novelty: Novelty) -> None:
        self._record = record
        self._part = part
        self._novelty = novelty

    def headline(self) -> Clause:
        """The state, in words."""
        novelty = self._novelty
        match novelty.state:
            case State.WITHDRAWN:
                return [how_it_ended(self._record, self._part)]
            case State.OWNED:
                opening = "first among the works read: " if novelty.may_be_earlier else "first in "
                return [opening, list_of_works(self._record, novelty.first, conjunction="or")]
            case State.IN_DOUBT:
                owners = list_of_works(self._record, novelty.first)
                reasons = self._reasons(self._first_finds())
                return ["found in ", owners, ", but in doubt: ", *reasons]
            case State.CONTRADICTED:
                return self._refutation()
            case State.CREDITED:
                return self._credit(novelty.credited[0])
            case State.HELD_KNOWN:
                return ["held to be known, but no source for it is recorded"]
            case State.NOT_FOUND:
                return [f"not in the {count(len(novelty.compared), 'work')} compared"]
            case State.NOT_COMPARED:
                return ["not looked into"]

    def assurance(self) -> list[Clause]:
        """How well founded the headline is. Only the full answer says so."""
        if self._novelty.state is State.OWNED:
            return [self._tie(), self._backing()]
        if self._novelty.state is State.NOT_FOUND:
            return [self._lacking()]
        if self._novelty.state is State.NOT_COMPARED:
            return [self._only_cited()]
        return []

    def qualifications(self) -> list[Clause]:
        """What every answer must name besides its state."""
        novelty = self._novelty
        later = [work for work in novelty.owners if work not in novelty.first]
        preceding = works_behind(self._record, novelty.with_role("precedes"))
        credited = novelty.credited[1:] if novelty.state is State.CREDITED else novelty.credited
        clauses = [
            self._naming("later also in ", later),
            self._cited_but_unread(),
            self._naming("earlier or partial forms are in ", preceding),
            *map(self._credit, credited),
        ]
        if novelty.state is not State.CONTRADICTED:
            clauses.append(self._contradiction())
        return [*clauses, *self._barely_read(), *self._other_doubts()]

    def _naming(self, opening: str, works: list[str]) -> Clause:
        if not works:
            return []
        return [opening, list_of_works(self._record, works)]

    def _first_finds(self) -> list[BearingLink]:
        """The `owns` bearings of the first owners."""
        owning = self._novelty.with_role("owns")
        return [bearing for bearing in owning if bearing.work in self._novelty.first]

    def _tie(self) -> Clause:
        if len(self._novelty.first) == 1:
            return []
        return ["their dates do not tell which came first"]

    def _backing(self) -> Clause:
        """How deeply the first owners were read, and the claims that the finding rests on."""
        first = self._novelty.first
        depths = [_HOW_READ.get(depth_read(self._record, work), "unread") for work in first]
        how_read = " or ".join(dict.fromkeys(depths))
        subject = "they were" if len(first) > 1 else "it was"

        claims = []
        for bearing in self._first_finds():
            if bearing.id not in self._novelty.doubts:
                claims += claims_beneath(self._record, bearing.id)
        sound = []
        flawed = []
        for claim in dict.fromkeys(claims):
            if flaws := self._flaws(claim):
                flawed.append(id_phrase(claim, f"{claim} ({', '.join(flaws)})"))
            else:
                sound.append(claim)

        opening = f"{subject} {how_read}, and the finding rests on "
        if not flawed:
            return [opening + self._graded(sound)]
        if sound:
            opening += f"{self._graded(sound)}, and on "
        return [opening, listed(flawed)]

    def _flaws(self, claim: str) -> list[str]:
        """A claim with any of these marks is named with them, and its grade is not given."""
        return [mark for mark in marks(self._record, claim) if mark != "unchecked"]

    def _graded(self, claims: list[str]) -> str:
        """Such as “2 claims, at best graded strong”."""
        if not claims:
            return "no claim"
        strengths = set()
        for claim in claims:
            item = self._record.item(claim)
            if isinstance(item, ClaimOutline) and item.strength in GRADES:
                strengths.add(item.strength)
        counted = count(len(claims), "claim")
        if not strengths:
            return counted
        best = min(strengths, key=GRADES.index)
        if len(strengths) > 1:
            return f"{counted}, at best graded {best}"
        return f"{counted}, graded {best}"

    def _refutation(self) -> Clause:
        opponents = works_behind(self._record, self._novelty.with_role("contradicts"))
        if not opponents:
            return ["held to be refuted, though no work is recorded against it"]
        if self._novelty.held == "refuted":
            return self._naming("held to be refuted, and contradicted by ", opponents)
        return self._naming("contradicted by ", opponents)

    def _contradiction(self) -> Clause:
        opponents = works_behind(self._record, self._novelty.with_role("contradicts"))
        return self._naming("it is contradicted by ", opponents)

    def _credit(self, work: str) -> Clause:
        crediting = [bearing for bearing in self._novelty.bearings if work in bearing.credits]
        citers = works_behind(self._record, crediting)
        verb = verb_for(citers, "credits", "credit")
        clause: Clause = [list_of_works(self._record, citers), f" {verb} it to "]
        clause.append(list_of_works(self._record, [work]))
        if work in self._novelty.owners or work in self._novelty.compared:
            return clause + self._found_wanting(work)
        if is_unread(self._record, work):
            return [*clause, ", which is unread"]
        return [*clause, ", which has not been compared with it"]

    def _found_wanting(self, credited: str) -> Clause:
        if any(bearing.work == credited for bearing in self._novelty.with_role("absent")):
            return [", where a reading did not find it"]
        return []

    def _lacking(self) -> Clause:
        lacking = works_behind(self._record, self._novelty.with_role("absent"))
        compared = [work for work in lacking if work in self._novelty.compared]
        return self._naming("it is absent from ", compared)

    def _only_cited(self) -> Clause:
        cited = cites(self._record, self._part)
        read = [work for work in cited if not is_unread(self._record, work)]
        judged = {bearing.work for bearing in _leaned_on(self._novelty)}
        uncompared = [work for work in read if work not in judged]
        if not uncompared:
            return []
        verb = verb_for(uncompared, "is", "are")
        return [list_of_works(self._record, uncompared), f" {verb} cited, but not compared with it"]

    def _cited_but_unread(self) -> Clause:
        novelty = self._novelty
        # A credited work is called unread where its credit is given.
        works = [work for work in novelty.unread if work not in novelty.credited]
        if not works:
            return []
        if not novelty.first:
            when = ""
        elif all(is_later(self._record, novelty.first[0], than=work) for work in works):
            when = ", and earlier"
        else:
            when = ", and may be earlier"
        verb = verb_for(works, "is", "are")
        return [list_of_works(self._record, works), f" {verb} cited but unread{when}"]

    def _barely_read(self) -> list[Clause]:
        """A part may yet be in a work of which only a little was read."""
        novelty = self._novelty
        works = [work for work in novelty.compared if work not in novelty.owners]
        if novelty.first:
            cited = cites(self._record, self._part)
            works = [work for work in works if work in cited]
        barely_read = [work for work in works if is_unread(self._record, work)]
        if not barely_read:
            return []
        opening = "no more than a skim or the abstract was read of "
        return [self._naming(opening, barely_read)]

    def _other_doubts(self) -> list[Clause]:
        """The doubts that the headline does not give, a clause for each work."""
        novelty = self._novelty
        in_the_headline = self._first_finds() if novelty.state is State.IN_DOUBT else []
        doubted = []
        for bearing in _leaned_on(novelty):
            if bearing.id in novelty.doubts and bearing not in in_the_headline:
                doubted.append(bearing)
        clauses: list[Clause] = []
        for work in works_behind(self._record, doubted):
            reasons = self._reasons([bearing for bearing in doubted if bearing.work == work])
            named = list_of_works(self._record, [work])
            clauses.append(["a finding about ", named, " needs another look, since ", *reasons])
        return clauses

    def _reasons(self, bearings: list[BearingLink]) -> Clause:
        """Why these bearings are in doubt, each reason once."""
        reasons = []
        for bearing in bearings:
            reasons += _reasons_for(self._record, self._novelty.doubts[bearing.id])
        return [listing(dict.fromkeys(reasons))]


def _reasons_for(record: Snapshot, doubt: Doubt) -> list[str]:
    reasons = []
    for claim in doubt.misquoted:
        reasons.append(f"the quotation in {claim} was not found in the paper")
    for claim in doubt.lost_claims:
        reasons.append(f"{claim} was {how_it_ended(record, claim)}")
    for name in doubt.challenges:
        challenge = challenges_in(record, ids.entry_of(name))[name]
        if challenge.restates:
            reasons.append("the idea has been restated since the two were compared")
        else:
            reasons.append(challenge.describe())
    return reasons
