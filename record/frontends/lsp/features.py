"""The protocol's requests, each passed to the part of the record that answers it."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from record.analysis.dependencies import contents
from record.frontends.lsp import completion, navigation
from record.frontends.lsp.cursor import cited_at, entry_at, ref_at
from record.frontends.lsp.fixes import changes_by, fixes_for, operation_for
from record.frontends.lsp.server import RecordServer
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.findings import Span
from record.operations.rename import Rename
from record.store.files import is_entry_path
from record.text.plain import shorten
from record.views.log import gist

server = RecordServer()
Handler = Callable[[Any], Any]
_FIX = "record.fix"


def _handles(method: str, options: object = None) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        @server.feature(method, options)
        @functools.wraps(handler)
        def answer(params: Any) -> Any:
            try:
                return server.current(lambda: handler(params)) if server.is_started else None
            except RecordError as error:
                raise JsonRpcException(
                    str(error), types.LSPErrorCodes.RequestFailed.value
                ) from None

        return handler

    return register


@server.feature(types.INITIALIZED)
def _start(_: types.InitializedParams) -> None:
    """With no record in the editor's folder, the first file that lies in one names it."""
    server.start(Path(server.workspace.root_path or "."))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _typed(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    document = server.workspace.get_text_document(params.text_document.uri)
    if not server.is_started:
        server.start(Path(document.path).parent)
    if server.is_started:
        server.session.typed(server.wire.path(document.uri), document.source)
        server.changed()


@_handles(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.session.closed(server.wire.path(params.text_document.uri))
    server.changed()


@_handles(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[*"-.[{@ "]))
def _complete(params: types.CompletionParams) -> types.CompletionList:
    cursor = server.wire.cursor(params.text_document.uri, params.position)
    complete = completion.in_an_entry if is_entry_path(cursor.path) else completion.in_a_manuscript
    typed, offers = complete(server.session.record, cursor)
    span = Span(cursor.line + 1, cursor.column + 1 - len(typed), cursor.line + 1, cursor.column + 1)
    (where,) = server.wire.ranges(cursor.path, [span])
    # The choice is made here, by words that the label need not hold, so the editor is told that each matches.
    items = [
        types.CompletionItem(
            text.rstrip(": "),
            detail=detail,
            filter_text=typed,
            sort_text=f"{at:03}",
            text_edit=types.TextEdit(where, text),
        )
        for at, (text, detail) in enumerate(offers)
    ]
    return types.CompletionList(is_incomplete=True, items=items)


def _ref(params: Any) -> str | None:
    cursor = server.wire.cursor(params.text_document.uri, params.position)
    return (ref_at if is_entry_path(cursor.path) else cited_at)(server.session.record, cursor)


@_handles(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    if not (ref := _ref(params)):
        return None
    return types.Hover(
        types.MarkupContent(
            types.MarkupKind.PlainText, navigation.described(server.session.record, ref)
        )
    )


@_handles(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    return _place_of(ref) if (ref := _ref(params)) else None


def _place_of(ref: str) -> types.Location:
    return server.wire.location(*navigation.definition(server.session.record, ref))


@_handles(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    if not (ref := _ref(params)):
        return []
    uses = [server.wire.location(*one) for one in navigation.references(server.session, ref)]
    return [_place_of(ref), *uses] if params.context.include_declaration else uses


@_handles(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[types.SymbolInformation]:
    record, cursor = (
        server.session.record,
        server.wire.cursor(params.text_document.uri, types.Position(0, 0)),
    )
    entry = entry_at(record, cursor)
    refs = (
        contents(record, entry)
        if entry in record.outlines and record.path_of(entry) == cursor.path
        else []
    )
    return sorted(map(_symbol, refs), key=lambda symbol: symbol.location.range.start.line)


@_handles(types.WORKSPACE_SYMBOL)
def _symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    return list(
        map(_symbol, completion.matching(server.session.record, params.query.strip(), bool))
    )


def _symbol(ref: str) -> types.SymbolInformation:
    record, is_inner = server.session.record, bool(ids.name_of(ref))
    return types.SymbolInformation(
        location=_place_of(ref),
        name=f"{ref} {shorten(gist(record, ref), 80)}",
        kind=types.SymbolKind.Field if is_inner else types.SymbolKind.Class,
        container_name=ids.entry_of(ref) if is_inner else None,
    )


@_handles(types.TEXT_DOCUMENT_RENAME)
def _rename(params: types.RenameParams) -> types.WorkspaceEdit:
    if not (ref := _ref(params)):
        raise UsageError("put the cursor on the id of an entry")
    editing = (
        server.client_capabilities.workspace and server.client_capabilities.workspace.workspace_edit
    )
    may_move = bool(
        editing and types.ResourceOperationKind.Rename in (editing.resource_operations or ())
    )
    return server.wire.edit(
        changes_by(server.session, Rename(ref, params.new_name)), may_move=may_move
    )


@_handles(types.TEXT_DOCUMENT_CODE_ACTION)
def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    first, last = params.range.start.line + 1, params.range.end.line + 1
    found = server.shown.get(server.wire.path(params.text_document.uri), [])
    here = (one for one in found if one.line <= last and first <= max(one.line, one.end_line))
    return [
        types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            command=types.Command(title, _FIX, arguments=[*request]),
        )
        for title, request in dict.fromkeys(fix for one in here for fix in fixes_for(one))
    ]


@server.command(_FIX)
def _fix(action: str, subject: str, detail: str) -> None:
    try:
        changes = server.current(
            lambda: changes_by(server.session, operation_for(action, subject, detail))
        )
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(server.wire.edit(changes)))
    except RecordError as error:
        server.warn(error)
