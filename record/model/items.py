"""The things that an entry's lists hold."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from record.model import vocabulary as words
from record.model.fields import (
    Date,
    Doi,
    ItemId,
    Many,
    Model,
    PartialDate,
    Reference,
    RowId,
    choice,
    described,
    lettered,
    one_of,
)
from record.model.names import split_name

RESTS_ON = "What this depends on: items, sections or whole entries. It goes stale when they are challenged."
VERDICT = "The owner's verdict on whether the idea is new."


class Name(Model):
    """A person, as `Vale, Ines`, as `Bo de la Torre` or spelled out; or an organisation."""

    family: str = described("Family name, without its particle.")
    given: str = described("Given names or initials.")
    particle: str = described("A particle such as `van der`.")
    suffix: str = described("A suffix such as `Jr.`.")
    organization: str = described("The name of an organisation, which is never split.")

    @model_validator(mode="before")
    @classmethod
    def _from_one_line(cls, data: Any) -> Any:
        return split_name(data) if isinstance(data, str) else data

    @model_validator(mode="after")
    def _person_or_organisation(self) -> "Name":
        if bool(self.organization) == bool(self.family or self.given):
            raise ValueError("a name has either a family name or an organization; give one of the two")
        return self

    @property
    def surname(self) -> str:
        return self.organization or f"{self.particle} {self.family}".strip() or self.given

    def __str__(self) -> str:
        return self.organization or " ".join(filter(None, (self.given, self.particle, self.family, self.suffix)))


class Check(Model):
    """Arithmetic that validation repeats."""

    needs = ("that",)
    that: str = described("A comparison, such as `12 * dry_mass >= 10`.")
    where: dict[str, Many[str]] = described(
        "For each name: a number, a list of alternatives, or an expression in the names before it.", {}
    )


class Item(Model):
    prose: ClassVar[tuple[str, ...]] = ()
    id: str
    date: Date = described("The day the item was written. Without one it has the entry's date.")


class Claim(Item):
    """One thing that the work says, or that the reader infers from it."""

    needs = ("statement", "strength")
    prose = ("statement", "basis", "support")
    id: Annotated[str, lettered("C")] = Field(description="C and a number, unique in the file.")
    statement: str = described("The claim, as Markdown.")
    strength: Annotated[str, one_of(words.STRENGTHS)] = choice("How well the work supports it.", words.STRENGTHS)
    basis: str = described("The kind of evidence, and caveats.")
    support: str = described("Where in the work, such as `Table 2, §3.1`.")
    quote: str = described("The work's own words. They are looked for in the work's `file`.")
    own: bool = described("True for the reader's inference, which the work does not state.", False)
    rests_on: Many[Reference] = described(RESTS_ON, ())
    disputes: Many[Reference] = described("Claims that this one contradicts.", ())
    checks: Many[Check] = described("Arithmetic that validation repeats.", ())


class Bearing(Item):
    """What a reading means for one row of the map."""

    needs = ("row", "role")
    prose = ("text",)
    id: Annotated[str, lettered("B")] = Field(description="B and a number, unique in the file.")
    row: RowId = described("The row, such as 12.")
    part: Annotated[str, lettered("P")] = described("The part. Omitted: each part that the row had on that date.")
    role: Annotated[str, one_of(words.ROLES)] = choice("How the work stands to the idea.", words.ROLES)
    text: str = described("The finding, as Markdown.")
    rests_on: Many[Reference] = described(RESTS_ON, ())


class Erratum(Item):
    """A fault found in the work itself."""

    prose = ("where", "text")
    id: Annotated[str, lettered("E")] = Field(description="E and a number, unique in the file.")
    where: str = described("Where in the work, such as `eq. (3)`.")
    text: str = described("The fault, as Markdown.")
    rests_on: Many[Reference] = described(RESTS_ON, ())
    checks: Many[Check] = described("Arithmetic that validation repeats.", ())


class Part(Item):
    """An assertion within an idea that can be judged on its own."""

    needs = ("statement",)
    prose = ("statement",)
    id: Annotated[str, lettered("P")] = Field(description="P and a number, unique in the file.")
    statement: str = described("The assertion, as Markdown.")
    verdict: Annotated[str, one_of(words.VERDICTS)] = choice(VERDICT, words.VERDICTS, "open")
    cites: Many[Reference] = described("Works that the owner cites for this part.", ())
    rests_on: Many[Reference] = described(RESTS_ON, ())


class Notice(Item):
    """What the publisher has said since."""

    needs = ("kind",)
    prose = ("text",)
    id: Annotated[str, lettered("N")] = Field(description="N and a number, unique in the file.")
    kind: Annotated[str, one_of(words.NOTICE_KINDS)] = choice(
        "A reinstatement lifts earlier retractions.", words.NOTICE_KINDS
    )
    issued: PartialDate = described("The publisher's date: a year, month or day.")
    doi: Doi = described("The notice's own DOI.")
    text: str = described("A remark on the notice, as Markdown.")


class Correction(Item):
    """What this file said before, and why that changed."""

    needs = ("date", "kind", "why")
    prose = ("now", "why")
    id: Annotated[str, lettered("K")] = Field(description="K and a number, unique in the file.")
    date: Date = described("The day of the change.")
    target: str = described(
        "A field, section, item or item's field in this file. Only a withdrawal of the whole entry leaves it out."
    )
    kind: Annotated[str, one_of(words.CORRECTION_KINDS)] = choice(
        "An error, update or withdrawal challenges what rests on the target.", words.CORRECTION_KINDS
    )
    source: Reference = described("The entry or item that prompted it.")
    was: Any = described("With `now`, the earlier passage. Alone, the whole earlier value, or null for none.", None)
    now: str = described("The passage that replaced `was`. It occurs exactly once in the target.")
    why: str = described("The reason, as Markdown.")

    @property
    def has_was(self) -> bool:
        return "was" in self.model_fields_set

    @property
    def has_now(self) -> bool:
        return "now" in self.model_fields_set

    @property
    def order(self) -> tuple[str, int]:
        return self.date, int(self.id[1:])


class Review(Model):
    """A record that something stale still holds."""

    needs = ("date", "of", "why")
    date: Date = described("The day of the review.")
    target: ItemId = described("The item reviewed. Omitted: the whole entry.")
    of: Reference = described("The challenge, such as NOTE-4.K1.")
    why: str = described("Why it still holds, as Markdown.")
