"""One PDF page: its text layer, its form's values, and OCR for whatever those leave out."""

import cmath
import math
from bisect import bisect
from dataclasses import replace
from functools import reduce

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import ImageDraw

from helpers.documents import layout, ocr, pdf_forms, pdf_layer, pdf_view
from helpers.documents.page import UNREAD, Reading, lost, struck_out, unreadable
from helpers.documents.pdf_fonts import FontCheck
from helpers.documents.pdf_layer import Word
from helpers.documents.pdf_view import Box
from helpers.documents.rows import Piece, commonest_angle
from helpers.documents.tables import Columns

STAMP_CHARACTERS = 300  # A page with less text than this over a large picture is a stamped scan.
SCAN_SHARE = 0.2
LOGO_SHARE = 0.05
SHORTEST_PICTURE = 6  # In points. Anything smaller is too small to hold a letter.
MARGIN = 20  # Round a drawing, to take in the simpler letters beside it.
OUTLINE_SEGMENTS = 20  # A drawing with more may be a letter that was turned into curves.
WRONG_MAP = "a font maps the text to the wrong characters"


def read(page: pdfium.PdfPage, fonts: FontCheck, columns: Columns) -> Reading:
    lines = pdf_layer.lines(page)
    words = [word for line in lines for word in line]
    angle = commonest_angle([*words]) if words else -math.radians(page.get_rotation())
    bars, values = _bars(page), pdf_forms.take(page, angle)
    if not words and not values:
        is_blank = not any(page.get_objects()) and not raw.FPDFPage_GetAnnotCount(page)
        return Reading("") if is_blank else ocr.read(pdf_view.whole(page))
    corrected = fonts.corrections(page, words)
    if len([word for word in corrected.values() if word.text == UNREAD]) > len(words) / 2:
        return unreadable(f"{WRONG_MAP}, and OCR could not read it either")
    lines = [_with_strikes([corrected.get(word, word) for word in line], bars) for line in lines]
    layer = [piece for line in lines for piece in pdf_layer.pieces(line)]
    box = _pictured_part(page)
    found = _scan(page, box, layer) if box else ocr.Scan([])
    seen, problems = found.pieces, [found.problem]
    if box and found.failed:
        is_large = math.prod(box.size) >= SCAN_SHARE * math.prod(pdf_view.paper(page).size)
        if is_large and sum(len(word.text) + 1 for word in words) < STAMP_CHARACTERS:
            return unreadable(found.problem)
        seen = [replace(seen[0], text=UNREAD, angle=angle)]
        problems = [lost("a picture", found.problem).problem]
    elif seen:
        seen = _with_logos_whole(page, seen, layer)
    if corrected:
        problems.append(f"{WRONG_MAP}, so some words were read with OCR or are marked {UNREAD}")
    return Reading(layout.text(layer + values + seen, columns), "; ".join(filter(None, problems)))


def _bars(page: pdfium.PdfPage) -> list[Box]:
    """The thin, level lines on the page, from the top."""
    drawn = [pdf_view.bounds(path) for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH])]
    bars = [box for box in drawn if box.size[1] < 3] + pdf_forms.strikes(page)
    return sorted(bars, key=lambda bar: bar.top + bar.bottom)


def _with_strikes(line: list[Word], bars: list[Box]) -> list[Word]:
    """A bar strikes words out if it runs through their middle, and ends where the text does."""
    first, height = line[0], line[0].height
    top, bottom = (
        bisect(bars, first.start.imag + reach * height, key=lambda bar: (bar.top + bar.bottom) / 2)
        for reach in (-0.1, 0.2)
    )
    near = [
        b
        for b in bars[top:bottom]
        if first.left - height < b.left < b.right < line[-1].right + height
    ]
    return [
        replace(word, text=struck_out(word.text))
        if any(min(b.right, word.right) - max(b.left, word.left) > 0.7 * word.length for b in near)
        else word
        for word in line
    ]


def _pictured_part(page: pdfium.PdfPage) -> Box | None:
    """The box round all that may show text which is not in the layer."""
    boxes = pdf_forms.stamps(page)
    for thing in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        if thing.type == raw.FPDF_PAGEOBJ_IMAGE:
            if max((box := pdf_view.bounds(thing)).size) >= SHORTEST_PICTURE:
                boxes.append(box)
        elif raw.FPDFPath_CountSegments(thing) > OUTLINE_SEGMENTS:
            boxes.append(pdf_view.bounds(thing).grown(MARGIN))
    whole = reduce(Box.joined, boxes).within(pdf_view.paper(page)) if boxes else None
    return whole if whole and min(whole.size) > 4 else None


def _scan(page: pdfium.PdfPage, box: Box, layer: list[Piece]) -> ocr.Scan:
    """OCR of what the layer does not already say, in the page's own units."""
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(text, False)
    picture, scale = pdf_view.part(page, box)
    for piece in layer:
        if not piece.visible:  # A searchable scan has been read here before.
            start, end = (piece.start - box.corner) * scale, (piece.end - box.corner) * scale
            ends = start.real, start.imag, end.real, end.imag
            ImageDraw.Draw(picture).line(ends, "white", round(1.3 * piece.height * scale))
    found = ocr.scan(picture)
    pieces = [piece.moved(1 / scale, box.corner) for piece in found.pieces]
    return replace(found, pieces=[piece for piece in pieces if not _is_covered(piece, layer)])


def _with_logos_whole(page: pdfium.PdfPage, seen: list[Piece], layer: list[Piece]) -> list[Piece]:
    """A logo's words become one piece, so that they do not fall between the lines beside it."""
    largest = LOGO_SHARE * math.prod(pdf_view.paper(page).size)
    for box in map(pdf_view.bounds, page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
        if math.prod(box.size) > largest:
            continue
        inside = [piece for piece in seen if _is_inside(piece, box)]
        words = " ".join(layout.text(inside).replace("|", " ").split())
        # With figures or typed text in it, it may be a part of a table, whose rows must be kept.
        if not inside[1:] or any(map(str.isdigit, words)) or any(_is_inside(p, box) for p in layer):
            continue
        first = min(inside, key=lambda piece: piece.start.imag)
        seen = [*(piece for piece in seen if piece not in inside), replace(first, text=words)]
    return seen


def _is_inside(piece: Piece, box: Box) -> bool:
    middle = (piece.start + piece.end) / 2
    return box.left < middle.real < box.right and box.top < middle.imag < box.bottom


def _is_covered(seen: Piece, layer: list[Piece]) -> bool:
    """Whether the layer has text along most of a line that OCR saw."""
    turn = cmath.rect(1, -seen.angle)
    ends = [((p.start - seen.start) * turn, (p.end - seen.start) * turn) for p in layer]
    along = [(a.real, b.real) for a, b in ends if abs(a.imag + b.imag) < seen.height]
    return sum(max(min(b, seen.length) - max(a, 0), 0) for a, b in along) > 0.7 * seen.length
