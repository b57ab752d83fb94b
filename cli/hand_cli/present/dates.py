"""Reading a date as people type it, and which evening a moment belongs to."""

from datetime import date, datetime, time, timedelta

from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote

NIGHT = timedelta(hours=6)  # A game that began before this hour belongs to the evening before.

# The months go by other names in the Levant, and by others again in the Maghreb.
_LOCALES = ("en", "ar-JO", "ar", "ar-DZ", "ar-MA")


def read_date(text: str, today: date) -> date:
    """With no year, it is the latest such day so far."""
    import dateparser

    typed = plain(text).replace("الليلة", "اليوم").replace("الليله", "اليوم")
    settings = {
        "RELATIVE_BASE": datetime.combine(today, time()),
        "PREFER_DATES_FROM": "past",
        "PREFER_DAY_OF_MONTH": "first",
        "PREFER_MONTH_OF_YEAR": "first",
    }

    def reading(order: str) -> date | None:
        readings = (
            dateparser.parse(
                typed,
                date_formats=["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y %m %d"],
                locales=[locale],
                settings=settings | {"DATE_ORDER": order},
            )
            for locale in _LOCALES
        )
        return next((moment.date() for moment in readings if moment), None)

    is_too_little = typed.isdecimal() and len(typed) < 4
    found = set() if is_too_little else set(filter(None, map(reading, ("DMY", "MDY"))))
    if len(found) > 1:
        raise Refusal("date_ambiguous", text=quote(text), dates=sorted(map(str, found)))
    if not found:
        raise Refusal("date_unreadable", text=quote(text), example=str(today))
    return found.pop()
