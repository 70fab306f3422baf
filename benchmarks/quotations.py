"""How often the check of quotations errs on real PDFs, each with its LaTeX source beside it.

A true quotation is a sentence of plain prose from the source. A false one is that sentence with one
change.
"""

import argparse
import gzip
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from record.papers.pages import paper_in
from record.papers.quotation import Paper
from record.store.cache import Cache
from record.syntax.decoding import UnreadableError
from record.text.plain import words

_SENTENCE = re.compile(r"(?<=\. )[A-Z][A-Za-z0-9,;() -]{80,400}\.(?= |$)")
_MOST_PAGES = 30
_LEAST_SENTENCES = 5
# How many of a paper's sentences are falsified.
_MOST_FALSIFIED = 5
# So many words at each end must be in the PDF, or the sentence may be one that TeX never set.
_END_WORDS = 3


class Case(NamedTuple):
    kind: str
    quote: str
    is_true: bool = False


def sentences_in(source: str) -> list[str]:
    body = source.partition("\\begin{document}")[2]
    # A comment becomes a backslash, so that no sentence is taken to run across it.
    body = re.sub(r"(?<!\\)%.*", r"\\", body)
    sentences = []
    for paragraph in re.split(r"\n\s*\n", body):
        sentences += _SENTENCE.findall(" ".join(paragraph.split()))
    return list(dict.fromkeys(sentences))


def falsified(sentence: str, chance: random.Random) -> Iterator[Case]:
    all_words = sentence.split()
    position = chance.randrange(2, len(all_words) - 2)
    before = " ".join(all_words[:position])
    word = all_words[position]
    after = " ".join(all_words[position + 1 :])
    yield Case("a word changed", f"{before} seldom {after}")
    yield Case("a word left out", f"{before} {after}")
    negated = f"{before} not {word} {after}"
    if " not " in sentence:
        negated = sentence.replace(" not ", " ", 1)
    yield Case("a negation put in or left out", negated)
    if re.search(r"\d", sentence):
        yield Case("a number changed", re.sub(r"\d", _next_digit, sentence, count=1))


def _next_digit(digit: re.Match[str]) -> str:
    return str((int(digit[0]) + 1) % 10)


def cases_for(paper: Paper, sentences: list[str], chance: random.Random) -> list[Case]:
    letters = "".join(words("".join(paper.pages)))

    def is_printed(some_words: list[str]) -> bool:
        return "".join(some_words) in letters

    true_sentences = []
    for sentence in sentences:
        own_words = words(sentence)
        if is_printed(own_words[:_END_WORDS]) and is_printed(own_words[-_END_WORDS:]):
            true_sentences.append(sentence)
    cases = [Case("true", sentence, is_true=True) for sentence in true_sentences]
    for sentence in true_sentences:
        if not is_printed(words(sentence)):
            cases.append(Case("true, and interrupted in the PDF", sentence, is_true=True))
    for sentence in chance.sample(true_sentences, min(len(true_sentences), _MOST_FALSIFIED)):
        cases += falsified(sentence, chance)
    return cases


def papers(folder: Path, scratch: Path) -> Iterator[tuple[Path, Paper, list[str]]]:
    """Each usable PDF, with its paper and the sentences of its source."""
    # A template's variants repeat its text, so one PDF stands for each folder.
    folders_done: set[Path] = set()
    for pdf in sorted([*folder.rglob("*.pdf"), *folder.rglob("*.pdf.gz")]):
        if pdf.parent in folders_done:
            continue
        sentences = sentences_in(_source_of(pdf))
        if len(sentences) < _LEAST_SENTENCES:
            continue
        (scratch / "paper.pdf").write_bytes(_read(pdf))
        try:
            paper = paper_in(scratch / "paper.pdf", Cache(scratch))
        except UnreadableError:
            continue
        if len(paper.pages) <= _MOST_PAGES:
            folders_done.add(pdf.parent)
            yield pdf, paper, sentences


def _source_of(pdf: Path) -> str:
    stem = pdf.name.partition(".pdf")[0]
    for path in pdf.parent.glob(f"{stem}.tex*"):
        if path.is_file():
            return _read(path).decode("latin-1")
    return ""


def _read(path: Path) -> bytes:
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes())
    return path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="Also print each wrong answer.")
    options = parser.parse_args()
    chance = random.Random(1)
    tried: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    papers_used = 0
    with tempfile.TemporaryDirectory() as scratch:
        for path, paper, sentences in papers(options.folder, Path(scratch)):
            cases = cases_for(paper, sentences, chance)
            if cases:
                papers_used += 1
            for case in cases:
                tried[case.kind] += 1
                if paper.holds(case.quote) == case.is_true:
                    continue
                wrong[case.kind] += 1
                if options.misses:
                    print(f"{case.kind}: {path}: {case.quote}")
    print(f"| Quotations from {papers_used} PDFs | Tried | Judged wrongly |\n|---|---|---|")
    for kind, total in tried.items():
        print(f"| {kind} | {total:,} | {wrong[kind]:,} ({wrong[kind] / total:.1%}) |")


if __name__ == "__main__":
    main()
