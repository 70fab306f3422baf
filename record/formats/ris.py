"""Reading RIS, and PubMed's MEDLINE format."""

import re
from collections.abc import Iterator
from typing import Any

import rispy

from record.formats.citation import Citation, person_or_organisation

RIS_START = re.compile(r"^[ \ufeff]*TY {1,2}- ?", re.M | re.I)
MEDLINE_START = re.compile(r"^[ \ufeff]*PMID- ?", re.M)
ISBN = re.compile(r"(?:\d[- ]?){9,12}[\dX]")
# The first tag for each CSL type is the one written.
TYPES = {
    "JOUR": "article-journal", "CPAPER": "paper-conference", "CHAP": "chapter", "BOOK": "book", "THES": "thesis",
    "RPRT": "report", "UNPB": "manuscript", "GEN": "document", "ELEC": "webpage", "BLOG": "post-weblog",
    "PAT": "patent", "COMP": "software", "DATA": "dataset", "MGZN": "article-magazine", "NEWS": "article-newspaper",
    "ART": "graphic", "MPCT": "motion_picture", "ENCYC": "entry-encyclopedia", "CONF": "paper-conference",
    "EJOUR": "article-journal", "JFULL": "periodical", "EDBOOK": "book", "EBOOK": "book", "ECHAP": "chapter",
    "WEB": "webpage", "MANSCPT": "manuscript", "VIDEO": "motion_picture", "INPR": "article-journal",
}  # fmt: skip
# For each field of a work, the tags that may hold it, best first.
RIS_SOURCES = {
    "key": ("ID",), "title": ("TI", "T1", "CT"), "venue": ("T2", "JF", "JO", "BT", "JA", "J2"), "publisher": ("PB",),
    "volume": ("VL",), "issue": ("IS",), "abstract": ("AB", "N2"), "doi": ("DO", "DI"), "url": ("UR",),
}  # fmt: skip
_MEDLINE_SOURCES = {
    "pmid": ("PMID",), "title": ("TI", "BTI"), "venue": ("JT", "TA", "BTI"), "publisher": ("PB",), "volume": ("VI",),
    "issue": ("IP",), "pages": ("PG",), "abstract": ("AB",), "isbn": ("ISBN",),
}  # fmt: skip
_RIS_NAMES = {
    "N1": "note",
    "SN": "issn",
    "CY": "address",
    "LA": "language",
    "ET": "edition",
    "T3": "series",
    "L1": "file",
}
_MEDLINE_NAMES = {
    "IS": "issn",
    "LA": "language",
    "MH": "mesh",
    "PT": "publication-type",
    "AD": "affiliation",
}
_TAG_LINE = re.compile(
    r"[ \ufeff]{0,2}([A-Z][A-Z0-9]{1,3}(?= {0,2}-)|[a-z][a-z0-9](?=  -)) {0,2}-(?: (.*)|(?<= -)(.*))?"
)


class _Tags(rispy.RisParser):  # type: ignore[misc]
    """Keeps every tag under its own name, with all its values in order."""

    def __init__(self, start: str) -> None:
        super().__init__(mapping={start: start})
        self.START_TAG = start

    def parse_line(self, line: str) -> tuple[str | None, str]:
        match = _TAG_LINE.fullmatch(line.rstrip())
        return (
            (match[1].upper(), (match[2] or match[3] or "").strip())
            if match
            else (None, line.strip())
        )

    def _add_tag(
        self, record: dict[str, Any], tag: str, content: str, extend_multiline: bool = False
    ) -> None:
        pairs = record.setdefault("pairs", [])
        if extend_multiline and pairs and tag not in ("KW", "UR"):
            pairs[-1][1].append(content)
        elif content:
            pairs.append((tag or "N1", [content]))


class _Item:
    def __init__(self, pairs: list[tuple[str, str]]) -> None:
        self.pairs = pairs

    def first(self, *tags: str) -> str:
        """Takes the first value of the first of these tags that has one."""
        index = next(
            (index for tag in tags for index, pair in enumerate(self.pairs) if pair[0] == tag), None
        )
        return "" if index is None else self.pairs.pop(index)[1]

    def every(self, *tags: str) -> list[tuple[str, str]]:
        taken = [pair for pair in self.pairs if pair[0] in tags]
        self.pairs = [pair for pair in self.pairs if pair[0] not in tags]
        return taken


