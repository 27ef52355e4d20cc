<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<cbc:ID>9927</cbc:ID><cbc:IssueDate>2026-07-09</cbc:IssueDate>
<cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>
<cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
<cac:AccountingSupplierParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Cerrajería Valdemoral, S.L.</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingSupplierParty>
<cac:AccountingCustomerParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Wayne Manor</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingCustomerParty>
<cac:TaxTotal><cbc:TaxAmount currencyID="EUR">140.02</cbc:TaxAmount></cac:TaxTotal>
<cac:LegalMonetaryTotal>
 <cbc:TaxExclusiveAmount currencyID="EUR">666.74</cbc:TaxExclusiveAmount>
 <cbc:TaxInclusiveAmount currencyID="EUR">806.76</cbc:TaxInclusiveAmount>
 <cbc:PrepaidAmount currencyID="EUR">0.00</cbc:PrepaidAmount>
 <cbc:PayableAmount currencyID="EUR">806.76</cbc:PayableAmount>
</cac:LegalMonetaryTotal></Invoice>
