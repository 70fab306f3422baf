"""The protocol's requests, each translated into a call of the editor's session."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from record.frontends.lsp.server import RecordServer
from record.model.errors import RecordError
from record.model.findings import Span
from record.model.fixes import shell_command
from record.service.editor.changes import QuickFix
from record.service.editor.cursor import Cursor
from record.service.editor.watching import root_around, root_for_workspace

server = RecordServer()
Handler = Callable[[Any], Any]
# The command by which the editor asks for a quick fix. Its argument is the fix, as JSON text.
_FIX_COMMAND = "record.fix"
# Typing one of these asks for completion.
_COMPLETION_TRIGGERS = ["-", ".", "[", "{", "@", " "]


def _handles(method: str, options: object = None) -> Callable[[Handler], Handler]:
    """Registers a handler that needs a record. With none, the editor gets an empty answer."""

    def register(handler: Handler) -> Handler:
        @server.feature(method, options)
        @functools.wraps(handler)
        def answer(params: Any) -> Any:
            if not server.is_started:
                return None
            try:
                return server.session.retrying(lambda: handler(params))
            except RecordError as error:
                code = types.LSPErrorCodes.RequestFailed.value
                raise JsonRpcException(str(error), code) from None

        return handler

    return register


def _cursor(params: Any) -> Cursor:
    return server.wire.cursor(params.text_document.uri, params.position)


@server.feature(types.INITIALIZED)
def _start(_: types.InitializedParams) -> None:
    if server.workspace.root_path:
        server.start(root_for_workspace(Path(server.workspace.root_path)))
    else:
        server.start(root_around(Path()))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _typed(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    document = server.workspace.get_text_document(params.text_document.uri)
    if not server.is_started:
        # The editor's folder names no one record, so the first file that lies in one does.
        server.start(root_around(Path(document.path).parent))
        return
    path = server.wire.path(document.uri)
    server.session.live.set_unsaved(path, document.source)
    server.changed(typed_in=path)


@_handles(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.session.live.drop_unsaved(server.wire.path(params.text_document.uri))
    server.changed()


@_handles(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=_COMPLETION_TRIGGERS)
)
def _complete(params: types.CompletionParams) -> types.CompletionList:
    cursor = _cursor(params)
    completion = server.session.complete(cursor)
    line = cursor.line + 1
    end = cursor.column + 1
    replaced = server.wire.range(cursor.path, Span(line, end - len(completion.typed), line, end))
    items = [
        types.CompletionItem(
            label=offer.text.rstrip(": "),
            detail=offer.detail,
            # An offer may match by words that its label lacks, so the editor must not drop it.
            filter_text=completion.typed,
            sort_text=f"{rank:03}",
            text_edit=types.TextEdit(replaced, offer.text),
        )
        for rank, offer in enumerate(completion.offers)
    ]
    return types.CompletionList(is_incomplete=True, items=items)


@_handles(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    description = server.session.describe(_cursor(params))
    if not description:
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, description))


@_handles(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    location = server.session.definition(_cursor(params))
    if not location:
        return None
    return server.wire.location(location)


@_handles(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    with_definition = params.context.include_declaration
    locations = server.session.references(_cursor(params), with_definition=with_definition)
    return [server.wire.location(location) for location in locations]


@_handles(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[types.SymbolInformation]:
    symbols = server.session.symbols_in(server.wire.path(params.text_document.uri))
    return [server.wire.symbol(symbol) for symbol in symbols]


@_handles(types.WORKSPACE_SYMBOL)
def _symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    symbols = server.session.symbols_matching(params.query)
    return [server.wire.symbol(symbol) for symbol in symbols]


@_handles(types.TEXT_DOCUMENT_RENAME)
def _rename(params: types.RenameParams) -> types.WorkspaceEdit:
    changes = server.session.rename(_cursor(params), params.new_name)
    return server.wire.edit(changes, may_move=_editor_can_move_files())


def _editor_can_move_files() -> bool:
    workspace = server.client_capabilities.workspace
    if not workspace or not workspace.workspace_edit:
        return False
    operations = workspace.workspace_edit.resource_operations or ()
    return types.ResourceOperationKind.Rename in operations


@_handles(types.TEXT_DOCUMENT_CODE_ACTION)
def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    fixes = server.session.quick_fixes(
        server.wire.path(params.text_document.uri),
        first_line=params.range.start.line + 1,
        last_line=params.range.end.line + 1,
    )
    return [_as_action(fix) for fix in fixes]


def _as_action(quick_fix: QuickFix) -> types.CodeAction:
    """Working out an edit takes time, so where it can, that waits until the fix is chosen."""
    action = types.CodeAction(quick_fix.title, types.CodeActionKind.QuickFix)
    if not _editor_takes_edits():
        # If this fails, the command below will tell the user why.
        with contextlib.suppress(RecordError):
            action.edit = server.wire.edit(server.session.fix(quick_fix))
            return action
    encoded = msgspec.json.encode(quick_fix).decode()
    action.command = types.Command(quick_fix.title, _FIX_COMMAND, arguments=[encoded])
    return action


def _editor_takes_edits() -> bool:
    """Whether the server may send it an edit unasked."""
    workspace = server.client_capabilities.workspace
    return bool(workspace and workspace.apply_edit)


@server.command(_FIX_COMMAND)
def _fix(encoded: str) -> None:
    quick_fix = msgspec.json.decode(encoded, type=QuickFix)
    try:
        changes = server.session.retrying(lambda: server.session.fix(quick_fix))
    except RecordError as error:
        server.warn(error)
        return
    if _editor_takes_edits():
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(server.wire.edit(changes)))
    else:
        command = shell_command(quick_fix.fix)
        server.warn(
            RecordError(f"this editor takes no edit from a server; save, and run: {command}")
        )