def read_ris(path: str, text: str) -> Iterator[Citation]:
    for line, kind, item in _items(text, RIS_START, "TY"):
        citation = Citation(path, line)
        fields, kind = citation.fields, kind.upper()
        fields |= {key: item.first(*tags) for key, tags in RIS_SOURCES.items()}
        fields["type"] = TYPES.get(kind, "document")
        if kind == "BOOK" and not fields["title"]:
            fields["title"], fields["venue"] = fields["venue"], ""
        fields["authors"] = [person_or_organisation(name) for _, name in item.every("AU", "A1")]
        fields["editors"] = [person_or_organisation(name) for _, name in item.every("ED", "A2")]
        fields["pages"] = "–".join(
            filter(None, (item.first("SP"), item.first("EP")))
        ) or item.first("C7")
        fields["tags"] = [tag for _, tag in item.every("KW")]
        for _, number in item.every("SN"):
            if ISBN.fullmatch(number.removesuffix(" (ISBN)")) and "isbn" not in fields:
                fields["isbn"] = number.removesuffix(" (ISBN)")
            else:
                citation.keep("issn", number)
        year, date = item.first("PY", "Y1"), item.first("DA")
        # Web of Science gives "SEP 22" beside the year.
        date = (
            f"{date} {year[:4]}"
            if re.fullmatch(r"[A-Za-z]{3,9}(?: \d\d?)?", date) and year
            else date
        )
        if year and year[:4] not in date:
            citation.keep("da", date)
            date = year
        slashed = re.fullmatch(r"(\d{4})/(\d\d?)?/(\d\d?)?(?:/.*)?", date)
        citation.set_date("-".join(filter(None, slashed.groups())) if slashed else date)
        for tag, value in item.pairs:
            name, colon, carried = value.partition(": ")
            if tag == "U1" and colon and name in ("arxiv", "pmid", "isbn", "type"):
                fields[name] = carried if carried != "none" else ""
            elif tag == "U2" and colon:
                citation.keep(name, carried)
            else:
                citation.keep(_RIS_NAMES.get(tag, tag), value)
        yield citation.tidy()


def read_medline(path: str, text: str) -> Iterator[Citation]:
    for line, pmid, item in _items(text, MEDLINE_START, "PMID"):
        citation = Citation(path, line)
        item.pairs.append(("PMID", pmid))
        tags, fields = {tag for tag, _ in item.pairs}, citation.fields
        fields |= {key: item.first(*sources) for key, sources in _MEDLINE_SOURCES.items()}
        fields["title"] = re.sub(r"(?<!\.)\.$", "", fields["title"])
        fields["type"] = (
            "article-journal" if "BTI" not in tags else "chapter" if "TI" in tags else "book"
        )
        for key, full, short, group in (
            ("authors", "FAU", "AU", "CN"),
            ("editors", "FED", "ED", ""),
        ):
            named = [
                pair
                for pair in item.every(full, short, group)
                if pair[0] != short or full not in tags
            ]
            fields[key] = [
                {"organization": name} if tag == group else person_or_organisation(name)
                for tag, name in named
            ]
        for _, value in item.every("LID", "AID"):
            if value.endswith("[doi]"):
                fields["doi"] = value.removesuffix("[doi]")
            else:
                citation.keep("article-id", value)
        fields["tags"] = [tag.lstrip("*") for _, tag in item.every("OT")]
        date = item.first("DP")
        spelled = re.fullmatch(r"(\d{4}) ([A-Za-z]{3})(?: (\d\d?))?", date)
        citation.set_date(" ".join(filter(None, reversed(spelled.groups()))) if spelled else date)
        for tag, value in item.pairs:
            citation.keep(_MEDLINE_NAMES.get(tag, tag), value)
        yield citation.tidy()


def _items(text: str, start: re.Pattern[str], tag: str) -> Iterator[tuple[int, str, _Item]]:
    """Each record is parsed alone, so that one without its end does not swallow the next."""
    parser, marks = _Tags(tag), list(start.finditer(text))
    line = at = 0
    for mark, end in zip(marks, [*(one.start() for one in marks[1:]), len(text)], strict=True):
        line, at = line + text.count("\n", at, mark.start()), mark.start()
        record = parser.parse(f"{tag}  - {text[mark.end() : end]}\nER  - ")[0]
        yield (
            line + 1,
            record[tag],
            _Item([(name, " ".join(lines).strip()) for name, lines in record.get("pairs", ())]),
        )
