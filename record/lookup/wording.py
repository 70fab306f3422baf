"""The results of `record add` and `record refresh`, worded for a terminal."""

from collections import defaultdict
from typing import TYPE_CHECKING

from record.analysis.staleness import spread_of
from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.model import ids
from record.rules.stale import advice_on
from record.text.plain import count, listing, shorten

if TYPE_CHECKING:
    from record.lookup.add import Added
    from record.lookup.refresh import Refreshed

_LONGEST_TITLE = 80


def describe_notice(ref: str, notice: Fields) -> str:
    issued = notice.get("issued", "at an unknown date")
    return f"{ref}: {notice['kind']}, issued {issued}"


def added_lines(added: "Added") -> list[str]:
    """One element for each work, with its remarks on further lines."""
    lines = []
    for work in added.works:
        outcome = "added" if work.new else "already held"
        heading = f"{work.id}  {outcome}  {work.key}  {shorten(work.title, _LONGEST_TITLE)}"
        lines.append("\n  ".join([heading, *work.remarks]))
    return lines


def refreshed_lines(refreshed: "Refreshed", after: Snapshot) -> list[str]:
    """`after` is the record with the changes made. It tells what each notice has made stale."""
    news = refreshed.news
    lines = []
    for notice in refreshed.notices:
        lines.append(describe_notice(notice["id"], notice))
        if stale := spread_of(after, notice["id"]):
            lines.append(f"  now stale: {listing(stale)}")
            nearest = ids.entry_of(next(iter(stale)))
            lines.append(f"  {advice_on(after, notice['id'], nearest)}")
    for link in refreshed.cites:
        lines.append(f"{link.id} cites {link.cites}")
    for work_id, fields in refreshed.filled.items():
        lines.append(f"{work_id}: filled {listing(fields)}")
    for report in news.reports:
        lines.append(f"{report.id}: {report.message}")
    lines += _unchecked_lines(news.unchecked)
    lines.append(_totals(refreshed))
    return lines


def _unchecked_lines(unchecked: dict[str, str]) -> list[str]:
    works_by_reason = defaultdict(list)
    for work_id, reason in unchecked.items():
        works_by_reason[reason].append(work_id)
    return [
        f"Could not check {listing(work_ids)} for retraction: {reason}."
        for reason, work_ids in works_by_reason.items()
    ]


def _totals(refreshed: "Refreshed") -> str:
    checked = count(len(refreshed.news.checked), "work")
    unchecked = len(refreshed.news.unchecked)
    notices = count(len(refreshed.notices), "notice")
    links = count(len(refreshed.cites), "link")
    return f"{checked} checked, {unchecked:,} not checked; {notices} and {links} added"
