"""A text as the words, numbers and signs by which a quotation is compared with a paper.

Case, punctuation, ligatures and line breaks are lost, since typesetting changes them. Whatever
could change the meaning stays: a minus, a decimal point, a sign such as ≤.
"""

import re
import unicodedata

# The soft hyphen, and the two characters that PDFium gives for a hyphen that ends a line.
SOFT_HYPHENS = "\xad\ufffe\x02"

_LETTER = r"[^\W\d_]"
_PLAIN_FORMS = str.maketrans(
    {
        # Calibri, and so Word, gives these letters for its ligatures.
        "Ɵ": "ti",
        "Ʃ": "tt",
        "ƞ": "tf",
        "ƫ": "tti",
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys("‘’ʼ", "'"),
        # Brackets mark what the quoter changed, as in "[t]he".
        "[": None,
        "]": None,
    }
)
# A hyphen or an apostrophe between two parts of a word, with any line break after it.
_JOINT_WITHIN_A_WORD = re.compile(
    rf"[{SOFT_HYPHENS}]\s*|(?<={_LETTER})(?:-[ \t]*\r?\n\s*|[-'])(?={_LETTER})"
)
# Thai, Lao, kana and Chinese are written without spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u3400-\u9fff"
_NUMBER = r"(?:(?<![\w)])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*"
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
# TeX sets an accent as a character of its own, before its letter.
_COMBINING_ACCENTS = {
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
_LOOSE_ACCENT = re.compile(rf"([¨ˆ˜ˇ˘˙˚¸¯˝]|´(?![st]\b)|(?<=\w)`) ?({_LETTER})")


def tokens_in(text: str, hyphens_as_spaces: re.Pattern[str] | None = None) -> list[str]:
    """`hyphens_as_spaces` is one of `HYPHENS_AS_SPACES`."""
    text = _LOOSE_ACCENT.sub(_accented_letter, text)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS)
    if hyphens_as_spaces:
        text = _HYPHEN_OF_A_NEGATION.sub(r"\1", text)
        text = hyphens_as_spaces.sub(" ", text)
    text = _JOINT_WITHIN_A_WORD.sub("", text)
    return _TOKEN.findall(text.casefold())


def has_tokens(text: str) -> bool:
    return _TOKEN.search(text) is not None


def _accented_letter(match: re.Match[str]) -> str:
    accent, letter = match.groups()
    # TeX puts an accent on an i that has no dot.
    return letter.replace("ı", "i") + _COMBINING_ACCENTS[accent]
