"""Eight ways to put a bill on paper. Positions are points from the top left corner."""

from io import BytesIO
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from data.paperwork.abroad.billing import Bill, Pair

FAMILIES = {"till": "Courier", "typed": "Courier", "continued": "Times", "sidebar": "Times"}


def fonts(locale: str, layout: str) -> Pair:
    """Choose a plain and a bold font that have the locale's letters."""
    if cid := {"ko_KR": "HYGothic-Medium", "ja_JP": "HeiseiKakuGo-W5"}.get(locale):
        pdfmetrics.registerFont(UnicodeCIDFont(cid))
        return cid, cid
    if locale in ("pl_PL", "en_IN"):
        name = "DejaVuSansMono" if layout == "typed" else "DejaVuSans"
        file = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
        pdfmetrics.registerFont(TTFont(name, str(file)))
        return name, name
    family = FAMILIES.get(layout, "Helvetica")
    return "Times-Roman" if family == "Times" else family, f"{family}-Bold"


class Sheet:
    """A canvas that counts downwards, and refuses text that overlaps or leaves the page."""

    def __init__(self, locale: str, layout: str) -> None:
        page = (612, 792) if locale == "en_US" else (595, 842)
        self.width, self.height = (240, 340) if layout == "till" else page
        self.plain, self.bold = fonts(locale, layout)
        self.file = BytesIO()
        self.canvas = Canvas(self.file, (self.width, self.height), invariant=True)
        self.taken: list[tuple[float, float, float, float]] = []

    def text(self, x: float, y: float, text: str, size: float = 10, style: str = "") -> None:
        """Print a line. The style's letters are b(old), r(ight), c(entre) and w(hite)."""
        font = self.bold if "b" in style else self.plain
        width = pdfmetrics.stringWidth(text, font, size)
        x -= width if "r" in style else width / 2 if "c" in style else 0
        if x < 5 or x + width > self.width - 5 or y > self.height - 5:
            raise ValueError(f"{text!r} leaves the page")
        if any(x < r and a < x + width and y - size < b and t < y for a, t, r, b in self.taken):
            raise ValueError(f"{text!r} overlaps other text")
        self.taken.append((x, y - size, x + width, y))
        self.canvas.setFillGray(1 if "w" in style else 0)
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.height - y, text)

    def lines(self, x: float, y: float, lines: list[str], style: str = "") -> float:
        for line in lines:
            self.text(x, y, line, 9.5, style)
            y += 14
        return y

    def pairs(self, x: float, right: float, y: float, pairs: list[Pair], style: str = "") -> float:
        for label, value in pairs:
            self.text(x, y, label, 10, style)
            self.text(right, y, value, 10, style + "r")
            y += 16
        return y

    def box(self, x: float, y: float, width: float, height: float, fill: str = "") -> None:
        self.canvas.setLineWidth(0.5)
        self.canvas.setFillColor(fill or "#000000")
        self.canvas.rect(x, self.height - y - height, width, height, not fill, bool(fill))

    def table(self, x: float, y: float, bill: Bill, grid: bool = False) -> float:
        """Print the items under their headings, and return where the next line goes."""
        heads = [bill.words[key] for key in ("item", "quantity", "price", "amount")]
        for row in [heads, *bill.items]:
            style = "b" if row is heads else ""
            for left, right, cell in zip(
                (x, 325, 370, 455), (325, 370, 455, 545), row, strict=True
            ):
                if grid:
                    self.box(left, y - 14, right - left, 20)
                if left == x:
                    self.text(x + 5, y, cell, 9.5, style)
                else:
                    self.text(right - 5, y, cell, 9.5, style + "r")
            if row is heads and not grid:
                self.box(x, y + 5, 545 - x, 0)
            y += 20
        return y + 10

    def sums(self, y: float, bill: Bill) -> float:
        y = self.pairs(335, 540, y, bill.sums)
        self.box(335, y - 9, 210, 0)
        return self.pairs(335, 540, y + 6, [bill.total], "b") + 20

    def turn(self) -> None:
        self.canvas.showPage()
        self.taken.clear()


def letter(s: Sheet, b: Bill) -> None:
    """A letter for a window envelope, with the sender's details in the footer."""
    s.text(545, 70, b.firm[0], 15, "br")
    s.lines(60, 150, b.customer)
    s.pairs(350, 545, 150, b.facts)
    s.text(60, 250, b.title, 15, "b")
    s.text(60, s.sums(s.table(55, 285, b), b), b.terms)
    s.box(55, 775, 490, 0)
    s.text(300, 790, " / ".join(b.firm[1:]), 8, "c")


def banner(s: Sheet, b: Bill) -> None:
    """A coloured band, with the dates in a row under their labels."""
    s.box(0, 0, s.width, 100, "#24505f")
    s.text(50, 50, b.title, 22, "bw")
    s.text(545, 42, b.firm[0], 13, "brw")
    s.lines(545, 60, b.firm[1:], "rw")
    s.lines(50, 135, [b.words["customer"], *b.customer])
    for row in (0, 1):
        for column, fact in enumerate(b.facts):
            s.text(50 + 128 * column, 200 + 15 * row, fact[row], 10, "" if row else "b")
    s.text(50, s.sums(s.table(45, 260, b), b), b.terms, 9)


