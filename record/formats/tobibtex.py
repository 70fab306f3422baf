"""Writing a work as BibTeX or BibLaTeX."""

import re
from collections.abc import Callable
from functools import partial

from record.formats import bibtex
from record.formats.citation import extra_fields, joined_keywords
from record.formats.texcodec import encode
from record.model.entries import Work
from record.model.items import Name
from record.text.plain import collapse, printable

_ONLY_BIBLATEX = (
    "online",
    "patent",
    "software",
    "dataset",
    "periodical",
    "magazine",
    "newspaper",
    "artwork",
    "film",
)
_BIBLATEX_TYPES = {"phdthesis": "thesis", "techreport": "report"}
_READ_FIELDS = {
    *(name for names in bibtex.SOURCES.values() for name in names), "author", "editor", "year", "month", "day", "date",
    "subtitle", "booksubtitle", "keywords", "crossref", "xdata", "eprint", "eprinttype", "archiveprefix",
}  # fmt: skip
_PUBLISHERS = {
    "phdthesis": "school",
    "techreport": "institution",
    "thesis": "institution",
    "report": "institution",
}


def as_bibtex(work: Work, biblatex: bool = False) -> str:
    text, kind, extra = (
        partial(encode, ascii_letters=not biblatex),
        _kind(work, biblatex),
        extra_fields(work),
    )
    fields = {}
    for role, names in (("author", work.authors), ("editor", work.editors)):
        others = ["others"] if names and extra.pop(f"more-{role}s", "") else []
        fields[role] = " and ".join([*(_name(name, text) for name in names), *others])
    year, month, day = [*work.published.split("-"), "", ""][:3]
    fields |= {
        "title": text(work.title or work.id, keep_case=True),
        ("journaltitle" if biblatex else "journal") if kind == "article" else "booktitle": text(
            work.venue
        ),
        "volume": text(work.volume),
        "number": text(work.issue),
        "pages": text(work.pages).replace("--{}", "--"),
        _PUBLISHERS.get(kind, "publisher"): text(work.publisher),
        "year": "" if biblatex else year,
        "month": bibtex.MONTHS[int(month) - 1] if month and not biblatex else "",
        "date": work.published if biblatex or day else "",
        "doi": _verbatim(work.doi),
        "eprint": work.arxiv,
        "eprinttype" if biblatex else "archiveprefix": work.arxiv and "arXiv",
        "pmid": work.pmid,
        "isbn": text(work.isbn),
        "url": _verbatim(work.url),
        "abstract": text(work.abstract),
        "keywords": text(joined_keywords(work.tags)),
        "csltype": "" if bibtex.TYPES[kind] == work.type else work.type or "none",
    }
    # The classic styles print no eprint field.
    if kind == "misc" and work.arxiv and not biblatex:
        extra.setdefault("howpublished", f"arXiv:{work.arxiv}")
    for name, value in extra.items():
        if name in _READ_FIELDS or name[0].isdigit():
            fields[f"x-{name}"] = text(value)
        else:
            fields[name] = _verbatim(value) if name in bibtex.VERBATIM else text(value)
    lines = [
        f"  {name} = {value if name == 'month' else f'{{{value}}}'},\n"
        for name, value in fields.items()
        if value
    ]
    return f"@{kind}{{{work.key or work.id},\n{''.join(lines)}}}\n"


def _kind(work: Work, biblatex: bool) -> str:
    if work.type.startswith("article-"):
        return "article"
    kind = next((name for name, csl_type in bibtex.TYPES.items() if csl_type == work.type), "misc")
    return (
        _BIBLATEX_TYPES.get(kind, kind) if biblatex else "misc" if kind in _ONLY_BIBLATEX else kind
    )


def _name(name: Name, text: Callable[[str], str]) -> str:
    """Braces keep BibTeX from splitting what belongs together."""
    if name.organization:
        return f"{{{text(name.organization)}}}"
    family, given = text(name.family), text(name.given)
    if name.given and re.search(r"[\s,]|^[^\W\dA-Z]", name.family):
        family = f"{{{family}}}"
    if re.search(r"(?i),|\band\b", name.given):
        given = f"{{{given}}}"
    return ", ".join(
        filter(None, (f"{text(name.particle)} {family}".strip(), text(name.suffix), given))
    )


def _verbatim(value: str) -> str:
    """Unescaped, as styles expect of an address. Only what would end the field or start a command is changed."""
    harmless = {"{": "%7B", "}": "%7D", "^": "%5E", "\\": "%5C" if "://" in value else "/"}
    return printable(collapse(value)).translate(str.maketrans(harmless))
