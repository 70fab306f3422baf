"""Finding the passages of a note that speak of rows. Each row's passages become a bearing."""

import re
from collections.abc import Iterator

# "row 12", "ROW-12" or "rows 3, 4 and 7", but not "row 1.5" or "row 2 of the table".
_ROW_MENTION = re.compile(
    r"(?i)\brows?[ -](?P<numbers>\d{1,6}(?:(?:, ?| and |, and | & )\d{1,6})*)"
    r"(?!\w|[.,]\d| of (?:the )?table)"
)
_HEADING_ON_BEARINGS = re.compile(r"(?i)bearing|\bmap\b")
_BOLD_LINE_OR_LABEL = re.compile(r"(\*\*|__)[^\n]*\1[.:]?|[^\n]*:")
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
                by_row.setdefault(int(number), []).append(passage)
    return by_row


def _mentions_in_section(heading: str, blocks: list[str]) -> Iterator[tuple[re.Match[str], str]]:
    """Each mention of rows that counts, with the passage that is about those rows.

    A heading that names a row makes its whole section the passage. Under a heading on bearings
    any mention counts. Elsewhere only one that opens its passage does.
    """
    for mention in _ROW_MENTION.finditer(heading):
        yield mention, "\n\n".join(blocks) or heading

    is_on_bearings = _HEADING_ON_BEARINGS.search(heading)
    for source in _passages(blocks):
        passage = _LIST_OR_HEADING_MARKER.sub("", source)
        searched = passage
        # The text under a row's subheading is about that row, whatever others it mentions.
        if _is_row_subheading(_first_block(source)):
            searched = _first_block(passage)
        if is_on_bearings:
            for mention in _ROW_MENTION.finditer(searched):
                yield mention, passage
        elif opening := _ROW_MENTION.match(_LEAD_IN.sub("", searched)):
            yield opening, passage


def _passages(blocks: list[str]) -> list[str]:
    """A passage is a row's subheading with its text, an item of a list, or any other block."""
    passages = []
    for block in _joined_under_subheadings(blocks):
        if _is_row_subheading(_first_block(block)):
            passages.append(block)
        else:
            passages += _BEFORE_A_LIST_ITEM.split(block)
    return passages


def _joined_under_subheadings(blocks: list[str]) -> list[str]:
    """Joins each row's subheading with the blocks beneath it, up to the next heading or row."""
    joined: list[str] = []
    is_under_subheading = False
    for block in blocks:
        if is_under_subheading and not _starts_another_topic(block):
            joined[-1] += f"\n\n{block}"
        else:
            joined.append(block)
            is_under_subheading = _is_row_subheading(block)
    return joined


def _starts_another_topic(block: str) -> bool:
    if block.startswith("#") or _is_row_subheading(block):
        return True
    return bool(_ROW_MENTION.match(block.lstrip("*_> ")))


def _is_row_subheading(block: str) -> bool:
    """Whether it names a row, and is a heading, a line in bold, or a line that ends in a colon."""
    if not block.startswith("#") and not _BOLD_LINE_OR_LABEL.fullmatch(block):
        return False
    return bool(_ROW_MENTION.search(block))


def _first_block(text: str) -> str:
    return text.partition("\n\n")[0]
