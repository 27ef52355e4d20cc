"""Electronic invoices: Factur-X, ZUGFeRD 1 and 2, and XRechnung, in CII or UBL."""

import datetime
from decimal import Decimal
from itertools import combinations
from typing import Any

from lxml import etree

from . import amounts, currencies, dates
from .checks import AMOUNTS, SEVERAL, Verdict, holds_several, title_of
from .labels import mentions, pattern, plain
from .paper import Paper

# Where each value is, below the root. The first path that has it counts.
_SUMS = "*/*/SpecifiedTradeSettlementHeaderMonetarySummation"
_SUMS_1 = "*/ApplicableSupplyChainTradeSettlement/SpecifiedTradeSettlementMonetarySummation"
CII = {
    "number": ["ExchangedDocument/ID", "HeaderExchangedDocument/ID"],
    "type": ["ExchangedDocument/TypeCode", "HeaderExchangedDocument/TypeCode"],
    "supplier": ["*/*/SellerTradeParty/Name"],
    "date": ["*/IssueDateTime/DateTimeString"],
    "currency": ["*/*/InvoiceCurrencyCode"],
    "net": [f"{_SUMS}/TaxBasisTotalAmount", f"{_SUMS_1}/TaxBasisTotalAmount"],
    "tax": [f"{_SUMS}/TaxTotalAmount", f"{_SUMS_1}/TaxTotalAmount"],
    "total": [f"{_SUMS}/GrandTotalAmount", f"{_SUMS_1}/GrandTotalAmount"],
    "rounding": [f"{_SUMS}/RoundingAmount"],
    "prepaid": [f"{_SUMS}/TotalPrepaidAmount", f"{_SUMS_1}/TotalPrepaidAmount"],
    "due": [f"{_SUMS}/DuePayableAmount", f"{_SUMS_1}/DuePayableAmount"],
}
_SELLER = "AccountingSupplierParty/Party"
UBL = {
    "number": ["ID"],
    "type": ["InvoiceTypeCode", "CreditNoteTypeCode"],
    "supplier": [f"{_SELLER}/PartyLegalEntity/RegistrationName", f"{_SELLER}/PartyName/Name"],
    "date": ["IssueDate"],
    "currency": ["DocumentCurrencyCode"],
    "net": ["LegalMonetaryTotal/TaxExclusiveAmount", "LegalMonetaryTotal/LineExtensionAmount"],
    "tax": ["TaxTotal/TaxAmount"],
    "total": ["LegalMonetaryTotal/TaxInclusiveAmount", "LegalMonetaryTotal/PayableAmount"],
    "rounding": ["LegalMonetaryTotal/PayableRoundingAmount"],
    "prepaid": ["LegalMonetaryTotal/PrepaidAmount"],
    "due": ["LegalMonetaryTotal/PayableAmount"],
}
PATHS = {"CrossIndustryInvoice": CII, "CrossIndustryDocument": CII}
PATHS |= {"Invoice": UBL, "CreditNote": UBL}
# The codes of UNTDID 1001. Any other, such as a pro forma or a self-billed one, is doubted.
CREDIT_NOTES = {"81", "83", "381", "396", "532"}
INVOICES = {"", "80", "82", "84", "326", "380", "383", "386", "387", "388", "393", "394", "395"}
INVOICES |= {"575", "623", "751", "780", "875", "876", "877"}
DEPOSITS = {"326", "386", "875", "876"}  # For a part of a job, which a final invoice may include.
CORRECTION = "384"  # Unless it is negative, it replaces an invoice that may be entered already.
LARGEST = 10**13


