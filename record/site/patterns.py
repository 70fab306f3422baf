"""The page of each pattern that has a title: a table of its matches, or the tree that it spans.

The matches are those of the published record, so what is kept off the site is in none.
"""

from collections.abc import Iterator
from functools import partial

from record.analysis.matches import WAS_STOPPED, Match, distinct, matches_named
from record.analysis.spanning import Branch, spanned_tree, spans_a_tree
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.findings import Finding
from record.model.patterns import Pattern
from record.site.entrylists import entry_line
from record.site.pages import Pages, Unit, pattern_stem, pattern_titles
from record.site.paging import PagedList
from record.text.private import public
from record.views.contract import FindingView
from record.views.kinds import title_of_kind

# About so many things are shown on one page.
_THINGS_A_PAGE = 300
# Past this depth a line is indented no further, and names what it stands under.
_DEEPEST_INDENT = 8


def match_titled_patterns(record: Snapshot) -> list[str]:
    """Brings their tables up to date, and gives a remark on each pattern that was stopped."""
    stopped = [name for name in pattern_titles(record) if matches_named(record, name) is None]
    return [f"record.yaml: the pattern {name} {WAS_STOPPED}" for name in stopped]


def pattern_warnings(record: Snapshot, warnings: list[Finding]) -> dict[str, list[FindingView]]:
    """Those that come from patterns, by the entry on whose page each is shown."""
    by_entry: dict[str, list[FindingView]] = {}
    for finding in warnings:
        if finding.id and finding.rule in record.patterns:
            problem = public(finding.problem)
            view = FindingView(
                rule=finding.rule, id=finding.id, message=problem, problem=problem, cause=None
            )
            by_entry.setdefault(ids.entry_of(finding.id), []).append(view)
    return by_entry


def pattern_units(pages: Pages) -> Iterator[Unit]:
    record = pages.record
    for name, title in pattern_titles(record).items():
        stem = pattern_stem(name)
        pattern = record.patterns[name]
        matches = matches_named(record, name)
        if matches is None:
            make = partial(pages.page, stem, "stopped", title)
            yield Unit(stem, make, given=title)
        elif spans_a_tree(pattern):
            yield from _tree(pages, stem, title, pattern, matches).units(pages)
        else:
            yield from _table(pages, stem, title, pattern, matches).units(pages)


def _table(
    pages: Pages, stem: str, title: str, pattern: Pattern, matches: list[Match]
) -> PagedList:
    labels = {node.variable: node.label for node in pattern.path.nodes}
    variables = pattern.variables or [pattern.first.variable]
    rows = distinct(matches, variables)
    return PagedList(
        stem=stem,
        template="matches",
        kicker="From the record's links",
        title=title,
        keys=rows,
        page_size=max(1, _THINGS_A_PAGE // len(variables)),
        line_view=lambda refs: [_thing(pages, ref) for ref in refs],
        values={"heads": [_kind_called(pages.record, labels[name]) for name in variables]},
    )


def _tree(pages: Pages, stem: str, title: str, pattern: Pattern, matches: list[Match]) -> PagedList:
    def line(branch: Branch) -> dict[str, object]:
        return {
            **_thing(pages, branch.id),
            "depth": branch.depth,
            "indent": min(branch.depth, _DEEPEST_INDENT),
            "parent": branch.parent,
            "by_way_of": branch.by_way_of,
            "is_repeat": branch.is_repeat,
        }

    return PagedList(
        stem=stem,
        template="tree",
        kicker="From the record's links",
        title=title,
        keys=list(spanned_tree(pattern, matches)),
        page_size=_THINGS_A_PAGE,
        line_view=line,
    )


def _thing(pages: Pages, ref: str) -> dict[str, object]:
    retired = pages.record.outlines[ids.entry_of(ref)].retired
    return entry_line(pages, ref, remark=retired)


def _kind_called(record: Snapshot, label: str) -> str:
    titles = {kind.prefix: title_of_kind(record, kind) for kind in record.registry.kinds}
    return titles.get(label, label.capitalize())
