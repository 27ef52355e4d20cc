"""Work out one bill: its sums, its truth and the words and figures to print."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal, get_currency_precision

WORDS = (
    *("bill", "receipt", "credit", "number", "issued", "due", "delivered", "customer", "item"),
    *("quantity", "price", "amount", "subtotal", "discount", "shipping", "net", "total"),
    *("paid", "included", "page"),
)
Pair = tuple[str, str]


@dataclass
class Bill:
    """Everything that a layout prints, already in the country's own forms."""

    locale: str
    title: str
    firm: list[str]
    customer: list[str]
    facts: list[Pair]
    items: list[list[str]]
    sums: list[Pair]
    total: Pair
    included: list[Pair]
    terms: str
    words: dict[str, str]
    truth: dict[str, str]


def write_date(day: date, pattern: str, locale: str) -> str:
    """Format a date by a Babel pattern, in which {th} is an English ordinal."""
    ending = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    return format_date(day, pattern.replace("{th}", f"d'{ending}'"), locale)


def write_number(value: Decimal, pattern: str | None, locale: str) -> str:
    """Format a number by a Babel pattern, with the spaces and signs that every font has."""
    text = format_decimal(value, pattern, locale)
    return text.translate(str.maketrans("\u202f\xa0\u2212\u2019", "  -'"))


def compose(locale: str, spec: dict[str, Any], rng: random.Random) -> Bill:
    """Invent the quantities, prices and dates for one entry of places.toml."""
    words = spec["words"]
    digits = get_currency_precision(spec["currency"])
    receipt, credit = spec["layout"] == "till", spec.get("credit", False)
    inclusive = spec.get("inclusive", False)
    sign = -1 if spec.get("minus") else 1

    def rounded(value: Decimal) -> Decimal:
        return value.quantize(Decimal(10) ** -digits, ROUND_HALF_UP)

    def money(value: Decimal) -> str:
        return write_number(sign * value, spec["money"], locale)

    def figure(value: Decimal) -> str:
        pattern = "#,##,##0" if locale == "en_IN" else "#,##0"
        return write_number(sign * value, pattern + (".00" if digits else ""), locale)

    items, lines = [], []
    for entry in spec["items"].split("|"):
        name, usual, *own_rate = entry.split(":")
        step = Decimal(rng.choice(["0.05", "0.5", "1"]) if digits else 100)
        price = round(int(usual) * Decimal(rng.randint(90, 115)) / 100 / step) * step
        count = 1 if int(usual) > (300 if digits else 100_000) else rng.randint(1, 4)
        items.append([name, str(count), figure(price), figure(price * count)])
        lines.append((price * count, own_rate[0] if own_rate else None))

    goods = sum((amount for amount, _ in lines), Decimal(0))
    discount = rounded(goods * spec.get("discount", 0) / 100)
    shipping = Decimal(spec.get("shipping", 0))
    extra = (0 if locale == "en_US" else shipping) - discount
    taxes = []
    for name, standard in spec.get("taxes", {}).items():
        bases = {Decimal(str(standard)): extra}
        for amount, own in lines:
            rate = Decimal(own or str(standard))
            bases[rate] = bases.get(rate, Decimal(0)) + amount
        for rate, base in bases.items():
            charge = rounded(base * rate / (100 + rate if inclusive else 100))
            taxes.append((f"{name} {write_number(rate, None, locale)}%", charge))
    tax = sum((charge for _, charge in taxes), Decimal(0))
    net = goods - discount + shipping - (tax if inclusive else 0)

    sums = []
    if discount or shipping or (taxes and locale == "en_US"):
        sums.append((words["subtotal"], money(goods)))
    if discount:
        sums.append((f"{words['discount']} {spec['discount']}%", money(-discount)))
    if shipping:
        sums.append((words["shipping"], money(shipping)))
    if taxes and not inclusive:
        if locale not in ("en_US", "pt_BR"):
            sums.append((words["net"], money(net)))
        sums += [(label, money(charge)) for label, charge in taxes]
    included = [
        (label if locale == "ko_KR" else f"{words['included']} {label}", money(charge))
        for label, charge in (taxes if inclusive else [])
    ]
    if inclusive and locale == "ko_KR":
        included.insert(0, (words["net"], money(net)))

    while True:
        issued = date(2025, 1, 6) + timedelta(rng.randrange(540))
        days = {"issued": issued}
        if spec.get("delivered"):
            days["delivered"] = issued - timedelta(rng.randint(1, 8))
        if not (receipt or credit):
            days["due"] = issued + timedelta(rng.choice([14, 15, 21, 30]))
        # English alone does not say which way round a date is, so one day must pass 12.
        if not locale.startswith("en") or any(day.day > 12 for day in days.values()):
            break
    serial = rng.randint(104, 9800)
    numbers = [f"{issued.year}-{serial:04}", f"{serial}/{issued.year}", f"{serial + 40000}"]
    facts = [(words["number"], f"{serial:06}" if receipt else rng.choice(numbers))]
    facts += [(words[key], write_date(day, spec["date"], locale)) for key, day in days.items()]

    firm = spec["firm"].split("|")
    amounts = {"total": net + tax, "net": net, "tax": tax}
    return Bill(
        locale=locale,
        title=words["credit" if credit else "receipt" if receipt else "bill"],
        firm=firm,
        customer=rng.choice(spec["customers"]).split("|"),
        facts=facts,
        items=items,
        sums=sums,
        total=(words["total"], money(net + tax)),
        included=included,
        terms="" if credit else spec["terms"],
        words=words,
        truth={
            "supplier": firm[0],
            "date": issued.isoformat(),
            "currency": spec["currency"],
            **{key: f"{-value if credit else value:.2f}" for key, value in amounts.items()},
            "kind": "credit note" if credit else "bill",
            "language": locale[:2],
        },
    )
