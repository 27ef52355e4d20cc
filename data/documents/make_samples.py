"""Draws the sample documents of lesson 09. After a change, run it and then `make record`."""

from pathlib import Path
from textwrap import wrap

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import A5
from reportlab.pdfgen.canvas import Canvas

HERE = Path(__file__).parent
PLAN = [
    ("Training and meals for Tuesday", True),
    ("Training", True),
    ("Morning: run five miles", False),
    ("Evening: one hour of boxing", False),
    ("Meals", True),
    ("Breakfast: porridge, honey, banana", False),
    ("Lunch: chicken, lettuce, tomatoes", False),
    ("Dinner: salmon, rice, spinach, lemon", False),
]
HANDBOOK = [
    ("The doors", "The front door is locked at eleven. Deliveries come to the kitchen door."),
    ("The silver", "The silver is polished on Mondays and counted after every dinner party."),
    ("The boiler", "The boiler is serviced every October by Finch and Sons of Mill Lane."),
    ("The garden", "The roses are pruned in February. The gardener comes on Thursdays."),
]
BILL = [
    ("The Gotham Supper Club", ""),
    ("Table 4", "Guests: 6"),
    ("Oysters", "54.00"),
    ("Roast duck", "138.00"),
    ("Wine", "69.00"),
    ("Total", "261.00"),
]
WINES = ["Chablis", "Rioja", "Barolo", "Sancerre", "Chianti", "Riesling", "Margaux", "Soave"]


def draw_plan() -> None:
    image = Image.new("RGB", (900, 560), "#fdf8ec")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 900, 92), fill="#dbe7f5")
    for number, (line, is_heading) in enumerate(PLAN):
        font = findfont("DejaVu Sans:bold" if is_heading else "DejaVu Sans")
        place = (40 if is_heading else 70, 26 if number == 0 else 58 + 60 * number)
        pen.text(place, line, fill="#1c2430", font=ImageFont.truetype(font, 34))
    image.save(HERE / "training_plan.png", optimize=True)


def draw_bill() -> None:
    paper = Image.new("RGBA", (560, 500), "#f7f5ef")
    pen, font = ImageDraw.Draw(paper), ImageFont.truetype(findfont("DejaVu Sans"), 32)
    for number, (left, right) in enumerate(BILL):
        pen.text((40, 40 + 74 * number), left, fill="#222222", font=font)
        pen.text((520, 40 + 74 * number), right, fill="#222222", font=font, anchor="ra")
    paper = paper.rotate(1, Image.Resampling.BICUBIC, expand=True)
    table = Image.new("RGB", (660, 600), "#6b4f3a")
    table.paste(paper, (45, 45), paper)
    table.save(HERE / "club_bill.jpg", quality=80)


def write_pdf(name: str, pages: list[tuple[str, str]]) -> None:
    canvas = Canvas(str(HERE / name), pagesize=A5, invariant=True)
    for heading, body in pages:
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(40, 540, heading)
        canvas.setFont("Helvetica", 10)
        for number, line in enumerate(wrap(body, 76)):
            canvas.drawString(40, 510 - 16 * number, line)
        canvas.showPage()
    canvas.save()


def cellar_page(number: int) -> tuple[str, str]:
    wine = "Madeira" if number == 83 else WINES[number % len(WINES)]
    stock = f"We have {number * 7 % 23 + 2} bottles of {wine}, from {1990 + number * 11 % 30}."
    return f"Rack {chr(65 + number % 26)}{number % 9 + 1}", f"{stock} They were counted in May."


if __name__ == "__main__":
    draw_plan()
    draw_bill()
    write_pdf("handbook.pdf", HANDBOOK)
    write_pdf("cellar_book.pdf", [cellar_page(number) for number in range(1, 121)])
    Image.new("L", (850, 1100), "white").save(HERE / "blank_scan.png", optimize=True)
