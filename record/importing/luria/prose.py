"""Making the links and citations in a luria entry's prose lead where they did in luria."""

import os
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote, unquote

from record.importing.luria.config import LuriaRecord
from record.importing.luria.remotes import Remotes
from record.importing.pages.page import Page
from record.model import ids
from record.text.plain import collapse, is_web_address

_PIECE = re.compile(
    # Code, comments, formulas and bare addresses stay as they are.
    r"```.*?```|`[^`]*`|<!--.*?-->|\$[^$\n]+\$|https?://\S+"
    r"|\[\[(?:\w+::)?(?P<wikilink>[^\[\]\n]+)\]\]"
    r"|(?P<image>!?)\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){1,300})\]"
    r"\((?P<target>(?:[^()\s]|\([^()\s]*\))+)\)",
    re.S,
)
_LIKE_AN_ALIAS = re.compile(r"(?<![\w-])[A-Z]+(?:-[A-Za-z0-9]+)+")
_GITHUB_ISSUES = re.compile(r"(https?://github\.com/[^/]+/[^/]+)/issues\b")
# The anchor of an entry in a journal's page for a month.
_MOMENT = re.compile(r"(\d{8})(\d{6})")


class Prose:
    def __init__(
        self, luria: LuriaRecord, pages: list[Page], remotes: Remotes, aliases: dict[str, str]
    ) -> None:
        """`aliases` has the id for each alias, as luria spells it."""
        self._luria = luria
        self._remotes = remotes
        self._aliases = aliases
        self._source_url = _source_url(luria)
        self._ids_by_path = luria.entry_ids | {
            Path(page.path).resolve(): page.given_id for page in pages
        }
        self._ids = set(self._ids_by_path.values())
        # A link may be spelled for another folder, so a file's name alone serves if it is unique.
        uses = Counter(path.name for path in self._ids_by_path)
        self._ids_by_name = {}
        for path, entry_id in self._ids_by_path.items():
            if uses[path.name] == 1:
                self._ids_by_name[path.name] = entry_id

    def rewrite(self, page: Page) -> None:
        # The links of an entry that luria shows as part of another page are spelled for that page.
        shown_at = self._luria.assembled_page(ids.prefix_of(page.given_id))
        folder = (shown_at or Path(page.path).resolve()).parent
        page.text.rewrite(lambda text: self._rewritten(text, folder))

    def _rewritten(self, text: str, folder: Path) -> str:
        pieces = []
        position = 0
        for piece in _PIECE.finditer(text):
            pieces.append(self._plain_text(text[position : piece.start()]))
            if piece["wikilink"]:
                pieces.append(self._wikilink(piece["wikilink"]))
            elif piece["target"]:
                pieces.append(self._link(piece, folder))
            else:
                pieces.append(piece[0])
            position = piece.end()
        pieces.append(self._plain_text(text[position:]))
        return "".join(pieces)

    def _plain_text(self, text: str) -> str:
        if self._aliases:
            text = _LIKE_AN_ALIAS.sub(self._with_its_id, text)
        return self._remotes.as_links(text)

    def _with_its_id(self, word: re.Match[str]) -> str:
        """An id here has no capitals after its prefix, so the alias alone would be no mention."""
        if word[0] not in self._aliases:
            return word[0]
        return f"{word[0]} ({self._aliases[word[0]]})"

    def _wikilink(self, inside: str) -> str:
        """The linker knows this record's ids. luria's brackets may also hold another record's."""
        if ids.is_remote(inside) or self._remotes.as_links(inside) != inside:
            return self._plain_text(inside)
        return f"[[{inside}]]"

    def _link(self, link: re.Match[str], folder: Path) -> str:
        """One to an entry takes the form that the linker turns into a mention."""
        path, _, anchor = link["target"].strip("<>").partition("#")
        if not path or ":" in path or path.startswith("/"):
            return link[0]
        file = Path(os.path.normpath(folder / unquote(path)))
        label = collapse(link["label"])
        if entry_id := self._entry_at(file, anchor, label):
            return f"[{label}]({entry_id}.md)"

        is_missing_entry = ids.entry_id(file.stem, tuple(self._luria.prefixes))
        if is_missing_entry or not self._source_url or not file.is_relative_to(self._luria.root):
            return link[0]
        url = f"{self._source_url}/{quote(file.relative_to(self._luria.root).as_posix())}"
        if anchor:
            url += f"#{anchor}"
        return f"{link['image']}[{link['label']}]({url})"

    def _entry_at(self, file: Path, anchor: str, label: str) -> str:
        """The entry that is this file, or that has this place in a page of many."""
        if entry_id := self._ids_by_path.get(file) or self._ids_by_name.get(file.name):
            return entry_id
        for prefix in self._luria.prefixes:
            page = self._luria.assembled_page(prefix)
            if prefix in self._luria.journals:
                names = [_MOMENT.sub(rf"{prefix}-\1-\2", anchor)]
            elif page and page.name == file.name:
                # Older versions of luria use the heading's anchor, which starts with the number.
                names = [anchor, label.strip("`*"), f"{prefix}-{anchor.partition('-')[0]}"]
            else:
                continue
            for name in names:
                entry_id = ids.entry_id(name, (prefix,))
                if entry_id and entry_id in self._ids:
                    return entry_id
        return ""


def _source_url(luria: LuriaRecord) -> str:
    """Where the record's other files are on the web, if luria knows."""
    url = str(luria.section("site").get("source_url") or "")
    if is_web_address(url):
        return url.rstrip("/")
    if issues := _GITHUB_ISSUES.match(str(luria.config.get("issue_url", ""))):
        return f"{issues[1]}/blob/HEAD"
    return ""
