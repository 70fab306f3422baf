"""Reading the entries of BibTeX and BibLaTeX as citations."""

import logging
import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from functools import partial

from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)
from bibtexparser.model import Block, Entry, ParsingFailedBlock, String

from record.formats.bibtex_syntax import Library, blocks_in, end_of_group
from record.formats.bibtex_vocabulary import (
    JOURNAL_MACROS,
    MONTHS,
    RARER_TYPES,
    SOURCES,
    TYPES,
    VERBATIM,
)
from record.formats.citation import NO_TYPE, Citation, split_keywords
from record.formats.names import NameParts, with_and_others
from record.formats.texcodec import decode, in_text_mode
from record.text.plain import collapse, join_filled, shorten

# Types of entry that may give their own title as a `booktitle` or `journal`.
_WHOLE_VOLUMES = ("periodical", "proceedings", "book", "collection")
_ARXIV_ID = re.compile(r"(?i)\W*(?:arxiv:)?(?:\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?\W*")
# Whole Chinese names with commas between them. One comma between short names is left alone, since
# it may part a surname of one or two characters from a given name.
_CHINESE_NAMES = re.compile(
    r"(?=.*[\u4e00-\u9fff]{3}|(?:.*[,，;；]){2})"
    r"[\u4e00-\u9fff]{2,4}(?:[,，;；] ?[\u4e00-\u9fff]{2,4})+"
)
# A name with more words in lower case than this is taken for an organisation's.
_LONGEST_PARTICLE = 3


def bibtex_readers(files: dict[str, str]) -> Iterator[Callable[[], Citation]]:
    """A function that reads each entry, so that the entries can be shared among processes.

    `files` has the text of each path. An entry's @strings and parents may be in any of the files,
    and those of its own file come first.
    """
    _silence_libraries()
    blocks = {path: list(blocks_in(text)) for path, text in files.items()}
    strings = {path: _strings_among(blocks[path]) for path in files}
    entries = {path: _entries_among(blocks[path]) for path in files}
    for path in files:
        library = Library(
            strings=ChainMap(strings[path], *strings.values()),
            entries=ChainMap(entries[path], *entries.values()),
        )
        for block in blocks[path]:
            if _may_be_a_work(block):
                yield partial(_citation, library, path, block)


def _silence_libraries() -> None:
    """What they would log is reported as the problem of a citation."""
    logging.getLogger("bibtexparser").disabled = True
    logging.getLogger("bibtexparser.splitter").disabled = True
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)


def _strings_among(blocks: list[Block]) -> dict[str, str]:
    return {block.key.lower(): block.value for block in blocks if isinstance(block, String)}


def _entries_among(blocks: list[Block]) -> dict[str, Entry]:
    return {block.key.lower(): block for block in blocks if isinstance(block, Entry)}


def _may_be_a_work(block: Block) -> bool:
    if isinstance(block, Entry):
        # An @xdata only holds fields for other entries.
        return block.entry_type.lower() != "xdata"
    return isinstance(block, ParsingFailedBlock)


def _citation(library: Library, path: str, block: Block) -> Citation:
    citation = Citation(path, line=(block.start_line or 0) + 1)
    if not isinstance(block, Entry):
        start = shorten(block.raw or "", 40)
        citation.problem = f"“{start}” cannot be read; check its braces, quotes and commas"
        return citation
    try:
        _read_entry(library, block, citation)
    except ValueError as error:
        citation.problem = f"{block.key}: {error}"
    return citation.tidy()


class _UnreadFields(dict[str, str]):
    """The fields of an entry, as TeX, that have yet to be given a place in the citation."""

    def take(self, *names: str) -> str:
        """Removes the first of these fields that is filled, and gives it as text."""
        for name in names:
            if self.get(name, "").strip():
                value = self.pop(name)
                return _verbatim(value) if name in VERBATIM else decode(value)
        return ""


def _read_entry(library: Library, entry: Entry, citation: Citation) -> None:
    entry_type = entry.entry_type.lower()
    if entry_type == "set":
        raise ValueError("a @set only groups other entries, and is not a work")
    typed = library.fields_of(entry, citation)
    unread = _UnreadFields({name: in_text_mode(value) for name, value in typed.items()})
    _spell_out_journal(unread)
    for key, names in SOURCES.items():
        citation.fields[key] = unread.take(*names)
    citation.fields["key"] = entry.key
    citation.fields["other_keys"] = re.findall(r"[^\s,{}]+", unread.pop("ids", ""))
    citation.fields["tags"] = split_keywords(unread.take("keywords"))
    _complete_titles(entry_type, unread, citation)
    _complete_type(entry_type, unread, citation)
    _read_eprint(unread, citation)
    _read_names("author", unread, citation)
    _read_names("editor", unread, citation)
    _read_date(unread, citation)
    for name in list(unread):
        # The writer puts x- before a name under `extra` that would otherwise be misread.
        citation.add_extra(name.removeprefix("x-"), unread.take(name))


def _spell_out_journal(unread: _UnreadFields) -> None:
    journal = unread.get("journal", "").strip("{} ")
    if journal.startswith("\\") and journal[1:] in JOURNAL_MACROS:
        unread["journal"] = JOURNAL_MACROS[journal[1:]]


