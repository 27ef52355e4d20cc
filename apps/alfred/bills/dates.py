"""The dates on a bill, which way round they are written, and which is the date of issue."""

import datetime
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from . import labels
from .lines import Line

LANGUAGES = "en de fr es it nl pt pl sv da nb fi cs ro hu tr el ru uk id ko ja zh".split()  # noqa: SIM905
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th|er|o|°)?", r"[^\W\d]{3,12}\.?"
# These only cut out what may be a date. dateparser reads it.
SHAPES = re.compile(
    r"(?<![\d/])(?<!\d[.,-])(?:"
    r"20\d\d ?[년年] ?\d\d? ?[월月] ?\d\d? ?[일日]|令和 ?\d\d? ?年 ?\d\d? ?月 ?\d\d? ?日"
    r"|20\d\d([-/.]) ?\d\d?\1 ?\d\d?"
    r"|(?P<either>\d\d?([-/.]) ?\d\d?\3 ?(?:20)?\d\d)"
    rf"|{_DAY}\.?[ /-]?(?:de |of )?{_MONTH},?[ /-]?(?:del? )?20\d\d|\d\d?-{_MONTH}-\d\d"
    rf"|\b{_MONTH} ?{_DAY},? ?20\d\d"
    r")(?!\d|[.,/-]\d)",
    re.IGNORECASE,
)
US_ADDRESS = re.compile(r"\b[A-Z][a-z]+,? [A-Z]{2},? \d{5}\b|\bUSA\b|United States")
MONTH_FIRST_IS_SEEN = ("", "USD", "CAD", "PHP")  # Where a currency does not settle the order.


class Dated(NamedTuple):
    readings: dict[str, datetime.date]  # By order, "DMY" or "MDY".
    kind: str
    line: Line


class Issued(NamedTuple):
    date: str
    quote: str
    doubt: str = ""


def date_of_issue(lines: list[Line], currency: str, suggested: str) -> Issued:
    """`suggested` is as printed, or ISO. It decides only among dates that have no known label."""
    found = _dates(lines)
    order = _order(found, "\n".join(line.text for line in lines), currency)
    classes = ([each for each in found if each.kind == kind] for kind in ("issued", "date", ""))
    best = next(filter(None, classes), [])
    if not best:
        return Issued("", "", "I found no date of issue.")
    days = {each.readings.get(order) or min(each.readings.values()): each for each in best[::-1]}
    wanted = {day for each in _dates([Line(0, suggested)]) for day in each.readings.values()}
    day = next((day for day in sorted(days) if day in wanted), min(days))
    chosen, doubt = days[day], ""
    if order not in chosen.readings and len(both := sorted(set(chosen.readings.values()))) > 1:
        doubt = f"The date may be {both[0]} or {both[1]}, and nothing on the bill says which."
    # Of two dates with labels that I do not know, the earlier is the issue if the model agrees.
    elif len(days) > 1 and (chosen.kind or len(days) > 2 or day != min(days) or day not in wanted):
        doubt = "More than one date may be the date of issue."
    return Issued(day.isoformat(), chosen.line.quote, doubt)


def without_dates(text: str) -> str:
    for match in reversed([*_matches(text)]):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text


def _matches(text: str) -> Iterator[re.Match[str]]:
    start = 0
    while match := SHAPES.search(text, start):
        # What is no date, such as a house's number and a label, may overlap one that is.
        start = match.end() if _readings(match) else match.start() + 1
        if _readings(match):
            yield match


def _dates(lines: list[Line]) -> list[Dated]:
    found, above = [], ""
    for line in lines:
        matches = [*_matches(line.text)]
        starts = [0, *(match.end() for match in matches)]
        kinds = [_kind(line.text[at : m.start()]) for at, m in zip(starts, matches, strict=False)]
        if matches and not any(kinds):
            kinds = _headings(above, len(matches))
        elif kinds[:1] == ["other"]:  # A period's second date has no label of its own.
            kinds = [kind or "other" for kind in kinds]
        found += [Dated(_readings(m), kind, line) for m, kind in zip(matches, kinds, strict=True)]
        above = "" if matches else line.text
    return found


