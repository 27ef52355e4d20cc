"""Write the held-out bills and their answers: python -m data.paperwork.abroad.generate

Whoever works on the clerk should read neither the bills nor their templates.
"""

import io
import json
import random
import tomllib
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import matplotlib
import pypdfium2
from babel.dates import format_date
from babel.numbers import format_decimal
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from data.paperwork.abroad.layouts import LAYOUTS, Bill, Pen, overleaf

HERE = Path(__file__).parent
SEED = 7351
Place = dict[str, Any]


def pick(choices: str, turn: int) -> str:
    options = choices.split("|")
    return options[turn % len(options)]


def invent(rng: random.Random, locale: str, place: Place, turn: int) -> tuple[Bill, dict[str, str]]:
    """Return a country's bill number `turn`, and its true values."""
    words = place["words"].split("|")
    marks = place["marks"]
    whole = len(marks) == 1
    credit = "credit" in place and turn == 3
    pattern = pick(place["dates"], turn)

    def rounded(value: Decimal) -> Decimal:
        return value.quantize(Decimal("1" if whole else "0.01"), ROUND_HALF_UP)

    def number(value: Decimal) -> str:
        shape = ("#,##,##0" if locale == "en_IN" else "#,##0") + ("" if whole else ".00")
        text = format_decimal(value, shape, locale="en_US")
        return text.translate(str.maketrans(",."[: len(marks)], marks))

    def money(value: Decimal) -> str:
        return ("-" if value < 0 else "") + place["money"].format(number(abs(value)))

    def day(when: date) -> str:
        suffix = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
        ordinal = f"'{when.day}{suffix.get(when.day, 'th')}'"
        return format_date(when, pattern.replace("{th}", ordinal), locale=locale)

    issued = date(2025, 1, 6) + timedelta(rng.randrange(500))
    due = issued + timedelta(rng.choice([14, 15, 30]))
    while max(issued.day, due.day) <= 12:  # One date must show which part is the day.
        due += timedelta(7)
    serial = rng.randrange(100, 9000)
    code = rng.choice([f"{issued.year}-{serial:04}", f"A{serial:05}", f"{serial}/{issued:%y}"])
    if credit:
        words[0], words[1], words[14] = place["credit"].split("|")
        while issued.day <= 12:
            issued += timedelta(7)
    facts = [(words[1], code), (words[2], day(issued))]
    if not credit:
        facts.append((words[3], day(due)))
        if rng.random() < 0.3:
            facts.append((words[4], day(issued - timedelta(rng.randint(1, 6)))))

    table, net = [words[6:10]], Decimal(0)
    for item in rng.sample(place["items"].split("|"), rng.choice([1, 2, 2, 3])):
        count = rng.randint(1, 6)
        price = Decimal(rng.randrange(300, 4000)) / 20 * place.get("scale", 1)
        table.append([item, str(count), number(price), number(price * count)])
        net += price * count

    sums = []
    extra = 1 if credit else rng.random()
    if extra < 0.4:
        shipping = Decimal(rng.choice(["6.9", "12.5", "18"])) * place.get("scale", 1)
        label, change = (words[11], -rounded(net / 10)) if extra < 0.2 else (words[12], shipping)
        sums += [(words[10], net), (label, change)]
        net += change
    rule = pick(place["taxes"], turn)
    rates = [part.split("=") for part in rule.split("+") if "=" in part]
    taxes = [(label, rounded(net * Decimal(rate) / 100)) for label, rate in rates]
    tax = sum((amount for _, amount in taxes), Decimal(0))
    if taxes:
        sums += [(words[13], net), *taxes]
    sums.append((words[14], net + tax))

    supplier = pick(place["firms"], turn)
    bill = Bill(
        title=words[0],
        seller=[supplier, *place["address"].split("|")],
        customer=[words[5], *place["customer"].split("|")],
        facts=facts,
        table=table,
        sums=[(label, money(amount)) for label, amount in sums],
        notes=([] if taxes else [rule]) + ([] if credit else [words[15]]),
    )
    if credit:
        net, tax = -net, -tax
    return bill, {
        "supplier": supplier,
        "date": issued.isoformat(),
        "currency": place["currency"],
        "total": f"{net + tax:.2f}",
        "net": f"{net:.2f}",
        "tax": f"{tax:.2f}",
        "kind": "credit note" if credit else "bill",
        "language": locale[:2],
    }


def main() -> None:
    rng = random.Random(SEED)
    places = tomllib.loads((HERE / "places.toml").read_text(encoding="utf-8"))
    registerFont(TTFont("DejaVu", f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf"))
    for name in ("HYGothic-Medium", "HeiseiKakuGo-W5"):
        registerFont(UnicodeCIDFont(name))
    jobs = [(key, turn) for key in places for turn in range(places[key]["firms"].count("|") + 1)]
    jobs[1:] = rng.sample(jobs[1:], len(jobs) - 1)
    layouts = [LAYOUTS[index % len(LAYOUTS)] for index in range(len(jobs))]
    layouts[1:] = rng.sample(layouts[1:], len(jobs) - 1)
    scannable = [
        index
        for index, (locale, _) in enumerate(jobs)
        if index and "font" not in places[locale] and layouts[index] is not overleaf
    ]
    scans = rng.sample(scannable, 4)

    (HERE / "bills").mkdir(exist_ok=True)
    truth = {}
    for index, (locale, turn) in enumerate(jobs):
        path = HERE / "bills" / f"{201 + index}.{'jpg' if index in scans else 'pdf'}"
        bill, truth[path.name] = invent(rng, locale, places[locale], turn)
        font = places[locale].get("font", rng.choice(["Helvetica", "Times-Roman"]))
        pdf = io.BytesIO()
        canvas = Canvas(pdf, pagesize=(595, 842), invariant=True)
        layouts[index](Pen(canvas, font), bill)
        canvas.save()
        if index in scans:
            page = pypdfium2.PdfDocument(pdf.getvalue())[0].render(scale=2.1).to_pil()
            page.convert("L").save(path, quality=65, optimize=True)
        else:
            path.write_bytes(pdf.getvalue())
    text = json.dumps(truth, ensure_ascii=False, indent=2)
    (HERE / "truth.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
