"""The reference work: one seeded body of literature, written out for `record`, for luria and for doorstop."""

import datetime
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from record.model.registry import BUILT_IN
from record.model.vocabulary import ROLES, STRENGTHS, VERDICTS
from record.syntax import emit

Entry = dict[str, Any]
_HEADINGS = (
    "Contribution", "Key insight", "Assumptions", "Key results", "Method", "Concepts", "Connections",
    "Bearing on the record", "Practice", "Limitations", "Open questions",
)  # fmt: skip
_MATHS = ("I(S;W) ≤ ε", "√(2σ²·I/n)", "P_{W|S}", "e^{−βL}", "Σ_t S_t", "‖w − w₀‖²")
_SYLLABLES = [
    start + vowel for start in "bdfgklmnprstv" for vowel in ("a", "e", "i", "o", "u", "an", "er")
]
_LURIA = """\
vocabularies:
  statuses:
    Active: {blurb: in force}
schemes:
  LIT: {dir: record/literature.d, output: docs/literature, active: Active, render: index,
        fields: {status: {vocabulary: statuses}}, references: {cites: {scheme: LIT, many: true, required: false}}}
  NOTE: {dir: record/notes.d, output: docs/notes, active: Active, render: index,
         fields: {status: {vocabulary: statuses}}, references: {paper: {scheme: LIT, required: true}}}
lint: {network: never}
site: {publish: false}
"""


