"""Four tradesmen's quotes for a job, with the price and the guarantee deep in the small print."""

from typing import NamedTuple

from apps.archive.desk import Desk, words


class Quote(NamedTuple):
    text: str
    price: int
    years: int  # Of the guarantee.


def quotes_for(job: str) -> dict[str, Quote]:
    """Return each firm's quote. With a prompt, the four overflow 8,192 tokens."""
    book, desk = words("quotes"), Desk(len(job))
    facts, small_print = book["jobs"][job], book["small_print"]["terms"]
    prices, guarantees = (desk.shuffled(book[facts["half"]][key]) for key in ("price", "guarantee"))
    quotes = {}
    for firm, (price, years) in facts["firms"].items():
        terms = desk.some(small_print, len(small_print))
        for term in (prices.pop().format(price=price), guarantees.pop().format(years=years)):
            terms.insert(desk.number(2, len(terms) - 1), term)
        quotes[firm] = Quote("\n".join([f"Quote from {firm}, for the {job}", *terms]), price, years)
    return quotes
