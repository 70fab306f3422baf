"""Taking a page's text apart into front matter, sections, claims, remarks and passages on rows."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from record.importing.blocks import Block, split_blocks, split_front_matter
from record.importing.pages.annotations import (
    as_plain_markdown,
    may_be_a_comment,
    split_annotations,
    zotero_addresses,
)
from record.importing.pages.bearings import passages_by_row
from record.importing.pages.claims import ClaimTables
from record.importing.pages.plaintext import as_markdown
from record.importing.pages.remarks import Remark, read_correction
from record.model import ids
from record.operations.quoting import as_statement
from record.text.plain import as_list
from record.text.private import cuts_in, without

# The heading that is given to any text before the first heading.
OPENING_HEADING = "Notes"
# A longer "heading" is a paragraph that happens to have a rule right under it.
_LONGEST_UNDERLINED_HEADING = 150
# One that is marked with # is meant, and may be a whole sentence. But a section's heading is a key
# in YAML, which may have 1,024 characters once it is quoted.
_LONGEST_SECTION_HEADING = 500
# The hashes around a heading, or the line under it.
_HEADING_MARKUP = re.compile(r"^\s*#+|\s#+\s*$|\n\s*[=-]+\s*$")
_HTML_COMMENT = re.compile(r"<!--(?P<text>(?:(?!-->).)*)-->", re.S)
_COMMENT_MARKS = re.compile(r"\A(?:<!--|%%)|(?:-->|%%)\Z")
_LINK_TO_A_FILE = re.compile(r"\[([^\[\]]+)\]\([^():\s]+\)")
_STARTS_OF_CODE = ("```", "~~~", "    ")
# A correction may follow its sentence with no blank line between.
_BEFORE_A_CORRECTION = re.compile(r"\n(?=[*_]*Correct(?:ion|ed)\b)")


@dataclass
class PageText:
    # The front matter, with its keys in lower case.
    front: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    # The source of each block, under its section's heading.
    sections: dict[str, list[str]] = field(default_factory=dict)
    claims: list[dict[str, str]] = field(default_factory=list)
    # The ids that the page itself gives its claims. The others are only counted.
    typed_claim_ids: set[str] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)
    passages_by_row: dict[int, list[str]] = field(default_factory=dict)
    # The YAML comments, and the comments in the text that no section holds.
    comments: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)

    def unlink_headings(self, kept: list[str]) -> None:
        """A heading is plain text here, so of a link to a file it keeps only the words."""
        slugs = {ids.heading_slug(heading) for heading in self.sections}
        renamed = {}
        for heading in self.sections:
            plain = _LINK_TO_A_FILE.sub(r"\1", heading)
            if heading not in kept and ids.heading_slug(plain) not in slugs:
                slugs.add(ids.heading_slug(plain))
                renamed[heading] = plain
        self.sections = {renamed.get(old, old): blocks for old, blocks in self.sections.items()}
        for remark in self.remarks:
            remark.heading = renamed.get(remark.heading, remark.heading)

    def rewrite(self, rewritten: Callable[[str], str]) -> None:
        """Passes all the prose through a function."""
        for blocks in (*self.sections.values(), *self.passages_by_row.values()):
            blocks[:] = map(rewritten, blocks)
        for claim in self.claims:
            for name in claim.keys() & {"statement", "support"}:
                claim[name] = rewritten(claim[name])
        for remark in self.remarks:
            remark.paragraph = rewritten(remark.paragraph)
            remark.why = rewritten(remark.why)
        for line in as_list(self.front.get("history", [])):
            if isinstance(line, dict) and isinstance(line.get("note"), str):
                line["note"] = rewritten(line["note"])
        for name, value in self.front.items():
            if isinstance(value, str) and (name == "summary" or "](" in value):
                self.front[name] = rewritten(value)


class _CorrectionParagraph(NamedTuple):
    remark: Remark
    # Its index among the blocks of its section.
    position: int


def read_page_text(
    source: str,
    prefixes: ids.Prefixes,
    *,
    may_be_plain: bool,
    with_claims: bool,
    is_from_obsidian: bool,
) -> PageText:
    """Raises UnreadableError. Plain text that has no marked heading has its headings guessed."""
    front_matter = split_front_matter(source)
    text = PageText(front=front_matter.values, comments=front_matter.comments)
    body = _without_divisible_comments(front_matter.body, text)
    blocks = _blocks(body)
    if may_be_plain and not _headings(blocks):
        blocks = _blocks(as_markdown(body))

    if title := _title_block(blocks):
        text.title = _heading_text(title)
        blocks.remove(title)
    blocks = [_as_text_if_longer(block, _LONGEST_SECTION_HEADING) for block in blocks]
    reader = _SectionReader(text, with_claims=with_claims)
    if is_from_obsidian:
        blocks = reader.take_annotations(blocks, prefixes)
    reader.read(blocks)
    text.passages_by_row = passages_by_row(text.sections)
    return text


def _without_divisible_comments(body: str, text: PageText) -> str:
    """Sets aside each comment that spans lines or cells.

    Divided between sections or claims, it would be a comment no longer, and would be published.
    """
    divisible = []
    for cut in cuts_in(body):
        source = body[cut.start : cut.end]
        if not cut.is_comment or not ("\n" in source or "|" in source):
            continue
        divisible.append(cut)
        text.comments.append(_COMMENT_MARKS.sub("", source).strip())
        if not source.endswith(("%%", "-->")):
            text.guesses.append("a comment is never closed; the rest is kept in extra.comments")
    return without(body, divisible)


class _SectionReader:
    """Sorts blocks into sections, and takes out the claims, corrections and comments."""

    def __init__(self, text: PageText, *, with_claims: bool) -> None:
        self._text = text
        self._with_claims = with_claims
        self._claim_tables = ClaimTables()
        self._heading = OPENING_HEADING
        self._slug_uses: Counter[str] = Counter()
        self._correction_paragraphs: list[_CorrectionParagraph] = []

    def take_annotations(self, blocks: list[Block], prefixes: ids.Prefixes) -> list[Block]:
        """Makes a claim of each annotation, and returns what is left of the blocks.

        Nothing says whether a paragraph after an annotation is its comment. So the marked words
        also stay above such a paragraph, which would otherwise lose its subject.
        """
        left = []
        for block, following in zip_longest(blocks, blocks[1:]):
            source = block.source
            if not source.startswith(_STARTS_OF_CODE):
                self._text.comments += zotero_addresses(source)
                annotations, source = split_annotations(source)
                for annotation in annotations:
                    self._claim_tables.take_annotation(annotation, prefixes)
                source = as_plain_markdown(source)
                is_followed_by_text = following and not _is_heading(following)
                if annotations and is_followed_by_text and may_be_a_comment(following.source):
                    source = source or f"> {as_statement(annotations[-1].quote, prefixes)}"
            if source:
                left.append(block._replace(source=source))
        return left

    def read(self, blocks: list[Block]) -> None:
        # Only the highest level of heading starts a section. Lesser ones stay in its text.
        section_tag = min((heading.tag for heading in _headings(blocks)), default="")
        for block in blocks:
            if block.tag == section_tag:
                self._start_section(_heading_text(block) or OPENING_HEADING)
                # A section such as "Note of 1 March 2026" is itself a correction.
                self._take_correction(self._heading)
                continue
            if not self._text.sections:
                self._start_section(OPENING_HEADING)
            self._add_block(block)
        self._drop_closing_corrections()
        self._text.claims = self._claim_tables.numbered_claims()
        self._text.typed_claim_ids = self._claim_tables.typed_ids
        self._text.guesses += self._claim_tables.guesses

    def _start_section(self, heading: str) -> None:
        """A heading that is already in use gains a number, as in "Method (2)"."""
        slug = ids.heading_slug(heading)
        unused = heading
        while self._slug_uses[ids.heading_slug(unused)]:
            self._slug_uses[slug] += 1
            unused = f"{heading} ({self._slug_uses[slug]})"
        self._slug_uses[ids.heading_slug(unused)] += 1
        self._heading = unused
        self._text.sections[unused] = []

    def _add_block(self, block: Block) -> None:
        section = self._text.sections[self._heading]
        if comment := _HTML_COMMENT.fullmatch(block.source):
            self._text.comments.append(comment["text"].strip())
        elif block.tag == "table" and self._with_claims:
            other_rows = self._claim_tables.take(block.source)
            if other_rows is None:
                section.append(block.source)
            else:
                section.extend(other_rows)
        elif block.tag in ("p", "blockquote"):
            for paragraph in _BEFORE_A_CORRECTION.split(block.source):
                if remark := self._take_correction(paragraph):
                    self._correction_paragraphs.append(_CorrectionParagraph(remark, len(section)))
                section.append(paragraph)
        else:
            section.append(block.source)

    def _take_correction(self, source: str) -> Remark | None:
        try:
            remark = read_correction(source, self._heading)
        except ValueError as error:
            guess = f"a correction under “{self._heading}” stays as text: {error}"
            self._text.guesses.append(guess)
            return None
        if remark:
            self._text.remarks.append(remark)
        return remark

    def _drop_closing_corrections(self) -> None:
        """Drops the correction paragraphs that end a section, since corrections are shown there.

        One that more text follows must also stay where it stood, beside what it corrects.
        """
        for remark, position in reversed(self._correction_paragraphs):
            section = self._text.sections[remark.heading]
            if position == len(section) - 1:
                section.pop()
            else:
                remark.paragraph = section[position]


def _blocks(body: str) -> list[Block]:
    blocks = []
    for block in split_blocks(body):
        is_marked = block.source.lstrip().startswith("#") and "\n" not in block.source.strip()
        blocks.append(
            block if is_marked else _as_text_if_longer(block, _LONGEST_UNDERLINED_HEADING)
        )
    return blocks


def _as_text_if_longer(block: Block, longest: int) -> Block:
    if _is_heading(block) and len(block.source) > longest:
        return block._replace(tag="p")
    return block


def _title_block(blocks: list[Block]) -> Block | None:
    """The first heading is the page's title if it is the only one of the first level."""
    headings = _headings(blocks)
    tags = [heading.tag for heading in headings]
    if tags.count("h1") == 1 and tags[0] == "h1":
        return headings[0]
    return None


def _headings(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if _is_heading(block)]


def _is_heading(block: Block) -> bool:
    return block.tag.startswith("h") and block.tag[1:].isdigit()


def _heading_text(block: Block) -> str:
    words = _HEADING_MARKUP.sub("", block.source).split()
    return " ".join(words)
