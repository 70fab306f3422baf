"""Markdown and formulas as plain text, for where no markup can be shown."""

import re
from xml.etree import ElementTree

from record.render.writer import Writer
from record.text.markdown import FORMULA_IN_A_TITLE, is_plain, losing_nothing, tokens
from record.text.plain import collapse

# The elements of Markdown that lie within a line. Any other parts the words on its two sides.
_WITHIN_A_LINE = ("Emphasis", "Strong", "Link", "Image")
# For the elements of MathML whose meaning is in their layout, what precedes each child.
_SIGNS_BEFORE_CHILDREN = {
    "mfrac": ("", "/"),
    "msub": ("", "_"),
    "msup": ("", "^"),
    "msubsup": ("", "_", "^"),
    "munder": ("", "_"),
    "munderover": ("", "_", "^"),
    "mroot": ("", "^1/"),
}
# The signs that MathML has for applying a function and for multiplying, which show nothing.
_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")


class PlainTextWriter(Writer):
    """Each text comes on one line, without its marks, and with its formulas in Unicode signs."""

    def inline(self, text: str, owner: str = "") -> str:
        if is_plain(text):
            return text
        pieces = []
        for token in tokens(losing_nothing(text)):
            if token.kind in ("math", "display"):
                pieces.append(self._in_unicode(token.value, owner))
            elif token.kind in ("text", "literal", "code"):
                pieces.append(token.value)
            elif token.value not in _WITHIN_A_LINE:
                pieces.append(" ")
        return collapse("".join(pieces))

    def title(self, text: str, owner: str = "") -> str:
        spelled = FORMULA_IN_A_TITLE.sub(lambda match: self._in_unicode(match[1], owner), text)
        return collapse(spelled)

    def _in_unicode(self, source: str, owner: str) -> str:
        """A formula that cannot be typeset stays as it was written."""
        formula = self.formula(source, False, owner)
        if not formula:
            return f"${source}$"
        try:
            root = ElementTree.fromstring(formula.mathml)
        except ElementTree.ParseError:
            return f"${source}$"
        return _INVISIBLE_OPERATORS.sub("", _on_one_line(root))


def _on_one_line(element: ElementTree.Element) -> str:
    children = [_on_one_line(child) for child in element]
    if element.tag in _SIGNS_BEFORE_CHILDREN:
        pairs = zip(_SIGNS_BEFORE_CHILDREN[element.tag], children, strict=False)
        return "".join(sign + _grouped(child) for sign, child in pairs)
    if element.tag == "msqrt":
        return "√" + _grouped("".join(children))
    if element.tag in ("mtable", "mtr", "mspace"):
        return " ".join(children) + " "
    text = element.text or ""
    if element.tag == "mi" and len(text) > 1:
        # The name of a function, such as log, must not run into its neighbours.
        return f" {text} "
    return text + "".join(children)


def _grouped(text: str) -> str:
    text = text.strip()
    if len(text) == 1 or text.isdigit():
        return text
    return f"({text})"
