"""MathML as OMML, the markup of Word's own equations."""

from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"
# For each layout of MathML, its element in OMML and the name there of each of its children.
_LAYOUTS = {
    "mfrac": ("f", ("num", "den")),
    "msub": ("sSub", ("e", "sub")),
    "msup": ("sSup", ("e", "sup")),
    "msubsup": ("sSubSup", ("e", "sub", "sup")),
    "munderover": ("sSubSup", ("e", "sub", "sup")),
    "munder": ("limLow", ("e", "lim")),
    "mover": ("limUpp", ("e", "lim")),
}
# Word sets an accent only if it is given as a combining character.
_COMBINING_ACCENTS = {
    "^": "\u0302",
    "ˆ": "\u0302",
    "~": "\u0303",
    "˜": "\u0303",
    "¯": "\u0305",
    "‾": "\u0305",
    "˙": "\u0307",
    "¨": "\u0308",
    "ˇ": "\u030c",
    "→": "\u20d7",
}
# The elements whose children stand side by side.
_ROWS = ("math", "mrow", "mtd", "msqrt")
# Between two terms, these are left to the word processor to space. Any other sign is given as
# text, since LibreOffice reads a bar as “or”, and takes a sign with no term beside it for an error.
_SPACED_OPERATORS = frozenset("=+−<>≤≥≠≈×")
# The signs for applying a function and for multiplying, which show nothing.
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))


def as_omml(mathml: str) -> str:
    """Raises ElementTree.ParseError if the MathML is not XML."""
    body = _converted(ElementTree.fromstring(mathml))
    return f'<m:oMath xmlns:m="{_NAMESPACE}">{body}</m:oMath>'


def _converted(element: ElementTree.Element) -> str:
    tag = element.tag
    children = [_converted(child) for child in element]
    if tag in _ROWS:
        for index in range(1, len(element) - 1):
            if element[index].tag == "mo" and element[index].text in _SPACED_OPERATORS:
                children[index] = _run(element[index].text or "", is_text=False)
    if tag == "mover" and element.get("accent") == "true":
        accent = element[1].text or ""
        sign = quoteattr(_COMBINING_ACCENTS.get(accent, accent))
        return _element("acc", f"<m:accPr><m:chr m:val={sign}/></m:accPr>", _base(children[0]))
    if tag in _LAYOUTS:
        name, child_names = _LAYOUTS[tag]
        arguments = list(map(_element, child_names, children))
        if element.get("linethickness", "").rstrip("ptxem") == "0":
            arguments.insert(0, '<m:fPr><m:type m:val="noBar"/></m:fPr>')
        return _element(name, *arguments)
    if tag == "msqrt":
        no_degree = '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>'
        return _element("rad", no_degree, _base("".join(children)))
    if tag == "mroot":
        return _element("rad", _element("deg", children[1]), _base(children[0]))
    if tag == "mtable":
        return _element("m", *children)
    if tag == "mtr":
        return _element("mr", *map(_base, children))
    if tag == "mphantom":
        return ""
    if tag == "mspace":
        return _run(" ", is_text=True)
    if children:
        return "".join(children)
    text = (element.text or "").translate(_INVISIBLE)
    is_variable = tag == "mi" and len(text) == 1 and element.get("mathvariant") != "normal"
    return _run(text, is_text=not is_variable)


def _run(text: str, *, is_text: bool) -> str:
    if not text:
        return ""
    style = "<m:rPr><m:nor/></m:rPr>" if is_text else ""
    return f'<m:r>{style}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>'


def _base(content: str) -> str:
    return _element("e", content)


def _element(name: str, *content: str) -> str:
    return f"<m:{name}>{''.join(content)}</m:{name}>"
