"""The text of BibTeX fields, to and from Unicode. Formulas are kept, and what is written reads back the same."""

import functools
import re
import unicodedata

from pylatexenc import latex2text, latexwalker, macrospec

from record.formats.texchars import tex_text
from record.text.formulas import Formulas
from record.text.plain import collapse, printable

_FORMULA = re.compile(r"((?<!\\)\$(?!\s)(?:[^$\\]|\\.){1,500}+(?<!\s)\$(?!\d))")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_LIGATURE = re.compile("|".join(_LIGATURES))
# Commands that stand for one sign. Most fields hold no others, and then need no parser.
_SIGNS = {
    **{sign: sign for sign in "#$%&_{}"}, "textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^",
    "textless": "<", "textgreater": ">", "textbar": "|", "textquotedbl": '"', "textasciigrave": "`",
    "textbraceleft": "{", "textbraceright": "}", "TeX": "TeX", "LaTeX": "LaTeX", "BibTeX": "BibTeX", "hyphen": "-",
    "slash": "/", "surd": "√", "textminus": "−",
}  # fmt: skip
_SIMPLE = re.compile(r"\\[#$%&_]|\{|\}")
_SPECIAL = re.compile(r"[^ -~]|[#$%&_{}\\~^<>|\"`]|-(?=-)|'(?=')")
_SIGNS_OF_TEX = (*"\\{}$~`", "--", "''")
# An accent and its letter, braced in any of the usual ways.
_ACCENTED = re.compile(r"""\\\\|\\["'`^~=.](?:[A-Za-z]|\{[A-Za-z]\})""")
_DEEPEST = 40


def decode(source: str) -> str:
    if not any(map(source.__contains__, _SIGNS_OF_TEX)):
        return collapse(unicodedata.normalize("NFC", source))
    pieces = _FORMULA.split(source) if "$" in source else [source]
    pieces[::2] = map(_decode_text, pieces[::2])
    # Within a formula it does nothing.
    pieces[1::2] = (formula.replace("\\ensuremath{", "{") for formula in pieces[1::2])
    return collapse(unicodedata.normalize("NFC", "".join(pieces)))


def with_formulas_as_text(text: str) -> str:
    pieces = _FORMULA.split(text)
    pieces[1::2] = (_decode_text(formula.strip("$")) for formula in pieces[1::2])
    return "".join(pieces)


def encode(text: str, *, ascii_letters: bool, keep_case: bool = False) -> str:
    """With `keep_case`, words with capitals are braced, so that a style does not lower them."""

    def words(piece: str) -> str:
        written = [
            _SPECIAL.sub(lambda match: _sign(match[0], ascii_letters), word)
            for word in piece.split(" ")
        ]
        pairs = zip(piece.split(" "), written, strict=True)
        return " ".join(
            f"{{{tex}}}" if keep_case and word != word.lower() else tex for word, tex in pairs
        )

    pieces = _FORMULA.split(printable(collapse(text)))
    return "".join(
        f"{{{one}}}" if index % 2 and _is_formula(one) else words(one)
        for index, one in enumerate(pieces)
    )


def _is_formula(text: str) -> bool:
    try:
        checked = Formulas("").convert(text[1:-1], display=False).tex
    except ValueError:
        return False
    return checked == text[1:-1] and "^^" not in text and text.count("{") == text.count("}")


def _decode_text(source: str) -> str:
    # The parser was a fifth of an import's time, so it is asked about each accented letter only once.
    simple = _ACCENTED.sub(lambda match: _accented(match[0]), source)
    if "\\" not in re.sub(r"\\[#$%&_]", "", simple):
        return _SIMPLE.sub(
            lambda match: match[0][1:], _LIGATURE.sub(lambda match: _LIGATURES[match[0]], simple)
        )
    return _parsed(source)


@functools.cache
def _accented(source: str) -> str:
    return source if source == "\\\\" else _parsed(source)


def _parsed(source: str) -> str:
    # A formula's braces may have been cut from their partners.
    depth = lowest = highest = 0
    for brace in re.findall(r"\\.|[{}]", source):
        depth += (brace == "{") - (brace == "}")
        lowest, highest = min(lowest, depth), max(highest, depth)
    if highest > _DEEPEST:
        return source
    balanced = (
        "{" * -lowest
        + re.sub(r"\\.|([%&$])", lambda m: "\\" * bool(m[1]) + m[0], source)
        + "}" * (depth - lowest)
    )
    parsing, converter = _converter()
    try:
        text: str = converter.latex_to_text(balanced, latex_context=parsing)
    except (
        latexwalker.LatexWalkerError,
        IndexError,
        TypeError,
        AttributeError,
        KeyError,
        RecursionError,
    ):
        return source
    return text


@functools.cache
def _converter() -> tuple[object, latex2text.LatexNodes2Text]:
    def argument(node: latexwalker.LatexMacroNode, l2tobj: latex2text.LatexNodes2Text) -> str:
        inner: str = l2tobj.nodelist_to_text(
            [one for one in node.nodeargd.argnlist if one] if node.nodeargd else []
        )
        form = {"textsubscript": "<sub>", "textsuperscript": "<super>"}.get(node.macroname)
        raised = [_scripts().get((form, sign)) for sign in inner]
        return "".join(filter(None, raised)) if form and all(raised) else inner

    def unknown(node: latexwalker.LatexMacroNode) -> str:
        """A command of the author's own is kept, since it may be the only word there."""
        styles = (
            "text",
            "mk",
            "em",
            "it",
            "bf",
            "sc",
            "rm",
            "tt",
            "sl",
            "sf",
            "relax",
            "protect",
            "no",
            "math",
        )
        return (
            ""
            if node.macroname.startswith(styles) or not node.macroname.isalpha()
            else f"\\{node.macroname} "
        )

    wrappers = ("textsubscript", "textsuperscript", "url", "texttt", "textsf", "mbox")
    parsing, writing = (
        latexwalker.get_default_latex_context_db(),
        latex2text.get_default_latex_context_db(),
    )
    parsing.add_context_category(
        "record", macros=[macrospec.MacroSpec(name, "{") for name in wrappers], prepend=True
    )
    macros = [
        latex2text.MacroTextSpec(name, lambda _, sign=sign: sign) for name, sign in _SIGNS.items()
    ]
    writing.add_context_category(
        "record",
        macros=macros + [latex2text.MacroTextSpec(one, argument) for one in wrappers],
        prepend=True,
    )
    writing.set_unknown_macro_spec(latex2text.MacroTextSpec("", unknown))
    return parsing, latex2text.LatexNodes2Text(latex_context=writing, strict_latex_spaces=True)


@functools.cache
def _scripts() -> dict[tuple[str | None, str], str]:
    signs = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢ"
    return {
        (unicodedata.decomposition(sign).split()[0], unicodedata.normalize("NFKD", sign)): sign
        for sign in signs
    }


@functools.cache
def _sign(sign: str, ascii_letters: bool) -> str:
    if sign in "-'":
        return sign + "{}"
    if sign in "{}":
        # BibTeX counts a brace even behind a backslash.
        return "\\textbraceleft{}" if sign == "{" else "\\textbraceright{}"
    tex = tex_text(sign) + "{}" * (sign in "–—“”")
    is_latin = unicodedata.name(sign, "").startswith("LATIN") and not sign.isascii()
    return tex if (ascii_letters or not is_latin) and decode(f"a{tex}a") == f"a{sign}a" else sign
