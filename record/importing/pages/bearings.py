"""Finding the passages of a note that speak of rows. Each row's passages become a bearing."""

import re
from collections.abc import Iterator

# "row 12", "ROW-12" or "rows 3, 4 and 7", but not "row 1.5" or "row 2 of the table".
_ROW_MENTION = re.compile(
    r"(?i)\brows?[ -](?P<numbers>\d{1,6}(?:(?:, ?| and |, and | & )\d{1,6})*)"
    r"(?!\w|[.,]\d| of (?:the )?table)"
)
_HEADING_ON_BEARINGS = re.compile(r"(?i)bearing|\bmap\b")
_BOLD_START = re.compile(r"(\*\*|__)(?P<label>(?:(?!\1).)+)\1[.:]?", re.S)
# A paragraph that opens with its own topic, as in "For practice: nothing."
_LABELLED = re.compile(r"\*\*|__|[*_]?[A-Z]\w*(?: \w+){0,3}[*_]?:[*_]? ")
_LIST_OR_QUOTATION = re.compile(r"[-*+] |\d+[.)] |>|\||\$\$")
# "(C1)" or "(C1, C3)". After a link or an id, they may be another note's.
_CLAIMS_IN_BRACKETS = re.compile(
    r"(?P<other>(?:\)|[A-Z]-\w+)(?:['’]s)? ?)?\((?P<claims>C\d+(?:(?:[,;] ?| and )C\d+)*)[),;]"
)
_BEFORE_A_LIST_ITEM = re.compile(r"\n(?=[-*+] )")
_LIST_OR_HEADING_MARKER = re.compile(r"^[-*+#]+ ")
# What may stand before a row's name in a passage that still opens with it.
_LEAD_IN = re.compile(r"(?i)^[*_> ]*(?:map )?")


def passages_by_row(sections: dict[str, list[str]]) -> dict[int, list[str]]:
    """The passages on each row, by its number. `sections` has the blocks under each heading."""
    by_row: dict[int, list[str]] = {}
    for heading, blocks in sections.items():
        for mention, passage in _mentions_in_section(heading, blocks):
            for number in re.findall(r"\d+", mention["numbers"]):
                passages = by_row.setdefault(int(number), [])
                # An item of a list is already there if the paragraph above it is.
                if not any(passage in earlier for earlier in passages):
                    passages.append(passage)
    return by_row


def claims_named(passage: str) -> list[str]:
    """The ids of the note's own claims that a passage gives in brackets."""
    names = []
    for brackets in _CLAIMS_IN_BRACKETS.finditer(passage):
        if not brackets["other"]:
            names += re.findall(r"C\d+", brackets["claims"])
    return list(dict.fromkeys(names))


def _mentions_in_section(heading: str, blocks: list[str]) -> Iterator[tuple[re.Match[str], str]]:
    """Each mention of rows that counts, with the passage that is about those rows.

    A heading that names a row makes its whole section the passage. Under a heading on bearings
    any mention counts. Elsewhere only one that opens its passage does.
    """
    for mention in _ROW_MENTION.finditer(heading):
        yield mention, "\n\n".join(blocks) or heading

    is_on_bearings = _HEADING_ON_BEARINGS.search(heading)
    for searched, passage in _passages(blocks):
        if is_on_bearings:
            for mention in _ROW_MENTION.finditer(searched):
                yield mention, passage
        elif opening := _ROW_MENTION.match(_LEAD_IN.sub("", searched)):
            yield opening, passage


def _passages(blocks: list[str]) -> Iterator[tuple[str, str]]:
    """Each item of a list, and each other block with those that carry it on.

    With each comes its first part, in which its rows are sought.
    """
    # The text under a row's subheading is about that row, whatever others it mentions.
    end_of_subheading = 0
    for position, block in enumerate(blocks):
        if position < end_of_subheading:
            continue
        if _LIST_OR_QUOTATION.match(block):
            for item in _BEFORE_A_LIST_ITEM.split(block):
                text = _LIST_OR_HEADING_MARKER.sub("", item)
                yield text, text
            continue
        sequel = _sequel(block, blocks[position + 1 :])
        if _is_row_subheading(block):
            end_of_subheading = position + 1 + len(sequel)
        text = _LIST_OR_HEADING_MARKER.sub("", block)
        yield text, "\n\n".join([text, *sequel])


def _sequel(block: str, later_blocks: list[str]) -> list[str]:
    """The blocks that carry on from a heading or paragraph.

    A heading runs to the next. A label that names a row runs to the next label. Any other
    paragraph has only the lists and quotations beneath it, and what its closing colon announces.
    """
    label = _BOLD_START.match(block)
    is_heading = block.startswith("#")
    has_row_label = label is not None and _ROW_MENTION.search(label[0]) is not None
    sequel = []
    previous = block
    for later in later_blocks:
        if later.startswith("#") or _opens_with_a_row(later):
            break
        is_announced = previous.endswith(":") and not _BOLD_START.match(later)
        is_same_topic = is_heading or (has_row_label and not _LABELLED.match(later))
        if not (is_same_topic or is_announced or _LIST_OR_QUOTATION.match(later)):
            break
        sequel.append(later)
        previous = later
    return sequel


def _opens_with_a_row(block: str) -> bool:
    """The first item of a list may do so too."""
    text = _LIST_OR_HEADING_MARKER.sub("", block)
    label = _BOLD_START.match(text)
    if label and _ROW_MENTION.search(label[0]):
        return True
    return bool(_ROW_MENTION.match(_LEAD_IN.sub("", text)))


def _is_row_subheading(block: str) -> bool:
    """Whether it names a row, and is a heading, a line in bold, or a line that ends in a colon."""
    is_a_label = block.endswith(":") and "\n" not in block
    if block.startswith("#") or is_a_label or _BOLD_START.fullmatch(block):
        return bool(_ROW_MENTION.search(block))
    return False
