"""Unicode text as LaTeX that pdflatex can set with only amsmath and amssymb."""

import re
import unicodedata

from pylatexenc.latexencode import get_builtin_uni2latex_dict

# Characters that mean something to TeX, or that it spells in a way of its own.
_TEXT_COMMANDS = {
    "#": r"\#",
    "$": r"\$",
    "%": r"\%",
    "&": r"\&",
    "_": r"\_",
    "{": r"\{",
    "}": r"\}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "\xa0": "~",
    "−": r"\textminus{}",
    "′": r"\textsuperscript{\ensuremath{\prime}}",
}
# Signs for which pylatexenc has no command that works in maths.
_MATHS_COMMANDS = {
    "√": r"\surd",
    "−": "-",
    "‖": r"\|",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "·": r"\cdot",
    "×": r"\times",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "±": r"\pm",
    "′": "'",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "⊤": r"\top",
    "⊥": r"\perp",
    "↦": r"\mapsto",
    "⇒": r"\Rightarrow",
    "⇔": r"\Leftrightarrow",
    "↔": r"\leftrightarrow",
    "∼": r"\sim",
    "µ": r"\mu",
    "★": r"\bigstar",
    "✓": r"\checkmark",
    "𝟙": r"\mathbf{1}",
}
# A combining accent that has no composed form with its letter is taken for maths, as in X̄.
_MATHS_ACCENTS = {
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0307": "dot",
    "\u20d7": "vec",
}
_TEXT_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "`",
    "\N{COMBINING ACUTE ACCENT}": "'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "\N{COMBINING TILDE}": "~",
    "\N{COMBINING MACRON}": "=",
    "\N{COMBINING BREVE}": "u",
    "\N{COMBINING DOT ABOVE}": ".",
    "\N{COMBINING DIAERESIS}": '"',
    "\N{COMBINING RING ABOVE}": "r",
    "\N{COMBINING DOUBLE ACUTE ACCENT}": "H",
    "\N{COMBINING CARON}": "v",
    "\N{COMBINING DOT BELOW}": "d",
    "\N{COMBINING CEDILLA}": "c",
}
# The commands that lower and raise text, by the sign that is typed and by Unicode's own label.
_SCRIPT_COMMANDS = {
    "_": r"\textsubscript",
    "^": r"\textsuperscript",
    "<sub>": r"\textsubscript",
    "<super>": r"\textsuperscript",
}
_BRACED_SCRIPT = re.compile(r"([_^])\{((?:[^{}]|\{[^{}]{0,80}\}){1,80})\}")
# One capital or Greek letter with a bare index, as in θ_T. A longer word is a name, like dry_mass.
_BARE_SCRIPT = re.compile(r"(?<![^\W_])([^\W\d_a-z][_^])([^\W_]{1,8})(?![\w.]?\w)")
_CHARACTER_AND_ACCENT = re.compile(f"(.)([{''.join(_MATHS_ACCENTS)}]?)", re.S)
_FINAL_COMMAND = re.compile(r"\\[A-Za-z]+$")
# Commands that need a package or a font encoding of their own.
_UNAVAILABLE = re.compile(
    r"\\(?:CYR|cyr|ding|mathscr|text(?:lambda|phi|beta|gamma|eng|hv|schwa|ezh|glot|turn)|hslash)"
)
_LIBRARY_COMMANDS: dict[int, str] = get_builtin_uni2latex_dict()


def tex_text(text: str, *, scripts: bool = True) -> str:
    """Text as LaTeX. With `scripts`, the indexes of P_{W|S} and e^{−x} are lowered and raised."""
    text = unicodedata.normalize("NFC", text)
    if not scripts:
        return _characters(text)
    pieces = []
    for sign, piece in split_scripts(text):
        if sign:
            pieces.append(_command(_SCRIPT_COMMANDS[sign], tex_text(piece)))
        else:
            pieces.append(_characters(piece))
    return "".join(pieces)


def split_scripts(text: str) -> list[tuple[str, str]]:
    """The text in pieces, each with `_` if it is lowered, `^` if it is raised, or no sign."""
    text = _BARE_SCRIPT.sub(r"\1{\2}", text)
    pieces = []
    position = 0
    for match in _BRACED_SCRIPT.finditer(text):
        pieces.append(("", text[position : match.start()]))
        pieces.append((match[1], match[2]))
        position = match.end()
    pieces.append(("", text[position:]))
    return pieces


def tex_maths(formula: str) -> str:
    """A formula with its Unicode signs spelled as commands."""
    pieces = []
    for character in formula:
        if character.isascii():
            pieces.append(character)
        else:
            command = _in_maths(character) or _command(r"\text", _in_text(character))
            # The space keeps a following letter out of the command's name.
            pieces.append(f"{command} ")
    return "".join(pieces)


def _command(name: str, argument: str) -> str:
    return name + "{" + argument + "}"


def _characters(text: str) -> str:
    pieces = []
    for character, accent in _CHARACTER_AND_ACCENT.findall(text):
        if accent:
            pieces.append(_with_maths_accent(character, accent))
        else:
            pieces.append(_in_text(character))
    # Two hyphens or two commas in a row would be set as a dash or a quotation mark.
    if "--" in text or ",," in text:
        return "{}".join(pieces)
    return "".join(pieces)


def _with_maths_accent(character: str, accent: str) -> str:
    base = _in_maths(character)
    if not base and character.isalnum():
        base = character
    accented = _command("\\" + _MATHS_ACCENTS[accent], base)
    return _command(r"\ensuremath", accented)


def _library_command(character: str) -> str:
    """pylatexenc's spelling of a character, if it has one that needs no other package."""
    command = _LIBRARY_COMMANDS.get(ord(character), "")
    if _UNAVAILABLE.search(command):
        return ""
    return command


def _in_maths(character: str) -> str:
    """The command for a character within a formula. It is empty if there is none."""
    if character in _MATHS_COMMANDS:
        return _MATHS_COMMANDS[character]
    match = re.fullmatch(r"\\ensuremath\{(.*)\}", _library_command(character))
    return match[1] if match else ""


def _in_text(character: str) -> str:
    """The LaTeX for a character in running text. One that has none is left as it is."""
    if character in _TEXT_COMMANDS:
        return _TEXT_COMMANDS[character]
    if character.isascii():
        return character
    form, _, _ = unicodedata.decomposition(character).partition(" ")
    decomposed = unicodedata.normalize("NFKD", character)
    if form in _SCRIPT_COMMANDS:
        return _command(_SCRIPT_COMMANDS[form], _characters(decomposed))
    if command := _in_maths(character):
        return _command(r"\ensuremath", command)
    if command := _library_command(character):
        # Braces make a letter one unit for BibTeX, and keep a command from eating the next space.
        if character.isalpha() or _FINAL_COMMAND.search(command):
            return "{" + command + "}"
        return command
    if accented := _with_text_accents(letter=decomposed[0], accents=decomposed[1:]):
        return accented
    if form == "<font>":
        return _characters(decomposed)
    return character


def _with_text_accents(letter: str, accents: str) -> str:
    """A letter built up accent by accent, as for Vietnamese. It is empty if TeX lacks one."""
    if not accents or not letter.isascii() or not set(accents) <= _TEXT_ACCENTS.keys():
        return ""
    for accent in accents:
        letter = "{" + _command("\\" + _TEXT_ACCENTS[accent], letter) + "}"
    return letter
