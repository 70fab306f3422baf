"""A file's outline, with every finding that needs no other file."""

import re
from collections.abc import Iterator

from record.engine.entryfile import EntryFile, glance, ids_in
from record.model import ids, limits
from record.model.entries import Entry
from record.model.findings import finding_at
from record.model.items import Claim, Erratum
from record.model.outline import Outline
from record.model.outlining import outline_of
from record.model.places import Place
from record.model.registry import Registry
from record.model.undo import Step, trace
from record.syntax.yamltree import Document, Node, Problem
from record.text.plain import shorten


def summarise(file: EntryFile, registry: Registry) -> Outline:
    """The outline to cache. Its findings have no path yet, since the same bytes may stand anywhere."""
    document, entry, root = file.document, file.entry, file.document.root
    problems = _without_echoes(document.problems)
    if entry and root:
        steps = trace(entry)
        spans = {name: document.span(node) for name, (_, node) in file.items.items()}
        outline = outline_of(entry, steps, spans | {"": document.span(root.nearest(["id"]))})
        problems += [
            *_section_clashes(entry, document, root),
            *_failed_checks(entry, file),
            *_one_tag(entry, file),
        ]
        # In a damaged place, a correction or review may fail only because what it names was left out.
        unsure = {problem.item for problem in problems} if file.is_damaged else set()
        if "" not in unsure:
            problems += [
                *_bad_corrections(file, steps, unsure),
                *_bad_reviews(entry, document, root, unsure),
            ]
            problems += _bad_signoffs(entry, file, unsure)
    else:
        outline = glance(document.text, registry)
    if file.is_damaged:
        outline.damaged, outline.touches = True, ids_in(document.text, registry)
    outline.findings = tuple(
        finding_at(
            one.span,
            one.rule,
            ".".join(filter(None, (outline.id, one.item))) or None,
            "",
            one.message,
        )
        for one in problems
    )
    return outline


def _without_echoes(problems: list[Problem]) -> list[Problem]:
    """A value that YAML misread would only be reported again, as missing or wrong."""
    misread = {problem.span.line for problem in problems if problem.rule == "yaml"}

    def is_echo(problem: Problem) -> bool:
        return problem.rule == "schema" and (problem.is_absence or problem.span.line in misread)

    return [problem for problem in problems if not (misread and is_echo(problem))]


def _section_clashes(entry: Entry, document: Document, root: Node) -> Iterator[Problem]:
    if len(entry.sections) > len(entry.headings()):
        first: dict[str, str] = {}
        taken = entry.reserved_names()
        for heading in entry.sections:
            name = ids.section_name(heading, taken)
            if first.setdefault(name, heading) != heading:
                node = root.nearest(["sections", heading])
                message = f"the sections “{first[name]}” and “{heading}” are both named {name}; reword a heading"
                yield Problem("duplicate-id", document.span(node.key or node), message)


def _one_tag(entry: Entry, file: EntryFile) -> Iterator[Problem]:
    node = file.node(Place("", "tags"))
    if node and node.children is None and not node.event.style and re.search("[,;]", node.data):
        message = f"this is read as one tag; write [{', '.join(re.split('[,;] *', entry.tags[0]))}], or quote it"
        yield Problem("suspicious-text", file.document.span(node), message)


def _bad_corrections(file: EntryFile, steps: list[Step], unsure: set[str]) -> Iterator[Problem]:
    for step in steps:
        name = step.correction.id
        if step.problem and unsure.isdisjoint(
            [name, *map(ids.item_id, step.correction.target.split("."))]
        ):
            rule = "unplaced-correction" if step.unplaced else "bad-correction"
            at = Place(
                name, "target" if step.place is None else "now" if step.correction.has_now else ""
            )
            yield Problem(rule, file.span(at), f"{name}: {step.problem}", name)


def _bad_reviews(
    entry: Entry, document: Document, root: Node, unsure: set[str]
) -> Iterator[Problem]:
    dates = (
        {item.id: item.date or entry.date for item in entry.items()} | {"": entry.date}
        if entry.reviews
        else {}
    )
    for index, review in enumerate(entry.reviews):
        if review.target not in dates:
            message = f"the review's target {review.target} is not in this file; name an item here, or leave it out"
        elif review.date and review.date < dates[review.target]:
            message = f"the review is dated {review.date}, before its target ({dates[review.target]}); mend the date"
        else:
            continue
        if review.target not in unsure:
            yield Problem(
                "bad-correction", document.span(root.nearest(["reviews", index])), message
            )


def _bad_signoffs(entry: Entry, file: EntryFile, unsure: set[str]) -> Iterator[Problem]:
    known = {entry.id, *entry.aliases, *file.items, *unsure}
    for name in dict.fromkeys(
        name for signoff in entry.signoffs for name in signoff.of if name not in known
    ):
        message = (
            f"the sign-off names {name}, which is not in this file; name items here, or {entry.id}"
        )
        yield Problem("unknown-reference", file.span(Place("", "signoffs"), name), message)


def _failed_checks(entry: Entry, file: EntryFile) -> Iterator[Problem]:
    budget = limits.FILE_EVALUATIONS
    for item in entry.items():
        for index, check in enumerate(item.checks if isinstance(item, Claim | Erratum) else ()):
            from record.text import arithmetic

            span = file.document.span(file.items[item.id][1].nearest(["checks", index, "that"]))
            budget -= arithmetic.cost(check)
            if budget < 0:
                message = f"the file's checks need over {limits.FILE_EVALUATIONS:,} evaluations; try fewer values"
                yield Problem("yaml", span, message, item.id)
                return
            if check.that and (failure := arithmetic.failure(check)):
                yield Problem(
                    "failed-check", span, f"“{shorten(check.that, 80)}” fails: {failure}", item.id
                )
