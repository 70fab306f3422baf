"""Lines as editors count them, which is not always as YAML does."""

import re

from record.model.findings import Span
from record.store.files import is_record_file
from record.syntax.yamltree import LINE_BREAK

# These end a line in YAML, and are plain characters to an editor.
_ONLY_YAML_BREAKS = re.compile("[\x85\u2028\u2029]")


class EditorPositions:
    """Turns the spans of one file, as findings and outlines give them, into an editor's."""

    def __init__(self, path: str, text: str) -> None:
        # For each of YAML's lines, the editor's line and column at its start. It is empty where
        # the two count alike.
        self._line_starts: list[tuple[int, int]] = []
        if is_record_file(path) and _ONLY_YAML_BREAKS.search(text):
            self._line_starts = _yaml_line_starts(text)

    def span(self, span: Span) -> Span:
        if not self._line_starts:
            return span
        start = self._position(span.line, span.column)
        end = self._position(span.end_line, span.end_column)
        return Span(*start, *end)

    def _position(self, yaml_line: int, yaml_column: int) -> tuple[int, int]:
        """A finding may have no end, or lie past the end of a text that has changed since."""
        index = min(max(yaml_line, 1), len(self._line_starts)) - 1
        line, first_column = self._line_starts[index]
        return line, first_column + yaml_column - 1


def _yaml_line_starts(text: str) -> list[tuple[int, int]]:
    starts = [(1, 1)]
    line = 1
    start_of_line = 0
    for line_break in LINE_BREAK.finditer(text):
        if not _ONLY_YAML_BREAKS.match(line_break[0]):
            line += 1
            start_of_line = line_break.end()
        starts.append((line, line_break.end() - start_of_line + 1))
    return starts
