"""A bill's lines, and every amount and date that is printed on them."""

import datetime
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from price_parser import Price

from . import currencies
from .labels import mentions

# These patterns only cut out what may be an amount or a date. A library reads it.
NUMBER = re.compile(
    r"(?<![\d/#])(?<!\d[.,:-])"
    r"(?:\d{1,2}(?:,\d\d)+,\d{3}|\d{1,3}([ .,'’])\d{3}(?:\1\d{3})*|\d{1,9})(?P<cents>[.,]\d\d?)?"
    r"(?!\d|/\d|[.,:-]\d| ?%)"
)
RATE = re.compile(r"(?<![\d.,])(\d{1,2}(?:[.,]\d{1,3})?) ?%")
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th|er)?", r"[^\W\d]{3,12}\.?"
DATE = re.compile(
    r"(?<![\d/])(?<!\d[.,-])(?=("
    r"20\d\d ?[년年] ?\d\d? ?[월月] ?\d\d? ?[일日]|20\d\d[-/.] ?\d\d?[-/.] ?\d\d?"
    r"|\d\d?([-/.]) ?\d\d?\2 ?(?:20)?\d\d"
    rf"|{_DAY}\.?[ /-]?(?:de |of )?{_MONTH},?[ /-]?(?:del? )?20\d\d|\d\d?[ -]{_MONTH}[ -]\d\d$"
    rf"|\d\d?-{_MONTH}-\d\d|\b{_MONTH} ?{_DAY} ?,? ?20\d\d"
    r")(?!\d|[.,/-]\d))",
    re.IGNORECASE,
)
LANGUAGES = "en de fr es it nl pt pl sv da nb fi cs ro hu tr el ru uk id ko ja zh".split()  # noqa: SIM905


class Line(NamedTuple):
    page: int
    text: str

    @property
    def quote(self) -> str:
        return f"page {self.page}: {self.text}"


class Amount(NamedTuple):
    printed: str
    value: Decimal  # Without its sign.
    is_negative: bool
    label: str
    line: Line


class Date(NamedTuple):
    printed: str
    days: dict[str, datetime.date]  # What it means in each order that is possible: DMY, MDY.
    label: str
    line: Line


class Paper:
    def __init__(self, pages: list[str]) -> None:
        self.lines = [
            Line(number, " ".join(unicodedata.normalize("NFKC", text).split()).strip("| "))
            for number, page in enumerate(pages, start=1)
            for text in page.splitlines()
            if text.strip("| ")
        ]
        self.text = "\n".join(line.text for line in self.lines)
        self.rates = list(dict.fromkeys(RATE.findall(self.text)))
        self.dates: list[Date] = []
        self.amounts: list[Amount] = []
        has_cents = bool(re.search(r"\d[.,]\d\d(?![\d.,])", self.text))
        heading = ""  # The last line that had only words.
        for line in self.lines:
            dates = list(_dates(line, heading))
            amounts = list(_amounts(line, heading, dates, has_cents))
            self.dates += dates
            self.amounts += amounts
            if not (dates or amounts):
                heading = line.text
            elif re.search(r"[^\W\d]{4}", line.text):  # A row of bare numbers keeps its heading.
                heading = ""
        self.values = {amount.value for amount in self.amounts}


def value_of(printed: str) -> Decimal | None:
    return Price.fromstring(printed.replace("’", "'")).amount


@lru_cache(4096)
def days_of(printed: str) -> dict[str, datetime.date]:
    """The day that a printed date means, with the day first (DMY) and with the month first."""
    import dateparser  # type: ignore[import-untyped]  # Here, since it is slow to import.

    orders = dict.fromkeys(["DMY", "MDY"], "YMD" if re.match(r"20\d\d", printed) else "DMY")
    if numbers := re.match(r"(\d\d?)([-/.]) ?(\d\d?)\2", printed):
        # dateparser would swap an impossible month by itself, and so hide the evidence.
        months = {"DMY": int(numbers[3]), "MDY": int(numbers[1])}
        orders = {order: order for order, month in months.items() if month <= 12}
        if numbers[2] == "." and "DMY" in orders:
            orders = {"DMY": "DMY"}
    languages = LANGUAGES if re.search(r"[^\W\d]", printed) else ["en"]
    days = {}
    for name, order in orders.items():
        settings = {"STRICT_PARSING": True, "DATE_ORDER": order, "PARSERS": ["absolute-time"]}
        moment = dateparser.parse(printed, languages=languages, settings=settings)
        if moment and 1990 < moment.year < 2100:
            days[name] = moment.date()
    return days


def _dates(line: Line, heading: str) -> Iterator[Date]:
    end = 0
    for match in DATE.finditer(line.text):
        if match.start() >= end and (days := days_of(match[1])):
            label = line.text[end : match.start()]
            if not mentions(label, "issued", "date", "other_date", "title", "credit_note"):
                label = f"{heading}\n{label}"
            yield Date(match[1], days, label, line)
            end = match.end(1)


def _amounts(line: Line, heading: str, dates: list[Date], has_cents: bool) -> Iterator[Amount]:
    text = line.text
    for date in dates:
        text = text.replace(date.printed, " ")
    text = currencies.MARKS.sub("¤", text)
    label, end = heading, 0
    for match in NUMBER.finditer(text):
        before, after = text[end : match.start()], text[match.end() :]
        is_marked = before.rstrip(" -−").endswith("¤") or after.lstrip().startswith("¤")
        is_sum = not after and mentions(before, "tax" if "%" in before else "total")
        is_grouped = match[1] and match[1] != " " and not has_cents
        if not (match["cents"] or is_marked or is_sum or is_grouped) or before[-1:].isalpha():
            continue
        # With no words of its own, it shares the label before it or above it.
        if re.search(r"[^\W\d] ?[^\W\d]", before):
            # A label may also go on from the line above, in small letters.
            label = f"{heading} {before}" if not end and before[0].islower() else before
        elif "|" in before + after and heading.count("|") >= text.count("|") > 1:
            label = heading.split("|")[-1 - after.count("|")]
        minus = re.search(r"(?:[-−▲(]¤? ?|¤ ?[-−] ?)$", before.replace(" - ", " "))
        is_negative = bool(minus or re.match(r"-(?!\w)| ?¤? ?CR\b", after))
        # In "2 100,00" the 2 may be a quantity.
        for printed in dict.fromkeys([match[0], match[0].split(" ", 1)[-1]]):
            if not re.match(r"0\d", printed):
                yield Amount(printed, value_of(printed) or Decimal(), is_negative, label, line)
        end = match.end()
