"""The claims in a note's tables."""

import re

from record.importing.blocks import table_rows
from record.model import ids
from record.model.kinds import CLAIM, item_kind
from record.model.vocabulary import STRENGTHS
from record.text.plain import shorten

_COLUMNS = {"statement": "claim", "": "id", "no": "id", "grade": "strength", "evidence": "support"}
_GRADES = {
    **{grade: grade for grade in STRENGTHS}, "proof": "strong", "proved": "strong", "theorem": "strong",
    "medium": "moderate", "derivation": "moderate", "experiment": "moderate", "informal": "weak", "heuristic": "weak",
    "example": "weak", "cited": "assertion", "unsupported": "assertion", "speculation": "assertion",
    "rhetoric": "assertion", "asserted": "assertion",
}  # fmt: skip


class Claims:
    def __init__(self) -> None:
        self.guesses: list[str] = []
        self._claims: list[dict[str, str]] = []
        self._taken: set[str] = set()

    def take(self, table: str) -> list[str] | None:
        """None if this is no table of claims; otherwise any lines of it that are not claims."""
        head, *rows = table_rows(table)
        typed = (re.sub(r"\W", "", cell).lower().removesuffix("s") for cell in head)
        names = [_COLUMNS.get(name, name) for name in typed]
        if "claim" not in names or "strength" not in names or len(set(names)) < len(names):
            return None
        left = []
        for row in rows:
            if row[names.index("claim")]:
                self._add(dict(zip(names, row, strict=True)), dict(zip(names, head, strict=True)))
            elif any(row):
                left.append(" ".join(filter(None, row)))
        return left

    def numbered(self) -> list[dict[str, str]]:
        """Those without an id of their own get the numbers after the others'."""
        free = ids.item_number(ids.next_item_id(CLAIM, self._taken))
        for number, claim in enumerate([claim for claim in self._claims if not claim["id"]], free):
            claim["id"] = f"C{number}"
        return [{key: value for key, value in claim.items() if value} for claim in self._claims]

    def _add(self, cells: dict[str, str], headings: dict[str, str]) -> None:
        typed, statement, strength = (
            cells.pop("id", "").strip("*` "),
            cells.pop("claim"),
            cells.pop("strength"),
        )
        support = [
            cells.pop("support", ""),
            *(f"{headings[name]}: {cell}" for name, cell in cells.items() if cell),
        ]
        name = ids.item_id(f"C{typed}" if typed.isdigit() else typed) or ""
        if item_kind(name) is CLAIM and name not in self._taken:
            self._taken.add(name)
        else:
            name = ""
            support.append(typed and f"listed as {typed}")
        claim = {
            "id": name,
            "statement": statement,
            "strength": self._grade(strength),
            "basis": strength,
        }
        self._claims.append(claim | {"support": "; ".join(filter(None, support))})

    def _grade(self, typed: str) -> str:
        """Of a range, the weaker end."""
        said = re.findall(r"[a-z]+", re.split(r"[(\[;,:]", typed.lower())[0])
        named = [word for word in said if word in STRENGTHS] or [
            _GRADES[word] for word in said if word in _GRADES
        ]
        grade = (
            "assertion"
            if said[:1] in (["no"], ["not"])
            else max(named, key=STRENGTHS.index, default="assertion")
        )
        if said != [grade] and said != ["proof"]:
            self.guesses.append(f"the strength “{shorten(typed, 40)}” is graded {grade}")
        return grade
