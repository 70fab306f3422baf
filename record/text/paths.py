"""Finding the paths of local files in running text, and no word beyond them."""

import re
from collections.abc import Iterator

# The folders at the top of a disk that hold people's files. After one of these, any name is a path.
_TOP_FOLDERS = (
    "home|Users|users|root|mnt|media|Volumes|nfs|afs|gpfs|lustre|cygdrive|scratch|tmp|private"
    "|var|usr|opt|srv|etc|data|work|storage|export"
)
# How a path starts, where little else does. It may follow any sign, but no letter or digit.
_CERTAIN_START = (
    r"(?i:file:(?=[/\\])|(?:zotero|obsidian|smb|afp|nfs|sftp|scp|ssh|x-devonthink-item)://)"
    r"|~[/\\](?=[\w.])"
    r"|(?:\$[A-Z_]{4,}|\$\{[A-Z_]{4,}\}|%[A-Za-z_]{4,}%|\$env:\w+)[/\\](?=[\w.])"
    rf"|(?<![/)\]}}$])(?:\.\./)*(?:\.\.)?/(?:{_TOP_FOLDERS})\d*/(?=[\w.])"
)
_START = re.compile(
    # A web address is matched too, so that nothing within it is taken for a path.
    r"(?P<address>(?:(?i:https?|ftp)://|www\.)(?:[^\s<>\"`|()—]|\([^\s()]*\))+)"
    rf"|(?<![0-9A-Za-z])(?:(?P<certain>{_CERTAIN_START})"
    # A Windows drive or share. TeX can look the same, as in f:\mathbb R.
    r"|(?<!\\)(?P<windows>[A-Za-z]:(?:\\{1,2}|/)|\\{2,4})(?=\w)"
    # Any other folder at the top, or another user's home. A fraction can look the same.
    r"|(?<![^\s(\[{<'\"`*_|:;,=“‘«—–-])(?<![^\W_][-_*])(?P<doubtful>/{1,2}|~)(?=[^\W\d]))"
)
# Text that has none of these holds no path. Each starts with a literal, so it is quickly sought.
SIGN_OF_A_PATH = re.compile(
    r"/(?:(?<![0-9A-Za-z/]/)(?<!http:/)(?<!https:/)|(?<=[A-Z_]{4}/))|\$env:"
    r"|\\(?:(?<=[:~%}\\]\\)|(?<=[A-Za-z_]{4}\\))"
)

# What a path holds between two spaces. Brackets count only in pairs, as in “paper(1).pdf”.
_PIECE = re.compile(
    r"""(?:\\[ ]|[^\s<>"`|*^{}()\[\]“”‘«»—–,;，。]"""
    r"""|,(?=\w)|\([\w.-]*\)|\[\w+\](?!\()|\{[\w,]+\})++"""
)
# At the end of a path, these belong to the sentence around it.
_PUNCTUATION = ".:!?'’_~-…"
# A file's ending where the sentence goes on without a space, as in “a.pdf--see” or in Japanese.
_ENDING_BEFORE_MORE = re.compile(r"\.[a-z][a-z0-9]{1,4}(?=[,!?'’]|--|:\D|[^\x00-\x7f])")
_FILE_ENDING = re.compile(r"[^/\\]\.[A-Za-z][A-Za-z0-9]{0,4}\Z")
_SEPARATOR = re.compile(r"[/\\]+")
# The commands that follow a colon or a line break in formulas, and are no folder's name.
_TEX_COMMAND = re.compile(
    r"\\(?:math[a-z]+|text[a-z]{0,2}|[lr][Vv]ert|[lr]angle|(?:long)?(?:right|left)arrow|mapsto|to"
    r"|left|right|big|in|times|cdot|[lg]eq?|neq?|sim|mid|sum|prod|int|frac|sqrt|hat|bar|tilde|vec"
    r"|exists|forall|subset(?:eq)?|nabla|partial|operatorname|boldsymbol|begin|end|hline|quad|ell"
    r"|(?i:(?:var)?(?:alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi|rho|sigma|phi|psi|omega)))"
    r"(?![A-Za-z])"
)

