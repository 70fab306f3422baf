"""The rules about dates that cannot be right."""

import datetime
from collections.abc import Iterator

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import wholly_later
from record.model.entries import Work
from record.model.fixes import DATE, REASON, Fix, shell_command, with_fix
from record.model.kinds import WORK
from record.model.outline import Outline, WorkOutline
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import MOSS, Example, claim, files, note, work
from record.rules.fault import Fault

ANACHRONISM = declare(
    Rule(
        name="anachronism",
        number=130,
        summary="A work's relation names a wholly later work, or a reading is dated before its "
        "work appeared.",
        why="Who was first depends on these dates. `cites` is exempt, since journal versions add "
        "citations.",
        example=Example(
            files(
                work("title: Moss", "published: 2019"),
                work("title: Ferns", "published: 2012", "extends: [LIT-1]", number=2),
            ),
            wrong="2012",
            right="2021",
        ),
        looks_in_any_file=True,
    )
)


@check(Scope.ENTRY, ANACHRONISM)
def _anachronisms(record: Snapshot, entry: str) -> Iterator[Fault]:
    outline = record.outlines[entry]
    if isinstance(outline, WorkOutline):
        return _relations_to_later_works(record, outline)
    return _read_before_it_appeared(record, outline)


def _relations_to_later_works(record: Snapshot, outline: WorkOutline) -> Iterator[Fault]:
    for relation, refs in outline.references.items():
        if relation == "cites" or relation not in Work.relations():
            continue
        for other in filter(WORK.names, record.resolve_all(refs)):
            published = record.work(other).published
            if not wholly_later(published, outline.published):
                continue
            arguments = {"target": f"{outline.id}.{relation}", "remove": [other]}
            fix = Fix("Set", f"Take {other} out of `{relation}`", arguments)
            advice = f"; check both dates, or else run: {shell_command(fix)}"
            yield Fault(
                ANACHRONISM.name,
                outline.id,
                f"{outline.id} ({outline.published}) {relation} {other}, which appeared later "
                f"({published}){advice}",
                advice=advice,
                field=relation,
                needle=other,
                subjects=(other,),
                fixes=(fix,),
            )


def _read_before_it_appeared(record: Snapshot, outline: Outline) -> Iterator[Fault]:
    work_read = record.work_of(outline.id)
    if not work_read:
        return
    published = record.work(work_read).published
    if not wholly_later(published, outline.date):
        return
    fix = Fix(
        "Correct",
        f"Correct when {work_read} was published",
        {"target": f"{work_read}.published", "kind": "error"},
        needs={"now": DATE, "why": REASON},
    )
    problem = (
        f"{outline.id} is dated {outline.date}, before {work_read} was published ({published})"
    )
    yield Fault(
        ANACHRONISM.name,
        outline.id,
        with_fix(problem, fix),
        field="date",
        subjects=(work_read,),
        fixes=(fix,),
    )


FUTURE_DATE = declare(
    Rule(
        name="future-date",
        number=230,
        summary="With `--staged` or `--since`: something is dated later than tomorrow.",
        why="A mistyped year hides the thing from past dates, and blocks corrections until then. "
        "Its date may be changed.",
        example=Example(files(MOSS, note(claim("date: 2926-03-05"))), wrong="2926", right="2026"),
    )
)


@check(Scope.DAY, FUTURE_DATE)
def _future_dates(record: Snapshot, today: str) -> Iterator[Fault]:
    # Tomorrow is accepted, since it is already today in some time zone.
    tomorrow = (datetime.date.fromisoformat(today) + datetime.timedelta(days=1)).isoformat()
    for outline in record.dated_after(tomorrow):
        if outline.date > tomorrow:
            yield _dated_in_the_future(outline.id, outline.date)
        for name, item in outline.items.items():
            # An item with no date of its own has its entry's, which is reported once.
            if item.date > tomorrow and item.date != outline.date:
                yield _dated_in_the_future(ids.within(outline.id, name), item.date)
        for review in outline.reviews:
            if review.date > tomorrow:
                message = f"a review is dated {review.date}, in the future; mend it"
                yield Fault(
                    FUTURE_DATE.name, outline.id, message, field="reviews", needle=review.date
                )


def _dated_in_the_future(ref: str, date: str) -> Fault:
    fix = Fix("Set", f"Change the date of {ref}", {"target": f"{ref}.date"}, needs={"value": DATE})
    message = with_fix(f"{ref} is dated {date}, in the future", fix)
    return Fault(FUTURE_DATE.name, ref, message, field="date", fixes=(fix,))
