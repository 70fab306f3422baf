"""A bibliography of works, as BibTeX, BibLaTeX, RIS or CSL-JSON.

What a format has no place for travels in its free fields, so that importing an export gives the
same works again.
"""

import json

from record.formats.bibtex_writer import as_bibtex
from record.formats.csl import as_csl
from record.formats.ris import as_ris
from record.formats.versions import as_cited
from record.model.entries import Work


def write_bibliography(works: list[Work], form: str) -> str:
    """`form` is `bibtex`, `biblatex`, `ris`, or `csl-json`, for which `json` also stands."""
    cited = [as_cited(work) for work in works]
    if form in ("csl-json", "json"):
        items = [as_csl(work) for work in cited]
        return json.dumps(items, indent=2, ensure_ascii=False) + "\n"
    if form == "ris":
        return "\n".join(as_ris(work) for work in cited)
    return "\n".join(as_bibtex(work, biblatex=form == "biblatex") for work in cited)
