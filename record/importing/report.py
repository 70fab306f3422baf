"""What an import did."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from record.text.plain import listing


class Line(NamedTuple):
    path: str
    line: int
    message: str


@dataclass
class Report:
    added: int = 0
    matched: int = 0
    skipped: int = 0
    # Each skip, and whatever else needs the owner's eye.
    problems: list[Line] = field(default_factory=list)
    guessed: list[Line] = field(default_factory=list)
    # What became of each PDF.
    filed: list[Line] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    # Values that both the source and the record changed.
    left: list[Line] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)

    def count(self, is_new: bool) -> None:
        self.added += is_new
        self.matched += not is_new

    def skip(self, path: str, line: int, cause: str) -> None:
        self.skipped += 1
        self.problems.append(Line(path, line, f"skipped: {cause}"))

    def guess(self, path: str, line: int, guesses: list[str]) -> None:
        self.guessed += [Line(path, line, guess) for guess in dict.fromkeys(guesses)]

    def as_json(self) -> dict[str, Any]:
        remarks = {
            key: [one._asdict() for one in sorted(getattr(self, key))]
            for key in ("guessed", "filed")
        }
        return {
            "added": self.added,
            "matched": self.matched,
            "skipped": self.skipped,
            **remarks,
            "problems": [one._asdict() for one in sorted([*self.problems, *self.left])],
            "updated": self.updated,
            "placeholders": self.placeholders,
        }

    def lines(self) -> list[str]:
        places: dict[str, list[str]] = {}
        for one in sorted(self.guessed):
            places.setdefault(one.message, []).append(f"{one.path}:{one.line}")
        return [
            *(f"{listing(found, most=4)}: guessed: {message}" for message, found in places.items()),
            *[f"Placeholders, for a later import to fill: {', '.join(self.placeholders)}"]
            * bool(self.placeholders),
            *(
                f"{one.path}:{one.line}: {one.message}"
                for one in sorted([*self.problems, *self.left])
            ),
            *[f"Updated {listing(self.updated)}."] * bool(self.updated),
            *(f"{one.path}: {one.message}" for one in self.filed),
            f"{self.added:,} added, {self.matched:,} matched, {self.skipped:,} skipped",
        ]
