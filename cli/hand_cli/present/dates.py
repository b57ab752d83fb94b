"""Reading a date as people type it."""

import re
from datetime import date, datetime, time

from hand_p2p.league.dates import evening_began
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import folded, plain, quote

# The months go by other names in the Levant, and by others again in the Maghreb.
_LOCALES = ("en", "ar-JO", "ar", "ar-DZ", "ar-MA")
_TONIGHT = ("tonight", folded("الليلة"))
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d{1,2})[-/. ]+(\d{1,2})")
_HIJRI_YEAR = re.compile(r"(?<!\d)1[345]\d\d(?!\d)")


def read_since(text: str, now: datetime) -> datetime:
    """The start of that day. At one in the morning, tonight is still the evening before."""
    if folded(text) in _TONIGHT:
        return evening_began(now)
    return datetime.combine(read_date(text, now.date()), time())


def read_date(text: str, today: date) -> date:
    """With no year, it is the latest such day so far."""
    typed = plain(text)
    if _HIJRI_YEAR.search(typed):
        raise Refusal("date_is_hijri", text=quote(text), example=str(today))
    if numbers := _YEAR_FIRST.fullmatch(typed):
        try:
            return date(*map(int, numbers.groups()))
        except ValueError:
            raise Refusal("date_does_not_exist", text=quote(text)) from None
    is_too_little = typed.isdecimal() and len(typed) < 4
    found = set() if is_too_little else {_reading(typed, order, today) for order in ("DMY", "MDY")}
    dates = sorted(filter(None, found))
    if len(dates) > 1:
        raise Refusal("date_ambiguous", text=quote(text), dates=list(map(str, dates)))
    if not dates:
        raise Refusal("date_unreadable", text=quote(text), example=str(today))
    return dates[0]


def _reading(typed: str, order: str, today: date) -> date | None:
    import dateparser  # Slow to import.

    settings = {
        "RELATIVE_BASE": datetime.combine(today, time()),
        "PREFER_DATES_FROM": "past",
        "PREFER_DAY_OF_MONTH": "first",
        "PREFER_MONTH_OF_YEAR": "first",
        "DATE_ORDER": order,
        "TIMEZONE": "UTC",  # Or it looks up this computer's zone, which may have no name.
    }
    readings = (dateparser.parse(typed, locales=[each], settings=settings) for each in _LOCALES)
    return next((moment.date() for moment in readings if moment), None)
