"""Bills that the clerk's checks were tuned on, each with what a faultless model copies from it.

" ¦ " stands for a new line, and " ¦¦ " for a new page.
"""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Bill:
    text: str
    supplier: str
    date: str
    total: str
    taxes: list = field(default_factory=list)
    kind: str = "invoice"
    net: str = "none"
    tax_rate: str = "none"
    row: str = ""  # The date, tax, total and currency that must be entered.

    @property
    def pages(self):
        return [page.replace(" ¦ ", "\n") for page in self.text.split(" ¦¦ ")]

    @property
    def reading(self):
        return {name: value for name, value in vars(self).items() if name not in ("text", "row")}


def kiosk(lines, **changes):
    """A plain bill with these lines after its date."""
    right = {"supplier": "Kiosk", "date": "13/04/2025", "total": "12.00"}
    return Bill(f"Kiosk ¦ Date: 13/04/2025 ¦ {lines}", **right | changes)


# fmt: off
RIGHT = {
    "a deposit": Bill(
        "Fern Catering Ltd ¦ Invoice 31 ¦ Bill to: ¦ Wayne Manor ¦ Issued 14 Jan 2025"
        " ¦ Due 13 Feb 2025 ¦ Buffet £500.00 ¦ Net £500.00 ¦ VAT 20% £100.00 ¦ Total £600.00"
        " ¦ Received with thanks £200.00 ¦ Balance due £400.00",
        supplier="Fern Catering Ltd", date="14 Jan 2025", taxes=["100.00"], total="600.00",
        row="2025-01-14 100.00 600.00 GBP"),
    "an address that settles the order, a discount and shipping": Bill(
        "INVOICE ¦ Quill Press ¦ 4 Elm Ave, Boise, ID 83702 ¦ Date 05/06/25 ¦ Flyers 2 40.00 80.00"
        " ¦ Subtotal 80.00 ¦ Discount (10%) -8.00 ¦ Shipping 12.50 ¦ Tax 4.32 ¦ TOTAL $88.82",
        supplier="Quill Press", date="05/06/25", taxes=["4.32"], total="88.82",
        row="2025-05-06 4.32 88.82 USD"),
    "headings above their values": Bill(
        "Reed Seeds Ltd ¦ Number Due date Invoice date ¦ 4471 9 Oct 2025 9 Sept 2025 ¦ In GBP"
        " ¦ Goods Carriage VAT VAT rate Amount due ¦ 210.00 15.00 45.00 20% 270.00",
        supplier="Reed Seeds Ltd", date="9 Sept 2025", taxes=["45.00"], total="270.00",
        row="2025-09-09 45.00 270.00 GBP"),
    "labels that go on in the next line": Bill(
        "Moss Bindery ¦ Date: 19 May 2025 ¦ Subtotal ¦ labour and cloth £50.00 ¦ VAT 20%"
        " ¦ at the usual rate £10.00 ¦ Total ¦ by transfer £60.00",
        supplier="Moss Bindery", date="19 May 2025", taxes=["10.00"], total="60.00",
        row="2025-05-19 10.00 60.00 GBP"),
    "several dates": Bill(
        "Tarn Water Ltd ¦ Previous invoice date: 2 March 2025 ¦ Document date: 2 June 2025"
        " ¦ Contract date: 1 May 2020 ¦ Meter reading date: 28 May 2025 ¦ Total £58.00",
        supplier="Tarn Water Ltd", date="2 June 2025", total="58.00",
        row="2025-06-02 0.00 58.00 GBP"),
    "a name on two lines": Bill(
        "Harrow and Lower Dale ¦ Chimney Sweeping Cooperative ¦ Invoice 7 ¦ Date: 3 May 2025"
        " ¦ Total £78.00",
        supplier="Harrow and Lower Dale Chimney Sweeping Cooperative", date="3 May 2025",
        total="78.00", row="2025-05-03 0.00 78.00 GBP"),
    "a slogan first, and the name in the footer": Bill(
        "Good things grow here ¦ Mrs Ada Marsh, 3 Mill Fold ¦ Date: 3 May 2025 ¦ Total £9.00"
        " ¦ Fenwold Nurseries Ltd ¦ VAT Reg. No. GB 000 6619 03",
        supplier="Fenwold Nurseries Ltd", date="3 May 2025", total="9.00",
        row="2025-05-03 0.00 9.00 GBP"),
    "two rates and two pages": Bill(
        "Müller Feinkost GmbH · Ringstr. 5 · 80331 München ¦ Rechnung Nr. 2025-118"
        " ¦ Lieferdatum: 01.04.2025 ¦ Datum: 03.04.2025 ¦ Käse 1.000,00 € ¦ Übertrag 1.000,00 €"
        " ¦¦ Übertrag 1.000,00 € ¦ Wein 200,00 € ¦ Summe netto 1.200,00 €"
        " ¦ 7 % MwSt. auf 1.000,00 € 70,00 € ¦ 19 % MwSt. auf 200,00 € 38,00 €"
        " ¦ Rechnungsbetrag 1.308,00 € ¦ Zahlbar bis 17.04.2025",
        supplier="Müller Feinkost GmbH", date="03.04.2025", taxes=["70,00", "38,00"],
        total="1.308,00", row="2025-04-03 108.00 1308.00 EUR"),
    "two taxes within the price": Bill(
        "Hof Linde ¦ Datum 13.04.26 ¦ Wein 11,90 ¦ Brot 6,42 ¦ SUMME 18,32€ ¦ Bar 20,00"
        " ¦ enth. MwSt 19% 1,90 € ¦ enth. MwSt 7% 0,42 €",
        supplier="Hof Linde", date="13.04.26", taxes=["1,90", "0,42"], total="18,32",
        row="2026-04-13 2.32 18.32 EUR"),
    "a tax that is not printed": Bill(
        "Taxi Brandt ¦ Quittung ¦ 13.04.2025 ¦ Gesamt 21,40 € ¦ inkl. 7% MwSt",
        supplier="Taxi Brandt", date="13.04.2025", tax_rate="7", total="21,40",
        row="2025-04-13 1.40 21.40 EUR"),
    "spaces in the amounts": Bill(
        "Atelier Morvan ¦ Client : Mme Petit ¦ Facture n° 88 du 1er août 2025"
        " ¦ Date d’échéance : 31 août 2025 ¦ Chaise 2 200,00 € ¦ Remise -150,00 €"
        " ¦ Total HT 2 050,00 € ¦ T.V.A. 20 % 410,00 € ¦ Net à payer 2 460,00 €",
        supplier="Atelier Morvan", date="1er août 2025", taxes=["410,00"], total="2 460,00",
        row="2025-08-01 410.00 2460.00 EUR"),
    "rounding": Bill(
        "Björk Trä AB ¦ Fakturadatum 2025-02-03 Förfallodatum 2025-03-05 ¦ Netto 999,00"
        " ¦ Moms 25% 249,75 ¦ Öresavrundning 0,25 ¦ Att betala 1 249,00 kr",
        supplier="Björk Trä AB", date="2025-02-03", taxes=["249,75"], total="1 249,00",
        row="2025-02-03 249.75 1249.00 SEK"),
    "two equal taxes": Bill(
        "Ganga Prints ¦ Tax Invoice 55 ¦ GSTIN 29ABCDE1234F1Z5 ¦ Dated 08-Feb-25"
        " ¦ Taxable amount Rs. 2,50,000.00 ¦ CGST @ 6% 15,000.00 ¦ SGST @ 6% 15,000.00"
        " ¦ Total Rs. 2,80,000.00",
        supplier="Ganga Prints", date="08-Feb-25", taxes=["15,000.00", "15,000.00"],
        total="2,80,000.00", row="2025-02-08 30000.00 280000.00 INR"),
    "korean": Bill(
        "청구서 ¦ 공급자: (주)푸른상사 ¦ 공급받는자: 김민수 ¦ 작성일자 2025. 6. 2."
        " ¦ 납부기한 2025년 7월 2일 ¦ 공급가액 ₩1,200,000 ¦ 세 액 ₩120,000 ¦ 합 계 ₩1,320,000",
        supplier="(주)푸른상사", date="2025. 6. 2", taxes=["120,000"], total="1,320,000",
        row="2025-06-02 120000.00 1320000.00 KRW"),
    "canadian dollars": Bill(
        "Maple Skates Inc. ¦ Toronto, Canada ¦ Date: March 2, 2025 ¦ Skates $100.00"
        " ¦ HST 13% $13.00 ¦ Total $113.00 ¦ No refunds after 30 days",
        supplier="Maple Skates Inc.", date="March 2, 2025", taxes=["13.00"], total="113.00",
        row="2025-03-02 13.00 113.00 CAD"),
    "a debt from an earlier bill": Bill(
        "Volt Energy ¦ Bill date: 15 July 2025 ¦ Previous balance £40.00 ¦ Electricity £120.00"
        " ¦ VAT at 5% £6.00 ¦ Total new charges £126.00 ¦ Amount due £166.00",
        supplier="Volt Energy", date="15 July 2025", taxes=["6.00"], total="126.00",
        row="2025-07-15 6.00 126.00 GBP"),
    "a credit note": Bill(
        "CREDIT ¦ NOTE ¦ Alder Timber Ltd ¦ Date: 26 May 2025 ¦ Subtotal £70.00 ¦ VAT 20% £14.00"
        " ¦ Total £84.00",
        supplier="Alder Timber Ltd", date="26 May 2025", taxes=["14.00"], total="84.00",
        kind="credit note", row="2025-05-26 -14.00 -84.00 GBP"),
}
LAYOUTS = tomllib.loads((Path(__file__).parent / "apps/bill_layouts.toml").read_text("utf-8"))
RIGHT |= {
    name: Bill(**bill | {"text": bill["text"].replace("\n---\n", " ¦¦ ")})
    for name, bill in LAYOUTS.items()
}
# By some words of the doubt that each must get.
DOUBTED = {
    "2025-03-04 or 2025-04-03": Bill(
        "Kiosk ¦ 03/04/2025 ¦ Total 12.00", supplier="Kiosk", date="03/04/2025", total="12.00"),
    "sums do not agree": kiosk("Net 10.00 ¦ VAT 20% 2.00 ¦ Total 22.00", taxes=["2.00"],
                               total="22.00"),
    "which currency $": kiosk("Mount Eden, Auckland 1024 ¦ Total $12.00"),
    "which currency kr": kiosk("Total 12.00 kr"),
    "more than one bill": kiosk("Total 12.00 ¦¦ Tea Room ¦ 13/04/2025 ¦ Total 7.00"),
    "Save each as a file": kiosk("Invoice 1 ¦ Total 12.00 ¦ Invoice 2 ¦ Total 12.00"),
    "an estimate": kiosk("Quotation ¦ Total 12.00"),
    "could not be read": kiosk("[unread] ¦ Total 12.00"),
    "no tax was given": kiosk("Total 12.00 ¦ Prices include VAT at 5% or 20%"),
    "is not on the bill": kiosk("Total 21.00"),
}
REFUNDS = [
    *(f"{title} 4 ¦ Total 12.00" for title in ["Gutschrift", "AVOIR n°", "Credit-factuur"]),
    *(f"Total {total}" for total in
      ["-12.00", "-£12.00", "£-12.00", "−12.00", "(12.00)", "12.00-", "12.00 CR"]),
]
# fmt: on
