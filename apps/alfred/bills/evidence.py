"""What a bill's own labels and sums say its values are, and the doubts about any others."""

from decimal import Decimal
from typing import NamedTuple

from helpers.documents import UNREAD

from . import amounts, currencies, dates, labels, suppliers
from .lines import Line, lines_of

AMOUNTS = ["net", "tax", "total"]
FIELDS = ["supplier", "date", *AMOUNTS, "currency"]
TITLE_LENGTH = 30  # In a longer line, a word such as "refund" is likely to be small print.


class Reading(NamedTuple):
    values: dict[str, str]
    quotes: dict[str, str]
    doubts: list[str]


def read(pages: list[str], supplier: str, date: str, tax: str, total: str) -> Reading:
    """The bill's values, given what the model copied out, which the bill's labels may overrule."""
    lines = lines_of(pages)
    text = "\n".join(line.text for line in lines)
    sums = amounts.sums_of(lines, amounts.value_of(total), amounts.value_of(tax))
    currency, currency_doubt = currencies.currency_of(
        text, sums.total.line.text if sums.total else ""
    )
    issued = dates.date_of_issue(lines, currency, date)
    seller = suppliers.supplier_of(lines, supplier)
    values = dict.fromkeys(FIELDS, "") | {"supplier": seller.name}
    values |= {"date": issued.date, "currency": currency}
    quotes = dict.fromkeys(FIELDS, "") | {"supplier": seller.quote, "date": issued.quote}
    doubts = [seller.doubt, issued.doubt, sums.doubt, currency_doubt]
    is_credit = _is_titled(lines, labels.REFUND) or _is_titled(lines, labels.CREDIT_NOTE, 80)
    if sums.total:
        is_credit |= sums.total.negative
        figures = (sums.total.value - sums.tax, sums.tax, sums.total.value)
        for field, figure in zip(AMOUNTS, figures, strict=True):
            values[field] = f"{-figure if is_credit else figure:.2f}"
        quotes |= {"net": sums.net_quote, "total": sums.total.line.quote}
        quotes["tax"] = "; ".join(dict.fromkeys(each.line.quote for each in sums.taxes))
        marked = [
            line for line in [sums.total.line, *lines] if currencies.marks().search(line.text)
        ]
        quotes["currency"] = marked[0].quote if currency else ""
    if is_credit:
        doubts.append("It looks like a credit note or a refund, and not an expense.")
    if _is_titled(lines[:8], labels.NO_BILL):
        doubts.append("It looks like an estimate, and not a bill.")
    if UNREAD in text:
        doubts.append("A part of it could not be read.")
    return Reading(values, quotes, [*filter(None, doubts)])


def check(pages: list[str], values: dict[str, str]) -> Reading:
    """Anybody's values, with a doubt for each that is not what the bill says."""
    found = read(pages, values["supplier"], values["date"], values["tax"], values["total"])
    quotes, doubts = dict(found.quotes), list(found.doubts)
    for field in FIELDS:
        if found.values[field] and values[field] != found.values[field]:
            doubts.append(
                f"The bill gives the {field} as {found.values[field]}, not {values[field]}."
            )
            quotes[field] = ""
    if all(values[field] for field in AMOUNTS):
        net, tax, total = (Decimal(values[field]) for field in AMOUNTS)
        if net + tax != total:
            doubts.append(f"The sum {net} + {tax} is not {total}.")
    return Reading(values, quotes, doubts)


def _is_titled(lines: list[Line], words: str, longest: int = TITLE_LENGTH) -> bool:
    return any(
        len(line.text) <= longest and labels.mentions(line.text, words)
        for line in lines
        if not labels.mentions(line.text, "no refund, non refund*, policy, 불가, 不可")
    )
