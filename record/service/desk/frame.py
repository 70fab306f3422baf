"""What the frame around every screen shows and does."""

import hashlib
from itertools import islice
from pathlib import Path

import msgspec

from record.engine.snapshot import Snapshot
from record.model.findings import Finding
from record.rules.run import errors
from record.service.desk import people
from record.service.desk.session import Desk
from record.service.desk.wording import in_plain_words
from record.store.gitcommit import Committer

_MOST_BROKEN_FILES_LISTED = 20


class NoRecord(msgspec.Struct, frozen=True, kw_only=True):
    folder: str
    # The person's name, if the command line or git gives it.
    name: str


class BrokenFile(msgspec.Struct, frozen=True):
    about: str
    # Where to mend it.
    path: str
    line: int
    problem: str


class Status(msgspec.Struct, frozen=True, kw_only=True):
    title: str = "The desk"
    no_record: NoRecord | None = None
    # Who is writing, in a record that says who wrote what.
    person: str = ""
    # The people to choose from, if the record must know who is writing and does not.
    choose_from: dict[str, str] | None = None
    # The labels of the acts that would be undone and redone next.
    last_act: str = ""
    last_undone: str = ""
    broken_count: int = 0
    # The first few of those.
    broken: list[BrokenFile] = []


class Folder(msgspec.Struct, frozen=True):
    folder: str


def record_key(desk: Desk) -> str:
    """Tells this record's drafts from another's, in a browser that has seen both on one port."""
    return hashlib.sha256(bytes(desk.root)).hexdigest()[:16]


def status(desk: Desk) -> Status:
    if not desk.has_record:
        name = desk.by or Committer(desk.root).own_name()
        return Status(no_record=NoRecord(folder=str(desk.root), name=name))
    record = desk.current()
    persons = people.persons_of(record.settings)
    must_choose = bool(record.settings.contributors) and desk.by not in persons
    first_errors: dict[str, Finding] = {}
    for error in errors(record):
        first_errors.setdefault(error.path, error)
    listed = islice(first_errors.values(), _MOST_BROKEN_FILES_LISTED)
    return Status(
        title=record.settings.title,
        person=persons.get(desk.by, ""),
        choose_from=persons if must_choose else None,
        last_act=desk.acts[-1].label if desk.acts else "",
        last_undone=desk.undone[-1].label if desk.undone else "",
        broken_count=len(first_errors),
        broken=[_broken_file(record, error) for error in listed],
    )


def _broken_file(record: Snapshot, error: Finding) -> BrokenFile:
    about = in_plain_words(record, error.path).removesuffix(".")
    # Whoever mends a file needs its keys and ids as they are typed, so this is not reworded.
    return BrokenFile(about, error.path, error.line, error.problem)


def progress(desk: Desk) -> dict[str, int]:
    return {"done": desk.listener.done, "total": desk.listener.total}


def look_again(desk: Desk) -> None:
    """A page asks this as it loads, so that a reload always shows what is on disk."""
    desk.record.look_at_every_file_again()


def allow_folder(desk: Desk, request: Folder) -> None:
    desk.folders.allow(Path(request.folder))
    desk.announce_change()
