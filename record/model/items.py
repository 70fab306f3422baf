"""The models of what an entry's lists hold: items, reviews, sign-offs, names and checks.

The docstrings of these classes and the descriptions of their fields are published in `schemas/`.
"""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import model_validator

from record.model import ids
from record.model import vocabulary as words
from record.model.base import Model
from record.model.challenges import DISPUTE
from record.model.fields import (
    ContributorName,
    Date,
    Doi,
    ItemId,
    Many,
    OwnName,
    PartialDate,
    Reference,
    RowId,
    choice,
    lettered,
)
from record.model.kinds import (
    BEARING,
    CLAIM,
    CORRECTION,
    ERRATUM,
    NOTE,
    NOTICE,
    PART,
    ROW,
    WORK,
    ItemKind,
)
from record.model.names import split_name
from record.model.traits import (
    ATOMIC,
    FIXED,
    GUARDED,
    IMMUTABLE,
    IN_WORK,
    JUDGEMENT,
    MAIN,
    PLACE,
    PROSE,
    PUBLIC,
    REQUIRED,
    YIELDS,
    Link,
    field,
)

# The description of a row's verdict and of a part's.
VERDICT = "The owner's verdict on whether the idea is new."
# A link that names works, and does nothing more.
TO_WORKS = Link(to=(WORK.name,))
# A link that names challenges, each by the id of whatever raises it.
TO_CHALLENGES = Link(
    to=(CORRECTION.name, NOTICE.name, CLAIM.name, NOTE.name), or_challengers=True, local=True
)


def rests_on_field() -> Any:
    return field(
        "What this depends on: items, sections or whole entries. "
        "It goes stale when they are challenged.",
        PUBLIC | GUARDED,
        default=(),
        link=Link(depends=True),
    )


def by_field() -> Any:
    return field(
        "The contributor who wrote it. Without one, an item or review has its entry's.",
        IMMUTABLE | FIXED | YIELDS,
    )


def unaware_of_field() -> Any:
    return field(
        "Challenges, or for a bearing parts, that its writer had not seen. "
        "`record merge` writes this.",
        PUBLIC | IMMUTABLE | FIXED | YIELDS,
        default=(),
        link=replace(TO_CHALLENGES, to=(*TO_CHALLENGES.to, PART.name)),
    )


def _id_field(kind: ItemKind) -> Any:
    return field(f"{kind.letter} and a number, unique in the file.", PUBLIC | FIXED, default=...)


class Name(Model):
    """A person, as `Vale, Ines`, as `Bo de la Torre` or spelled out; or an organisation."""

    family: str = field("Family name, without its particle.")
    given: str = field("Given names or initials.")
    particle: str = field("A particle such as `van der`.")
    suffix: str = field("A suffix such as `Jr.`.")
    organization: str = field("The name of an organisation, which is never split.")

    @model_validator(mode="before")
    @classmethod
    def _from_one_line(cls, data: Any) -> Any:
        if isinstance(data, str):
            return split_name(data)
        return data

    @model_validator(mode="after")
    def _person_or_organisation(self) -> "Name":
        is_person = bool(self.family or self.given)
        is_organisation = bool(self.organization)
        if is_person == is_organisation:
            raise ValueError(
                "a name has either a family name or an organization; give one of the two"
            )
        return self

    @property
    def surname(self) -> str:
        """The part of the name by which a work is cited."""
        if self.organization:
            return self.organization
        family_name = f"{self.particle} {self.family}".strip()
        return family_name or self.given

    def __str__(self) -> str:
        if self.organization:
            return self.organization
        parts = (self.given, self.particle, self.family, self.suffix)
        return " ".join(part for part in parts if part)


class Check(Model):
    """Arithmetic that validation repeats."""

    that: str = field("A comparison, such as `12 * dry_mass >= 10`.", REQUIRED)
    where: dict[str, Many[str]] = field(
        "For each name: a number, a list of alternatives, or an expression in the names before it.",
        default={},
    )


