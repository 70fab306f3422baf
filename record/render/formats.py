"""The formats in which `record render` writes a document.

The command line reads this table at start-up, so the module imports no writer.
"""

from typing import NamedTuple


class Format(NamedTuple):
    """All that makes an output format. Its templates are `map<ending>.j2` and `note<ending>.j2`."""

    # What follows `--format`.
    name: str
    # The ending of a file in this format, with its dot.
    ending: str
    # The class that escapes users' text, as `module:class`. It is imported when it is first used.
    writer: str
    # The template that makes a whole document of the output, where that is otherwise a fragment.
    standalone_template: str = ""


_DECLARED = (
    Format("text", ".txt", "record.render.writer:Writer"),
    Format("markdown", ".md", "record.render.markdown:MarkdownWriter"),
    Format("html", ".html", "record.render.html:HtmlWriter"),
    Format("latex", ".tex", "record.render.latex:LatexWriter", "standalone.tex"),
    Format("csv", ".csv", "record.render.writer:Writer"),
    Format("json", ".json", "record.render.writer:Writer"),
    Format("pandoc", ".md", "record.render.markdown:PandocWriter"),
)

# Every format, by its name.
FORMATS = {declared.name: declared for declared in _DECLARED}
# The formats of the table and the prose, whose templates are in `article/`. A Word file has none.
PAPER_FORMATS = {
    "pandoc": FORMATS["pandoc"],
    "latex": FORMATS["latex"],
    "html": FORMATS["html"],
    "docx": Format("docx", ".docx", "record.render.plaintext:PlainTextWriter"),
    "csv": FORMATS["csv"],
}
# The names of the formats of each view for a paper. The first is the default.
VIEWS = {
    "table": ("pandoc", "latex", "html", "docx", "csv"),
    "prose": ("pandoc", "latex", "html", "docx"),
}
# The usual ending for each of the others that a format's files go by.
_USUAL_ENDINGS = {".htm": ".html", ".markdown": ".md", ".qmd": ".md", ".latex": ".tex"}


def formats_by_ending(view: str | None) -> dict[str, str]:
    """The name of the first format whose files end so, for a view or else for the map."""
    formats = [PAPER_FORMATS[name] for name in VIEWS[view]] if view else FORMATS.values()
    names: dict[str, str] = {}
    for declared in formats:
        names.setdefault(declared.ending, declared.name)
    for other, usual in _USUAL_ENDINGS.items():
        names[other] = names[usual]
    return names
