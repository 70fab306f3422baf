"""Writing a work as an entry of BibTeX or BibLaTeX."""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain

from record.formats.bibtex_vocabulary import MONTHS, SOURCES, TYPES, VERBATIM
from record.formats.citation import carried_type, extra_fields, joined_keywords
from record.formats.texcodec import encode
from record.model.entries import Work
from record.model.items import Name
from record.text.plain import collapse, join_filled, printable

# Types of entry that the classic styles do not know.
_ONLY_IN_BIBLATEX = (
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
_RENAMED_IN_BIBLATEX = {"phdthesis": "thesis", "techreport": "report"}
# The types of entry that have their own name for the publisher.
_PUBLISHER_FIELDS = {
    "phdthesis": "school",
    "techreport": "institution",
    "thesis": "institution",
    "report": "institution",
}
# The fields that the reader gives a meaning, and that a value under `extra` must therefore avoid.
_RESERVED_FIELDS = {
    *chain.from_iterable(SOURCES.values()),
    "author",
    "editor",
    "year",
    "month",
    "day",
    "date",
    "subtitle",
    "booksubtitle",
    "keywords",
    "crossref",
    "xdata",
    "eprint",
    "eprinttype",
    "archiveprefix",
}

# Turns text into TeX.
_Encoder = Callable[[str], str]


def as_bibtex(work: Work, biblatex: bool = False) -> str:
    entry_type = _entry_type(work, biblatex)
    lines = [f"@{entry_type}{{{work.key or work.id},"]
    for name, value in _fields(work, entry_type, biblatex).items():
        if not value:
            continue
        if name == "month":
            # A month is the name of a @string, which each style spells in its own way.
            lines.append(f"  month = {value},")
        else:
            lines.append(f"  {name} = {{{value}}},")
    lines.append("}\n")
    return "\n".join(lines)


def _entry_type(work: Work, biblatex: bool) -> str:
    if work.type.startswith("article-"):
        return "article"
    fitting = (name for name, csl_type in TYPES.items() if csl_type == work.type)
    entry_type = next(fitting, "misc")
    if biblatex:
        return _RENAMED_IN_BIBLATEX.get(entry_type, entry_type)
    if entry_type in _ONLY_IN_BIBLATEX:
        return "misc"
    return entry_type


def _fields(work: Work, entry_type: str, biblatex: bool) -> dict[str, str]:
    """Each field as TeX, in the order in which they are written. Some are empty."""
    tex = partial(encode, ascii_letters=not biblatex)
    extra = extra_fields(work)
    archive_field = "eprinttype" if biblatex else "archiveprefix"
    fields = {
        "author": _names(work.authors, "more-authors", extra, tex),
        "editor": _names(work.editors, "more-editors", extra, tex),
        "title": tex(work.title or work.id, keep_case=True),
        _venue_field(entry_type, biblatex): tex(work.venue),
        "volume": tex(work.volume),
        "number": tex(work.issue),
        # Styles look for a bare -- to tell a range from a single page.
        "pages": tex(work.pages).replace("--{}", "--"),
        _PUBLISHER_FIELDS.get(entry_type, "publisher"): tex(work.publisher),
        **_date_fields(work.published, biblatex),
        "doi": _verbatim(work.doi),
        "eprint": work.arxiv,
        archive_field: "arXiv" if work.arxiv else "",
        "pmid": work.pmid,
        "isbn": tex(work.isbn),
        "url": _verbatim(work.url),
        "abstract": tex(work.abstract),
        "keywords": tex(joined_keywords(work.tags)),
        "csltype": carried_type(work, implied=TYPES[entry_type]),
    }
    # The classic styles print no eprint field.
    if entry_type == "misc" and work.arxiv and not biblatex:
        extra.setdefault("howpublished", f"arXiv:{work.arxiv}")
    for name, value in extra.items():
        if name in _RESERVED_FIELDS or name[0].isdigit():
            fields[f"x-{name}"] = tex(value)
        elif name in VERBATIM:
            fields[name] = _verbatim(value)
        else:
            fields[name] = tex(value)
    return fields


def _venue_field(entry_type: str, biblatex: bool) -> str:
    if entry_type != "article":
        return "booktitle"
    return "journaltitle" if biblatex else "journal"


def _date_fields(published: str, biblatex: bool) -> dict[str, str]:
    if biblatex:
        return {"date": published}
    year, _, rest = published.partition("-")
    month, _, day = rest.partition("-")
    fields = {"year": year}
    if month:
        fields["month"] = MONTHS[int(month) - 1]
    # BibTeX has no field for the day, so the whole date goes along for importing.
    if day:
        fields["date"] = published
    return fields


def _names(names: tuple[Name, ...], more_key: str, extra: dict[str, str], tex: _Encoder) -> str:
    """If `extra` says under `more_key` that the list is cut short, that becomes `and others`."""
    written = [_name(name, tex) for name in names]
    if names and extra.pop(more_key, ""):
        written.append("others")
    return " and ".join(written)


def _name(name: Name, tex: _Encoder) -> str:
    """Braces keep BibTeX from splitting what belongs together."""
    if name.organization:
        return f"{{{tex(name.organization)}}}"
    family = tex(name.family)
    # Several words, or one in lower case, would be read as a particle or a given name.
    if name.given and re.search(r"[\s,]|^[^\W\dA-Z]", name.family):
        family = f"{{{family}}}"
    given = tex(name.given)
    if re.search(r"(?i),|\band\b", name.given):
        given = f"{{{given}}}"
    surname = f"{tex(name.particle)} {family}".strip()
    return join_filled(", ", surname, tex(name.suffix), given)


def _verbatim(value: str) -> str:
    """An address or a path, unescaped as styles expect it.

    Only what would end the field or start a command is changed.
    """
    backslash = "%5C" if "://" in value else "/"
    replacements = str.maketrans({"{": "%7B", "}": "%7D", "^": "%5E", "\\": backslash})
    return printable(collapse(value)).translate(replacements)
