"""Is the model's date the date of issue, and can it be read only one way?"""

import re

from . import currencies
from .labels import mentions, pattern, plain
from .paper import Date, Paper, days_of


def find(paper: Paper, printed: str) -> Date | None:
    """Where the date stands. If it is there twice, the place that has the better label."""
    days = set(days_of(printed).values())
    places = [date for date in paper.dates if days & set(date.days.values())]
    places = [date for date in places if date.printed == printed] or places
    return max(places, key=lambda date: standing(paper, date), default=None)


def fault(paper: Paper, date: Date) -> str:
    if rank(paper, date) < 0:
        return f"{date.printed} is not the date of issue: the bill says {date.line.text!r}."
    own, _ = standing(paper, date)
    for other in paper.dates:
        _, rival = standing(paper, other)
        beats = rival > own or (rival == own and paper.dates.index(other) < paper.dates.index(date))
        if beats and not set(other.days.values()) & set(date.days.values()):
            return f"The date of issue may be {other.printed}, and not {date.printed}."
    return ""


def meanings(paper: Paper, date: Date, currency: str) -> list[str]:
    """The days that the date may mean: two, if nothing shows whether day or month comes first."""
    orders = {order for other in paper.dates if len(other.days) == 1 for order in other.days}
    if not orders:
        if re.search(currencies.US_ADDRESS, paper.text):
            orders.add("MDY")
        if currency not in ("", "USD", "CAD", "PHP") or mentions(paper.text, "day_first"):
            orders.add("DMY")
    days = [day for order, day in date.days.items() if order in orders] or date.days.values()
    return sorted({day.isoformat() for day in days})


def standing(paper: Paper, date: Date) -> tuple[int, int]:
    """The least and the most that a date's label may be worth.

    A word that we do not know may change what a label means, as in "Related invoice date".
    """
    known = rank(paper, date)
    label = plain(_label(paper, date).strip("|: ").rpartition("|")[2])
    others = pattern("issued", "date", "other_date", "title", "credit_note", "heading")
    is_qualified = known > 0 and re.search(r"[^\W\d]{4}", others.sub("", label))
    return (0, 1) if is_qualified else (known, known)


def rank(paper: Paper, date: Date) -> int:
    """2 if its label says "issued", 1 for a plain "date", 0 for none, and -1 for another date."""
    label = _label(paper, date)
    parts = re.split("/| und | and ", label)  # One day may be "Invoice date / Delivery date".
    if any(mentions(part, "issued") and not mentions(part, "other_date") for part in parts):
        return 2
    if mentions(label, "other_date"):
        return -1
    return 1 if mentions(label, "date", "title", "credit_note") else 0


def _label(paper: Paper, date: Date) -> str:
    heading, _, label = date.label.rpartition("\n")
    if heading.count("|") >= date.line.text.count("|") > 1:  # It is in a column of a table.
        return heading.split("|")[date.line.text.partition(date.printed)[0].count("|")]
    if heading and not re.search(r"\d", heading):
        # A row of dates stands under a row of labels, such as "Invoice date Due date".
        row = [other for other in paper.dates if other.line == date.line]
        kinds = pattern("issued", "other_date").findall(plain(heading))
        return kinds[row.index(date)] if len(kinds) == len(row) else "" if kinds else heading
    return re.split(r"\d{3}\W*(?=\w.*[^\W\d]{4})", label)[-1]  # Not another column's words.
