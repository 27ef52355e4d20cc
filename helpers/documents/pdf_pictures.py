"""Where on a PDF's page there are pictures that may hold text."""

from functools import reduce

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from helpers.documents import pdf_view
from helpers.documents.pdf_view import Box

SHORTEST, NARROWEST = 60, 10  # In points. Anything smaller is an icon or a rule.
MOST_PARTS = 8


def boxes(page: pdfium.PdfPage) -> list[Box]:
    """Pictures that touch count as one, since some scanners cut a page into strips."""
    found: list[Box] = []
    paper = pdf_view.paper(page)
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        box = _bounds(picture).within(paper)
        if box.area:
            touching = [other for other in found if box.grown(1).within(other).area]
            found = [other for other in found if other not in touching]
            found.append(reduce(Box.joined, touching, box))
            if len(found) > 50 * MOST_PARTS:
                return [paper]
    found = [box for box in found if max(box.size) >= SHORTEST and min(box.size) >= NARROWEST]
    return found if len(found) <= MOST_PARTS else [reduce(Box.joined, found)]


def _bounds(picture: pdfium.PdfObject) -> Box:
    bounds = picture.get_bounds()
    while picture := picture.container:  # Inside a form, bounds are in the form's units.
        bounds = picture.get_matrix().on_rect(*bounds)
    return Box.of(*bounds)
