"""The formats of documents, and the suffix of a file's name that asks for each."""

DOCUMENT_SUFFIXES = {
    ".txt": "text",
    ".md": "markdown",
    ".html": "html",
    ".tex": "latex",
    ".csv": "csv",
    ".json": "json",
}
DOCUMENT_FORMATS = (*DOCUMENT_SUFFIXES.values(), "pandoc")

GRAPH_SUFFIXES = {
    ".dot": "dot",
    ".graphml": "graphml",
    ".mmd": "mermaid",
    ".json": "json",
    ".svg": "svg",
}
GRAPH_FORMATS = tuple(GRAPH_SUFFIXES.values())

BIBLIOGRAPHY_SUFFIXES = {".bib": "bibtex", ".ris": "ris", ".json": "csl-json"}
EXPORT_FORMATS = ("bibtex", "biblatex", "ris", "csl-json", "json", "markdown")
