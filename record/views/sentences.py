"""Sentences made of phrases, so that each format can link and mark the ids in them."""

from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.text.plain import bracketed
from record.views.contract import Phrase, Sentence

# What a sentence is built from: plain words, one phrase, or a run of phrases.
Piece = str | Phrase | list[Phrase]
# A statement with neither a capital nor a full stop, so that it can stand alone or among others.
Clause = list[Piece]

# A long list names this many members, and counts the rest.
_MOST_NAMED = 4


def sentence(*pieces: Piece) -> Sentence:
    phrases = []
    for piece in pieces:
        if isinstance(piece, list):
            phrases.extend(piece)
        elif not isinstance(piece, str):
            phrases.append(piece)
        elif piece:
            phrases.append(_words(piece))
    text = "".join(phrase["text"] + bracketed(phrase["marks"]) for phrase in phrases)
    return Sentence(text=text, phrases=phrases)


def as_one_line(headline: Clause, clauses: list[Clause]) -> Sentence:
    """The clauses with semicolons between them."""
    pieces = list(headline)
    for clause in filter(None, clauses):
        pieces += ["; ", *clause]
    return sentence(*pieces)


def as_sentences(headline: Clause, clauses: list[Clause]) -> Sentence:
    """Each clause as a sentence of its own."""
    pieces = [*_opened(headline, gap=""), "."]
    for clause in filter(None, clauses):
        *start, end = _opened(clause, gap=" ")
        if isinstance(end, str):
            pieces += [*start, f"{end}."]
        else:
            pieces += [*start, end, "."]
    return sentence(*pieces)


def _opened(clause: Clause, gap: str) -> Clause:
    """The clause after a gap, with a capital unless it starts with a name."""
    opening, *rest = clause
    if isinstance(opening, str):
        return [gap + opening[0].upper() + opening[1:], *rest]
    return [gap, *clause]


def verb_for(subjects: list[str], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural


def id_phrase(ref: str, text: str = "") -> Phrase:
    """A phrase that stands for an id, and reads as `text` if that is given."""
    return Phrase(text=text or ref, ref=ref, work=False, marks=[])


def list_of_works(record: Snapshot, works: list[str], conjunction: str = "and") -> list[Phrase]:
    return listed([_work_phrase(record, work) for work in works], conjunction)


def listed(members: list[Phrase], conjunction: str = "and") -> list[Phrase]:
    """The phrases of “A, B and C”."""
    # “1 more” would be no shorter than the member that it hides.
    if len(members) > _MOST_NAMED + 1:
        rest = _words(f"{len(members) - _MOST_NAMED:,} more")
        members = [*members[:_MOST_NAMED], rest]
    phrases = [members[0]]
    for member in members[1:-1]:
        phrases += [_words(", "), member]
    if len(members) > 1:
        phrases += [_words(f" {conjunction} "), members[-1]]
    return phrases


def _work_phrase(record: Snapshot, work: str) -> Phrase:
    """A work carries marks such as “retracted” wherever it is named."""
    label = record.label(work)
    text = f"{label} ({work})" if label else work
    shown_marks = [mark for mark in marks(record, work) if mark != "unchecked"]
    return Phrase(text=text, ref=work, work=True, marks=shown_marks)


def _words(text: str) -> Phrase:
    return Phrase(text=text, ref=None, work=False, marks=[])
