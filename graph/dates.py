"""Dates as people and spreadsheets write them, in ISO 8601."""

import logging
import re
from collections.abc import Iterable
from datetime import date

from verbmotif.support.errors import VerbmotifError

ISO_DATE = re.compile(r"([0-9]{4})-[0-9]{2}(-[0-9]{2}.*)?")  # with its year as a group
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    "(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>\d{4}|\d\d)"
# A time, a weekday or an edition may follow.
_REST = r"(?:[ ,T].*)?"
_WRITTEN = [
    re.compile(rf"(?:[a-z]+day,? |(?:mon|tue|wed|thu|fri|sat|sun),? )?{layout}{_REST}", re.IGNORECASE)
    for layout in (
        rf"{_DAY}[ /-](?:of )?{_MONTH},?[ /-]{_YEAR}",
        rf"{_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
        rf"{_MONTH},?[ -](?P<year>\d{{4}})",
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})/(?P<month>0[1-9]|1[0-2])",
    )
]
_NUMERIC = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?{_YEAR}{_REST}")

log = logging.getLogger("verbmotif")


def written_date(text: str) -> str:
    """Of one that can be read in only one way, such as "3 March 2021" or "2021/3/3". Else it is empty."""
    for layout in _WRITTEN:
        if found := layout.fullmatch(text.strip()):
            month, day = found["month"], found.groupdict().get("day")
            number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
            return _iso(found["year"], number, int(day or 1))[: 10 if day else 7]
    return ""


def column_dates(column: str, cells: Iterable[object]) -> dict[str, str]:
    """For each cell that is a date in another form. One cell such as 28/03/2019 settles the order for all."""
    texts = {cell for cell in cells if isinstance(cell, str)}
    dates = {text: iso for text in texts if (iso := written_date(text)) and not text.startswith(iso)}
    numeric = {text: found for text in sorted(texts) if (found := _NUMERIC.fullmatch(text.strip()))}
    day_first = {text: _iso(found[3], int(found[2]), int(found[1])) for text, found in numeric.items()}
    month_first = {text: _iso(found[3], int(found[1]), int(found[2])) for text, found in numeric.items()}
    valid = [text for text in numeric if day_first[text] or month_first[text]]
    fitting = {tuple(order[text] for text in valid) for order in (day_first, month_first)}
    fitting = {order for order in fitting if all(order)}
    if len(fitting) != 1:
        example = next(text for text in valid if day_first[text] != month_first[text])
        cause = (
            "could be day-first or month-first" if fitting else "are partly day-first and partly month-first"
        )
        raise VerbmotifError(
            f"the dates in column {column!r} {cause}, such as {example}: save them as 2021-06-30 is written"
        )
    dates |= dict(zip(valid, fitting.pop(), strict=True))
    if short := min((text for text, iso in dates.items() if iso[:4] not in text), default=""):
        log.warning("column %r has years of two digits, so %s is read as %s", column, short, dates[short])
    return dates


def _iso(year: str, month: int, day: int) -> str:
    """Two digits are a year from 1930 to 2029, as in spreadsheets."""
    try:
        return date(int(year) + (len(year) == 2) * (2000 if int(year) < 30 else 1900), month, day).isoformat()
    except ValueError:
        return ""
