"""What the first page of a PDF says of the paper itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from record.formats.citation import Citation, Fields
from record.formats.names import person_or_organisation
from record.importing.pdfs import imprint
from record.importing.pdfs.authors import authors_below
from record.importing.pdfs.commentary import labelled_title
from record.importing.pdfs.titles import blocks_of, level_lines, title_block, with_subtitle
from record.model.progress import Progress
from record.papers.reader import read_papers
from record.papers.values import PaperError, PaperText
from record.store.cache import Cache
from record.text.plain import collapse, title_key

# So many pages hold enough ordinary words to tell them from names.
_PAGES_OF_WORDS = 5
# A journal's cover sheet may come before the page that names the authors.
_FRONT_PAGES = 2


@dataclass(frozen=True)
class TitlePage:
    # The work as far as it could be guessed. There is always a title.
    fields: Fields
    # False if the title is only the file's name.
    prints_its_title: bool
    # The `title_key` of each way to read the whole title: without what is below it, and with it.
    title_keys: tuple[str, ...]
    # Every DOI and arXiv id on the page, with those of the works that it cites.
    identifiers: list[str]
    # Those of them that do not stand as a citation does.
    uncited_identifiers: frozenset[str]
    # The `title_key` of each run of lines in one size that stands apart.
    block_keys: frozenset[str]
    # The `title_key` of all the text of the first pages.
    front_key: str


# For each PDF, its title page or the cause why it has none.
TitlePages = dict[Path, TitlePage | PaperError]


def read_title_pages(paths: Sequence[Path], cache: Cache, progress: Progress) -> TitlePages:
    pages: TitlePages = {}
    for path, paper in read_papers(paths, cache):
        if isinstance(paper, PaperError):
            pages[path] = paper
        else:
            pages[path] = title_page(path, paper)
        progress(len(pages), len(paths))
    return pages


def title_page(path: Path, paper: PaperText) -> TitlePage:
    lines = level_lines(paper.first_lines)
    stated_title = paper.metadata.get("Title", "")
    block = title_block(lines, stated_title)
    authors = []
    if block:
        spelled = _better_spelling(block.text, stated_title)
        title = labelled_title(spelled, block, lines)
        readings = [title, labelled_title(with_subtitle(block, lines).text, block, lines)]
        authors = authors_below(block, lines, " ".join(paper.pages[:_PAGES_OF_WORDS]))
    else:
        title = _title_from_name(path)
        readings = [title]

    arxiv_id = imprint.own_arxiv_id(paper)
    fields = {
        "title": title,
        "authors": [person_or_organisation(name) for name in authors],
        "published": imprint.first_appearance(paper, arxiv_id),
        "doi": imprint.own_doi(paper, title),
        "arxiv": arxiv_id,
    }
    citation = Citation(str(path), 1, fields).tidy()
    # A guess that the model refuses is not worth keeping.
    citation.fields.pop("extra", None)
    return TitlePage(
        fields=citation.fields,
        prints_its_title=block is not None,
        title_keys=tuple(dict.fromkeys(map(title_key, readings))),
        identifiers=imprint.printed_identifiers(paper),
        uncited_identifiers=imprint.uncited_identifiers(paper),
        block_keys=frozenset(title_key(block.text) for block in blocks_of(lines)),
        front_key=title_key(" ".join(paper.pages[:_FRONT_PAGES])),
    )


def _better_spelling(printed: str, stated: str) -> str:
    """A title that is printed in capitals may be in the metadata as its author wrote it."""
    if printed.isupper() and title_key(printed) == title_key(stated):
        return stated
    return printed


def _title_from_name(path: Path) -> str:
    name = path.stem.encode(errors="replace").decode()
    if " " not in name:
        name = re.sub(r"[-_]+", " ", name)
    name = collapse(name) or path.suffix
    return name[0].upper() + name[1:]
