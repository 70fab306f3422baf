"""Papers of made-up words, which are as common and as rare as the words of English are."""

import functools
import itertools
import random
import textwrap

_VOCABULARY_SIZE = 40_000
_SYLLABLES = ["".join(pair) for pair in itertools.product("bdfghklmnprstvz", "aeiou")]
# The commonest words are real, so that a search leaves them out as it would.
_COMMONEST = "the of and to in a is that for we as with by are this on be it an from".split()
_PAGES = 16
_SENTENCES_A_PAGE = 25
_WORDS_A_SENTENCE = 20
_LINE_LENGTH = 90


@functools.cache
def vocabulary() -> list[str]:
    """The commonest first."""
    chance = random.Random(0)
    words = dict.fromkeys(_COMMONEST)
    while len(words) < _VOCABULARY_SIZE:
        words["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4)))] = None
    return list(words)


@functools.cache
def _cumulative_weights() -> list[float]:
    """By Zipf's law, a word's frequency falls as its rank rises."""
    return list(itertools.accumulate(1 / rank for rank in range(1, _VOCABULARY_SIZE + 1)))


def sentence(chance: random.Random, length: int = _WORDS_A_SENTENCE) -> str:
    words = chance.choices(vocabulary(), cum_weights=_cumulative_weights(), k=length)
    return " ".join(words).capitalize() + "."


def pages(seed: int) -> list[str]:
    """A paper of 8,000 words."""
    chance = random.Random(seed)
    texts = []
    for _ in range(_PAGES):
        sentences = [sentence(chance) for _ in range(_SENTENCES_A_PAGE)]
        texts.append(" ".join(sentences))
    return texts


def as_pdf(texts: list[str]) -> bytes:
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>"
    # Each page is two objects, after the catalogue, the list of pages and the font.
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(texts)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(texts)} >>",
        font,
    ]
    for text in texts:
        lines = " T* ".join(f"({line}) Tj" for line in textwrap.wrap(text, _LINE_LENGTH))
        stream = f"BT /F 10 Tf 13 TL 72 740 Td {lines} ET"
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")

    body = "%PDF-1.7\n"
    offsets = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, source in enumerate(objects, start=1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{source}\nendobj\n"
    trailer = (
        f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    )
    return (body + offsets + trailer).encode()