# A name may hold spaces, but so does the sentence after it. These say where it plainly goes on.
_WORD = r"""[^\s<>"`|*^{}/\\“”]*[^\s<>"`|*^{}/\\“”.,;:!?]"""
_CAPITALISED = r"""(?:[A-ZÀ-Þ\d][\w'’-]*|\([\w ]+\)|[-&])"""
_DOCUMENT = r"\.(?i:pdf|epub|djvu|docx?|txt|md|tex|csv|xlsx?|pptx?)(?![A-Za-z0-9])"
_REST_OF_A_NAME = re.compile(
    # “My Papers/”, “OneDrive - University of Bergen/”, “Program Files (x86)\”.
    rf"(?: {_CAPITALISED}(?: of| and)?){{0,5}} (?:[A-ZÀ-Þ][a-zß-ÿ]{{2,}}\w*|\([\w ]+\))(?=[/\\])"
    r"| and Settings(?=\\)"
    # “my papers/a.pdf”.
    rf"| {_WORD}(?=[/\\]\S*{_DOCUMENT}|\\\w+\\)"
    # “first draft.pdf”, “Vale 2019 Moss.pdf”.
    rf"|(?: {_CAPITALISED}){{0,8}} {_WORD}{_DOCUMENT}"
    # “Vale et al. - 2019 - Water in moss.pdf”, as reference managers name a paper.
    rf"|(?: et al\.?| and {_CAPITALISED})?(?: - \d{{4}} -| \(\d{{4}}\)|_\d{{4}}_| \d{{4}} -)"
    rf"[^\n/\\|`^]{{1,150}}?{_DOCUMENT}"
)
# Between a pair of these a name may hold any words.
_CLOSING_MARKS = {"`": "`", '"': '"', "'": "'", "“": "”", "‘": "’", "<": ">"}
_LONGEST_WITH_SPACES = 400


def local_paths(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each path. The caller has filled the text's formulas with ^."""
    position = 0
    while start := _START.search(text, position):
        position = start.end()
        if start["address"]:
            continue
        end = _end_of_path(text, start)
        if _is_a_path(start, rest=text[start.end() : end]):
            yield start.start(), end
        position = max(position, end)


def _is_a_path(start: re.Match[str], rest: str) -> bool:
    names = [name for name in _SEPARATOR.split(rest) if name]
    if start["certain"] or not names:
        return bool(names)
    names_a_file = bool(_FILE_ENDING.search(rest))
    names_a_document = bool(re.search(rf"{_DOCUMENT}\Z", rest))
    has_a_word = any(re.search(r"[^\W\d_]{3}", name) for name in names)
    if start["doubtful"] == "~":
        return names[0].isalpha() and len(names) > 1 and (names_a_file or len(names) > 2)
    if start["doubtful"]:
        # Older papers use slashes for quotation marks, as in “/j.phys.,26/2/,1957/”.
        is_prose = bool(re.search(r",|--", rest)) and not names_a_document
        return has_a_word and not is_prose and len(names) > (1 if names_a_file else 2)
    if start["windows"].startswith("\\") and len(names) < 2:
        return False
    if names_a_document or names[0].lower() == "users":
        return True
    return has_a_word and not _TEX_COMMAND.search(start["windows"] + rest) and "{" not in rest


def _end_of_path(text: str, start: re.Match[str]) -> int:
    end = _end_of_piece(text, start.end())
    enclosed_end = _end_within_marks(text, start.start(), end)
    if enclosed_end:
        return enclosed_end
    while end - start.start() < _LONGEST_WITH_SPACES:
        is_complete = text[end - 1] in "/\\" or _FILE_ENDING.search(text, start.end(), end)
        more = _REST_OF_A_NAME.match(text, end)
        if is_complete or not more:
            break
        end = _end_of_piece(text, more.end())
    return end


def _end_of_piece(text: str, start: int) -> int:
    piece = _PIECE.match(text, start)
    if not piece:
        return start
    ending = _ENDING_BEFORE_MORE.search(piece[0])
    if ending:
        return start + ending.end()
    return start + len(piece[0].rstrip(_PUNCTUATION))


def _end_within_marks(text: str, start: int, end_of_piece: int) -> int | None:
    """The end of a file's path that has spaces, and fills a pair of quotation marks."""
    closing_mark = _CLOSING_MARKS.get(text[start - 1 : start])
    if not closing_mark or _FILE_ENDING.search(text, start, end_of_piece):
        return None
    end = text.find(closing_mark, end_of_piece, start + _LONGEST_WITH_SPACES)
    if end < 0 or not _FILE_ENDING.search(text, start, end):
        return None
    is_a_command_or_sentence = re.search(r"\n| --?\w| [/~|>]|[;^]", text[end_of_piece:end])
    return None if is_a_command_or_sentence else end
