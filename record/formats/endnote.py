"""Reading EndNote's tagged format and its XML.

Both hold the fields that EndNote also exports as RIS, so each item is given RIS's tags and read
as RIS.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from record.formats.citation import Citation
from record.formats.ris import ris_citation
from record.formats.tagged import TaggedItem, TaggedValue
from record.syntax.decoding import UnreadableError

# Two tagged lines in a row, one of which gives a type, a title or an author.
ENDNOTE_START = re.compile(r"(?m)^%[0TA] .*\n\s{0,9}%[A-Z\d] ")
XML_START = re.compile(r"\s*<(?:\?xml|xml|records)\b")
XML_OF_ENDNOTE = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?(?:<xml>\s*)?<records>\s*<record>")
_TAGGED_LINE = re.compile(r"[ \ufeff]*%(?P<tag>\S)(?:\s+(?P<value>.*))?")
_TYPE_TAG = "0"
_TITLE_TAG = "T"
# After an author, an editor, a keyword or an address, a line with no tag is another one.
_ONE_VALUE_A_LINE = frozenset("AEKU>")

# RIS's name for each of EndNote's types of reference.
_TYPES = {
    "journal article": "JOUR",
    "electronic article": "EJOUR",
    "magazine article": "MGZN",
    "newspaper article": "NEWS",
    "book": "BOOK",
    "edited book": "EDBOOK",
    "electronic book": "EBOOK",
    "book section": "CHAP",
    "electronic book section": "ECHAP",
    "conference paper": "CPAPER",
    "conference proceedings": "CONF",
    "thesis": "THES",
    "report": "RPRT",
    "government document": "RPRT",
    "unpublished work": "UNPB",
    "manuscript": "MANSCPT",
    "web page": "ELEC",
    "electronic source": "ELEC",
    "blog": "BLOG",
    "patent": "PAT",
    "computer program": "COMP",
    "dataset": "DATA",
    "artwork": "ART",
    "film or broadcast": "MPCT",
    "audiovisual material": "VIDEO",
    "encyclopedia": "ENCYC",
    "serial": "JFULL",
}
# For each tag, the tag of RIS or else a name for `extra`.
_TAGS = {
    "A": "AU", "B": "T2", "C": "CY", "D": "PY", "E": "ED", "F": "LB", "G": "LA",
    "H": "translated-author", "I": "PB", "J": "JF", "K": "KW", "L": "call-number", "M": "AN",
    "N": "IS", "O": "J2", "P": "SP", "Q": "translated-title", "R": "DO", "S": "T3", "T": "TI",
    "U": "UR", "V": "VL", "W": "database-provider", "X": "AB", "Y": "series-editor", "Z": "N1",
    "1": "custom-1", "2": "custom-2", "3": "custom-3", "4": "custom-4", "6": "volumes", "7": "ET",
    "8": "DA", "9": "type-of-work", "?": "subsidiary-author", "@": "SN", "!": "short-title",
    "#": "custom-5", "$": "custom-6", "]": "custom-7", "&": "section", "(": "original-publication",
    ")": "reprint-edition", "*": "reviewed-item", "+": "affiliation", "^": "caption", ">": "L1",
    "<": "research-notes", "[": "access-date", "=": "modified", "~": "database-name",
}  # fmt: skip
# The same for the elements of the XML, by their paths. Any other goes to `extra` under its name.
_ELEMENTS = {
    "contributors/authors/author": "AU",
    "contributors/secondary-authors/author": "ED",
    "contributors/tertiary-authors/author": "series-editor",
    "contributors/subsidiary-authors/author": "subsidiary-author",
    "contributors/translated-authors/author": "translated-author",
    "titles/title": "TI",
    "titles/secondary-title": "T2",
    "titles/tertiary-title": "T3",
    "titles/alt-title": "J2",
    "periodical/full-title": "JF",
    "dates/year": "PY",
    "dates/pub-dates/date": "DA",
    "keywords/keyword": "KW",
    "urls/related-urls/url": "UR",
    "urls/web-urls/url": "UR",
    "urls/pdf-urls/url": "L1",
    "pages": "SP",
    "volume": "VL",
    "number": "IS",
    "issue": "IS",
    "edition": "ET",
    "publisher": "PB",
    "pub-location": "CY",
    "isbn": "SN",
    "electronic-resource-num": "DO",
    "accession-num": "AN",
    "abstract": "AB",
    "label": "LB",
    "notes": "N1",
}
# These say only where the item was in EndNote's own library, or are read apart.
_PASSED_OVER = ("database", "source-app", "rec-number", "foreign-keys", "ref-type")
# EndNote's own elements lie no deeper than this within a record.
_DEEPEST_ELEMENT = 3


def read_endnote(path: str, text: str) -> Iterator[Citation]:
    for line, values in _tagged_records(text):
        item = TaggedItem(line, "", values)
        reference_type = item.take(_TYPE_TAG)
        item.unread = [TaggedValue(_TAGS.get(tag, tag), value) for tag, value in item.unread]
        yield _citation(path, item, reference_type)


def _tagged_records(text: str) -> list[tuple[int, list[TaggedValue]]]:
    """Each item's first line and its values. A blank line ends an item, except within a text."""
    records: list[tuple[int, list[TaggedValue]]] = []
    values: list[TaggedValue] = []
    follows_a_blank = False
    for number, line in enumerate(text.split("\n"), start=1):
        if match := _TAGGED_LINE.fullmatch(line.rstrip()):
            if not records or _starts_an_item(match["tag"], values, follows_a_blank):
                values = []
                records.append((number, values))
            values.append(TaggedValue(match["tag"], match["value"] or ""))
        elif line.strip() and values:
            tag, earlier = values[-1]
            if tag in _ONE_VALUE_A_LINE:
                values.append(TaggedValue(tag, line.strip()))
            else:
                values[-1] = TaggedValue(tag, f"{earlier} {line.strip()}")
        follows_a_blank = not line.strip()
    return records


