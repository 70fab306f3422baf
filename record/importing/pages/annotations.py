"""Zotero's annotations in a note, as Zotero itself and Obsidian's plugins write them.

Each has the marked words, perhaps a comment, and a link that opens the PDF there. The words are
told from the comment by quotation marks, by a highlight, or by being the first that are quoted.
"""

import re
from typing import NamedTuple

from record.text.plain import collapse, join_filled

_ZOTERO_LINK = re.compile(r"\[(?P<label>[^\[\]\n]{0,300})\]\((?P<address>zotero://[^\s()]*)\)")
_BRACKETED_LINK = re.compile(rf"\(?{_ZOTERO_LINK.pattern}\)?")
# Some templates make a link of the number alone, as in `(p. [7](…))`.
_PAGE_AROUND_A_LINK = re.compile(
    r"\((?:p\.|page) ?\[(?P<page>\w+)\](?P<link>\(zotero://[^\s()]*\))\)>?"
)
_OPENS_A_PDF = re.compile(r"\]\(zotero://open(?:-pdf)?/")
# The line that opens one of Obsidian's callouts, such as `> [!quote|yellow]- Title`.
_CALLOUT = re.compile(
    r"(?m)^(?P<quoting>[> ]*>) ?\[!(?P<kind>\w[^\]|\n]*)[^\]\n]*\][+-]?(?P<title>.*)"
)
# ZotLit has no link, but ends each annotation with Zotero's keys as the id of its block.
_ZOTLIT_ID = re.compile(r"\^[A-Z\d]{8}a[A-Z\d]{8}(?:g\d+)?(?:p(?P<page>\d+))?\b")
_BLOCK_ID = re.compile(r"(?m)(?<!\S)\^[\w-]+ *$")
_STYLING_TAG = re.compile(r"</?(?:mark|span|center|font)\b[^<>]{0,300}>")
_PRINTED_PAGE = re.compile(r"(?i)\b(?:pp?\.|pg\.?|page\b\.?|p(?=\d)|^(?=\d+$)) ?(?P<page>\w+)")
_PAGE_IN_ADDRESS = re.compile(r"[?&]page=(?P<page>\d+)")
_MARKED_WORDS = (
    re.compile(r"<mark\b[^<>]{0,300}>(?P<words>.+?)</mark>", re.S),
    # The mark may go on around the links.
    re.compile(r"<mark\b[^<>]{0,300}>(?P<words>“.+”)", re.S),
    re.compile(r"<span class=.(?:highlight|underline)[^<>]{0,300}>(?P<words>.+?)</span>", re.S),
    re.compile(r"==(?P<words>.+?)==", re.S),
    # Zotero Integration leaves out the opening quotation mark.
    re.compile(r"“?(?P<words>.+)”(?= (?:\w+ )?(?:Highlight|Underline)$)", re.S),
    re.compile(r"(?P<emphasis>[*_]{0,2})[“„«\"](?P<words>.+)[”“»\"](?P=emphasis)", re.S),
)
_COLOUR = r"(?:yellow|red|green|blue|purple|magenta|orange|gr[ae]y)"
# What a template writes of its own accord.
_BOILERPLATE = re.compile(rf"(?i)(?:{_COLOUR} ?)?(?:highlight|underline|quote|annotation)?")
_TIME_STAMP = re.compile(r"(?m)^[ \[]*\d{4}-\d\d-\d\d[#T ]\d\d:\d\d[\d:]*[\] ]*$")
_ESCAPED_SIGN = re.compile(r"\\([][*_`#<>|~\\])")
_KIND_OF_A_QUOTATION = re.compile(rf"(?i)quote|cite|highlight|underline|annotation|{_COLOUR}\b")
_TITLE_OF_OWN_WORDS = re.compile(r"(?i)\b(?:note|comment|image|my)\b")
_COMMENT_LABEL = re.compile(r"(?i)\A[\s:–—-]*(?:\**(?:comment|note)\**:+\**)?\s*")
_QUOTING_OR_BULLET = re.compile(r"(?m)^[> \t]*(?:[-*+] )?")
# An item of a list, a callout, or a quotation right under the links of the one before.
_BEFORE_AN_ITEM = re.compile(r"\n(?=[-*+] |> ?\[!)|(?<=\)\))[ ]*\n(?=“.*\]\(zotero:)")
_BETWEEN_PARAGRAPHS = re.compile(r"\n[> ]*\n|\n(?=> ?>)|\n(?=[^>])")
# A longer passage is no single annotation, and is not searched for one.
_LONGEST_PASSAGE = 10_000


class Annotation(NamedTuple):
    quote: str
    comment: str
    # The page, and the title of its callout if the user chose one.
    support: str


def split_annotations(block: str) -> tuple[list[Annotation], str]:
    """The annotations in a paragraph, a quotation or a list, and the text that is left."""
    if not _OPENS_A_PDF.search(block) and not _ZOTLIT_ID.search(block):
        return [], block
    annotations = []
    left = []
    for passage in _BEFORE_AN_ITEM.split(block):
        with_whole_links = _PAGE_AROUND_A_LINK.sub(r" [p. \g<page>]\g<link>", passage)
        if annotation := _read_annotation(with_whole_links):
            annotations.append(annotation)
        else:
            left.append(passage)
    return annotations, "\n".join(left)


