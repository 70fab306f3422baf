"""Works as BibTeX, BibLaTeX, RIS or CSL-JSON.

What a format has no place for travels in its free fields, so that importing an export gives the same works.
"""

import json
import re
from typing import Any

from record.formats import csl, ris
from record.formats.citation import extra_fields, inverted, joined_keywords
from record.formats.tobibtex import as_bibtex
from record.formats.versions import as_cited
from record.model.entries import Work
from record.model.items import Name
from record.text.plain import collapse, printable

_CSL_EXTRAS = (
    "note",
    "language",
    "edition",
    "source",
    "genre",
    "number",
    "publisher-place",
    "collection-title",
)


def write_bibliography(works: list[Work], form: str) -> str:
    works = list(map(as_cited, works))
    if form in ("csl-json", "json"):
        return json.dumps([_csl(work) for work in works], indent=2, ensure_ascii=False) + "\n"
    return "\n".join(
        _ris(work) if form == "ris" else as_bibtex(work, form == "biblatex") for work in works
    )


def _ris(work: Work) -> str:
    kind = next((tag for tag, csl_type in ris.TYPES.items() if csl_type == work.type), "GEN")
    values = work.__dict__ | {"key": work.key or work.id, "title": work.title or work.id}
    start, _, end = (
        work.pages.partition("–") if re.fullmatch(r"\w+–\w+", work.pages) else (work.pages, "", "")
    )
    carried = {
        "arxiv": work.arxiv,
        "pmid": work.pmid,
        "type": "" if ris.TYPES[kind] == work.type else work.type or "none",
    }
    lines = [
        ("TY", kind),
        *(
            (tag, f"{one.organization}," if one.organization else inverted(dict(one)))
            for tag, names in (("AU", work.authors), ("ED", work.editors))
            for one in names
        ),
        *((tags[0], values[key]) for key, tags in ris.RIS_SOURCES.items()),
        ("PY", work.published[:4]),
        ("DA", work.published[5:] and "/".join([*work.published.split("-"), "", ""][:4])),
        ("SP", start),
        ("EP", end),
        ("SN", work.isbn)
        if ris.ISBN.fullmatch(work.isbn)
        else ("U1", work.isbn and f"isbn: {work.isbn}"),
        *(("KW", tag) for tag in work.tags),
        *(("U1", value and f"{name}: {value}") for name, value in carried.items()),
        *(
            ("N1", value) if name == "note" else ("U2", f"{name}: {value}")
            for name, value in extra_fields(work).items()
        ),
    ]
    return (
        "".join(f"{tag}  - {printable(collapse(value))}\n" for tag, value in lines if value)
        + "ER  - \n"
    )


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

    extra, key = extra_fields(work), work.key or work.id
    item: dict[str, Any] = {"id": key, "citation-key": key, "type": work.type or "document"}
    item |= {name: collapse(getattr(work, field)) for field, name in csl.SOURCES.items()}
    item |= {
        "title": item["title"] or work.id,
        "author": list(map(person, work.authors)),
        "editor": list(map(person, work.editors)),
    }
    item |= {
        "issued": work.published and {"date-parts": [list(map(int, work.published.split("-")))]},
        "keyword": joined_keywords(work.tags),
    }
    item |= {name: extra.pop(name, "") for name in _CSL_EXTRAS}
    custom = {"arxiv": work.arxiv, "type": "" if work.type else "none"}
    custom |= {f"x-{name}" if name in custom else name: value for name, value in extra.items()}
    item["custom"] = {name: value for name, value in custom.items() if value}
    return {name: value for name, value in item.items() if value}
