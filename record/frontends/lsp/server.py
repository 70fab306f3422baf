"""Keeping an editor's findings in step with its text and with the disk."""

import asyncio
from pathlib import Path

import watchfiles
from lsprotocol import types
from pygls.lsp.server import LanguageServer

from record import __version__
from record.frontends.lsp.wire import Wire
from record.model.errors import RecordError
from record.service.editor.session import Session
from record.service.editor.watching import folders_to_watch, may_change_findings

# Seconds without a keystroke, after which the slower checks run.
_PAUSE = 0.4


class RecordServer(LanguageServer):
    # Neither is there until `is_started`.
    session: Session
    wire: Wire

    def __init__(self) -> None:
        # To apply a partial change, pygls would count lines as Python does, and not as editors do.
        super().__init__("record", __version__, types.TextDocumentSyncKind.Full)
        self.is_started = False
        self._pause: asyncio.TimerHandle | None = None

    def start(self, root: Path | None) -> None:
        """Serves the record that has this root. With None, nothing happens."""
        if not root:
            return
        self.session = Session.open(root)
        self.wire = Wire(self.session.live, self.workspace)
        # Files may have been opened before the record was found.
        for document in self.workspace.text_documents.values():
            self.session.live.set_unsaved(self.wire.path(document.uri), document.source)
        # asyncio drops a task that nothing refers to.
        self._watching = asyncio.create_task(self._watch())
        self.is_started = True
        self.changed()

    def changed(self, typed_in: str | None = None) -> None:
        """Publishes the quick findings at once, and the slow ones after a pause."""
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(_PAUSE, self._after_a_pause)
        self._publish(typed_in)

    def warn(self, error: Exception) -> None:
        message = types.ShowMessageParams(types.MessageType.Warning, f"record: {error}")
        self.window_show_message(message)

    def _publish(self, typed_in: str | None = None) -> None:
        paths = self.session.retrying(self.session.diagnose)
        # A finding that is as it was may still have moved, as the editor counts.
        if typed_in in self.session.findings and typed_in not in paths:
            paths.append(typed_in)
        for path in paths:
            diagnostics = self.wire.diagnostics(path, self.session.findings.get(path, []))
            params = types.PublishDiagnosticsParams(self.wire.uri(path), diagnostics)
            self.text_document_publish_diagnostics(params)

    def _after_a_pause(self) -> None:
        try:
            self.session.retrying(self.session.run_slow_checks)
            self._publish()
        except RecordError as error:
            self.warn(error)

    async def _watch(self) -> None:
        # The first look catches what changed before the watch began.
        has_looked = False
        try:
            async for changes in watchfiles.awatch(
                *folders_to_watch(self.session.live.root),
                watch_filter=lambda _, file: may_change_findings(file),
                debounce=400,
                rust_timeout=500,
                yield_on_timeout=True,
            ):
                if changes or not has_looked:
                    has_looked = True
                    self._follow_disk()
        except (OSError, RecordError) as error:
            self.warn(RecordError(f"changes on disk cannot be followed: {error}"))

    def _follow_disk(self) -> None:
        try:
            self.session.live.follow_disk()
            self.changed()
        except RecordError as error:
            self.warn(error)
