"""What every output format needs in order to write users' text."""

from typing import TYPE_CHECKING, Any, NamedTuple, Self

from record.analysis.caveats import caveats
from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import WORK
from record.text.plain import as_text, collapse, printable
from record.views.contract import Phrase, Sentence
from record.views.work import identifier_of

if TYPE_CHECKING:
    from record.text.formulas import Formula, Formulas

# What stands for a work that a note names and the record lacks.
UNKNOWN_WORK = "an unknown work"


class FailedFormula(NamedTuple):
    """A formula that could not be typeset."""

    entry: str
    source: str
    cause: str


class Writer:
    """Writes for a terminal. Each other format overrides what it must escape.

    Templates call these methods as filters. `owner` is the id of whatever holds the text,
    since an entry may define macros for its formulas.
    """

    # Whether Jinja escapes, as HTML, each value that no filter has made safe.
    AUTOESCAPE = False
    # What opens and closes a statement, an expression and a comment in the format's templates.
    DELIMITERS = ("{%", "%}", "{{", "}}", "{#", "#}")

    def __init__(self, record: Snapshot) -> None:
        self.record = record
        # Whether the record has a template of its own for the document, or for its rows.
        self.has_own_template = False
        self.failed_formulas: list[FailedFormula] = []
        self._converters_by_macros: dict[str, Formulas] = {}

    @classmethod
    def for_document(cls, record: Snapshot, anchors: set[str]) -> Self:
        """A writer for one document, within which the ids in `anchors` can be linked to."""
        return cls(record)

    def finish(self, document: str) -> str:
        """The last step for the text of a whole document."""
        return document

    def stand_ins(self, document: str) -> str:
        """What a standalone document must declare in order to show all of its characters."""
        return ""

    def plain(self, value: Any) -> str:
        """Text that holds no Markdown, on one line."""
        return printable(collapse(as_text(value)))

    def prose(self, text: str, owner: str = "") -> str:
        """Markdown, as blocks."""
        return printable(text.strip("\n").rstrip())

    def inline(self, text: str, owner: str = "") -> str:
        """Markdown within a line or a table's cell."""
        return printable(collapse(text))

    def ref(self, ref: str) -> str:
        return self.plain(ref)

    def label(self, ref: str) -> str:
        return self.record.label(ref)

    def title_of(self, ref: str) -> str:
        if ref not in self.record.names:
            return ""
        return self.record.names[ref].title

    def identifier(self, ref: str) -> str:
        """A work's DOI, or else its arXiv id, by which a reader of a printed page can find it."""
        return identifier_of(self.record, ref)

    def flags(self, ref: str) -> dict[str, list[str]]:
        """The marks and caveats of something that is only named, as a view would hold them."""
        if not self.record.resolve(ref):
            return {"marks": [], "caveats": []}
        return {"marks": marks(self.record, ref), "caveats": caveats(self.record, ref)}

    def work(self, ref: str | None) -> str:
        """A work as readers know it, with its id."""
        if not ref:
            return self.ref(UNKNOWN_WORK)
        label = self.record.label(ref)
        if not label:
            return self.ref(ref)
        return f"{self.plain(label)} ({self.ref(ref)})"

    def title(self, text: str, owner: str = "") -> str:
        """A work's title, which is plain text but for its formulas."""
        return self.plain(text)

    def mark(self, word: str) -> str:
        """A word such as `stale`, as it follows the thing that it marks."""
        return f" [{word.upper()}]"

    def say(self, sentence: Sentence) -> str:
        """A sentence of a row's answer."""
        return "".join(self._phrase(phrase) for phrase in sentence["phrases"])

    def formula(self, source: str, display: bool, owner: str) -> "Formula | None":
        """The typeset formula. One that cannot be typeset is noted in `failed_formulas`."""
        entry = ids.entry_of(owner)
        converter = self._converter_for(entry)
        try:
            return converter.convert(source, display)
        except ValueError as error:
            self.failed_formulas.append(FailedFormula(entry, source, str(error)))
            return None

    def _converter_for(self, entry: str) -> "Formulas":
        from record.text.formulas import Formulas

        macros = ""
        if entry in self.record.outlines:
            macros = self.record.entry(entry).macros
        if macros not in self._converters_by_macros:
            preamble = f"{self.record.settings.macros}\n{macros}"
            self._converters_by_macros[macros] = Formulas(preamble)
        return self._converters_by_macros[macros]

    def _phrase(self, phrase: Phrase) -> str:
        if phrase["work"]:
            badges = [self.mark(word) for word in phrase["marks"]]
            return "".join([self.work(phrase["ref"]), *badges])
        # `plain` trims the spaces that keep a phrase apart from its neighbours.
        text = phrase["text"]
        written = str(self.plain(text))
        if text.startswith(" "):
            written = " " + written
        if text.endswith(" ") and text.strip():
            written += " "
        return written

    def _is_citable(self, ref: str) -> bool:
        """Whether the id names a work of this record."""
        return ref in self.record.outlines and WORK.names(ref)
