"""What every output format needs in order to write users' text."""

from typing import TYPE_CHECKING, Any

from record.engine.snapshot import Snapshot
from record.model import ids
from record.text.plain import as_text, collapse, printable
from record.views.contract import Phrase, Sentence

if TYPE_CHECKING:
    from record.text.formulas import Formula, Formulas


class Writer:
    """Writes for a terminal. Each other format overrides what it must escape."""

    extension = "txt"

    def __init__(self, record: Snapshot) -> None:
        self.record = record
        # The entry, the source and the cause, for each formula that could not be typeset.
        self.failed_formulas: list[tuple[str, str, str]] = []
        self._formulas: dict[str, Formulas] = {}

    def plain(self, value: Any) -> str:
        """Text that holds no Markdown, on one line."""
        return printable(collapse(as_text(value)))

    def prose(self, text: str, owner: str = "") -> str:
        """Markdown, written in the entry `owner`, as blocks."""
        return printable(text.strip("\n").rstrip())

    def inline(self, text: str, owner: str = "") -> str:
        """Markdown within a line or a table's cell."""
        return printable(collapse(text))

    def ref(self, ref: str) -> str:
        return self.plain(ref)

    def label(self, ref: str) -> str:
        return self.record.label(ref)

    def title_of(self, ref: str) -> str:
        return self.record.names[ref].title if ref in self.record.names else ""

    def work(self, ref: str | None) -> str:
        """A work as readers know it, with its id."""
        label = self.record.label(ref) if ref else ""
        return (
            f"{self.plain(label)} ({self.ref(ref)})"
            if ref and label
            else self.ref(ref or "an unknown work")
        )

    def title(self, text: str, owner: str = "") -> str:
        """A work's title: plain text, but for formulas."""
        return self.plain(text)

    def mark(self, word: str) -> str:
        return f" [{word.upper()}]"

    def say(self, sentence: Sentence) -> str:
        return "".join(map(self._phrase, sentence["phrases"]))

    def _phrase(self, phrase: Phrase) -> str:
        text = phrase["text"]
        if phrase["work"]:
            return "".join([self.work(phrase["ref"]), *map(self.mark, phrase["marks"])])
        return (
            " " * text.startswith(" ")
            + str(self.plain(text))
            + " " * bool(text.strip() and text.endswith(" "))
        )

    def formula(self, source: str, display: bool, owner: str) -> "Formula | None":
        from record.text.formulas import Formulas

        entry = ids.entry_of(owner)
        preamble = self.record.entry(entry).macros if entry in self.record.outlines else ""
        if preamble not in self._formulas:
            self._formulas[preamble] = Formulas(f"{self.record.settings.macros}\n{preamble}")
        try:
            return self._formulas[preamble].convert(source, display)
        except ValueError as error:
            self.failed_formulas.append((entry, source, str(error)))
            return None
