"""Keeping an editor's findings in step with its text and with the disk."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import tenacity
import watchfiles
from lsprotocol import types
from pygls.lsp.server import LanguageServer

from record import __version__
from record.frontends.lsp.diagnosis import Diagnosis
from record.frontends.lsp.session import Session
from record.frontends.lsp.wire import Wire
from record.manuscript.citations import MANUSCRIPTS
from record.model.errors import RecordError
from record.model.findings import Finding
from record.store.files import find_root

T = TypeVar("T")
# Seconds without a keystroke, after which the slower checks run.
_PAUSE = 0.4
_WATCHED = (".yaml", ".yml", ".pdf", ".txt", *MANUSCRIPTS, "head")


# Loading fails if a file changes meanwhile, as it does during a checkout.
@tenacity.retry(
    retry=tenacity.retry_if_exception_type(RecordError),
    stop=tenacity.stop_after_attempt(5),
    wait=tenacity.wait_fixed(0.2),
    reraise=True,
)
def _opened(root: Path) -> Session:
    return Session(root)


class RecordServer(LanguageServer):
    session: Session
    wire: Wire

    def __init__(self) -> None:
        super().__init__("record", __version__)
        self.shown: dict[str, list[Finding]] = {}
        self.is_started = False
        self._pause: asyncio.TimerHandle | None = None

    def start(self, folder: Path) -> None:
        """Nothing happens if the folder lies in no record."""
        try:
            root = find_root(folder)
        except RecordError:
            return
        self.session = _opened(root)
        self.wire, self._diagnosis = Wire(self.session, self.workspace), Diagnosis(self.session)
        self._watching = asyncio.create_task(self._watch())
        self.is_started = True
        self.changed()

    def changed(self) -> None:
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(_PAUSE, self._after_a_pause)
        self._publish()

    def current(self, job: Callable[[], T]) -> T:
        """A file may have changed on disk before the watch has told of it."""
        try:
            return job()
        except RecordError:
            self.session.follow_disk()
            return job()

    def warn(self, error: Exception) -> None:
        self.window_show_message(
            types.ShowMessageParams(types.MessageType.Warning, f"record: {error}")
        )

    def _publish(self) -> None:
        found = self.current(self._diagnosis.by_path)
        for path in sorted(found.keys() | self.shown.keys()):
            if found.get(path) != self.shown.get(path):
                diagnostics = self.wire.diagnostics(path, found.get(path, []))
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(self.wire.uri(path), diagnostics)
                )
        self.shown = found

    def _after_a_pause(self) -> None:
        try:
            self.current(self._diagnosis.look_further)
            self._publish()
        except RecordError as error:
            self.warn(error)

    async def _watch(self) -> None:
        def matters(_: object, path: str) -> bool:
            """A folder may be moved whole. A commit or a checkout changes a HEAD of git's."""
            return path.lower().endswith(_WATCHED) or (
                "notes" in Path(path).parts and not Path(path).suffix
            )

        watch = watchfiles.awatch(
            self.session.root,
            watch_filter=matters,
            debounce=400,
            rust_timeout=500,
            yield_on_timeout=True,
        )
        # The first look catches what changed before the watch began.
        has_looked = False
        try:
            async for changes in watch:
                if changes or not has_looked:
                    has_looked = True
                    self._follow_disk()
        except OSError as error:
            self.warn(RecordError(f"changes on disk cannot be followed: {error}"))

    def _follow_disk(self) -> None:
        try:
            self.session.follow_disk()
            self.changed()
        except RecordError as error:
            self.warn(error)
