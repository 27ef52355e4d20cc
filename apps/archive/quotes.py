"""Six tradesmen's quotes for a job, with the term that matters deep in the small print."""

from typing import NamedTuple

from apps.archive.desk import Desk, words


class Quote(NamedTuple):
    text: str
    price: int
    years: int  # Of the guarantee.


def quotes_for(job: str) -> dict[str, Quote]:
    """Return each firm's quote. With a prompt, any three overflow 8,192 tokens."""
    book, desk = words("quotes"), Desk(len(job))
    facts, small_print = book["jobs"][job], book["small_print"]["terms"]
    half = book[facts["half"]]
    offers = desk.shuffled(half["offer"])
    asides = desk.shuffled([*half["aside"], "", "", "", ""])
    quotes = {}
    for firm, (price, years) in facts["firms"].items():
        terms = desk.some(small_print, len(small_print))
        for wording in filter(None, [offers.pop(), asides.pop()]):
            term = wording.format(price=price, years=years)
            terms.insert(desk.number(2, len(terms) - 1), term)
        text = "\n".join([f"Quote from {firm}, for the {job}", *terms])
        quotes[firm] = Quote(text, price, years)
    return quotes
