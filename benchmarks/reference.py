"""The reference work: one seeded body of literature, and the other inputs that are timed."""

import datetime
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from record.model.registry import BUILT_IN
from record.model.vocabulary import GRADES, ROLES, VERDICTS
from record.syntax import emit

Entry = dict[str, Any]

_HEADINGS = (
    "Contribution", "Key insight", "Assumptions", "Key results", "Method", "Concepts",
    "Connections", "Bearing on the record", "Practice", "Limitations", "Open questions",
)  # fmt: skip
_FORMULAS = ("I(S;W) ≤ ε", "√(2σ²·I/n)", "P_{W|S}", "e^{−βL}", "Σ_t S_t", "‖w − w₀‖²")
_SYLLABLE_STARTS = "bdfgklmnprstv"
_SYLLABLE_ENDS = ("a", "e", "i", "o", "u", "an", "er")
_VOCABULARY_SIZE = 20_000
_RETRACTION_COLUMNS = (
    "Record ID,Title,RetractionDate,RetractionDOI,OriginalPaperDOI,OriginalPaperPubMedID,"
    "RetractionNature,"
)


class Literature:
    """Half the files are works of about 3 KB, and half are notes of about 15 KB.

    There is a row to every 40 files. The order in which chance is drawn on decides the text, so
    changing that order makes timings incomparable with earlier ones.
    """

    def __init__(self, files: int, seed: int = 1) -> None:
        self._works = files // 2
        self._rows = files // 40
        self._random = random.Random(seed)
        pairs = itertools.product(_SYLLABLE_STARTS, _SYLLABLE_ENDS)
        syllables = [start + end for start, end in pairs]
        self._words = [self._new_word(syllables) for _ in range(_VOCABULARY_SIZE)]
        # Word frequencies fall off with rank, as in real prose.
        frequencies = [1 / rank for rank in range(1, _VOCABULARY_SIZE + 1)]
        self._cumulative_frequencies = list(itertools.accumulate(frequencies))

    def entries(self) -> Iterator[Entry]:
        for number in range(1, self._rows + 1):
            yield self._row(number)
        for number in range(1, self._works + 1):
            yield self._work(number)
            yield self._note(number)

    def _row(self, number: int) -> Entry:
        parts = [self._part(f"P{part}") for part in (1, 2, 3)]
        return {
            "id": f"ROW-{number}",
            "date": "2025-01-01",
            "title": self._phrase(4).capitalize(),
            "statement": self._sentence(),
            "verdict": self._random.choice(VERDICTS),
            "parts": parts,
        }

    def _part(self, name: str) -> Entry:
        statement = self._sentence()
        return {"id": name, "statement": statement, "cites": [f"LIT-{self._up_to(self._works)}"]}

    def _work(self, number: int) -> Entry:
        cited = self._random.sample(range(1, number), min(3, number - 1))
        return {
            "id": f"LIT-{number}",
            "date": self._day(number),
            "title": self._phrase(9).capitalize(),
            "authors": [self._phrase(2).title() for _ in range(3)],
            "published": str(1980 + 44 * number // self._works),
            "doi": f"10.5555/example.{number}",
            "key": f"work{number}",
            "tags": self._random.sample(self._words[:40], 2),
            "cites": [f"LIT-{other}" for other in cited],
            "sections": {"Summary": self._section(), "Context": self._section()},
        }

    def _note(self, number: int) -> Entry:
        # Every section but the last mentions an entry.
        mentions = [self._any_entry() for _ in range(len(_HEADINGS) - 1)]
        claim_count = self._random.randint(6, 10)
        claims = [self._claim(number, claim) for claim in range(1, claim_count + 1)]
        sections = {}
        for heading, mention in itertools.zip_longest(_HEADINGS, mentions, fillvalue=""):
            sections[heading] = self._section(mention)
        note: Entry = {
            "id": f"NOTE-{number}",
            "date": self._day(number),
            "work": f"LIT-{number}",
            "depth": "full",
            "sections": sections,
            "claims": claims,
        }
        if self._happens(1 / 3):
            note["bearings"] = [self._bearing()]
        if self._happens(1 / 10):
            claims[0]["statement"] += " It holds twelve times over."
            note["corrections"] = [self._correction()]
        return note

    def _claim(self, note: int, number: int) -> Entry:
        claim: Entry = {
            "id": f"C{number}",
            "statement": self._sentence(),
            "strength": self._random.choice(GRADES),
            "support": f"§{number}",
        }
        earlier_note = self._up_to(max(1, note - 1))
        ground = f"NOTE-{earlier_note}.C{self._up_to(6)}"
        if note > 1 and self._happens(1 / 3):
            claim["rests_on"] = [ground]
        return claim

    def _bearing(self) -> Entry:
        return {
            "id": "B1",
            "row": self._up_to(self._rows),
            "part": f"P{self._up_to(3)}",
            "role": self._random.choice(ROLES),
            "text": self._sentence(),
            "rests_on": ["C1"],
        }

    def _correction(self) -> Entry:
        return {
            "id": "K1",
            "date": "2026-01-15",
            "target": "C1.statement",
            "kind": "error",
            "was": "twenty",
            "now": "twelve",
            "why": self._sentence(),
        }

    def _section(self, mention: str = "") -> str:
        text = "\n".join(self._sentence() for _ in range(7))
        if mention:
            text += f" Compare {mention}."
        text += "\n\n"
        for _ in range(4):
            text += f"- **{self._phrase(2)}.** {self._sentence()}\n"
        return text

    def _sentence(self) -> str:
        formula = self._random.choice(_FORMULAS)
        has_formula = self._happens(0.3)
        start = self._phrase(7).capitalize()
        if has_formula:
            start += f" {formula}"
        return f"{start} {self._phrase(7)}."

    def _phrase(self, length: int) -> str:
        weights = self._cumulative_frequencies
        return " ".join(self._random.choices(self._words, cum_weights=weights, k=length))

    def _new_word(self, syllables: list[str]) -> str:
        return "".join(self._random.choices(syllables, k=self._up_to(4)))

    def _any_entry(self) -> str:
        prefix = self._random.choice(("LIT", "NOTE"))
        return f"{prefix}-{self._up_to(self._works)}"

    def _day(self, number: int) -> str:
        """The works are spread over a year."""
        days = 360 * number // self._works
        return str(datetime.date(2025, 1, 2) + datetime.timedelta(days=days))

    def _up_to(self, most: int) -> int:
        return self._random.randint(1, most)

    def _happens(self, probability: float) -> bool:
        return self._random.random() < probability


def write_record(folder: Path, files: int) -> None:
    write_text(folder / "record.yaml", "format: 1\ntitle: The reference work\n")
    write_text(folder / ".gitignore", "/_site/\n")
    for entry in Literature(files).entries():
        _write_entry(folder, entry)


def write_chain(folder: Path, rows: int) -> None:
    """Each row rests on the one before it, and the first on a claim that was corrected."""
    write_text(folder / "record.yaml", "format: 1\n")
    day = "2026-01-01"
    correction = {
        "id": "K1",
        "date": "2026-02-01",
        "target": "C1.statement",
        "kind": "error",
        "was": "Old.",
        "why": "So.",
    }
    note = {
        "id": "NOTE-1",
        "date": day,
        "work": "LIT-1",
        "depth": "full",
        "claims": [{"id": "C1", "statement": "New.", "strength": "weak"}],
        "corrections": [correction],
    }
    _write_entry(folder, {"id": "LIT-1", "date": day, "title": "A work"})
    _write_entry(folder, note)
    ground = "NOTE-1.C1"
    for number in range(1, rows + 1):
        name = f"ROW-{number}"
        row = {"id": name, "date": day, "title": "An idea", "verdict": "open", "rests_on": [ground]}
        _write_entry(folder, row)
        ground = name


def bibliography(entries: int) -> str:
    """BibTeX with accents and abstracts."""
    works = [entry for entry in Literature(2 * entries).entries() if "doi" in entry]
    return "".join(map(_as_bibtex, works))


def _as_bibtex(work: Entry) -> str:
    authors = " and ".join([*work["authors"], r"M{\"u}ller, Ren\'e"])
    return (
        f"@article{{{work['key']},\n"
        f"  title = {{{work['title']}}},\n"
        f"  year = {work['published']},\n"
        f"  author = {{{authors}}},\n"
        f"  doi = {{{work['doi']}}},\n"
        "  journal = {Journal of Examples},\n"
        f"  abstract = {{{work['sections']['Summary']} 5\\%}}\n"
        "}\n"
    )


def retractions(rows: int) -> str:
    """Rows as wide as those of Retraction Watch, of which 20 name a work of the reference work."""
    title = "A title, and notes. " * 42
    lines = [_RETRACTION_COLUMNS]
    for number in range(1, rows + 1):
        journal = "example" if number <= 20 else "other"
        lines.append(f'1,"{title}",2/6/2024 0:00,,10.5555/{journal}.{number},0,Retraction,')
    return "\n".join(lines) + "\n"


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _write_entry(folder: Path, entry: Entry) -> None:
    write_text(folder / BUILT_IN.default_path(entry["id"]), emit.document(entry))
