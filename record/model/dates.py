"""Dates as people type them, turned into ISO text, which sorts as it should."""

import datetime
import functools
import re

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d\d?:\d\d.*)?)?)?", re.A)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)", re.A)
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-/.] ?)?(\d\d?)[-/.] ?(\d{4})(?: \d\d?:\d\d.*)?", re.A)


def today() -> str:
    return datetime.date.today().isoformat()


@functools.lru_cache(maxsize=2048)
def partial_date(text: str) -> str:
    """A year, month or day. Raises ValueError with the cause."""
    text = text.strip()
    if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _iso(text, *(int(part) for part in match.groups() if part))
    if match := _YEAR_LAST.fullmatch(text):
        year, second = int(match[3]), int(match[2])
        return (
            _day_and_month(text, year, int(match[1]), second)
            if match[1]
            else _iso(text, year, second)
        )
    return _spelled_out(text)


def full_date(text: str) -> str:
    date = partial_date(text)
    if len(date) < len("2026-09-29"):
        raise ValueError(
            f"“{text}” names no day; write it in full, such as {(date + '-01-01')[:10]}"
        )
    return date


def wholly_later(first: str, second: str) -> bool:
    """Whether all of the period `first` comes after all of `second`."""
    shared = min(len(first), len(second))
    return first[:shared] > second[:shared]


def _iso(text: str, *parts: int) -> str:
    try:
        day = datetime.date(*(*parts, 1, 1)[:3])
    except ValueError:
        raise ValueError(f"“{text}” is not a date in the calendar; write year-month-day") from None
    return day.isoformat()[: 1 + 3 * len(parts)]


def _day_and_month(text: str, year: int, first: int, second: int) -> str:
    if first > 12 or first == second:
        return _iso(text, year, second, first)
    if second > 12:
        return _iso(text, year, first, second)
    readings = _iso(text, year, second, first), _iso(text, year, first, second)
    raise ValueError(f"“{text}” could be {readings[0]} or {readings[1]}; write the one you mean")


def _spelled_out(text: str) -> str:
    from dateutil import parser

    unreadable = ValueError(
        f"“{text[:60]}” is not a date; write year-month-day, such as 2026-09-29"
    )
    names = [
        word for word in re.findall("[A-Za-z]{3,}", text[:60]) if parser.parserinfo().month(word)
    ]
    if len(text) > 60 or len(names) != 1 or not re.search(r"\d{4}", text):
        raise unreadable
    try:
        # A day that follows the default was not in the text.
        one, other = (
            parser.parse(text, default=datetime.datetime(1, 1, day), ignoretz=True)
            for day in (1, 15)
        )
    except (ValueError, OverflowError):
        raise unreadable from None
    numbers = re.findall(r"\d+", re.sub(r"\d\d?:\d\d.*", "", text))
    if len(numbers) > 2 or f"{one.year:04}" not in text:
        raise unreadable
    return one.date().isoformat()[: 10 if one.day == other.day and len(numbers) == 2 else 7]