def _starts_an_item(tag: str, earlier: list[TaggedValue], follows_a_blank: bool) -> bool:
    """An item has one type and one title, but publishers do not always put the type first."""
    earlier_tags = {value.tag for value in earlier}
    if tag in (_TYPE_TAG, _TITLE_TAG) and tag in earlier_tags:
        return True
    # In a file whose every line is followed by a blank one, the type alone starts an item.
    opens_with_its_type = earlier[0].tag == _TYPE_TAG
    return follows_a_blank and not opens_with_its_type


def read_endnote_xml(path: str, text: str) -> Iterator[Citation]:
    """Raises UnreadableError."""
    records = _xml_records(text)
    if not records:
        raise UnreadableError("this XML is not EndNote's; export the references as RIS or BibTeX")
    for line, record in records:
        type_element = record.find("ref-type")
        reference_type = "" if type_element is None else type_element.get("name", "")
        item = TaggedItem(line, "", list(_xml_values(record)))
        yield _citation(path, item, reference_type)


def _xml_records(text: str) -> list[tuple[int, Element]]:
    """Each record, with the line on which it starts."""
    if "<!ENTITY" in text:
        raise UnreadableError("this XML defines entities, which EndNote's never does")
    parser: XMLPullParser[Element] = XMLPullParser(["start"])
    records = []
    try:
        for number, line in enumerate(text.lstrip().split("\n"), start=1):
            parser.feed(line + "\n")
            for event in parser.read_events():
                element = event[-1]
                if isinstance(element, Element) and element.tag == "record":
                    records.append((number, element))
        parser.close()
    except ParseError as error:
        raise UnreadableError(f"the XML is damaged ({error}); export it again", number) from None
    return records


def _xml_values(parent: Element, above: tuple[str, ...] = ()) -> Iterator[TaggedValue]:
    for element in parent:
        if element.tag in _PASSED_OVER:
            continue
        names = (*above, element.tag)
        tag = _ELEMENTS.get("/".join(names))
        holds_only_text = all(child.tag == "style" for child in element)
        if tag or holds_only_text or len(names) == _DEEPEST_ELEMENT:
            yield TaggedValue(tag or element.tag, "".join(element.itertext()).strip())
        else:
            yield from _xml_values(element, names)


def _citation(path: str, item: TaggedItem, reference_type: str) -> Citation:
    item.opening_value = _TYPES.get(reference_type.strip().lower(), "GEN")
    item.unread = [value for value in item.unread if value.value]
    # The ACL Anthology gives the proceedings and their editors under the tags of a series.
    has_a_venue = any(value.tag in ("T2", "JF") for value in item.unread)
    if item.opening_value in ("CONF", "CPAPER") and not has_a_venue:
        of_the_venue = {"T3": "T2", "series-editor": "ED"}
        item.unread = [TaggedValue(of_the_venue.get(tag, tag), text) for tag, text in item.unread]
    for _, address in item.take_all("L1"):
        file = re.sub(r"^file://(?:localhost)?", "", address)
        item.unread.append(TaggedValue("L1", unquote(file)))
    # Tools that also write BibTeX put its key in the label. People put remarks there.
    label = item.take("LB")
    is_a_key = re.fullmatch(r"[^\W\d][\w:.-]*\d[\w:.-]*", label)
    item.unread.append(TaggedValue("ID" if is_a_key else "label", label))
    return ris_citation(path, item)
