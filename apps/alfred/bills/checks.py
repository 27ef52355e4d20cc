"""The checks of one reading of a bill. They accept a value or say why not, and never pick one."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Any

from helpers.documents import UNREAD

from . import amounts, currencies, dates, suppliers
from .labels import mentions, pattern, plain
from .paper import DATE, Line, Paper, days_of, value_of

AMOUNTS = ["net", "tax", "total"]
FIELDS = ["supplier", "date", *AMOUNTS, "currency"]
SEVERAL = "The file seems to hold more than one bill. Save each as a file of its own."
NUMBERED = r"(?i)(\D{3,30}?)\s*(?:n[or°]?\.?|number|nummer)?[\s:#|]*([A-Z/-]*\d[\w/-]*)"
LATER_PAGE = r"(?im)\b(?:page|seite|pagina|blatt)\W*[2-9]\b|\b2 (?:of|von) \d|^[2-9] ?/ ?\d$"


@dataclass
class Verdict:
    values: dict[str, str] = field(default_factory=lambda: dict.fromkeys(FIELDS, ""))
    quotes: dict[str, str] = field(default_factory=dict)
    number: str = ""
    prepaid: str = ""  # The part of the total that was paid before, perhaps on a bill of its own.
    is_deposit: bool = False
    faults: dict[str, str] = field(default_factory=dict)  # By field. The model may mend these.
    doubts: list[str] = field(default_factory=list)  # Only a person can settle these.


def check(pages: list[str], reading: dict[str, Any]) -> Verdict:
    """`reading` has the fields of `questions.form_for`, with each value as it is printed."""
    paper, verdict = Paper(pages), Verdict()
    _check_supplier(paper, reading["supplier"], verdict)
    _check_amounts(paper, reading, verdict)
    total_line = verdict.quotes.get("total", "")
    currency, doubt = currencies.currency_of(paper.text, total_line)
    verdict.values["currency"] = currency
    if currency:
        marked = (line.quote for line in paper.lines if currencies.MARKS.search(line.text))
        is_beside = currencies.MARKS.search(total_line)
        verdict.quotes["currency"] = total_line if is_beside else next(marked)
    _check_date(paper, reading["date"], verdict)
    verdict.doubts += [doubt, SEVERAL if holds_several(paper) else ""]
    verdict.number = next(filter(None, map(_number_in, paper.lines)), "")
    title = title_of(paper)
    may_be_other = not title or mentions(paper.text, "no_bill")
    if mentions(title, "no_bill") or (reading["kind"] == "other" and may_be_other):
        verdict.doubts.append("It looks like an estimate, an order or a reminder, and not a bill.")
    if UNREAD in paper.text and not _stands_without_the_rest(paper, reading, verdict):
        verdict.doubts.append("A part of it could not be read.")
    verdict.faults = {name: fault for name, fault in verdict.faults.items() if fault}
    verdict.doubts = list(filter(None, verdict.doubts))
    return verdict


def as_reading(values: dict[str, str]) -> dict[str, Any]:
    """A row's values in the form of a reading, so that they can be checked in the same way."""
    kind = "credit note" if values["total"].startswith("-") else "invoice"
    return values | {"kind": kind, "tax_rate": "none", "taxes": [values["tax"]]}


def holds_several(paper: Paper) -> bool:
    """Has it two numbers with a total each, or two pages that would each pass for a whole bill?"""
    # An item's amount may stand in a column that is headed "Total".
    totals = {
        each.line: each.value
        for each in amounts.totals_of(paper)
        if mentions(each.line.text, "total") or not re.search(r"[^\W\d]{4}", each.line.text)
    }
    number, numbers, whole_pages = "", set(), set()
    for line in paper.lines:
        number = _number_in(line) or number
        if number and line in totals:
            numbers.add(number)
    for page, lines in groupby(paper.lines, key=lambda line: line.page):
        text = "\n".join(line.text for line in lines)
        sums = [value for line, value in totals.items() if line.page == page]
        days = [d.printed for d in paper.dates if d.line.page == page and dates.rank(paper, d) >= 0]
        if sums and days and not re.search(LATER_PAGE, text):
            whole_pages.add(next((n for n in numbers if n in text), (max(sums), days[0])))
    return len(numbers) > 1 or len(whole_pages) > 1


def _stands_without_the_rest(paper: Paper, reading: dict[str, Any], verdict: Verdict) -> bool:
    """Is each value so well shown that a logo or a stamp which we could not read may be passed?"""
    pages = [[line.text for line in lines] for _, lines in groupby(paper.lines, lambda x: x.page)]
    if any(not re.search(r"\w{4}", " ".join(page).replace(UNREAD, "")) for page in pages):
        return False
    marked = [line.text for line in paper.lines if UNREAD in line.text]
    date = dates.find(paper, reading["date"])
    return (
        all(verdict.quotes.get(name) for name in AMOUNTS)  # They are printed, and they add up.
        and UNREAD not in "".join(verdict.quotes.values())
        and not any(mentions(text, "total", "tax", "issued", "title") for text in marked)
        and bool(date and dates.standing(paper, date)[0] > 0)
        and suppliers.support(paper, verdict.values["supplier"]) > 1
    )


