"""A reading, as an import of highlights sees it and changes it."""

import functools
from typing import Self

from rapidfuzz import fuzz

from record.analysis.namers import namers_of
from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.model import ids, mentions, origins
from record.model.entries import Note
from record.model.items import Claim
from record.model.kinds import CLAIM, NOTE
from record.model.places import Place
from record.model.vocabulary import UNGRADED
from record.operations.quoting import as_statement, with_defaults
from record.operations.remove import take_out
from record.operations.skeletons import draft_text, schema_line
from record.operations.transaction import Transaction
from record.papers.highlights import Highlight
from record.syntax.offsets import spliced
from record.text.plain import collapse, join_filled, shorten, title_key

# The heading of the section for comments that are no claim's statement.
_MARGIN_HEADING = "Comments in the margin"
_BEFORE_A_PAGE = "p. "
# All that an import writes in a claim.
_IMPORTED_FIELDS = frozenset(("id", "date", "by", "statement", "strength", "support", "quote"))
_WIDTH_OF_A_QUOTATION = 60
# Two readings of one highlight are this alike, out of 100, and differ in length by at most this
# factor.
_ALIKE = 85
_MOST_GROWTH = 3


def mark_of_highlight(highlight: Highlight) -> str:
    return origins.highlight_mark(highlight.page, highlight.quote, highlight.comment)


def place_of(highlight: Highlight) -> str:
    """Empty in a book or a web page that has no page numbers."""
    if not highlight.page:
        return ""
    return _BEFORE_A_PAGE + highlight.page


