"""Reading BibTeX and BibLaTeX."""

import logging
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)
from bibtexparser.model import Block, Entry, ParsingFailedBlock, String

from record.formats.citation import Citation, split_keywords, without_et_al
from record.formats.journals import JOURNAL_MACROS
from record.formats.texcodec import decode
from record.model.limits import ENTRY_BYTES
from record.text.plain import collapse, shorten

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The first name for each CSL type is the one written.
TYPES = {
    "article": "article-journal", "inproceedings": "paper-conference", "incollection": "chapter", "book": "book",
    "phdthesis": "thesis", "techreport": "report", "unpublished": "manuscript", "misc": "document",
    "online": "webpage", "patent": "patent", "software": "software", "dataset": "dataset", "periodical": "periodical",
    "conference": "paper-conference", "inbook": "chapter", "bookinbook": "chapter", "thesis": "thesis",
    "mastersthesis": "thesis", "report": "report", "manual": "report", "booklet": "pamphlet", "web": "webpage",
    "electronic": "webpage", "www": "webpage", "magazine": "article-magazine", "newspaper": "article-newspaper",
    "artwork": "graphic", "film": "motion_picture", "video": "motion_picture", "inreference": "entry-encyclopedia",
    **dict.fromkeys(("collection", "proceedings", "mvbook", "mvcollection", "mvproceedings", "reference"), "book"),
}  # fmt: skip
# For each field of a work, the BibTeX fields that may hold it, best first.
SOURCES = {
    "title": ("title",), "venue": ("journaltitle", "journal", "booktitle"), "volume": ("volume",),
    "publisher": ("publisher", "school", "institution"), "issue": ("number", "issue"), "pages": ("pages", "eid"),
    "abstract": ("abstract",), "isbn": ("isbn",), "url": ("url",), "doi": ("doi",), "arxiv": ("arxivid",),
    "pmid": ("pmid",), "type": ("csltype",),
}  # fmt: skip
VERBATIM = ("url", "doi", "eprint", "file", "biburl", "pdf", "local-url")
_NOT_INHERITED = (
    "crossref",
    "ids",
    "doi",
    "eprint",
    "abstract",
    "shorttitle",
    "sorttitle",
    "indextitle",
    "annotation",
)
_KEYLESS = re.compile(r"(?i)(@(?!string|comment|preamble)\w+\s*[{(])(?=\s*[\w-]+\s*=)")
_BLOCK_START = re.compile(r"@\w+\s*[{(]")
_BARE = re.compile(r"[^\s#{}\"=%,]+")
_MARKS = re.compile(r'\\.|\{|\}|"', re.S)
_JOINT = re.compile(r"\s*(?:%[^\n]*\s*)*(#\s*|\Z)")
# Chinese names parted by commas. A surname alone is one sign, or two before a given name, so those are left.
_WHOLE_NAMES = re.compile(
    r"(?=.*[\u4e00-\u9fff]{3}|(?:.*[,，;；]){2})[\u4e00-\u9fff]{2,4}(?:[,，;；] ?[\u4e00-\u9fff]{2,4})+"
)
_MOST_LEVELS = 20
_LONGEST_PARTICLE = 3


def bibtex_readers(files: dict[str, str]) -> Iterator[Callable[[], Citation]]:
    """A function for each entry, so that they can be shared among cores.

    Strings and parents may be in any of the files, and a file's own come first.
    """
    logging.getLogger("bibtexparser").disabled = True
    logging.getLogger("bibtexparser.splitter").disabled = True
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    blocks = {path: list(_blocks(text)) for path, text in files.items()}
    strings = {
        path: {one.key.lower(): one.value for one in held if isinstance(one, String)}
        for path, held in blocks.items()
    }
    entries = {
        path: {one.key.lower(): one for one in held if isinstance(one, Entry)}
        for path, held in blocks.items()
    }
    for path, held in blocks.items():
        reader = _Reader(
            ChainMap(strings[path], *strings.values()), ChainMap(entries[path], *entries.values())
        )
        for block in held:
            if isinstance(block, ParsingFailedBlock) or (
                isinstance(block, Entry) and block.entry_type.lower() != "xdata"
            ):
                yield partial(_citation, reader, path, block)


