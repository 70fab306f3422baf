"""Paths, places and edits in the protocol's terms. It counts columns in the units that the editor chose."""

import operator
import os
from collections.abc import Iterable
from itertools import takewhile

from lsprotocol import types
from pygls import uris
from pygls.workspace import Workspace

from record.frontends.lsp.cursor import Cursor
from record.frontends.lsp.fixes import Changes
from record.frontends.lsp.session import Session, lines_of
from record.model.errors import RecordError
from record.model.findings import Finding, Span


class Wire:
    def __init__(self, session: Session, workspace: Workspace) -> None:
        self._session, self._units = session, workspace.position_codec.client_num_units
        # An editor knows an open file only by its own spelling of the address.
        self._spelled: dict[str, str] = {}

    def path(self, uri: str) -> str:
        path = self._session.path_of(uris.to_fs_path(uri) or "untitled")
        self._spelled[path] = uri
        return path

    def uri(self, path: str) -> str:
        return (
            self._spelled.get(path)
            or uris.from_fs_path(os.path.normpath(self._session.root / path))
            or ""
        )

    def cursor(self, uri: str, position: types.Position) -> Cursor:
        path = self.path(uri)
        lines = lines_of(self._session.text(path))
        line = min(position.line, len(lines) - 1)
        column = min(position.character, len(lines[line]))
        while self._units(lines[line][:column]) > position.character:
            column -= 1
        return Cursor(path, lines, line, column)

    def ranges(self, path: str, spans: Iterable[Span]) -> list[types.Range]:
        lines = lines_of(self._session.text(path))

        def position(line: int, column: int) -> types.Position:
            at = min(max(line, 1), len(lines)) - 1
            return types.Position(at, self._units(lines[at][: max(column, 1) - 1]))

        return [
            types.Range(position(*span[:2]), position(*max(span[:2], span[2:]))) for span in spans
        ]

    def location(self, path: str, span: Span) -> types.Location:
        return types.Location(self.uri(path), self.ranges(path, [span])[0])

    def diagnostics(self, path: str, found: list[Finding]) -> list[types.Diagnostic]:
        spans = (Span(one.line, one.column, one.end_line, one.end_column) for one in found)
        levels = {
            "error": types.DiagnosticSeverity.Error,
            "warning": types.DiagnosticSeverity.Warning,
        }
        return [
            types.Diagnostic(where, one.message, levels[one.severity], one.rule, source="record")
            for one, where in zip(found, self.ranges(path, spans), strict=True)
        ]

    def edit(self, changes: Changes, *, may_move: bool = False) -> types.WorkspaceEdit:
        if absent := [path for path in changes.texts if not self._session.text(path)]:
            raise RecordError(
                f"{absent[0]} would have to be put back; run `record correct --from-diff`"
            )
        edits = {
            self.uri(path): [self._text_edit(path, text)] for path, text in changes.texts.items()
        }
        if not (may_move and changes.moves):
            return types.WorkspaceEdit(changes=edits)
        steps: list[types.TextDocumentEdit | types.RenameFile] = [
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), one)
            for uri, one in edits.items()
        ]
        steps += (
            types.RenameFile(old_uri=self.uri(old), new_uri=self.uri(new))
            for old, new in changes.moves.items()
        )
        return types.WorkspaceEdit(document_changes=steps)

    def _text_edit(self, path: str, text: str) -> types.TextEdit:
        """From the first line that differs to the last, so that the cursor stays where it is."""
        old, new = lines_of(self._session.text(path)), lines_of(text)
        start = min(_lines_alike(old, new), len(old) - 1, len(new) - 1)
        kept = min(_lines_alike(old[::-1], new[::-1]), len(old) - start - 1, len(new) - start - 1)
        last = len(old) - kept
        where = self.ranges(path, [Span(start + 1, 1, last, len(old[last - 1]) + 1)])[0]
        return types.TextEdit(
            where, ("\r\n" if "\r\n" in text else "\n").join(new[start : len(new) - kept])
        )


def _lines_alike(old: list[str], new: list[str]) -> int:
    """How many, from the start."""
    return sum(1 for _ in takewhile(bool, map(operator.eq, old, new)))