def sidebar(s: Sheet, b: Bill) -> None:
    """The customer and dates in a tinted margin, beside the items."""
    s.box(0, 0, 190, s.height, "#efe9df")
    s.text(205, 70, b.firm[0], 19, "b")
    s.lines(205, 90, b.firm[1:])
    s.text(20, 70, b.title, 16)
    y = s.lines(20, 150, [b.words["customer"], b.customer[0], *b.customer[1].rsplit(", ", 1)])
    for fact in b.facts:
        y = s.lines(20, y + 12, list(fact))
    s.text(205, s.sums(s.table(200, 160, b), b), b.terms)


def form(s: Sheet, b: Bill) -> None:
    """A ruled form with everything in a box."""
    s.text(297, 65, b.title, 17, "bc")
    s.box(50, 80, 270, 66)
    s.lines(56, 99, b.firm)
    s.box(50, 146, 270, 60)
    s.lines(56, 164, [b.words["customer"] + ":", *b.customer])
    s.box(320, 80, 225, 126)
    s.pairs(326, 539, 99, b.facts)
    y = s.table(50, 220, b, grid=True) - 10
    for pair in [*b.sums, b.total]:
        s.box(325, y - 14, 220, 20)
        s.pairs(330, 540, y, [pair], "b" if pair is b.total else "")
        y += 20
    s.text(50, y + 20, b.terms, 9)


def stub(s: Sheet, b: Bill) -> None:
    """The amount first, then the details, then a slip to tear off."""
    s.text(50, 60, b.title, 19, "b")
    s.lines(50, 90, b.customer)
    s.lines(545, 60, b.firm, "r")
    s.box(50, 130, 260, 44, "#e3e8f0")
    s.text(60, 157, "  ".join(b.total), 13, "b")
    s.pairs(335, 545, 138, b.facts)
    y = s.pairs(335, 540, s.table(50, 225, b), b.sums) + 50
    s.canvas.setDash(4, 3)
    s.box(20, y, s.width - 40, 0)
    s.text(50, y + 28, b.terms, 9)
    s.pairs(335, 540, y + 28, [b.facts[-1], b.total], "b")


def typed(s: Sheet, b: Bill) -> None:
    """A sole trader's typewritten page, with dot leaders and no table."""
    y = s.lines(297, 70, b.firm, "c")
    y = s.lines(80, y + 25, b.customer)
    s.text(80, y + 25, b.title.upper(), 12, "b")
    y = s.lines(80, y + 45, [": ".join(fact) for fact in b.facts])
    rows = [(f"{count} x {name} ({price})", amount) for name, count, price, amount in b.items]
    rows += [*b.sums, b.total]
    y = s.lines(80, y + 16, [f"{label} ".ljust(70 - len(v), ".") + f" {v}" for label, v in rows])
    s.text(80, y + 25, b.terms, 9.5)


def continued(s: Sheet, b: Bill) -> None:
    """Two pages, with the items on the first and the sums on the second."""
    s.text(297, 65, b.firm[0], 20, "bc")
    s.text(297, 84, " - ".join(b.firm[1:]), 9.5, "c")
    s.text(55, 140, b.title, 15, "b")
    s.pairs(55, 255, 162, b.facts)
    s.lines(350, 162, [b.words["customer"], *b.customer])
    s.table(50, 265, b)
    s.text(545, 800, f"{b.words['page']} 1/2", 9, "r")
    s.turn()
    s.text(55, 65, " ".join(b.facts[0]))
    s.text(55, s.sums(110, b), b.terms)
    s.text(545, 800, f"{b.words['page']} 2/2", 9, "r")


def till(s: Sheet, b: Bill) -> None:
    """A narrow till receipt, already paid."""
    s.text(120, 30, b.firm[0], 12, "bc")
    y = s.lines(120, 46, [*b.firm[1:], b.title], "c")
    y = s.pairs(14, 226, y + 6, b.facts)
    s.box(14, y - 7, 212, 0)
    y = s.pairs(14, 226, y + 10, [(f"{n} x {name}", amount) for name, n, _, amount in b.items])
    s.box(14, y - 7, 212, 0)
    y = s.pairs(14, 226, y + 10, b.sums)
    y = s.pairs(14, 226, y, [b.total], "b")
    y = s.pairs(14, 226, y, b.included)
    s.lines(120, y + 10, [b.words["paid"], f"{b.words['customer']}: {b.customer[0]}"], "c")


LAYOUTS = {f.__name__: f for f in (letter, banner, sidebar, form, stub, typed, continued, till)}


def draw(bill: Bill, layout: str) -> bytes:
    """Print a bill as a PDF with a text layer."""
    sheet = Sheet(bill.locale, layout)
    LAYOUTS[layout](sheet, bill)
    sheet.canvas.save()
    return sheet.file.getvalue()
