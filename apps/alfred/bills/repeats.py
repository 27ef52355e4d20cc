"""Money that two bills both state: a second copy, a corrected one, or a deposit."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import combinations

from .clerk import Entry
from .labels import plain

COPY = "It seems to be a copy of"
OTHER_VERSION = "It has the number, but not the amounts, of"
DEPOSIT = "It seems to be a deposit that is also in the total of"
MOST_DEPOSITS = 12  # Of one supplier's bills, only the latest are tried as a final one's deposits.


def doubt_repeats(entries: dict[str, Entry]) -> None:
    """Add a doubt to each entry whose money another one already counts."""
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    # Of two copies, the one that counts is the one that has no doubt.
    for name, entry in sorted(entries.items(), key=lambda item: bool(item[1]["doubts"])):
        if not (values := entry.get("values")):
            continue
        copies, versions = alike[values["date"], values["total"]], alike[identity(entry)]
        if original := next((each for each in copies if _is_same(entries[each], entry)), None):
            _doubt(entry, f"{COPY} {original}.")
        elif identity(entry) and versions:
            _doubt(entry, f"{OTHER_VERSION} {versions[0]}. Remove the one that was replaced.")
        copies.append(name)
        versions.append(name)
    by_supplier: dict[tuple[str, str], list[tuple[str, Entry]]] = defaultdict(list)
    for name, entry in entries.items():
        if entry.get("values") and not entry["doubts"]:
            by_supplier[_supplier(entry), entry["values"].get("currency", "")].append((name, entry))
    for bills in by_supplier.values():
        _doubt_deposits(bills)


def identity(entry: Entry) -> tuple[str, ...]:
    """What stays the same when a bill is corrected. Empty for a bill that has no number."""
    if not (entry.get("values") and entry.get("number")):
        return ()
    values = entry["values"]
    # Numbers may start again each year, and a printed one may be the customer's account.
    when = values["date"][:4] if entry.get("invoices") else values["date"]
    sign = "-" if values["total"].startswith("-") else "+"
    return plain(values["supplier"]), entry["number"], when, sign


def _doubt_deposits(bills: list[tuple[str, Entry]]) -> None:
    earlier: list[Entry] = []
    for name, entry in sorted(bills, key=lambda b: (b[1]["values"]["date"], _prepaid(b[1]))):
        for deposit in _deposits_of(entry, earlier[-MOST_DEPOSITS:]):
            _doubt(deposit, f"{DEPOSIT} {name}.")
            earlier.remove(deposit)
        earlier.append(entry)


def _deposits_of(final: Entry, earlier: list[Entry]) -> list[Entry]:
    """Earlier bills that add up to what `final` says was paid, or else those called deposits."""
    paid = _prepaid(final)
    possible = [each for each in reversed(earlier) if 0 < _total(each) <= paid]
    declared = [each for each in possible if each.get("is_deposit")]
    # A bill that is paid in full, as a subscription is, does not include last month's.
    for pool in (declared, possible if paid < _total(final) else []):
        for some in (some for count in (1, 2, 3, 4) for some in combinations(pool, count)):
            if sum(map(_total, some)) == paid:
                return list(some)
    return declared


def _is_same(first: Entry, second: Entry) -> bool:
    """Two bills with one date and total are one bill, unless their numbers or suppliers differ."""
    one, other = (re.sub(r"\D", "", entry.get("number", "")) for entry in (first, second))
    if one and other:  # A page may print only the end of the number that its XML has.
        return one.endswith(other) or other.endswith(one)
    return _supplier(first) == _supplier(second)


def _doubt(entry: Entry, doubt: str) -> None:
    if not entry.get("is_no_copy"):
        entry["doubts"] = [*entry["doubts"], doubt]


def _supplier(entry: Entry) -> str:
    return plain(entry["values"]["supplier"])[:5]


def _total(entry: Entry) -> Decimal:
    return Decimal(entry["values"]["total"])


def _prepaid(entry: Entry) -> Decimal:
    return Decimal(entry.get("prepaid") or 0)
