"""A PDF page's text layer, as pieces that know their place."""

import cmath
import ctypes
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from helpers.documents.rows import Piece

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen and the line break after it.
WIDEST_SPACE = 0.7  # As a multiple of a line's height.
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def pieces(page: pdfium.PdfPage) -> list[Piece]:
    """PDFium gives lines in the order in which they were drawn, so each one's place is noted."""
    found: list[Piece] = []
    with closing(page.get_textpage()) as layer:
        offset = 0
        for line in re.findall(f"[^\n{HYPHEN}]*[\n{HYPHEN}]?", layer.get_text_range()):
            if line.strip():
                found.extend(_cut(layer, line.replace(HYPHEN, "-"), offset))
            offset += _units(line)
    return found


def _cut(layer: pdfium.PdfTextPage, line: str, offset: int) -> Iterator[Piece]:
    """A line runs across cells and columns, so it is cut at each wide gap."""

    def index(position: int) -> int:
        units = position if is_narrow else _units(line[:position])
        return int(raw.FPDFText_GetCharIndexFromTextIndex(layer, offset + units))

    def box(position: int) -> tuple[float, float, float, float]:
        """A letter's start, end, middle and height, as if the line were level."""
        left, bottom, right, top = layer.get_charbox(index(position), loose=True)
        middle = complex(left + right, -bottom - top) / 2 / direction
        width, height = right - left, top - bottom
        if round(angle / 1.5708) % 2:
            width, height = height, width
        return middle.real - width / 2, middle.real + width / 2, middle.imag, height

    def piece(start: int, stop: int) -> Piece:
        left, _, middle, height = box(start)
        origin, length = complex(left, middle) * direction, max(box(stop - 1)[1] - left, 0)
        return Piece(line[start:stop], origin, length, height, angle, _font(layer, index(start)))

    is_narrow = _units(line) == len(line)
    start, stop = len(line) - len(line.lstrip()), len(line.rstrip())
    angle = raw.FPDFText_GetCharAngle(layer, index(start))
    direction = cmath.rect(1, angle)
    # Pieces are put in order from the left, which would turn Arabic or Hebrew round.
    spaces = [] if RIGHT_TO_LEFT.search(line) else re.compile(r"\s+").finditer(line, start, stop)
    for space in spaces:
        _, end, _, height = box(space.start() - 1)
        is_blank = line.endswith(("__", "..."), start, space.start())  # A form's value goes here.
        if is_blank or abs(box(space.end())[0] - end) > WIDEST_SPACE * height:
            yield piece(start, space.start())
            start = space.end()
    yield piece(start, stop)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _font(layer: pdfium.PdfTextPage, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    return name.value.decode("latin-1")
