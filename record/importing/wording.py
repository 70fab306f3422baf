"""An import's report, worded for a terminal."""

from collections import defaultdict
from typing import TYPE_CHECKING

from record.text.plain import listing

if TYPE_CHECKING:
    from record.importing.report import Report

# A guess that was made at more places than this names only the first few.
_MOST_PLACES = 4


def report_lines(report: "Report") -> list[str]:
    lines = _guess_lines(report)
    if report.placeholders:
        placeholders = ", ".join(report.placeholders)
        lines.append(f"Placeholders, for a later import to fill: {placeholders}")
    for problem in report.all_problems():
        lines.append(f"{problem.path}:{problem.line}: {problem.message}")
    if report.updated:
        lines.append(f"Updated {listing(report.updated)}.")
    for outcome in report.filed:
        lines.append(f"{outcome.path}: {outcome.message}")
    if report.drafts:
        lines.append(
            f"A draft is no evidence until you finish it: record set {report.drafts[0]}.draft false"
        )
    lines.append(f"{report.added:,} added, {report.matched:,} matched, {report.skipped:,} skipped")
    return lines


def _guess_lines(report: "Report") -> list[str]:
    """One line for each different guess, with the places where it was made."""
    places_by_guess = defaultdict(list)
    for guess in sorted(report.guessed):
        places_by_guess[guess.message].append(f"{guess.path}:{guess.line}")
    return [
        f"{listing(places, most=_MOST_PLACES)}: guessed: {guess}"
        for guess, places in places_by_guess.items()
    ]
