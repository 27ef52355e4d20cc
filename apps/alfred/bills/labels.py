"""What bills call their dates, their amounts and their parties. Add your own language here.

Capitals and accents do not matter, and * stands for any letters. The first kind that fits wins.
"""

import re
import unicodedata
from functools import cache

DATES = {
    "due": """due, pay by, payable, pay before, payment by, valid, expir*, *fallig*, zahlbar,
        zahlungsziel, bis, echeance, limite, regler, payer avant, vencimiento, vence*, pagar,
        scadenza, entro, verval*, uiterlijk, betalen voor, vencimento, termin*, forfall*,
        forfald*, betalas, senast, betalingsfrist, erapaiva, splatnost*, 기한, 납기*, 마감*,
        예정일, 期限, 期日, 到期""",
    "issued": """invoice date, date of invoice, bill date, billing date, receipt date, issue*,
        dated, note date, rechnungs*, ausstellung*, ausgestellt, belegdatum, gutschriftsdatum,
        date de factur*, date de la facture, date facture, facture du, emis*, emitid*, emess*,
        fecha de factura, fecha factura, expedicion, data fattura, data documento, factuurdatum,
        data da fatura, wystawi*, fakturadat*, laskun paiva*, vystaveni, 발행*, 작성*, 청구일*,
        発行日, 請求日, 开票日期""",
    "other": """deliver*, ship*, dispatch*, order*, period*, service*, supply, check in,
        check out, arrival, departure, *liefer*, leistung*, bestell*, *zeitraum, livr*, commande,
        prestation, entrega*, pedido, operacion, servicio, consegna*, ordine, lever*, saida,
        competencia, sprzedazy, dostawy, wykonania, toimitus*, plneni, 납품*, 배송*, 주문*,
        공급일*, 기간, 納品, 納期, 配送, 注文, 期間""",
    "date": """date, datum, fecha, data, dato, paiva*, vom,
        거래일*, 일자, 일시, 날짜, 日付, 日期, 領収日""",
}
TAXES = """vat, tax, taxes, gst, cgst, sgst, igst, utgst, cess, hst, pst, qst, mwst, ust,
    *steuer, tva, tps, tvq, iva, igic, imposta, imposte, impuesto*, imposto*, tributos, btw,
    icms, iss, issqn, ipi, pis, cofins, moms, mva, alv, dph, ptu, podatek, podatku, 부가세,
    부가가치세, 세액, 消費税, 税額, 内税, 外税, 税额"""
TOTALS = """total*, summe, *summe, gesamt*, totaal*, razem, suma, summa, sum, i alt, yhteensa,
    celkem, invoice amount, invoice value, importe, montant, 합계*, 총액, 총금액, 계, 合計, 合计,
    総額, 総計"""
AMOUNTS = {
    "ignored": """carried, brought forward, carry, ubertrag*, report, a reporter, suma y sigue,
        riporto, przeniesien*, iban, tel, phone, page, seite, pagina, 이월, 繰越""",
    "total": """grand total, amount due, total due, balance, to pay, payable, please pay,
        amount credited, ttc, a payer, a regler, brutto*, gesamtbetrag, rechnungsbetrag,
        endbetrag, zahlbetrag, gutschriftsbetrag, zu zahlen, a pagar, da pagare, a pagare,
        te betalen, te voldoen, factuurbedrag, do zapłaty, att betala, a betale, at betale,
        maksettava*, k uhrade, 청구금액, 청구액, 결제금액, 합계금액, 請求金額, 請求額, 支払金額,
        价税合计""",
    "net": """subtotal*, sub total, net, taxable, before, excl*, ex, exkl*, ekskl*, pre tax,
        goods, netto*, zwischen*, warenwert, ohne, sous total, ht, hors, base, imponibile, sin,
        subtotaal, produtos, delsumma, 공급가*, 소계, 과세*, 小計, 小计, 税抜, 税別, 対象""",
    "tax": TAXES,
    "adjustment": """shipping, delivery, postage, freight, carriage, handling, discount*, coupon,
        round*, tip, gratuity, service charge, versand*, porto, fracht*, *rabatt, nachlass,
        rundung*, port, livraison, remise, arrondi, envio, portes, transport*, descuento, irpf,
        retencion, spedizione, trasporto, sconto, bollo, ritenuta, verzend*, bezorg*, korting,
        frete, desconto, dostawa, wysyłka, rabat, frakt, fragt, *avrundning, *avgift, 배송*,
        운송*, 할인*, 送料, 値引, 割引""",
    "payment": """paid, payment*, deposit, advance, cash, change, tender*, card, visa,
        mastercard, bezahlt, anzahlung, bar, gegeben, ruckgeld, acompte, especes, rendu, pagado,
        efectivo, cambio, acconto, contanti, resto, betaald, dinheiro, troco, zapłacono, gotowka,
        reszta, kontant, 받은*, 거스름*, お預, お釣, 釣銭""",
    "sum": TOTALS,
}
INCLUDING = "incl*, inc, inkl*, with, mit, con, com, compris*, 포함, 税込"
NUMBER = "no, nr, number, id, idnr, reg, registration, n, uid, org, 번호, 番号"
CUSTOMER = """bill to, billed to, ship to, sold to, invoice to, customer, client*, buyer, kunde,
    *empfanger, facture a, facturar a, destinata*, spett*, tomador, klant, factuur aan, nabywca,
    odbiorca, kund, 공급받는*, 고객*, 수신*, 請求先, 宛先"""
