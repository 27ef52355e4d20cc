"""Writes the held-out bills and their true values: python -m data.paperwork.held_out.generate

The clerk's prompt and checks must not be tuned on these bills.
"""

import io
import json
import random
import tomllib
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from email.message import EmailMessage
from itertools import cycle, product
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from babel.dates import format_date
from babel.numbers import format_decimal
from matplotlib.font_manager import findfont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from .electronic import as_xml

HERE = Path(__file__).parent
SEED = 4172
SCANNED = {"german_till": 1, "australian_till": 1, "french": 1}  # Which of the layout's two bills.
ELECTRONIC = ["din_letter", "french", "dutch_web_shop", "british_credit_note", "spanish"]
Layout = dict[str, Any]


class Bill(NamedTuple):
    text: str
    truth: dict[str, str]
    more: dict[str, str]  # What its XML holds besides.
    is_narrow: bool


def cents(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


def invent(dice: random.Random, layout: Layout, supplier: str) -> Bill:
    def printed(values: dict[str, Decimal]) -> dict[str, str]:
        shape = "#,##,##0.00" if layout["locale"] == "en_IN" else "#,##0.00"
        return {name: format_decimal(v, shape, layout["locale"]) for name, v in values.items()}

    rates = [Decimal(str(rate)) / 100 for rate in layout["taxes"]]
    bases, rows, goods = [Decimal()] * len(rates), [], Decimal()
    for place, name in enumerate(layout["goods"]):
        quantity = 1 if layout.get("narrow") else dice.randint(1, 8)
        price = Decimal(dice.randint(300, 3000 if layout.get("narrow") else 19000)) / 100
        price *= layout.get("scale", 1)
        amount = price * quantity
        goods += amount
        taxed = [place % len(rates)] if layout.get("split") else range(len(rates))
        for which in taxed:
            bases[which] += amount
        gross = cents(amount * (1 + sum(rates[which] for which in taxed)))
        figures = printed({"price": price, "amount": amount, "gross": gross})
        row = layout["item"].format(position=place + 1, name=name, quantity=quantity, **figures)
        rows.append(row)
    shipping = Decimal(layout.get("shipping", 0))
    discount = cents(goods * layout.get("discount", 0) / 100)
    bases = [
        base - discount + (0 if layout.get("untaxed_shipping") else shipping) for base in bases
    ]
    taxes = [cents(base * rate) for base, rate in zip(bases, rates, strict=True)]
    net, tax = goods - discount + shipping, sum(taxes, Decimal())
    total = net + tax
    deposit, cash = cents(total * Decimal("0.3")), (total // 50 + 1) * 50
    sums = {"goods": goods, "shipping": shipping, "discount": discount, "net": net, "tax": tax}
    sums |= {"total": total, "deposit": deposit, "balance": total - deposit}
    sums |= {"cash": cash, "change": cash - total}
    for n, (base, each) in enumerate(zip(bases, taxes, strict=True), start=1):
        sums |= {f"base_{n}": base, f"tax_{n}": each, f"gross_{n}": base + each}

    day, number = date(2026, 1, 5) + timedelta(dice.randrange(300)), str(dice.randint(1000, 9999))
    days = {"date": day, "due": day + timedelta(30), "earlier": day - timedelta(3)}
    words = {name: format_date(d, layout["dates"], layout["locale"]) for name, d in days.items()}
    words |= {"supplier": supplier, "number": number, "items": "\n".join(rows)}
    sign = -1 if layout.get("credit") else 1
    truth = {"supplier": supplier, "date": str(day), "currency": layout["currency"]}
    truth |= {name: f"{sign * sums[name]:.2f}" for name in ("net", "tax", "total")}
    paid = deposit if "{balance}" in layout["page"] else 0
    more = {"number": number, "paid": f"{paid:.2f}", "payable": f"{total - paid:.2f}"}
    text = layout["page"].format(**words, **printed(sums))
    return Bill(text, truth, more, layout.get("narrow", False))


def as_pdf(bill: Bill) -> bytes:
    width, height, margin = (240, 340, 14) if bill.is_narrow else (595, 842, 50)
    canvas = Canvas(file := io.BytesIO(), (width, height), invariant=True)
    for page in bill.text.split("---\n"):
        for number, line in enumerate(page.splitlines()):
            cells, y = [cell.strip() for cell in line.split("¦")], height - 2 * margin - 18 * number
            for place, cell in enumerate(cells):
                size = 7 if line.startswith("~") else 13 if cell.startswith("#") else 9
                canvas.setFont("DejaVu", size)
                if place and place == len(cells) - 1:
                    canvas.drawRightString(width - margin, y, cell.lstrip("#~"))
                else:
                    x = margin + (width - 2 * margin) * [0, 0.24, 0.44, 0.66][place]
                    canvas.drawString(x, y, cell.lstrip("#~"))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def as_scan(pdf: bytes) -> bytes:
    picture = pypdfium2.PdfDocument(pdf)[0].render(scale=2.5, grayscale=True).to_pil()
    picture.rotate(0.6, resample=3, fillcolor=255).save(file := io.BytesIO(), "JPEG", quality=60)
    return file.getvalue()


def with_xml(pdf: bytes, xml: bytes, name: str) -> bytes:
    document = pypdfium2.PdfDocument(pdf)
    document.new_attachment(name).set_data(xml)
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_mail(attachments: dict[str, bytes]) -> bytes:
    mail = EmailMessage()
    mail["From"], mail["To"] = "billing@supplier.example", "alfred@manor.example"
    mail["Subject"] = "Your document"
    mail.set_content("Please find your document attached.")
    for name, content in attachments.items():
        mail.add_attachment(content, "application", name.rpartition(".")[2], filename=name)
    mail.set_boundary("next-part")
    return mail.as_bytes()


def electronic_file(bill: Bill, form: str) -> tuple[str, bytes]:
    """The file's ending, and its contents."""
    syntax = form.removesuffix(" by mail")
    xml = as_xml(syntax, bill.truth | bill.more)
    if form == "ubl":
        return "xml", xml
    if form == "ubl by mail":
        return "eml", as_mail({"invoice.xml": xml, "invoice.pdf": as_pdf(bill)})
    name = "factur-x.xml" if syntax == "factur-x" else "ZUGFeRD-invoice.xml"
    return "pdf", with_xml(as_pdf(bill), xml, name)


def main() -> None:
    registerFont(TTFont("DejaVu", findfont("DejaVu Sans")))
    layouts = tomllib.loads((HERE / "layouts.toml").read_text(encoding="utf-8"))
    dice, truth = random.Random(SEED), {}
    (HERE / "bills").mkdir(exist_ok=True)

    def save(name: str, content: bytes, bill: Bill, kind: str) -> None:
        (HERE / "bills" / name).write_bytes(content)
        truth[name] = bill.truth | {"kind": kind}

    for (name, layout), turn in product(layouts.items(), (0, 1)):
        bill = invent(dice, layout, layout["suppliers"][turn])
        if SCANNED.get(name) == turn:
            save(f"{name}_{turn + 1}.jpg", as_scan(as_pdf(bill)), bill, "printed")
        else:
            save(f"{name}_{turn + 1}.pdf", as_pdf(bill), bill, "printed")
    forms = product(ELECTRONIC, ["factur-x", "zugferd-1", "ubl", "ubl by mail"])
    for (name, form), turn in zip(forms, cycle((0, 1))):
        bill = invent(dice, layouts[name], layouts[name]["suppliers"][turn])
        ending, content = electronic_file(bill, form)
        save(f"{name}_{form.replace(' ', '_')}.{ending}", content, bill, "electronic")
    text = json.dumps(truth, indent=1, ensure_ascii=False)
    (HERE / "truth.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
