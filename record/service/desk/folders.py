"""The folders from which the desk may show papers."""

import os
from pathlib import Path

from record.model.errors import RecordError
from record.service.desk.keeping import Keeping

_KEPT_AS = "folders"


class FolderNotAllowed(RecordError):
    """The page asks the person about the folder, and on a yes makes its call again."""

    def __init__(self, folder: Path) -> None:
        super().__init__(f"the desk has not been allowed to open files in {folder}")
        self.folder = folder


class AllowedFolders:
    """The record's own folder, and each other to which the person has said yes.

    A record from somebody else may name any file on this machine as a paper. It may also bring a
    list of allowed folders, so the list counts only in the place where it was made.
    """

    def __init__(self, root: Path, keeping: Keeping) -> None:
        self._root = root.resolve()
        self._keeping = keeping

    def require(self, file: Path) -> None:
        """Raises `FolderNotAllowed` unless the desk may open this file. Links are followed."""
        if folder := self.to_ask_about(file):
            raise FolderNotAllowed(folder)

    def to_ask_about(self, file: Path) -> Path | None:
        """The folder that must be allowed before this file is opened, if any."""
        real = Path(os.path.realpath(file))
        for folder in [str(self._root), *self._allowed()]:
            if real.is_relative_to(folder):
                return None
        return _folder_to_ask_about(real)

    def allow(self, folder: Path) -> None:
        folders = [*self._allowed(), str(folder.resolve())]
        self._keeping.write(_KEPT_AS, {self._place(): folders})

    def _allowed(self) -> list[str]:
        by_place = self._keeping.read(_KEPT_AS, dict[str, list[str]]) or {}
        return by_place.get(self._place(), [])

    def _place(self) -> str:
        """A copy of the record has another number on its disk, even under the same path."""
        return f"{self._root} {self._root.stat().st_ino}"


def _folder_to_ask_about(file: Path) -> Path:
    """Zotero gives each paper a folder of its own, and one question should cover them all."""
    folder = file.parent
    is_in_zotero = (
        folder.parent.name == "storage" and (folder.parent.parent / "zotero.sqlite").exists()
    )
    if is_in_zotero:
        return folder.parent
    return folder
