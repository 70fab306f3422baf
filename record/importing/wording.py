"""An import's report, worded for a terminal."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from record.text.plain import listing

if TYPE_CHECKING:
    from record.importing.report import Report

# A guess or a problem that came up at more places than this names only the first few.
_MOST_PLACES = 4


def report_lines(report: "Report") -> list[str]:
    lines = _guess_lines(report)
    if report.placeholders:
        placeholders = ", ".join(report.placeholders)
        lines.append(f"Placeholders, for a later import to fill: {placeholders}")
    lines += _problem_lines(report)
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


def _problem_lines(report: "Report") -> list[str]:
    """A line for each problem, but only one for a cause that many places share."""
    problems = report.all_problems()
    uses = Counter(problem.message for problem in problems)
    lines = []
    places_by_cause = defaultdict(list)
    for problem in problems:
        place = f"{problem.path}:{problem.line}"
        if uses[problem.message] > _MOST_PLACES:
            places_by_cause[problem.message].append(place)
        else:
            lines.append(f"{place}: {problem.message}")
    for cause, places in places_by_cause.items():
        lines.append(f"{listing(places, most=_MOST_PLACES)} ({len(places):,} in all): {cause}")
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
