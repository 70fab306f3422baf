"""What an import did, as data. `wording` turns it into lines for a terminal."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from record.importing import wording


class Location(NamedTuple):
    """A place in an imported file. What concerns the whole file is put on its first line."""

    path: str
    line: int = 1


class Message(NamedTuple):
    """Something that the import has to say about a place in an imported file."""

    path: str
    line: int
    message: str


@dataclass
class Report:
    added: int = 0
    matched: int = 0
    skipped: int = 0
    # Each skip, and anything else that the user should look at.
    problems: list[Message] = field(default_factory=list)
    guessed: list[Message] = field(default_factory=list)
    # What became of each PDF.
    filed: list[Message] = field(default_factory=list)
    # The id of the work of each PDF that was filed, by the PDF's path.
    works_of_pdfs: dict[str, str] = field(default_factory=dict)
    # The same for each item from Zotero, by its key there.
    works_of_items: dict[str, str] = field(default_factory=dict)
    # The ids of the drafts that gained highlights.
    drafts: list[str] = field(default_factory=list)
    # The ids of the entries that took changes from their sources.
    updated: list[str] = field(default_factory=list)
    # Values that were left as they are, because both the source and the record changed them.
    left: list[Message] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)
    _fruitful: set[str] = field(default_factory=set)

    def count(self, *, is_new: bool) -> None:
        """Counts one entry as added, or as matched with one that the record holds."""
        if is_new:
            self.added += 1
        else:
            self.matched += 1

    def count_added(self, location: Location) -> None:
        """Counts a work or a draft that a PDF, or an item's highlights, gave."""
        self.added += 1
        self._fruitful.add(location.path)

    def count_matched_pdfs(self) -> None:
        """Call this last. A PDF counts as matched if it was filed, and gave no new entry."""
        self.matched += len(self.works_of_pdfs.keys() - self._fruitful)

    def skip(self, location: Location, cause: str) -> None:
        self.skipped += 1
        self.add_problem(location, f"skipped: {cause}")

    def add_problem(self, location: Location, problem: str) -> None:
        self.problems.append(Message(*location, problem))

    def add_outcome(self, location: Location, outcome: str) -> None:
        self.filed.append(Message(*location, outcome))

    def note_update(self, entry_id: str) -> None:
        if entry_id not in self.updated:
            self.updated.append(entry_id)

    def leave(self, location: Location, reason: str) -> None:
        """Says why a change in a source was not taken."""
        self.left.append(Message(*location, reason))

    def add_guesses(self, location: Location, guesses: Iterable[str]) -> None:
        """A guess that was made several times at one location is reported once."""
        for guess in dict.fromkeys(guesses):
            self.guessed.append(Message(*location, guess))

    def all_problems(self) -> list[Message]:
        """The problems and the values that were left, by file and line."""
        return sorted(self.problems + self.left)

    def as_json(self) -> dict[str, Any]:
        return {
            "added": self.added,
            "matched": self.matched,
            "skipped": self.skipped,
            "guessed": _as_objects(sorted(self.guessed)),
            "filed": _as_objects(sorted(self.filed)),
            "problems": _as_objects(self.all_problems()),
            "updated": self.updated,
            "placeholders": self.placeholders,
        }

    def lines(self) -> list[str]:
        return wording.report_lines(self)


def _as_objects(messages: list[Message]) -> list[dict[str, Any]]:
    return [message._asdict() for message in messages]
