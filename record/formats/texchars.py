"""Unicode text as LaTeX that pdflatex can set with amsmath and amssymb."""

import functools
import re
import unicodedata

from pylatexenc.latexencode import get_builtin_uni2latex_dict

_TEXT = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}", "[": "{[}",
    "]": "{]}", "–": "--", "—": "---", "“": "``", "”": "''", "‘": "`", "’": "'", "\xa0": "~",
    "−": r"\textminus{}", "′": r"\textsuperscript{\ensuremath{\prime}}",
}  # fmt: skip
_MATHS = {
    "√": r"\surd", "−": "-", "‖": r"\|", "⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil",
    "·": r"\cdot", "×": r"\times", "→": r"\rightarrow", "←": r"\leftarrow", "±": r"\pm", "′": "'", "⟨": r"\langle",
    "⟩": r"\rangle", "⊤": r"\top", "⊥": r"\perp", "↦": r"\mapsto", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow",
    "↔": r"\leftrightarrow", "∼": r"\sim", "µ": r"\mu", "★": r"\bigstar", "✓": r"\checkmark", "𝟙": r"\mathbf{1}",
}  # fmt: skip
_ACCENTS = {
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0307": "dot",
    "\u20d7": "vec",
}
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}
_SCRIPT = re.compile(r"([_^])\{((?:[^{}]|\{[^{}]{0,80}\}){1,80})\}")
# A single capital or Greek letter with a bare index, as in θ_T. Longer words are names, such as dry_mass.
_BARE_SCRIPT = re.compile(r"(?<![^\W_])([^\W\d_a-z][_^])([^\W_]{1,8})(?![\w.]?\w)")
_CHARACTER = re.compile(f"(.)([{''.join(_ACCENTS)}]?)", re.S)
_COMMAND = re.compile(r"\\[A-Za-z]+$")
# Commands that need a package or a font encoding of their own.
_UNAVAILABLE = re.compile(
    r"\\(?:CYR|cyr|ding|mathscr|text(?:lambda|phi|beta|gamma|eng|hv|schwa|ezh|glot|turn)|hslash)"
)
_KNOWN: dict[int, str] = get_builtin_uni2latex_dict()


def tex_text(text: str, *, scripts: bool = True) -> str:
    """With `scripts`, P_{W|S} and e^{−x} are set as typed maths means them."""
    text = unicodedata.normalize("NFC", text)
    pieces = _SCRIPT.split(_BARE_SCRIPT.sub(r"\1{\2}", text)) if scripts else [text]
    written = [_characters(pieces[0])]
    for sign, inner, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        written += [
            f"\\text{'sub' if sign == '_' else 'super'}script{{{tex_text(inner)}}}",
            _characters(after),
        ]
    return "".join(written)


def tex_maths(formula: str) -> str:
    """A formula with its Unicode signs spelled as commands."""
    return "".join(
        sign if sign.isascii() else (_maths(sign) or "\\text{" + _sign(sign) + "}") + " "
        for sign in formula
    )


def _characters(text: str) -> str:
    written = (
        f"\\ensuremath{{\\{_ACCENTS[accent]}{{{_maths(sign) or (sign if sign.isalnum() else '')}}}}}"
        if accent
        else _sign(sign)
        for sign, accent in _CHARACTER.findall(text)
    )
    # Two hyphens or commas in a row would be set as a dash or a quotation mark.
    return "".join(written) if "--" not in text and ",," not in text else "{}".join(written)


def _maths(sign: str) -> str:
    known = re.fullmatch(r"\\ensuremath\{(.*)\}", _KNOWN.get(ord(sign), ""))
    return _MATHS.get(sign) or (known[1] if known and not _UNAVAILABLE.search(known[1]) else "")


def _sign(sign: str) -> str:
    if sign in _TEXT or sign.isascii():
        return _TEXT.get(sign, sign)
    form, _, plain = unicodedata.decomposition(sign).partition(" ")
    if form in _SCRIPTS:
        return f"\\{_SCRIPTS[form]}{{{_characters(unicodedata.normalize('NFKD', sign))}}}"
    if command := _maths(sign):
        return f"\\ensuremath{{{command}}}"
    known = _KNOWN.get(ord(sign), "")
    if known and not _UNAVAILABLE.search(known):
        return f"{{{known}}}" if sign.isalpha() or _COMMAND.search(known) else known
    pieces = unicodedata.normalize("NFKD", sign)
    if pieces[0].isascii() and pieces[1:] and all(mark in _TEXT_ACCENTS for mark in pieces[1:]):
        return functools.reduce(
            lambda inner, mark: f"{{\\{_TEXT_ACCENTS[mark]}{{{inner}}}}}", pieces[1:], pieces[0]
        )
    return _characters(pieces) if form == "<font>" and plain else sign
