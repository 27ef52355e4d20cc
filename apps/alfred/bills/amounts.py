"""Do the bill's own sums bear out the model's taxes and total?"""

from decimal import Decimal
from itertools import combinations, product
from typing import Any

from .currencies import currency_of
from .labels import mentions
from .paper import NUMBER, RATE, Amount, Paper

NO_TAX = ("discount", "charge", "payment", "rounding", "deduction")


def total_fault(paper: Paper, total: Decimal, tax: Decimal) -> str:
    totals = {amount.value: amount for amount in totals_of(paper)}
    if all(_is_aside(amount) for amount in paper.amounts if amount.value == total):
        return f"{total} is only mentioned, and is not what this bill charges."
    # A bill may give its total again in a second currency.
    money = {value: currency_of(paper.text, each.line.text)[0] for value, each in totals.items()}
    own = next(filter(None, money.values()), "")
    if money.get(total) not in (None, "", own):
        return f"{total} is in {money[total]}, but the bill's first total is in {own}."
    totals = {value: each for value, each in totals.items() if money[value] in ("", own)}
    last_place = {amount.value: place for place, amount in enumerate(paper.amounts)}
    debts, discounts = _called(paper, "earlier_debt"), _called(paper, "discount")
    extras = debts | _called(paper, "rounding")
    for paid in sorted(_called(paper, "payment") - {total}):
        if total + paid in totals and not debts:
            return f"{total} is what is left to pay. The total before payments is {total + paid}."
    for debt in sorted(debts):
        if total - debt in paper.values and total - debt != debt:
            return f"{total} includes {debt} from an earlier bill. Give this bill's own total."
    for value, other in totals.items():
        is_later = last_place[value] > last_place[total]
        is_larger = value > total and value - total not in extras and (is_later or not discounts)
        if is_larger or (is_later and total - value in discounts):
            return f"The total may be {other.printed}: the bill says {other.line.text!r}."
    if not tax and total not in totals and (totals or total != max(paper.values)):
        return f"The bill does not call {total} its total."
    return ""


def tax_fault(paper: Paper, total: Decimal, taxes: list[Decimal]) -> str:
    tax = sum(taxes, Decimal())
    likely = possible_taxes(paper, total)
    # Two taxes may be given as their sum. Two unequal amounts on one line are a net and its tax.
    pairs = combinations(likely[:20], 2)
    allowed = {a.value + b.value for a, b in pairs if a.line != b.line or a.value == b.value}
    for each in taxes:
        if each not in allowed | {amount.value for amount in likely}:
            others = " or ".join(list(dict.fromkeys(amount.printed for amount in likely))[:4])
            return f"{each} is not a tax. The bill shows {others or 'no amount'} as tax."
    # Among many amounts, some roundabout sum always fits. A tax that leaves a printed net is surer.
    fitting = {each for each in allowed | {a.value for a in likely} if total - each in paper.values}
    is_beaten = total - tax not in paper.values and any(each > tax for each in fitting)
    if taxes and not is_beaten and _sums_agree(paper, total, taxes):
        return ""
    if missed := [amount for amount in likely if amount.value not in taxes]:
        lines = " and ".join(dict.fromkeys(repr(amount.line.text) for amount in missed[:3]))
        return f"A tax may be missing: the bill says {lines}."
    if taxes:
        return f"The sums do not agree: {total} less a tax of {tax} is not the bill's net."
    for line in paper.lines:
        if any(fractions(RATE.findall(line.text))) and mentions(line.text, "tax"):
            return f"The bill says {line.text!r}, but no tax was given."
    return ""


def sums_on(paper: Paper) -> dict[str, dict[str, Any]]:
    """Each printed net, tax and total that add up and pass the checks, by a line that shows it."""
    sums: dict[tuple[Decimal, Decimal], tuple[str, dict[str, Any]]] = {}
    for total in list({each.value: each for each in totals_of(paper)}.values())[-20:]:
        likely = possible_taxes(paper, total.value)[-10:]
        for some in (some for count in (1, 2, 3) for some in combinations(likely, count)):
            values = [each.value for each in some]
            tax = sum(values, Decimal())
            net = next((a.printed for a in paper.amounts if a.value == total.value - tax), "")
            if (
                not net
                or tax_fault(paper, total.value, values)
                or total_fault(paper, total.value, tax)
            ):
                continue
            taxes = [each.printed for each in some]
            line = f"{total.printed} = {net} + tax {' + '.join(taxes)}"
            reading = {"net": net, "taxes": taxes, "total": total.printed}
            sums.setdefault((total.value, tax), (line, reading))
    return dict(sums.values())


