"""Which currency a bill's signs stand for."""

import re

from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_precision, get_territory_currencies

SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "원": "KRW", "円": "JPY", "元": "CNY"}
SIGNS |= {"zł": "PLN", "Kč": "CZK", "₺": "TRY", "₫": "VND", "₪": "ILS", "฿": "THB", "Fr.": "CHF"}
SIGNS |= {"R$": "BRL", "US$": "USD", "CA$": "CAD", "C$": "CAD", "A$": "AUD", "AU$": "AUD"}
SIGNS |= {"NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "MX$": "MXN", "euros": "EUR", "Euro": "EUR"}
SIGNS |= {"TL": "TRY", "Ft": "HUF", "lei": "RON", "RM": "MYR", "Rp": "IDR", "₱": "PHP", "₽": "RUB"}
STATES = """A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI
    |S[CD]|T[NX]|UT|V[AT]|W[AIVY]""".replace("\n    ", "")
US_ADDRESS = rf"[A-Za-z],? (?:{STATES}),? \d{{5}}\b|\bUSA\b|United States"
# An American kind of company that also writes its dates as Americans do.
US_FIRM = r"(?s)\A(?=.*\b(?:Inc|LLC)\b)(?=.*\b[A-Z][a-z]+\.? \d\d?, 20\d\d)(?!.*\b(?:GST|VAT)\b)"
# For a sign that several currencies share, what a bill must show to be in each. "?" is any other.
SHARED = {
    "$": {
        "USD": US_ADDRESS,
        "CAD": r"Canada|\b(?:HST|QST|TVQ|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b",
        "AUD": r"Australia|\bABN\b|\b(?:NSW|VIC|QLD) \d{4}\b",
        "NZD": r"New Zealand|\.co\.nz\b",
        "SGD": r"Singapore",
        "?": r"Hong Kong|Taiwan|(?<!New )M[eé]xico|\b(?:IVA|RFC|pesos)\b",
    },
    "kr": {
        "SEK": r"(?i)Sverige|Sweden|att betala|bankgiro",
        "DKK": r"(?i)Danmark|Denmark|\bCVR\b",
        "NOK": r"(?i)Norge|Norway|\bMVA\b",
    },
    "¥": {"JPY": r"Japan|消費税|請求書|領収", "CNY": r"China|发票|合计"},
    "Rs": {"INR": r"(?i)India|GSTIN|\b[CSI]GST\b", "?": r"Pakistan|Sri Lanka|Nepal"},
}
ALSO_WORDS = {"ALL", "TOP", "CUP", "PEN", "GEL", "MOP", "BOB", "SOS", "MAD", "TRY", "AMD", "XXX"}
PLACES = get_global("territory_currencies")
CODES = {code for place in PLACES for code in get_territory_currencies(place)} - ALSO_WORDS
_NAMES = "|".join(map(re.escape, sorted([*SIGNS, *SHARED, *CODES], key=len, reverse=True)))
# 원 and 元 are also parts of words, so they count only after a number.
MARKS = re.compile(rf"(?<![A-Za-z])(?!(?<!\d)(?<!\d )[원元])({_NAMES})(?![^\W\d])(?:(?<=[rs])\.)?")


def currency_of(text: str, total_line: str) -> tuple[str, str]:
    """The ISO code of the total, and any doubt. A bill that names no currency gets neither."""
    named = {SIGNS.get(mark, mark) for mark in MARKS.findall(text)}
    beside = {SIGNS.get(mark, mark) for mark in MARKS.findall(total_line)} or named
    codes = beside - SHARED.keys()
    if not codes:
        words = text.lower().replace(".", "")  # "In U.S. dollars" says more than an address.
        for sign in beside:
            shown = {code for code, proof in SHARED[sign].items() if re.search(proof, text)}
            if sign == "$" and not shown and re.search(US_FIRM, text):
                shown = {"USD"}
            spelt = {c for c in SHARED[sign] if get_currency_name(c, locale="en").lower() in words}
            codes |= (named & SHARED[sign].keys()) or spelt - {"?"} or shown or {"?"}
    if len(codes) > 1 or "?" in codes:
        return "", f"The bill does not show which currency {' or '.join(sorted(beside))} is."
    code = "".join(codes)
    return code, "Its currency has three decimals." if get_currency_precision(code) == 3 else ""