def _number_in(line: Line) -> str:
    """The bill's own number, if the line is like "Invoice 905" or "Rechnung Nr. R-12"."""
    match = re.match(NUMBERED, line.text)
    if not match or mentions(match[1], "reference", "total", "no_bill_number"):
        return ""
    dates_in = (date for date in DATE.finditer(line.text) if days_of(date[1]))
    if any(date.start() <= match.start(2) < date.end(1) for date in dates_in):
        return ""
    is_title = mentions(match[1], "title", "credit_note", "bill_number")
    return match[2] if is_title and len(match[1].split()) < 4 else ""


def _check_supplier(paper: Paper, name: str, verdict: Verdict) -> None:
    verdict.values["supplier"] = name
    if not (places := suppliers.find(paper, name)):
        verdict.faults["supplier"] = f"The supplier {name!r} is not on the bill."
        return
    place = next((place for place in places if place[0] == name), places[0])
    verdict.values["supplier"] = printed = " ".join(place[0].split())
    verdict.quotes["supplier"] = paper.lines[paper.text.count("\n", 0, place.start())].quote
    verdict.faults["supplier"] = suppliers.fault(paper, printed)


def _check_date(paper: Paper, printed: str, verdict: Verdict) -> None:
    if not (date := dates.find(paper, printed)):
        verdict.faults["date"] = f"The date {printed!r} is not on the bill."
        return
    days = dates.meanings(paper, date, verdict.values["currency"])
    verdict.values["date"] = printed if printed in days else days[0]
    verdict.quotes["date"], verdict.faults["date"] = date.line.quote, dates.fault(paper, date)
    if len(days) > 1:
        verdict.doubts.append(f"The date may be {' or '.join(days)}, and nothing says which.")


def _check_amounts(paper: Paper, reading: dict[str, Any], verdict: Verdict) -> None:
    last_with = {amount.value: amount for amount in paper.amounts}
    last_with |= {a.value: a for a in paper.amounts if mentions(a.label, "total", "tax")}
    total = value_of(reading["total"])
    if total is None or total not in last_with:
        verdict.faults["total"] = f"The total {reading['total']} is not on the bill."
        return
    taxes = list(filter(None, map(value_of, reading["taxes"])))
    tax = sum(taxes, Decimal())
    verdict.faults["taxes"] = amounts.tax_fault(paper, total, taxes)
    if not taxes and (worked_out := _unprinted_tax(paper, reading, total)):
        tax, verdict.faults["taxes"] = worked_out, ""
    verdict.faults["total"] = amounts.total_fault(paper, total, tax)
    verdict.prepaid = str(amounts.prepaid(paper, total) or "")

    on_its_line = (a for a in paper.amounts if a.value == total and a.line == last_with[total].line)
    is_negative = all(amount.is_negative for amount in on_its_line)
    is_credit = is_negative or mentions(title_of(paper), "credit_note")
    priced = {amount.line for amount in paper.amounts}
    # A heading, perhaps beside another column's words. Small print about refunds is longer.
    hints = [line.text for line in paper.lines if line not in priced and len(line.text) < 50]
    hints = [t for t in hints if mentions(t, "credit_note") and not mentions(t, "refund_terms")]
    may_be_credit = any(len(text) < 30 for text in hints)
    # Any two of the model, a minus sign and the bill's own words settle it.
    is_said = reading["kind"] == "credit note" or (is_negative and bool(hints))
    if (is_credit or is_said or may_be_credit) and not (is_credit and is_said):
        verdict.doubts.append("It may be a credit note or a refund, and not an expense.")
    for name, value in {"net": total - tax, "tax": tax, "total": total}.items():
        signed = -value if is_credit or is_said else value
        verdict.values[name] = f"{signed:.2f}"
        parts = [last_with.get(part) for part in (taxes if name == "tax" else [value])]
        verdict.quotes[name] = "; ".join(part.line.quote for part in parts if part)


def _unprinted_tax(paper: Paper, reading: dict[str, Any], total: Decimal) -> Decimal | None:
    """The tax of a bill that prints its one rate, and its net or "including", but no amount."""
    rate, net = (value_of(reading[name]) or Decimal() for name in ("tax_rate", "net"))
    if not rate or amounts.fractions(paper.rates) != [rate / 100] or not amounts.tax_rates(paper):
        return None
    if net in paper.values and amounts.is_share(total - net, rate / 100, net):
        return total - net
    if any("%" in line.text and mentions(line.text, "including") for line in paper.lines):
        tax = (total * rate / (100 + rate)).quantize(total)
        taxed = [a.value for a in paper.amounts if "%" in a.line.text]
        return tax if set(taxed) <= {total, tax} else None
    return None


def title_of(paper: Paper) -> str:
    """The first words on the bill that say what kind of paper it is."""
    text = re.sub(r"\b(\w) (?=\w\b)", r"\1", paper.text)  # C R E D I T
    text = pattern("refund_terms").sub("", plain(text))
    if any(map(_number_in, paper.lines)):
        text = pattern("referred").sub("", text)
    titles = pattern("title", "credit_note", "no_bill").findall(text)
    return next((title for title in titles if title != "bill"), "")
