"""A row's answer in plain sentences.

It is decided here once for every format, from outlines alone, so no file needs to be read.
"""

from record.analysis.challenges import challenges_in
from record.analysis.dependencies import rests_on
from record.analysis.edges import contents
from record.analysis.evidence import BearingLink, depth_read, live_bearings
from record.analysis.marks import marks
from record.analysis.staleness import challenges_reaching, stale_by_entry
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import wholly_later
from record.model.outline import ClaimOutline
from record.model.vocabulary import READ_DEPTHS, STRENGTHS
from record.rules.run import audit_of_row
from record.text.plain import count
from record.views.contract import AnswerView, ChartView, ColumnView, PartAnswerView, Sentence
from record.views.sentences import Piece, id_phrase, list_of_works, listed, sentence

# Each depth of reading, as it follows “It was”.
_HOW_READ = {
    "full": "read in full",
    "partial": "read in part",
    "skim": "only skimmed",
    "abstract": "known only from its abstract",
}
# The roles, besides `owns`, that an answer mentions, each with the start of its sentence.
_OTHER_ROLES = {
    "precedes": "Earlier or partial forms are in ",
    "contradicts": "It is contradicted by ",
}
# A part with one of these verdicts is not claimed as new, whether or not it has an owner.
_NOT_CLAIMED = ("known", "refuted")


def answer_view(record: Snapshot, row: str, chart: ChartView) -> AnswerView:
    bearings_by_part: dict[str, list[BearingLink]] = {}
    for bearing in live_bearings(record, row):
        for part in bearing.on:
            bearings_by_part.setdefault(part, []).append(bearing)
    parts = []
    for index, column in enumerate(chart["parts"]):
        bearings = bearings_by_part.get(column["id"], [])
        parts.append(_part_answer(record, chart, index, bearings))

    conflicts = _verdict_conflicts(record, row)
    stale = [_look_again(record, row, name) for name in challenges_reaching(record, row)]
    return AnswerView(
        parts=parts,
        left=_what_is_left(row, chart["parts"]),
        again=conflicts + stale,
        disagrees=bool(conflicts),
    )


def _part_answer(
    record: Snapshot, chart: ChartView, index: int, bearings: list[BearingLink]
) -> PartAnswerView:
    """The answer for the part in column `index` of the chart."""
    column = chart["parts"][index]
    if column["first"]:
        rivals = _unread_rivals(record, chart, column)
        opening = "first among the works read: " if rivals else "first in "
        owners = list_of_works(record, column["first"], conjunction="or")
        details = _about_the_owners(record, column, bearings)
        details += _cited_but_unread(record, rivals, first_owner=column["first"][0])
    else:
        read, unread = _works_looked_at(chart, index)
        opening = "not looked into"
        if read:
            opening = f"not established: none found in {count(len(read), 'work')} read"
        owners = []
        details = _cited_but_unread(record, unread)
    details += _other_roles(record, chart, index)

    capitalised = opening[0].upper() + opening[1:]
    return PartAnswerView(
        id=column["id"],
        name=column["name"],
        verdict=column["verdict"],
        marks=marks(record, column["id"]),
        brief=sentence(opening, owners),
        full=sentence(capitalised, owners, ".", *details),
    )


def _works_looked_at(chart: ChartView, index: int) -> tuple[list[str], list[str]]:
    """The works that were read for a part, and those that are only cited for it."""
    read = []
    unread = []
    for line in chart["works"]:
        cell = line["cells"][index]
        if cell["roles"] or (cell["cited"] and line["depth"] in READ_DEPTHS):
            read.append(line["id"])
        elif cell["cited"]:
            unread.append(line["id"])
    return read, unread


def _unread_rivals(record: Snapshot, chart: ChartView, column: ColumnView) -> list[str]:
    """Works that the row cites, that nobody has read, and that are not known to come later."""
    first_published = record.work(column["first"][0]).published
    rivals = []
    for line in chart["works"]:
        if not line["cited"] or line["depth"] in READ_DEPTHS or line["id"] in column["owners"]:
            continue
        if not wholly_later(line["published"], first_published):
            rivals.append(line["id"])
    return rivals