def _citation(reader: "_Reader", path: str, block: Block) -> Citation:
    citation = Citation(path, (block.start_line or 0) + 1)
    if not isinstance(block, Entry):
        citation.problem = (
            f"“{shorten(block.raw or '', 40)}” cannot be read; check its braces, quotes and commas"
        )
        return citation
    try:
        reader.read(block, citation)
    except ValueError as error:
        citation.problem = f"{block.key}: {error}"
    return citation.tidy()


def _blocks(text: str) -> Iterator[Block]:
    lines, depth = [], 0
    for line in text.split("\n"):
        depth = 0 if _BLOCK_START.match(line) else depth
        # A line that starts with % is a comment, unless it is within a value.
        lines.append("" if depth <= 1 and line.lstrip().startswith("%") else line)
        depth += lines[-1].count("{") - lines[-1].count("}")
    for block in parse_string(_KEYLESS.sub(r"\1,", "\n".join(lines)), parse_stack=[]).blocks:
        # A repeated key or field is the importer's to report.
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        yield block


class _Reader:
    def __init__(self, strings: Mapping[str, str], entries: Mapping[str, Entry]) -> None:
        self.strings, self.entries = strings, entries
        self._expanded: dict[str, str] = {}

    def read(self, entry: Entry, citation: Citation) -> None:
        kind, fields = entry.entry_type.lower(), citation.fields
        if kind == "set":
            raise ValueError("a @set only groups other entries, and is not a work")
        raw = self._fields(entry, citation, 0)

        def take(*names: str) -> str:
            for name in names:
                if raw.get(name, "").strip():
                    return _verbatim(raw.pop(name)) if name in VERBATIM else decode(raw.pop(name))
            return ""

        if (macro := raw.get("journal", "").strip("{} ")).startswith("\\") and macro[
            1:
        ] in JOURNAL_MACROS:
            raw["journal"] = JOURNAL_MACROS[macro[1:]]
        fields |= {key: take(*names) for key, names in SOURCES.items()}
        for key, subtitle in (("title", "subtitle"), ("venue", "booksubtitle")):
            fields[key] = ": ".join(filter(None, (fields[key], take(subtitle))))
        if kind in ("periodical", "proceedings", "book", "collection") and not fields["title"]:
            fields["title"], fields["venue"] = fields["venue"], ""
        fields |= {
            "key": entry.key,
            "type": fields["type"] or TYPES.get(kind, "document"),
            "tags": split_keywords(take("keywords")),
        }
        fields["type"] = "" if fields["type"] == "none" else fields["type"]
        if kind == "mastersthesis":
            raw.setdefault("type", "Master's thesis")
        archive = decode(raw.get("eprinttype") or raw.get("archiveprefix") or "").lower()
        is_preprint = archive == "arxiv" or (
            not archive
            and re.fullmatch(
                r"(?i)\W*(?:arxiv:)?(?:\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?\W*",
                raw.get("eprint", ""),
            )
        )
        if is_preprint or archive in ("pubmed", "pmid"):
            key = "arxiv" if is_preprint else "pmid"
            fields[key] = take("eprint") or fields[key]
            take("eprinttype", "archiveprefix")
        if decode(raw.get("howpublished", "")) == f"arXiv:{fields['arxiv']}":
            take("howpublished")
        for role in ("author", "editor"):
            typed = without_et_al(collapse(raw.pop(role, "")))
            names = (
                re.split("[,，;；] ?", typed)
                if _WHOLE_NAMES.fullmatch(typed)
                else split_multiple_persons_names(typed)
            )
            fields[f"{role}s"] = [_name(name, citation) for name in names if name != "others"]
            citation.keep(f"more-{role}s", "yes" * ("others" in names))
        year, month, day, date = take("year"), take("month"), take("day"), take("date")
        number = next(
            (index for index, name in enumerate(MONTHS, 1) if month.lower().startswith(name)), 0
        )
        number = number or (int(month) if re.fullmatch(r"0?[1-9]|1[0-2]", month) else 0)
        if year and number and not date and re.fullmatch(r"\d{4}", year):
            date = "-".join(filter(None, (year, str(number), day if day.isdigit() else "")))
        citation.keep("month", month if not number or not date else "")
        citation.set_date(date or year)
        for name in list(raw):
            citation.keep(name.removeprefix("x-"), take(name))

    def _fields(self, entry: Entry, citation: Citation, level: int) -> dict[str, str]:
        raw: dict[str, str] = {}
        for field in entry.fields:
            name = field.key.rpartition("\n")[2].strip().lower()
            if not re.fullmatch(r"[^\s,{}]+", name):
                raise ValueError(
                    f"“{shorten(field.key, 40)}” is not a field's name; check the commas and braces near it"
                )
            value = self._value(field.value, citation, 0)
            if raw.setdefault(name, value) != value and name == "keywords":
                raw[name] += f";{value}"
            elif raw[name] != value:
                citation.keep(f"second-{name}", decode(value))
                citation.guesses.append(
                    f"{name} is given twice; the first is used, and the second kept under `extra`"
                )
        for key in (
            f"{raw.get('crossref', '')},{raw.pop('xdata', '')}".split(",")[:_MOST_LEVELS]
            if level < 3
            else ()
        ):
            if parent := key.strip() and self.entries.get(key.strip().lower()):
                inherited = self._fields(parent, Citation("", 0), level + 1)
                if parent.entry_type.lower() != "xdata":
                    raw.pop("crossref", None)
                    for part in ("title", "subtitle"):
                        inherited.setdefault(f"book{part}", inherited.get(part, ""))
                        inherited.pop(part, None)
                    dated = ("date", "year", "month") if "date" in raw or "year" in raw else ()
                    inherited = {
                        name: value
                        for name, value in inherited.items()
                        if name not in (*_NOT_INHERITED, *dated)
                    }
                raw = inherited | raw
            elif key.strip():
                citation.guesses.append(
                    f"its crossref “{key.strip()}” is in none of the files, so nothing is inherited"
                )
        return raw

    def _value(self, source: str, citation: Citation, level: int) -> str:
        """Pieces joined by #, with strings put in."""
        pieces, at, source = [], 0, source.strip()
        while at < len(source):
            if bare := _BARE.match(source, at):
                pieces.append(self._string(bare[0], citation, level))
                end = bare.end()
            else:
                end = _closing(source, at)
                pieces.append(source[at + 1 : end - 1])
            joint = _JOINT.match(source, end)
            if not joint or end == at:
                raise ValueError(
                    f"“{shorten(source, 50)}” is not one value; a comma or a pair of braces is missing"
                )
            at = joint.end()
            if len(pieces) > 1 and sum(map(len, pieces)) > ENTRY_BYTES // 8:
                raise ValueError("its strings expand to more than a megabyte")
        return "".join(pieces)

    def _string(self, name: str, citation: Citation, level: int) -> str:
        key = name.lower()
        if key in self.strings and key not in self._expanded:
            if level > _MOST_LEVELS:
                raise ValueError(f"the @string {name} is defined by itself")
            self._expanded[key] = self._value(self.strings[key], citation, level + 1)
        if key not in self.strings and key[:3] not in MONTHS and not name[0].isdigit():
            citation.guesses.append(
                f"the @string {name} is in none of the files, so its name stands for it"
            )
        return self._expanded.get(key, name)


