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


def format_for_ending(ending: str) -> str | None:
    """The name of the first format whose files end so."""
    for declared in FORMATS.values():
        if declared.ending == ending.lower():
            return declared.name
    return None
