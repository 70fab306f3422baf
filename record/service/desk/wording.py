"""Saying in a researcher's words what the rest of the product says with ids and terms of art."""

import re

import msgspec

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Claim, Part
from record.model.kinds import BEARING, CLAIM, CORRECTION, NOTE, PART, WORK
from record.text.plain import shorten
from record.views.contract import Sentence

# How many characters of a title or statement serve to name it.
_NAME_LENGTH = 60
_PLAIN_TERMS = {
    "an erratum": "a fault in the paper",
    "erratum": "fault in the paper",
    "errata": "faults in the paper",
    "bearing": "judgement",
    "bearings": "judgements",
    "challenge": "change",
    "challenges": "changes",
    "challenged": "changed",
    "a row": "an idea",
    "the row": "the idea",
    "record.yaml": "the record's settings",
    "YAML": "the file's text",
}
_PLAIN_MARKS = {
    "stale": "needs another look",
    "concern": "expression of concern",
    "quote-not-found": "quotation not found",
}
_TERM = re.compile(r"\b(?:{})\b".format("|".join(map(re.escape, _PLAIN_TERMS))))
# What stands in quotation marks is the person's own text, and is never reworded.
_QUOTED = re.compile(r"(“[^”]*”)")
# Advice that names a command or a flag, from its start to the end of its line.
_COMMAND = re.compile(r"[;:,.] [^;\n]*(?:run: record |`record | --[a-z]).*")
# How a finding begins: its file, line and rule.
_FINDING_START = re.compile(r"^\s+\S+:\d+: [\w-]+: ", re.MULTILINE)
_ENTRY_FILE = re.compile(r"\bnotes/\S+?\.ya?ml\b")


def name_of(record: Snapshot, ref: str) -> str:
    """What to call an entry or item within a sentence, such as `the notes on Vale 2019`."""
    resolved = record.resolve(ref)
    if not resolved:
        return "something that is no longer in the record"
    entry = ids.entry_of(resolved)
    label = record.label(entry) or "Untitled"
    if CLAIM.names(resolved):
        return f"the claim {quoted(record.full_item(Claim, resolved).statement)}"
    if PART.names(resolved):
        return f"the part {quoted(record.full_item(Part, resolved).statement)}"
    if CORRECTION.names(resolved):
        return f"a correction to {name_of(record, entry)}"
    if BEARING.names(resolved):
        return f"the judgement of {label}"
    if NOTE.names(entry):
        whole = f"the notes on {label}"
    elif WORK.names(entry) and record.work(entry).label:
        whole = label
    else:
        whole = quoted(label)
    if resolved == entry:
        return whole
    return f"a {_plain_terms(record.kind_name(resolved))} of {whole}"


def in_plain_words(record: Snapshot, message: str) -> str:
    """A message of an operation or a rule, with no ids, files, commands or terms of art."""
    message = _FINDING_START.sub("", _COMMAND.sub("", message))
    pieces = _QUOTED.split(message)
    for position in range(0, len(pieces), 2):
        pieces[position] = _with_names(record, _plain_terms(pieces[position].replace("`", "")))
    return as_sentence("".join(pieces))


class Phrase(msgspec.Struct, frozen=True):
    text: str
    # The work that it names, if it names one.
    work: str | None = None
    marks: list[str] = []


def phrases_of(record: Snapshot, sentence: Sentence, row: str) -> list[Phrase]:
    """A sentence of a row's answer. The row's own parts go by their numbers."""
    phrases: list[Phrase] = []
    for phrase in sentence["phrases"]:
        ref = phrase["ref"]
        if ref and phrase["work"]:
            phrases.append(Phrase(name_of(record, ref), ref, plain_marks(phrase["marks"])))
            continue
        text = phrase["text"]
        if ref == row:
            text = "the idea"
        elif ref and PART.names(ref) and ids.entry_of(ref) == row:
            text = f"part {part_number(ref)}"
        text = _with_names(record, _plain_terms(text))
        said = "".join(earlier.text for earlier in phrases)
        # A name such as “Chang et al.” has ended the sentence already.
        if said.endswith("."):
            text = text.removeprefix(".")
        if not said or said.endswith(". "):
            text = text[:1].upper() + text[1:]
        phrases.append(Phrase(text))
    return phrases


def part_number(part: str) -> int:
    return ids.item_number(ids.name_of(part))


def plain_marks(marks: list[str]) -> list[str]:
    return [_PLAIN_MARKS.get(mark, _plain_terms(mark)) for mark in marks]


def quoted(text: str) -> str:
    """The start of a title or statement, which serves to name it."""
    return f"“{shorten(text, _NAME_LENGTH)}”"


def as_sentence(text: str) -> str:
    text = text.strip()
    if text and text[-1] not in ".?!":
        text += "."
    return text[:1].upper() + text[1:]


def _plain_terms(text: str) -> str:
    return _TERM.sub(lambda match: _PLAIN_TERMS[match[0]], text)


def _with_names(record: Snapshot, text: str) -> str:
    def owner_of_file(match: re.Match[str]) -> str:
        source = record.files.get(match[0])
        if source and source.id:
            return f"the file of {source.id}"
        return "one of the record's files"

    text = _ENTRY_FILE.sub(owner_of_file, text)
    prefixes = "|".join(record.registry.prefixes)
    # A field may follow the id, and is left out, since the message stands beside that field.
    whole_id = rf"\b((?:{prefixes})-{ids.SLUG}(?:\.[{ids.LETTERS}]\d+)?)(?:\.[a-z_-]+)?"
    return re.sub(whole_id, lambda match: name_of(record, match[1]), text)
