<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<cbc:ID>6359</cbc:ID><cbc:IssueDate>2026-02-16</cbc:IssueDate>
<cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>
<cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
<cac:AccountingSupplierParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Keukenkast Online B.V.</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingSupplierParty>
<cac:AccountingCustomerParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Wayne Manor</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingCustomerParty>
<cac:TaxTotal><cbc:TaxAmount currencyID="EUR">185.36</cbc:TaxAmount></cac:TaxTotal>
<cac:LegalMonetaryTotal>
 <cbc:TaxExclusiveAmount currencyID="EUR">882.69</cbc:TaxExclusiveAmount>
 <cbc:TaxInclusiveAmount currencyID="EUR">1068.05</cbc:TaxInclusiveAmount>
 <cbc:PrepaidAmount currencyID="EUR">0.00</cbc:PrepaidAmount>
 <cbc:PayableAmount currencyID="EUR">1068.05</cbc:PayableAmount>
</cac:LegalMonetaryTotal></Invoice>
