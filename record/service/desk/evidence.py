"""The words on which a part's answer rests, as the Ideas screen quotes them."""

import msgspec

from record.analysis.evidence import BearingLink
from record.analysis.marks import marks
from record.analysis.novelty import Novelty, claims_beneath, works_behind
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Claim
from record.service.desk import prose
from record.service.desk.prose import Prose
from record.service.desk.wording import name_of, plain_marks

# The roles that tell against a part's being new, the weightiest first.
_ROLES_QUOTED = ("owns", "contradicts", "precedes")
_MOST_QUOTED = 3


class Ground(msgspec.Struct, frozen=True, kw_only=True):
    role: str
    # The work that the claim is about, and its name.
    work: str
    name: str
    claim: str
    # The paper's own words. If the claim has none, its statement stands for them.
    quote: str
    statement: Prose
    # Where it stands in the work.
    support: str
    marks: list[str]


class Evidence(msgspec.Struct, frozen=True):
    grounds: list[Ground]
    left_out: int


def evidence_for(record: Snapshot, novelty: Novelty) -> Evidence:
    """Within each role, the earliest work comes first."""
    found: list[tuple[BearingLink, str]] = []
    for role in _ROLES_QUOTED:
        bearings = [bearing for bearing in novelty.with_role(role) if bearing.work]
        in_order = works_behind(record, bearings)
        bearings.sort(key=lambda bearing: in_order.index(bearing.work or ""))
        for bearing in bearings:
            claims = claims_beneath(record, bearing.id)
            found += [(bearing, claim) for claim in claims if is_live(record, claim)]
    grounds = [_ground(record, bearing, claim) for bearing, claim in found[:_MOST_QUOTED]]
    return Evidence(grounds, len(found) - len(grounds))


def _ground(record: Snapshot, bearing: BearingLink, ref: str) -> Ground:
    claim = record.full_item(Claim, ref)
    note = ids.entry_of(ref)
    work = record.work_of(note) or ""
    return Ground(
        # A judgement may rest on a claim about another work, which is not the one that was judged.
        role=bearing.role if work == bearing.work else "",
        work=work,
        name=name_of(record, work),
        claim=ref,
        quote=claim.quote.strip(),
        statement=prose.one_line(record, claim.statement, note),
        support=claim.support,
        marks=plain_marks(list(dict.fromkeys(marks(record, ref) + marks(record, bearing.id)))),
    )
