"""A file's outline, with every finding that needs no other file.

The rules that are named here are declared in `record.rules`, most of them in `wellformed`.
"""

import re
from collections.abc import Iterator

from record.engine.entryfile import EntryFile, ids_in, outline_without_parsing
from record.model import ids, limits
from record.model.findings import Finding, Span, finding_at
from record.model.fixes import Fix, with_fix
from record.model.items import Claim, Erratum
from record.model.outline import Outline
from record.model.outlining import outline_of
from record.model.places import Place, Places
from record.model.registry import Registry
from record.model.undo import Step, trace
from record.syntax.yamltree import Node, Problem
from record.text.plain import shorten

# The cure of a correction or review that is dated before what it is about.
REDATING = Fix("RecordEdits", "Move it to the first day that it could have")


def outline_with_findings(file: EntryFile, registry: Registry) -> Outline:
    """The outline to cache. Its findings have no path, since the same bytes may stand anywhere."""
    document = file.document
    problems = _without_echoes(document.problems)
    fixes: dict[Problem, tuple[Fix, ...]] = {}
    if file.entry and document.root:
        steps = trace(file.entry)
        outline = outline_of(file.entry, steps, _spans(file, document.root))
        problems += _sections_with_one_name(file, document.root)
        problems += _failed_checks(file)
        problems += _several_tags_as_one(file)
        doubtful = _doubtful_items(file, problems)
        if "" not in doubtful:
            fixes = _bad_corrections(file, steps, doubtful)
            fixes |= _bad_reviews(file, document.root, doubtful)
            problems += fixes.keys()
            problems += _bad_signoffs(file, doubtful)
    else:
        outline = outline_without_parsing(document.text, registry)
    if file.is_damaged:
        outline.damaged = True
        outline.touches = ids_in(document.text, registry)
    outline.findings = tuple(
        _as_finding(problem, outline.id, fixes.get(problem, ())) for problem in problems
    )
    return outline


def _spans(file: EntryFile, root: Node) -> dict[str, Span]:
    """Of each item, and under the empty name of the entry's id."""
    spans = {name: file.document.span(item.node) for name, item in file.items.items()}
    spans[""] = file.document.span(root.nearest(["id"]))
    return spans


def _as_finding(problem: Problem, entry_id: str, fixes: tuple[Fix, ...]) -> Finding:
    return finding_at(
        problem.span,
        rule=problem.rule,
        ref=ids.within(entry_id, problem.item) if entry_id else None,
        path="",
        message=problem.message,
        field=problem.field,
        fixes=fixes,
    )


def _without_echoes(problems: list[Problem]) -> list[Problem]:
    """A value that YAML misread would only be reported again, as missing or wrong."""
    misread_lines = {problem.span.line for problem in problems if problem.rule == "yaml"}
    if not misread_lines:
        return list(problems)

    def is_echo(problem: Problem) -> bool:
        if problem.rule != "schema":
            return False
        return problem.is_absence or problem.span.line in misread_lines

    return [problem for problem in problems if not is_echo(problem)]


def _doubtful_items(file: EntryFile, problems: list[Problem]) -> set[str]:
    """The items of which some part may have been left out. The empty name is the entry itself.

    A correction, review or sign-off of one of these may fail only for that reason.
    """
    if not file.is_damaged:
        return set()
    return {problem.item for problem in problems}


def _sections_with_one_name(file: EntryFile, root: Node) -> Iterator[Problem]:
    entry = file.readable_entry()
    if len(entry.sections) <= len(entry.headings()):
        return
    reserved = entry.reserved_names()
    first_headings: dict[str, str] = {}
    for heading in entry.sections:
        name = ids.section_name(heading, reserved)
        first = first_headings.setdefault(name, heading)
        if first == heading:
            continue
        node = root.nearest(["sections", heading])
        span = file.document.span(node.key or node)
        message = f"the sections “{first}” and “{heading}” are both named {name}; reword a heading"
        yield Problem("duplicate-id", span, message, field="sections")


