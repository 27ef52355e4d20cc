"""Draws lesson 22's practice bills. Run `python -m data.paperwork.draw`, and then `make record`."""

from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import A5
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from .invent import Bill, invent

HERE = Path(__file__).parent
NAMES = ["002_bill.pdf", "003_scan.pdf", "004_photo.jpg", "005_bill.pdf", "102_bill.pdf"]
OVERCHARGED = 4


def as_pdf(bill: Bill, path: Path) -> None:
    canvas = Canvas(str(path), pagesize=A5, invariant=True)
    for page in bill.pages:
        for number, (left, right) in enumerate(page):
            canvas.drawString(40, 540 - 22 * number, left)
            canvas.drawRightString(380, 540 - 22 * number, right)
        canvas.showPage()
    canvas.save()


def picture(lines: list[tuple[str, str]], paper: str) -> Image.Image:
    image = Image.new("RGB", (720, 100 + 54 * len(lines)), paper)
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(findfont("DejaVu Sans"), 30)
    for number, (left, right) in enumerate(lines):
        pen.text((50, 55 + 54 * number), left, fill="#202020", font=font)
        pen.text((670, 55 + 54 * number), right, fill="#202020", font=font, anchor="ra")
    return image


def as_scan(bill: Bill, path: Path) -> None:
    canvas = Canvas(str(path), invariant=True)
    for page in bill.pages:
        image = picture(page, "#f4f4f4").convert("L")
        size = (image.width / 2, image.height / 2)
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(image), 0, 0, *size)
        canvas.showPage()
    canvas.save()


def as_photo(bill: Bill, path: Path) -> None:
    paper = picture([line for page in bill.pages for line in page], "#fbf6e9")
    table = Image.new("RGB", (paper.width + 120, paper.height + 120), "#6b4a2f")
    table.paste(paper, (60, 60))
    table.rotate(1.2, Image.Resampling.BICUBIC, fillcolor="#6b4a2f").save(path, quality=85)


if __name__ == "__main__":
    forms = {"photo.jpg": as_photo, "bill.pdf": as_pdf, "scan.pdf": as_scan}
    for name in NAMES:
        seed, form = name.split("_")
        bill = invent(int(seed), overcharge=10 if int(seed) == OVERCHARGED else 0)
        forms[form](bill, HERE / "practice" / name)