class Reading:
    """Changes are gathered here, and go to the transaction with `write`."""

    def __init__(self, transaction: Transaction, note: Note, *, is_new: bool = False) -> None:
        self.id = note.id
        self._transaction = transaction
        self._note = note
        self._is_new = is_new
        self._is_from_highlights = origins.is_from_highlights(note.origin)
        # Nothing in it is guarded, since it has never been finished.
        self._is_draft = is_new or not transaction.record.outlines[note.id].has_been_ready
        self._marks = note.origin.split()
        self._new_values: dict[Place, str] = {}
        self._new_claims: list[Fields] = []
        self._dropped: list[str] = []
        self._margin: list[str] = []

    @classmethod
    def start(cls, transaction: Transaction, note_id: str, work_id: str, depth: str) -> Self:
        values = {"id": note_id, "work": work_id, "depth": depth, "origin": origins.HIGHLIGHTS}
        return cls(transaction, Note.read(values | {"draft": True}), is_new=True)

    @property
    def is_a_draft_of_highlights(self) -> bool:
        return self._note.draft and self._is_from_highlights

    def has(self, mark: str) -> bool:
        """A claim whose quotation was mended by hand has its highlight, but not yet the mark."""
        return self._is_from_highlights and (mark in self._marks or mark in self._claims_by_mark)

    def earlier_form_of(self, highlight: Highlight, present: set[str]) -> Claim | None:
        """The claim that was filed from this highlight when its words were read otherwise.

        An earlier release may have misread them, or the highlight may have been drawn anew.
        `present` has the marks of all the highlights that the PDF now has.
        """
        for mark, claim in self._claims_by_mark.items():
            is_from_a_pdf = origins.zotero_highlight_mark(mark) not in self._marks
            is_gone = mark in self._marks and mark not in present
            is_on_its_page = claim.support == place_of(highlight)
            is_taken = Place(claim.id, "quote") in self._new_values
            may_be_it = is_from_a_pdf and is_gone and is_on_its_page and not is_taken
            if may_be_it and _are_one_passage(claim.quote, highlight.quote):
                return claim
        return None

    def requote(self, claim: Claim, highlight: Highlight) -> None:
        """Gives the claim the highlight's present words. A statement of the user's stays."""
        self._new_values[Place(claim.id, "quote")] = highlight.quote
        if self._is_draft and claim.statement and self._states_only_its_quote(claim):
            self._new_values[Place(claim.id, "statement")] = self._as_statement(highlight.quote)
        mark = mark_of_highlight(highlight)
        earlier = origins.highlight_mark(highlight.page, claim.quote, "")
        # The marks of the highlight and of its comment pass to the new words.
        self._marks += [
            mark + other.removeprefix(earlier) for other in self._marks if other.startswith(earlier)
        ]
        self._claims_by_mark[mark] = claim

    def quotes(self, highlight: Highlight) -> bool:
        """Whether somebody has typed these words into a claim."""
        return not self._is_from_highlights and title_key(highlight.quote) in self._quoted

    def has_comment_of(self, highlight: Highlight) -> bool:
        mark = mark_of_highlight(highlight)
        if origins.comment_mark(mark, highlight.comment) in self._marks:
            return True
        # The user may have made the same change here, and older origins have no marks of comments.
        claim = self._claims_by_mark.get(mark)
        statement = claim.statement if claim else ""
        return collapse(statement.replace("`", "")) == collapse(highlight.comment.replace("`", ""))

    def marks_from_zotero(self) -> list[str]:
        present = set(self._marks)
        return [mark for mark in self._marks if origins.zotero_highlight_mark(mark) in present]

    def add(self, highlights: list[Highlight], *, from_zotero: bool) -> None:
        next_id = ids.next_item_id(CLAIM, (item.id for item in self._note.items()))
        for highlight in highlights:
            mark = mark_of_highlight(highlight)
            self._marks.append(mark)
            if not highlight.quote:
                self.add_to_margin(highlight)
                continue
            self._new_claims.append(self._claim(next_id, highlight))
            next_id = ids.next_item_id(CLAIM, [next_id])
            if highlight.comment:
                self._mark_comment(highlight)
            if from_zotero:
                self._marks.append(origins.zotero_highlight_mark(mark))

    def add_to_margin(self, highlight: Highlight) -> None:
        place = place_of(highlight)
        if highlight.quote:
            opening = shorten(highlight.quote, _WIDTH_OF_A_QUOTATION)
            place = join_filled(", ", place, f"on “{self._as_statement(opening)}”")
            self._mark_comment(highlight)
        comment = _as_prose(self._transaction.record, highlight.comment)
        self._margin.append(join_filled(": ", place, comment))

    def restate(self, highlight: Highlight, *, may_replace_a_comment: bool) -> bool:
        """Makes the comment the claim's statement, unless somebody has worded or finished that."""
        mark = mark_of_highlight(highlight)
        claim = self._claims_by_mark.get(mark)
        if not claim or not self._is_draft:
            return False
        is_the_old_comment = origins.comment_mark(mark, claim.statement) in self._marks
        may_replace = is_the_old_comment and may_replace_a_comment
        if not may_replace and not self._states_only_its_quote(claim):
            return False
        statement = _as_prose(self._transaction.record, highlight.comment)
        self._new_values[Place(claim.id, "statement")] = statement
        self._mark_comment(highlight)
        return True

    def drop(self, mark: str) -> str:
        """Takes out a claim that nobody has touched. Returns the id of one that is kept."""
        self._marks.remove(origins.zotero_highlight_mark(mark))
        claim = self._claims_by_mark.get(mark)
        if not claim:
            return ""
        if not self._is_untouched(claim, mark):
            return f"{self.id}.{claim.id}"
        self._dropped.append(claim.id)
        self._marks = [other for other in self._marks if not other.startswith(mark)]
        return ""

    def write(self) -> None:
        origin = " ".join(self._marks)
        if self._is_new:
            self._create(origin)
        elif self._marks != self._note.origin.split():
            self._edit(origin)

    def _create(self, origin: str) -> None:
        transaction = self._transaction
        head = {"id": self.id, "date": transaction.date, **transaction.signature}
        values: Fields = {"work": self._note.work, "depth": self._note.depth, "origin": origin}
        if self._margin:
            values["sections"] = {_MARGIN_HEADING: self._margin_text()}
        if self._new_claims:
            values[CLAIM.key] = self._new_claims
        text = schema_line(transaction.record.root, NOTE) + draft_text(Note, head, values)
        transaction.create(self.id, text.encode())

    def _edit(self, origin: str) -> None:
        editor = self._transaction.edit(self.id)
        editor.set(["origin"], origin)
        if self._margin and self._note.sections:
            editor.set(["sections", _MARGIN_HEADING], self._margin_text())
        elif self._margin:
            editor.set(["sections"], {_MARGIN_HEADING: self._margin_text()})
        for place, value in self._new_values.items():
            file = self._transaction.reread(editor)
            editor.set(file.path_to(place), value)
        editor.extend([CLAIM.key], self._new_claims)
        for claim_id in self._dropped:
            take_out(editor, self._transaction.reread(editor).path_to(Place(claim_id)))

    def _margin_text(self) -> str:
        earlier = self._note.sections.get(_MARGIN_HEADING, "").rstrip()
        return join_filled("\n\n", earlier, *self._margin) + "\n"

    @functools.cached_property
    def _quoted(self) -> set[str]:
        return {title_key(claim.quote) for claim in self._note.claims if claim.quote}

    @functools.cached_property
    def _claims_by_mark(self) -> dict[str, Claim]:
        """A claim whose page or quotation has been edited is not found again."""
        claims = {}
        for claim in self._note.claims:
            page = claim.support.removeprefix(_BEFORE_A_PAGE)
            claims[origins.highlight_mark(page, claim.quote, "")] = claim
        return claims

    def _claim(self, claim_id: str, highlight: Highlight) -> Fields:
        transaction = self._transaction
        head = {"id": claim_id, "date": transaction.date, **transaction.signature}
        given = {
            "statement": _as_prose(transaction.record, highlight.comment),
            "support": place_of(highlight),
            "quote": highlight.quote,
        }
        values = {name: value for name, value in given.items() if value}
        return head | with_defaults(values, transaction.record.registry.prefixes)

    def _mark_comment(self, highlight: Highlight) -> None:
        """The mark of its earlier comment goes, so that a change back is a change too."""
        mark = mark_of_highlight(highlight)
        self._marks = [other for other in self._marks if not other.startswith(f"{mark}:")]
        self._marks.append(origins.comment_mark(mark, highlight.comment))

    def _as_statement(self, quote: str) -> str:
        return as_statement(quote, self._transaction.record.registry.prefixes)

    def _states_only_its_quote(self, claim: Claim) -> bool:
        return collapse(claim.statement) in ("", self._as_statement(claim.quote))

    def _is_untouched(self, claim: Claim, mark: str) -> bool:
        is_its_comment = origins.comment_mark(mark, claim.statement) in self._marks
        is_as_imported = is_its_comment or self._states_only_its_quote(claim)
        has_additions = claim.strength != UNGRADED or not claim.model_fields_set <= _IMPORTED_FIELDS
        is_named = namers_of(self._transaction.record, f"{self.id}.{claim.id}")
        return self._is_draft and is_as_imported and not has_additions and not is_named


def _are_one_passage(quote: str, other: str) -> bool:
    shorter, longer = sorted((title_key(quote), title_key(other)), key=len)
    if not shorter or len(longer) > _MOST_GROWTH * len(shorter):
        return False
    # Hebrew, Arabic and the lines of a rotated page were once read backwards.
    has_the_same_letters = sorted(shorter) == sorted(longer)
    return has_the_same_letters or fuzz.partial_ratio(shorter, longer) >= _ALIKE


def _as_prose(record: Snapshot, comment: str) -> str:
    """Marks as code each id that names nothing here, since such a mention would be an error."""
    replacements = []
    for start, end in mentions.spans(comment, record.registry.prefixes):
        mention = comment[start:end]
        if "-" in mention and not record.resolve_mention(mention):
            replacements.append((start, end, f"`{mention}`"))
    return spliced(comment, replacements)
