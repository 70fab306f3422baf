"""Stamps that change when the code or the templates do, so that nothing outdated is reused."""

import contextlib
import functools
import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# Folders that an installed package holds and a checkout keeps elsewhere, and Python's own.
_NOT_CODE = ("templates", "schemas", "__pycache__")
_BYTES_TO_A_READ = 65_536


@functools.cache
def code_stamp() -> str:
    """A digest of the package's code and built-in templates. Two installs of one version agree."""
    templates = _PACKAGE / "templates"
    if not templates.is_dir():
        templates = _PACKAGE.parent / "templates"
    # Each version of Python has its own Unicode tables.
    python = "{}.{}".format(*sys.version_info)
    parts = python + folder_stamp(_PACKAGE, skipping=_NOT_CODE) + folder_stamp(templates)
    return hashlib.sha256(parts.encode()).hexdigest()[:16]


def folder_stamp(folder: Path, skipping: tuple[str, ...] = ()) -> str:
    """A digest of the names and contents of the files under a folder, with links followed."""
    digest = hashlib.sha1(usedforsecurity=False)
    for name in _files_under(str(folder), skipping, ancestors=()):
        with contextlib.suppress(OSError):
            content = _content_of(f"{folder}/{name}")
            digest.update(b"%s %d\0" % (os.fsencode(name), len(content)))
            digest.update(content)
    return digest.hexdigest()


def _content_of(path: str) -> bytes:
    """With fewer system calls than `open` makes, since every command reads hundreds of files."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        pieces = []
        while piece := os.read(descriptor, _BYTES_TO_A_READ):
            pieces.append(piece)
        return b"".join(pieces)
    finally:
        os.close(descriptor)


def _files_under(
    folder: str, skipping: tuple[str, ...], ancestors: tuple[tuple[int, int], ...]
) -> Iterator[str]:
    """Relative paths, in order. Hidden files are left out, since editors make them as they work."""
    try:
        status = os.stat(folder)
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError:
        return
    identity = (status.st_dev, status.st_ino)
    if identity in ancestors:
        # A link has led back to a folder that is being listed.
        return
    for child in children:
        if child.name.startswith(".") or child.name in skipping:
            continue
        # The first test is only a short cut, which needs no system call.
        if child.is_file(follow_symlinks=False) or os.path.isfile(child):
            yield child.name
            continue
        for name in _files_under(child.path, skipping, (*ancestors, identity)):
            yield f"{child.name}/{name}"
