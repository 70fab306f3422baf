"""Knowing which person is at the desk, in a record that says who wrote what."""

import contextlib
import re
from dataclasses import dataclass
from typing import ClassVar

import msgspec
from anyascii import anyascii

from record.model.errors import RecordError, UsageError, argument
from record.model.settings import Settings
from record.operations.contributor import who_is_writing
from record.operations.transaction import Transaction
from record.service.desk.session import Desk
from record.service.transactions import WriteOptions, write
from record.store.files import SETTINGS
from record.store.gitcommit import Committer
from record.syntax.editor import Editor
from record.text.plain import collapse


class Introduction(msgspec.Struct, frozen=True, kw_only=True):
    # The short name of one of the record's people, or else the name of a newcomer.
    person: str = ""
    name: str = ""


def persons_of(settings: Settings) -> dict[str, str]:
    """How to show each contributor who is no agent, by short name."""
    return {
        short_name: contributor.name or short_name
        for short_name, contributor in settings.contributors.items()
        if not contributor.agent
    }


def recognise(desk: Desk) -> None:
    """Sets who is writing as a command would. If that cannot be told, the page asks."""
    settings = desk.current().settings
    if not settings.contributors:
        return
    if settings.is_agent(desk.by):
        message = f"{argument('by')} names an agent, but the desk is for people"
        raise UsageError(message, field="by")
    if desk.by:
        desk.by = who_is_writing(desk.current(), desk.by)
        return
    persons = persons_of(settings)
    known = desk.keeping.read("person", str)
    with contextlib.suppress(UsageError):
        known = who_is_writing(desk.current(), "")
    if known in persons:
        desk.by = known


def introduce(desk: Desk, request: Introduction) -> None:
    persons = persons_of(desk.current().settings)
    name = collapse(request.name)
    short_names = {shown.casefold(): short_name for short_name, shown in persons.items()}
    if name.casefold() in short_names:
        desk.by = short_names[name.casefold()]
    elif name:
        written, _ = write(desk.service, _AddPerson(name), WriteOptions())
        desk.by = written.outcome
    elif request.person in persons:
        desk.by = request.person
    else:
        raise RecordError("give your name", field="name")
    desk.keeping.write("person", desk.by)
    desk.announce_change()


@dataclass(frozen=True)
class _AddPerson:
    CHANGES_NO_MEANING: ClassVar[bool] = True

    name: str

    def apply(self, transaction: Transaction) -> str:
        """Returns the person's short name."""
        record = transaction.record
        short_name = self._free_short_name(record.settings)
        person = {"name": self.name}
        email = Committer(record.root).own_emails()[-1]
        taken = [contributor.email for contributor in record.settings.contributors.values()]
        if email and email not in taken:
            person["email"] = email

        editor = Editor(SETTINGS, record.settings_text)
        if record.settings.contributors:
            editor.set(["contributors", short_name], person)
        else:
            editor.set(["contributors"], {short_name: person})
        transaction.declare(bytes(editor))
        return short_name

    def _free_short_name(self, settings: Settings) -> str:
        words = re.findall("[a-z]+", anyascii(self.name).lower())
        first_word = words[0] if words else "person"
        short_name = first_word
        number = 1
        while settings.contributor_named(short_name):
            number += 1
            short_name = f"{first_word}{number}"
        return short_name
