"""Reading the claims in a note's tables, and grading their strengths."""

import re

from record.importing.blocks import table_rows
from record.importing.pages.annotations import Annotation
from record.model import ids
from record.model.kinds import CLAIM, item_kind
from record.model.vocabulary import GRADES, UNGRADED
from record.operations.quoting import as_statement
from record.text.plain import shorten

# Other headings that people give the columns. A heading such as "#" has no letters, and is "".
_COLUMN_SYNONYMS = {
    "statement": "claim",
    "": "id",
    "no": "id",
    "grade": "strength",
    "evidence": "support",
}
# The columns that have a field of their own in a claim. Any other is added to its `support`.
_KNOWN_COLUMNS = ("id", "claim", "strength", "support")
# The grade for each word that people write in place of one.
_GRADE_SYNONYMS = {
    "proof": "strong",
    "proved": "strong",
    "theorem": "strong",
    "medium": "moderate",
    "derivation": "moderate",
    "experiment": "moderate",
    "informal": "weak",
    "heuristic": "weak",
    "example": "weak",
    "cited": "assertion",
    "unsupported": "assertion",
    "speculation": "assertion",
    "rhetoric": "assertion",
    "asserted": "assertion",
}
_WEAKEST_GRADE = "assertion"
# What follows one of these signs in a strength only explains it.
_START_OF_AN_ASIDE = re.compile(r"[(\[;,:]")


class ClaimTables:
    """Gathers the claims from all the tables and annotations of one note."""

    def __init__(self) -> None:
        self.guesses: list[str] = []
        self._claims: list[dict[str, str]] = []
        self.typed_ids: set[str] = set()

    def take(self, table: str) -> list[str] | None:
        """Takes a table's claims, and returns the text of its rows that hold no claim.

        Returns None if this is not a table of claims.
        """
        headings, *rows = table_rows(table)
        columns = [_column_name(heading) for heading in headings]
        has_duplicates = len(set(columns)) < len(columns)
        if "claim" not in columns or "strength" not in columns or has_duplicates:
            return None

        headings_by_column = dict(zip(columns, headings, strict=True))
        other_rows = []
        for row in rows:
            if row[columns.index("claim")]:
                cells = dict(zip(columns, row, strict=True))
                self._add_claim(cells, headings_by_column)
            elif any(row):
                other_rows.append(" ".join(cell for cell in row if cell))
        return other_rows

    def take_annotation(self, annotation: Annotation, prefixes: ids.Prefixes) -> None:
        claim = {
            "id": "",
            "statement": annotation.comment or as_statement(annotation.quote, prefixes),
            "strength": UNGRADED,
            "support": annotation.support,
            "quote": annotation.quote,
        }
        self._claims.append(claim)

    def numbered_claims(self) -> list[dict[str, str]]:
        """All the claims. Those with no id of their own are numbered after the others."""
        number = ids.item_number(ids.next_item_id(CLAIM, self.typed_ids))
        claims = []
        for claim in self._claims:
            if not claim["id"]:
                claim["id"] = f"C{number}"
                number += 1
            claims.append({name: value for name, value in claim.items() if value})
        return claims

    def _add_claim(self, cells: dict[str, str], headings_by_column: dict[str, str]) -> None:
        support = []
        if cells.get("support"):
            support.append(cells["support"])
        for column, cell in cells.items():
            if cell and column not in _KNOWN_COLUMNS:
                support.append(f"{headings_by_column[column]}: {cell}")

        typed_id = cells.get("id", "").strip("*` ")
        claim_id = self._take_id(typed_id)
        if typed_id and not claim_id:
            support.append(f"listed as {typed_id}")
        claim = {
            "id": claim_id,
            "statement": cells["claim"],
            "strength": self._grade(cells["strength"]),
            "basis": cells["strength"],
            "support": "; ".join(support),
        }
        self._claims.append(claim)

    def _take_id(self, typed: str) -> str:
        """The claim's id, or nothing if what was typed is no claim's id or is already taken."""
        if typed.isdigit():
            typed = f"C{typed}"
        claim_id = ids.item_id(typed) or ""
        if item_kind(claim_id) is not CLAIM or claim_id in self.typed_ids:
            return ""
        self.typed_ids.add(claim_id)
        return claim_id

    def _grade(self, typed: str) -> str:
        before_aside = _START_OF_AN_ASIDE.split(typed.lower())[0]
        words = re.findall(r"[a-z]+", before_aside)
        if not typed.strip(" -–—"):
            return UNGRADED
        grade = _grade_of_words(words)
        is_certain = words in ([grade], ["proof"])
        if not is_certain:
            self.guesses.append(f"the strength “{shorten(typed, 40)}” is graded {grade}")
        return grade


def _column_name(heading: str) -> str:
    singular = re.sub(r"\W", "", heading).lower().removesuffix("s")
    return _COLUMN_SYNONYMS.get(singular, singular)


def _grade_of_words(words: list[str]) -> str:
    """A range such as "moderate to strong" is graded by its weaker end."""
    if words and words[0] in ("no", "not"):
        return _WEAKEST_GRADE
    grades = [word for word in words if word in GRADES]
    if not grades:
        grades = [_GRADE_SYNONYMS[word] for word in words if word in _GRADE_SYNONYMS]
    # GRADES runs from the strongest to the weakest.
    return max(grades, key=GRADES.index, default=_WEAKEST_GRADE)
