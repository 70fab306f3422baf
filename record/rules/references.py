"""unknown-reference, unknown-remote, and reviews dated before their challenge."""

from collections.abc import Iterator

from record.analysis.links import REVIEWS, WrittenLink, written_links
from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.kinds import WORK
from record.model.outline import Outline
from record.rules.fault import Fault
from record.text.plain import listing


def references(record: Snapshot, outline: Outline) -> Iterator[Fault]:
    for written in written_links(record, outline):
        target = record.resolve(written.ref)
        if not target or not _fits(record, written, target):
            yield from _broken(record, outline, written, target)
        elif written.field == REVIEWS:
            yield from _early_review(record, outline, written.ref, target)
        elif written.link.opposes and target == ids.within(outline.id, written.item):
            yield _at(
                outline, written, f"{target} names itself in `{written.field}`; name the other one"
            )
    if not all(map(record.names.__contains__, outline.mentions)):
        for mention, place in zip(outline.mentions, outline.mention_places, strict=True):
            yield from _mention(record, outline, mention, place)


def _fits(record: Snapshot, written: WrittenLink, target: str) -> bool:
    return record.registry.fits(written.link, target)


def _broken(
    record: Snapshot, outline: Outline, written: WrittenLink, target: str | None
) -> Iterator[Fault]:
    _, field, link, ref = written
    if (target or ids.is_remote(ref)) and not _fits(record, written, ref):
        message = (
            f"{ref} is a {record.kind_name(ref)}, but `{field}` names a {listing(link.to, 'or')}"
        )
        work = record.work_of(target) if target and link.to == (WORK.name,) else None
        yield _at(outline, written, message + (f"; did you mean {work}?" if work else ""))
    elif ids.is_remote(ref) and link.local:
        yield _at(
            outline,
            written,
            f"{ref} is in another record, but `{field}` names something in this one",
        )
    elif ids.is_remote(ref):
        yield from _undeclared_remote(record, ref, ids.within(outline.id, written.item), field, "")
    elif not _may_be_unread(record, ref):
        at_fault = (
            link.narrowed_by if link.narrowed_by and ids.entry_of(ref) in record.names else field
        )
        yield _at(outline, written, f"there is no {ref}")._replace(field=at_fault, missing=ref)


def _at(outline: Outline, written: WrittenLink, message: str) -> Fault:
    needle = ids.name_of(written.ref) if ids.entry_of(written.ref) == outline.id else written.ref
    return Fault(
        "unknown-reference", ids.within(outline.id, written.item), message, written.field, needle
    )


def _may_be_unread(record: Snapshot, ref: str) -> bool:
    """It may lie in the part of a damaged file that could not be read."""
    outline = record.names.get(ids.entry_of(ref))
    return bool(outline and outline.damaged)


def _mention(record: Snapshot, outline: Outline, mention: str, place: str) -> Iterator[Fault]:
    at = f"{outline.id}.{place}" if place in outline.items else outline.id
    for ref, length, must_exist in mentions.readings(mention, record.registry):
        if not ids.is_remote(ref) and record.resolve(ref):
            return
        if must_exist:
            if ids.is_remote(ref):
                yield from _undeclared_remote(record, ref, at, "", place)
            elif not _may_be_unread(record, ref):
                # Declaring a kind must never break old prose.
                rule = (
                    "unknown-reference" if ids.prefix_of(ref) in ids.BUILT_IN else "unknown-mention"
                )
                yield Fault(
                    rule, at, f"there is no {ref}", "", mention[:length], at=place, missing=ref
                )
            return


def _undeclared_remote(
    record: Snapshot, ref: str, at: str, field: str, place: str
) -> Iterator[Fault]:
    prefix = ref.partition("-")[0]
    settings_are_sound = all(
        problem.rule == "suspicious-text" for problem in record.settings_findings
    )
    if prefix not in record.settings.remotes and settings_are_sound:
        message = f"{ref} belongs to another record, but {prefix} is not declared; add it to `remotes` in record.yaml"
        yield Fault("unknown-remote", at, message, field, ids.entry_of(ref), (ref,), at=place)


def _early_review(record: Snapshot, outline: Outline, ref: str, challenge: str) -> Iterator[Fault]:
    day = record.date_of(challenge)
    if early := next(
        (one.date for one in outline.reviews if one.of == ref and "" < one.date < day), None
    ):
        message = f"the review is dated {early}, before {challenge} ({day}); mend the date"
        yield Fault("bad-correction", outline.id, message, REVIEWS, early)