SELLER = "from, seller, supplier, vendor, emetteur, emisor, emitente, fornitore, sprzedawca, 공급자"
HONORIFICS = ("御中", "様", "귀하", "귀중")  # They follow the customer's name.
TITLES = """invoice, tax invoice, receipt, sales receipt, bill, original, copy, rechnung, quittung,
    kassenbon, beleg, facture, recu, ticket, factura, recibo, fattura, ricevuta, scontrino, factuur,
    kassabon, fatura, nota fiscal, faktura, faktura vat, paragon, kvitto, kvittering, lasku, 영수증,
    청구서, 계산서, 세금계산서, 거래명세서,
    請求書, 御請求書, 領収書, 領収証, 納品書"""
FORMS_BEFORE = "株式会社, 有限会社, 合同会社, 주, 유, 주식회사"
FORMS_AFTER = """ltd, limited, llc, llp, inc, co, corp,
    plc, pvt ltd, pty ltd, gmbh, ag, kg, sa, sarl,
    sas, sl, srl, spa, bv, nv, ltda, sp z oo, sro, ab, as, aps, oy,
    株式会社, 주식회사"""
CREDIT_NOTE = """credit note, credit memo*, credited, gutschrift*, storno*, rechnungskorrektur,
    note de credit, facture d avoir, nota de credito, rectificativa, factura de abono,
    nota di credito, nota credito, creditnota, creditfactuur, kreditnota, kreditfaktura,
    korygujaca, korekta, hyvityslasku, dobropis, 수정세금계산서, 返還請求書, 赤伝"""
REFUND = "refund, refunded, avoir, abono, reembolso, devolucao, rimborso, 환불*, 반품*, 返金, 返品"
NO_BILL = """quotation, estimate, pro forma, proforma, angebot, kostenvoranschlag, devis,
    presupuesto, preventivo, offerte, orcamento, 견적서, 見積書"""


def plain(text: str) -> str:
    """In small letters, with no accents or punctuation, and no spaces within Korean or Japanese."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    text = unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))
    text = re.sub(r"\b(\w)\.(?=\w\b)", r"\1", text)  # T.V.A.
    return re.sub(
        r"(?<=[\u3040-\ud7a3]) (?=[\u3040-\ud7a3])", "", re.sub(r"[^\w*]+", " ", text)
    ).strip()


def mentions(text: str, words: str) -> bool:
    return bool(_pattern(words).search(plain(text)))


def is_one_of(text: str, words: str) -> bool:
    return bool(_pattern(words).fullmatch(plain(text)))


def kind_of(label: str, kinds: dict[str, str]) -> str:
    return next((kind for kind, words in kinds.items() if mentions(label, words)), "")


@cache
def _pattern(words: str) -> re.Pattern[str]:
    def one(word: str) -> str:
        if word == "계":  # Alone it means "total", and it is also a syllable of many other words.
            return "^계$"
        edges = ("(?<![a-z])", "(?![a-z])") if max(word) < "\u3040" else ("", "")
        return word.replace("*", "[a-z]{0,20}").join(edges)

    return re.compile("|".join(one(plain(word)) for word in words.split(",")))
