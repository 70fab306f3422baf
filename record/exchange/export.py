"""Works as BibTeX, BibLaTeX, RIS or CSL-JSON.

What a format has no place for travels in its free fields, so that importing an export gives the same works.
"""

import json
import re
from typing import Any

from record.analysis.dependencies import dependencies_of
from record.exchange import bibtex, csl, ris
from record.exchange.citation import inverted
from record.exchange.texcodec import encode
from record.loading.record import Record
from record.model.entries import Work
from record.model.items import Name
from record.model.text import collapse, printable
from record.render.writer import as_text

_ONLY_BIBLATEX = ("online", "patent", "software", "dataset", "periodical", "magazine", "newspaper", "artwork", "film")
_BIBLATEX_TYPES = {"phdthesis": "thesis", "techreport": "report"}
_READ_FIELDS = {
    *(name for names in bibtex.SOURCES.values() for name in names), "author", "editor", "year", "month", "day", "date",
    "subtitle", "booksubtitle", "keywords", "crossref", "xdata", "eprint", "eprinttype", "archiveprefix",
}  # fmt: skip
_CSL_EXTRAS = ("note", "language", "edition", "source", "genre", "number", "publisher-place", "collection-title")


def export(record: Record, form: str, rows: list[str]) -> str:
    """With rows: the works that they cite or that bear on them, drafts among them, since a rendered row cites all."""
    dependencies = dependencies_of(record)
    cited = {work for row in rows or [one.id for one in record.of_kind("row")] for work in dependencies.works(row)}
    parts = (f"{row}.{name}" for row in rows for name, _ in record.outlines[row].lettered("P"))
    cited.update(work for part in parts for work in dependencies.own_cites(part))
    names = cited if rows else cited | {work.id for work in record.of_kind("work") if not work.draft}
    works = sorted((record.get(Work, name) for name in names), key=lambda work: (work.key or work.id).lower())
    if form in ("csl-json", "json"):
        return json.dumps([_csl(work) for work in works], indent=2, ensure_ascii=False) + "\n"
    return "\n".join(_ris(work) if form == "ris" else as_bibtex(work, form == "biblatex") for work in works)


def as_bibtex(work: Work, biblatex: bool = False) -> str:
    def text(value: str, keep_case: bool = False) -> str:
        return encode(value, ascii_letters=not biblatex, keep_case=keep_case)

    def person(name: Name) -> str:
        if name.organization:
            return f"{{{text(name.organization)}}}"
        family, given = (
            f"{{{text(one)}}}" if re.search(r",|\band\b", one, re.I) else text(one) for one in (name.family, name.given)
        )
        # Braces keep a family name of several words from being split into a particle or a given name.
        family = f"{{{family}}}" if re.search(r"(?:^|\s)[^\W\dA-Z]|\s", name.family) and given else family
        return ", ".join(filter(None, (f"{text(name.particle)} {family}".strip(), text(name.suffix), given)))

    kind = next((name for name, csl_type in bibtex.TYPES.items() if csl_type == work.type), "misc")
    kind = _BIBLATEX_TYPES.get(kind, kind) if biblatex else "misc" if kind in _ONLY_BIBLATEX else kind
    kind = "article" if work.type.startswith("article-") else kind
    extra = _extra(work)
    fields = {
        role: " and ".join([*map(person, names), *["others"] * bool(names and extra.pop(f"more-{role}s", ""))])
        for role, names in (("author", work.authors), ("editor", work.editors))
    }
    venue = ("journaltitle" if biblatex else "journal") if kind == "article" else "booktitle"
    publisher = {"phdthesis": "school", "techreport": "institution", "thesis": "institution", "report": "institution"}
    fields |= {"title": text(work.title or work.id, True), venue: text(work.venue), "volume": text(work.volume)}
    fields |= {"number": text(work.issue), "pages": text(work.pages).replace("--{}", "--")}
    fields |= {publisher.get(kind, "publisher"): text(work.publisher)}
    month = bibtex.MONTHS[int(work.published[5:7]) - 1] if work.published[5:7] and not biblatex else ""
    fields |= {"year": "" if biblatex else work.published[:4], "month": month}
    fields |= {"date": work.published if biblatex or work.published[8:] else ""}
    fields |= {
        "doi": _verbatim(work.doi),
        "eprint": work.arxiv,
        "eprinttype" if biblatex else "archiveprefix": work.arxiv and "arXiv",
    }
    fields |= {"pmid": work.pmid, "isbn": text(work.isbn), "url": _verbatim(work.url), "abstract": text(work.abstract)}
    fields |= {
        "keywords": text(_keywords(work)),
        "csltype": "" if bibtex.TYPES[kind] == work.type else work.type or "none",
    }
    # The classic styles print no eprint field.
    if kind == "misc" and work.arxiv and not biblatex:
        extra.setdefault("howpublished", f"arXiv:{work.arxiv}")
    for name, value in extra.items():
        fields[f"x-{name}" if name in _READ_FIELDS or name[0].isdigit() else name] = (
            _verbatim(value) if name in bibtex.VERBATIM and name not in _READ_FIELDS else text(value)
        )
    lines = [f"  {name} = {value if name == 'month' else f'{{{value}}}'},\n" for name, value in fields.items() if value]
    return f"@{kind}{{{work.key or work.id},\n{''.join(lines)}}}\n"


