"""future-date."""

import datetime
from collections.abc import Iterator

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.findings import with_command
from record.rules.fault import Fault


def future_dates(record: Snapshot) -> Iterator[Fault]:
    """Tomorrow is today somewhere."""
    tomorrow = (datetime.date.today() + datetime.timedelta(days=1)).isoformat()
    for outline in record.dated_after(tomorrow):
        dates = {
            name: item.date for name, item in outline.items.items() if item.date != outline.date
        }
        for name, date in {"": outline.date, **dates}.items():
            if date > tomorrow:
                ref = ids.within(outline.id, name)
                message = with_command(
                    f"{ref} is dated {date}, in the future", f"record set {ref}.date DATE"
                )
                yield Fault("future-date", ref, message, "date")
        for date in {review.date for review in outline.reviews if review.date > tomorrow}:
            yield Fault(
                "future-date",
                outline.id,
                f"a review is dated {date}, in the future; mend it",
                "reviews",
                date,
            )
