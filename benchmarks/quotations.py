"""How often the check of quotations errs on real PDFs, each of which has its LaTeX source beside it.

A true quotation is a sentence of plain prose from the source. A false one is that sentence with one change.
"""

import argparse
import gzip
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from record.papers.pages import paper_in
from record.papers.quotation import Paper
from record.store.cache import Cache
from record.syntax.decoding import UnreadableError
from record.text.plain import words

_SENTENCE = re.compile(r"(?<=\. )[A-Z][A-Za-z0-9,;() -]{80,400}\.(?= |$)")
_MOST_PAGES, _MOST_FALSE = 30, 5
# So many words at each end must be in the PDF, or the sentence may be one that TeX never set.
_END = 3


def sentences(source: str) -> list[str]:
    body = re.sub(r"(?<!\\)%.*", r"\\", source.partition("\\begin{document}")[2])
    paragraphs = (" ".join(one.split()) for one in re.split(r"\n\s*\n", body))
    return list(
        dict.fromkeys(found for paragraph in paragraphs for found in _SENTENCE.findall(paragraph))
    )


def falsified(sentence: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    said = sentence.split()
    at = chance.randrange(2, len(said) - 2)
    yield "a word changed", " ".join([*said[:at], "seldom", *said[at + 1 :]])
    yield "a word left out", " ".join([*said[:at], *said[at + 1 :]])
    turned = (
        sentence.replace(" not ", " ", 1)
        if " not " in sentence
        else " ".join([*said[:at], "not", *said[at:]])
    )
    yield "a negation put in or left out", turned
    if re.search(r"\d", sentence):
        yield (
            "a number changed",
            re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), sentence, count=1),
        )


def papers(folder: Path, scratch: Path) -> Iterator[tuple[Path, Paper, list[str]]]:
    def read(path: Path) -> bytes:
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    # A template's variants repeat its text, so one PDF stands for each folder.
    seen = set[Path]()
    for pdf in sorted([*folder.rglob("*.pdf"), *folder.rglob("*.pdf.gz")]):
        sources = [
            one for one in pdf.parent.glob(pdf.name.partition(".pdf")[0] + ".tex*") if one.is_file()
        ]
        if (
            sources
            and pdf.parent not in seen
            and len(found := sentences(read(sources[0]).decode("latin-1"))) >= 5
        ):
            (scratch / "paper.pdf").write_bytes(read(pdf))
            try:
                paper = paper_in(scratch / "paper.pdf", Cache(scratch))
            except UnreadableError:
                continue
            if len(paper.pages) <= _MOST_PAGES:
                seen.add(pdf.parent)
                yield pdf, paper, found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="Also print each wrong answer.")
    options, chance = parser.parse_args(), random.Random(1)
    tried, wrong, count = Counter[str](), Counter[str](), 0
    with tempfile.TemporaryDirectory() as scratch:
        for path, paper, found in papers(options.folder, Path(scratch)):
            text = "".join(words("".join(paper.pages)))
            ends = ((one, words(one)[:_END], words(one)[-_END:]) for one in found)
            true = [
                one for one, start, end in ends if "".join(start) in text and "".join(end) in text
            ]
            if not true:
                continue
            count += 1
            cases = [("true", one, True) for one in true]
            cases += [
                ("true, and interrupted in the PDF", one, True)
                for one in true
                if "".join(words(one)) not in text
            ]
            for one in chance.sample(true, min(len(true), _MOST_FALSE)):
                cases += ((kind, false, False) for kind, false in falsified(one, chance))
            for kind, quote, is_there in cases:
                tried[kind] += 1
                if paper.holds(quote) != is_there:
                    wrong[kind] += 1
                    print(f"{kind}: {path}: {quote}\n" * options.misses, end="")
    print(f"| Quotations from {count} PDFs | Tried | Judged wrongly |\n|---|---|---|")
    for kind, total in tried.items():
        print(f"| {kind} | {total:,} | {wrong[kind]:,} ({wrong[kind] / total:.1%}) |")


if __name__ == "__main__":
    main()