def invoice_in(xml: bytes) -> dict[str, str] | None:
    """The invoice's values as the XML writes them, or None if it is some other XML."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
    try:
        root = etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError:
        is_invoice = b"CrossIndustry" in xml or b":ubl:schema:" in xml
        return dict.fromkeys(UBL, "") if is_invoice else None
    if etree.QName(root).localname == "StandardBusinessDocument":  # Peppol's envelope.
        root = next(root.iterchildren("{*}Invoice", "{*}CreditNote"), root)
    kind = etree.QName(root).localname
    if kind not in PATHS:
        return None
    currency = _text(root, PATHS[kind]["currency"], "")
    invoice = {name: _text(root, paths, currency) for name, paths in PATHS[kind].items()}
    if kind == "CreditNote" and invoice["type"] in INVOICES:
        invoice["type"] = f"{invoice['type']} on a credit note" if invoice["type"] else "381"
    return invoice


def check(invoices: list[dict[str, str]], pages: list[str]) -> Verdict:
    """The first invoice's values, with a doubt wherever the printed pages disagree."""
    invoice, verdict = invoices[0], Verdict(number=invoices[0]["number"])
    verdict.values |= {name: invoice[name] for name in ("supplier", "currency")}
    try:
        day = datetime.date.fromisoformat(invoice["date"].replace("-", "")[:8])
        net, tax, total = Decimal(invoice["net"]), Decimal(invoice["tax"] or 0), _total(invoice)
        rounding = Decimal(invoice.get("rounding") or 0)
        # The smallest profile gives what is left to pay, and not what was paid.
        due = Decimal(invoice.get("due") or total)
        prepaid = Decimal(invoice.get("prepaid") or 0) or total - due
        sign = -1 if total > 0 and invoice["type"] in CREDIT_NOTES else 1
        if max(map(abs, (total, tax, net, due, prepaid))) > LARGEST:  # "NaN" fails here too.
            raise ValueError
        for name, value in zip(AMOUNTS, (total - tax, tax, total), strict=True):
            verdict.values[name] = f"{(sign * value).quantize(Decimal('0.01')) + 0}"
    except (ValueError, ArithmeticError):
        verdict.doubts.append("Its XML is damaged, or lacks a date or an amount.")
        return verdict
    verdict.values["date"] = day.isoformat()
    verdict.prepaid = str(prepaid) if sign > 0 and prepaid > 0 else ""
    verdict.is_deposit = invoice["type"] in DEPOSITS
    verdict.quotes = {name: f"XML: {invoice[name]}" for name in verdict.values if invoice[name]}
    if len({(each["number"], each["total"]) for each in invoices}) > 1:
        verdict.doubts.append(SEVERAL)
    adds_up = net + tax + rounding == total == round(total, 2)
    if not (all(verdict.values.values()) and adds_up):
        verdict.doubts.append("Its XML lacks a value, or its sums do not agree to the cent.")
    is_refund = sign < 0 or (invoice["type"] == CORRECTION and total < 0)
    if invoice["type"] not in INVOICES and not is_refund:
        verdict.doubts.append(f"Its type, {invoice['type']}, is no plain invoice or credit note.")
    paper = Paper(pages)
    if paper.amounts:  # Otherwise there is no printed bill to compare it with.
        verdict.doubts += [
            f"Its XML gives the {name} as {verdict.values[name]}, but the page does not."
            for name in _not_printed(paper, verdict.values)
        ]
        if sign * total > 0 and mentions(title_of(paper), "credit_note"):
            verdict.doubts.append("Its XML is an invoice, but the page is a credit note.")
        if holds_several(paper):
            verdict.doubts.append(SEVERAL)
    return verdict


def _total(invoice: dict[str, str]) -> Decimal:
    """With any rounding, which EN 16931 adds to the total and older standards include in it."""
    total, rounding = Decimal(invoice["total"]), Decimal(invoice.get("rounding") or 0)
    is_included = total != Decimal(invoice["net"]) + Decimal(invoice["tax"] or 0)
    return total if is_included else total + rounding


def _not_printed(paper: Paper, values: dict[str, str]) -> list[str]:
    net, tax, total = (abs(Decimal(values[name])) for name in AMOUNTS)
    days = [date.days.values() for date in paper.dates if dates.rank(paper, date) >= 0]
    has_sum = bool(tax) and {net, tax} <= paper.values
    # A name may be set on several lines, or partly be a logo.
    name = pattern("legal_form").sub("", plain(values["supplier"]))
    is_printed = {
        "supplier": any(word in plain(paper.text) for word in name.split() if word[1:]),
        "date": not days or any(str(day) == values["date"] for each in days for day in each),
        "tax": _allows_tax(paper, total, tax),
        "total": total in paper.values and (has_sum or not amounts.total_fault(paper, total, tax)),
        "currency": currencies.currency_of(paper.text, "")[0] in ("", values["currency"]),
    }
    return [name for name in is_printed if not is_printed[name]]


def _allows_tax(paper: Paper, total: Decimal, tax: Decimal) -> bool:
    printed = [amount.value for amount in amounts.possible_taxes(paper, total)]
    if not tax:
        return not any(total - each in paper.values for each in printed)
    is_printed = tax in paper.values or total - tax in paper.values
    sums = {sum(taxes) for count in (2, 3) for taxes in combinations(printed[:20], count)}
    return is_printed or not printed or tax in sums


def _text(root: Any, paths: list[str], currency: str) -> str:
    """The first value at any of the paths. A tax may be given again in a second currency."""
    for path in paths:
        for element in root.iterfind("/".join(f"{{*}}{step}" for step in path.split("/"))):
            if not currency or element.get("currencyID", currency) == currency:
                return " ".join((element.text or "").split())
    return ""
