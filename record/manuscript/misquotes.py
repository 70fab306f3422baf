"""Seeking a manuscript's quotations in the papers that it cites."""

from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz

from record.engine.snapshot import Snapshot
from record.manuscript.marks import OPAQUE
from record.manuscript.quoted import authors_words
from record.papers.pages import open_paper
from record.papers.paths import path_of_paper
from record.papers.quotation import Paper
from record.rules.citing import CitingSentence, Objection, Passage
from record.rules.quoting import MISQUOTED, UNCHECKED_QUOTATION
from record.text.plain import collapse, count, shorten, title_key

# Out of 100. A passage that is less like the quotation would be of no help.
_WORTH_SHOWING = 70
_LONGEST_SHOWN = 200


def objections_to_quotations(
    record: Snapshot, sentences: list[CitingSentence]
) -> Iterator[Objection]:
    for work, quotations in _quotations_by_work(record, sentences).items():
        name = f"{record.label(work)} ({work})"
        file = record.work(work).file
        paper: Paper | str = "it has no paper; attach one"
        if file:
            paper = open_paper(path_of_paper(record.root, file), record.cache)
        if isinstance(paper, str):
            how_many = count(len(quotations), "quotation")
            cause = f"{file}: {paper}" if file else paper
            message = f"{how_many} from {name} could not be checked: {cause}"
            facts = {"quotations": how_many, "cause": cause}
            yield Objection(UNCHECKED_QUOTATION, quotations[0], message, work, facts)
            continue
        for quotation in quotations:
            if not is_quoted_from(paper, quotation.text):
                words = _shown(quotation.text)
                advice = _advice(paper, quotation)
                message = f"“{words}” is not in {name}{advice}"
                facts = {"words": words, "advice": advice}
                yield Objection(MISQUOTED, quotation, message, work, facts)


def is_quoted_from(paper: Paper, quotation: str) -> bool:
    """The brackets in a quotation may be the paper's own."""
    return paper.holds(authors_words(quotation)) or paper.holds(quotation)


def _quotations_by_work(
    record: Snapshot, sentences: list[CitingSentence]
) -> dict[str, list[Passage]]:
    """Where a sentence cites several works, it cannot be told whose words it quotes."""
    titles = set()
    for work in record.works():
        titles.update([work.title_key, title_key(work.title.partition(":")[0])])
    quotations = defaultdict(list)
    for sentence in sentences:
        if len(sentence.works) != 1 or sentence.cites_others:
            continue
        for quotation in sentence.quotations:
            if title_key(quotation.text) not in titles:
                quotations[sentence.works[0]].append(quotation)
    return quotations


def _advice(paper: Paper, quotation: Passage) -> str:
    closest, page = paper.closest(quotation.text)
    if fuzz.partial_ratio(closest.lower(), quotation.text.lower()) >= _WORTH_SHOWING:
        return f"; page {paper.labels[page - 1]} has “{_shown(closest)}”"
    if paper.blank_pages:
        return f", though {count(len(paper.blank_pages), 'page')} of it had no text to search"
    return "; copy the words from the paper, or take the quotation marks away"


def _shown(text: str) -> str:
    pieces = [piece for piece in text.split(OPAQUE) if piece]
    return shorten(collapse("…".join(pieces)), _LONGEST_SHOWN)
