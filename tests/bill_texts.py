"""Bills that the clerk's rules were tuned on. " | " stands for a new line, and " || " for a page.

Each has its date, tax, total and currency. The supplier is the part in [brackets].
"""

# fmt: off
ENTERED = {
    "a swapped date is not proved by the due date": (
        "[Birch Tools Inc.] | Invoice date: 02/06/2025 | Due date: 06/02/2025 | Subtotal $2,400.00"
        " | Sales tax $174.00 | Total $2,574.00", "2025-02-06 174.00 2574.00 USD"),
    "the address settles the order": (
        "INVOICE | [Quill Press] | 4 Elm Ave, Boise, ID 83702 | Date 05/06/25"
        " | Flyers 2 40.00 80.00"
        " | Subtotal 80.00 | Discount (10%) -8.00 | Shipping 12.50 | Tax (6%) 4.32 | TOTAL $88.82",
        "2025-05-06 4.32 88.82 USD"),
    "a total is not proved by the subtotal": (
        "[Oak & Ash Ltd] | VAT No. 123 4567 89 | Pay by 2nd June 2025 | Tax point 3rd May 2025"
        " | Total £50 | VAT @ 20% £10 | Amount due £60", "2025-05-03 10.00 60.00 GBP"),
    "headings above their values": (
        "[Nimbus Cloud LLC] | Invoice no. Invoice date Due date | 4471 Sept. 9, 2025 Oct 9, 2025"
        " | Period August 1, 2025 - August 31, 2025 | Compute 4.11 | Storage 0.89 | Amount due"
        " | $5.00", "2025-09-09 0.00 5.00 USD"),
    "a deposit is not a discount": (
        "[Fern Catering] | Bill to: | Wayne Manor | Issued 14 Jan 2025 | Buffet 1 £500.00"
        " | Net £500.00 | VAT 20% £100.00 | Total £600.00 | Deposit paid -£200.00"
        " | Balance due £400.00", "2025-01-14 100.00 600.00 GBP"),
    "two rates, two pages": (
        "[Müller Feinkost GmbH] · Ringstr. 5 · 80331 München | Rechnung Nr. 2025-118"
        " | Lieferdatum: 01.04.2025 | Datum: 03.04.2025 | 1 Käse 1.000,00 € | Übertrag 1.000,00 €"
        " || Übertrag 1.000,00 € | 2 Wein 200,00 € | Summe netto 1.200,00 €"
        " | zzgl. 7 % MwSt. auf 1.000,00 € 70,00 € | zzgl. 19 % MwSt. auf 200,00 € 38,00 €"
        " | Rechnungsbetrag 1.308,00 € | Zahlbar bis 17.04.2025 | USt-IdNr. DE123456789",
        "2025-04-03 108.00 1308.00 EUR"),
    "tax within the price": (
        "[Kiosk am Dom] | Brezel 2,14 | Saft 3,21 | SUMME EUR 5,35 | Bar 10,00 | Rückgeld 4,65"
        " | MwSt Netto Steuer Brutto | 7% 5,00 0,35 5,35 | 12.11.2025 14:32 Kasse 3",
        "2025-11-12 0.35 5.35 EUR"),
    "two taxes within the price": (
        "[Hof Linde] | Datum 13.04.26 | Wein 11,90 | Brot 4,28 | Milch 2,14 | SUMME 18,32€"
        " | enth. MwSt 19% 1,90 € | enth. MwSt 7% 0,42 €", "2026-04-13 2.32 18.32 EUR"),
    "french": (
        "[Atelier Morvan] | Client : Mme Petit | Facture n° 88 du 1er août 2025"
        " | Date d’échéance : 31 août 2025 | Chaise 2 1 100,00 € 2 200,00 € | Remise -200,00 €"
        " | Frais de port 50,00 € | Total HT 2 050,00 € | T.V.A. 20 % 410,00 €"
        " | Net à payer 2 460,00 €", "2025-08-01 410.00 2460.00 EUR"),
    "spanish": (
        "FACTURA F-31 | [Cerámica Luz, S.L.] | Fecha: 7 de marzo de 2025 | Vencimiento: 06/04/2025"
        " | Base imponible 1.000,00 | IVA (21%) 210,00 | Total factura 1.210,00 €",
        "2025-03-07 210.00 1210.00 EUR"),
    "italian": (
        "[Vetri Rossi S.r.l.] | P. IVA 01234567890 | Fattura n. 12 del 05/06/2025"
        " | Scadenza 05/07/2025 | Imponibile € 300,00 | IVA 22% € 66,00"
        " | Totale documento € 366,00",
        "2025-06-05 66.00 366.00 EUR"),
    "dutch": (
        "[Fiets & Co B.V.] | Orderdatum: 18 april 2025 | Factuurdatum: 19 april 2025 | Slot € 40,00"
        " | Totaal excl. btw € 40,00 | Btw 21% € 8,40 | Totaal incl. btw € 48,40",
        "2025-04-19 8.40 48.40 EUR"),
    "brazilian": (
        "[Gráfica Aurora Ltda.] | CNPJ 12.345.678/0001-90 | Data de emissão: 04/09/2025"
        " | Vencimento: 04/10/2025 | Subtotal R$ 1.500,00 | ISS (5%) R$ 75,00"
        " | Valor total R$ 1.575,00", "2025-09-04 75.00 1575.00 BRL"),
    "polish": (
        "Faktura VAT nr 7/2025 | Data sprzedaży: 10 marca 2025 | Data wystawienia: 12 marca 2025"
        " | Sprzedawca Nabywca | [Stolarnia Dąb] Jan Nowak | Netto VAT Brutto"
        " | Razem 1 000,00 230,00 1 230,00 | Do zapłaty: 1 230,00 zł",
        "2025-03-12 230.00 1230.00 PLN"),
    "swedish rounding": (
        "[Björk Trä AB] | Fakturadatum 2025-02-03 Förfallodatum 2025-03-05 | Netto 999,00"
        " | Moms 25% 249,75 | Öresavrundning 0,25 | Att betala 1 249,00 kr",
        "2025-02-03 249.75 1249.00 SEK"),
    "swiss": (
        "[Uhren Frei AG] | Zürich, 4. März 2025 | Zahlbar bis 3. April 2025 | Revision 1’200.00"
        " | MWST 8.1% 97.20 | Total CHF 1’297.20", "2025-03-04 97.20 1297.20 CHF"),
    "indian": (
        "[Ganga Prints] | Tax Invoice 55 | GSTIN 29ABCDE1234F1Z5 | Dated 08-Feb-25"
        " | Taxable amount ₹2,50,000.00 | CGST @ 6% ₹15,000.00 | SGST @ 6% ₹15,000.00"
        " | Total tax ₹30,000.00 | Total ₹2,80,000.00", "2025-02-08 30000.00 280000.00 INR"),
    "korean": (
        "거래명세서 | 공급자: [(주)푸른상사] | 공급받는자: 김민수 | 작성일자 2025. 6. 2."
        " | 납부기한 2025년 7월 2일 | 공급가액 ₩1,200,000 | 세 액 ₩120,000 | 합 계 ₩1,320,000",
        "2025-06-02 120000.00 1320000.00 KRW"),
    "japanese": (
        "請求書 | 山田商店 御中 | [株式会社あおば] | 発行日：令和7年4月1日"
        " | お支払期限：2025年4月30日"
        " | 小計 ¥10,000 | 消費税（10%） ¥1,000 | 合計（税込） ¥11,000",
        "2025-04-01 1000.00 11000.00 JPY"),
    "canadian": (
        "[Maple Skates] | Toronto, Canada | Date: March 2, 2025 | Skates $100.00 | HST 13% $13.00"
        " | Total $113.00 | No refunds after 30 days", "2025-03-02 13.00 113.00 CAD"),
    "no tax": (
        "[Anna Weiß] | Rechnung vom 20.10.2025 | Unterricht 90,00 € | Noten 12,50 €"
        " | Gesamt 102,50 € | Gemäß § 19 UStG wird keine Umsatzsteuer berechnet.",
        "2025-10-20 0.00 102.50 EUR"),
    "items that sound like sums": (
        "[Ledger & Co] | Date 30/06/2025 | Tax advice £200.00 | Net curtains £50.00"
        " | Subtotal £250.00 | VAT £50.00 | Total including VAT £300.00",
        "2025-06-30 50.00 300.00 GBP"),
    "the sum first": (
        "[Volt Energy] | Bill date: 15 July 2025 | Please pay £126.00 by 29 July 2025"
        " || Electricity £100.00 | Standing charge £20.00 | VAT at 5% £6.00 | Total £126.00",
        "2025-07-15 6.00 126.00 GBP"),
}
DOUBTED = {
    "may be": "[Kiosk] | 03/04/2025 | Net $10.00 | Tax $1.00 | Total $11.00",
    "do not add up": "[Kiosk] | 13/04/2025 | Net 10.00 | VAT 20% 2.00 | Total 22.00",
    "no date": "[Kiosk] | Due 13/04/2025 | Net 10.00 | Tax 2.00 | Total 12.00",
    "More than one date": "[Kiosk] | Date 13/04/2025 | Total 12.00 || Date 14/05/2025",
    "more than one total": "[Kiosk] | 13/04/2025 | Net 10.00 | VAT 2.00 | Total 12.00"
                           " || Net 30.00 | VAT 6.00 | Total 36.00",
    "which currency": "[Kiosk] | 13/04/2025 | Total 12,00 kr",
    "customer": "Kiosk | Bill to | [Wayne Manor] | 13/04/2025 | Total 12.00",
    "not the supplier": "Kiosk | [Wayne Manor] | 13/04/2025 | Total 12.00",
    "estimate": "[Kiosk] | Quotation | 13/04/2025 | Total 12.00",
    "could not be read": "[Kiosk] | 13/04/2025 | <unread> | Total 12.00",
    "no line that gives the total": "[Kiosk] | 13/04/2025 | Thank you",
}
REFUNDS = [
    "Gutschrift 4 | Netto 10,00 | MwSt 19% 1,90 | Gesamt 11,90 €",
    "AVOIR n° 4 | Total HT 10,00 | TVA 1,90 | Total TTC 11,90 €",
    *(f"Net 10.00 | VAT 1.90 | Total {total}" for total in
      ["-11.90", "-£11.90", "£-11.90", "−11.90", "(11.90)", "11.90-", "11.90 CR"]),
]
# fmt: on
