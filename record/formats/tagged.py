"""The syntax that RIS and MEDLINE share: items made of lines such as `TI  - A title`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Exports differ in their spaces, their stray byte order marks and the case of their tags, so this
# is lenient wherever a line of prose could not be mistaken for a tagged one.
_TAGGED_LINE = re.compile(
    r"[ \ufeff]{0,2}"
    r"(?P<tag>[A-Z][A-Z0-9]{1,3}(?= {0,2}-)|[a-z][a-z0-9](?=  -))"
    r" {0,2}-"
    r"(?: (?P<value>.*)|(?<= -)(?P<unspaced_value>.*))?"
)
_END_TAG = "ER"
# After a keyword or an address, a line with no tag is another one, and not more of the same.
_ONE_VALUE_A_LINE = ("KW", "UR")
# Text that comes before any tag is taken for a note.
_NOTE_TAG = "N1"


class TaggedValue(NamedTuple):
    tag: str
    value: str


class TaggedItem:
    """One item. A reader takes the values that it knows, and the rest stay in `unread`."""

    def __init__(self, line: int, opening_value: str, values: list[TaggedValue]) -> None:
        self.line = line
        # The value on the item's first line.
        self.opening_value = opening_value
        self.unread = values

    def take(self, *tags: str) -> str:
        """Takes the first value of the first of these tags that has one."""
        for tag in tags:
            for index, candidate in enumerate(self.unread):
                if candidate.tag == tag:
                    return self.unread.pop(index).value
        return ""

    def take_all(self, *tags: str) -> list[TaggedValue]:
        """Takes every value of these tags, in the order of the file."""
        taken = [tagged for tagged in self.unread if tagged.tag in tags]
        self.unread = [tagged for tagged in self.unread if tagged.tag not in tags]
        return taken


def tagged_items(text: str, opening: re.Pattern[str]) -> Iterator[TaggedItem]:
    """The items of a file, each of which starts with a tag that `opening` matches.

    The file is cut at those tags first, so that an item with no end does not swallow the next.
    """
    starts = list(opening.finditer(text))
    ends = [match.start() for match in starts[1:]] + [len(text)]
    line = 1
    previous_start = 0
    for match, end in zip(starts, ends, strict=False):
        line += text.count("\n", previous_start, match.start())
        previous_start = match.start()
        first_line, *other_lines = text[match.end() : end].split("\n")
        yield TaggedItem(line, first_line.strip(), _values(other_lines))


def _values(lines: list[str]) -> list[TaggedValue]:
    """The values up to the end tag, with wrapped lines joined and empty values left out."""
    wrapped: list[tuple[str, list[str]]] = []
    tag = _NOTE_TAG
    for line in lines:
        if match := _TAGGED_LINE.fullmatch(line.rstrip()):
            tag = match["tag"].upper()
            content = match["value"] or match["unspaced_value"] or ""
        else:
            content = line
        if tag == _END_TAG:
            break
        content = content.strip()
        if not match and wrapped and tag not in _ONE_VALUE_A_LINE:
            _, previous_lines = wrapped[-1]
            previous_lines.append(content)
        elif content:
            wrapped.append((tag, [content]))
    return [TaggedValue(tag, " ".join(pieces).strip()) for tag, pieces in wrapped]