class Item(Model):
    KIND: ClassVar[ItemKind]
    # Once committed, an item of this kind can be withdrawn but not removed.
    PERMANENT: ClassVar[bool] = True

    id: str = field("A letter and a number, unique in the file.", default=...)
    date: Date = field(
        "The day the item was written. Without one it has the entry's date.", PUBLIC | FIXED
    )
    by: ContributorName = by_field()
    unaware_of: Many[Reference] = unaware_of_field()

    @classmethod
    def any_id(cls) -> str:
        return f"{cls.KIND.letter}1"


class Claim(Item):
    """One thing that the work says, or that the reader infers from it."""

    KIND = CLAIM
    id: Annotated[str, lettered(CLAIM)] = _id_field(CLAIM)
    statement: str = field("The claim, as Markdown.", PUBLIC | REQUIRED | PROSE | MAIN | GUARDED)
    strength: str = choice(
        "How well the work supports it.", words.STRENGTHS, PUBLIC | REQUIRED | GUARDED | JUDGEMENT
    )
    basis: str = field("The kind of evidence, and caveats.", PUBLIC | PROSE)
    support: str = field("Where in the work, such as `Table 2, §3.1`.", PUBLIC | PROSE | IN_WORK)
    quote: str = field("The work's own words. They are looked for in the work's `file`.", PUBLIC)
    own: bool = field(
        "True for the reader's inference, which the work does not state.", PUBLIC, default=False
    )
    rests_on: Many[Reference] = rests_on_field()
    disputes: Many[Reference] = field(
        "Claims that this one contradicts.",
        PUBLIC | GUARDED,
        default=(),
        link=Link(to=(CLAIM.name,), challenge=DISPUTE),
    )
    checks: Many[Check] = field("Arithmetic that validation repeats.", PUBLIC, default=())


class Bearing(Item):
    """What a reading means for one row of the map."""

    KIND = BEARING
    id: Annotated[str, lettered(BEARING)] = _id_field(BEARING)
    row: RowId = field(
        "The row, such as 12.",
        PUBLIC | REQUIRED | GUARDED | JUDGEMENT,
        link=Link(to=(ROW.name, PART.name), local=True, keeps_target=True, narrowed_by="part"),
    )
    part: Annotated[str, lettered(PART)] = field(
        "The part. Omitted: each part that the row had on that date.",
        PUBLIC | ATOMIC | GUARDED | JUDGEMENT,
    )
    role: str = choice(
        "How the work stands to the idea.", words.ROLES, PUBLIC | REQUIRED | GUARDED | JUDGEMENT
    )
    text: str = field("The finding, as Markdown.", PUBLIC | PROSE | MAIN | GUARDED)
    rests_on: Many[Reference] = rests_on_field()
    credits: Many[Reference] = field(
        "Works that this one says had the idea. That makes none of them an owner.",
        PUBLIC | GUARDED,
        default=(),
        link=replace(TO_WORKS, local=True),
    )


class Erratum(Item):
    """A fault found in the work itself."""

    KIND = ERRATUM
    PERMANENT = False
    id: Annotated[str, lettered(ERRATUM)] = _id_field(ERRATUM)
    where: str = field("Where in the work, such as `eq. (3)`.", PUBLIC | PROSE | IN_WORK)
    text: str = field("The fault, as Markdown.", PUBLIC | PROSE | MAIN)
    rests_on: Many[Reference] = rests_on_field()
    checks: Many[Check] = field("Arithmetic that validation repeats.", PUBLIC, default=())


class Part(Item):
    """An assertion within an idea that can be judged on its own."""

    KIND = PART
    id: Annotated[str, lettered(PART)] = _id_field(PART)
    statement: str = field(
        "The assertion, as Markdown.", PUBLIC | REQUIRED | PROSE | MAIN | GUARDED
    )
    verdict: str = choice(VERDICT, words.VERDICTS, PUBLIC | GUARDED | JUDGEMENT, default="open")
    cites: Many[Reference] = field(
        "Works that the owner cites for this part.", PUBLIC | GUARDED, default=(), link=TO_WORKS
    )
    rests_on: Many[Reference] = rests_on_field()


