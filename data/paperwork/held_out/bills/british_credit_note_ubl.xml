<?xml version="1.0" encoding="UTF-8"?>
<CreditNote xmlns="urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2"
 xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<cbc:ID>7860</cbc:ID><cbc:IssueDate>2026-01-15</cbc:IssueDate>
<cbc:CreditNoteTypeCode>381</cbc:CreditNoteTypeCode>
<cbc:DocumentCurrencyCode>GBP</cbc:DocumentCurrencyCode>
<cac:AccountingSupplierParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Quarrendon Office Supplies Ltd</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingSupplierParty>
<cac:AccountingCustomerParty><cac:Party><cac:PartyLegalEntity>
 <cbc:RegistrationName>Wayne Manor</cbc:RegistrationName>
</cac:PartyLegalEntity></cac:Party></cac:AccountingCustomerParty>
<cac:TaxTotal><cbc:TaxAmount currencyID="GBP">242.58</cbc:TaxAmount></cac:TaxTotal>
<cac:LegalMonetaryTotal>
 <cbc:TaxExclusiveAmount currencyID="GBP">1212.89</cbc:TaxExclusiveAmount>
 <cbc:TaxInclusiveAmount currencyID="GBP">1455.47</cbc:TaxInclusiveAmount>
 <cbc:PrepaidAmount currencyID="GBP">0.00</cbc:PrepaidAmount>
 <cbc:PayableAmount currencyID="GBP">1455.47</cbc:PayableAmount>
</cac:LegalMonetaryTotal></CreditNote>
