"""Pictures of a PDF's page, or of a part of it."""

import cmath
import math
from contextlib import closing
from typing import NamedTuple

import numpy
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image, Resampling, Transform

from helpers.documents import images, limits
from helpers.documents.rows import Piece

MAX_SCALE = 300 / 72


class Box(NamedTuple):
    """In points, with y growing downwards, as a piece's does."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, left: float, bottom: float, right: float, top: float) -> "Box":
        return cls(left, -top, right, -bottom)

    @property
    def size(self) -> tuple[float, float]:
        return max(self.right - self.left, 0), max(self.bottom - self.top, 0)

    @property
    def corner(self) -> complex:
        return complex(self.left, self.top)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def paper(page: pdfium.PdfPage) -> Box:
    return Box.of(*page.get_bbox())


def bounds(thing: pdfium.PdfObject) -> Box:
    edges = thing.get_bounds()
    while thing := thing.container:  # Inside a form, bounds are in the form's units.
        edges = thing.get_matrix().on_rect(*edges)
    return Box.of(*edges)


def whole(page: pdfium.PdfPage) -> Image:
    """The page as a viewer shows it."""
    return _render(page, _scale(*page.get_size()), (0, 0, 0, 0))


def part(page: pdfium.PdfPage, box: Box) -> tuple[Image, float]:
    """A part of the page, not turned, and its pixels to the point."""
    edge, scale, rotation = paper(page), _scale(*box.size), page.get_rotation()
    crop = box.left - edge.left, edge.bottom - box.bottom, edge.right - box.right
    page.set_rotation(0)
    try:
        return _render(page, scale, (*crop, box.top - edge.top)), scale
    finally:
        page.set_rotation(rotation)


def cut_out(picture: Image, piece: Piece) -> numpy.ndarray:
    """The part of a picture that a piece of text covers, turned level."""
    along = cmath.rect(1, piece.angle)
    corner = piece.start - complex(0.08, 0.6) * piece.height * along
    size = round(piece.length + 0.16 * piece.height) + 1, round(1.2 * piece.height) + 1
    matrix = along.real, -along.imag, corner.real, along.imag, along.real, corner.imag
    part = picture.transform(size, Transform.AFFINE, matrix, Resampling.BILINEAR, fillcolor="white")
    return numpy.asarray(part)


def _scale(width: float, height: float) -> float:
    return min(images.scale_to_fit(width, height), MAX_SCALE)


def _render(page: pdfium.PdfPage, scale: float, crop: tuple[float, ...]) -> Image:
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        limits.PIXELS.check(math.prod(picture.get_px_size()))
    with closing(page.render(scale=scale, crop=crop)) as bitmap:
        image: Image = bitmap.to_pil().convert("RGB")
    return image
