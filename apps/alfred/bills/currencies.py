"""A bill's currency, from its signs and, where a sign is shared, from where the bill is from."""

import re
from functools import cache

from babel.numbers import get_currency_precision, get_territory_currencies

from . import labels

SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "원": "KRW", "円": "JPY", "元": "CNY"}
SIGNS |= {"zł": "PLN", "Kč": "CZK", "₺": "TRY", "₫": "VND", "₪": "ILS", "฿": "THB", "Fr.": "CHF"}
SIGNS |= {"R$": "BRL", "US$": "USD", "CA$": "CAD", "C$": "CAD", "A$": "AUD", "AU$": "AUD"}
SIGNS |= {"NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "MX$": "MXN", "euros": "EUR", "Euro": "EUR"}
# For each shared sign, the words that point to each currency. "" is one that I cannot name.
SHARED = {
    "$": {
        "CAD": "canada, hst, qst, tvq, ontario, quebec, toronto, vancouver",
        "AUD": "australia, abn, nsw",
        "NZD": "new zealand",
        "SGD": "singapore",
        "MXN": "mexico, rfc",
        "": "gst, iva, hong kong, taiwan, pesos",
    },
    "kr": {
        "SEK": "sverige, sweden, att betala, bankgiro, forfallodatum, summa, ab, kvitto, varav",
        "DKK": "danmark, denmark, cvr, i alt, aps",
        "NOK": "norge, norway, mva",
    },
    "¥": {"JPY": "japan, 消費税, 請求書, 領収, 合計", "CNY": "china, 发票, 合计"},
    "Rs": {"PKR": "pakistan", "LKR": "sri lanka", "NPR": "nepal"},
}
USUAL = {"$": "USD", "Rs": "INR"}


@cache
def marks() -> re.Pattern[str]:
    """Any currency's sign or code."""
    from babel.core import get_global

    codes = {
        code
        for place in get_global("territory_currencies")
        for code in get_territory_currencies(place)
    }
    codes -= {
        "ALL",
        "TOP",
        "CUP",
        "PEN",
        "GEL",
        "MOP",
        "BOB",
        "SOS",
        "MAD",
        "TRY",
        "AMD",
        "XXX",
    }  # Words too.
    names = sorted([*SIGNS, *SHARED, *codes], key=len, reverse=True)
    # 원 and 元 are also parts of words, so they count only after a number, or in brackets.
    each = [rf"(?:(?<=[\d(])|(?<=\d )){n}" if n in "원元" else re.escape(n) for n in names]
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(each)})(?![a-zA-Zà-ž])")


def currency_of(text: str, total_line: str) -> tuple[str, str]:
    """Its ISO code, and any doubt. A bill that names no currency gets none, and no doubt."""
    named = {SIGNS.get(mark, mark) for mark in marks().findall(text)}
    beside = {SIGNS.get(mark, mark) for mark in marks().findall(total_line)} or named
    codes = beside - SHARED.keys()
    for sign in beside & SHARED.keys() if not codes else ():
        hinted = [code for code, words in SHARED[sign].items() if labels.mentions(text, words)]
        stated = {code for code in named if code in (*SHARED[sign], USUAL.get(sign))}
        codes |= stated or set(filter(None, hinted)) or {"" if hinted else USUAL.get(sign, "")}
    if not codes:
        return "", ""
    if len(codes) > 1 or "" in codes:
        return "", "I cannot tell which currency it is in."
    (code,) = codes
    return code, "Its currency has three decimals." if get_currency_precision(code) == 3 else ""
