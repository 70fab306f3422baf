"""The rules about links and mentions that name nothing, or the wrong thing."""

from collections.abc import Iterator

from record.analysis.links import REVIEWS, WrittenLink, written_links
from record.engine.filechecks import REDATING, with_redating
from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.kinds import WORK
from record.model.outline import Outline
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import MOSS, Example, files, note, settings, work
from record.rules.fault import Fault
from record.rules.wellformed import BAD_CORRECTION, settings_were_read_whole
from record.text.plain import listing

UNKNOWN_REFERENCE = declare(
    Rule(
        name="unknown-reference",
        number=40,
        severity="error",
        summary="A reference or mention names nothing, or a thing of the wrong kind.",
        why="A broken link hides evidence. An id in `code` is no mention.",
        example=Example(
            files(MOSS, note("summary: Compare LIT-11.")), wrong="LIT-11", right="LIT-1"
        ),
    )
)

UNKNOWN_REMOTE = declare(
    Rule(
        name="unknown-remote",
        number=120,
        summary="A foreign id's prefix is not declared.",
        why="Without an address under `remotes` in record.yaml, the id cannot be linked.",
        example=Example(
            files(MOSS, note("summary: Compare OTHER-LIT-1.")), wrong="OTHER-LIT-1", right="LIT-1"
        ),
    )
)

UNKNOWN_MENTION = declare(
    Rule(
        name="unknown-mention",
        number=260,
        summary="Prose mentions an entry of one of your own kinds, and there is no such entry.",
        why="It is no error, so that declaring a kind never breaks what was written before.",
        example=Example(
            files(settings("kinds: {CASE: {}}"), work("title: Moss", "summary: See CASE-2.")),
            wrong="CASE-2",
            right="`CASE-2`",
        ),
    )
)


@check(Scope.ENTRY, UNKNOWN_REFERENCE, UNKNOWN_REMOTE, BAD_CORRECTION)
def _links(record: Snapshot, entry: str) -> Iterator[Fault]:
    outline = record.outlines[entry]
    for written in written_links(record, outline):
        target = record.resolve(written.ref)
        if not target or not record.registry.fits(written.link, target):
            yield from _broken_link(record, entry, written, target)
        elif written.field == REVIEWS:
            yield from _review_before_its_challenge(record, outline, written.ref, target)
        elif written.link.challenge and target == ids.within(entry, written.item):
            message = f"{target} names itself in `{written.field}`; name the other one"
            yield _fault_in_link(entry, written, message)


def _broken_link(
    record: Snapshot, entry: str, written: WrittenLink, target: str | None
) -> Iterator[Fault]:
    ref = written.ref
    is_remote = ids.is_remote(ref)
    if (target or is_remote) and not record.registry.fits(written.link, ref):
        yield _fault_in_link(entry, written, _wrong_kind(record, written, target))
    elif is_remote and written.link.local:
        message = f"{ref} is in another record, but `{written.field}` names something in this one"
        yield _fault_in_link(entry, written, message)
    elif is_remote:
        holder = ids.within(entry, written.item)
        yield from _undeclared_remote(record, ref, holder, field=written.field)
    elif not _may_be_in_a_damaged_part(record, ref):
        fault = _fault_in_link(entry, written, f"there is no {ref}")._replace(missing=ref)
        if written.link.narrowed_by and ids.entry_of(ref) in record.names:
            # A bearing's row exists, so it is the part that does not.
            fault = fault._replace(field=written.link.narrowed_by)
        yield fault


def _wrong_kind(record: Snapshot, written: WrittenLink, target: str | None) -> str:
    wanted = listing(record.registry.kinds_named_by(written.link), "or")
    kind = record.kind_name(written.ref)
    message = f"{written.ref} is a {kind}, but `{written.field}` names a {wanted}"
    if target and written.link.to == (WORK.name,):
        # A reading is often named in place of the work that it is about.
        meant = record.work_of(target)
        if meant:
            return f"{message}; did you mean {meant}?"
    return message


def _fault_in_link(entry: str, written: WrittenLink, message: str) -> Fault:
    as_typed = written.ref
    if ids.entry_of(written.ref) == entry:
        as_typed = ids.name_of(written.ref)
    holder = ids.within(entry, written.item)
    return Fault(UNKNOWN_REFERENCE.name, holder, message, field=written.field, needle=as_typed)


def _review_before_its_challenge(
    record: Snapshot, outline: Outline, ref: str, challenge: str
) -> Iterator[Fault]:
    """Of several such reviews, the first is reported."""
    day = record.date_of(challenge)
    for review in outline.reviews:
        if review.of == ref and review.date and review.date < day:
            problem = f"the review is dated {review.date}, before {challenge} ({day})"
            yield Fault(
                BAD_CORRECTION.name,
                outline.id,
                with_redating(f"{problem}; mend the date"),
                field=REVIEWS,
                needle=review.date,
                fixes=(REDATING,),
            )
            return


@check(Scope.ENTRY, UNKNOWN_REFERENCE, UNKNOWN_REMOTE, UNKNOWN_MENTION)
def _mentions(record: Snapshot, entry: str) -> Iterator[Fault]:
    outline = record.outlines[entry]
    # Most mentions are plainly the id of an entry, and need no closer look.
    if all(mention in record.names for mention in outline.mentions):
        return
    for mention, place in zip(outline.mentions, outline.mention_places, strict=True):
        yield from broken_mention(record, outline, mention, place)


def broken_mention(record: Snapshot, outline: Outline, mention: str, place: str) -> Iterator[Fault]:
    meant = _meant_but_not_found(record, mention)
    if not meant:
        return
    holder = outline.id
    if place in outline.items:
        holder = ids.within(outline.id, place)
    if ids.is_remote(meant.ref):
        yield from _undeclared_remote(record, meant.ref, holder, place=place)
    elif not _may_be_in_a_damaged_part(record, meant.ref):
        rule = UNKNOWN_MENTION
        if ids.prefix_of(meant.ref) in ids.BUILT_IN:
            rule = UNKNOWN_REFERENCE
        yield Fault(
            rule.name,
            holder,
            f"there is no {meant.ref}",
            needle=mention[: meant.length],
            place=place,
            missing=meant.ref,
            subjects=(meant.ref,),
        )


def _meant_but_not_found(record: Snapshot, mention: str) -> mentions.Candidate | None:
    """The id that a mention is surely meant as, unless it names something in this record."""
    for candidate in mentions.candidates(mention, record.registry):
        if not ids.is_remote(candidate.ref) and record.resolve(candidate.ref):
            return None
        if candidate.must_exist:
            return candidate
    return None


def _undeclared_remote(
    record: Snapshot, ref: str, holder: str, *, field: str = "", place: str = ""
) -> Iterator[Fault]:
    prefix = ref.partition("-")[0]
    if record.settings.remote_url(ref) or not settings_were_read_whole(record):
        return
    yield Fault(
        UNKNOWN_REMOTE.name,
        holder,
        f"{ref} belongs to another record, but {prefix} is not declared; "
        "add it to `remotes` in record.yaml",
        field=field,
        needle=ids.entry_of(ref),
        place=place,
        subjects=(ref,),
    )


def _may_be_in_a_damaged_part(record: Snapshot, ref: str) -> bool:
    """Its entry is there, but some of that file could not be read."""
    outline = record.names.get(ids.entry_of(ref))
    return outline is not None and outline.damaged
