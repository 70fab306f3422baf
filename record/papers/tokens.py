"""A text as the words, numbers and signs by which a quotation is compared with a paper.

Case, punctuation, ligatures and line breaks are lost, since typesetting changes them. Whatever
could change the meaning stays: a minus, a decimal point, a sign such as ≤.
"""

import re
import unicodedata

# The soft hyphen, and the two characters that PDFium gives for a hyphen that ends a line.
SOFT_HYPHENS = "\xad\ufffe\x02"

# Calibri, and so Word, gives these letters for its ligatures.
WORD_LIGATURES = {"Ɵ": "ti", "Ʃ": "tt", "ƞ": "tf", "ƫ": "tti"}
SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
        strict=True,
    )
)
# Takes the place of a character that is left out, so that the others keep their offsets.
LEFT_OUT = "\N{WORD JOINER}"

_LETTER = r"[^\W\d_]"
# Arabic and Hebrew are typed with or without their vowel marks. The last three only shape letters.
_OPTIONAL_IN_A_WORD = (
    *map(chr, range(0x064B, 0x0653)),
    *map(chr, range(0x05B0, 0x05BE)),
    "\N{ARABIC LETTER SUPERSCRIPT ALEF}",
    "\N{HEBREW POINT SHIN DOT}",
    "\N{HEBREW POINT SIN DOT}",
    "\N{ARABIC TATWEEL}",
    "\N{ZERO WIDTH NON-JOINER}",
    "\N{ZERO WIDTH JOINER}",
)
_PLAIN_FORMS = str.maketrans(
    {
        **WORD_LIGATURES,
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys("‘’ʼ", "'"),
        # Brackets mark what the quoter changed, as in "[t]he".
        "[": None,
        "]": None,
        LEFT_OUT: None,
        **dict.fromkeys(_OPTIONAL_IN_A_WORD),
    }
)
# A hyphen or an apostrophe between two parts of a word, with any line break after it.
_JOINT_WITHIN_A_WORD = re.compile(
    rf"[{SOFT_HYPHENS}]\s*|(?<={_LETTER})(?:-[ \t]*\r?\n\s*|[-'])(?={_LETTER})"
)
# Thai, Lao, kana and Chinese are written without spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u3400-\u9fff"
# A dash that joins two words belongs to neither. An en dash between digits is part of a range.
_DASH = r"[—―…]|--+|(?<!\d)–(?!\d)"
_THAI_OR_LAO_MARK = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd"
# The least that can be highlighted or selected.
WORD = re.compile(rf"{_DASH}|[{UNSPACED}][{_THAI_OR_LAO_MARK}]*|(?:(?!{_DASH})[^\s{UNSPACED}])+")
_NUMBER = r"(?:(?<![\w)])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*(?:\^[-+]?\d+)?"
_RAISED = "".join(SUPERSCRIPTS.values())
_SUPERSCRIPT = re.compile(rf"[{_RAISED}]+(?:[.,][{_RAISED}]+)*")
# As in 10^{8}.
_BRACKET_OF_AN_EXPONENT = re.compile(r"\^[{(]")
_TOKEN = re.compile(rf"{_NUMBER}|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|[%<>≤≥=≠≈+±×/]")
# A word is never split at these hyphens, since its other half alone would say the opposite.
_HYPHEN_OF_A_NEGATION = re.compile(
    rf"(?i)\b(non|un|in|im|il|ir|dis|anti)[-{SOFT_HYPHENS}]\s*"
    rf"|[-{SOFT_HYPHENS}]\s*(?=(?:less|free)\b)"
)
# A hyphen may join the parts of one word, or stand for a space. These are the sets of hyphens
# that are tried as spaces: none, those within a line, and those at the end of a line too.
HYPHENS_AS_SPACES = (
    None,
    re.compile(rf"(?<={_LETTER})-(?={_LETTER})"),
    re.compile(rf"(?<={_LETTER})[-\ufffe\x02](?=\s*{_LETTER})"),
)
_MEANINGLESS_CODE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]")
# A paper that is full of formulas has about half this share of them.
_SHARE_IN_GIBBERISH = 0.14
# TeX sets an accent as a character of its own, before its letter.
COMBINING_ACCENTS = {
    "¨": "\N{COMBINING DIAERESIS}",
    "´": "\N{COMBINING ACUTE ACCENT}",
    "`": "\N{COMBINING GRAVE ACCENT}",
    "ˆ": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "˜": "\N{COMBINING TILDE}",
    "ˇ": "\N{COMBINING CARON}",
    "˘": "\N{COMBINING BREVE}",
    "˙": "\N{COMBINING DOT ABOVE}",
    "˚": "\N{COMBINING RING ABOVE}",
    "¸": "\N{COMBINING CEDILLA}",
    "¯": "\N{COMBINING MACRON}",
    "˝": "\N{COMBINING DOUBLE ACUTE ACCENT}",
}
# An acute before a final s or t is an apostrophe, and a grave before a word opens a quotation.
LOOSE_ACCENT = re.compile(rf"([¨ˆ˜ˇ˘˙˚¸¯˝]|´(?![st]\b)|(?<=\w)`) ?({_LETTER})")


def tokens_in(text: str, hyphens_as_spaces: re.Pattern[str] | None = None) -> list[str]:
    """`hyphens_as_spaces` is one of `HYPHENS_AS_SPACES`."""
    text = LOOSE_ACCENT.sub(accented_letter, text)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS)
    if hyphens_as_spaces:
        text = _HYPHEN_OF_A_NEGATION.sub(r"\1", text)
        text = hyphens_as_spaces.sub(" ", text)
    text = _JOINT_WITHIN_A_WORD.sub("", text)
    return _TOKEN.findall(text.casefold())


def with_carets(text: str) -> str:
    """Writes each exponent after a caret, since `tokens_in` would take 10⁸ for 108."""
    return _BRACKET_OF_AN_EXPONENT.sub("^", _SUPERSCRIPT.sub(r"^\g<0>", text))


def is_gibberish(text: str) -> bool:
    """Fonts that do not say which letters they draw give mostly codes that mean nothing."""
    return len(_MEANINGLESS_CODE.findall(text)) > _SHARE_IN_GIBBERISH * len(text)


def has_tokens(text: str) -> bool:
    return _TOKEN.search(text) is not None


def accented_letter(match: re.Match[str]) -> str:
    accent, letter = match.groups()
    # TeX puts an accent on an i that has no dot.
    return letter.replace("ı", "i") + COMBINING_ACCENTS[accent]
