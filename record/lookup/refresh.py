"""`record refresh`: writing down what is new."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from record.analysis.staleness import spread_of
from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.importing.filing import Filing
from record.lookup.news import News
from record.lookup.notices import new_notices
from record.model.entries import Work
from record.operations.transaction import Transaction
from record.text.plain import count, listing


@dataclass
class Refreshed:
    news: News
    notices: list[Fields] = field(default_factory=list)
    cites: list[dict[str, str]] = field(default_factory=list)
    filled: dict[str, list[str]] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        news = self.news
        return {
            "notices": self.notices,
            "cites": self.cites,
            "filled": self.filled,
            "reports": [{"id": name, "message": message} for name, message in news.reports],
            "checked": news.checked,
            "unchecked": [
                {"id": name, "reason": reason} for name, reason in news.unchecked.items()
            ],
            "problems": news.problems,
        }

    def lines(self, after: Snapshot) -> list[str]:
        lines, by_reason = [], defaultdict(list)
        for notice in self.notices:
            lines.append(
                f"{notice['id']}: {notice['kind']}, issued {notice.get('issued', 'at an unknown date')}"
            )
            stale = spread_of(after, notice["id"])
            lines += [f"  now stale: {listing(stale)}"] * bool(stale)
        lines += [f"{link['id']} cites {link['cites']}" for link in self.cites]
        lines += [f"{name}: filled {listing(fields)}" for name, fields in self.filled.items()]
        lines += [f"{name}: {message}" for name, message in self.news.reports]
        for name, reason in self.news.unchecked.items():
            by_reason[reason].append(name)
        lines += [
            f"Could not check {listing(names)} for retraction: {reason}."
            for reason, names in by_reason.items()
        ]
        totals = f"{count(len(self.news.checked), 'work')} checked, {len(self.news.unchecked):,} not checked"
        return [
            *lines,
            f"{totals}; {count(len(self.notices), 'notice')} and {count(len(self.cites), 'link')} added",
        ]


@dataclass(frozen=True)
class ApplyNews:
    news: News

    def apply(self, work: Transaction) -> Refreshed:
        return _apply_news(work, self.news)


def _apply_news(work: Transaction, news: News) -> Refreshed:
    record, done, filing = work.record, Refreshed(news), Filing(work)
    for name in dict.fromkeys([*news.fields, *news.notices, *news.cites]):
        if name not in record.outlines or record.outlines[name].damaged:
            news.problems.append(
                f"{name} has errors or is gone, so what was found for it is not written"
            )
            continue
        entry = record.get(Work, name)
        if filled := filing.fill(name, news.fields.get(name, {})):
            done.filled[name] = filled
        for notice in new_notices(entry, news.notices.get(name, []), work.date):
            work.edit(name).insert(["notices"], notice | work.signature)
            done.notices.append(notice | {"id": f"{name}.{notice['id']}"})
        linked = {
            name,
            *record.resolve_all(
                ref for relation in Work.relations() for ref in getattr(entry, relation)
            ),
        }
        # A list that its owner has corrected is the owner's to keep.
        is_open = all(correction.target.lower() != "cites" for correction in entry.corrections)
        for cited in dict.fromkeys(news.cites.get(name, ())) if is_open else ():
            if cited not in linked:
                work.edit(name).insert(["cites"], cited)
                done.cites.append({"id": name, "cites": cited})
    filing.stage()
    return done
