"""The text of BibTeX fields, to and from Unicode.

Formulas stay as they are, and whatever is encoded decodes to the same text.
"""

import functools
import re
import unicodedata
from collections.abc import Callable

from pylatexenc import latex2text, latexwalker, macrospec

from record.formats.texchars import tex_text
from record.text.formulas import Formulas
from record.text.plain import collapse, printable

# A formula between dollar signs. The spaces and digits that are ruled out show prices: $5 or $6.
_FORMULA = re.compile(r"((?<!\\)\$(?!\s)(?:[^$\\]|\\.){1,500}+(?<!\s)\$(?!\d))")
# The journals of the APS spell an accent twice, for a formula and for text.
_IF_IN_A_FORMULA = re.compile(r"\\ifmmode\b.{0,100}?\\else\b\s*(.{0,100}?)\\fi\b(?:\{\}|\s*)", re.S)
# A text with none of these is plain already.
_SIGNS_OF_TEX = ("\\", "{", "}", "$", "~", "`", "--", "''")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_LIGATURE = re.compile("|".join(_LIGATURES))
_ESCAPED_SIGN = re.compile(r"\\[#$%&_]")
_ESCAPED_SIGN_OR_BRACE = re.compile(r"\\([#$%&_])|[{}]")
# An accent with its letter. A double backslash is matched so that its second half starts none.
_ACCENTED_LETTER = re.compile(r"""\\\\|\\["'`^~=.](?:[A-Za-z]|\{[A-Za-z]\})""")
# Commands that stand for a fixed text, which pylatexenc lacks or spells in another way.
_FIXED_COMMANDS = {
    "#": "#",
    "$": "$",
    "%": "%",
    "&": "&",
    "_": "_",
    "{": "{",
    "}": "}",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textquotedbl": '"',
    "textasciigrave": "`",
    "textbraceleft": "{",
    "textbraceright": "}",
    "TeX": "TeX",
    "LaTeX": "LaTeX",
    "BibTeX": "BibTeX",
    "hyphen": "-",
    "slash": "/",
    "surd": "√",
    "textminus": "−",
}
# Commands that stand for their one argument.
_WRAPPING_COMMANDS = ("textsubscript", "textsuperscript", "url", "texttt", "textsf", "mbox")
# For the commands that lower and raise text, the characters that Unicode has in that position.
_SCRIPT_CHARACTERS = {
    "textsubscript": dict(zip("0123456789+−=()i", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢ", strict=True)),
    "textsuperscript": dict(zip("0123456789+−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ", strict=True)),
}
# An unknown command that starts with one of these only sets a style.
_STYLE_PREFIXES = tuple("text mk em it bf sc rm tt sl sf relax protect no math".split())
# Text whose braces are nested deeper than this is not given to the parser, which recurses.
_DEEPEST = 40
# The parser raises all of these for broken TeX.
_PARSER_ERRORS = (
    latexwalker.LatexWalkerError,
    IndexError,
    TypeError,
    AttributeError,
    KeyError,
    RecursionError,
)
# What encoding may have to change: all but ASCII, TeX's own signs, and the start of a ligature.
_SPECIAL_CHARACTER = re.compile(r"[^ -~]|[#$%&_{}\\~^<>|\"`]|-(?=-)|'(?=')")


def decode(source: str) -> str:
    """A field's TeX as one line of Unicode text."""
    if any(sign in source for sign in _SIGNS_OF_TEX):
        source = _convert(source, prose=_decode_prose, formula=_without_ensuremath)
    return collapse(unicodedata.normalize("NFC", source))


def in_text_mode(source: str) -> str:
    """Keeps, of each `\\ifmmode … \\else … \\fi`, the branch for text."""
    return _IF_IN_A_FORMULA.sub(r"{\1}", source)


def encode(text: str, *, ascii_letters: bool, keep_case: bool = False) -> str:
    """Text as the TeX of a field.

    With `ascii_letters`, accented Latin letters become commands, as classic BibTeX needs. With
    `keep_case`, words with capitals are braced, so that a style does not put them in lower case.
    """

    def encode_prose(prose: str) -> str:
        return " ".join(_encode_word(word, ascii_letters, keep_case) for word in prose.split(" "))

    def encode_formula(formula: str) -> str:
        if _is_safe_formula(formula):
            return "{" + formula + "}"
        return encode_prose(formula)

    return _convert(printable(collapse(text)), prose=encode_prose, formula=encode_formula)


def _convert(text: str, prose: Callable[[str], str], formula: Callable[[str], str]) -> str:
    """Applies one function to each formula of a text, and the other to all that lies between."""
    pieces = _FORMULA.split(text)
    pieces[0::2] = map(prose, pieces[0::2])
    pieces[1::2] = map(formula, pieces[1::2])
    return "".join(pieces)


def _without_ensuremath(formula: str) -> str:
    """Within a formula, that command does nothing."""
    return formula.replace("\\ensuremath{", "{")


def _decode_prose(source: str) -> str:
    """Most fields hold only accents, escapes and braces, and can do without the slow parser."""
    text = _ACCENTED_LETTER.sub(lambda match: _accented_letter(match[0]), source)
    if "\\" in _ESCAPED_SIGN.sub("", text):
        return _decode_with_parser(source)
    text = _LIGATURE.sub(lambda match: _LIGATURES[match[0]], text)
    return _ESCAPED_SIGN_OR_BRACE.sub(r"\1", text)


@functools.cache
def _accented_letter(source: str) -> str:
    if source == "\\\\":
        return source
    return _decode_with_parser(source)


def _decode_with_parser(source: str) -> str:
    """TeX that the parser cannot read is returned as it is."""
    depths = _brace_depths(source)
    if max(depths) > _DEEPEST:
        return source
    # Cutting out a formula may have parted some braces from their partners.
    unopened = -min(depths)
    unclosed = depths[-1] + unopened
    escaped = re.sub(r"\\.|([%&$])", _escape_bare_sign, source)
    balanced = "{" * unopened + escaped + "}" * unclosed
    try:
        text: str = _converter().latex_to_text(balanced, latex_context=_parsing_context())
    except _PARSER_ERRORS:
        return source
    return text


def _brace_depths(source: str) -> list[int]:
    """The depth of nesting at the start, and after each brace."""
    depths = [0]
    for token in re.findall(r"\\.|[{}]", source):
        if token == "{":
            depths.append(depths[-1] + 1)
        elif token == "}":
            depths.append(depths[-1] - 1)
    return depths


def _escape_bare_sign(match: re.Match[str]) -> str:
    """People leave %, & and $ unescaped in fields, and mean only the signs."""
    if match[1]:
        return "\\" + match[1]
    return match[0]


@functools.cache
def _parsing_context() -> object:
    context = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, "{") for name in _WRAPPING_COMMANDS]
    context.add_context_category("record", macros=macros, prepend=True)
    return context