class Literature:
    """Half the files are works of about 3 KB, and half notes of about 15 KB. There is a row to every 40 files."""

    def __init__(self, files: int, seed: int = 1) -> None:
        self.size, self.rows, self.random = files // 2, files // 40, random.Random(seed)
        self.words = [
            "".join(self.random.choices(_SYLLABLES, k=self.random.randint(1, 4)))
            for _ in range(20_000)
        ]
        # Word frequencies fall off with rank, as in real prose.
        self.weights = list(
            itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1))
        )

    def entries(self) -> Iterator[Entry]:
        yield from map(self._row, range(1, self.rows + 1))
        for number in range(1, self.size + 1):
            yield self._work(number)
            yield self._note(number)

    def _phrase(self, length: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))

    def _sentence(self) -> str:
        maths = f" {self.random.choice(_MATHS)}" * (self.random.random() < 0.3)
        return f"{self._phrase(7).capitalize()}{maths} {self._phrase(7)}."

    def _section(self, mention: str) -> str:
        paragraph = "\n".join(self._sentence() for _ in range(7)) + f" Compare {mention}." * bool(
            mention
        )
        return f"{paragraph}\n\n" + "".join(
            f"- **{self._phrase(2)}.** {self._sentence()}\n" for _ in range(4)
        )

    def _day(self, number: int) -> str:
        return str(datetime.date(2025, 1, 2) + datetime.timedelta(days=360 * number // self.size))

    def _work(self, number: int) -> Entry:
        cited = self.random.sample(range(1, number), min(3, number - 1))
        return {
            "id": f"LIT-{number}",
            "date": self._day(number),
            "title": self._phrase(9).capitalize(),
            "authors": [self._phrase(2).title() for _ in range(3)],
            "published": str(1980 + 44 * number // self.size),
            "doi": f"10.5555/example.{number}",
            "key": f"work{number}",
            "tags": self.random.sample(self.words[:40], 2),
            "cites": [f"LIT-{other}" for other in cited],
            "sections": {"Summary": self._section(""), "Context": self._section("")},
        }

    def _note(self, number: int) -> Entry:
        chance, day = self.random.random, self._day(number)
        mentions = [
            f"{self.random.choice(('LIT', 'NOTE'))}-{self.random.randint(1, self.size)}"
            for _ in range(10)
        ]
        claims: list[Entry] = []
        for index in range(1, self.random.randint(6, 10) + 1):
            claim = {
                "id": f"C{index}",
                "statement": self._sentence(),
                "strength": self.random.choice(STRENGTHS),
            }
            ground = (
                f"NOTE-{self.random.randint(1, max(1, number - 1))}.C{self.random.randint(1, 6)}"
            )
            claims.append(
                claim
                | {"support": f"§{index}"}
                | ({"rests_on": [ground]} if number > 1 and chance() < 1 / 3 else {})
            )
        note: Entry = {
            "id": f"NOTE-{number}",
            "date": day,
            "work": f"LIT-{number}",
            "depth": "full",
        }
        note |= {
            "sections": dict(zip(_HEADINGS, map(self._section, [*mentions, ""]), strict=True)),
            "claims": claims,
        }
        if chance() < 1 / 3:
            bearing = {
                "id": "B1",
                "row": self.random.randint(1, self.rows),
                "part": f"P{self.random.randint(1, 3)}",
            }
            note["bearings"] = [
                bearing
                | {"role": self.random.choice(ROLES), "text": self._sentence(), "rests_on": ["C1"]}
            ]
        if chance() < 1 / 10:
            claims[0]["statement"] += " It holds twelve times over."
            correction = {
                "id": "K1",
                "date": "2026-01-15",
                "target": "C1.statement",
                "kind": "error",
            }
            note["corrections"] = [
                correction | {"was": "twenty", "now": "twelve", "why": self._sentence()}
            ]
        return note

    def _row(self, number: int) -> Entry:
        parts = [
            {
                "id": f"P{index}",
                "statement": self._sentence(),
                "cites": [f"LIT-{self.random.randint(1, self.size)}"],
            }
            for index in (1, 2, 3)
        ]
        head = {"id": f"ROW-{number}", "date": "2025-01-01", "title": self._phrase(4).capitalize()}
        return head | {
            "statement": self._sentence(),
            "verdict": self.random.choice(VERDICTS),
            "parts": parts,
        }


def write_record(folder: Path, files: int) -> None:
    _write(folder / "record.yaml", "format: 1\ntitle: The reference work\n")
    _write(folder / ".gitignore", "/_site/\n")
    for entry in Literature(files).entries():
        _write(folder / BUILT_IN.default_path(entry["id"]), emit.document(entry))


def write_chain(folder: Path, rows: int) -> None:
    """Each row rests on the one before it, and the first on a claim that was corrected."""
    _write(folder / "record.yaml", "format: 1\n")
    day, claim = {"date": "2026-01-01"}, {"id": "C1", "statement": "New.", "strength": "weak"}
    correction = {
        "id": "K1",
        "date": "2026-02-01",
        "target": "C1.statement",
        "kind": "error",
        "was": "Old.",
        "why": "So.",
    }
    entries: list[Entry] = [
        {"id": "LIT-1", **day, "title": "A work"},
        {
            "id": "NOTE-1",
            **day,
            "work": "LIT-1",
            "depth": "full",
            "claims": [claim],
            "corrections": [correction],
        },
    ]
    for number in range(1, rows + 1):
        ground = f"ROW-{number - 1}" if number > 1 else "NOTE-1.C1"
        entries.append(
            {
                "id": f"ROW-{number}",
                **day,
                "title": "An idea",
                "verdict": "open",
                "rests_on": [ground],
            }
        )
    for entry in entries:
        _write(folder / BUILT_IN.default_path(entry["id"]), emit.document(entry))


def bibliography(entries: int) -> str:
    """BibTeX with accents and abstracts."""
    works = (one for one in Literature(2 * entries).entries() if "doi" in one)
    return "".join(
        f"@article{{{work['key']},\n  title = {{{work['title']}}},\n  year = {work['published']},\n"
        f"  author = {{{' and '.join(work['authors'])} and M{{\\\"u}}ller, Ren\\'e}},\n  doi = {{{work['doi']}}},\n"
        f"  journal = {{Journal of Examples}},\n  abstract = {{{work['sections']['Summary']} 5\\%}}\n}}\n"
        for work in works
    )


def retractions(rows: int) -> str:
    """Rows as wide as those of Retraction Watch, of which 20 name a work of the reference work."""
    head = "Record ID,Title,RetractionDate,RetractionDOI,OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,\n"
    title, dois = (
        "A title, and notes. " * 42,
        (f"{'example' if row < 20 else 'other'}.{row + 1}" for row in range(rows)),
    )
    return head + "".join(
        f'1,"{title}",2/6/2024 0:00,,10.5555/{doi},0,Retraction,\n' for doi in dois
    )


def write_luria(folder: Path, files: int) -> None:
    def padded(name: str) -> str:
        return "{}-{:0>3}".format(*name.split("-"))

    def path(name: str) -> str:
        return f"{'literature' if name.startswith('LIT') else 'notes'}.d/{padded(name)}.md"

    _write(folder / "luria.yaml", _LURIA)
    for entry in Literature(files).entries():
        if "sections" in entry:
            title, body = (
                entry.get("title", f"A reading of work {entry['id'][5:]}"),
                _markdown(entry),
            )
            for word in {
                word.rstrip(".") for word in body.split() if word.startswith(("LIT-", "NOTE-"))
            }:
                body = body.replace(f" {word}.", f" [{padded(word)}](../{path(word)}).")
            front = {"title": title, "status": "Active", "tags": entry.get("tags", ["reading"])}
            front |= (
                {"paper": padded(entry["work"])}
                if "work" in entry
                else {"cites": list(map(padded, entry["cites"]))}
            )
            head = f"---\n{emit.document(front)}date: '{entry['date']}'\n---\n\n# {padded(entry['id'])}: {title}\n\n"
            _write(folder / "record" / path(entry["id"]), head + body)


def write_doorstop(folder: Path, files: int) -> None:
    def uid(name: str) -> str:
        return "{}{:0>4}".format(*name.split("-"))

    for prefix, parent in (("LIT", ""), ("NOTE", "  parent: LIT\n")):
        _write(
            folder / prefix / ".doorstop.yml",
            f"settings:\n  digits: 4\n{parent}  prefix: {prefix}\n  sep: ''\n",
        )
    for entry in Literature(files).entries():
        if "sections" in entry:
            prefix, number = entry["id"].split("-")
            item = {
                "active": True,
                "derived": False,
                "normative": True,
                "level": int(number),
                "ref": "",
                "reviewed": None,
            }
            item |= {"header": entry.get("title", ""), "text": _markdown(entry)}
            links = [{uid(entry["work"]): None}] if "work" in entry else []
            _write(
                folder / prefix / f"{uid(entry['id'])}.yml",
                emit.mapping(item | {"links": links}, 0) + "\n",
            )


def _markdown(entry: Entry) -> str:
    text = "".join(f"## {heading}\n\n{body}\n" for heading, body in entry["sections"].items())
    rows = [
        [claim[key].replace("|", "\\|") for key in ("id", "statement", "strength", "support")]
        for claim in entry.get("claims", ())
    ]
    table = [["id", "claim", "strength", "support"], ["---"] * 4, *rows]
    return text + ("## Claims\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in table)) * bool(
        rows
    )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