def _several_tags_as_one(file: EntryFile) -> Iterator[Problem]:
    """`tags: a, b` is one tag, which is seldom meant unless it is quoted."""
    node = file.node(Place("", "tags"))
    if not node:
        return
    is_unquoted_text = node.children is None and not node.style
    if is_unquoted_text and re.search("[,;]", node.data):
        tags = re.split("[,;] *", file.readable_entry().tags[0])
        message = f"this is read as one tag; write [{', '.join(tags)}], or quote it"
        yield Problem("suspicious-text", file.document.span(node), message, field="tags")


def _bad_corrections(
    file: EntryFile, steps: list[Step], doubtful: set[str]
) -> dict[Problem, tuple[Fix, ...]]:
    """Each correction that cannot be undone, with its fixes."""
    problems: dict[Problem, tuple[Fix, ...]] = {}
    for step in steps:
        if not step.problem:
            continue
        name = step.correction.id
        targeted_items = map(ids.item_id, step.correction.target.split("."))
        if name in doubtful or not doubtful.isdisjoint(targeted_items):
            continue
        rule = "unplaced-correction" if step.unplaced else "bad-correction"
        field = _field_at_fault(step)
        span = file.span(Place(name, field))
        message = f"{name}: {step.problem}"
        fixes = (step.fix,) if step.fix else ()
        if _is_before_its_target(file, step):
            message = with_redating(message)
            fixes = (REDATING,)
        problems[Problem(rule, span, message, name, field=field)] = fixes
    return problems


def _is_before_its_target(file: EntryFile, step: Step) -> bool:
    if not step.place or not step.correction.date:
        return False
    return step.correction.date < Places(file.readable_entry()).date(step.place)


def with_redating(message: str) -> str:
    return with_fix(f"{message}, or to move it to that day", REDATING)


def _field_at_fault(step: Step) -> str:
    if step.place is None:
        return "target"
    if step.correction.has_now:
        return "now"
    return ""


def _bad_reviews(file: EntryFile, root: Node, doubtful: set[str]) -> dict[Problem, tuple[Fix, ...]]:
    entry = file.readable_entry()
    if not entry.reviews:
        return {}
    problems: dict[Problem, tuple[Fix, ...]] = {}
    dates = {item.id: item.date or entry.date for item in entry.items()}
    dates[""] = entry.date
    for index, review in enumerate(entry.reviews):
        if review.target in doubtful:
            continue
        fixes: tuple[Fix, ...] = ()
        if review.target not in dates:
            message = (
                f"the review's target {review.target} is not in this file; "
                "name an item here, or leave it out"
            )
        elif review.date and review.date < dates[review.target]:
            message = with_redating(
                f"the review is dated {review.date}, before its target ({dates[review.target]}); "
                "mend the date"
            )
            fixes = (REDATING,)
        else:
            continue
        span = file.document.span(root.nearest(["reviews", index]))
        problems[Problem("bad-correction", span, message, field="reviews")] = fixes
    return problems


def _bad_signoffs(file: EntryFile, doubtful: set[str]) -> Iterator[Problem]:
    entry = file.readable_entry()
    not_to_report = {entry.id, *entry.aliases, *file.items, *doubtful}
    for signoff in entry.signoffs:
        for name in signoff.of:
            if name in not_to_report:
                continue
            not_to_report.add(name)
            message = (
                f"the sign-off names {name}, which is not in this file; "
                f"name items here, or {entry.id}"
            )
            span = file.span(Place("", "signoffs"), name)
            yield Problem("unknown-reference", span, message, field="signoffs")


def _failed_checks(file: EntryFile) -> Iterator[Problem]:
    evaluations_left = limits.FILE_EVALUATIONS
    for item in file.readable_entry().items():
        if not isinstance(item, Claim | Erratum) or not item.checks:
            continue
        # Few files have checks, and the others need not wait for this to load.
        from record.text import arithmetic

        for index, check in enumerate(item.checks):
            node = file.items[item.id].node.nearest(["checks", index, "that"])
            span = file.document.span(node)
            evaluations_left -= arithmetic.cost(check)
            if evaluations_left < 0:
                message = (
                    f"the file's checks need over {limits.FILE_EVALUATIONS:,} evaluations; "
                    "try fewer values"
                )
                yield Problem("yaml", span, message, item.id, field="checks")
                return
            failure = arithmetic.failure(check) if check.that else None
            if failure:
                message = f"“{shorten(check.that, 80)}” fails: {failure}"
                yield Problem("failed-check", span, message, item.id, field="checks")
