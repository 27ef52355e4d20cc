"""One PDF page: its text layer, its form's values, and OCR for whatever those leave out."""

import cmath
import math
from difflib import SequenceMatcher

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import ImageDraw

from helpers.documents import layout, ocr, pdf_fonts, pdf_forms, pdf_layer, pdf_pictures, pdf_view
from helpers.documents.page import UNREAD, Reading, unreadable
from helpers.documents.pdf_view import Box
from helpers.documents.rows import Piece, commonest_angle

# A page with less text than this, and a picture over this share of it, is a scan with a stamp.
STAMP_CHARACTERS = 300
SCAN_SHARE = 0.2
LOGO_SHARE = 0.03
WRONG_MAP = "its font maps the text to the wrong characters, and OCR could not read it either"
LOST_PICTURE = f"a picture on the page could not be read, and is marked {UNREAD}"


def read(page: pdfium.PdfPage, trusted_fonts: set[str]) -> Reading:
    layer = pdf_layer.pieces(page)
    angle = commonest_angle(layer) if layer else -math.radians(page.get_rotation())
    values = pdf_forms.take(page, angle)
    if not layer and not values:
        is_blank = not any(page.get_objects()) and not raw.FPDFPage_GetAnnotCount(page)
        return Reading("") if is_blank else ocr.read(pdf_view.whole(page))
    garbled = pdf_fonts.garbled(page, layer, trusted_fonts)
    if garbled or not layer:
        exact = [piece for piece in layer if piece not in garbled]
        found = _scan(page, pdf_view.paper(page), hidden=exact)
        if garbled and (found.failed or not found.pieces):
            if _characters(exact) < _characters([*garbled]):
                return unreadable(WRONG_MAP)
            marks = [Piece(UNREAD, p.start, p.length, p.height, p.angle) for p in garbled]
            return Reading(layout.text(exact + marks + values), f"in places, {WRONG_MAP}")
        if found.failed:
            return unreadable(found.problem)
        return Reading(layout.text(exact + found.pieces + values), found.problem)
    return _with_pictures(page, layer, values, angle)


def _with_pictures(
    page: pdfium.PdfPage, layer: list[Piece], values: list[Piece], angle: float
) -> Reading:
    pieces, problems = layer + values, []
    boxes = pdf_pictures.boxes(page)
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]) if boxes else []:
        raw.FPDFPageObj_SetIsActive(text, False)  # OCR must not read these words again.
    for box in boxes:
        over = [piece for piece in layer if box.holds((piece.start + piece.end) / 2)]
        if _characters(over) >= STAMP_CHARACTERS:  # A searchable scan, or a background.
            continue
        found = _scan(page, box, hidden=[])
        share = box.area / pdf_view.paper(page).area
        if found.failed:
            if share >= SCAN_SHARE and _characters(layer) < STAMP_CHARACTERS:
                return unreadable(found.problem)
            if share >= LOGO_SHARE or max(box.size) > 4 * min(box.size):
                pieces.append(_block(UNREAD, box, angle))
                problems.append(LOST_PICTURE)
        elif found.pieces and not _same(seen := layout.text(found.pieces), layout.text(over)):
            is_written_on = over or any(box.holds(value.start) for value in values)
            is_level = math.cos(commonest_angle(found.pieces) - angle) > 0.99
            pieces += found.pieces if is_written_on and is_level else [_block(seen, box, angle)]
            problems.append(found.problem)
    return Reading(layout.text(pieces), "; ".join(dict.fromkeys(filter(None, problems))))


def _scan(page: pdfium.PdfPage, box: Box, hidden: list[Piece]) -> ocr.Scan:
    """OCR of a part of the page, with some pieces painted out, in the page's own units."""
    picture, scale = pdf_view.part(page, box)
    pen = ImageDraw.Draw(picture)
    for piece in hidden:
        start, end = (piece.start - box.corner) * scale, (piece.end - box.corner) * scale
        pen.line((start.real, start.imag, end.real, end.imag), "white", round(piece.height * scale))
    found = ocr.scan(picture)
    pieces = [piece.moved(1 / scale, box.corner) for piece in found.pieces]
    return ocr.Scan(pieces, found.confidence, found.sure_share)


def _block(text: str, box: Box, angle: float) -> Piece:
    """A picture's text is kept together, whichever way the picture is turned."""
    length = box.size[round(angle / 1.5708) % 2]
    middle = box.corner + complex(*box.size) / 2
    return Piece(text, middle - cmath.rect(length / 2, angle), length, 10, angle)


def _same(seen: str, written: str) -> bool:
    """Whether the text over a picture only repeats it, as in a scan that was made searchable."""
    return (
        SequenceMatcher(None, "".join(seen.split()), "".join(written.split()), False).ratio() > 0.9
    )


def _characters(pieces: list[Piece]) -> int:
    return sum(len(piece.text) + 1 for piece in pieces)
