"""A PDF's pages: by their text layer where they have one, and otherwise by OCR."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from helpers.documents import images, limits, ocr, rows
from helpers.documents.limits import DocumentError
from helpers.documents.page import Reading
from helpers.documents.rows import Piece

# A page with less text than this, and pictures over this share of it, is a scan with a stamp.
STAMP_CHARACTERS = 300
SCAN_SHARE = 0.2
MAX_SCALE = 300 / 72
HYPHEN = "\ufffe"  # PDFium's mark for a hyphen and the line break after it.

T = TypeVar("T")
_lock = threading.RLock()  # PDFium must never run in two threads at once.


def is_pdf(file: Path) -> bool:
    with file.open("rb") as stream:
        return bool(re.search(rb"(^|[\r\n\xbf])\s*%PDF-", stream.read(1024)))


def texts(file: Path) -> Iterator[Reading]:
    return _each_page(file, _text)


def pictures(file: Path) -> Iterator[Image]:
    return _each_page(file, _render)


def _each_page(file: Path, read: Callable[[pdfium.PdfPage], T]) -> Iterator[T]:
    _require_ending(file)
    try:
        with _lock:
            document = pdfium.PdfDocument(file)
            count = len(document)
        try:
            limits.check_pages(count)
            for index in range(count):
                with _lock, closing(document[index]) as page:
                    result = read(page)
                yield result
        finally:
            with _lock:
                document.close()
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise DocumentError("it is password-protected. Save a copy without one") from None
        raise DocumentError(f"the PDF is damaged ({str(error).rstrip('.')})") from None


def _require_ending(file: Path) -> None:
    """PDFium can patch up half a download, and would return the lost pages as blank."""
    with file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - 2**16))
        if b"%%EOF" not in stream.read().rstrip(b"\0\r\n ")[-1024:]:
            raise DocumentError("the PDF is truncated. Download or save it again")


def _text(page: pdfium.PdfPage) -> Reading:
    pieces = _text_layer(page)
    layer = rows.join(pieces)
    if not layer:
        return ocr.read(_render(page)) if any(page.get_objects()) else Reading("")
    if len(layer) >= STAMP_CHARACTERS or _picture_share(page) < SCAN_SHARE:
        return Reading(layer)

    # OCR sees the page without its text layer, whose exact words go above or below the scan's.
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(text, False)
    scanned = ocr.read(_render(page))
    if scanned.failed:
        return scanned
    seen = "".join(scanned.text.split())
    if "".join(layer.split()) == seen:  # A scan that was made searchable.
        return Reading(layer)
    middle = -sum(page.get_bbox()[1::2]) / 2
    above = rows.join([piece for piece in pieces if piece.start.imag < middle])
    below = rows.join([piece for piece in pieces if piece.start.imag >= middle])
    return Reading("\n".join(filter(None, [above, scanned.text, below])), scanned.problem)


def _text_layer(page: pdfium.PdfPage) -> list[Piece]:
    """PDFium gives lines in the order in which they were drawn, so each one's place is noted."""
    pieces = []
    with closing(page.get_textpage()) as layer:
        offset = 0
        for line in re.findall(f"[^\n{HYPHEN}]*[\n{HYPHEN}]?", layer.get_text_range()):
            if text := line.replace(HYPHEN, "-").strip():
                indent = len(line) - len(line.lstrip())
                index = raw.FPDFText_GetCharIndexFromTextIndex(layer, offset + indent)
                left, bottom, right, top = layer.get_charbox(index, loose=True)
                start = complex(left + right, -bottom - top) / 2
                angle = raw.FPDFText_GetCharAngle(layer, index)
                height = top - bottom if round(angle / 1.5708) % 2 == 0 else right - left
                pieces.append(Piece(text, start, height, angle))
            offset += len(line.encode("utf-16-le")) // 2
    return pieces


def _picture_share(page: pdfium.PdfPage) -> float:
    area = 0.0
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        while picture.container:  # Inside a form, its own bounds are not in the page's units.
            picture = picture.container
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    return float(area / (page.get_width() * page.get_height()))


def _render(page: pdfium.PdfPage) -> Image:
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        limits.check_pixels(*picture.get_px_size())
    scale = min(images.scale_to_fit(*page.get_size()), MAX_SCALE)
    with closing(page.render(scale=scale)) as bitmap:
        image: Image = bitmap.to_pil().convert("RGB")
    return image
