"""How often `misquoted` and `corrected-wording` err, on ScisummNet's papers and citing sentences.

The prose is real. The quotations, misreadings and corrections are made from it at random, except
for the quotation marks that its authors wrote themselves, which `--show` lists.
"""

import argparse
import json
import lzma
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from record.manuscript import latexprose
from record.manuscript.marks import OPAQUE, Mark, MarkKind, Occurrence
from record.manuscript.misquotes import is_quoted_from
from record.manuscript.misreadings import words_kept
from record.manuscript.quoted import QUOTED
from record.manuscript.sentences import contents_of
from record.papers.quotation import Paper
from record.papers.values import OtherTexts, PaperText
from record.text.plain import words

_SENTENCE = re.compile(r"(?<=\. )[A-Z][A-Za-z0-9,;()%' -]{80,300}(?=\. )")
_YEAR = r"(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(rf"\([^()]{{0,200}}?{_YEAR}[^()]{{0,200}}\)")
_PAPERS_QUOTED = 150
_QUOTATIONS_A_PAPER = 4


class Tally:
    def __init__(self, *, shows_cases: bool) -> None:
        self._tried: Counter[str] = Counter()
        self._warned: Counter[str] = Counter()
        self._shows_cases = shows_cases

    def add(self, trial: str, has_warned: bool, case: str = "") -> None:
        self._tried[trial] += 1
        self._warned[trial] += has_warned
        if case and self._shows_cases:
            print(f"{trial}: {case}")

    def print(self) -> None:
        for trial, tried in self._tried.items():
            print(f"{trial}: {self._warned[trial]} warnings in {tried}")


def body_of(paper: dict[str, Any]) -> str:
    return "\n\n".join([paper["abstract"], *(section["text"] for section in paper["sections"])])


def as_paper(paper: dict[str, Any]) -> Paper:
    pages = [body_of(paper)]
    return Paper(PaperText(pages, ["1"]), lambda: OtherTexts(pages, pages, pages))


def quotations_of(prose: str, marks: list[Mark]) -> Iterator[tuple[str, list[str]]]:
    """Each sentence that cites one work, with its quotations."""
    contents = contents_of(prose, marks, lambda mark: Occurrence(mark, Path(), 1, 1))
    for sentence in contents.sentences:
        if len({citation.mark.text for citation in sentence.citations}) == 1:
            yield sentence.whole.mark.text, [found.mark.text for found in sentence.quotations]


def is_reported(paper: Paper, source: str) -> bool:
    """The source is a sentence of LaTeX, which is given a citation at its start."""
    prose = latexprose.prose(f"\\citet{{a}} {source}")
    for _, quotations in quotations_of(prose, [Mark(0, "a", MarkKind.KEY)]):
        if not all(is_quoted_from(paper, quotation) for quotation in quotations):
            return True
    return False


def as_a_writer_would(quoted: list[str], chance: random.Random) -> str:
    """In TeX, as it is or with emphasis, an ellipsis or brackets."""
    quoted = [word.replace("%", "\\%") for word in quoted]
    index = chance.randrange(1, len(quoted) - 1)
    word = quoted[index]
    quoted[index] = chance.choice([word, f"\\emph{{{word}}}", "\\ldots{}", "[it]", f"{word} [sic]"])
    marks = chance.choice(["``{}''", "\\enquote{{{}}}", "“{}”"])
    return f"write that {marks.format(' '.join(quoted))}."


def with_a_word_changed(text: list[str], source: str, chance: random.Random) -> list[str]:
    """One of its longer words gives way to another from the source."""
    others = sorted({word for word in words(source) if len(word) > 3} - set(words(" ".join(text))))
    places = [index for index, word in enumerate(text) if len(word) > 3] or [0]
    index = chance.choice(places)
    return [*text[:index], chance.choice(others), *text[index + 1 :]]


def try_made_quotations(papers: list[dict[str, Any]], tally: Tally, chance: random.Random) -> None:
    for source in chance.sample(papers, _PAPERS_QUOTED):
        paper = as_paper(source)
        sentences = _SENTENCE.findall(body_of(source))
        for sentence in chance.sample(sentences, min(len(sentences), _QUOTATIONS_A_PAPER)):
            quoted = sentence.split()[: chance.randint(8, 25)]
            true = as_a_writer_would(quoted, chance)
            has_warned = is_reported(paper, true)
            tally.add("true quotations", has_warned, true if has_warned else "")
            # The writer's own changes must not hide the wrong word.
            changed = with_a_word_changed(quoted, body_of(source), chance)
            (wrong_word,) = set(changed) - set(quoted)
            false = as_a_writer_would(changed, chance)
            while wrong_word not in false:
                false = as_a_writer_would(changed, chance)
            has_warned = is_reported(paper, false)
            tally.add("quotations with a word changed", has_warned, "" if has_warned else false)


def try_authors_own_marks(papers: list[dict[str, Any]], tally: Tally) -> None:
    """The cited papers are not at hand, so this counts the sentences that would be looked up."""
    for paper in papers:
        text = body_of(paper)
        marks = []
        for citation in _CITATION.finditer(text):
            for year in re.findall(_YEAR, citation[0]):
                marks.append(Mark(citation.start(), year, MarkKind.KEY))
        prose = _CITATION.sub(lambda citation: OPAQUE * len(citation[0]), text)
        for sentence, quotations in quotations_of(prose, marks):
            case = f"{quotations} in: {re.sub(f'{OPAQUE}+', '[cite]', sentence)}"
            tally.add("sentences that cite one work", bool(quotations), case if quotations else "")
            if QUOTED.search(sentence):
                tally.add("those with quotation marks", bool(quotations))


def try_citing_sentences(
    papers: dict[str, Any], citing: dict[str, list[str]], tally: Tally, chance: random.Random
) -> None:
    """A citing sentence stands for a claim, and the others on its paper for a manuscript's."""
    for name, sentences in citing.items():
        paper = as_paper(papers[name])
        for sentence in sentences:
            has_warned = is_reported(paper, sentence.replace("%", "\\%"))
            tally.add("citing sentences, misquoted", has_warned, sentence if has_warned else "")
            # The real sentence is the misreading, so that its words are ones that others use.
            old = sentence.split()
            new = " ".join(with_a_word_changed(old, body_of(papers[name]), chance))
            tally.add("the misreading kept", bool(words_kept(sentence, sentence, new, new)))
            tally.add("the misreading mended", bool(words_kept(new, sentence, new, new)))
            loose = " ".join(
                word for word in old if word not in new.split() or chance.random() > 0.3
            )
            tally.add("kept, with words dropped", bool(words_kept(loose, sentence, new, new)))
            for other in sentences:
                if other != sentence:
                    kept = words_kept(other, sentence, new, new)
                    case = f"{kept}: {other}" if kept else ""
                    tally.add("other sentences on the work", bool(kept), case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="scisummnet.json.xz")
    parser.add_argument("--show", action="store_true", help="print the cases to look at")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    data = json.loads(lzma.decompress(arguments.data.read_bytes()))
    citing = defaultdict(list)
    for question in data["questions"]:
        citing[question["paper"]].append(question["text"])
    tally = Tally(shows_cases=arguments.show)
    chance = random.Random(arguments.seed)
    try_made_quotations(data["papers"], tally, chance)
    try_authors_own_marks(data["papers"], tally)
    try_citing_sentences({paper["id"]: paper for paper in data["papers"]}, citing, tally, chance)
    tally.print()


if __name__ == "__main__":
    main()