def _verbatim(value: str) -> str:
    """Unescaped, as styles expect of an address. Only what would end the field or start a command is changed."""
    return (
        printable(collapse(value))
        .replace("{", "%7B")
        .replace("}", "%7D")
        .replace("\\", "%5C" if "://" in value else "/")
        .replace("^^", "%5E%5E")
    )


def _extra(work: Work) -> dict[str, str]:
    named = (
        (re.sub(r"[^a-z0-9]+", "-", key.lower()).strip("-"), collapse(as_text(value)))
        for key, value in work.extra.items()
    )
    return {name: value for name, value in sorted(named) if name and value}


def _keywords(work: Work) -> str:
    return (
        "; ".join(work.tags) + ";" * (len(work.tags) == 1)
        if any("," in tag for tag in work.tags)
        else ", ".join(work.tags)
    )


def _ris(work: Work) -> str:
    kind = next((tag for tag, csl_type in ris.TYPES.items() if csl_type == work.type), "GEN")
    values = work.__dict__ | {"key": work.key or work.id, "title": work.title or work.id}
    start, _, end = work.pages.partition("–") if re.fullmatch(r"\w+–\w+", work.pages) else (work.pages, "", "")
    carried = {
        "arxiv": work.arxiv,
        "pmid": work.pmid,
        "type": "" if ris.TYPES[kind] == work.type else work.type or "none",
    }
    lines = [
        ("TY", kind),
        *(
            (tag, f"{one.organization}," if one.organization else inverted(one))
            for tag, names in (("AU", work.authors), ("ED", work.editors))
            for one in names
        ),
        *((tags[0], values[key]) for key, tags in ris.RIS_SOURCES.items()),
        ("PY", work.published[:4]),
        ("DA", work.published[5:] and "/".join([*work.published.split("-"), "", ""][:4])),
        ("SP", start),
        ("EP", end),
        ("SN", work.isbn) if ris.ISBN.fullmatch(work.isbn) else ("U1", work.isbn and f"isbn: {work.isbn}"),
        *(("KW", tag) for tag in work.tags),
        *(("U1", value and f"{name}: {value}") for name, value in carried.items()),
        *(("N1", value) if name == "note" else ("U2", f"{name}: {value}") for name, value in _extra(work).items()),
    ]
    return "".join(f"{tag}  - {printable(collapse(value))}\n" for tag, value in lines if value) + "ER  - \n"


def _csl(work: Work) -> dict[str, Any]:
    def person(name: Name) -> dict[str, str]:
        parts = {
            "literal": name.organization,
            "family": name.family,
            "given": name.given,
            "non-dropping-particle": name.particle,
            "suffix": name.suffix,
        }
        return {key: value for key, value in parts.items() if value}

    extra, key = _extra(work), work.key or work.id
    item: dict[str, Any] = {"id": key, "citation-key": key, "type": work.type or "document"}
    item |= {name: collapse(getattr(work, field)) for field, name in csl.SOURCES.items()}
    item |= {
        "title": item["title"] or work.id,
        "author": list(map(person, work.authors)),
        "editor": list(map(person, work.editors)),
    }
    item |= {
        "issued": work.published and {"date-parts": [list(map(int, work.published.split("-")))]},
        "keyword": _keywords(work),
    }
    item |= {name: extra.pop(name, "") for name in _CSL_EXTRAS}
    custom = {"arxiv": work.arxiv, "type": "" if work.type else "none"}
    custom |= {f"x-{name}" if name in custom else name: value for name, value in extra.items()}
    item["custom"] = {name: value for name, value in custom.items() if value}
    return {name: value for name, value in item.items() if value}
