"""Dates as people type them, turned into ISO text, which sorts in order of time."""

import datetime
import functools
import re

# 2026, 2026-09 or 2026/9/29, perhaps with a time of day.
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d\d?:\d\d.*)?)?)?", re.ASCII
)
# 20260929.
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
# 9/2026, 29.9.2026 or 9/29/2026, perhaps with a time of day.
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-/.] ?)?(\d\d?)[-/.] ?(\d{4})(?: \d\d?:\d\d.*)?", re.ASCII)

# The number of characters in an ISO year, month and day.
_YEAR_LENGTH = len("2026")
_MONTH_LENGTH = len("2026-09")
_DAY_LENGTH = len("2026-09-29")
# No date in words is longer than this, and dateutil is slow on long text.
_LONGEST_IN_WORDS = 60


def today() -> str:
    return datetime.date.today().isoformat()


@functools.lru_cache(maxsize=2048)
def partial_date(text: str) -> str:
    """A year, a month or a day, as ISO text. Raises ValueError with the cause."""
    text = text.strip()
    match = _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text)
    if match:
        numbers = [int(number) for number in match.groups() if number]
        return _iso(text, *numbers)

    match = _YEAR_LAST.fullmatch(text)
    if not match:
        return _from_words(text)
    first, second, year = match.groups()
    if not first:
        return _iso(text, int(year), month=int(second))
    return _from_day_and_month(text, int(year), int(first), int(second))


def full_date(text: str) -> str:
    """A day, as ISO text. Raises ValueError with the cause."""
    date = partial_date(text)
    if len(date) < _DAY_LENGTH:
        example = f"{date}-01-01"[:_DAY_LENGTH]
        raise ValueError(f"“{text}” names no day; write it in full, such as {example}")
    return date


def wholly_later(first: str, second: str) -> bool:
    """Whether all of the period `first` comes after all of `second`."""
    precision = min(len(first), len(second))
    return first[:precision] > second[:precision]


def _iso(text: str, year: int, month: int | None = None, day: int | None = None) -> str:
    """`text` is what was typed, for the message if there is no such date."""
    try:
        if month is None:
            return datetime.date(year, 1, 1).isoformat()[:_YEAR_LENGTH]
        if day is None:
            return datetime.date(year, month, 1).isoformat()[:_MONTH_LENGTH]
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        raise ValueError(f"“{text}” is not a date in the calendar; write year-month-day") from None


def _from_day_and_month(text: str, year: int, first: int, second: int) -> str:
    """Countries differ on which comes first, so a date that could be read either way is refused."""
    if first > 12 or first == second:
        return _iso(text, year, month=second, day=first)
    if second > 12:
        return _iso(text, year, month=first, day=second)
    day_first = _iso(text, year, month=second, day=first)
    month_first = _iso(text, year, month=first, day=second)
    raise ValueError(f"“{text}” could be {day_first} or {month_first}; write the one you mean")


def _from_words(text: str) -> str:
    """Read a date such as `29 September 2026` or `Sep 2026`.

    dateutil makes a date of almost anything, so the text must plainly have a month and a year.
    """
    from dateutil import parser

    unreadable = ValueError(
        f"“{text[:_LONGEST_IN_WORDS]}” is not a date; write year-month-day, such as 2026-09-29"
    )
    if len(text) > _LONGEST_IN_WORDS or not re.search(r"\d{4}", text):
        raise unreadable
    month_of = parser.parserinfo().month
    month_names = [word for word in re.findall("[A-Za-z]{3,}", text) if month_of(word)]
    without_time = re.sub(r"\d\d?:\d\d.*", "", text)
    numbers = re.findall(r"\d+", without_time)
    if len(month_names) != 1 or len(numbers) > 2:
        raise unreadable

    # Parse with two default days. If the answers differ, the text gave no day of its own.
    try:
        date = parser.parse(text, default=datetime.datetime(1, 1, 1), ignoretz=True)
        second_try = parser.parse(text, default=datetime.datetime(1, 1, 15), ignoretz=True)
    except (ValueError, OverflowError):
        raise unreadable from None
    if f"{date.year:04}" not in text:
        raise unreadable

    iso = date.date().isoformat()
    if date.day == second_try.day and len(numbers) == 2:
        return iso
    return iso[:_MONTH_LENGTH]