class Notice(Item):
    """What the publisher has said since."""

    KIND = NOTICE
    id: Annotated[str, lettered(NOTICE)] = _id_field(NOTICE)
    kind: str = choice(
        "A reinstatement lifts earlier retractions.",
        words.NOTICE_KINDS,
        PUBLIC | REQUIRED | GUARDED | JUDGEMENT,
    )
    issued: PartialDate = field(
        "The publisher's date: a year, month or day.", PUBLIC | ATOMIC | GUARDED
    )
    doi: Doi = field("The notice's own DOI.", PUBLIC | ATOMIC | GUARDED)
    text: str = field("A remark on the notice, as Markdown.", PUBLIC | PROSE | MAIN | GUARDED)


class Correction(Item):
    """What this file said before, and why that changed."""

    KIND = CORRECTION
    NEVER_EMPTY = ("was", "now")
    id: Annotated[str, lettered(CORRECTION)] = _id_field(CORRECTION)
    date: Date = field("The day of the change.", REQUIRED | FIXED | GUARDED)
    target: str = field(
        "A field, section, item or item's field in this file. "
        "Only a withdrawal of the whole entry leaves it out.",
        PLACE | GUARDED,
    )
    kind: str = choice(
        "An error, update or withdrawal challenges what rests on the target.",
        words.CORRECTION_KINDS,
        REQUIRED | GUARDED,
    )
    source: Reference = field("The entry or item that prompted it.", GUARDED, link=Link())
    was: Any = field(
        "With `now`, the earlier passage. Alone, the whole earlier value, or null for none.",
        GUARDED,
        default=None,
    )
    now: str = field(
        "The passage that replaced `was`. It occurs exactly once in the target.", PROSE | GUARDED
    )
    why: str = field("The reason, as Markdown.", REQUIRED | PROSE)

    @property
    def has_was(self) -> bool:
        """Whether `was` is given. A null counts, and says that there was no earlier value."""
        return "was" in self.model_fields_set

    @property
    def has_now(self) -> bool:
        return "now" in self.model_fields_set

    @property
    def order(self) -> tuple[str, int]:
        """A sort key that puts corrections in the order in which they were made."""
        return self.date, ids.item_number(self.id)


class Acceptance(Model):
    """A person's word that an agent's review is right."""

    by: ContributorName = field("The person.", default=...)
    date: Date = field("The day.", default=...)


class Signoff(Model):
    """A person's word that they have checked some of this file."""

    date: Date = field("The day of the check.", REQUIRED)
    by: ContributorName = field("The person.", REQUIRED)
    of: Many[OwnName] = field(
        "Items of this file. Its own id stands for its fields.", REQUIRED | PLACE, default=()
    )
    seen: dict[OwnName, Many[str]] = field(
        "For each of those, a fingerprint of what it said. `record signoff` writes this.",
        default={},
    )

    def names(self) -> tuple[str, ...]:
        """The items signed off. An empty name stands for the entry's own fields."""
        return tuple(map(_name_within_the_entry, self.of))

    def seen_by_name(self) -> dict[str, tuple[str, ...]]:
        """The stored fingerprint for each of `names`. One that `seen` lacks is empty."""
        if not self.seen:
            return {}
        stored = {_name_within_the_entry(name): value for name, value in self.seen.items()}
        return {name: stored.get(name, ()) for name in self.names()}


def _name_within_the_entry(name: str) -> str:
    is_entry_id = "-" in name
    return "" if is_entry_id else name


class Review(Model):
    """A record that something stale still holds."""

    date: Date = field("The day of the review.", REQUIRED)
    target: ItemId = field("The item reviewed. Omitted: the whole entry.", PLACE)
    of: Reference = field(
        "The challenge, such as NOTE-4.K1.",
        REQUIRED,
        link=replace(TO_CHALLENGES, relation="reviews"),
    )
    why: str = field("Why it still holds, as Markdown.", REQUIRED | PROSE)
    by: ContributorName = by_field()
    accepted: Acceptance | None = field("Who accepted it, where an agent wrote it.", default=None)