def _kind(before: str) -> str:
    """The nearest words count first, since another column may stand on the same line."""
    nearest = re.split(r"\d|:(?=.*\w)", before[-60:])[-1]
    return labels.kind_of(nearest, labels.DATES) or labels.kind_of(before[-40:], labels.DATES)


def _headings(above: str, count: int) -> list[str]:
    """The kinds of a row of dates, from the row of headings over it."""
    if re.search(r"\d", above):
        return [""] * count
    if count == 1:
        return [labels.kind_of(above, labels.DATES)]
    words, places = above.split(), {}
    for end in range(len(words), 0, -1):
        for kind, names in labels.DATES.items():
            if labels.mentions(" ".join(words[:end]), names):
                places[kind] = end
    if len(places) > count:
        places.pop("date", None)  # It was a part of "Due date", or the like.
    return sorted(places, key=places.__getitem__) if len(places) == count else [""] * count


def _readings(match: re.Match[str]) -> dict[str, datetime.date]:
    text = match[0]
    if era := re.match(r"令和 ?(\d+)", text):  # Its first year was 2019.
        text = f"{2018 + int(era[1])}{text[era.end() :]}"
    if not match["either"]:
        day = _parse(text, "YMD" if re.match(r"20\d\d", text) else "DMY")
        return {"DMY": day, "MDY": day} if day else {}
    first, second, _ = map(int, re.findall(r"\d+", text))
    # dateparser would swap an impossible month by itself, and so hide the evidence.
    orders = [order for order, month in (("DMY", second), ("MDY", first)) if month <= 12]
    orders = ["DMY"] if "." in text and "DMY" in orders else orders
    return {order: day for order in orders if (day := _parse(text.replace(" ", ""), order))}


@lru_cache(4096)
def _parse(text: str, order: str) -> datetime.date | None:
    import dateparser  # type: ignore[import-untyped]  # Here, since it is slow to import.

    settings = {"STRICT_PARSING": True, "DATE_ORDER": order, "PARSERS": ["absolute-time"]}
    languages = LANGUAGES if re.search(r"[^\W\d]", text) else ["en"]
    moment = dateparser.parse(re.sub(r"(?<=\d)[o°]", "", text), None, languages, settings=settings)
    return moment.date() if moment and 1990 < moment.year < 2100 else None


def _order(found: list[Dated], text: str, currency: str) -> str:
    """ "DMY" or "MDY", by the strongest evidence that there is; empty if it is divided."""

    def days_to_pay(order: str) -> list[int]:
        issued = [
            d.readings[order] for d in found if d.kind in ("issued", "date") and order in d.readings
        ]
        due = [d.readings[order] for d in found if d.kind == "due" and order in d.readings]
        return [(last - first).days for first in issued[:1] for last in due[:1]]

    stated = {"DMY": r"\bdd[/.-]mm\b", "MDY": r"(?<![/.-])\bmm[/.-]dd\b"}
    terms = {
        int(a or b) for a, b in re.findall(r"(?i)\bnet (\d{1,3})\b(?![.,]\d)|(\d{1,3}) days", text)
    }
    place = {"MDY"} if US_ADDRESS.search(text) else set()
    if currency not in MONTH_FIRST_IS_SEEN or labels.mentions(text, "vat, iva, tva, mwst, btw"):
        place.add("DMY")
    for evidence in [
        {order for order, shape in stated.items() if re.search(shape, text, re.IGNORECASE)},
        {order for each in found if len(each.readings) == 1 for order in each.readings},
        {order for order in stated if any(days >= 0 for days in days_to_pay(order))},
        {order for order in stated if terms.intersection(days_to_pay(order))},
        place,
    ]:
        if len(evidence) == 1:
            return evidence.pop()
    return ""