def _closing(source: str, start: int) -> int:
    """Just past the brace or quotation mark that closes the one at `start`; `start` if none does."""
    depth, quoted = 0, source[start] == '"'
    for mark in _MARKS.finditer(source, start + quoted) if source[start] in '{"' else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0] == ('"' if quoted else "}"):
            return mark.end()
    return start


def _verbatim(value: str) -> str:
    return re.sub(
        r"^\\url\{(.*)\}$", r"\1", re.sub(r"\{\\([_%&#])\}|\\([_%&#])", r"\1\2", value.strip())
    )


def _name(text: str, citation: Citation) -> dict[str, str]:
    if text.startswith("{") and _closing(text, 0) == len(text):
        return {"organization": decode(text)}
    if re.match(r"(?:family|given)\s*=", text):
        given = {key: decode(value) for key, value in re.findall(r"(\w+)\s*=\s*([^,]*)", text)}
        return {
            key: given.get("prefix" if key == "particle" else key, "")
            for key in ("family", "given", "particle", "suffix")
        }
    if re.sub(r"\{[^{}]*\}", "", text).count(",") > 2 or ";" in re.sub(r"\\.", "", text):
        citation.guesses.append(
            f"“{shorten(decode(text), 60)}” is kept as one name; in BibTeX, names are joined by `and`"
        )
        return {"organization": decode(text)}
    parts = parse_single_name_into_parts(text, strict=False)
    if len(parts.von) > _LONGEST_PARTICLE:
        return {"organization": decode(text)}
    names = {"family": parts.last, "given": parts.first, "particle": parts.von, "suffix": parts.jr}
    return {key: decode(" ".join(value)) for key, value in names.items() if value}