def _about_the_owners(
    record: Snapshot, column: ColumnView, bearings: list[BearingLink]
) -> list[Piece]:
    """How sure it is who had a part first, and who had it later."""
    first = column["first"]
    pieces: list[Piece] = []
    subject = "It was"
    if len(first) > 1:
        pieces.append(" Their dates do not tell which came first.")
        subject = "They were"

    depths = [_HOW_READ.get(depth_read(record, work), "unread") for work in first]
    how_read = " or ".join(dict.fromkeys(depths))
    owning = [bearing for bearing in bearings if bearing.role == "owns" and bearing.work in first]
    pieces.append(f" {subject} {how_read}, and the finding rests on {_backing(record, owning)}.")

    later = [work for work in column["owners"] if work not in first]
    if later:
        pieces += [" Later also in ", list_of_works(record, later), "."]
    return pieces


def _backing(record: Snapshot, bearings: list[BearingLink]) -> str:
    """The claims that some bearings rest on, such as “2 claims, at best graded strong”."""
    grounds: list[str] = []
    for bearing in bearings:
        for ground in rests_on(record, bearing.id):
            grounds.extend(contents(record, ground))
    strengths = []
    for ref in grounds:
        item = record.item(ref)
        if isinstance(item, ClaimOutline) and item.strength:
            strengths.append(item.strength)
    if not strengths:
        return "no claim"

    claims = count(len(strengths), "claim")
    best = min(strengths, key=STRENGTHS.index)
    if len(set(strengths)) > 1:
        return f"{claims}, at best graded {best}"
    return f"{claims}, graded {best}"


def _cited_but_unread(record: Snapshot, works: list[str], first_owner: str = "") -> list[Piece]:
    if not works:
        return []
    if not first_owner:
        when = ""
    elif all(_is_later(record, first_owner, than=work) for work in works):
        when = ", and earlier"
    else:
        when = ", and may be earlier"
    verb = "are" if len(works) > 1 else "is"
    return [" ", list_of_works(record, works), f" {verb} cited but unread{when}."]


def _is_later(record: Snapshot, work: str, *, than: str) -> bool:
    return wholly_later(record.work(work).published, record.work(than).published)


def _other_roles(record: Snapshot, chart: ChartView, index: int) -> list[Piece]:
    pieces: list[Piece] = []
    for role, opening in _OTHER_ROLES.items():
        works = [line["id"] for line in chart["works"] if role in line["cells"][index]["roles"]]
        if works:
            pieces += [f" {opening}", list_of_works(record, works), "."]
    return pieces


def _what_is_left(row: str, columns: list[ColumnView]) -> Sentence:
    """Which parts may be new."""
    claimed = [column for column in columns if column["verdict"] not in _NOT_CLAIMED]
    unowned = [column for column in claimed if not column["owners"]]
    if not unowned:
        return sentence(
            "Nothing is left that is new: every part has an owner, or is held known or refuted."
        )
    has_no_parts = unowned[0]["id"] == row
    if has_no_parts:
        return sentence("No owner has been found, so the idea may be new.")
    parts = [id_phrase(column["id"], column["name"]) for column in unowned]
    return sentence("Left with no owner found, and so possibly new: ", listed(parts), ".")


def _verdict_conflicts(record: Snapshot, row: str) -> list[Sentence]:
    sentences = []
    for fault in audit_of_row(record, row):
        if fault.rule == "verdict-conflict":
            subject = id_phrase(fault.id)
            sentences.append(sentence("The evidence disagrees with the verdict on ", subject, "."))
    return sentences


def _look_again(record: Snapshot, row: str, challenge_id: str) -> Sentence:
    """What a challenge did, and which of the row's parts it left stale."""
    challenge = challenges_in(record, ids.entry_of(challenge_id))[challenge_id]
    targets = [id_phrase(target) for target in challenge.targets]
    event = f" {challenge.outcome} on {challenge.date}, in "
    label = record.label(challenge.targets[0])
    if label:
        event = f" ({label}){event}"

    stale = stale_by_entry(record, challenge_id)[row]
    places = [id_phrase(ref, ids.name_of(ref) or "the row") for ref in stale]
    # The row itself comes last, and goes without saying where any of its parts is named.
    if len(places) > 1:
        places.pop()
    return sentence(
        listed(targets), event, id_phrase(challenge_id), ". Look again at ", listed(places), "."
    )
