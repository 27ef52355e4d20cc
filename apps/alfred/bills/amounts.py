"""The amounts on a bill, what each is called, and which total the bill's own sums bear out."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, combinations, product
from typing import NamedTuple

from price_parser import Price

from . import currencies, dates, labels
from .lines import Line

# This only cuts out what may be an amount. price-parser reads it.
SHAPE = re.compile(
    r"(?<![\dA-Za-z/#])(?<!\d[.,:-])"
    r"(?:\d{1,2}(?:,\d\d)+,\d{3}|\d{1,3}([ .,'’])\d{3}(?:\1\d{3})*|\d{1,7})(?:[.,]\d\d?)?"
    r"(?![\d/]|[.,:-]\d)"
)
RATE = re.compile(r"(\d{1,2}(?:[.,]\d{1,3})?) ?%")
MINUS = re.compile(r"(?:^|\s)[-−▲△]\s*$|[-−▲△]$|\($")
MOST_TERMS = 6  # Of taxes, and of other charges, since every combination of them is tried.
ZERO = Decimal(0)


class Figure(NamedTuple):
    value: Decimal  # Without its sign.
    kind: str
    line: Line
    rates: tuple[Decimal, ...] = ()
    negative: bool = False
    has_decimals: bool = False


class Sums(NamedTuple):
    total: Figure | None
    taxes: tuple[Figure, ...] = ()
    net_quote: str = ""
    doubt: str = ""

    @property
    def tax(self) -> Decimal:
        return sum((each.value for each in self.taxes), ZERO)


def value_of(printed: str) -> Decimal | None:
    match = SHAPE.search(currencies.marks().sub(" ", RATE.sub(" ", printed)))
    return Price.fromstring(match[0].replace("’", "'")).amount if match else None


def sums_of(lines: list[Line], total: Decimal | None, tax: Decimal | None) -> Sums:
    """`total` and `tax` are suggestions. They count only where no known label says otherwise."""
    figures = _figures(lines)
    if not any(each.kind == "tax" for each in figures):
        figures = [
            each._replace(kind="tax")
            if not each.kind and each.rates and each.value == tax
            else each
            for each in figures
        ]
    places = [n for n, each in enumerate(figures) if each.kind in ("total", "sum") and each.value]
    if not places:  # As on a receipt that has only "Amount paid".
        fitting = [n for n, each in enumerate(figures) if each.kind in ("", "payment")]
        places = [n for n in fitting if figures[n].value == total][-1:]
    if not places:
        return Sums(None, doubt="I found no line that gives the total.")
    proved = [(n, sums) for n in places[-20:] if (sums := _prove(figures, n))]
    if not proved:
        last = next((n for n in places[::-1] if figures[n].value == total), places[-1])
        charged = tuple(each for each in figures if each.kind == "tax" and each.value)
        return Sums(
            figures[last], charged, doubt="The bill's other amounts do not add up to its total."
        )
    place, sums = proved[-1]
    others = [figures[n] for n in places if figures[n].value != figures[place].value]
    follows_payment = any(each.kind == "payment" for each in figures[place:])
    later = [each for each in others if each in figures[place:] and each.value != sums.tax]
    later = [each for each in later if each.value + sums.tax != figures[place].value]
    if (later and not follows_payment) or len(
        {s.total.value for _, s in proved if s.taxes and s.net_quote and s.total}
    ) > 1:
        return sums._replace(doubt="It has more than one total.")
    return sums


def _prove(figures: list[Figure], place: int) -> Sums | None:
    total = figures[place]

    def is_money(each: Figure) -> bool:
        return bool(each.has_decimals or each.kind or not total.has_decimals)

    money, before = [*filter(is_money, figures)], [*filter(is_money, figures[:place])]
    built = _built_up(before)
    charged = [each for each in money if each.kind == "tax" and 0 < each.value < total.value]
    if len(charged) > MOST_TERMS:
        return None
    for taxes in _subsets(charged):
        tax = sum(each.value for each in taxes)
        net = total.value - tax
        printed = [f for f in money if f.value == net and f.kind in ("net", "sum", "")]
        if tax < net and (printed or net in built or _is_at_rate(net, taxes, figures, total)):
            quote = min(printed, key=lambda each: not each.kind).line.quote if printed else ""
            return Sums(total, taxes, quote)
    if total.value not in built and (before or charged):
        return None
    if not charged:
        # An amount beside a percentage may be a tax whose name I do not know.
        unknown = any(each.rates and not each.kind and each.value for each in figures[place:])
        return None if unknown else Sums(total)
    # The prices include the tax. Each tax is then checked against its own rate.
    distinct = tuple(
        {(each.value, each.rates): each for each in charged if any(each.rates[:1])}.values()
    )
    # A tax at 25% is a fifth of what it is in, so its rounding counts five times.
    factors = [(100 + each.rates[0]) / each.rates[0] for each in distinct]
    taxed = sum(each.value * factor for each, factor in zip(distinct, factors, strict=True))
    fits = abs(taxed - total.value) <= sum(factors) * _rounding(total)
    says_so = len(charged) == 1 and labels.mentions(charged[0].line.text, labels.INCLUDING)
    return Sums(total, distinct or tuple(charged)) if (distinct and fits) or says_so else None


def _subsets(figures: list[Figure]) -> Iterator[tuple[Figure, ...]]:
    """The largest first. A bill may print a tax twice, or each tax and then their sum."""
    for size in range(len(figures), 0, -1):
        yield from combinations(figures, size)


def _built_up(before: list[Figure]) -> set[Decimal]:
    """What a subtotal, or the items, come to with any of the charges and discounts."""
    items = [each.value for each in before[::-1] if not each.kind]
    bases = {*accumulate(items), *(f.value for f in before if f.kind in ("net", "sum", "total"))}
    charges = [each.value for each in before if each.kind == "adjustment"][-MOST_TERMS:]
    changes = {sum(choice, ZERO) for choice in product(*((ZERO, c, -c) for c in charges))}
    return {base + change for base in bases for change in changes}


def _is_at_rate(
    net: Decimal, taxes: tuple[Figure, ...], figures: list[Figure], total: Figure
) -> bool:
    anywhere = [rate for each in figures for rate in each.rates]
    return all(
        any(
            abs(net * rate / 100 - each.value) <= _rounding(total)
            for rate in each.rates or anywhere
        )
        for each in taxes
    )


def _rounding(total: Figure) -> Decimal:
    return Decimal("0.011" if total.has_decimals else 1)


def _figures(lines: list[Line]) -> list[Figure]:
    figures, above = [], ""
    for line in lines:
        rates = tuple(Decimal(rate.replace(",", ".")) for rate in RATE.findall(line.text))
        text = currencies.marks().sub(" ", RATE.sub("%", dates.without_dates(line.text)))
        found = [*_labelled(text)]
        for label, matches in found:
            row = [Price.fromstring(match[0].replace("’", "'")).amount or ZERO for match in matches]
            last, is_bare = matches[-1], not re.search(r"[^\W\d]", text)
            negative = bool(
                MINUS.search(text[: last.start()].rstrip()) and not text.startswith("-")
            )
            negative |= bool(re.match(r"-(?!\S)| ?CR\b", text[last.end() :]))
            figure = Figure(
                row[-1], "", line, rates, negative, bool(re.search(r"[.,]\d\d?$", last[0]))
            )
            kind = _kind(above if is_bare and len(row) == 1 else label)
            is_table = len(row) >= 3 and row[-3] + row[-2] == row[-1] and row[-2] < row[-3]
            if is_table and (is_bare or kind in ("tax", "sum", "total")):  # Net, tax and gross.
                figures.append(figure._replace(value=row[-3], kind="net"))
                figures.append(figure._replace(value=row[-2], kind="tax"))
                figure = figure._replace(kind="net" if rates else "sum")
            elif len(row) == 2 and kind == "tax":  # The tax and what it is on, in either order.
                figure = figure._replace(value=min(row) if rates else row[-1], kind="tax")
            else:
                figure = figure._replace(kind=kind)
            if figure.kind != "ignored":
                figures.append(figure)
        above = "" if found else text
    return figures


def _labelled(text: str) -> Iterator[tuple[str, list[re.Match[str]]]]:
    """Each label on a line, with its amounts. An item's line has one label, whatever is in it."""
    label, start = "", 0
    run: list[re.Match[str]] = []
    for match in SHAPE.finditer(text):
        between, start = text[start : match.start()], match.end()
        if run and _kind(between) and (_kind(label) or _kind(between) != "net"):
            if _kind(label):
                yield label, run
            label, run = "", []
        label += f" {between}"
        run.append(match)
    if run:
        yield label, run


def _kind(label: str) -> str:
    label = " ".join(label.split())[-80:]
    kind = labels.kind_of(label, labels.AMOUNTS)
    if kind == "total" and labels.mentions(label, labels.TAXES) and not _is_gross(label):
        return "tax" if labels.mentions(label, "payable, due") else kind
    if kind == "tax" and _is_gross(label):
        return "total"
    if kind == "tax" and labels.mentions(label, f"{labels.NUMBER}, invoice") and "%" not in label:
        return "ignored"  # "VAT no.", or the title "Tax invoice".
    return kind


def _is_gross(label: str) -> bool:
    return labels.mentions(label, labels.INCLUDING) and labels.mentions(label, labels.TOTALS)