def may_be_a_comment(block: str) -> bool:
    """Whether the text after an annotation is the writer's own, and so may speak of it."""
    if _OPENS_A_PDF.search(block) or _ZOTLIT_ID.search(block) or block.startswith(("%%", "<!--")):
        return False
    return bool(re.search(r"\w", block))


def zotero_addresses(text: str) -> list[str]:
    return [link["address"] for link in _ZOTERO_LINK.finditer(text)]


def as_plain_markdown(text: str) -> str:
    """The text without what only Obsidian can show, and only the writer's Zotero can open."""
    text = _ZOTERO_LINK.sub(r"\g<label>", _STYLING_TAG.sub("", text))
    return _CALLOUT.sub(_as_bold_line, text)


def _as_bold_line(callout: re.Match[str]) -> str:
    title = callout["title"].strip(" *") or callout["kind"].capitalize()
    return f"{callout['quoting']} **{title}**\n{callout['quoting']}"


def _read_annotation(passage: str) -> Annotation | None:
    anchors = len(_OPENS_A_PDF.findall(passage)) or len(_ZOTLIT_ID.findall(passage))
    is_a_picture = '<span class="image' in passage
    if anchors != 1 or is_a_picture or len(passage) > _LONGEST_PASSAGE:
        return None
    title = ""
    callout = _CALLOUT.match(passage)
    if callout and "”" in callout["title"]:
        # The whole annotation stands in the place of the title.
        return _read_annotation(passage[callout.start("title") :])
    if callout:
        title = as_plain_markdown(callout["title"]).strip()
    page = _page(passage, title)
    body = passage[callout.end() :] if callout else passage
    body = _BLOCK_ID.sub("", body).strip("\n")

    # A comment may hold quotation marks too, so the marked words end where the first link starts.
    link = _BRACKETED_LINK.search(body)
    border = link.start() if link else len(body)
    is_quoted = _is_a_quotation(passage, title)
    quote, rest = _marked_words(body[:border], is_quoted=is_quoted)
    if not re.search(r"\w", quote) or quote.startswith(("![", "<img")):
        return None
    after = _QUOTING_OR_BULLET.sub("", _BRACKETED_LINK.sub("", body[border:]))
    comments = [_without_boilerplate(text) for text in (rest, after)]
    title = _PRINTED_PAGE.sub("", title).replace("()", "")
    support = join_filled("; ", page and f"p. {page}", _without_boilerplate(title))
    # A quotation is plain text, where the note has Markdown.
    quote = _ESCAPED_SIGN.sub(r"\1", quote)
    return Annotation(quote, join_filled("\n\n", *comments), support)


def _is_a_quotation(passage: str, title: str) -> bool:
    """Whether the passage gives the paper's words even if nothing marks them within it."""
    if not passage.startswith(">") or _TITLE_OF_OWN_WORDS.search(title):
        return False
    if _ZOTLIT_ID.search(passage):
        return True
    if callout := _CALLOUT.match(passage):
        return bool(_KIND_OF_A_QUOTATION.search(f"{callout['kind']} {title}"))
    return any(_PRINTED_PAGE.search(link["label"]) for link in _ZOTERO_LINK.finditer(passage))


def _marked_words(text: str, *, is_quoted: bool) -> tuple[str, str]:
    """The paper's words, which come first, and whatever follows them."""
    first, *others = _BETWEEN_PARAGRAPHS.split(text.lstrip("> \n"))
    first = _QUOTING_OR_BULLET.sub("", first).strip()
    rest = _QUOTING_OR_BULLET.sub("", "\n\n".join(others))
    for pattern in _MARKED_WORDS:
        match = pattern.match(first)
        if match and not _BOILERPLATE.fullmatch(match["words"]):
            quote = collapse(_STYLING_TAG.sub("", match["words"]))
            return _unquoted(quote), join_filled("\n\n", first[match.end() :].strip(), rest)
    if is_quoted:
        return collapse(_STYLING_TAG.sub("", first)), rest
    return "", ""


def _unquoted(quote: str) -> str:
    """Highlighted words may be in quotation marks as well."""
    match = re.fullmatch(r"[“\"]([^“”\"]+)[”\"]", quote)
    return match[1] if match else quote


def _page(passage: str, title: str) -> str:
    """The page as it is printed, if a link's label gives that, or else its place in the PDF."""
    labels = [link["label"] for link in _ZOTERO_LINK.finditer(passage)]
    for label in (*labels, title):
        if match := _PRINTED_PAGE.search(label):
            return match["page"]
    match = _PAGE_IN_ADDRESS.search(passage) or _ZOTLIT_ID.search(passage)
    return (match["page"] or "") if match else ""


def _without_boilerplate(text: str) -> str:
    text = _TIME_STAMP.sub("", _STYLING_TAG.sub("", text))
    text = _COMMENT_LABEL.sub("", text).strip()
    return "" if _BOILERPLATE.fullmatch(text.strip(".,*")) else text
