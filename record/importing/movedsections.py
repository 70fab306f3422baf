"""Noticing that a source has put a section's text under another heading.

A section is named by its heading. When a source renumbers its headings, an update would leave all
that names "Experiment 1" pointing at another experiment.
"""

from record.analysis.namers import namers_of
from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.importing.matching import SURELY_REWORDED, likeness_of
from record.importing.slots import Slot, mark_of
from record.model import ids, origins
from record.model.entries import Entry
from record.model.places import Place
from record.operations.values import as_yaml_gives
from record.text.plain import collapse, listing


def describe_moved_sections(record: Snapshot, their_fields: Fields) -> list[str]:
    """A problem for each section that is named here, and whose heading now has another's text."""
    ours = record.entry(their_fields["id"])
    theirs = type(ours).read(as_yaml_gives(their_fields))
    problems = []
    for name in ours.headings():
        new_name = _where_it_went(name, ours, theirs)
        ref = ids.within(ours.id, name)
        if new_name and (namers := namers_of(record, ref)):
            problems.append(
                f"{ours.id} is left as it is, since {ref} is named by {listing(namers)}, and its "
                f"source now has that text under “{theirs.headings()[new_name]}”. Give it its old "
                "heading there, or move it here too, with what names it; then import again"
            )
    return problems


def _where_it_went(name: str, ours: Entry, theirs: Entry) -> str | None:
    """The source's name for our section, if the source has given its old name to another text."""
    our_texts = _texts_by_name(ours)
    their_texts = _texts_by_name(theirs)
    if name not in their_texts or not _was_changed_there(name, ours, theirs):
        return None
    likeness = {}
    for their_name, text in their_texts.items():
        # A section that both sides have alike is not where another has gone.
        if their_name == name or text != our_texts.get(their_name):
            likeness[their_name] = likeness_of(our_texts[name], text)
    likeliest = max(likeness, key=likeness.__getitem__)
    if likeness[likeliest] >= SURELY_REWORDED and likeness[likeliest] > likeness[name]:
        return likeliest
    return None


def _was_changed_there(name: str, ours: Entry, theirs: Entry) -> bool:
    as_imported = origins.read_value_marks(ours.origin).get(Slot(Place(name)).mark)
    return as_imported != mark_of(theirs.sections[theirs.headings()[name]])


def _texts_by_name(entry: Entry) -> dict[str, str]:
    return {name: collapse(entry.sections[heading]) for name, heading in entry.headings().items()}