def prepaid(paper: Paper, total: Decimal) -> Decimal:
    """The most that the bill takes off its total for earlier payments, leaving a printed rest."""
    paid = sorted(each for each in _called(paper, "payment") if each < total)[:8]
    sums = (sum(some, Decimal()) for count in (1, 2, 3) for some in combinations(paid, count))
    due = {amount.value for amount in totals_of(paper)}
    return max((each for each in sums if each < total and total - each in due), default=Decimal())


def totals_of(paper: Paper) -> list[Amount]:
    named = [each for each in paper.amounts if mentions(each.label, "total")]
    others = ("part", "earlier_debt", "cash")
    return [each for each in named if not (mentions(each.label, *others) or _is_aside(each))]


def possible_taxes(paper: Paper, total: Decimal) -> list[Amount]:
    return [amount for amount in paper.amounts if _may_be_tax(paper, amount, total)]


def tax_rates(paper: Paper) -> list[Decimal]:
    lines = [line.text for line in paper.lines if "%" in line.text and mentions(line.text, "tax")]
    return fractions(RATE.findall(" ".join(lines)))


def fractions(rates: list[str]) -> list[Decimal]:
    return [Decimal(rate.replace(",", ".")) / 100 for rate in rates[:12]]


def is_share(part: Decimal, rate: Decimal, whole: Decimal) -> bool:
    """Is `part` that rate of `whole`, but for rounding to cents, or to units if it has no cents?"""
    return abs(whole * rate - part) <= Decimal("0.02" if part.as_tuple().exponent else "1")


def _sums_agree(paper: Paper, total: Decimal, taxes: list[Decimal]) -> bool:
    """The net that is left is printed, or follows from the rates, or from the other charges."""
    values, tax = paper.values, sum(taxes, Decimal())
    nets = {total - tax + sign * r for r in _called(paper, "rounding") for sign in (1, -1)}
    nets.add(total - tax)
    if nets & values:
        return True
    for rates in product(filter(None, fractions(paper.rates)), repeat=len(taxes)):
        # Each tax is on its own part of the net, as where food and wine have different rates.
        others = sum(each / rate for each, rate in zip(taxes[1:], rates[1:], strict=True))
        if any(abs(net - others - taxes[0] / rates[0]) * min(rates) < 0.015 for net in nets):
            return True
    changes = [*_called(paper, "charge"), *(-off for off in _called(paper, "discount"))]
    subsets = (subset for size in (1, 2, 3) for subset in combinations(changes[:12], size))
    lesser = values - {total}
    return any(net - sum(subset) in lesser for subset in subsets for net in nets)


def _may_be_tax(paper: Paper, amount: Amount, total: Decimal) -> bool:
    """It is called a tax and leaves a printed net or ends its line, or it is a stated rate."""
    value, line = amount.value, amount.line.text
    is_named = mentions(amount.label, "tax")
    is_other = mentions(amount.label, *NO_TAX) and not (is_named and "%" in line)
    if is_other or not 0 < value < total / 3:
        return False
    fits = total - value in paper.values or not NUMBER.search(line.rpartition(amount.printed)[2])
    if is_named and not mentions(amount.label, "part", "price") and fits:
        return True
    if any(is_share(value, rate, total - value) for rate in tax_rates(paper)):
        return True
    rates = fractions(paper.rates if is_named else RATE.findall(line))
    return any(is_share(value, r, base) for r in rates for base in [total - value, *paper.values])


def _is_aside(amount: Amount) -> bool:
    """A forecast, a limit in the terms, or what the total would be with a tip of some percent."""
    line = amount.line.text
    return mentions(amount.label, "aside") or (mentions(line, "tip") and "%" in line)


def _called(paper: Paper, *kinds: str) -> set[Decimal]:
    return {each.value for each in paper.amounts if mentions(each.label, *kinds)} - {Decimal()}