def _complete_titles(entry_type: str, unread: _UnreadFields, citation: Citation) -> None:
    fields = citation.fields
    fields["title"] = join_filled(": ", fields["title"], unread.take("subtitle"))
    fields["venue"] = join_filled(": ", fields["venue"], unread.take("booksubtitle"))
    fields["venue"] = join_filled(": ", fields["venue"], unread.take("journalsubtitle"))
    if not fields["venue"] and entry_type not in _WHOLE_VOLUMES:
        # These also stay under `extra`, since a style prints each in a place of its own.
        stand_ins = [unread.get(name, "") for name in ("maintitle", "eventtitle", "shortjournal")]
        fields["venue"] = decode(next(filter(None, stand_ins), ""))
    if entry_type in _WHOLE_VOLUMES and not fields["title"]:
        fields["title"] = fields["venue"]
        fields["venue"] = ""


def _complete_type(entry_type: str, unread: _UnreadFields, citation: Citation) -> None:
    """The `csltype` that an export of ours may hold comes before the type of the entry."""
    fields = citation.fields
    if fields["type"] == NO_TYPE:
        fields["type"] = ""
    elif not fields["type"]:
        fields["type"] = TYPES.get(entry_type) or RARER_TYPES.get(entry_type, "document")
    if entry_type == "mastersthesis":
        unread.setdefault("type", "Master's thesis")


def _read_eprint(unread: _UnreadFields, citation: Citation) -> None:
    fields = citation.fields
    if key := _field_for_eprint(unread):
        fields[key] = unread.take("eprint") or fields[key]
        unread.take("eprinttype", "archiveprefix")
    # The writer adds this for the classic styles, and it says nothing more.
    if decode(unread.get("howpublished", "")) == f"arXiv:{fields['arxiv']}":
        unread.take("howpublished")


def _field_for_eprint(unread: _UnreadFields) -> str | None:
    """The field of a work that the entry's `eprint` belongs in, if there is one."""
    archive = decode(unread.get("eprinttype") or unread.get("archiveprefix") or "").lower()
    if archive == "arxiv":
        return "arxiv"
    if archive in ("pubmed", "pmid"):
        return "pmid"
    if not archive and _ARXIV_ID.fullmatch(unread.get("eprint", "")):
        return "arxiv"
    return None


def _read_names(role: str, unread: _UnreadFields, citation: Citation) -> None:
    typed = with_and_others(collapse(unread.pop(role, "")))
    if _CHINESE_NAMES.fullmatch(typed):
        names = re.split("[,，;；] ?", typed)
    else:
        names = split_multiple_persons_names(typed)
    citation.fields[f"{role}s"] = [_name(name, citation) for name in names if name != "others"]
    if "others" in names:
        citation.add_extra(f"more-{role}s", "yes")


def _read_date(unread: _UnreadFields, citation: Citation) -> None:
    year = unread.take("year")
    month = unread.take("month")
    day = unread.take("day")
    date = unread.take("date")
    month_number = _month_number(month)
    if not date and month_number and re.fullmatch(r"\d{4}", year):
        date = f"{year}-{month_number}"
        if day.isdigit():
            date += f"-{day}"
    if not date or not month_number:
        citation.add_extra("month", month)
    citation.set_date(date or year)
    if original := decode(unread.get("origdate") or unread.get("origyear", "")):
        citation.guesses.append(
            f"it is dated by this edition; correct `published` if its ideas date from {original}"
        )


def _month_number(month: str) -> int | None:
    if month.lower()[:3] in MONTHS:
        return MONTHS.index(month.lower()[:3]) + 1
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        return int(month)
    return None


def _verbatim(value: str) -> str:
    """An address or a path, without the escapes and the \\url{} that some tools add."""
    unescaped = re.sub(r"\{\\([_%&#])\}|\\([_%&#])", r"\1\2", value.strip())
    return re.sub(r"^\\url\{(.*)\}$", r"\1", unescaped)


def _name(text: str, citation: Citation) -> NameParts:
    is_wholly_braced = text.startswith("{") and end_of_group(text, 0) == len(text)
    if is_wholly_braced:
        return {"organization": decode(text)}
    if re.match(r"(?:family|given)\s*=", text):
        return _labelled_name(text)
    if _looks_like_several_names(text):
        shown = shorten(decode(text), 60)
        citation.guesses.append(
            f"“{shown}” is kept as one name; in BibTeX, names are joined by `and`"
        )
        return {"organization": decode(text)}
    name = parse_single_name_into_parts(text, strict=False)
    if len(name.von) > _LONGEST_PARTICLE:
        return {"organization": decode(text)}
    parts = {"family": name.last, "given": name.first, "particle": name.von, "suffix": name.jr}
    return {part: decode(" ".join(words)) for part, words in parts.items() if words}


def _labelled_name(text: str) -> NameParts:
    """A name in BibLaTeX's extended form, such as `family=Torre, prefix=de la, given=Bo`."""
    parts = {label: decode(value) for label, value in re.findall(r"(\w+)\s*=\s*([^,]*)", text)}
    return {
        "family": parts.get("family", ""),
        "given": parts.get("given", ""),
        "particle": parts.get("prefix", ""),
        "suffix": parts.get("suffix", ""),
    }


def _looks_like_several_names(text: str) -> bool:
    """One name has at most two commas outside braces, and no semicolon."""
    outside_braces = re.sub(r"\{[^{}]*\}", "", text)
    without_escapes = re.sub(r"\\.", "", text)
    return outside_braces.count(",") > 2 or ";" in without_escapes
