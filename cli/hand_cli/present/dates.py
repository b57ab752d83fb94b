"""Reading a date as people type it."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import folded, quote

_MONTHS = (
    *("january يناير", "february فبراير", "march مارس", "april ابريل", "may مايو"),
    *("june يونيو", "july يوليو", "august اغسطس", "september سبتمبر", "october اكتوبر"),
    *("november نوفمبر", "december ديسمبر"),
)
_DAYS_AGO = {"today": 0, "tonight": 0, "اليوم": 0, "الليله": 0, "yesterday": 1, "امس": 1}
# A month that was given by its name is marked with an m.
_DATED = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%Y %m", "%m %Y", "%Y")
_DATED_BY_NAME = ("%d m%m %Y", "m%m %d %Y", "%Y m%m %d", "m%m %Y")
_THIS_YEAR = ("%d %m", "%m %d", "%d m%m", "m%m %d", "m%m")


def read_date(text: str, today: date) -> date:
    """With no year, it is the latest such day so far."""
    typed = folded(text)
    if typed in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[typed])
    parts = " ".join(map(_part, re.split(r"[\s,،./-]+", typed)))
    found = _readings(parts, (*_DATED, *_DATED_BY_NAME))
    for form in () if found else _THIS_YEAR:
        years = (today.year, today.year - 1)
        days = [day for year in years for day in _readings(f"{parts} {year}", (f"{form} %Y",))]
        found.update([day for day in days if day <= today][:1])
    if len(found) > 1:
        raise Refusal("date_ambiguous", text=quote(text), dates=sorted(map(str, found)))
    if not found:
        raise Refusal("date_unreadable", text=quote(text), example=str(today))
    return found.pop()


def _part(word: str) -> str:
    for number, names in enumerate(_MONTHS, 1):
        if len(word) >= 3 and any(name.startswith(word) for name in names.split()):
            return f"m{number}"
    return re.sub(r"(?<=\d)(st|nd|rd|th)$", "", word)


def _readings(parts: str, forms: tuple[str, ...]) -> set[date]:
    found = set()
    for form in forms:
        with suppress(ValueError):
            found.add(datetime.strptime(parts, form).date())
    return found
