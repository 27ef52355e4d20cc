"""Seven ways to put a bill on paper."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

Rows = Sequence[Sequence[str]]


@dataclass
class Bill:
    """What is printed, already worded and formatted."""

    title: str
    seller: list[str]
    customer: list[str]
    facts: list[tuple[str, str]]
    table: list[list[str]]
    sums: list[tuple[str, str]]
    notes: list[str]


@dataclass
class Pen:
    """Writes down a page; y is the distance from its top, in points."""

    canvas: Canvas
    font: str
    y: float = 60

    def put(self, x: float, text: str, size: float = 10, align: str = "l") -> None:
        self.canvas.setFont(self.font, size)
        shift = self.canvas.stringWidth(text) * {"l": 0, "c": 0.5, "r": 1}[align]
        self.canvas.drawString(x - shift, 842 - self.y, text)

    def lines(self, x: float, texts: Sequence[str], align: str = "l", first: int = 10) -> None:
        for index, text in enumerate(texts):
            self.put(x, text, 10 if index else first, align)
            self.y += 16

    def rows(self, xs: Sequence[int], rows: Rows, align: str = "lrrr", grid: bool = False) -> None:
        for row in rows:
            for x, text, side in zip(xs, row, align, strict=False):
                self.put(x, text, 10, side)
            if grid:
                self.canvas.rect(xs[0] - 5, 837 - self.y, 555 - xs[0], 18)
            self.y += 18
        self.y += 12

    def shade(self, height: int) -> None:
        self.canvas.setFillColorRGB(0.86, 0.9, 0.94)
        self.canvas.rect(45, 855 - self.y - height, 505, height, stroke=0, fill=1)
        self.canvas.setFillGray(0)

    def rule(self, left: int = 50, right: int = 545) -> None:
        self.canvas.line(left, 848 - self.y, right, 848 - self.y)
        self.y += 12


COLUMNS = (50, 310, 425, 545)


def inline(pairs: Rows) -> list[str]:
    return [": ".join(pair) for pair in pairs]


def classic(pen: Pen, bill: Bill) -> None:
    pen.put(545, bill.title, 18, "r")
    pen.lines(50, bill.seller, first=14)
    pen.y = 135
    pen.lines(50, bill.customer)
    pen.y = 135
    pen.rows((345, 545), bill.facts)
    pen.y = 230
    pen.shade(18)
    pen.rows(COLUMNS, bill.table)
    pen.rows((310, 545), bill.sums)
    pen.lines(50, bill.notes)


def letter(pen: Pen, bill: Bill) -> None:
    pen.put(50, f"{bill.seller[0]} · {bill.seller[1]}", 8)
    pen.y += 24
    pen.lines(50, bill.customer[1:])
    pen.lines(545, inline(bill.facts[1:]), "r")
    pen.y += 20
    pen.lines(50, [f"{bill.title} {bill.facts[0][1]}"], first=15)
    pen.rule()
    pen.rows(COLUMNS, bill.table)
    pen.rule()
    pen.rows((50, 545), bill.sums)
    pen.lines(50, bill.notes)
    pen.y = 790
    pen.put(297, f"{bill.seller[0]} | {bill.seller[2]}", 8, "c")


def slip(pen: Pen, bill: Bill) -> None:
    pen.canvas.translate(0, -320)
    pen.canvas.setPageSize((340, 522))
    pen.canvas.setDash(2, 2)
    pen.lines(170, [*bill.seller, bill.title], "c", 12)
    pen.rows((20, 320), bill.facts)
    pen.lines(20, [": ".join(bill.customer[:2]), bill.customer[2]])
    pen.rule(20, 320)
    pen.rows((20, 320), [(f"{row[1]} x {row[0]}", row[3]) for row in bill.table[1:]])
    pen.rule(20, 320)
    pen.rows((20, 320), bill.sums)
    for note in bill.notes:
        pen.put(170, note, 8, "c")
        pen.y += 14


def form(pen: Pen, bill: Bill) -> None:
    pen.lines(297, [bill.title, ""], "c", 20)
    pen.rows((50, 175, 300, 425), list(zip(*bill.facts, strict=True)), "llll", grid=True)
    pen.rows((50, 335), list(zip(bill.seller, bill.customer, strict=True)), "ll")
    pen.rows(COLUMNS, bill.table, grid=True)
    pen.rows((300, 545), bill.sums, grid=True)
    pen.lines(50, bill.notes)


def banner(pen: Pen, bill: Bill) -> None:
    pen.lines(50, [bill.title, ""], first=22)
    pen.lines(50, [", ".join(bill.customer[1:]), *inline(bill.facts), ""])
    pen.shade(22)
    pen.lines(55, ["   ".join(bill.sums[-1]), ""], first=14)
    pen.rows(COLUMNS, bill.table)
    pen.rows((425, 545), bill.sums[:-1], "rr")
    pen.lines(50, bill.notes)
    pen.rule()
    pen.lines(545, bill.seller, "r", 13)


def sidebar(pen: Pen, bill: Bill) -> None:
    pen.lines(40, [bill.seller[0], " - ".join(bill.seller[1:]), ""], first=17)
    top = pen.y
    for pair in bill.facts:
        pen.lines(40, pair, first=8)
        pen.y += 8
    pen.canvas.line(170, 850 - top, 170, 450)
    pen.y = top + 4
    pen.lines(185, [bill.title, *bill.customer[1:], ""], first=14)
    pen.rows((185, 365, 455, 555), bill.table)
    pen.rows((185, 555), bill.sums)
    pen.lines(185, bill.notes)


def overleaf(pen: Pen, bill: Bill) -> None:
    pen.lines(297, [*bill.seller, ""], "c", 16)
    pen.lines(50, [bill.title, *inline(bill.facts)], first=14)
    pen.lines(320, [*bill.customer, ""])
    pen.rows(COLUMNS, bill.table, grid=True)
    pen.put(545, "1 / 2", 8, "r")
    pen.canvas.showPage()
    pen.y = 60
    pen.lines(50, inline(bill.facts[:1]))
    pen.rule()
    pen.rows((300, 545), bill.sums)
    pen.lines(50, bill.notes)
    pen.put(545, "2 / 2", 8, "r")


LAYOUTS = (classic, letter, slip, form, banner, sidebar, overleaf)
