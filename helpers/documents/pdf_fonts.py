"""Text that looks right on the page, but whose font maps it to the wrong characters."""

import math
import re
from collections import defaultdict
from difflib import SequenceMatcher

import pypdfium2 as pdfium

from helpers.documents import ocr, pdf_view
from helpers.documents.pdf_view import Box
from helpers.documents.rows import Piece

PRIVATE = "[\ue000-\uf8ff\U000f0000-\U0010ffff]"
# One private character on its own, or in front of a word, is a bullet or an icon.
NONSENSE = re.compile(
    rf"[\0-\x08\x0e-\x1f\x7f-\x9f\ufffd]|\w{PRIVATE}|{PRIVATE}\d|({PRIVATE})(?!\1){PRIVATE}"
)
COMMON_LETTERS = frozenset("etaoinsrl")
USUAL_SHARE = 0.55  # They make up more than this of most text in the Latin alphabet.
ONLY_LATIN = re.compile("[dfglqsvzDFGLQRSUVZ]")  # No Greek or Cyrillic letter looks like these.
SAMPLES = 3


def garbled(page: pdfium.PdfPage, pieces: list[Piece], trusted: set[str]) -> set[Piece]:
    """The pieces that need OCR. `trusted` gathers the fonts that a document has proved right."""
    fonts = defaultdict(list)
    for piece in pieces:
        fonts[piece.font].append(piece)
    wrong = set()
    for font, written in fonts.items():
        nonsense = [piece for piece in written if NONSENSE.search(piece.text)]
        wrong.update(nonsense)
        if len(nonsense) > len(written) / 2:
            wrong.update(written)
        elif font not in trusted and _is_odd(written):
            samples = sorted(written, key=lambda piece: -len(piece.text))[:SAMPLES]
            if sum(_looks_different(page, piece) for piece in samples) > len(samples) / 2:
                wrong.update(written)
            elif font and len(samples) == SAMPLES:
                trusted.add(font)
    return wrong


def _is_odd(pieces: list[Piece]) -> bool:
    """A cheap test that spares most documents the look that settles it."""
    text = re.sub(r"[\s\d.,:/_-]", "", "".join(piece.text for piece in pieces)).lower()
    return len(text) >= 8 and sum(map(COMMON_LETTERS.__contains__, text)) < USUAL_SHARE * len(text)


def _looks_different(page: pdfium.PdfPage, piece: Piece) -> bool:
    xs, ys = (piece.start.real, piece.end.real), (piece.start.imag, piece.end.imag)
    box = Box(min(xs), min(ys), max(xs), max(ys)).grown(piece.height * 0.55)
    box = box.within(pdf_view.paper(page))
    if min(box.size) < 3:
        return False
    picture, _ = pdf_view.part(page, box)
    seen = ocr.sure_line(picture.rotate(math.degrees(piece.angle), expand=True, fillcolor="white"))
    if not ONLY_LATIN.search(seen) or len(seen) < 6:
        return False
    shown, written = ("".join(text.lower().split()) for text in (seen, piece.text))
    return SequenceMatcher(None, shown, written, autojunk=False).ratio() < 0.6