@functools.cache
def _converter() -> latex2text.LatexNodes2Text:
    macros = [latex2text.MacroTextSpec(name, _fixed_text) for name in _FIXED_COMMANDS]
    macros += [latex2text.MacroTextSpec(name, _argument_text) for name in _WRAPPING_COMMANDS]
    context = latex2text.get_default_latex_context_db()
    context.add_context_category("record", macros=macros, prepend=True)
    context.set_unknown_macro_spec(latex2text.MacroTextSpec("", _unknown_command_text))
    return latex2text.LatexNodes2Text(latex_context=context, strict_latex_spaces=True)


def _fixed_text(node: latexwalker.LatexMacroNode) -> str:
    return _FIXED_COMMANDS[node.macroname]


def _argument_text(node: latexwalker.LatexMacroNode, l2tobj: latex2text.LatexNodes2Text) -> str:
    """The text of a command's argument, lowered or raised if Unicode can do that for all of it.

    pylatexenc passes the converter only to a parameter that is named `l2tobj`.
    """
    arguments = node.nodeargd.argnlist if node.nodeargd else []
    text: str = l2tobj.nodelist_to_text([argument for argument in arguments if argument])
    scripts = _SCRIPT_CHARACTERS.get(node.macroname, {})
    if all(character in scripts for character in text):
        return "".join(scripts[character] for character in text)
    return text


def _unknown_command_text(node: latexwalker.LatexMacroNode) -> str:
    """A command of the author's own stays, since it may be the only word there."""
    name = node.macroname
    if name.startswith(_STYLE_PREFIXES) or not name.isalpha():
        return ""
    return f"\\{name} "


def _is_safe_formula(formula: str) -> bool:
    """Whether a formula can go to LaTeX as it is: the MathML converter must accept it unchanged."""
    source = formula[1:-1]
    try:
        checked = Formulas("").convert(source, display=False).tex
    except ValueError:
        return False
    # With ^^ TeX can spell any character, even a backslash. An odd brace would end the field.
    return checked == source and "^^" not in source and source.count("{") == source.count("}")


def _encode_word(word: str, ascii_letters: bool, keep_case: bool) -> str:
    tex = _SPECIAL_CHARACTER.sub(lambda match: _encode_character(match[0], ascii_letters), word)
    if keep_case and word != word.lower():
        return "{" + tex + "}"
    return tex


@functools.cache
def _encode_character(character: str, ascii_letters: bool) -> str:
    # Empty braces keep a character from forming a ligature with the next.
    if character in "-'":
        return character + "{}"
    # BibTeX counts a brace even after a backslash.
    if character == "{":
        return "\\textbraceleft{}"
    if character == "}":
        return "\\textbraceright{}"
    is_latin_letter = unicodedata.name(character, "").startswith("LATIN")
    if is_latin_letter and not ascii_letters:
        return character
    tex = tex_text(character)
    if character in "–—“”":
        tex += "{}"
    reads_back = decode(f"a{tex}a") == f"a{character}a"
    return tex if reads_back else character
