"""The XML of an electronic invoice, in each syntax, with only its parties, date and sums."""

from xml.sax.saxutils import escape

CII = """<?xml version="1.0" encoding="UTF-8"?>
<rsm:{root} xmlns:rsm="{rsm}"
 xmlns:ram="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:{ram}"
 xmlns:udt="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:{udt}">
<rsm:{document}><ram:ID>{number}</ram:ID><ram:TypeCode>{code}</ram:TypeCode>
 <ram:IssueDateTime><udt:DateTimeString format="102">{digits}</udt:DateTimeString>
 </ram:IssueDateTime></rsm:{document}>
<rsm:{transaction}><ram:Applicable{level}TradeAgreement>
 <ram:SellerTradeParty><ram:Name>{supplier}</ram:Name></ram:SellerTradeParty>
 <ram:BuyerTradeParty><ram:Name>Wayne Manor</ram:Name></ram:BuyerTradeParty>
</ram:Applicable{level}TradeAgreement><ram:Applicable{level}TradeSettlement>
 <ram:InvoiceCurrencyCode>{currency}</ram:InvoiceCurrencyCode><ram:{sums}>
 <ram:TaxBasisTotalAmount>{net}</ram:TaxBasisTotalAmount>
 <ram:TaxTotalAmount currencyID="{currency}">{tax}</ram:TaxTotalAmount>
 <ram:GrandTotalAmount>{total}</ram:GrandTotalAmount>
 <ram:TotalPrepaidAmount>{paid}</ram:TotalPrepaidAmount>
 <ram:DuePayableAmount>{payable}</ram:DuePayableAmount>
</ram:{sums}></ram:Applicable{level}TradeSettlement></rsm:{transaction}></rsm:{root}>
"""
UBL = """<?xml version="1.0" encoding="UTF-8"?>
<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2"
 xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<cbc:ID>{number}</cbc:ID><cbc:IssueDate>{date}</cbc:IssueDate>
<cbc:{root}TypeCode>{code}</cbc:{root}TypeCode>
<cbc:DocumentCurrencyCode>{currency}</cbc:DocumentCurrencyCode>
<cac:AccountingSupplierParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>{supplier}</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingSupplierParty>
<cac:AccountingCustomerParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Wayne Manor</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingCustomerParty>
<cac:TaxTotal><cbc:TaxAmount currencyID="{currency}">{tax}</cbc:TaxAmount></cac:TaxTotal>
<cac:LegalMonetaryTotal>
 <cbc:TaxExclusiveAmount currencyID="{currency}">{net}</cbc:TaxExclusiveAmount>
 <cbc:TaxInclusiveAmount currencyID="{currency}">{total}</cbc:TaxInclusiveAmount>
 <cbc:PrepaidAmount currencyID="{currency}">{paid}</cbc:PrepaidAmount>
 <cbc:PayableAmount currencyID="{currency}">{payable}</cbc:PayableAmount>
</cac:LegalMonetaryTotal></{root}>
"""
CII_NAMES = {
    "factur-x": {
        "root": "CrossIndustryInvoice",
        "rsm": "urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100",
        "ram": "100",
        "udt": "100",
        "document": "ExchangedDocument",
        "transaction": "SupplyChainTradeTransaction",
        "level": "Header",
        "sums": "SpecifiedTradeSettlementHeaderMonetarySummation",
    },
    "zugferd-1": {
        "root": "CrossIndustryDocument",
        "rsm": "urn:ferd:CrossIndustryDocument:invoice:1p0",
        "ram": "12",
        "udt": "15",
        "document": "HeaderExchangedDocument",
        "transaction": "SpecifiedSupplyChainTradeTransaction",
        "level": "SupplyChain",
        "sums": "SpecifiedTradeSettlementMonetarySummation",
    },
}


def as_xml(syntax: str, values: dict[str, str]) -> bytes:
    """`values` are a row of the sheet, with the `number` and what is `paid` and `payable`."""
    is_credit = values["total"].startswith("-")
    fields = {name: escape(value.removeprefix("-")) for name, value in values.items()}
    fields |= {"code": "381" if is_credit else "380", "digits": values["date"].replace("-", "")}
    if syntax == "ubl":
        return UBL.format(root="CreditNote" if is_credit else "Invoice", **fields).encode()
    return CII.format(**CII_NAMES[syntax], **fields).encode()
