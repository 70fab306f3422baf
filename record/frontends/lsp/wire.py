"""Paths, positions and edits in the protocol's terms.

The protocol counts from 0, and counts columns in the units that the editor chose.
"""

import os
from collections.abc import Iterable

from lsprotocol import types
from pygls import uris
from pygls.workspace import Workspace

from record.model.findings import Finding, Span
from record.service.editor.changes import Changes
from record.service.editor.cursor import Cursor, lines_of
from record.service.editor.navigation import Location, Symbol
from record.service.editor.positions import EditorPositions
from record.service.live import LiveRecord

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
}


class Wire:
    def __init__(self, live: LiveRecord, workspace: Workspace) -> None:
        self._live = live
        self._units_in = workspace.position_codec.client_num_units
        # By path. An editor knows an open file only by its own spelling of the address.
        self._uris: dict[str, str] = {}

    def path(self, uri: str) -> str:
        path = self._live.path_of(uris.to_fs_path(uri) or "untitled")
        self._uris[path] = uri
        return path

    def uri(self, path: str) -> str:
        if path in self._uris:
            return self._uris[path]
        return uris.from_fs_path(os.path.normpath(self._live.root / path)) or ""

    def cursor(self, uri: str, position: types.Position) -> Cursor:
        path = self.path(uri)
        lines = lines_of(self._live.text(path))
        line = min(position.line, len(lines) - 1)
        column = min(position.character, len(lines[line]))
        # A character may take up several units.
        while self._units_in(lines[line][:column]) > position.character:
            column -= 1
        return Cursor(path, lines, line, column)

    def range(self, path: str, span: Span) -> types.Range:
        return self._range_in(lines_of(self._live.text(path)), span)

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri(location.path), self.range(location.path, location.span))

    def symbol(self, symbol: Symbol) -> types.SymbolInformation:
        return types.SymbolInformation(
            location=self.location(symbol.location),
            name=symbol.name,
            kind=types.SymbolKind.Field if symbol.container else types.SymbolKind.Class,
            container_name=symbol.container,
        )

    def diagnostics(self, path: str, findings: Iterable[Finding]) -> list[types.Diagnostic]:
        text = self._live.text(path)
        lines = lines_of(text)
        positions = EditorPositions(path, text)
        return [
            types.Diagnostic(
                range=self._range_in(lines, positions.span(finding.span)),
                message=finding.message,
                severity=_SEVERITIES[finding.severity],
                code=finding.rule,
                source="record",
            )
            for finding in findings
        ]

    def edit(self, changes: Changes, *, may_move: bool = False) -> types.WorkspaceEdit:
        """Without `may_move`, the files keep their names."""
        edits = {}
        for path, text in changes.texts.items():
            edits[self.uri(path)] = [self._text_edit(path, text)]
        if not may_move or not changes.moves:
            return types.WorkspaceEdit(changes=edits)
        steps: list[types.TextDocumentEdit | types.RenameFile] = []
        for uri, text_edits in edits.items():
            document = types.OptionalVersionedTextDocumentIdentifier(uri)
            steps.append(types.TextDocumentEdit(document, text_edits))
        for old, new in changes.moves.items():
            steps.append(types.RenameFile(old_uri=self.uri(old), new_uri=self.uri(new)))
        return types.WorkspaceEdit(document_changes=steps)

    def _text_edit(self, path: str, text: str) -> types.TextEdit:
        """From the first line that differs to the last, so that the cursor stays where it is."""
        old = lines_of(self._live.text(path))
        new = lines_of(text)
        # At least one line of each is replaced, so that no line break need be added or removed.
        most_alike = min(len(old), len(new)) - 1
        alike_at_start = min(_lines_alike(old, new), most_alike)
        alike_at_end = min(_lines_alike(reversed(old), reversed(new)), most_alike - alike_at_start)
        last_line = len(old) - alike_at_end
        replaced = Span(alike_at_start + 1, 1, last_line, len(old[last_line - 1]) + 1)
        line_break = "\r\n" if "\r\n" in text else "\n"
        replacement = line_break.join(new[alike_at_start : len(new) - alike_at_end])
        return types.TextEdit(self._range_in(old, replaced), replacement)

    def _range_in(self, lines: list[str], span: Span) -> types.Range:
        start = (span.line, span.column)
        # A finding may have no end.
        end = max(start, (span.end_line, span.end_column))
        return types.Range(self._position_in(lines, *start), self._position_in(lines, *end))

    def _position_in(self, lines: list[str], line: int, column: int) -> types.Position:
        """The text may have changed since the position was found, so it is kept within the text."""
        index = min(max(line, 1), len(lines)) - 1
        before = lines[index][: max(column, 1) - 1]
        return types.Position(index, self._units_in(before))


def _lines_alike(old: Iterable[str], new: Iterable[str]) -> int:
    """How many are the same, up to the first that differs."""
    alike = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        alike += 1
    return alike
