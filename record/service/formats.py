"""The formats of a graph and of an export, and the suffix of a file's name that asks for each."""

from pathlib import Path

GRAPH_SUFFIXES = {
    ".dot": "dot",
    ".graphml": "graphml",
    ".mmd": "mermaid",
    ".json": "json",
    ".svg": "svg",
    ".gv": "dot",
    ".mermaid": "mermaid",
}
GRAPH_FORMATS = tuple(dict.fromkeys(GRAPH_SUFFIXES.values()))

BIBLIOGRAPHY_SUFFIXES = {".bib": "bibtex", ".ris": "ris", ".json": "csl-json", ".bibtex": "bibtex"}
EXPORT_FORMATS = ("bibtex", "biblatex", "ris", "csl-json", "json", "markdown")


def format_for(output: Path | None, by_suffix: dict[str, str], default: str) -> str:
    """The format that an output file's name asks for."""
    if output is None:
        return default
    return by_suffix.get(output.suffix.lower(), default)
